# How much stack a function takes.

# frame_of FUNCTION OPTIONS...: the bytes that a function of frame.c takes from the stack pointer.
frame_of() {
    local name=$1
    shift
    minicc "$@" -c frame.c
    printf '%d\n' "$(objdump -d --disassemble="$name" frame.o | sed -n 's/.*sub  *\$\(0x[0-9a-f]*\),%rsp/\1/p' | head -n 1)"
}

# small FUNCTION OPTIONS...: it holds one of its objects of 1,000 bytes at a time.
small() {
    local bytes
    bytes=$(frame_of "$@")
    below 999 "$bytes"
    below "$bytes" 1200
}

test_variables_that_are_never_alive_together_share_memory() {
    cat >frame.c <<'END'
struct big { char bytes[1000]; };
int use(void *);
struct big make(int);
static inline __attribute__((always_inline)) int inlined(int n) { char own[1000]; if (n) return use(own); return use(own + 1); }
#define BLOCK(then) { char bytes[1000]; if (use(bytes)) then; use(bytes); }
void blocks(void) { BLOCK(return) BLOCK(return) char last[1000]; use(last); }
void cases(int n) { for (;;) switch (use(0)) { case 0: BLOCK(break) case 1: BLOCK(continue) case 2: BLOCK(break) default: return; } }
void gotos(void) { top: BLOCK(goto next) next: BLOCK(goto top) BLOCK(goto next) }
void computed(void **next) { static void *to[] = {&&a, &&b}; use(to); a: BLOCK(goto **next++) b: BLOCK(goto **next++) }
int calls(int n) { int sum = inlined(n); while (n--) sum += inlined(n); return sum + inlined(sum); }
int results(void) { int sum = make(1).bytes[0]; sum += make(2).bytes[1]; return sum + make(3).bytes[2]; }
void literals(void) { { use(&(struct big){{1}}); } { use(&(struct big){{2}}); } }
int expressions(void) { return ({ char a[1000]; use(a); }) + ({ char b[1000]; use(b); }); }
END
    for level in -O0 -O2 -Os '-O2 -fstack-protector-strong'; do
        for function in blocks cases gotos computed calls results literals expressions; do small $function $level; done
    done
}

test_spills_and_long_doubles_share_memory() {
    {
        echo 'double get(void); void put(double);'
        echo 'void spills(void) {'
        for _ in $(seq 50); do echo '{ double a = get(), b = get(); get(); put(a); put(b); }'; done
        echo '} long double sums(long double x) {'
        for i in $(seq 50); do echo "x = x * x + $i;"; done
        echo 'put(0); return x; }'
    } >frame.c
    for function in spills sums; do
        below 0 "$(frame_of $function -O2)"
        below "$(frame_of $function -O2)" 80
    done
}

test_a_large_frame_is_not_inlined_into_a_small_one() {
    cat >frame.c <<'END'
int use(void *);
static int leaf(void) { char bytes[600]; return use(bytes); }
int walk(int n) { int small[4]; use(small); return n ? walk(n - 1) + walk(n - 2) : leaf(); }
END
    below 0 "$(frame_of walk -O2 --policy inline=yes)"
    below "$(frame_of walk -O2 --policy inline=yes)" 200
}

# Both bounds are passed here: that of mem2reg by the phis at `fail`, and that of liveness by the ladder.
test_thousands_of_values_at_clean_up_labels_keep_their_values() {
    {
        echo 'static long limit = 2500, next, sum; __attribute__((noinline)) static long get(void) { return next < limit ? ++next : 0; }'
        echo '__attribute__((noinline)) static void put(long n) { sum = (sum * 3 + n) % 1000003; }'
        echo 'static void ladder(void) {'
        seq 3000 | sed 's/.*/long p& = get(); if (!p&) goto l&;/'
        seq 3000 -1 1 | sed 's/.*/put(p&); l&:;/'
        echo '} static void label(void) {'
        seq 400 | sed 's/.*/long p& = 0;/'
        seq 400 | sed 's/.*/if (!(p& = get())) goto fail;/'
        echo 'fail:'
        seq 400 | sed 's/.*/put(p&);/'
        echo '} int printf(const char *, ...); int main(void) { ladder(); limit += 300; label(); printf("%ld\n", sum); }'
    } >clean.c
    wanted=$(awk 'BEGIN { for (n = 2500; n; n--) s = (s * 3 + n) % 1000003; for (n = 1; n <= 400; n++) s = (s * 3 + (n <= 300 ? 2500 + n : 0)) % 1000003; print s }')
    prints "$wanted" minicc run -O2 clean.c
}
