// Copying code: a whole module or function, or some blocks into the same function or another.
#pragma once

#include "ir/ir.h"

// What each value and block of the source has become. A value that has no entry stands for itself, or, in
// another function, for its like there.
typedef struct {
    Function *into;
    bool is_foreign; // `into` is not the source
    Inst **values;   // by the source's ids
    Block **blocks;
    uint32_t value_count, block_count;
} Cloner;

// Its tables live in the arena.
Cloner new_cloner(Function *into, const Function *source, Arena *arena);
// The like, in this function, of a constant, an address or a slot of another.
Inst *import_floating_value(Function *fn, const Inst *value);
// What a value of the source has become.
Inst *cloned_value(Cloner *cloner, Inst *value);
// Copies an instruction that is not a phi, with its operands mapped, and records it.
Inst *clone_inst(Cloner *cloner, const Inst *inst, Block *block, Inst *before);

// Copies blocks, with the edges that leave them, into new blocks or those that `blocks` already names. An edge to a
// block outside the list goes to that same block, whose phis get the copied operands. Edges that enter from outside are
// not copied.
void clone_blocks(Cloner *cloner, BlockVec blocks);

// Gives one edge a copy of its target all to itself, which needs no phis. The copy ends with a jump to the target's
// successor `way_out`; or, if that is NO_SUCCESSOR, as the target does.
void clone_for_edge(Cloner *cloner, Block *from, uint32_t successor, uint32_t way_out);

// A copy without dead placeless values, whose ids are dense. It belongs to the caller.
Function *clone_function(const Function *fn);
// A copy without debugging information, for the caller to free. It shares signatures and bytes of data with the
// original, which must outlive it.
Module *clone_module(const Module *module);
