// How each load and store of a loop can be done for many iterations at once. That depends on the step of its address:
//
//     a[i]             one vector                     a[k]            one scalar, in every lane
//     p[i].x, p[i].y   two vectors, and shuffles      a[i * n], a[b[i]]     one scalar for each lane
//
// The vector loop stores no byte that the source does not. It may load more, but only from memory that is sure to
// exist.
#include "passes/vectors/plan.h"

#include <stdlib.h>

// The bytes between two accesses that are as near as this exist, because a page is larger.
enum { NEARBY = 1024 };

static bool is_same_stream(const Access *a, const Access *b) {
    return a->address.base == b->address.base && !memcmp(a->address.steps, b->address.steps, sizeof a->address.steps);
}

static void find_stream(Plan *plan, Access *access) {
    access->step = INT64_MIN;
    access->moment = access;
    if (!find_progression(plan, arg(access->inst, 0), &access->address) || !fits_int32(access->address.offset)) return;
    const Inst *step = access->address.steps[OWN_LOOP];
    if (step->op == OP_CONST && fits_int32(step->integer)) access->step = step->integer;
    access->stream = access;
    for (const Access *earlier = plan->accesses.items; earlier < access && access->stream == access; earlier++)
        if (earlier->stream && is_same_stream(earlier, access)) access->stream = earlier;
    if (access->kind == ACCESS_HOISTED) return;
    access->kind = !access->step                                                               ? ACCESS_UNIFORM
                   : access->step != INT64_MIN && llabs(access->step) == ir_size(access->type) ? ACCESS_CONSECUTIVE
                                                                                               : ACCESS_STRIDED;
}

// The offsets round an access between which every iteration is known to have memory. Empty if there are none.
typedef struct {
    int64_t low, high;
} Reach;

static Reach reach_round(const Plan *plan, const Access *access) {
    Reach reach = {INT64_MAX, INT64_MIN};
    for_each(each, plan->accesses) {
        int64_t offset = each->address.offset;
        if (each->stream != access->stream || each->guard || llabs(offset - access->address.offset) > NEARBY) continue;
        reach = (Reach){MIN(reach.low, offset), MAX(reach.high, offset + ir_size(each->type))};
    }
    return reach;
}

// ---- Guards

static bool can_mask(const Plan *plan, const Access *access) {
    return access->kind == ACCESS_CONSECUTIVE && ir_size(access->type) >= 4 && widest_vector(plan->fn) == WIDE_BYTES;
}

// Builds whether all that a load might read is inside a variable. Null if it is not based on one.
static Inst *stays_in_variable(Plan *plan, const Access *access) {
    Progression within = access->address;
    const Inst *base = within.base;
    uint64_t size = base->op == OP_SLOT                                               ? base->size
                    : base->op == OP_GLOBAL && !symbol_has(base->symbol, SYMBOL_WEAK) ? base->symbol->size
                                                                                      : 0;
    if (size < ir_size(access->type) || access->step == INT64_MIN || moves_inside(&within) || within.offset < 0 ||
        (uint64_t)within.offset > size - ir_size(access->type))
        return NULL;
    int64_t room = access->step < 0 ? within.offset : (int64_t)(size - ir_size(access->type)) - within.offset;
    if (!access->step) return int_constant(plan->fn, IR_I32, 1);
    return simplified_immediate(&plan->setup, OP_ULE, plan->trips[OWN_LOOP], room / llabs(access->step) + 1);
}

static bool is_safe_without_guard(Plan *plan, const Access *load) {
    Reach reach = reach_round(plan, load);
    if (reach.low <= load->address.offset && load->address.offset + ir_size(load->type) <= reach.high) return true;
    Inst *is_inside = stays_in_variable(plan, load);
    if (!is_inside || (can_mask(plan, load) && !is_constant(is_inside, 1))) return false;
    assume(plan, is_inside);
    return true;
}

// ---- Groups

static bool may_be_grouped(const Plan *plan, const Access *access) {
    int64_t size = ir_size(access->type);
    return access->kind == ACCESS_STRIDED && access->step != INT64_MIN && !access->guard &&
           (access->step < 0) == plan->is_mirrored && access->step % size == 0 &&
           llabs(access->step) <= MOST_MEMBERS * size;
}

// The vectors of a group of loads may have bytes that no member uses. If those are at its upper end, only the next
// iteration shows that they exist.
static void group_load(Plan *plan, Access *load) {
    Reach reach = reach_round(plan, load);
    int64_t stride = llabs(load->step), into = (load->address.offset - reach.low) % stride;
    load->window = load->address.offset - (into % ir_size(load->type) ? 0 : into);
    bool has_open_end = load->window + stride > reach.high;
    if (reach.low > load->window || (has_open_end && load->step < 0)) return;
    plan->leaves_an_iteration |= has_open_end;
    load->kind = ACCESS_GROUPED;
}

// Stores make a group only if they fill it, each member once. They are done together, where the last one was.
static void group_stores(Plan *plan, Access *lowest) {
    Access *members[MOST_MEMBERS] = {0}, *last = lowest;
    uint32_t count = group_size(lowest);
    int64_t size = ir_size(lowest->type), window = lowest->address.offset;
    for_each(each, plan->accesses) {
        int64_t into = each->address.offset - window;
        if (!is_store(each) || each->stream != lowest->stream || into <= -8 || into >= count * size) continue;
        if (into + ir_size(each->type) <= 0) continue;
        if (!may_be_grouped(plan, each) || each->type != lowest->type || into % size || members[into / size] ||
            each->inst->block != lowest->inst->block)
            return;
        members[into / size] = each;
        last = MAX(last, each);
    }
    for (uint32_t i = 0; i < count; i++)
        if (!members[i]) return;
    for (uint32_t i = 0; i < count; i++)
        members[i]->kind = ACCESS_GROUPED, members[i]->window = window, members[i]->moment = last;
}

// ---- Stores to one address

// Only the last value matters. A reduction's is stored after the vector loop, and any other is left to the old loop.
static void defer_store(Plan *plan, Access *store) {
    store->kind = ACCESS_DEFERRED;
    plan->has_failed |= plan->depth || store->guard;
    plan->leaves_an_iteration |= !carrier_of_next(plan, arg(store->inst, 1));
}

void classify_accesses(Plan *plan) {
    int downward = 0;
    for_each(access, plan->accesses) {
        find_stream(plan, access);
        if (access->step != INT64_MIN) downward += (access->step < 0) - (access->step > 0);
        plan->has_failed |= is_store(access) && access->step == INT64_MIN;
    }
    plan->is_mirrored = downward > 0;
    for_each(access, plan->accesses) {
        if (access->guard && !is_store(access) && access->stream && is_safe_without_guard(plan, access))
            access->guard = NULL;
        plan->has_failed |= access->guard && !can_mask(plan, access);
    }
    for_each(access, plan->accesses) {
        if (plan->is_for_jam) break;
        if (is_store(access) && access->kind == ACCESS_UNIFORM) defer_store(plan, access);
        if (may_be_grouped(plan, access)) (is_store(access) ? group_stores : group_load)(plan, access);
    }
}
