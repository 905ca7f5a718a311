// If-conversion: a branch round a few cheap instructions becomes a select, and both arms are computed.
//
//     br %c, then, join;  then:  %y = add %x, 1        %y = add %x, 1
//     join:  %z = phi [then: %y], [head: %x]      =>   %z = select %c, %y, %x
//
// A mispredicted branch costs some fifteen cycles, but a predicted one lets the processor run ahead,
// which a select does not. So a branch that seldom changes direction stays. So does one that guards floating
// arithmetic, which could raise an exception that the source cannot.
#include "passes/passes.h"

#include <math.h>

enum { MOST_SELECTS = 3, MOST_WORK = 6, MOST_WORK_FOR_SIZE = 8 };
static const float PREDICTABLE = 0.04F;

// One way from the branch to the join: through `block`, or directly if that is null.
typedef struct {
    Block *block;
    Edge *last_edge;
} Arm;

static Arm follow_arm(Block *head, uint32_t successor) {
    Block *next = succ(head, successor);
    bool passes_through = next->preds.count == 1 && next->last->op == OP_JUMP && next->first->op != OP_PHI;
    return passes_through ? (Arm){next, &next->succs.items[0]} : (Arm){NULL, &head->succs.items[successor]};
}

// In `x < 0 ? 0 : x > 1 ? 1 : x`, a NaN that would upset the second comparison has upset the first already.
static bool raises_nothing_new(const Inst *inst, const Inst *condition) {
    if (!is_float_compare(inst->op) || !is_signalling_compare(condition)) return false;
    for_each_arg(value, inst) {
        bool is_number = value->op == OP_CONST && !isnan(float_value(value));
        if (!is_number && value != arg(condition, 0) && value != arg(condition, 1)) return false;
    }
    return true;
}

// Returns more than any limit if the arm has something that must not run needlessly.
static uint32_t work_in(const Function *fn, const Block *block, const Inst *condition) {
    uint32_t work = 0;
    for (const Inst *inst = block ? block->first : NULL; inst && inst != block->last && work <= MOST_WORK_FOR_SIZE;
         inst = inst->next) {
        bool is_slow =
            op_has(inst->op, MAY_TRAP) || inst->op == OP_FDIV || inst->op == OP_FSQRT || inst->type == IR_F80;
        if (is_slow || !(can_speculate(fn, inst) || raises_nothing_new(inst, condition))) return 2 * MOST_WORK_FOR_SIZE;
        work += MAX(inst_cost(inst), inst->op == OP_OFFSET) + (inst->op == OP_MUL || ir_is_float(inst->type) ? 2 : 0);
    }
    return work;
}

// Floating values have no conditional move; only a choice by a comparison of their own type is cheap.
static uint32_t select_cost(const Inst *phi, const Inst *condition) {
    if (ir_is_integer(phi->type)) return condition->op == OP_FEQ || condition->op == OP_FNE ? 2 : 1;
    bool matches = is_float_compare(condition->op) && arg(condition, 0)->type == phi->type && phi->type != IR_F80;
    return matches ? 2 : MOST_SELECTS + 1;
}

// Whether a value comes from a load whose address, or a call whose argument, comes from the phi. The search has a
// budget.
static bool is_fetched_through(const Inst *value, const Inst *phi, bool is_address, uint32_t *budget) {
    if (value == phi) return is_address;
    bool fetches = value->op == OP_LOAD || value->op == OP_CALL;
    if (!*budget || !value->block || value->block->id < phi->block->id) return false;
    if (value->op == OP_PHI ? value->block == phi->block : !fetches && !op_has(value->op, IS_PURE)) return false;
    --*budget;
    for_each_arg(operand, value)
        if (is_fetched_through(operand, phi, is_address || fetches, budget)) return true;
    // A callee may be given its operands in memory, as in `key.text = items[middle];  compare(&key)`.
    for (const Inst *inst = value->op == OP_CALL ? value->prev : NULL; inst && *budget; inst = inst->prev) {
        --*budget;
        if (inst->op == OP_STORE && is_fetched_through(arg(inst, 1), phi, true, budget)) return true;
    }
    return false;
}

// In `if (a[i] < a[best]) best = i`, and in a binary search, an arm keeps a variable that the condition was fetched
// through. With a select, each iteration could start its fetch only when the one before had chosen; past a branch the
// processor starts it at once, and is often right. But `base += base[half] < key ? half : 0`, which only steps one
// variable, is how a search without branches is written on purpose.
static bool steers_its_own_fetch(const Block *head, const Arm *arms, uint32_t selects) {
    enum { BUDGET = 48 };
    for_each_phi(phi, arms[0].last_edge->block) {
        for (uint32_t i = 0; i < 2; i++) {
            const Inst *kept = arg(phi, arms[i].last_edge->index), *other = arg(phi, arms[!i].last_edge->index);
            if (kept->op != OP_PHI || kept == other || !is_loop_header(kept->block)) continue;
            if (selects == 1 && (other->op == OP_ADD || other->op == OP_OFFSET) &&
                (arg(other, 0) == kept || arg(other, 1) == kept))
                continue;
            if (is_fetched_through(arg(head->last, 0), kept, false, &(uint32_t){BUDGET})) return true;
        }
    }
    return false;
}

static bool is_worth_converting(const Function *fn, const Block *head, const Arm *arms, bool for_size) {
    const Block *join = arms[0].last_edge->block;
    uint32_t selects = 0;
    for_each_phi(phi, join)
        if (arg(phi, arms[0].last_edge->index) != arg(phi, arms[1].last_edge->index))
            selects += select_cost(phi, arg(head->last, 0));
    uint32_t work = work_in(fn, arms[0].block, arg(head->last, 0)) + work_in(fn, arms[1].block, arg(head->last, 0));
    if (for_size) return selects <= 2 && work <= MOST_WORK_FOR_SIZE;
    float rarer = MIN(head->succs.items[0].probability, head->succs.items[1].probability);
    return selects <= MOST_SELECTS && work + selects <= MOST_WORK && (rarer >= PREDICTABLE || !selects) &&
           !steers_its_own_fetch(head, arms, selects);
}

static bool is_short(const Block *block) {
    const Inst *inst = block->first;
    for (uint32_t i = 0; inst && i < 2 * MOST_WORK_FOR_SIZE; i++) inst = inst->next;
    return !inst;
}

static bool convert(Function *fn, Block *head, bool for_size) {
    if (!head->last || head->last->op != OP_BR) return false;
    Arm arms[2] = {follow_arm(head, 0), follow_arm(head, 1)};
    Block *join = arms[0].last_edge->block;
    if (join != arms[1].last_edge->block || join == head || !is_worth_converting(fn, head, arms, for_size))
        return false;

    Inst *branch = head->last;
    for (uint32_t i = 0; i < 2; i++) {
        while (arms[i].block && arms[i].block->first != arms[i].block->last) {
            drop_promises(arms[i].block->first);
            move_inst(arms[i].block->first, head, branch);
        }
    }
    Builder builder = builder_before(fn, branch);
    for_each_phi(phi, join) {
        Inst *if_true = arg(phi, arms[0].last_edge->index), *if_false = arg(phi, arms[1].last_edge->index);
        if (if_true != if_false)
            set_arg(phi, arms[0].last_edge->index, build_select(&builder, arg(branch, 0), if_true, if_false));
    }
    if (arms[1].block) remove_edge(fn, arms[1].block, 0);
    keep_only_successor(fn, head, 0);
    // Joining the blocks at once lets an enclosing branch see a single arm.
    if (arms[0].block) absorb_successor(fn, head);
    if (is_short(join)) absorb_successor(fn, head);
    return true;
}

bool convert_branches(Function *fn, PassContext *context) {
    bool changed = false;
    if (!is_for_size(context)) require_loops(fn);
    for (uint32_t i = fn->blocks.count; i-- > 0;) changed |= convert(fn, fn->blocks.items[i], is_for_size(context));
    require_order(fn);
    return changed;
}
