// Builds one variant of a program and takes its deterministic measures, in a child process so that a compiler
// that crashes or hangs under some policy spoils only that variant.
//
// The variant is compiled three times, always to the same optimized IR: once as it is, for the clock; once with
// counters added after the optimizer, which is run; and once to price each block by those exact counts.
#include "workbench/ablate/ablate.h"

#include "backend/schedule/schedule.h"
#include "ir/analysis.h"
#include "ml/policy.h"
#include "support/fatal.h"
#include "workbench/labels/labels.h"
#include "workbench/measure/kinds.h"

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { HOT_ONE_IN = 10 };

typedef struct {
    const Campaign *campaign;
    const Program *program;
    const Variant *variant;
    CompileOptions options;
    AnswerTable forced; // by an oracle, or by a model from which features are hidden
    const char *executable, *counting_executable, *counts;
    double *measures; // shared with the child
    Compiler *compiler;
} Build;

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

static bool has_seen_codebase(const CompileOptions *options, const Program *program) {
    const Policy *policies = policies_of(options);
    for (const Policy *policy = policies; policy < policies + decision_kind_count; policy++) {
        const Model *model = policy->binding.model;
        if (model && has_word(model->codebases, program->codebase)) return true;
    }
    return false;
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

// ---- Compiling

static Compiler *start_compiler(Build *build) {
    build->compiler = compiler_new(&build->options);
    decider_force(build->compiler->decider, &build->forced);
    return build->compiler;
}

static void build_executables(void *context) {
    Build *build = context;
    Compiler *compiler = start_compiler(build); // reading a model file is not part of compiling
    clock_t start = clock();
    if (!build_executable(compiler, build->executable)) exit(EXIT_ERROR);
    build->measures[MEASURE_compile_seconds] = (double)(clock() - start) / CLOCKS_PER_SEC;
    if (!build_with_counters(start_compiler(build), build->counting_executable, build->counts)) exit(EXIT_ERROR);
}

// ---- Pricing

typedef struct {
    double estimated, counted; // how often the block runs
} BlockRuns;

typedef struct {
    Arena *arena;
    Vec(BlockRuns) blocks;
    double scheduled, best_scheduled; // the costs of small regions
} Tally;

static void add_schedule(const MFunction *mf, const Region *region, void *context) {
    Tally *tally = context;
    uint32_t order[LARGEST_REGION];
    Machine end = choose_order(mf, region, order);
    tally->scheduled += best_completion(region, &end, INFINITY);
    tally->best_scheduled += best_completion(region, &(Machine){0}, INFINITY);
}

static void tally_schedules(const Event *event, void *tally) {
    if (!strcmp(event->step, "schedule")) visit_regions(event->machine, LARGEST_SEARCHED_REGION, add_schedule, tally);
}

// The first time, adds each block with its estimated runs. The second time, fills in its counted ones.
static void tally_blocks(Tally *tally, const OptimizedProgram *program, bool is_counted) {
    BlockRuns *next = tally->blocks.items;
    for_each(fn, program->functions) {
        require_frequencies(*fn);
        for_each_block(block, *fn) {
            double runs = (*fn)->entry_count * block->frequency;
            if (is_counted)
                next++->counted = runs;
            else
                vec_push(tally->arena, &tally->blocks, (BlockRuns){runs, 0});
        }
    }
}

static int by_estimate(const void *a, const void *b) {
    const BlockRuns *x = a, *y = b;
    return x->estimated != y->estimated ? THREE_WAY(y->estimated, x->estimated) : THREE_WAY(x->counted, y->counted);
}

static double runs_of_hottest(Tally *tally) {
    double runs = 0;
    vec_sort(tally->blocks, by_estimate);
    for (uint32_t i = 0; i * HOT_ONE_IN < tally->blocks.count; i++) runs += tally->blocks.items[i].counted;
    return runs;
}

// Wall's weight matching.
static double percent_hot_found(Tally *tally) {
    double found = runs_of_hottest(tally);
    for_each(block, tally->blocks) block->estimated = block->counted;
    return 100 * found / runs_of_hottest(tally);
}

static void price_variant(void *context) {
    Build *build = context;
    Compiler *compiler = start_compiler(build);
    Tally tally = {.arena = build->options.arena};
    BackendOptions searching = compiler->backend;
    searching.observer = &(Observer){EVENT_BEFORE_STEP, tally_schedules, &tally};
    OptimizedProgram program = optimize_program(compiler, build->program->sources);
    tally_blocks(&tally, &program, false);
    FunctionCost as_compiled = price_program(&program, &compiler->backend);
    price_program(&program, &searching);
    apply_counts(&program, read_profile(build->options.arena, build->counts));
    tally_blocks(&tally, &program, true);
    FunctionCost as_run = price_program(&program, &compiler->backend);
    free_program(&program);
    build->measures[MEASURE_bytes] = (double)as_compiled.bytes;
    build->measures[MEASURE_allocator_work] = (double)as_compiled.allocator_work;
    build->measures[MEASURE_cycles] = as_run.cycles;
    build->measures[MEASURE_spill_cycles] = as_run.spill_cycles;
    build->measures[MEASURE_hot_found] = percent_hot_found(&tally);
    build->measures[MEASURE_schedule_gap] =
        tally.best_scheduled > 0 ? 100 * (tally.scheduled / tally.best_scheduled - 1) : 0;
}

// ---- Missed branches

typedef struct {
    const Build *build;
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
        double chance = misses->build->options.uses_profile ? row->costs[1] / runs
                                                            : decide(misses->build->compiler->decider, known->kind,
                                                                     known->site, row->features, ALL_CHOICES)
                                                                  .probability;
        for (uint32_t way = 0; way < (is_switch ? 1 : 2); way++) {
            if (way) chance = 1 - chance;
            if (chance > highest) highest = chance, hits = ties = 0;
            if (chance == highest) hits += row->costs[!way], ties++;
        }
    }
    *(is_switch ? &misses->switches : &misses->branches) += runs;
    *(is_switch ? &misses->switches_missed : &misses->branches_missed) += runs - hits / ties;
}

static double percent(double part, double whole) { return whole > 0 ? 100 * part / whole : NAN; }

static void count_misses(Build *build, const char *profile) {
    Misses misses = {.build = build};
    observe_profile(start_compiler(build), build->program, profile, (Observer){EVENT_COSTS, count_miss, &misses});
    build->measures[MEASURE_missed] = percent(misses.branches_missed, misses.branches);
    build->measures[MEASURE_switch_missed] = percent(misses.switches_missed, misses.switches);
}

// ---- All the steps

static const char *compile_in_child(Build *build, void (*step)(void *context)) {
    ProcessResult ending = call_in_child(step, build, build->campaign->time_limit);
    if (process_succeeded(&ending)) return NULL;
    return arena_format(build->options.arena, "could not be built: the compiler %s",
                        describe_ending(&ending, build->options.arena));
}

VariantBuild build_variant(const Campaign *campaign, const Program *program, const Variant *variant,
                           const char *profile) {
    Build build = {campaign, program, variant, options_for_program(campaign, program),
                   .executable = temporary_file("")};
    build.counting_executable = temporary_file("");
    build.counts = temporary_file(".profile");
    Arena *arena = build.options.arena;
    build.options.policies = (StringVec){0};
    vec_push(arena, &build.options.policies, "all=hand");
    for_each(setting, campaign->line->options.policies) vec_push(arena, &build.options.policies, *setting);
    if (variant->setting) vec_push(arena, &build.options.policies, variant->setting);
    if (option_value(campaign->line, "--held-out"))
        use_held_out_models(&build, option_value(campaign->line, "--held-out"));
    if (variant->is_oracle) consult_oracles(&build, profile);
    if (variant->hidden) hide_features(&build);

    VariantBuild result = {.executable = build.executable, .is_trained = has_seen_codebase(&build.options, program)};
    build.measures = shared_memory(sizeof result.measures);
    result.fault = compile_in_child(&build, build_executables);
    if (!result.fault)
        result.fault =
            run_with_counters(arena, program, build.counting_executable, build.counts, campaign->time_limit).fault;
    if (!result.fault) result.fault = compile_in_child(&build, price_variant);
    if (!result.fault) count_misses(&build, profile);
    memcpy(result.measures, build.measures, sizeof result.measures);
    munmap(build.measures, sizeof result.measures);
    remove_temporary(build.counting_executable);
    remove_temporary(build.counts);
    return result;
}
