// A scorer is what a learner makes: a function from a vector of inputs to one number, held in two flat arrays
// so that it can be a constant table in the program.
#pragma once

#include "support/base.h"

// The forms that add inputs up see each one through `squash`.
typedef enum {
    FORM_LINEAR,     // one row of weights
    FORM_TREES,      // a sum of `count` complete trees of one `depth`
    FORM_NETWORK,    // a row for each hidden unit: its weights, its bias, and the weight of its output
    FORM_NEIGHBOURS, // a row of scales; then a row for each example: its scaled inputs, its target, and its weight
    SCORER_FORM_COUNT
} ScorerForm;

extern const char *const form_names[SCORER_FORM_COUNT];

// An input above the threshold goes to the second child. The children of node i are 2i + 1 and 2i + 2.
// A branch that ends early is padded with splits that nothing passes.
typedef struct {
    float threshold;
    uint32_t input;
} Split;

#define NEVER_EXCEEDED 3e38F
enum { MAX_TREE_DEPTH = 12, MAX_NEIGHBOURS = 64, MAX_INPUTS = 256, MAX_PARTS = 4, ROW_EXTRAS = 2 };

typedef struct Scorer {
    ScorerForm form;
    uint32_t input_count;
    uint32_t count;            // of trees or of rows
    uint32_t depth;            // of the trees; for neighbours, how many are asked
    float bias;                // added to the result
    const Split *splits;       // 2^depth - 1 for each tree
    const float *numbers;      // 2^depth leaves for each tree, or rows of input_count + ROW_EXTRAS numbers
    const struct Scorer *next; // another scorer, whose result is added; or null
} Scorer;

static inline size_t row_width(const Scorer *scorer) { return scorer->input_count + ROW_EXTRAS; }
static inline size_t leaves_in_tree(const Scorer *scorer) { return (size_t)1 << scorer->depth; }
static inline size_t splits_in_tree(const Scorer *scorer) { return leaves_in_tree(scorer) - 1; }
static inline size_t split_count(const Scorer *scorer) {
    return scorer->form == FORM_TREES ? scorer->count * splits_in_tree(scorer) : 0;
}
static inline size_t number_count(const Scorer *scorer) {
    return scorer->count * (scorer->form == FORM_TREES ? leaves_in_tree(scorer) : row_width(scorer));
}

// For reading a tree. Moves `node` past any padding, and gives its split, or null if it is then a leaf.
const Split *find_node(const Scorer *scorer, size_t tree, size_t *node);
static inline float leaf_value(const Scorer *scorer, size_t tree, size_t node) {
    return scorer->numbers[tree * leaves_in_tree(scorer) + node - splits_in_tree(scorer)];
}

float score(const Scorer *scorer, const float *inputs);
// Sets the flag of each input that a split tests, or that has a weight or a scale.
void mark_read_inputs(const Scorer *scorer, bool *is_read);
