// Counts that were taken after the optimizer, for pricing the very code that was counted.
//
// As probabilities they would give every frequency, if each cycle had one entry and each call returned. Interpreters
// break both rules. So the head of each cycle is also told how often it ran, and the other blocks follow from that.
#include "passes/branches/predict.h"

#include "ir/analysis.h"
#include "passes/branches/profile.h"

// A block with one way out has no counter, but runs as often as control comes to it. That is known for the end of a
// cycle after one sweep, and for its head after the next.
static void count_cycles(Function *fn, const uint64_t *counters, Arena *arena) {
    enum { SWEEPS = 3 };
    if (!counters || !counters[ENTRY_COUNTER]) return;
    const uint64_t **edge_counts = arena_array(arena, const uint64_t *, fn->blocks.count);
    const uint64_t *next = counters + FIRST_EDGE_COUNTER;
    for_each_block(block, fn)
        if (is_counted(block)) edge_counts[block->id] = next, next += block->succs.count;
    uint64_t *runs = arena_array(arena, uint64_t, fn->blocks.count);
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for_each_block(block, fn) {
            uint64_t arrivals = block == entry_block(fn) ? counters[ENTRY_COUNTER] : 0;
            bool heads_cycle = false;
            for_each(edge, block->preds) {
                const uint64_t *counts = edge_counts[edge->block->id];
                arrivals += counts ? counts[edge->index] : runs[edge->block->id];
                heads_cycle |= is_retreating(edge->block, block);
            }
            runs[block->id] = arrivals;
            if (heads_cycle) block->counted_frequency = (float)((double)arrivals / (double)counters[ENTRY_COUNTER]);
        }
    }
    discard_frequencies(fn);
}

void apply_late_counts(Module *module, const Profile *counts) {
    Arena arena = {0};
    predict_branches(module, &(PipelineOptions){.level = LEVEL_O1, .profile = counts});
    for_each_function(fn, module) count_cycles(fn, find_counts(counts, fn), &arena);
    arena_release(&arena);
}
