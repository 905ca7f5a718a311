// Loop vectorization: several iterations of a counted loop at once.
//
//     for (i = 0; i < n; i++)         for (i = 0; i + 8 <= n; i += 8)
//         a[i] += k * b[i];     =>        a[i..i+7] += k * b[i..i+7];      then the old loop, for the rest
//
// There are three steps. The plan (plan.h) settles what is legal. A decision (vectorize_decision.c) chooses whether to
// go ahead, and in which shapes. Last, stages.c carries the plan out.
//
// A loop that holds another is tried first. Its lanes go through the inner loop together, which suits a nest that runs
// down the columns of a matrix, and leaves the order of each sum as it was:
//
//     for (j...) { s = 0;  for (k...) s += a[k] * b[k][j];  c[j] = s; }          s, b[k][j] and c[j] become vectors
#include "passes/vectors/widen.h"

// The largest loop that is planned for, at -O2 and at -O3; and the most tests for overlap that may precede one.
enum { MOST_INSTS = 100, MOST_INSTS_IF_BOLD = 1000, MOST_TESTS = 40 };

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
    return !plan->has_failed && count_overlap_tests(plan) <= MOST_TESTS;
}

// One stage, with four copies of a small body or two of a larger one.
static uint32_t choose_jam(const Plan *plan, Shape *shapes) {
    enum { SMALL = 24, LARGEST = 48 };
    uint32_t size = blocks_cost(plan->nest[1]->blocks);
    shapes[0] = (Shape){1, size <= SMALL ? 4 : 2, false};
    return size <= LARGEST && can_jam(plan);
}

// ---- The pass

// A latch that is expected to leave belongs to a loop that only finishes what a vector loop has left.
static bool is_worth_planning(const Function *fn, const Loop *loop, bool is_bold) {
    const Block *latch = latch_of(loop);
    if (latch->last->op != OP_BR || latch->last->source.expected == (succ(latch, 0) == loop->header ? -1 : 1))
        return false;
    if (is_bold) return loop->header->frequency >= COLD_RUNS_PER_CALL / 10;
    if (expected_trips(loop) < 3 || preheader_of(loop)->frequency < COLD_RUNS_PER_CALL) return false;
    return is_innermost(loop) || share_of_time(fn, loop->header->frequency * (double)blocks_cost(loop->blocks)) > 0.01F;
}

// The loop is `depth` levels out from the innermost.
static bool vectorize(Function *fn, const Loop *innermost, LoopLevel depth, bool is_for_jam, PassContext *context) {
    bool is_bold = context->options->level == LEVEL_O3;
    const Loop *loop = innermost;
    for (LoopLevel level = 0; level < depth; level++) loop = loop->parent;
    if (!is_plain_loop(fn, loop, is_bold ? MOST_INSTS_IF_BOLD : MOST_INSTS) || !is_worth_planning(fn, loop, is_bold))
        return false;
    Plan plan = {.fn = fn,
                 .arena = &context->scratch,
                 .aliases = aliases_of(fn, context),
                 .loop = loop,
                 .depth = depth,
                 .is_for_jam = is_for_jam};
    for (LoopLevel level = depth + 1; level-- > 0; innermost = innermost->parent) plan.nest[level] = innermost;
    uint32_t old_blocks = fn->blocks.count, analyses = fn->valid_analyses;
    Shape shapes[MOST_STAGES];
    uint32_t count = !make_plan(&plan) ? 0
                     : is_for_jam      ? choose_jam(&plan, shapes)
                                       : choose_shapes(&plan, context->options, shapes);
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
