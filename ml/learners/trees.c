// Decision trees, alone or boosted (Friedman). Each new tree takes a small Newton step towards the targets
// from what the trees before it predict. A single tree is the case of one full step.
//
// The best split of a node comes from a histogram of the loss's slope and curvature in each bin of each input. Only
// the smaller child's histogram is added up; the larger one's is what is left of its parent's.
//
// A tree must not depend on accidents. The sums are integers, so that splits which part the examples alike tie exactly,
// and the first input wins. Whether a tree sees an example is drawn from that example alone, not from its place.
#include "ml/learners/bins.h"

#include "ml/numeric.h"
#include "support/vec.h"

#include <math.h>

enum { DEFAULT_TREES = 120, DEFAULT_BOOSTED_DEPTH = 7, DEFAULT_TREE_DEPTH = 6 };
// The rate times the number of trees: how far the whole run may go.
static const double TOTAL_STEP = 16, LARGEST_RATE = 0.3, LEAST_GAIN = 1e-12, LEAST_CHANCE = 0.001;
// What the sizes of all slopes, and all curvatures, are scaled to add up to.
static const double WHOLE_SUM = 0x1p50;

typedef struct {
    uint32_t tree_count, depth;
    bool is_logistic;
    double rate;
    double sure_weight;     // a tree sees a lighter example only now and then, and then with this weight
    double input_share;     // each tree sees a random part of the inputs
    double shrinkage;       // curvature added to each leaf, which pulls a light one towards zero
    double least_curvature; // of a leaf
} Growth;

typedef struct {
    int64_t slope, curvature;
} Sums;

typedef struct {
    const Examples *examples;
    Growth growth;
    Bins bins;
    double *predictions;               // by example, of the trees so far
    Sums *derivatives;                 // by example
    double slope_unit, curvature_unit; // what 1 stands for in a Sums
    Sums *histograms;                  // one for each level, with an entry for each bin
    IndexVec inputs;                   // those that this tree may use
    Split *splits;
    float *leaves;
    size_t split_count;
} Grower;

// The examples that reach a node.
typedef struct {
    uint32_t *items, count;
} Rows;

static Sums plus(Sums a, Sums b) { return (Sums){a.slope + b.slope, a.curvature + b.curvature}; }
static Sums minus(Sums a, Sums b) { return (Sums){a.slope - b.slope, a.curvature - b.curvature}; }

static double newton_step(const Grower *grower, Sums sums) {
    return (double)sums.slope * grower->slope_unit /
           ((double)sums.curvature * grower->curvature_unit + grower->growth.shrinkage);
}

// Twice the loss that a leaf of its own saves these examples.
static double saving(const Grower *grower, Sums sums) {
    return (double)sums.slope * grower->slope_unit * newton_step(grower, sums);
}

// The usual bins stay empty.
static void fill_histogram(const Grower *grower, Rows rows, Sums *histogram) {
    const Bins *bins = &grower->bins;
    memset(histogram, 0, bins->count * sizeof *histogram);
    for_each(row, rows) {
        Sums own = grower->derivatives[*row];
        const uint16_t *end = bins->unusual + bins->first_unusual[*row + 1];
        for (const uint16_t *bin = bins->unusual + bins->first_unusual[*row]; bin < end; bin++)
            histogram[*bin] = plus(histogram[*bin], own);
    }
}

// The threshold is NEVER_EXCEEDED if no split helps.
static Split find_best_split(const Grower *grower, const Sums *histogram, Sums all) {
    const Bins *bins = &grower->bins;
    Split best = {NEVER_EXCEEDED, 0};
    double best_saving = saving(grower, all) + LEAST_GAIN;
    for_each(input, grower->inputs) {
        uint32_t first = bins->first[*input], end = bins->first[*input + 1];
        Sums usual = all, below = {0};
        for (uint32_t bin = first; bin < end; bin++) usual = minus(usual, histogram[bin]);
        for (uint32_t bin = first; bin + 1 < end; bin++) {
            Sums own = bin == bins->usual[*input] ? usual : histogram[bin];
            below = plus(below, own);
            Sums above = minus(all, below);
            double lighter = (double)MIN(below.curvature, above.curvature) * grower->curvature_unit;
            if (!own.curvature || lighter < grower->growth.least_curvature) continue;
            double both = saving(grower, below) + saving(grower, above);
            if (both > best_saving) best_saving = both, best = (Split){bins->edges[bin], *input};
        }
    }
    return best;
}

// Moves the rows that do not exceed the threshold to the front, and returns how many they are.
static uint32_t part_rows(const Grower *grower, Split split, Rows rows) {
    const float *column = column_of(&grower->bins, split.input);
    uint32_t below = 0;
    for (uint32_t i = 0; i < rows.count; i++) {
        bool is_below = column[rows.items[i]] <= split.threshold;
        SWAP(rows.items[i], rows.items[below]);
        below += is_below;
    }
    return below;
}

// The histogram is that of the rows, and is used up. The children may use those that follow it.
static void grow_node(const Grower *grower, size_t node, Rows rows, Sums *histogram) {
    Sums all = {0};
    for_each(row, rows) all = plus(all, grower->derivatives[*row]);
    if (node < grower->split_count) grower->splits[node] = find_best_split(grower, histogram, all);
    if (node >= grower->split_count || grower->splits[node].threshold == NEVER_EXCEEDED) {
        while (node < grower->split_count) node = 2 * node + 1;
        grower->leaves[node - grower->split_count] = (float)(grower->growth.rate * newton_step(grower, all));
        return;
    }
    uint32_t below = part_rows(grower, grower->splits[node], rows);
    Rows children[2] = {{rows.items, below}, {rows.items + below, rows.count - below}};
    bool smaller = children[1].count < children[0].count;
    Sums *next = histogram + grower->bins.count;
    if (2 * node + 1 < grower->split_count) {
        fill_histogram(grower, children[smaller], next);
        for (uint32_t bin = 0; bin < grower->bins.count; bin++) histogram[bin] = minus(histogram[bin], next[bin]);
    }
    grow_node(grower, 2 * node + 1 + smaller, children[smaller], next);
    grow_node(grower, 2 * node + 1 + !smaller, children[!smaller], histogram);
}

// Adds the new tree to the predictions for these rows.
static void apply_node(const Grower *grower, size_t node, Rows rows) {
    if (node >= grower->split_count) {
        for_each(row, rows) grower->predictions[*row] += grower->leaves[node - grower->split_count];
        return;
    }
    Split split = grower->splits[node];
    uint32_t below = split.threshold == NEVER_EXCEEDED ? rows.count : part_rows(grower, split, rows);
    apply_node(grower, 2 * node + 1, (Rows){rows.items, below});
    if (below < rows.count) apply_node(grower, 2 * node + 2, (Rows){rows.items + below, rows.count - below});
}

// About `input_share` of them, and at least one.
static void draw_inputs(Grower *grower, Random *random) {
    grower->inputs.count = 0;
    while (!grower->inputs.count)
        for (uint32_t i = 0; i < grower->examples->input_count; i++)
            if (random_fraction(random) < grower->growth.input_share) grower->inputs.items[grower->inputs.count++] = i;
}

// Chooses the examples that the next tree sees, and works out their derivatives. `room` has two numbers for each.
static void draw_rows(Grower *grower, const uint64_t *keys, uint64_t round, Rows *rows, double (*room)[2]) {
    double slopes = LEAST_GAIN, curvatures = LEAST_GAIN;
    rows->count = 0;
    for (uint32_t row = 0; row < grower->examples->count; row++) {
        const Example *example = &grower->examples->items[row];
        double weight = MAX(example->weight, grower->growth.sure_weight);
        Random random = random_for(keys[row], round);
        if (random_fraction(&random) * weight >= example->weight) continue;
        double value = grower->growth.is_logistic ? logistic(grower->predictions[row]) : grower->predictions[row];
        slopes += fabs(room[row][0] = weight * (example->target - value));
        curvatures += room[row][1] = weight * (grower->growth.is_logistic ? value * (1 - value) : 1);
        rows->items[rows->count++] = row;
    }
    grower->slope_unit = slopes / WHOLE_SUM, grower->curvature_unit = curvatures / WHOLE_SUM;
    for_each(row, *rows)
        grower->derivatives[*row] =
            (Sums){(int64_t)(room[*row][0] / grower->slope_unit), (int64_t)(room[*row][1] / grower->curvature_unit)};
}

// The scorer has room for every tree, but counts only those that are kept.
static void add_trees(Grower *grower, Scorer *scorer, uint64_t seed, Arena *scratch) {
    uint32_t count = grower->examples->count;
    Random random = {seed};
    const uint64_t *keys = find_keys(grower->examples, seed, scratch);
    Rows rows = {arena_array(scratch, uint32_t, count), 0};
    double(*room)[2] = arena_alloc(scratch, count * sizeof *room);
    for (uint32_t row = 0; row < count; row++) grower->predictions[row] = scorer->bias;
    for (uint32_t round = 0; round < grower->growth.tree_count; round++) {
        for (size_t node = 0; node < grower->split_count; node++) grower->splits[node] = (Split){NEVER_EXCEEDED, 0};
        draw_inputs(grower, &random);
        draw_rows(grower, keys, round, &rows, room);
        fill_histogram(grower, rows, grower->histograms);
        grow_node(grower, 0, rows, grower->histograms);
        if (grower->splits[0].threshold == NEVER_EXCEEDED) continue; // a tree without a question is not worth its time
        for (rows.count = 0; rows.count < count; rows.count++) rows.items[rows.count] = rows.count;
        apply_node(grower, 0, rows);
        grower->splits += splits_in_tree(scorer);
        grower->leaves += leaves_in_tree(scorer);
        scorer->count++;
    }
}

static Scorer grow_trees(const Examples *examples, Growth growth, uint64_t seed, Arena *arena) {
    Arena scratch = {0};
    double start = mean_target(examples);
    if (growth.is_logistic) start = log_odds(clamp(start, LEAST_CHANCE, 1 - LEAST_CHANCE));
    Scorer scorer = {.form = FORM_TREES,
                     .input_count = examples->input_count,
                     .count = growth.tree_count,
                     .depth = growth.depth,
                     .bias = (float)start};
    Grower grower = {.examples = examples, .growth = growth, .split_count = splits_in_tree(&scorer)};
    grower.bins = sort_into_bins(examples, &scratch);
    grower.predictions = arena_array(&scratch, double, examples->count);
    grower.derivatives = arena_array(&scratch, Sums, examples->count);
    grower.histograms = arena_array(&scratch, Sums, (size_t)(growth.depth + 1) * grower.bins.count);
    grower.inputs.items = arena_array(&scratch, uint32_t, examples->input_count);
    scorer.splits = grower.splits = arena_array(arena, Split, split_count(&scorer));
    scorer.numbers = grower.leaves = arena_array(arena, float, number_count(&scorer));
    scorer.count = 0;
    add_trees(&grower, &scorer, seed, &scratch);
    arena_release(&scratch);
    return scorer;
}

// A leaf must hold a share of the examples, so that the same settings suit a small data set and a large one.
static Scorer fit_tree(const Examples *examples, const LearnerSettings *settings, Arena *arena) {
    Growth growth = {.tree_count = 1,
                     .depth = settings->depth ? settings->depth : DEFAULT_TREE_DEPTH,
                     .rate = 1,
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
                     .sure_weight = 0.5,
                     .input_share = 0.5,
                     .shrinkage = 0.25 * curvature_of_a_leaf,
                     .least_curvature = 0.04 * curvature_of_a_leaf};
    return grow_trees(examples, growth, settings->seed, arena);
}

const Learner tree_learner = {"tree", "one decision tree of at most DEPTH levels", FITS_TARGETS, fit_tree};
const Learner boosted_trees_learner = {"boosted", "SIZE boosted trees of at most DEPTH levels", FITS_EITHER,
                                       fit_boosted_trees};
