// One step in many functions of a module, side by side.
#pragma once

#include "passes/pipeline.h"

// Whether nothing records the order of the work, so that threads may share it.
bool is_unwatched(const PipelineOptions *options);

// It changes only its own function.
typedef void SweepStep(Function *fn, void *context);

// The module is read-only meanwhile, and the functions' additions are merged into it afterwards, in the order of the
// list. If anything watches the work, it is done in that order too, on one thread.
void sweep_functions(SymbolVec functions, SweepStep *step, void *context, const PipelineOptions *options);
// The same for every function that has a body.
void sweep_module(Module *module, SweepStep *step, void *context, const PipelineOptions *options);
