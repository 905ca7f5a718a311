// Loop-invariant code motion: compute once, before a loop, what every iteration computes alike.
//
//     loop:  %n = mul %w, %h          entry: %n = mul %w, %h
//            %c = lt %i, %n     =>    loop:  %c = lt %i, %n
//
// Inner loops go first, so a value can climb out of a whole nest. An instruction that may trap, or raise
// a floating exception, moves only if the loop is sure to reach it, or if the memory that it reads is known to be
// there.
//
// Memory that the loop both reads and writes at one address is then kept in a register as well: see promote.c.
#include "passes/loops/licm.h"

enum { LONGEST_LOOK_BACK = 48, MOST_HOISTED = 24 };

void survey_loop(Hoister *hoister, const Loop *loop) {
    hoister->loop = loop;
    hoister->preheader = preheader_of(loop);
    hoister->writes.count = hoister->reads.count = 0;
    hoister->may_stop = false;
    hoister->first_exit = latch_of(loop);
    for_each_pointer(block, loop->blocks) {
        for_each(edge, block->succs)
            if (!loop_contains(loop, edge->block) || is_retreating(block, edge->block))
                hoister->first_exit = common_dominator(hoister->first_exit, block);
        for_each_inst(inst, block) {
            if (inst->arg_count && is_shadow(hoister, arg(inst, 0))) continue;
            if (op_has(inst->op, WRITES_MEMORY) && !calls_with(inst, SYMBOL_NO_WRITE))
                vec_push(hoister->arena, &hoister->writes, inst);
            if (op_has(inst->op, READS_MEMORY)) vec_push(hoister->arena, &hoister->reads, inst);
            hoister->may_stop |= inst->flags & INST_VOLATILE ||
                                 (is_opaque(inst) && has_effect(inst) && !calls_with(inst, SYMBOL_ONLY_ERRNO));
        }
    }
}

bool is_certain(const Hoister *hoister, const Inst *inst) {
    if (!hoister->may_stop) return dominates(inst->block, hoister->first_exit);
    if (inst->block != hoister->loop->header) return false;
    const Inst *before = inst->prev;
    for (uint32_t steps = 0; before && steps < LONGEST_LOOK_BACK; steps++, before = before->prev)
        if (is_opaque(before) || before->flags & INST_VOLATILE) return false;
    return !before;
}

// An access just before the loop shows that its bytes exist, and so do the members before it in its struct.
bool is_readable_on_entry(const Hoister *hoister, const Location *location) {
    if (is_always_readable(location)) return true;
    const Block *block = hoister->preheader;
    const Inst *inst = block->last;
    for (uint32_t steps = 0; steps < LONGEST_LOOK_BACK; steps++, inst = inst->prev) {
        if (!inst && block->preds.count != 1) break;
        if (!inst) inst = (block = pred(block, 0))->last;
        if (is_opaque(inst) || inst->op == OP_STACK_RESTORE) break;
        if (inst->op != OP_LOAD && inst->op != OP_STORE) continue;
        Location seen = location_of(hoister->aliases, inst);
        bool is_earlier_member = seen.tag.member && location->tag.member && same_base(&seen, location) &&
                                 location->offset >= 0 && location->offset + location->size <= seen.offset &&
                                 seen.base->op == OP_PARAM;
        if (is_earlier_member || location_covers(&seen, location)) return true;
    }
    return false;
}

static bool is_written(const Hoister *hoister, const Location *location) {
    if (hoister->writes.count > MOST_ACCESSES) return true;
    for_each(write, hoister->writes)
        if (may_write(hoister->aliases, *write, location)) return true;
    return false;
}

static bool is_safe_to_hoist(const Hoister *hoister, const Inst *inst) {
    if (op_has(inst->op, IS_PURE)) return can_speculate(hoister->fn, inst) || is_certain(hoister, inst);
    if (inst->op == OP_CALL) {
        bool sees_no_change =
            (calls_with(inst, SYMBOL_NO_READ) && !has_byval(inst->signature)) || !hoister->writes.count;
        return !has_effect(inst) && sees_no_change && !calls_with(inst, SYMBOL_MALLOC) &&
               !inst->signature->results[1] && is_certain(hoister, inst);
    }
    if (!is_plain(inst, OP_LOAD) || is_shadow(hoister, arg(inst, 0))) return false;
    Location location = location_of(hoister->aliases, inst);
    return !is_written(hoister, &location) && (is_certain(hoister, inst) || is_readable_on_entry(hoister, &location));
}

bool is_hot_in_loop(const Hoister *hoister, const Block *block) {
    return block->frequency >= hoister->preheader->frequency &&
           block->frequency >= 0.1F * hoister->loop->header->frequency;
}

static bool hoist_from_loop(Hoister *hoister) {
    uint32_t hoisted = 0;
    bool changed = false;
    for_each(block, hoister->loop->blocks) {
        if ((*block)->loop != hoister->loop || !is_hot_in_loop(hoister, *block)) continue;
        for_each_inst(inst, *block) {
            if (inst->op == OP_PHI || hoisted >= MOST_HOISTED) continue;
            if (!has_invariant_operands(hoister->loop, inst) || !is_safe_to_hoist(hoister, inst)) continue;
            // Count the registers that hoisting takes. After `%a = mul %w, %h`, hoisting its only user `add %a, 1`
            // takes none, since %a no longer needs one.
            hoisted += inst_cost(inst) && !(arg(inst, 0)->block == hoister->preheader && arg(inst, 0)->use_count == 1);
            if (!is_certain(hoister, inst)) drop_promises(inst);
            move_inst(inst, hoister->preheader, hoister->preheader->last);
            changed = true;
        }
    }
    return changed;
}

bool hoist_invariants(Function *fn, PassContext *context) {
    Hoister hoister = {.fn = fn, .arena = &context->scratch, .aliases = aliases_of(fn, context)};
    bool changed = false;
    for_each(loop, fn->loops) {
        survey_loop(&hoister, *loop);
        changed |= hoist_from_loop(&hoister);
        if (!is_for_size(context)) promote_in_loop(&hoister);
    }
    return (!is_for_size(context) && defer_stores(&hoister)) || changed;
}
