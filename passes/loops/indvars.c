// Strength reduction of addresses. An address whose index grows by the same amount on each iteration is
// split into a start, computed before the loop, and a distance that is stepped by one addition:
//
//     loop:  load %a + sext(%i * %n + %j) * 8      =>      loop:  load %p;  %p += %n * 8
//
// Addresses with the same step share one distance. An index that an addressing mode can scale already is left alone.
// If the loop's counter is then needed only for its test, the test moves to the new variable.
#include "passes/loops/loops.h"

#include <stdlib.h>

enum { MOST_STRIDES = 6, MOST_ADDRESSES = 12 };
// Low, because little is lost on a short loop, and a guess at the chance of leaving makes long ones look short.
static const float FEWEST_TRIPS = 1.5F;

typedef struct {
    Inst *address;
    Affine index;
} Candidate;

typedef struct {
    const Loop *loop;
    Simplifier before; // builds in the preheader
    Candidate candidates[MOST_ADDRESSES];
    uint32_t count;
} Reducer;

// An addressing mode scales by up to 8, and a zero extension is free.
static bool is_free_index(const Inst *index) {
    if (index->op == OP_SHL && arg(index, 1)->op == OP_CONST && unsigned_value(arg(index, 1)) <= 3)
        index = arg(index, 0);
    if (index->op == OP_ZEXT) index = arg(index, 0);
    if (index->op == OP_ADD && arg(index, 1)->op == OP_CONST && (index->type == IR_I64 || index->use_count > 1))
        index = arg(index, 0);
    return index->op == OP_PHI;
}

static bool is_reducible(const Loop *loop, const Inst *inst) {
    return inst->op == OP_OFFSET && is_invariant(loop, arg(inst, 0)) && !is_invariant(loop, arg(inst, 1)) &&
           is_affine(loop, arg(inst, 1));
}

static bool find_candidates(Reducer *reducer) {
    const Loop *loop = reducer->loop;
    for_each(block, loop->blocks) {
        if ((*block)->loop != loop || (*block)->frequency < 0.3F * loop->header->frequency) continue;
        for_each_inst(inst, *block) {
            if (reducer->count == MOST_ADDRESSES || !is_reducible(loop, inst) || is_free_index(arg(inst, 1))) continue;
            reducer->candidates[reducer->count++].address = inst;
        }
    }
    return reducer->count;
}

// A new variable of the loop, whose next value is computed just before the latch's test.
static Induction add_variable(Reducer *reducer, Op op, Inst *start, Inst *step) {
    const Loop *loop = reducer->loop;
    Builder builder = builder_before(reducer->before.builder.fn, latch_of(loop)->last);
    Inst *phi = new_phi(builder.fn, loop->header, IR_I64), *next = build_binary(&builder, op, phi, step);
    set_arg(phi, entry_index(loop), start);
    set_arg(phi, !entry_index(loop), next);
    return (Induction){phi, start, step, next};
}

static bool same_step(const Inst *a, const Inst *b, unsigned depth) {
    if (a == b) return true;
    if (!a || !b || !depth || a->op != b->op || a->type != b->type || !op_has(a->op, IS_PURE)) return false;
    for (uint32_t i = 0; i < a->arg_count; i++)
        if (!same_step(arg(a, i), arg(b, i), depth - 1)) return false;
    return true;
}

// Rewrites all the addresses that have the first one's step. One alone becomes a pointer.
static Induction reduce_group(Reducer *reducer, Candidate *first) {
    Candidate *end = reducer->candidates + reducer->count;
    Simplifier *before = &reducer->before;
    Inst *step = first->index.step;
    uint32_t members = 0;
    for (const Candidate *each = first; each < end; each++)
        members += each->address && same_step(each->index.step, step, 3);
    Induction variable =
        members > 1 ? add_variable(reducer, OP_ADD, constant_like(before, step, 0), step) : (Induction){0};
    for (Candidate *each = first; each < end; each++) {
        if (!each->address || !same_step(each->index.step, step, 3)) continue;
        Inst *start = simplified_binary(before, OP_OFFSET, arg(each->address, 0), each->index.start),
             *old_index = arg(each->address, 1);
        if (members > 1) {
            rewrite(each->address, OP_OFFSET, start, variable.phi);
        } else {
            variable = add_variable(reducer, OP_OFFSET, start, step);
            replace_inst(each->address, variable.phi);
        }
        delete_if_dead(old_index);
        each->address = NULL;
    }
    return variable;
}

static bool is_immediate_step(const Inst *step) {
    return step->op == OP_CONST && step->integer && fits_int32(step->integer);
}

// The new variable is at `start + step * trips` exactly when the counter's test fails. With a 32-bit
// counter that cannot wrap, and a small constant step, it is not there any earlier.
static void replace_exit_test(Reducer *reducer, const Induction *variable) {
    Counter counter;
    if (!find_counter(reducer->loop, &counter) || !is_countable(&counter) || counter.tested != counter.variable.next)
        return;
    Inst *branch = latch_of(reducer->loop)->last;
    bool is_only_counted = counter.variable.phi->use_count == 1 && counter.variable.next->use_count == 2 &&
                           (arg(branch, 0) == counter.tested || arg(branch, 0)->use_count == 1);
    bool is_exact = counter.variable.next->flags & INST_NO_WRAP && !is_unsigned_compare(counter.op) &&
                    counter.tested->type == IR_I32;
    // Longer steps may miss the bound of a `!=`, in a loop that is meant to end in another way.
    bool may_miss = counter.op == OP_NE && llabs(counter.variable.step->integer) != 1;
    if (!is_only_counted || !is_exact || may_miss || !is_immediate_step(variable->step)) return;
    Simplifier *before = &reducer->before;
    Inst *end = value_after(before, variable, build_wide_trip_count(before, &counter));
    Builder builder = builder_before(before->builder.fn, branch);
    set_arg(branch, 0, build_binary(&builder, counter.round ? OP_EQ : OP_NE, variable->next, end));
}

static bool reduce_loop(Function *fn, const Loop *loop) {
    Reducer reducer = {.loop = loop, .before = {.builder = builder_before(fn, preheader_of(loop)->last)}};
    if (expected_trips(loop) < FEWEST_TRIPS || !find_candidates(&reducer)) return false;
    for (uint32_t i = 0; i < reducer.count; i++)
        reducer.candidates[i].index = build_affine(&reducer.before, loop, arg(reducer.candidates[i].address, 1));
    Induction simplest = {0};
    for (uint32_t i = 0, strides = 0; i < reducer.count && strides < MOST_STRIDES; i++) {
        if (!reducer.candidates[i].address || !reducer.candidates[i].index.step) continue;
        Induction variable = reduce_group(&reducer, &reducer.candidates[i]);
        if (!simplest.phi || is_immediate_step(variable.step)) simplest = variable;
        strides++;
    }
    if (simplest.phi) replace_exit_test(&reducer, &simplest);
    return true;
}

bool reduce_addresses(Function *fn, PassContext *context) {
    (void)context;
    bool changed = false;
    for_each(loop, fn->loops)
        if (is_innermost(*loop)) changed |= reduce_loop(fn, *loop);
    return changed;
}
