// Division by a constant becomes multiplication by its reciprocal, scaled up to an integer (Granlund and
// Montgomery, "Division by Invariant Integers using Multiplication", 1994):
//
//     udiv i32 %x, 10      =>      (zext %x * 0xcccccccd) >> 35
//
// A remainder is what the quotient leaves, so it shares the work with a division that precedes it.
#include "passes/passes.h"

#include "ir/fold.h"

// floor(2^power / divisor) + 1, modulo 2^64, and by how much that times the divisor exceeds 2^power.
static uint64_t reciprocal(unsigned power, uint64_t divisor, uint64_t *excess) {
    uint64_t quotient = 0, remainder = 1;
    for (unsigned i = 0; i < power; i++) {
        bool carries = remainder >= divisor - remainder;
        remainder = carries ? remainder - (divisor - remainder) : 2 * remainder;
        quotient = 2 * quotient + carries;
    }
    *excess = divisor - remainder;
    return quotient + 1;
}

// The upper half of a product, shifted right. For 32 bits, one 64-bit multiplication gives the whole product.
static Inst *high_product(Builder *builder, Inst *value, uint64_t factor, unsigned shift) {
    if (value->type == IR_I64)
        return build_immediate(builder, OP_SHR, build_immediate(builder, OP_UMULHI, value, (int64_t)factor), shift);
    Inst *product = build_immediate(builder, OP_MUL, build_resize(builder, IR_I64, value, false), (int64_t)factor);
    return build_resize(builder, IR_I32, build_immediate(builder, OP_SHR, product, 32 + shift), false);
}

// A factor is exact for every dividend below 2^length if its excess is at most 2^(power - length).
static Inst *unsigned_quotient(Builder *builder, Inst *value, uint64_t divisor) {
    unsigned bits = ir_bits(value->type), log = floor_log2(divisor), length = floor_log2(possible_ones(value) | 1) + 1;
    if (is_power_of_two(divisor)) return build_immediate(builder, OP_SHR, value, log);
    if (log == bits - 1)
        return build_resize(builder, value->type, build_immediate(builder, OP_UGE, value, (int64_t)divisor), false);
    uint64_t excess = 0;
    for (unsigned shift = 0; shift <= log; shift++) {
        uint64_t factor = reciprocal(bits + shift, divisor, &excess);
        if (bits + shift - length >= 64 || excess <= UINT64_C(1) << (bits + shift - length))
            return high_product(builder, value, factor, shift);
    }
    if (divisor % 2 == 0) return unsigned_quotient(builder, build_immediate(builder, OP_SHR, value, 1), divisor / 2);
    // A factor of 64 bits is exact for any dividend of 32, since its excess is below 2^32.
    if (bits == 32) {
        Inst *wide = build_resize(builder, IR_I64, value, false);
        return build_resize(builder, IR_I32, high_product(builder, wide, UINT64_MAX / divisor + 1, 0), false);
    }
    // The factor needs one more bit than the machine has; its top bit is applied by an addition that cannot overflow.
    Inst *high = high_product(builder, value, reciprocal(bits + log + 1, divisor, &excess) & low_mask(bits), 0);
    Inst *half = build_immediate(builder, OP_SHR, build_binary(builder, OP_SUB, value, high), 1);
    return build_immediate(builder, OP_SHR, build_binary(builder, OP_ADD, half, high), log);
}

// Shifts round down, but C rounds toward zero, so a negative dividend needs a correction.
static Inst *signed_quotient(Builder *builder, Inst *value, uint64_t divisor) {
    unsigned bits = ir_bits(value->type), log = floor_log2(divisor), shift = 0;
    Inst *sign = build_immediate(builder, OP_SAR, value, bits - 1);
    if (is_power_of_two(divisor)) {
        Inst *bias = build_immediate(builder, OP_SHR, log == 1 ? value : sign, bits - log);
        return build_immediate(builder, OP_SAR, build_binary(builder, OP_ADD, value, bias), log);
    }
    uint64_t excess = 0, factor = reciprocal(bits, divisor, &excess);
    while (shift < log && excess > UINT64_C(2) << shift) factor = reciprocal(bits + ++shift, divisor, &excess);
    Inst *quotient = NULL;
    if (bits == 32) {
        Inst *product = build_immediate(builder, OP_MUL, build_resize(builder, IR_I64, value, true), (int64_t)factor);
        quotient = build_resize(builder, IR_I32, build_immediate(builder, OP_SAR, product, 32 + shift), true);
    } else {
        quotient = build_immediate(builder, OP_MULHI, value, (int64_t)factor);
        if ((int64_t)factor < 0) quotient = build_binary(builder, OP_ADD, quotient, value);
        quotient = build_immediate(builder, OP_SAR, quotient, shift);
    }
    return build_binary(builder, OP_SUB, quotient, sign);
}

// With no remainder, dividing by an odd number is multiplying by its inverse modulo 2^64, which Newton's method finds.
static Inst *exact_quotient(Builder *builder, Inst *value, int64_t divisor) {
    int shift = __builtin_ctzll((uint64_t)divisor);
    uint64_t odd = (uint64_t)(divisor >> shift), inverse = odd;
    while (odd * inverse != 1) inverse *= 2 - odd * inverse;
    return build_immediate(builder, OP_MUL, build_immediate(builder, OP_SAR, value, shift), (int64_t)inverse);
}

static Inst *constant_quotient(Builder *builder, const Inst *inst, bool for_size) {
    Inst *value = arg(inst, 0), *divisor = arg(inst, 1);
    if (divisor->op != OP_CONST || divisor->integer == 0) return NULL;
    if (inst->op == OP_DIV && inst->flags & INST_EXACT) return exact_quotient(builder, value, divisor->integer);
    if (for_size) return NULL;
    if (inst->op == OP_UDIV || inst->op == OP_UREM) return unsigned_quotient(builder, value, unsigned_value(divisor));
    uint64_t magnitude = divisor->integer < 0 ? -(uint64_t)divisor->integer : (uint64_t)divisor->integer;
    if (magnitude == 1) return NULL;
    Inst *quotient = signed_quotient(builder, value, magnitude);
    return divisor->integer < 0 ? build_unary(builder, OP_NEG, quotient) : quotient;
}

// The machine gives a quotient and its remainder at once, if the remainder comes just after the division.
static bool pair_with_division(Inst *remainder) {
    enum { FURTHEST = 24 };
    Op op = remainder->op == OP_REM ? OP_DIV : OP_UDIV;
    for (int forward = 0; forward < 2; forward++) {
        Inst *other = remainder;
        for (uint32_t steps = 0; steps < FURTHEST && (other = forward ? other->next : other->prev); steps++) {
            if (other->op != op || arg(other, 0) != arg(remainder, 0) || arg(other, 1) != arg(remainder, 1)) continue;
            if (other->next == remainder) return false;
            move_inst(forward ? other : remainder, remainder->block, forward ? remainder : other->next);
            return true;
        }
    }
    return false;
}

bool expand_divisions(Function *fn, PassContext *context) {
    bool changed = false;
    for_each_block(block, fn) {
        for (Inst *inst = block->first, *next; inst; inst = next) {
            next = inst->next;
            if (!op_has(inst->op, IS_DIVISION)) continue;
            Builder builder = builder_before(fn, inst);
            bool is_remainder = inst->op == OP_REM || inst->op == OP_UREM;
            Inst *result = constant_quotient(&builder, inst, is_for_size(context));
            if (!result && is_remainder && pair_with_division(inst)) {
                changed = true;
                if (next->next == inst) next = inst->next;
            }
            if (!result) continue;
            if (is_remainder)
                result =
                    build_binary(&builder, OP_SUB, arg(inst, 0), build_binary(&builder, OP_MUL, result, arg(inst, 1)));
            replace_inst(inst, result);
            changed = true;
        }
    }
    return changed;
}
