// What both arms of a branch do alike is done once: a computation or a load before the branch, a store after the join.
//
//     then:  store %p, %x;  jump join               join:  %v = phi [then: %x], [else: %y]
//     else:  store %p, %y;  jump join        =>            store %p, %v
//
// That makes the code smaller, and often leaves arms so short that the branch can become a select.
#include "passes/passes.h"

enum { FURTHEST = 24 };

// The instructions of an arm that could run before the branch, once their operands do.
static uint32_t find_movable(const Block *arm, Inst **found) {
    uint32_t count = 0, steps = 0;
    bool has_effects = false;
    for (Inst *inst = arm->first; inst && steps++ < FURTHEST; inst = inst->next) {
        if (is_opaque(inst)) break;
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

// The join has two predecessors.
static bool sink_into_join(Function *fn, Block *join) {
    if (is_retreating(pred(join, 0), join) || is_retreating(pred(join, 1), join)) return false;
    Inst *kept = last_store(pred(join, 0)), *other = last_store(pred(join, 1));
    if (!kept || !other || arg(kept, 0) != arg(other, 0) || accessed_type(kept) != accessed_type(other)) return false;
    Inst *phi = new_phi(fn, join, accessed_type(kept));
    set_arg(phi, 0, arg(kept, 1));
    set_arg(phi, 1, arg(other, 1));
    share_tag(kept, other);
    remove_inst(other);
    set_arg(kept, 1, phi);
    move_inst(kept, join, first_non_phi(join));
    return true;
}

bool merge_arms(Function *fn, PassContext *context) {
    (void)context;
    bool changed = false;
    for (uint32_t i = fn->blocks.count; i-- > 0;) {
        Block *block = fn->blocks.items[i];
        if (block->last->op == OP_BR && succ(block, 0)->preds.count == 1 && succ(block, 1)->preds.count == 1)
            changed |= hoist_from_arms(block);
    }
    for_each_block(block, fn)
        while (block->preds.count == 2 && sink_into_join(fn, block)) changed = true;
    return changed;
}
