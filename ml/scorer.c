// Inference. It runs for every branch of every function, so trees are walked without a conditional jump,
// several at a time: the processor then overlaps their loads instead of waiting on each.
#include "ml/scorer.h"

#include "ml/numeric.h"

#include <math.h>

const char *const form_names[SCORER_FORM_COUNT] = {"linear", "trees", "network", "neighbours"};

const Split *find_node(const Scorer *scorer, size_t tree, size_t *node) {
    const Split *splits = scorer->splits + tree * splits_in_tree(scorer);
    while (*node < splits_in_tree(scorer) && splits[*node].threshold == NEVER_EXCEEDED) *node = 2 * *node + 1;
    return *node < splits_in_tree(scorer) ? &splits[*node] : NULL;
}

static inline size_t descend(const Split *tree, size_t node, const float *inputs) {
    return 2 * node + 1 + (inputs[tree[node].input] > tree[node].threshold);
}

static float score_trees(const Scorer *scorer, const float *inputs) {
    size_t splits = splits_in_tree(scorer), leaves = leaves_in_tree(scorer), tree = 0;
    float sum = 0;
    for (; tree + 4 <= scorer->count; tree += 4) {
        const Split *a = scorer->splits + tree * splits, *b = a + splits, *c = b + splits, *d = c + splits;
        size_t in_a = 0, in_b = 0, in_c = 0, in_d = 0;
        for (uint32_t level = 0; level < scorer->depth; level++) {
            in_a = descend(a, in_a, inputs), in_b = descend(b, in_b, inputs);
            in_c = descend(c, in_c, inputs), in_d = descend(d, in_d, inputs);
        }
        const float *values = scorer->numbers + tree * leaves;
        sum += values[in_a - splits] + values[leaves + in_b - splits] + values[2 * leaves + in_c - splits] +
               values[3 * leaves + in_d - splits];
    }
    for (; tree < scorer->count; tree++) {
        size_t node = 0;
        while (node < splits) node = descend(scorer->splits + tree * splits, node, inputs);
        sum += leaf_value(scorer, tree, node);
    }
    return sum;
}

// Four sums, so that each addition need not wait for the one before.
static float dot(const float *a, const float *b, size_t count) {
    float sums[4] = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4)
        for (size_t lane = 0; lane < 4; lane++) sums[lane] += a[i + lane] * b[i + lane];
    for (; i < count; i++) sums[0] += a[i] * b[i];
    return sums[0] + sums[1] + (sums[2] + sums[3]);
}

static float score_network(const Scorer *scorer, const float *inputs) {
    float sum = 0;
    for (uint32_t unit = 0; unit < scorer->count; unit++) {
        const float *weights = scorer->numbers + unit * row_width(scorer), *extras = weights + scorer->input_count;
        float activation = dot(weights, inputs, scorer->input_count) + extras[0];
        if (activation > 0) sum += activation * extras[1];
    }
    return sum;
}

// Gives up as soon as the distance is known to pass `limit`.
static float squared_distance(const float *a, const float *b, size_t count, float limit) {
    float sum = 0;
    for (size_t i = 0; i < count && sum < limit; i++) sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sum;
}

static float score_neighbours(const Scorer *scorer, float *inputs) {
    struct {
        float distance;
        const float *extras;
    } nearest[MAX_NEIGHBOURS + 1];
    uint32_t found = 0;
    for (uint32_t i = 0; i < scorer->input_count; i++) inputs[i] *= scorer->numbers[i];
    for (uint32_t example = 1; example < scorer->count; example++) {
        const float *row = scorer->numbers + example * row_width(scorer);
        float limit = found && found == scorer->depth ? nearest[found - 1].distance : NEVER_EXCEEDED;
        float distance = squared_distance(inputs, row, scorer->input_count, limit);
        uint32_t place = found;
        for (; place && nearest[place - 1].distance > distance; place--) nearest[place] = nearest[place - 1];
        nearest[place].distance = distance;
        nearest[place].extras = row + scorer->input_count;
        found = MIN(found + 1, scorer->depth);
    }
    float sum = 0, weight = 0;
    for (uint32_t i = 0; i < found; i++) {
        sum += nearest[i].extras[0] * nearest[i].extras[1];
        weight += nearest[i].extras[1];
    }
    return weight > 0 ? sum / weight : 0;
}

static float score_part(const Scorer *scorer, const float *inputs) {
    if (scorer->form == FORM_TREES) return scorer->bias + score_trees(scorer, inputs);
    float squashed[MAX_INPUTS] = {0};
    for (uint32_t i = 0; i < scorer->input_count; i++) squashed[i] = squash(inputs[i]);
    if (scorer->form == FORM_NETWORK) return scorer->bias + score_network(scorer, squashed);
    if (scorer->form == FORM_NEIGHBOURS) return scorer->bias + score_neighbours(scorer, squashed);
    return scorer->bias + dot(scorer->numbers, squashed, scorer->input_count);
}

float score(const Scorer *scorer, const float *inputs) {
    float sum = 0;
    for (; scorer; scorer = scorer->next) sum += score_part(scorer, inputs);
    return isnan(sum) ? 0 : sum; // absurd weights in a model file can overflow
}

void mark_read_inputs(const Scorer *scorer, bool *is_read) {
    for (; scorer; scorer = scorer->next) {
        for (size_t i = 0; i < split_count(scorer); i++)
            if (scorer->splits[i].threshold != NEVER_EXCEEDED) is_read[scorer->splits[i].input] = true;
        size_t rows = scorer->form == FORM_TREES ? 0 : scorer->form == FORM_NETWORK ? scorer->count : 1;
        for (size_t row = 0; row < rows; row++)
            for (size_t i = 0; i < scorer->input_count; i++)
                is_read[i] |= scorer->numbers[row * row_width(scorer) + i] != 0;
    }
}
