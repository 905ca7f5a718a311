#pragma once

#include "ir/analysis.h"
#include "ir/build.h"

static inline Inst *address_of(const Inst *store) { return arg(store, 0); }
static inline Inst *value_of(const Inst *store) { return arg(store, 1); }

// Builds an i32 that is 1 if the store would change nothing, and else 0. The builder stands just before the store,
// whose value is an integer, an f32 or an f64.
Inst *build_is_silent(Builder *builder, const Inst *store);

// Whether this value was loaded from the place that the store writes.
static inline bool reads_target(const Inst *value, const Inst *store) {
    return value->op == OP_LOAD && arg(value, 0) == address_of(store);
}

// Features, in features.c.
bool is_zero(const Inst *store);
bool is_increment(const Inst *store);
bool adds_product(const Inst *store);
