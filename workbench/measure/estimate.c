// Estimates, thousands a second. A unit is taken as far as inlining once, and stays there. A candidate copies one
// function, runs its passes, and goes through the back end only if the IR that comes out has not been seen before.
//
// A caller's code depends on which registers its callees leave alone, so those are part of what a price is found by.
#include "workbench/measure/experiment.h"

#include "driver/whole/whole.h"
#include "ir/analysis.h"
#include "ir/clone.h"
#include "ir/hash.h"

// What it takes to compile one IR instruction, roughly as --time shows it for the samples.
enum { CYCLES_IN_BACK_END = 2000, CYCLES_IN_PASS = 50 };

// ---- One function

Price price_function(Function *fn, const BackendOptions *options) {
    FunctionCost cost = measure_function(fn, options);
    require_frequencies(fn);
    return (Price){cost.bytes, count_insts(fn), cost.instructions, cost.cycles, cost.preserved, fn->is_irreducible};
}

Metrics metrics_of(Price price, double calls, const char *passes) {
    uint32_t length = *passes != '\0';
    for (; *passes; passes++) length += *passes == ',';
    double compile = (double)price.instructions * (CYCLES_IN_BACK_END + CYCLES_IN_PASS * length);
    return (Metrics){{[METRIC_SIZE] = (double)price.bytes,
                      [METRIC_INSTRUCTIONS] = (double)price.instructions,
                      [METRIC_COMPILE] = compile,
                      [METRIC_EXECUTED] = calls * price.executed,
                      [METRIC_SPEED] = calls * price.cycles,
                      [METRIC_TOTAL] = compile + calls * price.cycles}};
}

Function *copy_after_passes(Experiment *experiment, const Snapshot *snapshot, const char *passes) {
    follow(experiment, experiment->followed);
    Function *copy = clone_function(snapshot->fn);
    run_passes(copy, passes, &experiment->compiler->pipeline);
    return copy;
}

// A hash of all but the IR that a function's price depends on. Only the callees that are compiled before it tell it
// what they preserve.
static uint64_t hash_setting(const Experiment *experiment, const Snapshot *snapshot) {
    HeldUnit *unit = snapshot->unit;
    uint64_t hash = hash_mix(snapshot->key, answers_digest(experiment->followed, snapshot->key));
    for_each(address, snapshot->fn->addresses) {
        uint32_t id = (*address)->symbol->id;
        const Snapshot *callee = (*address)->use_count ? unit->by_symbol[id] : NULL;
        if (callee) hash = hash_mix(hash, unit->preserved[id] = callee < snapshot ? callee->preserved : 0);
    }
    return hash;
}

// Prices are kept under two keys: the IR before the passes with their names, and the IR after them.
static Price *price_snapshot(Experiment *experiment, const Snapshot *snapshot, const char *passes) {
    uint64_t setting = hash_setting(experiment, snapshot),
             key = mix_text(hash_mix(setting, snapshot->hash), passes) >> 1;
    Price *price = (Price *)(uintptr_t)map_get(&experiment->prices, key);
    if (price) return price;
    Function *copy = copy_after_passes(experiment, snapshot, passes);
    uint64_t key_after = hash_mix(setting, hash_function(copy)) >> 1;
    if (!(price = (Price *)(uintptr_t)map_get(&experiment->prices, key_after))) {
        BackendOptions options = experiment->compiler->backend;
        options.preserved = snapshot->unit->preserved;
        price = arena_new(experiment->arena, Price);
        *price = price_function(copy, &options);
        for_each(table, copy->additions.symbols) price->bytes += (*table)->size;
        map_put(experiment->arena, &experiment->prices, key_after, (uintptr_t)price);
    }
    function_free(copy);
    map_put(experiment->arena, &experiment->prices, key, (uintptr_t)price);
    return price;
}

// Code whose frequencies are doubtful is taken to be as fast as the code that was last measured, so it shows no gain.
// Nothing is timed here: a function's share of the time is its share of the cycles.
static double cost_of_price(const Experiment *experiment, const Snapshot *snapshot, Price price, const char *passes) {
    FunctionMeasurement measured = measurement_of(&experiment->current, snapshot->key);
    if (price.is_doubtful && measured.calls) {
        price.cycles = measured.metrics.of[METRIC_SPEED] / measured.calls;
        price.executed = measured.metrics.of[METRIC_EXECUTED] / measured.calls;
    }
    Metrics metrics = metrics_of(price, measured.calls, passes);
    const double *whole = experiment->baseline.total.of;
    metrics.of[METRIC_TIME] = metrics.of[METRIC_SPEED] * whole[METRIC_TIME] / MAX(whole[METRIC_SPEED], 1);
    return cost_of(experiment, metrics);
}

double estimate_snapshot(Experiment *experiment, const Snapshot *snapshot, const char *passes) {
    if (!passes) passes = current_order(experiment, snapshot);
    return cost_of_price(experiment, snapshot, *price_snapshot(experiment, snapshot, passes), passes);
}

static double estimate_callers(Experiment *experiment, const Snapshot *snapshot) {
    double cost = 0;
    for_each(caller, snapshot->callers) cost += estimate_snapshot(experiment, *caller, NULL);
    return cost;
}

double estimate_with_callers(Experiment *experiment, const Snapshot *snapshot, const char *passes) {
    Price price = *price_snapshot(experiment, snapshot, passes);
    double cost = cost_of_price(experiment, snapshot, price, passes);
    if (price.preserved == snapshot->preserved) return cost;
    Snapshot *callee = snapshot->unit->by_symbol[snapshot->fn->symbol->id];
    SWAP(callee->preserved, price.preserved);
    double after = estimate_callers(experiment, snapshot);
    SWAP(callee->preserved, price.preserved);
    return cost + (after - estimate_callers(experiment, snapshot));
}

void mark_doubtful(Experiment *experiment, const Snapshot *snapshot, const char *passes) {
    price_snapshot(experiment, snapshot, passes)->is_doubtful = true;
}

// ---- The whole program

static void renew_unit(Experiment *experiment, HeldUnit *unit) {
    if (unit->module) module_free(unit->module);
    Module *module = unit->module = clone_module(unit->unoptimized);
    follow_up_to_orders(experiment, experiment->followed);
    optimize_module(module, &experiment->compiler->pipeline);
    follow(experiment, experiment->followed);

    SymbolVec order = bottom_up_functions(module, &module->arena);
    unit->snapshots.count = unit->snapshots.capacity = 0;
    unit->by_symbol = arena_array(&module->arena, Snapshot *, module->symbols.count);
    unit->preserved = arena_array(&module->arena, uint32_t, module->symbols.count);
    for_each(symbol, order) {
        Function *fn = (*symbol)->function;
        if (!is_defined(*symbol) || is_huge(fn)) continue;
        vec_push(&module->arena, &unit->snapshots,
                 (Snapshot){unit, fn, key_of(fn), hash_function(fn), order_of(experiment, fn), 0, {0}});
    }
    for_each(snapshot, unit->snapshots) {
        for_each(address, snapshot->fn->addresses) {
            Snapshot *callee = (*address)->use_count ? unit->by_symbol[(*address)->symbol->id] : NULL;
            if (callee) vec_push(&module->arena, &callee->callers, snapshot);
        }
        unit->by_symbol[snapshot->fn->symbol->id] = snapshot;
    }
}

const char *current_order(const Experiment *experiment, const Snapshot *snapshot) {
    const ForcedAnswer *forced = find_answer(experiment->followed, snapshot->order.site);
    return (forced ? forced : &snapshot->order)->answer.text;
}

static void load_units(Experiment *experiment) {
    ModuleVec modules = load_program_modules(experiment->compiler, own_sources(experiment->program), experiment->arena);
    for_each(module, modules) vec_push(experiment->arena, &experiment->units, (HeldUnit){.unoptimized = *module});
}

static uint64_t digest_for(const Experiment *experiment, const HeldUnit *unit, const AnswerTable *answers) {
    if (!merges_sources(&experiment->options)) return answers_digest(answers, unit_key(unit->unoptimized->name));
    uint64_t digest = 0;
    for_each(source, experiment->program->sources)
        digest = hash_mix(digest, answers_digest(answers, unit_key(*source)));
    return digest;
}

double estimate_program(Experiment *experiment, const AnswerTable *answers) {
    double cost = 0;
    follow(experiment, answers);
    if (!experiment->units.count) load_units(experiment);
    for_each(unit, experiment->units) {
        uint64_t digest = digest_for(experiment, unit, answers);
        if (!unit->module || unit->digest != digest) renew_unit(experiment, unit);
        unit->digest = digest;
        for_each(snapshot, unit->snapshots) {
            const char *passes = current_order(experiment, snapshot);
            Price price = *price_snapshot(experiment, snapshot, passes);
            snapshot->preserved = price.preserved;
            cost += cost_of_price(experiment, snapshot, price, passes);
        }
    }
    return cost;
}
