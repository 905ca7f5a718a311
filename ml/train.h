// From a data set to a model, and to an honest estimate of how that model does on code it has not seen.
#pragma once

#include "ml/dataset.h"
#include "ml/learners/learner.h"

typedef struct {
    const char *label; // for the report
    const Learner *learner;
    LearnerSettings settings;
    IndexVec inputs;       // the data set's inputs that the model may read
    uint32_t choice_limit; // for an open kind: the size of the covering set
    uint32_t fold_count;
} Recipe;

// What a model says about one sample. The choices index the data set's.
typedef struct {
    float probability;
    uint32_t best, worst;
    float lead;           // by how much `best` is ahead of the hand rule's choice
    bool is_out_of_range; // so far from the training data that the hand rule has answered
} Prediction;

// Each code base is held out in one fold.
static inline uint32_t fold_of(const Recipe *recipe, uint32_t codebase) { return codebase % recipe->fold_count; }
enum { NO_FOLD = UINT32_MAX };

// A model of all the code bases outside one fold, with the ranges of their inputs and without a margin.
Model *fit_model(const DataSet *data, const Recipe *recipe, uint32_t held_out_fold, Arena *arena);

typedef struct {
    const Recipe *recipe;
    Prediction *predictions; // for each sample, by a model and a margin that did not see its code base
    Model **fold_models;
    float margin; // the best over all code bases
} Validation;

// There are no more folds than code bases. With one, nothing is held out: the model is scored on its own training data.
// With a stream, prints a dot there for each fold.
Validation cross_validate(const DataSet *data, const Recipe *recipe, FILE *progress, Arena *arena);

// The predictions of a finished model for other data. There are no fold models.
Validation validate_on(const DataSet *test, const Recipe *recipe, const Model *model, Arena *arena);

// What following a prediction costs. For a probability, an even guess is wrong half the time.
double cost_of_prediction(const DataSet *data, const Sample *sample, Prediction prediction);

// For each of the model's inputs, its share of how much the scores move when inputs are swapped between samples.
double *find_importance(const DataSet *data, const Recipe *recipe, const Model *model, Arena *arena);
