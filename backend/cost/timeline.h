// What the two halves of the cost model share: how the processor sees an instruction and an edge.
#pragma once

#include "backend/cost/cost.h"
#include "backend/mir.h"

// A conditional jump is issued together with its comparison, and a `jmp` is paid for as a taken jump.
static inline unsigned slots_of(const MInst *inst) { return inst->form != FORM_BLOCK && !mop_has(inst->op, PSEUDO); }
static inline bool loads(const MInst *inst) { return reads_memory(inst) || inst->op == M_POP; }
static inline bool stores(const MInst *inst) { return writes_memory(inst) || inst->op == M_PUSH; }

static inline bool jumps_indirectly(const MBlock *block) {
    return block->insts.count && terminator(block)->op == M_JMP_TO;
}

// Whether an edge takes a jump of its own.
static inline bool is_taken(const MBlock *block, uint32_t successor) {
    const MBlock *target = block->succs.items[successor].block;
    return !jumps_indirectly(block) && (target->id != block->id + 1 || target->is_split_off != block->is_split_off);
}
