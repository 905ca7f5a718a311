// Both regressions are Newton's method on the normal equations, which for least squares ends after one step.
// The equations are solved by Cholesky's factoring, and principal components come from Jacobi's rotations.
#include "ml/learners/regression.h"

#include "ml/numeric.h"

#include <math.h>

enum { MAX_NEWTON_STEPS = 25, MAX_SWEEPS = 30 };
static const double CONVERGED = 1e-9, COLLINEAR = 1e-12, LEAST_PROBABILITY = 1e-12, NEGLIGIBLE = 1e-13;

typedef struct {
    size_t size;
    double *cells;
} Square;

static Square new_square(Arena *arena, size_t size) { return (Square){size, arena_array(arena, double, size *size)}; }
static double *row_of(Square matrix, size_t row) { return matrix.cells + row * matrix.size; }

// Adds weight * x x' to the lower triangle. Most inputs are flags that are off, so it lists in `room` those that are
// not.
static void add_outer_product(Square matrix, const double *x, double weight, uint32_t *room) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < matrix.size; i++) room[count] = i, count += x[i] != 0;
    for (const uint32_t *i = room; i < room + count; i++) {
        double factor = weight * x[*i], *row = row_of(matrix, *i);
        for (const uint32_t *j = room; j <= i; j++) row[*j] += factor * x[*j];
    }
}

// Overwrites the lower triangle with L, where L L' is the matrix. A dependent column gets a zero pivot.
static void factor_cholesky(Square matrix) {
    for (size_t i = 0; i < matrix.size; i++) {
        double *row = row_of(matrix, i);
        for (size_t j = 0; j <= i; j++) {
            const double *earlier = row_of(matrix, j);
            double rest = row[j];
            for (size_t k = 0; k < j; k++) rest -= row[k] * earlier[k];
            if (j < i)
                row[j] = earlier[j] > 0 ? rest / earlier[j] : 0;
            else
                row[j] = rest > COLLINEAR * row[j] ? sqrt(rest) : 0;
        }
    }
}

// Solves L L' x = b, in place.
static void solve_factored(Square lower, double *vector) {
    for (size_t i = 0; i < lower.size; i++) {
        for (size_t j = 0; j < i; j++) vector[i] -= row_of(lower, i)[j] * vector[j];
        vector[i] = row_of(lower, i)[i] > 0 ? vector[i] / row_of(lower, i)[i] : 0;
    }
    for (size_t i = lower.size; i-- > 0;) {
        for (size_t j = i + 1; j < lower.size; j++) vector[i] -= row_of(lower, j)[i] * vector[j];
        vector[i] = row_of(lower, i)[i] > 0 ? vector[i] / row_of(lower, i)[i] : 0;
    }
}

static double binomial_deviance(double observed, double predicted) {
    double first = observed > 0 ? observed * exact_log(observed / predicted) : 0;
    return 2 * (first + (observed < 1 ? (1 - observed) * exact_log((1 - observed) / (1 - predicted)) : 0));
}

// Sums the loss's curvature and downhill slope at these coefficients, and returns the deviance there.
static double sum_derivatives(const RegressionProblem *problem, const double *coefficients, Square curvature,
                              double *slope, Arena *arena) {
    size_t size = curvature.size;
    double *x = arena_array(arena, double, size);
    uint32_t *room = arena_array(arena, uint32_t, size);
    double deviance = 0;
    memset(curvature.cells, 0, size * size * sizeof(double));
    for (size_t i = 0; i < size; i++) {
        row_of(curvature, i)[i] = i ? problem->ridge : 0;
        slope[i] = i ? -problem->ridge * coefficients[i] : 0;
    }
    x[0] = problem->has_intercept;
    for (size_t row = 0; row < problem->row_count; row++) {
        memcpy(x + 1, problem->values + row * problem->column_count, problem->column_count * sizeof *x);
        double predicted = 0, weight = problem->weights[row], target = problem->targets[row];
        for (size_t i = 0; i < size; i++) predicted += coefficients[i] * x[i];
        if (problem->is_logistic) predicted = clamp(logistic(predicted), LEAST_PROBABILITY, 1 - LEAST_PROBABILITY);
        add_outer_product(curvature, x, problem->is_logistic ? weight * predicted * (1 - predicted) : weight, room);
        for (size_t i = 0; i < size; i++) slope[i] += weight * (target - predicted) * x[i];
        deviance += weight * (problem->is_logistic ? binomial_deviance(target, predicted)
                                                   : (target - predicted) * (target - predicted));
    }
    return deviance;
}

Regression regress(const RegressionProblem *problem, Arena *arena) {
    size_t size = problem->column_count + 1;
    Square curvature = new_square(arena, size), inverse = new_square(arena, size);
    Regression fit = {arena_array(arena, double, size), arena_array(arena, double, size), inverse.cells, 0};
    for (int steps = 0;; steps++) {
        double before = fit.deviance;
        fit.deviance = sum_derivatives(problem, fit.coefficients, curvature, fit.next_step, arena);
        factor_cholesky(curvature);
        solve_factored(curvature, fit.next_step);
        bool is_done = steps && (!problem->is_logistic || fabs(before - fit.deviance) <= CONVERGED * fit.deviance);
        if (is_done || steps == MAX_NEWTON_STEPS) break;
        for (size_t i = 0; i < size; i++) fit.coefficients[i] += fit.next_step[i];
    }
    for (size_t i = 0; i < size; i++) {
        row_of(inverse, i)[i] = 1;
        solve_factored(curvature, row_of(inverse, i));
    }
    return fit;
}

static void rotate_pair(double *a, double *b, double cosine, double sine) {
    double first = *a;
    *a = cosine * first - sine * *b;
    *b = sine * first + cosine * *b;
}

// Turns the plane of axes p and q so that their covariance becomes zero. Says whether there was any.
static bool rotate_away(Square matrix, Square axes, size_t p, size_t q) {
    double *row_p = row_of(matrix, p), *row_q = row_of(matrix, q);
    if (fabs(row_p[q]) <= NEGLIGIBLE * (1 + fabs(row_p[p]) + fabs(row_q[q]))) return false;
    double ratio = (row_q[q] - row_p[p]) / (2 * row_p[q]);
    double tangent = (ratio < 0 ? -1 : 1) / (fabs(ratio) + sqrt(ratio * ratio + 1));
    double cosine = 1 / sqrt(tangent * tangent + 1), sine = tangent * cosine;
    for (size_t k = 0; k < matrix.size; k++) rotate_pair(&row_of(matrix, k)[p], &row_of(matrix, k)[q], cosine, sine);
    for (size_t k = 0; k < matrix.size; k++) {
        rotate_pair(&row_p[k], &row_q[k], cosine, sine);
        rotate_pair(&row_of(axes, p)[k], &row_of(axes, q)[k], cosine, sine);
    }
    return true;
}

static Square find_covariance(const RegressionProblem *problem, Arena *arena) {
    Square covariance = new_square(arena, problem->column_count);
    uint32_t *room = arena_array(arena, uint32_t, covariance.size);
    double total = 0;
    for (size_t row = 0; row < problem->row_count; row++) total += problem->weights[row];
    for (size_t row = 0; row < problem->row_count; row++)
        add_outer_product(covariance, problem->values + row * covariance.size, problem->weights[row] / total, room);
    for (size_t i = 0; i < covariance.size; i++)
        for (size_t j = 0; j < i; j++) row_of(covariance, j)[i] = row_of(covariance, i)[j];
    return covariance;
}

Components find_components(const RegressionProblem *problem, Arena *arena) {
    size_t size = problem->column_count;
    Square covariance = find_covariance(problem, arena), axes = new_square(arena, size);
    for (size_t i = 0; i < size; i++) row_of(axes, i)[i] = 1;
    bool has_turned = true;
    for (int sweep = 0; has_turned && sweep < MAX_SWEEPS; sweep++) {
        has_turned = false;
        for (size_t p = 0; p < size; p++)
            for (size_t q = p + 1; q < size; q++) has_turned |= rotate_away(covariance, axes, p, q);
    }

    Components components = {axes.cells, arena_array(arena, double, size)};
    for (size_t i = 0; i < size; i++) components.variances[i] = row_of(covariance, i)[i];
    for (size_t i = 0; i < size; i++) {
        size_t greatest = i;
        for (size_t j = i + 1; j < size; j++)
            if (components.variances[j] > components.variances[greatest]) greatest = j;
        SWAP(components.variances[i], components.variances[greatest]);
        for (size_t k = 0; k < size; k++) SWAP(row_of(axes, i)[k], row_of(axes, greatest)[k]);
    }
    return components;
}
