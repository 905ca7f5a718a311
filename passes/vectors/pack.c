// Superword packing (Larsen and Amarasinghe, 2000): like statements on neighbouring memory become one vector statement.
//
//     p->x += k * v->x;  p->y += k * v->y;      =>      (p->x, p->y) += (k, k) * (v->x, v->y);
//
// A bundle is the scalars that would be the lanes of one vector. Stores that fill a vector are the seed, and the
// operands of a bundle make further bundles (pack_plan.c), until the lanes no longer do the same thing:
//
//     store (p->x, p->y)
//       '- vfadd
//            |- load (p->x, p->y)
//            '- vfmul
//                 |- gather (k, k)
//                 '- load (v->x, v->y)
//
// Here six vector instructions replace ten scalar ones.
//
// Each lane is computed as it was, so floating results do not change. The stores of a block are planned together,
// because they often share what they load, and the plan is carried out if it leaves clearly fewer instructions.
#include "passes/vectors/pack.h"

enum { MOST_STORES = 64, LARGEST_BLOCK = 1000 };

// ---- Seeds

typedef struct {
    Inst *store;
    Location location;
    uint64_t base; // the same for the stores whose offsets can be compared
} Seed;

static bool is_seed(const Inst *inst) {
    if (!is_plain(inst, OP_STORE)) return false;
    const Inst *value = arg(inst, 1);
    return (value->type == IR_I32 || value->type == IR_F32 || value->type == IR_F64) && value->op != OP_CONST;
}

static int by_address(const void *a, const void *b) {
    const Seed *x = a, *y = b;
    if (x->base != y->base) return x->base < y->base ? -1 : 1;
    if (x->location.offset != y->location.offset) return x->location.offset < y->location.offset ? -1 : 1;
    return x->store->id < y->store->id ? -1 : 1;
}

static bool fills_vector(const Seed *first, const Seed *end, uint32_t count, Inst **stores) {
    IrType type = arg(first->store, 1)->type;
    for (uint32_t i = 0; i < count; i++) {
        if (first + i == end || first[i].base != first->base || arg(first[i].store, 1)->type != type ||
            first[i].location.offset != first->location.offset + (int64_t)i * ir_size(type))
            return false;
        stores[i] = first[i].store;
    }
    return true;
}

typedef struct {
    Inst *stores[LARGEST_BUNDLE];
    uint32_t count;
} Group;
typedef Vec(Group) GroupVec;

// Those that fill a vector of so many bytes, or else a narrow one.
static GroupVec find_groups(const Block *block, uint32_t bytes, Arena *arena) {
    Seed seeds[MOST_STORES];
    uint32_t count = 0, size = 0;
    for_each_inst(inst, block) {
        if (++size > LARGEST_BLOCK) return (GroupVec){0};
        if (count == MOST_STORES || !is_seed(inst)) continue;
        Location location = location_of(NULL, inst);
        const Inst *base = location.base;
        seeds[count++] = (Seed){inst, location, base->op == OP_GLOBAL ? pair_key(1, base->symbol->id) : base->id};
    }
    sort_items(seeds, count, sizeof(Seed), by_address);
    GroupVec groups = {0};
    for (const Seed *seed = seeds; seed < seeds + count;) {
        uint32_t each = ir_size(arg(seed->store, 1)->type);
        Group group = {.count = bytes / each};
        while (group.count * each >= NARROW_BYTES && !fills_vector(seed, seeds + count, group.count, group.stores))
            group.count /= 2;
        bool is_group = group.count * each >= NARROW_BYTES;
        if (is_group) vec_push(arena, &groups, group);
        seed += is_group ? group.count : 1;
    }
    return groups;
}

// ---- Is it worth it?

static bool is_splat(const Bundle *bundle) {
    for (uint32_t i = 1; i < bundle->count; i++)
        if (bundle->lanes[i] != bundle->lanes[0]) return false;
    return true;
}

static bool is_literal_vector(const Bundle *bundle) {
    for (uint32_t i = 0; i < bundle->count; i++)
        if (bundle->lanes[i]->op != OP_CONST) return false;
    return true;
}

// An integer has to cross to a vector register first.
static uint32_t bundle_cost(const Bundle *bundle) {
    uint32_t lanes = bundle->count, crossing = ir_is_integer(bundle->type);
    if (bundle->kind != BUNDLE_GATHER) return 1 + (bundle->kind == BUNDLE_LOAD && !bundle->is_in_order);
    return is_literal_vector(bundle) ? 1 : is_splat(bundle) ? 1 + crossing : lanes + lanes * crossing;
}

// Walks the block backward, as the deleting would: an instruction goes once all its users have gone.
static uint32_t count_freed_scalars(const Packing *packing) {
    Arena scratch = {0};
    uint32_t size = packing->places[packing->block->last->id] + 1, freed = 0;
    uint32_t *lost_uses = arena_array(&scratch, uint32_t, size);
    BitSet is_gathered = bitset_new(&scratch, size), is_replaced = bitset_new(&scratch, size);
    for_each(each, packing->bundles) {
        for (uint32_t i = 0; i < (*each)->count; i++) {
            const Inst *lane = (*each)->lanes[i];
            if (lane->block == packing->block)
                bitset_add((*each)->kind == BUNDLE_GATHER ? is_gathered : is_replaced, packing->places[lane->id]);
        }
    }
    for_each_inst_reverse(inst, packing->block) {
        uint32_t place = packing->places[inst->id];
        if (!bitset_has(is_replaced, place) || bitset_has(is_gathered, place) || lost_uses[place] < inst->use_count)
            continue;
        freed++;
        for_each_arg(value, inst)
            if (value->block == packing->block) lost_uses[packing->places[value->id]]++;
    }
    arena_release(&scratch);
    return freed;
}

static bool is_worthwhile(const Packing *packing) {
    uint32_t cost = 0;
    for_each(bundle, packing->bundles) cost += bundle_cost(*bundle);
    return cost && 4 * cost <= 3 * count_freed_scalars(packing);
}

// ---- Building

static uint32_t bundle_bytes(const Bundle *bundle) { return bundle->count * ir_size(bundle->type); }

static Inst *gather(Builder *builder, const Bundle *bundle) {
    return is_splat(bundle) ? splat(builder, bundle->lanes[0], bundle_bytes(bundle))
                            : gather_lanes(builder, bundle->lanes, bundle->count);
}

// A gathered vector is built for each user, and left to value numbering.
static Inst *operand_vector(Builder *builder, const Bundle *bundle, uint32_t index) {
    const Bundle *operand = bundle->operands[index];
    return operand->kind == BUNDLE_GATHER ? gather(builder, operand) : operand->vector;
}

static AliasTag common_tag(const Bundle *bundle) {
    AliasTag tag = {.scalar_class = bundle->lanes[0]->tag.scalar_class};
    for (uint32_t i = 0; i < bundle->count; i++)
        if (bundle->lanes[i]->tag.scalar_class != tag.scalar_class) return (AliasTag){0};
    return tag;
}

static Inst *build_bundle(Builder *builder, const Bundle *bundle) {
    if (bundle->kind == BUNDLE_LOAD) {
        Inst *loaded = load_lanes(builder, arg(bundle->lowest, 0), bundle_bytes(bundle), common_tag(bundle));
        Pick picks[LARGEST_BUNDLE];
        for (uint32_t i = 0; i < bundle->count; i++) picks[i] = (Pick){loaded, bundle->places[i]};
        return pick_lanes(builder, bundle->type, picks, NARROW_BYTES / ir_size(bundle->type));
    }
    Inst *left = operand_vector(builder, bundle, 0);
    if (bundle->kind == BUNDLE_STORE) return build_store(builder, arg(bundle->lowest, 0), left, common_tag(bundle));
    if (bundle->last->arg_count == 1) return combine_lanes(builder, bundle->last->op, bundle->type, left, NULL);
    if (bundle->operands[1])
        return combine_lanes(builder, bundle->last->op, bundle->type, left, operand_vector(builder, bundle, 1));
    return shift_lanes(builder, bundle->last->op, bundle->type, left,
                       (unsigned)arg(bundle->last, 1)->integer % ir_bits(bundle->type));
}

static void carry_out(Function *fn, const Packing *packing) {
    for_each(bundle, packing->bundles) {
        if ((*bundle)->kind == BUNDLE_GATHER) continue;
        Builder builder = builder_before(fn, (*bundle)->last);
        (*bundle)->vector = build_bundle(&builder, *bundle);
    }
    for_each(bundle, packing->bundles)
        for (uint32_t i = 0; (*bundle)->kind == BUNDLE_STORE && i < (*bundle)->count; i++)
            remove_inst((*bundle)->lanes[i]);
}

// ---- The pass

// All the groups together or, failing that, those that pay by themselves.
static Packing plan_block(Packing empty, GroupVec groups) {
    Packing all = empty, paying = empty;
    for_each(group, groups) plan_stores(&all, group->stores, group->count);
    if (is_worthwhile(&all)) return all;
    for (uint32_t i = 0; groups.count > 1 && i < groups.count; i++) {
        Packing alone = empty;
        if (plan_stores(&alone, groups.items[i].stores, groups.items[i].count) && is_worthwhile(&alone))
            plan_stores(&paying, groups.items[i].stores, groups.items[i].count);
    }
    return paying;
}

bool pack_statements(Function *fn, PassContext *context) {
    Arena *arena = &context->scratch;
    uint32_t *places = NULL;
    bool changed = false;
    for_each_block(block, fn) {
        for (uint32_t bytes = widest_vector(fn); bytes >= NARROW_BYTES; bytes /= 2) {
            GroupVec groups = find_groups(block, bytes, arena);
            if (!groups.count) break;
            if (!places) places = arena_array(arena, uint32_t, fn->id_count);
            uint32_t place = 0;
            for_each_inst(inst, block) places[inst->id] = place++;
            Packing packing = plan_block((Packing){fn, aliases_of(fn, context), places, arena, block, {0}}, groups);
            carry_out(fn, &packing);
            changed |= packing.bundles.count > 0;
            if (packing.bundles.count) break;
        }
    }
    return changed;
}
