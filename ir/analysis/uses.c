// Surveys of a whole function: where each value is used, and how much there is.
#include "ir/analysis.h"

// A counting sort of all operands by the value that they name.
UseIndex index_uses(const Function *fn, Arena *arena) {
    uint32_t *first = arena_array(arena, uint32_t, fn->id_count + 2);
    for_each_inst_in(inst, fn)
        for_each_arg(value, inst) first[value->id + 2]++;
    for (uint32_t id = 0; id < fn->id_count; id++) first[id + 2] += first[id + 1];
    Use *uses = arena_take(arena, first[fn->id_count + 1] * sizeof(Use));
    for_each_inst_in(inst, fn)
        for (uint32_t i = 0; i < inst->arg_count; i++) uses[first[inst->args[i]->id + 1]++] = (Use){inst, i};
    return (UseIndex){first, uses};
}

bool uses_slots(const Function *fn) {
    for_each(slot, fn->slots)
        if ((*slot)->use_count) return true;
    return false;
}

uint32_t count_insts(const Function *fn) {
    uint32_t count = 0;
    for_each_inst_in(inst, fn) count++;
    return count;
}
