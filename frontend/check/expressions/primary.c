// Expression nodes, and the expressions that have no operands: constants, strings, names, compound literals and
// _Generic (C17 6.5.1).
#include "frontend/check/extensions.h"
#include "frontend/literal.h"

void adopt(Checker *checker, Expr *parent, const Expr *child) {
    if (!child || child->depth < parent->depth) return;
    parent->depth = child->depth + 1;
    if (parent->depth <= checker->function.deepest) return;
    checker->function.deepest = parent->depth;
    check_limit(checker, parent->depth, MAX_NESTING, "the nesting of an expression", parent->at);
}

Expr *new_expr(Checker *checker, ExprKind kind, CType *type, Location at, Expr *left, Expr *right) {
    Expr *expr = arena_take(&checker->scratch, sizeof(Expr));
    *expr = (Expr){.kind = (uint8_t)kind, .at = at, .type = type, .left = left, .right = right};
    if (left) adopt(checker, expr, left);
    if (right) adopt(checker, expr, right);
    return expr;
}

Expr *new_list_expr(Checker *checker, ExprKind kind, CType *type, Location at, Expr *left, ExprVec arguments) {
    Expr *expr = new_expr(checker, kind, type, at, left, NULL);
    expr->arguments = arguments.items;
    expr->argument_count = arguments.count;
    for_each(argument, arguments) adopt(checker, expr, *argument);
    return expr;
}

Expr *make_intrinsic(Checker *checker, Op op, CType *type, Expr *left, Expr *right, Location at) {
    Expr *expr = new_expr(checker, EXPR_INTRINSIC, type, at, left, right);
    expr->op = op;
    return expr;
}

Expr *failed_expr(Checker *checker, Location at) {
    return new_expr(checker, EXPR_ERROR, checker->basic[C_ERROR], at, NULL, NULL);
}

Expr *make_integer(Checker *checker, CType *type, Int128 value, Location at) {
    Expr *expr = new_expr(checker, EXPR_INTEGER, type, at, NULL, NULL);
    unsigned unused = WIDEST_INTEGER - bit_width(type);
    Uint128 raised = (Uint128)value << unused;
    value = type->is_signed ? (Int128)raised >> unused : (Int128)(raised >> unused);
    expr->integer = (int64_t)value;
    expr->high = is_wide(type) ? (int64_t)(value >> 64) : 0;
    return expr;
}

Expr *make_float128(Checker *checker, CType *type, Float128 value, Location at) {
    Expr *expr = new_expr(checker, EXPR_REAL, type, at, NULL, NULL);
    memcpy(expr->real, &value, sizeof value);
    return expr;
}

Expr *make_real(Checker *checker, CType *type, long double value, Location at) {
    enum { SIGNIFICANT_BYTES = 10 }; // the rest of a long double is padding
    if (type->kind == C_FLOAT128) return make_float128(checker, type, value, at);
    Expr *expr = new_expr(checker, EXPR_REAL, type, at, NULL, NULL);
    if (type->kind == C_FLOAT) value = (float)value;
    if (type->kind == C_DOUBLE) value = (double)value;
    memcpy(expr->real, &value, SIGNIFICANT_BYTES);
    return expr;
}

Expr *make_predefined_constant(Checker *checker, const Token *keyword) {
    char first = keyword->name->text[0];
    return make_integer(checker, first == 'n' ? checker->nullptr_type : checker->basic[C_BOOL], first == 't',
                        keyword->at);
}

static Expr *real_constant(Checker *checker, const Number *number, Location at) {
    CType *type = checker->basic[C_FLOAT + number->precision];
    if (number->type_name) type = find_binding(checker, SPACE_ORDINARY, intern_string(number->type_name))->entity->type;
    return type->kind == C_FLOAT128 ? make_float128(checker, type, number->widest, at)
                                    : make_real(checker, type, number->real, at);
}

// Its type is the first in the list of C17 6.4.4.1 that holds the value, or the narrowest _BitInt that does.
static Expr *integer_constant_of(Checker *checker, const Number *number, Location at) {
    if (number->is_bit_precise) {
        unsigned width = 1;
        while (width < WIDEST_INTEGER && number->integer >> width) width++;
        if ((width += !number->is_unsigned) > WIDEST_INTEGER)
            return fail_at(checker, at, "a _BitInt of more than %d bits is not supported", WIDEST_INTEGER);
        return make_integer(checker, bit_precise_type(checker->arena, width, !number->is_unsigned),
                            (Int128)number->integer, at);
    }
    for (CKind kind = higher_kind(C_INT, number->long_count); kind <= C_ULLONG; kind++) {
        CType *type = checker->basic[kind];
        bool is_listed = type->is_signed ? !number->is_unsigned : number->is_unsigned || !number->is_decimal;
        if (is_listed && number->integer <= largest_value(type))
            return make_integer(checker, type, (Int128)number->integer, at);
    }
    warn_at(checker, WARN_OVERFLOW, at, "the constant is too large for a signed type, so it is unsigned");
    return make_integer(checker, checker->basic[C_ULLONG], (Int128)number->integer, at);
}

Expr *make_number(Checker *checker, const Token *token) {
    Number number;
    if (!read_number(checker->diagnostics, token, &number)) return failed_expr(checker, token->at);
    Expr *value = (number.is_real ? real_constant : integer_constant_of)(checker, &number, token->at);
    return number.is_imaginary && !has_failed(value) ? make_complex(checker, make_int(checker, 0, token->at), value)
                                                     : value;
}

static CType *unit_type(Checker *checker, Encoding encoding, CKind plain) {
    return checker->basic[encoding == ENCODING_UTF16                     ? C_USHORT
                          : encoding == ENCODING_UTF32                   ? C_UINT
                          : encoding == ENCODING_WIDE                    ? C_INT
                          : encoding == ENCODING_UTF8 && is_c23(checker) ? C_UCHAR
                                                                         : plain];
}

Expr *make_character(Checker *checker, const Token *token) {
    Encoding encoding = literal_encoding(token);
    int64_t value = read_character(checker->diagnostics, token);
    if (checker->options->unsigned_char && encoding == ENCODING_PLAIN && fits_int8(value)) value = (uint8_t)value;
    return make_integer(checker, unit_type(checker, encoding, C_INT), value, token->at);
}

Expr *string_expr(Checker *checker, const Name *bytes, CType *unit, Location at) {
    Expr *expr = new_expr(checker, EXPR_STRING, array_of(checker->arena, unit, bytes->length / (int64_t)unit->size + 1),
                          at, NULL, NULL);
    expr->bytes = bytes;
    return expr;
}

Expr *make_string(Checker *checker, const Token *tokens, uint32_t count) {
    Encoding encoding = ENCODING_PLAIN;
    for (uint32_t i = 0; i < count; i++) {
        Encoding own = literal_encoding(&tokens[i]);
        if (own && encoding && own != encoding)
            error_at(checker, tokens[i].at, "strings with different prefixes cannot be joined");
        if (own) encoding = own;
    }
    ByteVec bytes = {0};
    for (uint32_t i = 0; i < count; i++) {
        read_string(checker->diagnostics, &tokens[i], encoding, &checker->scratch, &bytes);
        check_limit(checker, bytes.count, MAX_DATA_BYTES, "the length of a string", tokens->at);
    }
    return string_expr(checker, intern((const char *)bytes.items, bytes.count), unit_type(checker, encoding, C_CHAR),
                       tokens->at);
}

Expr *make_function_name(Checker *checker, Location at) {
    if (!checker->function.entity) warn_at(checker, WARN_DECLARATION, at, "'__func__' is used outside a function");
    return string_expr(checker, checker->function.entity ? checker->function.entity->name : intern_string(""),
                       add_qualifiers(checker->arena, checker->basic[C_CHAR], QUALIFIER_CONST), at);
}

Expr *entity_expr(Checker *checker, Entity *entity, Location at) {
    Expr *expr = new_expr(checker, EXPR_ENTITY, entity->type, at, NULL, NULL);
    expr->entity = entity;
    return expr;
}

// Whether a call of one function is, or may become, a call of the other: the optimizer turns __memcpy_chk into memcpy.
static bool stands_for(const Entity *callee, const Entity *function) {
    const Name *called = linker_name(callee), *own = linker_name(function);
    return called == own ||
           (called->length == own->length + strlen("___chk") && !strncmp(called->text, "__", 2) &&
            !strncmp(called->text + 2, own->text, own->length) && !strcmp(called->text + 2 + own->length, "_chk"));
}

Expr *make_name(Checker *checker, const Token *name, bool is_called) {
    const Binding *binding = find_binding(checker, SPACE_ORDINARY, name->name);
    Entity *entity = binding ? binding->entity : find_builtin(checker, name);
    if (!entity) entity = find_intrinsic(checker, name->name);
    if (!entity && is_called && !name_info(checker, name->name)->is_excused) entity = declare_implicitly(checker, name);
    if (!entity) {
        report_unknown_name(checker, name, "undeclared identifier");
        return failed_expr(checker, name->at);
    }
    if (entity->is_deprecated) warn_at(checker, WARN_DEPRECATED, name->at, "'%s' is deprecated", name->name->text);
    if (entity->linkage == LINKAGE_INTERNAL) check_static_in_inline(checker, entity, name->at);
    entity->is_used = true;
    Entity *user = checker->function.entity;
    if (entity->kind == ENTITY_FUNCTION && user && user != entity && user->is_gnu_inline && stands_for(entity, user))
        user->uses_own_symbol = true;
    if (entity->kind == ENTITY_ENUMERATOR) {
        Expr *expr = make_integer(checker, entity->type, entity->integer, name->at);
        expr->flags = EXPR_IS_ENUMERATOR;
        return expr;
    }
    if (entity->kind == ENTITY_BUILTIN && !is_called && !is_function(entity->type))
        return fail_at(checker, name->at, "the intrinsic '%s' can only be called", name->name->text);
    if (entity->kind == ENTITY_TYPEDEF || is_error(entity->type)) return failed_expr(checker, name->at);
    Expr *expr = entity_expr(checker, entity, name->at);
    if (binding && binding->type) expr->type = binding->type;
    return expr;
}

Expr *parenthesize(Expr *expr) {
    expr->flags |= EXPR_IN_PARENTHESES;
    return expr;
}

Flattener *begin_compound_literal(Checker *checker, CType *type, Location at) {
    if (is_function(type) || is_void(type))
        type = fail_type_at(checker, at, "a compound literal cannot have the type '%s'", show(checker, type));
    const Specifiers *storage = checker->literal_storage ? checker->literal_storage : &(Specifiers){0};
    checker->literal_storage = NULL;
    bool is_constexpr = has_specifier(storage, SPECIFIER_CONSTEXPR);
    bool is_automatic = checker->function.entity && storage->storage != SPECIFIER_STATIC;
    Entity *entity = new_entity(checker, is_automatic ? ENTITY_AUTOMATIC : ENTITY_STATIC, NULL, type, at);
    entity->is_constexpr = is_constexpr;
    if (has_specifier(storage, SPECIFIER_THREAD_LOCAL)) entity->symbol_flags = SYMBOL_THREAD;
    if (is_automatic && entity->symbol_flags)
        error_at(checker, at, "a thread-local compound literal in a function must be 'static'");
    entity->alignment = type->has_alignas ? type->alignment : 0;
    type->has_alignas = false;
    return open_list(begin_initializer(checker, entity, at), at);
}

Expr *end_compound_literal(Checker *checker, Flattener *initializer, Expr *sizes) {
    Entity *entity = end_initializer(initializer);
    check_object_type(checker, entity);
    if (is_error(entity->type)) return failed_expr(checker, entity->at);
    Expr *expr = entity_expr(checker, entity, entity->at);
    expr->kind = EXPR_LITERAL;
    for_each(part, entity->initializer->parts) adopt(checker, expr, part->value);
    if (!sizes) return expr;
    // `(sizes, literal)` would be no lvalue, so this makes `*(sizes, &literal)`.
    Expr *address = make_comma(checker, sizes, make_address(checker, expr, expr->at), expr->at);
    return make_dereference(checker, address, expr->at);
}

Selection *begin_selection(Checker *checker, Expr *control) {
    Selection *selection = scratch_new(checker, Selection, .control = use_value_or_void(checker, control));
    checker->unevaluated--;
    return selection;
}

Selection *add_association(Checker *checker, Selection *selection, CType *type, Location at, Expr *value) {
    if (!type) {
        if (selection->fallback) error_at(checker, at, "'_Generic' has two 'default' associations");
        selection->fallback = value;
        return selection;
    }
    if (is_error(type)) {
        selection->control = failed_expr(checker, at);
        return selection;
    }
    if (!is_complete(type) || type->is_variably_modified)
        error_at(checker, at, "a '_Generic' association needs a complete object type of constant size, not '%s'",
                 show(checker, type));
    for_each(earlier, selection->types)
        if (are_compatible(*earlier, type))
            error_at(checker, at, "'_Generic' has two associations compatible with '%s'", show(checker, type));
    check_limit(checker, selection->types.count + 1, MAX_PARAMETERS, "the number of associations", at);
    vec_push(&checker->scratch, &selection->types, type);
    if (are_compatible(selection->control->type->unqualified, type)) selection->chosen = value;
    return selection;
}

Expr *end_selection(Checker *checker, const Selection *selection, Location at) {
    if (has_failed(selection->control)) return selection->control;
    if (selection->chosen || selection->fallback)
        return parenthesize(selection->chosen ? selection->chosen : selection->fallback);
    return fail_at(checker, at, "'_Generic' has no association for the type '%s'",
                   show(checker, selection->control->type->unqualified));
}
