// Scalar code spells out what vectors do in one instruction, and has instructions that vectors lack. The plan's copy of
// the loop is rewritten for both reasons:
//
//     x < y ? x : y          =>  vmin            (a + b + 1) >> 1, for bytes      =>  vaverage
//     x < 0 ? -x : x         =>  vabs            x / 9, for x up to 2295          =>  vumulhi i16 by 7282
#include "passes/vectors/plan.h"

#include <stdlib.h>

typedef struct {
    Plan *plan;
    Builder builder; // before the instruction in hand
} Rewriter;

static Inst *named(Rewriter *rewriter, Op op, Inst *a, Inst *b) {
    return build_inst(&rewriter->builder, op, a->type, b ? 2 : 1, (Inst *[]){a, b});
}

static Inst *resized(Rewriter *rewriter, IrType type, Inst *value, bool is_signed) {
    if (value->op == OP_CONST && !ir_is_wider(type, value->type))
        return int_constant(rewriter->plan->fn, type, value->integer);
    return build_resize(&rewriter->builder, type, value, is_signed);
}

// An operation on the low bits of two numbers, extended again.
static Inst *in_lanes_of(Rewriter *rewriter, Op op, IrType lane, Inst *a, Inst *b, bool is_signed) {
    Inst *narrow_a = resized(rewriter, lane, a, false), *narrow_b = resized(rewriter, lane, b, false);
    return resized(rewriter, a->type, named(rewriter, op, narrow_a, narrow_b), is_signed);
}

// ---- Selects

// `if_true` if `left op right`, and else `if_false`.
typedef struct {
    Op op;
    Inst *left, *right, *if_true, *if_false;
} Choice;

static bool is_less(Op op) { return comparisons[op].holds[0]; }
static bool is_strict(Op op) { return !comparisons[op].holds[1]; }

// Whether the comparison would choose alike with `other` on its right: `x > -1 ? x : 0` is `x > 0 ? x : 0`.
static bool is_as_good(Op op, const Inst *right, const Inst *other) {
    if (right == other || !is_int_constant(right) || !is_int_constant(other)) return right == other;
    int64_t toward = is_less(op) == is_strict(op) ? -1 : 1;
    Op order = is_unsigned_compare(op) ? (toward < 0 ? OP_ULT : OP_UGT) : (toward < 0 ? OP_LT : OP_GT);
    return other->integer == wrapping_add(right->integer, toward) &&
           compare_integers(order, other->integer, right->integer);
}

static Op extreme_op(Op comparison, bool is_minimum) {
    if (is_float_compare(comparison)) return is_minimum ? OP_VFMIN : OP_VFMAX;
    if (is_unsigned_compare(comparison)) return is_minimum ? OP_VMINU : OP_VMAXU;
    return is_minimum ? OP_VMIN : OP_VMAX;
}

// In `x < 0 ? 0 : min(x, 255)`, the test may as well be of that minimum.
static bool is_other_bound(const Inst *value, const Choice *choice, const Inst *bound) {
    if (!is_int_constant(bound) ||
        value->op != extreme_op(choice->op, (bound == choice->if_true) == is_less(choice->op)))
        return false;
    Op order = vector_ops[value->op].scalar;
    return arg(value, 0) == choice->left && arg(value, 1)->op == OP_CONST &&
           compare_integers(order, bound->integer, arg(value, 1)->integer);
}

// The machine's floating minimum is exactly `a < b ? a : b`, for NaNs and zeros too.
static Inst *find_extreme(Rewriter *rewriter, Choice choice) {
    if (is_float_compare(choice.op) && !is_strict(choice.op) &&
        !allows(rewriter->plan, MATH_FINITE | MATH_NO_SIGNED_ZEROS))
        return NULL;
    for (int is_turned = 0; is_turned < 2; is_turned++) {
        Inst *kept = is_turned ? choice.if_false : choice.if_true,
             *bound = is_turned ? choice.if_true : choice.if_false;
        if (!is_as_good(choice.op, choice.right, bound) ||
            (kept != choice.left && !is_other_bound(kept, &choice, bound)))
            continue;
        Op op = extreme_op(choice.op, is_less(choice.op) != is_turned);
        return is_float_compare(choice.op) ? named(rewriter, op, choice.if_true, choice.if_false)
                                           : named(rewriter, op, kept, bound);
    }
    return NULL;
}

static bool is_negation(const Inst *value, const Inst *other) {
    if (value->op == OP_SUB && other->op == OP_SUB)
        return arg(value, 0) == arg(other, 1) && arg(value, 1) == arg(other, 0);
    return value->op == OP_NEG && arg(value, 0) == other;
}

// Also `a < b ? b - a : a - b`, which is the greater less the smaller.
static Inst *find_absolute(Rewriter *rewriter, Choice choice) {
    Inst *if_greater = is_less(choice.op) ? choice.if_false : choice.if_true;
    Inst *if_less = is_less(choice.op) ? choice.if_true : choice.if_false;
    if (!is_int_compare(choice.op) || !is_negation(if_less, if_greater)) return NULL;
    if (if_greater == choice.left && !is_unsigned_compare(choice.op) &&
        is_as_good(choice.op, choice.right, int_constant(rewriter->plan->fn, choice.left->type, 0)))
        return named(rewriter, OP_VABS, if_greater, NULL);
    if (if_greater->op != OP_SUB || arg(if_greater, 0) != choice.left || arg(if_greater, 1) != choice.right)
        return NULL;
    Inst *greater = named(rewriter, extreme_op(choice.op, false), choice.left, choice.right);
    Inst *distance =
        named(rewriter, OP_SUB, greater, named(rewriter, extreme_op(choice.op, true), choice.left, choice.right));
    if (!is_unsigned_compare(choice.op) && holding_type(rewriter->plan, choice.left, choice.right) != choice.left->type)
        limit_span(rewriter->plan, distance, 0, INT64_MAX);
    return distance;
}

// The value of which this is the low bits, as the comparison has it: `x > 255 ? 255 : (char)x` chooses among ints.
// Null if there is none.
static Inst *as_compared(Rewriter *rewriter, Inst *value, const Choice *choice) {
    IrType type = choice->left->type;
    if (value->type == type) return value;
    if (!ir_is_integer(type) || !ir_is_integer(value->type)) return NULL;
    if (ir_is_wider(value->type, type)) return NULL;
    if (value->op == OP_TRUNC && arg(value, 0)->type == type) return arg(value, 0);
    for (uint32_t side = 0; side < 2; side++) {
        Inst *compared = side ? choice->right : choice->left;
        if (is_extension(compared) && arg(compared, 0) == value) return compared;
    }
    if (value->op != OP_CONST) return NULL;
    bool is_signed = choice->right->op == OP_CONST && choice->right->integer < -1;
    return int_constant(rewriter->plan->fn, type, is_signed ? value->integer : (int64_t)unsigned_value(value));
}

// The other way round: `a < b ? (int)a : (int)b` may as well compare the ints.
static void compare_as_chosen(const Rewriter *rewriter, Choice *choice) {
    for (uint32_t side = 0; side < 2; side++) {
        Inst *arm = side ? choice->if_false : choice->if_true, *other = side ? choice->if_true : choice->if_false;
        if (!is_extension(arm) || arg(arm, 0) != choice->left) continue;
        if (arm->op == OP_ZEXT && !is_unsigned_compare(choice->op)) return;
        Inst *right = choice->right;
        if (right->op == OP_CONST)
            right = int_constant(rewriter->plan->fn, arm->type,
                                 arm->op == OP_SEXT ? right->integer : (int64_t)unsigned_value(right));
        else if (other->op == arm->op && arg(other, 0) == right)
            right = other;
        else
            return;
        choice->left = arm, choice->right = right;
        return;
    }
}

static Inst *rewrite_select(Rewriter *rewriter, Inst *select) {
    const Inst *test = arg(select, 0);
    if (!is_compare(test->op) || comparisons[test->op].holds[0] == comparisons[test->op].holds[2]) return NULL;
    if (test->flags & INST_QUIET && !rewriter->plan->fn->module->no_trapping_math) return NULL;
    Choice choice = {test->op, arg(test, 0), arg(test, 1), arg(select, 1), arg(select, 2)};
    compare_as_chosen(rewriter, &choice);
    choice.if_true = as_compared(rewriter, choice.if_true, &choice);
    choice.if_false = as_compared(rewriter, choice.if_false, &choice);
    if (!choice.if_true || !choice.if_false) return NULL;
    Inst *result = find_extreme(rewriter, choice);
    if (!result) result = find_absolute(rewriter, choice);
    return result && result->type != select->type ? resized(rewriter, select->type, result, false) : result;
}

// ---- Shifts

static Inst *rewrite_shift(Rewriter *rewriter, const Inst *shift) {
    Plan *plan = rewriter->plan;
    Inst *whole = arg(shift, 0);
    if (is_constant(arg(shift, 1), 16) && whole->op == OP_MUL && whole->type == IR_I32) {
        bool is_signed = shift->op == OP_SAR && span_of(plan, whole).low < 0;
        bool (*fits)(Plan *, Inst *, IrType) = is_signed ? fits_signed : fits_unsigned;
        if (!fits(plan, arg(whole, 0), IR_I16) || !fits(plan, arg(whole, 1), IR_I16)) return NULL;
        return in_lanes_of(rewriter, is_signed ? OP_VMULHI : OP_VUMULHI, IR_I16, arg(whole, 0), arg(whole, 1),
                           is_signed);
    }
    if (!is_constant(arg(shift, 1), 1) || whole->op != OP_ADD || !is_constant(arg(whole, 1), 1)) return NULL;
    Inst *sum = arg(whole, 0);
    for (IrType lane = IR_I8; sum->op == OP_ADD && ir_is_narrow(lane); lane = ir_wider(lane))
        if (fits_unsigned(plan, arg(sum, 0), lane) && fits_unsigned(plan, arg(sum, 1), lane))
            return in_lanes_of(rewriter, OP_VAVERAGE, lane, arg(sum, 0), arg(sum, 1), false);
    return NULL;
}

// ---- Division by a constant: see divide.c. Here the greatest dividend is known, which often saves bits.

static Inst *unsigned_quotient(Rewriter *rewriter, Inst *value, uint64_t greatest, uint64_t divisor) {
    Builder *builder = &rewriter->builder;
    IrType lane = greatest <= UINT16_MAX && divisor <= INT16_MAX ? IR_I16 : IR_I32;
    unsigned bits = ir_bits(lane), log = floor_log2(divisor), shift = 0;
    Inst *narrow = resized(rewriter, lane, value, false);
    uint64_t factor = 0;
    for (; shift <= log + 1; shift++) {
        uint64_t power = UINT64_C(1) << (bits + shift);
        factor = power / divisor + 1;
        if (shift > log || (factor * divisor - power) * greatest < power) break;
    }
    Inst *quotient = named(rewriter, OP_VUMULHI, narrow, int_constant(builder->fn, lane, (int64_t)factor));
    if (shift > log) { // the factor's top bit does not fit, and is applied by an addition
        Inst *half = build_immediate(builder, OP_SHR, build_binary(builder, OP_SUB, narrow, quotient), 1);
        quotient = build_binary(builder, OP_ADD, half, quotient), shift--;
    }
    if (shift) quotient = build_immediate(builder, OP_SHR, quotient, shift);
    limit_span(rewriter->plan, quotient, 0, (int64_t)(greatest / divisor));
    return resized(rewriter, value->type, quotient, false);
}

static Inst *quotient_of(Rewriter *rewriter, Inst *value, int64_t divisor, bool is_signed) {
    Builder *builder = &rewriter->builder;
    Span span = span_of(rewriter->plan, value);
    bool may_be_negative = is_signed && span.low < 0;
    if (is_power_of_two((uint64_t)divisor)) {
        if (!may_be_negative) return build_immediate(builder, OP_SHR, value, floor_log2((uint64_t)divisor));
        Inst *signs = build_immediate(builder, OP_SAR, value, ir_bits(value->type) - 1);
        Inst *biased = build_binary(builder, OP_ADD, value, build_immediate(builder, OP_AND, signs, divisor - 1));
        return build_immediate(builder, OP_SAR, biased, floor_log2((uint64_t)divisor));
    }
    if (!(may_be_negative ? fits_signed : fits_unsigned)(rewriter->plan, value, IR_I32)) return NULL;
    if (!may_be_negative)
        return unsigned_quotient(rewriter, value, span.low < 0 ? UINT32_MAX : (uint64_t)span.high, (uint64_t)divisor);
    Inst *magnitude = unsigned_quotient(rewriter, named(rewriter, OP_VABS, value, NULL),
                                        (uint64_t)MAX(-span.low, span.high), (uint64_t)divisor);
    Inst *signs = build_immediate(builder, OP_SAR, value, ir_bits(value->type) - 1);
    Inst *quotient = build_binary(builder, OP_SUB, build_binary(builder, OP_XOR, magnitude, signs), signs);
    limit_span(rewriter->plan, quotient, span.low / divisor, MAX(span.high, 0) / divisor);
    return quotient;
}

static Inst *rewrite_division(Rewriter *rewriter, const Inst *division) {
    Inst *value = arg(division, 0);
    int64_t divisor = arg(division, 1)->integer;
    bool is_signed = division->op == OP_DIV || division->op == OP_REM;
    Inst *quotient = divisor > 1 && divisor < INT32_MAX ? quotient_of(rewriter, value, divisor, is_signed) : NULL;
    if (!quotient || division->op == OP_DIV || division->op == OP_UDIV) return quotient;
    Inst *remainder = named(rewriter, OP_SUB, value, build_immediate(&rewriter->builder, OP_MUL, quotient, divisor));
    limit_span(rewriter->plan, remainder, is_signed && span_of(rewriter->plan, value).low < 0 ? 1 - divisor : 0,
               divisor - 1);
    return remainder;
}

static Inst *rewrite_quotient(Rewriter *rewriter, const Inst *quotient) {
    Plan *plan = rewriter->plan;
    if (!allows(plan, MATH_RECIPROCALS) || !plan->fn->module->no_trapping_math || !is_fixed(plan, arg(quotient, 1)))
        return NULL;
    Inst *reciprocal =
        build_binary(&plan->setup.builder, OP_FDIV, float_constant(plan->fn, quotient->type, 1), arg(quotient, 1));
    return build_binary(&rewriter->builder, OP_FMUL, arg(quotient, 0), reciprocal);
}

// ---- Conversions. Vectors convert only signed ints.

// Each half of 16 bits converts exactly, so only their sum is rounded.
static Inst *convert_unsigned(Rewriter *rewriter, IrType type, Inst *word) {
    Builder *builder = &rewriter->builder;
    Inst *high = build_convert(builder, OP_ITOF, type, build_immediate(builder, OP_SHR, word, 16));
    high = build_binary(builder, OP_FMUL, high, float_constant(builder->fn, type, 0x1p16L));
    return build_binary(builder, OP_FADD, high,
                        build_convert(builder, OP_ITOF, type, build_immediate(builder, OP_AND, word, UINT16_MAX)));
}

static Inst *rewrite_conversion(Rewriter *rewriter, const Inst *conversion) {
    Plan *plan = rewriter->plan;
    Inst *value = arg(conversion, 0);
    if (conversion->op == OP_ITOF && value->type == IR_I32) return NULL;
    bool is_int = fits_signed(plan, value, IR_I32) && (conversion->op == OP_ITOF || span_of(plan, value).low >= 0);
    Progression counter;
    if (!is_int && value->type == IR_I64 && find_progression(plan, value, &counter)) {
        vec_push(plan->arena, &plan->premises, (Premise){counter, IR_I32, true});
        if (conversion->op == OP_UTOF) vec_push(plan->arena, &plan->premises, (Premise){counter, IR_I32, false});
        is_int = true;
    }
    if (is_int)
        return build_convert(&rewriter->builder, OP_ITOF, conversion->type, resized(rewriter, IR_I32, value, false));
    if (!fits_unsigned(plan, value, IR_I32)) return NULL;
    return convert_unsigned(rewriter, conversion->type, resized(rewriter, IR_I32, value, false));
}

// The top bit is taken off before a signed conversion, and put back after it.
static Inst *convert_to_unsigned(Rewriter *rewriter, Inst *number) {
    Builder *builder = &rewriter->builder;
    Inst *top = float_constant(builder->fn, number->type, 0x1p31L),
         *is_large = build_binary(builder, OP_FGE, number, top);
    Inst *excess = build_select(builder, is_large, top, float_constant(builder->fn, number->type, 0));
    Inst *low = build_convert(builder, OP_FTOI, IR_I32, build_binary(builder, OP_FSUB, number, excess));
    return build_binary(builder, OP_OR, low, build_immediate(builder, OP_SHL, is_large, 31));
}

// ---- All of them

static Inst *find_idiom(Rewriter *rewriter, Inst *inst) {
    if (op_has(inst->op, IS_DIVISION)) return rewrite_division(rewriter, inst);
    switch (inst->op) {
    case OP_SELECT: return rewrite_select(rewriter, inst);
    case OP_FDIV: return rewrite_quotient(rewriter, inst);
    case OP_SHR:
    case OP_SAR: return rewrite_shift(rewriter, inst);
    case OP_FTOU: return inst->type == IR_I32 ? convert_to_unsigned(rewriter, arg(inst, 0)) : NULL;
    case OP_ITOF:
    case OP_UTOF: return rewrite_conversion(rewriter, inst);
    default: return NULL;
    }
}

void find_vector_idioms(Plan *plan) {
    if (plan->is_for_jam) return;
    for_each_inst_of_plan(inst, plan) {
        Inst *better = find_idiom(&(Rewriter){plan, builder_before(plan->fn, inst)}, inst);
        if (better) replace_inst(inst, better);
    }
    for_each(each, plan->carried) each->start = current_value(each->start), each->next = current_value(each->next);
    for_each(each, plan->results) each->copy = current_value(each->copy);
}
