// Enumerations (C17 6.7.2.2). As in gcc, an enum is an unsigned int unless it has a negative value, and grows to a long
// if it must; a constant is an int if its value fits one.
#include "frontend/check/expressions.h"

static bool is_negative(const Entity *enumerator) { return enumerator->type->is_signed && enumerator->integer < 0; }

static bool holds(const CType *type, const Entity *enumerator) {
    if (is_negative(enumerator)) return type->is_signed && (uint64_t)~enumerator->integer <= largest_value(type);
    return (uint64_t)enumerator->integer <= largest_value(type);
}

TagBody *add_enumerator(Checker *checker, TagBody *body, const Token *name, const Attributes *attributes, Expr *value) {
    Entity *enumerator = new_entity(checker, ENTITY_ENUMERATOR, name->name, checker->basic[C_INT], name->at);
    enumerator->is_deprecated = has_attribute(attributes, ATTRIBUTE_DEPRECATED);
    if (value && integer_constant(checker, value, "the value of an enumerator", &enumerator->integer)) {
        enumerator->type = promoted_type(checker, value);
    } else if (!value && body->enumerators.count) {
        const Entity *previous = vec_last(body->enumerators);
        enumerator->type = previous->type;
        enumerator->integer = (int64_t)((uint64_t)previous->integer + 1);
        if (!is_negative(previous) &&
            (!holds(previous->type, enumerator) || is_negative(enumerator) || enumerator->integer == 0))
            error_at(checker, name->at, "the value of '%s' overflows its type", name->name->text);
    }
    if (holds(checker->basic[C_INT], enumerator))
        enumerator->type = checker->basic[C_INT];
    else
        warn_at(checker, WARN_PEDANTIC, name->at, "the value of '%s' does not fit in an int", name->name->text);
    if (!refuse_redeclaration(checker, name->name, name->at)) bind_entity(checker, enumerator);
    vec_push(&checker->scratch, &body->enumerators, enumerator);
    return body;
}

static void keep_for_debugger(Checker *checker, const TagBody *body) {
    Record *record = body->type->record;
    for_each(each, body->enumerators)
        vec_push(checker->arena, &record->enumerators, (Enumerator){(*each)->name, (*each)->integer});
    if (!sources_place(checker->diagnostics->sources, record->at).is_system)
        vec_push(checker->arena, &checker->own_enums, body->type);
}

Specifiers *end_enum(Checker *checker, TagBody *body, Attributes *attributes) {
    attributes = merge_attributes(checker, body->attributes, attributes);
    bool has_negative = false;
    for_each(enumerator, body->enumerators) has_negative |= is_negative(*enumerator);
    bool is_small = has_attribute(attributes, ATTRIBUTE_PACKED) || (attributes && attributes->mode.kind);
    CKind kind = is_small ? C_SCHAR : C_INT;
    if (!has_negative) kind = unsigned_kind(kind);
    for_each(enumerator, body->enumerators)
        while (kind < C_LONG && !holds(checker->basic[kind], *enumerator)) kind = higher_kind(kind, 1);
    const CType *integer = apply_type_attributes(checker, checker->basic[kind], attributes);
    CType *type = body->type;
    if (is_integer(integer)) {
        type->kind = integer->kind;
        type->is_signed = integer->is_signed;
        type->size = type->alignment = integer->alignment;
        type->constant = NULL;
    } else {
        refuse_unsupported(checker, integer, body->at);
    }
    type->may_alias = has_attribute(attributes, ATTRIBUTE_MAY_ALIAS);
    for_each(enumerator, body->enumerators)
        if ((*enumerator)->type->kind != C_INT) (*enumerator)->type = type;
    if (checker->options->debug) keep_for_debugger(checker, body);
    return defined_tag(checker, body);
}
