// One sweep over a function sums up each block, so that describing a branch afterwards takes constant time.
// Names are evidence too: programmers call a function `report_error` or `grow_table` because it is rarely needed.
#include "passes/branches/features.h"

#include <ctype.h>

enum { HINTS_KNOWN = 1 << 30, MAX_NAME_LENGTH = 63, MAX_WORDS = 20 };

static const struct {
    uint32_t hint;
    const char *words[MAX_WORDS];
} vocabulary[] = {
    {HINT_FAILS,
     {"err", "fail", "abort", "panic", "throw", "fatal", "raise", "invalid", "warn", "exit", "overflow", "exception",
      "print", "debug", "trace", "dump", "report", "perror"}},
    {HINT_GROWS,
     {"alloc", "grow", "resize", "expand", "extend", "flush", "refill", "rehash", "collect", "slow", "free", "destroy",
      "close", "init"}},
    {HINT_COMPARES, {"cmp", "compare", "equal", "match"}},
    {HINT_CHECKS, {"assert", "check", "require", "ensure", "verify", "need"}},
};

static void note_name(UnitFacts *unit, const Name *name) {
    uint64_t *hints = map_place(unit->arena, &unit->hints, name->id);
    if (!*hints) {
        char lower[MAX_NAME_LENGTH + 1] = {0};
        for (uint32_t i = 0; i < MIN(name->length, MAX_NAME_LENGTH); i++)
            lower[i] = (char)tolower((unsigned char)name->text[i]);
        *hints = HINTS_KNOWN;
        for (size_t group = 0; group < COUNT_OF(vocabulary); group++)
            for (const char *const *word = vocabulary[group].words; *word; word++)
                if (strstr(lower, *word)) *hints |= vocabulary[group].hint;
    }
}

uint32_t name_hints(const UnitFacts *unit, const Name *name) {
    return (uint32_t)map_get(&unit->hints, name->id) & ~(uint32_t)HINTS_KNOWN;
}

static void note_store(UnitFacts *unit, Inst *store) {
    if (arg(store, 0)->op == OP_GLOBAL) vec_push(unit->arena, &unit->symbols[arg(store, 0)->symbol->id].stores, store);
    if (!store->tag.member) return;
    uint64_t *index = map_place(unit->arena, &unit->member_index, store->tag.member);
    if (!*index) {
        vec_push(unit->arena, &unit->member_stores, (InstVec){0});
        *index = unit->member_stores.count;
    }
    vec_push(unit->arena, &unit->member_stores.items[*index - 1], store);
}

InstVec stores_behind(const UnitFacts *unit, const Inst *value) {
    if (value->op != OP_LOAD) return (InstVec){0};
    if (!value->tag.member && arg(value, 0)->op == OP_GLOBAL) return unit->symbols[arg(value, 0)->symbol->id].stores;
    uint64_t index = map_get(&unit->member_index, value->tag.member);
    return index ? unit->member_stores.items[index - 1] : (InstVec){0};
}

// Loops are found first, since that deletes the unreachable blocks, whose instructions must not be listed.
static void note_function(UnitFacts *unit, Function *fn) {
    SymbolFacts *own = &unit->symbols[fn->symbol->id];
    require_loops(fn);
    for (uint32_t i = 0; i < fn->signature->parameter_count; i++)
        map_put(unit->arena, &unit->parameter_owners, (uintptr_t)fn->params[i], fn->symbol->id);
    for_each_inst_in(inst, fn) {
        own->size++;
        if (inst->op == OP_RET) vec_push(unit->arena, &own->returns, inst);
        if (inst->op == OP_STORE) note_store(unit, inst);
        if (inst->op == OP_BR && inst->source.macro) note_name(unit, inst->source.macro);
        if (!direct_callee(inst)) continue;
        SymbolFacts *callee = &unit->symbols[direct_callee(inst)->id];
        if (!callee->calls.count) note_name(unit, direct_callee(inst)->name);
        vec_push(unit->arena, &callee->calls, inst);
        callee->call_depth = MAX(callee->call_depth, loop_depth(inst->block));
    }
}

UnitFacts gather_unit_facts(const Module *module, Arena *arena) {
    UnitFacts unit = {.arena = arena, .symbols = arena_array(arena, SymbolFacts, module->symbols.count)};
    for_each_function(fn, module) note_function(&unit, fn);
    return unit;
}

static void note_call(const FunctionFacts *facts, const Inst *call, BlockFacts *block) {
    const Symbol *callee = direct_callee(call);
    block->calls++;
    for (uint32_t i = 1; i < call->arg_count; i++)
        if (arg(call, i)->op == OP_GLOBAL && symbol_has(arg(call, i)->symbol, SYMBOL_READ_ONLY))
            block->hints |= HINT_PASSES_TEXT;
    if (!callee || !callee->function) block->hints |= HINT_OUTSIDE;
    if (!callee) return;
    block->hints |= name_hints(facts->unit, callee->name);
    if (callee == facts->fn->symbol) block->hints |= HINT_RECURSES;
    if (symbol_has(callee, SYMBOL_COLD | SYMBOL_NO_RETURN)) block->is_doomed = true;
    block->callee_size = MAX(block->callee_size, facts->unit->symbols[callee->id].size);
    block->callee_users = MAX(block->callee_users, facts->unit->symbols[callee->id].calls.count);
}

// Successors and dominated blocks have been summed up already, except across backward edges.
static void sum_up_block(FunctionFacts *facts, const Block *block) {
    BlockFacts *own = &facts->blocks[block->id];
    for_each_inst(inst, block) {
        own->size += inst->op != OP_PHI;
        own->loads += inst->op == OP_LOAD;
        own->stores += writes_at_address(inst);
        own->stores_constant |= inst->op == OP_STORE && arg(inst, 1)->op == OP_CONST;
        if (inst->op == OP_CALL) note_call(facts, inst, own);
    }
    bool has_way_out = block->last->op == OP_RET || is_loop_header(block);
    for_each(edge, block->succs) {
        has_way_out |= !facts->blocks[edge->block->id].is_doomed;
        if (!is_retreating(block, edge->block)) own->ahead = MAX(own->ahead, facts->blocks[edge->block->id].ahead);
    }
    own->ahead += own->size;
    own->is_doomed |= !has_way_out;
    facts->recurses |= (own->hints & HINT_RECURSES) != 0;

    own->dominated_size += own->size;
    own->dominated_calls += own->calls;
    own->dominated_loops += is_loop_header(block);
    own->dominated_stores += own->stores;
    own->dominated_hints |= own->hints;
    if (block == entry_block(facts->fn)) return;
    BlockFacts *above = &facts->blocks[block->idom->id];
    above->dominated_size += own->dominated_size;
    above->dominated_calls += own->dominated_calls;
    above->dominated_loops += own->dominated_loops;
    above->dominated_stores += own->dominated_stores;
    above->dominated_hints |= own->dominated_hints;
}

static void add_to_loops(const FunctionFacts *facts, const Block *block) {
    for (const Loop *loop = block->loop; loop; loop = loop->parent) {
        LoopFacts *sums = &facts->loops[loop->index];
        sums->size += facts->blocks[block->id].size;
        sums->calls += facts->blocks[block->id].calls;
        for_each(edge, block->succs) {
            if (loop_contains(loop, edge->block)) continue;
            sums->exits++;
            sums->live_exits += !facts->blocks[edge->block->id].is_doomed;
        }
    }
}

FunctionFacts gather_function_facts(Function *fn, UnitFacts *unit, Arena *arena) {
    require_loops(fn);
    FunctionFacts facts = {.fn = fn,
                           .unit = unit,
                           .blocks = arena_array(arena, BlockFacts, fn->blocks.count),
                           .loops = arena_array(arena, LoopFacts, fn->loops.count),
                           .post_dominators = find_post_dominators(fn, arena)};
    for (uint32_t id = fn->blocks.count; id-- > 0;) sum_up_block(&facts, fn->blocks.items[id]);
    for_each_block(block, fn) {
        add_to_loops(&facts, block);
        if (block == entry_block(fn) || is_loop_header(block)) continue;
        bool is_conditional = facts.post_dominators[block->idom->id] != block && block->idom->succs.count > 1;
        facts.blocks[block->id].nesting = facts.blocks[block->idom->id].nesting + is_conditional;
    }
    return facts;
}

// A loop whose every exit is doomed still ends, like one in a `main` that finishes with `exit`.
bool is_cold_arm(const FunctionFacts *facts, const Block *block, const Block *arm) {
    if (!facts->blocks[arm->id].is_doomed) return false;
    return !block->loop || loop_contains(block->loop, arm) || facts->loops[block->loop->index].live_exits;
}
