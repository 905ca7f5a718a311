# Each flag of gcc is obeyed, is a true hint, or is refused.

HELLO=$ROOT/samples/hello.c

# values 'MACRO...' FLAG...: a macro that is not defined gives `-`.
values() {
    for macro in $1; do printf '#ifdef %s\n%s\n#else\n-\n#endif\n' "$macro" "$macro"; done >macros.c
    shift
    minicc -E -P "$@" macros.c | xargs
}

test_macros_report_the_level() {
    local macros='__OPTIMIZE__ __OPTIMIZE_SIZE__ __NO_INLINE__'
    prints '1 - -' values "$macros"
    prints '- - 1' values "$macros" -g
    prints '1 - -' values "$macros" -g -g0
    prints '1 - -' values "$macros" -O1 -g
    prints '1 - 1' values "$macros" -Og
    prints '1 1 1' values "$macros" -fno-inline -Os
    prints '1 - -' values "$macros" -fno-inline -finline
}

test_macros_report_the_kind_of_code() {
    prints '2 2' values '__PIC__ __PIE__'
    prints '2 -' values '__PIC__ __PIE__' -fPIC
    prints '1 -' values '__PIC__ __PIE__' -fpic
    prints '1 1' values '__PIC__ __PIE__' -fPIC -fpie
    prints '- -' values '__PIC__ __PIE__' -fno-pie
    local macros='__SSP__ __SSP_ALL__ __SSP_STRONG__ __SSP_EXPLICIT__'
    prints '1 - - -' values "$macros" -fstack-protector-all -fstack-protector
    prints '- 2 - -' values "$macros" -fstack-protector-all
    prints '- - 3 -' values "$macros" -fstack-protector-strong
    prints '- - - 4' values "$macros" -fstack-protector-explicit
    prints '- - - -' values "$macros" -fstack-protector -fno-stack-protector
}

test_macros_report_the_liberties_with_floating_point() {
    local macros='__NO_TRAPPING_MATH__ __FAST_MATH__ __GCC_IEC_559'
    prints '- - 2' values "$macros"
    prints '1 - 2' values "$macros" -fno-trapping-math
    for flag in -ffast-math -Ofast; do prints '1 1 0' values "$macros" $flag; done
    for flags in '-Ofast -O2' '-fno-fast-math -Ofast' -ffp-contract=fast; do
        prints '- - 2' values "$macros" $flags
    done
    prints '- - 0' values "$macros" -ffast-math -ftrapping-math
    macros='__ASSOCIATIVE_MATH__ __RECIPROCAL_MATH__ __NO_SIGNED_ZEROS__ __NO_MATH_ERRNO__ __FINITE_MATH_ONLY__'
    prints '- - - - 0' values "$macros" -fassociative-math
    prints '1 - 1 - 0' values "$macros" -fassociative-math -fno-signed-zeros -fno-trapping-math
    prints '1 1 1 - 0' values "$macros" -funsafe-math-optimizations
    prints '1 1 1 1 1' values "$macros" -fmath-errno -ffast-math
    prints '- 1 - - 0' values "$macros" -Ofast -fmath-errno -fsigned-zeros -fno-finite-math-only
}

test_debugging_without_a_level_does_not_optimize() {
    minicc -S -O0 -g "$HELLO" -o plain.s
    minicc -S -g "$HELLO" -o - | cmp - plain.s
    minicc -S -Og -g -U__OPTIMIZE__ "$HELLO" -o - | cmp - plain.s
    printf '#ifdef __OPTIMIZE__\n#error\n#endif\nint main(void) {}\n' >main.c
    minicc run -g main.c
}

test_freestanding_headers_need_no_library_and_agree_with_it() {
    {
        for header in float iso646 limits stdalign stdarg stdbool stddef stdint stdnoreturn; do echo "#include <$header.h>"; done
        echo 'int printf(const char *, ...);'
        echo '#define KIND(x) _Generic(x, signed char: 1, unsigned char: 2, short: 3, unsigned short: 4, int: 5, unsigned: 6, long: 7, unsigned long: 8)'
        echo '#define SHOW(x) printf("%d %lx\n", KIND(x), (long)(x));'
        echo 'int main(void) {'
        for name in {,_least,_fast}{8,16,32,64} ptr max; do
            echo "SHOW((int${name}_t)-1) SHOW((uint${name}_t)-1) SHOW(INT${name^^}_MIN) SHOW(INT${name^^}_MAX) SHOW(UINT${name^^}_MAX)"
        done
        for name in {,U}INT{8,16,32,64,MAX}_C'(1)' {PTRDIFF,SIG_ATOMIC,WCHAR,WINT}_{MIN,MAX} SIZE_MAX; do echo "SHOW($name)"; done
        echo 'return __STDC_HOSTED__ + (MB_LEN_MAX < 1); }'
    } >main.c
    minicc -ffreestanding -fhosted main.c -o hosted
    status 1 ./hosted
    mkdir empty
    minicc -ffreestanding -isysroot empty main.c -o alone
    ./alone | cmp - stdout
    printf '#include <stdint.h>\n#include <inttypes.h>\n#include <stdlib.h>\n' >mixed.c
    minicc -ffreestanding -std=c99 -pedantic -Werror -c mixed.c
}

test_the_flags_of_real_builds_are_taken() {
    status 0 minicc "$HELLO" -g -O2 -fstack-protector-strong -fstack-clash-protection -Wformat -Werror=format-security \
        -Wdate-time -Wp,-U_FORTIFY_SOURCE,-D_FORTIFY_SOURCE=2 -Wl,-z,relro -flto=auto -ffat-lto-objects -pipe \
        -march=x86-64-v2 -mtune=generic -fno-plt -grecord-gcc-switches -fasynchronous-unwind-tables \
        -mno-omit-leaf-frame-pointer -fno-semantic-interposition -fno-delete-null-pointer-checks -fno-gcse \
        -fno-tree-pre -falign-functions=32:8 -falign-loops=16 --param=ssp-buffer-size=4 -mno-avx2 -mno-red-zone \
        -fexcess-precision=standard -fmax-errors=5 -fdiagnostics-color=never -ftls-model=global-dynamic
    ./a.out | cmp - "$ROOT/samples/hello.out"
}

test_promises_and_misspellings_are_not_taken_for_hints() {
    for flag in -march=bogus -march=i686 -mtune=bogus -ftree-bogus -fipa-bogus -finline-bogus -fno-inline-atomics \
        -fno-dollars-in-identifiers -fno-unit-at-a-time -fstrict-flex-arrays=3 -fdiagnostics-format=json \
        -ffp-contract=maybe -fno-eliminate-unused-debug-types -fstack-reuse=none -mno-sse2 \
        -fno-input-charset=UTF-8 -I- -specs=hardened; do
        refuses 2 "'$flag'" minicc -c "$HELLO" $flag
    done
    refuses 2 "not 'fastest'" minicc -c "$HELLO" -ftls-model=fastest
    refuses 2 "not 'big'" minicc -c "$HELLO" --param ssp-buffer-size=big
    refuses 2 "not 'wide'" minicc -c "$HELLO" -falign-functions=wide
}

test_the_limit_on_errors_can_be_lowered() {
    for i in 1 2 3; do echo "int n$i = missing$i;"; done >bad.c
    refuses 1 bad.c:2: minicc -c -fmax-errors=2 bad.c
    lacks stderr bad.c:3:
    refuses 2 "not 'many'" minicc -c -fmax-errors=many bad.c
}

test_unwind_tables_can_be_left_out() {
    for assembler in builtin nasm; do
        minicc -c --assembler $assembler -fno-asynchronous-unwind-tables "$HELLO"
        readelf -SW hello.o >sections
        lacks sections .eh_frame
    done
    for flags in -fno-unwind-tables '-funwind-tables -fno-asynchronous-unwind-tables' '-g -fno-asynchronous-unwind-tables'; do
        minicc -c $flags "$HELLO"
        readelf -SW hello.o >sections
        holds sections .eh_frame
    done
}

test_gnu89_inline_exports_an_inline_function() {
    printf '#ifdef __GNUC_GNU_INLINE__\ninline int one(void) { return 1; }\n#endif\n' >one.c
    echo 'int one(void); int main(void) { return one(); }' >main.c
    status 1 minicc run -fgnu89-inline one.c main.c
    [ ! -s stderr ] || fail "$(cat stderr)"
}

test_exceptions_get_unwind_tables_and_no_clean_up_is_skipped() {
    echo 'void g(int *); void f(void) { ATTRIBUTE int x = 0; g(&x); }' >a.c
    minicc -c a.c -DATTRIBUTE= -fexceptions -fno-asynchronous-unwind-tables
    readelf -S a.o >sections
    holds sections .eh_frame
    refuses 1 "'cleanup' is not supported with -fexceptions" minicc -c a.c '-DATTRIBUTE=__attribute__((cleanup(g)))' -fexceptions
    minicc -c a.c '-DATTRIBUTE=__attribute__((cleanup(g)))' -fexceptions -fno-exceptions
}

test_sse3_is_used_only_where_the_processor_has_it() {
    cat >a.c <<'END'
#include <fenv.h>
#include <stdio.h>
volatile long double x = 2.75L;
int main(void) {
    fesetround(FE_UPWARD);
    printf("%d %ld %d", (int)x, (long)-x, x + 0x1p-70L > x);
}
END
    for options in -O0 -O2 -Os '-march=x86-64-v2 -march=x86-64' '-march=x86-64-v3 -mno-sse3' '--assembler nasm'; do
        prints '2 -2 1' minicc run --verify $options a.c -lm
        minicc -S $options a.c -o plain.s
        lacks plain.s fisttp
    done
    prints '2 -2 1' minicc run --verify -march=x86-64-v2 a.c -lm
    minicc -S -march=x86-64-v2 a.c -o newer.s
    holds newer.s fisttp
}

test_the_stages_are_kept_on_request() {
    printf '#define ANSWER 42\nint main(void) { volatile char room[200]; room[0] = ANSWER; return room[0]; }\n' >main.c
    minicc -save-temps -fstack-usage -c main.c
    holds main.i 'room[0] = 42'
    holds main.s 'main:'
    holds main.su "main.c:2:5:main"
    below 200 "$(cut -f2 main.su)"
    minicc main.o
    status 42 ./a.out
}

test_the_preprocessor_shows_comments_definitions_and_headers() {
    echo '#define FROM_FILE 7
          int never_seen;' >macros.h
    echo '#include "inner.h"' >outer.h
    : >inner.h
    printf '#include "outer.h"\n#define LOCAL 1\nint x = FROM_FILE; /* a remark */\n' >main.c
    status 0 minicc -E -C -dD -H -imacros macros.h main.c
    holds stdout 'int x = 7; /* a remark */'
    holds stdout '#define LOCAL 1'
    lacks stdout never_seen
    holds stderr '.. inner.h'
}

test_the_version_is_the_same_to_everyone() {
    printf '#include <math.h>\n__GNUC__.__GNUC_MINOR__.__GNUC_PATCHLEVEL__\n' | minicc -E -P -x c - | tail -1 | tr -d ' ' >claimed
    prints "$(cat claimed)" minicc -dumpfullversion
    status 0 minicc --version
    holds stdout 'Free Software Foundation' # how Meson knows which options to use
    prints "$(cat stdout)" "$(dirname "$MINICC")/mini-cc" --version
}
