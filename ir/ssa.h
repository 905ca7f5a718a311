// Building SSA form, and repairing it after code has been copied.
//
// A copy of some blocks defines their values a second time, which SSA form forbids wherever those values are used
// outside. So a pass first closes the regions that it will copy, then copies freely, and ends with update_ssa.
#pragma once

#include "ir/ir.h"

// Turns the slots that are only loaded and stored into values and phis. Says whether there were any.
bool update_ssa(Function *fn, Arena *arena);

// `region_of` is by block id, with 0 for none. Each value that is used outside its region now gets there through a
// slot.
void close_regions(Function *fn, const uint32_t *region_of, Arena *arena);
// Whether the block may be in such a region.
bool can_be_copied(const Block *block);
