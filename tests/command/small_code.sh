# What the back end does for size alone.

# Forty tests that all lead to one far place, with integer and floating conditions.
write_many_exits() {
    echo '#include <stdio.h>'
    echo 'int checks(const volatile int *a, const volatile double *d) {'
    for i in $(seq 0 19); do echo "if (a[$i] == $i || d[$i] != $i) goto out;"; done
    echo 'return 0; out: return puts("out") > 0; }'
    echo 'int main(void) { int a[20], sum = 0; double d[20];
          for (int bad = 0; bad <= 60; bad++) {
              for (int i = 0; i < 20; i++) a[i] = bad == i ? i : -1, d[i] = bad == 20 + i ? -1 : bad == 40 + i ? 0.0 / 0.0 : i;
              sum += checks(a, d);
          }
          return sum; }'
}

test_long_jumps_go_by_way_of_their_neighbours() {
    write_many_exits >exits.c
    minicc -O2 -S exits.c -o fast.s
    minicc -Os -S exits.c -o small.s
    below "$((2 * $(grep -c ' near ' small.s)))" "$(grep -c ' near ' fast.s)"
    for assembler in '' '--assembler nasm'; do
        minicc -Os $assembler exits.c
        status 60 ./a.out
    done
}

test_the_busiest_saved_value_needs_no_prefix() {
    cat >busy.c <<'END'
void use(long, long, long);
unsigned busy(long a, long b, long c, unsigned x) {
    use(a, b, c); x = x * 5 ^ x >> 3;
    use(a, b, c); x = x * 9 ^ x >> 4;
    use(a, b, c); x = x * 3 ^ x >> 5;
    use(a, b, c);
    return x;
}
END
    minicc -Os -S busy.c
    grep -qE 'xor e(bx|bp),' busy.s || fail "x is not in ebx or ebp: $(cat busy.s)"
}

# Each report passes the same seven arguments, one of them on the stack and one the address of a local.
write_reports() {
    cat >reports.c <<'END'
#include <execinfo.h>
#include <stdio.h>
long total;
int deepest;
__attribute__((noinline)) void put(long a, long b, long c, long d, long e, int *f, long g) {
    void *frames[32];
    deepest = backtrace(frames, 32);
    total = total * 3 + a + b + c + d + e + *f + g;
}
#define REPORT(n) \
    __attribute__((noinline)) void report##n(void) { int local = n; put(1001, 1002, 1003, 1004, 1005, &local, 1007); total += n; }
REPORT(1) REPORT(2) REPORT(3) REPORT(4) REPORT(5) REPORT(6)
int main(void) {
    report1(), report2(), report3(), report4(), report5(), report6();
    printf("%ld %d\n", total, deepest);
}
END
}

test_what_recurs_in_several_functions_is_kept_once() {
    write_reports
    minicc -O0 reports.c
    local wanted=$(./a.out)
    for options in '' -g -fPIC '--assembler nasm'; do
        minicc -Os reports.c $options
        prints "$wanted" ./a.out
        prints 1 grep -c 'mov .*0x3ea' <(objdump -d a.out)
    done
}

test_functions_that_the_linker_may_drop_share_nothing() {
    write_reports
    minicc -Os -c -ffunction-sections reports.c
    prints 6 grep -c 'mov .*0x3ea' <(objdump -d reports.o)
}
