// David Gay's conversions, as Newlib has them: prices, measurements and extremes go to decimal and back.

#include "workload.h"

#include <math.h>

char *_dtoa_r(struct _reent *state, double value, int mode, int digits, int *point, int *sign, char **end);
double _strtod_r(struct _reent *state, const char *text, char **end);

static double make_number(void) {
    unsigned kind = random_below(10);
    if (kind < 2) return random_skewed(5000);
    if (kind < 5) return random_skewed(1000000) / 100.0;
    double fraction = random_real(-1, 1) / 3;
    return ldexp(fraction, kind < 9 ? random_between(-30, 40) : random_between(-1060, 1020));
}

int main(void) {
    static const char *const modes[] = {"shortest", NULL, "significant digits", "decimal places"};
    static struct _reent state;
    Text text = {0};
    for (int mode = 0; mode < 4; mode++) {
        if (!modes[mode]) continue;
        long exact = 0;
        for (int i = 0; i < 60000; i++) {
            double value = make_number();
            int point, sign;
            char *end, *digits = _dtoa_r(&state, value, mode, random_between(2, 17), &point, &sign, &end);
            text.size = 0;
            append(&text, sign ? "-" : "");
            int whole = point > 0 && point <= end - digits ? point : 0;
            append_bytes(&text, digits, (size_t)whole);
            append(&text, whole == 0 ? "0." : digits[whole] ? "." : "");
            append(&text, digits + whole);
            if (point != whole) append_format(&text, "e%d", point);
            mix(text.data, text.size);
            exact += _strtod_r(&state, text.data, &end) == value;
        }
        report(modes[mode], exact);
    }
    return 0;
}
