// Gives every edge a probability. The strongest evidence there is decides:
//
//  1. the counts of a real profile, for a branch that ran;
//  2. __builtin_expect;
//  3. an arm that can only end in a cold call or in one that does not return;
//  4. the branch or the switch decision, which a model or the hand rule answers.
//
// No probability is 0 or 1, so that block frequencies stay finite and still rank the cold blocks.
#include "passes/branches/predict.h"
#include "passes/sweep.h"

#include "ml/numeric.h"
#include "passes/branches/features.h"
#include "passes/branches/profile.h"

#include <math.h>

static const float EXPECTED_CHANCE = 0.99F, LEAST_GUESS = 0.005F;
// Added to each count of a profile, in case another run goes where this one did not.
static const double UNSEEN_COUNT = 0.001;

// Turns weights into probabilities.
static void normalize(Block *block) {
    float total = 0;
    for_each(edge, block->succs) total += edge->probability;
    for_each(edge, block->succs) edge->probability /= total;
}

static Decider *decider_of(const PipelineOptions *options) {
    return options->level <= LEVEL_O1 ? NULL : options->decider;
}

static float ask(const DecisionKind *kind, const Block *block, const float *features, const FunctionFacts *facts,
                 const PipelineOptions *options) {
    Site site = site_at(facts->fn, block->last->position);
    return decide(decider_of(options), kind, &site, features, ALL_CHOICES).probability;
}

static void guess_branch(const FunctionFacts *facts, Block *block, const PipelineOptions *options) {
    int8_t expected = block->last->source.expected;
    bool first_is_cold = is_cold_arm(facts, block, succ(block, 0));
    if (expected) {
        set_chance(block, expected < 0, EXPECTED_CHANCE);
    } else if (first_is_cold != is_cold_arm(facts, block, succ(block, 1))) {
        set_chance(block, !first_is_cold, DOOMED_CHANCE);
    } else {
        BranchVector features;
        if (wants_features(decider_of(options), &branch_decision))
            describe_branch(facts, block, &features.named);
        else
            outline_branch(facts, block, &features.named);
        float chance = ask(&branch_decision, block, features.values, facts, options);
        set_chance(block, taken_successor(block), (float)clamp(chance, LEAST_GUESS, 1 - LEAST_GUESS));
    }
}

// A switch or a computed goto.
static void guess_many_ways(const FunctionFacts *facts, Block *block, const PipelineOptions *options, Arena *arena) {
    const SwitchVector *arms = describe_switch(facts, block, arena);
    float least = LEAST_GUESS / (float)block->succs.count;
    for (uint32_t i = 0; i < block->succs.count; i++)
        block->succs.items[i].probability =
            is_cold_arm(facts, block, succ(block, i))
                ? DOOMED_CHANCE / (float)block->succs.count
                : fmaxf(ask(&switch_decision, block, arms[i].values, facts, options), least);
    normalize(block);
}

// Says whether the block ran at all.
static bool apply_counts(Block *block, const EdgeCounter *counts) {
    double total = 0;
    for (uint32_t i = 0; i < block->succs.count; i++) total += (double)counts[i].runs;
    if (total == 0) return false;
    for (uint32_t i = 0; i < block->succs.count; i++)
        block->succs.items[i].probability = (float)(((double)counts[i].runs + UNSEEN_COUNT) / total);
    normalize(block);
    if (block->last->op == OP_BR) block->last->source.surprise = measured_surprise(counts);
    return true;
}

// For labels: how often each guess about this block would have been wrong.
static void report_counts(const FunctionFacts *facts, const Block *block, const EdgeCounter *counts,
                          const Observer *observer, Arena *arena) {
    Vec(CostRow) rows = {0};
    BranchVector branch;
    bool is_branch = block->last->op == OP_BR;
    if (is_branch) {
        describe_branch(facts, block, &branch.named);
        uint32_t taken = taken_successor(block);
        vec_push(arena, &rows, (CostRow){branch.values, {(double)counts[!taken].runs, (double)counts[taken].runs}});
    } else {
        const SwitchVector *arms = describe_switch(facts, block, arena);
        uint64_t runs = 0;
        for (uint32_t i = 0; i < block->succs.count; i++) runs += counts[i].runs;
        for (uint32_t i = 0; i < block->succs.count; i++)
            if (!is_cold_arm(facts, block, succ(block, i)))
                vec_push(arena, &rows,
                         (CostRow){arms[i].values, {(double)(runs - counts[i].runs), (double)counts[i].runs}});
    }
    Site site = site_at(facts->fn, block->last->position);
    KnownCosts costs = {is_branch ? &branch_decision : &switch_decision, &site, rows.items, rows.count};
    if (rows.count) notify(observer, EVENT_COSTS, .costs = &costs);
}

// Only loops are told apart: a branch that can leave one is likely to stay.
static void predict_huge_function(Function *fn) {
    const float stays = 0.88F;
    require_loops(fn);
    for_each_block(block, fn)
        for (uint32_t i = 0; i < 2 && block->loop && block->last->op == OP_BR; i++)
            if (!loop_contains(block->loop, succ(block, !i))) set_chance(block, i, stays);
    discard_frequencies(fn);
}

// `counts` is the function's record in a profile, or null.
static void predict_function(Function *fn, UnitFacts *unit, const EdgeCounter *counts, const PipelineOptions *options) {
    Arena scratch = {0};
    FunctionFacts facts = gather_function_facts(fn, unit, &scratch);
    uint32_t counter = FIRST_EDGE_COUNTER;
    for_each_block(block, fn) {
        if (!is_counted(block)) continue;
        bool has_run = counts && apply_counts(block, counts + counter);
        if (has_run && is_wanted(options->observer, EVENT_COSTS))
            report_counts(&facts, block, counts + counter, options->observer, &scratch);
        if (!has_run && block->last->op == OP_BR) guess_branch(&facts, block, options);
        if (!has_run && block->last->op != OP_BR) guess_many_ways(&facts, block, options, &scratch);
        counter += block->succs.count;
    }
    discard_frequencies(fn);
    arena_release(&scratch);
}

// A file is measured against the whole program, which the profile has seen. A function that it has not seen is taken
// to be as hot as the average code.
static void scale_to_program(Module *module, ProfileTotals totals, const EdgeCounter *const *counts) {
    enum { INSTRUCTIONS_A_COUNT = 6, INSTRUCTIONS_A_COUNTER = 3 };
    module->estimated_time = MAX(module->estimated_time, totals.runs * INSTRUCTIONS_A_COUNT);
    module->estimated_size = (uint32_t)MAX(module->estimated_size, totals.counters * INSTRUCTIONS_A_COUNTER);
    for_each_function(fn, module)
        if (!counts[fn->symbol->id])
            fn->entry_count = MAX(module->estimated_time * share_of_code(fn, count_insts(fn)) / expected_insts(fn), 1);
}

typedef struct {
    UnitFacts unit;
    const EdgeCounter **counts; // by symbol
    const PipelineOptions *options;
} Forecast;

static void forecast_function(Function *fn, void *context) {
    Forecast *forecast = context;
    const EdgeCounter *record = forecast->counts[fn->symbol->id];
    if (is_huge(fn) && !record)
        predict_huge_function(fn);
    else
        predict_function(fn, &forecast->unit, record, forecast->options);
}

void predict_branches(Module *module, const PipelineOptions *options) {
    Arena arena = {0};
    timer_enter(options->timer, pipeline_steps[STEP_PREDICT].name);
    UnitFacts unit = gather_unit_facts(module, &arena);
    if (wants_features(decider_of(options), &branch_decision) || is_wanted(options->observer, EVENT_COSTS))
        gather_peer_votes(&unit, module);
    const EdgeCounter **counts = arena_array(&arena, const EdgeCounter *, module->symbols.count);
    for_each_function(fn, module) counts[fn->symbol->id] = options->profile ? find_counts(options->profile, fn) : NULL;
    sweep_module(module, forecast_function, &(Forecast){unit, counts, options}, options);
    estimate_entry_counts(module, &arena);
    for_each_function(fn, module) {
        const EdgeCounter *record = counts[fn->symbol->id];
        if (record) fn->entry_count = MAX((double)record[ENTRY_COUNTER].runs, NEVER_CALLED);
        module->estimated_time += fn->entry_count * expected_insts(fn);
        module->estimated_size += count_insts(fn);
    }
    if (has_true_counts(options)) scale_to_program(module, options->measured, counts);
    if (options->profile_output) instrument_module(module, options->profile_output);
    timer_leave(options->timer);
    arena_release(&arena);
}
