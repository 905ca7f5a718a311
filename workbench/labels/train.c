// `minicc train`: fits a model to data sets, and first measures it on code bases that it is not shown.
#include "ml/train.h"
#include "driver/command.h"
#include "driver/compiler.h"
#include "ml/report.h"
#include "support/fatal.h"
#include "workbench/commands.h"
#include "workbench/measure/kinds.h"

#include <stdlib.h>

enum { DEFAULT_FOLDS = 10, DEFAULT_CHOICES = 5, DEFAULT_MISSES = 5, MOST_SIZE = 1000, MOST_MISSES = 1000 };

static const CommandOption train_options[] = {
    {"--learner", "NAME", "one of those below (default: blend; for switch, logistic), or all to keep the best"},
    {"--size", "SIZE", "trees, hidden units, neighbours or components"},
    {"--depth", "DEPTH", "levels in a tree"},
    {"--features", "A,B,...", "use only these features or sets of features"},
    {"--without", "A,B,...", "leave these out"},
    {"--choices", "N", "for order: how many orders the covering set holds (default: 5)"},
    {"--plain-weights", NULL, "weigh a row by the time at stake, not by its square root; for models with few weights"},
    {"--folds", "N", "groups of code bases to hold out in turn (default: 10); 1 holds nothing out"},
    {"--fold-models", "FOLDER", "also write the model of each fold, for 'minicc ablate --held-out'"},
    {"--test", "FILE", "also judge the finished model on these rows, which it does not learn from"},
    {"--misses", "N", "how many of the heaviest misses to list (default: 5)"},
    {"--show", "FILE.model", "print a model for people to read, and train nothing"},
    {0},
};

static void print_notes(FILE *out) {
    fputs("\nLearners:\n", out);
    for (int i = 0; i < LEARNER_COUNT; i++) print_option_help(learners[i]->name, NULL, learners[i]->summary, out);
    print_kinds(out);
}

// ---- Recipes

static const Learner *find_learner(const char *name) {
    const char *names[LEARNER_COUNT];
    for (int i = 0; i < LEARNER_COUNT; i++) names[i] = learners[i]->name;
    return learners[choose_name("learner", name, WORDS_IN(names))];
}

static IndexVec choose_inputs(const DataSet *data, const char *only, const char *without, Arena *arena) {
    bool is_used[MAX_INPUTS];
    memset(is_used, !only, sizeof is_used);
    mark_features(data->kind, only, true, is_used);
    mark_features(data->kind, without, false, is_used);
    IndexVec inputs = {0};
    for (uint32_t i = 0; i < data->inputs.count; i++)
        if (is_used[find_feature(data->kind, data->inputs.items[i], 0)]) vec_push(arena, &inputs, i);
    return inputs;
}

typedef Vec(Recipe) RecipeVec;

// First come the baselines, a logistic regression on each of the kind's small sets of features.
static RecipeVec list_recipes(const CommandLine *line, const DataSet *data, uint32_t *baseline_count) {
    Recipe recipe = {.learner = &logistic_learner,
                     .settings = {line->options.seed, (uint32_t)option_number(line, "--size", 0, 1, MOST_SIZE),
                                  (uint32_t)option_number(line, "--depth", 0, 1, MAX_TREE_DEPTH)},
                     .choice_limit = (uint32_t)option_number(line, "--choices", DEFAULT_CHOICES, 2, MAX_CHOICES),
                     .fold_count = (uint32_t)MIN(option_number(line, "--folds", DEFAULT_FOLDS, 1, UINT32_MAX),
                                                 data->codebases.count)};
    RecipeVec recipes = {0};
    for (const FeatureSet *set = data->kind->feature_sets; set && set->name; set++) {
        recipe.label = set->name;
        recipe.inputs = choose_inputs(data, set->name, NULL, line->arena);
        if (set->is_baseline && recipe.inputs.count) vec_push(line->arena, &recipes, recipe);
    }
    *baseline_count = recipes.count;

    recipe.inputs = choose_inputs(data, option_value(line, "--features"), option_value(line, "--without"), line->arena);
    if (!recipe.inputs.count) usage_error("no features are left to learn from");
    const char *name = option_value(line, "--learner");
    bool is_all = name && !strcmp(name, "all");
    // The blend's straight line suits chances near one half, and most shares are far smaller.
    const Learner *usual = data->kind->uses_shares ? &logistic_learner : &blend_learner;
    for (int i = 0; i < (is_all ? LEARNER_COUNT : 1); i++) {
        recipe.learner = is_all ? learners[i] : name ? find_learner(name) : usual;
        recipe.label = recipe.learner->name;
        vec_push(line->arena, &recipes, recipe);
    }
    return recipes;
}

// ---- Training

static void write_fold_models(const char *folder, const Validation *validation, Arena *arena) {
    make_folder(folder);
    for (uint32_t fold = 0; validation->recipe->fold_count > 1 && fold < validation->recipe->fold_count; fold++) {
        const Model *model = validation->fold_models[fold];
        Output output = output_open(fold_model_path(arena, folder, model->kind, model->goal, fold));
        write_model(model, output.stream);
        output_commit(&output);
    }
}

static void print_heading(const DataSet *data, const char *setting, FILE *out) {
    fprintf(out, "%s: %u rows from %u programs in %u code bases; %u duplicates dropped\n", data->kind->name,
            data->samples.count, data->programs.count, data->codebases.count, data->duplicates);
    if (data->kind->uses_shares)
        fputs("Bits of surprise at the arm that an executed switch takes", out);
    else if (data->kind->uses_probability)
        fputs("Executed branches that go against the prediction, in percent", out);
    else
        fprintf(out, "Cost for %s, in percent of the hand rule's", goal_names[data->goal]);
    fprintf(out, ", %s:\n\n", setting);
}

static Model *finish_model(const DataSet *data, const Validation *validation, Arena *arena) {
    Model *model = fit_model(data, validation->recipe, NO_FOLD, arena);
    model->margin = validation->margin;
    return model;
}

// The test data choose nothing: the learner and the margin are those that cross-validation has found.
static void report_test(const DataSet *data, const DataSet *test, Report report, Arena *arena, FILE *out) {
    for_each(codebase, test->codebases)
        if (has_word(WORDS_OF(data->codebases), *codebase))
            warning("the code base '%s' is in the training data too, which flatters the model", *codebase);
    Validation *tests = arena_array(arena, Validation, report.count);
    for (uint32_t i = 0; i < report.count; i++) {
        const Validation *validation = &report.validations[i];
        const Model *model = i == report.chosen ? report.model : finish_model(data, validation, arena);
        tests[i] = validate_on(test, validation->recipe, model, arena);
    }
    report.validations = tests;
    fputc('\n', out);
    print_heading(test, "on the test data", out);
    print_report(test, &report, arena, out);
}

static void train(const CommandLine *line, const DataSet *data, const DataSet *test, Output *output) {
    Arena *arena = line->arena;
    Report report = {.misses = (uint32_t)option_number(line, "--misses", DEFAULT_MISSES, 0, MOST_MISSES)};
    RecipeVec recipes = list_recipes(line, data, &report.chosen);
    Validation *validations = arena_array(arena, Validation, recipes.count);
    for (uint32_t i = 0; i < recipes.count; i++) {
        fprintf(stderr, "train %s: %s ", data->kind->name, recipes.items[i].label);
        validations[i] = cross_validate(data, &recipes.items[i], stderr, arena);
        fputc('\n', stderr);
        if (i > report.chosen &&
            mean_result(data, &validations[i], arena) < mean_result(data, &validations[report.chosen], arena))
            report.chosen = i;
    }
    const Validation *best = &validations[report.chosen];
    report.validations = validations, report.count = recipes.count, report.model = finish_model(data, best, arena);
    if (output->stream) write_model(report.model, output->stream);
    if (option_value(line, "--fold-models")) write_fold_models(option_value(line, "--fold-models"), best, arena);

    FILE *out = output->stream == stdout ? stderr : stdout;
    uint32_t folds = best->recipe->fold_count;
    print_heading(data,
                  folds > 1 ? arena_format(arena, "held out by code base in %u folds", folds)
                            : "on the training data itself, which flatters the model",
                  out);
    print_report(data, &report, arena, out);
    if (test) report_test(data, test, report, arena, out);
}

static int run(CommandLine *line) {
    if (option_value(line, "--show")) {
        if (line->operands.count || line->options.output) usage_error("--show takes one model and nothing else");
        const Model *model = read_model(line->arena, option_value(line, "--show"));
        show_model(model, find_kind(decision_kinds, decision_kind_count, model->kind), stdout);
        return EXIT_SUCCESS;
    }
    const DecisionKind *kind = kind_named(take_operand(line));
    check_files(line);
    const char *test_path = option_value(line, "--test");
    if (test_path) refuse_overwriting(line->options.output, test_path);
    Output output = open_if_named(line->options.output);
    DataSet data = read_data_set(line->arena, kind, line->operands);
    data.has_plain_weights = option_value(line, "--plain-weights");
    DataSet test = test_path ? read_test_set(line->arena, &data, (StringVec){&test_path, 1, 1}) : (DataSet){0};
    train(line, &data, test_path ? &test : NULL, &output);
    if (output.stream) output_commit(&output);
    return EXIT_SUCCESS;
}

const Command train_command = {
    .name = "train",
    .usage = "KIND DATA.csv... [-o FILE.model]",
    .summary = "fit a model to collected labels, and cross-validate it",
    .example = "minicc train branch branches.csv -o my.model",
    .options = train_options,
    .print_notes = print_notes,
    .run = run,
};
