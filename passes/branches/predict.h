// A profile without running the program: probabilities for every edge, and call counts for every function.
#pragma once

#include "passes/pipeline.h"

// Runs once, after mem2reg and the fixed clean-up and before any pass that a policy affects.
// It also adds the counters of -fprofile-generate and applies the counts of -fprofile-use.
void predict_branches(Module *module, const PipelineOptions *options);

// Sets each function's entry_count from the block frequencies of its callers.
void estimate_entry_counts(Module *module, Arena *scratch);
