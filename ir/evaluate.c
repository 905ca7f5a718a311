// The evaluator: what each scalar operation computes. Where C leaves the answer open, it is the one that x86-64 gives.
#include "ir/evaluate.h"

#include <fenv.h>
#include <math.h>

// ---- Integers

bool compare_integers(Op op, int64_t left, int64_t right) {
    // Sign extension keeps the unsigned order too.
    int order = is_unsigned_compare(op) ? THREE_WAY((uint64_t)left, (uint64_t)right) : THREE_WAY(left, right);
    return comparisons[op].holds[order + 1];
}

static uint64_t unsigned_high_product(uint64_t a, uint64_t b) {
    uint64_t a_low = (uint32_t)a, a_high = a >> 32, b_low = (uint32_t)b, b_high = b >> 32;
    uint64_t middle = a_high * b_low + (a_low * b_low >> 32);
    return a_high * b_high + (middle >> 32) + ((a_low * b_high + (uint32_t)middle) >> 32);
}

static bool evaluate_integer(Op op, unsigned bits, int64_t x, int64_t y, uint64_t *result) {
    uint64_t a = (uint64_t)x & low_mask(bits), b = (uint64_t)y & low_mask(bits), count = b & (bits - 1);
    bool overflows = y == -1 && a == UINT64_C(1) << (bits - 1);
    if (op_has(op, MAY_TRAP) && (b == 0 || (overflows && (op == OP_DIV || op == OP_REM)))) return false;
    switch (op) {
    case OP_ADD:
    case OP_OFFSET: *result = a + b; break;
    case OP_SUB: *result = a - b; break;
    case OP_MUL: *result = a * b; break;
    case OP_UMULHI: *result = bits == 32 ? a * b >> 32 : unsigned_high_product(a, b); break;
    case OP_MULHI:
        *result =
            bits == 32 ? (uint64_t)(x * y >> 32) : unsigned_high_product(a, b) - (x < 0 ? b : 0) - (y < 0 ? a : 0);
        break;
    case OP_DIV: *result = (uint64_t)(x / y); break;
    case OP_UDIV: *result = a / b; break;
    case OP_REM: *result = (uint64_t)(x % y); break;
    case OP_UREM: *result = a % b; break;
    case OP_AND: *result = a & b; break;
    case OP_OR: *result = a | b; break;
    case OP_XOR: *result = a ^ b; break;
    case OP_SHL: *result = a << count; break;
    case OP_SHR: *result = a >> count; break;
    case OP_SAR: *result = (uint64_t)(x >> count); break;
    case OP_ROTL: *result = a << count | a >> (-count & (bits - 1)); break;
    case OP_NEG: *result = -a; break;
    case OP_NOT: *result = ~a; break;
    case OP_CLZ: *result = a ? bits - 1 - floor_log2(a) : bits; break;
    case OP_CTZ: *result = a ? (unsigned)__builtin_ctzll(a) : bits; break;
    case OP_POPCOUNT: *result = (unsigned)__builtin_popcountll(a); break;
    case OP_BSWAP: *result = __builtin_bswap64(a) >> (64 - bits); break;
    case OP_PIN:
    case OP_ZEXT: *result = a; break;
    case OP_SEXT:
    case OP_TRUNC: *result = (uint64_t)x; break;
    default: *result = compare_integers(op, x, y);
    }
    return true;
}

// ---- Floating point
//
// An operation raises in this process the exceptions that it would on the machine, so an interpreted program can test
// them. Operands are volatile so that no compiler of this file works out more than the one case that is asked for.

typedef union {
    IrValue value;
    float f32;
    double f64;
    long double f80;
} Number;

long double number_of(IrType type, IrValue value) {
    volatile Number number = {value};
    return type == IR_F32 ? number.f32 : type == IR_F64 ? number.f64 : number.f80;
}

IrValue value_from_number(IrType type, volatile long double number) {
    Number result = {{0}};
    if (type == IR_F32) result.f32 = (float)number;
    if (type == IR_F64) result.f64 = (double)number;
    if (type == IR_F80) result.f80 = number;
    return value_from_bits(type, (uint64_t)result.value.low, result.value.high);
}

bool fits_integer(Op op, IrType type, long double number) {
    long double half = (long double)(UINT64_C(1) << (ir_bits(type) - 1));
    return op == OP_FTOI ? fabsl(number) < half : number > -1 && number < 2 * half;
}

// A signed conversion that does not fit gives the least integer. An unsigned one is made of a signed one of 64 bits.
static uint64_t convert_to_integer(Op op, IrType type, long double number) {
    if (fits_integer(op, type, number)) {
        volatile long double low_part = number - (number >= 0x1p63L ? 0x1p63L : 0);
        return (uint64_t)(int64_t)low_part | (uint64_t)(number >= 0x1p63L) << 63;
    }
    feraiseexcept(FE_INVALID);
    return op == OP_FTOI ? UINT64_C(1) << (ir_bits(type) - 1) : convert_to_integer(OP_FTOI, IR_I64, number);
}

// These two touch only the sign bit, even of a NaN.
static IrValue change_sign(Op op, IrType type, IrValue value) {
    uint64_t *word = type == IR_F80 ? &value.high : (uint64_t *)&value.low;
    uint64_t sign = type == IR_F80 ? F80_SIGN : UINT64_C(1) << (ir_bits(type) - 1);
    *word = op == OP_FNEG ? *word ^ sign : *word & ~sign;
    return value;
}

// Each type computes in its own precision: rounding twice could give another answer.
#define ARITHMETIC(op, a, b) \
    ((op) == OP_FADD ? (a) + (b) : (op) == OP_FSUB ? (a) - (b) : (op) == OP_FMUL ? (a) * (b) : (a) / (b))

static IrValue evaluate_float(Op op, IrType type, volatile long double a, volatile long double b) {
    switch (op) {
    case OP_FEQ: return (IrValue){a == b, 0};
    case OP_FNE: return (IrValue){a != b, 0};
    case OP_FLT: return (IrValue){a < b, 0};
    case OP_FGE: return (IrValue){a >= b, 0};
    case OP_FGT: return (IrValue){a > b, 0};
    case OP_FLE: return (IrValue){a <= b, 0};
    case OP_FTOI:
    case OP_FTOU: return value_from_bits(type, convert_to_integer(op, type, a), 0);
    case OP_FCONVERT: return value_from_number(type, a);
    case OP_FSQRT:
        if (isless(a, 0)) { // libm would set errno
            feraiseexcept(FE_INVALID);
            return value_from_number(type, -NAN);
        }
        return value_from_number(type, type == IR_F32 ? sqrtf((float)a) : type == IR_F64 ? sqrt((double)a) : sqrtl(a));
    default:
        return value_from_number(type, type == IR_F32   ? ARITHMETIC(op, (float)a, (float)b)
                                       : type == IR_F64 ? ARITHMETIC(op, (double)a, (double)b)
                                                        : ARITHMETIC(op, a, b));
    }
}

static double whole_number(volatile double number, Rounding rounding) {
    switch (rounding) {
    case ROUND_DOWN: return floor(number);
    case ROUND_UP: return ceil(number);
    case ROUND_TO_ZERO: return trunc(number);
    case ROUND_NEARBY: return nearbyint(number);
    default: return rint(number);
    }
}

IrValue evaluate_fma(IrType type, IrValue first, IrValue second, IrValue third) {
    volatile Number a = {first}, b = {second}, c = {third};
    return value_from_number(type, type == IR_F32 ? fmaf(a.f32, b.f32, c.f32) : fma(a.f64, b.f64, c.f64));
}

bool is_exceptional(Op op, IrType type, IrType from, IrValue left, IrValue right, IrValue result) {
    if (!op_has(op, MAY_RAISE) || !ir_is_float(from)) return false;
    long double a = number_of(from, left), b = number_of(from, right);
    if (is_float_compare(op)) return isunordered(a, b);
    if (ir_is_integer(type)) return !fits_integer(op, type, a);
    long double number = number_of(type, result);
    return isnan(number) ? !isunordered(a, b) : isinf(number) && isfinite(a) && isfinite(b);
}

// ---- Any operation

bool evaluate_operation(Op op, IrType type, IrType from, IrValue left, IrValue right, IrValue *result) {
    uint64_t bits = (uint64_t)left.low;
    if (op_info[op].operand_count > 2) return false;
    if (ir_is_integer(from) && ir_is_integer(type)) {
        if (!evaluate_integer(op, ir_bits(from), left.low, right.low, &bits)) return false;
        *result = value_from_bits(type, bits, 0);
    } else if (op == OP_BITCAST || op == OP_VECTOR || op == OP_SCALAR) {
        *result = value_from_bits(type, bits & low_mask(ir_bits(from)), 0);
    } else if (op == OP_ITOF || op == OP_UTOF) {
        *result = value_from_number(type, op == OP_ITOF ? (long double)left.low
                                                        : (long double)(bits & low_mask(ir_bits(from))));
    } else if (op == OP_FNEG || op == OP_FABS) {
        *result = change_sign(op, type, left);
    } else if (is_vector_op(op)) {
        *result = evaluate_vector(op, type, (WideValue[]){{{left}}, {{right}}}).halves[0];
    } else if (op == OP_FROUND) {
        *result = value_from_number(type, whole_number((double)number_of(type, left), (Rounding)right.low));
    } else {
        *result = evaluate_float(op, type, number_of(from, left), number_of(from, right));
    }
    return true;
}
