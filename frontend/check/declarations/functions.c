// Function definitions (C17 6.9.1). The scope of the parameter list is opened again and becomes the scope of the body.
// In an old-style definition the function's type is not known until the declarations before the body have been read,
// so in both styles the function is declared at the opening brace.
#include "frontend/check/statements.h"

// A definition up to its body.
struct FunctionHead {
    Specifiers *specifiers;
    Declarator *declarator;
    CType *type;
};

bool begin_function(Checker *checker, Specifiers *specifiers, Declarator *declarator, bool is_before_brace) {
    ParameterList *list = declarator->last ? declarator->last->parameters : NULL;
    if (!list || (!is_before_brace && !(list->is_name_list && list->entities.count))) {
        if (specifiers->seen || specifiers->named.type)
            finish_declarator(checker, declare(checker, specifiers, declarator, false), NULL);
        return false;
    }
    list->is_of_definition = true;
    CType *type = declared_type(checker, specifiers, declarator, false).type;
    if (specifiers->storage == SPECIFIER_TYPEDEF || has_specifier(specifiers, SPECIFIER_CONSTEXPR))
        error_at(checker, declarator->at, "a function definition cannot be a typedef, or 'constexpr'");
    if (list->star_at) error_at(checker, list->star_at, "'[*]' is allowed only in a function prototype");
    checker->function = (CurrentFunction){.head = scratch_new(checker, FunctionHead, specifiers, declarator, type),
                                          .scope = list->scope,
                                          .errors_before = checker->diagnostics->error_count};
    reopen_scope(checker, list->scope);
    return true;
}

void declare_old_style_parameter(Checker *checker, Specifiers *specifiers, Declarator *declarator) {
    const Binding *binding = find_local_binding(checker, SPACE_ORDINARY, declarator->name);
    if (!binding || !binding->entity->is_parameter)
        error_at(checker, declarator->at, "'%s' is declared, but is not in the list of parameters",
                 declarator->name->text);
    else if (binding->entity->is_defined)
        refuse_redeclaration(checker, declarator->name, declarator->at);
    else
        set_parameter_type(checker, checker->function.head->declarator->last->parameters, binding->entity, specifiers,
                           declarator);
}

// Arguments arrive promoted, unless an earlier prototype gives a parameter exactly its own type, which gcc allows.
static void list_old_style_parameters(Checker *checker, CType *type, const ParameterList *list, const Name *name) {
    const Entity *old = name_info(checker, name)->linked;
    const CType *prototype =
        old && old->type->has_prototype && old->type->parameter_count == list->entities.count ? old->type : NULL;
    type->parameters = arena_take(checker->arena, list->entities.count * sizeof(CType *));
    type->is_variadic = prototype && prototype->is_variadic;
    for_each(parameter, list->entities) {
        CType *declared = (*parameter)->type->unqualified;
        bool is_exact = prototype && are_compatible(prototype->parameters[type->parameter_count], declared);
        type->parameters[type->parameter_count++] = is_exact ? declared : argument_type(checker, declared);
        if (!(*parameter)->is_defined)
            warn_at(checker, WARN_IMPLICIT_INT, (*parameter)->at, "the type of '%s' is missing, and defaults to 'int'",
                    (*parameter)->name->text);
    }
}

// Call it before the definition declares the function, which would then count as an earlier declaration.
static void warn_of_style(Checker *checker, const FunctionHead *head) {
    const char *name = head->declarator->name->text;
    Location at = head->declarator->at;
    const Entity *old = name_info(checker, head->declarator->name)->linked;
    bool has_prototype = old && !old->is_implicit && old->type->has_prototype;
    if (!head->type->has_prototype)
        warn_at(checker, WARN_OLD_STYLE_DEFINITION, at, "'%s' has an old-style definition", name);
    if (!head->type->has_prototype && !has_prototype)
        warn_at(checker, WARN_STRICT_PROTOTYPES, at, "the definition of '%s' is not a prototype", name);
    if (has_prototype || head->specifiers->storage == SPECIFIER_STATIC || (old && old->linkage == LINKAGE_INTERNAL) ||
        has_specifier(head->specifiers, SPECIFIER_INLINE) || !strcmp(name, "main"))
        return;
    if (is_warning_on(checker->diagnostics, WARN_MISSING_PROTOTYPES))
        warn_at(checker, WARN_MISSING_PROTOTYPES, at, "'%s' has no previous prototype", name);
    else if (!old || old->is_implicit)
        warn_at(checker, WARN_MISSING_DECLARATIONS, at, "'%s' has no previous declaration", name);
}

static Entity *define_function(Checker *checker, const FunctionHead *head) {
    const Specifiers *specifiers = head->specifiers;
    warn_of_style(checker, head);
    Entity *function = declare_function(checker, specifiers, head->declarator, head->type);
    bool is_inline = has_specifier(specifiers, SPECIFIER_INLINE);
    // GNU's `extern inline` body is only an offer, which a real definition may replace.
    bool is_offer = function->is_gnu_inline && is_inline && specifiers->storage == SPECIFIER_EXTERN;
    if (function->is_defined && (is_offer || !function->is_gnu_inline || function->needs_external_definition ||
                                 function->linkage == LINKAGE_INTERNAL)) {
        error_at(checker, head->declarator->at, "redefinition of '%s'", function->name->text);
        note_at(checker, function->at, "the previous definition is here");
    }
    if (function->is_gnu_inline) function->needs_external_definition = !is_offer;
    if (checker->accesses_fenv) function->options |= OPTION_USES_FENV;
    if (function->details) function->details->inline_body = NULL;
    function->is_defined = true;
    function->at = head->declarator->at;
    return function;
}

Scope *begin_body(Checker *checker, uint32_t brace_depth) {
    const FunctionHead *head = checker->function.head;
    const ParameterList *list = head->declarator->last->parameters;
    Scope *scope = checker->scope;
    if (list->is_name_list) list_old_style_parameters(checker, head->type, list, head->declarator->name);
    return_to_scope(checker, scope->outer);
    Entity *function = define_function(checker, head);
    for_each(parameter, list->entities) warn_of_shadow(checker, *parameter);
    reopen_scope(checker, scope);

    Definition *definition =
        scratch_new(checker, Definition, .parameters = list->entities, .passed_types = head->type->parameters);
    checker->function = (CurrentFunction){.entity = function,
                                          .definition = definition,
                                          .scope = scope,
                                          .result = head->type->base,
                                          .errors_before = checker->diagnostics->error_count};
    if (!is_void(checker->function.result) && !is_complete(checker->function.result))
        checker->function.result = fail_type_at(checker, function->at, "'%s' returns the incomplete type '%s'",
                                                function->name->text, show(checker, checker->function.result));
    for_each(parameter, list->entities) {
        if (!(*parameter)->name && !is_c23(checker))
            warn_at(checker, WARN_DECLARATION, (*parameter)->at, "a parameter of a function definition needs a name");
        check_object_type(checker, *parameter);
    }
    scope->at = function->at;
    scope->brace_depth = brace_depth;
    if (list->sizes) append_stmt(checker, effect_stmt(checker, list->sizes));
    return scope;
}

void check_static_in_inline(Checker *checker, const Entity *entity, Location at) {
    const Entity *function = checker->function.entity;
    if (function && function->linkage == LINKAGE_EXTERNAL && !function->needs_external_definition)
        warn_at(checker, WARN_DECLARATION, at, "'%s' is static, but the inline function '%s' is not",
                entity->name->text, function->name->text);
}

// A header may wrap a function of the library in an offer (GNU's `extern inline` body, which is only for inlining)
// that reaches the real one by another name:
//
//     extern int real_puts(const char *) asm("puts");
//     extern inline int puts(const char *text) { check(text); return real_puts(text); }
//
// That is no recursion, so the body must not be that of the symbol. It becomes a static function.
static Entity *detach_offer(Checker *checker, Entity *function) {
    Entity *body = arena_copy(checker->arena, function, sizeof *function);
    body->linkage = LINKAGE_INTERNAL;
    body->symbol = NULL;
    body->symbol_flags &= ~(uint32_t)SYMBOL_WEAK;
    body->details = arena_new(checker->arena, LinkDetails);
    body->details->assembly_name = intern_string(arena_format(&checker->scratch, "%s.inline", function->name->text));
    if (!function->details) function->details = arena_new(checker->arena, LinkDetails);
    function->details->inline_body = body;
    function->is_defined = false;
    function->symbol_flags &= ~(uint32_t)(SYMBOL_ALWAYS_INLINE | SYMBOL_FORWARDING);
    return body;
}

void end_function(Checker *checker, Location end) {
    CurrentFunction *current = &checker->function;
    Entity *function = current->entity;
    check_jumps(checker);
    Stmt *body = end_block(checker);
    bool needs_result =
        !is_void(current->result) && !is_error(current->result) && !(function->symbol_flags & SYMBOL_NAKED);
    if (body->completes && is_sound(checker) && needs_result && strcmp(function->name->text, "main") != 0)
        warn_at(checker, WARN_RETURN_TYPE, end,
                "control reaches the end of the non-void function '%s' without a return", function->name->text);
    current->definition->body = body;
    current->definition->end = end;
    if (function->uses_own_symbol && function->is_gnu_inline && function->linkage == LINKAGE_EXTERNAL &&
        !function->needs_external_definition)
        function = detach_offer(checker, function);
    function->definition = current->definition;
    vec_push(checker->arena, &checker->defined, function);
    *current = (CurrentFunction){0};
}
