// The steps that carry constants, and above all the addresses of functions, from one function to another. They come
// before inlining, and set `awaits_clean_up` in the functions that they change.
#pragma once

#include "passes/passes.h"

// Where a function always returns the same constant, its callers use that constant (arguments.c).
void propagate_results(Module *module, Arena *scratch);
// Copies a function that calls its parameter, for each function that a hot call passes to it (specialize.c).
void specialize_functions(Module *module, const PipelineOptions *options, Arena *scratch);
// Tests a pointer for its likely target, and calls that directly (targets.c).
void guard_likely_targets(Module *module, const PipelineOptions *options, Arena *scratch);

// A call with the arguments of another, which has at most one result.
static inline Inst *build_same_call(Builder *builder, const Inst *call, Inst *callee) {
    Inst *copy = build_call(builder, call->signature, callee, call->args + 1);
    copy->flags = call->flags;
    return copy;
}

// Whether an indirect call that runs so often is worth some bytes. A guess of the whole program's time is too rough to
// measure against, so without a profile it is enough that the call seems to be in a loop.
static inline bool is_hot_call(const Module *module, const PipelineOptions *options, double runs) {
    const double least_share = 2e-4, least_runs = 8;
    return runs >= (has_true_counts(options) ? least_share * module->estimated_time : least_runs);
}

// Whether both steps may make code larger at all.
static inline bool may_grow_for_calls(const PipelineOptions *options) {
    return (options->level == LEVEL_O2 || options->level == LEVEL_O3) && !options->no_inlining &&
           !options->keeps_signatures;
}
