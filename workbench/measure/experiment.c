// Measurements. An estimate can be fooled: passes keep probabilities only roughly, and a search finds the sequences
// that make a hot loop look cold. So nothing is kept on an estimate's word. A measurement builds the program from its
// sources as `compile` would, and for speed counts a run of it.
#include "workbench/measure/experiment.h"

#include "ml/policy.h"
#include "support/fatal.h"
#include "workbench/measure/count.h"
#include "workbench/measure/kinds.h"

#include <math.h>

enum { TIMED_RUNS = 3, MICROSECONDS = 1000000 };

// ---- Following answers

void follow(Experiment *experiment, const AnswerTable *answers) {
    experiment->compiler->observer = (Observer){0};
    decider_force(experiment->compiler->decider, experiment->followed = answers);
}

static void note_order(const Event *event, void *context) {
    Experiment *experiment = context;
    Verdict verdict = *event->verdict;
    if (verdict.question.kind->phase != PHASE_ORDER) return;
    verdict.answer = verdict.proposed;
    ForcedAnswer order = repeat_verdict(&verdict);
    uint64_t *place = map_place(experiment->arena, &experiment->orders, order.function);
    if (!*place) *place = (uintptr_t)arena_new(experiment->arena, ForcedAnswer);
    *(ForcedAnswer *)(uintptr_t)*place = order;
}

ForcedAnswer order_of(const Experiment *experiment, const Function *fn) {
    const ForcedAnswer *order = (const ForcedAnswer *)(uintptr_t)map_get(&experiment->orders, key_of(fn));
    return order ? *order : (ForcedAnswer){kind_of_phase(PHASE_ORDER), key_of(fn), .answer.text = ""};
}

void follow_up_to_orders(Experiment *experiment, const AnswerTable *answers) {
    experiment->no_passes.base = experiment->followed = answers;
    decider_force(experiment->compiler->decider, &experiment->no_passes);
    experiment->compiler->observer = (Observer){EVENT_DECISION, note_order, experiment};
}

ObjectSize compile_and_observe(Experiment *experiment, const AnswerTable *answers, Observer observer) {
    ObjectSize total = {0};
    follow(experiment, answers);
    experiment->compiler->observer = observer;
    ModuleVec modules = load_program_modules(experiment->compiler, own_sources(experiment->program), experiment->arena);
    for_each_pointer(module, modules) {
        optimize_module(module, &experiment->compiler->pipeline);
        ObjectSize size = measure_object(module, &experiment->compiler->backend);
        total =
            (ObjectSize){total.code + size.code, total.constants + size.constants, total.unwinding + size.unwinding};
        module_free(module);
    }
    follow(experiment, answers);
    return total;
}

// ---- Running

// Returns the run's fault, if it has one. The first run sets the standard for the output of all others.
static const char *check_run(Experiment *experiment, ProgramRun run) {
    if (!experiment->has_output) experiment->output_hash = run.output_hash;
    experiment->has_output = true;
    if (run.fault || run.output_hash == experiment->output_hash) return run.fault;
    return "printed something other than its default build did";
}

ProgramRun run_build(const Experiment *experiment, const char *executable) {
    return run_program(experiment->arena, experiment->program, executable, experiment->campaign->time_limit);
}

const char *build_and_check(Experiment *experiment, const AnswerTable *answers, const char **executable) {
    *executable = temporary_file("");
    follow(experiment, answers);
    if (!build_executable(experiment->compiler, *executable)) return "did not build";
    return check_run(experiment, run_build(experiment, *executable));
}

static CountedRun count_answers(Experiment *experiment, const AnswerTable *answers) {
    follow(experiment, answers);
    CountedRun run = count_run(experiment->campaign, experiment->program, experiment->compiler);
    if (!run.fault) run.fault = check_run(experiment, (ProgramRun){.output_hash = run.output_hash});
    return run;
}

static void time_runs(Experiment *experiment, const AnswerTable *answers, Measurement *measurement) {
    const char *executable;
    double least = INFINITY;
    measurement->fault = build_and_check(experiment, answers, &executable);
    for (uint32_t i = 0; i < TIMED_RUNS && !measurement->fault; i++) {
        ProgramRun run = run_build(experiment, executable);
        measurement->fault = check_run(experiment, run);
        least = fmin(least, run.process.cpu_seconds);
    }
    measurement->total.of[METRIC_TIME] = least * MICROSECONDS;
    remove_temporary(executable);
}

// ---- Measuring

FunctionMeasurement measurement_of(const Measurement *measurement, uint64_t function) {
    uint64_t index = map_get(&measurement->index, function);
    return index ? measurement->functions.items[index - 1] : (FunctionMeasurement){0};
}

static void measure_one(Experiment *experiment, Function *fn, const CountedRun *run, Measurement *measurement) {
    ForcedAnswer proposed = order_of(experiment, fn);
    const ForcedAnswer *forced = find_answer(experiment->followed, proposed.site);
    const CountedFunction *counted = find_counted(run, key_of(fn));
    Price price = price_function(fn, &experiment->compiler->backend);
    double calls = counted ? counted->calls : 0;
    if (calls > 0) price.cycles = counted->cost.cycles / calls, price.executed = counted->cost.instructions / calls;
    Metrics metrics = metrics_of(price, calls, (forced ? forced : &proposed)->answer.text);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) measurement->total.of[metric] += metrics.of[metric];
    vec_push(experiment->arena, &measurement->functions, (FunctionMeasurement){calls, metrics});
    map_put(experiment->arena, &measurement->index, key_of(fn), measurement->functions.count);
}

static void measure_functions(Experiment *experiment, const AnswerTable *answers, Measurement *measurement) {
    follow(experiment, answers);
    experiment->compiler->observer = (Observer){EVENT_DECISION, note_order, experiment};
    OptimizedProgram program = optimize_program(experiment->compiler, own_sources(experiment->program));
    CountedRun run = experiment->objective.needs_run ? count_answers(experiment, answers) : (CountedRun){0};
    measurement->fault = run.fault;
    follow(experiment, answers);
    for_each(fn, program.functions) measure_one(experiment, *fn, &run, measurement);
    arena_release(&run.arena);
    free_program(&program);
}

Measurement measure_answers(Experiment *experiment, const AnswerTable *answers) {
    const double *weights = experiment->objective.weights.of;
    Measurement measurement = {.answers = answers};
    if (weights[METRIC_SIZE] < 1) measure_functions(experiment, answers, &measurement);
    if (weights[METRIC_TIME] && !measurement.fault) time_runs(experiment, answers, &measurement);
    double *total = measurement.total.of;
    for_each(function, measurement.functions)
        function->metrics.of[METRIC_TIME] =
            total[METRIC_TIME] * function->metrics.of[METRIC_SPEED] / fmax(total[METRIC_SPEED], 1);
    if (weights[METRIC_SIZE]) {
        measurement.size = compile_and_observe(experiment, answers, (Observer){0});
        total[METRIC_SIZE] = (double)(measurement.size.code + measurement.size.constants);
    }
    measurement.cost = measurement.fault ? INFINITY : cost_of(experiment, measurement.total);
    return measurement;
}

// ---- Opening an experiment

// What an observer gathers into a new layer of answers.
typedef struct {
    Experiment *experiment;
    AnswerTable *layer;
    Vec(float) chances; // that a profile shows
    Map index, visits;  // for chance_place
} Collector;

static void pin_order(const Event *event, void *context) {
    Collector *collector = context;
    if (event->verdict->question.kind->phase == PHASE_ORDER)
        force_answer(collector->layer, repeat_verdict(event->verdict), collector->experiment->arena);
}

// A level that tries several orders does so here, once. From then on the winners are forced.
Experiment *open_experiment(const Campaign *campaign, const Program *program, Objective objective) {
    Arena *arena = campaign->line->arena;
    Experiment *experiment = arena_new(arena, Experiment);
    *experiment = (Experiment){arena, campaign, program, objective, .options = options_for_program(campaign, program)};
    Policy empty_order = {kind_of_phase(PHASE_ORDER), POLICY_FIXED, .fixed.text = ""};
    experiment->no_passes.policy = arena_copy(arena, &empty_order, sizeof empty_order);
    experiment->compiler = compiler_new(&experiment->options);
    experiment->compiler->backend.observer = NULL; // spares it the descriptions of its sites
    Collector collector = {experiment, .layer = new_layer(NULL, arena)};
    compile_and_observe(experiment, NULL, (Observer){EVENT_DECISION, pin_order, &collector});
    experiment->compiler->pipeline.measure = NULL;
    experiment->baseline = measure_answers(experiment, collector.layer);
    if (experiment->baseline.fault) fatal("%s %s", program->path, experiment->baseline.fault);
    experiment->baseline.cost = cost_of(experiment, experiment->baseline.total);
    experiment->current = experiment->baseline;
    return experiment;
}

// ---- A real profile, as answers to the decisions about branches and switches
//
// A profile also covers branches that are never asked about, such as those with __builtin_expect, and it skips those
// that never ran. So where a macro puts several in one place, its `#2` may not be the decider's, and the features must
// agree too.

static uint64_t *chance_place(Collector *collector, const DecisionKind *kind, const Site *site, const float *features) {
    Arena *arena = collector->experiment->arena;
    uint64_t key = hash_mix(site_key(kind->name, name_site(&(Map){0}, kind, site, arena)),
                            hash_bytes(features, kind->feature_count * sizeof *features));
    return map_place(arena, &collector->index, hash_mix(key, ++*map_place(arena, &collector->visits, key >> 1)) >> 1);
}

static void note_counts(const Event *event, void *context) {
    Collector *collector = context;
    Experiment *experiment = collector->experiment;
    if (event->type == EVENT_BEFORE_STEP) {
        if (!strcmp(event->step, "inline"))
            map_put(experiment->arena, &experiment->first_calls, key_of(event->function),
                    (uint64_t)event->function->entry_count);
        return;
    }
    const KnownCosts *known = event->costs;
    for (const CostRow *row = known->rows; row < known->rows + known->count; row++) {
        vec_push(experiment->arena, &collector->chances, (float)(row->costs[1] / (row->costs[0] + row->costs[1])));
        *chance_place(collector, known->kind, known->site, row->features) = collector->chances.count;
    }
}

static void force_chance(const Event *event, void *context) {
    Collector *collector = context;
    const Question *question = &event->verdict->question;
    if (!question->kind->uses_probability) return;
    uint64_t index = *chance_place(collector, question->kind, question->site, question->features);
    if (!index) return;
    ForcedAnswer row = repeat_verdict(event->verdict);
    row.answer = answer_with_chance(collector->chances.items[index - 1]);
    force_answer(collector->layer, row, collector->experiment->arena);
}

void take_profile(Experiment *experiment, bool sets_branches) {
    Collector collector = {experiment, .layer = new_layer(experiment->current.answers, experiment->arena)};
    observe_profile(experiment->compiler, experiment->program,
                    profile_program(experiment->campaign, experiment->program),
                    (Observer){EVENT_COSTS | EVENT_BEFORE_STEP, note_counts, &collector});
    if (!sets_branches) return;
    collector.visits = (Map){0};
    compile_and_observe(experiment, experiment->current.answers, (Observer){EVENT_DECISION, force_chance, &collector});
    experiment->current = measure_answers(experiment, collector.layer);
    if (experiment->current.fault) fatal("%s %s", experiment->program->path, experiment->current.fault);
}
