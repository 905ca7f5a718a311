// Linear algebra for statistics: least squares, logistic regression and principal components.
// A matrix is an array of doubles, row after row.
#pragma once

#include "support/arena.h"

// `values` has a row for each target and weight.
typedef struct {
    uint32_t row_count, column_count;
    const double *values, *targets, *weights;
    bool has_intercept;
    bool is_logistic; // the targets are probabilities, and the fit is to their log-odds
    double ridge;     // the penalty on the square of each coefficient but the intercept
} RegressionProblem;

// Entry 0 of each array is about the intercept, and entry i + 1 about column i.
typedef struct {
    double *coefficients;
    double *next_step;  // what one more step of Newton's method would add to them: nothing, once it has converged
    double *covariance; // the inverse of X'WX, with zeros for a column that the earlier ones explain
    double deviance;    // for least squares, the weighted sum of squared residuals
} Regression;

// The results live in the arena.
Regression regress(const RegressionProblem *problem, Arena *arena);

// The directions of greatest variance, the greatest first.
typedef struct {
    double *axes; // a row of length 1 for each
    double *variances;
} Components;

// The columns of the problem's values must have a weighted mean of 0. Its targets are not used.
Components find_components(const RegressionProblem *problem, Arena *arena);
