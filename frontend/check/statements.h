// Statements. A null Stmt is an empty statement. Every compound, selection and iteration statement has a scope, which
// collects what is declared and stated directly inside it; the `end_` functions close that scope.
#pragma once

#include "frontend/check/expressions.h"

// ---- statements.c

Stmt *new_stmt(Checker *checker, StmtKind kind, Location at);
// Adds a statement to the current scope's.
void append_stmt(Checker *checker, Stmt *stmt);
Stmt *expression_stmt(Checker *checker, Expr *expr);
// The same, without a warning if the value is dropped for nothing.
Stmt *effect_stmt(Checker *checker, Expr *expr);
Scope *begin_block(Checker *checker, Location at, uint32_t brace_depth);
Stmt *end_block(Checker *checker);
// Closes a scope that ends with this statement. The result is a block only if something came before it.
Stmt *end_scope_of(Checker *checker, Stmt *stmt);
// GNU's `({ ... })`.
Scope *begin_statement_expression(Checker *checker, Location at, uint32_t brace_depth);
Expr *end_statement_expression(Checker *checker);

// The condition of an if or a loop.
Expr *check_test(Checker *checker, Expr *test);
// `otherwise` may be null.
Stmt *end_if(Checker *checker, Expr *test, Stmt *body, Stmt *otherwise);
void begin_for(Checker *checker, Location at);
// Checks the condition, which may be null.
Expr *begin_for_step(Checker *checker, Expr *test);
// Gives the loop whose scope has just been opened the `#pragma GCC unroll` before it.
void take_loop_pragma(Checker *checker);
// From here on, break and continue belong to the loop whose scope is open.
void begin_loop(Checker *checker, Location body_at);
Stmt *end_loop(Checker *checker, StmtKind kind, Expr *test, Expr *step, Stmt *body);
Stmt *make_return(Checker *checker, Expr *value, Location at);

// ---- jumps.c

// The name is null for a case, a break or a continue.
Label *new_label(Checker *checker, const Name *name, Location at);
// Enters a guard that lasts to the end of the current scope.
Guard *push_guard(Checker *checker, Entity *variable, Expr *cleanup);
// GNU's `__label__`.
void declare_local_label(Checker *checker, const Token *name);
Stmt *define_label(Checker *checker, const Token *name, const Attributes *attributes);
// Joins a label, which may be null, to the statement after it.
Stmt *label_statement(Checker *checker, Stmt *label, Stmt *stmt);
Stmt *make_goto(Checker *checker, const Token *name, Location at);
Stmt *make_computed_goto(Checker *checker, Expr *target, Location at);
// `keyword` is break or continue.
Stmt *make_loop_exit(Checker *checker, const Token *keyword);
// GNU's `&&name`.
Expr *make_label_address(Checker *checker, const Token *name);
// At the end of a function: every label is defined, and no goto enters a guard.
void check_jumps(Checker *checker);

// Returns the value, promoted.
Expr *begin_switch(Checker *checker, Expr *value);
// `low` is null for default, and `high` is null unless there is a range.
Stmt *make_case(Checker *checker, Expr *low, Expr *high, Location at);
Stmt *end_switch(Checker *checker, Expr *value, Stmt *body);
