// Declarations of typedefs, objects and functions: linkage (C17 6.2.2), redeclaration (6.7p3), and tentative
// definitions (6.9.2).
//
// All declarations of a name with linkage lead to one Entity, and each adds what it knows:
//
//     extern int table[];     makes the entity
//     int table[8];           gives it a length, and is a tentative definition: `finish_unit` makes it a real one,
//     int table[] = {1};      unless a definition such as this has come by then
#include "frontend/check/extensions/assembly.h"

#include <inttypes.h>

static void note_previous(Checker *checker, const Entity *entity) {
    note_at(checker, entity->at, "the previous declaration of '%s' is here", entity->name->text);
}

bool refuse_redeclaration(Checker *checker, const Name *name, Location at) {
    const Binding *binding = find_local_binding(checker, SPACE_ORDINARY, name);
    if (binding && !is_error(binding->entity->type)) {
        error_at(checker, at, "redefinition of '%s'", name->text);
        note_previous(checker, binding->entity);
    }
    return binding;
}

static void report_conflict(Checker *checker, const Declarator *declarator, const CType *type, const Entity *old) {
    error_at(checker, declarator->at, "conflicting types for '%s': it is '%s' here, but was '%s'", old->name->text,
             show(checker, type), show(checker, old->type));
    note_at(checker, old->at,
            old->is_implicit ? "'%s' was declared implicitly by this call" : "the previous declaration of '%s' is here",
            old->name->text);
}

static void declare_typedef(Checker *checker, const Declarator *declarator, const CType *declared) {
    const Attributes *attributes = declarator->attributes;
    uint32_t alignment = asked_alignment(attributes);
    CType *type = alignment ? aligned_type(checker, declared, alignment) : copy_type(checker->arena, declared);
    type->alias = declarator->name;
    type->may_alias |= has_attribute(attributes, ATTRIBUTE_MAY_ALIAS);
    if (has_attribute(attributes, ATTRIBUTE_TRANSPARENT) && type->kind == C_UNION) type->record->is_transparent = true;

    const Binding *old = find_local_binding(checker, SPACE_ORDINARY, declarator->name);
    if (old && old->entity->kind == ENTITY_TYPEDEF && !type->is_variably_modified) {
        const CType *was = old->entity->type;
        bool is_same = are_compatible(was, type) &&
                       (is_error(type) || is_error(was) || (!was->record == !type->record && was->size == type->size));
        if (!is_same && old->entity->at)
            report_conflict(checker, declarator, declared, old->entity);
        else
            old->entity->type = type;
        return;
    }
    if (refuse_redeclaration(checker, declarator->name, declarator->at)) return;
    Entity *entity = new_entity(checker, ENTITY_TYPEDEF, declarator->name, type, declarator->at);
    entity->is_deprecated = has_attribute(attributes, ATTRIBUTE_DEPRECATED);
    bind_entity(checker, entity);
    if (type->is_variably_modified && checker->scope->depth) push_guard(checker, entity, NULL);
}

// Whether a new declaration agrees with what is known of the name.
static bool check_redeclaration(Checker *checker, const Entity *old, const Declarator *declarator, const CType *type,
                                Linkage linkage) {
    const char *name = old->name->text;
    if (is_error(type) || is_error(old->type)) return false;
    if (is_function(type) != (old->kind == ENTITY_FUNCTION)) {
        error_at(checker, declarator->at, "'%s' is redeclared as a different kind of symbol", name);
    } else if (!are_compatible(old->type, type)) {
        report_conflict(checker, declarator, type, old);
        return false;
    } else if (linkage != old->linkage) {
        error_at(checker, declarator->at, "%s declaration of '%s' follows a %s one",
                 linkage == LINKAGE_INTERNAL ? "static" : "non-static", name,
                 linkage == LINKAGE_INTERNAL ? "non-static" : "static");
    } else {
        return true;
    }
    note_previous(checker, old);
    return false;
}

// Finds or makes the entity for a function or an object with linkage, and binds it in the current scope.
static Entity *declare_linked(Checker *checker, const Declarator *declarator, CType *type, Specifier storage) {
    const Name *name = declarator->name;
    Binding *visible = find_binding(checker, SPACE_ORDINARY, name);
    Entity *entity = name_info(checker, name)->linked;
    if (checker->function.entity)
        warn_at(checker, WARN_NESTED_EXTERNS, declarator->at, "'%s' is declared extern inside a function", name->text);
    bool inherits = (storage == SPECIFIER_EXTERN || is_function(type)) && visible && visible->entity->linkage;
    Linkage linkage = storage == SPECIFIER_STATIC ? LINKAGE_INTERNAL
                      : inherits                  ? visible->entity->linkage
                                                  : LINKAGE_EXTERNAL;
    if (entity && entity->is_implicit && !entity->type->has_prototype && is_function(type) && is_void(type->base)) {
        warn_at(checker, WARN_IMPLICIT_FUNCTION, declarator->at, "'%s' was called as a function that returns 'int'",
                name->text);
        entity->type->base = type->base;
    }
    bool is_here = visible && visible->depth == checker->scope->depth;
    bool is_valid = !(is_here && !visible->entity->linkage && refuse_redeclaration(checker, name, declarator->at)) &&
                    (!entity || check_redeclaration(checker, entity, declarator, type, linkage));
    if (entity && is_valid) {
        entity->type = composite_type(checker->arena, entity->type, type);
        entity->is_implicit = false;
        if (visible && visible->entity == entity) type = composite_type(checker->arena, visible->type, type);
    } else {
        entity = new_entity(checker, is_function(type) ? ENTITY_FUNCTION : ENTITY_STATIC, name, type, declarator->at);
        entity->linkage = linkage;
        if (!is_valid) return entity;
        name_info(checker, name)->linked = entity;
        vec_push(checker->arena, &checker->linked, entity);
        if (checker->visibilities.count && !has_attribute(declarator->attributes, ATTRIBUTE_VISIBILITY)) {
            entity->symbol_flags = vec_last(checker->visibilities);
            entity->has_visibility = true;
        }
        if (is_function(type) && linkage == LINKAGE_EXTERNAL) apply_well_known_facts(checker, entity);
    }
    if (!is_here) visible = bind_name(checker, checker->scope, SPACE_ORDINARY, name);
    visible->entity = entity;
    visible->type = type;
    return entity;
}

Entity *declare_function(Checker *checker, const Specifiers *specifiers, const Declarator *declarator, CType *type) {
    Specifier storage = specifiers->storage;
    if (storage == SPECIFIER_AUTO || storage == SPECIFIER_REGISTER ||
        (storage == SPECIFIER_STATIC && checker->scope->depth) || has_specifier(specifiers, SPECIFIER_THREAD_LOCAL) ||
        specifiers->has_alignas) {
        error_at(checker, declarator->at, "invalid storage class or alignment for the function '%s'",
                 declarator->name->text);
        storage = SPECIFIER_NONE;
    }
    if (type->is_variably_modified)
        error_at(checker, declarator->at, "the function '%s' cannot have a variably modified type",
                 declarator->name->text);
    Entity *function = declare_linked(checker, declarator, type, storage);
    change_options(function, checker->options_by_pragma);
    apply_entity_attributes(checker, function, declarator->attributes);
    function->alignment = MAX(function->alignment, asked_alignment(declarator->attributes));
    bool is_inline = has_specifier(specifiers, SPECIFIER_INLINE);
    if (is_inline) function->symbol_flags |= SYMBOL_INLINE_HINT;
    if (has_specifier(specifiers, SPECIFIER_NORETURN)) function->symbol_flags |= SYMBOL_NO_RETURN;
    function->is_gnu_inline |= !checker->standard.version || checker->options->gnu_inline;
    if (!checker->scope->depth && (!is_inline || storage == SPECIFIER_EXTERN) && !function->is_gnu_inline)
        function->needs_external_definition = true;
    return function;
}

static Entity *declare_object(Checker *checker, const Specifiers *specifiers, const Declarator *declarator, CType *type,
                              bool has_initializer) {
    const char *name = declarator->name->text;
    bool is_local = checker->scope->depth > 0, is_thread = has_specifier(specifiers, SPECIFIER_THREAD_LOCAL);
    bool is_constexpr = has_specifier(specifiers, SPECIFIER_CONSTEXPR);
    Specifier storage = specifiers->storage;
    if (storage == SPECIFIER_AUTO && specifiers->base == SPECIFIER_AUTO_TYPE) storage = SPECIFIER_NONE;
    if (is_constexpr && (!has_initializer || is_thread || storage == SPECIFIER_EXTERN || type->is_variably_modified ||
                         type->qualifiers != QUALIFIER_CONST))
        error_at(
            checker, declarator->at,
            "the constexpr object '%s' needs an initializer, and cannot be extern, thread-local, volatile or atomic",
            name);
    if (is_constexpr && !is_local && !storage) storage = SPECIFIER_STATIC;
    bool is_automatic = is_local && storage != SPECIFIER_STATIC && storage != SPECIFIER_EXTERN;
    if (!is_local && storage >= SPECIFIER_AUTO)
        error_at(checker, declarator->at, "'%s' is outside any function, so it cannot be 'auto' or 'register'%s", name,
                 storage == SPECIFIER_AUTO ? "" : "; global register variables are not supported");
    if (is_automatic && is_thread)
        error_at(checker, declarator->at, "the thread-local variable '%s' must be 'static' or 'extern' in a function",
                 name);
    if (is_local && storage == SPECIFIER_EXTERN && has_initializer)
        error_at(checker, declarator->at, "'%s' is 'extern' in a function, so it cannot have an initializer", name);
    if (!is_automatic && (has_variable_size(type) || (type->is_variably_modified && storage == SPECIFIER_EXTERN)))
        type = fail_type_at(checker, declarator->at,
                            "'%s' has static storage or linkage, so its size must be a constant", name);

    Entity *entity;
    if (!is_local || storage == SPECIFIER_EXTERN) {
        const Entity *old = name_info(checker, declarator->name)->linked;
        entity = declare_linked(checker, declarator, type, storage);
        if (entity == old && is_thread != !!(entity->symbol_flags & SYMBOL_THREAD))
            error_at(checker, declarator->at, "'%s' is thread-local in only some of its declarations", name);
        entity->is_tentative |= storage != SPECIFIER_EXTERN;
    } else {
        entity = new_entity(checker, is_automatic ? ENTITY_AUTOMATIC : ENTITY_STATIC, declarator->name, type,
                            declarator->at);
        entity->is_register = storage == SPECIFIER_REGISTER;
        if (!is_automatic && !(type->qualifiers & QUALIFIER_CONST)) check_static_in_inline(checker, entity, entity->at);
        if (!refuse_redeclaration(checker, declarator->name, declarator->at)) {
            warn_of_shadow(checker, entity);
            bind_entity(checker, entity);
        }
    }
    entity->is_constexpr = is_constexpr;
    if (is_thread) entity->symbol_flags |= SYMBOL_THREAD | (checker->options->initial_exec ? SYMBOL_INITIAL_EXEC : 0);
    uint32_t alignment = requested_alignment(checker, specifiers, declarator, type);
    entity->alignment = MAX(entity->alignment, alignment);
    apply_entity_attributes(checker, entity, declarator->attributes);
    if (has_initializer && entity->is_defined) {
        error_at(checker, declarator->at, "redefinition of '%s'", name);
        note_previous(checker, entity);
    }
    if (has_initializer) entity->at = declarator->at;
    return entity;
}

static void check_specifiers(Checker *checker, const Specifiers *specifiers, const Declarator *declarator,
                             const CType *type, bool has_initializer) {
    const char *name = declarator->name->text;
    Specifier storage = specifiers->storage;
    bool is_object = storage != SPECIFIER_TYPEDEF && !is_function(type);
    if (has_function_specifier(specifiers) && (is_object || storage == SPECIFIER_TYPEDEF))
        error_at(checker, declarator->at, "'%s' is not a function, so it cannot be 'inline' or '_Noreturn'", name);
    if (has_specifier(specifiers, SPECIFIER_CONSTEXPR) && !is_object)
        error_at(checker, declarator->at, "'%s' is not a variable, so it cannot be 'constexpr'", name);
    if (has_initializer && !is_object)
        error_at(checker, declarator->at, "'%s' is not a variable, so it cannot have an initializer", name);
    if (specifiers->has_alignas && (storage == SPECIFIER_TYPEDEF || storage == SPECIFIER_REGISTER))
        error_at(checker, declarator->at, "a typedef or a 'register' variable cannot have '_Alignas'");
    if (storage == SPECIFIER_TYPEDEF && has_specifier(specifiers, SPECIFIER_THREAD_LOCAL))
        error_at(checker, declarator->at, "a typedef cannot be thread-local");
    if (checker->scope->is_for_clause && !is_c23(checker) &&
        (!is_object || storage == SPECIFIER_STATIC || storage == SPECIFIER_EXTERN))
        error_at(checker, declarator->at, "a 'for' loop may declare only automatic variables, and '%s' is not one",
                 name);
    if (specifiers->base == SPECIFIER_AUTO_TYPE && (!has_initializer || declarator->first))
        error_at(checker, declarator->at, "'%s' needs a plain variable with an initializer",
                 has_specifier(specifiers, SPECIFIER_AUTO_TYPE) ? "__auto_type" : "auto");
    const Derivation *last = declarator->last;
    if (last && last->kind == C_FUNCTION && last->parameters->is_name_list && last->parameters->entities.count) {
        const Entity *first = last->parameters->entities.items[0];
        report_unknown_name(checker, &(Token){.name = first->name, .at = first->at}, "unknown type name");
    }
}

Specifiers *declare(Checker *checker, Specifiers *specifiers, Declarator *declarator, bool has_initializer) {
    specifiers->entity = NULL;
    if (checker->function.head) {
        if (has_initializer) error_at(checker, declarator->at, "a parameter cannot have an initializer");
        declare_old_style_parameter(checker, specifiers, declarator);
        return specifiers;
    }
    TypeName declared = declared_type(checker, specifiers, declarator, false);
    check_specifiers(checker, specifiers, declarator, declared.type, has_initializer);
    if (!checker->function.entity && declared.type->is_variably_modified)
        declared.type = fail_type_at(checker, declarator->at, "the size of '%s' must be a constant outside a function",
                                     declarator->name->text);
    else if (declared.sizes && checker->function.entity)
        append_stmt(checker, effect_stmt(checker, declared.sizes));

    if (specifiers->storage == SPECIFIER_TYPEDEF) {
        declare_typedef(checker, declarator, declared.type);
    } else if (is_function(declared.type)) {
        declare_function(checker, specifiers, declarator, declared.type);
    } else {
        specifiers->entity = declare_object(checker, specifiers, declarator, declared.type, has_initializer);
        specifiers->cleanup = declarator->attributes ? declarator->attributes->cleanup : NULL;
        specifiers->was_in_static_initializer = checker->in_static_initializer;
        checker->in_static_initializer = specifiers->entity->kind == ENTITY_STATIC || specifiers->entity->is_constexpr;
    }
    return specifiers;
}

void check_object_type(Checker *checker, Entity *entity) {
    const CType *type = entity->type;
    const char *name = name_text(entity->name);
    if (is_unsized_array(type))
        error_at(checker, entity->at, "the array '%s' needs a size or an initializer", name);
    else if (!is_complete(type))
        error_at(checker, entity->at, "the variable '%s' has the incomplete type '%s'", name, show(checker, type));
    else if (size_of(type) > MAX_OBJECT_BYTES)
        error_at(checker, entity->at, "'%s' is too large: its %" PRIu64 " bytes exceed the limit of %d", name,
                 size_of(type), MAX_OBJECT_BYTES);
    else
        return;
    entity->type = checker->basic[C_ERROR];
}

static Expr *cleanup_call(Checker *checker, Entity *variable, Expr *function) {
    if (variable->kind != ENTITY_AUTOMATIC)
        return fail_at(checker, variable->at, "'cleanup' is only for automatic variables");
    if (checker->options->exceptions)
        return fail_at(checker, variable->at,
                       "'cleanup' is not supported with -fexceptions: an exception would not run it");
    variable->is_used = true;
    Expr *address = make_address(checker, entity_expr(checker, variable, variable->at), variable->at);
    return make_call(checker, function, add_argument(checker, (ExprVec){0}, address), variable->at);
}

Flattener *plain_initializer(Checker *checker, const Specifiers *specifiers, Expr *value) {
    Entity *entity = specifiers->entity;
    if (entity && specifiers->base == SPECIFIER_AUTO_TYPE) {
        value = use_value(checker, value);
        CType *type = qualify(checker, value->type->unqualified, specifiers);
        entity->type = add_qualifiers(checker->arena, type, entity->is_constexpr ? QUALIFIER_CONST : 0);
    }
    // `int x = x;` is the customary way to say that x is left uninitialized on purpose.
    if (entity && value->kind == EXPR_ENTITY) entity->is_assigned = true;
    Flattener *initializer = begin_initializer(checker, entity, value->at);
    add_item(initializer, value);
    return initializer;
}

Specifiers *finish_declarator(Checker *checker, Specifiers *specifiers, Flattener *initializer) {
    Entity *entity = specifiers->entity;
    if (!entity) return specifiers;
    if (initializer) end_initializer(initializer);
    checker->in_static_initializer = specifiers->was_in_static_initializer;
    if (entity->linkage && !initializer) return specifiers;
    check_object_type(checker, entity);
    entity->is_defined = true;
    if (entity->linkage) {
        Binding *binding = find_binding(checker, SPACE_ORDINARY, entity->name);
        if (binding && binding->entity == entity) binding->type = entity->type;
        vec_push(checker->arena, &checker->defined, entity);
        return specifiers;
    }
    Stmt *stmt = new_stmt(checker, STMT_DECLARE, entity->at);
    stmt->entity = entity;
    Expr *cleanup = specifiers->cleanup ? cleanup_call(checker, entity, specifiers->cleanup) : NULL;
    if (cleanup || entity->type->is_variably_modified) stmt->guard = push_guard(checker, entity, cleanup);
    append_stmt(checker, stmt);
    Expr *first_value = initializer ? NULL : read_named_register(checker, entity);
    if (first_value) append_stmt(checker, effect_stmt(checker, first_value));
    return specifiers;
}

void declare_nothing(Checker *checker, Specifiers *specifiers) {
    if (!specifiers->seen && !specifiers->named.type) return; // attributes alone make an empty statement
    const CType *type = resolve_specifiers(checker, specifiers);
    if (has_function_specifier(specifiers) || (!checker->scope->depth && specifiers->storage >= SPECIFIER_AUTO))
        refuse_storage(checker, specifiers, SPECIFIER_NONE, "an empty declaration");
    bool has_tag = type->record && !type->alias && (type->record->tag || !is_record(type));
    if (has_tag && checker->scope->is_for_clause)
        error_at(checker, specifiers->at, "a 'for' loop may declare only automatic variables");
    if (has_tag && is_record(type) && !specifiers->defines_tag && !specifiers->seen)
        redeclare_tag(checker, type, specifiers->at);
    if (!has_tag && !is_error(type))
        warn_at(checker, WARN_DECLARATION, specifiers->at, "the declaration does not declare anything");
}

void check_declaration_order(Checker *checker, Location at) {
    if (checker->scope->is_after_statement)
        warn_at(checker, WARN_DECLARATION_AFTER_STATEMENT, at, "a declaration comes after a statement");
    checker->scope->is_after_statement = false;
}

void check_static_assertion(Checker *checker, Location at, Expr *condition, const Expr *message) {
    condition = constant_integer(checker, condition, "the condition of a static assertion");
    if (!has_failed(condition) && !is_true(condition))
        error_at(checker, at, "static assertion failed%s%s", message ? ": " : "", message ? message->bytes->text : "");
}

// The name need not be declared: it then has the type of its target.
static void declare_weak_alias(Checker *checker, const WeakAlias *alias) {
    Entity *entity = name_info(checker, alias->name)->linked, *target = name_info(checker, alias->target)->linked;
    if (!entity)
        entity = declare_linked(checker, &(Declarator){.name = alias->name, .at = alias->at},
                                target ? target->type : checker->basic[C_INT], SPECIFIER_EXTERN);
    apply_entity_attributes(checker, entity, &(Attributes){.at = alias->at, .details.alias_of = alias->target});
}

void finish_unit(Checker *checker) {
    for_each(alias, checker->weak_aliases) declare_weak_alias(checker, alias);
    for_each_pointer(entity, checker->linked) {
        bool is_alias = entity->details && entity->details->alias_of;
        if (name_info(checker, entity->name)->is_weak && entity->linkage == LINKAGE_EXTERNAL)
            entity->symbol_flags |= SYMBOL_WEAK;
        if (entity->is_weak_reference && !(entity->details && entity->details->assembly_name))
            error_at(checker, entity->at, "the weak reference '%s' does not name its target", entity->name->text);
        is_alias |= entity->is_weak_reference;
        if (is_alias && entity->is_defined)
            error_at(checker, entity->at, "'%s' is both defined and an alias", entity->name->text);
        if (entity->is_tentative && !entity->is_defined && !is_alias) {
            if (is_unsized_array(entity->type)) {
                warn_at(checker, WARN_DECLARATION, entity->at, "the array '%s' is assumed to have one element",
                        entity->name->text);
                entity->type = array_of(checker->arena, entity->type->base, 1);
            }
            check_object_type(checker, entity);
            if (checker->options->common && entity->linkage == LINKAGE_EXTERNAL &&
                !(entity->symbol_flags & (SYMBOL_THREAD | SYMBOL_WEAK)) && !entity->is_never_common &&
                !(entity->details && entity->details->section))
                entity->symbol_flags |= SYMBOL_COMMON;
            entity->is_defined = true;
            vec_push(checker->arena, &checker->defined, entity);
        } else {
            entity->symbol_flags &= ~(uint32_t)SYMBOL_COMMON;
        }
        // The symbol of a function that is only offered for inlining belongs to another object, perhaps to libc.
        bool is_offer = entity->kind == ENTITY_FUNCTION && !entity->needs_external_definition;
        if (!entity->has_visibility && ((entity->is_defined && !is_offer) || (is_alias && !entity->is_weak_reference)))
            entity->symbol_flags |= checker->default_visibility;
        if (entity->linkage != LINKAGE_INTERNAL || is_alias || checker->diagnostics->error_count) continue;
        if (entity->is_defined && !(entity->type->qualifiers & QUALIFIER_CONST)) check_usage(checker, entity);
        if (!entity->is_defined && entity->is_used)
            warn_at(checker, WARN_DECLARATION, entity->at, "'%s' is used but never defined", entity->name->text);
    }
}
