// Complex numbers (C17 6.3.1.6, 6.3.1.7 and Annex G). An operator is written out on the two parts of each operand:
//
//     z * w    =>    (z.re * w.re - z.im * w.im,  z.re * w.im + z.im * w.re)
//
// A real operand has no imaginary part, which is not the same as a zero: 2 * (1 + inf i) has no NaN in it. Where
// infinities or overflow would spoil the textbook's formula, libgcc's function does the work.
#include "frontend/check/extensions.h"

typedef struct {
    Expr *real, *imaginary; // each may be used many times; the second is null for a real number
} Parts;

// What the pieces of one operation have in common.
typedef struct {
    Checker *checker;
    CType *type; // of a part
    Location at;
    Expr *setup;
} Formula;

static Expr *join_parts(Checker *checker, CType *type, Expr *real, Expr *imaginary) {
    if (has_failed(real) || has_failed(imaginary)) return failed_expr(checker, real->at);
    ExprVec parts = EXPR_LIST(checker, convert(checker, real, type->base), convert(checker, imaginary, type->base));
    return new_list_expr(checker, EXPR_PARTS, type->unqualified, real->at, NULL, parts);
}

Expr *make_complex(Checker *checker, Expr *real, Expr *imaginary) {
    return join_parts(checker, complex_of(checker->arena, imaginary->type), real, imaginary);
}

static Parts split(Formula *formula, Expr *value) {
    Checker *checker = formula->checker;
    if (!is_complex(value->type))
        return (Parts){share_value(checker, convert(checker, value, formula->type), &formula->setup), NULL};
    if (value->kind != EXPR_PARTS) value = share_value(checker, value, &formula->setup);
    Expr *parts[2];
    for (int i = 0; i < 2; i++) {
        parts[i] = convert(checker, value->kind == EXPR_PARTS ? value->arguments[i] : make_part(checker, value, i),
                           formula->type);
        if (value->kind == EXPR_PARTS) parts[i] = share_value(checker, parts[i], &formula->setup);
    }
    return (Parts){parts[0], parts[1]};
}

static Expr *finish(const Formula *formula, Parts result) {
    Checker *checker = formula->checker;
    Expr *value = join_parts(checker, complex_of(checker->arena, formula->type), result.real, result.imaginary);
    return make_comma(checker, formula->setup, value, formula->at);
}

static Expr *binary(const Formula *formula, Expr *left, int kind, Expr *right) {
    CType *type = common_type(formula->checker, left, right);
    Op op = operation_for(kind, type);
    return make_operation(formula->checker, op, is_compare(op) ? formula->checker->basic[C_INT] : type,
                          convert(formula->checker, left, type), convert(formula->checker, right, type), formula->at);
}

static Expr *negated(const Formula *formula, Expr *part) {
    return make_unary(formula->checker, '-', part, formula->at);
}

static Expr *imaginary_or_zero(const Formula *formula, Parts number) {
    if (number.imaginary) return number.imaginary;
    return convert(formula->checker, make_int(formula->checker, 0, formula->at), formula->type);
}

Expr *convert_complex(Checker *checker, Expr *expr, CType *type) {
    if (type->kind == C_BOOL) return convert(checker, use_condition(checker, expr), type);
    if (!is_complex(expr->type)) return join_parts(checker, type, expr, make_int(checker, 0, expr->at));
    Formula formula = {checker, is_complex(type) ? type->base : expr->type->base, expr->at, NULL};
    Parts parts = split(&formula, expr);
    Expr *result = is_complex(type) ? join_parts(checker, type, parts.real, parts.imaginary)
                                    : as_rvalue(checker, parts.real, type);
    return make_comma(checker, formula.setup, result, expr->at);
}

// `~` is GNU's conjugate.
Expr *complex_unary(Checker *checker, int kind, Expr *operand, Location at) {
    Formula formula = {checker, operand->type->base, at, NULL};
    Parts parts = split(&formula, operand);
    if (kind == '-') parts.real = negated(&formula, parts.real);
    if (kind != '+') parts.imaginary = negated(&formula, parts.imaginary);
    return finish(&formula, parts);
}

static Parts product(const Formula *formula, Parts a, Parts b) {
    return (Parts){
        binary(formula, binary(formula, a.real, '*', b.real), '-', binary(formula, a.imaginary, '*', b.imaginary)),
        binary(formula, binary(formula, a.real, '*', b.imaginary), '+', binary(formula, a.imaginary, '*', b.real))};
}

static Parts quotient(const Formula *formula, Parts a, Parts b) {
    Parts conjugate = {b.real, negated(formula, b.imaginary)}, scaled = product(formula, a, conjugate);
    Expr *norm = product(formula, b, conjugate).real;
    return (Parts){binary(formula, scaled.real, '/', norm), binary(formula, scaled.imaginary, '/', norm)};
}

static Expr *call_libgcc(const Formula *formula, int kind, Parts a, Parts b) {
    Checker *checker = formula->checker;
    const char *name =
        arena_format(&checker->scratch, "__%s%cc3", kind == '*' ? "mul" : "div", "sdxt"[formula->type->kind - C_FLOAT]);
    return call_runtime(checker, name, SYMBOL_NO_READ | SYMBOL_NO_WRITE, complex_of(checker->arena, formula->type),
                        EXPR_LIST(checker, a.real, a.imaginary, b.real, b.imaginary), formula->at);
}

static bool is_constant_number(Parts number) { return is_number(number.real) && is_number(number.imaginary); }

// Constants are worked out in the widest type, where the formula neither overflows nor loses digits that matter.
static Parts widened(const Formula *formula, Parts number) {
    CType *widest = formula->checker->basic[C_FLOAT128];
    return (Parts){convert(formula->checker, number.real, widest), convert(formula->checker, number.imaginary, widest)};
}

// A product goes to the library only if its formula gives a NaN.
static Expr *multiply_or_divide(Formula *formula, int kind, Parts a, Parts b) {
    Checker *checker = formula->checker;
    Parts (*by_formula)(const Formula *, Parts, Parts) = kind == '*' ? product : quotient;
    if (!is_real(formula->type) || target_allows(checker->options->target, MATH_FINITE))
        return finish(formula, by_formula(formula, a, b));
    if (is_constant_number(a) && is_constant_number(b)) {
        Parts exact = by_formula(formula, widened(formula, a), widened(formula, b));
        bool is_lost = is_true(binary(formula, exact.real, TOKEN_NOT_EQUAL, exact.real));
        if (!is_lost || checker->in_static_initializer) return finish(formula, exact);
    }
    Expr *careful = call_libgcc(formula, kind, a, b);
    if (kind == '/') return make_comma(checker, formula->setup, careful, formula->at);
    Parts quick = product(formula, a, b);
    quick.real = share_value(checker, quick.real, &formula->setup);
    Expr *is_nan = binary(formula, quick.real, TOKEN_NOT_EQUAL, quick.real);
    if (!is_number(is_nan))
        is_nan = new_expr(checker, EXPR_EXPECT, is_nan->type, formula->at, is_nan, make_int(checker, 0, formula->at));
    Expr *plain = join_parts(checker, careful->type, quick.real, quick.imaginary);
    return make_comma(checker, formula->setup, make_conditional(checker, is_nan, careful, plain, formula->at),
                      formula->at);
}

Expr *complex_binary(Checker *checker, int kind, Expr *left, Expr *right, Location at) {
    bool is_equality_test = kind == TOKEN_EQUAL || kind == TOKEN_NOT_EQUAL;
    if (!is_equality_test && kind != '+' && kind != '-' && kind != '*' && kind != '/') return NULL;
    Formula formula = {checker, common_type(checker, left, right)->base, at, NULL};
    Parts a = split(&formula, left), b = split(&formula, right);
    if (is_equality_test) {
        Expr *upper = binary(&formula, imaginary_or_zero(&formula, a), kind, imaginary_or_zero(&formula, b));
        Expr *both = binary(&formula, binary(&formula, a.real, kind, b.real), kind == TOKEN_EQUAL ? '&' : '|', upper);
        return make_comma(checker, formula.setup, both, at);
    }
    if (kind == '+' || kind == '-') {
        Expr *upper = !b.imaginary  ? a.imaginary
                      : a.imaginary ? binary(&formula, a.imaginary, kind, b.imaginary)
                      : kind == '+' ? b.imaginary
                                    : negated(&formula, b.imaginary);
        return finish(&formula, (Parts){binary(&formula, a.real, kind, b.real), upper});
    }
    if (kind == '*' && !a.imaginary) SWAP(a, b);
    if (!b.imaginary)
        return finish(&formula,
                      (Parts){binary(&formula, a.real, kind, b.real), binary(&formula, a.imaginary, kind, b.real)});
    return multiply_or_divide(&formula, kind, (Parts){a.real, imaginary_or_zero(&formula, a)}, b);
}

Expr *complex_part(Checker *checker, bool is_imaginary, Expr *operand, Location at) {
    if (!is_lvalue(operand) || is_atomic(operand->type) || checker->in_static_initializer)
        operand = use_value(checker, operand);
    operand = require(checker, operand, is_arithmetic(operand->type), "'__real__' and '__imag__' need a number", at);
    if (is_complex(operand->type)) return make_part(checker, operand, is_imaginary);
    if (!is_imaginary || has_failed(operand)) return operand;
    Expr *zero = convert(checker, make_int(checker, 0, at), operand->type);
    return make_comma(checker, is_number(operand) ? NULL : operand, zero, at);
}
