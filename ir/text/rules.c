// The words of the text form and the types of operands, derived from the tables in the headers.
#include "ir/text/rules.h"

#include <ctype.h>

#define X(name, word) word,
const char *const symbol_flag_words[] = {SYMBOL_FLAGS(X) NULL};
const char *const inst_flag_words[] = {INST_FLAGS(X) NULL};
const char *const construct_words[] = {BRANCH_CONSTRUCTS(X) NULL};
#undef X

const char *const symbol_kind_words[] = {
    [SYMBOL_FUNCTION] = "function", [SYMBOL_DATA] = "data", [SYMBOL_LABEL] = "label", NULL};

bool is_name_character(char c) { return isalnum((unsigned char)c) || (c && strchr("_.$#", c)); }

WrittenType written_type(Op op) {
    if (is_compare(op) || op == OP_STORE || op == OP_IS_CONSTANT) return WRITES_OPERAND_TYPE;
    bool is_statement = op_has(op, HAS_EFFECT) && op != OP_CALL && !op_has(op, IS_ATOMIC) && op != OP_ASM;
    return is_statement ? WRITES_NO_TYPE : WRITES_RESULT_TYPE;
}

IrType fixed_result_type(Op op) { return is_compare(op) ? IR_I32 : op_info[op].gives; }

IrType operand_type(const Function *fn, const Inst *inst, uint32_t index) {
    OpShape shape = op_info[inst->op].shape;
    if (shape == SHAPE_VECTOR_BY && index + 1 >= op_info[inst->op].operand_count) return IR_I32;
    if (shape == SHAPE_VECTOR || shape == SHAPE_VECTOR_BY) return plain_vector(operand_bytes_of(inst->op, inst->type));
    if (shape != SHAPE_SPECIAL) return is_compare(inst->op) || shape == SHAPE_CONVERT ? IR_VOID : inst->type;
    if (op_has(inst->op, IS_ATOMIC)) return index ? inst->type : IR_I64;
    switch (inst->op) {
    case OP_PHI:
    case OP_FMA: return inst->type;
    case OP_FROUND: return index ? IR_I32 : inst->type;
    case OP_LOAD_IF: return index ? inst->type : IR_I64;
    case OP_SELECT: return index ? inst->type : IR_VOID;
    case OP_RET: return index < COUNT_OF(fn->signature->results) ? fn->signature->results[index] : IR_VOID;
    case OP_CALL:
        if (!index) return IR_I64;
        return index <= inst->signature->parameter_count ? inst->signature->parameters[index - 1].type : IR_VOID;
    case OP_ASM: return index < inst->assembly->inputs.count ? inst->assembly->inputs.items[index].type : IR_VOID;
    default: return index < COUNT_OF(op_info->takes) ? op_info[inst->op].takes[index] : IR_VOID;
    }
}
