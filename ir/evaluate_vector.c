// What a vector operation computes, one lane of the result at a time. Most are a scalar operation in every lane, and
// are left to the scalar evaluator. The rest move lanes, or combine several into one.
#include "ir/evaluate.h"

#include "ir/vectors.h"

// An operation and its operands; or, if it keeps within halves, one half of each.
typedef struct {
    Op op;
    IrType from, to; // lanes
    WideValue left, right, third;
    uint64_t constant;
} Operation;

// Past the last lane there are zeros.
static IrValue lane(const WideValue *vector, IrType type, uint64_t index) {
    uint64_t bits = 0;
    if (index < sizeof *vector / ir_size(type))
        memcpy(&bits, (const char *)vector + index * ir_size(type), ir_size(type));
    return value_from_bits(type, bits, 0);
}

static int64_t by_scalar_rule(const Operation *operation, unsigned i) {
    VectorOp row = vector_ops[operation->op];
    IrType from = operation->from, to = operation->to;
    IrValue a = lane(&operation->left, from, i), b = lane(&operation->right, from, i), result = {0};
    if (op_info[operation->op].shape == SHAPE_VECTOR_BY) b.low = (int64_t)operation->constant;
    if (op_has(row.scalar, IS_SHIFT) && (uint64_t)b.low >= ir_bits(to)) { // the count does not wrap round
        if (row.scalar != OP_SAR) return 0;
        b.low = ir_bits(to) - 1;
    }
    evaluate_operation(row.scalar, is_compare(row.scalar) ? IR_I32 : to, from, a, b, &result);
    if (row.rule == LANES_CHOOSE) return result.low ? a.low : b.low;
    return row.rule == LANES_COMPARE ? -result.low : result.low;
}

// Lane i of vmadd or vsad has a term for each of the narrow lanes that lie in its place.
static int64_t sum_of_terms(const Operation *operation, unsigned i) {
    unsigned terms = ir_size(operation->to) / ir_size(operation->from);
    int64_t sum = 0;
    for (unsigned k = terms * i; k < terms * (i + 1); k++) {
        int64_t a = lane(&operation->left, operation->from, k).low, b = lane(&operation->right, operation->from, k).low;
        int64_t distance = (uint8_t)a - (uint8_t)b;
        sum += operation->op == OP_VMADD ? a * b : MAX(distance, -distance);
    }
    return sum;
}

static int64_t by_own_rule(const Operation *operation, unsigned i) {
    const WideValue *left = &operation->left, *right = &operation->right;
    IrType from = operation->from;
    unsigned count = NARROW_BYTES / ir_size(from), bits = ir_bits(operation->to);
    int64_t a = lane(left, from, i).low, b = lane(right, from, i).low, most = (int64_t)low_mask(bits);
    int64_t of_both = i < count ? a : lane(right, from, i - count).low;
    uint64_t constant = operation->constant;
    switch (operation->op) {
    case OP_VANDN: return ~a & b;
    case OP_VBLEND: return a < 0 ? b : lane(&operation->third, from, i).low;
    case OP_VABS: return MAX(a, -a);
    case OP_VAVERAGE: return ((a & most) + (b & most) + 1) >> 1;
    case OP_VMULHI: return a * b >> bits;
    case OP_VUMULHI: return (a & most) * (b & most) >> bits;
    case OP_VUMUL: return (int64_t)((uint64_t)(uint32_t)a * (uint32_t)b);
    case OP_VSMUL: return (int64_t)(int32_t)a * (int32_t)b;
    case OP_VZIP: return lane(i % 2 ? right : left, from, i / 2).low;
    case OP_VZIP_HIGH: return lane(i % 2 ? right : left, from, (count + i) / 2).low;
    case OP_VSLIDE: return lane(left, from, i + constant).low;
    case OP_VSHUFFLE: return lane(left, from, constant >> 2 * i & 3).low;
    case OP_VPICK: return lane(i < 2 ? left : right, from, constant >> 2 * i & 3).low;
    case OP_VLOOKUP: return b < 0 ? 0 : lane(left, from, (uint64_t)b % count).low;
    case OP_VPACK: return MAX(~(most / 2), MIN(of_both, most / 2));
    case OP_VPACKU: return MAX(0, MIN(of_both, most));
    default: return sum_of_terms(operation, i);
    }
}

static int64_t across_halves(const Operation *operation, unsigned i) {
    const WideValue *left = &operation->left, *right = &operation->right;
    IrType to = operation->to;
    uint64_t constant = operation->constant, count = NARROW_BYTES / ir_size(to), half = constant >> 4 * (i / count);
    switch (operation->op) {
    case OP_VZEXT: return lane(left, ir_integer_type(constant), i).low & (int64_t)low_mask(8 * (unsigned)constant);
    case OP_VSEXT: return lane(left, ir_integer_type(constant), i).low;
    case OP_VSPLAT: return lane(left, to, 0).low;
    case OP_VJOIN: return lane(i < count ? left : right, to, i % count).low;
    case OP_VHALF: return lane(left, to, constant * count + i).low;
    case OP_VHALVES: return lane(half & 2 ? right : left, to, (half & 1) * count + i % count).low;
    default: return lane(left, to, constant >> 2 * i & 3).low;
    }
}

static IrValue signs_of(const WideValue *vector) {
    uint64_t signs = 0;
    for (unsigned i = 0; i < WIDE_BYTES; i++) signs |= (uint64_t)(lane(vector, IR_I8, i).low < 0) << i;
    return value_from_bits(IR_I32, signs, 0);
}

WideValue evaluate_vector(Op op, IrType type, const WideValue *operands) {
    if (op == OP_VSIGNS) return (WideValue){{signs_of(operands)}};
    LaneRule rule = vector_ops[op].rule;
    IrType to = lane_type(type);
    unsigned last = op_info[op].operand_count - 1U, count = NARROW_BYTES / ir_size(to);
    WideValue result = {0};
    for (unsigned i = 0; i < lane_count(type); i++) {
        Operation operation = {op,
                               operand_lane(op, to),
                               to,
                               operands[0],
                               operands[MIN(last, 1)],
                               operands[last],
                               (uint64_t)operands[last].halves[0].low};
        if (rule == LANES_OWN_RULE) {
            operation.left = (WideValue){{operation.left.halves[i / count]}};
            operation.right = (WideValue){{operation.right.halves[i / count]}};
            operation.third = (WideValue){{operation.third.halves[i / count]}};
        }
        int64_t bits = rule == LANES_OWN_RULE ? by_own_rule(&operation, i % count)
                       : rule == LANES_CROSS  ? across_halves(&operation, i)
                                              : by_scalar_rule(&operation, i);
        memcpy((char *)&result + (size_t)i * ir_size(to), &bits, ir_size(to));
    }
    return result;
}
