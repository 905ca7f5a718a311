// Build, count and price: the steps that the labellers, the ablation and the search share.
//
// Passes keep branch probabilities only roughly, so a profile taken before them would misprice what they make. Instead
// a program is compiled twice, to the same optimized IR:
//
//     optimize -> add counters -> link -> run -> counts
//     optimize -------------------------------> apply the counts -> back end -> cycles of each block, times its count
#pragma once

#include "driver/compiler.h"
#include "ir/link.h"
#include "passes/branches/profile.h"
#include "workbench/measure/program.h"

static inline uint64_t key_of(const Function *fn) {
    return function_key(unit_of(fn->module, fn->symbol), name_in_unit(fn->symbol));
}

// Like build_executable, but the program appends its counts to the file `counts` when it exits. The counters go in
// after the optimizer, unless the options ask for an ordinary profile.
bool build_with_counters(Compiler *compiler, const char *executable, const char *counts);
// Like run_program. It is a fault to leave no counts.
ProgramRun run_with_counters(Arena *arena, const Program *program, const char *executable, const char *counts,
                             double time_limit);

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
// The counts are those of a build with counters that had the same options and answers. Null changes nothing.
void apply_counts(const OptimizedProgram *program, const Profile *counts);
// Optimizes the program's own sources with an ordinary profile, for the sake of an observer of EVENT_COSTS.
void observe_profile(Compiler *compiler, const Program *program, const char *profile, Observer observer);

// How often a function with counts was called.
static inline double calls_of(const Function *fn) { return fn->entry_count < 1 ? 0 : fn->entry_count; }
// Like measure_function, but the cycles are those of all its calls.
FunctionCost price_calls(const Function *fn, const BackendOptions *options);
// The sum of those. Restarts the decider first, so that the back end meets the same answers every time.
FunctionCost price_program(const OptimizedProgram *program, const BackendOptions *options);
void add_cost(FunctionCost *total, FunctionCost more);
