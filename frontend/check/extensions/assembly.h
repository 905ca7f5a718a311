// GNU's `asm`, in functions and outside them.
#pragma once

#include "frontend/check/statements.h"
#include "ir/assembly.h"

// An operand of the statement.
typedef struct {
    const Name *name;       // from [name], or null
    const char *constraint; // as it is written
    Expr *expr;
    bool is_output;
    // What the constraint comes to.
    AssemblyOperand place; // a tied input has the number of its output in the statement
    uint8_t stack_place;   // 1 for st(0), 2 for st(1) and so on; 0 if it is not on the x87 stack
    const char *condition; // of an output from the flags; else null
    CType *carrier;        // the type in which its register holds it
    uint32_t number;       // in the template of the IR's instruction
    Expr *value;           // of an output: the temporary that receives it
} WrittenOperand;

// An asm statement. It is also the payload of the EXPR_ASSEMBLY that stands for its instruction.
struct AssemblyStmt {
    const Expr *text;
    uint32_t colons;
    const Name *next_name;
    Vec(WrittenOperand) operands;
    TokenVec labels;
    uint8_t popped; // a bit for each place of the x87 stack that is named as clobbered
    Assembly instruction;
    ExprVec inputs;  // a value for each input of the instruction
    ExprVec outputs; // a temporary for each output. Of an `asm goto`, the last tells which label was taken
    Expr *effects;   // all that the statement does, so far
};

AssemblyStmt *begin_assembly(Checker *checker, const Expr *text);
AssemblyStmt *add_assembly_operand(Checker *checker, AssemblyStmt *assembly, const Expr *constraint, Expr *expr);
AssemblyStmt *add_assembly_clobber(Checker *checker, AssemblyStmt *assembly, Expr *name);
AssemblyStmt *add_assembly_label(Checker *checker, AssemblyStmt *assembly, const Token *name);
Stmt *end_assembly(Checker *checker, AssemblyStmt *assembly, Location at);
// What a local register variable holds before it is assigned: whatever is in its register. Null for any other entity.
Expr *read_named_register(Checker *checker, Entity *variable);

// The output that shares an input's register, or else the operand itself.
static inline WrittenOperand *home_of(const AssemblyStmt *assembly, WrittenOperand *operand) {
    return operand->place.constraint == IN_OUTPUT ? &assembly->operands.items[operand->place.number] : operand;
}

// ---- assembly_constraints.c

// The number of the register that a variable asks for; -1 if it asks for none.
int register_of_variable(const Entity *variable);
// Works out what each constraint comes to. Returns an operand whose constraint cannot be met, or null.
const WrittenOperand *choose_places(Checker *checker, AssemblyStmt *assembly);
// Reads `1` or `[name]`, and moves past it. Labels are numbered after the operands. -1 if there is no such thing.
int read_operand_reference(const AssemblyStmt *assembly, const char **text);

// ---- assembly_template.c

// Whether it holds only blanks and comments.
bool is_blank_template(const char *text);
// The template in the IR's plainer form. Null after an error.
const Name *plain_template(Checker *checker, const AssemblyStmt *assembly);
