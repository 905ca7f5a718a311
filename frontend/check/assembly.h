// GNU's `asm` statement.
#ifndef FRONTEND_CHECK_ASSEMBLY_H
#define FRONTEND_CHECK_ASSEMBLY_H

#include "frontend/check/statements.h"

typedef struct {
    const char *constraint;
    Expr *expr;
    Expr *value; // that its register holds, or null
} AssemblyOperand;

// An asm statement. The few instructions that are supported are rewritten as C.
struct AssemblyStmt {
    const Expr *text;
    Vec(AssemblyOperand) operands;
    ExprVec clobbers;
    Expr *effects;
};

AssemblyStmt *begin_assembly(Checker *checker, const Expr *text);
AssemblyStmt *add_assembly_operand(Checker *checker, AssemblyStmt *assembly, const Expr *constraint, Expr *expr);
AssemblyStmt *add_assembly_clobber(Checker *checker, AssemblyStmt *assembly, Expr *name);
Stmt *end_assembly(Checker *checker, AssemblyStmt *assembly, Location at);

#endif
