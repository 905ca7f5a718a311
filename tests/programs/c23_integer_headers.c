// stdbit.h counts within the width of its argument's type, and stdckdint.h notices every result that does not fit.
#include <limits.h>
#include <stdbit.h>
#include <stdckdint.h>
#include <stdio.h>

#define SHOW_BITS(n)                                                                                                  \
    printf("%s: %u %u %u %u, %u %u %u %u, %u %u, %d %u %llx %llx\n", #n, stdc_leading_zeros(n), stdc_leading_ones(n), \
           stdc_trailing_zeros(n), stdc_trailing_ones(n), stdc_first_leading_zero(n), stdc_first_leading_one(n),      \
           stdc_first_trailing_zero(n), stdc_first_trailing_one(n), stdc_count_zeros(n), stdc_count_ones(n),          \
           stdc_has_single_bit(n), stdc_bit_width(n), 0ULL + stdc_bit_floor(n), 0ULL + stdc_bit_ceil(n / 2U))
#define SHOW_CHECKED(type, operation, a, b)                                         \
    {                                                                               \
        type result;                                                                \
        int is_lost = operation(&result, a, b);                                     \
        printf("%s %s %s %s: %d %ld\n", #type, #operation, #a, #b, is_lost, (long)result); \
    }

int main(void) {
    SHOW_BITS((unsigned char)0), SHOW_BITS((unsigned char)0xff), SHOW_BITS((unsigned short)0xe00b);
    SHOW_BITS(0x100U), SHOW_BITS(0x30000000000UL), SHOW_BITS(ULLONG_MAX);
    SHOW_CHECKED(int, ckd_add, INT_MAX, 1) SHOW_CHECKED(unsigned, ckd_add, INT_MAX, 1)
    SHOW_CHECKED(unsigned char, ckd_mul, 15, 17) SHOW_CHECKED(unsigned long, ckd_sub, 0, 1)
    SHOW_CHECKED(long, ckd_mul, LONG_MIN, -1) SHOW_CHECKED(long, ckd_add, ULONG_MAX, LONG_MIN)
}
