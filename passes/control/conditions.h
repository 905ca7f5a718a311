// What the passes `cfg`, `tables`, `arms` and `simplify` share about tests of one value.
#pragma once

#include "passes/control/facts.h"

// Whether two edges lead to one block, and bring the same operands to its phis. (cfg.c)
bool are_alike(const Edge *a, const Edge *b);

// The values from `first` up to `last`, perhaps wrapping round, that `value` may have.
typedef struct {
    Inst *value;
    uint64_t first, last;
} Run;

// With OP_ULE, whether the value is in the run; with OP_UGT, whether it is outside.
Inst *build_range_test(Builder *builder, Op op, Run run);

// One range test for the `and` or the `or` of two comparisons; or null.
Inst *join_comparisons(Builder *builder, Op op, const Inst *a, const Inst *b);

// Each of these says whether it has changed anything.

// Makes one test of the block's and the next.
bool merge_tests(Function *fn, Block *block);
// Makes a switch of a chain of tests that starts at the block.
bool merge_chain(Function *fn, Block *block);
// Replaces the branches that choose again what an earlier branch has chosen. (repeats.c)
bool reuse_earlier_choices(Function *fn, PassContext *context);
