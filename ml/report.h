// What `minicc train` prints for people to read.
#pragma once

#include "ml/train.h"

// The mean over the code bases: the percentage of branches missed, the bits of a switch, or the cost as a percentage of
// the hand rule's.
double mean_result(const DataSet *data, const Validation *validation, Arena *arena);

typedef struct {
    const Validation *validations;
    uint32_t count, chosen; // the latter is an index into them
    const Model *model;     // the chosen one's, of all the training data
    uint32_t misses;        // how many of the heaviest to list
} Report;

// A row for each code base, with a column for each baseline and each validation. Then more about the chosen one: its
// calibration, its features and its misses.
void print_report(const DataSet *data, const Report *report, Arena *arena, FILE *out);

// Empty if the kind, which may be null, has no such feature.
const char *meaning_of_input(const DecisionKind *kind, const char *name);
// Trees as nested rules, and sums as formulas. With a kind, it adds the meaning of each input that is shown.
void show_model(const Model *model, const DecisionKind *kind, FILE *out);
