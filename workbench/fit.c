// `minicc fit`: a regression on the columns of any table, as a statistics course does it. This file turns the table
// into observations, holds some of them out, fits the rest, and predicts.
#include "ml/fit/fit.h"
#include "workbench/commands.h"

#include "driver/command.h"
#include "ml/numeric.h"
#include "ml/statistics.h"
#include "support/fatal.h"
#include "support/file.h"
#include "support/lines.h"
#include "support/random.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_FOLDS = 1000, MOST_VALUES = 100000000 };

static const CommandOption fit_options[] = {
    {"--test", "SHARE", "score on this share of the rows, such as 0.2, and fit on the rest; --seed picks them"},
    {"--folds", "N", "score every row with a fit that has not seen it, holding out N parts in turn"},
    {"--group", "COLUMN", "hold out together the rows that have the same text here; groups count alike in the scores"},
    {"--weights", "COLUMN", "how much each row counts in the fit; a function of a column will do, as in I(size^-1)"},
    {"--ratio-to", "COLUMN", "the baselines divide this column by its mean or median ratio to the response"},
    {"--predict", "NEW.csv", "print these rows with a prediction for each"},
    {"--predictions", "FILE.csv", "write them here; without --predict, write the rows that were scored"},
    {"--plot", "FILE.svg", "draw the rows and the fit"},
    {"--log-axes", NULL, "give the plot of a linear regression logarithmic axes"},
    {0},
};

// ---- Observations

// Null if there is no such option.
static double *evaluate_option(const Study *study, const char *text) {
    if (!text) return NULL;
    Variable variable = parse_variable(study->arena, text);
    return evaluate_variable(study->arena, &variable, &study->table);
}

static void check_observation(const Study *study, const Observation *each) {
    const char *path = study->table.path, *response = study->formula.response.name;
    uint32_t line = each->row->line;
    if (study->is_logistic && (each->target < 0 || each->target > each->trials))
        fatal_at(path, line,
                 "in row %u, column '%s' holds %g; a logistic response is from 0 to 1, or two counts that are not "
                 "negative, as in cbind(yes, no)",
                 line, each->target < 0 || !study->formula.failures.name ? response : study->formula.failures.name,
                 each->target < 0 || !study->formula.failures.name ? each->target : each->trials - each->target);
    if (each->weight < 0) fatal_at(path, line, "in row %u, the weight is negative", line);
    if (study->size_column && !(each->size > 0 && undo_transform(&study->formula.response, each->target) > 0))
        fatal_at(path, line, "in row %u, '%s' and '%s' must both be positive to have a ratio", line, study->size_column,
                 study->formula.response.column);
}

static void assign_groups(Study *study) {
    int column = study->group_column ? csv_column(&study->table, study->group_column) : NO_COLUMN;
    Map groups = {0}; // by the hash of the cell: the group, plus one
    for_each(each, study->observations) {
        uint64_t unnamed = 0, *group = &unnamed;
        if (column != NO_COLUMN) group = map_place(study->arena, &groups, mix_text(0, each->row->cells[column]) >> 1);
        if (!*group) *group = ++study->group_count;
        each->group = (uint32_t)*group - 1;
    }
}

// Rows with a missing cell, no trials or no weight are left out.
static void observe(Study *study, const char *weight_column) {
    const Formula *formula = &study->formula;
    const CsvTable *table = &study->table;
    size_t width = formula->terms.count;
    if (!width) usage_error("the formula '%s' has no terms", formula->text);
    if (width * table->rows.count > MOST_VALUES)
        fatal("the rows times the terms are past the limit of %d", MOST_VALUES);
    const double *responses = evaluate_variable(study->arena, &formula->response, table);
    const double *failures = formula->failures.name ? evaluate_variable(study->arena, &formula->failures, table) : NULL;
    const double *values = evaluate_terms(study->arena, formula->terms, table);
    const double *weights = evaluate_option(study, weight_column), *sizes = evaluate_option(study, study->size_column);
    for (size_t i = 0; i < table->rows.count; i++) {
        Observation each = {&table->rows.items[i],
                            values + i * width,
                            responses[i],
                            .trials = failures ? responses[i] + failures[i] : 1,
                            .weight = weights ? weights[i] : 1,
                            .size = sizes ? sizes[i] : 1};
        double sum = each.target + each.trials + each.weight + each.size;
        for (size_t j = 0; j < width; j++) sum += each.terms[j];
        if (isnan(sum)) continue;
        check_observation(study, &each);
        each.weight *= each.trials;
        if (each.weight == 0) continue;
        each.target /= each.trials;
        vec_push(study->arena, &study->observations, each);
    }
    if (!study->observations.count) fatal("%s has no row with all the columns of the formula", table->path);
    assign_groups(study);
}

// ---- Holding out

static uint32_t count_test_groups(const char *text, uint32_t group_count) {
    double share;
    if (!parse_number(text, &share) || share <= 0 || share >= 1)
        usage_error("--test takes a share between 0 and 1, such as 0.2, not '%s'", text);
    return (uint32_t)clamp(round(share * group_count), 1, group_count - 1);
}

static void assign_folds(Study *study, const CommandLine *line) {
    const char *test = option_value(line, "--test");
    uint32_t count = study->group_count, *places = arena_array(study->arena, uint32_t, count);
    study->fold_count = test ? 1 : (uint32_t)MIN(option_number(line, "--folds", 0, 2, MOST_FOLDS), count);
    if (!study->fold_count) return;
    if (count < 2)
        fatal("%s has only one %s, so none can be held out", study->table.path, study->group_column ? "group" : "row");
    uint32_t held_out = test ? count_test_groups(test, count) : count;
    for (uint32_t i = 0; i < count; i++) places[i] = i;
    random_shuffle(&(Random){line->options.seed}, places, count);
    for_each(each, study->observations)
        each->fold = places[each->group] < held_out ? 1 + places[each->group] % study->fold_count : NEVER_HELD_OUT;
}

static bool is_held_out(const Observation *each, uint32_t fold) { return fold != NEVER_HELD_OUT && each->fold == fold; }

static RegressionProblem training_rows(const Study *study, uint32_t fold, Arena *arena) {
    size_t width = study->formula.terms.count, most = study->observations.count, count = 0;
    double *values = arena_array(arena, double, most *width);
    double *targets = arena_array(arena, double, most), *weights = arena_array(arena, double, most);
    for_each(each, study->observations) {
        if (is_held_out(each, fold)) continue;
        memcpy(values + count * width, each->terms, width * sizeof *values);
        targets[count] = each->target;
        weights[count++] = each->weight;
    }
    return (RegressionProblem){(uint32_t)count, (uint32_t)width,    values, targets, weights,
                               false,           study->is_logistic, 0};
}

// ---- Predicting

static double predict(const Study *study, const Inference *inference, const double *terms) {
    double sum = 0;
    for (uint32_t i = 0; i < study->formula.terms.count; i++) sum += inference->columns[i].coefficient * terms[i];
    return study->is_logistic && !isnan(sum) ? logistic(sum) : sum;
}

// The baselines know only the training rows' responses or, under --ratio-to, their ratios.
// The median of outcomes that are 0 or 1 is the commoner one.
static void find_baselines(const Study *study, uint32_t fold, double baselines[PREDICTOR_COUNT], Arena *arena) {
    double *values = arena_array(arena, double, study->observations.count), sum = 0, trials = 0;
    uint32_t count = 0;
    for_each(each, study->observations) {
        if (is_held_out(each, fold)) continue;
        values[count] =
            study->size_column ? each->size / undo_transform(&study->formula.response, each->target) : each->target;
        sum += each->trials * values[count++];
        trials += each->trials;
    }
    baselines[BY_MEAN] = sum / trials;
    baselines[BY_MEDIAN] = study->is_logistic ? round(sum / trials) : median_of(values, count);
}

// Predicts the rows of one fold, and those that are never held out.
static void predict_fold(Study *study, uint32_t fold, const Inference *inference, Arena *arena) {
    double baselines[PREDICTOR_COUNT];
    find_baselines(study, fold, baselines, arena);
    for_each(each, study->observations) {
        if (each->fold != fold && each->fold != NEVER_HELD_OUT) continue;
        each->predicted[BY_MODEL] = predict(study, inference, each->terms);
        for (Predictor by = BY_MEAN; by < PREDICTOR_COUNT; by++)
            each->predicted[by] = study->size_column
                                      ? apply_transform(&study->formula.response, each->size / baselines[by])
                                      : baselines[by];
    }
}

static void fit_study(Study *study) {
    uint32_t shown_fold = study->fold_count == 1 ? 1 : NEVER_HELD_OUT;
    study->problem = training_rows(study, shown_fold, study->arena);
    study->inference = infer(&study->problem, study->arena);
    predict_fold(study, shown_fold, &study->inference, study->arena);
    for (uint32_t fold = shown_fold + 1; fold <= study->fold_count; fold++) {
        Arena scratch = {0};
        RegressionProblem problem = training_rows(study, fold, &scratch);
        Inference inference = infer(&problem, &scratch);
        predict_fold(study, fold, &inference, &scratch);
        arena_release(&scratch);
    }
}

static void write_heading(CsvWriter *writer, const CsvTable *table) {
    for (uint32_t i = 0; i < table->column_count; i++) csv_put_text(writer, table->header.cells[i]);
    Arena scratch = {0};
    const char *name = "predicted";
    for (int copy = 2; csv_find_column(table, name) != NO_COLUMN; copy++)
        name = arena_format(&scratch, "predicted%d", copy);
    csv_put_text(writer, name);
    csv_end_row(writer);
    arena_release(&scratch);
}

// A prediction for log(y) is written as one for y.
static void write_prediction(CsvWriter *writer, const Study *study, const CsvTable *table, const CsvRow *row,
                             double value) {
    for (int i = 0; i < (int)table->column_count; i++) csv_copy_cell(writer, table, row, i);
    csv_put_number(writer,
                   study->is_logistic || isnan(value) ? value : undo_transform(&study->formula.response, value));
    csv_end_row(writer);
}

static void write_scored_rows(const Study *study, FILE *out) {
    CsvWriter writer = {.out = out};
    write_heading(&writer, &study->table);
    for_each(each, study->observations)
        if (is_scored(study, each))
            write_prediction(&writer, study, &study->table, each->row, each->predicted[BY_MODEL]);
}

typedef struct {
    CsvTable table;
    const double *values;
} NewRows;

static NewRows read_new_rows(const Study *study, const char *path) {
    const Term *last = &vec_last(study->formula.terms);
    if (!last->variables.count) usage_error("--predict needs a formula that has a column on its right");
    NewRows rows = {.table = csv_read(study->arena, path, last->variables.items[0].column)};
    rows.values = evaluate_terms(study->arena, study->formula.terms, &rows.table);
    return rows;
}

static void write_new_rows(const Study *study, const NewRows *rows, FILE *out) {
    CsvWriter writer = {.out = out};
    write_heading(&writer, &rows->table);
    for (size_t i = 0; i < rows->table.rows.count; i++)
        write_prediction(&writer, study, &rows->table, &rows->table.rows.items[i],
                         predict(study, &study->inference, rows->values + i * study->formula.terms.count));
}

// ---- The command

static void check_outputs(const CommandLine *line, const char *data) {
    const char *new_rows = option_value(line, "--predict");
    const char *outputs[] = {line->options.output, option_value(line, "--predictions"), option_value(line, "--plot")};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        refuse_overwriting(outputs[i], data);
        if (new_rows) refuse_overwriting(outputs[i], new_rows);
    }
    refuse_shared_outputs(outputs, COUNT_OF(outputs));
}

static Study plan_study(const CommandLine *line) {
    if (line->operands.count != 3)
        usage_error("usage: minicc fit %s, with the formula in quotes", line->command->usage);
    const char *method = line->operands.items[0], *formula = line->operands.items[1], *path = line->operands.items[2];
    Study study = {line->arena, .is_logistic = !strcmp(method, "logistic"),
                   .group_column = option_value(line, "--group"), .size_column = option_value(line, "--ratio-to")};
    if (!study.is_logistic && strcmp(method, "linear") != 0)
        usage_error("the method is linear or logistic, not '%s'", method);
    study.formula = parse_formula(line->arena, formula, NULL);
    if (study.formula.failures.name && !study.is_logistic) usage_error("cbind is for a logistic regression");
    if (study.is_logistic && (study.size_column || option_value(line, "--log-axes")))
        usage_error("--ratio-to and --log-axes are for a linear regression");
    if (option_value(line, "--test") && option_value(line, "--folds")) usage_error("give --test or --folds, not both");
    if (option_value(line, "--log-axes") && !option_value(line, "--plot")) usage_error("--log-axes needs --plot");
    check_outputs(line, path);
    study.table = csv_read(line->arena, path, study.formula.response.column);
    study.formula = parse_formula(line->arena, formula, &study.table);
    return study;
}

static int run(CommandLine *line) {
    Study study = plan_study(line);
    observe(&study, option_value(line, "--weights"));
    assign_folds(&study, line);
    const char *new_path = option_value(line, "--predict");
    NewRows new_rows = new_path ? read_new_rows(&study, new_path) : (NewRows){0};
    fit_study(&study);

    Output summary = output_open(line->options.output ? line->options.output : "-");
    Output predictions = open_if_named(option_value(line, "--predictions"));
    Output plot = open_if_named(option_value(line, "--plot"));
    bool is_stdout_taken = predictions.stream == stdout || plot.stream == stdout;
    print_study(&study, summary.stream == stdout && is_stdout_taken ? stderr : summary.stream);
    if (new_path && !predictions.stream) fputc('\n', summary.stream);
    if (new_path)
        write_new_rows(&study, &new_rows, predictions.stream ? predictions.stream : summary.stream);
    else if (predictions.stream)
        write_scored_rows(&study, predictions.stream);
    if (plot.stream) plot_study(&study, option_value(line, "--log-axes"), plot.stream);
    if (plot.stream) output_commit(&plot);
    if (predictions.stream) output_commit(&predictions);
    output_commit(&summary);
    return EXIT_SUCCESS;
}

static void print_notes(FILE *out) {
    static const char *const notations[][2] = {
        {"a:b", "the product of two columns"},
        {"a*b", "a + b + a:b; parentheses group, as in (a + b)*c"},
        {"log(a), log1p(a), sqrt(a)", "functions of a column, on either side"},
        {"I(a^2)", "a power"},
        {".", "every other column of numbers"},
        {"- a", "without this term; '- 1' drops the intercept"},
        {"`a b`", "a name with blanks or signs in it"},
        {"cbind(yes, no)", "two counts as a logistic response, which is otherwise from 0 to 1"},
    };
    fputs("\nIn a formula:\n", out);
    for (size_t i = 0; i < COUNT_OF(notations); i++) print_option_help(notations[i][0], NULL, notations[i][1], out);
}

const Command fit_command = {
    .name = "fit",
    .usage = "linear|logistic 'y ~ a + b' DATA.csv",
    .summary = "fit a regression, and print its summary table",
    .example = "minicc fit logistic 'cbind(taken, not_taken) ~ back_edge + eq_zero*is_zero' branches.csv --test 0.2",
    .options = fit_options,
    .print_notes = print_notes,
    .run = run,
};
