// The table of learners, and the scaling that those which add inputs up have in common.
// They train on standardized inputs, and then fold the scaling into their weights, so inference need not repeat it.
#include "ml/learners/learner.h"

#include "ml/numeric.h"
#include "support/name.h"

#include <math.h>

const Learner *const learners[LEARNER_COUNT] = {&least_squares_learner, &logistic_learner, &components_learner,
                                                &neighbours_learner,    &tree_learner,     &boosted_trees_learner,
                                                &network_learner,       &blend_learner};

static const double LEAST_VARIANCE = 1e-10;

double mean_target(const Examples *examples) {
    double sum = 0;
    for (uint32_t row = 0; row < examples->count; row++)
        sum += examples->items[row].weight * examples->items[row].target;
    return sum / examples->count;
}

uint64_t *find_keys(const Examples *examples, uint64_t seed, Arena *arena) {
    uint64_t *keys = arena_array(arena, uint64_t, examples->count);
    for (uint32_t row = 0; row < examples->count; row++)
        keys[row] = hash_mix(seed, hash_bytes(examples->items[row].inputs, examples->input_count * sizeof(float)));
    return keys;
}

Scaling find_scaling(const Examples *examples, Arena *arena) {
    Scaling scaling = {arena_array(arena, double, examples->input_count),
                       arena_array(arena, double, examples->input_count)};
    for (const Example *example = examples->items; example < examples->items + examples->count; example++) {
        for (uint32_t i = 0; i < examples->input_count; i++) {
            double value = squash(example->inputs[i]);
            scaling.means[i] += example->weight * value;
            scaling.scales[i] += example->weight * value * value;
        }
    }
    for (uint32_t i = 0; i < examples->input_count; i++) {
        double mean = scaling.means[i] /= examples->count, mean_square = scaling.scales[i] / examples->count;
        double variance = mean_square - mean * mean;
        scaling.scales[i] = variance > LEAST_VARIANCE * (1 + mean_square) ? 1 / sqrt(variance) : 0;
    }
    return scaling;
}

double *standardize(const Examples *examples, Scaling scaling, Arena *arena) {
    double *values = arena_array(arena, double, (size_t)examples->count * examples->input_count), *next = values;
    for (uint32_t row = 0; row < examples->count; row++)
        for (uint32_t i = 0; i < examples->input_count; i++)
            *next++ = (squash(examples->items[row].inputs[i]) - scaling.means[i]) * scaling.scales[i];
    return values;
}

double unscale_weights(Scaling scaling, const double *weights, uint32_t count, float *unscaled) {
    double bias = 0;
    for (uint32_t i = 0; i < count; i++) {
        unscaled[i] = (float)(weights[i] * scaling.scales[i]);
        bias -= unscaled[i] * scaling.means[i];
    }
    return bias;
}
