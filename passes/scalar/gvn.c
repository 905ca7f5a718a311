// Global value numbering: an instruction that repeats one which dominates it is replaced by that one.
//
//     %a = add %x, %y   ...   %b = add %y, %x      =>      %b is %a
//
// Blocks are visited down the dominator tree, with one hash table of the instructions seen. An entry that
// does not dominate the current block never will again, so a newcomer simply takes its place.
#include "passes/passes.h"

static bool can_be_numbered(const Inst *inst) {
    if (inst->op != OP_CALL) return op_has(inst->op, IS_PURE) || inst->op == OP_PHI;
    return calls_with(inst, SYMBOL_NO_READ) && calls_with(inst, SYMBOL_NO_WRITE) && !calls_with(inst, SYMBOL_MALLOC) &&
           inst->type && !inst->signature->results[1] && !has_byval(inst->signature);
}

// The sum makes the order of the operands irrelevant.
static uint64_t hash_inst(const Inst *inst) {
    uint64_t operands = inst->op == OP_PHI ? inst->block->id : 0;
    for_each_arg(value, inst) operands += hash_mix(0, value->id + 1);
    return hash_mix((uint64_t)inst->op << 8 | inst->type, operands);
}

bool computes_the_same(const Inst *a, const Inst *b) {
    if (a->op != b->op || a->type != b->type || a->arg_count != b->arg_count) return false;
    if ((a->op == OP_PHI && a->block != b->block) || (a->flags ^ b->flags) & INST_QUIET) return false;
    if (op_has(a->op, IS_COMMUTATIVE) && arg(a, 0) == arg(b, 1) && arg(a, 1) == arg(b, 0)) return true;
    for (uint32_t i = 0; i < a->arg_count; i++)
        if (arg(a, i) != arg(b, i)) return false;
    return true;
}

bool number_values(Function *fn, PassContext *context) {
    uint32_t mask = (2U << floor_log2(fn->id_count + 1)) - 1;
    Inst **table = arena_array(&context->scratch, Inst *, mask + 1);
    bool changed = false;
    for (Block *block = entry_block(fn); block; block = next_in_dominator_tree(block)) {
        for_each_inst(inst, block) {
            if (!can_be_numbered(inst)) continue;
            uint32_t index = (uint32_t)hash_inst(inst) & mask;
            while (table[index] && !computes_the_same(table[index], inst)) index = (index + 1) & mask;
            Inst *earlier = table[index];
            if (earlier && dominates(earlier->block, block)) {
                earlier->flags &= inst->flags;
                replace_inst(inst, earlier);
                changed = true;
            } else {
                table[index] = inst;
            }
        }
    }
    return changed;
}
