// Dependences through memory. The vector loop does one access for several iterations before it does the next for any.
// That is right for the first of these loops, but for the second only with up to three lanes:
//
//     a[i] = a[i + 3];             a[i + 3] = a[i];             b[i] = a[i];
//
// For the third it depends on b - a, which is tested before the loop. Arrays that are swept by different steps must be
// wholly apart. One test serves all the accesses of two streams.
#include "passes/vectors/plan.h"

#include <stdlib.h>

enum { MOST_HAZARDS = 1024 };

static bool are_both_inner(const Plan *plan, Hazard hazard) {
    return is_in_inner_loop(plan, hazard.first->inst) && is_in_inner_loop(plan, hazard.second->inst);
}

// The vector loop does `first` of an iteration before `second` of one that is `lead` iterations earlier. These are the
// leads for which the source does them the other way round. An inner loop mixes their order altogether.
typedef struct {
    int64_t least, greatest;
} Leads;

static Leads leads_of(const Plan *plan, Hazard hazard, uint32_t lanes) {
    bool is_mixed = are_both_inner(plan, hazard);
    return (Leads){is_mixed ? 1 - (int64_t)lanes : hazard.first <= hazard.second, lanes - 1};
}

static bool is_moved_out(const Access *access) {
    return access->kind == ACCESS_HOISTED || access->kind == ACCESS_DEFERRED;
}

// Whether they keep their distance, from one iteration to the next.
static bool move_together(Hazard hazard) {
    const Access *a = hazard.first, *b = hazard.second;
    return a->step == b->step && a->step != INT64_MIN && !moves_inside(&a->address) && !moves_inside(&b->address);
}

// ---- Within a stream

// An inner loop repeats each access at every multiple of its step.
static bool meet_at_lead(Hazard hazard, int64_t lead) {
    const Access *a = hazard.first, *b = hazard.second;
    const Inst *row = inner_step(&a->address);
    int64_t apart = b->address.offset - a->address.offset - a->step * lead, before = ir_size(b->type);
    if (row->op == OP_CONST && row->integer && fits_int32(row->integer)) {
        int64_t period = llabs(row->integer);
        return ((apart + before - 1) % period + period) % period < before - 1 + ir_size(a->type);
    }
    return apart > -before && apart < ir_size(a->type);
}

static void limit_lanes(Plan *plan, Hazard hazard) {
    bool is_mixed = moves_inside(&hazard.first->address);
    Leads leads = leads_of(plan, hazard, plan->most_lanes);
    bool is_swapped = hazard.first > hazard.second || is_moved_out(hazard.first) || is_moved_out(hazard.second);
    for (int64_t lead = is_mixed ? -leads.greatest : MIN(leads.least, 0); lead <= leads.greatest; lead++)
        if ((lead || is_swapped) && meet_at_lead(hazard, lead))
            plan->most_lanes = MIN(plan->most_lanes, 1U << floor_log2((uint64_t)llabs(lead) | 1));
}

// ---- Finding the hazards

// Types tell two accesses apart only if no store comes to precede an access that it used to follow.
static bool may_overlap(const Plan *plan, Hazard hazard) {
    bool keeps_order = !is_store(hazard.first) && !are_both_inner(plan, hazard);
    return may_ever_alias(plan->aliases, hazard.first->original, hazard.second->original, keeps_order);
}

static void consider(Plan *plan, Access *first, Access *second) {
    if (second->moment < first->moment || second->kind == ACCESS_HOISTED || first->kind == ACCESS_DEFERRED)
        SWAP(first, second);
    Hazard hazard = {first, second};
    bool is_one_stream = first->stream && first->stream == second->stream;
    // Whatever its type, the store may be giving the memory that has just been loaded a new one.
    first->is_ordered |= may_ever_alias(plan->aliases, first->original, second->original, false) || is_one_stream;
    if (is_one_stream ? plan->is_for_jam : !may_overlap(plan, hazard)) return;
    plan->has_failed |= !first->stream || !second->stream ||
                        (is_one_stream && (first->step == INT64_MIN || !inner_step(&first->address)));
    if (plan->has_failed) return;
    if (is_one_stream) limit_lanes(plan, hazard);
    const Inst *row = inner_step(&first->address);
    if (!is_one_stream || row->op != OP_CONST || !fits_int32(row->integer))
        vec_push(plan->arena, &plan->hazards, hazard);
    plan->has_failed |= plan->hazards.count > MOST_HAZARDS;
}

void find_hazards(Plan *plan) {
    plan->most_lanes = MOST_LANES;
    for_each(second, plan->accesses)
        for (Access *first = plan->accesses.items; first <= second && !plan->has_failed; first++)
            if ((is_store(first) || is_store(second)) && (first != second || first->kind != ACCESS_DEFERRED))
                consider(plan, first, second);
}

// ---- Tests at run time

static bool have_same_streams(Hazard a, Hazard b) {
    return (a.first->stream == b.first->stream && a.second->stream == b.second->stream) ||
           (a.first->stream == b.second->stream && a.second->stream == b.first->stream);
}

static bool is_first_of_its_streams(const Plan *plan, const Hazard *hazard) {
    for (const Hazard *earlier = plan->hazards.items; earlier < hazard; earlier++)
        if (have_same_streams(*earlier, *hazard)) return false;
    return true;
}

uint32_t count_overlap_tests(const Plan *plan) {
    uint32_t count = 0;
    for_each(hazard, plan->hazards) count += is_first_of_its_streams(plan, hazard);
    return count;
}

// The numbers strictly between two.
typedef struct {
    int64_t low, high;
} Gap;

// The distances from the base of the model's first stream to that of its second at which some pair of their accesses
// would meet. With `lanes` of 0, those at which they meet in the same iteration.
static Gap forbidden_distances(const Plan *plan, Hazard model, uint32_t lanes) {
    Gap all = {INT64_MAX, INT64_MIN};
    for_each(hazard, plan->hazards) {
        if (!have_same_streams(*hazard, model)) continue;
        const Access *a = hazard->first, *b = hazard->second;
        Leads leads = lanes ? leads_of(plan, *hazard, lanes) : (Leads){0};
        int64_t apart = a->address.offset - b->address.offset, step = lanes ? a->step : 0;
        Gap gap = {apart - ir_size(b->type) + MIN(step * leads.least, step * leads.greatest),
                   apart + ir_size(a->type) + MAX(step * leads.least, step * leads.greatest)};
        if (a->stream != model.first->stream) gap = (Gap){-gap.high, -gap.low};
        all = (Gap){MIN(all.low, gap.low), MAX(all.high, gap.high)};
    }
    return all;
}

// Assumes that the distance is not above gap.low and below gap.high + extra.
static void assume_outside(Plan *plan, Inst *distance, Gap gap, Inst *extra) {
    Simplifier *setup = &plan->setup;
    Inst *into = simplified_immediate(setup, OP_ADD, distance, -gap.low - 1);
    assume(plan,
           simplified_binary(setup, OP_UGE, into, simplified_immediate(setup, OP_ADD, extra, gap.high - gap.low - 1)));
}

// The second array's highest address, less the first one's lowest, must not be within their two lengths.
static void test_wholly_apart(Plan *plan, Hazard hazard) {
    Simplifier *setup = &plan->setup;
    Inst *least[2], *greatest[2], *lengths[2];
    for (uint32_t i = 0; i < 2; i++) {
        Progression address = (i ? hazard.second : hazard.first)->address;
        address.base = int_constant(plan->fn, IR_I64, 0), address.offset = 0;
        bound_progression(plan, address, &least[i], &greatest[i]);
        lengths[i] = simplified_binary(setup, OP_SUB, greatest[i], least[i]);
    }
    Inst *distance = simplified_binary(setup, OP_SUB, hazard.second->address.base, hazard.first->address.base);
    distance = simplified_binary(setup, OP_ADD, distance, simplified_binary(setup, OP_SUB, greatest[1], least[0]));
    assume_outside(plan, distance, forbidden_distances(plan, hazard, 0),
                   simplified_binary(setup, OP_ADD, lengths[0], lengths[1]));
}

// The rows that an inner loop steps through must be longer than all that the lanes touch in one.
static void test_row_length(Plan *plan, Hazard hazard, uint32_t lanes) {
    Gap gap = forbidden_distances(plan, hazard, 0);
    int64_t reach = MAX(-gap.low, gap.high) + llabs(hazard.first->step) * (lanes - 1);
    assume_outside(plan, inner_step(&hazard.first->address), (Gap){-reach, reach}, int_constant(plan->fn, IR_I64, 0));
}

void test_overlaps(Plan *plan, uint32_t lanes) {
    for_each(hazard, plan->hazards) {
        if (!is_first_of_its_streams(plan, hazard)) continue;
        if (hazard->first->stream == hazard->second->stream) {
            test_row_length(plan, *hazard, lanes);
        } else if (move_together(*hazard) && hazard->first->step) {
            Inst *distance =
                simplified_binary(&plan->setup, OP_SUB, hazard->second->address.base, hazard->first->address.base);
            assume_outside(plan, distance, forbidden_distances(plan, *hazard, lanes),
                           int_constant(plan->fn, IR_I64, 0));
        } else {
            test_wholly_apart(plan, *hazard);
        }
    }
}
