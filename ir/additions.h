// How a pass adds a symbol without touching the module.
//
// `printf("hi\n")` becomes `puts("hi")`, which needs a declaration and a string. These stay with the function, in
// fn->additions, until whoever keeps the function merges them. So a trial on a clone leaves nothing behind when the
// clone is freed, and two functions can be optimized at the same time. A clone borrows the additions that its original
// has so far, and must be freed first.
#pragma once

#include "ir/build.h"

// The symbol of that name among the function's additions, or else in the module; or null.
Symbol *find_symbol_for(const Function *fn, const Name *name);
// The same, but if there is none, an undefined function is added.
Symbol *add_declaration(Function *fn, const Name *name);
// Adds local, read-only data. Its bytes must be in fn->additions.arena or last as long as the module. The name must
// determine the contents, since symbols of one name become one.
Symbol *add_constant(Function *fn, const Name *name, Data data, uint64_t size, uint32_t align);
// Gives flags to a symbol: at once, or, while the module is read-only, when the additions are merged.
void add_flags(Function *fn, Symbol *symbol, uint32_t flags);
// Calls a symbol with a new signature, which has the types of the arguments.
Inst *build_added_call(Builder *builder, Symbol *callee, IrType result, uint32_t count, Inst *const *arguments);

// Lends an addition to a function that holds a copy of the code which made it.
void list_addition(Function *fn, Symbol *symbol);
// Moves the additions of a function that is no clone into its module, in the order in which they were made.
void merge_additions(Function *fn);
