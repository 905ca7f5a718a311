// Arithmetic on lanes of any width. Each operation asks first for the target's own instruction. For the gaps there are
// recipes: no x86 shifts bytes, for one, so they are shifted as words and then masked.
//
//     x << 3 in i8 lanes      =>      %wide = vshl i32x4 %x, 3;  vand v128 %wide, (0xf8, 0xf8, ...)
#include "passes/vectors/lanes.h"

enum { LONGEST_LOOK_BACK = 48 };

static bool is_made_of(const Inst *inst, Op op, IrType type, Inst *const *operands) {
    if (inst->op != op || inst->type != type) return false;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (arg(inst, i) != operands[i]) return false;
    return true;
}

// Sharing cannot wait for value numbering, since the cost of what is built decides whether it is kept.
Inst *vector_op(Builder *builder, Op op, IrType vector, Inst *first, Inst *second, Inst *third) {
    Inst *operands[] = {first, second, third};
    Inst *earlier = builder->before ? builder->before->prev : builder->block->last;
    for (uint32_t steps = 0; earlier && steps < LONGEST_LOOK_BACK; steps++, earlier = earlier->prev)
        if (is_made_of(earlier, op, vector, operands)) return earlier;
    return build_inst(builder, op, vector, op_info[op].operand_count, operands);
}

Inst *lanes_op(Builder *builder, Op op, IrType type, Inst *a, Inst *b) {
    bool ignores_lanes = op_has(vector_ops[op].scalar, IS_LOGIC) || op == OP_VANDN;
    return vector_op(builder, op, ignores_lanes ? plain_vector(bytes_of(a)) : vector_type(type, bytes_of(a)), a, b,
                     NULL);
}

Inst *lanes_by(Builder *builder, Op op, IrType type, Inst *vector, int64_t constant) {
    return lanes_op(builder, op, type, vector, int_constant(builder->fn, IR_I32, constant));
}

Inst *constant_lanes(Function *fn, IrType type, uint64_t bits, uint32_t bytes) {
    uint64_t word = (bits & low_mask(ir_bits(type))) * (UINT64_MAX / low_mask(ir_bits(type)));
    return bits_constant(fn, plain_vector(bytes), word, word);
}

Inst *lanes_with(Builder *builder, Op op, IrType type, Inst *vector, uint64_t bits) {
    return lanes_op(builder, op, type, vector, constant_lanes(builder->fn, type, bits, bytes_of(vector)));
}

static uint64_t sign_bit(IrType type) { return UINT64_C(1) << (ir_bits(type) - 1); }

// ---- Products

static Inst *upper_words(Builder *builder, Inst *vector) {
    if (vector->op != OP_CONST) return lanes_by(builder, OP_VSHR, IR_I64, vector, 32);
    return bits_constant(builder->fn, vector->type, (uint64_t)vector->integer >> 32, vector->high_bits >> 32);
}

// vumul multiplies words 0 and 2. Words 1 and 3 are shifted down for a second go, and one half of each of the four
// products is gathered.
static Inst *multiply_words(Builder *builder, Inst *a, Inst *b, uint32_t half) {
    Inst *even = lanes_op(builder, OP_VUMUL, IR_I64, a, b), *odd_a = upper_words(builder, a);
    Inst *odd = lanes_op(builder, OP_VUMUL, IR_I64, odd_a, upper_words(builder, b));
    Inst *low = lanes_op(builder, OP_VZIP, IR_I32, even, odd),
         *high = lanes_op(builder, OP_VZIP_HIGH, IR_I32, even, odd);
    return lanes_op(builder, half ? OP_VZIP_HIGH : OP_VZIP, IR_I64, low, high);
}

// Long multiplication, with digits of 32 bits.
static Inst *multiply_longs(Builder *builder, Inst *a, Inst *b) {
    Inst *cross = lanes_op(builder, OP_VUMUL, IR_I64, upper_words(builder, a), b), *upper = upper_words(builder, b);
    if (upper->op != OP_CONST || upper->integer || upper->high_bits)
        cross = lanes_op(builder, OP_VADD, IR_I64, cross, lanes_op(builder, OP_VUMUL, IR_I64, a, upper));
    cross = lanes_by(builder, OP_VSHL, IR_I64, cross, 32);
    return lanes_op(builder, OP_VADD, IR_I64, cross, lanes_op(builder, OP_VUMUL, IR_I64, a, b));
}

// In each 16 bits, the low byte of the result is that of a * b, and the high byte is that of (a >> 8) * (b & 0xff00).
static Inst *multiply_bytes(Builder *builder, Inst *a, Inst *b) {
    Inst *even = lanes_with(builder, OP_VAND, IR_I16, lanes_op(builder, OP_VMUL, IR_I16, a, b), 0xff);
    Inst *high = lanes_with(builder, OP_VAND, IR_I16, b, 0xff00);
    Inst *odd = lanes_op(builder, OP_VMUL, IR_I16, lanes_by(builder, OP_VSHR, IR_I16, a, 8), high);
    return lanes_op(builder, OP_VOR, IR_I8, even, odd);
}

// A constant factor that is the sum or the difference of two powers of two takes two shifts. Null for any other.
static Inst *multiply_by_shifts(Builder *builder, IrType type, Inst *a, const Inst *factors) {
    uint64_t factor = (uint64_t)factors->integer & low_mask(ir_bits(type)), low = factor & -factor;
    if (factors != constant_lanes(builder->fn, type, factor, bytes_of(a))) return NULL;
    bool adds = is_power_of_two(factor - low);
    if (!adds && !is_power_of_two(factor + low)) return NULL;
    Inst *high = shift_lanes(builder, OP_SHL, type, a, floor_log2(adds ? factor - low : factor + low));
    return lanes_op(builder, adds ? OP_VADD : OP_VSUB, type, high,
                    shift_lanes(builder, OP_SHL, type, a, floor_log2(low)));
}

static Inst *multiply(Builder *builder, IrType type, Inst *a, Inst *b) {
    Inst *product = b->op == OP_CONST ? multiply_by_shifts(builder, type, a, b) : NULL;
    if (product) return product;
    return type == IR_I8    ? multiply_bytes(builder, a, b)
           : type == IR_I32 ? multiply_words(builder, a, b, 0)
                            : multiply_longs(builder, a, b);
}

// ---- Any arithmetic

static Inst *choose_lanes(Builder *builder, Op comparison, IrType type, Inst *a, Inst *b) {
    bool is_inverted = false;
    Inst *mask = compare_lanes(builder, comparison, type, a, b, &is_inverted);
    return mask ? blend_lanes(builder, mask, is_inverted ? b : a, is_inverted ? a : b) : NULL;
}

// With s all ones for a negative number, |a| is (a ^ s) - s.
static Inst *absolute_lanes(Builder *builder, IrType type, Inst *a) {
    Inst *signs = shift_lanes(builder, OP_SAR, type, a, ir_bits(type) - 1);
    return lanes_op(builder, OP_VSUB, type, lanes_op(builder, OP_VXOR, type, a, signs), signs);
}

static Inst *swap_bytes(Builder *builder, IrType type, Inst *a) {
    Pick picks[NARROW_BYTES];
    for (uint32_t i = 0; i < NARROW_BYTES; i++) picks[i] = (Pick){a, i ^ (ir_size(type) - 1)};
    return pick_lanes(builder, IR_I8, picks, NARROW_BYTES);
}

Inst *combine_lanes(Builder *builder, Op op, IrType type, Inst *a, Inst *b) {
    Op own = is_vector_op(op)
                 ? op
                 : find_vector_op(target_of(builder->fn), LANES_COMPUTE, op, vector_type(type, bytes_of(a)));
    if (own != OP_COUNT && can_do(builder, own, type)) return lanes_op(builder, own, type, a, b);
    if (vector_ops[op].rule == LANES_CHOOSE) return choose_lanes(builder, vector_ops[op].scalar, type, a, b);
    switch (op) {
    case OP_NEG: return lanes_op(builder, OP_VSUB, type, constant_lanes(builder->fn, type, 0, bytes_of(a)), a);
    case OP_NOT: return lanes_with(builder, OP_VXOR, type, a, UINT64_MAX);
    case OP_FNEG: return lanes_with(builder, OP_VXOR, type, a, sign_bit(type));
    case OP_FABS: return lanes_with(builder, OP_VAND, type, a, ~sign_bit(type));
    case OP_OFFSET: return lanes_op(builder, OP_VADD, type, a, b);
    case OP_BSWAP: return swap_bytes(builder, type, a);
    case OP_VABS: return absolute_lanes(builder, type, a);
    case OP_VUMULHI: return multiply_words(builder, a, b, 1);
    case OP_MUL: return multiply(builder, type, a, b);
    default: return NULL;
    }
}

Inst *shift_lanes(Builder *builder, Op op, IrType type, Inst *vector, unsigned count) {
    unsigned bits = ir_bits(type);
    if (op == OP_SAR) count = MIN(count, bits - 1);
    if (!count) return vector;
    if (op == OP_ROTL) {
        Inst *high = shift_lanes(builder, OP_SHL, type, vector, count);
        return lanes_op(builder, OP_VOR, type, high, shift_lanes(builder, OP_SHR, type, vector, bits - count));
    }
    if (count >= bits) return constant_lanes(builder->fn, type, 0, bytes_of(vector));
    if (op == OP_SHL && count == 1) return lanes_op(builder, OP_VADD, type, vector, vector);
    Op shift = op == OP_SHL ? OP_VSHL : op == OP_SHR ? OP_VSHR : OP_VSAR;
    if (can_do(builder, shift, type)) return lanes_by(builder, shift, type, vector, count);
    if (op == OP_SAR) { // flipping the sign bit where it has landed, and taking it away, spreads it upward
        Inst *shifted = shift_lanes(builder, OP_SHR, type, vector, count);
        shifted = lanes_with(builder, OP_VXOR, type, shifted, sign_bit(type) >> count);
        return lanes_with(builder, OP_VSUB, type, shifted, sign_bit(type) >> count);
    }
    uint64_t own_bits = op == OP_SHL ? low_mask(bits) << count : low_mask(bits) >> count;
    return lanes_with(builder, OP_VAND, type, lanes_by(builder, shift, IR_I32, vector, count), own_bits);
}

// ---- Comparisons

static Inst *with_signs_flipped(Builder *builder, IrType type, Inst *vector) {
    uint64_t signs = (uint64_t)constant_lanes(builder->fn, type, sign_bit(type), NARROW_BYTES)->integer;
    if (vector->op != OP_CONST) return lanes_with(builder, OP_VXOR, IR_I64, vector, signs);
    return bits_constant(builder->fn, vector->type, (uint64_t)vector->integer ^ signs, vector->high_bits ^ signs);
}

// The target has few comparisons: `a <= b` is the inverse of `a > b`, and `a < b` is `b > a`. Flipping the sign bits of
// two unsigned numbers puts them in the same order as signed ones.
Inst *compare_lanes(Builder *builder, Op op, IrType type, Inst *a, Inst *b, bool *is_inverted) {
    if (is_unsigned_compare(op)) {
        a = with_signs_flipped(builder, type, a);
        b = with_signs_flipped(builder, type, b);
        op = comparisons[op].as_signed;
    }
    *is_inverted = op == OP_NE || op == OP_FNE || op == OP_LE || op == OP_GE;
    if (*is_inverted) op = negated_compare(op);
    IrType vector = vector_type(type, bytes_of(a));
    Op own = find_vector_op(target_of(builder->fn), LANES_COMPARE, op, vector);
    if (own != OP_COUNT) return lanes_op(builder, own, type, a, b);
    own = find_vector_op(target_of(builder->fn), LANES_COMPARE, swapped_compare(op), vector);
    return own == OP_COUNT ? NULL : lanes_op(builder, own, type, b, a);
}

static bool is_zero_vector(const Inst *vector) {
    return vector->op == OP_CONST && !vector->integer && !vector->high_bits;
}

// (if_true & mask) | (if_false & ~mask)
Inst *blend_lanes(Builder *builder, Inst *mask, Inst *if_true, Inst *if_false) {
    if (can_do(builder, OP_VBLEND, IR_I8) && !is_zero_vector(if_true) && !is_zero_vector(if_false))
        return vector_op(builder, OP_VBLEND, vector_type(IR_I8, bytes_of(mask)), mask, if_true, if_false);
    Inst *kept = is_zero_vector(if_true) ? NULL : lanes_op(builder, OP_VAND, IR_I32, if_true, mask);
    if (kept && is_zero_vector(if_false)) return kept;
    Inst *other = lanes_op(builder, OP_VANDN, IR_I32, mask, if_false);
    return kept ? lanes_op(builder, OP_VOR, IR_I32, other, kept) : other;
}
