// The three learners whose result is a weighted sum of the inputs: least squares, logistic regression, and
// least squares on the first few principal components, which ignores the directions in which the inputs hardly vary.
#include "ml/learners/learner.h"
#include "ml/learners/regression.h"

enum { DEFAULT_COMPONENTS = 32 };
// For each example, so that it means the same for any amount of data.
static const double RIDGE = 0.01;

static RegressionProblem pose_problem(const Examples *examples, Scaling scaling, Arena *arena) {
    double *targets = arena_array(arena, double, examples->count),
           *weights = arena_array(arena, double, examples->count);
    for (uint32_t row = 0; row < examples->count; row++) {
        targets[row] = examples->items[row].target;
        weights[row] = examples->items[row].weight;
    }
    return (RegressionProblem){.row_count = examples->count,
                               .column_count = examples->input_count,
                               .values = standardize(examples, scaling, arena),
                               .targets = targets,
                               .weights = weights,
                               .has_intercept = true,
                               .ridge = RIDGE * examples->count};
}

// Regresses on the leading components, and expresses the result in the original columns again.
static double *regress_on_components(RegressionProblem problem, uint32_t kept, Arena *arena) {
    size_t width = problem.column_count;
    Components components = find_components(&problem, arena);
    double *projected = arena_array(arena, double, (size_t)problem.row_count *kept);
    for (size_t row = 0; row < problem.row_count; row++)
        for (size_t axis = 0; axis < kept; axis++)
            for (size_t i = 0; i < width; i++)
                projected[row * kept + axis] += problem.values[row * width + i] * components.axes[axis * width + i];
    problem.values = projected;
    problem.column_count = kept;

    const double *along_axes = regress(&problem, arena).coefficients;
    double *coefficients = arena_array(arena, double, width + 1);
    coefficients[0] = along_axes[0];
    for (size_t axis = 0; axis < kept; axis++)
        for (size_t i = 0; i < width; i++)
            coefficients[i + 1] += along_axes[axis + 1] * components.axes[axis * width + i];
    return coefficients;
}

// With no components, all the inputs are used as they are.
static Scorer fit_sum(const Examples *examples, bool is_logistic, uint32_t components, Arena *arena) {
    Arena scratch = {0};
    Scaling scaling = find_scaling(examples, &scratch);
    // The intercept makes centring needless, and the zeros that stay make the sums quick.
    if (!components) memset(scaling.means, 0, examples->input_count * sizeof *scaling.means);
    RegressionProblem problem = pose_problem(examples, scaling, &scratch);
    problem.is_logistic = is_logistic;
    const double *coefficients = components
                                     ? regress_on_components(problem, MIN(components, examples->input_count), &scratch)
                                     : regress(&problem, &scratch).coefficients;
    float *weights = arena_array(arena, float, examples->input_count + ROW_EXTRAS);
    double bias = coefficients[0] + unscale_weights(scaling, coefficients + 1, examples->input_count, weights);
    arena_release(&scratch);
    return (Scorer){
        .form = FORM_LINEAR, .input_count = examples->input_count, .count = 1, .bias = (float)bias, .numbers = weights};
}

static Scorer fit_least_squares(const Examples *examples, const LearnerSettings *settings, Arena *arena) {
    (void)settings;
    return fit_sum(examples, false, 0, arena);
}

static Scorer fit_logistic(const Examples *examples, const LearnerSettings *settings, Arena *arena) {
    (void)settings;
    return fit_sum(examples, true, 0, arena);
}

static Scorer fit_components(const Examples *examples, const LearnerSettings *settings, Arena *arena) {
    return fit_sum(examples, false, settings->size ? settings->size : DEFAULT_COMPONENTS, arena);
}

const Learner least_squares_learner = {"linear", "least squares", FITS_TARGETS, fit_least_squares};
const Learner logistic_learner = {"logistic", "logistic regression", FITS_LOG_ODDS, fit_logistic};
const Learner components_learner = {"pca", "least squares on the first SIZE principal components", FITS_TARGETS,
                                    fit_components};
