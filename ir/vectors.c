// The table behind vectors.h. backend/select/vectors.c has an instruction for each of its sizes.
#include "ir/vectors.h"

// clang-format off
const VectorOp vector_ops[OP_COUNT] = {
    //                 rule            scalar       float  sizes                   later sizes
    [OP_VADD]       = {LANES_COMPUTE,  OP_ADD,      false, .sizes = 1 | 2 | 4 | 8},
    [OP_VSUB]       = {LANES_COMPUTE,  OP_SUB,      false, .sizes = 1 | 2 | 4 | 8},
    [OP_VMUL]       = {LANES_COMPUTE,  OP_MUL,      false, .sizes =     2,                 4,     CPU_SSE4_1},
    [OP_VAND]       = {LANES_COMPUTE,  OP_AND,      false, .sizes = 1 | 2 | 4 | 8},
    [OP_VOR]        = {LANES_COMPUTE,  OP_OR,       false, .sizes = 1 | 2 | 4 | 8},
    [OP_VXOR]       = {LANES_COMPUTE,  OP_XOR,      false, .sizes = 1 | 2 | 4 | 8},
    [OP_VSHL]       = {LANES_COMPUTE,  OP_SHL,      false, .sizes =     2 | 4 | 8},
    [OP_VSHR]       = {LANES_COMPUTE,  OP_SHR,      false, .sizes =     2 | 4 | 8},
    [OP_VSAR]       = {LANES_COMPUTE,  OP_SAR,      false, .sizes =     2 | 4},
    [OP_VSHL_EACH]  = {LANES_COMPUTE,  OP_SHL,      false, .sizes = 0,                     4 | 8, CPU_AVX2},
    [OP_VSHR_EACH]  = {LANES_COMPUTE,  OP_SHR,      false, .sizes = 0,                     4 | 8, CPU_AVX2},
    [OP_VSAR_EACH]  = {LANES_COMPUTE,  OP_SAR,      false, .sizes = 0,                     4,     CPU_AVX2},
    [OP_VFADD]      = {LANES_COMPUTE,  OP_FADD,     true,  .sizes =         4 | 8},
    [OP_VFSUB]      = {LANES_COMPUTE,  OP_FSUB,     true,  .sizes =         4 | 8},
    [OP_VFMUL]      = {LANES_COMPUTE,  OP_FMUL,     true,  .sizes =         4 | 8},
    [OP_VFDIV]      = {LANES_COMPUTE,  OP_FDIV,     true,  .sizes =         4 | 8},
    [OP_VFSQRT]     = {LANES_COMPUTE,  OP_FSQRT,    true,  .sizes =         4 | 8},
    [OP_VFROUND]    = {LANES_COMPUTE,  OP_FROUND,   true,  .sizes = 0,                     4 | 8, CPU_SSE4_1},
    [OP_VFCONVERT]  = {LANES_COMPUTE,  OP_FCONVERT, true,  .sizes =         4 | 8, .operand_bytes = 16},
    [OP_VITOF]      = {LANES_COMPUTE,  OP_ITOF,     true,  .sizes =         4 | 8, .from = IR_I32},
    [OP_VFTOI]      = {LANES_COMPUTE,  OP_FTOI,     false, .sizes =         4,     .from = IR_F32},
    [OP_VDTOI]      = {LANES_COMPUTE,  OP_FTOI,     false, .sizes =         4,     .from = IR_F64, .result_bytes = 16},
    [OP_VFCONVERT4] = {LANES_COMPUTE,  OP_FCONVERT, true,  .sizes = 0,                     4,     CPU_AVX2, IR_F64, 16, 32},
    [OP_VDTOI4]     = {LANES_COMPUTE,  OP_FTOI,     false, .sizes = 0,                     4,     CPU_AVX2, IR_F64, 16, 32},
    [OP_VEQ]        = {LANES_COMPARE,  OP_EQ,       false, .sizes = 1 | 2 | 4,                 8, CPU_SSE4_1},
    [OP_VGT]        = {LANES_COMPARE,  OP_GT,       false, .sizes = 1 | 2 | 4,                 8, CPU_SSE4_2},
    [OP_VFEQ]       = {LANES_COMPARE,  OP_FEQ,      true,  .sizes =         4 | 8},
    [OP_VFLT]       = {LANES_COMPARE,  OP_FLT,      true,  .sizes =         4 | 8},
    [OP_VFLE]       = {LANES_COMPARE,  OP_FLE,      true,  .sizes =         4 | 8},
    [OP_VMIN]       = {LANES_CHOOSE,   OP_LT,       false, .sizes =     2,         1     | 4,     CPU_SSE4_1},
    [OP_VMAX]       = {LANES_CHOOSE,   OP_GT,       false, .sizes =     2,         1     | 4,     CPU_SSE4_1},
    [OP_VMINU]      = {LANES_CHOOSE,   OP_ULT,      false, .sizes = 1,                 2 | 4,     CPU_SSE4_1},
    [OP_VMAXU]      = {LANES_CHOOSE,   OP_UGT,      false, .sizes = 1,                 2 | 4,     CPU_SSE4_1},
    [OP_VFMIN]      = {LANES_CHOOSE,   OP_FLT,      true,  .sizes =         4 | 8},
    [OP_VFMAX]      = {LANES_CHOOSE,   OP_FGT,      true,  .sizes =         4 | 8},
    [OP_VANDN]      = {.sizes = 1 | 2 | 4 | 8},
    [OP_VZIP]       = {.sizes = 1 | 2 | 4 | 8},
    [OP_VZIP_HIGH]  = {.sizes = 1 | 2 | 4 | 8},
    [OP_VSLIDE]     = {.sizes = 1},
    [OP_VSHUFFLE]   = {.sizes = 4},
    [OP_VPICK]      = {.sizes = 4},
    [OP_VPACK]      = {.sizes = 1 | 2},
    [OP_VPACKU]     = {.sizes = 1, .later_sizes = 2, .feature = CPU_SSE4_1},
    [OP_VUMUL]      = {.sizes = 8},
    [OP_VMULHI]     = {.sizes = 2},
    [OP_VUMULHI]    = {.sizes = 2},
    [OP_VAVERAGE]   = {.sizes = 1 | 2},
    [OP_VMADD]      = {.sizes = 4, .from = IR_I16},
    [OP_VSAD]       = {.sizes = 8, .from = IR_I8},
    [OP_VSMUL]      = {.later_sizes = 8, .feature = CPU_SSE4_1},
    [OP_VABS]       = {.later_sizes = 1 | 2 | 4, .feature = CPU_SSSE3},
    [OP_VLOOKUP]    = {.later_sizes = 1, .feature = CPU_SSSE3},
    [OP_VBLEND]     = {.later_sizes = 1, .feature = CPU_AVX},
    [OP_VZEXT]      = {LANES_CROSS, .later_sizes = 2 | 4 | 8, .feature = CPU_SSE4_1, .operand_bytes = 16},
    [OP_VSEXT]      = {LANES_CROSS, .later_sizes = 2 | 4 | 8, .feature = CPU_SSE4_1, .operand_bytes = 16},
    [OP_VSPLAT]     = {LANES_CROSS, .later_sizes = 1 | 2 | 4 | 8, .feature = CPU_AVX2, .operand_bytes = 16},
    [OP_VJOIN]      = {LANES_CROSS, .later_sizes = 4, .feature = CPU_AVX2, .result_bytes = 32, .operand_bytes = 16},
    [OP_VHALF]      = {LANES_CROSS, .later_sizes = 4, .feature = CPU_AVX2, .result_bytes = 16, .operand_bytes = 32},
    [OP_VHALVES]    = {LANES_CROSS, .later_sizes = 4, .feature = CPU_AVX2, .result_bytes = 32},
    [OP_VPERMUTE]   = {LANES_CROSS, .later_sizes = 8, .feature = CPU_AVX2, .result_bytes = 32},
};
// clang-format on

IrType vector_type(IrType lane, uint32_t bytes) {
    for (IrType type = 0; type < IR_TYPE_COUNT; type++)
        if (lane_type(type) == lane && ir_size(type) == bytes && type != plain_vector(bytes)) return type;
    return IR_VOID;
}

bool target_has_lanes(Target target, Op op, IrType type) {
    const VectorOp *row = &vector_ops[op];
    unsigned sizes = row->sizes | (target_has(target, row->feature) ? row->later_sizes : 0);
    if (is_wide_vector(type) && (!target_has(target, CPU_AVX2) || (op == OP_VFCONVERT && type == IR_F32X8)))
        return false;
    return sizes & ir_size(lane_type(type)) && row->is_float == ir_is_float(lane_type(type)) &&
           (!row->result_bytes || row->result_bytes == ir_size(type));
}

bool has_lanes(Op op, IrType type) { return target_has_lanes((Target){.features = ALL_FEATURES}, op, type); }

IrType operand_lane(Op op, IrType lane) {
    if (op == OP_VFCONVERT) return lane == IR_F32 ? IR_F64 : IR_F32;
    if (op == OP_VPACK || op == OP_VPACKU) return ir_wider(lane);
    return vector_ops[op].from ? vector_ops[op].from : lane;
}

uint32_t operand_bytes_of(Op op, IrType type) {
    if (op == OP_VITOF && lane_type(type) == IR_F64) return NARROW_BYTES;
    return vector_ops[op].operand_bytes ? vector_ops[op].operand_bytes : ir_size(type);
}

Op find_vector_op(Target target, LaneRule rule, Op scalar, IrType type) {
    for (Op op = 0; op < OP_COUNT; op++)
        if (vector_ops[op].scalar == scalar && vector_ops[op].rule == rule && op_info[op].shape == SHAPE_VECTOR &&
            target_has_lanes(target, op, type) && operand_lane(op, lane_type(type)) == lane_type(type))
            return op;
    return OP_COUNT;
}
