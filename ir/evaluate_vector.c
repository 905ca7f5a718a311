// What a vector operation computes, one lane of the result at a time. Most are a scalar operation in every lane, and
// are left to the scalar evaluator. The rest move lanes, or combine several into one.
#include "ir/evaluate.h"

#include "ir/vectors.h"

// Past the last lane there are zeros.
static IrValue lane(IrValue vector, IrType type, uint64_t index) {
    uint64_t bit = index * ir_bits(type), word = bit < 64 ? (uint64_t)vector.low : bit < 128 ? vector.high : 0;
    return value_from_bits(type, word >> bit % 64, 0);
}

static int64_t by_scalar_rule(Op op, IrType to, IrValue left, IrValue right, unsigned i) {
    VectorOp row = vector_ops[op];
    IrType from = operand_lane(op, to);
    IrValue a = lane(left, from, i), b = lane(right, from, i), result = {0};
    if (op_has(row.scalar, IS_SHIFT)) { // one count serves every lane, and it does not wrap round
        if (right.low >= ir_bits(to) && op != OP_VSAR) return 0;
        b.low = MIN(right.low, ir_bits(to) - 1);
    }
    evaluate_operation(row.scalar, is_compare(row.scalar) ? IR_I32 : to, from, a, b, &result);
    if (row.rule == LANES_CHOOSE) return result.low ? a.low : b.low;
    return row.rule == LANES_COMPARE ? -result.low : result.low;
}

// Lane i of vmadd or vsad has a term for each of the narrow lanes that lie in its place.
static int64_t sum_of_terms(Op op, IrType to, IrValue left, IrValue right, unsigned i) {
    IrType from = operand_lane(op, to);
    unsigned terms = ir_size(to) / ir_size(from);
    int64_t sum = 0;
    for (unsigned k = terms * i; k < terms * (i + 1); k++) {
        int64_t a = lane(left, from, k).low, b = lane(right, from, k).low, distance = (uint8_t)a - (uint8_t)b;
        sum += op == OP_VMADD ? a * b : MAX(distance, -distance);
    }
    return sum;
}

static int64_t by_own_rule(Op op, IrType to, IrValue left, IrValue right, unsigned i) {
    IrType from = operand_lane(op, to);
    int64_t a = lane(left, from, i).low, b = lane(right, from, i).low, most = (int64_t)low_mask(ir_bits(to));
    int64_t of_both = i < lanes_in(from) ? a : lane(right, from, i - lanes_in(from)).low;
    uint64_t constant = (uint64_t)right.low, low_half = low_mask(ir_bits(to) / 2);
    switch (op) {
    case OP_VANDN: return ~a & b;
    case OP_VZIP: return lane(i % 2 ? right : left, from, i / 2).low;
    case OP_VSLIDE: return lane(left, from, i + constant).low;
    case OP_VSHUFFLE: return lane(left, from, constant >> 2 * i & 3).low;
    case OP_VPACK: return MAX(~(most / 2), MIN(of_both, most / 2));
    case OP_VPACKU: return MAX(0, MIN(of_both, most));
    case OP_VUMUL: return (int64_t)(((uint64_t)a & low_half) * ((uint64_t)b & low_half));
    default: return sum_of_terms(op, to, left, right, i);
    }
}

IrValue evaluate_vector(Op op, IrType type, IrValue left, IrValue right) {
    IrType to = lane_type(type);
    IrValue result = {0};
    for (unsigned i = 0; i < lanes_in(to); i++) {
        int64_t bits = (vector_ops[op].rule == LANES_OWN_RULE ? by_own_rule : by_scalar_rule)(op, to, left, right, i);
        memcpy((char *)&result + i * ir_size(to), &bits, ir_size(to));
    }
    return result;
}
