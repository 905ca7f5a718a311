// Linear scan with splitting: after Poletto and Sarkar (1999), with the second chance of Traub, Holloway and
// Smith (1998) and the split points of Wimmer and Mössenböck (2005).
//
// One sweep takes pieces in order of their start. A piece gets a register that is free to its end, or else
// the one that is free longest. If none is, the occupant that can best afford it goes to memory until
// its next use. Every remainder goes back in the queue.
//
// Take three values and two registers. W writes a value, R reads it, and a dash is where it is live:
//
//     instruction   0    1    2    3    4    5    6
//     a             W-----------------------------R
//     b                  W---------R
//     c                       W---------R
//
//     at 0   a is first in the queue. rax is free to its end, so a gets it.
//     at 1   b gets rcx in the same way.
//     at 2   c needs a register, and none is free. b is next used at 3 and a only at 6, so a is evicted. It is cut in
//            three: the piece up to its last mention keeps rax, the idle piece gets nothing, which means its stack
//            slot, and the piece from its next use on is queued. c gets rax.
//     at 6   the last piece of a has its second chance, and finds a register free.
//
//     a             rax  .... slot .............  rax
//     b                  rcx-------
//     c                       rax-------
//
// Only the places are chosen here. resolve.c then adds the store after 0 and the reload before 6. There is no list of
// "active" intervals, as there is in the papers: pieces.c records which registers are busy at each position.
#include "backend/regalloc/regalloc.h"

// Trying to fit all the rest of a web takes time in its length. After so many failures we stop, to keep the sweep
// linear.
enum { MOST_WHOLE_TRIES = 8 };
// A piece that has no further use counts as one whose next use is so many instructions away.
enum { NEVER_AGAIN = 64 };
// Where very many values are live, each would soon be evicted, so a register is lent for only this many positions.
enum { CROWDED_PRESSURE = 256, CROWDED_WINDOW = 256 };

typedef struct {
    Allocation *allocation;
    PieceVec heap;  // ordered by start
    uint8_t *tries; // by web
    bool is_crowded;
} Scan;

static uint32_t start_of(const Piece *piece) { return piece->ranges.items[0].from; }

// ---- The queue, a binary heap

static void enqueue(Scan *scan, Piece *piece) {
    if (!piece->ranges.count) return;
    vec_push(scan->allocation->arena, &scan->heap, piece);
    Piece **heap = scan->heap.items;
    for (uint32_t i = scan->heap.count - 1; i && start_of(heap[i]) < start_of(heap[(i - 1) / 2]); i = (i - 1) / 2)
        SWAP(heap[i], heap[(i - 1) / 2]);
}

static Piece *dequeue(Scan *scan) {
    Piece **heap = scan->heap.items, *first = heap[0];
    heap[0] = vec_pop(&scan->heap);
    for (uint32_t i = 0, child; (child = 2 * i + 1) < scan->heap.count; i = child) {
        if (child + 1 < scan->heap.count && start_of(heap[child + 1]) < start_of(heap[child])) child++;
        if (start_of(heap[i]) <= start_of(heap[child])) break;
        SWAP(heap[i], heap[child]);
    }
    return first;
}

// ---- The sweep

// The piece's first mention at or after an instruction, or null.
static const Mention *next_mention(const Allocation *allocation, const Piece *piece, uint32_t inst) {
    MentionList mentions = allocation->webs[piece->web].mentions;
    for (uint32_t i = find_mention(mentions, inst); i < mentions.count; i++) {
        Range span = span_of_inst(mentions.items[i].inst);
        if (!piece->ranges.count || span.from >= vec_last(piece->ranges).to) break;
        if (overlaps(piece->ranges, span)) return &mentions.items[i];
    }
    return NULL;
}

// Leaves the piece in memory up to its next mention, or up to the outermost loop that begins on the way there.
static void wait_for_next_use(Scan *scan, Piece *piece, uint32_t position) {
    Allocation *allocation = scan->allocation;
    const Mention *mention = next_mention(allocation, piece, inst_at(position));
    if (!mention) return;
    uint32_t resume = span_of_inst(mention->inst).from;
    for (const Loop *loop = allocation->block_of[mention->inst]->loop; loop; loop = loop->parent)
        if (allocation->loops[loop->index].span.from > position) resume = allocation->loops[loop->index].span.from;
    split_off(allocation, piece, (Range){0, resume});
    enqueue(scan, piece);
}

// The position up to which some register stays free from the start of the piece, and in `longest` the registers that
// last so long. The position lies between two instructions. Where the only ones to last longer are callee-saved and
// still unused, and so would cost a push and a pop, the search stops.
static uint32_t free_until(Allocation *allocation, const Piece *piece, uint32_t limit, RegSet *longest) {
    RegSet free = *longest = class_of(allocation, piece->web);
    for_each(range, piece->ranges) {
        for (uint32_t position = range->from; position < range->to; position++) {
            if (position == read_point(inst_at(position)) || position == range->from) *longest = free;
            if (position >= limit) return limit;
            RegSet cheap = free & allocation->opened;
            if (cheap && !(cheap & ~allocation->busy[position]) && inst_at(position) > inst_at(start_of(piece)))
                return read_point(inst_at(position));
            free &= ~allocation->busy[position];
            if (!free) return read_point(inst_at(position));
        }
    }
    *longest = free;
    return span_of_inst(inst_at(vec_last(piece->ranges).to - 1)).to;
}

// A store and a reload, spread over the instructions for which they free the register.
static float cost_of_eviction(const Allocation *allocation, const Piece *occupant, uint32_t inst) {
    const Mention *next = next_mention(allocation, occupant, inst + 1);
    float weight = idle_stretch(allocation, occupant->web, inst).weight;
    return next ? (weight + weight_at(allocation, next->inst)) / (float)(next->inst - inst) : weight / NEVER_AGAIN;
}

// Frees a register for the piece at this instruction. Those that the instruction itself needs cannot be had.
static void evict_for(Scan *scan, const Piece *piece, uint32_t inst) {
    Allocation *allocation = scan->allocation;
    Range span = span_of_inst(inst);
    RegSet allowed = class_of(allocation, piece->web);
    RangeVec here = {0};
    for (uint32_t position = span.from; position < span.to; position++) {
        if (!overlaps(piece->ranges, point(position))) continue;
        allowed &= ~allocation->fixed[position];
        append_range(allocation->arena, &here, point(position));
    }
    PieceVec occupants = find_occupants(allocation, here, allowed);
    for_each(occupant, occupants)
        if (needs_register_at(allocation, (*occupant)->web, inst)) allowed &= ~REG_BIT((*occupant)->reg);
    Reg victim = NO_REG;
    float lowest = 0;
    for_each_pointer(occupant, occupants) {
        float cost = cost_of_eviction(allocation, occupant, inst);
        if (!(allowed & REG_BIT(occupant->reg)) || (victim && cost >= lowest)) continue;
        victim = occupant->reg;
        lowest = cost;
    }
    assert(victim);
    for_each_pointer(occupant, occupants) {
        if (occupant->reg != victim) continue;
        uint32_t from = idle_stretch(allocation, occupant->web, inst).span.from;
        wait_for_next_use(scan, split_off(allocation, occupant, (Range){from, UINT32_MAX}), span.to);
    }
}

// Gives a register to the whole piece, or to a first part of it, or sends a first part to memory. The rest is queued.
static void allocate_piece(Scan *scan, Piece *piece) {
    Allocation *allocation = scan->allocation;
    bool is_windowed = scan->is_crowded && vec_last(piece->ranges).to - start_of(piece) > CROWDED_WINDOW;
    if (scan->tries[piece->web] < MOST_WHOLE_TRIES && !is_windowed) {
        if (try_register(allocation, piece, &(Preferences){0}, 0)) return;
        scan->tries[piece->web]++;
    }
    const Mention *first = next_mention(allocation, piece, inst_at(start_of(piece)));
    if (!first) return;
    Range needed = span_of_inst(first->inst);
    if (is_windowed && needed.from > start_of(piece)) {
        split_off(allocation, piece, (Range){0, needed.from});
        enqueue(scan, piece);
        return;
    }
    RegSet registers = 0;
    uint32_t limit = is_windowed ? needed.from + CROWDED_WINDOW : UINT32_MAX;
    uint32_t until = free_until(allocation, piece, limit, &registers);
    if (until < needed.to) {
        bool is_early = start_of(piece) < needed.from;
        if (is_early || !first->needs_register) {
            wait_for_next_use(scan, piece, is_early ? needed.from : needed.to);
            return;
        }
        evict_for(scan, piece, first->inst);
        until = free_until(allocation, piece, limit, &registers);
    }
    // The register is given up after the last use that it serves, or before the loop in which it runs out.
    if (until < vec_last(piece->ranges).to && !needs_register_at(allocation, piece->web, inst_at(until)))
        until = MAX(idle_stretch(allocation, piece->web, inst_at(until)).span.from, needed.to);
    give_best_register(allocation, split_off(allocation, piece, (Range){0, until}), registers);
    wait_for_next_use(scan, piece, until);
}

void allocate_by_linear_scan(Allocation *allocation) {
    Scan scan = {.allocation = allocation, .tries = arena_array(allocation->arena, uint8_t, allocation->web_count)};
    scan.is_crowded = allocation->pressure.general + allocation->pressure.xmm > CROWDED_PRESSURE;
    // Webs join the queue as the sweep reaches their first mention, which keeps the heap small.
    for (uint32_t inst = 0; inst < allocation->inst_count; inst++) {
        Reg web = allocation->insts[inst]->dst;
        if (is_virtual(web) && allocation->webs[web].mentions.items[0].inst == inst) {
            Piece *whole = whole_piece(allocation, web), *early = split_off_early_part(allocation, whole);
            enqueue(&scan, whole);
            if (early) enqueue(&scan, early);
        }
        while (scan.heap.count && start_of(scan.heap.items[0]) < span_of_inst(inst).to)
            allocate_piece(&scan, dequeue(&scan));
    }
}
