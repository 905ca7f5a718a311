// What a call of a function can do, as its body shows. Callees are done first, so their effects are known.
#include "ir/footprint.h"
#include "passes/passes.h"

static bool is_own_memory(const Inst *address) { return without_offsets(address)->op == OP_SLOT; }

static bool is_constant_memory(const Inst *address) {
    address = without_offsets(address);
    return address->op == OP_GLOBAL && symbol_has(address->symbol, SYMBOL_READ_ONLY);
}

// The flags that remain true of a function that holds this instruction.
static uint32_t flags_kept_by(const Function *fn, const Inst *inst) {
    const uint32_t both = SYMBOL_NO_READ | SYMBOL_NO_WRITE;
    if (inst->flags & INST_VOLATILE || inst->op == OP_TRAP) return 0;
    switch (inst->op) {
    case OP_LOAD: return is_own_memory(arg(inst, 0)) || is_constant_memory(arg(inst, 0)) ? both : SYMBOL_NO_WRITE;
    case OP_SLOT_BEGIN:
    case OP_SLOT_END:
    case OP_STORE:
    case OP_MEMSET: return is_own_memory(arg(inst, 0)) ? both : 0;
    case OP_MEMCPY: return is_own_memory(arg(inst, 0)) ? SYMBOL_NO_WRITE : 0;
    case OP_CALL:
        if (direct_callee(inst) == fn->symbol) return both;
        if (!calls_with(inst, SYMBOL_NO_WRITE) || calls_with(inst, SYMBOL_NO_RETURN)) return 0;
        return has_byval(inst->signature) ? SYMBOL_NO_WRITE : direct_callee(inst)->flags & both;
    default: return op_has(inst->op, READS_MEMORY | WRITES_MEMORY) ? 0 : both;
    }
}

void infer_effects(Function *fn) {
    if (!is_final_definition(fn->module, fn->symbol)) return;
    require_order(fn);
    uint32_t flags = SYMBOL_NO_READ | SYMBOL_NO_WRITE;
    bool returns = false, may_loop = false;
    for_each_block(block, fn) {
        returns |= block->last->op == OP_RET;
        for_each(edge, block->succs) may_loop |= is_retreating(block, edge->block);
        for_each_inst(inst, block) {
            if (flags) flags &= flags_kept_by(fn, inst);
            fn->symbol->makes_calls |= inst->op == OP_CALL;
            may_loop |= inst->op == OP_CALL && (direct_callee(inst) == fn->symbol || calls_with(inst, SYMBOL_MAY_LOOP));
        }
    }
    if (flags && may_loop && !symbol_has(fn->symbol, SYMBOL_NO_WRITE)) flags |= SYMBOL_MAY_LOOP;
    fn->symbol->flags |= flags | (returns ? 0 : SYMBOL_NO_RETURN);
    find_footprint(fn);
}
