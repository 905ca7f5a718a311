// The tables behind opcodes.h.
#include "ir/opcodes.h"

#include "ir/ir.h"

const IrTypeInfo ir_types[IR_TYPE_COUNT] = {
#define X(name, text, kind, size, lane) {text, IR_KIND_##kind, size, IR_##lane},
    IR_TYPES(X)
#undef X
};

const OpInfo op_info[OP_COUNT] = {
#define X(name, text, operands, shape, ...) {text, operands, SHAPE_##shape, .properties = __VA_ARGS__},
    IR_OPCODES(X)
#undef X
};

// clang-format off
const Comparison comparisons[OP_COUNT] = {
    //          negated   swapped  signed  unsigned  <  =  >
    [OP_EQ]  = {OP_NE,    OP_EQ,   OP_EQ,  OP_EQ,   {0, 1, 0}},
    [OP_NE]  = {OP_EQ,    OP_NE,   OP_NE,  OP_NE,   {1, 0, 1}},
    [OP_LT]  = {OP_GE,    OP_GT,   OP_LT,  OP_ULT,  {1, 0, 0}},
    [OP_GE]  = {OP_LT,    OP_LE,   OP_GE,  OP_UGE,  {0, 1, 1}},
    [OP_GT]  = {OP_LE,    OP_LT,   OP_GT,  OP_UGT,  {0, 0, 1}},
    [OP_LE]  = {OP_GT,    OP_GE,   OP_LE,  OP_ULE,  {1, 1, 0}},
    [OP_ULT] = {OP_UGE,   OP_UGT,  OP_LT,  OP_ULT,  {1, 0, 0}},
    [OP_UGE] = {OP_ULT,   OP_ULE,  OP_GE,  OP_UGE,  {0, 1, 1}},
    [OP_UGT] = {OP_ULE,   OP_ULT,  OP_GT,  OP_UGT,  {0, 0, 1}},
    [OP_ULE] = {OP_UGT,   OP_UGE,  OP_LE,  OP_ULE,  {1, 1, 0}},
    [OP_FEQ] = {OP_FNE,   OP_FEQ,  OP_EQ,  OP_EQ,   {0, 1, 0}},
    [OP_FNE] = {OP_FEQ,   OP_FNE,  OP_NE,  OP_NE,   {1, 0, 1}},
    [OP_FLT] = {OP_COUNT, OP_FGT,  OP_LT,  OP_ULT,  {1, 0, 0}},
    [OP_FGE] = {OP_COUNT, OP_FLE,  OP_GE,  OP_UGE,  {0, 1, 1}},
    [OP_FGT] = {OP_COUNT, OP_FLT,  OP_GT,  OP_UGT,  {0, 0, 1}},
    [OP_FLE] = {OP_COUNT, OP_FGE,  OP_LE,  OP_ULE,  {1, 1, 0}},
};
// clang-format on
