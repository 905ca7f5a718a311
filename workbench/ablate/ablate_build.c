// Builds one variant of a program and takes the measures that need no clock. The compiler runs in a child process, so
// that one that crashes or hangs under some policy spoils only that variant.
//
// Each step compiles the program anew, to the same optimized IR, and is taken only if its results are wanted:
//
//     compile_build   as a user would, for the clock
//     survey_build    under observers: bytes, decisions, schedules and predictions
//     count_build     with probes; it is run, and its code is priced by the cost model
#include "workbench/ablate/ablate.h"

#include "backend/schedule/schedule.h"
#include "ml/policy.h"
#include "support/fatal.h"
#include "workbench/labels/labels.h"
#include "workbench/measure/count.h"
#include "workbench/measure/kinds.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { HOT_ONE_IN = 10 };

// ---- The variant's options

static Policy *policies_of(const CompileOptions *options) {
    DeciderOptions request = decider_options(options);
    return choose_policies(&request, options->arena);
}

// The model of the first fold that has not seen the code base; null if the folder has none for this kind.
static const char *find_held_out_model(const char *folder, const DecisionKind *kind, Goal goal, const Program *program,
                                       Arena *arena) {
    for (uint32_t fold = 0;; fold++) {
        const char *path = fold_model_path(arena, folder, kind->name, goal, fold);
        if (access(path, F_OK) != 0) return NULL;
        Words seen = read_model(arena, path)->codebases;
        if (!has_word(seen, program->codebase)) return path;
    }
}

static void use_held_out_models(Build *build, const char *folder) {
    CompileOptions *options = &build->options;
    if (access(folder, R_OK) != 0) fatal("cannot read the folder '%s'", folder);
    const Policy *policies = policies_of(options);
    for (const Policy *policy = policies; policy < policies + decision_kind_count; policy++) {
        if (!policy->is_embedded) continue;
        const char *path = find_held_out_model(folder, policy->kind, goal_of_labels(policy->kind, options),
                                               build->program, options->arena);
        if (path)
            vec_push(options->arena, &options->policies,
                     arena_format(options->arena, "%s=%s%s", policy->kind->name,
                                  policy->type == POLICY_INVERTED ? INVERTED_PREFIX : "", path));
    }
}

static double has_seen_codebase(const CompileOptions *options, const Program *program) {
    const Policy *policies = policies_of(options);
    double has_seen = 0;
    for (const Policy *policy = policies; policy < policies + decision_kind_count; policy++) {
        const Model *model = policy->binding.model;
        if (model && has_word(model->codebases, program->codebase)) return 1;
        if (model && !model->codebases.count) has_seen = NAN;
    }
    return has_seen;
}

// Other reported costs are those of choices along the best path, whose sites a real build does not meet.
bool has_oracle(const DecisionKind *kind) {
    return kind->uses_probability ? !kind->part_of : kind->for_speed != LABEL_REPORTED;
}

static void force_cheapest_labels(Build *build, const DecisionKind *kind) {
    StringVec list = choices_to_measure(kind, &build->options);
    Words choices = {list.items, list.count};
    DataRowVec rows = label_program(build->campaign, build->program, kind, choices);
    for_each(row, rows) {
        uint32_t best = find_word(choices, row->hand.text);
        for (uint32_t choice = 0; choice < choices.count; choice++)
            if (row->costs[choice] < row->costs[best]) best = choice;
        ForcedAnswer cheapest = {.kind = kind, .site = site_key(kind->name, row->site)};
        parse_choice(kind, choices.items[best], &cheapest.answer);
        force_answer(&build->forced, cheapest, build->options.arena);
    }
}

// The oracle of a probability is a real profile. That of another kind is the cheapest label at each site.
static void consult_oracles(Build *build, const char *profile) {
    for (const DecisionKind *const *kind = decision_kinds; kind < decision_kinds + decision_kind_count; kind++) {
        if (!has_oracle(*kind) || (build->variant->kind && build->variant->kind != *kind)) continue;
        if ((*kind)->uses_probability)
            build->options.uses_profile = true, build->options.profile_path = profile;
        else
            force_cheapest_labels(build, *kind);
    }
}

static void hide_features(Build *build) {
    Policy *policy = policies_of(&build->options);
    while (policy->kind != build->variant->kind) policy++;
    bool *is_hidden = arena_array(build->options.arena, bool, MAX_INPUTS);
    mark_features(policy->kind, build->variant->hidden, true, is_hidden);
    policy->is_hidden = is_hidden;
    build->forced.policy = policy;
}

void prepare_build(Build *build, uint32_t seed, const char *profile) {
    CompileOptions base = options_for_program(build->campaign, build->program);
    build->options = options_for_variant(&base, build->variant, build->program->sources);
    build->options.seed += seed;
    build->executable = temporary_file("");
    for (int i = 0; i < MEASURE_COUNT; i++) build->measures[i] = NAN;
    const char *folds = option_value(build->campaign->line, "--held-out");
    if (folds) use_held_out_models(build, folds);
    if (build->variant->is_oracle) consult_oracles(build, profile);
    if (build->variant->hidden) hide_features(build);
    build->trained = has_seen_codebase(&build->options, build->program);
}

// ---- Compiling

static Compiler *start_compiler(const Build *build) {
    Compiler *compiler = compiler_new(&build->options);
    decider_force(compiler->decider, &build->forced);
    return compiler;
}

static void compile_in_child(Build *build, void (*step)(void *context), void *context) {
    if (build->fault) return;
    ProcessResult ending = call_in_child(step, context, build->campaign->time_limit);
    if (process_succeeded(&ending)) return;
    build->fault = arena_format(build->options.arena, "could not be built: the compiler %s",
                                describe_ending(&ending, build->options.arena));
}

// Reading a model file is not part of compiling, and nor is the linker's time.
static void make_executable(void *context) {
    Build *build = context;
    Compiler *compiler = start_compiler(build);
    clock_t start = clock();
    if (!build_executable(compiler, build->executable)) exit(EXIT_ERROR);
    build->compile_seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
}

void compile_build(Build *build) { compile_in_child(build, make_executable, build); }

// ---- Surveying

typedef struct {
    Build *build;
    const char *profile;              // or null
    double scheduled, best_scheduled; // the costs of small regions
} Survey;

static void count_decision(const Event *event, void *context) {
    Build *build = context;
    const Verdict *verdict = event->verdict;
    if (build->variant->kind && build->variant->kind != verdict->question.kind) return;
    build->asked++;
    build->answered += strcmp(verdict->policy, policy_names[POLICY_HAND]) != 0;
}

static void add_schedule(const MFunction *mf, const Region *region, void *context) {
    Survey *survey = context;
    uint32_t order[LARGEST_REGION];
    Machine end = choose_order(mf, region, order);
    survey->scheduled += best_completion(region, &end, INFINITY);
    survey->best_scheduled += best_completion(region, &(Machine){0}, INFINITY);
}

static void tally_schedules(const Event *event, void *survey) {
    if (!strcmp(event->step, "schedule")) visit_regions(event->machine, LARGEST_SEARCHED_REGION, add_schedule, survey);
}

static double percent(double part, double whole) { return whole > 0 ? 100 * part / whole : NAN; }

static void measure_schedules(Survey *survey, const OptimizedProgram *program, BackendOptions backend) {
    backend.observer = &(Observer){EVENT_BEFORE_STEP, tally_schedules, survey};
    price_program(program, &backend);
    double excess = survey->scheduled - survey->best_scheduled;
    survey->build->measures[MEASURE_schedule_gap] = excess > 0 ? percent(excess, survey->best_scheduled) : 0;
}

typedef struct {
    const Compiler *compiler;
    double branches, branches_missed, switches, switches_missed;
} Misses;

// A branch is guessed to go its likelier way, and a switch to its likeliest arm. Ways that tie share the guess.
static void count_miss(const Event *event, void *context) {
    Misses *misses = context;
    const KnownCosts *known = event->costs;
    double runs = known->rows->costs[0] + known->rows->costs[1];
    bool is_switch = known->kind->uses_shares;
    double highest = -1, hits = 0, ties = 1;
    for (const CostRow *row = known->rows; row < known->rows + known->count; row++) {
        double chance = row->costs[1] / runs;
        if (!misses->compiler->options->uses_profile)
            chance =
                decide(misses->compiler->decider, known->kind, known->site, row->features, ALL_CHOICES).probability;
        for (uint32_t way = 0; way < (is_switch ? 1 : 2); way++) {
            if (way) chance = 1 - chance;
            if (chance > highest) highest = chance, hits = ties = 0;
            if (chance == highest) hits += row->costs[!way], ties++;
        }
    }
    *(is_switch ? &misses->switches : &misses->branches) += runs;
    *(is_switch ? &misses->switches_missed : &misses->branches_missed) += runs - hits / ties;
}

static void measure_misses(Build *build, const char *profile) {
    Compiler *compiler = start_compiler(build);
    Misses misses = {.compiler = compiler};
    observe_profile(compiler, build->program, profile, (Observer){EVENT_COSTS, count_miss, &misses});
    build->measures[MEASURE_missed] = percent(misses.branches_missed, misses.branches);
    build->measures[MEASURE_switch_missed] = percent(misses.switches_missed, misses.switches);
}

static void take_survey(void *context) {
    Survey *survey = context;
    Build *build = survey->build;
    Compiler *compiler = start_compiler(build);
    if (build->variant->policy) compiler->observer = (Observer){EVENT_DECISION, count_decision, build};
    OptimizedProgram program = optimize_program(compiler, build->program->sources);
    FunctionCost cost = price_program(&program, &compiler->backend);
    compiler->observer = (Observer){0};
    build->measures[MEASURE_bytes] = (double)cost.bytes;
    if (survey->profile) build->measures[MEASURE_allocator_work] = (double)cost.allocator_work;
    if (survey->profile) measure_schedules(survey, &program, compiler->backend);
    free_program(&program);
    if (survey->profile) measure_misses(build, survey->profile);
}

void survey_build(Build *build, const char *profile) {
    compile_in_child(build, take_survey, &(Survey){.build = build, .profile = profile});
}

// ---- Counting

typedef struct {
    double estimated, counted; // how often the block runs
} BlockRuns;

typedef Vec(BlockRuns) BlockRunsVec;

static int by_estimate(const void *a, const void *b) {
    const BlockRuns *x = a, *y = b;
    return x->estimated != y->estimated ? THREE_WAY(y->estimated, x->estimated) : THREE_WAY(x->counted, y->counted);
}

static double runs_of_hottest(BlockRunsVec blocks) {
    double runs = 0;
    vec_sort(blocks, by_estimate);
    for (uint32_t i = 0; i * HOT_ONE_IN < blocks.count; i++) runs += blocks.items[i].counted;
    return runs;
}

// Wall's weight matching.
static double percent_hot_found(CountedRun *run) {
    BlockRunsVec blocks = {0};
    for_each(function, run->functions)
        for_each_pointer(block, function->code.blocks)
            vec_push(&run->arena, &blocks,
                     (BlockRuns){function->expected_calls * block->frequency, function->flow[block->id].runs});
    double found = runs_of_hottest(blocks);
    for_each(block, blocks) block->estimated = block->counted;
    return percent(found, runs_of_hottest(blocks));
}

// It needs no child, since the compiler has come through this build before.
void count_build(Build *build) {
    if (build->fault) return;
    Compiler *compiler = start_compiler(build);
    CountedRun run = count_run(build->campaign, build->program, compiler);
    compiler_finish(compiler, false);
    build->fault = run.fault;
    build->output_hash = run.output_hash;
    if (!run.fault) {
        build->measures[MEASURE_cycles] = run.total.cycles;
        build->measures[MEASURE_spill_cycles] = run.total.spill_cycles;
        build->measures[MEASURE_hot_found] = percent_hot_found(&run);
    }
    arena_release(&run.arena);
}
