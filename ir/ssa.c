// Promotion of stack slots to SSA values.
//
//     a:  store %x, 1     b:  store %x, 2              join:  %v = phi [a: 1], [b: 2]
//     join:  %v = load %x                       =>
//
// A slot qualifies if it is only ever loaded and stored, with one type. It gets a phi wherever it is live and
// two of its values meet. Those blocks are the iterated dominance frontier of its stores (Cytron and others, 1991),
// but frontiers can be quadratic in size, so they are found by following the values through the live blocks.
// A walk down the dominator tree then gives each load the latest value.
//
// SSA form can itself be quadratic: a thousand pointers that are freed at one label, which a thousand gotos reach, need
// a million phi operands. So the work has a budget, and a variable that would overdraw it stays in memory.
#include "ir/ssa.h"

#include "ir/analysis.h"

// A step is the visit of an edge, and an operand of a phi at a wide join costs many. The budget grows with the
// function. Each access of a variable adds to it too, so the busiest variables are promoted even when it has run out.
enum { WIDE_JOIN = 32, STEPS_PER_OPERAND = 128, FREE_STEPS = 1 << 22, STEPS_PER_VALUE = 32, STEPS_PER_ACCESS = 128 };

typedef struct {
    Inst *slot;
    IrType type;
    bool is_mixed;
    uint32_t accesses;
    BlockVec writers, readers; // the blocks that store it; those that load it before they store it
    Inst *current;             // during renaming
} Variable;

typedef struct {
    Variable *variable;
    Inst *value; // a phi that belongs to the variable; or, in the undo log, its earlier value
} Binding;

typedef Vec(Binding) BindingVec;

// Each entry holds the last variable for which it was true.
typedef struct {
    const Variable *written, *live_in, *has_phi;
    uint32_t value; // on entry, for the variable in hand; see value_leaving
    BindingVec phis;
} BlockInfo;

typedef struct {
    Function *fn;
    Arena *arena;
    Variable **variable_of; // by a slot's id
    BlockInfo *blocks;
    BlockVec live; // the blocks that the variable in hand is live into
    BindingVec undo;
    int64_t steps_left;
} Promotion;

static Variable *accessed_variable(const Promotion *promotion, const Inst *inst) {
    if (inst->op != OP_LOAD && inst->op != OP_STORE && !is_slot_marker(inst)) return NULL;
    const Inst *address = arg(inst, 0);
    return address->op == OP_SLOT ? promotion->variable_of[address->id] : NULL;
}

static void note_access(Promotion *promotion, Variable *variable, Inst *inst) {
    variable->accesses++;
    if (is_slot_marker(inst)) return;
    IrType type = accessed_type(inst);
    variable->is_mixed |= (variable->type && !ir_stands_for(type, variable->type)) || inst->flags & INST_VOLATILE;
    variable->type = type;
    if (variable->writers.count && vec_last(variable->writers) == inst->block) return;
    BlockVec *list = inst->op == OP_STORE ? &variable->writers : &variable->readers;
    if (!list->count || vec_last(*list) != inst->block) vec_push(promotion->arena, list, inst->block);
}

static int in_block_order(const void *a, const void *b) {
    return (*(Block *const *)a)->id < (*(Block *const *)b)->id ? -1 : 1;
}

static uint32_t cost_of_phi(const Block *block) {
    return block->preds.count >= WIDE_JOIN ? STEPS_PER_OPERAND * block->preds.count : 0;
}

// Fills `live`, in block order, unless that is too much work.
static bool find_live_blocks(Promotion *promotion, const Variable *variable) {
    enum { SPARSE = 16 };
    BlockVec *live = &promotion->live;
    live->count = 0;
    for_each(block, variable->writers) promotion->blocks[(*block)->id].written = variable;
    for_each(block, variable->readers) {
        promotion->blocks[(*block)->id].live_in = variable;
        vec_push(promotion->arena, live, *block);
    }
    uint32_t lowest = UINT32_MAX, highest = 0;
    for (uint32_t i = 0; i < live->count; i++) {
        lowest = MIN(lowest, live->items[i]->id);
        highest = MAX(highest, live->items[i]->id);
        promotion->steps_left -= live->items[i]->preds.count;
        if (promotion->steps_left < cost_of_phi(live->items[i])) return false;
        for_each(edge, live->items[i]->preds) {
            BlockInfo *info = &promotion->blocks[edge->block->id];
            if (info->live_in == variable || info->written == variable) continue;
            info->live_in = variable;
            vec_push(promotion->arena, live, edge->block);
        }
    }
    // Where they are dense, picking them out in order is quicker than sorting.
    if (highest - lowest > SPARSE * live->count) {
        vec_sort(*live, in_block_order);
        return true;
    }
    for (uint32_t id = lowest, count = 0; id <= highest; id++)
        if (promotion->blocks[id].live_in == variable) live->items[count++] = promotion->fn->blocks.items[id];
    return true;
}

static bool needs_phis(const Variable *variable) {
    if (variable->writers.count != 1) return variable->writers.count && variable->readers.count;
    for_each(reader, variable->readers)
        if (*reader == variable->writers.items[0] || !dominates(variable->writers.items[0], *reader)) return true;
    return false;
}

// Names a value on leaving a block: twice the id of the block that stored it, or that plus one for a phi.
static uint32_t value_leaving(const Promotion *promotion, const Variable *variable, const Block *block) {
    const BlockInfo *info = &promotion->blocks[block->id];
    return info->written == variable ? 2 * block->id : info->value;
}

// Gives the block a phi if its predecessors, the earlier ones or the later ones, bring different values.
static bool meet_values(Promotion *promotion, Variable *variable, Block *block, bool backward, bool is_impatient) {
    BlockInfo *info = &promotion->blocks[block->id];
    if (info->has_phi == variable) return false;
    bool is_first = !backward, differs = false;
    if (!block->preds.count) info->value = UINT32_MAX;
    for_each(edge, block->preds) {
        if (is_retreating(edge->block, block) != backward) continue;
        uint32_t value = value_leaving(promotion, variable, edge->block);
        if (is_first) info->value = value;
        is_first = false;
        differs |= value != info->value || (backward && is_impatient);
    }
    if (!differs) return false;
    promotion->steps_left -= cost_of_phi(block);
    info->has_phi = variable;
    info->value = 2 * block->id + 1;
    vec_push(promotion->arena, &info->phis, (Binding){variable, new_phi(promotion->fn, block, variable->type)});
    return true;
}

// Loops are first assumed not to change the value. Each one that does is found in a round or two; should
// there be many rounds, all the remaining loops get a phi.
static void place_phis(Promotion *promotion, Variable *variable) {
    enum { PATIENT_ROUNDS = 8 };
    promotion->steps_left = MAX(promotion->steps_left, 0) + (int64_t)STEPS_PER_ACCESS * variable->accesses;
    if (!find_live_blocks(promotion, variable)) {
        promotion->variable_of[variable->slot->id] = NULL;
        return;
    }
    bool changed = true;
    for (uint32_t round = 0; changed; round++) {
        changed = false;
        for_each(block, promotion->live) meet_values(promotion, variable, *block, false, false);
        for_each(block, promotion->live)
            if ((*block)->preds.count > 1)
                changed |= meet_values(promotion, variable, *block, true, round >= PATIENT_ROUNDS);
    }
}

static void assign(Promotion *promotion, Variable *variable, Inst *value) {
    vec_push(promotion->arena, &promotion->undo, (Binding){variable, variable->current});
    variable->current = value;
}

static Inst *value_of(const Promotion *promotion, const Variable *variable) {
    return variable->current ? variable->current : undefined_value(promotion->fn, variable->type);
}

static void rename_in_block(Promotion *promotion, Block *block) {
    for_each(binding, promotion->blocks[block->id].phis) assign(promotion, binding->variable, binding->value);
    for_each_inst(inst, block) {
        Variable *variable = accessed_variable(promotion, inst);
        if (!variable) continue;
        if (inst->op == OP_LOAD) {
            replace_inst(inst, value_of(promotion, variable));
        } else {
            if (inst->op == OP_STORE) assign(promotion, variable, arg(inst, 1));
            remove_inst(inst);
        }
    }
    for_each(edge, block->succs)
        for_each(binding, promotion->blocks[edge->block->id].phis)
            set_arg(binding->value, edge->index, value_of(promotion, binding->variable));
}

// On leaving a block of the dominator tree, the assignments made since entering it are undone.
static void rename_variables(Promotion *promotion) {
    uint32_t *undo_mark = arena_take(promotion->arena, promotion->fn->blocks.count * sizeof(uint32_t));
    for (Block *block = entry_block(promotion->fn); block;) {
        undo_mark[block->id] = promotion->undo.count;
        rename_in_block(promotion, block);
        Block *next = block->first_dominated;
        for (; !next && block; block = block->idom) {
            while (promotion->undo.count > undo_mark[block->id]) {
                Binding earlier = vec_pop(&promotion->undo);
                earlier.variable->current = earlier.value;
            }
            next = block->next_dominated;
        }
        block = next;
    }
}

static void forget_unused_slots(Function *fn) {
    uint32_t kept = 0;
    for_each(slot, fn->slots)
        if ((*slot)->use_count) fn->slots.items[kept++] = *slot;
    fn->slots.count = kept;
}

bool update_ssa(Function *fn, Arena *arena) {
    require_order(fn);
    forget_unused_slots(fn);
    if (!fn->slots.count) return false;
    Promotion promotion = {.fn = fn, .arena = arena, .variable_of = arena_array(arena, Variable *, fn->id_count)};
    Variable *variables = arena_array(arena, Variable, fn->slots.count), *end = variables + fn->slots.count;
    for (uint32_t i = 0; i < fn->slots.count; i++) {
        variables[i].slot = fn->slots.items[i];
        promotion.variable_of[variables[i].slot->id] = &variables[i];
    }
    promotion.steps_left = FREE_STEPS + (int64_t)STEPS_PER_VALUE * fn->id_count;
    for_each_inst_in(inst, fn) {
        if (inst->op == OP_PHI) promotion.steps_left -= cost_of_phi(inst->block); // an earlier run has spent it
        Variable *variable = accessed_variable(&promotion, inst);
        if (variable) note_access(&promotion, variable, inst);
    }
    bool has_any = false;
    for (Variable *variable = variables; variable < end; variable++) {
        if (variable->is_mixed || variable->accesses != variable->slot->use_count)
            promotion.variable_of[variable->slot->id] = NULL;
        has_any |= promotion.variable_of[variable->slot->id] != NULL;
    }
    if (!has_any) return false;

    require_dominators(fn);
    promotion.blocks = arena_array(arena, BlockInfo, fn->blocks.count);
    for (Variable *variable = variables; variable < end; variable++)
        if (promotion.variable_of[variable->slot->id] && needs_phis(variable)) place_phis(&promotion, variable);
    rename_variables(&promotion);
    forget_unused_slots(fn);
    return true;
}
