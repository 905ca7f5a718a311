// Rules for comparisons and selects. A comparison with a constant is made strict, and then looks through whatever
// can be undone on the constant's side. A select between neighbouring numbers is arithmetic on its condition:
//
//     x <= 7          =>      x < 8               c ? x + 1 : x      =>      x + (c != 0)
//     x + 3 == 5      =>      x == 2              c ? x < y : 0      =>      (c != 0) & (x < y)
#include "passes/scalar/simplify.h"

#include <math.h>

// A comparison with a constant is decided if it gives one answer at both ends of the value's range.
static Inst *decide_by_bits(Simplifier *simplifier, const Inst *inst, const Inst *a, const Inst *b) {
    uint64_t ones = possible_ones(a), sign = UINT64_C(1) << (ir_bits(a->type) - 1);
    if (is_equality(inst->op)) {
        bool differs = unsigned_value(b) & ~ones || (b->integer == 0 && is_real_address(a));
        return differs ? constant_like(simplifier, inst, inst->op == OP_NE) : NULL;
    }
    bool may_be_negative = ones & sign && !is_unsigned_compare(inst->op);
    int64_t lowest = may_be_negative ? sign_extend(sign, ir_bits(a->type)) : 0;
    int64_t highest = sign_extend(may_be_negative ? ones & ~sign : ones, ir_bits(a->type));
    bool answer = compare_integers(inst->op, lowest, b->integer);
    return answer == compare_integers(inst->op, highest, b->integer) ? constant_like(simplifier, inst, answer) : NULL;
}

static Inst *simplify_equality(Simplifier *simplifier, Inst *inst, Inst *a, Inst *b) {
    Op op = inst->op;
    int64_t inner = 0;
    if (is_compare(a->op) && (op == OP_NE) == (b->integer == 0)) return a;
    if (has_negation(a->op)) return rewrite(inst, negated_compare(a->op), arg(a, 0), arg(a, 1));
    if (b->integer && is_power_of_two(unsigned_value(b)) && possible_ones(a) == unsigned_value(b))
        return rewrite_immediate(simplifier, inst, negated_compare(op), a, 0);
    if (a->op == OP_TRUNC && possible_ones(arg(a, 0)) <= low_mask(ir_bits(a->type)))
        return rewrite_immediate(simplifier, inst, op, arg(a, 0), (int64_t)unsigned_value(b));
    if (!is_used_once(a)) return NULL;
    if (has_constant(a, OP_ADD, &inner))
        return rewrite_immediate(simplifier, inst, op, arg(a, 0), wrapping_subtract(b->integer, inner));
    if (has_constant(a, OP_XOR, &inner)) return rewrite_immediate(simplifier, inst, op, arg(a, 0), b->integer ^ inner);
    if (b->integer) return NULL;
    if (a->op == OP_SUB || a->op == OP_XOR) return rewrite(inst, op, arg(a, 0), arg(a, 1));
    if (a->op == OP_NEG || (a->op == OP_SAR && a->flags & INST_EXACT)) return rewrite(inst, op, arg(a, 0), b);
    if (has_constant(a, OP_REM, &inner) && inner > 0 && is_power_of_two((uint64_t)inner))
        return rewrite(inst, op, simplified_immediate(simplifier, OP_AND, arg(a, 0), inner - 1), b);
    int64_t count = 0;
    // A signed bit-field is zero if its bits are.
    if (has_constant(a, OP_SAR, &count) && has_constant(arg(a, 0), OP_SHL, &inner) && is_used_once(arg(a, 0)) &&
        a->type == IR_I32 && inner >= 0 && inner <= count && count < 32)
        return rewrite(
            inst, op,
            simplified_immediate(simplifier, OP_AND, arg(arg(a, 0), 0), UINT32_MAX >> count << (count - inner)), b);
    if (!has_constant(a, OP_AND, &inner)) return NULL;
    // A test of some bits needs neither the shift that brings them down nor the extension that widens them.
    Inst *source = arg(a, 0);
    uint64_t mask = unsigned_value(arg(a, 1));
    if (has_constant(source, OP_SHR, &count) && is_used_once(source) && (uint64_t)count < 31 &&
        mask <= (uint64_t)INT32_MAX >> count)
        return rewrite(inst, op, simplified_immediate(simplifier, OP_AND, arg(source, 0), (int64_t)(mask << count)), b);
    if (source->op != OP_ZEXT) return NULL;
    Inst *narrow = simplified_immediate(simplifier, OP_AND, arg(source, 0), inner);
    return rewrite_immediate(simplifier, inst, op, narrow, 0);
}

static Inst *compare_with_constant(Simplifier *simplifier, Inst *inst, Inst *a, Inst *b) {
    Op op = inst->op;
    Inst *decided = decide_by_bits(simplifier, inst, a, b);
    if (decided) return decided;
    // The constant is not at the end of the range, or the answer would have been decided. `>= 0` tests the sign flag.
    if (op == OP_ULE || (op == OP_LE && b->integer))
        return rewrite_immediate(simplifier, inst, op == OP_LE ? OP_LT : OP_ULT, a, wrapping_add(b->integer, 1));
    if (op == OP_UGE || (op == OP_GE && b->integer))
        return rewrite_immediate(simplifier, inst, op == OP_GE ? OP_GT : OP_UGT, a, wrapping_add(b->integer, -1));
    if ((op == OP_LT && b->integer == 1) || (op == OP_GT && b->integer == -1))
        return rewrite_immediate(simplifier, inst, op == OP_LT ? OP_LE : OP_GE, a, 0);
    if ((op == OP_ULT && b->integer == 1) || (op == OP_UGT && b->integer == 0))
        return rewrite_immediate(simplifier, inst, op == OP_ULT ? OP_EQ : OP_NE, a, 0);

    if (is_extension(a)) {
        Inst *narrow = constant_like(simplifier, arg(a, 0), b->integer);
        if (a->op == OP_SEXT ? narrow->integer == b->integer : unsigned_value(narrow) == unsigned_value(b))
            return rewrite(inst, a->op == OP_ZEXT ? comparisons[op].as_unsigned : op, arg(a, 0), narrow);
    }
    if (a->op == OP_SELECT && arg(a, 1)->op == OP_CONST && arg(a, 2)->op == OP_CONST) {
        bool if_true = compare_integers(op, arg(a, 1)->integer, b->integer),
             if_false = compare_integers(op, arg(a, 2)->integer, b->integer);
        return if_true == if_false ? constant_like(simplifier, inst, if_true)
                                   : simplified_immediate(simplifier, if_true ? OP_NE : OP_EQ, arg(a, 0), 0);
    }
    if (is_equality(op)) return simplify_equality(simplifier, inst, a, b);
    int64_t inner = 0, moved = 0;
    if (!is_unsigned_compare(op) && has_constant(a, OP_ADD, &inner) && a->flags & INST_NO_WRAP && is_used_once(a) &&
        !__builtin_sub_overflow(b->integer, inner, &moved) && constant_like(simplifier, a, moved)->integer == moved)
        return rewrite_immediate(simplifier, inst, op, arg(a, 0), moved);
    return NULL;
}

// It may still be a NaN.
static bool is_never_below_zero(const Inst *value, unsigned depth) {
    if (value->op == OP_CONST) return float_value(value) >= 0;
    if (value->op == OP_FABS || value->op == OP_UTOF || (value->op == OP_FMUL && arg(value, 0) == arg(value, 1)))
        return true;
    if (!depth || (value->op != OP_FADD && value->op != OP_FMUL && value->op != OP_FCONVERT && value->op != OP_FSQRT))
        return false;
    for_each_arg(operand, value)
        if (!is_never_below_zero(operand, depth - 1)) return false;
    return true;
}

static bool is_constant_nan(const Inst *value) { return value->op == OP_CONST && isnan(float_value(value)); }

static Inst *simplify_float_compare(Simplifier *simplifier, Inst *inst, Inst *a, Inst *b) {
    if (is_constant_nan(a->op == OP_CONST ? a : b) && a->op != b->op)
        return constant_like(simplifier, inst, inst->op == OP_FNE);
    if (inst->op == OP_FLT && b->op == OP_CONST && float_value(b) <= 0 && is_never_below_zero(a, 5))
        return constant_like(simplifier, inst, 0);
    if (a->op != OP_FCONVERT || !is_exactly_float(a) || !is_exactly_float(b)) return NULL;
    Inst *narrow = simplified_unary(simplifier, OP_FCONVERT, IR_F32, b);
    return rewrite_with_flags(inst, inst->op, arg(a, 0), narrow, inst->flags);
}

Inst *simplify_compare(Simplifier *simplifier, Inst *inst) {
    Inst *a = arg(inst, 0), *b = arg(inst, 1);
    if (is_float_compare(inst->op)) return simplify_float_compare(simplifier, inst, a, b);
    if (a == b) return constant_like(simplifier, inst, compare_integers(inst->op, 0, 0));
    if (b->op == OP_CONST) return compare_with_constant(simplifier, inst, a, b);
    if (a->op == OP_GLOBAL && b->op == OP_GLOBAL && a->symbol == b->symbol &&
        (is_equality(inst->op) || (is_real_address(a) && is_real_address(b))))
        return constant_like(simplifier, inst, compare_integers(inst->op, a->offset, b->offset));
    if (is_extension(a) && b->op == a->op && arg(a, 0)->type == arg(b, 0)->type)
        return rewrite(inst, a->op == OP_ZEXT ? comparisons[inst->op].as_unsigned : inst->op, arg(a, 0), arg(b, 0));
    return NULL;
}

// The condition as a 0 or a 1 of the given type.
static Inst *as_bit(Simplifier *simplifier, Inst *condition, IrType type, bool is_negated) {
    return simplified_resize(simplifier, type,
                             simplified_immediate(simplifier, is_negated ? OP_EQ : OP_NE, condition, 0), false);
}

static bool is_boolean(const Inst *value) { return value->op != OP_CONST && possible_ones(value) == 1; }

// `x < 0 ? -1 : k` is the sign bit, spread over the word, or k.
static Inst *select_by_sign(Simplifier *simplifier, Inst *inst) {
    const Inst *test = arg(inst, 0);
    if ((test->op != OP_LT && test->op != OP_GE) || !is_constant(arg(test, 1), 0) || !is_used_once(test)) return NULL;
    Inst *value = arg(test, 0), *if_negative = arg(inst, 1 + (test->op == OP_GE));
    Inst *otherwise = arg(inst, 2 - (test->op == OP_GE));
    bool fills = is_constant(if_negative, -1) && otherwise->op == OP_CONST;
    if (ir_is_narrow(value->type) || !(fills || (is_constant(otherwise, 0) && if_negative->op == OP_CONST)))
        return NULL;
    Inst *sign = simplified_immediate(simplifier, OP_SAR, value, ir_bits(value->type) - 1);
    return simplified_binary(simplifier, fills ? OP_OR : OP_AND, simplified_resize(simplifier, inst->type, sign, true),
                             fills ? otherwise : if_negative);
}

Inst *simplify_select(Simplifier *simplifier, Inst *inst) {
    Inst *condition = arg(inst, 0), *a = arg(inst, 1), *b = arg(inst, 2);
    if (condition->op == OP_CONST) return condition->integer ? a : b;
    if (a == b || b->op == OP_UNDEF) return a;
    if (a->op == OP_UNDEF) return b;
    if (condition->op == OP_TRUNC && possible_ones(arg(condition, 0)) == 1) {
        set_arg(inst, 0, arg(condition, 0));
        return inst;
    }
    if (!ir_is_integer(inst->type)) return NULL;
    if (is_equality(condition->op) && arg(condition, 1)->op == OP_CONST) {
        Inst *if_equal = condition->op == OP_EQ ? a : b, *otherwise = condition->op == OP_EQ ? b : a;
        if (if_equal == arg(condition, 1) && otherwise == arg(condition, 0)) return otherwise;
    }
    for (uint32_t flipped = 0; flipped < 2; flipped++) {
        Inst *one = flipped ? b : a, *other = flipped ? a : b;
        int64_t step = 0;
        bool is_step = one->op == OP_CONST
                           ? other->op == OP_CONST
                           : has_constant(one, OP_ADD, &step) && arg(one, 0) == other && is_used_once(one);
        if (is_step && one->op == OP_CONST) step = wrapping_subtract(one->integer, other->integer);
        if (is_step && (step == 1 || (step == -1 && one->op != OP_CONST)))
            return simplified_binary(simplifier, step == 1 ? OP_ADD : OP_SUB, other,
                                     as_bit(simplifier, condition, inst->type, flipped));
        if (is_constant(other, 0) && is_boolean(one))
            return simplified_binary(simplifier, OP_AND, as_bit(simplifier, condition, inst->type, flipped), one);
        if (is_constant(other, 1) && is_boolean(one))
            return simplified_binary(simplifier, OP_OR, as_bit(simplifier, condition, inst->type, !flipped), one);
    }
    return select_by_sign(simplifier, inst);
}
