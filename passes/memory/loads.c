// Redundant load elimination: a load takes the value that an earlier load or store left at its address.
//
//     store %p, %x;  store %q, %y;  %z = load %p      =>      %z is %x, if %p and %q cannot overlap
//
// The pass walks forward with a short list of what memory is known to hold. At a join it keeps what every
// predecessor knows, making a phi only if a load comes to need one. At a loop it keeps what the loop cannot change.
//
// A load just after a join may be only partly redundant: some predecessors know it. It then moves to the others, if
// those are rare.
#include "passes/passes.h"

enum { MOST_KNOWN = 40, MOST_JOINED = 8, MOST_LOOP_WRITES = 64 };

// A value, or the recipe for a phi.
typedef struct Content {
    Inst *value;
    Block *join;
    struct Content **incoming;
    uint32_t depth;
} Content;

// A memset is known too, with no type; its value is the byte.
typedef struct {
    Location location;
    IrType type;
    Content *content;
    bool may_be_retyped; // a store of another type may have taken the memory over, so it is good only for its own type
} Known;

typedef struct {
    Known **items;
    uint32_t count;
} Memory;

typedef struct {
    Function *fn;
    Arena *arena;
    const AliasInfo *aliases;
    Memory *at_end; // by block
    Known *now[MOST_KNOWN];
    uint32_t count;
    InstVec after_joins;  // the loads that remain in blocks with several ways in
    uint32_t block_count; // before any edge was split
    bool for_size, has_frequencies, changed;
} Eliminator;

static Inst *materialize(Eliminator *eliminator, Content *content, IrType type) {
    if (!content->value) {
        content->value = new_phi(eliminator->fn, content->join, type);
        for (uint32_t i = 0; i < content->join->preds.count; i++)
            set_arg(content->value, i, materialize(eliminator, content->incoming[i], type));
    }
    return current_value(content->value);
}

// The oldest entry makes room.
static inline Known *remember(Eliminator *eliminator, Location location, IrType type, Content content) {
    if (eliminator->count == MOST_KNOWN)
        memmove(eliminator->now, eliminator->now + 1, --eliminator->count * sizeof(Known *));
    Known *known = arena_take(eliminator->arena, sizeof(Known));
    known->location = location;
    known->type = type;
    known->content = arena_take(eliminator->arena, sizeof(Content));
    *known->content = content;
    known->may_be_retyped = false;
    return eliminator->now[eliminator->count++] = known;
}

static void forget_written(Eliminator *eliminator, const Inst *inst) {
    if (!eliminator->count) return;
    const AliasInfo *aliases = eliminator->aliases;
    uint32_t kept = 0;
    Location written = inst->op == OP_STORE ? location_of(aliases, inst) : (Location){0};
    for (uint32_t i = 0; i < eliminator->count; i++) {
        Known *known = eliminator->now[i];
        if (written.base ? may_alias(aliases, &written, &known->location) : may_write(aliases, inst, &known->location))
            continue;
        if (!known->may_be_retyped && !same_tag(known->location.tag, (AliasTag){0})) {
            Location untyped = known->location;
            untyped.tag = (AliasTag){0};
            known->may_be_retyped =
                written.base ? may_alias(aliases, &written, &untyped) : may_write(aliases, inst, &untyped);
        }
        eliminator->now[kept++] = known;
    }
    eliminator->count = kept;
}

// ---- Entering a block

static const Known *find_same(Memory memory, const Known *wanted) {
    for_each_pointer(known, memory) {
        if (known == wanted ||
            (known->location.offset == wanted->location.offset && ir_stands_for(known->type, wanted->type) &&
             known->type && same_base(&known->location, &wanted->location)))
            return known;
    }
    return NULL;
}

// Chains of recipes stay short, so that making their phis needs little stack and little code.
static void join_known(Eliminator *eliminator, Block *block, Known *first) {
    enum { DEEPEST_RECIPE = 6 };
    Content *incoming[MOST_JOINED];
    Location location = first->location;
    bool is_same = true, may_be_retyped = false;
    uint32_t depth = 0;
    for (uint32_t i = 0; i < block->preds.count; i++) {
        const Known *known = find_same(eliminator->at_end[pred(block, i)->id], first);
        if (!known) return;
        incoming[i] = known->content;
        is_same &= known->content == first->content;
        may_be_retyped |= known->may_be_retyped;
        depth = MAX(depth, known->content->depth);
        if (!same_tag(known->location.tag, location.tag)) location.tag = (AliasTag){0};
    }
    if (is_same) {
        eliminator->now[eliminator->count++] = first;
    } else if (depth < DEEPEST_RECIPE) {
        Content **operands = arena_copy(eliminator->arena, incoming, block->preds.count * sizeof(Content *));
        Known *joined = remember(eliminator, location, first->type, (Content){NULL, block, operands, depth + 1});
        joined->may_be_retyped = may_be_retyped;
    }
}

static void forget_written_in_loop(Eliminator *eliminator, const Loop *loop) {
    uint32_t writes = 0;
    for_each_inst_in_loop(inst, loop) {
        if (!eliminator->count) return;
        if (!op_has(inst->op, WRITES_MEMORY)) continue;
        forget_written(eliminator, inst);
        if (++writes > MOST_LOOP_WRITES) eliminator->count = 0;
    }
}

static void enter_block(Eliminator *eliminator, Block *block) {
    eliminator->count = 0;
    uint32_t forward = 0;
    const Block *from = NULL;
    for_each(edge, block->preds) {
        if (closes_loop(edge->block, block)) continue;
        if (is_retreating(edge->block, block)) return;
        from = edge->block;
        forward++;
    }
    if (forward == 1) {
        for_each(known, eliminator->at_end[from->id]) eliminator->now[eliminator->count++] = *known;
        if (is_loop_header(block)) forget_written_in_loop(eliminator, block->loop);
    } else if (forward && forward == block->preds.count && forward <= MOST_JOINED) {
        for_each(known, eliminator->at_end[from->id]) join_known(eliminator, block, *known);
    }
}

// ---- Within a block

// The loaded value, cut out of a known one that covers it; or null.
static Inst *extract(Eliminator *eliminator, const Known *known, Inst *load, int64_t byte) {
    if (!known->type) return filled_with(eliminator->fn, load->type, known->content->value);
    if (ir_stands_for(known->type, load->type)) return materialize(eliminator, known->content, known->type);
    if (known->location.size > 8 || !known->content->value) return NULL;
    Builder builder = builder_before(eliminator->fn, load);
    return build_part(&builder, current_value(known->content->value), (uint32_t)byte, load->type);
}

// Whether every store that the load could see would have made the pass forget what it knows.
static bool holds_for(const Known *known, AliasTag load) {
    AliasTag tag = known->location.tag;
    return !known->may_be_retyped || ((tag.scalar_class || tag.member) && tag.scalar_class == load.scalar_class &&
                                      (!tag.member || tag.member == load.member));
}

static void visit_load(Eliminator *eliminator, Inst *load) {
    Location location = location_of(eliminator->aliases, load);
    for (uint32_t i = eliminator->count; i-- > 0;) {
        const Known *known = eliminator->now[i];
        if (!location_covers(&known->location, &location) || !holds_for(known, load->tag)) continue;
        Inst *value = extract(eliminator, known, load, location.offset - known->location.offset);
        if (!value) continue;
        replace_inst(load, value);
        eliminator->changed = true;
        return;
    }
    remember(eliminator, location, load->type, (Content){.value = load});
    if (load->block->preds.count > 1) vec_push(eliminator->arena, &eliminator->after_joins, load);
}

static void visit_store(Eliminator *eliminator, Inst *store) {
    Known stored = {location_of(eliminator->aliases, store), arg(store, 1)->type, NULL, false};
    const Known *known = find_same((Memory){eliminator->now, eliminator->count}, &stored);
    // Storing what is there already does nothing, unless it gives the memory a new type.
    if (known && !known->may_be_retyped && !known->content->join &&
        current_value(known->content->value) == arg(store, 1) && same_tag(known->location.tag, store->tag)) {
        remove_inst(store);
        eliminator->changed = true;
        return;
    }
    forget_written(eliminator, store);
    remember(eliminator, stored.location, stored.type, (Content){.value = arg(store, 1)});
}

static void visit(Eliminator *eliminator, Inst *inst) {
    if (is_plain(inst, OP_LOAD)) {
        visit_load(eliminator, inst);
    } else if (is_plain(inst, OP_STORE)) {
        visit_store(eliminator, inst);
    } else if (op_has(inst->op, WRITES_MEMORY)) {
        forget_written(eliminator, inst);
        if (is_plain(inst, OP_MEMSET) && arg(inst, 1)->op == OP_CONST)
            remember(eliminator, location_of(eliminator->aliases, inst), IR_VOID, (Content){.value = arg(inst, 1)});
    }
}

// ---- Loads that are partly redundant

enum { MOST_WAYS_IN = 32, MOST_NEW_LOADS = 3 };

// Whether entering the block means reaching the load, with its memory as it was.
static bool is_anticipated(const Eliminator *eliminator, const Inst *load, const Location *location) {
    enum { LONGEST_LOOK_BACK = 24 };
    const Inst *inst = load->prev;
    for (uint32_t steps = 0; inst && inst->op != OP_PHI; steps++, inst = inst->prev)
        if (steps == LONGEST_LOOK_BACK || is_opaque(inst) || inst->flags & INST_VOLATILE ||
            may_write(eliminator->aliases, inst, location))
            return false;
    return true;
}

// The pointer that a location of the join counts from, as a predecessor has it.
static Inst *base_on_edge(const Location *location, const Block *join, uint32_t index) {
    return location->base->block == join ? arg(location->base, index) : location->base;
}

static int64_t offset_from_base(const Location *location) {
    return location->offset - (location->base->op == OP_GLOBAL ? location->base->offset : 0);
}

static const Known *known_on_edge(const Eliminator *eliminator, const Inst *load, const Location *location,
                                  uint32_t index) {
    const Block *from = pred(load->block, index);
    if (from->id >= eliminator->block_count) from = pred(from, 0);
    Known wanted = {.location = location_at(NULL, base_on_edge(location, load->block, index), 0, load->tag),
                    .type = load->type};
    wanted.location.offset += offset_from_base(location);
    const Known *known = find_same(eliminator->at_end[from->id], &wanted);
    return known && holds_for(known, load->tag) ? known : NULL;
}

// A loop without calls is left to `licm`, which also sees to its stores, and to the vectorizer.
static bool is_left_to_loop_passes(const Block *join, const Location *location) {
    return is_loop_header(join) && (location->base->block == join || !has_call(join->loop));
}

// One new load in a block that is there already costs nothing. More, or a new block, must be rare.
static bool are_new_loads_cheap(Eliminator *eliminator, const Block *join, const Known *const *known) {
    uint32_t added = 0;
    for (uint32_t i = 0; i < join->preds.count; i++) added += known[i] ? 0 : pred(join, i)->succs.count > 1 ? 2 : 1;
    if (!added || eliminator->for_size) return !added;
    if (added == 1) return true;
    if (!eliminator->has_frequencies) require_frequencies(eliminator->fn);
    eliminator->has_frequencies = true;
    float flow = 0;
    for (uint32_t i = 0; i < join->preds.count; i++)
        flow += known[i] ? 0 : pred(join, i)->frequency * pred_probability(join, i);
    return 2 * (float)added * flow <= join->frequency && join->frequency >= COLD_RUNS_PER_CALL;
}

// Replaces the load by a phi of what the predecessors know, and of new loads on the other edges.
static bool move_above_join(Eliminator *eliminator, Inst *load) {
    Function *fn = eliminator->fn;
    Block *join = load->block;
    Location location = location_of(eliminator->aliases, load);
    if (join->preds.count > MOST_WAYS_IN || (location.base->block == join && location.base->op != OP_PHI)) return false;
    const Known *known[MOST_WAYS_IN];
    uint32_t missing = 0;
    for (uint32_t i = 0; i < join->preds.count; i++)
        if (!(known[i] = known_on_edge(eliminator, load, &location, i)) && ++missing > MOST_NEW_LOADS) return false;
    if (missing == join->preds.count || !is_anticipated(eliminator, load, &location) ||
        is_left_to_loop_passes(join, &location) || !are_new_loads_cheap(eliminator, join, known))
        return false;
    Inst *phi = new_phi(fn, join, load->type);
    for (uint32_t i = 0; i < join->preds.count; i++) {
        if (known[i]) {
            set_arg(phi, i, materialize(eliminator, known[i]->content, known[i]->type));
            continue;
        }
        Block *from =
            pred(join, i)->succs.count > 1 ? split_edge(fn, pred(join, i), join->preds.items[i].index) : pred(join, i);
        Builder builder = {fn, from, from->last, load->position};
        Inst *address = build_offset(&builder, base_on_edge(&location, join, i), offset_from_base(&location));
        set_arg(phi, i, build_load(&builder, load->type, address, load->tag));
    }
    replace_inst(load, phi);
    return true;
}

bool eliminate_loads(Function *fn, PassContext *context) {
    require_loops(fn);
    Arena *arena = &context->scratch;
    Eliminator eliminator = {.fn = fn,
                             .arena = arena,
                             .aliases = aliases_of(fn, context),
                             .block_count = fn->blocks.count,
                             .for_size = is_for_size(context),
                             .at_end = arena_array(arena, Memory, fn->blocks.count)};
    for_each_block(block, fn) {
        enter_block(&eliminator, block);
        for_each_inst(inst, block) visit(&eliminator, inst);
        if (!eliminator.count || !block->succs.count) continue;
        eliminator.at_end[block->id] =
            (Memory){arena_copy(arena, eliminator.now, eliminator.count * sizeof(Known *)), eliminator.count};
    }
    for_each_pointer(load, eliminator.after_joins) eliminator.changed |= move_above_join(&eliminator, load);
    return eliminator.changed;
}
