// Operations on lanes of any width. Each asks first for the target's own instruction. For the gaps in SSE2 there are
// recipes: it has no shift of bytes, for one, so they are shifted as words and then masked.
//
//     x << 3 in i8 lanes      =>      %wide = vshl i32x4 %x, 3;  vand v128 %wide, (0xf8, 0xf8, ...)
#include "passes/vectors/lanes.h"

Inst *listed_lanes(Function *fn, IrType type, const uint64_t *bits, uint32_t count) {
    uint64_t halves[2] = {0};
    for (size_t i = 0; i < count; i++) memcpy((char *)halves + i * ir_size(type), &bits[i], ir_size(type));
    return bits_constant(fn, IR_V128, halves[0], halves[1]);
}

Inst *constant_lanes(Function *fn, IrType type, uint64_t bits) {
    uint64_t half = (bits & low_mask(ir_bits(type))) * (UINT64_MAX / low_mask(ir_bits(type)));
    return bits_constant(fn, IR_V128, half, half);
}

// A narrow integer is first repeated through a word, by a multiplication.
Inst *splat(Builder *builder, Inst *scalar) {
    if (scalar->op == OP_CONST) return constant_lanes(builder->fn, scalar->type, (uint64_t)scalar->integer);
    if (ir_is_narrow(scalar->type))
        scalar = build_immediate(builder, OP_MUL, build_resize(builder, IR_I32, scalar, false),
                                 scalar->type == IR_I8 ? 0x01010101 : 0x00010001);
    return shuffle_words(builder, build_convert(builder, OP_VECTOR, IR_V128, scalar),
                         ir_size(scalar->type) == 8 ? WORDS_0101 : WORDS_0000);
}

// ---- Arithmetic

// vumul multiplies words 0 and 2. Words 1 and 3 are shifted down for a second go, and the four low halves are gathered.
static Inst *multiply_words(Builder *builder, Inst *a, Inst *b) {
    Inst *even = build_lanes(builder, OP_VUMUL, IR_I64, a, b), *odd_a = build_lanes_by(builder, OP_VSHR, IR_I64, a, 32);
    Inst *odd_b = b->op == OP_CONST ? b : build_lanes_by(builder, OP_VSHR, IR_I64, b, 32);
    Inst *odd = build_lanes(builder, OP_VUMUL, IR_I64, odd_a, odd_b);
    even = shuffle_words(builder, even, WORDS_02);
    return build_lanes(builder, OP_VZIP, IR_I32, even, shuffle_words(builder, odd, WORDS_02));
}

// In each 16 bits, the low byte of the result is that of a * b, and the high byte is that of (a >> 8) * (b & 0xff00).
static Inst *multiply_bytes(Builder *builder, Inst *a, Inst *b) {
    Inst *low = constant_lanes(builder->fn, IR_I16, UINT8_MAX);
    Inst *even = build_binary(builder, OP_VAND, build_lanes(builder, OP_VMUL, IR_I16, a, b), low);
    Inst *high = build_binary(builder, OP_VANDN, low, b);
    Inst *odd = build_lanes(builder, OP_VMUL, IR_I16, build_lanes_by(builder, OP_VSHR, IR_I32, a, 8), high);
    return build_binary(builder, OP_VOR, even, odd);
}

Inst *combine_lanes(Builder *builder, Op op, IrType type, Inst *a, Inst *b) {
    Op vector_op = find_lane_op(LANES_COMPUTE, op, type, type);
    if (vector_op != OP_COUNT) return build_lanes(builder, vector_op, type, a, b);
    if (op == OP_MUL && type == IR_I32) return multiply_words(builder, a, b);
    return op == OP_MUL && type == IR_I8 ? multiply_bytes(builder, a, b) : NULL;
}

Inst *shift_lanes(Builder *builder, Op op, IrType type, Inst *vector, unsigned count) {
    unsigned bits = ir_bits(type);
    if (op == OP_SAR) return type == IR_I32 ? build_lanes_by(builder, OP_VSAR, type, vector, count) : NULL;
    if (op == OP_ROTL) {
        Inst *high = shift_lanes(builder, OP_SHL, type, vector, count);
        return build_binary(builder, OP_VOR, high, shift_lanes(builder, OP_SHR, type, vector, bits - count));
    }
    if (count >= bits) return constant_lanes(builder->fn, type, 0);
    if (op == OP_SHL && count == 1) return build_lanes(builder, OP_VADD, type, vector, vector);
    Op shift = op == OP_SHL ? OP_VSHL : OP_VSHR;
    if (!ir_is_narrow(type)) return build_lanes_by(builder, shift, type, vector, count);
    Inst *words = build_lanes_by(builder, shift, IR_I32, vector, count);
    uint64_t own_bits = op == OP_SHL ? low_mask(bits) << count : low_mask(bits) >> count;
    return build_binary(builder, OP_VAND, words, constant_lanes(builder->fn, type, own_bits));
}

// ---- Widths

// Packing saturates, so each lane is first brought within the narrower range.
static Inst *truncate_lanes(Builder *builder, Inst *vector, IrType from, IrType to) {
    if (from == IR_I64) return resize_lanes(builder, shuffle_words(builder, vector, WORDS_02), IR_I32, to, false);
    if (to == IR_I16)
        vector = build_lanes_by(builder, OP_VSAR, IR_I32, build_lanes_by(builder, OP_VSHL, IR_I32, vector, 16), 16);
    else
        vector = build_binary(builder, OP_VAND, vector, constant_lanes(builder->fn, from, UINT8_MAX));
    if (from == IR_I32) vector = build_lanes(builder, OP_VPACK, IR_I16, vector, vector);
    return to == IR_I8 ? build_lanes(builder, OP_VPACKU, IR_I8, vector, vector) : vector;
}

// A lane doubles in width when it is zipped with its upper half: zero, or for a negative number all ones.
Inst *resize_lanes(Builder *builder, Inst *vector, IrType from, IrType to, bool is_signed) {
    Inst *zero = constant_lanes(builder->fn, IR_I64, 0);
    if (ir_is_wider(from, to)) return truncate_lanes(builder, vector, from, to);
    for (; ir_is_wider(to, from); from = ir_wider(from))
        vector = build_lanes(builder, OP_VZIP, from, vector,
                             is_signed ? build_lanes(builder, OP_VGT, from, zero, vector) : zero);
    return vector;
}

// ---- Comparisons

// All ones in the lanes where the test holds or, if `is_inverted` is set, where it does not. The target has few
// comparisons: `a <= b` is the inverse of `a > b`, and `a < b` is `b > a`. Flipping the sign bits of two unsigned
// numbers puts them in the same order as signed ones.
static Inst *compare_lanes(Builder *builder, LaneTest test, bool *is_inverted) {
    if (is_unsigned_compare(test.op)) {
        Inst *sign = constant_lanes(builder->fn, test.type, UINT64_C(1) << (ir_bits(test.type) - 1));
        test.a = build_binary(builder, OP_VXOR, test.a, sign);
        test.b = build_binary(builder, OP_VXOR, test.b, sign);
        test.op = comparisons[test.op].as_signed;
    }
    *is_inverted = test.op == OP_NE || test.op == OP_FNE || test.op == OP_LE || test.op == OP_GE;
    if (*is_inverted) test.op = negated_compare(test.op);
    Op op = find_lane_op(LANES_COMPARE, test.op, test.type, test.type);
    if (op != OP_COUNT) return build_lanes(builder, op, test.type, test.a, test.b);
    op = find_lane_op(LANES_COMPARE, swapped_compare(test.op), test.type, test.type);
    return op == OP_COUNT ? NULL : build_lanes(builder, op, test.type, test.b, test.a);
}

static bool is_zero_vector(const Inst *vector) {
    return vector->op == OP_CONST && !vector->integer && !vector->high_bits;
}

// (if_true & mask) | (if_false & ~mask)
static Inst *blend(Builder *builder, Inst *mask, Inst *if_true, Inst *if_false) {
    Inst *kept = is_zero_vector(if_true) ? NULL : build_binary(builder, OP_VAND, if_true, mask);
    if (kept && is_zero_vector(if_false)) return kept;
    Inst *other = build_binary(builder, OP_VANDN, mask, if_false);
    return kept ? build_binary(builder, OP_VOR, other, kept) : other;
}

// The target's minimum or maximum, if the choice is between the two that are compared; else OP_COUNT.
static Op find_extreme(LaneTest test, const Inst *if_true, const Inst *if_false) {
    bool in_order = test.a == if_true && test.b == if_false;
    if (!is_int_ordering(test.op) || (!in_order && (test.a != if_false || test.b != if_true))) return OP_COUNT;
    Op keeps = compare_integers(test.op, 0, 1) == in_order ? OP_LT : OP_GT;
    if (is_unsigned_compare(test.op)) keeps = comparisons[keeps].as_unsigned;
    return find_lane_op(LANES_CHOOSE, keeps, test.type, test.type);
}

Inst *select_lanes(Builder *builder, LaneTest test, IrType type, Inst *if_true, Inst *if_false) {
    Op extreme = test.type == type ? find_extreme(test, if_true, if_false) : OP_COUNT;
    if (extreme != OP_COUNT) return build_lanes(builder, extreme, type, if_true, if_false);
    bool is_inverted = false;
    Inst *mask = compare_lanes(builder, test, &is_inverted);
    if (!mask) return NULL;
    IrType from = ir_integer_type(ir_size(test.type)), to = ir_integer_type(ir_size(type));
    for (; ir_is_wider(to, from); from = ir_wider(from)) mask = build_lanes(builder, OP_VZIP, from, mask, mask);
    mask = resize_lanes(builder, mask, from, to, true);
    return is_inverted ? blend(builder, mask, if_false, if_true) : blend(builder, mask, if_true, if_false);
}
