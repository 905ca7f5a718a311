# minicc run --interpret, and minicc opt in a pipe.

test_it_counts_each_instruction() {
    sed -n '/^function @printf/,/^}/p' "$ROOT/docs/ir.md" >sum.ir
    prints 5050 minicc run --interpret --histogram -O0 sum.ir
    holds stderr 'executed 603 IR instructions' # a jump, 100 trips of six, a call and a return
    grep -qE '^ +200 +33.2%  phi$' stderr
    status 0 minicc run --interpret --limit 603 -O0 sum.ir
    refuses 1 'limit of 602 instructions' minicc run --interpret --limit 602 -O0 sum.ir
    refuses 2 'go with --interpret' minicc run --limit 5 sum.ir
}

test_a_filter_of_ones_own_between_passes() {
    echo 'int printf(const char *, ...); int main(int n, char **v) { int x = n + 6; printf("%d\n", x * x); }' >a.c
    minicc -O0 --emit ir a.c | minicc opt - --passes mem2reg | sed 's/= mul /= add /' |
        minicc opt - --passes dce >filtered.ir
    prints 14 minicc run --interpret filtered.ir
    prints 14 minicc run --interpret -x ir - <filtered.ir
    sed 's/= add /= plus /' filtered.ir >bad.ir
    refuses 1 '<stdin>:' minicc opt - <bad.ir
}

test_arguments_input_and_exit_status() {
    cat >a.c <<'END'
#include <stdio.h>
#include <stdlib.h>
static void goodbye(void) { puts("bye"); }
int main(int count, char **words) {
    atexit(goodbye);
    printf("%d %s %c ", count, words[1], getchar());
    exit(7);
}
END
    status 7 minicc run --interpret a.c -- word <<<x
    [ "$(cat stdout)" = '2 word x bye' ]
    holds stderr executed
}

test_libc_calls_back() {
    cat >a.c <<'END'
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
static sigjmp_buf back;
static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
static int give_up(const void *a, const void *b) { siglongjmp(back, 4); }
static void on_signal(int number) { siglongjmp(back, number); }
static void say(const char *format, ...) { va_list list; va_start(list, format); vprintf(format, list); va_end(list); }
int main(void) {
    int numbers[] = {3, 1, 2};
    qsort(numbers, 3, sizeof(int), ascending);
    say("%d%d%d %d %d %d %d %.1Lf %.1f %ld", numbers[0], numbers[1], numbers[2], 4, 5, 6, 7, powl(numbers[1], 3),
        hypotf(numbers[2], 4), ldiv(17, numbers[2]).rem);
    signal(SIGUSR1, on_signal);
    static int round;
    printf(" %d", sigsetjmp(back, 1));
    if (round++ == 0) qsort(numbers, 3, sizeof(int), give_up);
    if (round < 4) raise(SIGUSR1);
}
END
    prints '123 4 5 6 7 8.0 5.0 2 0 4 10 10' minicc run --interpret a.c
}

test_several_files_and_a_library() {
    cat >main.c <<'END'
int printf(const char *, ...), from_library(void), shared;
typedef struct { double x, y; } Pair;
Pair apply(Pair (*)(long, long, long, long, long, long, long, float));
static Pair pair(long a, long b, long c, long d, long e, long f, long g, float h) { return (Pair){a + g, h}; }
__attribute__((weak)) int answer(void) { return 1; }
static int own(void) { return 2; }
int main(void) { printf("%d %d %d %g %g\n", answer(), own(), shared, apply(pair).x, apply(pair).y); }
END
    echo 'int shared = 3; static int own(void) { return 40; } int answer(void) { return own() + 2; }' >other.c
    echo 'typedef struct { double x, y; } Pair;
          Pair apply(Pair (*f)(long, long, long, long, long, long, long, float)) { return f(1, 2, 3, 4, 5, 6, 7, .5); }' >lib.c
    minicc -shared -fPIC lib.c -o libmine.so
    prints '42 2 3 8 0.5' minicc run --interpret -fcommon main.c other.c -L. -lmine -lm
    prints '42 2 3 8 0.5' minicc run --interpret -fcommon -O0 other.c main.c libmine.so
    refuses 1 "'shared' is defined twice" minicc run --interpret main.c other.c libmine.so
}

test_a_fault_is_reported_with_its_line() {
    fails_with() {
        printf 'int f(int n) {\n    %s;\n}\nint main(int n, char **v) { return f(n - 1); }\n' "$2" >a.c
        refuses 1 "$1" minicc run --interpret -w -O0 a.c
    }
    fails_with "a.c:2: in 'f': division by zero" 'return 1 / n'
    fails_with "a.c:2: in 'f': the program traps" '__builtin_trap()'
    fails_with "a.c:2: in 'f': invalid memory access" 'return *(int *)(long)(n + 8)'
    fails_with 'the stack overflows' 'char big[1 << 24]; return f(n) + big[0]'
}

test_what_it_cannot_do_is_refused_by_name() {
    refuses 1 "cannot interpret 'pthread_create'" minicc run --interpret "$ROOT/tests/programs/stack_probes.c"
    echo 'int missing(void); int main(void) { return missing(); }' >a.c
    refuses 1 "'missing' is defined neither" minicc run --interpret a.c
    echo 'int missing(void) { return 0; }' >b.c
    refuses 1 "no 'main'" minicc run --interpret b.c
    minicc -c b.c
    refuses 2 "cannot interpret 'b.o'" minicc run --interpret a.c b.o
    refuses 2 "cannot take '--gc-sections'" minicc run --interpret a.c b.c -Wl,--gc-sections
}

test_ir_on_standard_input_without_its_language() {
    minicc -O0 --emit ir "$ROOT/samples/hello.c" >hello.ir
    refuses 1 "write '-x ir -'" minicc run --interpret - <hello.ir
}
