// Spilling, for graph colouring. A web that gets no colour is not sent to memory everywhere. In the manner of Callahan
// and Koblenz (1991) it is split along the loop tree, and tries again in each loop that uses it, then in each block,
// and last at each instruction, where it borrows a register from a web that is idle there.
//
//     v = ...               in a register for this instruction, and stored
//     loop 1:  ...          not mentioned: it waits in memory, and leaves its register to others
//     loop 2:  ... v ...    a piece of its own, which is loaded once before the loop
#include "backend/regalloc/regalloc.h"

#include <math.h>

// An eviction must win by this factor, so that two webs do not take a register from each other by turns.
static const float EVICTION_MARGIN = 1.25F;

typedef struct {
    Allocation *allocation;
    PieceVec in_loops, in_blocks, at_instructions; // the pieces that wait for a register
} Spiller;

static void wait_in(Spiller *spiller, PieceVec *queue, Piece *piece) {
    Allocation *allocation = spiller->allocation;
    MentionList mentions = mentions_in(allocation, piece);
    piece->weight = spill_cost(allocation, piece->web, mentions);
    if (mentions.count) vec_push(allocation->arena, queue, piece);
}

static void split_at_instructions(Spiller *spiller, Piece *piece) {
    MentionList mentions = mentions_in(spiller->allocation, piece);
    for_each(mention, mentions) {
        if (!mention->needs_register) continue;
        split_off(spiller->allocation, piece, (Range){0, span_of_inst(mention->inst).from});
        wait_in(spiller, &spiller->at_instructions, split_off(spiller->allocation, piece, span_of_inst(mention->inst)));
    }
}

// One piece for each run of mentions that neither a call nor the end of a block interrupts.
static void split_by_blocks(Spiller *spiller, Piece *piece) {
    Allocation *allocation = spiller->allocation;
    MentionList mentions = mentions_in(allocation, piece);
    for (uint32_t first = 0, last = 0; first < mentions.count; first = ++last) {
        uint32_t start = mentions.items[first].inst;
        while (last + 1 < mentions.count &&
               allocation->block_of[mentions.items[last + 1].inst] == allocation->block_of[start] &&
               allocation->calls_before[mentions.items[last + 1].inst] == allocation->calls_before[start])
            last++;
        split_off(allocation, piece, (Range){0, span_of_inst(start).from});
        Piece *run = split_off(allocation, piece, (Range){0, span_of_inst(mentions.items[last].inst).to});
        if (first == last)
            split_at_instructions(spiller, run);
        else
            wait_in(spiller, &spiller->in_blocks, run);
    }
}

static const Loop *child_of(const Loop *scope, const Loop *loop) {
    if (loop == scope) return NULL;
    while (loop->parent != scope) loop = loop->parent;
    return loop;
}

// One piece for each loop just inside the piece's scope. What lies between those loops gets its own try.
static void split_by_loops(Spiller *spiller, Piece *piece) {
    Allocation *allocation = spiller->allocation;
    Piece *between = new_piece(allocation, piece->web, (RangeVec){0});
    float crossings = 0;
    while (piece->ranges.count) {
        const MBlock *block = block_at(allocation, piece->ranges.items[0].from);
        const Loop *loop = child_of(piece->scope, block->loop);
        if (loop) {
            Piece *inner = split_off(allocation, piece, allocation->loops[loop->index].span);
            inner->scope = loop;
            wait_in(spiller, &spiller->in_loops, inner);
            crossings += allocation->loops[loop->index].entries;
        } else {
            Range *first = piece->ranges.items, part = common_part(*first, span_of_block(block));
            append_range(allocation->arena, &between->ranges, part);
            first->from = part.to;
            if (part.to == first->to)
                piece->ranges = (RangeVec){first + 1, piece->ranges.count - 1, piece->ranges.capacity - 1};
        }
    }
    if (!between->ranges.count) return;
    if (crossings == 0 || !try_register(allocation, between, &(Preferences){0}, crossings))
        split_by_blocks(spiller, between);
}

// Takes a register, within the loop, from the webs that make least use of it there.
static bool take_over_loop(Spiller *spiller, Piece *piece) {
    Allocation *allocation = spiller->allocation;
    const LoopSpan *loop = &allocation->loops[piece->scope->index];
    RegSet allowed = unfixed_registers(allocation, piece);
    PieceVec occupants = find_occupants(allocation, piece->ranges, allowed);
    float loss[REGISTER_LIMIT] = {0};
    for_each_pointer(occupant, occupants) {
        MentionList inside = mentions_within(allocation, occupant->web, loop->span);
        loss[occupant->reg] += EVICTION_MARGIN * spill_cost(allocation, occupant->web, inside) + loop->entries;
    }
    Reg best = NO_REG;
    for_each_bit(reg, allowed)
        if (!best || loss[reg] < loss[best]) best = reg;
    if (!best || loss[best] + 2 * loop->entries >= piece->weight) return false;
    for_each_pointer(occupant, occupants) {
        if (occupant->reg != best) continue;
        Piece *evicted = split_off(allocation, occupant, loop->span);
        evicted->scope = piece->scope;
        wait_in(spiller, &spiller->in_loops, evicted);
    }
    give_register(allocation, piece, best);
    return true;
}

// How an occupant can best give up its register: where, and at what cost, which is infinite if it cannot.
typedef struct {
    Range stretch;
    float loss;
    bool is_whole_loop;
} Offer;

// It steps aside for a moment or, if it does little in this loop, leaves the loop to be split by blocks itself.
static Offer offer_of(const Allocation *allocation, const Piece *piece, const Piece *occupant) {
    enum { MOST_COUNTED = 32, MOST_WEIGHED = 512 };
    // The loads and stores that stepping aside costs a constant, a web that is written once, and any other.
    const float remade = 0.5F, written_once = 1.25F, written_often = 2;
    Range span = hull(piece->ranges);
    Idle idle = idle_stretch(allocation, occupant->web, inst_at(span.from));
    if (idle.span.to < span.to || needs_register_at(allocation, occupant->web, inst_at(span.from)))
        return (Offer){.loss = INFINITY};
    MentionList mentions = allocation->webs[occupant->web].mentions;
    uint32_t writes = 0;
    for (uint32_t i = 0; i < MIN(mentions.count, MOST_COUNTED); i++) writes += mentions.items[i].writes;
    float accesses = register_info(allocation, occupant->web)->recipe ? remade
                     : writes > 1                                     ? written_often
                                                                      : written_once;
    // Among equals, a longer stretch is better: it may serve the next piece too.
    Offer offer = {idle.span, idle.weight * (accesses + 2 / (float)(idle.span.to - idle.span.from + 4)), false};

    const Loop *loop = block_at(allocation, span.from)->loop;
    if (!loop || is_within_block(allocation, hull(occupant->ranges))) return offer;
    MentionList inside = mentions_within(allocation, occupant->web, allocation->loops[loop->index].span);
    if (inside.count > MOST_WEIGHED) return offer;
    float loss = spill_cost(allocation, occupant->web, inside) + 2 * allocation->loops[loop->index].entries;
    return loss < offer.loss ? (Offer){allocation->loops[loop->index].span, loss, true} : offer;
}

// Frees a register for a piece within one block, by sending to memory the web that will miss it least.
static Reg borrow_register(Spiller *spiller, const Piece *piece, float most_loss) {
    Allocation *allocation = spiller->allocation;
    RegSet allowed = unfixed_registers(allocation, piece);
    PieceVec occupants = find_occupants(allocation, piece->ranges, allowed);
    float loss[REGISTER_LIMIT] = {0};
    for_each(occupant, occupants) loss[(*occupant)->reg] += offer_of(allocation, piece, *occupant).loss;
    Reg best = NO_REG;
    for_each_bit(reg, allowed)
        if (loss[reg] < (best ? loss[best] : most_loss)) best = reg;
    for_each_pointer(occupant, occupants) {
        if (occupant->reg != best) continue;
        Offer offer = offer_of(allocation, piece, occupant);
        Piece *evicted = split_off(allocation, occupant, offer.stretch);
        if (offer.is_whole_loop) split_by_blocks(spiller, evicted);
    }
    return best;
}

static bool place_in_block(Spiller *spiller, Piece *piece, float most_loss) {
    RegSet free = free_registers(spiller->allocation, piece);
    if (!free) free = set_of(borrow_register(spiller, piece, most_loss));
    if (free) give_best_register(spiller->allocation, piece, free);
    return free;
}

static int heaviest_first(const void *a, const void *b) {
    const Piece *x = *(Piece *const *)a, *y = *(Piece *const *)b;
    if (x->weight != y->weight) return THREE_WAY(y->weight, x->weight);
    return THREE_WAY(pair_key(x->web, hull(x->ranges).from), pair_key(y->web, hull(y->ranges).from));
}

static PieceVec take_all(PieceVec *queue) {
    PieceVec taken = *queue;
    *queue = (PieceVec){0};
    vec_sort(taken, heaviest_first);
    return taken;
}

void place_spilled_webs(Allocation *allocation, PieceVec spilled) {
    enum { ROUNDS_WITH_EVICTION = 6 };
    Spiller *spiller = &(Spiller){.allocation = allocation};
    for_each(piece, spilled) split_by_loops(spiller, *piece);
    for (uint32_t round = 0; spiller->in_loops.count; round++) {
        PieceVec waiting = take_all(&spiller->in_loops);
        for_each_pointer(piece, waiting) {
            if (try_register(allocation, piece, &(Preferences){0}, allocation->loops[piece->scope->index].entries))
                continue;
            if (round >= ROUNDS_WITH_EVICTION || !take_over_loop(spiller, piece)) split_by_loops(spiller, piece);
        }
    }
    while (spiller->in_blocks.count || spiller->at_instructions.count) {
        PieceVec waiting = take_all(&spiller->in_blocks);
        for_each(piece, waiting)
            if (!place_in_block(spiller, *piece, (*piece)->weight)) split_at_instructions(spiller, *piece);
        waiting = take_all(&spiller->at_instructions);
        for_each(piece, waiting) place_in_block(spiller, *piece, INFINITY);
    }
}
