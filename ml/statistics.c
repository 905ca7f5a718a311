// Student's distribution comes from the incomplete beta function, by its continued fraction (Lentz's method).
#include "ml/statistics.h"

#include "support/vec.h"

#include <math.h>

enum { MAX_TERMS = 400, BISECTIONS = 60, MANY_DEGREES = 1000 };
static const double TINY = 1e-300, PRECISION = 1e-14, LARGEST_T = 1000, CONFIDENCE = 0.95;

double mean_of(const double *values, uint32_t count) {
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) sum += values[i];
    return sum / count;
}

static int compare_doubles(const void *a, const void *b) { return THREE_WAY(*(const double *)a, *(const double *)b); }

double median_of(const double *values, uint32_t count) {
    Arena scratch = {0};
    double *sorted = arena_copy(&scratch, values, count * sizeof *values);
    sort_items(sorted, count, sizeof *sorted, compare_doubles);
    double median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
    arena_release(&scratch);
    return median;
}

static double away_from_zero(double x) { return fabs(x) < TINY ? TINY : x; }

static double incomplete_beta(double a, double b, double x) {
    if (x <= 0) return 0;
    if (x > (a + 1) / (a + b + 2)) return 1 - incomplete_beta(b, a, 1 - x);
    double fraction = 1, upper = 1, lower = 0;
    for (int term = 1; term < MAX_TERMS; term++) {
        int m = term / 2;
        double numerator = term % 2 ? -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
                                    : m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m));
        lower = 1 / away_from_zero(1 + numerator * lower);
        upper = away_from_zero(1 + numerator / upper);
        fraction *= upper * lower;
        if (fabs(upper * lower - 1) < PRECISION) break;
    }
    return exp(lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log1p(-x)) / (a * fraction);
}

double student_tail(double t, double degrees_of_freedom) {
    return incomplete_beta(degrees_of_freedom / 2, 0.5, degrees_of_freedom / (degrees_of_freedom + t * t));
}

double normal_tail(double z) { return erfc(fabs(z) / M_SQRT2); }

static double critical_t(double degrees_of_freedom) {
    double low = 0, high = LARGEST_T;
    for (int step = 0; step < BISECTIONS; step++) {
        double middle = (low + high) / 2;
        *(student_tail(middle, degrees_of_freedom) > 1 - CONFIDENCE ? &low : &high) = middle;
    }
    return low;
}

static double covariation(const double *a, const double *b, uint32_t count) {
    double mean_a = mean_of(a, count), mean_b = mean_of(b, count), sum = 0;
    for (uint32_t i = 0; i < count; i++) sum += (a[i] - mean_a) * (b[i] - mean_b);
    return sum;
}

Estimate estimate_mean(const double *values, uint32_t count) {
    if (count < 2) return (Estimate){values[0], INFINITY};
    double variance = covariation(values, values, count) / (count - 1);
    return (Estimate){mean_of(values, count), critical_t(count - 1) * sqrt(variance / count)};
}

// Errors of reading are independent, so their variances add. The degrees of freedom of the sum are Welch and
// Satterthwaite's.
static double margin_within(const Reading *readings, uint32_t count, const double *sizes, uint32_t groups) {
    double variance = 0, doubt = 0;
    for (const Reading *reading = readings; reading < readings + count; reading++) {
        if (!isfinite(reading->estimate.margin)) return NAN;
        if (reading->estimate.margin == 0) continue;
        double degrees = reading->rounds > 1 ? reading->rounds - 1 : MANY_DEGREES;
        double error = reading->estimate.margin / critical_t(degrees) / (sizes[reading->group] * groups);
        variance += error * error;
        doubt += pow(error, 4) / degrees;
    }
    return doubt > 0 ? critical_t(fmin(variance * variance / doubt, MANY_DEGREES)) * sqrt(variance) : 0;
}

Pooled pool_readings(const Reading *readings, uint32_t count) {
    if (!count) return (Pooled){NAN, NAN, NAN, 0};
    Arena scratch = {0};
    double *means = arena_array(&scratch, double, count), *sizes = arena_array(&scratch, double, count);
    for (const Reading *reading = readings; reading < readings + count; reading++) {
        means[reading->group] += reading->estimate.mean;
        sizes[reading->group]++;
    }
    uint32_t groups = 0;
    for (uint32_t i = 0; i < count; i++)
        if (sizes[i] > 0) means[groups++] = means[i] / sizes[i];
    Estimate across = estimate_mean(means, groups);
    double within = margin_within(readings, count, sizes, groups);
    arena_release(&scratch);
    return (Pooled){across.mean, groups > 1 ? across.margin : NAN, within, groups};
}

bool is_beyond_margins(Pooled pooled) { return fabs(pooled.mean) > pooled.across && fabs(pooled.mean) > pooled.within; }

static double *ranks_of(const double *values, uint32_t count, Arena *arena) {
    double *ranks = arena_array(arena, double, count);
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < count; j++) ranks[i] += values[j] < values[i] ? 1 : values[j] == values[i] ? 0.5 : 0;
    return ranks;
}

double rank_correlation(const double *a, const double *b, uint32_t count) {
    Arena scratch = {0};
    const double *x = ranks_of(a, count, &scratch), *y = ranks_of(b, count, &scratch);
    double spread = sqrt(covariation(x, x, count) * covariation(y, y, count));
    double correlation = spread > 0 ? covariation(x, y, count) / spread : NAN;
    arena_release(&scratch);
    return correlation;
}
