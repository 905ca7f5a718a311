// Loop vectorization: several iterations of a counted loop at once.
//
//     for (i = 0; i < n; i++)         for (i = 0; i + 8 <= n; i += 8)
//         a[i] += k * b[i];     =>        a[i..i+7] += k * b[i..i+7];      then the old loop, for the rest
//
// There are three steps. The plan (plan.h) settles what is legal. This file then chooses whether to go ahead, and in
// which shapes; it learns the cost of one by having it built and thrown away. Last, stages.c carries the plan out.
//
// A loop that holds another is tried first. Its lanes go through the inner loop together, which suits a nest that runs
// down the columns of a matrix, and leaves the order of each sum as it was:
//
//     for (j...) { s = 0;  for (k...) s += a[k] * b[k][j];  c[j] = s; }          s, b[k][j] and c[j] become vectors
#include "passes/vectors/widen.h"

#include <math.h>
#include <stdlib.h>

// What a level is prepared to spend.
typedef struct {
    uint32_t most_insts, most_tests;
    uint32_t most_stages;
    float least_gain; // the factor by which the estimated cost must fall
} Budget;

static const Budget THRIFTY = {100, 6, 1, 1.6F}, BOLD = {1000, 40, 4, 1.2F};

// ---- The plan

// The old loop computes whatever is neither a reduction's result nor a progression.
static void plan_results(Plan *plan) {
    for_each(result, plan->results) {
        Progression progression;
        if (is_fixed(plan, result->copy) || carrier_of_next(plan, result->copy)) continue;
        plan->leaves_an_iteration |= !find_progression(plan, result->copy, &progression) || moves_inside(&progression);
    }
}

static bool make_plan(Plan *plan) {
    static void (*const steps[])(Plan *) = {flatten_loop,      count_iterations, find_vector_idioms, find_reductions,
                                            classify_accesses, find_hazards,     pack_groups,        plan_results};
    for (size_t i = 0; i < COUNT_OF(steps) && !plan->has_failed; i++) steps[i](plan);
    return !plan->has_failed;
}

// ---- The choice

// The sizes of the elements that the loop works on, and the fewest lanes that it can have.
typedef struct {
    uint32_t narrowest, widest, fewest_lanes, slow_reductions, reductions;
    uint32_t scattered;  // the stores that go lane by lane
    uint32_t invariants; // the floating operands that are
} Census;

// A vector of floats must be full, since whatever lay in its spare lanes could raise an exception. So must that of a
// reduction.
static Census take_census(const Plan *plan) {
    Census census = {.narrowest = sizeof(int64_t), .widest = 1, .fewest_lanes = 2};
    for_each_inst_of_plan(inst, plan) {
        if (inst->type == IR_F32) census.fewest_lanes = 4;
        for_each_arg(value, inst) census.invariants += ir_is_float(value->type) && is_fixed(plan, value);
        if (ir_is_float(inst->type)) census.widest = MAX(census.widest, ir_size(inst->type));
    }
    for_each(access, plan->accesses) {
        if (!access->step) continue;
        census.scattered += is_store(access) && access->kind == ACCESS_STRIDED;
        census.narrowest = MIN(census.narrowest, ir_size(access->type));
        census.widest = MAX(census.widest, ir_size(access->type));
    }
    for_each(carried, plan->carried) {
        if (!carried->term) continue;
        census.reductions++;
        census.slow_reductions += ir_is_float(carried->term->type);
        census.narrowest = MIN(census.narrowest, ir_size(carried->term->type));
        census.fewest_lanes = MAX(census.fewest_lanes, NARROW_BYTES / ir_size(carried->term->type));
    }
    census.widest = MAX(census.widest, census.narrowest);
    return census;
}

// The inner loop of a nest is better left to itself, unless the lanes find their elements side by side and it does not,
// or it carries a value round.
static bool suits_outer_loop(const Plan *plan) {
    enum { BETTER_UNROLLED = 7 };
    const Inst *trips = plan->trips[plan->depth];
    if (trips->op == OP_CONST && trips->integer <= BETTER_UNROLLED) return false;
    bool gains = false;
    for_each(carried, plan->carried) gains |= carried->level == plan->depth && !carried->step;
    for_each(access, plan->accesses) {
        if (region_of(plan, access->inst) != plan->depth || access->kind == ACCESS_UNIFORM) continue;
        const Inst *row = access->address.steps[plan->depth];
        if (access->kind != ACCESS_CONSECUTIVE && !(access->kind == ACCESS_GROUPED && is_constant(row, 0)))
            return false;
        gains |= row->op != OP_CONST || llabs(row->integer) > 4 * llabs(access->step);
    }
    return gains;
}

typedef struct {
    Shape shape;
    float cost;
} Candidate;

static Candidate best_with_lanes(Plan *plan, uint32_t lanes) {
    Candidate best = {{lanes, 1, false}, cost_in_shape(plan, (Shape){lanes, 1, false})};
    float packed = plan->tuples.count ? cost_in_shape(plan, (Shape){lanes, 1, true}) : INFINITY;
    return packed < best.cost ? (Candidate){{lanes, 1, true}, packed} : best;
}

// More lanes must be clearly cheaper, since they take more registers and leave more iterations over.
static Candidate best_candidate(Plan *plan, const Census *census, uint32_t most_lanes) {
    uint32_t bytes = widest_vector(plan->fn),
             lanes = MAX(MIN(bytes / census->widest, most_lanes), census->fewest_lanes);
    Candidate best = {.cost = INFINITY};
    for (; lanes <= MIN(most_lanes, MAX(bytes / census->narrowest, census->fewest_lanes)); lanes *= 2) {
        Candidate next = best_with_lanes(plan, lanes);
        if (next.cost < 0.9F * best.cost) best = next;
    }
    return best;
}

// Copies of the body hide the latency of a floating reduction, and the loop's own test. A nest gets more lanes instead,
// and so does a filter with more weights than there are registers, which then loads each for two vectors.
static Shape first_shape(const Plan *plan, const Census *census, Candidate best, uint32_t most_lanes,
                         uint32_t most_span) {
    enum { SMALL_BODY = 32, ENOUGH_ACCUMULATORS = 4, MOST_COPIES = 4, INNER_WORK = 1200, REGISTERS = 14 };
    Shape shape = best.shape;
    if (!plan->depth && census->invariants > REGISTERS &&
        (float)census->invariants * 4 > best.cost * (float)shape.lanes && 2 * shape.lanes <= most_lanes)
        return (Shape){2 * shape.lanes, 1, shape.is_packed};
    if (!plan->depth && census->invariants > REGISTERS / 2) return shape; // copies would push those into memory
    float body = best.cost * (float)shape.lanes;
    uint32_t accumulators = census->slow_reductions * MAX(shape.lanes * census->widest / widest_vector(plan->fn), 1);
    for (uint32_t factor = 2; shape.lanes * shape.copies * 2 <= most_span; factor *= 2) {
        bool is_waiting =
            accumulators && accumulators * factor <= ENOUGH_ACCUMULATORS && body * (float)factor <= 4 * SMALL_BODY;
        if (plan->depth && shape.lanes * 2 <= most_lanes && body * (float)factor <= INNER_WORK)
            shape.lanes *= 2;
        else if (!plan->depth && factor <= MOST_COPIES && (is_waiting || body * (float)factor <= SMALL_BODY))
            shape.copies *= 2;
        else
            break;
    }
    return shape;
}

// Returns how many stages there should be; 0 to leave the loop alone. A loop of a few iterations that are known is
// better unrolled, after which the loop round it may be vectorized.
static uint32_t choose_shapes(Plan *plan, const Budget *budget, Shape *shapes) {
    Census census = take_census(plan);
    const Inst *trips = plan->trips[OWN_LOOP];
    bool is_known = trips->op == OP_CONST && unsigned_value(trips) < INT32_MAX;
    uint32_t most_span = is_known ? (uint32_t)trips->integer - plan->leaves_an_iteration : INT32_MAX;
    if (most_span < 2 || count_overlap_tests(plan) > budget->most_tests || (plan->depth && !suits_outer_loop(plan)))
        return 0;
    uint32_t most_lanes = MIN(MIN(plan->most_lanes, widest_vector(plan->fn)), 1U << floor_log2(most_span));
    // Left alone, the stores to a large struct may yet be packed, so then the old loop is cheaper than it looks.
    float limit = scalar_cost(plan) / budget->least_gain / (census.scattered >= 4 ? 2 : 1);
    Candidate best = best_candidate(plan, &census, most_lanes);
    if (best.cost > limit) return 0;
    bool is_short = most_span < 2 * best.shape.lanes && most_span < 12;
    if (is_short && (trips->integer % best.shape.lanes || (census.reductions && plan->loop->parent))) return 0;

    uint32_t count = 0;
    if (budget->most_stages > 1) shapes[0] = first_shape(plan, &census, best, most_lanes, most_span);
    count += budget->most_stages > 1 && shapes[0].lanes * shapes[0].copies > best.shape.lanes;
    if (count && shapes[0].lanes >= 8 * best.shape.lanes) shapes[count++] = (Shape){4 * best.shape.lanes, 1, false};
    shapes[count++] = best.shape;
    for (uint32_t lanes = best.shape.lanes / 2; lanes >= MAX(census.fewest_lanes, 4) && count < budget->most_stages;
         lanes /= 2) {
        Candidate rest = best_with_lanes(plan, lanes);
        if (rest.cost > limit) break;
        shapes[count++] = rest.shape;
    }
    return count;
}

// One stage, with four copies of a small body or two of a larger one.
static uint32_t choose_jam(const Plan *plan, Shape *shapes) {
    enum { SMALL = 24, LARGEST = 48 };
    uint32_t size = blocks_cost(plan->nest[1]->blocks);
    shapes[0] = (Shape){1, size <= SMALL ? 4 : 2, false};
    return size <= LARGEST && can_jam(plan) && count_overlap_tests(plan) <= BOLD.most_tests;
}

// ---- The pass

// A latch that is expected to leave belongs to a loop that only finishes what a vector loop has left.
static bool is_worth_planning(const Function *fn, const Loop *loop, bool is_bold) {
    const Block *latch = latch_of(loop);
    if (latch->last->op != OP_BR || latch->last->source.expected == (succ(latch, 0) == loop->header ? -1 : 1))
        return false;
    if (is_bold && !loop->header->counted_frequency) return loop->header->frequency >= COLD_RUNS_PER_CALL / 10;
    if (expected_trips(loop) < 3 || preheader_of(loop)->frequency < COLD_RUNS_PER_CALL) return false;
    return is_bold || is_innermost(loop) ||
           share_of_time(fn, loop->header->frequency * (double)blocks_cost(loop->blocks)) > 0.01F;
}

// The loop is `depth` levels out from the innermost.
static bool vectorize(Function *fn, const Loop *innermost, LoopLevel depth, bool is_for_jam, PassContext *context) {
    const Budget *budget = context->options->level == LEVEL_O3 ? &BOLD : &THRIFTY;
    const Loop *loop = innermost;
    for (LoopLevel level = 0; level < depth; level++) loop = loop->parent;
    if (!is_plain_loop(fn, loop, budget->most_insts) || !is_worth_planning(fn, loop, budget == &BOLD)) return false;
    Plan plan = {.fn = fn,
                 .arena = &context->scratch,
                 .aliases = aliases_of(fn, context),
                 .loop = loop,
                 .depth = depth,
                 .is_for_jam = is_for_jam};
    for (LoopLevel level = depth + 1; level-- > 0; innermost = innermost->parent) plan.nest[level] = innermost;
    uint32_t old_blocks = fn->blocks.count, analyses = fn->valid_analyses;
    Shape shapes[4];
    uint32_t count = !make_plan(&plan) ? 0
                     : is_for_jam      ? choose_jam(&plan, shapes)
                                       : choose_shapes(&plan, budget, shapes);
    if (count) carry_out_plan(&plan, shapes, count);
    if (!count || plan.has_failed) {
        discard_blocks(fn, old_blocks);
        fn->valid_analyses = analyses;
        return false;
    }
    for_each(result, plan.results)
        if (result->original->type == IR_I64) context->aliases.objects = NULL; // it has not seen the pointer's new phi
    return true;
}

// How many of the loops round an innermost one hold no other.
static LoopLevel depth_of_nest(const Loop *innermost) {
    LoopLevel depth = 0;
    for (const Loop *outer = innermost->parent; outer && depth < DEEPEST_LEVEL; outer = outer->parent, depth++)
        if (outer->index - outer->last_inner != depth + 1) break;
    return depth;
}

static bool jam_nests(Function *fn, PassContext *context) {
    bool changed = false;
    for_each_pointer(loop, fn->loops)
        changed |= is_innermost(loop) && depth_of_nest(loop) && vectorize(fn, loop, 1, true, context);
    if (changed) canonicalize_loops(fn), context->aliases.objects = NULL;
    return changed;
}

static bool vectorize_nest(Function *fn, const Loop *innermost, PassContext *context) {
    for (LoopLevel depth = 1; depth <= depth_of_nest(innermost); depth++)
        if (vectorize(fn, innermost, depth, false, context)) return true;
    return vectorize(fn, innermost, 0, false, context);
}

bool vectorize_loops(Function *fn, PassContext *context) {
    bool changed = context->options->level == LEVEL_O3 && jam_nests(fn, context);
    for_each_pointer(loop, fn->loops) changed |= is_innermost(loop) && vectorize_nest(fn, loop, context);
    return changed;
}
