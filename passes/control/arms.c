// What both arms of a branch do alike is done once: a computation or a load before the branch, a store or a
// last step of arithmetic after the join.
//
//     then:  store %p, %x;  jump join               join:  %v = phi [then: %x], [else: %y]
//     else:  store %p, %y;  jump join        =>            store %p, %v
//
// That makes the code smaller, and often leaves arms so short that the branch can become a select.
#include "passes/control/conditions.h"

enum { FURTHEST = 24, MOST_ARMS = 64 };

// The instructions of an arm that could run before the branch, once their operands do.
static uint32_t find_movable(const Block *arm, Inst **found) {
    uint32_t count = 0, steps = 0;
    bool has_effects = false;
    for (Inst *inst = arm->first; inst && steps++ < FURTHEST; inst = inst->next) {
        if (is_opaque(inst)) break;
        // Above the branch, a comparison would have to be kept as a number.
        if (is_compare(inst->op) && inst->next->op == OP_BR) continue;
        if (is_total(inst) || (!has_effects && (is_plain(inst, OP_LOAD) || op_has(inst->op, IS_PURE))))
            found[count++] = inst;
        has_effects |= has_effect(inst);
    }
    return count;
}

static void share_tag(Inst *kept, const Inst *other) {
    if (!same_tag(kept->tag, other->tag)) kept->tag = (AliasTag){0};
}

static bool hoist_from_arms(Block *head) {
    Inst *first[FURTHEST], *second[FURTHEST];
    uint32_t first_count = find_movable(succ(head, 0), first),
             second_count = first_count ? find_movable(succ(head, 1), second) : 0;
    bool changed = false;
    for (uint32_t i = 0; i < first_count; i++) {
        for (uint32_t k = 0; k < second_count; k++) {
            // Operands that the two share are defined above both arms.
            if (!computes_the_same(first[i], second[k])) continue;
            move_inst(first[i], head, head->last);
            first[i]->flags &= second[k]->flags;
            share_tag(first[i], second[k]);
            replace_inst(second[k], first[i]);
            changed = true;
            break;
        }
    }
    return changed;
}

// The store that is a block's last access to memory, if the block then jumps.
static Inst *last_store(const Block *block) {
    Inst *inst = block->last->op == OP_JUMP ? block->last->prev : NULL;
    for (uint32_t steps = 0; inst && is_total(inst) && steps < FURTHEST; steps++) inst = inst->prev;
    return inst && is_plain(inst, OP_STORE) ? inst : NULL;
}

static bool is_plain_join(const Block *join) {
    return join->preds.count >= 2 && join->preds.count <= MOST_ARMS && !is_cycle_entry(join);
}

// Does once, after the join, what each arm does by its own of these instructions. They differ in one operand at most.
static Inst *sink_all(Function *fn, Block *join, Inst *const *insts, uint32_t operand) {
    Inst *kept = insts[0], *phi = new_phi(fn, join, arg(kept, operand)->type);
    for (uint32_t i = 0; i < join->preds.count; i++) set_arg(phi, i, arg(insts[i], operand));
    for (uint32_t i = 1; i < join->preds.count; i++) {
        share_tag(kept, insts[i]);
        kept->flags &= insts[i]->flags;
        replace_inst(insts[i], kept);
    }
    set_arg(kept, operand, phi);
    move_inst(kept, join, first_non_phi(join));
    return kept;
}

static bool sink_store(Function *fn, Block *join) {
    Inst *stores[MOST_ARMS];
    for (uint32_t i = 0; i < join->preds.count; i++) {
        stores[i] = last_store(pred(join, i));
        if (!stores[i] || arg(stores[i], 0) != arg(stores[0], 0) ||
            accessed_type(stores[i]) != accessed_type(stores[0]))
            return false;
    }
    return sink_all(fn, join, stores, 1);
}

// `c ? a * k : b * k` is `(c ? a : b) * k`. What a load or an address takes in for nothing stays with it.
static bool sink_operation(Function *fn, Inst *phi) {
    Inst *insts[MOST_ARMS], *first = arg(phi, 0);
    if (!is_total(first) || may_raise(fn, first) || is_compare(first->op) || first->op == OP_OFFSET ||
        is_vector_op(first->op) || first->op == OP_MACHINE || first->arg_count > 2)
        return false;
    uint32_t operand = first->arg_count == 2 && arg(phi, 1)->op == first->op && arg(arg(phi, 1), 0) == arg(first, 0);
    for (uint32_t i = 0; i < phi->arg_count; i++) {
        Inst *each = insts[i] = arg(phi, i);
        if (each->op != first->op || each->use_count != 1 || each->block != pred(phi->block, i)) return false;
        const Inst *own = arg(each, operand);
        if (own->type != arg(first, operand)->type || own->op == OP_CONST ||
            (each->arg_count == 1 && own->op == OP_LOAD))
            return false;
        if (each->arg_count == 2 && arg(each, !operand) != arg(first, !operand)) return false;
    }
    replace_inst(phi, sink_all(fn, phi->block, insts, operand));
    return true;
}

static bool sink_into_join(Function *fn, Block *join) {
    bool changed = false;
    while (sink_store(fn, join)) changed = true;
    // A new phi goes to the front, and may be sunk in its turn.
    for_each_phi(phi, join)
        for (Inst *next = phi; sink_operation(fn, next); next = join->first) changed = true;
    return changed;
}

bool merge_arms(Function *fn, PassContext *context) {
    bool changed = reuse_earlier_choices(fn, context);
    for (uint32_t i = fn->blocks.count; i-- > 0;) {
        Block *block = fn->blocks.items[i];
        if (block->last->op == OP_BR && succ(block, 0)->preds.count == 1 && succ(block, 1)->preds.count == 1)
            changed |= hoist_from_arms(block);
    }
    for_each_block(block, fn)
        if (is_plain_join(block)) changed |= sink_into_join(fn, block);
    return changed;
}
