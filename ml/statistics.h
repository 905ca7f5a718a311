// Summaries of measurements. These are only ever printed, so they may use the C library's exp and log.
#pragma once

#include "support/arena.h"

// Each takes at least one value.
double mean_of(const double *values, uint32_t count);
double median_of(const double *values, uint32_t count);

// The chance that Student's t is at least this far from 0, in either direction.
double student_tail(double t, double degrees_of_freedom);
// The same for the standard normal distribution.
double normal_tail(double z);

// A mean, and how far from it the true mean may be with 95% confidence.
typedef struct {
    double mean, margin;
} Estimate;

// The margin is infinite for a single value.
Estimate estimate_mean(const double *values, uint32_t count);

// One program's result: the mean over its rounds, whose margin is 0 if it is exact and NaN if it is unknown.
typedef struct {
    Estimate estimate;
    uint32_t rounds; // 0 if unknown, which takes the margin to be that of very many
    uint32_t group;  // less than the number of readings that are pooled
} Reading;

// The mean over groups, each of which counts alike however many readings it has, with two 95% margins. `across` says
// how far the mean of other such groups may be, and `within` how far that of these groups, if they were read again.
typedef struct {
    double mean;
    double across; // NaN for one group
    double within; // NaN if a reading has no margin
    uint32_t groups;
} Pooled;

// The mean is NaN if there are no readings.
Pooled pool_readings(const Reading *readings, uint32_t count);
// Whether the mean is further from zero than both its margins. It is not if one of them is unknown.
bool is_beyond_margins(Pooled pooled);

// Spearman's correlation of ranks, with ties given their mean rank; NaN if either side is constant.
double rank_correlation(const double *a, const double *b, uint32_t count);
