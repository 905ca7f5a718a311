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

// Spearman's correlation of ranks, with ties given their mean rank; NaN if either side is constant.
double rank_correlation(const double *a, const double *b, uint32_t count);
