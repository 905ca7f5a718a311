// Estimates, thousands a second. A unit is taken as far as inlining once, and stays there. A candidate copies one
// function, runs its passes, and goes through the back end only if the IR that comes out has not been seen before.
//
// A caller's code depends on which registers its callees leave alone, so those are part of what a price is found by.
#include "workbench/search/workshop.h"

#include "ir/analysis.h"
#include "ir/clone.h"
#include "support/fatal.h"

// What it takes to compile one IR instruction, roughly as --time shows it for the samples.
enum { CYCLES_IN_BACK_END = 2000, CYCLES_IN_PASS = 50 };

// ---- Hashing IR

static uint64_t mix_bytes(uint64_t hash, const void *bytes, size_t size) {
    return hash_mix(hash, hash_bytes(bytes, size));
}

// Values are numbered as they are first met.
typedef struct {
    uint32_t *numbers, count;
} Numbering;

static uint64_t mix_value(uint64_t hash, const Inst *value, Numbering *numbering) {
    hash = hash_mix(hash, pair_key(value->op, value->type));
    switch (value->op) {
    case OP_CONST: return hash_mix(hash_mix(hash, (uint64_t)value->integer), value->high_bits);
    case OP_PARAM: return hash_mix(hash, value->index);
    case OP_GLOBAL:
        hash = hash_mix(hash, pair_key(value->symbol->name->id, value->symbol->flags));
        return hash_mix(hash_mix(hash, (uint64_t)value->offset), value->symbol->size);
    case OP_SLOT: hash = hash_mix(hash, pair_key(value->size, value->align)); break;
    default: break;
    }
    uint32_t *number = &numbering->numbers[value->id];
    if (!*number) *number = ++numbering->count;
    return hash_mix(hash, *number);
}

uint64_t hash_function(Function *fn) {
    require_order(fn);
    Arena scratch = {0};
    Numbering numbering = {arena_array(&scratch, uint32_t, fn->id_count), 0};
    uint64_t hash = mix_bytes(key_of(fn), &fn->entry_count, sizeof fn->entry_count);
    for_each_block(block, fn) {
        for_each_inst(inst, block) {
            hash = hash_mix(mix_value(hash, inst, &numbering), pair_key(inst->flags, inst->tag.member));
            for_each_arg(value, inst) hash = mix_value(hash, value, &numbering);
        }
        for (uint32_t i = 0; block->last->op == OP_SWITCH && i < block->last->case_count; i++)
            hash = mix_bytes(hash, &block->last->cases[i], offsetof(SwitchCase, successor) + sizeof(uint32_t));
        for_each(edge, block->succs)
            hash = mix_bytes(hash_mix(hash, pair_key(edge->block->id, edge->index)), &edge->probability, sizeof(float));
    }
    arena_release(&scratch);
    return hash;
}

// ---- One function

Price price_function(Function *fn, const BackendOptions *options) {
    FunctionCost cost = measure_function(fn, options);
    Price price = {.bytes = cost.bytes, .cycles = cost.cycles, .preserved = cost.preserved};
    require_frequencies(fn);
    price.is_doubtful = fn->is_irreducible;
    for_each_block(block, fn) {
        for_each_inst(inst, block) {
            price.instructions++;
            price.executed += block->frequency;
        }
    }
    return price;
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

// Passes add tables and strings to the module, which must not pile up.
void with_passes_applied(Workshop *workshop, const Routine *routine, const char *passes,
                         void (*use)(Function *copy, void *context), void *context) {
    uint32_t symbol_count = routine->fn->module->symbols.count;
    direct(&workshop->director, workshop->compiler->decider, workshop->director.plan);
    Function *copy = clone_function(routine->fn);
    run_passes(copy, passes, &workshop->compiler->pipeline);
    use(copy, context);
    function_free(copy);
    forget_symbols(routine->fn->module, symbol_count);
}

typedef struct {
    Workshop *workshop;
    const Routine *routine;
    uint64_t setting;    // a hash of all but the IR that the price depends on
    uint32_t first_made; // the symbols from here on were made by the passes
    uint64_t index;      // the result: a place in the workshop's prices, plus one
} Pricing;

static void price_copy(Function *copy, void *context) {
    Pricing *pricing = context;
    Workshop *workshop = pricing->workshop;
    uint64_t key = hash_mix(pricing->setting, hash_function(copy)) >> 1;
    if ((pricing->index = map_get(&workshop->price_index, key))) return;
    BackendOptions options = workshop->compiler->backend;
    options.preserved = pricing->routine->unit->preserved;
    Price price = price_function(copy, &options);
    for (uint32_t id = pricing->first_made; id < copy->module->symbols.count; id++)
        price.bytes += copy->module->symbols.items[id]->size;
    vec_push(workshop->arena, &workshop->prices, price);
    map_put(workshop->arena, &workshop->price_index, key, pricing->index = workshop->prices.count);
}

// Only the callees that are compiled before the routine tell it what they preserve.
static Price *price_routine(Workshop *workshop, const Routine *routine, const char *passes) {
    Unit *unit = routine->unit;
    Pricing pricing = {workshop, routine, plan_digest(workshop->director.plan, routine->key),
                       unit->module->symbols.count, 0};
    for_each(address, routine->fn->addresses) {
        uint32_t id = (*address)->symbol->id;
        const Routine *callee = (*address)->use_count ? unit->by_symbol[id] : NULL;
        if (callee)
            pricing.setting = hash_mix(pricing.setting, unit->preserved[id] = callee < routine ? callee->preserved : 0);
    }
    uint64_t key = mix_text(hash_mix(pricing.setting, routine->hash), passes) >> 1;
    if (!(pricing.index = map_get(&workshop->price_index, key))) {
        with_passes_applied(workshop, routine, passes, price_copy, &pricing);
        map_put(workshop->arena, &workshop->price_index, key, pricing.index);
    }
    return &workshop->prices.items[pricing.index - 1];
}

// Doubtful code is taken to run as the judged code does. Its share of the time is its share of the cycles.
static double cost_of_price(const Workshop *workshop, const Routine *routine, Price price, const char *passes) {
    FunctionJudgement judged = judgement_on(&workshop->judgement, routine->key);
    if (price.is_doubtful && judged.calls) {
        price.cycles = judged.metrics.of[METRIC_SPEED] / judged.calls;
        price.executed = judged.metrics.of[METRIC_EXECUTED] / judged.calls;
    }
    Metrics metrics = metrics_of(price, judged.calls, passes);
    const double *whole = workshop->default_judgement.total.of;
    metrics.of[METRIC_TIME] = metrics.of[METRIC_SPEED] * whole[METRIC_TIME] / MAX(whole[METRIC_SPEED], 1);
    return cost_of(workshop, metrics);
}

double estimate_routine(Workshop *workshop, const Routine *routine, const char *passes) {
    return cost_of_price(workshop, routine, *price_routine(workshop, routine, passes), passes);
}

static double estimate_callers(Workshop *workshop, const Routine *routine) {
    double cost = 0;
    for_each(caller, routine->callers) cost += estimate_routine(workshop, *caller, planned_order(workshop, *caller));
    return cost;
}

double estimate_with_callers(Workshop *workshop, const Routine *routine, const char *passes) {
    Price price = *price_routine(workshop, routine, passes);
    double cost = cost_of_price(workshop, routine, price, passes);
    if (price.preserved == routine->preserved) return cost;
    Routine *callee = routine->unit->by_symbol[routine->fn->symbol->id];
    SWAP(callee->preserved, price.preserved);
    double after = estimate_callers(workshop, routine);
    SWAP(callee->preserved, price.preserved);
    return cost + (after - estimate_callers(workshop, routine));
}

void distrust(Workshop *workshop, const Routine *routine, const char *passes) {
    price_routine(workshop, routine, passes)->is_doubtful = true;
}

// ---- The whole program

static void prepare_unit(Workshop *workshop, Unit *unit) {
    if (unit->module) module_free(unit->module);
    if (!unit->unoptimized) unit->unoptimized = load_module(workshop->compiler, (Input){.text = unit->source});
    if (!unit->unoptimized) fatal("cannot compile %s again", unit->source);
    Module *module = unit->module = clone_module(unit->unoptimized);
    workshop->director.skips_orders = true;
    optimize_module(module, &workshop->compiler->pipeline);
    workshop->director.skips_orders = false;

    SymbolVec order = bottom_up_functions(module, &module->arena);
    unit->routines.count = unit->routines.capacity = 0;
    unit->by_symbol = arena_array(&module->arena, Routine *, module->symbols.count);
    unit->preserved = arena_array(&module->arena, uint32_t, module->symbols.count);
    for_each(symbol, order) {
        Function *fn = (*symbol)->function;
        if (!is_defined(*symbol) || is_huge(fn)) continue;
        vec_push(&module->arena, &unit->routines,
                 (Routine){unit, fn, key_of(fn), hash_function(fn), order_of(&workshop->director, key_of(fn)), 0, {0}});
    }
    for_each(routine, unit->routines) {
        for_each(address, routine->fn->addresses) {
            Routine *callee = (*address)->use_count ? unit->by_symbol[(*address)->symbol->id] : NULL;
            if (callee) vec_push(&module->arena, &callee->callers, routine);
        }
        unit->by_symbol[routine->fn->symbol->id] = routine;
    }
}

const char *planned_order(const Workshop *workshop, const Routine *routine) {
    const Ruling *ruling = find_ruling(workshop->director.plan, routine->key);
    return ruling ? ruling->answer.text : routine->order;
}

double estimate_program(Workshop *workshop, const Plan *plan) {
    double cost = 0;
    direct(&workshop->director, workshop->compiler->decider, plan);
    for_each(unit, workshop->units) {
        if (!unit->module || unit->digest != plan_digest(plan, unit_key(unit->module->name)))
            prepare_unit(workshop, unit);
        unit->digest = plan_digest(plan, unit_key(unit->module->name));
        for_each(routine, unit->routines) {
            const char *passes = planned_order(workshop, routine);
            Price price = *price_routine(workshop, routine, passes);
            routine->preserved = price.preserved;
            cost += cost_of_price(workshop, routine, price, passes);
        }
    }
    return cost;
}
