// Vector operations. The verifier lets through only those that the target has (ir/vectors.h), so each is one
// instruction, found by the operation and the size of its lanes: `vadd i16x8` is `paddw`.
#include "backend/select/select.h"

#include "ir/vectors.h"

// clang-format off
static const MOp instructions[OP_COUNT][4] = {
    //                1 byte       2            4            8
    [OP_VADD]      = {M_PADDB,     M_PADDW,     M_PADDD,     M_PADDQ},
    [OP_VSUB]      = {M_PSUBB,     M_PSUBW,     M_PSUBD,     M_PSUBQ},
    [OP_VMUL]      = {0,           M_PMULLW},
    [OP_VAND]      = {M_PAND,      M_PAND,      M_PAND,      M_PAND},
    [OP_VOR]       = {M_POR,       M_POR,       M_POR,       M_POR},
    [OP_VXOR]      = {M_PXOR,      M_PXOR,      M_PXOR,      M_PXOR},
    [OP_VANDN]     = {M_PANDN,     M_PANDN,     M_PANDN,     M_PANDN},
    [OP_VSHL]      = {0,           0,           M_PSLLD,     M_PSLLQ},
    [OP_VSHR]      = {0,           0,           M_PSRLD,     M_PSRLQ},
    [OP_VSAR]      = {0,           0,           M_PSRAD},
    [OP_VMIN]      = {0,           M_PMINSW},
    [OP_VMAX]      = {0,           M_PMAXSW},
    [OP_VMINU]     = {M_PMINUB},
    [OP_VMAXU]     = {M_PMAXUB},
    [OP_VFADD]     = {0,           0,           M_ADDPS,     M_ADDPD},
    [OP_VFSUB]     = {0,           0,           M_SUBPS,     M_SUBPD},
    [OP_VFMUL]     = {0,           0,           M_MULPS,     M_MULPD},
    [OP_VFDIV]     = {0,           0,           M_DIVPS,     M_DIVPD},
    [OP_VEQ]       = {M_PCMPEQB,   M_PCMPEQW,   M_PCMPEQD},
    [OP_VGT]       = {M_PCMPGTB,   M_PCMPGTW,   M_PCMPGTD},
    [OP_VFEQ]      = {0,           0,           M_CMPPS,     M_CMPPD},
    [OP_VFLT]      = {0,           0,           M_CMPPS,     M_CMPPD},
    [OP_VFLE]      = {0,           0,           M_CMPPS,     M_CMPPD},
    [OP_VITOF]     = {0,           0,           M_CVTDQ2PS,  M_CVTDQ2PD},
    [OP_VFTOI]     = {0,           0,           M_CVTTPS2DQ},
    [OP_VDTOI]     = {0,           0,           M_CVTTPD2DQ},
    [OP_VFCONVERT] = {0,           0,           M_CVTPD2PS,  M_CVTPS2PD},
    [OP_VZIP]      = {M_PUNPCKLBW, M_PUNPCKLWD, M_PUNPCKLDQ, M_PUNPCKLQDQ},
    [OP_VSLIDE]    = {M_PSRLDQ},
    [OP_VSHUFFLE]  = {0,           0,           M_PSHUFD},
    [OP_VPACK]     = {0,           M_PACKSSDW},
    [OP_VPACKU]    = {M_PACKUSWB},
    [OP_VUMUL]     = {0,           0,           0,           M_PMULUDQ},
    [OP_VMADD]     = {0,           0,           M_PMADDWD},
    [OP_VSAD]      = {0,           0,           0,           M_PSADBW},
};
// clang-format on

// A float is in the lowest lane of its register already.
static void select_lane_move(Selector *selector, const Inst *inst, Reg dst) {
    IrType scalar = inst->op == OP_SCALAR ? inst->type : arg(inst, 0)->type;
    MOp op = for_width(inst->op == OP_SCALAR ? M_MOVD_OUT : M_MOVD_IN, ir_size(scalar));
    if (ir_is_float(scalar))
        copy_value(selector, dst, arg(inst, 0));
    else
        emit_unary(selector, op, ir_size(scalar), dst, arg(inst, 0));
}

// The third operand of cmpps and cmppd.
static int64_t predicate_of(Op op) { return op == OP_VFEQ ? 0 : op == OP_VFLT ? 1 : 2; }

void select_vector(Selector *selector, Inst *inst) {
    Reg dst = result_register(selector, inst);
    if (op_info[inst->op].shape == SHAPE_CONVERT) {
        select_lane_move(selector, inst, dst);
        return;
    }
    MOp op = instructions[inst->op][floor_log2(ir_size(lane_type(inst->type)))];
    if (x86_info[op].role == WRITES) {
        Reg value = use_register(selector, arg(inst, 0));
        emit(selector, make_rr(op, 0, dst, value))->immediate = op == M_PSHUFD ? arg(inst, 1)->integer : 0;
    } else if (op_info[inst->op].shape == SHAPE_VECTOR_BY) {
        Reg value = use_register(selector, arg(inst, 0));
        emit(selector, make_ri(op, 0, dst, arg(inst, 1)->integer))->left = value;
    } else {
        MInst *emitted = emit_binary(selector, op, 0, dst, arg(inst, 0), arg(inst, 1));
        if (mop_has(op, THIRD_IMMEDIATE)) emitted->immediate = predicate_of(inst->op);
    }
}
