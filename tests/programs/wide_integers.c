// __int128: each operator gives the same at run time as when it is folded, and values survive every kind of storage.
#include <stdarg.h>
#include <stdio.h>

typedef __int128 Signed;
typedef unsigned __int128 Unsigned;
#define WIDE(high, low) ((Unsigned)(high) << 64 | (low))
#define LARGEST ((Signed)WIDE(0x7fffffffffffffff, -1UL))
#define PATTERN WIDE(0x8123456789abcdef, 0xfedcba9876543210)
_Static_assert(WIDE(1, 0), "the upper word counts");

static void show(const char *name, Unsigned n) {
    printf("%s: %016lx %016lx\n", name, (unsigned long)(n >> 64), (unsigned long)n);
}
#define SHOW(expr) show(#expr, expr)
#define BOTH(type, a, op, b)                               \
    {                                                      \
        static const Unsigned folded = (type)(a)op(type)(b); \
        volatile type x = (a), y = (b);                    \
        show(#type " " #a " " #op " " #b, x op y);         \
        if (folded != (Unsigned)(x op y)) puts("differs"); \
    }

static void operators(void) {
    BOTH(Unsigned, -1UL, +, 1) BOTH(Unsigned, WIDE(1, 0), -, 1) BOTH(Unsigned, PATTERN, *, PATTERN)
    BOTH(Signed, -3, *, -1UL) BOTH(Unsigned, PATTERN, /, 1000003) BOTH(Signed, PATTERN, /, 1000003)
    BOTH(Unsigned, PATTERN, %, WIDE(1, 1)) BOTH(Signed, PATTERN, %, -77) BOTH(Signed, PATTERN, ^, -1)
    BOTH(Unsigned, PATTERN, <<, 0) BOTH(Unsigned, PATTERN, <<, 63) BOTH(Unsigned, PATTERN, <<, 64)
    BOTH(Unsigned, PATTERN, >>, 65) BOTH(Signed, PATTERN, >>, 1) BOTH(Signed, PATTERN, >>, 127)
    BOTH(Signed, PATTERN, <, 0) BOTH(Unsigned, PATTERN, <, 0) BOTH(Signed, WIDE(1, -1UL), >, WIDE(1, 1))
    BOTH(Signed, WIDE(1, 5), ==, 5) BOTH(Signed, WIDE(1, 0), &&, 1) BOTH(Signed, -1, >=, -1)
    volatile Unsigned n = PATTERN;
    SHOW(n / 8), SHOW(n % 8), SHOW(n / WIDE(4, 0)), SHOW(n % WIDE(4, 0)), SHOW((Signed)n / 8), SHOW((Signed)n % 8);
    SHOW((Signed)n < 0), SHOW((Signed)n >= 0), SHOW((Signed)n > -1), SHOW((Signed)n <= 0), SHOW(n > -1UL), SHOW(n <= -1UL);
}

static void conversions(void) {
    volatile Signed n = -(Signed)WIDE(3, 1);
    volatile double x = -1e30;
    printf("%a %a %La %a\n", (float)n, (double)n, (long double)n, (double)(Unsigned)n);
    printf("%d %d %d\n", (_Bool)(n + 1), (signed char)n, !(n + 1));
    SHOW((Signed)x), SHOW((Unsigned)-x), SHOW((Signed)-1e30), SHOW((Unsigned)3e38f), SHOW((Signed)-1), SHOW((Signed)-1U);
    SHOW("abcdef"[n + WIDE(3, 5)]);
}

static int classify(Signed n) {
    switch (n) {
    case -LARGEST - 1: return 1;
    case -5 ... 5: return 2;
    case WIDE(1, 0): return 3;
    case WIDE(1, 7) ... WIDE(2, 3): return 4;
    default: return 0;
    }
}

static struct __attribute__((packed)) Fields {
    unsigned first : 3;
    Signed small : 7, middle : 70;
    Unsigned whole : 128;
} fields = {5, -2, -(Signed)WIDE(1, 2), PATTERN};

static void bit_fields(void) {
    SHOW(fields.small), SHOW(fields.middle), SHOW(fields.whole);
    SHOW(fields.middle = WIDE(0x3f, 0)), SHOW(fields.small++), SHOW(++fields.small), SHOW(fields.whole += 1);
    struct Fields local = {.middle = fields.middle, .small = 63};
    SHOW(local.middle), SHOW(local.small), SHOW(local.whole), SHOW(fields.first), SHOW(sizeof local);
}

// The fourth no longer finds two registers, and the last takes the one that is left.
static Signed pass(int a, Signed b, Signed c, Signed d, int e) { return a + 2 * b + 3 * c + 4 * d + 5 * e; }

static Unsigned sum(int count, ...) {
    va_list list;
    va_start(list, count);
    Unsigned total = 0;
    while (count--) total += va_arg(list, Unsigned), total += va_arg(list, int);
    va_end(list);
    return total;
}

static void overflows(void) {
    volatile Signed largest = LARGEST;
    Signed s;
    Unsigned u;
    long narrow;
    SHOW(__builtin_add_overflow(largest, 1, &s)), SHOW(s), SHOW(__builtin_add_overflow(largest, 1, &u));
    SHOW(__builtin_sub_overflow(0, largest, &u)), SHOW(__builtin_mul_overflow(largest, -1, &s));
    SHOW(__builtin_mul_overflow(largest, 2, &u)), SHOW(__builtin_mul_overflow(largest, 3, &u));
    SHOW(__builtin_mul_overflow(-1UL, -1UL, &s)), SHOW(__builtin_sub_overflow(largest, largest - 9, &narrow)), SHOW(narrow);
}

int main(void) {
    operators();
    conversions();
    Signed keys[] = {-LARGEST - 1, -6, -5, 5, WIDE(1, 0), WIDE(1, 5), WIDE(1, -1UL), WIDE(2, 4)};
    for (int i = 0; i < 8; i++) printf("%d%c", classify(keys[i]), i < 7 ? ' ' : '\n');
    bit_fields();
    SHOW(pass(1, WIDE(1, 0), -1, WIDE(0, -1UL), 7));
    SHOW(sum(4, PATTERN, 1, WIDE(1, 1), 2, WIDE(2, 2), 3, WIDE(3, 3), 4));
    overflows();
}
