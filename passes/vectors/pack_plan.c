// The tree of bundles: from stores to neighbouring addresses, upward through their operands, for as long as the lanes
// do the same thing. A bundle's vector goes where its last scalar is:
//
//     %x = load f64 %p
//     store %q, ...            the first load moves down past this store, so the two must not overlap
//     %y = load f64 %p+8       <- load v128 %p
#include "passes/vectors/pack.h"

enum { MOST_BUNDLES = 128, DEEPEST = 12 };

static Inst *last_of(const Packing *packing, const Bundle *bundle) {
    Inst *last = bundle->lanes[0];
    for (uint32_t i = 1; i < bundle->count; i++)
        if (packing->places[bundle->lanes[i]->id] > packing->places[last->id]) last = bundle->lanes[i];
    return last;
}

static bool is_lane_of(const Bundle *bundle, const Inst *inst) {
    for (uint32_t i = 0; i < bundle->count; i++)
        if (bundle->lanes[i] == inst) return true;
    return false;
}

// Whether each of the accesses can move down to the last of them. The stores that are being packed are no obstacle,
// since they move further still. Types cannot clear any other store: it may be giving the same memory a new type.
static bool can_move_down(const Packing *packing, const Bundle *accesses, const Bundle *stores) {
    for (uint32_t i = 0; i < accesses->count; i++) {
        const Inst *access = accesses->lanes[i];
        Location typed = location_of(packing->aliases, access), untyped = typed;
        untyped.tag = (AliasTag){0};
        for (const Inst *passed = access; passed != accesses->last; passed = passed->next) {
            if (is_lane_of(stores, passed)) continue;
            if (may_write(packing->aliases, passed, &untyped) ||
                (accesses == stores && may_read(packing->aliases, passed, &typed)))
                return false;
        }
    }
    return true;
}

// Whether the loads cover exactly one vector, in an order that a shuffle within its halves can mend.
static bool plan_load(const Packing *packing, Bundle *bundle, const Bundle *stores) {
    Location locations[LARGEST_BUNDLE] = {0};
    uint32_t size = ir_size(bundle->type), half = NARROW_BYTES / size, lowest = 0, covered = 0;
    for (uint32_t i = 0; i < bundle->count; i++) {
        locations[i] = location_of(packing->aliases, bundle->lanes[i]);
        if (bundle->lanes[i]->flags & INST_VOLATILE || !same_base(&locations[i], &locations[0])) return false;
        if (locations[i].offset < locations[lowest].offset) lowest = i;
    }
    bundle->is_in_order = true;
    for (uint32_t i = 0; i < bundle->count; i++) {
        int64_t distance = locations[i].offset - locations[lowest].offset;
        if (distance >= (int64_t)bundle->count * size || distance % size) return false;
        bundle->places[i] = (uint8_t)(distance / size);
        if (i >= half && bundle->places[i] != bundle->places[i - half] + half) return false;
        bundle->is_in_order &= bundle->places[i] == i;
        covered |= 1U << bundle->places[i];
    }
    bundle->lowest = bundle->lanes[lowest];
    return covered == low_mask(bundle->count) && can_move_down(packing, bundle, stores);
}

// How well two operands would go together in one vector.
static int likeness(const Packing *packing, const Inst *a, const Inst *b) {
    if (a == b) return 3;
    if (a->op != b->op) return 0;
    if (a->op != OP_LOAD) return 1;
    Location x = location_of(packing->aliases, a), y = location_of(packing->aliases, b);
    return same_base(&x, &y) ? 2 : 1;
}

static bool has_vector_form(const Packing *packing, const Bundle *bundle) {
    const Inst *first = bundle->lanes[0];
    if (op_has(first->op, IS_SHIFT) || first->op == OP_ROTL) {
        for (uint32_t i = 0; i < bundle->count; i++)
            if (arg(bundle->lanes[i], 1) != arg(first, 1)) return false;
        return arg(first, 1)->op == OP_CONST && bundle->type == IR_I32;
    }
    IrType vector = vector_type(bundle->type, NARROW_BYTES);
    return first->op == OP_FNEG || first->op == OP_FABS ||
           find_vector_op(target_of(packing->fn), LANES_COMPUTE, first->op, vector) != OP_COUNT;
}

// A call might test or trap the exceptions of a lane that has been moved past it.
static bool passes_call(const Bundle *bundle) {
    for (uint32_t i = 0; i < bundle->count; i++)
        for (const Inst *passed = bundle->lanes[i]; passed != bundle->last; passed = passed->next)
            if (is_opaque(passed)) return true;
    return false;
}

static bool are_alike(const Packing *packing, const Bundle *bundle) {
    for (uint32_t i = 0; i < bundle->count; i++) {
        const Inst *lane = bundle->lanes[i];
        if (lane->block != packing->block || lane->op != bundle->lanes[0]->op) return false;
        for (uint32_t k = 0; k < i; k++)
            if (bundle->lanes[k] == lane) return false;
    }
    return true;
}

static Bundle *plan_values(Packing *packing, Inst *const *lanes, const Bundle *stores, uint32_t depth);

static void plan_operands(Packing *packing, Bundle *bundle, const Bundle *stores, uint32_t depth) {
    Inst *left[LARGEST_BUNDLE] = {0}, *right[LARGEST_BUNDLE] = {0};
    Op op = bundle->lanes[0]->op;
    for (uint32_t i = 0; i < bundle->count; i++) {
        left[i] = arg(bundle->lanes[i], 0), right[i] = arg(bundle->lanes[i], bundle->lanes[i]->arg_count - 1);
        if (op_has(op, IS_COMMUTATIVE) &&
            likeness(packing, left[0], right[i]) + likeness(packing, right[0], left[i]) >
                likeness(packing, left[0], left[i]) + likeness(packing, right[0], right[i]))
            SWAP(left[i], right[i]);
    }
    bundle->operands[0] = plan_values(packing, left, stores, depth + 1);
    if (op_info[op].operand_count == 2 && !op_has(op, IS_SHIFT) && op != OP_ROTL)
        bundle->operands[1] = plan_values(packing, right, stores, depth + 1);
}

static Bundle *new_bundle(Packing *packing, IrType type, Inst *const *lanes, uint32_t count) {
    Bundle *bundle = arena_new(packing->arena, Bundle);
    bundle->type = type, bundle->count = count;
    memcpy(bundle->lanes, lanes, count * sizeof(Inst *));
    return bundle;
}

static Bundle *plan_values(Packing *packing, Inst *const *lanes, const Bundle *stores, uint32_t depth) {
    for_each(known, packing->bundles)
        if ((*known)->count == stores->count && !memcmp((*known)->lanes, lanes, stores->count * sizeof(Inst *)))
            return *known;
    Bundle *bundle = new_bundle(packing, stores->type, lanes, stores->count);
    if (depth < DEEPEST && packing->bundles.count < MOST_BUNDLES && are_alike(packing, bundle)) {
        bundle->last = last_of(packing, bundle);
        if (lanes[0]->op == OP_LOAD && plan_load(packing, bundle, stores)) bundle->kind = BUNDLE_LOAD;
        if (has_vector_form(packing, bundle) && !(ir_is_float(bundle->type) && passes_call(bundle))) {
            bundle->kind = BUNDLE_OPERATION;
            plan_operands(packing, bundle, stores, depth);
        }
    }
    vec_push(packing->arena, &packing->bundles, bundle);
    return bundle;
}

bool plan_stores(Packing *packing, Inst *const *stores, uint32_t count) {
    Bundle *bundle = new_bundle(packing, arg(stores[0], 1)->type, stores, count);
    bundle->kind = BUNDLE_STORE;
    bundle->last = last_of(packing, bundle);
    bundle->lowest = stores[0];
    if (!can_move_down(packing, bundle, bundle)) return false;
    Inst *values[LARGEST_BUNDLE] = {0};
    for (uint32_t i = 0; i < bundle->count; i++) values[i] = arg(stores[i], 1);
    bundle->operands[0] = plan_values(packing, values, bundle, 0);
    vec_push(packing->arena, &packing->bundles, bundle);
    return true;
}
