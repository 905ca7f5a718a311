// Declaration specifiers (C17 6.7.1 to 6.7.5). They may come in any order, so they are gathered first, and
// `resolve_specifiers` works out the type when a declarator needs it:
//
//     long const static unsigned long        =>        storage: static;  type: const unsigned long long
#include "frontend/check/expressions.h"

Specifiers *no_specifiers(Checker *checker, Location at) {
    Specifiers *specifiers = arena_new(&checker->scratch, Specifiers);
    specifiers->at = at;
    return specifiers;
}

Specifiers *add_keyword(Checker *checker, Specifiers *specifiers, const Token *keyword) {
    if (!specifiers) specifiers = no_specifiers(checker, keyword->at);
    Specifier which = name_info(checker, keyword->name)->detail;
    const char *text = keyword->name->text;
    if (which <= SPECIFIER_REGISTER) {
        // In C23, `auto` may stand beside a storage class, and then only asks for the type to be inferred.
        bool is_beside_auto = is_c23(checker) && (which == SPECIFIER_AUTO) != (specifiers->storage == SPECIFIER_AUTO);
        if (specifiers->storage && is_beside_auto)
            specifiers->storage = which == SPECIFIER_AUTO ? specifiers->storage : which;
        else if (specifiers->storage)
            error_at(checker, keyword->at, "'%s' follows another storage class", text);
        else
            specifiers->storage = which;
    } else if (which >= SPECIFIER_CONST && which <= SPECIFIER_RESTRICT) {
        specifiers->qualifiers |= (uint8_t)(QUALIFIER_CONST << (which - SPECIFIER_CONST));
    } else if (which >= SPECIFIER_VOID && which <= SPECIFIER_AUTO_TYPE) {
        if (specifiers->base) error_at(checker, keyword->at, "two or more data types in one declaration");
        specifiers->base = which;
    } else if (which == SPECIFIER_LONG) {
        if (specifiers->long_count == 2)
            error_at(checker, keyword->at, "'long long long' is too long");
        else
            specifiers->long_count++;
    } else if (has_specifier(specifiers, which) && (which >= SPECIFIER_SHORT || which == SPECIFIER_THREAD_LOCAL)) {
        error_at(checker, keyword->at, "duplicate '%s'", text);
    }
    if (which >= SPECIFIER_VOID && which != SPECIFIER_COMPLEX && specifiers->named.type &&
        !is_error(specifiers->named.type)) {
        if (specifiers->defines_tag)
            error_at(checker, specifiers->at, "expected ';' after the definition of '%s'",
                     show(checker, specifiers->named.type));
        else
            error_at(checker, keyword->at, "two or more data types in one declaration");
        specifiers->named.type = NULL;
    }
    specifiers->seen |= 1U << which;
    return specifiers;
}

// Other than _Complex.
static bool has_type_keyword(const Specifiers *specifiers) {
    return (specifiers->seen & ~(1U << SPECIFIER_COMPLEX)) >> SPECIFIER_VOID;
}

Specifiers *add_type(Checker *checker, Specifiers *specifiers, TypeName type, Location at) {
    if (!specifiers) specifiers = no_specifiers(checker, at);
    if (specifiers->named.type || has_type_keyword(specifiers))
        error_at(checker, at, "two or more data types in one declaration%s",
                 specifiers->defines_tag ? "; is a ';' missing before this?" : "");
    specifiers->named = type;
    return specifiers;
}

Specifiers *add_typedef_name(Checker *checker, Specifiers *specifiers, const Token *name) {
    const Binding *binding = find_binding(checker, SPACE_ORDINARY, name->name);
    if (!binding) report_unknown_name(checker, name, "unknown type name");
    if (binding && binding->entity->is_deprecated)
        warn_at(checker, WARN_DEPRECATED, name->at, "'%s' is deprecated", name->name->text);
    return add_type(checker, specifiers, (TypeName){binding ? binding->entity->type : checker->basic[C_ERROR], NULL},
                    name->at);
}

Specifiers *add_tag(Checker *checker, Specifiers *specifiers, Specifiers *tag) {
    add_type(checker, specifiers, tag->named, tag->at)->defines_tag = tag->defines_tag;
    return specifiers;
}

Specifiers *add_bit_int(Checker *checker, Specifiers *specifiers, const Token *keyword, Expr *width) {
    int64_t bits = 2;
    if (integer_constant(checker, width, "the width of a _BitInt", &bits) && (bits < 1 || bits > WIDEST_INTEGER))
        error_at(checker, width->at,
                 bits < 1 ? "the width of a _BitInt must be positive"
                          : "a _BitInt of more than 128 bits is not supported");
    specifiers = add_keyword(checker, specifiers, keyword);
    specifiers->bit_count = (uint8_t)(bits < 1 || bits > WIDEST_INTEGER ? 2 : bits);
    return specifiers;
}

Specifiers *add_attributes(Checker *checker, Specifiers *specifiers, Attributes *attributes) {
    if (!specifiers) specifiers = no_specifiers(checker, attributes->at);
    specifiers->attributes = merge_attributes(checker, specifiers->attributes, attributes);
    return specifiers;
}

Specifiers *add_alignment(Checker *checker, Specifiers *specifiers, Expr *alignment) {
    if (!specifiers) specifiers = no_specifiers(checker, alignment->at);
    uint32_t value = alignment_value(checker, alignment);
    specifiers->alignment = MAX(specifiers->alignment, value);
    specifiers->has_alignas = true;
    return specifiers;
}

void refuse_feature(Checker *checker, const char *what, Location at) {
    Definition *definition = checker->function.definition;
    const Entity *function = checker->function.entity;
    // Headers also offer static functions that are marked `unused`, which counts as a use.
    if (!definition || !(function->symbol_flags & SYMBOL_INLINE_HINT ||
                         (function->linkage == LINKAGE_INTERNAL && function->is_used))) {
        error_at(checker, at, "%s is not supported", what);
    } else if (!definition->unsupported) {
        definition->unsupported = what;
        definition->unsupported_at = at;
    }
}

TypeName type_of_expression(Checker *checker, Expr *expr) {
    if (is_bit_field(expr)) error_at(checker, expr->at, "'typeof' cannot be applied to a bit-field");
    // An expression of a variably modified type is evaluated, since it may hold the cast that sets its sizes.
    Expr *effects = expr->type->is_variably_modified && expr->kind != EXPR_ENTITY ? use_value(checker, expr) : NULL;
    return (TypeName){expr->type, effects};
}

Specifiers *end_typeof(Checker *checker, const Token *keyword, TypeName operand) {
    checker->unevaluated--;
    if (strstr(keyword->name->text, "unqual")) operand.type = without_qualifiers(checker->arena, operand.type);
    return add_type(checker, NULL, operand, keyword->at);
}

// C_ERROR if the keywords make no type.
static CKind basic_kind(const Specifiers *specifiers) {
    bool is_short = has_specifier(specifiers, SPECIFIER_SHORT), is_signed = has_specifier(specifiers, SPECIFIER_SIGNED),
         is_unsigned = has_specifier(specifiers, SPECIFIER_UNSIGNED), has_sign = is_signed || is_unsigned;
    unsigned longs = specifiers->long_count;
    if ((is_signed && is_unsigned) || (is_short && longs)) return C_ERROR;
    switch (specifiers->base) {
    case SPECIFIER_NONE:
    case SPECIFIER_INT:
        return (CKind)((is_short ? C_SHORT : longs == 2 ? C_LLONG : longs ? C_LONG : C_INT) + is_unsigned);
    case SPECIFIER_BIT_INT:
    case SPECIFIER_INT128: return is_short || longs ? C_ERROR : is_unsigned ? C_UINT128 : C_INT128;
    case SPECIFIER_CHAR: return is_short || longs ? C_ERROR : is_signed ? C_SCHAR : is_unsigned ? C_UCHAR : C_CHAR;
    case SPECIFIER_DOUBLE: return is_short || has_sign || longs == 2 ? C_ERROR : longs ? C_LDOUBLE : C_DOUBLE;
    default:
        if (is_short || longs || has_sign) return C_ERROR;
        return specifiers->base == SPECIFIER_BOOL ? C_BOOL : specifiers->base == SPECIFIER_FLOAT ? C_FLOAT : C_VOID;
    }
}

CType *qualify(Checker *checker, CType *type, const Specifiers *specifiers) {
    if (has_specifier(specifiers, SPECIFIER_ATOMIC)) type = atomic_type(checker, type, specifiers->at);
    if (specifiers->qualifiers & QUALIFIER_RESTRICT) {
        const CType *element = innermost_element(type);
        if (!is_error(element) && (!is_pointer(element) || is_function(element->base)))
            error_at(checker, specifiers->at, "'restrict' needs a pointer to an object, not '%s'", show(checker, type));
    }
    return add_qualifiers(checker->arena, type, specifiers->qualifiers);
}

static CType *type_of_keywords(Checker *checker, const Specifiers *specifiers) {
    if (!has_type_keyword(specifiers) && !specifiers->base)
        warn_at(checker, WARN_IMPLICIT_INT, specifiers->at, "the type is missing, and defaults to 'int'%s",
                specifiers->storage == SPECIFIER_AUTO ? "; inferring it needs -std=c23" : "");
    CType *type = checker->basic[basic_kind(specifiers)];
    if (is_error(type)) return fail_type_at(checker, specifiers->at, "these type specifiers cannot be combined");
    if (specifiers->base != SPECIFIER_BIT_INT) return type;
    if (type->is_signed && specifiers->bit_count < 2)
        return fail_type_at(checker, specifiers->at, "a signed _BitInt needs at least 2 bits");
    return bit_precise_type(checker->arena, specifiers->bit_count, type->is_signed);
}

CType *resolve_specifiers(Checker *checker, Specifiers *specifiers) {
    if (specifiers->is_resolved) return specifiers->named.type;
    CType *type = specifiers->named.type;
    bool has_complex = has_specifier(specifiers, SPECIFIER_COMPLEX);
    if (!type && has_complex && !has_type_keyword(specifiers)) type = checker->basic[C_DOUBLE];
    if (!type && !has_type_keyword(specifiers) && has_specifier(specifiers, SPECIFIER_AUTO) && is_c23(checker))
        specifiers->base = SPECIFIER_AUTO_TYPE;
    if (!type) type = type_of_keywords(checker, specifiers);
    if (has_complex && !is_error(type))
        type = is_real(type) || (is_integer(type) && type->kind != C_BOOL && !type->variant)
                   ? complex_of(checker->arena, type)
                   : fail_type_at(checker, specifiers->at, "these type specifiers cannot be combined");
    specifiers->is_resolved = true;
    return specifiers->named.type = qualify(checker, type, specifiers);
}
