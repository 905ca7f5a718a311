// Known bits: which bits of an integer are surely zero, judging by the few instructions that compute it.
#include "ir/fold.h"

enum { DEEPEST = 5, MOST_PHI_OPERANDS = 4 };

static uint64_t ones_of(const Inst *value, unsigned depth);

static unsigned trailing_zeros(uint64_t ones) { return ones ? (unsigned)__builtin_ctzll(ones) : 64; }
static unsigned length_of(uint64_t ones) { return ones ? floor_log2(ones) + 1 : 0; }
static uint64_t bits_between(unsigned low, unsigned high) { return low_mask(high) & ~low_mask(low); }

// A counter that only goes up, without overflow, is never negative if its start is not.
static uint64_t ones_of_phi(const Inst *phi, unsigned depth, uint64_t all) {
    if (phi->arg_count > MOST_PHI_OPERANDS) return all;
    uint64_t ones = 0;
    for_each_arg(value, phi) {
        bool counts_up = value->op == OP_ADD && value->flags & INST_NO_WRAP && arg(value, 0) == phi &&
                         arg(value, 1)->op == OP_CONST && arg(value, 1)->integer > 0;
        ones |= counts_up ? all >> 1 : ones_of(value, MAX(depth + 1, DEEPEST - 2));
        if (ones == all) break;
    }
    return ones;
}

static uint64_t ones_of_binary(const Inst *value, unsigned depth, uint64_t all) {
    unsigned bits = ir_bits(value->type);
    uint64_t a = ones_of(arg(value, 0), depth + 1), b = ones_of(arg(value, 1), depth + 1), sign = all ^ all >> 1;
    bool is_known_count = arg(value, 1)->op == OP_CONST;
    unsigned count = (unsigned)b & (bits - 1);
    uint64_t signs = (value->op == OP_SHL ? a : a | b) & sign;
    uint64_t unless_overflow = value->flags & INST_NO_WRAP && !signs ? ~sign : all;
    switch (value->op) {
    case OP_AND: return a & b;
    case OP_OR:
    case OP_XOR: return a | b;
    case OP_ADD: return (a & b ? bits_between(trailing_zeros(a | b), length_of(a | b) + 1) : a | b) & unless_overflow;
    case OP_MUL:
        return bits_between(trailing_zeros(a) + trailing_zeros(b), length_of(a) + length_of(b)) & unless_overflow;
    case OP_SHL: return (is_known_count ? a << count : ~low_mask(trailing_zeros(a))) & unless_overflow;
    case OP_SAR:
        if (a & sign) return all;
        // fall through
    case OP_SHR: return is_known_count ? a >> count : low_mask(length_of(a));
    case OP_UDIV: return low_mask(length_of(is_known_count && b ? a / b : a));
    case OP_UREM: return low_mask(MIN(length_of(a), length_of(is_known_count ? b - 1 : b)));
    default: return all;
    }
}

static uint64_t ones_of(const Inst *value, unsigned depth) {
    uint64_t all = low_mask(ir_bits(value->type));
    if (value->op == OP_CONST) return (uint64_t)value->integer & all;
    if (is_compare(value->op)) return 1;
    if (depth >= DEEPEST) return value->op == OP_ZEXT ? low_mask(ir_bits(arg(value, 0)->type)) : all;
    switch (value->op) {
    case OP_ZEXT:
    case OP_TRUNC: return ones_of(arg(value, 0), depth + 1) & all;
    case OP_SEXT: return (uint64_t)sign_extend(ones_of(arg(value, 0), depth + 1), ir_bits(arg(value, 0)->type)) & all;
    case OP_POPCOUNT: return 2 * (uint64_t)ir_bits(value->type) - 1;
    case OP_SELECT: return ones_of(arg(value, 1), depth + 1) | ones_of(arg(value, 2), depth + 1);
    case OP_PHI: return ones_of_phi(value, depth, all);
    case OP_SUB:
    case OP_OFFSET: return all;
    default: return op_info[value->op].shape == SHAPE_INT_BINARY ? ones_of_binary(value, depth, all) & all : all;
    }
}

uint64_t possible_ones(const Inst *value) { return ones_of(value, 0); }

static unsigned signed_bits_of(const Inst *value, unsigned depth) {
    if (value->op == OP_CONST) return length_of((uint64_t)(value->integer < 0 ? ~value->integer : value->integer)) + 1;
    unsigned bits = MIN(length_of(possible_ones(value)) + 1, ir_bits(value->type));
    bool is_select = value->op == OP_SELECT, is_sum = value->op == OP_ADD || value->op == OP_SUB || value->op == OP_NEG;
    if (!depth || !(is_select || is_sum || value->op == OP_MUL || value->op == OP_SEXT)) return bits;
    unsigned a = signed_bits_of(arg(value, is_select), depth - 1);
    unsigned b = value->arg_count > 1 ? signed_bits_of(arg(value, is_select + 1U), depth - 1) : 0;
    return MIN(bits, value->op == OP_MUL ? a + b : MAX(a, b) + is_sum);
}

unsigned signed_bits(const Inst *value) { return signed_bits_of(value, DEEPEST - 1); }

bool is_real_address(const Inst *value) {
    if (value->op == OP_GLOBAL)
        return !symbol_has(value->symbol, SYMBOL_WEAK) && value->offset >= 0 && fits_int32(value->offset);
    if (value->op == OP_OFFSET && arg(value, 0)->op == OP_SLOT && arg(value, 1)->op == OP_CONST)
        return (uint64_t)arg(value, 1)->integer <= arg(value, 0)->size;
    return value->op == OP_SLOT;
}
