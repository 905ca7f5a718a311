// Decision trees, alone or boosted (Friedman). Each new tree takes a small Newton step towards the targets
// from what the trees before it predict. A single tree is the case of one full step.
//
// Every input is first cut into a few bins. The best split of a node then comes from one pass that adds up the
// loss's slope and curvature in each bin, and one scan over those sums.
#include "ml/learners/learner.h"

#include "ml/numeric.h"
#include "support/random.h"
#include "support/vec.h"

enum { BINS = 32, DEFAULT_TREES = 120, DEFAULT_BOOSTED_DEPTH = 7, DEFAULT_TREE_DEPTH = 6 };
// The rate times the number of trees: how far the whole run may go.
static const double TOTAL_STEP = 16, LARGEST_RATE = 0.3, LEAST_GAIN = 1e-12, LEAST_CHANCE = 0.001;

typedef struct {
    uint32_t tree_count, depth;
    bool is_logistic;
    double rate;
    double row_share, input_share; // each tree sees a random part of the examples and of the inputs
    double shrinkage;              // curvature added to each leaf, which pulls a light one towards zero
    double least_curvature;        // of a leaf
} Growth;

typedef struct {
    double slope, curvature;
} Sums;

typedef struct {
    const Examples *examples;
    Growth growth;
    float (*edges)[BINS]; // for each input, the upper end of each bin
    uint8_t *bins;        // of each input of each example
    Sums *derivatives;    // by example
    Sums (*histogram)[BINS];
    uint32_t *inputs, input_count; // those that this tree may use
    Split *splits;
    float *leaves;
    size_t split_count;
} Grower;

// Gives each distinct value a bin if there are few. Otherwise each bin takes an even share of what is left.
static void find_edges(float *values, uint32_t count, float *edges) {
    sort_items(values, count, sizeof *values, compare_floats);
    uint32_t steps = 0, bin = 0, bin_start = 0;
    for (uint32_t i = 1; i < count; i++) steps += values[i] != values[i - 1];
    for (uint32_t i = 1; i < count && bin + 1 < BINS; i++) {
        if (values[i] == values[i - 1] || (steps >= BINS && i - bin_start < (count - bin_start) / (BINS - bin)))
            continue;
        float middle = values[i - 1] / 2 + values[i] / 2;
        edges[bin++] = middle < values[i] ? middle : values[i - 1];
        bin_start = i;
    }
    while (bin < BINS) edges[bin++] = NEVER_EXCEEDED;
}

static void sort_into_bins(Grower *grower, Arena *arena) {
    const Examples *examples = grower->examples;
    float *column = arena_array(arena, float, examples->count);
    for (uint32_t input = 0; input < examples->input_count; input++) {
        for (uint32_t row = 0; row < examples->count; row++) column[row] = examples->items[row].inputs[input];
        find_edges(column, examples->count, grower->edges[input]);
        for (size_t row = 0; row < examples->count; row++) {
            uint8_t bin = 0;
            while (bin + 1 < BINS && examples->items[row].inputs[input] > grower->edges[input][bin]) bin++;
            grower->bins[row * examples->input_count + input] = bin;
        }
    }
}

static void add_sums(Sums *total, Sums more) {
    total->slope += more.slope;
    total->curvature += more.curvature;
}

// Twice the loss that a leaf of its own saves these examples.
static double saving(const Grower *grower, Sums sums) {
    return sums.slope * sums.slope / (sums.curvature + grower->growth.shrinkage);
}

// The threshold is NEVER_EXCEEDED if no split helps.
static Split find_best_split(const Grower *grower, const uint32_t *rows, uint32_t count, Sums all) {
    memset(grower->histogram, 0, grower->input_count * sizeof *grower->histogram);
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t *bins = grower->bins + (size_t)rows[i] * grower->examples->input_count;
        Sums own = grower->derivatives[rows[i]];
        for (uint32_t k = 0; k < grower->input_count; k++)
            add_sums(&grower->histogram[k][bins[grower->inputs[k]]], own);
    }
    Split best = {NEVER_EXCEEDED, 0};
    double best_saving = saving(grower, all) + LEAST_GAIN;
    for (uint32_t k = 0; k < grower->input_count; k++) {
        Sums below = {0};
        for (uint32_t bin = 0; bin + 1 < BINS; bin++) {
            add_sums(&below, grower->histogram[k][bin]);
            Sums above = {all.slope - below.slope, all.curvature - below.curvature};
            if (MIN(below.curvature, above.curvature) < grower->growth.least_curvature) continue;
            double both = saving(grower, below) + saving(grower, above);
            if (both > best_saving) {
                best_saving = both;
                best = (Split){grower->edges[grower->inputs[k]][bin], grower->inputs[k]};
            }
        }
    }
    return best;
}

static void grow_node(const Grower *grower, size_t node, uint32_t *rows, uint32_t count) {
    Sums all = {0};
    for (uint32_t i = 0; i < count; i++) add_sums(&all, grower->derivatives[rows[i]]);
    if (node < grower->split_count) grower->splits[node] = find_best_split(grower, rows, count, all);
    if (node >= grower->split_count || grower->splits[node].threshold == NEVER_EXCEEDED) {
        while (node < grower->split_count) node = 2 * node + 1;
        grower->leaves[node - grower->split_count] =
            (float)(grower->growth.rate * all.slope / (all.curvature + grower->growth.shrinkage));
        return;
    }
    Split split = grower->splits[node];
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (grower->examples->items[rows[i]].inputs[split.input] > split.threshold) continue;
        SWAP(rows[i], rows[below]);
        below++;
    }
    grow_node(grower, 2 * node + 1, rows, below);
    grow_node(grower, 2 * node + 2, rows + below, count - below);
}

// Fills `chosen` with about this share of the numbers below `count`, at least one, and returns how many.
static uint32_t draw_subset(uint32_t *chosen, uint32_t count, double share, Random *random) {
    uint32_t found = 0;
    while (!found)
        for (uint32_t i = 0; i < count; i++)
            if (random_fraction(random) < share) chosen[found++] = i;
    return found;
}

static void find_derivatives(const Grower *grower, const double *predictions) {
    for (uint32_t row = 0; row < grower->examples->count; row++) {
        const Example *example = &grower->examples->items[row];
        double value = grower->growth.is_logistic ? logistic(predictions[row]) : predictions[row];
        grower->derivatives[row] = (Sums){example->weight * (example->target - value),
                                          example->weight * (grower->growth.is_logistic ? value * (1 - value) : 1)};
    }
}

static Scorer grow_trees(const Examples *examples, Growth growth, uint64_t seed, Arena *arena) {
    Arena scratch = {0};
    Random random = {seed};
    uint32_t width = examples->input_count, count = examples->count;
    double start = mean_target(examples);
    if (growth.is_logistic) start = log_odds(clamp(start, LEAST_CHANCE, 1 - LEAST_CHANCE));
    Scorer scorer = {.form = FORM_TREES,
                     .input_count = width,
                     .count = growth.tree_count,
                     .depth = growth.depth,
                     .bias = (float)start};
    Grower grower = {.examples = examples,
                     .growth = growth,
                     .edges = arena_alloc(&scratch, width * sizeof *grower.edges),
                     .bins = arena_array(&scratch, uint8_t, (size_t)count * width),
                     .derivatives = arena_array(&scratch, Sums, count),
                     .histogram = arena_alloc(&scratch, width * sizeof *grower.histogram),
                     .inputs = arena_array(&scratch, uint32_t, width),
                     .splits = arena_array(arena, Split, split_count(&scorer)),
                     .leaves = arena_array(arena, float, number_count(&scorer)),
                     .split_count = splits_in_tree(&scorer)};
    scorer.splits = grower.splits;
    scorer.numbers = grower.leaves;
    scorer.count = 0; // there is room for every tree, but only those that are kept count
    sort_into_bins(&grower, &scratch);
    uint32_t *rows = arena_array(&scratch, uint32_t, count);
    double *predictions = arena_array(&scratch, double, count);
    for (uint32_t row = 0; row < count; row++) predictions[row] = scorer.bias;

    for (uint32_t round = 0; round < growth.tree_count; round++) {
        for (size_t node = 0; node < grower.split_count; node++) grower.splits[node] = (Split){NEVER_EXCEEDED, 0};
        find_derivatives(&grower, predictions);
        grower.input_count = draw_subset(grower.inputs, width, growth.input_share, &random);
        grow_node(&grower, 0, rows, draw_subset(rows, count, growth.row_share, &random));
        if (grower.splits[0].threshold == NEVER_EXCEEDED) continue; // a tree without a question is not worth its time
        Scorer tree = {FORM_TREES, width, 1, growth.depth, 0, grower.splits, grower.leaves, NULL};
        for (uint32_t row = 0; row < count; row++) predictions[row] += score(&tree, examples->items[row].inputs);
        grower.splits += splits_in_tree(&scorer);
        grower.leaves += leaves_in_tree(&scorer);
        scorer.count++;
    }
    arena_release(&scratch);
    return scorer;
}

// A leaf must hold a share of the examples, so that the same settings suit a small data set and a large one.
static Scorer fit_tree(const Examples *examples, const LearnerSettings *settings, Arena *arena) {
    Growth growth = {.tree_count = 1,
                     .depth = settings->depth ? settings->depth : DEFAULT_TREE_DEPTH,
                     .rate = 1,
                     .row_share = 1,
                     .input_share = 1,
                     .shrinkage = LEAST_GAIN,
                     .least_curvature = 0.005 * examples->count};
    return grow_trees(examples, growth, settings->seed, arena);
}

static Scorer fit_boosted_trees(const Examples *examples, const LearnerSettings *settings, Arena *arena) {
    uint32_t trees = settings->size ? settings->size : DEFAULT_TREES;
    uint32_t depth = settings->depth ? settings->depth : DEFAULT_BOOSTED_DEPTH;
    double curvature_of_a_leaf = (examples->are_probabilities ? 0.2 : 1) * examples->count / (1U << depth);
    Growth growth = {.tree_count = trees,
                     .depth = depth,
                     .is_logistic = examples->are_probabilities,
                     .rate = MIN(TOTAL_STEP / trees, LARGEST_RATE),
                     .row_share = 0.7,
                     .input_share = examples->input_count > BINS ? 0.3 : 0.7,
                     .shrinkage = 0.25 * curvature_of_a_leaf,
                     .least_curvature = 0.04 * curvature_of_a_leaf};
    return grow_trees(examples, growth, settings->seed, arena);
}

const Learner tree_learner = {"tree", "one decision tree of at most DEPTH levels", FITS_TARGETS, fit_tree};
const Learner boosted_trees_learner = {"boosted", "SIZE boosted trees of at most DEPTH levels", FITS_EITHER,
                                       fit_boosted_trees};
