// Moving lanes: into and out of a vector, into another order, and into another width.
//
// Most of the machine's shuffles keep within the halves of a wide vector. So packing two wide vectors of ints into one
// of shorts leaves its quarters out of order, and a second shuffle has to mend that:
//
//     (a0 a1) (b0 b1)      vpack =>      (a0 b0 a1 b1)      vpermute =>      (a0 a1 b0 b1)
#include "passes/vectors/lanes.h"

// Constants of vshuffle, vpick and vpermute, named for what they bring to lanes 0, 1, 2 and 3.
#define ORDER(a, b, c, d) ((a) | (b) << 2 | (c) << 4 | (d) << 6)

// ---- Scalars

// A narrow integer has to be extended on its way in.
static Inst *in_lowest_lane(Builder *builder, Inst *scalar) {
    if (ir_is_narrow(scalar->type)) scalar = build_resize(builder, IR_I32, scalar, false);
    return build_convert(builder, OP_VECTOR, IR_V128, scalar);
}

Inst *splat(Builder *builder, Inst *scalar, uint32_t bytes) {
    IrType lane = ir_integer_type(ir_size(scalar->type));
    if (scalar->op == OP_CONST) return constant_lanes(builder->fn, lane, (uint64_t)scalar->integer, bytes);
    Inst *vector = in_lowest_lane(builder, scalar);
    if (can_do(builder, OP_VSPLAT, lane))
        return vector_op(builder, OP_VSPLAT, vector_type(lane, bytes), vector, NULL, NULL);
    for (; ir_is_narrow(lane); lane = ir_wider(lane)) vector = lanes_op(builder, OP_VZIP, lane, vector, vector);
    return lanes_by(builder, OP_VSHUFFLE, IR_I32, vector, lane == IR_I64 ? ORDER(0, 1, 0, 1) : ORDER(0, 0, 0, 0));
}

Inst *join_halves(Builder *builder, Inst *low, Inst *high) {
    if (low == high && low->op == OP_CONST)
        return bits_constant(builder->fn, IR_V256, (uint64_t)low->integer, low->high_bits);
    return vector_op(builder, OP_VJOIN, IR_V256, low, high, NULL);
}

static Inst *constant_of_lanes(Function *fn, Inst *const *scalars, uint32_t count) {
    uint64_t words[2] = {0};
    size_t size = ir_size(scalars[0]->type);
    for (size_t i = 0; i < count; i++) {
        if (scalars[i]->op != OP_CONST) return NULL;
        memcpy((char *)words + i * size, &scalars[i]->integer, size);
    }
    return bits_constant(fn, IR_V128, words[0], words[1]);
}

Inst *gather_lanes(Builder *builder, Inst *const *scalars, uint32_t count) {
    uint32_t bytes = count * ir_size(scalars[0]->type);
    Inst *constant = bytes <= NARROW_BYTES ? constant_of_lanes(builder->fn, scalars, count) : NULL;
    if (constant) return constant;
    if (count == 1) return in_lowest_lane(builder, scalars[0]);
    Inst *low = gather_lanes(builder, scalars, count / 2),
         *high = gather_lanes(builder, scalars + count / 2, count / 2);
    return bytes == WIDE_BYTES ? join_halves(builder, low, high)
                               : lanes_op(builder, OP_VZIP, ir_integer_type(bytes / 2), low, high);
}

// Part of a vector moves as a float, which shares its register, or as a short integer.
static IrType carrier_of(uint32_t bytes) {
    return bytes >= NARROW_BYTES ? plain_vector(bytes)
           : bytes == 8          ? IR_F64
           : bytes == 4          ? IR_F32
                                 : ir_integer_type(bytes);
}

static Inst *lowest_lane(Builder *builder, Inst *vector, IrType type) {
    if (!ir_is_narrow(type)) return build_convert(builder, OP_SCALAR, type, vector);
    return build_resize(builder, type, build_convert(builder, OP_SCALAR, IR_I32, vector), false);
}

Inst *load_lanes(Builder *builder, Inst *address, uint32_t bytes, AliasTag tag) {
    Inst *loaded = build_load(builder, carrier_of(bytes), address, tag);
    return bytes >= NARROW_BYTES ? loaded : in_lowest_lane(builder, loaded);
}

void store_lanes(Builder *builder, Inst *address, Inst *vector, uint32_t bytes, AliasTag tag) {
    build_store(builder, address, bytes >= NARROW_BYTES ? vector : lowest_lane(builder, vector, carrier_of(bytes)),
                tag);
}

static Inst *half_of(Builder *builder, Inst *vector, uint32_t half) {
    if (!is_wide_vector(vector->type)) return vector;
    if (vector->op == OP_VJOIN) return arg(vector, half);
    if (vector->op == OP_CONST)
        return bits_constant(builder->fn, IR_V128, (uint64_t)vector->integer, vector->high_bits);
    return vector_op(builder, OP_VHALF, IR_V128, vector, int_constant(builder->fn, IR_I32, half), NULL);
}

// A slice of what was loaded is loaded by itself, at the same moment.
Inst *slice_of(Builder *builder, Inst *vector, uint32_t offset, uint32_t bytes) {
    if (vector->op == OP_LOAD && bytes < bytes_of(vector) && bytes >= sizeof(float)) {
        Builder then = builder_before(builder->fn, vector);
        return load_lanes(&then, build_offset(&then, arg(vector, 0), offset), bytes, vector->tag);
    }
    vector = half_of(builder, vector, offset / NARROW_BYTES);
    offset %= NARROW_BYTES;
    if (offset % 4) return lanes_by(builder, OP_VSLIDE, IR_I8, vector, offset);
    return offset ? lanes_by(builder, OP_VSHUFFLE, IR_I32, vector, ORDER(0, 1, 2, 3) >> offset / 2) : vector;
}

Inst *extract_lane(Builder *builder, Inst *vector, IrType type, uint32_t index) {
    return lowest_lane(builder, slice_of(builder, vector, index * ir_size(type), ir_size(type)), type);
}

// ---- Orders

static bool is_zip(const Pick *picks, uint32_t count, uint32_t first_lane) {
    for (uint32_t i = 0; i < count; i++)
        if (picks[i].vector != picks[i % 2].vector || picks[i].lane != first_lane + i / 2) return false;
    return true;
}

static Inst *pick_by_order(Builder *builder, Inst *low, Inst *high, int64_t order) {
    if (low == high) return order == ORDER(0, 1, 2, 3) ? low : lanes_by(builder, OP_VSHUFFLE, IR_I32, low, order);
    return vector_op(builder, OP_VPICK, vector_type(IR_I32, bytes_of(low)), low, high,
                     int_constant(builder->fn, IR_I32, order));
}

// Brings two words into one vector. A zip is best, since it brings two more that another result may need.
static void bring_together(Builder *builder, Pick *pair) {
    Pick a = pair[0], b = pair[1];
    if (a.vector == b.vector) return;
    if (a.lane / 2 == b.lane / 2) {
        Inst *zipped = lanes_op(builder, a.lane / 2 ? OP_VZIP_HIGH : OP_VZIP, IR_I32, a.vector, b.vector);
        pair[0] = (Pick){zipped, a.lane % 2 * 2}, pair[1] = (Pick){zipped, b.lane % 2 * 2 + 1};
    } else {
        Inst *both = pick_by_order(builder, a.vector, b.vector, ORDER(a.lane, a.lane, b.lane, b.lane));
        pair[0] = (Pick){both, 0}, pair[1] = (Pick){both, 2};
    }
}

static Inst *pick_words(Builder *builder, uint32_t size, const Pick *picks, uint32_t count) {
    Pick words[4];
    for (uint32_t i = 0, each = size / 4; i < 4; i++) {
        Pick pick = picks[i / each % count];
        words[i] = (Pick){pick.vector, pick.lane * each + i % each};
    }
    bring_together(builder, words);
    bring_together(builder, words + 2);
    return pick_by_order(builder, words[0].vector, words[2].vector,
                         ORDER(words[0].lane, words[1].lane, words[2].lane, words[3].lane));
}

// One vlookup for each source puts its bytes in their places, with zeros between.
static Inst *pick_bytes(Builder *builder, uint32_t size, const Pick *picks, uint32_t count) {
    Inst *result = NULL;
    for (uint32_t first = 0, done = 0; first < count; first++) {
        if (done >> first & 1) continue;
        Inst *source = picks[first].vector;
        uint64_t table[2] = {UINT64_MAX, UINT64_MAX};
        for (uint32_t byte = 0; byte < count * size; byte++) {
            if (picks[byte / size].vector != source) continue;
            ((uint8_t *)table)[byte] = (uint8_t)(picks[byte / size].lane * size + byte % size);
            done |= 1U << byte / size;
        }
        Inst *places = bits_constant(builder->fn, plain_vector(bytes_of(source)), table[0], table[1]);
        Inst *found = lanes_op(builder, OP_VLOOKUP, IR_I8, source, places);
        result = result ? lanes_op(builder, OP_VOR, IR_I8, result, found) : found;
    }
    return result;
}

Inst *pick_lanes(Builder *builder, IrType type, const Pick *picks, uint32_t count) {
    uint32_t size = ir_size(type);
    for (uint32_t half = 0; half < 2 && count > 1; half++)
        if (is_zip(picks, count, half * NARROW_BYTES / 2 / size))
            return lanes_op(builder, half ? OP_VZIP_HIGH : OP_VZIP, ir_integer_type(size), picks[0].vector,
                            picks[1].vector);
    if (size >= 4) return pick_words(builder, size, picks, count);
    return can_do(builder, OP_VLOOKUP, IR_I8) ? pick_bytes(builder, size, picks, count) : NULL;
}

// Without vlookup, neighbours change places by a rotation, until they make up words.
Inst *reverse_lanes(Builder *builder, IrType type, Inst *vector, uint32_t count) {
    if (is_wide_vector(vector->type) && ir_size(type) == 8)
        return lanes_by(builder, OP_VPERMUTE, IR_I64, vector, ORDER(3, 2, 1, 0));
    for (; ir_is_narrow(type) && count > 1 && !can_do(builder, OP_VLOOKUP, IR_I8); type = ir_wider(type), count /= 2)
        vector = shift_lanes(builder, OP_ROTL, ir_wider(type), vector, ir_bits(type));
    if (count == 1) return vector;
    Pick picks[NARROW_BYTES];
    count = MIN(count, NARROW_BYTES / ir_size(type));
    for (uint32_t i = 0; i < count; i++) picks[i] = (Pick){vector, count - 1 - i};
    vector = pick_lanes(builder, type, picks, count);
    return is_wide_vector(vector->type) ? lanes_by(builder, OP_VPERMUTE, IR_I64, vector, ORDER(2, 3, 0, 1)) : vector;
}

// ---- Widths

Vectors new_vectors(const Function *fn, IrType type, uint32_t lanes) {
    return (Vectors){type, lanes, MAX(lanes * ir_size(type) / widest_vector(fn), 1), {0}};
}

// The narrow lanes from which one part of a wider result comes.
static Inst *source_of_part(Builder *builder, const Vectors *narrow, const Vectors *wide, uint32_t part) {
    uint32_t bytes = lanes_per_part(wide) * ir_size(narrow->type), size = bytes_per_part(narrow);
    return slice_of(builder, narrow->parts[part * bytes / size], part * bytes % size, bytes);
}

// A lane doubles in width when it is zipped with its upper half: zero, or for a negative number all ones.
static Vectors double_width(Builder *builder, Vectors vectors, bool is_signed) {
    Vectors wide = new_vectors(builder->fn, ir_wider(vectors.type), vectors.lanes);
    Inst *zero = constant_lanes(builder->fn, IR_I64, 0, NARROW_BYTES);
    for (uint32_t i = 0; i < wide.count; i++) {
        Inst *source = vectors.parts[i / 2];
        bool is_mask = vector_ops[source->op].rule == LANES_COMPARE;
        Inst *upper = !is_signed ? zero : is_mask ? source : lanes_op(builder, OP_VGT, vectors.type, zero, source);
        wide.parts[i] = lanes_op(builder, i % 2 ? OP_VZIP_HIGH : OP_VZIP, vectors.type, source, upper);
    }
    return wide;
}

Vectors extend_vectors(Builder *builder, Vectors vectors, IrType to, bool is_signed) {
    while (vectors.type != to && !can_do(builder, OP_VZEXT, to)) vectors = double_width(builder, vectors, is_signed);
    if (vectors.type == to) return vectors;
    Vectors wide = new_vectors(builder->fn, to, vectors.lanes);
    Inst *from = int_constant(builder->fn, IR_I32, ir_size(vectors.type));
    for (uint32_t i = 0; i < wide.count; i++)
        wide.parts[i] = vector_op(builder, is_signed ? OP_VSEXT : OP_VZEXT, vector_type(to, bytes_per_part(&wide)),
                                  source_of_part(builder, &vectors, &wide, i), from, NULL);
    return wide;
}

static Vectors halve_width(Builder *builder, Vectors vectors, Op pack) {
    Vectors narrow = new_vectors(builder->fn, ir_integer_type(ir_size(vectors.type) / 2), vectors.lanes);
    for (size_t i = 0; i < narrow.count; i++) {
        Inst *low = vectors.count > 1 ? vectors.parts[2 * i] : half_of(builder, vectors.parts[0], 0);
        Inst *high = vectors.count > 1 ? vectors.parts[2 * i + 1] : half_of(builder, vectors.parts[0], 1);
        Inst *packed = narrow.type == IR_I32 ? pick_by_order(builder, low, high, ORDER(0, 2, 0, 2))
                                             : lanes_op(builder, pack, narrow.type, low, high);
        narrow.parts[i] =
            is_wide_vector(packed->type) ? lanes_by(builder, OP_VPERMUTE, IR_I64, packed, ORDER(0, 2, 1, 3)) : packed;
    }
    return narrow;
}

// Packing saturates, so a lane that is to wrap is first brought within the narrower range. A target that cannot pack
// to unsigned shorts gets them as signed ones; the caller must not ask it to saturate there.
Vectors narrow_vectors(Builder *builder, Vectors vectors, IrType to, Narrowing narrowing) {
    if (vectors.type == IR_I64 && to != IR_I64) vectors = halve_width(builder, vectors, OP_VPICK);
    if (vectors.type == to) return vectors;
    Op last = narrowing == NARROW_TO_SIGNED || !can_do(builder, OP_VPACKU, to) ? OP_VPACK : OP_VPACKU;
    for (Inst **part = vectors.parts; part < vectors.parts + vectors.count; part++) {
        if (last == OP_VPACK && narrowing != NARROW_TO_SIGNED)
            *part = lanes_by(builder, OP_VSAR, IR_I32, lanes_by(builder, OP_VSHL, IR_I32, *part, 16), 16);
        else if (narrowing == NARROW_BY_WRAPPING)
            *part = lanes_with(builder, OP_VAND, vectors.type, *part, low_mask(ir_bits(to)));
    }
    if (ir_wider(to) != vectors.type) vectors = halve_width(builder, vectors, OP_VPACK);
    return halve_width(builder, vectors, last);
}

static Inst *convert_doubles(Builder *builder, Inst *doubles, IrType to) {
    Op op = is_wide_vector(doubles->type) ? (to == IR_F32 ? OP_VFCONVERT4 : OP_VDTOI4)
                                          : (to == IR_F32 ? OP_VFCONVERT : OP_VDTOI);
    return vector_op(builder, op, vector_type(to, NARROW_BYTES), doubles, NULL, NULL);
}

Vectors convert_vectors(Builder *builder, Op op, Vectors vectors, IrType to) {
    Vectors result = new_vectors(builder->fn, to, vectors.lanes);
    Op own = op == OP_ITOF ? OP_VITOF : op == OP_FTOI ? OP_VFTOI : OP_VFCONVERT;
    for (uint32_t i = 0; i < result.count; i++) {
        if (vectors.type != IR_F64) {
            Inst *source = to == IR_F64 ? source_of_part(builder, &vectors, &result, i) : vectors.parts[i];
            result.parts[i] = vector_op(builder, own, vector_type(to, bytes_per_part(&result)), source, NULL, NULL);
            continue;
        }
        Inst *low = convert_doubles(builder, vectors.parts[2 * (size_t)i], to);
        Inst *high = vectors.count > 1 ? convert_doubles(builder, vectors.parts[2 * i + 1], to) : NULL;
        result.parts[i] = !high                                   ? low
                          : bytes_per_part(&result) == WIDE_BYTES ? join_halves(builder, low, high)
                                                                  : lanes_op(builder, OP_VZIP, IR_I64, low, high);
    }
    return result;
}
