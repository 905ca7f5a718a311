// The few real functions that learning needs, built from + - * / alone so that every machine gives the same bits.
// The C library's exp and log differ in the last place from one version to the next, and training magnifies that.
#pragma once

#include "support/base.h"

double exact_exp(double x);
// The natural logarithm of a positive number.
double exact_log(double x);

// From log-odds to a probability, and back.
static inline double logistic(double x) { return 1 / (1 + exact_exp(-x)); }
static inline double log_odds(double probability) { return exact_log(probability / (1 - probability)); }

static inline double clamp(double x, double low, double high) { return x < low ? low : x > high ? high : x; }

// For sort_items.
int compare_floats(const void *a, const void *b);

// log2(1 + |x|) at 0, 1, 3, 7, ... and straight in between, with the sign of x. docs/formats.md has it to the bit.
// It tames counts for the learners that add features up, and leaves flags and probabilities as they are.
static inline float squash(float x) {
    enum { FRACTION_BITS = 23, BITS_OF_ONE = 0x3f800000 };
    float shifted = 1 + (x < 0 ? -x : x);
    int32_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    float size = (float)(bits - BITS_OF_ONE) / (1 << FRACTION_BITS);
    return x < 0 ? -size : size;
}
