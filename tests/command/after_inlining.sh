# What must be settled once inlining is done. Each program links only if the calls of `missing` are gone.

links_and_prints() {
    local wanted=$1 level
    shift
    for level in "$@"; do prints "$wanted" minicc run $level --verify p.c; done
}

test_always_inline_is_obeyed_in_cycles_and_through_pointers() {
    cat >p.c <<'END'
#define FORCED inline __attribute__((always_inline))
struct wide { _Alignas(64) int n; };
FORCED int unwrap(struct wide w) { return w.n + (int)((unsigned long)&w % 64); }
FORCED int first_of(int n, ...) { return n; }
int odd(int n);
FORCED int step(int n);
static int even(int n) { return n ? step(n) : 0; }
FORCED int add_one(int n) { return n + 1; }
FORCED int step(int n) { return add_one(odd(n - 1)); }
int odd(int n) { return n ? add_one(even(n - 1)) : 0; }
static FORCED int down(int n) { return n ? down(n - 1) + down(n - 1) : 1; }
int main(void) { __builtin_printf("%d %d %d %d\n", even(9), unwrap((struct wide){2}), first_of(3, 4.0, "5"), down(4)); }
END
    links_and_prints '9 2 3 16' -O0 -O1 -O2 -Os -fno-inline '--policy inline=no'
    cat >p.c <<'END'
#define FORCED inline __attribute__((always_inline))
struct table { int (*apply)(int); };
FORCED int twice(int n) { return 2 * n; }
static FORCED int through(const struct table *table, int n) { return table->apply(n); }
int main(int argc, char **argv) { struct table table = {twice}; __builtin_printf("%d\n", through(&table, argc)); }
END
    links_and_prints 2 -O1 -O2 -Os
}

test_a_long_chain_of_always_inline_functions_disappears() {
    {
        echo 'inline __attribute__((always_inline)) unsigned f0(unsigned n) { return n; }'
        seq 300 | awk '{ printf "inline __attribute__((always_inline)) unsigned f%d(unsigned n) { return f%d(n) + %d; }\n", $1, $1 - 1, $1 }'
        echo 'int main(int argc, char **argv) { __builtin_printf("%u\n", f300(argc)); }'
    } >p.c
    links_and_prints 45151 -O0 -O2
}

test_constant_p_is_answered_after_inlining() {
    cat >p.c <<'END'
#include <stdio.h>
int missing(void);
static inline __attribute__((always_inline)) int bits(unsigned n) { return __builtin_constant_p(n) ? 32 - __builtin_clz(n) : missing(); }
static inline __attribute__((always_inline)) int known(long n) { return __builtin_constant_p(n * 2 > 0 && n); }
static inline __attribute__((always_inline)) int nested(int n) { return __builtin_constant_p(__builtin_constant_p(n) ? n : 0); }
int main(int argc, char **argv) {
    int five = 5, count = 0, *null = argc > 5 ? &five : 0;
    enum { NOT_KNOWN = __builtin_constant_p(argc) ? 7 : 8 };
    static int fixed = __builtin_constant_p(argc);
    _Static_assert(!__builtin_constant_p(argc) || 0, "in a constant expression the answer is no");
    printf("%d %d %d %d %d ", bits(300), bits(five), known(3), known(argc), nested(argc));
    printf("%d %d %d ", NOT_KNOWN, fixed, __builtin_choose_expr(__builtin_constant_p(five), missing(), 4));
    printf("%d %d %d ", __builtin_constant_p(count++), __builtin_constant_p(*null), __builtin_constant_p(*null && 1 / count));
    printf("%d\n", count);
}
END
    links_and_prints '9 3 1 0 1 8 0 4 0 0 0 0' -O1 -O2 -Os
}

test_functions_of_known_strings_are_worked_out_after_inlining() {
    cat >p.c <<'END'
#include <stdio.h>
#include <string.h>
int missing(void);
#define SURE(test) if (!(test)) missing()
static const char *const names[] = {"alpha", "beta=gamma"};
static inline __attribute__((always_inline)) int check(const char *pair, const char *name) {
    SURE(strcmp(name, "alpha") == 0 && strcmp(name, "alphabet") < 0 && strcmp("\xe9", name) > 0);
    SURE(strncmp(name, "alps", 3) == 0 && strncmp(name, "alps", 4) < 0 && strncmp(name, "", 0) == 0);
    SURE(memcmp(name, "alphabet", 5) == 0 && memcmp(name, "alphabet", 6) < 0);
    SURE(strlen(strchr(pair, '=') + 1) == 5 && strnlen(pair, 3) == 3 && !strchr(pair, 'z') && *strchr(pair, 0) == 0);
    SURE(strrchr(pair, 'a') == pair + 9 && strstr(pair, "gam") == pair + 5 && !memchr(pair, '=', 4));
    SURE(strspn(pair, "abe") == 2 && strcspn(pair, "=") == 4 && strpbrk(pair, "mg") == pair + 5);
    return (int)strlen(name);
}
int main(void) { printf("%d %d %d\n", check(names[1], names[0]), memcmp("a\0b", "a\0c", 3) < 0, memchr("a\0b", 'b', 3) != 0); }
END
    links_and_prints '5 1 1' -O1 -O2 -Os
}

test_object_sizes_follow_pointers() {
    cat >p.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#define SHOW(p) printf("%ld,%ld,%ld ", (long)__builtin_object_size(p, 0), (long)__builtin_object_size(p, 1), (long)__builtin_object_size(p, 2))
struct record { char name[8]; int numbers[4]; char tail[2]; } record;
int main(int argc, char **argv) {
    char small[10], large[30], *either = argc > 1 ? small : large + 4, *heap = calloc(3, 7);
    struct record *unknown = (struct record *)argv;
    SHOW(record.name + 2), SHOW(either), SHOW(heap + 1), SHOW(unknown->numbers), SHOW(unknown->tail), SHOW(argv);
    printf("%zu\n", __builtin_dynamic_object_size((char *)malloc((size_t)argc * 9) + 2, 0) + __builtin_dynamic_object_size(large + argc, 0));
}
END
    links_and_prints '26,6,26 26,26,10 20,20,20 -1,16,0 -1,-1,0 -1,-1,0 28' -O2 -Os
}

test_variadic_arguments_are_passed_on() {
    cat >p.c <<'END'
#include <stdio.h>
#define FORCED static inline __attribute__((always_inline))
FORCED int inner(const char *format, ...) { printf("%d:", __builtin_va_arg_pack_len()); return printf(format, __builtin_va_arg_pack()); }
FORCED int outer(const char *format, ...) { return inner(format, "first", __builtin_va_arg_pack()); }
int main(void) { outer("%s "); outer("%s %d %.1f %Lg\n", 2, 3.5, 4.25L); }
END
    links_and_prints '1:first 4:first 2 3.5 4.25' -O0 -O2
    echo 'int f(int n, ...) { return __builtin_va_arg_pack_len(); }' >p.c
    refuses 1 'needs an always_inline function' minicc -c p.c
}

test_only_the_flag_keeps_a_loop_from_becoming_memset() {
    echo 'void remember(char *p, long n) { for (long i = 0; i < n; i++) p[i] = 0; }' >p.c
    minicc -S p.c
    holds p.s 'extern $memset'
    minicc -S -fno-tree-loop-distribute-patterns p.c
    lacks p.s memset
    echo 'void *memset(void *p, int c, unsigned long n) { remember(p, n); return p; }' >>p.c
    minicc -c p.c
    objdump -dr p.o >code
    lacks code 'R_X86_64_PLT32	memset'
    [ "$(grep -c 'memset>$' code)" = 0 ] || fail "memset calls itself"
}

test_a_call_that_remains_of_a_forbidden_function_is_reported() {
    cat >p.c <<'END'
__attribute__((error("too large"))) void too_large(void);
__attribute__((warning("odd"))) void odd(void);
static inline __attribute__((always_inline)) void check(int n) {
    if (__builtin_constant_p(n) && n > 9) too_large();
    if (__builtin_constant_p(n) && n % 2) odd();
}
void f(int n) { check(n); check(N); }
END
    for level in -Og -O1 -O2; do
        status 0 minicc $level -DN=4 -c p.c
        [ ! -s stderr ] || fail "$(cat stderr)"
        refuses 0 "p.c:5:43: warning: call of 'odd': odd" minicc $level -DN=5 -c p.c
        rm p.o
        refuses 1 "p.c:4:43: error: call of 'too_large': too large" minicc $level -DN=10 -c p.c
        holds stderr 'p.c:7:27: note: inlined here'
        absent p.o
    done
    refuses 1 "error: call of 'too_large'" minicc run --interpret -DN=10 p.c
}

test_switches_keep_calls_and_attributes_keep_functions_unoptimized() {
    cat >p.c <<'END'
static int once(int n) { return n * 3; }
int plain(int n) { return n + 1; }
static inline int hinted(int n) { return n ^ 5; }
int all(int n) { return once(n) + plain(n) + hinted(n) + hinted(n + 1); }
__attribute__((optimize("O0"))) void wait(void) { for (int i = 0; i < 12345; i++) plain(i); }
END
    callees() { minicc --emit ir "$@" p.c | sed -n '/^function @all/,/^}/s/.*call i32 @\([a-z]*\).*/\1/p' | sort -u | paste -sd' '; }
    prints '' callees
    prints 'hinted once plain' callees -fno-inline
    prints 'plain' callees -fno-inline-functions
    prints 'once' callees -fno-inline-functions-called-once
    minicc --emit ir p.c | sed -n '/^function @wait/,/^}/p' >wait.ir
    holds wait.ir 'store i32 %i'
    holds wait.ir 'call i32 @plain'
}

test_only_the_quick_test_of_a_function_with_a_long_way_is_copied() {
    cat >room.c <<'END'
struct list { int *items, used, room; };
void *bigger(void *, int), clear(int *, int), report(struct list *);
static void make_room(struct list *l) {
    if (l->used < l->room) return;
    l->items = bigger(l->items, l->room = 2 * l->room + 8);
    clear(l->items + l->used, l->room - l->used);
    report(l);
}
void add(struct list *l, int x) { make_room(l); l->items[l->used++] = x; }
void add_twice(struct list *l, int x) { for (int i = 0; i < 2; i++) make_room(l), l->items[l->used++] = x; }
END
    minicc --emit ir room.c >room.ir
    prints 1 grep -c 'call .*@bigger' room.ir
    sed -n '/^function @add(/,/^}/p' room.ir | grep -B9 'call .*@make_room' | grep ' br '
}

test_a_call_does_not_keep_a_loop_from_being_vectorized_at_O3() {
    cat >curve.c <<'END'
#define STEP(k) y = y * x + k, y = y < 9 ? y : 9;
float curve(float x) { float y = x; STEP(1) STEP(2) STEP(3) STEP(4) STEP(5) STEP(6) STEP(7) STEP(8) STEP(9) STEP(10) return y; }
float both(float x) { return curve(x) - curve(-x); }
void apply(float *restrict to, const float *from, int n) { for (int i = 0; i < n; i++) to[i] = both(from[i]); }
END
    minicc -O3 -ffast-math --emit ir curve.c | sed -n '/^function @apply(/,/^}/p' >apply.ir
    holds apply.ir f32x4
    lacks apply.ir ' call '
}
