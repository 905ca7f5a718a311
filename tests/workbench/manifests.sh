# The workbench's views of a program that a manifest names.

test_explain_takes_a_manifest() {
    . "$ROOT/tests/command/manifests.sh"
    adding_program
    minicc explain app/add.program
    holds add.html 'return SCALE * x'
}

test_bisect_runs_a_program_as_its_manifest_says() {
    mkdir app
    cat >app/main.c <<'END'
#include <stdio.h>
static int is_inlined(int x) { return __builtin_constant_p(x); }
int main(int count, char **words) {
    if (count == 2 && getchar() == 'x' && fopen("main.c", "r")) printf("%d\n", is_inlined(1) + is_inlined(2));
}
END
    echo x >app/input
    printf '%s\n' 'minicc-program 1' 'sources main.c' 'arguments word' 'input input' >app/main.program
    status 0 minicc bisect app/main.program
    holds stdout 'bad with --pass-limit'
}
