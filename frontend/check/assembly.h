// GNU's `asm` statement.
#pragma once

#include "frontend/check/statements.h"
#include "ir/assembly.h"

// An operand of the statement.
typedef struct {
    const char *constraint; // as it is written
    Expr *expr;
    AssemblyOperand place; // what the constraint comes to
    Expr *value;           // a temporary with what its register holds; null if that is nothing known
} WrittenOperand;

// An asm statement. It is also the payload of the EXPR_ASSEMBLY that stands for its operands and clobbers.
struct AssemblyStmt {
    const Expr *text;
    Vec(WrittenOperand) operands;
    Assembly instruction;
    ExprVec inputs;  // a value for each input of the instruction
    ExprVec outputs; // a temporary for each output
    Expr *effects;   // all that the statement does, so far
};

AssemblyStmt *begin_assembly(Checker *checker, const Expr *text);
AssemblyStmt *add_assembly_operand(Checker *checker, AssemblyStmt *assembly, const Expr *constraint, Expr *expr);
AssemblyStmt *add_assembly_clobber(Checker *checker, AssemblyStmt *assembly, Expr *name);
Stmt *end_assembly(Checker *checker, AssemblyStmt *assembly, Location at);
// What a local register variable holds before it is assigned: whatever is in its register. Null for any other entity.
Expr *read_named_register(Checker *checker, Entity *variable);

static inline bool is_output(const WrittenOperand *operand) { return strpbrk(operand->constraint, "=+"); }
static inline bool is_in_memory(const WrittenOperand *operand) { return operand->place.constraint == IN_MEMORY; }
// The output that shares an input's register, or else the operand itself.
static inline WrittenOperand *home_of(const AssemblyStmt *assembly, WrittenOperand *operand) {
    return operand->place.constraint == IN_OUTPUT ? &assembly->operands.items[operand->place.number] : operand;
}

// ---- assembly_templates.c

// Finds the words of the one line of a template that does something, if there is one. False if there are several.
bool find_instruction(const Name *template, StringVec *words, Arena *arena);
// Adds to the statement's effects what the instruction does. False if it is not understood in full.
bool rewrite_instruction(Checker *checker, AssemblyStmt *assembly, StringVec words, Location at);
