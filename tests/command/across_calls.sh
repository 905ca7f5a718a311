# Constants, and the addresses of functions, that travel from one function to another.

body() { sed -n "/^function @$2(/,/^}/p" "$1" | some; }

# shows TEXT OPTIONS...: program.c prints that, and its optimized IR is left in program.ir.
shows() {
    prints "$1" minicc run -w --verify "${@:2}" program.c
    minicc -w --emit ir "${@:2}" program.c >program.ir
}

test_a_variable_that_never_changes_or_is_never_read_goes() {
    cat >program.c <<'END'
static int verbose, level = 3, steps[100], seen, changes = 1;
static volatile int port;
int printf(const char *, ...);
void reset(int n) { level = 3; steps[n] = n; port = n; changes = 2; if (verbose) seen++; }
int changed(void) { return changes; }
int main(int count) { reset(count); printf("%d %d %d", level, seen, changes); }
END
    shows '3 0 2'
    body program.ir reset >reset.ir
    for name in verbose level steps seen; do lacks reset.ir @$name; done
    for name in port changes; do holds reset.ir @$name; done
}

test_constants_spread_through_arguments_and_results() {
    cat >program.c <<'END'
int printf(const char *, ...), never(void);
__attribute__((noinline)) static int inner(int mode) { if (mode) return never(); printf("in"); return 7; }
__attribute__((noinline)) static int outer(int mode) { int result = inner(mode - 1); return printf("%d", result); }
int main(void) { outer(1); }
END
    shows in7
    body program.ir outer | grep 'printf.*i32 7'
}

test_a_pointer_with_one_target_is_called_directly() {
    cat >program.c <<'END'
int printf(const char *, ...);
static int one(void) { return 1; }
static int two(void) { return 2; }
static int (*only)(void), (*either)(void) = one;
void set(int n) { only = n ? one : 0; }
void start(void) { either = two; }
static int (*hook)(void);
void install(void) { hook = two; }
void clear(void) { hook = 0; }
int call_hook(void) { return hook(); }
int main(void) { int first = either(); start(); install(); set(1); printf("%d %d %d %d", first, either(), call_hook(), only()); }
END
    shows '1 2 2 1'
    body program.ir call_hook | grep 'ret 2'
}

write_reader() {
    cat >program.c <<'END'
int printf(const char *, ...), abs(int);
struct reader { int (*next)(int); };
static int up(int n) { return n + 1234; }
static int down(int n) { return n - 567; }
static int same(int n) { return n ^ 89; }
__attribute__((noinline)) int sum(struct reader *reader, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) total += reader->next(i);
    return total;
}
struct reader reader;
int main(void) {
    int (*volatile unseen)(int) = abs;
    reader.next = up;
    int total = sum(&reader, 2);
#ifdef MORE
    reader.next = down;
    total += sum(&reader, 1000);
    reader.next = same;
    total += sum(&reader, 1);
#endif
    reader.next = unseen;
    printf("%d", total + sum(&reader, 3));
}
END
}

test_the_likely_target_of_a_call_is_guarded() {
    write_reader
    shows 2472
    body program.ir sum | grep 'add .* 1234'
    for options in -Os -fno-inline; do
        shows 2472 $options
        body program.ir sum >sum.ir
        lacks sum.ir @up
    done
}

test_a_profile_picks_one_of_many_targets() {
    write_reader
    shows -64939 -DMORE
    body program.ir sum >sum.ir
    lacks sum.ir @down
    minicc run -w -DMORE -fprofile-generate program.c
    shows -64939 -DMORE -fprofile-use
    body program.ir sum >sum.ir
    holds sum.ir @down
    lacks sum.ir @up
}

test_a_recursive_function_is_copied_for_each_function_that_it_is_given() {
    cat >program.c <<'END'
int printf(const char *, ...);
static int less(int a, int b) { return a < b; }
static int more(int a, int b) { return a > b; }
static int odd(int a, int b) { return a % 2 > b % 2; }
static void sort(int *a, int n, int (*before)(int, int)) {
    if (n < 2) return;
    int split = 0, t;
    for (int i = 1; i < n; i++)
        if (before(a[i], a[0])) t = a[++split], a[split] = a[i], a[i] = t;
    t = a[0], a[0] = a[split], a[split] = t;
    sort(a, split, before);
    sort(a + split + 1, n - split - 1, before);
}
int a[] = {2, 3, 1, 4}, n = 4;
int main(void) {
    sort(a, n, less); printf("%d", a[0]);
    sort(a, n, more); printf("%d", a[0]);
    sort(a, n, odd); printf("%d", a[0] % 2);
}
END
    shows 141 -O2 -g
    holds program.ir 'function @sort.more.'
    if grep 'call [a-z0-9 ]*%' program.ir; then fail "an indirect call is left"; fi
}

test_each_parameter_has_copies_of_its_own() {
    cat >program.c <<'END'
int printf(const char *, ...);
static int a(int x) { return x + 1; }
static int b(int x) { return x * 2; }
static int c(int x) { return x - 3; }
static int d(int x) { return x ^ 5; }
static int both(int (*first)(int), int (*second)(int), int n) {
    int x = 0;
    for (int i = 0; i < n; i++) x = second(first(x + i)) % 1000;
    return n > 8 ? x + both(first, second, n - 1) : x;
}
int (*volatile any)(int) = a, n = 9;
#define EACH_WAY(f) printf("%d ", both(f, any, n)), printf("%d ", both(any, f, n))
int main(void) { EACH_WAY(a), EACH_WAY(b), EACH_WAY(c), EACH_WAY(d); }
END
    shows "$(minicc run -w -O0 program.c)" --policy inline=no
    holds program.ir 'function @both.d.'
}
