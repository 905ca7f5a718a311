// For the pass `unroll`.
#pragma once

#include "passes/loops/loops.h"

// Whether a loop of so many iterations is worth unrolling fully for the sake of the branches that its counter decides.
bool is_steered_by_counter(Function *fn, const Loop *loop, const Counter *counter, uint32_t trips, Arena *arena);
