// Rules for masks, shifts and conversions. Most ask which bits of a value can be 1 (`possible_ones`) and which bits
// its user looks at, and drop the operations that make no difference to those:
//
//     (x | 0x100) & 0xff      =>      x & 0xff            x << 8 | x >> 24      =>      rotl x, 8
//     (char)(x & 0xfff)       =>      (char)x             x << 8 >> 8           =>      x & 0xffffff
#include "passes/scalar/simplify.h"

#include "passes/control/conditions.h"

static uint64_t all_ones(const Inst *value) { return low_mask(ir_bits(value->type)); }

// A simpler value that agrees with this one on the wanted bits; or the value itself.
static Inst *for_wanted_bits(Inst *value, uint64_t wanted) {
    int64_t mask = 0;
    if (has_constant(value, OP_AND, &mask) && !(wanted & ~(uint64_t)mask)) return arg(value, 0);
    if (value->op != OP_OR && value->op != OP_XOR) return value;
    if (!(possible_ones(arg(value, 1)) & wanted)) return arg(value, 0);
    return possible_ones(arg(value, 0)) & wanted ? value : arg(value, 1);
}

// In `(x & c | field) & mask`, where the mask keeps the field, the two masks can become one; and so with further
// fields. Returns the masked value, or null.
static Inst *join_masks(Simplifier *simplifier, const Inst *value, uint64_t mask, unsigned depth) {
    int64_t inner = 0;
    if (!is_used_once(value)) return NULL;
    if (has_constant(value, OP_AND, &inner))
        return simplified_immediate(simplifier, OP_AND, arg(value, 0), inner & (int64_t)mask);
    for (uint32_t i = 0; value->op == OP_OR && depth && i < 2; i++) {
        if (possible_ones(arg(value, !i)) & ~mask) continue;
        Inst *masked = join_masks(simplifier, arg(value, i), mask, depth - 1);
        return masked ? simplified_binary(simplifier, OP_OR, masked, arg(value, !i)) : NULL;
    }
    return NULL;
}

static Inst *simplify_mask(Simplifier *simplifier, Inst *inst, Inst *a, Inst *b) {
    uint64_t mask = unsigned_value(b), ones = possible_ones(a);
    int64_t count = 0;
    if (!(ones & mask)) return constant_like(simplifier, inst, 0);
    if (!(ones & ~mask)) return a;
    Inst *simpler = for_wanted_bits(a, mask);
    if (simpler != a) return rewrite(inst, OP_AND, simpler, b);
    if (a->op == OP_SEXT && !(mask & ~all_ones(arg(a, 0))))
        return rewrite(inst, OP_AND, simplified_resize(simplifier, inst->type, arg(a, 0), false), b);
    if (has_constant(a, OP_SAR, &count) && is_used_once(a) &&
        !(mask & ~(all_ones(a) >> (count & (ir_bits(a->type) - 1)))))
        return rewrite(inst, OP_AND, simplified_immediate(simplifier, OP_SHR, arg(a, 0), count), b);
    enum { MOST_FIELDS = 8 };
    return a->op == OP_OR ? join_masks(simplifier, a, mask, MOST_FIELDS) : NULL;
}

// The count without a mask that the shift applies anyway.
static Inst *bare_count(Inst *count, unsigned bits) {
    int64_t mask = 0;
    while (is_extension(count) || (has_constant(count, OP_AND, &mask) && !(~mask & (bits - 1)))) count = arg(count, 0);
    return count;
}

// Whether one count is the width less the other.
static bool are_opposite_counts(Inst *a, Inst *b, unsigned bits) {
    if (a->op == OP_CONST && b->op == OP_CONST) return (wrapping_add(a->integer, b->integer) & (bits - 1)) == 0;
    a = bare_count(a, bits);
    b = bare_count(b, bits);
    if (b->op == OP_SUB && arg(b, 0)->op == OP_CONST && !(arg(b, 0)->integer & (bits - 1)))
        return bare_count(arg(b, 1), bits) == a;
    return b->op == OP_NEG && bare_count(arg(b, 0), bits) == a;
}

static Inst *find_rotation(Inst *inst, Inst *up, Inst *down) {
    if (up->op == OP_SHR) SWAP(up, down);
    if (up->op != OP_SHL || down->op != OP_SHR || arg(up, 0) != arg(down, 0)) return NULL;
    unsigned bits = ir_bits(inst->type);
    // With a count of zero, only `or` gives the value itself.
    if (inst->op != OP_OR && (arg(up, 1)->op != OP_CONST || !(arg(up, 1)->integer & (bits - 1)))) return NULL;
    if (!are_opposite_counts(arg(up, 1), arg(down, 1), bits) && !are_opposite_counts(arg(down, 1), arg(up, 1), bits))
        return NULL;
    return rewrite(inst, OP_ROTL, arg(up, 0), arg(up, 1));
}

// (m & x) | (m & y) is m & (x | y), and (m & x) | (~m & y) is y ^ (m & (x ^ y)); likewise with ^ for |.
static Inst *factor_masks(Simplifier *simplifier, Inst *inst, const Inst *a, const Inst *b) {
    if (a->op != OP_AND || b->op != OP_AND || !is_used_once(a) || !is_used_once(b)) return NULL;
    for (uint32_t i = 0; i < 4; i++) {
        Inst *mask = arg(a, i / 2), *x = arg(a, !(i / 2)), *other_mask = arg(b, i % 2), *y = arg(b, !(i % 2));
        if (mask == other_mask) return rewrite(inst, OP_AND, simplified_binary(simplifier, inst->op, x, y), mask);
        if (mask->op == OP_NOT && arg(mask, 0) == other_mask) {
            SWAP(mask, other_mask);
            SWAP(x, y);
        }
        if (other_mask->op == OP_NOT && arg(other_mask, 0) == mask)
            return rewrite(inst, OP_XOR,
                           simplified_binary(simplifier, OP_AND, simplified_binary(simplifier, OP_XOR, x, y), mask), y);
    }
    return NULL;
}

// Among the fields that are put together in a word, constants move outward, where they meet; and two that are cut from
// one value come together: (x | r & 1) | r & 2 is x | r & 3.
static Inst *gather_fields(Simplifier *simplifier, Inst *inst, Inst *fields, Inst *field) {
    int64_t mask = 0, other_mask = 0;
    if (fields->op != OP_OR || !is_used_once(fields)) return NULL;
    if (arg(fields, 1)->op == OP_CONST)
        return rewrite(inst, OP_OR, simplified_binary(simplifier, OP_OR, arg(fields, 0), field), arg(fields, 1));
    if (!has_constant(field, OP_AND, &mask) || !is_used_once(field)) return NULL;
    for (uint32_t i = 0; i < 2; i++) {
        Inst *other = arg(fields, i);
        if (has_constant(other, OP_AND, &other_mask) && arg(other, 0) == arg(field, 0) && is_used_once(other))
            return rewrite(inst, OP_OR, arg(fields, !i),
                           simplified_immediate(simplifier, OP_AND, arg(field, 0), mask | other_mask));
    }
    return NULL;
}

static Inst *simplify_logic(Simplifier *simplifier, Inst *inst, Inst *a, Inst *b) {
    Op op = inst->op;
    int64_t inner = 0;
    if (a == b) return op == OP_XOR ? constant_like(simplifier, inst, 0) : a;
    if (b->op == OP_CONST) {
        if (has_constant(a, op, &inner))
            return rewrite(inst, op, arg(a, 0), fold_operation(simplifier->builder.fn, op, inst->type, arg(a, 1), b));
        if (op == OP_AND) return simplify_mask(simplifier, inst, a, b);
        if (b->integer == 0) return a;
        if (b->integer == -1) return op == OP_OR ? b : simplified_unary(simplifier, OP_NOT, inst->type, a);
        if (op == OP_XOR && b->integer == 1 && has_negation(a->op))
            return rewrite(inst, negated_compare(a->op), arg(a, 0), arg(a, 1));
        Inst *simpler = op == OP_OR ? for_wanted_bits(a, ~unsigned_value(b) & all_ones(a)) : a;
        return simpler != a ? rewrite(inst, op, simpler, b) : NULL;
    }
    for (uint32_t i = 0; i < 2; i++) {
        Inst *one = arg(inst, i), *other = arg(inst, !i);
        if (!op_has(one->op, IS_LOGIC) || (arg(one, 0) != other && arg(one, 1) != other)) continue;
        if (one->op == op) return op == OP_XOR ? arg(one, arg(one, 0) == other) : one;
        if (op != OP_XOR && one->op != OP_XOR) return other;
    }
    if (is_int_compare(a->op) && is_int_compare(b->op) && op != OP_XOR && is_used_once(a) && is_used_once(b))
        return join_comparisons(&simplifier->builder, op, a, b);
    if (op == OP_AND) return NULL;
    Inst *better = factor_masks(simplifier, inst, a, b);
    if (!better) better = find_rotation(inst, a, b);
    if (!better) better = combine_bytes(simplifier, inst);
    if (better || op != OP_OR) return better;
    better = gather_fields(simplifier, inst, a, b);
    return better ? better : gather_fields(simplifier, inst, b, a);
}

static Inst *simplify_left_shift(Simplifier *simplifier, Inst *inst, Inst *a, Inst *b) {
    int64_t count = b->integer, inner = 0;
    if ((a->op == OP_SHR || a->op == OP_SAR) && arg(a, 1) == b)
        return a->flags & INST_EXACT
                   ? arg(a, 0)
                   : rewrite_immediate(simplifier, inst, OP_AND, arg(a, 0), (int64_t)~low_mask((unsigned)count));
    if (has_constant(a, OP_MUL, &inner) && is_used_once(a) &&
        !(a->flags & inst->flags & INST_NO_WRAP && inst->type == IR_I32))
        return rewrite_immediate(simplifier, inst, OP_MUL, arg(a, 0), (int64_t)((uint64_t)inner << count));
    // A field moves to its new place by one shift, or by none. An index of 64 bits is better scaled by its address.
    int64_t down = 0;
    if (has_constant(a, OP_AND, &inner) && is_used_once(a) && has_constant(arg(a, 0), OP_SHR, &down) &&
        (down == count || (inst->type == IR_I32 && is_used_once(arg(a, 0)) && down > 0 && down < 32))) {
        uint64_t mask = ((uint64_t)inner & all_ones(a) >> down) << count;
        Inst *moved = simplified_immediate(simplifier, down > count ? OP_SHR : OP_SHL, arg(arg(a, 0), 0),
                                           down > count ? down - count : count - down);
        return rewrite_immediate(simplifier, inst, OP_AND, moved, (int64_t)mask);
    }
    Inst *simpler = a->op == OP_AND ? for_wanted_bits(a, all_ones(a) >> count) : a;
    return simpler != a ? rewrite(inst, OP_SHL, simpler, b) : NULL;
}

static Inst *simplify_shift(Simplifier *simplifier, Inst *inst, Inst *a, Inst *b) {
    Op op = inst->op;
    int64_t bits = ir_bits(inst->type), inner = 0;
    if (is_constant(a, 0) || (op == OP_SAR && is_constant(a, -1))) return a;
    if (op == OP_SAR && is_non_negative(a)) return rewrite(inst, OP_SHR, a, b);
    if (has_constant(b, OP_AND, &inner) && !(~inner & (bits - 1))) return rewrite(inst, op, a, arg(b, 0));
    if (b->op != OP_CONST) return NULL;
    int64_t count = b->integer & (bits - 1);
    if (count == 0) return a;
    if (count != b->integer) return rewrite_immediate(simplifier, inst, op, a, count);
    if (op == OP_ROTL) return NULL;
    if (has_constant(a, op, &inner) && (uint64_t)inner < (uint64_t)bits) {
        if (inner + count >= bits && op != OP_SAR) return constant_like(simplifier, inst, 0);
        return rewrite_immediate(simplifier, inst, op, arg(a, 0), MIN(inner + count, bits - 1));
    }
    if (op == OP_SHL) return simplify_left_shift(simplifier, inst, a, b);
    if (op == OP_SHR && has_constant(a, OP_SHL, &inner) && is_used_once(a) && (uint64_t)inner < (uint64_t)count &&
        bits - count <= 8)
        return rewrite_immediate(simplifier, inst, OP_AND,
                                 simplified_immediate(simplifier, OP_SHR, arg(a, 0), count - inner),
                                 (int64_t)(all_ones(a) >> count));
    if (a->op == OP_SHL && arg(a, 1) == b) {
        if (op == OP_SHR)
            return rewrite_immediate(simplifier, inst, OP_AND, arg(a, 0), (int64_t)(all_ones(a) >> count));
        if (a->flags & INST_NO_WRAP) return arg(a, 0);
        if (is_power_of_two((uint64_t)(bits - count)) && bits - count >= 8)
            return simplified_resize(
                simplifier, inst->type,
                simplified_resize(simplifier, ir_integer_type((uint64_t)(bits - count) / 8), arg(a, 0), false), true);
    }
    if (op == OP_SHR && !(possible_ones(a) >> count)) return constant_like(simplifier, inst, 0);
    Inst *simpler = for_wanted_bits(a, all_ones(a) & ~low_mask((unsigned)count));
    return simpler != a ? rewrite(inst, op, simpler, b) : NULL;
}

static bool truncates_freely(const Inst *value, IrType type) {
    return value->op == OP_CONST || (is_extension(value) && arg(value, 0)->type == type);
}

// The low bits of a sum or a mask depend only on the low bits of its operands.
static Inst *simplify_truncate(Simplifier *simplifier, Inst *inst, Inst *a) {
    if (is_extension(a) || a->op == OP_TRUNC)
        return simplified_resize(simplifier, inst->type, arg(a, 0), a->op == OP_SEXT);
    Inst *simpler = for_wanted_bits(a, all_ones(inst));
    if (simpler != a) return rewrite(inst, OP_TRUNC, simpler, NULL);
    if (!is_used_once(a)) return NULL;
    if ((a->op == OP_NEG || a->op == OP_NOT) && truncates_freely(arg(a, 0), inst->type))
        return simplified_unary(simplifier, a->op, inst->type,
                                simplified_resize(simplifier, inst->type, arg(a, 0), false));
    bool narrows = op_has(a->op, IS_MODULAR);
    if (!narrows && a->op != OP_SHL) return NULL;
    for (uint32_t i = 0; i <= narrows; i++) {
        simpler = for_wanted_bits(arg(a, i), all_ones(inst));
        if (simpler == arg(a, i)) continue;
        return rewrite(inst, OP_TRUNC,
                       simplified_binary(simplifier, a->op, i ? arg(a, 0) : simpler, i ? simpler : arg(a, 1)), NULL);
    }
    if (!narrows) return NULL;
    bool left_is_free = truncates_freely(arg(a, 0), inst->type),
         right_is_free = truncates_freely(arg(a, 1), inst->type);
    if (!(left_is_free && arg(a, 0)->op != OP_CONST) && !(right_is_free && arg(a, 1)->op != OP_CONST)) return NULL;
    Inst *left = simplified_resize(simplifier, inst->type, arg(a, 0), false);
    return simplified_binary(simplifier, a->op, left, simplified_resize(simplifier, inst->type, arg(a, 1), false));
}

static Inst *simplify_extend(Simplifier *simplifier, Inst *inst, Inst *a) {
    if (a->op == OP_ZEXT || a->op == inst->op) return rewrite(inst, a->op, arg(a, 0), NULL);
    if (inst->op == OP_SEXT && is_non_negative(a)) return rewrite(inst, OP_ZEXT, a, NULL);
    if (inst->op == OP_SEXT || a->op != OP_TRUNC) return NULL;
    Inst *wide = arg(a, 0);
    if (!(possible_ones(wide) & ~all_ones(a))) return simplified_resize(simplifier, inst->type, wide, false);
    return wide->type == inst->type ? simplified_immediate(simplifier, OP_AND, wide, (int64_t)all_ones(a)) : NULL;
}

bool is_exactly_float(const Inst *value) {
    if (value->op == OP_CONST) return (long double)(float)float_value(value) == float_value(value);
    return value->op == OP_FCONVERT && arg(value, 0)->type == IR_F32;
}

// A double has more than twice a float's precision, so one operation on floats rounds the same through it (Figueroa,
// 1995).
static Inst *simplify_float_conversion(Simplifier *simplifier, Inst *inst, Inst *a) {
    if (a->op == OP_FCONVERT && ir_is_wider(a->type, arg(a, 0)->type))
        return arg(a, 0)->type == inst->type ? arg(a, 0) : rewrite(inst, OP_FCONVERT, arg(a, 0), NULL);
    if (inst->type != IR_F32 || a->type != IR_F64 || !is_float_arithmetic(a->op) || !is_used_once(a)) return NULL;
    for_each_arg(value, a)
        if (!is_exactly_float(value)) return NULL;
    Inst *left = simplified_unary(simplifier, OP_FCONVERT, IR_F32, arg(a, 0));
    if (a->arg_count == 1) return simplified_unary(simplifier, a->op, IR_F32, left);
    return simplified_binary(simplifier, a->op, left, simplified_unary(simplifier, OP_FCONVERT, IR_F32, arg(a, 1)));
}

// A float is loaded as one, even where it is half of a word, as in a struct that is passed by value.
static Inst *simplify_bitcast(Simplifier *simplifier, Inst *inst, Inst *a) {
    bool is_half = a->op == OP_TRUNC;
    Inst *load = is_half ? arg(a, 0) : a;
    int64_t shift = 0;
    if (is_half && has_constant(load, OP_SHR, &shift)) load = arg(load, 0);
    if (!is_plain(load, OP_LOAD) || (!is_half && !is_used_once(load)) || (shift != 0 && shift != 32)) return NULL;
    if (arg(load, 0)->op == OP_SLOT) return NULL;
    Builder there = builder_before(simplifier->builder.fn, load);
    return build_load(&there, inst->type, build_offset(&there, arg(load, 0), shift / 8), load->tag);
}

Inst *simplify_bitwise(Simplifier *simplifier, Inst *inst) {
    Inst *a = arg(inst, 0);
    switch (inst->op) {
    case OP_AND:
    case OP_OR:
    case OP_XOR: return simplify_logic(simplifier, inst, a, arg(inst, 1));
    case OP_TRUNC: return simplify_truncate(simplifier, inst, a);
    case OP_ZEXT:
    case OP_SEXT: return simplify_extend(simplifier, inst, a);
    case OP_UTOF: return is_non_negative(a) ? rewrite(inst, OP_ITOF, a, NULL) : NULL;
    case OP_FCONVERT: return simplify_float_conversion(simplifier, inst, a);
    case OP_BITCAST: return simplify_bitcast(simplifier, inst, a);
    default: return inst->arg_count == 2 ? simplify_shift(simplifier, inst, a, arg(inst, 1)) : NULL;
    }
}
