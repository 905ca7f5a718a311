// The tables behind opcodes.h.
#include "ir/opcodes.h"

const IrTypeInfo ir_types[IR_TYPE_COUNT] = {
#define X(name, text, kind, size) {text, IR_KIND_##kind, size},
    IR_TYPES(X)
#undef X
};

const OpInfo op_info[OP_COUNT] = {
#define X(name, text, operands, shape, properties) {text, operands, SHAPE_##shape, properties},
    IR_OPCODES(X)
#undef X
};

// clang-format off
const Comparison comparisons[OP_COUNT] = {
    //          negated   swapped  signed  unsigned
    [OP_EQ]  = {OP_NE,    OP_EQ,   OP_EQ,  OP_EQ},
    [OP_NE]  = {OP_EQ,    OP_NE,   OP_NE,  OP_NE},
    [OP_LT]  = {OP_GE,    OP_GT,   OP_LT,  OP_ULT},
    [OP_GE]  = {OP_LT,    OP_LE,   OP_GE,  OP_UGE},
    [OP_GT]  = {OP_LE,    OP_LT,   OP_GT,  OP_UGT},
    [OP_LE]  = {OP_GT,    OP_GE,   OP_LE,  OP_ULE},
    [OP_ULT] = {OP_UGE,   OP_UGT,  OP_LT,  OP_ULT},
    [OP_UGE] = {OP_ULT,   OP_ULE,  OP_GE,  OP_UGE},
    [OP_UGT] = {OP_ULE,   OP_ULT,  OP_GT,  OP_UGT},
    [OP_ULE] = {OP_UGT,   OP_UGE,  OP_LE,  OP_ULE},
    [OP_FEQ] = {OP_FNE,   OP_FEQ,  OP_EQ,  OP_EQ},
    [OP_FNE] = {OP_FEQ,   OP_FNE,  OP_NE,  OP_NE},
    [OP_FLT] = {OP_COUNT, OP_FGT,  OP_LT,  OP_ULT},
    [OP_FGE] = {OP_COUNT, OP_FLE,  OP_GE,  OP_UGE},
    [OP_FGT] = {OP_COUNT, OP_FLT,  OP_GT,  OP_UGT},
    [OP_FLE] = {OP_COUNT, OP_FGE,  OP_LE,  OP_ULE},
};
// clang-format on
