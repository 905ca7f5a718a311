// Compiling a program up to its optimized IR, for the labellers, the ablation and the search to look at.
#pragma once

#include "driver/compiler.h"
#include "ir/link.h"
#include "passes/branches/profile.h"
#include "workbench/measure/program.h"

static inline uint64_t key_of(const Function *fn) {
    return function_key(unit_of(fn->module, fn->symbol), name_in_unit(fn->symbol));
}

// Some sources after the optimizer.
typedef struct {
    ModuleVec modules;
    Vec(Function *) functions; // their definitions
    Map by_key;                // by key_of: a Function
    Arena arena;
} OptimizedProgram;

// A module for each source; or, if the compiler's options merge their sources, what all of those become. The caller
// frees the modules. Errors are fatal.
ModuleVec load_program_modules(Compiler *compiler, StringVec sources, Arena *arena);
// Loads and optimizes them. Restarts the decider first.
OptimizedProgram optimize_program(Compiler *compiler, StringVec sources);
void free_program(OptimizedProgram *program);
// The same for one source, without the restart. The caller frees the module.
Module *optimized_module(Compiler *compiler, const char *source);
// Null if the optimizer has dropped it.
Function *find_function(const OptimizedProgram *program, uint64_t key);
// Optimizes the program's own sources with an ordinary profile, for the sake of an observer of EVENT_COSTS.
void observe_profile(Compiler *compiler, const Program *program, const char *profile, Observer observer);

// Compiles copies of the functions, and adds up what is known without a run: no cycles. Restarts the decider first, so
// that the back end meets the same answers every time.
FunctionCost price_program(const OptimizedProgram *program, const BackendOptions *options);
void add_cost(FunctionCost *total, FunctionCost more);
