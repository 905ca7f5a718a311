// Rules for sums, products, quotients and addresses. Constants are gathered and moved outward, and a cheaper
// operation takes the place of a dearer one:
//
//     (x + 1) + y + 2      =>      (x + y) + 3            x * 8      =>      x << 3
//     &a[i + 1]            =>      &a[i] + 4              u % 8      =>      u & 7
#include "passes/scalar/simplify.h"

#include <math.h>

// Values that never change come first; the others go by the latest block that brings something into them.
static uint32_t source_rank(const Inst *value, unsigned depth) {
    if (!value->block) return 0;
    if (!depth || !op_has(value->op, IS_PURE)) return value->block->id + 1;
    uint32_t rank = 0;
    for_each_arg(operand, value) {
        uint32_t own = source_rank(operand, depth - 1);
        rank = MAX(rank, own);
    }
    return rank;
}

// x * c + y * c as (x + y) * c, or null. An address scales by up to 8 for nothing. And in `row + column`, where a loop
// changes only the column, the row's product is better left to be hoisted.
static Inst *factor_scale(Simplifier *simplifier, const Inst *early, const Inst *late) {
    enum { DEEPEST = 4, FREE_SHIFTS = 3 };
    int64_t factor = 0;
    bool is_dear =
        has_constant(early, OP_MUL, &factor) || (has_constant(early, OP_SHL, &factor) && factor > FREE_SHIFTS);
    if (!is_dear || late->op != early->op || arg(late, 1) != arg(early, 1) || !is_used_once(early) ||
        !is_used_once(late) || source_rank(early, DEEPEST) < source_rank(late, DEEPEST))
        return NULL;
    return simplified_binary(simplifier, early->op, simplified_binary(simplifier, OP_ADD, arg(early, 0), arg(late, 0)),
                             arg(early, 1));
}

static Inst *simplify_add(Simplifier *simplifier, Inst *inst, Inst *a, Inst *b) {
    int64_t inner = 0, sum = 0;
    if (is_constant(b, 0)) return a;
    if (b->op == OP_CONST && has_constant(a, OP_ADD, &inner)) {
        bool is_exact = !__builtin_add_overflow(inner, b->integer, &sum) && fits_type(sum, inst->type);
        return rewrite_with_flags(inst, OP_ADD, arg(a, 0), constant_like(simplifier, inst, sum),
                                  is_exact ? inst->flags & a->flags : 0);
    }
    if (b->op == OP_CONST && a->op == OP_SUB && arg(a, 0)->op == OP_CONST)
        return rewrite(inst, OP_SUB, constant_like(simplifier, inst, wrapping_add(arg(a, 0)->integer, b->integer)),
                       arg(a, 1));
    for (uint32_t i = 0; i < 2; i++) {
        Inst *one = arg(inst, i), *other = arg(inst, !i);
        if (one->op == OP_NEG) return rewrite(inst, OP_SUB, other, arg(one, 0));
        if (one->op == OP_SUB && arg(one, 1) == other) return arg(one, 0);
        // Moving a constant outward loses "no overflow", which is worth more where a sum is widened later.
        bool may_reorder = inst->type == IR_I64 || !(inst->flags & one->flags & INST_NO_WRAP);
        if (other->op != OP_CONST && has_constant(one, OP_ADD, &inner) && is_used_once(one) && may_reorder &&
            other->op != OP_PHI)
            return rewrite(inst, OP_ADD, simplified_binary(simplifier, OP_ADD, arg(one, 0), other), arg(one, 1));
    }
    Inst *factored = inst->type == IR_I64 ? factor_scale(simplifier, a, b) : NULL;
    return factored ? factored : combine_bytes(simplifier, inst);
}

static Inst *simplify_subtract(Simplifier *simplifier, Inst *inst, Inst *a, Inst *b) {
    if (a == b) return constant_like(simplifier, inst, 0);
    if (b->op == OP_CONST) {
        Inst *negated = constant_like(simplifier, inst, wrapping_subtract(0, b->integer));
        return rewrite_with_flags(inst, OP_ADD, a, negated, negated == b ? 0 : inst->flags);
    }
    if (is_constant(a, 0)) return simplified_unary(simplifier, OP_NEG, inst->type, b);
    if (b->op == OP_NEG) return rewrite(inst, OP_ADD, a, arg(b, 0));
    if (a->op == OP_GLOBAL && b->op == OP_GLOBAL && a->symbol == b->symbol)
        return constant_like(simplifier, inst, wrapping_subtract(a->offset, b->offset));
    bool a_is_sum = a->op == OP_ADD || a->op == OP_OFFSET, b_is_sum = b->op == OP_ADD || b->op == OP_OFFSET;
    if (a_is_sum && arg(a, 0) == b) return arg(a, 1);
    if (a->op == OP_ADD && arg(a, 1) == b) return arg(a, 0);
    if (b_is_sum && arg(b, 0) == a) return simplified_unary(simplifier, OP_NEG, inst->type, arg(b, 1));
    if (a_is_sum && b_is_sum && arg(a, 0) == arg(b, 0)) return rewrite(inst, OP_SUB, arg(a, 1), arg(b, 1));
    if (b->op == OP_SUB && arg(b, 0) == a) return arg(b, 1);
    int64_t inner = 0;
    if (a->op == OP_CONST && has_constant(b, OP_ADD, &inner))
        return rewrite(inst, OP_SUB, constant_like(simplifier, inst, wrapping_subtract(a->integer, inner)), arg(b, 0));
    return NULL;
}

static Inst *simplify_multiply(Simplifier *simplifier, Inst *inst, Inst *a, Inst *b) {
    if (b->op != OP_CONST) return NULL;
    int64_t inner = 0;
    if (b->integer == 0) return b;
    if (b->integer == 1) return a;
    if (b->integer == -1) return simplified_unary(simplifier, OP_NEG, inst->type, a);
    if (has_constant(a, OP_MUL, &inner) && is_used_once(a))
        return rewrite_immediate(simplifier, inst, OP_MUL, arg(a, 0), wrapping_multiply(inner, b->integer));
    if (has_constant(a, OP_DIV, &inner) && a->flags & INST_EXACT && inner == b->integer) return arg(a, 0);
    if (b->integer < 0 || !is_power_of_two((uint64_t)b->integer) || ir_is_narrow(inst->type)) return NULL;
    return rewrite_with_flags(inst, OP_SHL, a, constant_like(simplifier, b, floor_log2(unsigned_value(b))),
                              inst->flags);
}

static Inst *simplify_divide(Simplifier *simplifier, Inst *inst, Inst *a, Inst *b) {
    bool is_signed = inst->op == OP_DIV || inst->op == OP_REM, is_remainder = inst->op == OP_REM || inst->op == OP_UREM;
    if (is_constant(b, 1)) return is_remainder ? constant_like(simplifier, inst, 0) : a;
    if (is_signed && is_non_negative(b) && is_non_negative(a))
        return rewrite(inst, is_remainder ? OP_UREM : OP_UDIV, a, b);
    if (!is_signed && b->op == OP_SHL && is_constant(arg(b, 0), 1))
        return is_remainder ? rewrite(inst, OP_AND, a, simplified_immediate(simplifier, OP_ADD, b, -1))
                            : rewrite(inst, OP_SHR, a, arg(b, 1));
    if (b->op != OP_CONST || !is_power_of_two(unsigned_value(b))) return NULL;
    Inst *shift = constant_like(simplifier, inst, floor_log2(unsigned_value(b)));
    if (inst->op == OP_UREM) return rewrite_immediate(simplifier, inst, OP_AND, a, (int64_t)(unsigned_value(b) - 1));
    if (inst->op != OP_UDIV && !(inst->op == OP_DIV && inst->flags & INST_EXACT && b->integer > 0)) return NULL;
    return rewrite_with_flags(inst, is_signed ? OP_SAR : OP_SHR, a, shift, inst->flags);
}

// Takes the constant term out of an index such as `sext(i + 1) * 4`. Returns the rest, or null if there is none.
// A sum that has other uses is left alone if it steps a variable, since the variable's old value could then not die.
static Inst *without_constant(Simplifier *simplifier, Inst *index, int64_t *constant, unsigned depth) {
    int64_t factor = 0;
    bool is_extension = index->op == OP_SEXT ||
                        (index->op == OP_ZEXT && arg(index, 0)->op == OP_ADD && is_non_negative(arg(arg(index, 0), 0)));
    Inst *sum = is_extension ? arg(index, 0) : index;
    if (has_constant(sum, OP_ADD, constant) && (!is_extension || sum->flags & INST_NO_WRAP)) {
        if ((index->op == OP_ZEXT && *constant < 0) || (!is_used_once(sum) && arg(sum, 0)->op == OP_PHI)) return NULL;
        return simplified_resize(simplifier, IR_I64, arg(sum, 0), true);
    }
    if (depth || (!has_constant(index, OP_SHL, &factor) && !has_constant(index, OP_MUL, &factor))) return NULL;
    Inst *rest = without_constant(simplifier, arg(index, 0), constant, depth + 1);
    if (!rest) return NULL;
    *constant = wrapping_multiply(*constant, index->op == OP_SHL ? (int64_t)(UINT64_C(1) << (factor & 63)) : factor);
    return simplified_immediate(simplifier, index->op, rest, factor);
}

// An address takes the form `(pointer + variable) + constant`, so that neighbouring elements share all but the
// constant.
static Inst *simplify_offset(Simplifier *simplifier, Inst *inst, Inst *pointer, Inst *bytes) {
    Function *fn = simplifier->builder.fn;
    int64_t constant = 0;
    if (is_constant(bytes, 0)) return pointer;
    if (pointer->op == OP_CONST) return rewrite(inst, OP_ADD, bytes, pointer);
    if (bytes->op == OP_CONST) {
        if (pointer->op == OP_GLOBAL)
            return global_address(fn, pointer->symbol, wrapping_add(pointer->offset, bytes->integer));
        if (!has_constant(pointer, OP_OFFSET, &constant)) return NULL;
        return rewrite_immediate(simplifier, inst, OP_OFFSET, arg(pointer, 0), wrapping_add(constant, bytes->integer));
    }
    Inst *joined =
        pointer->op == OP_OFFSET && is_used_once(pointer) ? factor_scale(simplifier, arg(pointer, 1), bytes) : NULL;
    if (joined) return rewrite(inst, OP_OFFSET, arg(pointer, 0), joined);
    if (pointer->op == OP_GLOBAL && pointer->offset) {
        constant = pointer->offset;
        pointer = global_address(fn, pointer->symbol, 0);
    } else if (has_constant(pointer, OP_OFFSET, &constant) &&
               (is_used_once(pointer) || arg(pointer, 0)->op != OP_PHI)) {
        pointer = arg(pointer, 0);
    } else {
        bytes = without_constant(simplifier, bytes, &constant, 0);
        if (!bytes) return NULL;
    }
    return rewrite_immediate(simplifier, inst, OP_OFFSET, simplified_binary(simplifier, OP_OFFSET, pointer, bytes),
                             constant);
}

// For -x and for -x * y, the same without the sign; else null.
static Inst *without_sign(Simplifier *simplifier, const Inst *value) {
    if (value->op == OP_FNEG) return arg(value, 0);
    for (uint32_t i = 0; value->op == OP_FMUL && is_used_once(value) && i < 2; i++) {
        if (arg(value, i)->op != OP_FNEG) continue;
        // It stays where it was, since it may raise an exception.
        Builder there = builder_before(simplifier->builder.fn, value->next);
        return build_binary(&there, OP_FMUL, arg(arg(value, i), 0), arg(value, !i));
    }
    return NULL;
}

// Only rewrites that keep every bit of the result, for signed zeros and infinities too.
static Inst *simplify_float(Simplifier *simplifier, Inst *inst, Inst *a, Inst *b) {
    if (inst->op == OP_FABS && (a->op == OP_FNEG || a->op == OP_FABS)) return rewrite(inst, OP_FABS, arg(a, 0), NULL);
    if (!b) return NULL;
    if ((inst->op == OP_FMUL || inst->op == OP_FDIV) && a->op == OP_FNEG && b->op == OP_FNEG)
        return rewrite(inst, inst->op, arg(a, 0), arg(b, 0));
    if (inst->op == OP_FADD || inst->op == OP_FSUB) {
        Inst *positive = without_sign(simplifier, b);
        if (positive) return rewrite(inst, inst->op == OP_FADD ? OP_FSUB : OP_FADD, a, positive);
        positive = inst->op == OP_FADD ? without_sign(simplifier, a) : NULL;
        if (positive) return rewrite(inst, OP_FSUB, b, positive);
    }
    if (b->op != OP_CONST) return NULL;
    long double constant = float_value(b);
    int exponent = 0;
    if ((inst->op == OP_FMUL || inst->op == OP_FDIV) && constant == 1) return a;
    if (inst->op == OP_FMUL && constant == 2) return rewrite(inst, OP_FADD, a, a);
    if (inst->op == OP_FDIV && fabsl(frexpl(constant, &exponent)) == 0.5L && exponent > -100 && exponent < 100)
        return rewrite(inst, OP_FMUL, a, float_constant(simplifier->builder.fn, inst->type, 1 / constant));
    return NULL;
}

Inst *simplify_arithmetic(Simplifier *simplifier, Inst *inst) {
    Inst *a = arg(inst, 0), *b = inst->arg_count == 2 ? arg(inst, 1) : NULL;
    if (!ir_is_integer(inst->type)) return simplify_float(simplifier, inst, a, b);
    if (inst->op == OP_NEG && a->op == OP_SUB && is_used_once(a))
        return simplified_binary(simplifier, OP_SUB, arg(a, 1), arg(a, 0));
    if (!b) return NULL;
    switch (inst->op) {
    case OP_ADD: return simplify_add(simplifier, inst, a, b);
    case OP_SUB: return simplify_subtract(simplifier, inst, a, b);
    case OP_MUL: return simplify_multiply(simplifier, inst, a, b);
    case OP_OFFSET: return simplify_offset(simplifier, inst, a, b);
    default: return op_has(inst->op, MAY_TRAP) ? simplify_divide(simplifier, inst, a, b) : NULL;
    }
}
