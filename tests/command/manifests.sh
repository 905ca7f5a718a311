# A manifest in place of a program's sources.

# It prints 100 times its argument, plus 10 times its input, plus the number in a file beside it.
adding_program() {
    mkdir -p app/include
    echo 'int scaled(int x);' >app/include/scale.h
    echo 'int scaled(int x) { return SCALE * x; }' >app/scale.c
    cat >app/main.c <<'END'
#include <scale.h>
#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words) {
    int read = 0, beside = 0;
    FILE *file = fopen("beside", "r");
    if (count != 2 || !file || scanf("%d", &read) != 1 || fscanf(file, "%d", &beside) != 1) return 1;
    printf("%d\n", scaled(scaled(atoi(words[1])) + read) + beside);
}
END
    echo 2 >app/input
    echo 3 >app/beside
    printf '%s\n' '# adds' 'minicc-program 1' 'sources main.c' 'libraries scale.c' 'flags -Iinclude -DSCALE=10 -lm' \
        'arguments 1' 'input input' >app/add.program
}

test_compile_takes_its_sources_and_flags() {
    adding_program
    minicc app/main.c app/scale.c -Iapp/include -DSCALE=10 -lm -o spelled
    minicc app/add.program -o named
    cmp spelled named
    cp app/add.program app/add.txt
    minicc app/add.txt -o named
    cmp spelled named
    minicc -c app/add.program
    present main.o
    present scale.o
}

test_run_takes_its_arguments_input_and_folder() {
    adding_program
    prints 123 minicc run app/add.program
    prints 123 minicc run --interpret app/add.program
    prints 723 minicc run app/add.program -- 7
    prints 11 minicc run app/add.program -USCALE -DSCALE=2
}

test_bad_uses_of_a_manifest() {
    adding_program
    refuses 2 'would overwrite' minicc app/add.program -o app/add.program
    refuses 2 'would overwrite' minicc app/add.program -o app/input
    refuses 2 'would overwrite' minicc app/add.program --log app/scale.c
    refuses 2 'takes one manifest' minicc app/add.program app/add.program
    echo 'flags --luck' >>app/add.program
    refuses 2 "app/add.program: unknown option '--luck'" minicc app/add.program
    echo 'sources a.c' >other.program
    refuses 1 'other.program:1: error: this is not a minicc-program file' minicc other.program
}
