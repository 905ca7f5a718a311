#pragma once

#include "ir/ir.h"

// Adds to counts[op] how many of the function's instructions have that operation.
void count_operations(const Function *fn, uint32_t counts[OP_COUNT]);

// How many of its loads and stores have a variable's slot as their address. Most of these will not survive mem2reg.
uint32_t count_slot_accesses(const Function *fn);
