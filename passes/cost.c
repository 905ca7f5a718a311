// The size of code, as passes that copy it need to guess it before the back end has run.
#include "ir/assembly.h"
#include "passes/passes.h"

// One that defines a name must not be copied.
static uint32_t template_cost(const Name *text) {
    enum { BEYOND_ANY_LIMIT = 10000 };
    TemplateReader facts = survey_template(text);
    return facts.defines_name ? BEYOND_ANY_LIMIT : facts.statements;
}

uint32_t inst_cost(const Inst *inst) {
    switch (inst->op) {
    case OP_PHI:
    case OP_JUMP:
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SECOND:
    case OP_BARRIER:
    case OP_OUTPUT:
    case OP_SLOT_BEGIN:
    case OP_SLOT_END:
    case OP_IS_CONSTANT:
    case OP_OBJECT_SIZE:
    case OP_UNREACHABLE: return 0;
    case OP_OFFSET: return arg(inst, 1)->op != OP_CONST;
    case OP_ASM: return template_cost(inst->assembly->text);
    case OP_CALL: return 1 + inst->arg_count;
    case OP_SWITCH: return 4 + inst->case_count / 2;
    case OP_MEMCPY:
    case OP_MEMSET: return 4;
    case OP_SELECT: return 2;
    case OP_BR: return is_compare(arg(inst, 0)->op) ? 1 : 2;
    default: return op_has(inst->op, IS_PURE) && op_has(inst->op, MAY_TRAP) ? 3 : 1;
    }
}

uint32_t block_cost(const Block *block) {
    uint32_t cost = 0;
    for_each_inst(inst, block) cost += inst_cost(inst);
    return cost;
}

uint32_t blocks_cost(BlockVec blocks) {
    uint32_t cost = 0;
    for_each(block, blocks) cost += block_cost(*block);
    return cost;
}

// What an operand adds to an instruction that could have had it in a register.
static uint32_t operand_bytes(const Inst *value) {
    if (value->op == OP_CONST && !ir_is_integer(value->type)) return 4;
    if (value->op == OP_CONST)
        return value->integer == (int8_t)value->integer ? 1 : value->integer == (int32_t)value->integer ? 4 : 10;
    return value->op == OP_GLOBAL ? 4 : value->op == OP_SLOT;
}

// What it takes to put a value in a certain register. An instruction that has no other use can write there itself.
static uint32_t move_bytes(const Inst *value) {
    if (value->op == OP_UNDEF) return 0;
    if (value->op == OP_CONST) return value->integer ? 5 : 2;
    if (value->op == OP_OFFSET || value->op == OP_SLOT) return 4;
    return value->op == OP_GLOBAL ? 7 : value->block && value->use_count == 1 ? 1 : 3;
}

uint32_t inst_bytes(const Inst *inst) {
    uint32_t bytes = 0;
    if (is_slot_marker(inst)) return 0;
    if (inst->op == OP_PHI || inst->op == OP_CALL || inst->op == OP_RET) {
        for (uint32_t i = inst->op == OP_CALL; i < inst->arg_count; i++) bytes += move_bytes(arg(inst, i));
        return inst->op == OP_CALL ? 5 + bytes : 2 * bytes / 3;
    }
    for_each_arg(value, inst) bytes += operand_bytes(value);
    switch (inst->op) {
    case OP_JUMP: return inst->block->succs.items[0].index > 0 ? 2 : 0;
    case OP_OFFSET: return arg(inst, 1)->op == OP_CONST ? bytes : bytes + 2;
    case OP_STORE: return bytes + (arg(inst, 1)->op == OP_CONST && ir_size(arg(inst, 1)->type) >= 4 ? 5 : 3);
    case OP_SWITCH: return 6 * inst->case_count;
    default: return bytes + inst_cost(inst) * (ir_is_float(inst->type) ? 4 : 3);
    }
}
