// The text form of the IR (docs/ir.md), and the verifier.
#pragma once

#include "ir/ir.h"

#include <stdio.h>

// The printer also copes with a function that breaks the rules, so it can show what the verifier refused.
void print_module(const Module *module, FILE *out);
void print_function(const Function *fn, FILE *out);
// The same lines, for a viewer that follows a function through the passes and wants its names to last: a value goes by
// its id, and a block by `block_numbers[id]`.
void print_function_by_ids(const Function *fn, const uint32_t *block_numbers, FILE *out);
// One instruction, with the value numbers that print_function gives, and without a newline.
void print_ir_inst(const Function *fn, const Inst *inst, FILE *out);

// Reads and verifies a module. Bad text is reported with its line, and the result is then null.
Module *parse_module(const char *path, const char *text, size_t length);

// What version 1 called each vector operation with such a type. The list ends with a null name.
typedef struct {
    const char *name;
    Op op;
    IrType type;
} Version1Name;

extern const Version1Name version1_names[];

// Checks every rule of the IR. Returns null if all hold, or else a message in `arena`.
// It leaves the function as it is, so that --verify never changes the code.
const char *verify_function(const Function *fn, Arena *arena);
// The same for every symbol and function.
const char *verify_module(const Module *module, Arena *arena);
