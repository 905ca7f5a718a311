// What is known about integers at a point of a function, from the branches taken to get there.
#pragma once

#include "ir/fold.h"
#include "passes/passes.h"

// `left op right`, where a null `right` stands for zero. `left` is null if nothing is known.
typedef struct {
    Op op;
    Inst *left, *right;
} Test;

// What holds when a `br` takes that successor.
Test test_on_edge(const Block *block, uint32_t successor);

// The start of a block, or one of the edges that leave it. Dominators must be valid.
typedef struct {
    const Block *block;
    uint32_t successor;
} Place;

// Bounds on a value read as signed, and read as unsigned.
typedef struct {
    int64_t low, high;
    uint64_t unsigned_low, unsigned_high;
} Bounds;

// What the definition of an integer and the branches before the place say about it. A close look goes further back.
// In code that cannot run, a low bound may be above the high one.
Bounds bounds_at(Place place, const Inst *value, bool looks_closely);

typedef enum { UNDECIDED = -1, ALWAYS_FALSE, ALWAYS_TRUE } Verdict;
// Whether a test is sure to hold at the place, or sure not to.
Verdict decide_test(Place place, Test test);
