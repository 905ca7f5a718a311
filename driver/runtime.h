// The files of runtime/: C that minicc compiles into the programs that count what they do.
#pragma once

#include "ir/ir.h"

// One of them as an optimized module, which the caller frees. `macro` is what -D would take, or null.
Module *load_runtime(const char *name, const char *macro);

// Gives a module what the counters of -fprofile-generate refer to.
void add_profile_runtime(Module *module);
