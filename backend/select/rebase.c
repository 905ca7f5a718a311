// Once a pointer has been stepped, later addresses are worked out from its new value:
//
//     %next = offset %p, 4;  load %p      =>      %next = offset %p, 4;  load (offset %next, -4)
//
// The old value then dies at the step, so the two share a register and the phi that carries them needs no copy.
// Where the step can simply wait for those accesses, it does: they are then shorter, and do not depend on it.
#include "backend/select/select.h"
#include "ir/build.h"

typedef struct {
    Function *fn;
    BitSet feeds_phi;
    Inst **successor; // by id: the stepped value that stands for this one from there on
    uint32_t known_ids;
} Rebaser;

static bool is_constant_step(const Inst *inst) { return inst->op == OP_OFFSET && is_immediate(arg(inst, 1)); }

// The newest value of a pointer that is available in a block, and how far the old one is from it.
static Inst *newest(const Rebaser *rebaser, Inst *pointer, const Block *block, int64_t *distance) {
    enum { LONGEST_CHAIN = 8 };
    *distance = 0;
    for (uint32_t i = 0; i < LONGEST_CHAIN && pointer->id < rebaser->known_ids; i++) {
        Inst *next = rebaser->successor[pointer->id];
        if (!next || !dominates(next->block, block)) break;
        *distance -= arg(next, 1)->integer;
        pointer = next;
    }
    return pointer;
}

static bool has_operand(const Inst *inst, const Inst *operand) {
    for_each_arg(value, inst)
        if (value == operand) return true;
    return false;
}

// A load that is used once will be done by its user, and a comparison by its branch.
static void delay_step(Inst *step) {
    enum { FURTHEST = 8 };
    Inst *last_access = NULL, *pending_load = NULL, *inst = step->next;
    for (uint32_t i = 0;
         i < FURTHEST && inst->next && inst->op != OP_CALL && inst->op != OP_ASM && !has_operand(inst, step);
         i++, inst = inst->next) {
        bool is_access = (inst->op == OP_LOAD || inst->op == OP_STORE) && arg(inst, 0) == arg(step, 0);
        if (is_access && inst->use_count == 1)
            pending_load = inst;
        else if (is_access || (has_operand(inst, pending_load) && !is_compare(inst->op)))
            last_access = inst;
    }
    if (last_access) move_inst(step, step->block, last_access->next);
}

static void rebase(Rebaser *rebaser, Inst *inst) {
    int64_t distance = 0;
    if (is_constant_step(inst)) {
        Inst *base = newest(rebaser, arg(inst, 0), inst->block, &distance);
        if (base != arg(inst, 0)) {
            set_arg(inst, 0, base);
            set_arg(inst, 1, int_constant(rebaser->fn, IR_I64, arg(inst, 1)->integer + distance));
        }
        bool is_step =
            bitset_has(rebaser->feeds_phi, inst->id) && base->block && base->op != OP_LOAD && is_constant_step(inst);
        if (is_step && may_repeat(rebaser->fn, base->block)) rebaser->successor[base->id] = inst;
    } else if (inst->op == OP_LOAD || inst->op == OP_STORE) {
        // The address may itself have been worked out before the step.
        Inst *address = arg(inst, 0);
        bool has_offset = is_constant_step(address) && address->id < rebaser->known_ids &&
                          !bitset_has(rebaser->feeds_phi, address->id);
        Inst *old = has_offset ? arg(address, 0) : address, *base = newest(rebaser, old, inst->block, &distance);
        Builder builder = builder_before(rebaser->fn, inst);
        if (base != old)
            set_arg(inst, 0, build_offset(&builder, base, distance + (has_offset ? arg(address, 1)->integer : 0)));
    }
}

void rebase_pointers(MFunction *mf) {
    Function *fn = mf->source;
    require_loops(fn);
    if (!fn->loops.count && !fn->is_irreducible) return;
    Rebaser rebaser = {fn, bitset_new(mf->arena, fn->id_count), arena_array(mf->arena, Inst *, fn->id_count),
                       fn->id_count};
    for_each_block(block, fn)
        for_each_phi(phi, block)
            for_each_arg(value, phi) bitset_add(rebaser.feeds_phi, value->id);
    for (Block *block = entry_block(fn); block; block = next_in_dominator_tree(block)) {
        if (!may_repeat(fn, block)) continue;
        for_each_inst_reverse(inst, block)
            if (is_constant_step(inst) && bitset_has(rebaser.feeds_phi, inst->id)) delay_step(inst);
        for_each_inst(inst, block) rebase(&rebaser, inst);
    }
}
