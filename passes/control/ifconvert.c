// If-conversion: a branch round a few cheap instructions becomes a select, and both arms are computed.
//
//     br %c, then, join;  then:  %y = add %x, 1        %y = add %x, 1
//     join:  %z = phi [then: %y], [head: %x]      =>   %z = select %c, %y, %x
//
// An access to memory must not happen on behalf of the arm that is not taken, so it is its address that is selected.
// And where an arm only tests something else, as in `a && b`, the two branches become one:
//
//     c ? p->left : p->right     =>     *(c ? &p->left : &p->right)
//     if (c) *p = x;             =>     *(c ? p : &scratch) = x;
//     if (a && b) ...            =>     if (a ? b : 0) ...
//
// This file settles what is legal; whether it pays is the decision `select`. A branch that guards floating arithmetic
// always stays, since that could raise an exception that the source cannot.
#include "passes/control/ifconvert.h"

#include <math.h>

// Beyond these no branch is hard enough to predict.
enum { LONGEST_ARM = 24, MOST_WORK = 20, MOST_SELECTS = 6, MOST_ACCESSES = 4, MOST_WORK_IN_TEST = 4 };

// ---- What can be converted

static Arm follow_arm(Block *head, uint32_t successor) {
    Block *next = succ(head, successor);
    bool passes_through = next->preds.count == 1 && next->last->op == OP_JUMP && next->first->op != OP_PHI;
    return passes_through ? (Arm){next, &next->succs.items[0]} : (Arm){NULL, &head->succs.items[successor]};
}

// The tests of a loop are left as they are, for the passes that count its trips.
static bool find_second_test(Fork *fork, uint32_t arm) {
    Block *head = fork->head, *test = succ(head, arm), *join = succ(head, !arm);
    if (test->preds.count != 1 || test->last->op != OP_BR || test->first->op == OP_PHI) return false;
    uint32_t way = succ(test, 1) == join;
    if (succ(test, way) != join || succ(test, !way) == join) return false;
    for_each(edge, test->succs)
        if (edge->block->loop != head->loop || is_retreating(head, edge->block)) return false;
    fork->arms[arm] = (Arm){test, &test->succs.items[way]};
    fork->arms[!arm] = (Arm){NULL, &head->succs.items[!arm]};
    fork->second_test = test;
    return true;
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

static bool is_access(const Inst *inst) {
    IrType type = accessed_type(inst);
    return (is_plain(inst, OP_LOAD) || is_plain(inst, OP_STORE)) && ir_size(type) <= sizeof(int64_t);
}

// False if the arm has something that must not run needlessly.
static bool add_work(const Function *fn, Fork *fork, uint32_t arm) {
    const Block *block = fork->arms[arm].block;
    uint32_t length = 0;
    for (const Inst *inst = block ? block->first : NULL; inst && inst != block->last; inst = inst->next) {
        if (++length > LONGEST_ARM) return false;
        if (is_access(inst)) continue;
        bool is_slow =
            op_has(inst->op, MAY_TRAP) || inst->op == OP_FDIV || inst->op == OP_FSQRT || inst->type == IR_F80;
        if (is_slow || !(can_speculate(fn, inst) || raises_nothing_new(inst, arg(fork->head->last, 0)))) return false;
        fork->work[arm] +=
            MAX(inst_cost(inst), inst->op == OP_OFFSET) + (inst->op == OP_MUL || ir_is_float(inst->type) ? 2 : 0);
    }
    return true;
}

// The first access at or after an instruction; null if there is none.
static Inst *next_access(Inst *inst) {
    while (inst && !is_access(inst)) inst = inst->next;
    return inst;
}

static Inst *first_access(const Arm *arm) { return next_access(arm->block ? arm->block->first : NULL); }

// Of the arms' next accesses, those to be done now: both if they are alike, or else one, a load before a store. The
// other becomes null. Two floating values cannot be selected.
static void choose_accesses(Inst *accesses[2]) {
    const Inst *a = accesses[0], *b = accesses[1];
    if (!a || !b) return;
    if (a->op == b->op && accessed_type(a) == accessed_type(b) && (a->op == OP_LOAD || ir_is_integer(accessed_type(a))))
        return;
    accesses[a->op == OP_LOAD] = NULL;
}

static void count_accesses(Fork *fork) {
    Inst *next[2] = {first_access(&fork->arms[0]), first_access(&fork->arms[1])};
    while (next[0] || next[1]) {
        Inst *now[2] = {next[0], next[1]};
        choose_accesses(now);
        ++*(now[0] && now[1] ? &fork->pairs : now[!now[0]]->op == OP_LOAD ? &fork->lone_loads : &fork->lone_stores);
        for (uint32_t arm = 0; arm < 2; arm++)
            if (now[arm]) next[arm] = next_access(now[arm]->next);
    }
}

// Floating values have no conditional move; only a choice by a comparison of their own type is cheap.
static uint32_t select_cost(const Inst *phi, const Inst *condition) {
    if (ir_is_integer(phi->type)) return condition->op == OP_FEQ || condition->op == OP_FNE ? 2 : 1;
    bool matches = is_float_compare(condition->op) && arg(condition, 0)->type == phi->type && phi->type != IR_F80;
    return matches ? 2 : MOST_SELECTS + 1;
}

static bool find_fork(const Function *fn, Block *head, Fork *fork) {
    if (!head->last || head->last->op != OP_BR) return false;
    *fork = (Fork){head, .arms = {follow_arm(head, 0), follow_arm(head, 1)}};
    bool do_arms_meet = fork->arms[0].last_edge->block == fork->arms[1].last_edge->block;
    if (!do_arms_meet && !find_second_test(fork, 0) && !find_second_test(fork, 1)) return false;
    fork->join = fork->arms[0].last_edge->block;
    if (fork->join == head || !add_work(fn, fork, 0) || !add_work(fn, fork, 1)) return false;
    count_accesses(fork);
    for_each_phi(phi, fork->join)
        if (value_from(fork, phi, 0) != value_from(fork, phi, 1)) fork->selects += select_cost(phi, arg(head->last, 0));
    uint32_t work = fork->work[0] + fork->work[1], accesses = fork->pairs + fork->lone_loads + fork->lone_stores;
    if (fork->second_test) return work <= MOST_WORK_IN_TEST && !accesses && !fork->selects;
    return work <= MOST_WORK && fork->selects <= MOST_SELECTS && accesses <= MOST_ACCESSES;
}

// ---- Converting

static Inst *choose(Builder *builder, Inst *if_true, Inst *if_false) {
    return if_true == if_false ? if_true : build_select(builder, arg(builder->before, 0), if_true, if_false);
}

// Moves what an arm has before `end` above the branch, or all of it for null.
static void hoist_up_to(const Fork *fork, uint32_t arm, const Inst *end) {
    Block *block = fork->arms[arm].block;
    while (block && block->first != end && block->first != block->last) {
        drop_promises(block->first);
        move_inst(block->first, fork->head, fork->head->last);
    }
}

// `scratch` is a slot that nothing else uses, or null before the first is needed.
static void hoist_accesses(Builder *builder, Inst *accesses[2], Inst **scratch) {
    Inst *kept = accesses[!accesses[0]], *addresses[2];
    for (uint32_t arm = 0; arm < 2; arm++) {
        if (!accesses[arm] && !*scratch) *scratch = new_slot(builder->fn, sizeof(int64_t), sizeof(int64_t), NULL);
        addresses[arm] = accesses[arm] ? arg(accesses[arm], 0) : *scratch;
    }
    set_arg(kept, 0, choose(builder, addresses[0], addresses[1]));
    if (accesses[0] && accesses[1]) {
        if (kept->op == OP_STORE) set_arg(kept, 1, choose(builder, arg(kept, 1), arg(accesses[1], 1)));
        if (!same_tag(kept->tag, accesses[1]->tag)) kept->tag = (AliasTag){0};
        kept->flags &= accesses[1]->flags;
        replace_inst(accesses[1], kept);
    }
    move_inst(kept, builder->block, builder->before);
}

static void hoist_arms(Builder *builder, const Fork *fork, Inst **scratch) {
    for (;;) {
        Inst *accesses[2] = {first_access(&fork->arms[0]), first_access(&fork->arms[1])};
        for (uint32_t arm = 0; arm < 2; arm++) hoist_up_to(fork, arm, accesses[arm]);
        if (!accesses[0] && !accesses[1]) return;
        choose_accesses(accesses);
        hoist_accesses(builder, accesses, scratch);
    }
}

// The second test now also leads to the join whenever the first did.
static void join_tests(Builder *builder, const Fork *fork) {
    Block *head = fork->head, *test = fork->second_test;
    uint32_t arm = fork->arms[1].block == test, onward = succ(test, 0) == fork->join;
    Inst *conditions[2];
    conditions[arm] = arg(test->last, 0);
    conditions[!arm] = int_constant(builder->fn, conditions[arm]->type, onward);
    set_arg(test->last, 0, choose(builder, conditions[0], conditions[1]));
    set_chance(test, onward, head->succs.items[arm].probability * test->succs.items[onward].probability);
    test->last->source.surprise = MAX(test->last->source.surprise, head->last->source.surprise);
    keep_only_successor(builder->fn, head, arm);
    absorb_successor(builder->fn, head);
}

static bool is_short(const Block *block) {
    const Inst *inst = block->first;
    for (uint32_t i = 0; inst && i < LONGEST_ARM; i++) inst = inst->next;
    return !inst;
}

static void select_results(Builder *builder, const Fork *fork) {
    Function *fn = builder->fn;
    const Arm *arms = fork->arms;
    for_each_phi(phi, fork->join)
        set_arg(phi, arms[0].last_edge->index, choose(builder, value_from(fork, phi, 0), value_from(fork, phi, 1)));
    if (arms[1].block) remove_edge(fn, arms[1].block, 0);
    keep_only_successor(fn, fork->head, 0);
    // Joining the blocks at once lets an enclosing branch see a single arm.
    if (arms[0].block) absorb_successor(fn, fork->head);
    if (is_short(fork->join)) absorb_successor(fn, fork->head);
}

// Inner branches go first. Two tests that have become one may then be converted in their turn.
bool convert_branches(Function *fn, PassContext *context) {
    bool changed = false;
    Inst *scratch = NULL;
    require_frequencies(fn);
    for (uint32_t i = fn->blocks.count; i-- > 0;) {
        Fork fork;
        while (find_fork(fn, fn->blocks.items[i], &fork) && prefers_select(fn, &fork, context)) {
            changed = true;
            Builder builder = builder_before(fn, fork.head->last);
            hoist_arms(&builder, &fork, &scratch);
            (fork.second_test ? join_tests : select_results)(&builder, &fork);
            if (!fork.second_test) break;
        }
    }
    require_order(fn);
    return changed;
}
