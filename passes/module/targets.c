// Indirect calls whose target can be guessed. The guess is tested, and then the call is a direct one, which the inliner
// may take:
//
//     call %p(%x)      =>      if %p == @less:  call @less(%x)   else:  call %p(%x)
//
// The guess follows the pointer backward, through parameters, results, variables and members of structs, to the
// functions whose addresses reach it. All structs of a type count as one, and what is not in sight is left out. Such an
// analysis may be wrong, which costs only the test. A profile says how often each function was entered, and what its
// direct calls do not account for tells the candidates apart.
#include "passes/module/across.h"

enum { MOST_STEPS = 400, MOST_GUARDS = 2, LARGEST_TARGET = 60 };
static const float GUESSED_CHANCE = 0.9F, LEAST_CHANCE = 0.3F, LEAST_SHARE = 0.1F, GREATEST_CHANCE = 0.999F;

// A value, and the function that it is in.
typedef struct {
    Function *fn;
    Inst *value;
} Source;

typedef Vec(Source) SourceVec;

// The places that a pointer may rest in.
typedef enum { IN_MEMBER, IN_VARIABLE, IN_RESULT, IN_PARAMETER } PlaceKind;

typedef struct {
    Module *module;
    const PipelineOptions *options;
    Arena *arena;
    Map sources;          // by place_key: a SourceVec of what is put there
    Map by_offset;        // by an offset in some variable: a SymbolVec of the functions that initializers put there
    SymbolVec taken;      // the functions whose addresses are used
    double *direct_calls; // by symbol id
} Flow;

static uint64_t place_key(PlaceKind kind, uint32_t number, uint32_t index) { return pair_key(number, kind + index); }

// ---- What is put where

static bool may_be_function(const Inst *value) {
    if (value->op == OP_GLOBAL) return value->symbol->function;
    return value->type == IR_I64 && (value->op == OP_LOAD || value->op == OP_PARAM || value->op == OP_PHI ||
                                     value->op == OP_SELECT || value->op == OP_CALL);
}

static void add_source(Flow *flow, uint64_t key, Function *fn, Inst *value) {
    if (!may_be_function(value)) return;
    uint64_t *place = map_place(flow->arena, &flow->sources, key);
    if (!*place) *place = (uintptr_t)arena_new(flow->arena, SourceVec);
    vec_push(flow->arena, (SourceVec *)(uintptr_t)*place, (Source){fn, value});
}

// For a load or a store. Returns false if it is in neither a member nor a variable.
static bool find_place(const Inst *access, uint64_t *key) {
    const Inst *base = without_offsets(arg(access, 0));
    if (base->op != OP_GLOBAL && !access->tag.member) return false;
    *key =
        access->tag.member ? place_key(IN_MEMBER, access->tag.member, 0) : place_key(IN_VARIABLE, base->symbol->id, 0);
    return true;
}

static void note_code(Flow *flow, Function *fn) {
    for_each_inst_in(inst, fn) {
        uint64_t key;
        if (inst->op == OP_STORE && find_place(inst, &key)) add_source(flow, key, fn, arg(inst, 1));
        if (inst->op == OP_RET && inst->arg_count)
            add_source(flow, place_key(IN_RESULT, fn->symbol->id, 0), fn, arg(inst, 0));
        if (!called_body(inst)) continue;
        uint32_t callee = direct_callee(inst)->id;
        flow->direct_calls[callee] += fn->entry_count * inst->block->frequency;
        for (uint32_t i = 1; i < inst->arg_count; i++)
            add_source(flow, place_key(IN_PARAMETER, callee, i - 1), fn, arg(inst, i));
    }
}

static void note_data(Flow *flow, const Data *data) {
    for_each(address, data->addresses) {
        if (!address->target->function) continue;
        uint64_t *place = map_place(flow->arena, &flow->by_offset, address->offset);
        if (!*place) *place = (uintptr_t)arena_new(flow->arena, SymbolVec);
        vec_push(flow->arena, (SymbolVec *)(uintptr_t)*place, address->target);
    }
}

static void trace_flow(Flow *flow) {
    Module *module = flow->module;
    uint32_t *other_uses = count_references(module, flow->arena);
    flow->direct_calls = arena_array(flow->arena, double, module->symbols.count);
    for_each_pointer(symbol, module->symbols) {
        if (symbol->data) note_data(flow, symbol->data);
        if (!symbol->function) continue;
        require_frequencies(symbol->function);
        note_code(flow, symbol->function);
        for_each_inst_in(inst, symbol->function)
            if (called_body(inst)) other_uses[direct_callee(inst)->id]--;
    }
    for_each_function(fn, module)
        if (other_uses[fn->symbol->id]) vec_push(flow->arena, &flow->taken, fn->symbol);
}

// ---- What may reach one call

typedef struct {
    const Flow *flow;
    const Inst *call;
    Arena arena;
    SourceVec pending;
    Map seen; // values and targets, by address
    SymbolVec targets;
    uint32_t steps;
} Search;

static bool is_new(Search *search, const void *thing) {
    return !(*map_place(&search->arena, &search->seen, (uintptr_t)thing))++;
}

static void add_target(Search *search, Symbol *symbol) {
    search->steps++;
    if (symbol->function && signatures_match(search->call->signature, symbol->function->signature) &&
        is_new(search, symbol))
        vec_push(&search->arena, &search->targets, symbol);
}

static void follow_place(Search *search, uint64_t key) {
    const SourceVec *sources = (const SourceVec *)(uintptr_t)map_get(&search->flow->sources, key);
    if (!sources || !is_new(search, sources)) return;
    for (uint32_t i = 0; i < sources->count && search->steps++ < MOST_STEPS; i++)
        vec_push(&search->arena, &search->pending, sources->items[i]);
}

// An initializer has no types. So a member of an unknown struct may hold what any variable has at the member's offset.
static void follow_load(Search *search, Inst *load) {
    uint64_t key;
    if (find_place(load, &key)) follow_place(search, key);
    Location at = location_at(NULL, arg(load, 0), sizeof(uint64_t), load->tag);
    const Inst *base = without_offsets(at.base);
    if (base->op == OP_GLOBAL && base->symbol->data) {
        const Data *data = base->symbol->data;
        for (uint32_t i = 0; i < data->addresses.count && search->steps++ < MOST_STEPS; i++)
            if (base != at.base || data->addresses.items[i].offset == (uint64_t)at.offset)
                add_target(search, data->addresses.items[i].target);
    } else if (load->tag.member && at.offset >= 0) {
        const SymbolVec *listed = (const SymbolVec *)(uintptr_t)map_get(&search->flow->by_offset, (uint64_t)at.offset);
        for (uint32_t i = 0; listed && i < listed->count && search->steps < MOST_STEPS; i++)
            add_target(search, listed->items[i]);
    }
}

static void follow(Search *search, Source source) {
    Inst *value = current_value(source.value);
    if (!is_new(search, value)) return;
    switch (value->op) {
    case OP_GLOBAL: add_target(search, value->symbol); break;
    case OP_LOAD: follow_load(search, value); break;
    case OP_PARAM: follow_place(search, place_key(IN_PARAMETER, source.fn->symbol->id, value->index)); break;
    case OP_CALL:
        if (called_body(value)) follow_place(search, place_key(IN_RESULT, direct_callee(value)->id, 0));
        break;
    case OP_PHI:
    case OP_SELECT:
        for (uint32_t i = value->op == OP_SELECT; i < value->arg_count && search->steps++ < MOST_STEPS; i++)
            vec_push(&search->arena, &search->pending, (Source){source.fn, arg(value, i)});
        break;
    default: break;
    }
}

// If the trail is lost or too long, any function whose address is used will do.
static void find_targets(Search *search, Function *fn) {
    vec_push(&search->arena, &search->pending, (Source){fn, arg(search->call, 0)});
    while (search->pending.count) follow(search, vec_pop(&search->pending));
    if (search->targets.count && search->steps < MOST_STEPS) return;
    bool is_affordable = has_true_counts(search->flow->options) || search->flow->taken.count <= MOST_STEPS;
    if (!is_affordable) search->targets.count = 0;
    for (uint32_t i = 0; is_affordable && i < search->flow->taken.count; i++)
        add_target(search, search->flow->taken.items[i]);
}

// ---- Guarding

static bool is_worth_a_guard(const Module *module, const Symbol *target) {
    return is_final_definition(module, target) && count_insts(target->function) <= LARGEST_TARGET &&
           !symbol_has(target,
                       SYMBOL_NO_INLINE | SYMBOL_UNOPTIMIZED | SYMBOL_COLD | SYMBOL_NO_RETURN | SYMBOL_RETURNS_TWICE);
}

// Returns the call that is still indirect.
static Inst *guard(Function *fn, Inst *call, Symbol *target, float chance) {
    Builder builder = builder_at_end(fn, call->block, call->position);
    Block *head = call->block, *after = split_block(fn, call), *arms[2];
    Inst *callees[] = {global_address(fn, target, 0), arg(call, 0)}, *copy = NULL;
    for (int i = 0; i < 2; i++) arms[i] = new_block(fn);
    build_branch(&builder, build_binary(&builder, OP_EQ, callees[1], callees[0]), arms[0], arms[1]);
    set_chance(head, 0, chance);
    Inst *result = call->type ? new_phi(fn, after, call->type) : NULL;
    for (uint32_t i = 0; i < 2; i++) {
        builder.block = arms[i];
        copy = build_same_call(&builder, call, callees[i]);
        build_jump(&builder, after);
        if (result) set_arg(result, i, copy);
    }
    if (result)
        replace_inst(call, result);
    else
        remove_inst(call);
    return copy;
}

// How often a function was entered through pointers; without a profile, all alike.
static double weight_of(const Flow *flow, const Symbol *target) {
    return has_true_counts(flow->options) ? MAX(target->function->entry_count - flow->direct_calls[target->id], 0) : 1;
}

static void guard_call(Flow *flow, Source site, double runs) {
    Search search = {flow, site.value, .steps = 0};
    find_targets(&search, site.fn);
    bool is_measured = has_true_counts(flow->options);
    double total = 0, all_runs = runs;
    for_each(target, search.targets) total += weight_of(flow, *target);
    for (uint32_t guards = 0; guards < MOST_GUARDS && search.targets.count && (is_measured || total <= MOST_GUARDS);
         guards++) {
        Symbol **best = search.targets.items;
        for_each(target, search.targets)
            if (weight_of(flow, *target) > weight_of(flow, *best)) best = target;
        double weight = weight_of(flow, *best);
        float chance =
            is_measured ? (float)MIN(weight / MAX(total, runs), GREATEST_CHANCE) : GUESSED_CHANCE / (float)total;
        if (chance < LEAST_CHANCE || chance * runs < LEAST_SHARE * all_runs || !is_worth_a_guard(flow->module, *best))
            break;
        site.value = guard(site.fn, site.value, *best, chance);
        if (!is_measured) (*best)->function->entry_count = MAX((*best)->function->entry_count, runs * chance);
        total -= weight;
        runs *= 1 - chance;
        *best = vec_pop(&search.targets);
    }
    arena_release(&search.arena);
}

static bool has_indirect_call(const Function *fn) {
    for_each_inst_in(inst, fn)
        if (inst->op == OP_CALL && !direct_callee(inst)) return true;
    return false;
}

// The calls are listed first, since a guard changes frequencies. They are taken from last to first, so that splitting a
// block moves each instruction once.
void guard_likely_targets(Module *module, const PipelineOptions *options, Arena *scratch) {
    SourceVec sites = {0};
    Vec(double) runs = {0};
    for_each_function(fn, module) {
        if (!may_grow_for_calls(options) || !is_optimized(fn, options) || is_rarely_called(fn) ||
            !has_indirect_call(fn))
            continue;
        require_frequencies(fn);
        for_each_inst_in(inst, fn) {
            double count = fn->entry_count * inst->block->frequency;
            if (inst->op != OP_CALL || direct_callee(inst) || inst->signature->results[1] ||
                inst->block->frequency < COLD_RUNS_PER_CALL || !is_hot_call(module, options, count))
                continue;
            vec_push(scratch, &sites, (Source){fn, inst});
            vec_push(scratch, &runs, count);
        }
    }
    Flow flow = {module, options, .arena = scratch};
    if (sites.count) trace_flow(&flow);
    for (uint32_t i = sites.count; i-- > 0;) guard_call(&flow, sites.items[i], runs.items[i]);
}
