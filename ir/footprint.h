// What a call may read and write: the summary of a function that the alias analysis of its callers consults.
#pragma once

#include "ir/alias.h"

// Some memory that a function reads or writes: in a variable, in what a parameter points to, or, with neither, anywhere
// that the tag allows.
typedef struct {
    Symbol *variable;
    int64_t offset; // from the variable or the parameter
    uint32_t size;  // 0 if it may be any part of the object
    AliasTag tag;
    uint8_t parameter; // counted from 1
    bool is_write;
} Touch;

enum { MOST_TOUCHES = 24, MOST_LENT = 32 };

struct Footprint {
    const Touch *items;
    uint32_t count;
    bool is_unbounded[2]; // by is_write: it may touch all that it can reach, whatever the list says
    bool sets_errno;
    bool allocates; // it calls malloc or its kin. Programs wrap those to count the calls, so any variable may change
    // A bit for each parameter whose pointer is only lent: nothing keeps it once the call has returned. One that is
    // `returned` is lent if the result is not used.
    uint32_t lent, returned;
};

// Sets fn->footprint, which lives as long as the module. Callees should be done first.
void find_footprint(Function *fn);
// That of a function of the C library, in the arena; null if it is not known.
const Footprint *library_footprint(const Module *module, const Symbol *symbol, Arena *arena);

// ---- alias.c

// That of the function which an instruction calls; null if it is not known.
const Footprint *footprint_of(const AliasInfo *info, const Inst *call);
// What a touch of the callee is to the caller. `stand_in` is room for an object that the caller has no value for.
Location location_in_caller(const AliasInfo *info, const Inst *call, const Touch *touch, Inst *stand_in);
// Whether the object is a slot, or memory that the function itself has allocated.
bool is_fresh_memory(const Inst *object);
