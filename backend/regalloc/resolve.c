// Resolution: each operand becomes the place where its web is at that point, and moves are added
// wherever a web changes place, within a block or along an edge.
//
// A web's stack slot is kept up to date in the cheaper of two ways: by a store after every write,
// or by a store whenever the value leaves a register in which it may have been changed.
//
//     v is in rax up to 1, in its slot at 2, and in rcx from 3 on:
//
//     1: v = 7;  2: call f;  3: cmp v, 0      =>      rax = 7;  slot = rax;  call f;  rcx = slot;  cmp rcx, 0
#include "backend/regalloc/regalloc.h"

typedef struct {
    Range range;
    Reg place;     // a physical register, or the web itself for its slot
    bool is_dirty; // the slot may be out of date here
} Segment;

typedef Vec(Segment) SegmentVec;

// Moves with the same key happen all at once.
typedef struct {
    uint64_t key;
    Reg web, to, from;
    bool may_need_store;
    float weight;
} Move;

// Three groups of moves may stand before one instruction. Moves on split edges come after all instructions.
enum { ON_ARRIVAL, WITHIN_BLOCK, ON_DEPARTURE, PHASES };

typedef struct {
    Allocation *allocation;
    SegmentVec *segments; // by web; together they cover it
    Vec(Move) changes;    // of the web in hand
    Vec(Move) moves;
} Resolver;

// ---- Where each web is

static const Segment *segment_at(SegmentVec segments, uint32_t position) {
    uint32_t index;
    FIND_FIRST(index, segments.count, segments.items[index].range.to > position);
    return index < segments.count && segments.items[index].range.from <= position ? &segments.items[index] : NULL;
}

static int earliest_first(const void *a, const void *b) {
    return ((const Segment *)a)->range.from < ((const Segment *)b)->range.from ? -1 : 1;
}

static bool has_write(MentionList mentions) {
    for_each(mention, mentions)
        if (mention->writes) return true;
    return false;
}

// Returns the webs that are not simply in one register throughout.
static IndexVec gather_segments(Resolver *resolver) {
    Allocation *allocation = resolver->allocation;
    BitSet is_whole = bitset_new(allocation->arena, allocation->web_count);
    for_each_pointer(piece, allocation->pieces) {
        Web *web = &allocation->webs[piece->web];
        if (piece->ranges.count == web->ranges.count &&
            !memcmp(piece->ranges.items, web->ranges.items, web->ranges.count * sizeof(Range))) {
            bitset_add(is_whole, piece->web);
            web->last_given = piece->reg;
            continue;
        }
        bool is_dirty = has_write(mentions_in(allocation, piece));
        for_each(range, piece->ranges)
            vec_push(allocation->arena, &resolver->segments[piece->web], (Segment){*range, piece->reg, is_dirty});
    }
    IndexVec split = {0};
    for (Reg web = FIRST_VIRTUAL; web < allocation->web_count; web++)
        if (allocation->webs[web].ranges.count && !bitset_has(is_whole, web)) vec_push(allocation->arena, &split, web);
    return split;
}

// A stretch within one block that begins with a reload and writes nothing leaves the slot valid.
static bool is_only_read(const Allocation *allocation, Reg web, Range range) {
    const MBlock *block = block_at(allocation, range.from);
    if (range.from == span_of_block(block).from || range.to > span_of_block(block).to) return false;
    return !has_write(mentions_within(allocation, web, range));
}

// Fills the gaps between a web's registers with its slot. Returns whether there were any.
static bool complete_segments(Resolver *resolver, Reg web) {
    Allocation *allocation = resolver->allocation;
    SegmentVec given = resolver->segments[web], all = {0};
    vec_sort(given, earliest_first);
    uint32_t next = 0;
    for_each(range, allocation->webs[web].ranges) {
        for (uint32_t position = range->from; position < range->to; position = vec_last(all).range.to) {
            uint32_t next_start = next < given.count ? given.items[next].range.from : UINT32_MAX;
            Segment segment = next_start == position ? given.items[next++]
                                                     : (Segment){{position, MIN(next_start, range->to)}, web, false};
            if (segment.is_dirty && position > range->from && vec_last(all).place == web)
                segment.is_dirty = !is_only_read(allocation, web, segment.range);
            vec_push(allocation->arena, &all, segment);
        }
    }
    resolver->segments[web] = all;
    return all.count > given.count;
}

// ---- Where it changes place

static void note_change(Resolver *resolver, Reg web, const Segment *from, const Segment *to, uint64_t key,
                        float weight) {
    bool may_need_store = from->is_dirty && !to->is_dirty;
    if (from->place != to->place || may_need_store)
        vec_push(resolver->allocation->arena, &resolver->changes,
                 (Move){key, web, to->place, from->place, may_need_store, weight});
}

// Sorting by key puts the moves in program order: the high half counts instructions and phases. A move that needs a new
// block on its edge sorts after all instructions, with its block's id added to the high half and its successor in the
// low.
static uint64_t key_before(uint32_t inst, unsigned phase) { return ((uint64_t)inst * PHASES + phase) << 32; }

static uint64_t key_of_edge(const Allocation *allocation, const MBlock *block, uint32_t successor) {
    const MBlock *target = block->succs.items[successor].block;
    if (target->preds.count == 1) return key_before(target->first, ON_ARRIVAL);
    if (terminator(block)->op == M_JMP) return key_before(block->first + block->insts.count - 1, ON_DEPARTURE);
    return key_before(allocation->inst_count, block->id) | successor;
}

static void find_changes(Resolver *resolver, Reg web) {
    Allocation *allocation = resolver->allocation;
    SegmentVec segments = resolver->segments[web];
    for_each(segment, segments) {
        Range range = segment->range;
        const MBlock *block = block_at(allocation, range.from);
        if (segment > segments.items && segment[-1].range.to == range.from && range.from != span_of_block(block).from)
            note_change(resolver, web, segment - 1, segment, key_before(inst_at(range.from), WITHIN_BLOCK),
                        weight_of_block(allocation, block));
        for (uint32_t id = block->id; id < allocation->mf->blocks.count; id++) {
            block = allocation->mf->blocks.items[id];
            if (span_of_block(block).to > range.to) break;
            for (uint32_t i = 0; i < block->succs.count; i++) {
                const MEdge *edge = &block->succs.items[i];
                const Segment *there = segment_at(segments, span_of_block(edge->block).from);
                float weight = weight_of(allocation, block->frequency * edge->probability);
                if (there) note_change(resolver, web, segment, there, key_of_edge(allocation, block, i), weight);
            }
        }
    }
}

static Reg place_of(const Resolver *resolver, Reg reg, uint32_t position) {
    if (!is_virtual(reg)) return reg;
    SegmentVec segments = resolver->segments[reg];
    return segments.count ? segment_at(segments, position)->place : resolver->allocation->webs[reg].last_given;
}

// Lists the moves of one web, and the stores that keep its slot up to date in the cheaper way.
static void plan_moves(Resolver *resolver, Reg web) {
    Allocation *allocation = resolver->allocation;
    bool uses_slot = complete_segments(resolver, web);
    resolver->changes.count = 0;
    find_changes(resolver, web);

    float on_leaving = 0, on_writing = 0;
    for_each(change, resolver->changes) on_leaving += change->may_need_store ? change->weight : 0;
    for_each(mention, allocation->webs[web].mentions)
        if (mention->writes && place_of(resolver, web, write_point(mention->inst)) != web)
            on_writing += weight_at(allocation, mention->inst);
    bool stores_on_write = on_writing <= on_leaving || register_info(allocation, web)->recipe;

    for_each(mention, allocation->webs[web].mentions) {
        Reg place =
            uses_slot && stores_on_write && mention->writes ? place_of(resolver, web, write_point(mention->inst)) : web;
        if (place != web)
            vec_push(allocation->arena, &resolver->moves,
                     (Move){.key = key_before(mention->inst + 1, WITHIN_BLOCK), .web = web, .to = web, .from = place});
    }
    for_each(change, resolver->changes) {
        if (change->to != web && change->to != change->from) vec_push(allocation->arena, &resolver->moves, *change);
        change->to = web;
        if (uses_slot && !stores_on_write && change->may_need_store)
            vec_push(allocation->arena, &resolver->moves, *change);
    }
}

// ---- Rewriting

static MInst copy_for(const Allocation *allocation, const Move *move) {
    return make_rr(M_COPY, register_info(allocation, move->web)->size, move->to, move->from);
}

// `copies` has the copy into each pending register. A register may be written once nothing waits
// to read it; when only cycles are left, an exchange or the scratch register breaks one.
static void emit_shuffle(const Allocation *allocation, MInstVec *code, RegSet pending, MInst *copies) {
    while (pending) {
        RegSet read = 0;
        for_each_bit(reg, pending) read |= set_of(copies[reg].right);
        for_each_bit(reg, pending & ~read) vec_push(allocation->mf->arena, code, copies[reg]);
        if (pending & ~read) {
            pending &= read;
            continue;
        }
        Reg first = (Reg)__builtin_ctz(pending), stand_in = is_xmm(first) ? XMM_SCRATCH : copies[first].right;
        unsigned size = 0;
        for_each_bit(reg, pending) size = MAX(size, copies[reg].right == first ? copies[reg].size : 0);
        vec_push(allocation->mf->arena, code,
                 is_xmm(first) ? make_rr(M_COPY, size, stand_in, first) : make_rr(M_XCHG, 8, stand_in, first));
        if (!is_xmm(first)) pending &= ~REG_BIT(first);
        for_each_bit(reg, pending) {
            if (copies[reg].right == first) copies[reg].right = stand_in;
            if (copies[reg].right == reg) pending &= ~REG_BIT(reg);
        }
    }
}

// Emits the group of moves that starts at `move`: stores, then moves between registers, then loads.
static const Move *emit_group(const Resolver *resolver, MInstVec *code, const Move *move) {
    const Allocation *allocation = resolver->allocation;
    const Move *end = move;
    while (end < resolver->moves.items + resolver->moves.count && end->key == move->key) end++;
    MInst copies[REGISTER_LIMIT];
    RegSet pending = 0;
    for (const Move *each = move; each < end; each++) {
        if (is_virtual(each->to)) vec_push(allocation->mf->arena, code, copy_for(allocation, each));
        if (is_virtual(each->to) || is_virtual(each->from)) continue;
        pending |= REG_BIT(each->to);
        copies[each->to] = copy_for(allocation, each);
    }
    emit_shuffle(allocation, code, pending, copies);
    for (const Move *each = move; each < end; each++)
        if (is_virtual(each->from)) vec_push(allocation->mf->arena, code, copy_for(allocation, each));
    return end;
}

static void rewrite_operands(const Resolver *resolver, MInst *inst, uint32_t number) {
    if (inst->op == M_COPY)
        inst->size = MIN(register_info(resolver->allocation, inst->dst)->size,
                         register_info(resolver->allocation, inst->right)->size);
    inst->dst = place_of(resolver, inst->dst, write_point(number));
    for (uint32_t i = 0; i < READ_OPERANDS; i++)
        inst->reads[i] = place_of(resolver, inst->reads[i], read_point(number));
}

static int compare_moves(const void *a, const void *b) {
    const Move *x = a, *y = b;
    if (x->key != y->key) return x->key < y->key ? -1 : 1;
    return x->web != y->web ? THREE_WAY(x->web, y->web) : x->to < y->to ? -1 : 1;
}

void resolve_allocation(Allocation *allocation) {
    MFunction *mf = allocation->mf;
    Resolver resolver = {.allocation = allocation,
                         .segments = arena_array(allocation->arena, SegmentVec, allocation->web_count)};
    IndexVec split = gather_segments(&resolver);
    for_each(web, split) plan_moves(&resolver, *web);
    vec_push(allocation->arena, &resolver.moves, (Move){.key = UINT64_MAX});
    vec_sort(resolver.moves, compare_moves);

    const Move *move = resolver.moves.items;
    for_each_pointer(block, mf->blocks) {
        MInstVec code = {0};
        bool has_moves = move->key < key_before(block->first + block->insts.count, 0);
        if (has_moves) vec_reserve(allocation->mf->arena, &code, block->insts.count + 4);
        for (uint32_t i = 0; i < block->insts.count; i++) {
            while (move->key < key_before(block->first + i + 1, 0)) move = emit_group(&resolver, &code, move);
            rewrite_operands(&resolver, &block->insts.items[i], block->first + i);
            if (has_moves) vec_push(allocation->mf->arena, &code, block->insts.items[i]);
        }
        if (has_moves) block->insts = code;
    }
    while (move->key != UINT64_MAX) {
        MBlock *from = mf->blocks.items[(move->key - key_before(allocation->inst_count, 0)) >> 32];
        MBlock *middle = split_machine_edge(mf, from, (uint32_t)move->key);
        MInstVec code = {0};
        move = emit_group(&resolver, &code, move);
        insert_machine_insts(mf, middle, 0, code.items, code.count);
    }
}
