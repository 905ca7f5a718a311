// Sparse conditional constant propagation (Wegman and Zadeck, 1991).
//
//     loop:  %x = phi [entry: 1], [loop: %y];  %y = mul %x, %x      =>      both are 1
//
// Every value is assumed to have no value yet, and every edge never to be taken, until shown otherwise.
// Being optimistic, this finds constants that go round loops, which folding one instruction at a time cannot.
#include "passes/passes.h"

#include "ir/fold.h"

typedef struct {
    Function *fn;
    Arena *arena;
    UseIndex uses;
    Inst **values;        // by id: null for no value yet, a constant, or the instruction itself if it varies
    uint32_t *first_edge; // by block: the number of its first incoming edge
    BitSet is_taken, is_reached;
    InstVec changed_values;
    BlockVec new_blocks;
} Propagator;

static Inst *known_value(const Propagator *propagator, Inst *value) {
    return is_placeless(value) ? value : propagator->values[value->id];
}

// Lowers an instruction's value to agree with one more thing that it can be.
static void meet(Propagator *propagator, Inst *inst, Inst *value) {
    Inst **known = &propagator->values[inst->id];
    if (!value || *known == value || *known == inst) return;
    *known = *known || !is_constant_or_global(value) ? inst : value;
    vec_push(propagator->arena, &propagator->changed_values, inst);
}

static void take_edge(Propagator *propagator, const Edge *edge) {
    if (!bitset_insert(propagator->is_taken, propagator->first_edge[edge->block->id] + edge->index)) return;
    for_each_phi(phi, edge->block) meet(propagator, phi, known_value(propagator, arg(phi, edge->index)));
    if (bitset_insert(propagator->is_reached, edge->block->id))
        vec_push(propagator->arena, &propagator->new_blocks, edge->block);
}

static void visit_terminator(Propagator *propagator, const Inst *inst) {
    bool chooses = inst->op == OP_BR || inst->op == OP_SWITCH;
    const Inst *condition = chooses ? known_value(propagator, arg(inst, 0)) : inst;
    if (!condition) return;
    if (condition->op == OP_CONST)
        take_edge(propagator, &inst->block->succs.items[successor_for(inst, condition->integer)]);
    else
        for_each(edge, inst->block->succs) take_edge(propagator, edge);
}

static Inst *evaluate(const Propagator *propagator, Inst *inst) {
    if (!op_has(inst->op, IS_PURE)) return inst;
    Inst *left = known_value(propagator, arg(inst, 0));
    if (!left || left->op != OP_CONST) return left ? inst : NULL;
    if (inst->op == OP_SELECT) return known_value(propagator, arg(inst, left->integer ? 1 : 2));
    Inst *right = inst->arg_count == 2 ? known_value(propagator, arg(inst, 1)) : left;
    if (!right || right->op != OP_CONST) return right ? inst : NULL;
    Inst *result = fold_operation(propagator->fn, inst->op, inst->type, left, inst->arg_count == 2 ? right : NULL);
    return result ? result : inst;
}

static void visit(Propagator *propagator, Inst *inst) {
    if (op_has(inst->op, IS_TERMINATOR))
        visit_terminator(propagator, inst);
    else if (inst->op != OP_PHI && inst->type)
        meet(propagator, inst, evaluate(propagator, inst));
}

static void visit_users(Propagator *propagator, Inst *value) {
    UseList uses = uses_of(&propagator->uses, value);
    for_each(use, uses) {
        const Block *block = use->user->block;
        if (use->user->op != OP_PHI && bitset_has(propagator->is_reached, block->id))
            visit(propagator, use->user);
        else if (use->user->op == OP_PHI &&
                 bitset_has(propagator->is_taken, propagator->first_edge[block->id] + use->index))
            meet(propagator, use->user, propagator->values[value->id]);
    }
}

// Branches on the constants are left for the cfg pass to fold.
bool propagate_constants(Function *fn, PassContext *context) {
    Arena *arena = &context->scratch;
    Propagator propagator = {.fn = fn,
                             .arena = arena,
                             .uses = index_uses(fn, arena),
                             .values = arena_array(arena, Inst *, fn->id_count),
                             .first_edge = arena_array(arena, uint32_t, fn->blocks.count + 1),
                             .is_reached = bitset_new(arena, fn->blocks.count)};
    for_each_block(block, fn)
        propagator.first_edge[block->id + 1] = propagator.first_edge[block->id] + block->preds.count;
    propagator.is_taken = bitset_new(arena, propagator.first_edge[fn->blocks.count]);
    bitset_add(propagator.is_reached, 0);
    vec_push(arena, &propagator.new_blocks, entry_block(fn));
    while (propagator.new_blocks.count) {
        const Block *block = vec_pop(&propagator.new_blocks);
        for_each_inst(inst, block) visit(&propagator, inst);
        while (propagator.changed_values.count) visit_users(&propagator, vec_pop(&propagator.changed_values));
    }

    bool changed = false;
    for_each_inst_in(inst, fn) {
        Inst *value = propagator.values[inst->id];
        if (!value || value == inst) continue;
        replace_inst(inst, value);
        changed = true;
    }
    return changed;
}
