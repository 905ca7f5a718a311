// Labels, `goto`, `break`, `continue` and `switch`. All of them come down to a Label and a jump to it.
//
// A guard (tree.h) marks a stretch of code that may be left by a jump, but not entered by one:
//
//     goto in;                 // an error: it would skip making room for `row`
//     { int row[n];
//       in: goto out; }        // legal, and lowering gives that room back
//     out:
//
// So a jump and its label each remember their innermost guard. The jump is legal if the label's guard is the jump's
// own or one around it, and lowering undoes the guards between the two.
#include "frontend/check/statements.h"

#include <inttypes.h>

Label *new_label(Checker *checker, const Name *name, Location at) {
    Label *label = scratch_new(checker, Label, .name = name, .at = at, .guard = checker->scope->guard,
                               .number = ++checker->function.label_count);
    if (name) vec_push(&checker->scratch, &checker->function.definition->labels, label);
    return label;
}

Guard *push_guard(Checker *checker, Entity *variable, Expr *cleanup) {
    Scope *scope = checker->scope;
    uint32_t depth = scope->guard ? scope->guard->depth + 1 : 1;
    check_limit(checker, depth, MAX_GUARDS, "the nesting of variable-length arrays, cleanups and statement expressions",
                scope->at);
    return scope->guard = scratch_new(checker, Guard, scope->guard, variable, cleanup, depth, NULL);
}

static void check_entry(Checker *checker, const Guard *from, const Guard *to, const char *jump, Location at) {
    while (from && to && from->depth > to->depth) from = from->outer;
    if (!to || from == to) return;
    const Entity *variable = to->variable;
    if (!variable) {
        error_at(checker, at, "the %s jumps into a statement expression", jump);
        return;
    }
    error_at(checker, at, "the %s jumps into the scope of '%s', which has %s", jump, variable->name->text,
             to->cleanup ? "a cleanup function" : "a variably modified type");
    note_at(checker, variable->at, "'%s' is declared here", variable->name->text);
}

static Label *label_named(Checker *checker, const Token *name) {
    const Binding *binding = find_binding(checker, SPACE_LABEL, name->name);
    if (binding) return binding->label;
    return bind_name(checker, checker->function.scope, SPACE_LABEL, name->name)->label =
               new_label(checker, name->name, name->at);
}

void declare_local_label(Checker *checker, const Token *name) {
    bind_name(checker, checker->scope, SPACE_LABEL, name->name)->label = new_label(checker, name->name, name->at);
}

static Stmt *place_label(Checker *checker, Label *label, Location at) {
    Stmt *stmt = new_stmt(checker, STMT_LABEL, at);
    stmt->label = label;
    stmt->has_label = label->is_defined = true;
    label->at = at;
    label->guard = checker->scope->guard;
    return stmt;
}

Stmt *define_label(Checker *checker, const Token *name, const Attributes *attributes) {
    Label *label = label_named(checker, name);
    if (label->is_defined) {
        error_at(checker, name->at, "duplicate label '%s'", name->name->text);
        note_at(checker, label->at, "the previous definition is here");
    }
    label->is_used |= has_attribute(attributes, ATTRIBUTE_UNUSED);
    checker->function.has_seen_label = true;
    return place_label(checker, label, name->at);
}

Stmt *label_statement(Checker *checker, Stmt *label, Stmt *stmt) {
    if (!label) return stmt;
    Stmt *block = stmt && stmt->kind == STMT_BLOCK && stmt->guard == stmt->outer_guard ? stmt : NULL;
    if (!block) {
        block = new_stmt(checker, STMT_BLOCK, label->at);
        block->body = stmt;
        block->completes = !stmt || stmt->completes;
    }
    label->next = block->body;
    block->body = label;
    block->has_label = true;
    return block;
}

static Stmt *jump_to(Checker *checker, Label *label, Location at) {
    Stmt *stmt = new_stmt(checker, STMT_GOTO, at);
    stmt->label = label;
    stmt->guard = checker->scope->guard;
    label->is_used |= label->name || !checker->scope->is_dead; // an unreachable break does not end its loop
    return stmt;
}

Stmt *make_goto(Checker *checker, const Token *name, Location at) {
    vec_push(&checker->scratch, &checker->function.gotos, jump_to(checker, label_named(checker, name), at));
    return vec_last(checker->function.gotos);
}

Stmt *make_computed_goto(Checker *checker, Expr *target, Location at) {
    Stmt *stmt = new_stmt(checker, STMT_COMPUTED_GOTO, at);
    stmt->expr = use_value(checker, target);
    require(checker, stmt->expr, is_pointer(stmt->expr->type), "a computed goto needs a pointer", at);
    return stmt;
}

Stmt *make_loop_exit(Checker *checker, const Token *keyword) {
    bool is_break = keyword->kind == TOKEN_BREAK;
    Label *label = is_break ? checker->scope->break_label : checker->scope->continue_label;
    if (label) return jump_to(checker, label, keyword->at);
    error_at(checker, keyword->at, "'%s' is not inside a loop%s", keyword->name->text, is_break ? " or a switch" : "");
    return NULL;
}

Expr *make_label_address(Checker *checker, const Token *name) {
    if (!checker->function.entity)
        return fail_at(checker, name->at, "the label '%s' is used outside a function", name->name->text);
    Expr *expr =
        new_expr(checker, EXPR_LABEL, pointer_to(checker->arena, checker->basic[C_VOID]), name->at, NULL, NULL);
    expr->label = label_named(checker, name);
    expr->label->is_used = expr->label->is_address_taken = true;
    return expr;
}

void check_jumps(Checker *checker) {
    bool has_no_errors = checker->diagnostics->error_count == checker->function.errors_before;
    for_each_pointer(label, checker->function.definition->labels) {
        if (label->is_used && !label->is_defined && !name_info(checker, label->name)->is_excused) {
            Suggestion suggestion = suggest_name(checker, SPACE_LABEL, label->name);
            error_at(checker, label->at, "the label '%s' is used but not defined%s", label->name->text,
                     did_you_mean(&suggestion));
        }
        if (!label->is_used && has_no_errors)
            warn_at(checker, WARN_UNUSED_LABEL, label->at, "unused label '%s'", label->name->text);
    }
    for_each(jump, checker->function.gotos)
        check_entry(checker, (*jump)->guard, (*jump)->label->guard, "goto", (*jump)->at);
}

Expr *begin_switch(Checker *checker, Expr *value) {
    value = use_value(checker, value);
    value = require(checker, value, is_integer(value->type), "a switch needs an integer", value->at);
    Scope *scope = checker->scope;
    scope->break_label = new_label(checker, NULL, scope->at);
    scope->cases = scratch_new(checker, CaseList, .type = promoted_type(checker, value), .written_type = value->type,
                               .guard = scope->guard);
    return convert(checker, value, scope->cases->type);
}

// Null after an error.
static const Expr *case_value(Checker *checker, Expr *expr) {
    expr = convert(checker, constant_integer(checker, expr, "a case label"), checker->scope->cases->type);
    return has_failed(expr) ? NULL : expr;
}

static int compare_values(const Expr *a, const Expr *b) {
    Int128 x = integer_value(a), y = integer_value(b);
    return a->type->is_signed ? THREE_WAY(x, y) : THREE_WAY((Uint128)x, (Uint128)y);
}

Stmt *make_case(Checker *checker, Expr *low, Expr *high, Location at) {
    CaseList *list = checker->scope->cases;
    if (!list) {
        error_at(checker, at, "'%s' is not inside a switch", low ? "case" : "default");
        return NULL;
    }
    check_entry(checker, list->guard, checker->scope->guard, "switch", at);
    // Cases in a row share a label.
    const Stmt *last = checker->scope->last;
    bool is_shared = last && last->kind == STMT_LABEL && !last->label->name;
    Case entry = {.label = is_shared ? last->label : new_label(checker, NULL, at), .at = at};
    entry.label->may_be_fallen_into |= checker->function.may_fall_through;
    checker->function.may_fall_through = false;
    if (!low) {
        if (list->default_label) error_at(checker, at, "the switch has more than one 'default'");
        list->default_label = entry.label;
    } else if ((entry.low = case_value(checker, low)) && (entry.high = high ? case_value(checker, high) : entry.low)) {
        if (compare_values(entry.high, entry.low) < 0)
            warn_at(checker, WARN_OVERFLOW, at, "the case range is empty");
        else
            vec_push(&checker->scratch, &list->cases, entry);
    }
    return is_shared ? NULL : place_label(checker, entry.label, at);
}

static int compare_cases(const void *a, const void *b) {
    return compare_values(((const Case *)a)->low, ((const Case *)b)->low);
}

static void check_duplicates(Checker *checker, CaseList *list) {
    const Sources *sources = checker->diagnostics->sources;
    vec_sort(list->cases, compare_cases);
    for (uint32_t i = 1; i < list->cases.count; i++) {
        const Case *first = &list->cases.items[i - 1], *second = first + 1;
        int64_t value = second->low->integer;
        if (compare_values(first->high, second->low) < 0) continue;
        if (root_location(sources, first->at) > root_location(sources, second->at)) SWAP(first, second);
        error_at(checker, second->at, "duplicate case value %" PRId64, value);
        note_at(checker, first->at, "the previous case is here");
    }
}

Stmt *end_switch(Checker *checker, Expr *value, Stmt *body) {
    const Scope *scope = checker->scope;
    Stmt *stmt = new_stmt(checker, STMT_SWITCH, scope->at);
    stmt->expr = value;
    stmt->body = body;
    stmt->label = scope->break_label;
    stmt->cases = scope->cases;
    stmt->has_label = body && body->has_label;
    stmt->completes = !scope->cases->default_label || scope->break_label->is_used || !body || body->completes;
    check_duplicates(checker, scope->cases);
    if (!is_number(value)) warn_of_missing_cases(checker, scope->cases, scope->at);
    warn_of_fallthrough(checker, body);
    return end_scope_of(checker, stmt);
}
