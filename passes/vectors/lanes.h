// Scalar operations in every lane of a vector, for the vectorizer and for packing. The target is irregular: what it
// lacks (ir/vectors.h) is composed from what it has, or else it fails.
#pragma once

#include "ir/build.h"
#include "ir/vectors.h"

enum { VECTOR_BYTES = NARROW_BYTES };
static inline uint32_t lanes_in(IrType lane) { return VECTOR_BYTES / ir_size(lane); }
static inline bool is_lanewise(Op op) { return vector_ops[op].rule == LANES_COMPUTE; }
static inline Op find_lane_op(LaneRule rule, Op scalar, IrType from, IrType to) {
    for (Op op = 0; op <= OP_VSAD; op++)
        if (vector_ops[op].rule == rule && vector_ops[op].scalar == scalar && operand_lane(op, to) == from &&
            target_has_lanes((Target){0}, op, vector_type(to, VECTOR_BYTES)))
            return op;
    return OP_COUNT;
}

// Everywhere here, a type is that of a lane. A function returns null if the target cannot do what it is asked.

// A constant whose first `count` lanes have these bits, and one with the same bits in every lane.
Inst *listed_lanes(Function *fn, IrType type, const uint64_t *bits, uint32_t count);
Inst *constant_lanes(Function *fn, IrType type, uint64_t bits);
// Every lane equal to a scalar.
Inst *splat(Builder *builder, Inst *scalar);
// `a op b` in every lane, where `op` is scalar arithmetic.
Inst *combine_lanes(Builder *builder, Op op, IrType type, Inst *a, Inst *b);
// A shift or a rotation by a constant.
Inst *shift_lanes(Builder *builder, Op op, IrType type, Inst *vector, unsigned count);
// Extends the low lanes, or truncates all the lanes and leaves them at the low end.
Inst *resize_lanes(Builder *builder, Inst *vector, IrType from, IrType to, bool is_signed);

// The comparison `a op b` in lanes of a type.
typedef struct {
    Op op;
    IrType type;
    Inst *a, *b;
} LaneTest;

// In lanes of `type`: `if_true` where the test holds, and else `if_false`.
Inst *select_lanes(Builder *builder, LaneTest test, IrType type, Inst *if_true, Inst *if_false);

// Constants of vshuffle, named for the words that they bring to lanes 0, 1 and so on.
enum { WORDS_0000 = 0, WORDS_02 = 0x08, WORDS_0101 = 0x44, WORDS_0123 = 0xe4, WORDS_2323 = 0xee };

static inline Inst *shuffle_words(Builder *builder, Inst *vector, int64_t words) {
    return build_lanes_by(builder, OP_VSHUFFLE, IR_I32, vector, words);
}
