// The weights that best explain how each program's time changes from build to build:
//
//     log seconds  =  log (weights . terms)  +  a number for the program  +  noise
//
// The program's own number takes up the clock rate and what no term sees, such as its misses in the cache. The
// unknowns are the logarithms of the weights, so none can turn negative, and they are found by Gauss and Newton's
// method. A penalty keeps a weight about which the table says little near its nominal value. A build that is far off,
// as one is when a loop happens to straddle a cache line, counts less (Huber, 1964).
#include "backend/cost/cost.h"
#include "ml/learners/regression.h"
#include "ml/numeric.h"
#include "ml/statistics.h"
#include "support/csv.h"
#include "support/fatal.h"
#include "support/map.h"
#include "support/name.h"
#include "workbench/calibrate/calibrate.h"

#include <math.h>

enum { STEPS = 30, FOLDS = 10, NO_FOLD = FOLDS };
// In logarithms of time: the error beyond which a build counts less, and the error that is as bad as a weight that is
// off by a factor of e.
static const double USUAL_ERROR = 0.02, DOUBT = 0.06;

typedef struct {
    const char *variant;
    double log_time;
    CostTerms terms;
} Timing;

typedef struct {
    Vec(Timing) builds; // the base first
    uint32_t codebase;
} TimedProgram;

typedef struct {
    Arena *arena;
    Vec(TimedProgram) programs;
    uint32_t codebase_count, build_count;
} Timings;

// ---- Reading

static uint32_t number_of(Arena *arena, Map *numbers, const char *text, size_t length) {
    uint64_t *number = map_place(arena, numbers, intern(text, length)->id);
    if (!*number) *number = numbers->count;
    return (uint32_t)*number - 1;
}

// A term that the table lacks is zero.
static Timing read_timing(const CsvTable *table, const CsvRow *row) {
    double seconds = csv_number(table, row, csv_column(table, "seconds"));
    if (seconds <= 0) fatal_at(table->path, row->line, "a time must be above 0");
    Timing timing = {row->cells[csv_column(table, "variant")], .log_time = exact_log(seconds)};
    for (CostTerm term = 0; term < TERM_COUNT; term++) {
        int column = csv_find_column(table, term_names[term]);
        if (column != NO_COLUMN) timing.terms.of[term] = csv_number(table, row, column);
        if (timing.terms.of[term] < 0) fatal_at(table->path, row->line, "'%s' is negative", term_names[term]);
    }
    if (weigh_terms(&timing.terms, &nominal_weights) <= 0) fatal_at(table->path, row->line, "this build has no terms");
    return timing;
}

// A table may lack a term, or have a column of its own; if it does both, the term is probably misspelled.
static void check_columns(const CsvTable *table) {
    enum { OTHER_COLUMNS = 3 };
    uint32_t known = OTHER_COLUMNS;
    const char *missing = NULL;
    for (CostTerm term = 0; term < TERM_COUNT; term++) {
        if (csv_find_column(table, term_names[term]) == NO_COLUMN)
            missing = term_names[term];
        else
            known++;
    }
    if (missing && known < table->column_count)
        fatal_at(table->path, table->header.line, "there is a column that names no term, and none named '%s'", missing);
}

static Timings read_timings(const char *path, Arena *arena) {
    CsvTable table = csv_read(arena, path, "variant");
    check_columns(&table);
    Timings timings = {arena, .build_count = table.rows.count};
    Map programs = {0}, codebases = {0};
    for_each(row, table.rows) {
        const char *name = row->cells[csv_column(&table, "program")];
        uint32_t index = number_of(arena, &programs, name, strlen(name));
        if (index == timings.programs.count)
            vec_push(arena, &timings.programs,
                     (TimedProgram){.codebase = number_of(arena, &codebases, name, strcspn(name, "/"))});
        TimedProgram *program = &timings.programs.items[index];
        vec_push(arena, &program->builds, read_timing(&table, row));
        if (!strcmp(vec_last(program->builds).variant, BASE_VARIANT))
            SWAP(program->builds.items[0], vec_last(program->builds));
    }
    if (timings.build_count == timings.programs.count) fatal("%s does not have two builds of any program", path);
    timings.codebase_count = codebases.count;
    return timings;
}

// ---- Fitting

// The linear problem of one step. Its unknowns are the logarithms of the weights over their nominal values.
typedef struct {
    double *values, *targets, *trust;
    uint32_t count;
} Rows;

static double error_of(const Timing *build, const CostTerms *weights) {
    return build->log_time - exact_log(weigh_terms(&build->terms, weights));
}

// Taking the program's mean from each column does away with its own number.
static void centre(double *column, size_t stride, const double *trust, uint32_t count) {
    double sum = 0, total = 0;
    for (uint32_t i = 0; i < count; i++) sum += trust[i] * column[i * stride], total += trust[i];
    for (uint32_t i = 0; i < count; i++) column[i * stride] -= sum / total;
}

// The slope of log cycles by the log of a weight is that term's share of the cycles.
static void add_rows(Rows *rows, const TimedProgram *program, const CostTerms *weights) {
    uint32_t count = program->builds.count;
    double *values = rows->values + (size_t)rows->count * TERM_COUNT, *targets = rows->targets + rows->count;
    double *trust = rows->trust + rows->count;
    for (uint32_t i = 0; i < count; i++) targets[i] = error_of(&program->builds.items[i], weights);
    double usual = median_of(targets, count);
    for (uint32_t i = 0; i < count; i++) {
        const CostTerms *terms = &program->builds.items[i].terms;
        trust[i] = USUAL_ERROR / MAX(fabs(targets[i] - usual), USUAL_ERROR);
        for (CostTerm term = 0; term < TERM_COUNT; term++) {
            double share = terms->of[term] * weights->of[term] / weigh_terms(terms, weights);
            values[i * TERM_COUNT + term] = share;
            targets[i] += share * exact_log(weights->of[term] / nominal_weights.of[term]);
        }
    }
    centre(targets, 1, trust, count);
    for (CostTerm term = 0; term < TERM_COUNT; term++) centre(values + term, TERM_COUNT, trust, count);
    rows->count += count;
}

// Each step goes half the way, which keeps the first from overshooting.
static CostTerms fit_without(const Timings *timings, uint32_t fold) {
    Arena scratch = {0};
    CostTerms weights = nominal_weights;
    Rows rows = {.values = arena_array(&scratch, double, (size_t)timings->build_count *TERM_COUNT)};
    rows.targets = arena_array(&scratch, double, timings->build_count);
    rows.trust = arena_array(&scratch, double, timings->build_count);
    for (uint32_t step = 0; step < STEPS; step++) {
        rows.count = 0;
        for_each(program, timings->programs)
            if (program->codebase % FOLDS != fold) add_rows(&rows, program, &weights);
        if (!rows.count) break;
        RegressionProblem problem = {rows.count,   TERM_COUNT, rows.values,
                                     rows.targets, rows.trust, .ridge = DOUBT * DOUBT};
        const double *logs = regress(&problem, &scratch).coefficients + 1;
        for (CostTerm term = 0; term < TERM_COUNT; term++)
            weights.of[term] = sqrt(weights.of[term] * nominal_weights.of[term] * exact_exp(logs[term]));
    }
    arena_release(&scratch);
    // The times give only the ratios of the weights. A cycle of stall is the unit.
    double unit = weights.of[TERM_stalls];
    for (CostTerm term = 0; term < TERM_COUNT; term++) weights.of[term] /= unit;
    return weights;
}

// ---- Reporting

// What a build's time is over the base's, in logarithms.
static double measured_change(const TimedProgram *program, const Timing *build) {
    return build->log_time - program->builds.items[0].log_time;
}

// Twice the root mean square of the controls.
static double noise_of(const Timings *timings) {
    double squares = 0, count = 0;
    for_each(program, timings->programs)
        for_each(build, program->builds)
            if (!strcmp(build->variant, CONTROL_VARIANT)) squares += pow(measured_change(program, build), 2), count++;
    return 2 * sqrt(squares / MAX(count, 1));
}

// Other levels differ from the base by so much that they are easy to rank.
static bool is_other_level(const Timing *build) { return strstr(build->variant, "level="); }

// `weights` has those for each fold.
static void print_agreement(const Timings *timings, const CostTerms *weights, bool with_levels, FILE *out) {
    double *measured = arena_array(timings->arena, double, timings->build_count);
    double *estimated = arena_array(timings->arena, double, timings->build_count);
    double *errors = arena_array(timings->arena, double, timings->build_count), noise = noise_of(timings), agreeing = 0;
    uint32_t count = 0;
    for_each(program, timings->programs) {
        const CostTerms *own = &weights[program->codebase % FOLDS];
        for_each(build, program->builds) {
            double change = measured_change(program, build);
            if (fabs(change) <= noise || !strcmp(build->variant, CONTROL_VARIANT) ||
                (is_other_level(build) && !with_levels))
                continue;
            double error = error_of(build, own) - error_of(program->builds.items, own);
            measured[count] = change, estimated[count] = change - error, errors[count] = fabs(error);
            agreeing += change * estimated[count++] > 0;
        }
    }
    fprintf(out, " %-12s %6u", with_levels ? "all" : "-O2 alone", count);
    if (count > 2)
        fprintf(out, " %17.2f %9.0f%% %12.1f%%", rank_correlation(measured, estimated, count), 100 * agreeing / count,
                100 * median_of(errors, count));
    fputc('\n', out);
}

static void print_report(const Timings *timings, const CostTerms *fitted, FILE *out) {
    fprintf(out, "%u builds of %u programs from %u code bases. A change of over %.1f%% is beyond the noise.\n\n",
            timings->build_count, timings->programs.count, timings->codebase_count, 100 * noise_of(timings));
    fprintf(out, "%-14s %8s %8s\n", "term", "nominal", "fitted");
    for (CostTerm term = 0; term < TERM_COUNT; term++)
        fprintf(out, "%-14s %8.3g %8.3g\n", term_names[term], nominal_weights.of[term], fitted->of[term]);

    static const char *const names[] = {"instructions", "nominal", "held out"};
    CostTerms weights[COUNT_OF(names)][FOLDS];
    for (uint32_t fold = 0; fold < FOLDS; fold++) {
        weights[0][fold] = (CostTerms){{[TERM_slots] = 1, [TERM_branches] = 1}};
        weights[1][fold] = nominal_weights;
        weights[2][fold] = fit_without(timings, fold);
    }
    fprintf(out, "\n%-14s %-12s %6s %17s %10s %13s\n", "weights", "variants", "builds", "rank correlation", "same sign",
            "median error");
    for (uint32_t i = 0; i < 2 * COUNT_OF(names); i++) {
        fprintf(out, "%-14s", names[i / 2]);
        print_agreement(timings, weights[i / 2], i % 2 == 0, out);
    }
}

void fit_weights(const char *path, FILE *weights, FILE *report, Arena *arena) {
    Timings timings = read_timings(path, arena);
    CostTerms fitted = fit_without(&timings, NO_FOLD);
    if (weights) fputs("term,cycles\n", weights);
    for (CostTerm term = 0; term < TERM_COUNT && weights; term++)
        fprintf(weights, "%s,%.3g\n", term_names[term], fitted.of[term]);
    if (weights != report) print_report(&timings, &fitted, report);
}
