// Declarators (C17 6.7.6). The parser reads one from the name outward, and each step goes to the front of a list, so
// that walking the list builds the type from the specifiers inward:
//
//     int (*table[4])(void)      int  ->  function  ->  pointer  ->  array of 4
//
// A variable-length array gets a hidden variable for its size in bytes, and the assignment to that variable travels
// with the type to wherever the declarator is evaluated.
#include "frontend/check/expressions/queries.h"

static Declarator *or_abstract(Checker *checker, Declarator *declarator, Location at) {
    return declarator ? declarator : named_declarator(checker, &(Token){.at = at});
}

Declarator *named_declarator(Checker *checker, const Token *name) {
    return scratch_new(checker, Declarator, .name = name->name, .at = name->at);
}

Derivation *new_derivation(Checker *checker, Derivation fields) {
    return arena_copy(&checker->scratch, &fields, sizeof fields);
}

Declarator *derive(Checker *checker, Declarator *declarator, Derivation *derivation) {
    declarator = or_abstract(checker, declarator, derivation->at);
    derivation->next = declarator->first;
    declarator->first = derivation;
    if (!declarator->last) declarator->last = derivation;
    if (!derivation->qualifiers || !derivation->qualifiers->attributes) return declarator;
    // After a `*`, an alignment is that of the pointer type. Any other attribute is for what is declared.
    Attributes *attributes = arena_copy(&checker->scratch, derivation->qualifiers->attributes, sizeof(Attributes));
    attributes->alignment = 0;
    return attach_attributes(checker, declarator, attributes);
}

Declarator *attach_attributes(Checker *checker, Declarator *declarator, Attributes *attributes) {
    if (!attributes) return declarator;
    declarator = or_abstract(checker, declarator, attributes->at);
    declarator->attributes = merge_attributes(checker, declarator->attributes, attributes);
    return declarator;
}

void refuse_storage(Checker *checker, const Specifiers *specifiers, Specifier allowed, const char *place) {
    if ((specifiers->storage && specifiers->storage != allowed) || has_specifier(specifiers, SPECIFIER_THREAD_LOCAL) ||
        has_specifier(specifiers, SPECIFIER_CONSTEXPR))
        error_at(checker, specifiers->at, "%s cannot have this storage class", place);
    if (has_function_specifier(specifiers))
        error_at(checker, specifiers->at, "%s cannot be 'inline' or '_Noreturn'", place);
    if (specifiers->base == SPECIFIER_AUTO_TYPE) error_at(checker, specifiers->at, "%s cannot be '__auto_type'", place);
}

uint32_t requested_alignment(Checker *checker, const Specifiers *specifiers, const Declarator *declarator,
                             const CType *type) {
    if (specifiers->alignment && specifiers->alignment < promised_alignment(type, false))
        error_at(checker, declarator->at, "'_Alignas' cannot reduce the alignment of '%s'",
                 name_text(declarator->name));
    return MAX(specifiers->alignment, asked_alignment(declarator->attributes));
}

CType *checked_array(Checker *checker, CType *element, uint64_t length, Location at) {
    if (length < (UINT64_C(1) << MAX_TYPE_BITS) / MAX(size_of(element), 1))
        return array_of(checker->arena, element, (int64_t)length);
    return fail_type_at(checker, at, "the array is too large: the limit for a type is 2^%d bytes", MAX_TYPE_BITS);
}

static CType *variable_array(Checker *checker, CType *element, Expr *length, Expr **sizes) {
    CType *size_type = checker->basic[C_ULONG];
    CType *type = array_of(checker->arena, element, length->kind == EXPR_INTEGER ? length->integer : VARIABLE_LENGTH);
    type->size_variable = arena_copy(checker->arena, &(Entity){.type = size_type, .is_assigned = true}, sizeof(Entity));
    Expr *size = make_binary(checker, '*', convert(checker, length, size_type), size_expr(checker, element, length->at),
                             length->at);
    add_effect(checker, sizes,
               make_assignment(checker, entity_expr(checker, type->size_variable, length->at), size, length->at));
    return type;
}

static CType *derive_array(Checker *checker, CType *element, const Derivation *step, Expr **sizes) {
    if (!is_complete(element))
        return fail_type_at(checker, step->at, "an array cannot have elements of the %s type '%s'",
                            is_function(element) ? "function" : "incomplete", show(checker, element));
    if (size_of(element) % alignment_of(element))
        error_at(checker, step->at, "the alignment of the elements is greater than their size");
    if (is_record(element) && element->record->has_flexible_array)
        warn_at(checker, WARN_PEDANTIC, step->at, "the elements of an array end with a flexible array member");
    if (step->is_star) {
        if (!checker->scope->is_prototype) error_at(checker, step->at, "'[*]' is allowed only in a function prototype");
        return array_of(checker->arena, element, VARIABLE_LENGTH);
    }
    if (!step->length) return array_of(checker->arena, element, UNKNOWN_LENGTH);
    Expr *length = without_queries(checker, use_value(checker, step->length));
    length = require(checker, length, is_integer(length->type), "the size of an array must be an integer", length->at);
    if (has_failed(length)) return length->type;
    if (length->kind != EXPR_INTEGER) warn_at(checker, WARN_VLA, step->at, "this array has a variable length");
    if (length->kind != EXPR_INTEGER) return variable_array(checker, element, length, sizes);
    if (integer_value(length) < 0 && length->type->is_signed)
        return fail_type_at(checker, length->at, "the size of an array is negative");
    if (length->integer == 0) warn_at(checker, WARN_PEDANTIC, length->at, "an array of size zero is an extension");
    return has_variable_size(element)
               ? variable_array(checker, element, length, sizes)
               : checked_array(checker, element, length->high ? UINT64_MAX : (uint64_t)length->integer, length->at);
}

static CType *derive_pointer(Checker *checker, CType *target, const Specifiers *qualifiers, bool may_alias) {
    if (may_alias) {
        target = copy_type(checker->arena, target);
        target->may_alias = true;
    }
    CType *type = pointer_to(checker->arena, target);
    if (!qualifiers) return type;
    if (asked_alignment(qualifiers->attributes)) type = aligned_type(checker, type, qualifiers->attributes->alignment);
    return qualify(checker, type, qualifiers);
}

static CType *derive_function(Checker *checker, CType *result, const Derivation *step) {
    const ParameterList *list = step->parameters;
    if (is_array(result) || is_function(result))
        result = fail_type_at(checker, step->at, "a function cannot return %s",
                              is_array(result) ? "an array" : "a function");
    CType type = {.kind = C_FUNCTION, .size = 1, .alignment = 1, .base = result->unqualified};
    if (list->is_name_list && !list->is_of_definition)
        warn_at(checker, WARN_STRICT_PROTOTYPES, step->at, "this function declarator is not a prototype");
    if (!list->is_name_list) {
        type.has_prototype = true;
        type.is_variadic = list->is_variadic;
        type.parameters = arena_take(checker->arena, list->entities.count * sizeof(CType *));
        for_each(parameter, list->entities) {
            type.parameters[type.parameter_count++] = (*parameter)->type->unqualified;
            type.depth = (uint16_t)MAX(type.depth, (*parameter)->type->depth + 1);
            type.parts += (*parameter)->type->parts;
        }
    }
    return new_type(checker->arena, type);
}

TypeName declared_type(Checker *checker, Specifiers *specifiers, Declarator *declarator, bool is_parameter) {
    CType *type = resolve_specifiers(checker, specifiers);
    Expr *sizes = specifiers->named.sizes;
    specifiers->named.sizes = NULL;
    declarator->attributes = merge_attributes(checker, specifiers->attributes, declarator->attributes);
    const Attributes *attributes = declarator->attributes;
    // A vector size is that of the innermost type, and a mode that of the whole.
    if (attributes && attributes->vector_size) type = apply_type_attributes(checker, type, attributes);
    for (const Derivation *step = declarator->first; step; step = step->next) {
        if (step->kind == C_FUNCTION) {
            if (step->next && step->parameters->is_name_list && step->parameters->entities.count)
                error_at(checker, step->at, "parameters need types, except in a function definition");
            type = derive_function(checker, type, step);
        } else if (is_error(type)) {
            continue;
        } else if (step->kind == C_POINTER) {
            type = derive_pointer(checker, type, step->qualifiers, has_attribute(attributes, ATTRIBUTE_MAY_ALIAS));
        } else {
            if (step->qualifiers && (step->next || !is_parameter))
                error_at(checker, step->at,
                         "'static' and qualifiers in brackets are only for the outermost array of a parameter");
            if (step->qualifiers) refuse_storage(checker, step->qualifiers, SPECIFIER_STATIC, "an array's size");
            type = derive_array(checker, type, step, &sizes);
        }
        check_limit(checker, type->depth, MAX_TYPE_NESTING, "the nesting of a type", step->at);
        check_limit(checker, type->parts, MAX_TYPE_PARTS, "the number of parts in a type", step->at);
    }
    if (has_specifier(specifiers, SPECIFIER_CONSTEXPR)) type = add_qualifiers(checker->arena, type, QUALIFIER_CONST);
    return (TypeName){attributes && !attributes->vector_size ? apply_type_attributes(checker, type, attributes) : type,
                      sizes};
}

TypeName make_type_name(Checker *checker, Specifiers *specifiers, Declarator *declarator, bool is_of_literal) {
    bool may_have_storage = is_of_literal && (specifiers->storage == SPECIFIER_STATIC ||
                                              specifiers->storage == SPECIFIER_REGISTER || !specifiers->storage);
    if (may_have_storage)
        checker->literal_storage = specifiers;
    else
        refuse_storage(checker, specifiers, SPECIFIER_NONE, "a type name");
    declarator = or_abstract(checker, declarator, specifiers->at);
    TypeName name = declared_type(checker, specifiers, declarator, false);
    uint32_t alignment = MAX(specifiers->alignment, asked_alignment(declarator->attributes));
    if (alignment) {
        name.type = aligned_type(checker, name.type, alignment);
        name.type->has_alignas = specifiers->has_alignas;
    }
    return name;
}

ParameterList *begin_parameters(Checker *checker) {
    ParameterList *list = scratch_new(checker, ParameterList, .scope = open_scope(checker, 0));
    list->scope->is_prototype = true;
    return list;
}

static Entity *new_parameter(Checker *checker, ParameterList *list, const Name *name, Location at) {
    check_limit(checker, list->entities.count + 1, MAX_PARAMETERS, "the number of parameters", at);
    Entity *parameter = new_entity(checker, ENTITY_AUTOMATIC, name, checker->basic[C_INT], at);
    parameter->is_parameter = parameter->is_assigned = true;
    vec_push(&checker->scratch, &list->entities, parameter);
    return parameter;
}

static void bind_parameter(Checker *checker, Entity *parameter) {
    if (parameter->name && !refuse_redeclaration(checker, parameter->name, parameter->at))
        bind_entity(checker, parameter);
}

void set_parameter_type(Checker *checker, ParameterList *list, Entity *parameter, Specifiers *specifiers,
                        Declarator *declarator) {
    refuse_storage(checker, specifiers, SPECIFIER_REGISTER, "a parameter");
    if (specifiers->has_alignas) error_at(checker, declarator->at, "a parameter cannot have '_Alignas'");
    TypeName declared = declared_type(checker, specifiers, declarator, true);
    CType *type = declared.type;
    if (declared.sizes) list->sizes = make_comma(checker, list->sizes, declared.sizes, declarator->at);
    for (const Derivation *step = declarator->first; step; step = step->next)
        if (step->is_star) list->star_at = step->at;
    parameter->was_array = is_array(type);
    if (is_array(type) || is_function(type)) type = pointer_to(checker->arena, is_array(type) ? type->base : type);
    if (parameter->was_array && declarator->last && declarator->last->qualifiers)
        type = qualify(checker, type, declarator->last->qualifiers);
    parameter->type = type;
    parameter->is_defined = true;
    parameter->is_register = specifiers->storage == SPECIFIER_REGISTER;
    parameter->is_used |= has_attribute(declarator->attributes, ATTRIBUTE_UNUSED);
}

ParameterList *add_parameter(Checker *checker, ParameterList *list, Specifiers *specifiers, Declarator *declarator) {
    declarator = or_abstract(checker, declarator, specifiers->at);
    Entity *parameter = new_parameter(checker, list, declarator->name, declarator->at);
    set_parameter_type(checker, list, parameter, specifiers, declarator);
    bind_parameter(checker, parameter);
    return list;
}

ParameterList *add_parameter_name(Checker *checker, ParameterList *list, const Token *name) {
    list->is_name_list = true;
    bind_parameter(checker, new_parameter(checker, list, name->name, name->at));
    return list;
}

Derivation *end_parameters(Checker *checker, ParameterList *list, Location at, bool is_variadic) {
    close_scope(checker);
    list->is_variadic = is_variadic;
    list->is_name_list |= list->entities.count == 0 && !is_variadic && !is_c23(checker);
    for_each_pointer(parameter, list->entities) {
        if (!is_void(parameter->type)) continue;
        if (list->entities.count == 1 && !parameter->name && !parameter->type->qualifiers && !parameter->is_register &&
            !is_variadic)
            list->entities.count = 0;
        else
            parameter->type =
                fail_type_at(checker, parameter->at, "'void' must be the only parameter, without a name or qualifiers");
    }
    return new_derivation(checker, (Derivation){.kind = C_FUNCTION, .at = at, .parameters = list});
}
