// A regression for people to read: estimates with their standard errors, and the reason where there is none.
#pragma once

#include "ml/learners/regression.h"

typedef enum {
    COLUMN_ESTIMATED,
    COLUMN_COLLINEAR, // a combination of the columns before it; it is left out, and its coefficient is 0
    COLUMN_UNBOUNDED, // the larger its coefficient the better the fit; the coefficient is where the search stopped
} ColumnStatus;

typedef struct {
    ColumnStatus status;
    double coefficient, standard_error;
    double *combination; // for a collinear column: how much of each earlier one makes it, with 0 for those not needed
} ColumnEstimate;

typedef struct {
    ColumnEstimate *columns;
    double deviance;
    uint32_t freedom;        // the rows less the columns that were not left out
    uint32_t separated_rows; // of a logistic regression: the rows whose outcome some columns give away
} Inference;

// The problem has no ridge, and no intercept other than a column of ones.
Inference infer(const RegressionProblem *problem, Arena *arena);
