// Many functions test something and return at once. If their arguments were moved into callee-saved registers
// on entry, that quick path would pay for the pushes and pops. So those registers are withheld from the
// blocks of early exits, and the moves land after them, where the frame code can then put the prologue.
//
//     if (!node) return 0;                 node stays in rdi, and nothing is pushed
//     visit(node);  return node->size;     push rbx;  mov rbx, rdi;  call visit;  ...
#include "backend/regalloc/regalloc.h"

enum { MOST_EARLY_INSTRUCTIONS = 48, MOST_EARLY_VALUES = 8 };
// A piece with more free registers than this will find one without being split.
enum { FEW_REGISTERS = 4 };
static const float LEAST_EXIT_FREQUENCY = 0.08F;

static bool is_frameless(const MBlock *block) {
    for_each(inst, block->insts)
        if (uses_stack(inst)) return false;
    return !block->loop && !block->label;
}

static bool has_room(const Allocation *allocation, RangeVec early) {
    uint8_t live[2 * MOST_EARLY_INSTRUCTIONS] = {0};
    for (Reg web = FIRST_VIRTUAL; web < allocation->web_count; web++) {
        RangeVec ranges = allocation->webs[web].ranges;
        if (!ranges.count || register_info(allocation, web)->is_xmm || !ranges_intersect(early, ranges)) continue;
        uint32_t place = 0;
        for_each(range, early)
            for (uint32_t position = range->from; position < range->to; position++, place++)
                if (overlaps(ranges, point(position)) && ++live[place] > MOST_EARLY_VALUES) return false;
    }
    return true;
}

// Marks the frameless blocks that are reached only through others of their kind. Returns the number of their
// instructions.
static uint32_t mark_early_blocks(const MFunction *mf, bool *is_early) {
    uint32_t size = 0;
    for_each_pointer(block, mf->blocks) {
        bool is_reached_early = size + block->insts.count <= MOST_EARLY_INSTRUCTIONS;
        for (uint32_t i = 0; is_reached_early && i < block->preds.count; i++)
            is_reached_early = is_early[block->preds.items[i]->id];
        is_early[block->id] = is_reached_early && is_frameless(block);
        size += is_early[block->id] ? block->insts.count : 0;
    }
    return size;
}

void reserve_early_exits(Allocation *allocation) {
    const MFunction *mf = allocation->mf;
    if (mf->has_frame_pointer || mf->options->for_size || !is_frameless(mf->blocks.items[0])) return;
    bool *is_early = arena_array(allocation->arena, bool, mf->blocks.count);
    if (mark_early_blocks(mf, is_early) == allocation->inst_count) return; // there is no frame to put off
    // Of those blocks, only the ones on the way to a return are kept.
    float exits = 0;
    for (uint32_t i = mf->blocks.count; i-- > 0;) {
        const MBlock *block = mf->blocks.items[i];
        bool returns = terminator(block)->op == M_RET || terminator(block)->op == M_TAIL_CALL, leads_out = returns;
        for_each(edge, block->succs) leads_out |= is_early[edge->block->id];
        is_early[i] &= leads_out;
        exits += is_early[i] && returns ? block->frequency : 0;
    }
    RangeVec early = {0};
    for_each(block, mf->blocks)
        if (is_early[(*block)->id]) append_range(allocation->arena, &early, span_of_block(*block));
    if (exits < LEAST_EXIT_FREQUENCY || !has_room(allocation, early)) return;
    allocation->early = early;
    for_each(range, early)
        for (uint32_t position = range->from; position < range->to; position++)
            allocation->fixed[position] |= CALLEE_SAVED;
}

Piece *split_off_early_part(Allocation *allocation, Piece *piece) {
    if (!ranges_intersect(allocation->early, piece->ranges) ||
        __builtin_popcount(free_registers(allocation, piece)) > FEW_REGISTERS)
        return NULL;
    Piece *early = new_piece(allocation, piece->web, (RangeVec){0});
    for_each(range, allocation->early)
        merge_ranges(allocation->arena, &early->ranges, split_off(allocation, piece, *range)->ranges);
    if (piece->ranges.count) return early;
    piece->ranges = early->ranges;
    return NULL;
}
