// An interpreter for one function, which also notices what the IR leaves undefined.
#pragma once

#include "ir/ir.h"

typedef struct {
    int64_t result;
    int exceptions; // the floating exceptions that it raised, as fetestexcept gives them
    const Inst
        *undefined; // the first instruction that trapped, broke the promise of a flag or ran on for ever; or null
    bool is_open;   // some value could have been another, as with `clz` of zero or the bits of a NaN
} Outcome;

// Runs `i64 fn(i64, i64)`, which calls nothing.
Outcome run_on(const Function *fn, int64_t first, int64_t second);

// Whether every right translation of the function must give the same result.
static inline bool is_binding(Outcome outcome) { return !outcome.undefined && !outcome.is_open; }
