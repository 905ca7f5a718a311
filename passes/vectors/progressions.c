// Values that grow by the same amount on every iteration, and from them the number of iterations.
//
//     &a[2 * i + 1], for ints      =>      a + 4 + 8 * iteration
//
// Sums and products are progressions in as many bits as they have, whatever wraps round. But an index is extended to
// 64 bits, and `(unsigned char)i` is a progression there only until it passes 255. Where the program does not promise
// that, it becomes a premise, which is tested before the loop. So counters of any type will do.
//
// Constants are kept apart, and equal terms are built once. So two addresses that differ by a constant have one base.
#include "passes/vectors/plan.h"

#include <stdlib.h>

enum { DEEPEST = 16 };

// ---- Induction variables

// Whether the value is the phi, in as many bits as that has.
static bool is_resized(const Inst *value, const Inst *phi) {
    while ((is_extension(value) || value->op == OP_TRUNC) && !ir_is_wider(phi->type, value->type))
        value = arg(value, 0);
    return value == phi;
}

static void find_step(const Plan *plan, Carried *carried) {
    const Inst *next = carried->next->op == OP_TRUNC ? arg(carried->next, 0) : carried->next;
    for (uint32_t side = 0; side < (next->op == OP_ADD ? 2U : next->op == OP_OFFSET); side++) {
        if (!is_resized(arg(next, side), carried->phi) || !is_fixed(plan, arg(next, !side))) continue;
        carried->step = arg(next, !side);
        carried->cannot_wrap = next == carried->next && next->flags & INST_NO_WRAP && arg(next, side) == carried->phi;
    }
}

// ---- Arithmetic on progressions

static Inst *long_constant(const Plan *plan, int64_t value) { return int_constant(plan->fn, IR_I64, value); }

static Inst *term(Plan *plan, Op op, Inst *left, Inst *right) {
    if (op == OP_OFFSET && left->op == OP_CONST) op = OP_ADD;
    if (op == OP_MUL && is_constant(left, 0)) return left;
    if (op != OP_MUL && op != OP_AND && is_constant(right, 0)) return left;
    uint64_t *place = map_place(plan->arena, &plan->terms, pair_key(left->id << 8 | op, right->id));
    if (!*place) *place = (uintptr_t)simplified_binary(&plan->setup, op, left, right);
    return (Inst *)(uintptr_t)*place;
}

static Progression fixed_progression(Plan *plan, Inst *value, bool is_signed) {
    Progression fixed = {long_constant(plan, 0), value->op == OP_CONST ? value->integer : 0, {0}};
    for (LoopLevel level = 0; level < LEVEL_COUNT; level++) fixed.steps[level] = fixed.base;
    if (value->op == OP_GLOBAL) fixed.base = global_address(plan->fn, value->symbol, 0), fixed.offset = value->offset;
    if (value->op == OP_CONST || value->op == OP_GLOBAL) return fixed;
    uint64_t *place = map_place(plan->arena, &plan->terms, pair_key(value->id << 8 | OP_SEXT, is_signed));
    if (!*place) *place = (uintptr_t)simplified_resize(&plan->setup, IR_I64, value, is_signed);
    fixed.base = (Inst *)(uintptr_t)*place;
    return fixed;
}

Inst *inner_step(const Progression *progression) {
    Inst *only = progression->steps[DEEPEST_LEVEL];
    for (LoopLevel level = OWN_LOOP + 1; level < DEEPEST_LEVEL; level++) {
        if (is_constant(progression->steps[level], 0)) continue;
        if (!is_constant(only, 0)) return NULL;
        only = progression->steps[level];
    }
    return only;
}

static bool is_still(Progression progression) {
    return is_constant(progression.steps[OWN_LOOP], 0) && !moves_inside(&progression);
}

static Inst *start_of(Plan *plan, Progression progression) {
    return term(plan, OP_ADD, progression.base, long_constant(plan, progression.offset));
}

static Progression sum_of(Plan *plan, Op op, Progression a, Progression b) {
    a.base = term(plan, op, a.base, b.base);
    a.offset = op == OP_SUB ? wrapping_subtract(a.offset, b.offset) : wrapping_add(a.offset, b.offset);
    for (LoopLevel level = 0; level < LEVEL_COUNT; level++)
        a.steps[level] = term(plan, op == OP_SUB ? OP_SUB : OP_ADD, a.steps[level], b.steps[level]);
    return a;
}

static Progression product_of(Plan *plan, Progression a, Inst *factor) {
    if (factor->op != OP_CONST) a.base = start_of(plan, a);
    a.offset = factor->op == OP_CONST ? wrapping_multiply(a.offset, factor->integer) : 0;
    a.base = term(plan, OP_MUL, a.base, factor);
    for (LoopLevel level = 0; level < LEVEL_COUNT; level++) a.steps[level] = term(plan, OP_MUL, a.steps[level], factor);
    return a;
}

// ---- Following a value

// How the 64 bits of a progression stand to a narrower value. Unless it is exact, only the value's own bits count, and
// the sign is a guess at what will suit.
typedef struct {
    bool is_exact, is_signed;
} Reading;

static bool follow(Plan *plan, Inst *value, Reading reading, unsigned depth, Progression *result);

static bool follow_induction(Plan *plan, const Carried *carried, Reading reading, unsigned depth, Progression *result) {
    if (!carried->step || !follow(plan, carried->start, reading, depth, result)) return false;
    result->steps[carried->level] = start_of(plan, fixed_progression(plan, carried->step, true));
    return true;
}

static bool follow_operation(Plan *plan, Inst *value, Reading reading, unsigned depth, Progression *result) {
    Op op = value->op;
    if (carried_by(plan, value)) return follow_induction(plan, carried_by(plan, value), reading, depth, result);
    if (is_extension(value)) return follow(plan, arg(value, 0), (Reading){true, extends_sign(value)}, depth, result);
    if (op == OP_TRUNC) return follow(plan, arg(value, 0), reading, depth, result);
    if (op == OP_OR && !(possible_ones(arg(value, 0)) & possible_ones(arg(value, 1)))) op = OP_ADD;
    bool is_linear = op == OP_ADD || op == OP_SUB || op == OP_OFFSET || op == OP_MUL || op == OP_NEG || op == OP_NOT ||
                     (op == OP_SHL && arg(value, 1)->op == OP_CONST);
    Progression a, b;
    if (!is_linear || !follow(plan, arg(value, 0), reading, depth, &a)) return false;
    if (op == OP_NEG || op == OP_NOT || op == OP_SHL) {
        uint64_t factor =
            op == OP_SHL ? UINT64_C(1) << (arg(value, 1)->integer & (ir_bits(value->type) - 1)) : UINT64_MAX;
        *result = product_of(plan, a, long_constant(plan, (int64_t)factor));
        result->offset = wrapping_subtract(result->offset, op == OP_NOT);
        return true;
    }
    if (!follow(plan, arg(value, 1), reading, depth, &b)) return false;
    if (op == OP_MUL && !is_still(b)) SWAP(a, b);
    if (op == OP_MUL && !is_still(b)) return false;
    *result = op == OP_MUL ? product_of(plan, a, start_of(plan, b)) : sum_of(plan, op, a, b);
    return true;
}

// Whether the operation gives the number that it would with unlimited bits, if its operands are read as signed.
static bool is_unwrapped(const Plan *plan, const Inst *value) {
    if (carried_by(plan, value)) return carried_by(plan, value)->cannot_wrap;
    return value->flags & INST_NO_WRAP || is_extension(value) || value->op == OP_NOT || value->op == OP_OR;
}

static bool work_out(Plan *plan, Inst *value, Reading reading, unsigned depth, Progression *result) {
    bool needs_premise = reading.is_exact && !(reading.is_signed ? is_unwrapped(plan, value) : value->op == OP_ZEXT);
    if (is_fixed(plan, value)) {
        if (!needs_premise && value->block && depth && follow_operation(plan, value, reading, depth - 1, result))
            return true;
        *result = fixed_progression(plan, value, reading.is_signed);
        if (value->op == OP_CONST && reading.is_exact && !reading.is_signed)
            result->offset = (int64_t)unsigned_value(value);
        return true;
    }
    reading.is_exact &= !needs_premise;
    if (!depth || !follow_operation(plan, value, reading, depth - 1, result)) return false;
    if (!needs_premise) return true;
    uint64_t low_bits = (uint64_t)result->offset & low_mask(ir_bits(value->type));
    if (is_constant(result->base, 0))
        result->offset = reading.is_signed ? sign_extend(low_bits, ir_bits(value->type)) : (int64_t)low_bits;
    vec_push(plan->arena, &plan->premises, (Premise){*result, value->type, reading.is_signed});
    return true;
}

static bool follow(Plan *plan, Inst *value, Reading reading, unsigned depth, Progression *result) {
    if (value->type == IR_I64) reading = (Reading){false, true};
    uint64_t key = pair_key(value->id, 2U * reading.is_exact + reading.is_signed);
    if (!map_get(&plan->progression_places, key)) {
        if (!work_out(plan, value, reading, depth, result)) result->base = NULL;
        vec_push(plan->arena, &plan->progressions, *result);
        map_put(plan->arena, &plan->progression_places, key, plan->progressions.count);
    }
    *result = plan->progressions.items[map_get(&plan->progression_places, key) - 1];
    return result->base;
}

bool find_progression(Plan *plan, Inst *value, Progression *progression) {
    *progression = (Progression){0};
    return ir_is_integer(value->type) && follow(plan, value, (Reading){false, true}, DEEPEST, progression);
}

Inst *progression_at(Simplifier *simplifier, Progression progression, Inst *iteration) {
    Inst *distance = simplified_binary(simplifier, OP_MUL, iteration, progression.steps[OWN_LOOP]);
    distance = simplified_immediate(simplifier, OP_ADD, distance, progression.offset);
    return simplified_binary(simplifier, progression.base->op == OP_CONST ? OP_ADD : OP_OFFSET, progression.base,
                             distance);
}

// ---- Bounds

static Inst *last_iteration(Plan *plan, LoopLevel level) {
    return term(plan, OP_ADD, plan->trips[level], long_constant(plan, -1));
}

void bound_progression(Plan *plan, Progression progression, Inst **least, Inst **greatest) {
    *least = *greatest = start_of(plan, progression);
    for (LoopLevel level = 0; level < LEVEL_COUNT; level++) {
        Inst *step = progression.steps[level];
        if (is_constant(step, 0)) continue;
        Inst *whole = term(plan, OP_MUL, last_iteration(plan, level), step);
        Inst *fall = term(plan, OP_AND, whole, term(plan, OP_SAR, step, long_constant(plan, 63)));
        *least = term(plan, OP_ADD, *least, fall);
        *greatest = term(plan, OP_ADD, *greatest, term(plan, OP_SUB, whole, fall));
    }
}

// The values lie between the first and the last, provided that those were worked out without overflow.
static void test_premise(Plan *plan, Premise premise) {
    const int64_t longest_step = INT64_C(1) << 29, most_trips = INT64_C(1) << 32;
    Simplifier *setup = &plan->setup;
    for (LoopLevel level = 0; level < LEVEL_COUNT; level++) {
        Inst *step = premise.progression.steps[level];
        if (is_constant(step, 0) || is_constant(step, 1) || is_constant(step, -1)) continue;
        assume(plan, simplified_immediate(setup, OP_ULE, simplified_immediate(setup, OP_ADD, step, longest_step),
                                          2 * longest_step));
    }
    Inst *ends[2];
    bound_progression(plan, premise.progression, &ends[0], &ends[1]);
    int64_t bias = premise.is_signed ? INT64_C(1) << (ir_bits(premise.type) - 1) : 0;
    for (uint32_t i = 0; i < 2; i++)
        assume(plan, simplified_immediate(setup, OP_ULE, simplified_immediate(setup, OP_ADD, ends[i], bias),
                                          (int64_t)low_mask(ir_bits(premise.type))));
    for (LoopLevel level = 0; level < LEVEL_COUNT; level++)
        if (!is_constant(premise.progression.steps[level], 0))
            assume(plan, simplified_immediate(setup, OP_ULE, plan->trips[level], most_trips));
}

void test_premises(Plan *plan) {
    for_each(premise, plan->premises) test_premise(plan, *premise);
}

// ---- Counting

// The loop goes round while `tested op bound`, and `tested` starts at `first`.
typedef struct {
    Op op;
    Inst *first, *bound;
    int64_t step;
} Limit;

static bool find_limit(Plan *plan, LoopLevel level, Limit *limit) {
    const Inst *test = plan->goes_round[level];
    if (!is_int_compare(test->op) || test->op == OP_EQ) return false;
    Progression tested, bound;
    uint32_t side = is_fixed(plan, arg(test, 0));
    if (!find_progression(plan, arg(test, side), &tested) || !is_fixed(plan, arg(test, !side))) return false;
    const Inst *step = tested.steps[level];
    if (step->op != OP_CONST || !step->integer || !fits_int32(step->integer)) return false;
    for (LoopLevel other = 0; other < LEVEL_COUNT; other++)
        if (other != level && !is_constant(tested.steps[other], 0)) return false;
    *limit = (Limit){side ? swapped_compare(test->op) : test->op, NULL, arg(test, !side), step->integer};
    IrType type = limit->bound->type;
    if (!fits_type(limit->step, type)) return false;
    limit->first = simplified_resize(&plan->setup, type, start_of(plan, tested), false);
    // From p to p + 100 is as far as from 0 to 100, unless the sum wraps round, as no address does.
    if (limit->bound->op == OP_OFFSET && find_progression(plan, limit->bound, &bound) && bound.base == tested.base) {
        limit->first = long_constant(plan, tested.offset);
        limit->bound = long_constant(plan, bound.offset);
        limit->op = comparisons[limit->op].as_signed;
    }
    return limit->op == OP_NE || compare_integers(limit->op, 0, 1) == (limit->step > 0);
}

// There is an iteration for each value that passes the test, counting from the one before the first. A variable that
// steps over its bound and wraps round would go on for longer, so the test must be seen to fail in the end.
static Inst *count_trips(Plan *plan, const Loop *loop, Limit limit) {
    Simplifier *setup = &plan->setup;
    Inst *start = limit.op == OP_NE ? limit.first : simplified_immediate(setup, OP_ADD, limit.first, -limit.step);
    if (limit.op != OP_NE) assume(plan, simplified_binary(setup, limit.op, start, limit.bound));
    Inst *distance = limit.step > 0 ? simplified_binary(setup, OP_SUB, limit.bound, start)
                                    : simplified_binary(setup, OP_SUB, start, limit.bound);
    bool is_strict = limit.op != OP_NE && !compare_integers(limit.op, 0, 0);
    distance = simplified_immediate(setup, OP_ADD, simplified_resize(setup, IR_I64, distance, false), -is_strict);
    Inst *last = simplified_immediate(setup, OP_UDIV, distance, llabs(limit.step));
    Counter counter;
    bool is_exact = llabs(limit.step) == 1 && (is_strict || limit.op == OP_NE);
    if (!is_exact && !(loop == plan->loop && find_counter(loop, &counter) && counts_exactly(&counter))) {
        Inst *whole =
            simplified_resize(setup, start->type, simplified_immediate(setup, OP_MUL, last, limit.step), false);
        Inst *final = simplified_binary(setup, OP_ADD, limit.first, whole);
        assume(plan, simplified_binary(setup, negated_compare(limit.op), final, limit.bound));
    }
    return simplified_immediate(setup, OP_ADD, last, 1);
}

// In `for (i = 1; i + 1 < n; i++)`, the i + 1 of one iteration becomes the i of the next. Such a phi is one step behind
// a progression, provided that it starts so.
static void find_lagging_step(Plan *plan, Carried *carried) {
    Progression ahead;
    if (carried->step || carried->level != OWN_LOOP) return;
    if (find_progression(plan, carried->next, &ahead) && !moves_inside(&ahead) && !is_still(ahead)) {
        Simplifier *setup = &plan->setup;
        carried->step = simplified_resize(setup, carried->phi->type, ahead.steps[OWN_LOOP], false);
        Inst *second = simplified_resize(setup, carried->phi->type, start_of(plan, ahead), false);
        assume(plan, simplified_binary(setup, OP_EQ, simplified_binary(setup, OP_SUB, second, carried->step),
                                       carried->start));
    }
    plan->progression_places = (Map){0}; // what has failed for want of this step may succeed now
}

void count_iterations(Plan *plan) {
    for_each(carried, plan->carried) find_step(plan, carried);
    for_each(carried, plan->carried) find_lagging_step(plan, carried);
    for (LoopLevel level = 0; level <= plan->depth && !plan->has_failed; level++) {
        Limit limit;
        if (find_limit(plan, level, &limit))
            plan->trips[level] = count_trips(plan, plan->nest[level], limit);
        else
            plan->has_failed = true;
    }
}
