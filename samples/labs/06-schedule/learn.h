#pragma once

#include "ml/numeric.h"

enum { MOST_FEATURES = 64 };

// Two ready instructions, of which one leads to a better schedule. The features that a table lacks are 0.
typedef struct {
    double features[MOST_FEATURES];
    bool is_first_better;
} Pair;

// Positive if the weights prefer the first instruction.
static inline double score(const double weights[MOST_FEATURES], const Pair *pair) {
    double sum = 0;
    for (int i = 0; i < MOST_FEATURES; i++) sum += weights[i] * pair->features[i];
    return sum;
}

// Finds weights, which start as 0, that prefer the better instruction of most pairs.
void learn(const Pair *pairs, int count, double weights[MOST_FEATURES]);
