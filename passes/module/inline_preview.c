// A preview of an inlined call: what would be left of the callee, given this call's arguments?
//
//     int scale(int x, int mode) { if (mode) return slow(x); return 2 * x; }      scale(y, 0)  leaves  2 * y
//
// One walk in block order folds what the constant arguments decide, and skips the blocks that they cut off.
// It changes nothing, and gives up on anything that goes round a loop.
#include "passes/module/inline.h"

#include "ir/fold.h"

typedef enum { UNKNOWN, CONSTANT, FIXED_ADDRESS, IN_CALLERS_SLOT } Knowledge;

typedef struct {
    Knowledge knowledge;
    IrValue constant;
} Fact;

typedef struct {
    const Inst *call;
    Fact *facts;              // by the callee's instruction id
    uint32_t *only_successor; // by block: one more than the index of the one edge that can be taken; or 0
    BitSet is_reached;
} Previewer;

static Fact fact_of_placeless(const Inst *value) {
    if (value->op == OP_CONST) return (Fact){CONSTANT, constant_value(value)};
    return (Fact){.knowledge = value->op == OP_GLOBAL ? FIXED_ADDRESS : UNKNOWN};
}

static Fact fact_of(const Previewer *previewer, const Inst *value) {
    if (value->op != OP_PARAM) return is_placeless(value) ? fact_of_placeless(value) : previewer->facts[value->id];
    const Inst *passed = arg(previewer->call, value->index + 1);
    if (passed->op == OP_OFFSET && arg(passed, 1)->op == OP_CONST) passed = arg(passed, 0);
    return passed->op == OP_SLOT ? (Fact){.knowledge = IN_CALLERS_SLOT} : fact_of_placeless(passed);
}

// A back edge's block has not been seen yet, so it counts as open.
static bool is_open(const Previewer *previewer, const Block *block, Edge incoming) {
    uint32_t only = previewer->only_successor[incoming.block->id];
    return is_retreating(incoming.block, block) ||
           (bitset_has(previewer->is_reached, incoming.block->id) && (!only || only == incoming.index + 1));
}

// Each of these says whether the instruction would disappear, and notes what is known of its value.

static bool fold_phi(Previewer *previewer, const Inst *phi) {
    uint32_t open = 0, last = 0;
    for (uint32_t i = 0; i < phi->arg_count; i++)
        if (is_open(previewer, phi->block, phi->block->preds.items[i])) open++, last = i;
    if (open == 1) previewer->facts[phi->id] = fact_of(previewer, arg(phi, last));
    return open == 1;
}

static bool fold_pure(Previewer *previewer, const Inst *inst) {
    Fact left = fact_of(previewer, arg(inst, 0)), *result = &previewer->facts[inst->id];
    Fact right = inst->arg_count > 1 ? fact_of(previewer, arg(inst, 1)) : left;
    if (inst->op == OP_SELECT) {
        if (left.knowledge == CONSTANT) *result = fact_of(previewer, arg(inst, left.constant.low ? 1 : 2));
        return left.knowledge == CONSTANT;
    }
    if (left.knowledge == UNKNOWN || right.knowledge != CONSTANT || is_vector_op(inst->op)) return false;
    if (left.knowledge == CONSTANT) {
        if (evaluate_operation(inst->op, inst->type, arg(inst, 0)->type, left.constant, right.constant,
                               &result->constant))
            result->knowledge = CONSTANT;
    } else if (inst->op == OP_OFFSET) {
        *result = left;
    } else if (is_equality(inst->op) && !right.constant.low) {
        *result = (Fact){CONSTANT, {inst->op == OP_NE, 0}};
    }
    return result->knowledge != UNKNOWN;
}

static bool fold_branch(Previewer *previewer, const Inst *branch) {
    Fact condition = fact_of(previewer, arg(branch, 0));
    if (condition.knowledge == UNKNOWN) return false;
    previewer->only_successor[branch->block->id] =
        1 + successor_for(branch, condition.knowledge == CONSTANT ? condition.constant.low : 1);
    return true;
}

static bool folds(Previewer *previewer, const Inst *inst) {
    if (inst->op == OP_PHI) return fold_phi(previewer, inst);
    if (inst->op == OP_BR || inst->op == OP_SWITCH) return fold_branch(previewer, inst);
    return op_has(inst->op, IS_PURE) && fold_pure(previewer, inst);
}

static void count_survivor(const Previewer *previewer, const Inst *inst, Preview *preview) {
    bool is_access = inst->op == OP_LOAD || inst->op == OP_STORE;
    preview->bytes += inst_bytes(inst);
    preview->calls += inst->op == OP_CALL;
    preview->branches += inst->op == OP_BR || inst->op == OP_SWITCH;
    preview->slot_accesses += is_access && fact_of(previewer, arg(inst, 0)).knowledge == IN_CALLERS_SLOT;
    preview->accesses += is_access;
    if (inst->op == OP_CALL && !direct_callee(inst))
        preview->resolved_calls += fact_of(previewer, arg(inst, 0)).knowledge == FIXED_ADDRESS;
    if (inst->op != OP_RET || !inst->arg_count) return;
    const Inst *result = arg(inst, 0);
    preview->constant_results += fact_of(previewer, result).knowledge == CONSTANT;
    if (result->op == OP_PHI)
        for_each_arg(value, result) preview->constant_results += value->op == OP_CONST;
}

Preview preview_call(const Inst *call, const Function *callee) {
    Arena arena = {0};
    Previewer previewer = {call, arena_array(&arena, Fact, callee->id_count),
                           arena_array(&arena, uint32_t, callee->blocks.count),
                           bitset_new(&arena, callee->blocks.count)};
    Preview preview = {0};
    for_each_block(block, callee) {
        bool is_reached = block == entry_block(callee);
        for_each(edge, block->preds)
            is_reached |= !is_retreating(edge->block, block) && is_open(&previewer, block, *edge);
        if (!is_reached) continue;
        bitset_add(previewer.is_reached, block->id);
        for_each_inst(inst, block)
            if (!folds(&previewer, inst)) count_survivor(&previewer, inst, &preview);
    }
    arena_release(&arena);
    return preview;
}
