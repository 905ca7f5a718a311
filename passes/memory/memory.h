// What the passes on memory share.
#pragma once

#include "passes/passes.h"

// Whether a store to the location cannot wait until after the instruction. A call that does not return normally, or a
// volatile access that waits for another thread, may expose anything that is not private. (dse.c)
bool must_follow_store(const AliasInfo *aliases, const Inst *inst, const Location *stored);

// Puts on the stack what is allocated, used and freed in the function alone. Says whether there was any.
// (allocations.c)
bool remove_allocations(Function *fn, PassContext *context);

// Replaces the local arrays that hold only constants by read-only data. Says whether there were any.
// (constant_arrays.c)
bool share_constant_arrays(Function *fn, Arena *arena);
// Whether read-only data can hold the value; and a name for such data. (control/tables.c)
bool is_fixed(const Inst *value);
const Name *unused_table_name(Function *fn);
