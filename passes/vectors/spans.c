// How large the integers of a loop can be. C computes in int, but narrower lanes are more lanes:
//
//     (77 * r + 150 * g + 29 * b) >> 8,  for bytes        the sum is from 0 to 65280, so 16 bits will do
#include "passes/vectors/plan.h"

#include <stdlib.h>

static Span whole_span(IrType type) {
    int64_t most = (int64_t)low_mask(ir_bits(type) - 1);
    return (Span){.low = -most - 1, .high = most};
}

static Span between(int64_t low, int64_t high) { return (Span){.low = low, .high = high}; }
static bool is_within(Span span, Span outer) { return span.low >= outer.low && span.high <= outer.high; }
// Sums of such numbers cannot overflow in 64 bits.
static bool is_modest(Span span) { return is_within(span, between(INT64_MIN / 4, INT64_MAX / 4)); }
static int64_t ones_up_to(int64_t high) { return high ? (int64_t)low_mask(floor_log2((uint64_t)high) + 1) : 0; }

static Span as_unsigned(Span span, IrType type) {
    return span.low >= 0 || type == IR_I64 ? span : between(0, (int64_t)low_mask(ir_bits(type)));
}

static Span product(Span a, Span b) {
    if (!is_within(a, whole_span(IR_I32)) || !is_within(b, whole_span(IR_I32))) return whole_span(IR_I64);
    int64_t w = a.low * b.low, x = a.low * b.high, y = a.high * b.low, z = a.high * b.high;
    return between(MIN(MIN(w, x), MIN(y, z)), MAX(MAX(w, x), MAX(y, z)));
}

static Span shifted(const Inst *value, Span a, Span count) {
    unsigned bits = ir_bits(value->type);
    if (count.low < 0 || count.high >= bits) count = between(0, bits - 1);
    if (value->op == OP_SHL)
        return count.high < 31 ? product(a, between(INT64_C(1) << count.low, INT64_C(1) << count.high))
                               : whole_span(IR_I64);
    if (value->op == OP_SHR && a.low < 0)
        return count.low ? between(0, (int64_t)low_mask(bits - (unsigned)count.low)) : whole_span(IR_I64);
    return between(a.low >> (a.low < 0 ? count.low : count.high), a.high >> (a.high < 0 ? count.high : count.low));
}

// The result with unlimited bits, where that is easy to say.
static Span compute(const Inst *value, Span a, Span b) {
    const Span unknown = whole_span(IR_I64);
    IrType type = value->type;
    bool is_safe = is_modest(a) && is_modest(b), has_no_sign = a.low >= 0 && b.low >= 0;
    switch (value->op) {
    case OP_SEXT:
    case OP_TRUNC: return a;
    case OP_ZEXT: return as_unsigned(a, arg(value, 0)->type);
    case OP_ADD: return is_safe ? between(a.low + b.low, a.high + b.high) : unknown;
    case OP_SUB: return is_safe ? between(a.low - b.high, a.high - b.low) : unknown;
    case OP_NEG: return is_safe ? between(-a.high, -a.low) : unknown;
    case OP_NOT: return between(~a.high, ~a.low);
    case OP_MUL: return product(a, b);
    case OP_AND:
        return a.low < 0 && b.low < 0 ? unknown
                                      : between(0, MIN(a.low < 0 ? INT64_MAX : a.high, b.low < 0 ? INT64_MAX : b.high));
    case OP_OR:
    case OP_XOR: return has_no_sign ? between(0, ones_up_to(MAX(a.high, b.high))) : unknown;
    case OP_SHL:
    case OP_SHR:
    case OP_SAR: return shifted(value, a, b);
    case OP_SELECT: return between(MIN(a.low, b.low), MAX(a.high, b.high));
    case OP_VABS: return is_safe ? between(0, MAX(-a.low, a.high)) : unknown;
    case OP_VMIN: return between(MIN(a.low, b.low), MIN(a.high, b.high));
    case OP_VMAX: return between(MAX(a.low, b.low), MAX(a.high, b.high));
    case OP_VMINU: return b.low >= 0 ? between(0, b.high) : a.low >= 0 ? between(0, a.high) : unknown;
    case OP_VMAXU: return has_no_sign ? between(0, MAX(a.high, b.high)) : unknown;
    default: return is_compare(value->op) ? between(0, 1) : whole_span(type);
    }
}

static Span span_by_bits(const Inst *value) {
    if (value->op == OP_CONST) return between(value->integer, value->integer);
    if (is_non_negative(value)) return between(0, (int64_t)possible_ones(value));
    int64_t most = (int64_t)low_mask(signed_bits(value) - 1);
    return between(-most - 1, most);
}

// The narrowest lanes in which the operation itself can be done, however few bits of its result are wanted.
static uint32_t own_size(Plan *plan, Inst *value) {
    Inst *first = arg(value, 0);
    bool has_constant_count = op_has(value->op, IS_SHIFT) && arg(value, 1)->op == OP_CONST;
    if (op_has(value->op, IS_MODULAR) || value->op == OP_NEG || value->op == OP_NOT || value->op == OP_SELECT ||
        is_extension(value) || value->op == OP_TRUNC || (value->op == OP_SHL && has_constant_count))
        return 0;
    if (is_float_compare(value->op)) return ir_size(first->type);
    if (is_compare(value->op) || vector_ops[value->op].rule == LANES_CHOOSE)
        return ir_size(holding_type(plan, first, arg(value, 1)));
    if (value->op == OP_VABS) return ir_size(holding_type(plan, first, int_constant(plan->fn, first->type, -1)));
    if (has_constant_count && (value->op == OP_SAR || span_of(plan, first).low >= 0))
        return ir_size(holding_type(plan, first, first));
    return ir_size(value->type);
}

static Span work_out(Plan *plan, Inst *value) {
    IrType type = value->type;
    if (!ir_is_integer(type)) return (Span){0, 0, ir_size(type), ir_size(type)};
    if (is_fixed(plan, value)) return span_by_bits(value);
    if (!op_has(value->op, IS_PURE)) {
        Span span = value->op == OP_PHI ? span_by_bits(value) : whole_span(type);
        const Carried *carried = carried_by(plan, value);
        if (tuple_of(plan, value) && tuple_of(plan, value)->is_pattern) return span;
        span.least_size = carried && carried->step && carried->level == OWN_LOOP ? 0 : ir_size(type);
        span.usual_size = ir_size(type);
        return span;
    }
    uint32_t first = value->op == OP_SELECT;
    Span a = span_of(plan, arg(value, first)), b = span_of(plan, arg(value, value->arg_count - 1));
    Span span = compute(value, a, b);
    if (!is_within(span, whole_span(type))) span = whole_span(type);
    span.least_size = MAX(own_size(plan, value), MAX(a.least_size, b.least_size));
    if (!is_compare(value->op)) span.least_size = MIN(span.least_size, ir_size(type));
    span.usual_size = MAX(span.least_size, MAX(a.usual_size, b.usual_size));
    if (first) span.usual_size = MAX(span.usual_size, span_of(plan, arg(value, 0)).usual_size);
    return span;
}

static Span *place_of_span(Plan *plan, Inst *value) {
    if (!map_get(&plan->span_places, value->id)) {
        vec_push(plan->arena, &plan->spans, work_out(plan, value));
        map_put(plan->arena, &plan->span_places, value->id, plan->spans.count);
    }
    return &plan->spans.items[map_get(&plan->span_places, value->id) - 1];
}

Span span_of(Plan *plan, Inst *value) { return *place_of_span(plan, value); }

void limit_span(Plan *plan, Inst *value, int64_t low, int64_t high) {
    Span *span = place_of_span(plan, value);
    span->low = MAX(span->low, low), span->high = MIN(span->high, high);
}

bool fits_signed(Plan *plan, Inst *value, IrType type) { return is_within(span_of(plan, value), whole_span(type)); }

bool fits_unsigned(Plan *plan, Inst *value, IrType type) {
    Span span = span_of(plan, value);
    return !ir_is_wider(value->type, type) || (span.low >= 0 && (uint64_t)span.high <= low_mask(ir_bits(type)));
}

IrType holding_type(Plan *plan, Inst *a, Inst *b) {
    IrType type = IR_I8;
    while (!(fits_signed(plan, a, type) && fits_signed(plan, b, type)) &&
           !(fits_unsigned(plan, a, type) && fits_unsigned(plan, b, type)))
        type = ir_wider(type);
    return type;
}
