// The verifier's rule that spans a pass: one that only rearranges code must leave each call as frequent as it was.
//
//     loop:  br %flag, body 0.9, done       A copy of the loop for each outcome of %flag, entered with the chances 0.9
//     body:  call @f;  br %more, loop ...   and 0.1, would make the call more frequent: the first copy is left later.
//
// A call is known by its position, so its copies are added up. A branch on a constant counts as decided already.
#include "ir/analysis.h"
#include "ir/clone.h"
#include "ir/fold.h"
#include "ir/text.h"

#include <math.h>

// Beyond the first, the chance of leaving a loop is lost in rounding.
static const float MOST_EXACT_RUNS = 1e3F, TOLERANCE = 0.02F, NEGLIGIBLE_RUNS = 1e-3F;
enum { MOST_PHIS = 64 };

static CallRuns *entry_for(CallFlow *flow, Position position, Arena *arena) {
    uint64_t key = hash_mix(pair_key(position.line, position.inlined_at), pair_key(position.column, position.file));
    uint64_t *number = map_place(arena, &flow->by_position, key >> 1);
    if (!*number) {
        vec_push(arena, &flow->calls, (CallRuns){position, {0}});
        *number = flow->calls.count;
    }
    return &flow->calls.items[*number - 1];
}

// The constant that a value is on every path, looking through at most `*phis` phis; or null.
static const Inst *only_constant(const Inst *value, uint32_t *phis) {
    if (value->op != OP_PHI || !*phis) return value->op == OP_CONST ? value : NULL;
    --*phis;
    const Inst *only = NULL;
    for_each_arg(operand, value) {
        const Inst *constant = only_constant(operand, phis);
        if (!constant || (only && constant != only)) return NULL;
        only = constant;
    }
    return only;
}

void count_calls(CallFlow *flow, const Function *fn, bool is_after, Arena *arena) {
    Function *copy = clone_function(fn);
    for_each_block(block, copy) {
        const Inst *last = block->last;
        if (!last || (last->op != OP_BR && last->op != OP_SWITCH)) continue;
        // The pass goes by probabilities that cannot be true, and may find that out.
        flow->is_inexact |= !is_after && only_constant(arg(last, 0), &(uint32_t){MOST_PHIS});
        if (arg(last, 0)->op == OP_CONST) keep_only_successor(copy, block, successor_for(last, arg(last, 0)->integer));
    }
    require_frequencies(copy);
    flow->is_inexact |= copy->is_irreducible;
    for_each_inst_in(inst, copy) {
        flow->is_inexact |= inst->block->frequency > MOST_EXACT_RUNS;
        if (inst->op == OP_CALL && has_effect(inst))
            entry_for(flow, inst->position, arena)->runs[is_after] += inst->block->frequency;
    }
    function_free(copy);
}

const char *verify_flow(const CallFlow *flow, Arena *arena) {
    for_each(call, flow->calls)
        if (!flow->is_inexact && fabsf(call->runs[1] - call->runs[0]) > TOLERANCE * call->runs[0] + NEGLIGIBLE_RUNS)
            return arena_format(arena, "flow is not conserved: the call on line %u ran %g times, and now runs %g times",
                                call->position.line, call->runs[0], call->runs[1]);
    return NULL;
}
