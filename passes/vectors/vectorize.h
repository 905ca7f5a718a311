// The vectorizer: what its files share.
//
// Each scalar value of the loop becomes one vector that holds it for `lanes` iterations. C computes in int, but
// only the bits that matter are kept, so that a loop over bytes can do sixteen at once.
#pragma once

#include "passes/loops/loops.h"
#include "passes/vectors/lanes.h"

// Turns the scalars of a loop into vectors. Its tables live in `arena`.
typedef struct {
    const Loop *loop;
    uint32_t lanes;
    Simplifier before; // builds in the preheader
    Builder body;      // builds in the vector loop
    Map vectors;       // from a scalar's id and a type to its place in `made`, plus one
    InstVec made;
    Arena *arena;
    bool has_failed; // the target lacks some operation, so what has been built is meaningless
} Widener;

// Says which vector holds a scalar in lanes of this type.
void record_vector(Widener *widener, const Inst *scalar, IrType type, Inst *vector);
// The vector for the low bits of a value whose loads and phis have been recorded.
Inst *lanes_of(Widener *widener, Inst *scalar, IrType type);
// A vector of the term's type whose lanes add up to what the term does over all the iterations.
Inst *partial_sums(Widener *widener, Inst *term);
