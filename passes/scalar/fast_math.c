// Algebra that holds for real numbers, but not quite for floating ones. Each rule names the liberties that it needs:
//
//     x + 0   =>  x         but -0.0 + 0 is 0              x / 10        =>  x * 0.1      rounded twice
//     x * 0   =>  0         but a NaN times 0 is a NaN     (x * 2) * 3   =>  x * 6        in another order
#include "passes/scalar/fast_math.h"

#include <math.h>

static bool allows(const Simplifier *simplifier, MathLiberties liberties) {
    return target_allows(target_of(simplifier->builder.fn), liberties);
}

static bool is_zero(const Inst *value) { return value->op == OP_CONST && float_value(value) == 0; }

// Null unless the result is an ordinary number, with all its digits.
static Inst *fold_safely(Function *fn, Op op, const Inst *a, const Inst *b) {
    Inst *result = fold_operation(fn, op, a->type, a, b);
    long double number = result ? float_value(result) : 0;
    return (a->type == IR_F32 ? isnormal((float)number) : isnormal((double)number)) ? result : NULL;
}

// Constants move outward through a chain of one operation, where they meet.
static Inst *gather_constants(Simplifier *simplifier, Inst *inst) {
    Inst *left = arg(inst, 0), *right = arg(inst, 1);
    if (!allows(simplifier, MATH_REASSOCIATE | MATH_NO_SIGNED_ZEROS) || right->op != OP_CONST) return NULL;
    bool subtracts = inst->op == OP_FADD && left->op == OP_FSUB;
    if ((left->op != inst->op && !subtracts) || arg(left, 1)->op != OP_CONST) return NULL;
    Inst *both = fold_safely(simplifier->builder.fn, left->op, right, arg(left, 1));
    return both ? rewrite(inst, inst->op, arg(left, 0), both) : NULL;
}

// a * k + b * k is (a + b) * k.
static Inst *factor_out(Simplifier *simplifier, Inst *sum) {
    const Inst *left = arg(sum, 0), *right = arg(sum, 1);
    if (!allows(simplifier, MATH_REASSOCIATE | MATH_NO_SIGNED_ZEROS) || left->op != right->op || !is_used_once(left) ||
        !is_used_once(right) || (left->op != OP_FMUL && left->op != OP_FDIV) || arg(left, 1) != arg(right, 1))
        return NULL;
    return rewrite(sum, left->op, simplified_binary(simplifier, sum->op, arg(left, 0), arg(right, 0)), arg(left, 1));
}

static Inst *simplify_sum(Simplifier *simplifier, Inst *sum) {
    Inst *left = arg(sum, 0), *right = arg(sum, 1);
    bool ignores_signs = allows(simplifier, MATH_NO_SIGNED_ZEROS);
    if (ignores_signs && is_zero(right)) return left;
    if (ignores_signs && is_zero(left) && sum->op == OP_FSUB)
        return simplified_unary(simplifier, OP_FNEG, sum->type, right);
    if (sum->op == OP_FSUB && left == right && allows(simplifier, MATH_FINITE | MATH_NO_SIGNED_ZEROS))
        return float_constant(simplifier->builder.fn, sum->type, 0);
    Inst *result = sum->op == OP_FADD ? gather_constants(simplifier, sum) : NULL;
    return result ? result : factor_out(simplifier, sum);
}

static Inst *simplify_product(Simplifier *simplifier, Inst *product) {
    Inst *left = arg(product, 0), *right = arg(product, 1);
    if (is_zero(right) && allows(simplifier, MATH_FINITE | MATH_NO_SIGNED_ZEROS)) return right;
    if (left == right && left->op == OP_FSQRT && allows(simplifier, MATH_FINITE | MATH_REASSOCIATE))
        return arg(left, 0);
    return gather_constants(simplifier, product);
}

// Two divisions become one and a multiplication.
static Inst *simplify_quotient(Simplifier *simplifier, Inst *quotient) {
    Function *fn = simplifier->builder.fn;
    Inst *left = arg(quotient, 0), *right = arg(quotient, 1);
    if (!allows(simplifier, MATH_RECIPROCALS)) return NULL;
    if (right->op == OP_CONST) {
        Inst *reciprocal = fold_safely(fn, OP_FDIV, float_constant(fn, right->type, 1), right);
        return reciprocal ? rewrite(quotient, OP_FMUL, left, reciprocal) : NULL;
    }
    if (left->op == OP_FDIV && is_used_once(left) && left->block == quotient->block)
        return rewrite(quotient, OP_FDIV, arg(left, 0), simplified_binary(simplifier, OP_FMUL, arg(left, 1), right));
    if (right->op == OP_FDIV && is_used_once(right) && right->block == quotient->block)
        return rewrite(quotient, OP_FDIV, simplified_binary(simplifier, OP_FMUL, left, arg(right, 1)), arg(right, 0));
    return NULL;
}

// Without NaNs and signed zeros, `a <= b ? a : b` is the machine's minimum, and `x < 0 ? -x : x` is |x|.
static Inst *simplify_choice(Simplifier *simplifier, Inst *select) {
    Inst *test = arg(select, 0), *if_true = arg(select, 1), *if_false = arg(select, 2);
    if (!allows(simplifier, MATH_FINITE | MATH_NO_SIGNED_ZEROS) || !is_float_compare(test->op) ||
        !op_has(test->op, MAY_RAISE))
        return NULL;
    Inst *a = arg(test, 0), *b = arg(test, 1);
    bool is_less = comparisons[test->op].holds[0];
    const Inst *if_less = is_less ? if_true : if_false, *if_greater = is_less ? if_false : if_true;
    if (is_zero(b) && if_greater == a && if_less->op == OP_FNEG && arg(if_less, 0) == a)
        return simplified_unary(simplifier, OP_FABS, a->type, a);
    bool chooses_between = (a == if_true && b == if_false) || (a == if_false && b == if_true);
    if (!chooses_between || !comparisons[test->op].holds[1]) return NULL;
    set_arg(select, 0, build_binary(&simplifier->builder, is_less ? OP_FLT : OP_FGT, a, b));
    return select;
}

Inst *simplify_with_liberties(Simplifier *simplifier, Inst *inst) {
    if (inst->type != IR_F32 && inst->type != IR_F64) return NULL;
    if (op_has(inst->op, IS_COMMUTATIVE) && arg(inst, 0)->op == OP_CONST) SWAP(inst->args[0], inst->args[1]);
    switch (inst->op) {
    case OP_FADD:
    case OP_FSUB: return simplify_sum(simplifier, inst);
    case OP_FMUL: return simplify_product(simplifier, inst);
    case OP_FDIV: return simplify_quotient(simplifier, inst);
    case OP_SELECT: return simplify_choice(simplifier, inst);
    default: return NULL;
    }
}
