// Unroll and jam. Where every iteration of a loop updates the same row, several do it in one sweep:
//
//     for (k...)                                  for (k...; k += 4)
//         for (j...) c[j] += a[k] * b[k][j];  =>      for (j...) c[j] = c[j] + a[k] * b[k][j] + a[k+1] * b[k+1][j] +
//         ...
//
// The row is then loaded and stored a quarter as often, and each of its sums keeps its order. The new nest is scalar
// code, made from a plan like any vector loop. Its inner loop is vectorized afterwards.
#include "passes/vectors/widen.h"

enum { INNER_LOOP = 1 }; // a level, and the region of its body

// Each element of a row must depend on no other of that row.
static bool is_row_of_its_own(const Plan *plan, const Access *store) {
    const Inst *step = store->address.steps[INNER_LOOP];
    if (store->step || !is_in_inner_loop(plan, store->inst) || !is_constant(step, ir_size(store->type))) return false;
    for_each(each, plan->accesses) {
        if (each->stream != store->stream) continue;
        if (each->address.offset != store->address.offset || each->type != store->type ||
            !is_in_inner_loop(plan, each->inst))
            return false;
    }
    return true;
}

bool can_jam(const Plan *plan) {
    bool has_store = false;
    for_each(carried, plan->carried)
        if (!carried->step) return false;
    for_each(access, plan->accesses) {
        if (!access->stream || access->guard || (is_store(access) && !is_row_of_its_own(plan, access))) return false;
        has_store |= is_store(access);
    }
    return has_store;
}

typedef struct {
    Widener *widener;
    Map copies; // by id and copy
    Map rows;   // by stream: the value that the row's element has now
} Jammer;

static Inst *jammed_value(Jammer *jammer, Inst *value) {
    if (is_fixed(jammer->widener->plan, value)) return value;
    return (Inst *)(uintptr_t)map_get(&jammer->copies, key_of(value, 0, jammer->widener->copy));
}

static void note_value(Jammer *jammer, const Inst *value, Inst *copy) {
    map_put(jammer->widener->plan->arena, &jammer->copies, key_of(value, 0, jammer->widener->copy), (uintptr_t)copy);
}

// An inner variable may start from what the outer loop has computed.
static void jam_variables(Jammer *jammer, LoopLevel level) {
    Widener *widener = jammer->widener;
    Simplifier at = {widener->regions[level], 0};
    for_each(carried, widener->plan->carried) {
        if (carried->level != level) continue;
        Inst *count = simplified_immediate(&at, OP_ADD, widener->indices[level], level == OWN_LOOP ? widener->copy : 0);
        note_value(jammer, carried->phi, stepped_value(&at, carried, jammed_value(jammer, carried->start), count));
    }
}

static void jam_access(Jammer *jammer, const Access *access) {
    Widener *widener = jammer->widener;
    Builder *builder = builder_for(widener, access->inst);
    uint64_t *row = map_place(widener->plan->arena, &jammer->rows, access->stream->inst->id);
    Inst *address = address_at(widener, access, 0, access->address.offset);
    if (!is_store(access)) {
        note_value(jammer, access->inst,
                   *row ? (Inst *)(uintptr_t)*row : build_load(builder, access->type, address, access->inst->tag));
        return;
    }
    *row = (uintptr_t)jammed_value(jammer, arg(access->inst, 1));
    if (widener->copy + 1 == widener->shape.copies)
        build_store(builder, address, (Inst *)(uintptr_t)*row, access->inst->tag);
}

static void jam_region(Jammer *jammer, Region region) {
    Widener *widener = jammer->widener;
    for_each_inst(inst, widener->plan->body[region]) {
        widener->regions[region].position = inst->position;
        if (accessed_type(inst)) jam_access(jammer, access_of(widener->plan, inst));
        if (accessed_type(inst) || inst->op == OP_PIN) continue;
        Inst *operands[3] = {0};
        for (uint32_t i = 0; i < inst->arg_count; i++) operands[i] = jammed_value(jammer, arg(inst, i));
        Inst *copy = build_inst(&widener->regions[region], inst->op, inst->type, inst->arg_count, operands);
        copy->flags = inst->flags & INST_QUIET;
        if (inst->op == OP_CALL) copy->signature = inst->signature;
        note_value(jammer, inst, copy);
    }
}

void jam_bodies(Widener *widener) {
    Jammer jammer = {.widener = widener};
    for (; widener->copy < widener->shape.copies; widener->copy++) {
        jam_variables(&jammer, OWN_LOOP);
        jam_region(&jammer, OWN_LOOP);
        jam_variables(&jammer, INNER_LOOP);
        jam_region(&jammer, INNER_LOOP);
    }
}
