// Portable C reads and swaps words one byte at a time:
//
//     p[0] | p[1] << 8 | p[2] << 16 | p[3] << 24      =>      load i32 p
//     x >> 24 | (x >> 8 & 0xff00) | ...               =>      bswap x
//
// Each byte of the result is traced to its source. If they line up, forwards or backwards, one instruction will do.
#include "passes/scalar/simplify.h"

enum { DEEPEST = 16, LONGEST_WAY_BACK = 64 };

// Where no bit can be set in both operands, `+` and `^` are `|`.
static bool acts_as_or(const Inst *value) {
    return value->op == OP_OR || ((value->op == OP_ADD || value->op == OP_XOR) &&
                                  !(possible_ones(arg(value, 0)) & possible_ones(arg(value, 1))));
}

static ByteSource trace_within(Inst *value, int64_t index, unsigned depth) {
    const ByteSource zero = {0}, itself = {value, index};
    int64_t constant = 0;
    if (index < 0 || index >= ir_size(value->type)) return zero;
    if (depth == DEEPEST) return itself;
    if (value->op == OP_ZEXT || value->op == OP_TRUNC) return trace_within(arg(value, 0), index, depth + 1);
    if (has_constant(value, OP_AND, &constant)) {
        uint8_t mask = (uint8_t)(constant >> 8 * index);
        return mask == 0 ? zero : mask == UINT8_MAX ? trace_within(arg(value, 0), index, depth + 1) : itself;
    }
    if (has_constant(value, OP_SHL, &constant) || has_constant(value, OP_SHR, &constant)) {
        if (constant % 8 || (uint64_t)constant >= ir_bits(value->type)) return itself;
        return trace_within(arg(value, 0), index + (value->op == OP_SHL ? -constant : constant) / 8, depth + 1);
    }
    if (has_constant(value, OP_SAR, &constant) && constant % 8 == 0 &&
        (uint64_t)constant / 8 + (uint64_t)index < ir_size(value->type))
        return trace_within(arg(value, 0), index + constant / 8, depth + 1);
    if (value->op == OP_BSWAP) return trace_within(arg(value, 0), ir_size(value->type) - 1 - index, depth + 1);
    if ((depth && !is_used_once(value)) || !acts_as_or(value)) return itself;
    uint64_t byte = UINT64_C(0xff) << 8 * index;
    bool in_left = possible_ones(arg(value, 0)) & byte, in_right = possible_ones(arg(value, 1)) & byte;
    if (in_left && in_right) {
        // Known bits do not look deep enough for a long chain, whose right operands are the simple ones.
        return trace_within(arg(value, 0), index, depth + 1).value ? itself
                                                                   : trace_within(arg(value, 1), index, depth + 1);
    }
    return in_left || in_right ? trace_within(arg(value, in_right), index, depth + 1) : zero;
}

ByteSource trace_byte(Inst *value, int64_t index) { return trace_within(value, index, 0); }

// Turns a byte of a load into a byte at some distance from a pointer.
static ByteSource in_memory(ByteSource source) {
    Inst *address = arg(source.value, 0);
    int64_t offset = 0;
    if (has_constant(address, OP_OFFSET, &offset)) address = arg(address, 0);
    return (ByteSource){address, wrapping_add(offset, source.index)};
}

// The last of the loads, if they are all in the instruction's block with no write to memory among them.
static Inst *last_of_loads(const Inst *inst, const ByteSource *sources, uint32_t count) {
    Inst *last = NULL, *at = inst->prev;
    uint32_t missing = (uint32_t)low_mask(count);
    for (uint32_t steps = 0; missing && at && steps < LONGEST_WAY_BACK; steps++, at = at->prev) {
        if (last && op_has(at->op, WRITES_MEMORY)) return NULL;
        for (uint32_t i = 0; i < count; i++) {
            if (sources[i].value != at) continue;
            missing &= ~(1U << i);
            if (!last) last = at;
        }
    }
    return missing ? NULL : last;
}

// 1 if the sources are consecutive bytes of one thing, -1 if they are so in reverse, and else 0.
static int direction_of(const ByteSource *sources, uint32_t count) {
    int direction = sources[1].index > sources[0].index ? 1 : -1;
    for (uint32_t i = 1; i < count; i++)
        if (sources[i].value != sources[0].value || sources[i].index != wrapping_add(sources[i - 1].index, direction))
            return 0;
    return direction;
}

// The value's bytes, in that direction, zero-extended to the type.
static Inst *arranged(Simplifier *simplifier, Inst *value, int direction, IrType type) {
    if (direction > 0) return simplified_resize(simplifier, type, value, false);
    if (value->type != IR_I16)
        return simplified_resize(simplifier, type, simplified_unary(simplifier, OP_BSWAP, value->type, value), false);
    Inst *wide = simplified_unary(simplifier, OP_BSWAP, IR_I32, simplified_resize(simplifier, IR_I32, value, false));
    return simplified_resize(simplifier, type, simplified_immediate(simplifier, OP_SHR, wide, 16), false);
}

Inst *bytes_of_one_value(Simplifier *simplifier, const ByteSource *sources, uint32_t count, IrType type) {
    int direction = sources[0].value ? direction_of(sources, count) : 0;
    if (!direction || sources[direction > 0 ? 0 : count - 1].index != 0) return NULL;
    Inst *value = simplified_resize(simplifier, ir_integer_type(count), sources[0].value, false);
    return arranged(simplifier, value, direction, type);
}

// A quick test, since every sum comes this way.
static bool may_join_bytes(const Inst *inst) {
    int64_t count = 0;
    for_each_arg(value, inst)
        if (has_constant(value, OP_SHL, &count) && count % 8 == 0) return true;
    return arg(inst, 0)->op == inst->op && (inst->op == OP_OR || arg(inst, 1)->op == OP_ZEXT);
}

Inst *combine_bytes(Simplifier *simplifier, Inst *inst) {
    ByteSource sources[8], places[8];
    uint32_t count = 0;
    bool all_loaded = true;
    if (!may_join_bytes(inst)) return NULL;
    for (uint32_t i = 0; i < ir_size(inst->type); i++) {
        ByteSource source = trace_byte(inst, i);
        if (source.value == inst || (source.value && count < i)) return NULL;
        if (!source.value) continue;
        sources[count++] = source;
        all_loaded &= is_plain(source.value, OP_LOAD);
    }
    if (count < 2 || !is_power_of_two(count)) return NULL;
    IrType type = ir_integer_type(count);

    Inst *whole = bytes_of_one_value(simplifier, sources, count, inst->type);
    if (whole || !all_loaded) return whole;
    for (uint32_t i = 0; i < count; i++) places[i] = in_memory(sources[i]);
    int direction = direction_of(places, count);
    Inst *last = direction ? last_of_loads(inst, sources, count) : NULL;
    if (!last) return NULL;
    Builder there = builder_before(simplifier->builder.fn, last);
    ByteSource lowest = places[direction > 0 ? 0 : count - 1];
    Inst *value = build_load(&there, type, build_offset(&there, lowest.value, lowest.index), (AliasTag){0});
    return arranged(simplifier, value, direction, inst->type);
}
