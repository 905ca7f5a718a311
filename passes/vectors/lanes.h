// Scalar operations in every lane of one vector, for the vectorizer and for packing. The target is irregular: what it
// lacks (ir/vectors.h) is composed from what it has, or else it fails.
#pragma once

#include "ir/build.h"
#include "ir/vectors.h"

// Everywhere here, a type is that of a lane, and a result is as large as the operands. A function returns null if the
// target cannot do what it is asked.

static inline uint32_t widest_vector(const Function *fn) {
    return target_has(target_of(fn), CPU_AVX2) ? WIDE_BYTES : NARROW_BYTES;
}
static inline uint32_t bytes_of(const Inst *vector) { return ir_size(vector->type); }
static inline bool can_do(const Builder *builder, Op op, IrType type) {
    return target_has_lanes(target_of(builder->fn), op, vector_type(type, NARROW_BYTES));
}

// ---- lanes.c

// An operation with a result of this vector type. It is not built again if it is among the last few of its block.
Inst *vector_op(Builder *builder, Op op, IrType vector, Inst *first, Inst *second, Inst *third);
// The same with one or two operands of the result's size, and with a constant for the second.
Inst *lanes_op(Builder *builder, Op op, IrType type, Inst *a, Inst *b);
Inst *lanes_by(Builder *builder, Op op, IrType type, Inst *vector, int64_t constant);
// `vector op (bits, bits, ...)`
Inst *lanes_with(Builder *builder, Op op, IrType type, Inst *vector, uint64_t bits);
// A constant with the same bits in every lane.
Inst *constant_lanes(Function *fn, IrType type, uint64_t bits, uint32_t bytes);

// `a op b` in every lane. `op` is scalar arithmetic, with a null `b` if it has one operand. Or it is vmin, vabs,
// vumulhi or one of their kin, for which the IR has no scalar form.
Inst *combine_lanes(Builder *builder, Op op, IrType type, Inst *a, Inst *b);
// A shift or a rotation by a constant.
Inst *shift_lanes(Builder *builder, Op op, IrType type, Inst *vector, unsigned count);
// All ones in the lanes where `a op b` holds or, if it sets `is_inverted`, where it does not.
Inst *compare_lanes(Builder *builder, Op op, IrType type, Inst *a, Inst *b, bool *is_inverted);
// `if_true` where the mask has ones, and `if_false` where it has zeros.
Inst *blend_lanes(Builder *builder, Inst *mask, Inst *if_true, Inst *if_false);

// ---- shuffles.c

// Every lane equal to a scalar.
Inst *splat(Builder *builder, Inst *scalar, uint32_t bytes);
// The vector whose low lanes are these scalars, of which there are a power of two.
Inst *gather_lanes(Builder *builder, Inst *const *scalars, uint32_t count);
Inst *extract_lane(Builder *builder, Inst *vector, IrType type, uint32_t index);
// A narrow vector that begins with so many bytes of another, which lie within one half of it.
Inst *slice_of(Builder *builder, Inst *vector, uint32_t offset, uint32_t bytes);
Inst *join_halves(Builder *builder, Inst *low, Inst *high);

// Between memory and the low bytes of a vector, of which there are a power of two.
Inst *load_lanes(Builder *builder, Inst *address, uint32_t bytes, AliasTag tag);
void store_lanes(Builder *builder, Inst *address, Inst *vector, uint32_t bytes, AliasTag tag);

// One lane of a narrow vector; or of a wide one, that lane in each half.
typedef struct {
    Inst *vector;
    uint32_t lane;
} Pick;

// The vector that has these `count` lanes first, in each half.
Inst *pick_lanes(Builder *builder, IrType type, const Pick *picks, uint32_t count);
// The first `count` lanes in the opposite order.
Inst *reverse_lanes(Builder *builder, IrType type, Inst *vector, uint32_t count);

// More lanes than one vector has: `lanes` of `type`, in as few vectors as the target allows. Fewer than 16 bytes lie at
// the low end of one, with anything above them.
enum { MOST_PARTS = 8, MOST_LANES = 32 };
typedef struct {
    IrType type;
    uint32_t lanes, count;
    Inst *parts[MOST_PARTS];
} Vectors;

// With null parts, for the caller to fill.
Vectors new_vectors(const Function *fn, IrType type, uint32_t lanes);
static inline uint32_t lanes_per_part(const Vectors *vectors) { return vectors->lanes / vectors->count; }
static inline uint32_t bytes_per_part(const Vectors *vectors) {
    return MAX(lanes_per_part(vectors) * ir_size(vectors->type), NARROW_BYTES);
}

// What becomes of a number that the narrower lanes cannot hold. Saturating is cheaper, but not from 64 bits.
typedef enum { NARROW_BY_WRAPPING, NARROW_TO_SIGNED, NARROW_TO_UNSIGNED } Narrowing;

Vectors extend_vectors(Builder *builder, Vectors vectors, IrType to, bool is_signed);
Vectors narrow_vectors(Builder *builder, Vectors vectors, IrType to, Narrowing narrowing);
// itof from i32, ftoi to i32, or fconvert.
Vectors convert_vectors(Builder *builder, Op op, Vectors vectors, IrType to);
