// flags: -latomic
// The operators and the functions of stdatomic.h give the right values for atomic objects of every kind and size.
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#define SHOW(expr) printf("%s: %Lg\n", #expr, (long double)(expr))

typedef struct { char bytes[3]; } Three;
typedef struct { char tag; int count; } Padded;
typedef struct { long words[3]; } Large;

static void operators(void) {
    _Atomic unsigned char byte = 250;
    _Atomic int n = 7;
    _Atomic _Bool flag = 0;
    _Atomic float x = 1.5f;
    _Atomic long double precise = 2;
    _Atomic __int128 wide = -1UL;
    _Atomic _Complex float z = 1.0if;
    SHOW(byte += 10), SHOW(byte--), SHOW(byte <<= 7), SHOW(byte = 300 + n), SHOW(byte /= -1);
    SHOW(n *= 2.5), SHOW(n %= 5), SHOW(n -= 3U), SHOW(n ^= 6), SHOW(n += 0.9), SHOW(++n), SHOW(n >>= 1);
    SHOW(flag += 2), SHOW(flag++), SHOW(flag--), SHOW(flag), SHOW(flag |= 4);
    SHOW(x *= 3), SHOW(x++), SHOW(x), SHOW(precise /= 8), SHOW(--precise), SHOW(++wide), SHOW(wide >>= 60), SHOW(z *= z);
    long array[4] = {10, 11, 12, 13}, *_Atomic pointer = array;
    SHOW(*(pointer += 3)), SHOW(*pointer--), SHOW(pointer - array), SHOW(pointer[-1]), SHOW(*(pointer -= 2U));
    SHOW(sizeof(n + byte)), SHOW(_Generic(n, int: 1, default: 0)), SHOW(_Alignof(_Atomic Padded));
}

static void functions(void) {
    atomic_short n;
    atomic_init(&n, 32767);
    SHOW(atomic_fetch_add(&n, 1)), SHOW(atomic_load(&n)), SHOW(atomic_exchange(&n, 12)), SHOW(atomic_fetch_and(&n, 6));
    SHOW(atomic_fetch_or_explicit(&n, 1, memory_order_relaxed)), SHOW(atomic_fetch_xor(&n, 3)), SHOW(atomic_fetch_sub(&n, 7));
    short expected = 0;
    SHOW(atomic_compare_exchange_strong(&n, &expected, 5)), SHOW(expected);
    SHOW(atomic_compare_exchange_strong(&n, &expected, 5)), SHOW(n), SHOW(atomic_is_lock_free(&n));
    atomic_flag flag = ATOMIC_FLAG_INIT;
    SHOW(atomic_flag_test_and_set(&flag)), SHOW(atomic_flag_test_and_set(&flag));
    atomic_flag_clear(&flag);
    SHOW(atomic_flag_test_and_set(&flag));
    _Atomic double x = 0.0;
    double other_zero = -0.0;
    SHOW(atomic_compare_exchange_strong(&x, &other_zero, 1)), SHOW(other_zero), SHOW(atomic_exchange(&x, 2)), SHOW(x);
}

// A failed exchange hands back the padding too, or else no later one could succeed.
#define SWAP_PADDED(type, ...)                                                     \
    {                                                                              \
        _Atomic type object;                                                       \
        type expected;                                                             \
        memset(&object, 0x80, sizeof object), memset(&expected, 0x81, sizeof expected); \
        int tries = 1;                                                             \
        while (tries < 9 && !atomic_compare_exchange_strong(&object, &expected, __VA_ARGS__)) tries++; \
        printf("%s: %d tries\n", #type, tries);                                    \
    }

// Each try has a frame of its own, in which no padding is left from the one before.
__attribute__((noinline)) static int swap_deeper(_Atomic long double *object, long double *expected, int depth) {
    if (atomic_compare_exchange_strong(object, expected, 1) || depth == 9) return depth;
    volatile int result = swap_deeper(object, expected, depth + 1);
    return result;
}

static void records(void) {
    struct { char before; _Atomic Three three; char after; } holder = {1, (Three){{2, 3, 4}}, 5};
    Three old = atomic_exchange(&holder.three, ((Three){{6, 7, 8}})), now = holder.three;
    printf("%d %d %d %d\n", holder.before, old.bytes[2], now.bytes[2], holder.after);
    _Atomic Large large = (Large){{1, 2, 3}};
    Large copy = large;
    copy.words[2] = 30;
    large = copy;
    SHOW(atomic_load(&large).words[2]);
    SWAP_PADDED(Padded, ((Padded){1, 2})) SWAP_PADDED(Three, now) SWAP_PADDED(Large, copy)
    _Atomic long double precise;
    long double expected = 0;
    memset(&precise, 0x80, sizeof precise);
    SHOW(swap_deeper(&precise, &expected, 1));
}

int main(void) {
    operators();
    functions();
    records();
}
