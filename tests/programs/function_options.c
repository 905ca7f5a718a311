// `optimize` holds for a function whether it comes from an earlier declaration or from a pragma, inlined or not.
#include <limits.h>
#include <stdio.h>

static int grows(int) __attribute__((optimize("O2,wrapv")));
static int grows(int x) { return x + 1 > x; }

#pragma GCC push_options
#pragma GCC optimize("-fno-strict-aliasing", "no-strict-overflow")
static inline int doubles(int x) { return x * 2 / 2 == x; }
static inline long overwritten(long *whole, double *real) {
    *whole = 1;
    *real = 0;
    return *whole;
}
#pragma GCC pop_options

int main(void) {
    volatile int largest = INT_MAX;
    long cell;
    void *volatile address = &cell;
    printf("%d %d %ld\n", grows(largest), doubles(largest), overwritten(address, address));
}
