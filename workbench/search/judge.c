// Judgements. An estimate can be fooled: passes keep probabilities only roughly, and a search finds the sequences that
// make a hot loop look cold. So nothing is kept on an estimate's word. The judge builds the program from its sources
// as `compile` would, and for speed adds counters after the optimizer and runs it.
#include "workbench/search/workshop.h"

#include "support/fatal.h"

#include <math.h>

enum { TIMED_RUNS = 3, MICROSECONDS = 1000000 };

static void follow(Workshop *workshop, const Plan *plan) {
    direct(&workshop->director, workshop->compiler->decider, plan);
}

ObjectSize rehearse(Workshop *workshop, const Plan *plan, Listener listener) {
    ObjectSize total = {0};
    follow(workshop, plan);
    workshop->director.listener = listener;
    for_each(unit, workshop->units) {
        Module *module = optimized_module(workshop->compiler, unit->source);
        ObjectSize size = measure_object(module, &workshop->compiler->backend);
        total =
            (ObjectSize){total.code + size.code, total.constants + size.constants, total.unwinding + size.unwinding};
        module_free(module);
    }
    workshop->director.listener = (Listener){0};
    return total;
}

// ---- Running

static ProgramRun run_checked(Workshop *workshop, const char *executable) {
    ProgramRun run = run_program(workshop->arena, workshop->program, executable, workshop->campaign->time_limit);
    if (!workshop->has_output) workshop->output_hash = run.output_hash;
    workshop->has_output = true;
    if (!run.fault && run.output_hash != workshop->output_hash)
        run.fault = "printed something other than its default build did";
    return run;
}

const char *build_and_check(Workshop *workshop, const Plan *plan, const char **executable) {
    const char *path = temporary_file("");
    follow(workshop, plan);
    const char *fault =
        build_executable(workshop->compiler, path) ? run_checked(workshop, path).fault : "did not build";
    if (executable)
        *executable = path;
    else
        remove_temporary(path);
    return fault;
}

// Plans that give the same IR share a run.
static const Profile *count_run(Workshop *workshop, const Plan *plan, uint64_t hash, Judgement *judgement) {
    const Profile *counts = (const Profile *)(uintptr_t)map_get(&workshop->profiles, hash >> 1);
    if (counts) return counts;
    const char *path = workshop->profile_path ? workshop->profile_path : temporary_file(".profile");
    judgement->new_run = hash >> 1;
    workshop->compiler->after_optimizer = add_late_counters;
    workshop->compiler->hook_context = (void *)path;
    judgement->fault = build_and_check(workshop, plan, NULL);
    workshop->compiler->after_optimizer = NULL;
    if (!judgement->fault && !read_file(workshop->arena, path).length)
        judgement->fault = "wrote no profile; it must end through exit or by returning from main";
    if (!judgement->fault) counts = read_profile(workshop->arena, path);
    map_put(workshop->arena, &workshop->profiles, hash >> 1, (uintptr_t)counts);
    if (!workshop->profile_path) remove_temporary(path);
    return counts;
}

void keep_run(Workshop *workshop, uint64_t new_run) {
    map_put(workshop->arena, &workshop->profiles, new_run,
            (uintptr_t)read_profile(workshop->arena, workshop->profile_path));
}

static void time_runs(Workshop *workshop, const Plan *plan, Judgement *judgement) {
    const char *executable;
    double least = INFINITY;
    judgement->fault = build_and_check(workshop, plan, &executable);
    for (uint32_t i = 0; i < TIMED_RUNS && !judgement->fault; i++) {
        ProgramRun run = run_checked(workshop, executable);
        judgement->fault = run.fault;
        least = fmin(least, run.process.cpu_seconds);
    }
    judgement->total.of[METRIC_TIME] = least * MICROSECONDS;
    remove_temporary(executable);
}

// ---- Judging

FunctionJudgement judgement_on(const Judgement *judgement, uint64_t function) {
    uint64_t index = map_get(&judgement->index, function);
    return index ? judgement->functions.items[index - 1] : (FunctionJudgement){0};
}

// A block that has no counters passes on what comes into it. A few sweeps carry that round any loop.
static double count_executed(const Function *fn, const uint64_t *counts) {
    enum { SWEEPS = 4 };
    Arena scratch = {0};
    double *counted = arena_array(&scratch, double, fn->blocks.count), executed = 0;
    double *runs = arena_array(&scratch, double, fn->blocks.count);
    counted[0] = (double)counts[ENTRY_COUNTER];
    counts += FIRST_EDGE_COUNTER;
    for_each_block(block, fn)
        for (uint32_t i = 0; is_counted(block) && i < block->succs.count; i++)
            counted[succ(block, i)->id] += (double)*counts++;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for_each_block(block, fn) {
            double sum = counted[block->id];
            for_each(edge, block->preds) sum += is_counted(edge->block) ? 0 : runs[edge->block->id];
            runs[block->id] = sum;
        }
    }
    for_each_block(block, fn)
        for_each_inst(inst, block) executed += runs[block->id];
    arena_release(&scratch);
    return executed;
}

// Frequencies that are worked out from probabilities fall far short in a cycle with several entries. So the cycles
// are scaled by the instructions that really ran.
static void judge_function(Workshop *workshop, Function *fn, const Profile *profile, Judgement *judgement) {
    const uint64_t *counts = profile ? find_counts(profile, fn) : NULL;
    double calls = counts ? (double)counts[ENTRY_COUNTER] : 0,
           executed = calls ? count_executed(fn, counts) / calls : 0;
    Price price = price_function(fn, &workshop->compiler->backend);
    price.cycles *= executed / price.executed;
    price.executed = executed;
    Metrics metrics = metrics_of(price, calls, order_of(&workshop->director, key_of(fn)));
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) judgement->total.of[metric] += metrics.of[metric];
    vec_push(workshop->arena, &judgement->functions, (FunctionJudgement){calls, metrics});
    map_put(workshop->arena, &judgement->index, key_of(fn), judgement->functions.count);
}

static void judge_functions(Workshop *workshop, const Plan *plan, Judgement *judgement) {
    Vec(Module *) modules = {0};
    uint64_t hash = 0;
    follow(workshop, plan);
    for_each(unit, workshop->units) {
        vec_push(workshop->arena, &modules, optimized_module(workshop->compiler, unit->source));
        for_each(symbol, vec_last(modules)->symbols)
            if ((*symbol)->function) hash = hash_mix(hash, hash_function((*symbol)->function));
    }
    const Profile *counts = workshop->objective.needs_run ? count_run(workshop, plan, hash, judgement) : NULL;
    follow(workshop, plan);
    for_each(module, modules) {
        if (counts) apply_late_counts(*module, counts);
        for_each(symbol, (*module)->symbols)
            if ((*symbol)->function && is_defined(*symbol))
                judge_function(workshop, (*symbol)->function, counts, judgement);
        module_free(*module);
    }
}

Judgement judge(Workshop *workshop, const Plan *plan) {
    const double *weights = workshop->objective.weights.of;
    Judgement judgement = {0};
    if (weights[METRIC_SIZE] < 1) judge_functions(workshop, plan, &judgement);
    if (weights[METRIC_TIME] && !judgement.fault) time_runs(workshop, plan, &judgement);
    double *total = judgement.total.of;
    for_each(function, judgement.functions)
        function->metrics.of[METRIC_TIME] =
            total[METRIC_TIME] * function->metrics.of[METRIC_SPEED] / fmax(total[METRIC_SPEED], 1);
    if (weights[METRIC_SIZE]) {
        judgement.size = rehearse(workshop, plan, (Listener){0});
        total[METRIC_SIZE] = (double)(judgement.size.code + judgement.size.constants);
    }
    judgement.cost = judgement.fault ? INFINITY : cost_of(workshop, judgement.total);
    return judgement;
}

// ---- Opening a workshop

typedef struct {
    Workshop *workshop;
    Plan *plan;
    Vec(float) chances; // that a profile shows
    Map index, visits;  // for chance_place
} Drafting;

static void pin_order(const Question *question, Ruling ruling, bool is_overruled, void *context) {
    Drafting *drafting = context;
    (void)is_overruled;
    if (question->kind == &order_decision) add_ruling(drafting->plan, ruling, drafting->workshop->arena);
}

// A level that tries several orders does so here, once. From then on the plan says which won.
Workshop *open_workshop(const Campaign *campaign, const Program *program, Objective objective) {
    Arena *arena = campaign->line->arena;
    Workshop *workshop = arena_new(arena, Workshop);
    *workshop = (Workshop){
        arena, campaign, program, objective, options_for_program(campaign, program), .director.arena = arena};
    workshop->compiler = compiler_new(&workshop->options);
    for (uint32_t i = 0; i < program->own_count; i++)
        vec_push(arena, &workshop->units, (Unit){.source = program->sources.items[i]});
    Drafting drafting = {workshop, .plan = new_layer(NULL, arena)};
    rehearse(workshop, new_layer(NULL, arena), (Listener){pin_order, &drafting, NULL});
    workshop->compiler->pipeline.measure = NULL;
    workshop->default_plan = workshop->plan = drafting.plan;
    workshop->default_judgement = judge(workshop, workshop->plan);
    if (workshop->default_judgement.fault) fatal("%s %s", program->path, workshop->default_judgement.fault);
    workshop->default_judgement.cost = cost_of(workshop, workshop->default_judgement.total);
    workshop->judgement = workshop->default_judgement;
    return workshop;
}

// ---- A real profile, as answers to the decisions about branches and switches
//
// A profile also covers branches that are never asked about, so the place alone would not match the two up.

static uint64_t *chance_place(Drafting *drafting, const DecisionKind *kind, const Site *site, const float *features) {
    Arena *arena = drafting->workshop->arena;
    uint64_t key = hash_mix(place_key(kind, site), hash_bytes(features, kind->feature_count * sizeof *features));
    return map_place(arena, &drafting->index, hash_mix(key, ++*map_place(arena, &drafting->visits, key >> 1)) >> 1);
}

static void note_counts(const Event *event, void *context) {
    Drafting *drafting = context;
    Workshop *workshop = drafting->workshop;
    if (event->type == EVENT_BEFORE_STEP) {
        if (!strcmp(event->step, "inline"))
            map_put(workshop->arena, &workshop->first_calls, key_of(event->function),
                    (uint64_t)event->function->entry_count);
        return;
    }
    const KnownCosts *known = event->costs;
    for (const CostRow *row = known->rows; row < known->rows + known->count; row++) {
        vec_push(workshop->arena, &drafting->chances, (float)(row->costs[1] / (row->costs[0] + row->costs[1])));
        *chance_place(drafting, known->kind, known->site, row->features) = drafting->chances.count;
    }
}

static void rule_on_branch(const Question *question, Ruling ruling, bool is_overruled, void *context) {
    Drafting *drafting = context;
    (void)is_overruled;
    if (!question->kind->uses_probability) return;
    uint64_t index = *chance_place(drafting, question->kind, question->site, question->features);
    if (!index) return;
    float chance = drafting->chances.items[index - 1];
    ruling.answer = (Answer){chance < 0.5F, chance, NULL};
    add_ruling(drafting->plan, ruling, drafting->workshop->arena);
}

void take_profile(Workshop *workshop, bool sets_branches) {
    Drafting drafting = {workshop, .plan = new_layer(workshop->plan, workshop->arena)};
    observe_profile(workshop->compiler, workshop->program, profile_program(workshop->campaign, workshop->program),
                    (Observer){EVENT_COSTS | EVENT_BEFORE_STEP, note_counts, &drafting});
    if (!sets_branches) return;
    drafting.visits = (Map){0};
    rehearse(workshop, workshop->plan, (Listener){rule_on_branch, &drafting, NULL});
    workshop->judgement = judge(workshop, workshop->plan = drafting.plan);
    if (workshop->judgement.fault) fatal("%s %s", workshop->program->path, workshop->judgement.fault);
}
