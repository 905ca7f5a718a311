// A trained model: scorers, and the names that tie them to a kind of decision. Its file format is in docs/formats.md.
#pragma once

#include "ml/decision.h"
#include "ml/scorer.h"

#include <stdio.h>

// What a model's labels measured. Branch probabilities serve any goal.
typedef enum { GOAL_ANY, GOAL_SPEED, GOAL_SIZE, GOAL_COUNT } Goal;
extern const char *const goal_names[GOAL_COUNT];

// What the scorers compute.
typedef enum {
    OUTPUT_LOG_ODDS,    // one scorer: the log-odds that the first of two choices is right
    OUTPUT_PROBABILITY, // one scorer: that chance itself
    OUTPUT_COSTS,       // a scorer for each choice: its cost, lower being better
    MODEL_OUTPUT_COUNT
} ModelOutput;
extern const char *const output_names[MODEL_OUTPUT_COUNT];

// Besides the kind's features, a model may read this input: the hand rule's probability, or the index of its choice.
#define HAND_INPUT "hand"

// The least and the greatest value of one input in the training data.
typedef struct {
    uint32_t input;
    float low, high;
} InputRange;

typedef struct {
    const char *kind, *learner;
    Goal goal;
    ModelOutput output;
    float margin;    // the head start of the hand rule's choice, in the scorers' unit
    Words codebases; // the training data
    Words inputs, choices;
    const Scorer *scorers;
    const InputRange *ranges; // of any of the inputs; far outside one, the model gives no answer
    uint32_t range_count;
} Model;

// If not, nobody can say that a program is held out from it.
static inline bool knows_training_set(const Model *model) { return model->codebases.count > 0; }

static inline uint32_t scorer_count(const Model *model) {
    return model->output == OUTPUT_COSTS ? model->choices.count : 1;
}

// Gives each of the model's choices a cost, lower being better. `hand_choice` indexes them, or is out of range.
// Returns the chance that the first choice is right, which means something only for two choices.
float predict(const Model *model, const float *inputs, uint32_t hand_choice, float *costs);

// Gives a finished model the ranges of those inputs that its scorers read. Both arrays have a number for each input.
void set_ranges(Model *model, const float *lows, const float *highs, Arena *arena);
// The first range that these inputs miss by more than its own width; or null.
const InputRange *find_missed_range(const Model *model, const float *inputs);

// A damaged file is fatal.
const Model *read_model(Arena *arena, const char *path);
void write_model(const Model *model, FILE *out);

// The models of ml/models/, compiled in. The list ends with null.
extern const Model *const embedded_models[];
// The one for a kind and a goal, or null.
const Model *find_embedded_model(const char *kind, Goal goal);

// The index of a feature, or their count if there is none. The search goes round from `start`.
uint32_t find_feature(const DecisionKind *kind, const char *name, uint32_t start);

// A model tied to a kind by the names of its inputs and choices, so that it outlives changes to the kind.
typedef struct Binding {
    const Model *model;
    const DecisionKind *kind;
    uint8_t features[MAX_INPUTS];  // for each input, its index among the kind's features, or 0 for the hand rule's
    uint32_t hand_input;           // or the number of inputs
    uint32_t choices[MAX_CHOICES]; // for each of the model's choices, its index in the kind; 0 if the kind is open
} Binding;

// Returns null, or in `arena` the reason why the two do not fit.
const char *bind_model(Binding *binding, const Model *model, const DecisionKind *kind, Arena *arena);

// The value of HAND_INPUT.
static inline float hand_input(const DecisionKind *kind, Answer hand) {
    return kind->uses_probability ? hand.probability : (float)hand.choice;
}

// Fills in the model's inputs, and returns the `hand_choice` for `predict`.
uint32_t model_inputs(const Binding *binding, const float *features, ChoiceSet legal, float *inputs);
// The legal choices, as the model numbers them.
ChoiceSet legal_for_model(const Binding *binding, ChoiceSet legal);

// Of at least one choice, the one with the lowest cost, or with the highest if `inverted`.
uint32_t best_choice(const float *costs, ChoiceSet choices, bool inverted);
// Fills in at most `limit` legal answers, the best first, or the worst first if `inverted`. Returns how many,
// which is none far from the training data.
uint32_t rank_answers(const Binding *binding, const float *features, ChoiceSet legal, bool inverted, Answer *answers,
                      uint32_t limit);
