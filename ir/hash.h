// A hash of a function's IR, by which a cache knows code that it has seen before.
#pragma once

#include "ir/ir.h"

// Equal for functions that differ only in their names and in the numbers and positions of their values.
// Puts the blocks in order first.
uint64_t hash_function(Function *fn);
