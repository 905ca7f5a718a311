#pragma once

#include "ir/ir.h"

// Sets frequency[block->id], which starts as 0, to how often the block runs in one call.
void estimate_frequencies(const Function *fn, double *frequency);

// Fills `order` with each block once, the entry first. Take any memory from `scratch`.
void lay_out(const Function *fn, const double *frequency, const Block **order, Arena *scratch);
