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

static bool is_loaded_through(const Inst *value, const Inst *phi, bool is_address, unsigned depth) {
    if (value == phi) return is_address;
    if (!depth || (value->op != OP_LOAD && !op_has(value->op, IS_PURE))) return false;
    for_each_arg(operand, value)
        if (is_loaded_through(operand, phi, is_address || value->op == OP_LOAD, depth - 1)) return true;
    return false;
}

// `if (a[i] < a[best]) best = i` is seldom true, so the branch is well predicted. As a select it would be slow: each
// iteration could load a[best] only when the one before had chosen `best`.
static bool keeps_a_record(const Block *head, const Arm *arm) {
    enum { DEEPEST = 6 };
    if (arm->block) return false;
    for_each_phi(phi, arm->last_edge->block) {
        const Inst *kept = arg(phi, arm->last_edge->index);
        if (kept->op == OP_PHI && is_loaded_through(arg(head->last, 0), kept, false, DEEPEST)) return true;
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
    if (keeps_a_record(head, &arms[0]) || keeps_a_record(head, &arms[1])) return false;
    float rarer = MIN(head->succs.items[0].probability, head->succs.items[1].probability);
    return selects <= MOST_SELECTS && work + selects <= MOST_WORK && (rarer >= PREDICTABLE || !selects);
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
    for (uint32_t i = fn->blocks.count; i-- > 0;) changed |= convert(fn, fn->blocks.items[i], is_for_size(context));
    require_order(fn);
    return changed;
}
