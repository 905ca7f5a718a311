// Closing regions, so that they can be copied:
//
//     inside:   %x = add %a, 1             inside:   %x = add %a, 1;  store %slot, %x
//     outside:  use %x              =>     outside:  %y = load %slot;  use %y
//
// Each copy then stores to the same slot, and update_ssa builds the phis that join the copies.
#include "ir/analysis.h"
#include "ir/build.h"
#include "ir/ssa.h"

static void store_escaping_values(Function *fn, Block *block, Inst *const *slots, uint32_t slot_count) {
    Inst *after_phis = first_non_phi(block);
    for_each_inst(inst, block) {
        if (inst->id >= slot_count || !slots[inst->id]) continue;
        Builder builder = builder_before(fn, inst->op == OP_PHI ? after_phis : after_results(inst));
        build_store(&builder, slots[inst->id], inst, (AliasTag){0});
    }
}

void close_regions(Function *fn, const uint32_t *region_of, Arena *arena) {
    uint32_t slot_count = fn->id_count;
    Inst **slots = arena_array(arena, Inst *, slot_count);
    for_each_inst_in(inst, fn) {
        for (uint32_t i = 0; i < inst->arg_count; i++) {
            Inst *value = arg(inst, i);
            if (!value->block || !region_of[value->block->id]) continue;
            Block *place = use_block((Use){inst, i});
            if (region_of[place->id] == region_of[value->block->id]) continue;
            if (!slots[value->id]) slots[value->id] = new_slot(fn, ir_size(value->type), ir_size(value->type), NULL);
            Builder builder = builder_before(fn, inst->op == OP_PHI ? place->last : inst);
            set_arg(inst, i, build_load(&builder, value->type, slots[value->id], (AliasTag){0}));
        }
    }
    for_each_block(block, fn)
        if (region_of[block->id]) store_escaping_values(fn, block, slots, slot_count);
}

// A label names one block, and the context that setjmp saves returns to one call.
bool can_be_copied(const Block *block) {
    if (block->label || block->last->op == OP_INDIRECT) return false;
    for_each_inst(inst, block)
        if (calls_with(inst, SYMBOL_RETURNS_TWICE)) return false;
    return true;
}
