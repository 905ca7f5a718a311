// A label is what a choice costs: bytes of machine code, or estimated cycles weighted by the counts of a real run.
// Labels for speed also put a price on what the choice takes besides, so that nothing is spent where nothing is gained.
#include "driver/learning/labeller.h"

#include "ml/policy.h"
#include "passes/order.h"
#include "support/fatal.h"

#include <math.h>
#include <stdlib.h>

// The share of run time that it is worth to avoid doubling a program's code, and to avoid one step of the allocator.
// Unrolling pays more for its bytes, because estimated cycles do not see that a processor hides most of a loop's test.
static const double PRICE_OF_BYTES = 0.02, PRICE_OF_UNROLLED_BYTES = 0.08, PRICE_OF_ALLOCATOR_STEP = 2.4e-7;
// Doubling the ordered passes adds about a quarter of the compile time that doubling the code does.
static const double PRICE_OF_PASSES = 0.005;

Goal goal_of_labels(const DecisionKind *kind, const CompileOptions *options) {
    if (kind->uses_probability || kind == &schedule_decision) return GOAL_ANY;
    return options->level == LEVEL_OS ? GOAL_SIZE : GOAL_SPEED;
}

// An order for size is cheap to price, so there each pass is also left out in turn.
StringVec choices_to_measure(const DecisionKind *kind, const CompileOptions *options) {
    StringVec choices = {0};
    for (uint32_t i = 0; i < kind->choice_count; i++) vec_push(options->arena, &choices, kind->choices[i]);
    for (uint32_t i = 0; i < pass_count && kind == &order_decision && options->level == LEVEL_OS; i++) {
        const char *order = arena_format(options->arena, "default,no-%s", pass_table[i].name);
        const char *passes = spell_out_order(order, true, options->arena);
        bool is_new = true;
        for_each(known, choices) is_new &= strcmp(spell_out_order(*known, true, options->arena), passes) != 0;
        if (is_new) vec_push(options->arena, &choices, order);
    }
    return choices;
}

void add_cost(FunctionCost *total, FunctionCost more) {
    total->bytes += more.bytes;
    total->cycles += more.cycles;
    total->spill_cycles += more.spill_cycles;
    total->allocator_work += more.allocator_work;
}

FunctionCost measure_module(const Module *module, const BackendOptions *options) {
    FunctionCost total = {0};
    for_each(symbol, module->symbols) {
        const Function *fn = (*symbol)->function;
        if (!fn || !is_defined(*symbol)) continue;
        FunctionCost cost = measure_function(fn, options);
        cost.cycles *= fn->entry_count;
        cost.spill_cycles *= fn->entry_count;
        add_cost(&total, cost);
    }
    return total;
}

Module *optimized_module(Compiler *compiler, const char *source) {
    Module *module = load_module(compiler, (Input){.text = source});
    if (!module) exit(EXIT_ERROR);
    optimize_module(module, &compiler->pipeline);
    return module;
}

const Profile *count_blocks(const Labeller *labeller, const CompileOptions *options) {
    return read_profile(labeller->arena, count_after_optimizer(labeller->campaign, labeller->program, options));
}

Label *add_label(Labeller *labeller, const char *site, const float *features, ChoiceSet legal) {
    Label label = {.costs = arena_array(labeller->arena, double, labeller->choices.count),
                   .burdens = arena_array(labeller->arena, double, labeller->choices.count)};
    label.row =
        (DataRow){.program = program_label(labeller->arena, labeller->program),
                  .site = site,
                  .features = arena_copy(labeller->arena, features, labeller->kind->feature_count * sizeof *features),
                  .costs = label.costs,
                  .hand = hand_answer(labeller->kind, features, legal)};
    for (uint32_t choice = 0; choice < labeller->choices.count && !labeller->kind->accepts; choice++)
        if (!(legal >> choice & 1)) label.costs[choice] = NAN;
    vec_push(labeller->arena, &labeller->labels, label);
    return &vec_last(labeller->labels);
}

// ---- Branches

void probe_branches(Compiler *compiler, const Program *program, const char *profile, const Probes *probes) {
    PipelineOptions usual = compiler->pipeline;
    compiler->pipeline = (PipelineOptions){
        .level = LEVEL_O1, .profile = read_profile(compiler->options->arena, profile), .probes = probes};
    for (uint32_t i = 0; i < program->own_count; i++)
        module_free(optimized_module(compiler, program->sources.items[i]));
    compiler->pipeline = usual;
}

static void label_branch(const Site *site, const float *features, uint64_t taken, uint64_t not_taken, void *context) {
    Labeller *labeller = context;
    const char *name = name_site(&labeller->visits, labeller->kind, site, labeller->arena);
    Label *label = add_label(labeller, name, features, ALL_CHOICES);
    label->row.model_probability =
        decide(labeller->compiler->decider, labeller->kind, site, features, ALL_CHOICES).probability;
    label->costs[0] = (double)not_taken;
    label->costs[1] = (double)taken;
}

static void label_switch(const Site *site, CountedArms arms, uint64_t runs, void *context) {
    for_each(arm, arms) label_branch(site, arm->features, arm->runs, runs - arm->runs, context);
}

// ---- Schedules

// Every pair counts alike, however often its block runs, because small blocks are to teach large ones.
static void label_pair(const Site *site, const float *features, double first, double second, double frequency,
                       void *context) {
    Labeller *labeller = context;
    (void)frequency;
    Label *label = add_label(labeller, name_site(&labeller->visits, &schedule_decision, site, labeller->arena),
                             features, ALL_CHOICES);
    label->costs[0] = first;
    label->costs[1] = second;
    labeller->total.cycles += label->costs[label->row.hand.choice];
}

static void label_schedules(Labeller *labeller, const char *source) {
    BackendOptions options = labeller->compiler->backend;
    options.note_schedule_pair = label_pair;
    options.note_context = labeller;
    Module *module = optimized_module(labeller->compiler, source);
    measure_module(module, &options);
    module_free(module);
}

// ---- A whole program

// The share of the program's run time that one unit of a burden is worth.
static double price_of_burden(const Labeller *labeller) {
    if (labeller->kind == &regalloc_decision) return PRICE_OF_ALLOCATOR_STEP;
    if (labeller->kind == &order_decision) return PRICE_OF_PASSES / MAX(labeller->total_passes, 1);
    double per_doubling = labeller->kind == &unroll_decision ? PRICE_OF_UNROLLED_BYTES : PRICE_OF_BYTES;
    return per_doubling / (double)MAX(labeller->total.bytes, 1);
}

static DataRowVec finish_rows(const Labeller *labeller) {
    FunctionCost total = labeller->total;
    double price = price_of_burden(labeller);
    DataRowVec rows = {0};
    for_each(label, labeller->labels) {
        for (uint32_t choice = 0; choice < labeller->choices.count && labeller->goal == GOAL_SPEED; choice++)
            label->costs[choice] += price * total.cycles * label->burdens[choice];
        label->row.total = labeller->goal == GOAL_SIZE ? (double)total.bytes : total.cycles;
        if (labeller->kind != &order_decision || label->costs[0] > 0) vec_push(labeller->arena, &rows, label->row);
    }
    return rows;
}

DataRowVec label_program(const Campaign *campaign, const Program *program, const DecisionKind *kind, Words choices) {
    CompileOptions options = options_for_program(campaign, program);
    Labeller labeller = {options.arena,
                         campaign,
                         program,
                         kind,
                         choices,
                         goal_of_labels(kind, &options),
                         .compiler = first_choice_compiler(&options)};
    if (kind->uses_probability) {
        Probes probes = {.branch = kind->uses_shares ? NULL : label_branch,
                         .many_ways = kind->uses_shares ? label_switch : NULL,
                         .context = &labeller};
        probe_branches(labeller.compiler, program, profile_program(campaign, program), &probes);
    } else if (kind == &schedule_decision) {
        for (uint32_t i = 0; i < program->own_count; i++) label_schedules(&labeller, program->sources.items[i]);
    } else if (kind == &regalloc_decision || (kind == &order_decision && labeller.goal == GOAL_SPEED)) {
        label_functions(&labeller);
    } else if (kind == &unroll_decision && labeller.goal == GOAL_SPEED) {
        label_loops(&labeller);
    } else {
        label_sites(&labeller);
    }
    compiler_finish(labeller.compiler, false);
    return finish_rows(&labeller);
}
