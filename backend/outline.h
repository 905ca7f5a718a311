// Sharing like instructions: within a function (merge_tails.c), and between functions (outline.c).
#pragma once

#include "backend/emit/emit.h"

typedef Vec(CodePiece *) PieceVec;

// Equal for instructions of which same_inst holds.
uint64_t hash_machine_inst(const MInst *inst);

// Whether the piece is one for size, and can make a call anywhere.
bool may_be_outlined(const MFunction *mf);
// Moves the runs of instructions that recur in such pieces into `shared`, a new piece, which is to be joined after
// them. If that would not pay, it changes nothing and returns false.
bool outline_repeats(PieceVec pieces, CodePiece *shared);
