// Builtins that stand for a declared function, that tell of a type or a place, or that _Generic chooses.
#include <math.h>
#include <stdio.h>

#define SWAPPED(x) _Generic(x, unsigned short: __builtin_bswap16, unsigned: __builtin_bswap32)(x)

int main(void) {
    struct {
        int member;
    } record = {0};
    printf("%x %x\n", SWAPPED((unsigned short)0x1234), SWAPPED(0x12345678U));
    printf("%d %d %d %d\n", __builtin_classify_type('a'), __builtin_classify_type("a"), __builtin_classify_type(1.0F),
           __builtin_classify_type(record));
    printf("%g %d %d\n", __builtin_cbrt(27), __builtin_isinff(INFINITY) != 0, __builtin_isnanl(1));
    printf("%s %d\n", __builtin_FUNCTION(), __builtin_LINE());
}
