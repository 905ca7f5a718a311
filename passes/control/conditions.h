// What the passes `cfg`, `tables` and `arms` share about branches that test one value.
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

// Each of these says whether it has changed anything.

// Makes one test of the block's and the next.
bool merge_tests(Function *fn, Block *block);
// Makes a switch of a chain of tests that starts at the block.
bool merge_chain(Function *fn, Block *block);
// Replaces the branches that choose again what an earlier branch has chosen. (repeats.c)
bool reuse_earlier_choices(Function *fn, PassContext *context);
