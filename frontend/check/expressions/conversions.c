// Conversions (C17 6.3): from an expression to its value, between arithmetic types, by assignment, and by cast.
//
// An lvalue that is used for its value keeps its node and its qualified type; lowering loads it.
#include "frontend/check/expressions.h"

#include <inttypes.h>

bool is_lvalue(const Expr *expr) {
    expr = whole_object(expr);
    return !is_function(expr->type) && (expr->kind == EXPR_ENTITY || expr->kind == EXPR_DEREFERENCE ||
                                        expr->kind == EXPR_LITERAL || expr->kind == EXPR_STRING);
}

const Member *bit_field_of(const Expr *expr) {
    while (expr->kind == EXPR_COMMA) expr = expr->right;
    if (expr->kind == EXPR_ASSIGN || expr->kind == EXPR_UPDATE) expr = expr->left;
    return is_bit_field(expr) ? expr->member : NULL;
}

bool is_null_pointer(const Expr *expr) {
    if (expr->kind != EXPR_INTEGER || expr->integer != 0) return false;
    return is_integer(expr->type) || (is_void(expr->type->base) && !expr->type->base->qualifiers);
}

static Expr *decay(Checker *checker, Expr *expr) {
    const Expr *object = whole_object(expr);
    if (object->kind == EXPR_ENTITY && object->entity->is_register)
        return fail_at(checker, expr->at, "the 'register' array '%s' has no address", name_text(object->entity->name));
    Expr *address = new_expr(checker, EXPR_ADDRESS,
                             pointer_to(checker->arena, is_array(expr->type) ? expr->type->base : expr->type), expr->at,
                             expr, NULL);
    address->flags = expr->flags & EXPR_ALIASES_ANYTHING;
    return address;
}

Expr *use_value_or_void(Checker *checker, Expr *expr) {
    const CType *type = expr->type;
    if (is_array(type) || is_function(type)) return decay(checker, expr);
    if (type->record && !type->record->is_complete)
        return fail_at(checker, expr->at, "the value has the incomplete type '%s'", show(checker, type));
    if (type->kind >= C_STRUCT)
        return refuse_unsupported(checker, type, expr->at) ? failed_expr(checker, expr->at) : expr;
    if (expr->kind == EXPR_ENTITY && !expr->entity->is_assigned) note_read(checker, expr);
    Expr *contents = checker->in_static_initializer ? known_contents(checker, expr) : NULL;
    return contents ? contents : expr;
}

Expr *use_value(Checker *checker, Expr *expr) {
    return is_void(expr->type) ? fail_at(checker, expr->at, "a void expression has no value to use")
                               : use_value_or_void(checker, expr);
}

Expr *use_condition(Checker *checker, Expr *expr) {
    expr = use_value(checker, expr);
    if (checker->in_static_initializer && is_pointer(expr->type)) return convert(checker, expr, checker->basic[C_BOOL]);
    return require(checker, expr, is_scalar(expr->type), "a condition must be a number or a pointer", expr->at);
}

CType *argument_type(Checker *checker, CType *type) {
    return type->kind == C_FLOAT                    ? checker->basic[C_DOUBLE]
           : is_integer(type) && type->kind < C_INT ? checker->basic[C_INT]
                                                    : type->unqualified;
}

CType *promoted_type(Checker *checker, const Expr *expr) {
    enum { INT_BITS = 32 };
    const CType *type = expr->type;
    if (!is_integer(type)) return type->unqualified;
    if (type->kind <= C_INT) return checker->basic[C_INT];
    const Member *field = bit_field_of(expr);
    if (field && field->width <= INT_BITS)
        return checker->basic[field->width < INT_BITS || type->is_signed ? C_INT : C_UINT];
    return type->alias && !type->record ? type->unqualified : checker->basic[type->kind];
}

CType *common_type(Checker *checker, const Expr *left, const Expr *right) {
    CType *higher = promoted_type(checker, left), *lower = promoted_type(checker, right);
    if (higher->kind < lower->kind) SWAP(higher, lower);
    // A signed type of higher rank that is no wider cannot hold all the other's values.
    bool turns_unsigned = higher->is_signed && !lower->is_signed && higher->size == lower->size;
    return turns_unsigned ? checker->basic[unsigned_kind(higher->kind)] : higher;
}

Expr *as_rvalue(Checker *checker, Expr *expr, CType *type) {
    if (has_failed(expr) || is_error(type)) return failed_expr(checker, expr->at);
    Expr *result = new_expr(checker, EXPR_CONVERT, type->unqualified, expr->at, expr, NULL);
    return is_scalar(type) && (is_number(expr) || is_pointer(expr->type)) ? fold(checker, result) : result;
}

Expr *convert(Checker *checker, Expr *expr, CType *type) {
    return expr->type->kind == type->kind ? expr : as_rvalue(checker, expr, type);
}

typedef enum { FITS, DROPS_QUALIFIERS, OTHER_SIGN, OTHER_POINTER, MIXES_INTEGER, MIXES_FUNCTION, DOES_NOT_FIT } Fit;

// Plain char has the rank of signed char.
static unsigned rank_of(const CType *integer) { return (MAX(integer->kind, C_SCHAR) - C_SCHAR) / 2U; }

static Fit pointer_fit(const CType *to, const CType *from) {
    Fit fit = from->qualifiers & ~to->qualifiers ? DROPS_QUALIFIERS : FITS;
    if (is_void(to) || is_void(from)) return is_function(to) || is_function(from) ? MIXES_FUNCTION : fit;
    if (are_compatible_unqualified(to, from)) return fit;
    bool is_same_rank = is_integer(to) && is_integer(from) && !(to->record && from->record) && to->kind != C_BOOL &&
                        from->kind != C_BOOL && rank_of(to) == rank_of(from);
    return !is_same_rank ? OTHER_POINTER : fit == FITS ? OTHER_SIGN : fit;
}

static Fit assignment_fit(const Expr *expr, const CType *to) {
    const CType *from = expr->type;
    if (is_arithmetic(to) && is_arithmetic(from)) return FITS;
    if (is_pointer(to) && is_null_pointer(expr)) return FITS;
    if (is_pointer(to) && is_pointer(from)) return pointer_fit(to->base, from->base);
    if (to->kind == C_BOOL && is_pointer(from)) return FITS;
    if ((is_pointer(to) && is_integer(from)) || (is_integer(to) && is_pointer(from))) return MIXES_INTEGER;
    return are_compatible_unqualified(to, from) ? FITS : DOES_NOT_FIT;
}

bool is_assignable(Expr *expr, const CType *type) { return assignment_fit(expr, type) <= OTHER_SIGN; }

static void warn_if_truncated(Checker *checker, const Expr *constant, const CType *type, const char *context) {
    if (!is_integer(type) || type->kind == C_BOOL || type->size >= constant->type->size || is_in_macro(constant->at))
        return;
    int64_t limit = INT64_C(1) << bit_width(type);
    if (constant->integer >= limit || constant->integer < -limit)
        warn_at(checker, WARN_OVERFLOW, constant->at, "the value %" PRId64 " does not fit in '%s' %s",
                constant->integer, show(checker, type), context);
}

Expr *convert_as_assignment(Checker *checker, Expr *expr, CType *type, const char *context) {
    static const struct {
        Warning warning;
        const char *words;
    } slips[] = {[DROPS_QUALIFIERS] = {WARN_DISCARDED_QUALIFIERS, "discards a qualifier of the target"},
                 [OTHER_SIGN] = {WARN_POINTER_SIGN, "changes the signedness of the target"},
                 [OTHER_POINTER] = {WARN_INCOMPATIBLE_POINTERS, "mixes incompatible pointer types"},
                 [MIXES_INTEGER] = {WARN_INT_CONVERSION, "mixes a pointer and an integer without a cast"},
                 [MIXES_FUNCTION] = {WARN_PEDANTIC, "mixes a function pointer and an object pointer"}};
    expr = use_value(checker, expr);
    Fit fit = assignment_fit(expr, type);
    if (fit == DOES_NOT_FIT) {
        if (refuse_unsupported(checker, type, expr->at)) return failed_expr(checker, expr->at);
        return fail_at(checker, expr->at, "incompatible types %s: cannot convert '%s' to '%s'", context,
                       show(checker, expr->type), show(checker, type));
    }
    // The implicit declaration has had its warning, and is the cause.
    if (fit == MIXES_INTEGER && expr->kind == EXPR_CALL && called_function(expr) && called_function(expr)->is_implicit)
        fit = OTHER_POINTER;
    if (fit != FITS && is_warning_on(checker->diagnostics, slips[fit].warning))
        warn_at(checker, slips[fit].warning, expr->at, "converting '%s' to '%s' %s %s", show(checker, expr->type),
                show(checker, type), context, slips[fit].words);
    if (expr->kind == EXPR_INTEGER) warn_if_truncated(checker, expr, type, context);
    return convert(checker, expr, type);
}

// GNU's cast to a union is a compound literal that sets the member of the operand's type.
static Expr *cast_to_union(Checker *checker, CType *type, Expr *expr) {
    for_each(member, type->record->members) {
        if (!member->name || !are_compatible_unqualified(member->type, expr->type)) continue;
        Flattener *initializer = begin_compound_literal(checker, type, expr->at);
        designate(initializer, (Designator){.member = {.name = member->name, .at = expr->at}});
        add_item(initializer, expr);
        close_list(initializer);
        return end_compound_literal(checker, initializer, NULL);
    }
    return fail_at(checker, expr->at, "cannot cast to '%s', which has no member of the type '%s'", show(checker, type),
                   show(checker, expr->type));
}

static void warn_of_cast(Checker *checker, const Expr *expr, const CType *to, Location at) {
    const CType *from = expr->type, *integer = is_pointer(to) ? from : to;
    if (is_pointer(to) && is_pointer(from)) {
        if (from->base->qualifiers & ~to->base->qualifiers && !is_array(from->base) && !is_function(to->base) &&
            is_warning_on(checker->diagnostics, WARN_CAST_QUAL))
            warn_at(checker, WARN_CAST_QUAL, at, "the cast from '%s' to '%s' discards a qualifier of the target",
                    show(checker, from), show(checker, to));
    } else if ((is_pointer(to) || is_pointer(from)) && is_integer(integer) && integer->kind != C_BOOL &&
               !integer->record && integer->size != POINTER_SIZE && !is_number(expr) && !checker->unevaluated) {
        warn_at(checker, is_pointer(to) ? WARN_INT_TO_POINTER_CAST : WARN_POINTER_TO_INT_CAST, at,
                "the cast is between a pointer and '%s', which has another size", show(checker, integer));
    }
}

Expr *make_cast(Checker *checker, TypeName name, Expr *expr, Location at) {
    CType *type = name.type;
    if (!is_void(type))
        expr = use_value(checker, expr);
    else if (expr->kind != EXPR_ENTITY || !is_scalar(expr->type))
        expr = use_value_or_void(checker, expr);
    const CType *from = expr->type;
    if (is_error(type) || has_failed(expr) || refuse_unsupported(checker, type, at)) return failed_expr(checker, at);
    if (type->has_alignas) return fail_at(checker, at, "'_Alignas' is not allowed in a cast");
    if (type->kind == C_UNION && from->record != type->record) return cast_to_union(checker, type, expr);
    bool is_valid = is_scalar(type) ? is_complete(type) && is_scalar(from) && !(is_pointer(type) && is_real(from)) &&
                                          !(is_real(type) && is_pointer(from))
                                    : is_void(type) || (is_record(type) && from->record == type->record);
    if (!is_valid) return fail_at(checker, at, "cannot cast '%s' to '%s'", show(checker, from), show(checker, type));
    warn_of_cast(checker, expr, type, at);
    Expr *result = as_rvalue(checker, expr, type);
    result->at = at;
    result->flags |= EXPR_IS_CAST;
    // `*(float *)&bits` breaks the aliasing rules in plain sight, and its author means it.
    if (expr->kind == EXPR_ADDRESS || expr->flags & EXPR_ALIASES_ANYTHING) result->flags |= EXPR_ALIASES_ANYTHING;
    return make_comma(checker, name.sizes, result, at);
}
