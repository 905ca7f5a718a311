// Labelled decisions, as `minicc collect` writes them and `minicc train` reads them (docs/formats.md).
#pragma once

#include "ml/model.h"
#include "support/csv.h"
#include "support/map.h"

// One decision, with what each choice would have cost.
typedef struct {
    const char *site;
    uint32_t program;
    uint32_t group; // for a kind that uses shares: the same for the arms of one switch
    uint32_t hand_choice;
    float *inputs;
    double *costs; // NaN for a choice that was not legal; for a branch, the times that the choice would be wrong
} Sample;

typedef struct {
    const char *name; // `codebase/program`, or just the one word where the two are the same
    uint32_t codebase;
    double total; // its whole cost under the hand rule; for branches, how many it executed
    double share; // of its code base's weight
} DataProgram;

typedef struct {
    const DecisionKind *kind;
    Goal goal;
    StringVec inputs; // the kind's features that the data has, and last HAND_INPUT
    StringVec choices, codebases;
    Vec(DataProgram) programs;
    Vec(Sample) samples;
    uint32_t group_count;
    // A sample weighs what is at stake in it, not the square root of that. The fit is then unbiased, and needs no
    // margin.
    bool has_plain_weights;
    uint32_t duplicates; // rows that were dropped because another code base has the same code
    Map owners;          // by the hash of a row's function and inputs: the hash of its code base
} DataSet;

// The files must have the same columns. A bad or empty data set is fatal.
DataSet read_data_set(Arena *arena, const DecisionKind *kind, StringVec paths);
// Rows to judge a model on. They must have the columns and the goal of the training data; copies of its code are
// dropped.
DataSet read_test_set(Arena *arena, DataSet *training, StringVec paths);

static inline uint32_t codebase_of(const DataSet *data, const Sample *sample) {
    return data->programs.items[sample->program].codebase;
}
// The factor that turns a sample's cost into a share of its code base's.
static inline double scale_of(const DataSet *data, const Sample *sample) {
    return data->programs.items[sample->program].share / data->programs.items[sample->program].total;
}

// Writes the rows of a data set.
typedef struct {
    CsvWriter csv;
    const DecisionKind *kind;
    Goal goal;
    Words choices;
} DataWriter;

void write_data_header(DataWriter *writer);

typedef struct {
    const char *program, *site;
    const float *features;
    const double *costs; // as in Sample
    Answer hand;
    float model_probability; // for a kind that uses probabilities
    double total;            // for the other kinds: as in DataProgram
} DataRow;

void write_data_row(DataWriter *writer, const DataRow *row);
