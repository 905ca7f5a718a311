// Why a model answers as it does, in one case.
#pragma once

#include "ml/model.h"
#include "support/vec.h"

// With `otherwise` in place of this input's value, the favourite's lead would be smaller by `effect`.
typedef struct {
    const char *input;
    float value, otherwise, effect;
} Reason;

typedef struct {
    // Choices are numbered as in the model.
    float costs[MAX_CHOICES], probability; // as `predict` gives them
    ChoiceSet legal;
    uint32_t favourite, runner_up; // the same if nothing else is legal
    Vec(Reason) reasons;           // the strongest first, whichever way it points
    StringVec path;                // if the model is one tree: the tests on the way to its leaf, such as "loops > 0.5"
} Reasoning;

// The chance that an answer is right, if it has a probability.
static inline float chance_of(Answer answer) { return answer.choice ? 1 - answer.probability : answer.probability; }

// The model must have a legal choice. The result lives in `arena`.
Reasoning reason_about(const Binding *binding, const float *features, ChoiceSet legal, Arena *arena);
