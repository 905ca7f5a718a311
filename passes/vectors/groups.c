// Structs whose members are all treated alike need no shuffles. The lanes may as well hold them as memory does:
//
//     p[i].x += k * v[i].x;  p[i].y += k * v[i].y;       =>      (x0 y0 x1 y1) += k * (x0 y0 x1 y1)
//
// So the values of a group of stores are compared from the top down, as pack.c does with the statements of a block. A
// tuple of like values becomes one new instruction of the plan. Where the likeness ends there is a leaf, which stands
// for a whole struct that is loaded, for a pattern of invariants, or for values that have to be interleaved after all.
#include "passes/vectors/plan.h"

enum { MOST_TUPLES = 200 };

const Access *group_member(const Plan *plan, const Access *access, uint32_t index) {
    for_each(each, plan->accesses)
        if (is_store(each) && each->moment == access->moment &&
            each->address.offset == access->window + (int64_t)index * ir_size(access->type))
            return each;
    return NULL;
}

const Tuple *tuple_of(const Plan *plan, const Inst *packed) {
    for_each(each, plan->tuples)
        if (each->packed == packed) return each;
    return NULL;
}

// The first of the loads, if they are members of one struct and can be done at one moment. They must be all of them
// in their order, unless whole structs fit in a vector, where a shuffle can swap or repeat them.
static const Access *find_struct(const Plan *plan, Tuple *tuple) {
    const Access *model = access_of(plan, tuple->members[0]), *first = model, *last = model;
    if (!model || model->kind != ACCESS_GROUPED || group_size(model) != tuple->count) return NULL;
    uint32_t size = ir_size(model->type);
    for (uint32_t i = 0; i < tuple->count; i++) {
        const Access *member = access_of(plan, tuple->members[i]);
        if (!member || member->stream != model->stream || member->kind != ACCESS_GROUPED || member->type != model->type)
            return NULL;
        tuple->is_shuffled |= member->address.offset != model->address.offset + (int64_t)i * size;
        tuple->places[i] = (uint8_t)((member->address.offset - member->window) / size);
        first = MIN(first, member), last = MAX(last, member);
    }
    for (uint32_t i = 0; i < tuple->count && tuple->is_shuffled; i++)
        if (access_of(plan, tuple->members[i])->window != model->window || NARROW_BYTES % (tuple->count * size))
            return NULL;
    for (const Access *between = first; between < last; between++)
        if (is_store(between) && between->moment == between) return NULL;
    return model;
}

static bool is_float_sum(const Inst *value) { return value->op == OP_FADD || value->op == OP_FSUB; }

static bool are_alike(const Plan *plan, const Tuple *tuple) {
    const Inst *first = tuple->members[0];
    if (!op_has(first->op, IS_PURE) || is_fixed(plan, first) || first == tuple->members[1]) return false;
    for (uint32_t i = 1; i < tuple->count; i++) {
        const Inst *member = tuple->members[i];
        if ((member->op != first->op && !(is_float_sum(member) && is_float_sum(first))) ||
            member->type != first->type || member->block != first->block ||
            arg(member, 0)->type != arg(first, 0)->type || (member->flags ^ first->flags) & INST_QUIET)
            return false;
        bool needs_constant = first->op == OP_FROUND || op_has(first->op, IS_DIVISION);
        if (needs_constant && arg(member, 1) != arg(first, 1)) return false;
    }
    return true;
}

// Whether the operands of a commutative operation go better with those of the first member the other way round.
static bool is_turned(const Plan *plan, const Inst *member, const Inst *first) {
    if (!op_has(member->op, IS_COMMUTATIVE)) return false;
    const Inst *model = arg(first, 0), *own = arg(member, 0), *other = arg(member, 1);
    if (other == model || own == arg(first, 1)) return true;
    if (own->op == OP_LOAD && other->op == OP_LOAD && model->op == OP_LOAD && access_of(plan, model) &&
        access_of(plan, own))
        return access_of(plan, own)->stream != access_of(plan, model)->stream;
    return is_fixed(plan, own) != is_fixed(plan, model) || (own->op != model->op && other->op == model->op);
}

static Inst *pack(Plan *plan, Tuple tuple);

// A difference among sums, as in a complex product, is a sum with its second operand times -1.
static Inst *with_signs(Plan *plan, Builder *builder, const Tuple *sums, Inst *second) {
    Tuple signs = {.count = sums->count};
    for (uint32_t i = 0; i < sums->count; i++)
        signs.members[i] =
            float_constant(plan->fn, second->type, sums->members[i]->op == sums->members[0]->op ? 1 : -1);
    Inst *pattern = pack(plan, signs);
    return pattern->op == OP_CONST ? second : build_binary(builder, OP_FMUL, second, pattern);
}

static Inst *pack(Plan *plan, Tuple tuple) {
    uint32_t fixed = 0, same = 0;
    for (uint32_t i = 0; i < tuple.count; i++)
        fixed += is_fixed(plan, tuple.members[i]), same += tuple.members[i] == tuple.members[0];
    if (fixed == tuple.count && same == tuple.count) return tuple.members[0];
    for_each(known, plan->tuples)
        if (known->count == tuple.count && !memcmp(known->members, tuple.members, sizeof tuple.members))
            return known->packed;

    const Inst *first = tuple.members[0];
    bool is_leaf = plan->tuples.count > MOST_TUPLES || !are_alike(plan, &tuple);
    Inst *operands[3] = {0};
    for (uint32_t k = 0; !is_leaf && k < first->arg_count; k++) {
        Tuple below = {.count = tuple.count};
        for (uint32_t i = 0; i < tuple.count; i++)
            below.members[i] = arg(tuple.members[i], k ^ (i && is_turned(plan, tuple.members[i], first)));
        operands[k] = pack(plan, below);
    }
    Builder builder = builder_at_end(plan->fn, plan->body[0], first->position);
    if (!is_leaf && is_float_sum(first)) operands[1] = with_signs(plan, &builder, &tuple, operands[1]);
    tuple.packed =
        build_inst(&builder, is_leaf ? OP_PIN : first->op, first->type, is_leaf ? 0 : first->arg_count, operands);
    tuple.packed->flags = is_leaf ? 0 : first->flags & INST_QUIET;
    if (first->op == OP_LOAD) tuple.load = find_struct(plan, &tuple);
    tuple.is_pattern = fixed == tuple.count;
    vec_push(plan->arena, &plan->tuples, tuple);
    if (ir_is_integer(first->type)) {
        Span all = span_of(plan, tuple.members[0]);
        for (uint32_t i = 1; i < tuple.count; i++) {
            Span span = span_of(plan, tuple.members[i]);
            all.low = MIN(all.low, span.low), all.high = MAX(all.high, span.high);
        }
        limit_span(plan, tuple.packed, all.low, all.high);
    }
    return tuple.packed;
}

void pack_groups(Plan *plan) {
    for_each(store, plan->accesses) {
        if (plan->depth || !is_store(store) || store->kind != ACCESS_GROUPED || store->moment != store) continue;
        Tuple tuple = {.count = group_size(store)};
        for (uint32_t i = 0; i < tuple.count; i++) tuple.members[i] = arg(group_member(plan, store, i)->inst, 1);
        store->packed = pack(plan, tuple);
    }
}
