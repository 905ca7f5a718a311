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
    const char *executable, *counting_executable, *counts;
    double *measures; // shared with the child
    Compiler *compiler;
} Build;

// ---- The variant's options

static const Policy *policies_of(const CompileOptions *options) {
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
        if (find_word(seen, program->codebase) == seen.count) return path;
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
        if (model && find_word(model->codebases, program->codebase) < model->codebases.count) return true;
    }
    return false;
}

// The oracle of the branch decision is a real profile. That of another kind replays the cheapest label at each site.
static void consult_oracle(Build *build, const char *profile) {
    const DecisionKind *kind = build->variant->kind;
    if (!kind || kind == &branch_decision) {
        build->options.uses_profile = true;
        build->options.profile_path = profile;
    }
    build->options.replay = temporary_file(".csv");
    Output replay = output_open(build->options.replay);
    CsvWriter csv = {.out = replay.stream};
    fputs("kind,site,choice\n", csv.out);
    for (uint32_t i = 0; i < decision_kind_count; i++) {
        const DecisionKind *each = decision_kinds[i];
        if ((kind && kind != each) || each->uses_probability || each == &schedule_decision) continue;
        StringVec choices = choices_to_measure(each, &build->options);
        DataRowVec rows = label_program(build->campaign, build->program, each, (Words){choices.items, choices.count});
        for_each(row, rows) {
            uint32_t best = find_word((Words){choices.items, choices.count}, row->hand.text);
            for (uint32_t choice = 0; choice < choices.count; choice++)
                if (row->costs[choice] < row->costs[best]) best = choice;
            csv_put_text(&csv, each->name);
            csv_put_text(&csv, row->site);
            csv_put_text(&csv, choices.items[best]);
            csv_end_row(&csv);
        }
    }
    output_commit(&replay);
}

// ---- Compiling

typedef struct {
    Decider *decider;
    const DecisionKind *kind;
    bool is_hidden[MAX_INPUTS];
} Blindfold;

// Asks again, with the hidden features set to zero.
static void decide_blindfolded(const Question *question, Answer *answer, void *context) {
    const Blindfold *blindfold = context;
    if (question->kind != blindfold->kind) return;
    float features[MAX_INPUTS];
    for (uint32_t i = 0; i < question->kind->feature_count; i++)
        features[i] = blindfold->is_hidden[i] ? 0 : question->features[i];
    Overrule observer = decider_overrule(blindfold->decider, (Overrule){0});
    *answer = decide(blindfold->decider, question->kind, question->site, features, question->legal);
    decider_overrule(blindfold->decider, observer);
}

static Compiler *start_compiler(Build *build, void (*after_optimizer)(Module *module, void *context)) {
    Compiler *compiler = build->compiler = compiler_new(&build->options);
    compiler->after_optimizer = after_optimizer;
    compiler->hook_context = (void *)build->counts;
    if (!build->variant->hidden) return compiler;
    Blindfold *blindfold = arena_new(build->options.arena, Blindfold);
    *blindfold = (Blindfold){.decider = compiler->decider, .kind = build->variant->kind};
    mark_features(blindfold->kind, build->variant->hidden, true, blindfold->is_hidden);
    decider_overrule(compiler->decider, (Overrule){decide_blindfolded, blindfold});
    return compiler;
}

static double cpu_seconds(void) { return (double)clock() / CLOCKS_PER_SEC; }

static void build_executables(void *context) {
    Build *build = context;
    Compiler *compiler = start_compiler(build, NULL); // reading a model file is not part of compiling
    double start = cpu_seconds();
    if (!build_executable(compiler, build->executable)) exit(EXIT_ERROR);
    build->measures[MEASURE_compile_seconds] = cpu_seconds() - start;
    if (!build_executable(start_compiler(build, add_late_counters), build->counting_executable)) exit(EXIT_ERROR);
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

// First without the counts and then with them, from the same place in the list.
static void tally_blocks(Tally *tally, Module *module, uint32_t place, bool is_counted) {
    for_each(symbol, module->symbols) {
        Function *fn = (*symbol)->function;
        if (!fn) continue;
        require_frequencies(fn);
        for_each_block(block, fn) {
            if (is_counted)
                tally->blocks.items[place++].counted = fn->entry_count * block->frequency;
            else
                vec_push(tally->arena, &tally->blocks, (BlockRuns){fn->entry_count * block->frequency, 0});
        }
    }
}

static int by_estimate(const void *a, const void *b) {
    const BlockRuns *x = a, *y = b;
    return x->estimated != y->estimated ? (x->estimated < y->estimated ? 1 : -1)
                                        : (x->counted > y->counted) - (x->counted < y->counted);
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

static void price_program(void *context) {
    Build *build = context;
    const Profile *counts = read_profile(build->options.arena, build->counts);
    Compiler *compiler = start_compiler(build, NULL);
    Tally tally = {.arena = build->options.arena};
    BackendOptions searching = compiler->backend;
    searching.observer = &(Observer){EVENT_BEFORE_STEP, tally_schedules, &tally};
    FunctionCost as_compiled = {0}, as_run = {0};
    for_each(source, build->program->sources) {
        Module *module = optimized_module(compiler, *source);
        uint32_t first_block = tally.blocks.count;
        tally_blocks(&tally, module, first_block, false);
        add_cost(&as_compiled, measure_module(module, &compiler->backend));
        measure_module(module, &searching);
        apply_late_counts(module, counts);
        tally_blocks(&tally, module, first_block, true);
        add_cost(&as_run, measure_module(module, &compiler->backend));
        module_free(module);
    }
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
    observe_profile(start_compiler(build, NULL), build->program, profile, (Observer){EVENT_COSTS, count_miss, &misses});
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
    Build build = {campaign,
                   program,
                   variant,
                   options_for_program(campaign, program),
                   temporary_file(""),
                   temporary_file(""),
                   .counts = temporary_file(".profile")};
    Arena *arena = build.options.arena;
    build.options.policies = (StringVec){0};
    vec_push(arena, &build.options.policies, "all=hand");
    for_each(setting, campaign->line->options.policies) vec_push(arena, &build.options.policies, *setting);
    if (variant->setting) vec_push(arena, &build.options.policies, variant->setting);
    if (option_value(campaign->line, "--held-out"))
        use_held_out_models(&build, option_value(campaign->line, "--held-out"));
    if (variant->is_oracle) consult_oracle(&build, profile);

    VariantBuild result = {.executable = build.executable, .is_trained = has_seen_codebase(&build.options, program)};
    build.measures = mmap(NULL, sizeof result.measures, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (build.measures == MAP_FAILED) fatal("out of memory");
    result.fault = compile_in_child(&build, build_executables);
    if (!result.fault)
        result.fault = run_program(arena, program, build.counting_executable, campaign->time_limit).fault;
    if (!result.fault) result.fault = compile_in_child(&build, price_program);
    if (!result.fault) count_misses(&build, profile);
    memcpy(result.measures, build.measures, sizeof result.measures);
    munmap(build.measures, sizeof result.measures);
    remove_temporary(build.counting_executable);
    remove_temporary(build.counts);
    return result;
}
