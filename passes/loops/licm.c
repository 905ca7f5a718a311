// Loop-invariant code motion: compute once, before a loop, what every iteration computes alike.
//
//     loop:  %n = mul %w, %h          entry: %n = mul %w, %h
//            %c = lt %i, %n     =>    loop:  %c = lt %i, %n
//
// Inner loops go first, so a value can climb out of a whole nest. An instruction that may trap, or raise
// a floating exception, moves only if the loop is sure to reach it, or if the memory that it reads is known to be
// there.
//
// Memory that the loop both reads and writes at one address is then kept in a register as well, and
// stored only after the loop where that is safe.
#include "passes/loops/loops.h"

enum { MOST_ACCESSES = 200, LONGEST_LOOK_BACK = 48, MOST_HOISTED = 24, MOST_PROMOTED = 8 };

typedef struct {
    Function *fn;
    Arena *arena;
    const AliasInfo *aliases;
    const Loop *loop;
    Block *preheader;
    InstVec writes, reads;
    Block *first_exit; // dominates every block that leaves the loop or goes round
    bool may_stop;     // a call might not return
    bool has_new_slots;
} Hoister;

// The slots that promotion has added look like memory until update_ssa runs, but are not.
static bool is_shadow(const Hoister *hoister, const Inst *address) {
    return address->op == OP_SLOT && address->id >= hoister->aliases->count;
}

static void survey_loop(Hoister *hoister, const Loop *loop) {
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

// Whether entering the loop means reaching the instruction.
static bool is_certain(const Hoister *hoister, const Inst *inst) {
    if (!hoister->may_stop) return dominates(inst->block, hoister->first_exit);
    if (inst->block != hoister->loop->header) return false;
    const Inst *before = inst->prev;
    for (uint32_t steps = 0; before && steps < LONGEST_LOOK_BACK; steps++, before = before->prev)
        if (is_opaque(before) || before->flags & INST_VOLATILE) return false;
    return !before;
}

// An access just before the loop shows that its bytes exist, and so do the members before it in its struct.
static bool is_readable_on_entry(const Hoister *hoister, const Location *location) {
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

// Each hoisted value takes a register for the whole loop, so what runs on few iterations stays.
static bool is_hot_in_loop(const Hoister *hoister, const Block *block) {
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

// ---- Keeping memory in a register

static bool accesses_exactly(const Hoister *hoister, const Inst *inst, const Inst *model) {
    return inst->block && accessed_type(inst) == model->type && !(inst->flags & INST_VOLATILE) &&
           arg(inst, 0) == arg(model, 0) && loop_contains(hoister->loop, inst->block) &&
           same_tag(inst->tag, model->tag);
}

// Every other write that might change the location costs a reload. A call might free it, unless it is a variable.
static bool is_worth_promoting(const Hoister *hoister, const Inst *load, const Location *location) {
    float saved = 0, reloads = hoister->preheader->frequency;
    for_each(read, hoister->reads)
        if (accesses_exactly(hoister, *read, load)) saved += (*read)->block->frequency;
    for_each_pointer(write, hoister->writes) {
        if (!write->block || accesses_exactly(hoister, write, load) || !may_write(hoister->aliases, write, location))
            continue;
        bool may_free = !writes_at_address(write);
        if ((may_free && !is_always_readable(location)) || calls_with(write, SYMBOL_RETURNS_TWICE)) return false;
        reloads += 4 * write->block->frequency;
    }
    return saved > reloads && (is_certain(hoister, load) || is_readable_on_entry(hoister, location));
}

static void reload_before(const Hoister *hoister, Inst *place, const Inst *load, Inst *slot) {
    Builder builder = builder_before(hoister->fn, place);
    build_store(&builder, slot, build_load(&builder, load->type, arg(load, 0), load->tag), (AliasTag){0});
}

// The stores stay, so memory is always right; the loads read a shadow slot, which update_ssa turns into phis.
static void promote(Hoister *hoister, Inst *load, const Location *location) {
    Inst *slot = new_slot(hoister->fn, location->size, location->size, NULL);
    reload_before(hoister, hoister->preheader->last, load, slot);
    for_each_pointer(write, hoister->writes) {
        if (accesses_exactly(hoister, write, load)) {
            Builder builder = builder_before(hoister->fn, write);
            build_store(&builder, slot, arg(write, 1), (AliasTag){0});
        } else if (may_write(hoister->aliases, write, location)) {
            reload_before(hoister, after_results(write), load, slot);
        }
    }
    // The others are compared with `load`, so it changes last.
    for_each(read, hoister->reads)
        if (*read != load && accesses_exactly(hoister, *read, load)) set_arg(*read, 0, slot);
    set_arg(load, 0, slot);
    hoister->has_new_slots = true;
}

static void promote_in_loop(Hoister *hoister) {
    uint32_t promoted = 0;
    if (hoister->reads.count + hoister->writes.count > MOST_ACCESSES) return;
    for_each_pointer(load, hoister->reads) {
        if (load->op != OP_LOAD || !accesses_exactly(hoister, load, load) || !is_invariant(hoister->loop, arg(load, 0)))
            continue;
        if (is_shadow(hoister, arg(load, 0)) || !is_hot_in_loop(hoister, load->block) || promoted == MOST_PROMOTED)
            continue;
        Location location = location_of(hoister->aliases, load);
        if (!is_worth_promoting(hoister, load, &location)) continue;
        promote(hoister, load, &location);
        promoted++;
    }
}

// ---- Storing once, after the loop

static bool ends_only_at_latch(const Loop *loop) {
    const Block *latch = latch_of(loop);
    for_each(block, loop->blocks)
        for_each(edge, (*block)->succs)
            if (!loop_contains(loop, edge->block) && *block != latch) return false;
    return tests_for_exit(loop, latch);
}

// Only the last iteration's store matters, if every iteration makes it and nothing else in the loop touches its bytes.
static bool can_wait_for_exit(const Hoister *hoister, const Inst *store) {
    if (!is_plain(store, OP_STORE) || !is_invariant(hoister->loop, arg(store, 0))) return false;
    if (store->block->loop != hoister->loop || !dominates(store->block, latch_of(hoister->loop))) return false;
    Location location = location_of(hoister->aliases, store);
    for_each(read, hoister->reads)
        if (may_read(hoister->aliases, *read, &location)) return false;
    // A later store of any type may take allocated memory over, and must then stay the later one.
    bool is_variable = location.object->op == OP_GLOBAL || location.object->op == OP_SLOT;
    for_each(write, hoister->writes) {
        if (*write == store && !is_variable) location.tag = (AliasTag){0};
        if (*write != store && may_write(hoister->aliases, *write, &location)) return false;
    }
    return true;
}

static bool sink_stores(Hoister *hoister, const Loop *loop) {
    if (!is_innermost(loop) || !ends_only_at_latch(loop)) return false;
    survey_loop(hoister, loop);
    if (hoister->may_stop || hoister->reads.count + hoister->writes.count > MOST_ACCESSES) return false;
    Block *landing = NULL, *latch = latch_of(loop);
    for_each(write, hoister->writes) {
        if (!can_wait_for_exit(hoister, *write)) continue;
        if (!landing) landing = split_edge(hoister->fn, latch, succ(latch, 0) == loop->header);
        move_inst(*write, landing, landing->last);
    }
    return landing;
}

bool hoist_invariants(Function *fn, PassContext *context) {
    Hoister hoister = {.fn = fn, .arena = &context->scratch, .aliases = aliases_of(fn, context)};
    bool changed = false;
    for_each(loop, fn->loops) {
        survey_loop(&hoister, *loop);
        changed |= hoist_from_loop(&hoister);
        if (!is_for_size(context)) promote_in_loop(&hoister);
    }
    if (hoister.has_new_slots) update_ssa(fn, &context->scratch);
    for_each(loop, fn->loops) changed |= !is_for_size(context) && sink_stores(&hoister, *loop);
    return changed || hoister.has_new_slots;
}
