// What can be known about a value without running the program.
#pragma once

#include "ir/ir.h"

// The result of a pure unary, binary or converting operation on constants; `right` is null where there is none.
// Null if it would trap, would give a NaN, or would raise "invalid", "divide by zero" or "overflow".
Inst *fold_operation(Function *fn, Op op, IrType type, const Inst *left, const Inst *right);
// evaluate_operation for an instruction, on these values of its operands. It heeds the flag `quiet`.
bool evaluate_inst(const Inst *inst, IrValue left, IrValue right, IrValue *result);
// The successor that a br or a switch takes on this value.
uint32_t successor_for(const Inst *terminator, int64_t value);
// The value that a load finds in a read-only variable, or null if that is not known.
Inst *fold_load(Function *fn, IrType type, const Inst *global);

// The bits of an integer that may be 1. It looks only a few instructions deep.
uint64_t possible_ones(const Inst *value);
static inline bool is_non_negative(const Inst *value) { return !(possible_ones(value) >> (ir_bits(value->type) - 1)); }
// How many bits are enough to hold it as a signed number.
unsigned signed_bits(const Inst *value);
// Whether it is a sign extension, or a zero extension that gives the same.
static inline bool extends_sign(const Inst *value) {
    return value->op == OP_SEXT ||
           (value->op == OP_ZEXT && (value->flags & INST_NO_WRAP || is_non_negative(arg(value, 0))));
}
// The float whose bits fill the low half of a word, with zeros above; or null.
static inline Inst *widened_float(const Inst *word) {
    return word->op == OP_ZEXT && arg(word, 0)->op == OP_BITCAST ? arg(arg(word, 0), 0) : NULL;
}
// Whether it is the address of something that surely exists.
bool is_real_address(const Inst *value);
