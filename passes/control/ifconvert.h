// What if-conversion (ifconvert.c) tells its decision (select_decision.c).
#pragma once

#include "passes/passes.h"

// One way from the branch to the join: through `block`, or directly if that is null.
typedef struct {
    Block *block;
    Edge *last_edge;
} Arm;

// A branch that can be done away with, and what that would take.
typedef struct {
    Block *head, *join;
    Arm arms[2];
    Block *second_test; // an arm that ends in a branch, whose other way does not lead to the join; or null
    uint32_t work[2];   // of each arm, in instructions, not counting its accesses to memory
    uint32_t selects;   // for the phis of the join; a dear one counts twice
    uint32_t pairs;     // of like accesses, one in each arm
    uint32_t lone_loads, lone_stores;
} Fork;

// What a phi of the join gets from one arm.
static inline Inst *value_from(const Fork *fork, const Inst *phi, uint32_t arm) {
    return arg(phi, fork->arms[arm].last_edge->index);
}

// Needs frequencies.
bool prefers_select(Function *fn, const Fork *fork, const PassContext *context);
