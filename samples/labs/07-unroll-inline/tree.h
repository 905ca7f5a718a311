#pragma once

#include "ml/dataset.h"

enum { CHOICE_COUNT = 5 }; // unroll by 1, 2, 4 or 8, or fully

// A loop, with what each choice would have cost.
typedef struct {
    const float *features;
    double costs[CHOICE_COUNT];
} Example;

// A question: is this feature at most the limit?
typedef struct {
    int feature;
    float limit;
} Cut;

// The cost of a leaf: the least total that one choice has over the examples for which the question has this answer.
double leaf_cost(const Example *examples, int count, Cut split, bool answer);

// The question whose two leaves cost least together.
Cut best_split(const Example *examples, int count, int feature_count);
