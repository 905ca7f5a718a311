// Algebraic simplification: what its files share.
//
// A rule looks at one instruction. It returns null if it does not apply, the instruction itself after
// changing it in place, or another value to take its place.
#pragma once

#include "ir/fold.h"
#include "passes/passes.h"

typedef struct {
    Builder builder; // just before the instruction in hand
    uint32_t depth;  // of rules within rules
} Simplifier;

// Each of these makes an instruction and simplifies it at once.
Inst *simplified_unary(Simplifier *simplifier, Op op, IrType type, Inst *value);
Inst *simplified_binary(Simplifier *simplifier, Op op, Inst *left, Inst *right);
Inst *simplified_immediate(Simplifier *simplifier, Op op, Inst *left, int64_t right);
Inst *simplified_resize(Simplifier *simplifier, IrType type, Inst *value, bool is_signed);

static inline Inst *constant_like(const Simplifier *simplifier, const Inst *model, int64_t value) {
    return int_constant(simplifier->builder.fn, model->type, value);
}
// Changes an instruction in place, dropping its flags.
Inst *rewrite(Inst *inst, Op op, Inst *left, Inst *right);
// The same, with a constant of the left operand's type on the right.
Inst *rewrite_immediate(Simplifier *simplifier, Inst *inst, Op op, Inst *left, int64_t right);
// The same, for a rewriting after which some flags are still true.
Inst *rewrite_with_flags(Inst *inst, Op op, Inst *left, Inst *right, uint16_t flags);

// Whether `value` is `something op constant`; if so, gives the constant.
static inline bool has_constant(const Inst *value, Op op, int64_t *constant) {
    if (value->op != op || arg(value, 1)->op != OP_CONST) return false;
    *constant = arg(value, 1)->integer;
    return true;
}
static inline bool is_extension(const Inst *value) { return value->op == OP_ZEXT || value->op == OP_SEXT; }
static inline bool is_used_once(const Inst *value) { return value->use_count <= 1; }
static inline int64_t wrapping_add(int64_t a, int64_t b) { return (int64_t)((uint64_t)a + (uint64_t)b); }
static inline int64_t wrapping_subtract(int64_t a, int64_t b) { return (int64_t)((uint64_t)a - (uint64_t)b); }
static inline int64_t wrapping_multiply(int64_t a, int64_t b) { return (int64_t)((uint64_t)a * (uint64_t)b); }

// Whether a floating value is that of an f32: a constant that fits in one, or one that has been widened.
bool is_exactly_float(const Inst *value);

Inst *simplify_arithmetic(Simplifier *simplifier, Inst *inst); // add sub mul div rem offset neg, and floats
Inst *simplify_bitwise(Simplifier *simplifier, Inst *inst);    // and or xor not, shifts, conversions
Inst *simplify_compare(Simplifier *simplifier, Inst *inst);
Inst *simplify_select(Simplifier *simplifier, Inst *inst);

// Byte `index` of `value`; zero if `value` is null.
typedef struct {
    Inst *value;
    int64_t index;
} ByteSource;

// Where a byte of an integer comes from, through shifts, masks and conversions.
ByteSource trace_byte(Inst *value, int64_t index);
// If 2, 4 or 8 bytes are the low ones of one value, in order or in reverse: those bytes, zero-extended to the type.
// Else null.
Inst *bytes_of_one_value(Simplifier *simplifier, const ByteSource *sources, uint32_t count, IrType type);
// Recognizes an `or`, a sum or an `xor` of shifted bytes as a byte swap, or as one wide load.
Inst *combine_bytes(Simplifier *simplifier, Inst *inst);
