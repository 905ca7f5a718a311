// The loads and stores of a vector loop. Stores are done in their order. A load waits until its value is wanted, which
// keeps few registers busy, but never past a store that may overlap it.
//
// A group is taken apart by shuffles that keep within halves, so each half is loaded from where its own structs are:
//
//     memory    x0 y0  x1 y1  x2 y2  x3 y3
//     loads     (x0 y0 | x2 y2)  (x1 y1 | x3 y3)      =>      (x0 x1 | x2 x3)  (y0 y1 | y2 y3)
#include "passes/vectors/widen.h"

#include <stdlib.h>

// ---- Addresses

// The address of a stream's base, so many iterations after the first of the present ones if its step is no constant.
static Inst *cursor_of(Widener *widener, const Access *access, uint32_t ahead) {
    Region region = region_of(widener->plan, access->inst);
    uint64_t key = key_of(access->stream->inst, MADE_ADDRESS, ahead << 3 | region);
    if (recall(widener, key)) return recall(widener, key)->vectors.parts[0];
    const Progression *address = &access->address;
    Inst *cursor = ahead ? cursor_of(widener, access, ahead - 1) : address->base;
    if (ahead) cursor = build_binary(&widener->regions[region], OP_OFFSET, cursor, address->steps[OWN_LOOP]);
    for (LoopLevel level = 0; level < LEVEL_COUNT && !ahead; level++) {
        if (is_constant(address->steps[level], 0)) continue;
        Builder *builder = &widener->regions[level];
        cursor = build_binary(builder, OP_OFFSET, cursor,
                              build_binary(builder, OP_MUL, widener->indices[level], address->steps[level]));
    }
    return record(widener, key, (Vectors){.parts = {cursor}}).parts[0];
}

Inst *address_at(Widener *widener, const Access *access, uint32_t iteration, int64_t offset) {
    uint32_t ahead = widener->copy * widener->shape.lanes + iteration;
    bool is_constant_step = access->step != INT64_MIN;
    Inst *cursor = cursor_of(widener, access, is_constant_step ? 0 : ahead);
    return build_offset(builder_for(widener, access->inst), cursor,
                        offset + (is_constant_step ? access->step * ahead : 0));
}

// The same in the iteration whose addresses are lowest.
static Inst *lowest_address(Widener *widener, const Access *access, int64_t offset) {
    return address_at(widener, access, access->step < 0 ? widener->shape.lanes - 1 : 0, offset);
}

// An index is better worked out as a scalar from the start, than taken out of a vector.
static Inst *scalar_in_lane(Widener *widener, Builder *builder, Inst *value, uint32_t lane) {
    Plan *plan = widener->plan;
    if (is_fixed(plan, value)) return value;
    const Access *load = value->op == OP_LOAD ? access_of(plan, value) : NULL;
    if (load && !load->guard && (!load->is_ordered || !widener->last_store || widener->last_store < load)) {
        Inst *address = load->stream ? address_at(widener, load, iteration_in(widener, lane), load->address.offset)
                                     : scalar_in_lane(widener, builder, arg(value, 0), lane);
        return build_load(builder, value->type, address, value->tag);
    }
    bool is_scaling = value->op == OP_SHL || value->op == OP_MUL || value->op == OP_ADD;
    if (!is_extension(value) && value->op != OP_OFFSET && !(is_scaling && is_fixed(plan, arg(value, 1)))) {
        Vectors vectors = lanes_of(widener, value, value->type);
        return lane_of(builder, &vectors, lane);
    }
    Inst *operands[2] = {0};
    for (uint32_t i = 0; i < value->arg_count; i++) operands[i] = scalar_in_lane(widener, builder, arg(value, i), lane);
    return build_inst(builder, value->op, value->type, value->arg_count, operands);
}

// ---- Consecutive elements

static uint32_t used_bytes(const Vectors *vectors) { return lanes_per_part(vectors) * ir_size(vectors->type); }

// From the order of the lanes to that of memory, or back.
static Vectors in_other_order(Widener *widener, const Access *access, Vectors vectors) {
    if ((access->step < 0) == widener->plan->is_mirrored) return vectors;
    Vectors reversed = vectors;
    for (uint32_t i = 0; i < vectors.count; i++)
        reversed.parts[i] = reverse_lanes(builder_for(widener, access->inst), vectors.type,
                                          vectors.parts[vectors.count - 1 - i], lanes_per_part(&vectors));
    return reversed;
}

static Vectors guard_of(Widener *widener, const Access *access) {
    Mask mask = mask_of(widener, access->guard, ir_integer_type(ir_size(access->type)));
    for (Inst **part = mask.vectors.parts; mask.is_inverted && part < mask.vectors.parts + mask.vectors.count; part++)
        *part = combine_lanes(builder_for(widener, access->inst), OP_NOT, mask.vectors.type, *part, NULL);
    widener->has_failed |= used_bytes(&mask.vectors) < NARROW_BYTES;
    return in_other_order(widener, access, mask.vectors);
}

static Vectors load_run(Widener *widener, const Access *load, int64_t offset, AliasTag tag) {
    Builder *builder = builder_for(widener, load->inst);
    Vectors vectors = new_vectors(builder->fn, load->type, widener->shape.lanes);
    Vectors guard = load->guard ? guard_of(widener, load) : (Vectors){0};
    for (uint32_t i = 0, bytes = used_bytes(&vectors); i < vectors.count; i++) {
        Inst *address = lowest_address(widener, load, offset + (int64_t)i * bytes);
        vectors.parts[i] =
            load->guard ? build_inst(builder, OP_LOAD_IF, plain_vector(bytes), 2, (Inst *[]){address, guard.parts[i]})
                        : load_lanes(builder, address, bytes, tag);
    }
    return vectors;
}

static void store_run(Widener *widener, const Access *store, Vectors vectors, int64_t offset, AliasTag tag) {
    Builder *builder = builder_for(widener, store->inst);
    Vectors guard = store->guard ? guard_of(widener, store) : (Vectors){0};
    for (uint32_t i = 0, bytes = used_bytes(&vectors); i < vectors.count; i++) {
        Inst *address = lowest_address(widener, store, offset + (int64_t)i * bytes);
        if (store->guard)
            build_inst(builder, OP_STORE_IF, IR_VOID, 3, (Inst *[]){address, guard.parts[i], vectors.parts[i]});
        else
            store_lanes(builder, address, vectors.parts[i], bytes, tag);
    }
}

// ---- Groups

// The structs of one half of a vector lie in pieces of memory: of 16 bytes, and at the end of ever fewer.
static uint32_t piece_size(uint32_t offset, uint32_t total) {
    return 1U << floor_log2(MIN(total - offset, NARROW_BYTES));
}
static uint32_t lanes_per_half(const Vectors *vectors) {
    return MIN(used_bytes(vectors), NARROW_BYTES) / ir_size(vectors->type);
}

static const Access *first_of_group(const Plan *plan, const Access *load) {
    const Access *first = plan->accesses.items;
    while (is_store(first) || first->kind != ACCESS_GROUPED || first->stream != load->stream ||
           first->window != load->window || first->type != load->type || first->is_ordered != load->is_ordered ||
           first->inst->block != load->inst->block)
        first++;
    return first;
}

// The members share these, unless a store has come between them.
static Vectors load_pieces(Widener *widener, const Access *load, const Vectors *model, uint32_t part) {
    const Plan *plan = widener->plan;
    uint32_t moment =
        load->is_ordered && widener->last_store ? 1 + (uint32_t)(widener->last_store - plan->accesses.items) : 0;
    uint64_t key = key_of(first_of_group(plan, load)->inst, MADE_GROUP + part, moment << 8 | widener->copy);
    if (recall(widener, key)) return recall(widener, key)->vectors;
    Builder *builder = builder_for(widener, load->inst);
    uint32_t stride = (uint32_t)llabs(load->step), total = lanes_per_half(model) * stride;
    int64_t start = load->window + (int64_t)part * lanes_per_part(model) * stride;
    Vectors pieces = {0};
    for (uint32_t offset = 0; offset < total; offset += piece_size(offset, total)) {
        Inst *piece = load_lanes(builder, lowest_address(widener, load, start + offset), piece_size(offset, total),
                                 (AliasTag){0});
        if (used_bytes(model) == WIDE_BYTES) {
            Inst *high =
                load_lanes(builder, lowest_address(widener, load, start + total + offset), NARROW_BYTES, (AliasTag){0});
            piece = join_halves(builder, piece, high);
        }
        pieces.parts[pieces.count++] = piece;
    }
    return record(widener, key, pieces);
}

static bool load_member(Widener *widener, const Access *load, Vectors *vectors) {
    uint32_t count = lanes_per_half(vectors), stride = (uint32_t)llabs(load->step);
    for (uint32_t part = 0; part < vectors->count; part++) {
        Vectors pieces = load_pieces(widener, load, vectors, part);
        Pick picks[NARROW_BYTES];
        for (uint32_t lane = 0, piece = 0, start = 0; lane < count; lane++) {
            uint32_t at = lane * stride + (uint32_t)(load->address.offset - load->window);
            for (; at >= start + piece_size(start, count * stride); piece++) start += piece_size(start, count * stride);
            picks[lane] = (Pick){pieces.parts[piece], (at - start) / ir_size(load->type)};
        }
        vectors->parts[part] = pick_lanes(builder_for(widener, load->inst), load->type, picks, count);
        if (!vectors->parts[part]) return false;
    }
    return true;
}

// Vectors in the order of memory, and how many bytes of each count.
typedef struct {
    Inst *vectors[MOST_PARTS * MOST_MEMBERS];
    uint32_t sizes[MOST_PARTS * MOST_MEMBERS], count;
} Pieces;

// The low halves of the last few pieces come first in memory, and then their high halves.
static void sort_halves(Builder *builder, Pieces *pieces, uint32_t count) {
    Inst **last = pieces->vectors + pieces->count - count, *mixed[MOST_MEMBERS];
    memcpy(mixed, last, count * sizeof(Inst *));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t low = 2 * i, high = 2 * i + 1;
        last[i] = vector_op(builder, OP_VHALVES, IR_V256, mixed[low % count], mixed[high % count],
                            int_constant(builder->fn, IR_I32, low / count | (2 + high / count) << 4));
        pieces->sizes[pieces->count - count + i] = WIDE_BYTES;
    }
}

static bool interleave(Builder *builder, const Vectors *members, uint32_t count, Pieces *pieces) {
    uint32_t size = ir_size(members->type), total = lanes_per_half(members) * count * size;
    pieces->count = 0;
    for (uint32_t part = 0; part < members->count; part++) {
        for (uint32_t offset = 0; offset < total; offset += piece_size(offset, total)) {
            Pick picks[NARROW_BYTES];
            uint32_t bytes = pieces->sizes[pieces->count] = piece_size(offset, total);
            for (uint32_t i = 0, element = offset / size; i < bytes / size; i++, element++)
                picks[i] = (Pick){members[element % count].parts[part], element / count};
            if (!(pieces->vectors[pieces->count++] = pick_lanes(builder, members->type, picks, bytes / size)))
                return false;
        }
        if (used_bytes(members) == WIDE_BYTES) sort_halves(builder, pieces, count);
    }
    return true;
}

static void store_lane_by_lane(Widener *widener, const Access *store, const Vectors *vectors) {
    Builder *builder = builder_for(widener, store->inst);
    for (uint32_t lane = 0; lane < vectors->lanes; lane++) {
        Inst *value = lane_of(builder, vectors, lane);
        build_store(builder, address_at(widener, store, iteration_in(widener, lane), store->address.offset), value,
                    store->inst->tag);
    }
}

// ---- Packed groups. Chunk j has elements j * lanes and so on of the structs, counting all members.

static int64_t chunk_offset(const Widener *widener, uint32_t chunk, IrType type) {
    return (int64_t)(chunk - 1) * widener->shape.lanes * ir_size(type);
}

static Vectors load_shuffled(Widener *widener, const Tuple *tuple, IrType type) {
    Vectors vectors = load_run(widener, tuple->load, tuple->load->window + chunk_offset(widener, widener->chunk, type),
                               (AliasTag){0});
    for (Inst **part = vectors.parts; part < vectors.parts + vectors.count; part++) {
        Pick picks[NARROW_BYTES];
        for (uint32_t i = 0; i < lanes_per_half(&vectors); i++)
            picks[i] = (Pick){*part, i - i % tuple->count + tuple->places[i % tuple->count]};
        *part = vectors.lanes % tuple->count ? NULL
                                             : pick_lanes(&widener->regions[0], type, picks, lanes_per_half(&vectors));
        if (!*part) return failed_lanes(widener, type);
    }
    return vectors;
}

Vectors widen_tuple(Widener *widener, const Tuple *tuple, IrType type) {
    uint32_t chunk = widener->chunk, lanes = widener->shape.lanes;
    if (tuple->load && tuple->is_shuffled) return load_shuffled(widener, tuple, type);
    if (tuple->load)
        return load_run(widener, tuple->load, tuple->load->address.offset + chunk_offset(widener, chunk, type),
                        (AliasTag){0});
    if (tuple->is_pattern) {
        Inst *scalars[MOST_LANES] = {0};
        for (uint32_t i = 0; i < lanes; i++)
            scalars[i] = simplified_resize(&widener->launch, type,
                                           tuple->members[((chunk - 1) * lanes + i) % tuple->count], false);
        return from_scalars(&widener->launch.builder, scalars, lanes);
    }
    Vectors members[MOST_MEMBERS] = {0};
    Pieces pieces;
    widener->chunk = 0;
    for (uint32_t i = 0; i < tuple->count; i++) members[i] = lanes_of(widener, tuple->members[i], type);
    widener->chunk = chunk;
    if (used_bytes(members) < NARROW_BYTES || !interleave(&widener->regions[0], members, tuple->count, &pieces))
        return failed_lanes(widener, type);
    memcpy(members->parts, pieces.vectors + (size_t)(chunk - 1) * members->count, members->count * sizeof(Inst *));
    return members[0];
}

static void widen_chunks(Widener *widener, Inst *packed, uint32_t count, Vectors *chunks) {
    for (widener->chunk = 1; widener->chunk <= count; widener->chunk++)
        chunks[widener->chunk - 1] = lanes_of(widener, packed, packed->type);
    widener->chunk = 0;
}

// ---- Any access

Vectors widen_load(Widener *widener, const Access *load) {
    Builder *builder = builder_for(widener, load->inst);
    Vectors vectors = new_vectors(builder->fn, load->type, widener->shape.lanes);
    if (load->kind == ACCESS_CONSECUTIVE)
        return in_other_order(widener, load, load_run(widener, load, load->address.offset, load->inst->tag));
    if (load->kind == ACCESS_GROUPED && load_member(widener, load, &vectors)) return vectors;
    if (load->kind == ACCESS_UNIFORM) {
        Inst *value =
            build_load(builder, load->type, address_at(widener, load, 0, load->address.offset), load->inst->tag);
        Inst *everywhere = splat(builder, value, bytes_per_part(&vectors));
        for (uint32_t i = 0; i < vectors.count; i++) vectors.parts[i] = everywhere;
        return vectors;
    }
    Inst *scalars[MOST_LANES] = {0};
    for (uint32_t lane = 0; lane < vectors.lanes; lane++)
        scalars[lane] = scalar_in_lane(widener, builder, load->inst, lane);
    return from_scalars(builder, scalars, vectors.lanes);
}

// What turns out not to be needed is deleted afterwards.
static void finish_loads_before(Widener *widener, const Access *store) {
    const Plan *plan = widener->plan;
    for (const Access *load = plan->accesses.items; load < store; load++)
        if (load->is_ordered && !is_store(load) && load->kind != ACCESS_HOISTED)
            lanes_of(widener, load->inst, load->type);
    for_each(tuple, plan->tuples) {
        Vectors chunks[MOST_MEMBERS];
        if (widener->shape.is_packed && tuple->load && tuple->load < store)
            widen_chunks(widener, tuple->packed, tuple->count, chunks);
    }
}

static void widen_store(Widener *widener, const Access *store) {
    const Plan *plan = widener->plan;
    Builder *builder = builder_for(widener, store->inst);
    bool is_grouped = store->kind == ACCESS_GROUPED, is_packed = widener->shape.is_packed && store->packed;
    uint32_t count = is_grouped ? group_size(store) : 1;
    Vectors values[MOST_MEMBERS] = {0};
    if (is_packed) widen_chunks(widener, store->packed, count, values);
    for (uint32_t i = 0; i < count && !is_packed; i++)
        values[i] = lanes_of(widener, arg((is_grouped ? group_member(plan, store, i) : store)->inst, 1), store->type);
    finish_loads_before(widener, store);
    builder->position = store->inst->position;
    Pieces pieces;
    if (store->kind == ACCESS_CONSECUTIVE) {
        store_run(widener, store, in_other_order(widener, store, values[0]), store->address.offset, store->inst->tag);
    } else if (is_packed) {
        for (uint32_t i = 0; i < count; i++)
            store_run(widener, store, values[i], store->window + chunk_offset(widener, i + 1, store->type),
                      (AliasTag){0});
    } else if (is_grouped && interleave(builder, values, count, &pieces)) {
        for (uint32_t i = 0, offset = 0; i < pieces.count; offset += pieces.sizes[i++])
            store_lanes(builder, lowest_address(widener, store, store->window + offset), pieces.vectors[i],
                        pieces.sizes[i], (AliasTag){0});
    } else {
        for (uint32_t i = 0; i < count; i++)
            store_lane_by_lane(widener, is_grouped ? group_member(plan, store, i) : store, &values[i]);
    }
    widener->last_store = store;
}

void widen_stores(Widener *widener) {
    widener->last_store = NULL;
    for_each(access, widener->plan->accesses)
        if (is_store(access) && access->moment == access && access->kind != ACCESS_DEFERRED)
            widen_store(widener, access);
}
