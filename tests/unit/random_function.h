// Random functions that compute with the IR's operations.
#pragma once

#include "ir/ir.h"
#include "support/random.h"

// Adds `i64 name(i64, i64)` to the module, with an empty entry block.
Function *function_of_two_words(Module *module, const char *name);
// The same with a body. It has expressions, branches, switches, loops and stack memory, and always ends.
Function *random_function(Module *module, const char *name, Random *random);

// Most often a number at which arithmetic changes its ways, such as 2^31 - 1.
int64_t interesting_number(Random *random);
