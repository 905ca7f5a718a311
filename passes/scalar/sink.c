// Sinking: a pure instruction whose uses all lie down one arm of a branch moves into that arm.
//
//     %x = mul %a, %b;  br %c, rare, done         br %c, rare, done
//     rare:  use %x                         =>    rare:  %x = mul %a, %b;  use %x
//
// Blocks are visited last to first, so a whole expression follows its root down. Nothing moves into a loop.
#include "passes/loops/loops.h"

// The lowest block that dominates every use seen so far, by id.
static void note_uses(Block **needed_in, Inst *inst) {
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const Inst *value = arg(inst, i);
        Block **place = &needed_in[value->id], *block = use_block((Use){inst, i});
        if (!value->block || *place == value->block) continue;
        *place = *place && block != value->block ? common_dominator(*place, block) : block;
    }
}

// What follows an instruction in its block.
typedef struct {
    bool writes_memory, has_opaque;
} Rest;

// A load must not pass a write, and floating arithmetic must not pass a call, which might test or trap its exceptions.
// So these two move only to a successor that has no other way in.
static Block *destination(const Function *fn, const Inst *inst, Block *needed_in, Rest rest) {
    Block *home = inst->block, *best = home;
    bool is_load = is_plain(inst, OP_LOAD), raises = may_raise(fn, inst);
    if (is_load ? rest.writes_memory : !op_has(inst->op, IS_PURE) || (raises && rest.has_opaque)) return home;
    // Leaving a loop would keep the old value of a loop variable alive beside the new one.
    for_each_arg(value, inst)
        if (value->op == OP_PHI && is_loop_header(value->block) && !loop_contains(value->block->loop, needed_in))
            return home;
    for (Block *block = needed_in; block != home; block = block->idom) {
        bool is_reachable = (!is_load && !raises) || (block->preds.count == 1 && block->idom == home);
        bool stays_outside = !block->loop || loop_contains(block->loop, home);
        if (is_reachable && stays_outside && block->frequency < 0.9F * best->frequency) best = block;
    }
    return best;
}

// Whether the operand is a loop's variable, wanted outside the loop after it has been stepped.
static bool wants_old_value(Use use) {
    Inst *phi = arg(use.user, use.index);
    if (phi->op != OP_PHI || phi->arg_count != 2 || !is_loop_header(phi->block) ||
        loop_contains(phi->block->loop, use.user->block))
        return false;
    Induction induction;
    return find_induction(phi->block->loop, phi, &induction) && induction.step->op == OP_CONST &&
           !use.user->block->label && dominates(induction.next->block, use_block(use));
}

// After `next = phi + c`, code outside the loop that wants the phi gets `next - c`. The two are then never
// live together, and can share a register without a copy on every iteration.
static bool recompute_after_loops(Function *fn, Arena *arena) {
    Vec(Use) uses = {0};
    for_each_inst_in(inst, fn)
        for (uint32_t i = 0; i < inst->arg_count; i++)
            if (wants_old_value((Use){inst, i})) vec_push(arena, &uses, (Use){inst, i});
    for_each(use, uses) {
        Inst *phi = arg(use->user, use->index), *place = use->user;
        Induction induction;
        if (!find_induction(phi->block->loop, phi, &induction)) continue;
        Edge edge = place->op == OP_PHI ? place->block->preds.items[use->index] : (Edge){0};
        if (edge.block && is_loop_header(place->block)) continue;
        if (edge.block)
            place = (edge.block->succs.count > 1 ? split_edge(fn, edge.block, edge.index) : edge.block)->last;
        Builder builder = builder_before(fn, place);
        induction.next->flags = 0;
        set_arg(use->user, use->index,
                build_immediate(&builder, induction.next->op, induction.next,
                                wrapping_multiply(induction.step->integer, -1)));
    }
    return uses.count;
}

bool sink_instructions(Function *fn, PassContext *context) {
    if (fn->blocks.count == 1) return false;
    require_frequencies(fn);
    Block **needed_in = arena_array(&context->scratch, Block *, fn->id_count);
    for_each_block(block, fn)
        for_each_phi(phi, block) note_uses(needed_in, phi);
    bool changed = false;
    for (uint32_t i = fn->blocks.count; i-- > 0;) {
        Block *block = fn->blocks.items[i];
        Rest rest = {0};
        for_each_inst_reverse(inst, block) {
            if (inst->op == OP_PHI) break;
            Block *target = needed_in[inst->id] && needed_in[inst->id] != block
                                ? destination(fn, inst, needed_in[inst->id], rest)
                                : block;
            if (target != block) move_inst(inst, target, first_non_phi(target));
            changed |= target != block;
            rest.writes_memory |= op_has(inst->op, WRITES_MEMORY) || inst->flags & INST_VOLATILE;
            rest.has_opaque |= is_opaque(inst);
            note_uses(needed_in, inst);
        }
    }
    return (fn->loops.count && recompute_after_loops(fn, &context->scratch)) || changed;
}
