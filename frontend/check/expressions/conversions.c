// Conversions (C17 6.3): from an expression to its value, between arithmetic types, by assignment, and by cast.
//
// An lvalue that is used for its value keeps its node and its qualified type; lowering loads it.
#include "frontend/check/extensions.h"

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
    if (is_nullptr(expr->type)) return true;
    if (expr->kind != EXPR_INTEGER || is_true(expr)) return false;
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
    if (is_function(type) && expr->kind == EXPR_ENTITY && expr->entity->kind == ENTITY_BUILTIN)
        return make_address(checker, expr, expr->at);
    if (is_array(type) || is_function(type)) return decay(checker, expr);
    if (type->record && !type->record->is_complete)
        return fail_at(checker, expr->at, "the value has the incomplete type '%s'", show(checker, type));
    if (is_atomic(type) && is_lvalue(expr)) return read_atomic(checker, expr);
    if (type->kind >= C_STRUCT) return expr;
    if (expr->kind == EXPR_ENTITY && !expr->entity->is_assigned) note_read(checker, expr);
    if (expr->kind == EXPR_ENTITY && is_warning_on(checker->diagnostics, WARN_MAYBE_UNINITIALIZED)) doubt_value(expr);
    bool may_be_known =
        checker->in_static_initializer || (type->qualifiers & QUALIFIER_CONST && is_constexpr_object(expr));
    Expr *contents = may_be_known ? known_contents(checker, expr) : NULL;
    return contents ? contents : expr;
}

Expr *use_value(Checker *checker, Expr *expr) {
    return is_void(expr->type) ? fail_at(checker, expr->at, "a void expression has no value to use")
                               : use_value_or_void(checker, expr);
}

Expr *use_condition(Checker *checker, Expr *expr) {
    expr = use_value(checker, expr);
    if (checker->in_static_initializer && is_pointer(expr->type)) return convert(checker, expr, checker->basic[C_BOOL]);
    if (is_scalar(expr->type) && !is_simple(expr->type))
        return make_binary(checker, TOKEN_NOT_EQUAL, expr, make_int(checker, 0, expr->at), expr->at);
    return require(checker, expr, is_scalar(expr->type), "a condition must be a number or a pointer", expr->at);
}

CType *argument_type(Checker *checker, CType *type) {
    if (type->variant) return type->unqualified;
    return type->kind == C_FLOAT                    ? checker->basic[C_DOUBLE]
           : is_integer(type) && type->kind < C_INT ? checker->basic[C_INT]
                                                    : type->unqualified;
}

CType *promoted_type(Checker *checker, const Expr *expr) {
    enum { INT_BITS = 32 };
    const CType *type = expr->type;
    if (!is_integer(type) || type->variant) return type->unqualified;
    if (type->kind <= C_INT) return checker->basic[C_INT];
    const Member *field = bit_field_of(expr);
    if (field && field->width <= INT_BITS)
        return checker->basic[field->width < INT_BITS || type->is_signed ? C_INT : C_UINT];
    return type->alias && !type->record ? type->unqualified : checker->basic[type->kind];
}

// Among integers of one width a _BitInt comes last, and among floating types of one format _FloatN comes first and
// _FloatNx last (C23 6.3.1.1 and H.4.3).
static unsigned rank_with_variant(const CType *type) {
    if (is_integer(type)) return 4 * bit_width(type) + (type->variant ? 0 : 1 + (type->kind >= C_LLONG));
    return 4 * (WIDEST_INTEGER + type->kind) + (type->variant == INTERCHANGE_FLOAT ? 2 : !type->variant);
}

static CType *higher_type(Checker *checker, CType *higher, CType *lower) {
    bool are_plain = !higher->variant && !lower->variant;
    if (are_plain ? higher->kind < lower->kind : rank_with_variant(higher) < rank_with_variant(lower))
        SWAP(higher, lower);
    // A signed type of higher rank that is no wider cannot hold all the other's values.
    if (!higher->is_signed || lower->is_signed || bit_width(higher) != bit_width(lower)) return higher;
    return higher->variant ? lower : checker->basic[unsigned_kind(MAX(higher->kind, C_SCHAR))];
}

CType *common_type(Checker *checker, const Expr *left, const Expr *right) {
    CType *a = promoted_type(checker, left), *b = promoted_type(checker, right);
    if (!is_complex(a) && !is_complex(b)) return higher_type(checker, a, b);
    return complex_of(checker->arena, higher_type(checker, is_complex(a) ? a->base : a, is_complex(b) ? b->base : b));
}

Expr *as_rvalue(Checker *checker, Expr *expr, CType *type) {
    if (has_failed(expr) || is_error(type)) return failed_expr(checker, expr->at);
    const CType *from = expr->type;
    if ((is_complex(from) && is_arithmetic(type) && (!are_alike(from, type) || expr->kind == EXPR_PARTS)) ||
        (is_complex(type) && !is_complex(from)))
        return convert_complex(checker, expr, type);
    Expr *result = new_expr(checker, EXPR_CONVERT, type->unqualified, expr->at, expr, NULL);
    if (!is_scalar(type)) return result;
    if (is_number(expr) || is_pointer(from)) return fold(checker, result);
    return is_simple(from) && is_simple(type) ? result : emulate(checker, result);
}

Expr *convert(Checker *checker, Expr *expr, CType *type) {
    return are_alike(expr->type, type) ? expr : as_rvalue(checker, expr, type);
}

static bool is_whole_number(const CType *type) {
    return is_pointer(type) || (is_integer(type) && type->kind != C_BOOL);
}

Expr *reinterpret(Checker *checker, Expr *value, CType *type) {
    Location at = value->at;
    value = use_value(checker, value);
    CType *from = value->type->unqualified;
    if (has_failed(value) || are_compatible_unqualified(from, type)) return value;
    uint64_t size = MAX(size_of(from), size_of(type));
    bool are_numbers = (is_whole_number(from) || from->kind == C_BOOL) && is_whole_number(type);
    if (are_numbers || (is_vector(from) && is_vector(type) && from->size == type->size))
        return as_rvalue(checker, value, type);
    Expr *room = make_temporary(checker, size_of(from) < size ? type : from, at),
         *address = make_address(checker, room, at), *steps = NULL;
    if (size_of(from) < size) {
        Expr *zeros = view_as(checker, address, integer_of_size(checker, size, false), at);
        add_effect(checker, &steps, make_assignment(checker, zeros, make_int(checker, 0, at), at));
    }
    add_effect(checker, &steps, new_expr(checker, EXPR_ASSIGN, from, at, view_as(checker, address, from, at), value));
    return make_comma(checker, steps, view_as(checker, address, type, at), at);
}

typedef enum { FITS, DROPS_QUALIFIERS, OTHER_SIGN, OTHER_POINTER, MIXES_INTEGER, MIXES_FUNCTION, DOES_NOT_FIT } Fit;

// Plain char has the rank of signed char.
static unsigned rank_of(const CType *integer) { return (MAX(integer->kind, C_SCHAR) - C_SCHAR) / 2U; }

static Fit pointer_fit(const CType *to, const CType *from) {
    Fit fit = from->qualifiers & ~to->qualifiers & ~QUALIFIER_ATOMIC ? DROPS_QUALIFIERS : FITS;
    if (is_void(to) || is_void(from)) return is_function(to) || is_function(from) ? MIXES_FUNCTION : fit;
    if (is_atomic(to) != is_atomic(from)) return OTHER_POINTER;
    if (are_compatible_unqualified(to, from)) return fit;
    bool is_same_rank = is_integer(to) && is_integer(from) && !(to->record && from->record) && to->kind != C_BOOL &&
                        from->kind != C_BOOL && rank_of(to) == rank_of(from);
    return !is_same_rank ? OTHER_POINTER : fit == FITS ? OTHER_SIGN : fit;
}

static Fit assignment_fit(const Expr *expr, const CType *to) {
    const CType *from = expr->type;
    if (is_arithmetic(to) && is_arithmetic(from)) return FITS;
    if (is_pointer(to) && is_null_pointer(expr)) return FITS;
    if (to->kind == C_BOOL && is_pointer(from)) return FITS;
    if (is_nullptr(to) || is_nullptr(from)) return DOES_NOT_FIT;
    if (is_pointer(to) && is_pointer(from)) return pointer_fit(to->base, from->base);
    if (is_vector(to) && is_vector(from) && to->length == from->length && to->size == from->size)
        return is_real(to->base) == is_real(from->base) ? FITS : DOES_NOT_FIT;
    if ((is_pointer(to) && is_integer(from)) || (is_integer(to) && is_pointer(from))) return MIXES_INTEGER;
    return are_compatible_unqualified(to, from) ? FITS : DOES_NOT_FIT;
}

bool is_assignable(Expr *expr, const CType *type) { return assignment_fit(expr, type) <= OTHER_SIGN; }

static void warn_if_truncated(Checker *checker, const Expr *constant, const CType *type, const char *context) {
    if (!is_integer(type) || type->kind == C_BOOL || type->size >= MIN(constant->type->size, sizeof(long)) ||
        is_in_macro(constant->at))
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

static bool can_cast(const CType *from, const CType *to) {
    if (is_void(to)) return true;
    if (is_nullptr(from)) return is_pointer(to) || to->kind == C_BOOL;
    if (is_vector(from) || is_vector(to))
        return (is_vector(from) || is_integer(from)) && (is_vector(to) || is_integer(to)) && from->size == to->size;
    if (!is_scalar(to) || !is_scalar(from)) return is_record(to) && have_same_tag(from, to);
    bool is_floating = is_real(from) || is_complex(from) || is_real(to) || is_complex(to);
    return is_complete(to) && !(is_floating && (is_pointer(from) || is_pointer(to)));
}

Expr *make_cast(Checker *checker, TypeName name, Expr *expr, Location at) {
    CType *type = name.type;
    if (!is_void(type))
        expr = use_value(checker, expr);
    else if (expr->kind != EXPR_ENTITY || !is_scalar(expr->type) || is_atomic(expr->type))
        expr = use_value_or_void(checker, expr);
    const CType *from = expr->type;
    if (is_error(type) || has_failed(expr)) return failed_expr(checker, at);
    if (type->has_alignas) return fail_at(checker, at, "'_Alignas' is not allowed in a cast");
    if (type->kind == C_UNION && !have_same_tag(from, type)) return cast_to_union(checker, type, expr);
    if (!can_cast(from, type) || (is_nullptr(type) && !is_null_pointer(expr)))
        return fail_at(checker, at, "cannot cast '%s' to '%s'", show(checker, from), show(checker, type));
    warn_of_cast(checker, expr, type, at);
    bool keeps_bits = !is_void(type) && is_vector(type) != is_vector(from);
    Expr *result = as_rvalue(checker, keeps_bits ? reinterpret(checker, expr, type->unqualified) : expr, type);
    result->at = at;
    result->flags |= EXPR_IS_CAST;
    // `*(float *)&bits` breaks the aliasing rules in plain sight, and its author means it.
    if (expr->kind == EXPR_ADDRESS || expr->flags & EXPR_ALIASES_ANYTHING) result->flags |= EXPR_ALIASES_ANYTHING;
    return make_comma(checker, name.sizes, result, at);
}
