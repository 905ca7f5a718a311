// Partial inlining. Many functions have a quick usual path and a long rare one, and only the first is worth copying:
//
//     void push(Stack *s, int x) {                          at a call of push(s, 1):
//         if (s->used == s->room) { ...grow... }            if (s->used == s->room) push(s, 1);
//         s->items[s->used++] = x;                   =>     else s->items[s->used++] = 1;
//     }
//
// As long as a function has only looked at things, it can just as well start again. So where the long way begins, the
// copy calls the function itself, which repeats the test and goes on. No new function has to be cut out of the old one.
//
// This file makes the shortened body. Whether it is inlined at a call is the `inline` decision, as for any other body.
#include "passes/module/inline.h"

#include "ir/clone.h"

// The largest body to look into; the largest part to make; the least that a part must leave out.
enum { LARGEST_WHOLE = 2000, LARGEST_PART = 100, LEAST_LEFT_OUT = 16 };
// Predictions make too little of an early return, and the repeated test is cheap beside the long way. So a part is made
// unless the long way is all but certain.
static const float MOST_RESTARTS = 0.95F;

typedef struct {
    bool is_quick;    // a return can be reached from here without a call, a loop or a variable in memory
    bool is_fresh;    // nothing that the caller could notice has happened on any way here
    bool stays_fresh; // nor does it in this block
    bool is_kept;
} BlockFacts;

static bool is_light(const Block *block) {
    if (block->loop || block->frequency < COLD_RUNS_PER_CALL) return false;
    for_each_inst(inst, block) {
        if (inst->op == OP_CALL) return false;
        for_each_arg(value, inst)
            if (value->op == OP_SLOT && !is_slot_marker(inst)) return false;
    }
    return true;
}

// The work of a call or a loop would be done twice, so those count as effects.
static bool only_looks(const Block *block) {
    for_each_inst(inst, block)
        if (inst != block->last && !is_slot_marker(inst) && (has_effect(inst) || inst->op == OP_CALL)) return false;
    return !block->loop;
}

static bool is_cut(const BlockFacts *facts) { return facts->is_fresh && !facts->is_quick; }

static BlockFacts *survey_blocks(const Function *fn, Arena *arena) {
    BlockFacts *facts = arena_array(arena, BlockFacts, fn->blocks.count);
    for (uint32_t i = fn->blocks.count; i-- > 0;) {
        const Block *block = fn->blocks.items[i];
        bool leads_out = block->last->op == OP_RET;
        for_each(edge, block->succs) leads_out |= facts[edge->block->id].is_quick;
        facts[i].is_quick = leads_out && is_light(block);
    }
    for_each_block(block, fn) {
        BlockFacts *own = &facts[block->id];
        own->is_fresh = true;
        own->is_kept = block == entry_block(fn);
        for_each(edge, block->preds) {
            const BlockFacts *before = &facts[edge->block->id];
            if (!before->is_kept || is_cut(before)) continue;
            own->is_kept = true;
            own->is_fresh &= before->stays_fresh;
        }
        own->stays_fresh = own->is_fresh && only_looks(block);
    }
    return facts;
}

static bool is_worth_making(const Function *fn, const BlockFacts *facts) {
    uint32_t whole = 0, kept = 2 + fn->signature->parameter_count;
    float restarts = 0;
    for_each_block(block, fn) {
        whole += block_cost(block);
        if (!facts[block->id].is_kept || is_cut(&facts[block->id])) continue;
        kept += block_cost(block);
        for_each(edge, block->succs)
            restarts += is_cut(&facts[edge->block->id]) ? block->frequency * edge->probability : 0;
    }
    return facts[0].is_quick && restarts <= MOST_RESTARTS && kept <= LARGEST_PART && kept + LEAST_LEFT_OUT <= whole;
}

// A block that calls the whole function and returns what it returns.
static Block *build_restart(Function *part) {
    Builder builder = builder_at_end(part, new_block(part), part->position);
    Inst *call = build_call(&builder, part->signature, global_address(part, part->symbol, 0), part->params);
    IrType second = part->signature->results[1];
    Inst *second_value = second ? build_inst(&builder, OP_SECOND, second, 1, &call) : NULL;
    build_return(&builder, call->type ? call : NULL, second_value);
    return builder.block;
}

// The copy's blocks have the ids of the original's.
static Function *cut_off_long_ways(const Function *fn, const BlockFacts *facts) {
    Function *copy = clone_function(fn);
    Block *restart = build_restart(copy);
    for (uint32_t id = 0; id < fn->blocks.count; id++) {
        Block *block = copy->blocks.items[id];
        for (uint32_t i = 0; facts[id].is_kept && facts[id].stays_fresh && i < block->succs.count; i++)
            if (is_cut(&facts[succ(block, i)->id])) redirect_edge(copy, block, i, restart);
        for_each_inst(inst, block)
            if (is_slot_marker(inst)) remove_inst(inst);
    }
    require_order(copy);
    Function *part = uses_slots(copy) ? NULL : clone_function(copy);
    function_free(copy);
    return part;
}

Function *make_quick_part(Function *fn) {
    if (fn->id_count > LARGEST_WHOLE && count_insts(fn) > LARGEST_WHOLE) return NULL;
    require_frequencies(fn);
    if (fn->is_irreducible || fn->signature->is_variadic || has_byval(fn->signature)) return NULL;
    Arena scratch = {0};
    const BlockFacts *facts = survey_blocks(fn, &scratch);
    Function *part = is_worth_making(fn, facts) ? cut_off_long_ways(fn, facts) : NULL;
    arena_release(&scratch);
    return part;
}
