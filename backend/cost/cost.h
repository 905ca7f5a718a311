// The cost model: how many cycles a function's machine code takes. They are a weighted sum of a few terms,
//
//     cycles = 0.2 * slots + 0.7 * taken + 15 * misses + ...
//
// The terms are counted from the finished code, in its real layout, and from how control flows through it. The weights
// are fitted to the clock by `minicc calibrate`.
#pragma once

#include "support/arena.h"

// X(name, its cycles by the processor's manual, meaning)
#define COST_TERMS(X)                                                             \
    X(slots, 0.2, "instructions issued; a comparison and its jump count as one")  \
    X(loads, 0.05, "reads of memory")                                             \
    X(stores, 0.1, "writes of memory")                                            \
    X(bytes, 0.01, "bytes of instructions fetched")                               \
    X(branches, 0.1, "conditional jumps")                                         \
    X(taken, 0.7, "jumps that are taken")                                         \
    X(indirect, 2, "jumps and calls through a register or memory")                \
    X(calls, 2, "calls, each with its return")                                    \
    X(foreign_calls, 15, "calls of functions whose code is not seen")             \
    X(misses, 14, "mispredicted jumps")                                           \
    X(waits, 1, "cycles for which a mispredicted jump waited for its operands")   \
    X(stalls, 1, "cycles lost to a long chain of dependences, or to a busy unit") \
    X(backlog, 0.2, "cycles of work that was still under way at a call or a return")

typedef enum {
#define X(name, cycles, meaning) TERM_##name,
    COST_TERMS(X)
#undef X
        TERM_COUNT
} CostTerm;

// A number for each term: how much of it there is, or its weight.
typedef struct {
    double of[TERM_COUNT];
} CostTerms;

extern const char *const term_names[TERM_COUNT], *const term_meanings[TERM_COUNT];
// Those of the table above, and those of ml/models/cost.csv.
extern const CostTerms nominal_weights, embedded_weights;

// A file like that one. Any fault is fatal.
const CostTerms *read_weights(Arena *arena, const char *path);
double weigh_terms(const CostTerms *terms, const CostTerms *weights);
void add_terms(CostTerms *total, const CostTerms *more);

// How often an edge is followed, and how many of those times the processor had expected another.
typedef struct {
    double runs, misses;
} EdgeFlow;

// By the id of a block.
typedef struct {
    double runs;
    EdgeFlow *edges; // one for each successor
} BlockFlow;

struct MFunction;
// The flow of one call, by the frequencies and probabilities of the code.
BlockFlow *expected_flow(const struct MFunction *mf, Arena *arena);
// The terms of code that has been laid out and encoded.
CostTerms count_terms(const struct MFunction *mf, const BlockFlow *flow);

// Adds `waits`, `stalls` and `backlog` (timeline.c).
void add_delays(const struct MFunction *mf, const BlockFlow *flow, CostTerms *terms);
