// What the parts of `minicc fit` share: the rows, the fitted model, and what it predicts for each row.
#pragma once

#include "ml/fit/formula.h"
#include "ml/inference.h"

typedef enum { BY_MODEL, BY_MEAN, BY_MEDIAN, PREDICTOR_COUNT } Predictor;

// A row of the table that has all the cells that are needed.
typedef struct {
    const CsvRow *row;
    const double *terms;
    double target;                     // the response; for a logistic regression, the share of successes
    double trials;                     // the sum of the two counts of cbind; otherwise 1
    double weight;                     // in the fit
    double size;                       // the column of --ratio-to; otherwise 1
    uint32_t group;                    // a group is never split; without --group each row is one
    uint32_t fold;                     // the round in which it is held out; or NEVER_HELD_OUT
    double predicted[PREDICTOR_COUNT]; // on the scale of the target, by a fit without this row if it is held out
} Observation;

enum { NEVER_HELD_OUT = 0 };

typedef struct {
    Arena *arena;
    bool is_logistic;
    Formula formula;
    CsvTable table;
    const char *group_column, *size_column; // or null
    Vec(Observation) observations;
    uint32_t group_count, fold_count;
    // The model that is shown. Under --test it has not seen the test rows; under --folds it has seen all rows.
    RegressionProblem problem;
    Inference inference;
} Study;

// Without --test or --folds, the training rows are the ones that are scored.
static inline bool is_scored(const Study *study, const Observation *observation) {
    return !study->fold_count || observation->fold != NEVER_HELD_OUT;
}

// The table of terms, the reasons for any that have no estimate, and the scores beside the baselines'.
void print_study(const Study *study, FILE *out);
// An SVG picture of the rows and of the fit. Rows that have no place on logarithmic axes are counted in its caption.
void plot_study(const Study *study, bool has_log_axes, FILE *out);
