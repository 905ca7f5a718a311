// The vectorizer's plan for a loop: what may be done, and under which tests. It says nothing of widths or of costs.
//
// The plan works on a private copy of the body as straight-line code, in which branches have become selects. That copy
// is never part of the program. So it may name an idiom by the vector operation that does it: `vmin i32` is a minimum.
// And a `pin` without an operand stands there for a value that comes from elsewhere, such as a phi of the inner loop.
#pragma once

#include "passes/loops/loops.h"
#include "passes/vectors/lanes.h"

// The loop may hold another, and that one a third. Those then run for all the lanes together. Each has a level, and
// they cut the body into regions of straight-line code:
//
//     level 0:  region 0;  level 1: { region 1;  level 2: { region 2 }  region 3 }  region 4
enum { OWN_LOOP, DEEPEST_LEVEL = 3, LEVEL_COUNT, REGION_COUNT = 2 * DEEPEST_LEVEL + 1 };
typedef uint32_t LoopLevel, Region;

// base + offset + steps[0] * iteration + steps[1] * iteration of level 1 + ..., in i64 values that are known before the
// loop.
typedef struct {
    Inst *base;
    int64_t offset;
    Inst *steps[LEVEL_COUNT];
} Progression;

// A value that goes from one iteration to the next: a phi, or memory at a fixed address that is loaded and stored.
typedef struct {
    Inst *phi, *start, *next;
    LoopLevel level;
    Inst *step;        // of an induction variable; else null
    bool cannot_wrap;  // as a signed number
    Op op;             // of a reduction: next = phi op term
    Inst *term;        // null unless it is a reduction
    bool keeps_choice; // the terms are `identity` until something is chosen, and the result is `start` if nothing was
    Inst *choice;      // what is chosen, if that is invariant; else it is the greatest term
} Carried;

typedef enum {
    ACCESS_HOISTED,     // a load that is done once, before the loop
    ACCESS_DEFERRED,    // a store to one address, of which only the last matters
    ACCESS_UNIFORM,     // a load from the same address in every lane
    ACCESS_CONSECUTIVE, // the next element in each iteration, upward or downward
    ACCESS_GROUPED,     // one member of a small struct in each, which is shuffled out of whole vectors or into them
    ACCESS_STRIDED,     // by any other step: lane by lane
    ACCESS_INDEXED,     // a load from any address: lane by lane
} AccessKind;

enum { MOST_MEMBERS = 8 };

// A load or a store. Those whose addresses differ by a constant belong to one stream.
typedef struct Access Access;
struct Access {
    Inst *inst;           // in the copy
    const Inst *original; // for the alias analysis
    Inst *guard;          // the condition under which it happens; null if it may always
    uint64_t blocks;      // those of the original in which it is, as bits
    IrType type;
    AccessKind kind;
    Progression address;
    const Access *stream; // the first access of its stream
    int64_t step;         // in bytes; INT64_MIN if it is no constant
    int64_t window;       // of a group: the offset of its lowest member
    const Access *moment; // where it is done: at itself, or for a grouped store at the last of its group
    bool is_ordered;      // a load that must not be put off past a store
    Inst *packed;         // at the last store of a group: the value of all the members at once, if they are alike
};

// Two accesses that may overlap, in the order in which the vector loop does them.
typedef struct {
    const Access *first, *second;
} Hazard;

// The values of an integer, read as signed. `least_size` is that of the narrowest lanes in which it can be computed
// without narrowing anything on the way, and `usual_size` that of the widest that are met on the way.
typedef struct {
    int64_t low, high;
    uint32_t least_size, usual_size;
} Span;

// A value of the original loop that later code uses.
typedef struct {
    Inst *original, *copy;
} Result;

// A narrow progression that is taken not to wrap round.
typedef struct {
    Progression progression;
    IrType type;
    bool is_signed;
} Premise;

// The like values of the members of a struct, as one value that has a lane for each of them. See groups.c.
typedef struct {
    Inst *packed, *members[MOST_MEMBERS];
    uint32_t count;
    bool is_pattern;    // the members are invariant
    const Access *load; // the first member, if they are loaded from one struct
    bool is_shuffled;   // they are not its members in their order, but those at `places`
    uint8_t places[MOST_MEMBERS];
} Tuple;

typedef struct {
    Function *fn;
    Arena *arena;
    const AliasInfo *aliases;
    const Loop *loop, *nest[LEVEL_COUNT]; // the first of the nest is the loop
    LoopLevel depth;                      // the level of its last
    bool has_failed;

    // A chain of blocks that nothing leads to yet. It computes what is invariant, and goes to `fallback` as soon as an
    // assumption fails.
    Block *entry, *fallback;
    Simplifier setup;

    Block *body[REGION_COUNT];
    Inst *goes_round[LEVEL_COUNT], *trips[LEVEL_COUNT]; // the latches' conditions, and i64 counts
    Vec(Carried) carried;
    Vec(Access) accesses; // in the order of the body
    Vec(Result) results;
    Vec(Hazard) hazards; // to be tested for at run time
    Vec(Tuple) tuples;
    uint32_t most_lanes;
    bool is_for_jam;          // the iterations are not to be lanes, but to follow each other within the inner loop
    bool is_mirrored;         // the first lane has the last iteration, which suits a loop that goes downward
    bool leaves_an_iteration; // the old loop must do the last one

    Vec(Premise) premises;
    Map terms, progression_places, span_places; // what has been worked out already
    Vec(Progression) progressions;
    Vec(Span) spans;
} Plan;

static inline Region last_region(const Plan *plan) { return 2 * plan->depth; }
static inline LoopLevel level_of(const Plan *plan, const Block *block) {
    return block->loop->depth - plan->loop->depth;
}
static inline Region region_of(const Plan *plan, const Inst *value) {
    Region region = last_region(plan);
    while (region && value->block != plan->body[region]) region--;
    return region;
}
static inline bool is_in_inner_loop(const Plan *plan, const Inst *value) {
    return region_of(plan, value) && region_of(plan, value) != last_region(plan);
}
static inline bool is_fixed(const Plan *plan, const Inst *value) { return is_invariant(plan->loop, value); }
static inline bool is_store(const Access *access) { return access->inst->op == OP_STORE; }
static inline bool allows(const Plan *plan, MathLiberties liberties) {
    return target_allows(target_of(plan->fn), liberties);
}

#define for_each_inst_of_plan(inst, plan)                                               \
    for (Region inst##_region = 0; inst##_region <= last_region(plan); inst##_region++) \
        for_each_inst(inst, (plan)->body[inst##_region])

// ---- flatten.c

// Whether the loop has a shape and instructions that a plan can be made for.
bool is_plain_loop(const Function *fn, const Loop *loop, uint32_t most_insts);
// Makes the copy, and lists what it carries, accesses and leaves behind.
void flatten_loop(Plan *plan);
// Goes on only if the condition, an invariant, holds.
void assume(Plan *plan, Inst *condition);
Carried *carried_by(const Plan *plan, const Inst *phi);
// The value that the loop itself carries, of which this is the next; or null.
const Carried *carrier_of_next(const Plan *plan, const Inst *value);
Access *access_of(const Plan *plan, const Inst *inst);

// ---- progressions.c

// Finds the induction variables and the numbers of iterations.
void count_iterations(Plan *plan);
// Whether the value is a progression, in as many bits as it has.
bool find_progression(Plan *plan, Inst *value, Progression *progression);
// Its step in the inner loops: zero, or that of the only one in which it moves; null if it moves in several.
Inst *inner_step(const Progression *progression);
static inline bool moves_inside(const Progression *progression) {
    return !inner_step(progression) || !is_constant(inner_step(progression), 0);
}
// Builds its value in an iteration of the loop and in the first of the inner ones.
Inst *progression_at(Simplifier *simplifier, Progression progression, Inst *iteration);
// Builds the least and the greatest of its values.
void bound_progression(Plan *plan, Progression progression, Inst **least, Inst **greatest);
// Assumes the premises, once the numbers of iterations are known.
void test_premises(Plan *plan);

// ---- spans.c

Span span_of(Plan *plan, Inst *value);
// Tells what the analysis would not find.
void limit_span(Plan *plan, Inst *value, int64_t low, int64_t high);
// Whether the integer is the extension of its low bits.
bool fits_signed(Plan *plan, Inst *value, IrType type);
bool fits_unsigned(Plan *plan, Inst *value, IrType type);
static inline bool is_boolean(Plan *plan, Inst *value) {
    return span_of(plan, value).low >= 0 && span_of(plan, value).high <= 1;
}
// The narrowest type of which both are the same extension.
IrType holding_type(Plan *plan, Inst *a, Inst *b);

// ---- idioms.c

// Rewrites the copy toward what vectors do well.
void find_vector_idioms(Plan *plan);

// ---- reductions.c

// Gives each carried value of the loop itself a step or a term.
void find_reductions(Plan *plan);
// The term that changes nothing.
Inst *identity_of(Function *fn, Op op, IrType type);

// ---- accesses.c

// Sets the kind of each access.
void classify_accesses(Plan *plan);

// ---- overlaps.c

// Sets `most_lanes` by the dependences that are known, and lists those that are not.
void find_hazards(Plan *plan);
// How many tests at run time those take.
uint32_t count_overlap_tests(const Plan *plan);
// Assumes that none of them matters with so many lanes.
void test_overlaps(Plan *plan, uint32_t lanes);

// ---- groups.c

// Sets `packed` where it can.
void pack_groups(Plan *plan);
const Tuple *tuple_of(const Plan *plan, const Inst *packed);
// The store of the same group that is `index` members above its lowest.
const Access *group_member(const Plan *plan, const Access *access, uint32_t index);
static inline uint32_t group_size(const Access *access) {
    return (uint32_t)(access->step < 0 ? -access->step : access->step) / ir_size(access->type);
}

// ---- library.c

// Whether it calls a function of <math.h> that the C library has for vectors, and that may take its place.
bool has_vector_version(const Function *fn, const Inst *call);
// Calls that version. `second` is null if it has one argument.
Inst *call_vector_version(Builder *builder, const Inst *call, Inst *first, Inst *second);
