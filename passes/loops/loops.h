// What the loop passes share: a canonical shape, induction variables and trip counts.
#pragma once

#include "ir/clone.h"
#include "passes/scalar/simplify.h"

// Gives every loop a preheader, which is its only way in and only jumps to it, and a single latch, which is its only
// way round. Loops and frequencies are valid afterwards. Returns whether the function has any loop.
bool canonicalize_loops(Function *fn);

// Of a canonical loop: the places of the two edges among the header's predecessors, and their blocks.
static inline uint32_t entry_index(const Loop *loop) { return pred(loop->header, 0)->id >= loop->header->id; }
static inline Block *preheader_of(const Loop *loop) { return pred(loop->header, entry_index(loop)); }
static inline Block *latch_of(const Loop *loop) { return pred(loop->header, !entry_index(loop)); }
// The average number of iterations each time the loop is entered.
static inline float expected_trips(const Loop *loop) { return loop->header->frequency / preheader_of(loop)->frequency; }

// Whether the block ends in a branch between staying in the loop and leaving it.
static inline bool tests_for_exit(const Loop *loop, const Block *block) {
    return block->last->op == OP_BR && loop_contains(loop, succ(block, 0)) != loop_contains(loop, succ(block, 1));
}

static inline bool has_invariant_operands(const Loop *loop, const Inst *inst) {
    for_each_arg(value, inst)
        if (!is_invariant(loop, value)) return false;
    return true;
}

// A header phi that gains an invariant `step` on every iteration, through `next`.
typedef struct {
    Inst *phi, *start, *step, *next;
} Induction;

bool find_induction(const Loop *loop, Inst *phi, Induction *induction);
// Builds its value after so many iterations, which is an unsigned number of any width.
Inst *value_after(Simplifier *simplifier, const Induction *induction, Inst *iterations);

// A loop whose latch goes round again while `tested op bound`. `tested` is the induction variable or its next value;
// the step is a constant and the bound is invariant. Other exits may end it sooner.
typedef struct {
    Induction variable;
    Inst *tested, *bound;
    Op op;
    uint32_t round; // the latch's successor that goes round
} Counter;

bool find_counter(const Loop *loop, Counter *counter);
// The number of iterations if it is a constant up to `limit`, and else 0.
uint32_t constant_trip_count(const Counter *counter, uint32_t limit);
// Whether build_trip_count works for this counter.
bool is_countable(const Counter *counter);
// `before` builds in the preheader, here and below.
// The number of iterations, in the variable's type. It is zero, by wrapping, if there are 2^width.
Inst *build_trip_count(Simplifier *before, const Counter *counter);
// The same as an i64, for a counter that counts exactly.
Inst *build_wide_trip_count(Simplifier *before, const Counter *counter);

// Whether that count is not only a minimum: the variable cannot step over its bound and wrap round.
bool counts_exactly(const Counter *counter);

// ---- affine.c

// start + step * iteration, as i64 values in the preheader. A null step is zero.
typedef struct {
    Inst *start, *step;
} Affine;

// Whether an address, or an integer once it is sign-extended, is of that form.
bool is_affine(const Loop *loop, Inst *value);
Affine build_affine(Simplifier *before, const Loop *loop, Inst *value);
// The step of a value, without building anything; INT64_MIN unless it is affine and the step is a small constant.
int64_t constant_step(const Loop *loop, Inst *value);

// How many times the values of a loop of one block are used outside it.
uint32_t uses_outside(const Block *body);
bool can_copy_loop(const Loop *loop);
// Puts a copy of the body on an edge that leads to the header. The copy goes round to that header, by its own copy of
// the edge `back`, which is given as the header sees it. Returns the copy's latch.
Block *copy_iteration(Cloner *cloner, const Loop *loop, Edge back, Block *from, uint32_t successor);

enum { MOST_LOOP_STORES = 8 };
typedef struct {
    Inst *items[MOST_LOOP_STORES];
    uint32_t count;
} Stores;

// Lists a loop's stores. Returns false if anything but a few plain ones has an effect.
bool find_stores(const Loop *loop, Stores *stores);

// Makes the loop a region of its own, for close_regions.
static inline void mark_region(uint32_t *region_of, const Loop *loop) {
    for_each(block, loop->blocks) region_of[(*block)->id] = loop->index + 1;
}
