// Natural loops.
//
// An edge to a block that dominates its source closes a loop. Walking backwards from such edges to the
// header finds the body. Headers are taken last to first, so inner loops are found first, and the
// walk steps over each of them in one move.
#include "ir/analysis.h"

// Each loop lists all its blocks, so the search stops at a nest this deep. The cycles that it leaves count as
// irreducible.
enum { DEEPEST_NEST = 64 };

static Loop *outermost(Loop *loop) {
    while (loop->parent) loop = loop->parent;
    return loop;
}

static void claim_body(Loop *loop, BlockVec *work, Arena *arena) {
    loop->header->loop = loop;
    while (work->count) {
        Block *block = vec_pop(work);
        if (block->loop) {
            Loop *inner = outermost(block->loop);
            if (inner == loop) continue;
            inner->parent = loop;
            loop->depth = MAX(loop->depth, inner->depth + 1); // for now, the height of its nest
            block = inner->header;
        } else {
            block->loop = loop;
        }
        for_each(edge, block->preds) vec_push(arena, work, edge->block);
    }
}

// Numbers the loops so that those inside each one come just before it.
static void number_loops(Function *fn) {
    Arena *arena = &fn->loop_arena;
    uint32_t count = fn->loops.count, free_at_top = count;
    uint32_t *size = arena_array(arena, uint32_t, count), *free_inside = arena_array(arena, uint32_t, count);
    Loop **found = arena_copy(arena, fn->loops.items, count * sizeof(Loop *));
    for (uint32_t i = 0; i < count; i++) {
        size[i]++;
        if (found[i]->parent) size[found[i]->parent->index] += size[i];
    }
    for (uint32_t i = count; i-- > 0;) {
        Loop *loop = found[i];
        uint32_t *end = loop->parent ? &free_inside[loop->parent->index] : &free_at_top;
        loop->index = *end - 1;
        *end -= size[i];
        loop->last_inner = *end;
        loop->depth = loop->parent ? loop->parent->depth + 1 : 1;
        free_inside[loop->index] = loop->index;
        fn->loops.items[loop->index] = loop;
    }
}

void require_loops(Function *fn) {
    if (fn->valid_analyses & VALID_LOOPS) return;
    require_dominators(fn);
    Arena *arena = &fn->loop_arena;
    arena_release(arena);
    memset(&fn->loops, 0, sizeof fn->loops);
    for_each_block(block, fn) block->loop = NULL;

    BlockVec work = {0};
    for (uint32_t i = fn->blocks.count; i-- > 0;) {
        Block *header = fn->blocks.items[i];
        for_each(edge, header->preds)
            if (is_retreating(edge->block, header) && dominates(header, edge->block))
                vec_push(arena, &work, edge->block);
        if (!work.count) continue;
        Loop *loop = arena_new(arena, Loop);
        *loop = (Loop){.header = header, .index = fn->loops.count};
        vec_push(arena, &fn->loops, loop);
        claim_body(loop, &work, arena);
        if (loop->depth < DEEPEST_NEST) continue;
        fn->is_irreducible = true;
        break;
    }
    if (fn->loops.count) number_loops(fn);
    for_each_block(block, fn)
        for (Loop *loop = block->loop; loop; loop = loop->parent) vec_push(arena, &loop->blocks, block);
    fn->valid_analyses |= VALID_LOOPS;
}

bool has_call(const Loop *loop) {
    for_each_inst_in_loop(inst, loop)
        if (inst->op == OP_CALL) return true;
    return false;
}
