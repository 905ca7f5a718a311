// A learner turns weighted examples into a scorer. All of them are deterministic for a given seed.
#pragma once

#include "ml/scorer.h"
#include "support/arena.h"
#include "support/random.h"

// One row of training data. The inputs belong to the caller.
typedef struct {
    const float *inputs;
    double target, weight;
} Example;

// There is at least one example, and the weights average 1.
typedef struct {
    const Example *items;
    uint32_t count, input_count;
    bool are_probabilities; // the targets are from 0 to 1, so a learner that can should fit their log-odds
} Examples;

// A member that is zero means the learner's own default.
typedef struct {
    uint64_t seed;
    uint32_t size;  // trees, hidden units, neighbours or principal components
    uint32_t depth; // of trees
} LearnerSettings;

// What a learner's score stands for: the target, its log-odds, or the latter where targets are probabilities.
typedef enum { FITS_TARGETS, FITS_EITHER, FITS_LOG_ODDS } LearnerLink;

// A row of the table `learners`; `minicc train --learner` goes by the name.
typedef struct {
    const char *name, *summary;
    LearnerLink link;
    // The scorer's arrays are in the arena.
    Scorer (*fit)(const Examples *examples, const LearnerSettings *settings, Arena *arena);
} Learner;

extern const Learner least_squares_learner, logistic_learner, components_learner, neighbours_learner, tree_learner,
    boosted_trees_learner, network_learner, blend_learner;

enum { LEARNER_COUNT = 8 };
extern const Learner *const learners[LEARNER_COUNT];

// The weighted mean of the targets.
double mean_target(const Examples *examples);

// Chance must not hang on an example's place, or one row more would change every draw after it. So each example has a
// key, made of the seed and its inputs, and each draw comes from that key and the number of the round.
uint64_t *find_keys(const Examples *examples, uint64_t seed, Arena *arena);
static inline Random random_for(uint64_t key, uint64_t round) { return (Random){hash_mix(key, round)}; }

// For each input after `squash`: its weighted mean, and the factor that gives it a variance of 1, or 0 if it is
// constant.
typedef struct {
    double *means, *scales;
} Scaling;

Scaling find_scaling(const Examples *examples, Arena *arena);
// The examples' inputs, squashed, centred and scaled; row after row.
double *standardize(const Examples *examples, Scaling scaling, Arena *arena);
// Turns weights on standardized inputs into weights on squashed ones. Returns what that adds to the bias.
double unscale_weights(Scaling scaling, const double *weights, uint32_t count, float *unscaled);
