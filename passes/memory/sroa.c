// Scalar replacement of aggregates: a struct or small array that is only accessed at constant offsets
// becomes one slot for each part, which then becomes an SSA value.
//
//     store (offset %point, 4), %y      =>      store %point.4, %y
//
// The slot is cut wherever an access begins or ends. An access that spans several parts is done part
// by part: a wide load is put together with shifts, and a memcpy becomes loads and stores.
#include "passes/passes.h"

enum { LARGEST_SLOT = 512, MOST_PARTS_COPIED = 16 };

typedef struct {
    Inst *inst;
    uint32_t operand, offset, size;
} Access;

typedef struct {
    Inst *slot;
    Vec(Access) accesses;
    InstVec markers;
    Vec(Use) passings; // by value
    bool escapes, has_scalar_access;
    bool is_stale; // splitting another slot has changed its accesses, so it waits for the next round
} Aggregate;

typedef struct {
    Inst *slot;
    IrType type;
    uint8_t size; // 0 at an offset where no part starts
} Part;

typedef struct {
    Function *fn;
    Aggregate **aggregate_of; // by id, for slots and constant offsets from them
    uint32_t *offset_of;
    uint32_t known_ids;
    Part parts[LARGEST_SLOT];
} Splitter;

// The size of the access through this operand, or 0 if the operand is not the address of a plain one.
static uint64_t access_size(const Inst *inst, uint32_t operand) {
    if (inst->flags & INST_VOLATILE) return 0;
    if (accessed_type(inst)) return operand == 0 ? ir_size(accessed_type(inst)) : 0;
    bool is_block = (inst->op == OP_MEMCPY && operand < 2) ||
                    (inst->op == OP_MEMSET && operand == 0 && arg(inst, 1)->op == OP_CONST);
    return is_block && arg(inst, 2)->op == OP_CONST ? unsigned_value(arg(inst, 2)) : 0;
}

static void note_use(Splitter *splitter, Aggregate *aggregate, Inst *inst, uint32_t operand, Arena *arena) {
    uint32_t offset = splitter->offset_of[arg(inst, operand)->id], room = aggregate->slot->size - offset;
    uint64_t size = access_size(inst, operand);
    bool copies_itself =
        inst->op == OP_MEMCPY && operand < 2 && splitter->aggregate_of[arg(inst, !operand)->id] == aggregate;
    if (inst->op == OP_OFFSET && operand == 0 && arg(inst, 1)->op == OP_CONST &&
        (uint64_t)arg(inst, 1)->integer + offset <= aggregate->slot->size) {
        splitter->aggregate_of[inst->id] = aggregate;
        splitter->offset_of[inst->id] = offset + (uint32_t)arg(inst, 1)->integer;
    } else if (is_slot_marker(inst)) {
        vec_push(arena, &aggregate->markers, inst);
    } else if (inst->op == OP_CALL && operand && !offset &&
               inst->signature->parameters[operand - 1].byval_size == aggregate->slot->size) {
        vec_push(arena, &aggregate->passings, (Use){inst, operand});
    } else if (size && size <= room && !copies_itself) {
        vec_push(arena, &aggregate->accesses, (Access){inst, operand, offset, (uint32_t)size});
        aggregate->has_scalar_access |= accessed_type(inst) != IR_VOID;
    } else {
        aggregate->escapes = true;
    }
}

static inline void note_operands(Splitter *splitter, Inst *inst, Arena *arena) {
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        Aggregate *aggregate = splitter->aggregate_of[arg(inst, i)->id];
        if (aggregate) note_use(splitter, aggregate, inst, i, arena);
    }
}

// Phis go last, since their operands may be defined further down.
static void find_accesses(Splitter *splitter, Arena *arena) {
    for_each_block(block, splitter->fn)
        for (Inst *inst = first_non_phi(block); inst; inst = inst->next) note_operands(splitter, inst, arena);
    for_each_block(block, splitter->fn)
        for_each_phi(phi, block) note_operands(splitter, phi, arena);
}

// A struct that only rare calls take by value gives them a copy each, and can then be split.
static bool pass_copies(Function *fn, const Aggregate *aggregate) {
    enum { MOST_COPIED_BYTES = 128 };
    const Inst *slot = aggregate->slot;
    if (!fn->entry_count || aggregate->passings.count * slot->size > MOST_COPIED_BYTES) return false;
    require_frequencies(fn);
    float passed = 0, accessed = 0;
    for_each(use, aggregate->passings) passed += use->user->block->frequency;
    for_each(access, aggregate->accesses) accessed = MAX(accessed, access->inst->block->frequency);
    if (2 * passed >= accessed) return false;
    for_each(use, aggregate->passings) {
        Builder builder = builder_before(fn, use->user);
        Inst *copy = new_slot(fn, slot->size, slot->align, slot->name);
        build_memcpy(&builder, copy, aggregate->slot, slot->size);
        set_arg(use->user, use->index, copy);
    }
    return true;
}

// Returns false if the slot is better left whole.
static bool cut_into_parts(Splitter *splitter, const Aggregate *aggregate) {
    // A slot that is only ever copied may as well be moved in the widest pieces.
    uint32_t size = aggregate->slot->size, widest = aggregate->has_scalar_access ? 8 : 16;
    bool is_cut[LARGEST_SLOT + 1];
    Part *parts = splitter->parts;
    memset(is_cut, 0, size + 1);
    memset(parts, 0, size * sizeof *parts);
    for_each(access, aggregate->accesses) is_cut[access->offset] = is_cut[access->offset + access->size] = true;
    for (uint32_t offset = 0; offset < size; offset += parts[offset].size) {
        uint32_t length = 1;
        while (offset + length < size && !is_cut[offset + length] && length < widest) length++;
        parts[offset].size = (uint8_t)(1 << floor_log2(length));
        parts[offset].type = parts[offset].size > 8 ? IR_V128 : ir_integer_type(parts[offset].size);
    }
    for_each(access, aggregate->accesses) {
        IrType type = accessed_type(access->inst);
        Part *part = &parts[access->offset];
        if (access->size > 8 && type) {
            for (uint32_t i = 1; i < access->size; i++)
                if (is_cut[access->offset + i]) return false;
            part->size = (uint8_t)access->size;
        }
        if (type && !ir_is_integer(type) && part->size == access->size) part->type = type;
        uint32_t count = 0;
        for (uint32_t at = 0; at < access->size; at += parts[access->offset + at].size) count++;
        if (access->inst->op == OP_MEMCPY && count > MOST_PARTS_COPIED) return false;
    }
    for_each(access, aggregate->accesses)
        if (access->size > 8 && accessed_type(access->inst) &&
            !ir_stands_for(parts[access->offset].type, accessed_type(access->inst)))
            return false;
    return true;
}

static Inst *part_slot(Splitter *splitter, const Aggregate *aggregate, uint32_t offset) {
    Part *part = &splitter->parts[offset];
    if (!part->slot)
        part->slot = new_slot(splitter->fn, part->size, MIN(part->size, STACK_ALIGNMENT), aggregate->slot->name);
    return part->slot;
}

static Inst *reinterpret(Builder *builder, Inst *value, IrType type) {
    return value->type == type ? value : build_convert(builder, OP_BITCAST, type, value);
}

static Inst *as_integer(Builder *builder, Inst *value) {
    return reinterpret(builder, value, ir_integer_type(ir_size(value->type)));
}

Inst *build_part(Builder *builder, Inst *whole, uint32_t at, IrType type) {
    if (ir_size(type) == ir_size(whole->type)) return reinterpret(builder, whole, type);
    Inst *bits = as_integer(builder, whole);
    if (at) {
        bits = build_resize(builder, ir_at_least(bits->type, IR_I32), bits, false);
        bits = build_immediate(builder, OP_SHR, bits, 8 * (int64_t)at);
    }
    return reinterpret(builder, build_resize(builder, ir_integer_type(ir_size(type)), bits, false), type);
}

static Inst *load_parts(Splitter *splitter, const Aggregate *aggregate, const Access *access, Builder *builder) {
    IrType type = access->inst->type, wide = access->size == 8 ? IR_I64 : IR_I32;
    Inst *whole = NULL;
    for (uint32_t at = 0; at < access->size; at += splitter->parts[access->offset + at].size) {
        const Part *part = &splitter->parts[access->offset + at];
        Inst *value =
            build_load(builder, part->type, part_slot(splitter, aggregate, access->offset + at), (AliasTag){0});
        if (part->size == access->size) return reinterpret(builder, value, type);
        value = build_resize(builder, wide, as_integer(builder, value), false);
        whole = whole ? build_binary(builder, OP_OR, whole, build_immediate(builder, OP_SHL, value, 8 * (int64_t)at))
                      : value;
    }
    return reinterpret(builder, build_resize(builder, ir_integer_type(access->size), whole, false), type);
}

// What a store, memcpy or memset puts in the part that is `at` bytes into it.
static Inst *written_value(const Access *access, const Part *part, uint32_t at, Builder *builder) {
    Inst *source = arg(access->inst, 1);
    if (access->inst->op == OP_MEMCPY)
        return build_load(builder, part->type, build_offset(builder, source, at), (AliasTag){0});
    if (access->inst->op == OP_MEMSET) return filled_with(builder->fn, part->type, source);
    return build_part(builder, source, at, part->type);
}

static void rewrite_access(Splitter *splitter, const Aggregate *aggregate, const Access *access) {
    Inst *inst = access->inst, *address = arg(inst, access->operand);
    Builder builder = builder_before(splitter->fn, inst);
    if (inst->op == OP_MEMCPY) {
        uint32_t other = arg(inst, !access->operand)->id;
        if (other < splitter->known_ids && splitter->aggregate_of[other])
            splitter->aggregate_of[other]->is_stale = true;
    }
    for (uint32_t at = 0; inst->op != OP_LOAD && at < access->size; at += splitter->parts[access->offset + at].size) {
        const Part *part = &splitter->parts[access->offset + at];
        Inst *slot = part_slot(splitter, aggregate, access->offset + at);
        if (access->operand == 0) {
            build_store(&builder, slot, written_value(access, part, at, &builder), (AliasTag){0});
        } else {
            Inst *value = build_load(&builder, part->type, slot, (AliasTag){0});
            build_store(&builder, build_offset(&builder, arg(inst, 0), at), value, (AliasTag){0});
        }
    }
    if (inst->op == OP_LOAD)
        replace_inst(inst, load_parts(splitter, aggregate, access, &builder));
    else
        remove_inst(inst);
    delete_if_dead(address);
}

// Slots that show their shape by scalar accesses go first, and pass it on to the slots that they are copied to.
// Promoting one slot may free the address of another, so a change asks for another round.
bool split_aggregates(Function *fn, PassContext *context) {
    if (!fn->slots.count) return false;
    Arena *arena = &context->scratch;
    Splitter splitter;
    splitter.fn = fn;
    splitter.known_ids = fn->id_count;
    splitter.aggregate_of = arena_array(arena, Aggregate *, fn->id_count);
    splitter.offset_of = arena_array(arena, uint32_t, fn->id_count);
    Aggregate *aggregates = arena_array(arena, Aggregate, fn->slots.count), *end = aggregates;
    for_each(slot, fn->slots) {
        if ((*slot)->size > LARGEST_SLOT || !(*slot)->use_count) continue;
        end->slot = *slot;
        splitter.aggregate_of[(*slot)->id] = end++;
    }
    if (end > aggregates) find_accesses(&splitter, arena);
    bool changed = false, has_stale = false;
    for (int shapeless = 0; shapeless < 2; shapeless++) {
        for (Aggregate *aggregate = aggregates; aggregate < end; aggregate++) {
            if (aggregate->escapes || aggregate->has_scalar_access == shapeless || !aggregate->accesses.count) continue;
            if (aggregate->passings.count) {
                changed |= !shapeless && !aggregate->is_stale && !is_for_size(context) && pass_copies(fn, aggregate);
                continue;
            }
            has_stale |= aggregate->is_stale;
            if (aggregate->is_stale || (shapeless && has_stale) || !cut_into_parts(&splitter, aggregate)) continue;
            for_each(access, aggregate->accesses) rewrite_access(&splitter, aggregate, access);
            for_each(marker, aggregate->markers) remove_inst(*marker);
            changed = true;
        }
    }
    if (changed) update_ssa(fn, arena);
    return context->wants_another_round = changed;
}
