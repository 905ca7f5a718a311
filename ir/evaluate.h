// The meaning of each pure operation, on plain values. The front end, the folder and the interpreter all ask here.
#pragma once

#include "ir/opcodes.h"

// A value of any type, kept as a constant is: an integer sign-extended, and a float's bits zero-extended.
typedef struct {
    int64_t low;
    uint64_t high; // sign and exponent of an f80; the upper half of a vector of 16 bytes
} IrValue;
enum { F80_SIGN = 0x8000 }; // in `high`

// The value of a type with this representation. Bits beyond the type's width are ignored.
static inline IrValue value_from_bits(IrType type, uint64_t low, uint64_t high) {
    if (ir_is_integer(type)) return (IrValue){sign_extend(low, ir_bits(type)), 0};
    if (type == IR_F32) low = (uint32_t)low;
    return (IrValue){(int64_t)low, ir_is_vector(type) ? high : type == IR_F80 ? (uint16_t)high : 0};
}

// Between a floating value and the number that it stands for.
long double number_of(IrType type, IrValue value);
IrValue value_from_number(IrType type, long double number);

// A unary, binary or converting operation, as the machine does it. `from` is the type of `left`, and `type` that of
// the result. False if it traps, or if it has a third operand.
bool evaluate_operation(Op op, IrType type, IrType from, IrValue left, IrValue right, IrValue *result);
// The same for `fma`.
IrValue evaluate_fma(IrType type, IrValue first, IrValue second, IrValue third);

// A value that may be a vector of 32 bytes. Any other is in the first half, and the second is zero.
typedef struct {
    IrValue halves[2];
} WideValue;

// An operation whose operands and result are vectors.
WideValue evaluate_vector(Op op, IrType type, const WideValue *operands);
// Whether a scalar operation with this result has raised "invalid", "divide by zero" or "overflow". A program may be
// out to do just that, so it is best not folded.
bool is_exceptional(Op op, IrType type, IrType from, IrValue left, IrValue right, IrValue result);

// An integer comparison of two sign-extended constants of one type.
bool compare_integers(Op op, int64_t left, int64_t right);
// Whether ftoi or ftou has an answer for this number.
bool fits_integer(Op op, IrType type, long double number);
