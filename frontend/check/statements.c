// Blocks, expression statements, `if`, loops and `return` (C17 6.8).
//
// Each node records, as it is made, whether control can run off its end. That gives the warning about a missing
// return without a pass over the tree.
#include "frontend/check/statements.h"

Stmt *new_stmt(Checker *checker, StmtKind kind, Location at) {
    Stmt *stmt = arena_take(&checker->scratch, sizeof(Stmt));
    *stmt = (Stmt){.kind = kind, .at = at, .completes = kind < STMT_GOTO};
    return stmt;
}

void append_stmt(Checker *checker, Stmt *stmt) {
    Scope *scope = checker->scope;
    if (!stmt) return;
    *(scope->last ? &scope->last->next : &scope->first) = stmt;
    scope->last = stmt;
    scope->is_dead = !stmt->completes || (scope->is_dead && !stmt->has_label);
}

static bool completes(const Stmt *stmt) { return !stmt || stmt->completes; }
static bool has_label(const Stmt *stmt) { return stmt && stmt->has_label; }

static bool gives_control_back(const Expr *expr) {
    switch (expr->kind) {
    case EXPR_CALL: return !(called_function(expr) && called_function(expr)->symbol_flags & SYMBOL_NO_RETURN);
    case EXPR_INTRINSIC: return !op_has(expr->op, IS_TERMINATOR);
    case EXPR_CONVERT: return gives_control_back(expr->left);
    case EXPR_COMMA: return gives_control_back(expr->left) && gives_control_back(expr->right);
    case EXPR_CONDITIONAL: return gives_control_back(expr->left) || gives_control_back(expr->right);
    case EXPR_STATEMENTS: return expr->body->completes;
    default: return true;
    }
}

Stmt *effect_stmt(Checker *checker, Expr *expr) {
    Stmt *stmt = new_stmt(checker, STMT_EXPRESSION, expr->at);
    stmt->expr = use_value_or_void(checker, expr);
    stmt->completes = gives_control_back(stmt->expr);
    return stmt;
}

// As in gcc, a cast to void is an excuse for `nodiscard`, but not for `warn_unused_result`.
static void warn_of_dropped_result(Checker *checker, const Expr *expr) {
    bool is_cast = expr->kind == EXPR_CONVERT && is_void(expr->type);
    if (expr->kind == EXPR_COMMA) warn_of_dropped_result(checker, expr->right);
    if (expr->kind == EXPR_COMMA) warn_of_dropped_result(checker, expr->left);
    if (is_cast) expr = expr->left;
    const Entity *function = expr->kind == EXPR_CALL && !is_void(expr->type) ? called_function(expr) : NULL;
    if (function && function->has_wanted_result && !(is_cast && function->is_result_excusable))
        warn_at(checker, WARN_UNUSED_RESULT, expr->at, "the result of '%s' is ignored, but it is declared '%s'",
                function->name->text, function->is_result_excusable ? "nodiscard" : "warn_unused_result");
}

Stmt *expression_stmt(Checker *checker, Expr *expr) {
    bool is_idle = expr->kind == EXPR_BINARY || expr->kind == EXPR_UNARY || expr->kind == EXPR_NOT || is_number(expr) ||
                   (expr->kind == EXPR_ENTITY && !(expr->type->qualifiers & QUALIFIER_VOLATILE));
    const Guard *may_be_result = checker->scope->guard;
    while (may_be_result && may_be_result->variable) may_be_result = may_be_result->outer;
    if (is_idle && !may_be_result && !is_in_macro(expr->at))
        warn_at(checker, WARN_UNUSED_VALUE, expr->at, "the value of this expression is not used%s",
                expr->op == OP_EQ || expr->op == OP_FEQ ? "; did you mean '='?" : "");
    if (!may_be_result) warn_of_dropped_result(checker, expr);
    return effect_stmt(checker, expr);
}

Scope *begin_block(Checker *checker, Location at, uint32_t brace_depth) {
    Scope *scope = open_scope(checker, at);
    scope->brace_depth = brace_depth;
    return scope;
}

Stmt *end_block(Checker *checker) {
    const Scope *scope = close_scope(checker);
    Stmt *block = new_stmt(checker, STMT_BLOCK, scope->at);
    block->body = scope->first;
    block->guard = scope->guard;
    block->outer_guard = scope->outer->guard;
    for (const Stmt *stmt = scope->first; stmt; stmt = stmt->next) {
        block->completes = stmt->completes && (block->completes || stmt->has_label);
        block->has_label |= stmt->has_label;
    }
    return block;
}

Stmt *end_scope_of(Checker *checker, Stmt *stmt) {
    if (!checker->scope->first) {
        close_scope(checker);
        return stmt;
    }
    append_stmt(checker, stmt);
    return end_block(checker);
}

Scope *begin_statement_expression(Checker *checker, Location at, uint32_t brace_depth) {
    if (!checker->function.entity)
        report_fatal(checker->diagnostics, at, "a statement expression is allowed only inside a function");
    Scope *scope = begin_block(checker, at, brace_depth);
    push_guard(checker, NULL, NULL);
    scope->outer_deepest = checker->function.deepest;
    checker->function.deepest = 0;
    return scope;
}

Expr *end_statement_expression(Checker *checker) {
    uint32_t outer_deepest = checker->scope->outer_deepest;
    Stmt *last = checker->scope->last, *block = end_block(checker);
    Expr *value = last && last->kind == STMT_EXPRESSION ? last->expr : NULL;
    if (value) last->expr = NULL;
    Expr *expr = new_expr(checker, EXPR_STATEMENTS, value ? value->type->unqualified : checker->basic[C_VOID],
                          block->at, value, NULL);
    expr->body = block;
    adopt(checker, expr, &(Expr){.depth = checker->function.deepest});
    checker->function.deepest = MAX(checker->function.deepest, outer_deepest);
    return expr;
}

Expr *check_test(Checker *checker, Expr *test) {
    if (test->kind == EXPR_ASSIGN && !(test->flags & EXPR_IN_PARENTHESES))
        warn_at(checker, WARN_PARENTHESES, test->at,
                "an assignment is used as a condition; did you mean '=='? If not, put parentheses around it");
    return use_condition(checker, test);
}

static bool is_always(const Expr *test, bool outcome) {
    return test ? is_number(test) && is_true(test) == outcome : outcome;
}

Stmt *end_if(Checker *checker, Expr *test, Stmt *body, Stmt *otherwise) {
    Stmt *stmt = new_stmt(checker, STMT_IF, checker->scope->at);
    stmt->expr = test;
    stmt->body = body;
    stmt->otherwise = otherwise;
    stmt->has_label = has_label(body) || has_label(otherwise);
    stmt->completes = (completes(body) && (!is_always(test, false) || has_label(body))) ||
                      (completes(otherwise) && (!is_always(test, true) || has_label(otherwise)));
    return end_scope_of(checker, stmt);
}

void begin_for(Checker *checker, Location at) { open_scope(checker, at)->is_for_clause = true; }

Expr *begin_for_step(Checker *checker, Expr *test) {
    if (test) test = check_test(checker, test);
    checker->scope->is_for_step = true;
    return test;
}

void take_loop_pragma(Checker *checker) {
    checker->scope->unroll = checker->next_unroll;
    checker->next_unroll = 0;
}

void begin_loop(Checker *checker, Location body_at) {
    Scope *scope = checker->scope;
    scope->is_for_clause = scope->is_for_step = false;
    scope->loop_at = body_at;
    scope->break_label = new_label(checker, NULL, scope->at);
    scope->continue_label = new_label(checker, NULL, scope->at);
}

Stmt *end_loop(Checker *checker, StmtKind kind, Expr *test, Expr *step, Stmt *body) {
    const Scope *scope = checker->scope;
    // `do {} while (0)`, which is what many macros become when they are switched off.
    if (kind == STMT_DO && !body && is_always(test, false)) return end_scope_of(checker, NULL);
    Stmt *stmt = new_stmt(checker, kind, scope->at);
    stmt->expr = test;
    if (step) warn_of_dropped_result(checker, step);
    stmt->step = step ? use_value_or_void(checker, step) : NULL;
    stmt->body = body;
    stmt->label = scope->break_label;
    stmt->continue_label = scope->continue_label;
    stmt->unroll = scope->unroll;
    stmt->has_label = has_label(body);
    bool reaches_test = kind != STMT_DO || completes(body) || scope->continue_label->is_used;
    stmt->completes = scope->break_label->is_used || (reaches_test && !is_always(test, true));
    return end_scope_of(checker, stmt);
}

static void warn_of_local_address(Checker *checker, const Expr *value) {
    if (value->kind != EXPR_ADDRESS) return;
    const Expr *object = whole_object(value->left);
    if (object->kind == EXPR_ENTITY && object->entity->kind == ENTITY_AUTOMATIC)
        warn_at(checker, WARN_RETURN_LOCAL_ADDRESS, value->at,
                "the function returns the address of the local variable '%s'", name_text(object->entity->name));
}

Stmt *make_return(Checker *checker, Expr *value, Location at) {
    CType *result = checker->function.result;
    const char *name = checker->function.entity->name->text;
    Stmt *stmt = new_stmt(checker, STMT_RETURN, at);
    stmt->guard = checker->scope->guard;
    if (checker->function.entity->symbol_flags & SYMBOL_NO_RETURN)
        warn_at(checker, WARN_RETURN_TYPE, at, "'return' in '%s', which is declared 'noreturn'", name);
    if (!value) {
        if (!is_void(result) && !is_error(result) && checker->standard.version)
            warn_at(checker, WARN_RETURN_MISMATCH, at, "'return' without a value in the non-void function '%s'", name);
    } else if (is_void(result)) {
        stmt->expr = convert(checker, use_value_or_void(checker, value), result);
        if (!has_failed(stmt->expr))
            warn_at(checker, is_void(value->type) ? WARN_PEDANTIC : WARN_RETURN_MISMATCH, at,
                    "'return' with a value in the void function '%s'", name);
    } else {
        stmt->expr = convert_as_assignment(checker, value, result, "in return");
        warn_of_local_address(checker, stmt->expr);
    }
    return stmt;
}
