// A short loop whose counter picks among its paths is really a sequence of different steps:
//
//     for (pass = 0; pass < 4; pass++)                  for (i = 0; i < n; i++) step_0(i);
//         for (i = 0; i < n; i++)              =>       for (i = 0; i < n; i++) step_1(i);
//             switch (pass) { ... }                     ...
//
// Each copy keeps only its own path, so the copies together may be little larger than the loop. To find out, every
// iteration is walked with the counter's value, and what would be left of it is added up.
#include "passes/loops/steering.h"

enum { MOST_TRIPS = 16, LARGEST_LOOP = 500, FREE_GROWTH = 40, LARGEST_GROWTH = 400 };
// Beyond the free growth: the instructions that a call must save for each one that is added.
static const float LEAST_SAVING = 0.5F;
// Of the loop's time. A branch costs more than it counts for, since it is often mispredicted and stands in the way.
static const float LEAST_SHARE = 0.1F, BRANCH_WEIGHT = 2;

typedef struct {
    Function *fn;
    Arena *arena;
    const Loop *loop;
    Map constants, is_reached; // by the ids of values, and of blocks
    uint32_t size;             // what is left of the iterations so far
    float time, saved;         // in a call: of the blocks that they reach, and of the decided branches among those
} Walk;

static Inst *constant_for(const Walk *walk, Inst *value) {
    return value->op == OP_CONST || value->op == OP_GLOBAL ? value
                                                           : (Inst *)(uintptr_t)map_get(&walk->constants, value->id);
}

static Inst *fold_inst(const Walk *walk, const Inst *inst) {
    if (!(op_has(inst->op, IS_PURE) || is_plain(inst, OP_LOAD)) || is_vector_op(inst->op) || inst->arg_count > 2)
        return NULL;
    Inst *left = constant_for(walk, arg(inst, 0)),
         *right = inst->arg_count == 2 ? constant_for(walk, arg(inst, 1)) : NULL;
    if (!left || (inst->arg_count == 2 && (!right || right->op != OP_CONST))) return NULL;
    if (left->op == OP_CONST)
        return inst->op == OP_LOAD ? NULL : fold_operation(walk->fn, inst->op, inst->type, left, right);
    if (inst->op == OP_OFFSET)
        return global_address(walk->fn, left->symbol, wrapping_add(left->offset, right->integer));
    return inst->op == OP_LOAD ? fold_load(walk->fn, inst->type, left) : NULL;
}

static void walk_block(Walk *walk, const Block *block) {
    for (const Inst *inst = first_non_phi(block); inst != block->last; inst = inst->next) {
        Inst *constant = fold_inst(walk, inst);
        map_put(walk->arena, &walk->constants, inst->id, (uintptr_t)constant);
        if (!constant) walk->size += inst_cost(inst);
    }
    const Inst *last = block->last, *condition = block->succs.count > 1 ? constant_for(walk, arg(last, 0)) : NULL;
    uint32_t taken = condition && condition->op == OP_CONST ? successor_for(last, condition->integer) : NO_SUCCESSOR;
    bool is_steered = taken != NO_SUCCESSOR && block != latch_of(walk->loop);
    walk->time += block->frequency * (float)block_cost(block);
    if (taken == NO_SUCCESSOR) walk->size += inst_cost(last);
    if (is_steered && (last->op == OP_SWITCH || !is_innermost(walk->loop)))
        walk->saved += block->frequency * BRANCH_WEIGHT * (float)inst_cost(last);
    for (uint32_t i = 0; i < block->succs.count; i++)
        if (taken == NO_SUCCESSOR || taken == i) map_put(walk->arena, &walk->is_reached, succ(block, i)->id, true);
}

static void walk_iteration(Walk *walk, const Counter *counter, int64_t value) {
    const Inst *phi = counter->variable.phi;
    map_put(walk->arena, &walk->constants, phi->id, (uintptr_t)int_constant(walk->fn, phi->type, value));
    for_each_pointer(block, walk->loop->blocks)
        map_put(walk->arena, &walk->is_reached, block->id, block == walk->loop->header);
    for_each_pointer(block, walk->loop->blocks)
        if (map_get(&walk->is_reached, block->id)) walk_block(walk, block);
}

bool is_steered_by_counter(Function *fn, const Loop *loop, const Counter *counter, uint32_t trips, Arena *arena) {
    const Induction *variable = &counter->variable;
    if (!trips || trips > MOST_TRIPS || variable->start->op != OP_CONST || loop->blocks.count < 3 ||
        preheader_of(loop)->frequency < COLD_RUNS_PER_CALL || blocks_cost(loop->blocks) > LARGEST_LOOP)
        return false;
    Walk walk = {.fn = fn, .arena = arena, .loop = loop};
    for (uint32_t i = 0; i < trips; i++)
        walk_iteration(&walk, counter,
                       wrapping_add(variable->start->integer, wrapping_multiply(variable->step->integer, i)));
    float growth = (float)walk.size - (float)blocks_cost(loop->blocks), saved = walk.saved / expected_trips(loop);
    return walk.saved > LEAST_SHARE * walk.time && growth <= LARGEST_GROWTH &&
           saved >= LEAST_SAVING * (growth - FREE_GROWTH);
}
