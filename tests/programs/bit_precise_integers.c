// _BitInt is not promoted, wraps at its own width, and is laid out as the System V ABI says.
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

typedef unsigned _BitInt(3) U3;
typedef _BitInt(5) S5;
typedef unsigned _BitInt(37) U37;
typedef _BitInt(37) S37;
typedef unsigned _BitInt(100) U100;
typedef _BitInt(100) S100;

static void show(const char *name, __int128 n) { printf("%s: %lx %lx\n", name, (long)(n >> 64), (long)n); }
#define SHOW(expr) show(#expr, expr)
#define IS(expr, type) _Static_assert(_Generic(expr, type: 1, default: 0), #expr)

IS((U3)1 + (U3)1, U3);
IS((U3)1 + (S5)1, S5);
IS(-(U3)1, U3);
IS((S5)1 + 1, int);
IS((S5)1 + (char)1, int);
IS((S37)1 + 1U, S37);
IS((S37)1 + (U37)1, U37);
IS((_BitInt(32))1 + 1U, unsigned);
IS((unsigned _BitInt(64))1 + 1L, unsigned long);
IS((U3)1 << 1L, U3);
IS((S100)1 + 1.0f, float);

static struct Mixed {
    char first;
    S100 wide;
    U37 middle : 20;
    S5 small : 3;
} mixed = {1, -5, 0xfffff, -4};

static S100 scale(S5 a, U37 b, S100 c) { return a * c + b; }

static void take(int count, ...) {
    va_list list;
    va_start(list, count);
    while (count--) SHOW(va_arg(list, S37)), SHOW(va_arg(list, S5));
    va_end(list);
}

static int classify(S5 n) {
    switch (n) {
    case -16: return 1;
    case 15: return 2;
    default: return 0;
    }
}

int main(void) {
    printf("%zu %zu %zu %zu %zu\n", sizeof(U3), sizeof(_BitInt(17)), sizeof(S37), sizeof(S100), _Alignof(S100));
    printf("%zu %zu\n", sizeof mixed, offsetof(struct Mixed, wide));
    volatile U3 u3 = 7;
    volatile S5 s5 = -16;
    volatile U37 u37 = -1;
    volatile U100 u100 = -1;
    volatile int count = 2;
    SHOW(u3 + u3), SHOW(u3 * u3), SHOW(~u3), SHOW(-u3), SHOW(u3 << count), SHOW(u3 + 1), SHOW(u3 > s5);
    SHOW(s5 / (S5)3), SHOW(s5 % (S5)3), SHOW(s5 >> count), SHOW((U3)s5), SHOW((S5)u37), SHOW((U37)s5), SHOW((U100)s5);
    SHOW(u37 + (U37)2), SHOW(u37 * u37), SHOW(u37 >> 30), SHOW(u37 > s5);
    SHOW(u100), SHOW(u100 + 2), SHOW(u100 * u100), SHOW(u100 / 1000), SHOW(u100 << 70), SHOW((S100)u100 >> 70), SHOW(!(u100 + 1));
    SHOW(u3++), SHOW(u3), SHOW(--u3), SHOW(u3 += 3), SHOW(u37 *= 3), SHOW(u100++), SHOW(u100--), SHOW(u100 -= 5);
    SHOW((U3)9 + (U3)7), SHOW((S5)17), SHOW((U100)-1 >> 99), SHOW((S37)-3.9), SHOW((_Bool)(U3)(count * 4));
    printf("%a %a %a\n", (double)u100, (float)s5, (double)(S100)u100);
    SHOW((S100)(count * -1e25)), SHOW((U37)(count * 1e10));
    SHOW(mixed.wide), SHOW(mixed.middle), SHOW(mixed.small), SHOW(++mixed.middle), SHOW(mixed.small = 5);
    SHOW(scale(s5, u37, (S100)1 << 80));
    SHOW(classify(s5)), SHOW(classify(~s5)), SHOW("abcdefgh"[u3]);
    take(1, (S37)-2, s5);
    S5 result;
    SHOW(__builtin_add_overflow(s5, 31, &result)), SHOW(result), SHOW(__builtin_add_overflow(s5, 32, &result)), SHOW(result);
}
