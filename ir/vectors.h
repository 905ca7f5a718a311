// Vectors. An operation on vectors is generic, and its type says how the bits are cut into lanes:
//
//     %c = vadd i32x4 %a, %b       four sums of 32 bits
//     %d = vadd i8x16 %c, %b       sixteen sums of 8 bits
//
// The type of an operand never matters, only its size. So %c can be read as bytes without a cast, which would be an
// instruction for every pass to count and look through, and no instruction on the machine. What has no use for lanes
// (a constant, a load, a phi, `vand`) is a `v128`, so that equal bits are one value.
//
// A vector has 16 bytes or 32. As on the machine, an operation that moves lanes treats the two halves of a wide vector
// as two narrow ones, unless its row says that it crosses between them. A constant has 16 bytes of its own, which a
// wide one holds twice; any other wide constant is a `vjoin` of two.
#pragma once

#include "ir/opcodes.h"
#include "ir/target.h"

enum { NARROW_BYTES = 16, WIDE_BYTES = 32 };

static inline IrType lane_type(IrType vector) { return ir_types[vector].lane; }
static inline uint32_t lane_count(IrType vector) { return ir_size(vector) / ir_size(lane_type(vector)); }
static inline bool is_wide_vector(IrType type) { return ir_size(type) == WIDE_BYTES; }
// The vector type of so many bytes with such lanes, or IR_VOID; and the one whose lanes do not matter.
IrType vector_type(IrType lane, uint32_t bytes);
static inline IrType plain_vector(uint32_t bytes) { return bytes == WIDE_BYTES ? IR_V256 : IR_V128; }

// How a lane of the result comes about.
typedef enum __attribute__((packed)) {
    LANES_OWN_RULE, // as the table of opcodes says, within each half
    LANES_CROSS,    // as that table says, from anywhere in the operands
    LANES_COMPUTE,  // by a scalar operation on that lane of the operands
    LANES_COMPARE,  // all ones if a scalar comparison holds, and else zero
    LANES_CHOOSE,   // the first operand's lane if a scalar comparison holds, and else the second's
} LaneRule;

typedef struct {
    LaneRule rule;
    Op scalar;
    bool is_float; // whether the lanes of the result are
    // The sizes of lanes, in bytes and or-ed together: those that every x86-64 has an instruction for, and those that
    // come with a feature.
    uint8_t sizes, later_sizes;
    CpuFeatures feature;
    IrType from;                         // the lanes of the operands, where they are not those of the result
    uint8_t result_bytes, operand_bytes; // where only one size will do
} VectorOp;

extern const VectorOp vector_ops[OP_COUNT];

// Whether some processor has the operation with this type of result. The verifier lets no other through.
bool has_lanes(Op op, IrType type);
// Whether this one has.
bool target_has_lanes(Target target, Op op, IrType type);
// The lanes that it then sees in its operands, and the size of those.
IrType operand_lane(Op op, IrType lane);
uint32_t operand_bytes_of(Op op, IrType type);
// The target's operation that applies a scalar one in this way, with operands of the result's type; or OP_COUNT.
Op find_vector_op(Target target, LaneRule rule, Op scalar, IrType type);
