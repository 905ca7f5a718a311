// Reverse postorder, by a depth-first search that keeps its own stack: a function may have a million blocks.
#include "ir/analysis.h"

typedef struct {
    Block *block;
    uint32_t unvisited; // successors
} Visit;

// Nothing reachable uses an unreachable block's values, except phis on the edges that go with it.
static void delete_block(Function *fn, Block *block) {
    while (block->succs.count) remove_edge(fn, block, block->succs.count - 1);
    for_each_inst(inst, block) remove_inst(inst);
}

void require_order(Function *fn) {
    if (fn->valid_analyses & VALID_ORDER) return;
    Arena scratch = {0};
    uint32_t total = fn->blocks.count, unplaced = total, depth = 0;
    bool *reached = arena_array(&scratch, bool, total);
    Visit *stack = arena_take(&scratch, total * sizeof(Visit));
    Block **order = arena_take(&scratch, total * sizeof(Block *));

    // Successors are visited last to first, so that successor 0 comes first in the result, as in the source.
    reached[0] = true;
    stack[depth++] = (Visit){entry_block(fn), entry_block(fn)->succs.count};
    while (depth) {
        Visit *top = &stack[depth - 1];
        if (!top->unvisited) {
            order[--unplaced] = stack[--depth].block;
            continue;
        }
        Block *next = succ(top->block, --top->unvisited);
        if (!reached[next->id]) stack[depth++] = (Visit){next, next->succs.count};
        reached[next->id] = true;
    }

    for (uint32_t i = 0; unplaced && i < total; i++)
        if (!reached[i]) delete_block(fn, fn->blocks.items[i]);
    fn->blocks.count = total - unplaced;
    for (uint32_t i = 0; i < fn->blocks.count; i++) {
        fn->blocks.items[i] = order[unplaced + i];
        fn->blocks.items[i]->id = i;
    }
    fn->valid_analyses = VALID_ORDER;
    arena_release(&scratch);
}

bool is_cycle_entry(const Block *block) {
    for_each(edge, block->preds)
        if (is_retreating(edge->block, block)) return true;
    return false;
}
