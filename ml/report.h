// What `minicc train` prints for people to read.
#pragma once

#include "ml/train.h"

// The mean over the code bases: the percentage of branches missed, the bits of a switch, or the cost as a percentage of
// the hand rule's.
double mean_result(const DataSet *data, const Validation *validation);

// A row for each code base, with a column for each baseline and each validation. `chosen` is one of those.
void print_results(const DataSet *data, const Validation *validations, uint32_t count, const Validation *chosen,
                   FILE *out);
// For a kind that uses probabilities: how often the outcome happened, for each tenth of predicted probability.
void print_calibration(const DataSet *data, const Validation *validation, FILE *out);
// The sites where the model loses most against the oracle.
void print_heaviest_misses(const DataSet *data, const Validation *validation, uint32_t count, FILE *out);
void print_importance(const DataSet *data, const Recipe *recipe, const Model *model, FILE *out);

// Empty if the kind, which may be null, has no such feature.
const char *meaning_of_input(const DecisionKind *kind, const char *name);
// Trees as nested rules, and sums as formulas. With a kind, it adds the meaning of each input that is shown.
void show_model(const Model *model, const DecisionKind *kind, FILE *out);
