// Packing like statements into vectors: what its two files share.
#pragma once

#include "passes/passes.h"
#include "passes/vectors/lanes.h"

enum { LARGEST_BUNDLE = 8 };

// How the vector for a bundle is had.
typedef enum {
    BUNDLE_GATHER,    // from its scalars, which stay
    BUNDLE_LOAD,      // by one load, and a shuffle if the lanes are out of order
    BUNDLE_OPERATION, // from the vectors of its operands
    BUNDLE_STORE,
} BundleKind;

// The scalars that would be the lanes of one vector.
typedef struct Bundle Bundle;
struct Bundle {
    BundleKind kind;
    IrType type; // of a lane
    uint32_t count;
    Inst *lanes[LARGEST_BUNDLE];
    Inst *last; // of the lanes, in the block's order: the vector instruction goes here
    Bundle *operands[2];
    Inst *lowest;                   // of an access: the lane at the lowest address
    uint8_t places[LARGEST_BUNDLE]; // of a load: where each lane is in memory
    bool is_in_order;
    Inst *vector; // once it is built
};

// A plan for one block.
typedef struct {
    const Function *fn;
    const AliasInfo *aliases;
    const uint32_t *places; // by id: an instruction's place in its block
    Arena *arena;
    Block *block;
    Vec(Bundle *) bundles; // each after its operands
} Packing;

// Adds stores that fill a vector, lowest address first, with all that feeds them. False if they cannot be done
// together.
bool plan_stores(Packing *packing, Inst *const *stores, uint32_t count);
