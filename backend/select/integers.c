// Integer arithmetic and conversions. Most operations are one instruction. The rest have a cheaper form for some
// constant, or need particular registers:
//
//     mul %x, 9       =>     lea v, [x+x*8]
//     and %x, 255     =>     movzx v, x
//     shl %x, %n      =>     rcx = n;  v = shl x, cl
//     rem %x, %y      =>     rax = x;  cdq;  idiv y;  v = rdx
#include "backend/select/select.h"

const MOp updating_instruction[OP_COUNT] = {
    [OP_ADD] = M_ADD, [OP_OFFSET] = M_ADD, [OP_SUB] = M_SUB, [OP_AND] = M_AND,  [OP_OR] = M_OR,   [OP_XOR] = M_XOR,
    [OP_SHL] = M_SHL, [OP_SHR] = M_SHR,    [OP_SAR] = M_SAR, [OP_ROTL] = M_ROL, [OP_NEG] = M_NEG, [OP_NOT] = M_NOT,
};

// The machine ignores the upper bits of a count, so conversions and masks of it need no code.
Inst *shift_count(Inst *count, unsigned bits) {
    for (;; count = arg(count, 0)) {
        bool is_mask =
            count->op == OP_AND && is_int_constant(arg(count, 1)) && !(~unsigned_value(arg(count, 1)) & (bits - 1));
        if (!is_mask && count->op != OP_ZEXT && count->op != OP_SEXT && count->op != OP_TRUNC) return count;
    }
}

// `bswap(zext x) >> 16` exchanges the two bytes of x.
static bool select_short_swap(Selector *selector, const Inst *inst, Reg dst) {
    const Inst *swap = arg(inst, 0);
    if (inst->op != OP_SHR || inst->type != IR_I32 || !is_constant(arg(inst, 1), 16) || swap->op != OP_BSWAP)
        return false;
    if (arg(swap, 0)->op != OP_ZEXT) return false;
    Reg value = use_register(selector, arg(swap, 0)), swapped = new_temporary(selector, IR_I32);
    emit(selector, make_ri(M_ROL, 2, swapped, 8))->left = value;
    emit(selector, make_rr(M_MOVZX16, 4, dst, swapped));
    return true;
}

// BMI2's shifts take their count from any register, and its rotation spares the copy of a value that is needed again.
static bool select_without_overwriting(Selector *selector, const Inst *inst, Reg dst) {
    if (!has_feature(selector->mf, CPU_BMI2)) return false;
    unsigned size = ir_size(inst->type);
    Inst *value = arg(inst, 0), *count = arg(inst, 1);
    if (inst->op != OP_ROTL && count->op != OP_CONST) {
        emit_binary(selector, x86_info[updating_instruction[inst->op]].by_register, size, dst,
                    shift_count(count, 8 * size), value);
    } else if (inst->op == OP_ROTL && count->op == OP_CONST && value->use_count > 1) {
        emit_unary(selector, M_RORX, size, dst, value);
        vec_last(selector->code).immediate = (int64_t)(-unsigned_value(count) & (8 * size - 1));
    } else {
        return false;
    }
    return true;
}

static void select_shift(Selector *selector, const Inst *inst, Reg dst) {
    if (select_short_swap(selector, inst, dst)) return;
    MOp op = updating_instruction[inst->op];
    unsigned size = ir_size(inst->type);
    Inst *count = arg(inst, 1);
    if (select_without_overwriting(selector, inst, dst)) return;
    MInst shift = make_ri(op, size, dst, 0);
    shift.left = use_register(selector, arg(inst, 0));
    if (count->op == OP_CONST) {
        shift.immediate = count->integer & (8 * size - 1);
        if (!shift.immediate) shift.op = M_ADD;
    } else {
        copy_value(selector, RCX, shift_count(count, 8 * size));
        shift.op = x86_info[op].by_cl;
        shift.form = FORM_R;
    }
    emit(selector, shift);
}

static void emit_scaled_sum(Selector *selector, unsigned size, Reg dst, Reg value, int64_t factor) {
    emit(selector, make_rm(M_LEA, size, dst, (Address){.base = value, .index = value, .scale = (uint8_t)(factor - 1)}));
}

// lea multiplies by 3, 5 or 9 in one cycle, where imul takes three.
static bool multiply_by_lea(Selector *selector, const Inst *inst, Reg dst, int64_t factor) {
    unsigned size = register_size(inst->type);
    static const int64_t by_lea[] = {9, 5, 3};
    for (size_t i = 0; i < COUNT_OF(by_lea); i++) {
        int64_t first = by_lea[i], rest = factor / first;
        bool is_lea = rest == 3 || rest == 5 || rest == 9, is_shift = rest > 1 && is_power_of_two((uint64_t)rest);
        if (factor % first || (rest != 1 && (selector->mf->options->for_size || !(is_lea || is_shift)))) continue;
        Reg partial = rest == 1 ? dst : new_temporary(selector, inst->type);
        emit_scaled_sum(selector, size, partial, use_register(selector, arg(inst, 0)), first);
        if (is_lea) emit_scaled_sum(selector, size, dst, partial, rest);
        if (is_shift) emit(selector, make_ri(M_SHL, size, dst, floor_log2((uint64_t)rest)))->left = partial;
        return true;
    }
    return false;
}

bool is_low_product(const Inst *low, const Inst *high) {
    if (low->op != OP_MUL || !high || (high->op != OP_MULHI && high->op != OP_UMULHI)) return false;
    return (arg(low, 0) == arg(high, 0) && arg(low, 1) == arg(high, 1)) ||
           (arg(low, 0) == arg(high, 1) && arg(low, 1) == arg(high, 0));
}

static void select_multiply(Selector *selector, const Inst *inst, Reg dst) {
    if (is_low_product(inst, inst->prev) && state_of(selector, inst->prev)->reg) return;
    unsigned size = register_size(inst->type);
    Inst *factor = arg(inst, 1);
    if (!is_immediate(factor)) {
        emit_binary(selector, M_IMUL, size, dst, arg(inst, 0), factor);
    } else if (!multiply_by_lea(selector, inst, dst, factor->integer)) {
        emit_unary(selector, M_IMUL_BY, size, dst, arg(inst, 0));
        vec_last(selector->code).immediate = factor->integer;
    }
}

static bool follows_its_division(const Inst *inst) {
    const Inst *before = inst->prev;
    bool is_pair =
        before && ((inst->op == OP_REM && before->op == OP_DIV) || (inst->op == OP_UREM && before->op == OP_UDIV));
    return is_pair && arg(inst, 0) == arg(before, 0) && arg(inst, 1) == arg(before, 1);
}

// Division and the full product work on the pair rdx:rax. One division gives both quotient and remainder.
static void select_wide(Selector *selector, const Inst *inst, Reg dst) {
    if (follows_its_division(inst)) {
        result_register(selector, inst->prev);
        return;
    }
    unsigned size = ir_size(inst->type);
    bool is_product = inst->op == OP_MULHI || inst->op == OP_UMULHI;
    bool is_signed = inst->op == OP_MULHI || inst->op == OP_DIV || inst->op == OP_REM;
    bool constant_first = is_product && arg(inst, 1)->op == OP_CONST;
    MOp multiply = is_signed ? M_IMUL_WIDE : M_MUL_WIDE, divide = is_signed ? M_IDIV : M_DIV;
    MInst wide = make_reader(selector, is_product ? multiply : divide, size, arg(inst, !constant_first));
    copy_value(selector, RAX, arg(inst, constant_first));
    if (!is_product) emit(selector, is_signed ? (MInst){.op = size == 8 ? M_CQO : M_CDQ} : make_ri(M_MOV, 4, RDX, 0));
    emit(selector, wide);
    emit(selector, make_rr(M_COPY, 8, dst, inst->op == OP_DIV || inst->op == OP_UDIV ? RAX : RDX));
    if (follows_its_division(inst->next) && state_of(selector, inst->next)->reg)
        emit_copy(selector, result_register(selector, inst->next), RDX);
    if (is_low_product(inst->next, inst) && state_of(selector, inst->next)->reg)
        emit_copy(selector, result_register(selector, inst->next), RAX);
}

static void emit_extension(Selector *selector, Reg dst, Inst *value, unsigned from, unsigned to, bool is_signed) {
    if (is_signed)
        emit_unary(selector, sign_extension(from), to, dst, value);
    else
        emit_unary(selector, from == 1 ? M_MOVZX8 : from == 2 ? M_MOVZX16 : M_MOV, 4, dst, value);
}

static void select_and(Selector *selector, const Inst *inst, Reg dst) {
    Inst *value = arg(inst, 0), *mask = arg(inst, 1);
    uint64_t bits = mask->op == OP_CONST ? unsigned_value(mask) : UINT64_MAX;
    if (bits == UINT8_MAX || bits == UINT16_MAX || (bits == UINT32_MAX && inst->type == IR_I64))
        emit_extension(selector, dst, value, (floor_log2(bits) + 1) / 8, 4, false);
    else if (bits <= UINT32_MAX && inst->type == IR_I64 && value->op != OP_CONST)
        emit_binary(selector, M_AND, 4, dst, value, int_constant(selector->fn, IR_I32, (int64_t)bits));
    else
        emit_binary(selector, M_AND, register_size(inst->type), dst, value, mask);
}

// The IR has no difference of a pointer and a number: `p - n` is `offset p, (neg n)`.
static bool select_difference(Selector *selector, const Inst *inst, Reg dst) {
    const Inst *term = arg(inst, 1);
    if (inst->op != OP_OFFSET || term->op != OP_NEG || term->use_count != 1 || term->block != inst->block) return false;
    emit_binary(selector, M_SUB, 8, dst, arg(inst, 0), arg(term, 0));
    return true;
}

void select_integer(Selector *selector, Inst *inst) {
    unsigned size = register_size(inst->type);
    Reg dst = result_register(selector, inst);
    Inst *value = arg(inst, 0);
    switch (inst->op) {
    case OP_MUL: select_multiply(selector, inst, dst); break;
    case OP_MULHI:
    case OP_UMULHI: select_wide(selector, inst, dst); break;
    case OP_ROTL: select_shift(selector, inst, dst); break;
    case OP_AND:
        if (!select_masking(selector, inst)) select_and(selector, inst, dst);
        break;
    case OP_XOR:
        if (!select_masking(selector, inst)) emit_binary(selector, M_XOR, size, dst, value, arg(inst, 1));
        break;
    case OP_NEG:
    case OP_NOT: emit_unary(selector, updating_instruction[inst->op], size, dst, value); break;
    case OP_BSWAP: select_byte_swap(selector, inst, dst); break;
    case OP_CTZ:
    case OP_CLZ:
    case OP_POPCOUNT: select_count(selector, inst, dst); break;
    case OP_ZEXT:
    case OP_SEXT: emit_extension(selector, dst, value, ir_size(value->type), size, inst->op == OP_SEXT); break;
    case OP_TRUNC: emit(selector, make_rr(M_MOV, 4, dst, use_register(selector, value))); break;
    default:
        if (op_has(inst->op, IS_DIVISION))
            select_wide(selector, inst, dst);
        else if (op_has(inst->op, IS_SHIFT))
            select_shift(selector, inst, dst);
        else if (!select_with_carry(selector, inst) && !select_difference(selector, inst, dst) &&
                 !select_as_lea(selector, inst))
            emit_binary(selector, updating_instruction[inst->op], size, dst, value, arg(inst, 1));
    }
}
