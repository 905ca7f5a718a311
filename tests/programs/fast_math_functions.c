// flags: -ffast-math
// What -ffast-math puts in line gives the library's answers, on numbers that need no rounding.
#include <math.h>
#include <stdio.h>

static volatile double numbers[] = {16, 0.0625, -2.5, 2.5, 0.49999999999999994, -7.25};

int main(void) {
    for (int i = 0; i < 2; i++) {
        double x = numbers[i];
        printf("%g %g %g %g %g %g %g\n", pow(x, 3), pow(x, -2), pow(x, 0.5), pow(x, -1.5), pow(x, 0.25), pow(x, 2.75), pow(x, 0));
        printf("%g %g %g %g\n", x / 8 / x, x * 2 * 3 + 1 - 4, 3 / (x / 2), x * 0 + (x - x) + sqrt(x) * sqrt(x));
    }
    for (int i = 2; i < 6; i++) {
        double x = numbers[i];
        printf("%g %g %g %g %g %ld %ld\n", floor(x), ceil(x), trunc(x), round(x), rint(x), lround(x), lrint(x));
        printf("%g %g %g %g %g\n", copysign(3, x), fmin(x, 1), fmax(x, 1), x <= 0 ? -x : x, x >= -3 ? x : -3);
    }
}
