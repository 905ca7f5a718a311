// Variables that are never used, that are read before they have a value, or that hide another.
//
// The second warning follows the order of the text, not the flow of control, and speaks only when it is sure: nothing
// before the read assigns the variable or takes its address, and no loop or goto can bring a later assignment round.
//
//     int x; use(x); x = 1;                            warns
//     int x; for (;;) { if (again) use(x); x = 1; }    does not
//
// An assignment such as `sum += x` does not count, because it needs a value to start from.
#include "frontend/check/checker.h"

static Entity *tracked_variable(const Expr *lvalue) {
    if (lvalue->kind != EXPR_ENTITY) return NULL;
    Entity *entity = lvalue->entity;
    return entity->kind == ENTITY_AUTOMATIC && !entity->is_assigned && is_simple(entity->type) &&
                   !is_atomic(entity->type)
               ? entity
               : NULL;
}

// Whether control may come back to this point while the variable lives.
static bool may_repeat(const Checker *checker, const Entity *variable) {
    const Sources *sources = checker->diagnostics->sources;
    return checker->function.has_seen_label ||
           root_location(sources, checker->scope->loop_at) >= root_location(sources, variable->at);
}

void note_read(Checker *checker, const Expr *lvalue) {
    Entity *variable = tracked_variable(lvalue);
    if (!variable || is_never_run(checker) || checker->scope->is_for_step || checker->scope->is_dead) return;
    variable->last_read = lvalue->at;
    if (variable->first_read) return;
    variable->first_read = lvalue->at;
    variable->is_first_read_in_loop = may_repeat(checker, variable);
}

void note_write(Checker *checker, const Expr *lvalue) {
    Entity *variable = tracked_variable(lvalue);
    if (!variable || checker->unevaluated) return;
    bool uses_old_value = !is_in_macro(variable->last_read) && variable->last_read >= lvalue->at;
    if (uses_old_value) return;
    variable->is_assigned = true;
    if (variable->is_first_read_in_loop && may_repeat(checker, variable)) variable->first_read = 0;
}

void doubt_value(Expr *name) {
    const Entity *variable = name->entity;
    if (variable->kind == ENTITY_AUTOMATIC && variable->name && !variable->is_parameter && !variable->initializer &&
        is_simple(name->type) && !name->type->variant && !(name->type->qualifiers & QUALIFIER_VOLATILE))
        name->flags |= EXPR_MAY_BE_UNSET;
}

void warn_of_shadow(Checker *checker, const Entity *variable) {
    if (!variable->name || !is_warning_on(checker->diagnostics, WARN_SHADOW)) return;
    const Binding *outer = find_binding(checker, SPACE_ORDINARY, variable->name);
    const Entity *hidden = outer ? outer->entity : NULL;
    if (!hidden || !hidden->at || hidden->kind == ENTITY_FUNCTION || hidden->kind == ENTITY_BUILTIN ||
        sources_place(checker->diagnostics->sources, spelling_location(checker->diagnostics->sources, hidden->at))
            .is_system)
        return;
    warn_at(checker, WARN_SHADOW, variable->at, "'%s' hides an outer declaration", variable->name->text);
    note_at(checker, hidden->at, "the hidden declaration is here");
}

void check_usage(Checker *checker, const Entity *entity) {
    if (entity->first_read) {
        warn_at(checker, WARN_UNINITIALIZED, entity->first_read, "'%s' is used uninitialized", entity->name->text);
        note_at(checker, entity->at, "'%s' is declared here", entity->name->text);
    }
    if (entity->is_used ||
        entity->symbol_flags & (SYMBOL_USED | SYMBOL_INLINE_HINT | SYMBOL_CONSTRUCTOR | SYMBOL_DESTRUCTOR))
        return;
    if (entity->kind == ENTITY_FUNCTION)
        warn_at(checker, WARN_UNUSED_FUNCTION, entity->at, "unused function '%s'", entity->name->text);
    else if (entity->is_parameter && checker->function.entity && checker->function.entity->symbol_flags & SYMBOL_NAKED)
        return;
    else if (entity->is_parameter)
        warn_at(checker, WARN_UNUSED_PARAMETER, entity->at, "unused parameter '%s'", entity->name->text);
    else if (entity->kind == ENTITY_AUTOMATIC || entity->kind == ENTITY_STATIC)
        warn_at(checker, WARN_UNUSED_VARIABLE, entity->at, "unused variable '%s'", entity->name->text);
}
