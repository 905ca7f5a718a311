// Floating point. float and double use SSE2. A long double expression is worked out on the x87 stack, which is empty
// again afterwards, and its result has a "home" in the frame. (In a loop, x87_loops.c may keep it on the stack.) One
// that is only copied travels as 16 bytes in an XMM register.
//
//     fadd f64 %a, %b                =>     v = addsd a, b
//     fadd f80 %a, (fmul %b, %c)     =>     fld [a];  fld [b];  fld [c];  fmulp;  faddp;  fstp [home]
#include "backend/select/select.h"

static Address x87_scratch(Selector *selector) {
    if (selector->x87_scratch.kind != AT_FRAME) selector->x87_scratch = new_frame_object(selector->mf, 16, 16);
    return selector->x87_scratch;
}

// How a number of each type gets from memory to the x87 stack, and back.
static const struct {
    MOp push, pop;
} x87_moves[IR_TYPE_COUNT] = {[IR_I32] = {M_FILD32, M_FISTTP32},
                              [IR_I64] = {M_FILD64, M_FISTTP64},
                              [IR_F32] = {M_FLD32, M_FSTP32},
                              [IR_F64] = {M_FLD64, M_FSTP64},
                              [IR_F80] = {M_FLD80, M_FSTP80}};

static const MOp x87_operations[OP_COUNT] = {
    [OP_FADD] = M_FADDP,  [OP_FSUB] = M_FSUBP, [OP_FMUL] = M_FMULP, [OP_FDIV] = M_FDIVP,
    [OP_FSQRT] = M_FSQRT, [OP_FNEG] = M_FCHS,  [OP_FABS] = M_FABS};

static bool is_x87_result(const Inst *value) {
    return value->type == IR_F80 && (x87_operations[value->op] || value->op == OP_ITOF || value->op == OP_FCONVERT);
}

bool has_home(const Inst *value) {
    return is_x87_result(value) ||
           (value->type == IR_F80 && (value->op == OP_PHI || value->op == OP_CALL || value->op == OP_SECOND));
}

Address home_of(Selector *selector, const Inst *value) { return frame_object_of(selector, value, 16, 16); }

static void push_within(Selector *selector, Inst *value, unsigned depth);

static void push_result(Selector *selector, const Inst *inst, unsigned depth) {
    for_each_arg(value, inst) push_within(selector, value, depth + 1);
    if (x87_operations[inst->op]) emit(selector, (MInst){.op = x87_operations[inst->op]});
}

// An operand that is used once is computed right on the stack, which has eight places. Not so for a phi, whose
// operand may read another phi that has been set already; nor past a write, which may be a call of fetestexcept.
static void push_within(Selector *selector, Inst *value, unsigned depth) {
    enum { DEEPEST = 6 };

    if (is_x87_result(value) && value->use_count == 1 && is_recent(selector, value) && selector->root->op != OP_JUMP &&
        depth < DEEPEST) {
        push_result(selector, value, depth);
        return;
    }
    Address address = x87_scratch(selector);
    if (has_home(value))
        address = home_of(selector, value);
    else if (can_absorb_load(selector, value))
        address = access_address(selector, value);
    else if (value->op == OP_CONST)
        address = address_of_constant(selector, value);
    else
        emit_store(selector, address, value);
    emit(selector, make_m(x87_moves[value->type].push, 0, address));
}

void x87_push(Selector *selector, Inst *value) { push_within(selector, value, 0); }
void x87_pop(Selector *selector, Address to) { emit(selector, make_m(M_FSTP80, 0, to)); }

// fistp rounds as the control word says, and C truncates. So without SSE3's fisttp, that word is changed for a moment.
static void pop_truncated(Selector *selector, IrType type, Address to) {
    enum { TOWARD_ZERO = 0xc00 };
    Address usual = to, truncating = to;
    usual.displacement += 8;
    truncating.displacement += 10;
    emit(selector, make_m(M_FNSTCW, 0, usual));
    emit(selector, make_m(M_FNSTCW, 0, truncating));
    emit(selector, (MInst){.op = M_OR, .form = FORM_MI, .size = 2, .address = truncating, .immediate = TOWARD_ZERO});
    emit(selector, make_m(M_FLDCW, 0, truncating));
    emit(selector, make_m(type == IR_I32 ? M_FISTP32 : M_FISTP64, 0, to));
    emit(selector, make_m(M_FLDCW, 0, usual));
}

static void select_x87(Selector *selector, const Inst *inst) {
    IrType type = inst->type;
    push_result(selector, inst, 0);
    Address address = type == IR_F80 ? home_of(selector, inst) : x87_scratch(selector);
    if (!has_feature(selector->mf, x86_info[x87_moves[type].pop].needs))
        pop_truncated(selector, type, address);
    else
        emit(selector, make_m(x87_moves[type].pop, 0, address));
    if (type != IR_F80) emit_load(selector, result_register(selector, inst), address, type);
}

static void select_sign_change(Selector *selector, const Inst *inst, Reg dst) {
    uint64_t sign = UINT64_C(1) << (ir_bits(inst->type) - 1);
    bool flips = inst->op == OP_FNEG;
    Address mask = pooled_constant(selector->mf->object, flips ? sign : ~sign, flips ? 0 : UINT64_MAX, 16);
    Reg value = use_register(selector, arg(inst, 0));
    emit(selector, make_rm(flips ? M_XORPS : M_ANDPS, 0, dst, mask))->left = value;
}

// Whether it is made by and, or and xor from constants and the bits of floating numbers, as copysign is.
static bool is_logic_on_floats(const Inst *value, const Block *block, unsigned depth) {
    if (value->op == OP_CONST || value->op == OP_BITCAST) return true;
    return depth && op_has(value->op, IS_LOGIC) && value->use_count == 1 && value->block == block &&
           arg(value, 0)->op != OP_CONST && is_logic_on_floats(arg(value, 0), block, depth - 1) &&
           is_logic_on_floats(arg(value, 1), block, depth - 1);
}

// Such bits need not leave the xmm registers. Returns the register that has them, which is `dst` if it is given.
static Reg select_logic_on_floats(Selector *selector, const Inst *value, Reg dst) {
    if (value->op == OP_BITCAST) return use_register(selector, arg(value, 0));
    const Inst *right = arg(value, 1);
    MOp op = value->op == OP_AND ? M_ANDPS : value->op == OP_OR ? M_ORPS : M_XORPS;
    MInst logic = make_rr(op, 0, dst ? dst : new_register(selector->mf, true, ir_size(value->type)), NO_REG);
    logic.left = select_logic_on_floats(selector, arg(value, 0), NO_REG);
    if (right->op == OP_CONST) {
        logic.form = FORM_RM;
        logic.address = pooled_constant(selector->mf->object, unsigned_value(right), 0, 16);
    } else {
        logic.right = select_logic_on_floats(selector, right, NO_REG);
    }
    return emit(selector, logic)->dst;
}

void select_rounding(Selector *selector, const Inst *inst) {
    emit_unary(selector, for_width(M_ROUNDSS, ir_size(inst->type)), 0, result_register(selector, inst), arg(inst, 0));
    vec_last(selector->code).immediate = arg(inst, 1)->integer;
}

void select_float(Selector *selector, Inst *inst) {
    enum { DEEPEST_LOGIC = 3 };
    static const MOp single[OP_COUNT] = {
        [OP_FADD] = M_ADDSS,   [OP_FSUB] = M_SUBSS,    [OP_FMUL] = M_MULSS,     [OP_FDIV] = M_DIVSS,
        [OP_FSQRT] = M_SQRTSS, [OP_ITOF] = M_CVTSI2SS, [OP_FTOI] = M_CVTTSS2SI, [OP_FCONVERT] = M_CVTSS2SD,
    };
    Reg dst = has_home(inst) ? NO_REG : result_register(selector, inst);
    Inst *value = arg(inst, 0);
    IrType floating = ir_is_float(value->type) ? value->type : inst->type;
    IrType integer = ir_is_float(value->type) ? inst->type : value->type;
    MOp op = inst->op != OP_BITCAST ? single[inst->op] : ir_is_float(inst->type) ? M_MOVD_IN : M_MOVD_OUT;
    op = for_width(op, ir_size(floating));
    if ((inst->op == OP_FNEG || inst->op == OP_FABS) && inst->type != IR_F80)
        select_sign_change(selector, inst, dst);
    else if (inst->op == OP_BITCAST && op_has(value->op, IS_LOGIC) &&
             is_logic_on_floats(value, inst->block, DEEPEST_LOGIC))
        select_logic_on_floats(selector, value, dst);
    else if (inst->type == IR_F80 || value->type == IR_F80)
        select_x87(selector, inst);
    else if (inst->arg_count == 2)
        emit_binary(selector, op, 0, dst, value, arg(inst, 1));
    else
        emit_unary(selector, op, ir_is_integer(integer) ? ir_size(integer) : 0, dst, value);
}
