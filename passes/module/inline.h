// The inliner's question, apart from its mechanism.
#ifndef PASSES_MODULE_INLINE_H
#define PASSES_MODULE_INLINE_H

#include "passes/passes.h"
#include "support/bitset.h"

// A function that is having calls inlined into it, as it will be once those chosen so far are in.
typedef struct {
    Function *fn;
    uint32_t size, original_size, calls;
    uint64_t frame_bytes, own_frame; // all its variables in memory; those that it had alive at once before
    bool returns_twice;
} Caller;

// What would be left of a callee at one call.
typedef struct {
    uint32_t bytes, calls, branches, accesses;
    uint32_t slot_accesses;    // those of the accesses that go to the caller's variables
    uint32_t resolved_calls;   // calls through a pointer that would become direct
    uint32_t constant_results; // ways to return a constant
} Preview;

// The callee's blocks must be in order.
Preview preview_call(const Inst *call, const Function *callee);

// The caller before any call is chosen.
Caller describe_caller(Function *fn);
// Whether the call is of an always_inline function and can be inlined now. On a yes it adds the callee to `caller`.
bool must_inline(Caller *caller, const Inst *call, Function *callee);
// Replaces the call by the callee's body.
void inline_call(Function *fn, Inst *call, const Function *callee);
// Decides on a direct call of a function that has a body, and on a yes adds the callee to `caller`.
bool should_inline(Caller *caller, const Inst *call, Function *callee, const PassContext *context);

#endif
