// Constant expressions (C17 6.6). Each node is folded as it is made: in `2 * 3 + 1`, the `+` sees only a 6 and a 1. So
// an integer constant expression is simply one that has become an EXPR_INTEGER. The arithmetic is that of
// ir/evaluate.h, so a constant has the value that the same code would compute at run time.
//
// An address such as `&table[2]` is known only to the linker. It stays a tree, and `evaluate_address` reads it as a
// base and an offset.
#include "frontend/check/expressions/queries.h"
#include "frontend/check/extensions.h"

#include <math.h>

static bool evaluate_place(const Expr *expr, ConstantAddress *address) {
    switch (expr->kind) {
    case EXPR_DEREFERENCE: return evaluate_address(expr->left, address);
    case EXPR_MEMBER:
        if (!evaluate_place(expr->left, address)) return false;
        address->offset = (int64_t)((uint64_t)address->offset + expr->member->offset);
        return true;
    case EXPR_ENTITY:
    case EXPR_LITERAL:
        if (expr->entity->kind == ENTITY_AUTOMATIC || expr->entity->symbol_flags & SYMBOL_THREAD) return false;
        break;
    case EXPR_STRING: break;
    default: return false;
    }
    *address = (ConstantAddress){expr, 0};
    return true;
}

bool evaluate_address(const Expr *expr, ConstantAddress *address) {
    if (expr->kind == EXPR_INTEGER || expr->kind == EXPR_LABEL) {
        *address = expr->kind == EXPR_LABEL ? (ConstantAddress){expr, 0} : (ConstantAddress){NULL, expr->integer};
        return true;
    }
    if (!is_pointer(expr->type) && !(is_integer(expr->type) && bit_width(expr->type) == 8 * POINTER_SIZE)) return false;
    if (expr->kind == EXPR_ADDRESS) return evaluate_place(expr->left, address);
    if (expr->kind == EXPR_CONVERT) return evaluate_address(expr->left, address);
    if (expr->kind != EXPR_BINARY || (expr->op != OP_OFFSET && expr->op != OP_ADD && expr->op != OP_SUB)) return false;
    const Expr *base = expr->left, *step = expr->right;
    if (expr->op == OP_ADD && base->kind == EXPR_INTEGER) SWAP(base, step);
    if (step->kind != EXPR_INTEGER || !evaluate_address(base, address)) return false;
    address->offset = (int64_t)((uint64_t)address->offset +
                                (expr->op == OP_SUB ? -(uint64_t)step->integer : (uint64_t)step->integer));
    return true;
}

bool is_label_difference(const Expr *expr) {
    ConstantAddress a, b;
    while (expr->kind == EXPR_CONVERT && is_integer(expr->type) && expr->type->kind != C_BOOL) expr = expr->left;
    return expr->kind == EXPR_BINARY && expr->op == OP_SUB && evaluate_address(expr->left, &a) && a.base &&
           a.base->kind == EXPR_LABEL && evaluate_address(expr->right, &b) && b.base && b.base->kind == EXPR_LABEL;
}

// An address that cannot be null.
static bool is_of_object(ConstantAddress address) {
    return address.base && !(address.base->kind == EXPR_ENTITY && address.base->entity->symbol_flags & SYMBOL_WEAK);
}

static bool is_past_the_ir(const CType *type) { return is_wide(type) || type->kind == C_FLOAT128; }

static Expr *fold_conversion(Checker *checker, Expr *expr) {
    const Expr *operand = expr->left;
    CType *type = expr->type;
    ConstantAddress address;
    if (!is_number(operand)) {
        // An address inside an object at zero is the old way to write offsetof.
        if (is_pointer(type) || !evaluate_address(operand, &address)) return expr;
        if (type->kind == C_BOOL && is_of_object(address)) return make_integer(checker, type, 1, expr->at);
        if (address.base) return expr;
        return make_integer(checker, type, type->kind == C_BOOL ? address.offset != 0 : address.offset, expr->at);
    }
    if (type->kind == C_BOOL) return make_integer(checker, type, is_true(operand), expr->at);
    if (is_past_the_ir(type) || is_past_the_ir(operand->type) || (operand->kind == EXPR_REAL && !is_real(type)))
        return fold_wide(checker, expr);
    if (operand->kind == EXPR_REAL) return make_real(checker, type, real_value(operand), expr->at);
    if (is_real(type))
        return make_real(checker, type,
                         operand->type->is_signed ? (long double)operand->integer
                                                  : (long double)(uint64_t)operand->integer,
                         expr->at);
    Expr *result = make_integer(checker, type, operand->integer, expr->at);
    result->flags = operand->flags & EXPR_IS_ENUMERATOR;
    return result;
}

// Returns false for a division by zero. Two things that C leaves undefined fold as in gcc, and not as the machine does
// them: a shift by the width or more, and the least integer divided by -1.
static bool compute_integer(Op op, IrType type, int64_t a, int64_t b, int64_t *result) {
    IrValue left = value_from_bits(type, (uint64_t)a, 0), right = value_from_bits(type, (uint64_t)b, 0), value;
    if (op_has(op, IS_SHIFT) && (uint64_t)b >= ir_bits(type))
        value.low = op == OP_SAR && a < 0 ? -1 : 0;
    else if ((op == OP_DIV || op == OP_REM) && b == -1)
        value.low = op == OP_DIV ? (int64_t)(0 - (uint64_t)a) : 0;
    else if (!evaluate_operation(op, type, type, left, right, &value))
        return false;
    *result = value.low;
    return true;
}

static bool overflows(Op op, int64_t a, int64_t b, int64_t result) {
    int64_t exact = result;
    bool is_lost = op == OP_ADD   ? __builtin_add_overflow(a, b, &exact)
                   : op == OP_SUB ? __builtin_sub_overflow(a, b, &exact)
                                  : op == OP_MUL && __builtin_mul_overflow(a, b, &exact);
    return is_lost || exact != result;
}

static Expr *fold_integers(Checker *checker, Expr *expr) {
    int64_t a = expr->left->integer, b = expr->right ? expr->right->integer : 0, value;
    if (!compute_integer(expr->op, ir_type_of(expr->left->type), a, b, &value)) return expr;
    Expr *result = make_integer(checker, expr->type, value, expr->at);
    if (expr->flags & EXPR_NO_WRAP && !is_in_macro(expr->at) && !is_never_run(checker) &&
        overflows(expr->op, a, b, result->integer))
        warn_at(checker, WARN_OVERFLOW, expr->at, "integer overflow in an expression of type '%s'",
                show(checker, expr->type));
    return result;
}

static Expr *fold_reals(Checker *checker, Expr *expr) {
    long double a = real_value(expr->left), b = expr->right ? real_value(expr->right) : 0;
    IrType from = ir_type_of(expr->left->type), to = ir_type_of(expr->type);
    IrValue left = value_from_number(from, a), right = value_from_number(from, b), result;
    evaluate_operation(expr->op, to, from, left, right, &result);
    // `1.0 / 0.0` in a function raises its exception when the program gets there (C17 F.8.4).
    if (!checker->in_static_initializer && !(expr->flags & EXPR_IS_QUIET) &&
        is_exceptional(expr->op, to, from, left, right, result))
        return expr;
    if (!is_real(expr->type)) return make_integer(checker, expr->type, result.low, expr->at);
    long double value = number_of(to, result);
    // glibc may define NAN as 0.0 / 0.0, and wants it positive.
    return make_real(checker, expr->type, isnan(value) && !isnan(a) && !isnan(b) ? fabsl(value) : value, expr->at);
}

static bool is_same_base(const Expr *a, const Expr *b) {
    if (!a || !b || a->kind != b->kind) return a == b;
    return a->kind == EXPR_STRING  ? a->bytes == b->bytes
           : a->kind == EXPR_LABEL ? a->label == b->label
                                   : a->entity == b->entity;
}

// The difference or the order of two addresses in one object is known without the linker.
static Expr *fold_addresses(Checker *checker, Expr *expr) {
    ConstantAddress a, b;
    int64_t value;
    if (is_wide(expr->left->type) || !evaluate_address(expr->right, &b) || !evaluate_address(expr->left, &a))
        return expr;
    if (is_same_base(a.base, b.base) && compute_integer(expr->op, IR_I64, a.offset, b.offset, &value))
        return make_integer(checker, expr->type, value, expr->at);
    bool is_null_test = (is_of_object(a) && !b.base && !b.offset) || (is_of_object(b) && !a.base && !a.offset);
    return is_null_test && (expr->op == OP_EQ || expr->op == OP_NE)
               ? make_integer(checker, expr->type, expr->op == OP_NE, expr->at)
               : expr;
}

Expr *fold(Checker *checker, Expr *expr) {
    if (expr->kind == EXPR_CONVERT) return fold_conversion(checker, expr);
    if (is_number(expr->left) && (!expr->right || is_number(expr->right)))
        return (is_past_the_ir(expr->left->type) ? fold_wide
                : expr->left->kind == EXPR_REAL  ? fold_reals
                                                 : fold_integers)(checker, expr);
    bool may_be_addresses = expr->op == OP_SUB ? expr->right->kind != EXPR_INTEGER || is_pointer(expr->right->type)
                                               : is_int_compare(expr->op) && checker->in_static_initializer;
    return may_be_addresses ? fold_addresses(checker, expr) : expr;
}

Expr *constant_integer(Checker *checker, Expr *expr, const char *what) {
    if (is_constexpr_object(expr)) expr = use_value(checker, expr);
    expr = without_queries(checker, expr);
    if (has_failed(expr) || (expr->kind == EXPR_INTEGER && is_integer(expr->type))) return expr;
    return fail_at(checker, expr->at, "%s must be an integer constant expression", what);
}

bool integer_constant(Checker *checker, Expr *expr, const char *what, int64_t *value) {
    expr = constant_integer(checker, expr, what);
    if (has_failed(expr)) return false;
    if (is_wide(expr->type) && expr->high != (expr->type->is_signed && expr->integer < 0 ? -1 : 0))
        return reject_at(checker, expr->at, "%s must fit in 64 bits", what);
    *value = expr->integer;
    return true;
}

static Expr *copy_to(Checker *checker, const Expr *constant, Location at) {
    Expr *copy = arena_copy(&checker->scratch, constant, sizeof(Expr));
    copy->at = at;
    return copy;
}

// What the initializer of a constexpr object gives to a scalar in it.
static Expr *find_in_contents(Checker *checker, const Expr *lvalue) {
    if (is_complex(lvalue->type)) {
        Expr *real = find_in_contents(checker, make_part(checker, (Expr *)lvalue, 0)),
             *imaginary = find_in_contents(checker, make_part(checker, (Expr *)lvalue, 1));
        return real && imaginary ? make_complex(checker, real, imaginary) : NULL;
    }
    uint64_t offset = 0;
    for (const Expr *outer = lvalue; outer->kind == EXPR_MEMBER; outer = outer->left) offset += outer->member->offset;
    const Initializer *contents = whole_object(lvalue)->entity->contents;
    if (!contents) return NULL;
    Expr *value = make_int(checker, 0, lvalue->at);
    for_each(part, contents->parts) {
        if (offset < part->offset || offset >= part->offset + part_size(part)) continue;
        if (part->bit_field && is_bit_field(lvalue) && part->bit_field->shift != lvalue->member->shift) continue;
        bool is_exact = part->offset == offset && are_alike(part->type, lvalue->type);
        value = !part->value ? make_int(checker, 0, lvalue->at)
                : is_exact   ? copy_to(checker, part->value, lvalue->at)
                             : NULL;
    }
    return value ? as_rvalue(checker, value, lvalue->type) : NULL;
}

Expr *known_contents(Checker *checker, const Expr *lvalue) {
    if (is_constexpr_object(lvalue) && !is_simple(whole_object(lvalue)->type)) return find_in_contents(checker, lvalue);
    if (lvalue->kind == EXPR_LITERAL && is_complex(lvalue->type) && lvalue->entity->initializer->parts.count == 2)
        return make_complex(checker, lvalue->entity->initializer->parts.items[0].value,
                            lvalue->entity->initializer->parts.items[1].value);
    if (lvalue->kind == EXPR_LITERAL && lvalue->entity->initializer->parts.count == 1)
        return lvalue->entity->initializer->parts.items[0].value;
    if (lvalue->kind == EXPR_ENTITY && lvalue->entity->constant)
        return copy_to(checker, lvalue->entity->constant, lvalue->at);
    ConstantAddress address;
    if (lvalue->kind != EXPR_DEREFERENCE || !is_character(lvalue->type) || !evaluate_place(lvalue, &address))
        return NULL;
    if (!address.base || address.base->kind != EXPR_STRING || (uint64_t)address.offset > address.base->bytes->length)
        return NULL;
    return make_integer(checker, lvalue->type, address.base->bytes->text[address.offset], lvalue->at);
}
