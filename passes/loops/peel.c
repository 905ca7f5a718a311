// Loop peeling: a loop that seldom goes round gets a copy of its first iteration, where its variables are constants.
//
//     v = 0;  shift = 0;                            b = *p++;  v = b & 127;  shift = 7;
//     do {                                          while (b & 128) {
//         b = *p++;                          =>         b = *p++;
//         v |= (b & 127) << shift;                      v |= (b & 127) << shift;
//         shift += 7;                                   shift += 7;
//     } while (b & 128);                            }
//
// Predicted probabilities hardly ever say that of a loop, so this is mostly for builds with a profile.
#include "passes/loops/loops.h"

enum { LARGEST_BODY = 48 };
static const float MOST_TRIPS = 1.6F, LEAST_TIME_FOR_CODE = 0.5F;

static bool should_peel(const Function *fn, const Loop *loop) {
    if (!is_innermost(loop) || expected_trips(loop) > MOST_TRIPS || preheader_of(loop)->frequency < COLD_RUNS_PER_CALL)
        return false;
    bool starts_with_constant = false;
    for_each_phi(phi, loop->header) starts_with_constant |= arg(phi, entry_index(loop))->op == OP_CONST;
    uint32_t size = blocks_cost(loop->blocks);
    return starts_with_constant && size <= LARGEST_BODY && can_copy_loop(loop) &&
           share_of_time(fn, preheader_of(loop)->frequency * (float)size) >=
               LEAST_TIME_FOR_CODE * share_of_code(fn, size);
}

bool peel_loops(Function *fn, PassContext *context) {
    Arena *arena = &context->scratch;
    Vec(Loop *) chosen = {0};
    for_each(loop, fn->loops)
        if (should_peel(fn, *loop)) vec_push(arena, &chosen, *loop);
    if (!chosen.count) return false;
    uint32_t *region_of = arena_array(arena, uint32_t, fn->blocks.count);
    for_each(loop, chosen) mark_region(region_of, *loop);
    close_regions(fn, region_of, arena);
    Cloner cloner = new_cloner(fn, fn, arena);
    for_each_pointer(loop, chosen)
        copy_iteration(&cloner, loop, loop->header->preds.items[!entry_index(loop)], preheader_of(loop), 0);
    update_ssa(fn, arena);
    return true;
}
