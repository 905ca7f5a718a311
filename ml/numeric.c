// Both functions take out a power of two, which is exact, and sum a short series for what is left.
#include "ml/numeric.h"

#include <math.h>

static const double LN_2 = 0.6931471805599453, EXP_LIMIT = 700, SQRT_HALF = 0.7071067811865476;

double exact_exp(double x) {
    static const double inverse_factorials[] = {
        1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320, 1.0 / 5040, 1.0 / 720,
        1.0 / 120,       1.0 / 24,       1.0 / 6,       1.0 / 2,      1,           1};
    x = clamp(x, -EXP_LIMIT, EXP_LIMIT);
    int exponent = (int)(x / LN_2 + (x < 0 ? -0.5 : 0.5));
    double rest = x - exponent * LN_2, sum = 0;
    for (size_t i = 0; i < COUNT_OF(inverse_factorials); i++) sum = sum * rest + inverse_factorials[i];
    return ldexp(sum, exponent);
}

// log m = 2 (z + z^3/3 + z^5/5 + ...), where z = (m - 1) / (m + 1).
double exact_log(double x) {
    enum { LAST_POWER = 21 };
    int exponent;
    double mantissa = frexp(x, &exponent);
    if (mantissa < SQRT_HALF) mantissa *= 2, exponent--;
    double z = (mantissa - 1) / (mantissa + 1), sum = 0;
    for (int power = LAST_POWER; power > 0; power -= 2) sum = sum * z * z + 1.0 / power;
    return 2 * z * sum + exponent * LN_2;
}

int compare_floats(const void *a, const void *b) { return THREE_WAY(*(const float *)a, *(const float *)b); }
