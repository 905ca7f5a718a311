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
