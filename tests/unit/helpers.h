// What the unit tests share.
#pragma once

#include "ir/text.h"
#include "support/random.h"

// The test fails unless the text is a valid module.
Module *module_from(const char *text);
// The function of the module's last symbol.
Function *function_from(const char *text);
// In the module's arena.
const char *text_of(Module *module);

// The number in an environment variable, by which a random test is made to search wider.
uint64_t setting(const char *name, uint64_t otherwise);

// A function of jumps, branches and switches to random places: it may be irreducible, and have unreachable blocks.
Function *random_graph(Random *random, uint32_t block_count);
