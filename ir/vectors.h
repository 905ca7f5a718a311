// Vectors. An operation on vectors is generic, and its type says how the bits are cut into lanes:
//
//     %c = vadd i32x4 %a, %b       four sums of 32 bits
//     %d = vadd i8x16 %c, %b       sixteen sums of 8 bits
//
// The type of an operand never matters, only its size. So %c can be read as bytes without a cast, which would be an
// instruction for every pass to count and look through, and no instruction on the machine. What has no use for lanes
// (a constant, a load, a phi, `vand`) is a `v128`, so that equal bits are one value.
#pragma once

#include "ir/opcodes.h"

enum { VECTOR_BYTES = 16 };

static inline IrType lane_type(IrType vector) { return ir_types[vector].lane; }
// How many lanes of this type a vector has.
static inline uint32_t lanes_in(IrType lane) { return VECTOR_BYTES / ir_size(lane); }
// The vector type with such lanes, or IR_VOID.
IrType vector_type(IrType lane);

// How a lane of the result comes about.
typedef enum __attribute__((packed)) {
    LANES_OWN_RULE, // as the table of opcodes says
    LANES_COMPUTE,  // by a scalar operation on that lane of the operands
    LANES_COMPARE,  // all ones if a scalar comparison holds, and else zero
    LANES_CHOOSE,   // the first operand's lane if a scalar comparison holds, and else the second's
} LaneRule;

typedef struct {
    LaneRule rule;
    Op scalar;
    bool is_float; // whether the lanes of the result are
    uint8_t sizes; // of the lanes that the target has an instruction for, in bytes, or-ed together
    IrType from;   // the lanes of the operands, where they are not those of the result
} VectorOp;

extern const VectorOp vector_ops[OP_COUNT];

// Whether it is a scalar operation in every lane.
static inline bool is_lanewise(Op op) { return vector_ops[op].rule == LANES_COMPUTE; }
// Whether the target has the operation with such lanes in its result. The verifier lets no other through.
bool has_lanes(Op op, IrType lane);
// The lanes that it then sees in its operands.
IrType operand_lane(Op op, IrType lane);
// The target's operation that makes lanes of `to` out of lanes of `from` in this way, or OP_COUNT.
Op find_vector_op(LaneRule rule, Op scalar, IrType from, IrType to);
