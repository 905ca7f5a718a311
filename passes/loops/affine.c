// Values that grow by the same amount on every iteration of a loop: sums and multiples of induction variables.
//
// The answer is about the value as a 64-bit number. A narrower value qualifies only if none of the
// operations that compute it can overflow, which C promises for signed arithmetic.
#include "passes/loops/loops.h"

enum { DEEPEST = 7 };

// An unsigned counter that goes up by one while it is below its bound cannot wrap, unless it starts at the very top.
static bool is_unsigned_counter(const Loop *loop, const Inst *value) {
    Counter counter;
    return value->op == OP_PHI && find_counter(loop, &counter) && counter.variable.phi == value &&
           counter.op == OP_ULT && counter.variable.step->integer == 1 &&
           possible_ones(counter.variable.start) != low_mask(ir_bits(value->type));
}

static bool is_affine_within(const Loop *loop, Inst *value, unsigned depth) {
    if (is_invariant(loop, value)) return true;
    Induction induction;
    if (find_induction(loop, value, &induction)) return value->type == IR_I64 || induction.next->flags & INST_NO_WRAP;
    if (depth == DEEPEST) return false;
    if (value->op == OP_ZEXT && is_unsigned_counter(loop, arg(value, 0))) return true;
    if (extends_sign(value)) return is_affine_within(loop, arg(value, 0), depth + 1);
    if (value->type != IR_I64 && !(value->flags & INST_NO_WRAP)) return false;
    bool is_linear = value->op == OP_ADD || value->op == OP_SUB || value->op == OP_OFFSET ||
                     (value->op == OP_SHL && arg(value, 1)->op == OP_CONST && unsigned_value(arg(value, 1)) < 31) ||
                     (value->op == OP_MUL && (is_invariant(loop, arg(value, 0)) || is_invariant(loop, arg(value, 1))));
    return is_linear && is_affine_within(loop, arg(value, 0), depth + 1) &&
           is_affine_within(loop, arg(value, 1), depth + 1);
}

bool is_affine(const Loop *loop, Inst *value) { return is_affine_within(loop, value, 0); }

Affine build_affine(Simplifier *before, const Loop *loop, Inst *value) {
    Induction induction;
    if (is_invariant(loop, value)) return (Affine){simplified_resize(before, IR_I64, value, true), NULL};
    bool is_unsigned = value->op == OP_ZEXT && is_unsigned_counter(loop, arg(value, 0));
    if (find_induction(loop, is_unsigned ? arg(value, 0) : value, &induction))
        return (Affine){simplified_resize(before, IR_I64, induction.start, !is_unsigned),
                        simplified_resize(before, IR_I64, induction.step, true)};
    Affine a = build_affine(before, loop, arg(value, 0));
    if (value->arg_count == 1) return a;
    Affine b = build_affine(before, loop, arg(value, 1));
    Inst *start = simplified_binary(before, value->op, a.start, b.start);
    if (value->op == OP_MUL || value->op == OP_SHL) {
        if (b.step) SWAP(a, b);
        return (Affine){start, a.step ? simplified_binary(before, value->op, a.step, b.start) : NULL};
    }
    if (!b.step) return (Affine){start, a.step};
    return (Affine){start, simplified_binary(before, value->op == OP_SUB ? OP_SUB : OP_ADD,
                                             a.step ? a.step : constant_like(before, b.step, 0), b.step)};
}

static int64_t step_of(const Loop *loop, Inst *value) {
    Induction induction;
    if (is_invariant(loop, value)) return 0;
    if (find_induction(loop, value, &induction))
        return induction.step->op == OP_CONST && fits_int32(induction.step->integer) ? induction.step->integer
                                                                                     : INT64_MIN;
    int64_t a = step_of(loop, arg(value, 0)), b = value->arg_count == 2 ? step_of(loop, arg(value, 1)) : 0;
    if (a == INT64_MIN || b == INT64_MIN) return INT64_MIN;
    int64_t step = value->op == OP_SUB ? a - b : a + b;
    if (value->op == OP_MUL || value->op == OP_SHL) {
        const Inst *factor = arg(value, 1);
        if (factor->op != OP_CONST || !fits_int32(factor->integer)) return INT64_MIN;
        step = a * (value->op == OP_MUL ? factor->integer : INT64_C(1) << factor->integer);
    }
    return fits_int32(step) ? step : INT64_MIN;
}

int64_t constant_step(const Loop *loop, Inst *value) {
    return is_affine(loop, value) ? step_of(loop, value) : INT64_MIN;
}
