// Enumerations (C17 6.7.2.2). As in gcc, an enum is an unsigned int unless it has a negative value, and grows to a long
// if it must; a constant is an int if its value fits one. C23 lets an enum name its type, which its constants then
// have.
#include "frontend/check/expressions.h"

static bool is_negative(const Entity *enumerator) { return enumerator->type->is_signed && enumerator->integer < 0; }

static bool holds(const CType *type, const Entity *enumerator) {
    if (is_negative(enumerator)) return type->is_signed && (uint64_t)~enumerator->integer <= largest_value(type);
    return (uint64_t)enumerator->integer <= largest_value(type);
}

static void set_integer_type(CType *type, const CType *integer) {
    type->kind = integer->kind;
    type->is_signed = integer->is_signed;
    type->size = type->alignment = (uint32_t)integer->size;
    type->constant = NULL;
}

TagBody *fix_enum_type(Checker *checker, TagBody *body, Specifiers *base) {
    const CType *integer = resolve_specifiers(checker, base);
    Record *record = body->type->record;
    if (is_error(integer)) return body;
    if (!is_integer(integer) || is_wide(integer) || integer->variant || integer->record)
        error_at(checker, base->at, "the type of an enum must be a standard integer type, not '%s'",
                 show(checker, integer));
    else if (record->has_fixed_type && body->type->kind != integer->kind)
        error_at(checker, base->at, "'%s' was declared with another type", show(checker, body->type));
    else
        set_integer_type(body->type, integer);
    record->has_fixed_type = record->is_complete = true;
    return body;
}

TagBody *add_enumerator(Checker *checker, TagBody *body, const Token *name, const Attributes *attributes, Expr *value) {
    Entity *enumerator = new_entity(checker, ENTITY_ENUMERATOR, name->name, checker->basic[C_INT], name->at);
    enumerator->is_deprecated = has_attribute(attributes, ATTRIBUTE_DEPRECATED);
    if (value) value = constant_integer(checker, value, "the value of an enumerator");
    if (value && integer_constant(checker, value, "the value of an enumerator", &enumerator->integer)) {
        enumerator->type = value->type->variant || is_wide(value->type)
                               ? integer_of_size(checker, sizeof(long), value->type->is_signed)
                               : promoted_type(checker, value);
    } else if (!value && body->enumerators.count) {
        const Entity *previous = vec_last(body->enumerators);
        enumerator->type = previous->type;
        enumerator->integer = (int64_t)((uint64_t)previous->integer + 1);
        if (is_c23(checker) && !body->type->record->has_fixed_type && !holds(previous->type, enumerator))
            enumerator->type = integer_of_size(checker, sizeof(long), previous->type->is_signed);
        if (!is_negative(previous) &&
            (!holds(enumerator->type, enumerator) || is_negative(enumerator) || enumerator->integer == 0))
            error_at(checker, name->at, "the value of '%s' overflows its type", name->name->text);
    }
    if (body->type->record->has_fixed_type) {
        if (!holds(body->type, enumerator) || (body->type->kind == C_BOOL && enumerator->integer > 1))
            error_at(checker, name->at, "the value of '%s' does not fit in the type of its enum", name->name->text);
        enumerator->type = body->type;
    } else if (holds(checker->basic[C_INT], enumerator)) {
        enumerator->type = checker->basic[C_INT];
    } else if (!is_c23(checker)) {
        warn_at(checker, WARN_PEDANTIC, name->at, "the value of '%s' does not fit in an int", name->name->text);
    }
    if (body->repeated || !refuse_redeclaration(checker, name->name, name->at)) bind_entity(checker, enumerator);
    vec_push(&checker->scratch, &body->enumerators, enumerator);
    return body;
}

// As in gcc, it is an int unless the constants or the attributes ask for something else.
static void choose_integer_type(Checker *checker, const TagBody *body, const Attributes *attributes) {
    bool has_negative = false, has_large = false;
    for_each(enumerator, body->enumerators) {
        has_negative |= is_negative(*enumerator);
        has_large |= (*enumerator)->type->kind != C_INT;
    }
    bool is_small = has_attribute(attributes, ATTRIBUTE_PACKED) || (attributes && attributes->mode.kind);
    CKind kind = is_small ? C_SCHAR : C_INT;
    if (!has_negative) kind = unsigned_kind(kind);
    for_each(enumerator, body->enumerators)
        while (kind < C_LONG && !holds(checker->basic[kind], *enumerator)) kind = higher_kind(kind, 1);
    const CType *integer = apply_type_attributes(checker, checker->basic[kind], attributes);
    if (is_integer(integer) && !is_wide(integer))
        set_integer_type(body->type, integer);
    else if (!is_error(integer))
        error_at(checker, body->at, "an enum of the type '%s' is not supported", show(checker, integer));
    for_each(enumerator, body->enumerators)
        if ((*enumerator)->type->kind != C_INT || (has_large && is_c23(checker))) (*enumerator)->type = body->type;
}

Specifiers *end_enum(Checker *checker, TagBody *body, Attributes *attributes) {
    attributes = merge_attributes(checker, body->attributes, attributes);
    Record *record = body->type->record;
    if (!record->has_fixed_type) choose_integer_type(checker, body, attributes);
    body->type->may_alias = has_attribute(attributes, ATTRIBUTE_MAY_ALIAS);
    vec_reserve(checker->arena, &record->enumerators, body->enumerators.count);
    for_each(each, body->enumerators)
        vec_push(checker->arena, &record->enumerators, (Enumerator){(*each)->name, (*each)->integer});
    if (checker->options->debug && !sources_place(checker->diagnostics->sources, record->at).is_system)
        vec_push(checker->arena, &checker->own_enums, body->type);
    return defined_tag(checker, body);
}
