// Vector operations. The verifier lets through only those that some processor has (ir/vectors.h), so each is one
// instruction, found by the operation and the size of its lanes: `vadd i16x8` is `paddw`.
#include "backend/select/select.h"

#include "ir/vectors.h"

// clang-format off
static const MOp instructions[OP_COUNT][4] = {
    //                 1 byte          2               4               8
    [OP_VADD]       = {M_PADDB,        M_PADDW,        M_PADDD,        M_PADDQ},
    [OP_VSUB]       = {M_PSUBB,        M_PSUBW,        M_PSUBD,        M_PSUBQ},
    [OP_VMUL]       = {0,              M_PMULLW,       M_PMULLD},
    [OP_VAND]       = {M_PAND,         M_PAND,         M_PAND,         M_PAND},
    [OP_VOR]        = {M_POR,          M_POR,          M_POR,          M_POR},
    [OP_VXOR]       = {M_PXOR,         M_PXOR,         M_PXOR,         M_PXOR},
    [OP_VANDN]      = {M_PANDN,        M_PANDN,        M_PANDN,        M_PANDN},
    [OP_VSHL]       = {0,              M_PSLLW,        M_PSLLD,        M_PSLLQ},
    [OP_VSHR]       = {0,              M_PSRLW,        M_PSRLD,        M_PSRLQ},
    [OP_VSAR]       = {0,              M_PSRAW,        M_PSRAD},
    [OP_VSHL_EACH]  = {0,              0,              M_VPSLLVD,      M_VPSLLVQ},
    [OP_VSHR_EACH]  = {0,              0,              M_VPSRLVD,      M_VPSRLVQ},
    [OP_VSAR_EACH]  = {0,              0,              M_VPSRAVD},
    [OP_VMIN]       = {M_PMINSB,       M_PMINSW,       M_PMINSD},
    [OP_VMAX]       = {M_PMAXSB,       M_PMAXSW,       M_PMAXSD},
    [OP_VMINU]      = {M_PMINUB,       M_PMINUW,       M_PMINUD},
    [OP_VMAXU]      = {M_PMAXUB,       M_PMAXUW,       M_PMAXUD},
    [OP_VABS]       = {M_PABSB,        M_PABSW,        M_PABSD},
    [OP_VAVERAGE]   = {M_PAVGB,        M_PAVGW},
    [OP_VMULHI]     = {0,              M_PMULHW},
    [OP_VUMULHI]    = {0,              M_PMULHUW},
    [OP_VUMUL]      = {0,              0,              0,              M_PMULUDQ},
    [OP_VSMUL]      = {0,              0,              0,              M_PMULDQ},
    [OP_VMADD]      = {0,              0,              M_PMADDWD},
    [OP_VSAD]       = {0,              0,              0,              M_PSADBW},
    [OP_VFADD]      = {0,              0,              M_ADDPS,        M_ADDPD},
    [OP_VFSUB]      = {0,              0,              M_SUBPS,        M_SUBPD},
    [OP_VFMUL]      = {0,              0,              M_MULPS,        M_MULPD},
    [OP_VFDIV]      = {0,              0,              M_DIVPS,        M_DIVPD},
    [OP_VFMIN]      = {0,              0,              M_MINPS,        M_MINPD},
    [OP_VFMAX]      = {0,              0,              M_MAXPS,        M_MAXPD},
    [OP_VFSQRT]     = {0,              0,              M_SQRTPS,       M_SQRTPD},
    [OP_VFROUND]    = {0,              0,              M_ROUNDPS,      M_ROUNDPD},
    [OP_VEQ]        = {M_PCMPEQB,      M_PCMPEQW,      M_PCMPEQD,      M_PCMPEQQ},
    [OP_VGT]        = {M_PCMPGTB,      M_PCMPGTW,      M_PCMPGTD,      M_PCMPGTQ},
    [OP_VFEQ]       = {0,              0,              M_CMPPS,        M_CMPPD},
    [OP_VFLT]       = {0,              0,              M_CMPPS,        M_CMPPD},
    [OP_VFLE]       = {0,              0,              M_CMPPS,        M_CMPPD},
    [OP_VBLEND]     = {M_VPBLENDVB},
    [OP_VITOF]      = {0,              0,              M_CVTDQ2PS,     M_CVTDQ2PD},
    [OP_VFTOI]      = {0,              0,              M_CVTTPS2DQ},
    [OP_VDTOI]      = {0,              0,              M_CVTTPD2DQ},
    [OP_VDTOI4]     = {0,              0,              M_CVTTPD2DQ},
    [OP_VFCONVERT]  = {0,              0,              M_CVTPD2PS,     M_CVTPS2PD},
    [OP_VFCONVERT4] = {0,              0,              M_CVTPD2PS},
    [OP_VZIP]       = {M_PUNPCKLBW,    M_PUNPCKLWD,    M_PUNPCKLDQ,    M_PUNPCKLQDQ},
    [OP_VZIP_HIGH]  = {M_PUNPCKHBW,    M_PUNPCKHWD,    M_PUNPCKHDQ,    M_PUNPCKHQDQ},
    [OP_VSLIDE]     = {M_PSRLDQ},
    [OP_VSHUFFLE]   = {0,              0,              M_PSHUFD},
    [OP_VPICK]      = {0,              0,              M_SHUFPS},
    [OP_VLOOKUP]    = {M_PSHUFB},
    [OP_VPACK]      = {M_PACKSSWB,     M_PACKSSDW},
    [OP_VPACKU]     = {M_PACKUSWB,     M_PACKUSDW},
    [OP_VSPLAT]     = {M_VPBROADCASTB, M_VPBROADCASTW, M_VPBROADCASTD, M_VPBROADCASTQ},
    [OP_VJOIN]      = {0,              0,              M_VINSERTI128},
    [OP_VHALF]      = {0,              0,              M_VEXTRACTI128},
    [OP_VHALVES]    = {0,              0,              M_VPERM2I128},
    [OP_VPERMUTE]   = {0,              0,              0,              M_VPERMQ},
};

// For vzext and vsext, by the size of the lanes that they come from.
static const MOp extensions[2][3][4] = {
    {{0, M_PMOVZXBW, M_PMOVZXBD, M_PMOVZXBQ}, {0, 0, M_PMOVZXWD, M_PMOVZXWQ}, {0, 0, 0, M_PMOVZXDQ}},
    {{0, M_PMOVSXBW, M_PMOVSXBD, M_PMOVSXBQ}, {0, 0, M_PMOVSXWD, M_PMOVSXWQ}, {0, 0, 0, M_PMOVSXDQ}},
};
// clang-format on

static MOp instruction_for(const Inst *inst) {
    unsigned column = floor_log2(ir_size(lane_type(inst->type)));
    if (inst->op != OP_VZEXT && inst->op != OP_VSEXT) return instructions[inst->op][column];
    return extensions[inst->op == OP_VSEXT][floor_log2(unsigned_value(arg(inst, 1)))][column];
}

// The byte that follows the operands.
static int64_t third_byte(const Inst *inst) {
    if (op_info[inst->op].shape == SHAPE_VECTOR_BY) return arg(inst, inst->arg_count - 1)->integer;
    return inst->op == OP_VFEQ ? 0 : inst->op == OP_VFLE ? 2 : 1; // vflt; or the half that vjoin replaces
}

// An integer that is loaded can go straight there.
void emit_lane_fill(Selector *selector, Reg dst, Inst *value) {
    unsigned size = ir_size(value->type);
    if (can_absorb_load(selector, value))
        emit(selector, make_rm(memory_move(true, size), 0, dst, access_address(selector, value)));
    else
        emit_unary(selector, for_width(M_MOVD_IN, size), size, dst, value);
}

// A float is in the lowest lane of its register already.
static void select_lane_move(Selector *selector, const Inst *inst, Reg dst) {
    Inst *value = arg(inst, 0);
    IrType scalar = inst->op == OP_SCALAR ? inst->type : value->type;
    if (ir_is_float(scalar))
        copy_value(selector, dst, value);
    else if (inst->op == OP_VECTOR)
        emit_lane_fill(selector, dst, value);
    else
        emit_unary(selector, for_width(M_MOVD_OUT, ir_size(scalar)), ir_size(scalar), dst, value);
}

// An instruction that reads only the low bytes of its operand can load just those.
static void select_unary(Selector *selector, MOp op, unsigned size, Reg dst, Inst *value) {
    const Inst *scalar = value->op == OP_VECTOR && value->use_count == 1 ? arg(value, 0) : NULL;
    if (scalar && scalar->op == OP_ZEXT && scalar->use_count == 1) scalar = arg(scalar, 0);
    unsigned width = operand_width(x86_info[op].second, size);
    if (scalar && can_absorb_load(selector, scalar) && ir_size(scalar->type) == width)
        emit(selector, make_rm(op, size, dst, access_address(selector, scalar)));
    else
        emit_unary(selector, op, size, dst, value);
}

// Some processors take time for each lane of a masked store, so it pays to see that the words go in pairs.
static bool has_long_lanes(const Inst *mask, unsigned depth) {
    if (mask->op == OP_CONST) return mask->integer == -1 && mask->high_bits == UINT64_MAX;
    if (vector_ops[mask->op].rule == LANES_COMPARE) return ir_size(lane_type(mask->type)) == 8;
    bool is_logic = mask->op == OP_VANDN || op_has(vector_ops[mask->op].scalar, IS_LOGIC);
    return depth && is_logic && has_long_lanes(arg(mask, 0), depth - 1) && has_long_lanes(arg(mask, 1), depth - 1);
}

static void select_masked(Selector *selector, Inst *inst) {
    Reg mask = use_register(selector, arg(inst, 1));
    Address address = access_address(selector, inst);
    unsigned size = ir_size(arg(inst, 1)->type);
    if (inst->op == OP_LOAD_IF)
        emit(selector, make_rm(M_MASKLOADD, size, result_register(selector, inst), address))->left = mask;
    else
        emit(selector, make_mr(has_long_lanes(arg(inst, 1), 3) ? M_MASKSTOREQ : M_MASKSTORED, size, address,
                               use_register(selector, arg(inst, 2))))
            ->third = mask;
}

static void select_operation(Selector *selector, const Inst *inst, Reg dst) {
    MOp op = instruction_for(inst);
    Inst *first = arg(inst, 0);
    unsigned size = MAX(ir_size(inst->type), ir_size(first->type));
    if (inst->op == OP_VHALF) {
        Reg whole = use_register(selector, first);
        emit(selector, make_rr(arg(inst, 1)->integer ? op : M_COPY, arg(inst, 1)->integer ? size : 8, dst, whole));
    } else if (inst->op == OP_VBLEND) {
        Reg mask = use_register(selector, first);
        emit_binary(selector, op, size, dst, arg(inst, 2), arg(inst, 1))->third = mask;
    } else if (x86_info[op].role == WRITES) {
        select_unary(selector, op, size, dst, first);
    } else if (mop_has(op, REGISTERS_ONLY)) {
        Reg value = use_register(selector, first);
        emit(selector, make_ri(op, size, dst, arg(inst, 1)->integer))->left = value;
    } else {
        emit_binary(selector, op, size, dst, first, arg(inst, 1));
    }
    if (mop_has(vec_last(selector->code).op, THIRD_IMMEDIATE)) vec_last(selector->code).immediate = third_byte(inst);
}

void select_vector(Selector *selector, Inst *inst) {
    if (!op_has(inst->op, IS_PURE))
        select_masked(selector, inst);
    else if (op_info[inst->op].shape == SHAPE_CONVERT)
        select_lane_move(selector, inst, result_register(selector, inst));
    else if (inst->op == OP_VSIGNS)
        emit_unary(selector, M_PMOVMSKB, ir_size(arg(inst, 0)->type), result_register(selector, inst), arg(inst, 0));
    else
        select_operation(selector, inst, result_register(selector, inst));
}
