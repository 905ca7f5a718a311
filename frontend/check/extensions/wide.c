// Numbers that the IR has no type for. Each is written in terms of those that it has:
//
//     _BitInt(5) a, b;     a + b    =>    (_BitInt(5))((int)a + (int)b)        a conversion cuts to the width
//     __int128 a, b;       a / b    =>    __divti3(a, b)                       the rest is in lower/wide.c
//     _Float128 a, b;      a < b    =>    __lttf2(a, b) < 0
//
// The functions are libgcc's. Their names hold gcc's names for the modes of their operands, such as `ti` and `tf`.
#include "frontend/check/extensions.h"

enum { ONLY_COMPUTES = SYMBOL_NO_READ | SYMBOL_NO_WRITE };

Expr *operate_on_bits(Checker *checker, Op op, CType *type, Expr *left, Expr *right, Location at) {
    CType *carrier = integer_of_size(checker, MAX(left->type->size, sizeof(int)), left->type->is_signed);
    Expr *result = make_operation(checker, op, is_compare(op) ? type : carrier, convert(checker, left, carrier),
                                  right ? convert(checker, right, carrier) : NULL, at);
    return convert(checker, result, type);
}

// ---- Constants

// Returns false for a division by zero. What C leaves undefined folds as it does for narrower types.
static bool compute_integer(Op op, Uint128 a, Uint128 b, Uint128 *result) {
    Int128 x = (Int128)a, y = (Int128)b;
    bool is_shifted_out = b >= WIDEST_INTEGER;
    if (op_has(op, IS_DIVISION) && !b) return false;
    switch (op) {
    case OP_ADD: *result = a + b; break;
    case OP_SUB: *result = a - b; break;
    case OP_MUL: *result = a * b; break;
    case OP_DIV: *result = y == -1 ? -a : (Uint128)(x / y); break;
    case OP_REM: *result = y == -1 ? 0 : (Uint128)(x % y); break;
    case OP_UDIV: *result = a / b; break;
    case OP_UREM: *result = a % b; break;
    case OP_AND: *result = a & b; break;
    case OP_OR: *result = a | b; break;
    case OP_XOR: *result = a ^ b; break;
    case OP_SHL: *result = is_shifted_out ? 0 : a << b; break;
    case OP_SHR: *result = is_shifted_out ? 0 : a >> b; break;
    case OP_SAR: *result = (Uint128)(x >> (is_shifted_out ? WIDEST_INTEGER - 1 : b)); break;
    case OP_NEG: *result = -a; break;
    case OP_NOT: *result = ~a; break;
    default: *result = comparisons[op].holds[1 + (is_unsigned_compare(op) ? THREE_WAY(a, b) : THREE_WAY(x, y))];
    }
    return true;
}

static Float128 compute_real(Op op, Float128 a, Float128 b) {
    switch (op) {
    case OP_FADD: return a + b;
    case OP_FSUB: return a - b;
    case OP_FMUL: return a * b;
    case OP_FDIV: return a / b;
    case OP_FNEG: return -a;
    case OP_FABS: return a < 0 || 1 / a < 0 ? -a : a;
    default: return __builtin_isunordered(a, b) ? op == OP_FNE : comparisons[op].holds[1 + THREE_WAY(a, b)];
    }
}

// Each conversion is the machine's own from one type to the other, so that it rounds once.
#define TO_REAL(checker, type, value, at)                                             \
    ((type)->kind == C_FLOAT     ? make_real(checker, type, (float)(value), at)       \
     : (type)->kind == C_DOUBLE  ? make_real(checker, type, (double)(value), at)      \
     : (type)->kind == C_LDOUBLE ? make_real(checker, type, (long double)(value), at) \
                                 : make_float128(checker, type, (Float128)(value), at))

// Out of range, the result is undefined; this saturates, as gcc does.
static Expr *fold_conversion(Checker *checker, const Expr *operand, CType *type, Location at) {
    if (operand->kind == EXPR_INTEGER) {
        Int128 value = integer_value(operand);
        if (!is_real(type)) return make_integer(checker, type, value, at);
        return operand->type->is_signed ? TO_REAL(checker, type, value, at)
                                        : TO_REAL(checker, type, (Uint128)value, at);
    }
    Float128 value = exact_value(operand);
    if (is_real(type)) return TO_REAL(checker, type, value, at);
    Uint128 largest = largest_value(type);
    Int128 smallest = type->is_signed ? (Int128)~largest : 0;
    if (value < 0) return make_integer(checker, type, value <= (Float128)smallest ? smallest : (Int128)value, at);
    return make_integer(checker, type,
                        (Int128)(value >= (Float128)largest ? largest
                                 : value > 0                ? (Uint128)value
                                                            : 0),
                        at);
}

Expr *fold_wide(Checker *checker, Expr *expr) {
    const Expr *left = expr->left, *right = expr->right;
    if (expr->kind == EXPR_CONVERT) return fold_conversion(checker, left, expr->type, expr->at);
    if (left->kind == EXPR_REAL) {
        Float128 value = compute_real(expr->op, exact_value(left), right ? exact_value(right) : 0);
        return is_compare(expr->op) ? make_integer(checker, expr->type, value != 0, expr->at)
                                    : make_float128(checker, expr->type, value, expr->at);
    }
    Uint128 value;
    if (!compute_integer(expr->op, (Uint128)integer_value(left), right ? (Uint128)integer_value(right) : 0, &value))
        return expr;
    return make_integer(checker, expr->type, (Int128)value, expr->at);
}

// ---- Calls

static const char *mode_of(const CType *type) {
    static const char *const of_reals[] = {"sf", "df", "xf", "tf"};
    return is_real(type) ? of_reals[type->kind - C_FLOAT] : is_wide(type) ? "ti" : "di";
}

// The type in which libgcc takes or gives a number.
static CType *library_type(Checker *checker, CType *type) {
    return is_real(type) ? type : integer_of_size(checker, MAX(type->size, sizeof(long)), type->is_signed);
}

static Expr *emulate_conversion(Checker *checker, Expr *expr) {
    Expr *operand = expr->left;
    if (expr->type->kind == C_BOOL) return convert(checker, use_condition(checker, operand), expr->type);
    if (operand->type->kind == expr->type->kind || (!is_real(operand->type) && !is_real(expr->type))) return expr;
    CType *from = library_type(checker, operand->type), *to = library_type(checker, expr->type);
    const char *verb = !is_real(from)          ? (from->is_signed ? "float" : "floatun")
                       : !is_real(to)          ? (to->is_signed ? "fix" : "fixuns")
                       : to->kind > from->kind ? "extend"
                                               : "trunc";
    const char *name = arena_format(&checker->scratch, "__%s%s%s%s", verb, mode_of(from), mode_of(to),
                                    is_real(from) && is_real(to) ? "2" : "");
    ExprVec arguments = EXPR_LIST(checker, convert(checker, operand, from));
    return convert(checker, call_runtime(checker, name, ONLY_COMPUTES, to, arguments, expr->at), expr->type);
}

// Negation and the absolute value only change the highest bit.
static Expr *change_sign(Checker *checker, const Expr *expr) {
    CType *bits = checker->basic[C_UINT128];
    Uint128 others = largest_value(checker->basic[C_INT128]);
    Expr *mask = make_integer(checker, bits, (Int128)(expr->op == OP_FABS ? others : ~others), expr->at);
    Expr *changed = make_operation(checker, expr->op == OP_FABS ? OP_AND : OP_XOR, bits,
                                   reinterpret(checker, expr->left, bits), mask, expr->at);
    return reinterpret(checker, changed, expr->type);
}

// An unsigned division by a power of two is a shift, and its remainder a mask. Null for any other operation.
static Expr *divide_by_bits(Checker *checker, const Expr *expr) {
    if ((expr->op != OP_UDIV && expr->op != OP_UREM) || !is_number(expr->right)) return NULL;
    Uint128 divisor = (Uint128)integer_value(expr->right), count = 0;
    if (!divisor || divisor & (divisor - 1)) return NULL;
    while (divisor >> count > 1) count++;
    Expr *operand = make_integer(checker, expr->type, (Int128)(expr->op == OP_UDIV ? count : divisor - 1), expr->at);
    return make_operation(checker, expr->op == OP_UDIV ? OP_SHR : OP_AND, expr->type, expr->left, operand, expr->at);
}

// A comparison gives a number that compares with zero as its first operand does with its second.
Expr *emulate(Checker *checker, Expr *expr) {
    static const char *const functions[OP_COUNT] = {
        [OP_DIV] = "__divti3",  [OP_UDIV] = "__udivti3", [OP_REM] = "__modti3",  [OP_UREM] = "__umodti3",
        [OP_FADD] = "__addtf3", [OP_FSUB] = "__subtf3",  [OP_FMUL] = "__multf3", [OP_FDIV] = "__divtf3",
        [OP_FEQ] = "__eqtf2",   [OP_FNE] = "__netf2",    [OP_FLT] = "__lttf2",   [OP_FLE] = "__letf2",
        [OP_FGT] = "__gttf2",   [OP_FGE] = "__getf2"};
    if (expr->kind == EXPR_CONVERT) return emulate_conversion(checker, expr);
    if (expr->op == OP_FNEG || expr->op == OP_FABS) return change_sign(checker, expr);
    Expr *direct = functions[expr->op] ? divide_by_bits(checker, expr) : expr;
    if (direct) return direct;
    Expr *call = call_runtime(checker, functions[expr->op], ONLY_COMPUTES, expr->type,
                              EXPR_LIST(checker, expr->left, expr->right), expr->at);
    if (!is_compare(expr->op)) return call;
    return make_operation(checker, comparisons[expr->op].as_signed, expr->type, call, make_int(checker, 0, expr->at),
                          expr->at);
}

// ---- Overflow

// The exact result is its 128 low bits, and above them a number that is 0 or -1 if it fits in any type at all.
Expr *check_wide_overflow(Checker *checker, Op op, Expr *left, Expr *right, Expr *place, Location at) {
#define BINARY(a, kind, b) make_binary(checker, kind, a, b, at)
    CType *bits = checker->basic[C_UINT128];
    Expr *setup = NULL, *zero = make_int(checker, 0, at), *words[2], *signs[2], *sizes[2], *above;
    for (int i = 0; i < 2; i++) {
        Expr *operand = share_value(checker, i ? right : left, &setup);
        words[i] = convert(checker, operand, bits);
        signs[i] = make_unary(checker, '-', BINARY(operand, '<', zero), at);
        sizes[i] = make_conditional(checker, signs[i], make_unary(checker, '-', words[i], at), words[i], at);
    }
    Expr *low = share_value(checker, make_operation(checker, op, bits, words[0], words[1], at), &setup);
    if (op == OP_ADD) {
        above = BINARY(BINARY(signs[0], '+', signs[1]), '+', BINARY(low, '<', words[0]));
    } else if (op == OP_SUB) {
        above = BINARY(BINARY(signs[0], '-', signs[1]), '-', BINARY(words[0], '<', words[1]));
    } else {
        Expr *divisor = BINARY(sizes[0], '+', make_unary(checker, '!', sizes[0], at));
        Expr *is_huge = BINARY(sizes[1], '>', BINARY(make_integer(checker, bits, -1, at), '/', divisor));
        Expr *sign = make_conditional(checker, low, BINARY(signs[0], '^', signs[1]), zero, at);
        above = make_conditional(checker, is_huge, make_int(checker, 1, at), sign, at);
    }
    Expr *kept = share_value(checker, make_assignment(checker, make_dereference(checker, place, at), low, at), &setup);
    Expr *is_lost = BINARY(BINARY(convert(checker, kept, bits), TOKEN_NOT_EQUAL, low), '|',
                           BINARY(make_unary(checker, '-', BINARY(kept, '<', zero), at), TOKEN_NOT_EQUAL, above));
    return make_comma(checker, setup, is_lost, at);
#undef BINARY
}
