// One step in every function of a module, side by side.
#pragma once

#include "passes/pipeline.h"

// Whether nothing records the order of the work, so that threads may share it.
bool is_unwatched(const PipelineOptions *options);

// The step changes only its own function. Unless `may_share`, it is taken in the module's order.
void sweep_module(Module *module, void (*step)(Function *fn, void *context), void *context, bool may_share);
