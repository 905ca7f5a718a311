// Carrying out a plan: what the files that build the vector loops share.
#pragma once

#include "passes/vectors/plan.h"

// How one vector loop goes about its work.
typedef struct {
    uint32_t lanes;  // the iterations that each operation does at once
    uint32_t copies; // of the body, one after the other; each has accumulators of its own
    bool is_packed;  // groups of stores use their `packed` values
} Shape;

// The lanes of a condition: all ones where it holds or, if it is inverted, where it does not.
typedef struct {
    Vectors vectors;
    bool is_inverted;
} Mask;

// What the widener keeps of a scalar, besides its lanes of each type, which go by the number of the type.
typedef enum {
    MADE_MASK = IR_TYPE_COUNT,
    MADE_TWIN = 2 * IR_TYPE_COUNT,
    MADE_ADDRESS = 3 * IR_TYPE_COUNT,
    MADE_GROUP
} Made;

// Turns the scalars of a plan into the vectors of one loop.
typedef struct {
    Plan *plan;
    Shape shape;
    Simplifier launch;             // builds just before the loop
    Builder regions[REGION_COUNT]; // build in it
    Inst *first;                   // the number of the iteration that it starts with
    Inst *indices[LEVEL_COUNT];    // and those of the present ones
    uint32_t copy;                 // of the body
    uint32_t chunk;                // of a packed value, from 1; else 0
    const Access *last_store;      // in this copy
    Map places;                    // from a key to its place in `made`, plus one
    Vec(Mask) made;
    Vec(const Carried *) inner_phis; // those that have lanes
    bool has_failed;                 // the target lacks some operation, so what has been built is meaningless
} Widener;

static inline Builder *builder_for(Widener *widener, const Inst *scalar) {
    return &widener->regions[region_of(widener->plan, scalar)];
}
static inline Builder *last_builder(Widener *widener) { return &widener->regions[last_region(widener->plan)]; }
// Which of the iterations that are done at once a lane has.
static inline uint32_t iteration_in(const Widener *widener, uint32_t lane) {
    return widener->plan->is_mirrored ? widener->shape.lanes - 1 - lane : lane;
}
static inline uint64_t key_of(const Inst *scalar, uint32_t made, uint32_t version) {
    return pair_key(scalar->id, version << 8 | made);
}

// ---- widen.c

// What has been made under a key, or null. The pointer is valid until the next thing is recorded.
const Mask *recall(const Widener *widener, uint64_t key);
Vectors record(Widener *widener, uint64_t key, Vectors vectors);
// The low bits of a scalar, in lanes of its type or a narrower one.
Vectors lanes_of(Widener *widener, Inst *scalar, IrType type);
// Whether a scalar is not zero, in lanes of an integer type.
Mask mask_of(Widener *widener, Inst *condition, IrType type);
Inst *lane_of(Builder *builder, const Vectors *vectors, uint32_t lane);
Vectors from_scalars(Builder *builder, Inst *const *scalars, uint32_t lanes);
// Notes a failure, and gives a stand-in so that no caller has to check.
Vectors failed_lanes(Widener *widener, IrType type);

// ---- widen_memory.c

Vectors widen_load(Widener *widener, const Access *load);
// The present chunk of a leaf of a packed value.
Vectors widen_tuple(Widener *widener, const Tuple *tuple, IrType type);
// Does the stores of one copy of the body, with all that they need.
void widen_stores(Widener *widener);

// The address at this offset in a stream, in one of the iterations of the present copy.
Inst *address_at(Widener *widener, const Access *access, uint32_t iteration, int64_t offset);

// ---- jam.c

// Whether the nest updates the same rows in every iteration, and stores nothing else.
bool can_jam(const Plan *plan);
// Builds the copies of such a nest, for a shape of one lane.
void jam_bodies(Widener *widener);

// ---- stages.c

// An induction variable so many iterations after it was `start`.
Inst *stepped_value(Simplifier *at, const Carried *carried, Inst *start, Inst *iterations);

// Roughly the instructions that one iteration of the source takes in a loop of this shape. INFINITY if it cannot be
// built.
float cost_in_shape(Plan *plan, Shape shape);
// The same for the loop as it is.
float scalar_cost(const Plan *plan);
// Puts loops of these shapes before the old one. Each does at most half as many iterations at a time as the one before.
void carry_out_plan(Plan *plan, const Shape *shapes, uint32_t count);
// Deletes the blocks from this place in the function's list on, to which no edge may lead from an earlier one.
void discard_blocks(Function *fn, uint32_t first);

// ---- vectorize_decision.c

enum { MOST_STAGES = 4 };
// Returns how many stages there should be; 0 to leave the loop alone.
uint32_t choose_shapes(Plan *plan, const PipelineOptions *pipeline, Shape shapes[MOST_STAGES]);
