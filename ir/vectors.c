// The table behind vectors.h. Its column of sizes is SSE2, and backend/select/vectors.c has an instruction for each.
#include "ir/vectors.h"

// clang-format off
const VectorOp vector_ops[OP_COUNT] = {
    //                rule           scalar       float  sizes          from
    [OP_VADD]      = {LANES_COMPUTE, OP_ADD,      false, 1 | 2 | 4 | 8, 0},
    [OP_VSUB]      = {LANES_COMPUTE, OP_SUB,      false, 1 | 2 | 4 | 8, 0},
    [OP_VMUL]      = {LANES_COMPUTE, OP_MUL,      false,     2,         0},
    [OP_VAND]      = {LANES_COMPUTE, OP_AND,      false, 1 | 2 | 4 | 8, 0},
    [OP_VOR]       = {LANES_COMPUTE, OP_OR,       false, 1 | 2 | 4 | 8, 0},
    [OP_VXOR]      = {LANES_COMPUTE, OP_XOR,      false, 1 | 2 | 4 | 8, 0},
    [OP_VSHL]      = {LANES_COMPUTE, OP_SHL,      false,         4 | 8, 0},
    [OP_VSHR]      = {LANES_COMPUTE, OP_SHR,      false,         4 | 8, 0},
    [OP_VSAR]      = {LANES_COMPUTE, OP_SAR,      false,         4,     0},
    [OP_VFADD]     = {LANES_COMPUTE, OP_FADD,     true,          4 | 8, 0},
    [OP_VFSUB]     = {LANES_COMPUTE, OP_FSUB,     true,          4 | 8, 0},
    [OP_VFMUL]     = {LANES_COMPUTE, OP_FMUL,     true,          4 | 8, 0},
    [OP_VFDIV]     = {LANES_COMPUTE, OP_FDIV,     true,          4 | 8, 0},
    [OP_VFCONVERT] = {LANES_COMPUTE, OP_FCONVERT, true,          4 | 8, 0},
    [OP_VITOF]     = {LANES_COMPUTE, OP_ITOF,     true,          4 | 8, IR_I32},
    [OP_VFTOI]     = {LANES_COMPUTE, OP_FTOI,     false,         4,     IR_F32},
    [OP_VDTOI]     = {LANES_COMPUTE, OP_FTOI,     false,         4,     IR_F64},
    [OP_VEQ]       = {LANES_COMPARE, OP_EQ,       false, 1 | 2 | 4,     0},
    [OP_VGT]       = {LANES_COMPARE, OP_GT,       false, 1 | 2 | 4,     0},
    [OP_VFEQ]      = {LANES_COMPARE, OP_FEQ,      true,          4 | 8, 0},
    [OP_VFLT]      = {LANES_COMPARE, OP_FLT,      true,          4 | 8, 0},
    [OP_VFLE]      = {LANES_COMPARE, OP_FLE,      true,          4 | 8, 0},
    [OP_VMIN]      = {LANES_CHOOSE,  OP_LT,       false,     2,         0},
    [OP_VMAX]      = {LANES_CHOOSE,  OP_GT,       false,     2,         0},
    [OP_VMINU]     = {LANES_CHOOSE,  OP_ULT,      false, 1,             0},
    [OP_VMAXU]     = {LANES_CHOOSE,  OP_UGT,      false, 1,             0},
    [OP_VANDN]     = {.sizes = 1 | 2 | 4 | 8},
    [OP_VZIP]      = {.sizes = 1 | 2 | 4 | 8},
    [OP_VSLIDE]    = {.sizes = 1},
    [OP_VSHUFFLE]  = {.sizes = 4},
    [OP_VUMUL]     = {.sizes = 8},
    [OP_VPACK]     = {.sizes = 2, .from = IR_I32},
    [OP_VPACKU]    = {.sizes = 1, .from = IR_I16},
    [OP_VMADD]     = {.sizes = 4, .from = IR_I16},
    [OP_VSAD]      = {.sizes = 8, .from = IR_I8},
};
// clang-format on

IrType vector_type(IrType lane) {
    for (IrType type = 0; type < IR_TYPE_COUNT; type++)
        if (type != IR_V128 && lane_type(type) == lane && ir_size(type) == VECTOR_BYTES) return type;
    return IR_VOID;
}

bool has_lanes(Op op, IrType lane) {
    return vector_ops[op].sizes & ir_size(lane) && vector_ops[op].is_float == ir_is_float(lane);
}

IrType operand_lane(Op op, IrType lane) {
    if (op == OP_VFCONVERT) return lane == IR_F32 ? IR_F64 : IR_F32;
    return vector_ops[op].from ? vector_ops[op].from : lane;
}

Op find_vector_op(LaneRule rule, Op scalar, IrType from, IrType to) {
    for (Op op = 0; op < OP_COUNT; op++)
        if (vector_ops[op].rule == rule && vector_ops[op].scalar == scalar && has_lanes(op, to) &&
            operand_lane(op, to) == from)
            return op;
    return OP_COUNT;
}
