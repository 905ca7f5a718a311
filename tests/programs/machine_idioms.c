// What the back end does with one instruction, or with a register's known contents, on the words at which each may go wrong.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline))
typedef uint32_t u32;
typedef uint64_t u64;

static const u64 words[] = {0, 1, 2, 7, 8, 31, 32, 33, 64, 255, 0x80000000, 0xffffffff, 0x123456789abcdef0, 1ULL << 63, -2ULL, -1ULL};
static u64 hash;
static void note(u64 value) { hash = (hash ^ value ^ value >> 29) * 0x100000001b3; }

// Each is a function of two words, in both widths.
#define IDIOMS(X)                                                                                                  \
    X(and_not, a & ~b) X(lowest_cleared, a & (a - 1)) X(lowest, a & -a) X(up_to_lowest, a ^ (a - 1))               \
    X(low_bits, a & (((T)1 << b % BITS) - 1)) X(low_bits_by_not, a & ~((T)-1 << b % BITS))                         \
    X(left, a << b % BITS) X(right, a >> b % BITS) X(signed_right, (int64_t)a >> b % 64)                           \
    X(rotated, (a << 7 | a >> (BITS - 7)) + a) X(ones, __builtin_popcountll(a))                                    \
    X(trailing, a ? (BITS == 32 ? __builtin_ctz(a) : __builtin_ctzll(a)) : BITS)                                   \
    X(leading, a ? (BITS == 32 ? __builtin_clz(a) : __builtin_clzll(a)) : BITS)                                    \
    X(add_below, a + (a < b)) X(add_above, b + (a > b)) X(add_at_least, a + (a >= b)) X(add_at_most, b + (a <= b)) \
    X(sub_below, a - (a < b)) X(sub_above, b - (a > b)) X(sub_at_least, a - (a >= b)) X(sub_at_most, b - (a <= b)) \
    X(add_above_7, b + (a > 7)) X(sub_at_most_7, b - (a <= 7)) X(add_zero, b + !a) X(sub_not_zero, b - !!a)        \
    X(add_both, (a >> 1) + b + (a < b)) X(sub_both, (a >> 1) - b - (a < b)) X(carry_out, b + (T)(a + b < b))       \
    X(to_double, (u64)((double)a / 4)) X(same_constant, a == 1000 ? 1000 : b == 0 ? 0 : a + 1000)

#define BITS (8 * (int)sizeof(T))
#define DEFINE(name, value)                                              \
    APART u64 name##32(u32 a, u32 b) { typedef u32 T; (void)sizeof(T); return value; } \
    APART u64 name##64(u64 a, u64 b) { typedef u64 T; (void)sizeof(T); return value; }
IDIOMS(DEFINE)

APART int count_by_hand(u64 x) {
    x -= x >> 1 & 0x5555555555555555;
    x = (x & 0x3333333333333333) + (x >> 2 & 0x3333333333333333);
    return (int)(((x + (x >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

APART void swap_in_memory(u64 *to, const u32 *from) { *to = __builtin_bswap64(__builtin_bswap32(*from) + 1ULL); }
APART double choose(double a, double b, int c) { return (a < b ? a + 1 : 0) + (c > 3 ? a : b) + (a == b ? 0 : b); }

APART float with_sign_of(float a, float b) {
    u32 x, y;
    memcpy(&x, &a, 4), memcpy(&y, &b, 4);
    x = ((x & 0x7fffffff) | (y & 0x80000000)) ^ 0x00400000;
    memcpy(&a, &x, 4);
    return a;
}

APART long seventh_and_eighth(long a, long b, long c, long d, long e, long f, long g, int h) {
    for (; a < b; a++) note((u64)(a * c + d * e + f + (g > a ? g : h)));
    return g - h;
}

APART int first_above(const long *marks, int from, int to, long key) {
    while (from < to) {
        int middle = (from + to) >> 1;
        if (key < marks[middle]) to = middle; else from = middle + 1;
    }
    return from;
}

// The loops have two exits, more values than the x87 has places, and one that leads straight into the next.
APART long double series(long double x, int count) {
    long double sum = 0, term = 1, a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7;
    int i = 1;
    do {
        term = -term * x / i;
        sum += term < 0 ? -term : term;
        if (sum > 100) break;
    } while (++i < count);
    do {
        long double old = a;
        a = b + sum, b = c - a, c = d * 0.5L + b, d = e, e = f + term, f = g, g = old;
    } while (--i > 0);
    return sum + a + b + c + d + e + f + g;
}

APART void move_blocks(char *to, const char *from, size_t size) {
    memset(to, 7, 130);
    memcpy(to + 3, from, 117);
    memcpy(to + 1, from + 9, size);
    memset(to + 60, *from, size);
}

int main(void) {
    enum { COUNT = sizeof words / sizeof *words };
#define TRY(name, value)                                                                      \
    hash = 0;                                                                                 \
    for (int i = 0; i < COUNT * COUNT; i++) {                                                 \
        note(name##32((u32)words[i / COUNT], (u32)words[i % COUNT]));                         \
        note(name##64(words[i / COUNT], words[i % COUNT]));                                   \
    }                                                                                         \
    printf("%s %016llx\n", #name, (unsigned long long)hash);
    IDIOMS(TRY)

    hash = 0;
    char text[130], copy[130];
    for (int i = 0; i < 130; i++) text[i] = (char)(i + 1);
    for (int i = 0; i < COUNT; i++) {
        u64 swapped;
        swap_in_memory(&swapped, &(u32){(u32)words[i]});
        note(swapped + (u64)count_by_hand(words[i]));
        note((u64)choose(i % 3, i % 5, i));
        note((u64)(long)with_sign_of((float)(i - 5), (float)(i % 3 - 1)));
        note((u64)seventh_and_eighth(1, i, 3, 4, 5, 6, 7, 8));
        note((u64)first_above((const long[]){1, 3, 3, 8, 11}, 0, 5, i));
        move_blocks(copy, text, (size_t)i);
        for (int k = 0; k < 130; k++) note((u64)copy[k]);
    }
    printf("%016llx\n%La %La\n", (unsigned long long)hash, series(1.5L, 12), series(9, 12));
}
