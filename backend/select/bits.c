// Operations on bits for which a later processor has one instruction:
//
//     ~a & b       andn         x & (x - 1)    blsr         x & ((1 << n) - 1)       bzhi
//     x & -x       blsi         x ^ (x - 1)    blsmsk       x ? ctz(x) : 32          tzcnt
//
// There are popcnt, lzcnt and movbe too. Without them, a count of leading zeros is worked out from bsr.
#include "backend/select/select.h"

static bool is_one_less(const Inst *value, const Inst *than) {
    return value->op == OP_ADD && is_constant(arg(value, 1), -1) && (!than || arg(value, 0) == than);
}

// The n of `(1 << n) - 1` or `~(-1 << n)`; else null.
static Inst *width_of_mask(const Inst *mask) {
    if (!is_one_less(mask, NULL) && mask->op != OP_NOT) return NULL;
    const Inst *shift = arg(mask, 0);
    bool is_mask = shift->op == OP_SHL && is_constant(arg(shift, 0), mask->op == OP_NOT ? -1 : 1);
    return is_mask && shift->use_count == 1 ? arg(shift, 1) : NULL;
}

// bzhi does not take its count modulo the width, as a shift does.
static void select_low_bits(Selector *selector, const Inst *inst, Inst *value, Inst *width) {
    unsigned bits = ir_bits(inst->type);
    Reg given = use_register(selector, shift_count(width, bits)), count = new_temporary(selector, IR_I32);
    emit(selector, make_ri(M_AND, 4, count, bits - 1))->left = given;
    MInst keep = make_r(M_BZHI, ir_size(inst->type), result_register(selector, inst));
    keep.left = count;
    set_second_operand(selector, &keep, value);
    emit(selector, keep);
}

// A mask that is made outside the loop, or that has other uses, is there anyway.
static bool select_masked(Selector *selector, const Inst *inst, Inst *value, Inst *mask) {
    if (mask->use_count != 1 || !mask->block || mask->block->loop != inst->block->loop) return false;
    unsigned size = register_size(inst->type);
    bool is_and = inst->op == OP_AND, has_bmi = has_feature(selector->mf, CPU_BMI);
    Reg dst = result_register(selector, inst);
    if (is_and && has_feature(selector->mf, CPU_BMI2) && width_of_mask(mask))
        select_low_bits(selector, inst, value, width_of_mask(mask));
    else if (has_bmi && is_one_less(mask, value))
        emit_unary(selector, is_and ? M_BLSR : M_BLSMSK, size, dst, value);
    else if (has_bmi && is_and && mask->op == OP_NEG && arg(mask, 0) == value)
        emit_unary(selector, M_BLSI, size, dst, value);
    else if (has_bmi && is_and && mask->op == OP_NOT && value->op != OP_CONST)
        emit_binary(selector, M_ANDN, size, dst, arg(mask, 0), value);
    else
        return false;
    return true;
}

bool select_masking(Selector *selector, const Inst *inst) {
    if (!(target_of(selector->fn).features & (CPU_BMI | CPU_BMI2))) return false;
    return select_masked(selector, inst, arg(inst, 0), arg(inst, 1)) ||
           select_masked(selector, inst, arg(inst, 1), arg(inst, 0));
}

void select_count(Selector *selector, const Inst *inst, Reg dst) {
    unsigned size = ir_size(inst->type);
    if (inst->op != OP_CLZ || has_feature(selector->mf, CPU_LZCNT)) {
        emit_unary(selector,
                   inst->op == OP_CLZ   ? M_LZCNT
                   : inst->op == OP_CTZ ? M_TZCNT
                                        : M_POPCNT,
                   size, dst, arg(inst, 0));
        return;
    }
    Reg highest = new_temporary(selector, inst->type);
    emit_unary(selector, M_BSR, size, highest, arg(inst, 0));
    emit(selector, make_ri(M_XOR, 4, dst, 8 * size - 1))->left = highest;
}

bool select_guarded_count(Selector *selector, const Inst *select) {
    const Inst *test = arg(select, 0);
    bool is_compared = is_equality(test->op) && is_constant(arg(test, 1), 0),
         asks_for_zero = is_compared && test->op == OP_EQ;
    const Inst *word = is_compared ? arg(test, 0) : test;
    Inst *if_zero = arg(select, asks_for_zero ? 1 : 2), *result = arg(select, asks_for_zero ? 2 : 1);
    const Inst *count = result->op == OP_TRUNC ? arg(result, 0) : result;
    if (count->op != OP_CLZ && count->op != OP_CTZ) return false;
    if (arg(count, 0) != word || !is_constant(if_zero, ir_bits(count->type)) ||
        !has_feature(selector->mf, count->op == OP_CLZ ? CPU_LZCNT : CPU_BMI))
        return false;
    select_count(selector, count, result_register(selector, select));
    return true;
}

void select_byte_swap(Selector *selector, const Inst *inst, Reg dst) {
    Inst *value = arg(inst, 0);
    bool is_fused = has_feature(selector->mf, CPU_MOVBE) && can_absorb_load(selector, value);
    emit_unary(selector, is_fused ? M_MOVBE : M_BSWAP, ir_size(inst->type), dst, value);
}

// ---- Counting bits without popcnt, and seeing that a program does so
//
// The bits are summed in pairs, then fours, then bytes; a multiplication adds the bytes (Warren, "Hacker's Delight",
// 5-1).

static const int64_t ONES = 0x0101010101010101;

Inst *build_bit_count(Builder *builder, Inst *value) {
    Inst *odd = build_immediate(builder, OP_AND, build_immediate(builder, OP_SHR, value, 1), 0x55 * ONES);
    Inst *pairs = build_binary(builder, OP_SUB, value, odd);
    Inst *upper = build_immediate(builder, OP_AND, build_immediate(builder, OP_SHR, pairs, 2), 0x33 * ONES);
    Inst *fours = build_binary(builder, OP_ADD, build_immediate(builder, OP_AND, pairs, 0x33 * ONES), upper);
    Inst *sums = build_binary(builder, OP_ADD, fours, build_immediate(builder, OP_SHR, fours, 4));
    Inst *total = build_immediate(builder, OP_MUL, build_immediate(builder, OP_AND, sums, 0x0f * ONES), ONES);
    return build_immediate(builder, OP_SHR, total, ir_bits(value->type) - 8);
}

// The x of `x op constant`; null for any other value, or for none.
static Inst *operand_of(const Inst *value, Op op, int64_t constant) {
    if (!value || value->op != op) return NULL;
    return is_constant(arg(value, 1), sign_extend((uint64_t)constant, ir_bits(value->type))) ? arg(value, 0) : NULL;
}

// The x of `(x & mask) + (x >> distance & mask)`, or without a mask, of `x + (x >> distance)`; else null.
static Inst *summed_halves(const Inst *sum, int64_t distance, int64_t mask) {
    for (uint32_t i = 0; sum && sum->op == OP_ADD && i < 2; i++) {
        Inst *low = mask ? operand_of(arg(sum, i), OP_AND, mask) : arg(sum, i);
        const Inst *high = mask ? operand_of(arg(sum, !i), OP_AND, mask) : arg(sum, !i);
        if (low && low == operand_of(high, OP_SHR, distance)) return low;
    }
    return NULL;
}

Inst *counted_word(const Inst *inst) {
    const Inst *bytes = operand_of(operand_of(inst, OP_SHR, ir_bits(inst->type) - 8), OP_MUL, ONES);
    if (!bytes) return NULL;
    const Inst *fours = bytes->op == OP_ADD ? summed_halves(bytes, 4, 0x0f * ONES)
                                            : summed_halves(operand_of(bytes, OP_AND, 0x0f * ONES), 4, 0);
    const Inst *pairs = summed_halves(fours, 2, 0x33 * ONES);
    if (!pairs || pairs->op != OP_SUB) return summed_halves(pairs, 1, 0x55 * ONES);
    return operand_of(operand_of(arg(pairs, 1), OP_AND, 0x55 * ONES), OP_SHR, 1) == arg(pairs, 0) ? arg(pairs, 0)
                                                                                                  : NULL;
}
