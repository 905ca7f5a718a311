// What the two halves of the pass `licm` share.
#pragma once

#include "passes/loops/loops.h"

enum { MOST_ACCESSES = 200 };

// A location that a loop keeps in a register. Its loads read a shadow slot, which update_ssa turns into phis.
typedef struct {
    const Loop *loop;
    Inst *address;
    IrType type;
    AliasTag tag;
    Inst *shadow;
} Promoted;

typedef struct {
    Function *fn;
    Arena *arena;
    const AliasInfo *aliases;
    Vec(Promoted) promoted; // those of inner loops first

    // About the loop that was last surveyed.
    const Loop *loop;
    Block *preheader;
    InstVec writes, reads;
    Block *first_exit; // dominates every block that leaves the loop or goes round
    bool may_stop;     // a call might not return
} Hoister;

// The slots that promotion has added look like memory until update_ssa runs, but are not.
static inline bool is_shadow(const Hoister *hoister, const Inst *address) {
    return address->op == OP_SLOT && address->id >= hoister->aliases->count;
}

// ---- licm.c

void survey_loop(Hoister *hoister, const Loop *loop);
// Whether entering the loop means reaching the instruction.
bool is_certain(const Hoister *hoister, const Inst *inst);
// Whether a load in the preheader cannot trap.
bool is_readable_on_entry(const Hoister *hoister, const Location *location);
// Each hoisted value takes a register for the whole loop, so what runs on few iterations stays.
bool is_hot_in_loop(const Hoister *hoister, const Block *block);

// ---- promote.c

// Lets the loads of the surveyed loop read shadows, where that pays.
void promote_in_loop(Hoister *hoister);
// Puts off stores in all loops, and restores SSA form. Says whether either function has changed anything.
bool defer_stores(Hoister *hoister);
