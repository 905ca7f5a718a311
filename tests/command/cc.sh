# What build systems ask of `cc`.

HELLO=$ROOT/samples/hello.c

write_library() {
    cat >library.c <<<'int counter = 40; int step(void) { return 1; } int next(void) { return counter += step(); }'
    cat >main.c <<'END'
#include <stdio.h>
extern int counter;
int next(void);
int main(void) { next(); next(); printf("%d\n", counter); }
END
}

test_objects_and_archives() {
    write_library
    minicc -c library.c main.c
    ar rcs libcount.a library.o
    for inputs in 'main.o library.o' 'main.c libcount.a' 'main.o -L. -lcount' 'main.o -L . -l count -no-pie' \
        '-static main.c library.c'; do
        minicc $inputs
        prints 42 ./a.out
    done
    minicc -r main.o library.o -o joined.o
    minicc joined.o
    prints 42 ./a.out
}

test_the_system_compiler_links_our_objects() {
    write_library
    minicc -c library.c
    $CC main.c library.o -o program 2>warnings
    test ! -s warnings
    prints 42 ./program
}

test_shared_library_with_preemption() {
    write_library
    minicc -fPIC -shared library.c -o libcount.so.1 -Wl,-soname,libcount.so.1
    minicc main.c libcount.so.1 -Wl,-rpath,"$PWD"
    prints 42 ./a.out
    echo 'int step(void) { return 10; }' >step.c
    minicc main.c step.c libcount.so.1 -Xlinker -rpath -Xlinker "$PWD"
    prints 60 ./a.out
}

test_visibility_and_rdynamic() {
    write_library
    minicc -fPIC -shared -fvisibility=hidden library.c -o hidden.so
    nm -D hidden.so >symbols
    lacks symbols next
    minicc main.c library.c -rdynamic
    nm -D a.out >symbols
    holds symbols 'T next'
}

# With the optimizer on, glibc offers bodies for some of its functions.
test_hidden_visibility_spares_functions_that_are_only_offered_for_inlining() {
    cat >offered.c <<'END'
#include <stdlib.h>
int (*volatile parse)(const char *) = atoi;
inline int twice(int n) { return 2 * n; }
extern int twice(int n);
int main(void) { return twice(parse("4")); }
END
    minicc -fvisibility=hidden -rdynamic offered.c
    status 8 ./a.out
    nm -D a.out >symbols
    lacks symbols twice
}

# glibc's later headers then take minicc for a gcc that has __float128.
test_a_program_may_define_glibcs_version_test_again() {
    cat >again.c <<'END'
#include <features.h>
#undef __GNUC_PREREQ
#define __GNUC_PREREQ(major, minor) (__GNUC__ * 100 + __GNUC_MINOR__ >= (major) * 100 + (minor))
#include <math.h>
#include <stdlib.h>
int main(int count, char **words) { return isnan(sqrt(-count)) && isinf(HUGE_VAL) ? atoi("3") : !words; }
END
    minicc -D_GNU_SOURCE again.c -lm
    status 3 ./a.out
}

test_common_symbols() {
    echo 'int shared; int main(void) { return shared; }' >a.c
    echo 'int shared;' >b.c
    refuses 1 'multiple definition' minicc a.c b.c
    minicc -fcommon a.c b.c
    ./a.out
}

test_threads_and_libm() {
    cat >main.c <<'END'
#include <math.h>
#include <pthread.h>
#include <stdio.h>
static _Thread_local double angle = 1;
static void *work(void *result) { *(double *)result = cos(angle); return 0; }
int main(void) {
    pthread_t thread;
    double result;
    angle = 0;
    pthread_create(&thread, 0, work, &result);
    pthread_join(thread, 0);
    printf("%.3f %d\n", result, _REENTRANT);
}
END
    for linking in -pie -static; do
        minicc -pthread $linking main.c
        prints '0.540 1' ./a.out
    done
}

test_the_stack_is_not_executable() {
    for assembler in builtin nasm; do
        minicc --assembler $assembler "$HELLO"
        readelf -lW a.out | grep -E 'GNU_STACK.* RW +0x'
        minicc --assembler $assembler -c "$HELLO"
        readelf -SW hello.o | grep -F .note.GNU-stack
    done
}

test_each_stage_can_be_saved_and_resumed() {
    minicc -E "$HELLO" -o hello.i
    minicc -O0 --emit ir "$HELLO" -o plain.ir
    minicc --emit ir "$HELLO" -o optimized.ir
    minicc -S "$HELLO" -o hello.asm
    minicc -S "$HELLO"
    for stage in hello.i plain.ir optimized.ir hello.asm hello.s; do
        minicc $stage
        ./a.out | cmp - "$ROOT/samples/hello.out"
    done
    for stage in tokens ast mir; do minicc --emit $stage "$HELLO" | grep -c main; done
    refuses 2 'past the stage' minicc -E plain.ir
}

test_standard_input_and_languages() {
    echo 'int main(void) { return N; }' | minicc -DN=7 -x c -
    status 7 ./a.out
    echo 'int main(void) { return 8; }' >source.txt
    minicc -xc source.txt
    status 8 ./a.out
    refuses 2 'not a source file' minicc -c source.txt
    minicc -E -dM -DA=1 -UA -DB - </dev/null >macros
    holds macros '#define B 1'
    lacks macros '#define A '
    status 0 minicc -fsyntax-only -x c source.txt
    absent source.o
}

test_header_folders() {
    mkdir quote plain system
    echo QUOTE >quote/a.h
    echo PLAIN >plain/a.h
    echo SYSTEM | tee system/a.h >system/b.h
    echo FORCED >forced.h
    printf '#include "a.h"\n#include <a.h>\n#include <b.h>\n' >main.c
    minicc -E -P -isystem system -Iplain -iquote quote -include forced.h main.c | xargs >result
    prints 'FORCED QUOTE PLAIN SYSTEM' cat result
}

# The rule on one line.
rule() { tr -d '\\\n' <"$1" | tr -s ' '; }

test_rule_quotes_a_backslash_before_a_blank() {
    touch main.c 'a\ b\c.h'
    minicc -MM -include 'a\ b\c.h' main.c >printed
    holds printed ' a\\\ b\c.h'
}

test_dependencies() {
    mkdir objects
    printf '#include "a.h"\n#include "a.h"\n#include <stdio.h>\nint main(void) {}\n' >main.c
    echo '#include "b.h"' >a.h
    touch b.h
    minicc -MM main.c >printed
    prints 'main.o: main.c a.h b.h' rule printed
    minicc -M main.c >printed
    holds printed stdio.h
    minicc -c -MMD main.c -o objects/x.o
    prints 'objects/x.o: main.c a.h b.h' rule objects/x.d
    minicc -c -MMD -MP -MF named -MT '$(A)' -MQ '$b' main.c
    prints '$(A) $$b: main.c a.h b.ha.h:b.h:' rule named
    minicc -c -MD main.c
    holds main.d stdio.h
    minicc -c -Wp,-MMD,kernel.d main.c
    prints 'main.o: main.c a.h b.h' rule kernel.d
}

test_a_parallel_make_rebuilds_after_a_header_changes() {
    write_library
    echo '#define EXTRA 0' >'my header.h'
    sed -i 's/counter = 40/counter = 40 + EXTRA/; 1i #include "my header.h"' library.c
    printf 'CFLAGS = -O2 -g -Wall -MMD -MP\nmain: main.o library.o\n-include *.d\n' >Makefile
    make -j4 CC=minicc
    prints 42 ./main
    touch -d '1 minute ago' ./*
    echo '#define EXTRA 1' >'my header.h'
    make -j4 CC=minicc
    prints 43 ./main
}

test_a_dry_run_writes_nothing() {
    status 0 minicc -### "$HELLO" -o "it's"
    holds stderr " ld -o 'it'\\''s' "
    absent "it's"
    status 0 minicc -### -c "$HELLO"
    absent hello.o
    status 0 minicc -v "$HELLO"
    holds stderr crtbeginS.o
    test -x a.out
}

test_the_linker_can_be_asked_without_a_file() {
    status 0 minicc -Wl,--version
    holds stdout ld
    absent a.out
    minicc -c "$HELLO"
    ar rcs libhello.a hello.o
    minicc -L. -lhello
    ./a.out | cmp - "$ROOT/samples/hello.out"
}

test_run() {
    cat >echo.c <<'END'
#include <stdio.h>
int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) printf("[%s]", argv[i]);
    for (int c; (c = getchar()) != EOF;) putchar(c);
    return argc;
}
END
    echo input | status 4 minicc run -O0 echo.c -- -o 'two words' @three
    holds stdout '[-o][two words][@three]input'
    echo 'int raise(int); int main(void) { raise(15); }' >signal.c
    status 143 minicc run signal.c
    echo 'int main(void) { return x; }' >bad.c
    refuses 1 'bad.c:1:25: error' minicc run bad.c
    absent a.out
}

test_opt() {
    minicc -O0 --emit ir "$HELLO" >plain.ir
    minicc opt plain.ir --passes '' | cmp - plain.ir
    holds plain.ir '= slot'
    minicc opt - --passes mem2reg,dce <plain.ir >promoted.ir
    lacks promoted.ir '= slot'
    printf 'function @f() {\nentry:\n    jump nowhere\n}\n' >bad.ir
    refuses 1 "bad.ir:3: error: there is no block called 'nowhere'" minicc opt bad.ir -o result.ir
    absent result.ir
}

test_time() {
    status 0 minicc --time "$HELLO"
    holds stderr mem2reg
    holds stderr link
}

# Linking fills in the relocations, which the two may write in different ways.
test_the_encoder_and_nasm_give_the_same_code() {
    for sample in raytrace vm json; do
        for assembler in builtin nasm; do
            minicc --assembler $assembler "$ROOT/samples/$sample.c" -o $assembler
            objcopy -O binary --only-section .text $assembler $assembler.text
        done
        cmp builtin.text nasm.text
    done
}

test_prefix_maps_make_a_build_independent_of_its_folder() {
    for folder in one two; do
        mkdir $folder
        echo 'int puts(const char *); int main(void) { puts(__FILE__); }' >$folder/main.c
        env -C $folder minicc -g -ffile-prefix-map="$PWD/$folder=/source" "$PWD/$folder/main.c"
    done
    prints /source/main.c one/a.out
    for folder in one two; do readelf --debug-dump=info,line $folder/a.out >$folder.dwarf; done
    holds one.dwarf /source/main.c
    cmp one.dwarf two.dwarf
    refuses 2 OLD=NEW minicc -fdebug-prefix-map=old one/main.c
}

test_spellings_from_real_makefiles() {
    mkdir last
    echo '#error' >last/stdio.h
    echo '#define ANSWER 7' >last/answer.h
    printf '#include <stdio.h>\n#include <answer.h>\nint main(void) { return ANSWER + MORE + __STDC_VERSION__ %% 100; }' >main.c
    minicc -idirafter last -Xpreprocessor -DMORE=10 --std=iso9899:1999 -O4 --param max-inline-insns-single=9 \
        -fstack-clash-protection -fno-delete-null-pointer-checks -gdwarf-5 --static main.c
    status 18 ./a.out
    readelf -S a.out >sections
    holds sections .debug_info
    status 0 minicc -print-search-dirs
    holds stdout "$(dirname "$(minicc -print-file-name=crt1.o)")"
}

# A compiler cache that missed such a header would not notice when it changes.
test_line_markers_name_headers_that_hold_only_macros() {
    echo '#define FIRST 1' >first.h
    echo '#define LAST 2' >last.h
    printf '#include "first.h"\n#include <stddef.h>\nint x = FIRST;\n#include "last.h"\n' >main.c
    minicc -E main.c >main.i
    prints '"<built-in>" "first.h" "last.h" "main.c"' echo $(awk '/^#/ { print $3 }' main.i | sort -u)
}
