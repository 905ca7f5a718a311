// flags: -lm
// _Float128 keeps 113 bits, at run time and in constants, and the other _FloatN types are types of their own.
#define __STDC_WANT_IEC_60559_TYPES_EXT__
#include <float.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tgmath.h>

static void show(const char *name, _Float128 x) {
    unsigned long words[2];
    memcpy(words, &x, sizeof x);
    printf("%s: %016lx %016lx\n", name, words[1], words[0]);
}
#define SHOW(expr) show(#expr, expr)
#define IS(expr, type) _Static_assert(_Generic(expr, type: 1, default: 0), #expr)

IS(1.0f32, _Float32);
IS(1.0f32 + 1.0f, _Float32);
IS(1.0f64 + 1.0, _Float64);
IS(1.0f32x + 1.0, double);
IS(1.0f64x + 1.0L, long double);
IS(1.0q + 1.0L, _Float128);
_Static_assert(sizeof sqrt(1.0f32) == 4 && sizeof pow(1.0f64x, 2) == 16, "");
_Static_assert(!__builtin_types_compatible_p(float, _Float32), "");

static const _Float128 table[] = {0.1f128, 1 / 3.0f128, -0.0f128, 0x1.0000000000000000000000000001p0f128, FLT128_MAX,
                                  FLT128_MIN, FLT128_EPSILON, FLT128_TRUE_MIN, 1e4000f128, -1UL, 0.1, HUGE_VAL_F128};

static _Float128 sum(int count, ...) {
    va_list list;
    va_start(list, count);
    _Float128 total = va_arg(list, _Float32);
    while (count--) total += va_arg(list, _Float128);
    va_end(list);
    return total;
}

int main(void) {
    for (int i = 0; i < 12; i++) SHOW(table[i]);
    volatile _Float128 one = 1, three = 3, zero = 0, nan = NAN;
    SHOW(one / three), SHOW(one + FLT128_EPSILON), SHOW(one - three), SHOW(three * 0.1f128), SHOW(-zero), SHOW(one / zero);
    printf("%d %d %d %d %d %d\n", one < three, one >= three, zero == -zero, nan == nan, nan != nan, nan <= one);
    printf("%d %d %d %d\n", !zero, !nan, (_Bool)table[7], one + FLT128_EPSILON > one);
    printf("%d %d %d %d %d\n", !!isnan(nan), isinf(-one / zero), !!signbit(-zero), !!isfinite(table[4]), fpclassify(table[7]) == FP_SUBNORMAL);
    printf("%d %d %d %d\n", isless(one, nan), isunordered(one, nan), isgreater(table[3], one), !!isnormal(table[5]));
    printf("%a %a %La %d %lu\n", (float)(one / three), (double)(one / three), (long double)(one / three), (int)-three, (unsigned long)table[9]);
    _Float128 x = one;
    SHOW(x++), SHOW(x *= x), SHOW(x /= 3), SHOW((_Float128)((__int128)1 << 100 | 1)), SHOW(fabsf128(-x)), SHOW(copysignf128(x, -zero));
    SHOW(sqrt(one + one)), SHOW(fmax(one / three, 0)), SHOW(strtof128("0.1", NULL));
    SHOW(sum(9, 0.5f32, x, x, x, x, x, x, x, x, one));
    _Complex _Float128 z = __builtin_complex(one, three);
    z = z * z / (z + 1);
    SHOW(__real__ z), SHOW(__imag__ z);
}
