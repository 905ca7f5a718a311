// Switches. The sorted cases are grouped into clusters: a dense run becomes a jump table, a run within one
// machine word that has few targets becomes bit tests, and the rest are ranges. A binary search, balanced
// by probability, finds the cluster. (Sayle, "A Superoptimizer Analysis of Multiway Branch Code Generation", 2008.)
//
//     case 0, 1, 2, ... 9, each with its own code     a table:      if x <= 9, jump through entry x
//     case 500, 502, 505, all with the same code      bit tests:    if x - 500 <= 5, test that bit of 0b100101
//     case 9000                                       a range:      if x == 9000
#include "backend/select/select.h"

#include "ir/build.h"

enum { FEWEST_TABLE_CASES = 5, LARGEST_TABLE = 1 << 20, MOST_BIT_TARGETS = 2, WORD_BITS = 64, LONGEST_CHAIN = 3 };

// How sparse a table may be.
enum { MOST_ENTRIES_PER_CASE = 10, MOST_ENTRIES_PER_CASE_FOR_SIZE = 3 };
enum { LOOK_AHEAD = 128 }; // in cases
// Keeps the sums of probabilities, which are divided by, above zero.
static const float LEAST_PROBABILITY = 1e-9F;
static const float DOMINANT_SHARE = 0.6F;

typedef enum { RANGE, TABLE, BITS } ClusterKind;

typedef struct {
    ClusterKind kind;
    const SwitchCase *cases;
    uint32_t count;
    float probability;
} Cluster;

typedef struct {
    MFunction *mf;
    Builder builder;
    Inst *value;
    Block **targets;           // by the switch's successor; none has phis
    float *case_probabilities; // by successor: the chance of each one of its cases
    uint32_t *local_number;    // by successor: scratch for building a table
} Lowering;

// The values that can reach a point of the search.
typedef struct {
    int64_t low, high;
} Bounds;

static uint64_t span(const SwitchCase *first, const SwitchCase *last) {
    return (uint64_t)last->high - (uint64_t)first->low;
}
static int64_t cluster_high(const Cluster *cluster) { return cluster->cases[cluster->count - 1].high; }

// How many cases from the first make a table. The search gives up once the run is far too sparse, or has long been a
// little too sparse: it starts again at each cluster, so it must cost no more than a multiple of what it finds.
static uint32_t table_length(const Lowering *lowering, const SwitchCase *cases, uint32_t count) {
    if (lowering->mf->options->code.no_jump_tables) return 0;
    uint64_t entries_per_case =
        lowering->mf->options->for_size ? MOST_ENTRIES_PER_CASE_FOR_SIZE : MOST_ENTRIES_PER_CASE;
    uint32_t best = 0;
    for (uint32_t i = 0; i < count && i < 2 * best + LOOK_AHEAD; i++) {
        uint64_t size = span(cases, cases + i);
        if (size >= LARGEST_TABLE || size > entries_per_case * 4 * (i + 8)) break;
        if (size < entries_per_case * (i + 1)) best = i + 1;
    }
    return best >= FEWEST_TABLE_CASES ? best : 0;
}

// How many cases from the first are worth a bit test for each of their targets.
static uint32_t bits_length(const SwitchCase *cases, uint32_t count) {
    uint32_t targets[MOST_BIT_TARGETS], target_count = 0, length = 0;
    for (; length < count && span(cases, cases + length) < WORD_BITS; length++) {
        uint32_t known = 0;
        while (known < target_count && targets[known] != cases[length].successor) known++;
        if (known == MOST_BIT_TARGETS) break;
        if (known == target_count) targets[target_count++] = cases[length].successor;
    }
    return length > 2 * target_count ? length : 0;
}

static Cluster next_cluster(const Lowering *lowering, const SwitchCase *cases, uint32_t count) {
    uint32_t table = table_length(lowering, cases, count), bits = bits_length(cases, count);
    Cluster cluster = {table > bits ? TABLE : bits ? BITS : RANGE, cases, MAX(MAX(table, bits), 1), 0};
    for (uint32_t i = 0; i < cluster.count; i++)
        cluster.probability += lowering->case_probabilities[cases[i].successor];
    return cluster;
}

// Ends the current block with a branch, and goes on in a new block for when the condition is false.
// Each way has its own weight: 1 less the other's chance would round off the rare exit of an interpreter's loop.
static void branch_to(Lowering *lowering, Inst *condition, Block *target, float weight, float other_weight) {
    Block *block = lowering->builder.block, *next = new_block(lowering->builder.fn);
    build_branch(&lowering->builder, condition, target, next);
    float total = MAX(weight + other_weight, LEAST_PROBABILITY);
    block->succs.items[0].probability = weight / total;
    block->succs.items[1].probability = other_weight / total;
    lowering->builder.block = next;
}

static void build_table(Lowering *lowering, const Cluster *cluster, Inst *index, int64_t first_value) {
    Arena *arena = lowering->mf->arena;
    SwitchCase *cases = arena_copy(arena, cluster->cases, cluster->count * sizeof *cases);
    BlockVec targets = {0};
    Vec(float) weights = {0};
    vec_push(arena, &targets, lowering->targets[0]);
    vec_push(arena, &weights, 0);
    for (uint32_t i = 0; i < cluster->count; i++) lowering->local_number[cases[i].successor] = 0;
    for (SwitchCase *each = cases; each < cases + cluster->count; each++) {
        uint32_t *number = &lowering->local_number[each->successor];
        if (!*number) {
            *number = targets.count;
            vec_push(arena, &targets, lowering->targets[each->successor]);
            vec_push(arena, &weights, 0);
        }
        weights.items[*number] += lowering->case_probabilities[each->successor] / cluster->probability;
        *each = (SwitchCase){each->low - first_value, each->high - first_value, *number};
    }
    build_switch(&lowering->builder, index, targets.items, targets.count, cases, cluster->count);
    for (uint32_t i = 0; i < targets.count; i++) lowering->builder.block->succs.items[i].probability = weights.items[i];
}

static void build_bit_tests(Lowering *lowering, const Cluster *cluster, Inst *index, int64_t first_value) {
    Builder *builder = &lowering->builder;
    uint64_t tested = 0;
    for (const SwitchCase *each = cluster->cases, *end = each + cluster->count; each < end; each++) {
        if (tested >> (each->low - first_value) & 1) continue;
        uint64_t mask = 0;
        for (const SwitchCase *same = each; same < end; same++)
            if (same->successor == each->successor)
                mask |= low_mask((unsigned)span(same, same) + 1) << (same->low - first_value);
        tested |= mask;
        Inst *shifted = build_binary(builder, OP_SHR, int_constant(builder->fn, IR_I64, (int64_t)mask), index);
        branch_to(lowering, build_immediate(builder, OP_NE, build_immediate(builder, OP_AND, shifted, 1), 0),
                  lowering->targets[each->successor], 1, 1);
    }
    build_jump(builder, lowering->targets[0]);
}

// Sends the cluster's values on their way. Returns whether other values are left, in the current block.
static bool build_cluster(Lowering *lowering, const Cluster *cluster, Bounds bounds, float others) {
    Builder *builder = &lowering->builder;
    int64_t low = cluster->cases[0].low, high = cluster_high(cluster);
    // Starting from zero saves the subtraction.
    if (cluster->kind != RANGE && low > 0 && (cluster->kind == BITS ? high < WORD_BITS : low < 3)) low = 0;
    bool is_certain = low <= bounds.low && high >= bounds.high;
    Inst *value = lowering->value;
    Inst *index = low && low != high ? build_immediate(builder, OP_ADD, value, (int64_t)(0 - (uint64_t)low)) : value;
    Block *inside = cluster->kind == RANGE ? lowering->targets[cluster->cases[0].successor] : new_block(builder->fn);
    if (is_certain)
        build_jump(builder, inside);
    else if (low == high)
        branch_to(lowering, build_immediate(builder, OP_EQ, value, low), inside, cluster->probability, others);
    else
        branch_to(lowering, build_immediate(builder, OP_ULE, index, (int64_t)((uint64_t)high - (uint64_t)low)), inside,
                  cluster->probability, others);

    if (cluster->kind != RANGE) {
        Block *outside = builder->block;
        builder->block = inside;
        index = build_resize(builder, IR_I64, index, false);
        (cluster->kind == TABLE ? build_table : build_bit_tests)(lowering, cluster, index, low);
        builder->block = outside;
    }
    return !is_certain;
}

static float total_probability(const Cluster *clusters, uint32_t count) {
    float total = 0;
    for (uint32_t i = 0; i < count; i++) total += clusters[i].probability;
    return total;
}

// Ranges are tested likeliest first. Tables and bit tests come last, since they may claim the values below them.
static int compare_clusters(const void *a, const void *b) {
    const Cluster *x = a, *y = b;
    if ((x->kind == RANGE) != (y->kind == RANGE)) return x->kind == RANGE ? -1 : 1;
    if (x->kind == RANGE && x->probability != y->probability) return x->probability > y->probability ? -1 : 1;
    return x->cases < y->cases ? -1 : 1;
}

static void build_search(Lowering *lowering, Cluster *clusters, uint32_t count, Bounds bounds, float missing) {
    Builder *builder = &lowering->builder;
    float total = total_probability(clusters, count);
    if (count <= LONGEST_CHAIN) {
        sort_items(clusters, count, sizeof *clusters, compare_clusters);
        bool cannot_miss = lowering->targets[0]->first->op == OP_UNREACHABLE;
        for (uint32_t i = 0; i < count; i++) {
            if (cannot_miss && i == count - 1) bounds = (Bounds){clusters[i].cases[0].low, cluster_high(&clusters[i])};
            float others = total_probability(clusters + i + 1, count - i - 1) + missing;
            if (!build_cluster(lowering, &clusters[i], bounds, others)) return;
        }
        build_jump(builder, lowering->targets[0]);
        return;
    }
    // The pivot stays within the middle, so that the depth is logarithmic whatever the probabilities.
    uint32_t pivot = MAX(count / 8, 1);
    float below = total_probability(clusters, pivot);
    while (pivot < count - MAX(count / 8, 1) && below + clusters[pivot].probability / 2 < total / 2)
        below += clusters[pivot++].probability;
    int64_t split = clusters[pivot].cases[0].low;
    Block *lower = new_block(builder->fn);
    branch_to(lowering, build_immediate(builder, OP_LT, lowering->value, split), lower, below + missing / 2,
              total_probability(clusters + pivot, count - pivot) + missing / 2);
    build_search(lowering, clusters + pivot, count - pivot, (Bounds){split, bounds.high}, missing / 2);
    builder->block = lower;
    build_search(lowering, clusters, pivot, (Bounds){bounds.low, split - 1}, missing / 2);
}

static Bounds bounds_of(const Inst *value) {
    int64_t highest = (int64_t)low_mask(ir_bits(value->type) - 1);
    if (value->op == OP_ZEXT) return (Bounds){0, (int64_t)low_mask(ir_bits(arg(value, 0)->type))};
    if (value->op == OP_AND && is_int_constant(arg(value, 1)) && arg(value, 1)->integer >= 0)
        return (Bounds){0, arg(value, 1)->integer};
    return (Bounds){-highest - 1, highest};
}

// Drops the cases that lead to the default, and joins neighbours that lead to one place.
static uint32_t merge_cases(Inst *inst) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < inst->case_count; i++) {
        SwitchCase each = inst->cases[i], *last = kept ? &inst->cases[kept - 1] : NULL;
        if (last && last->successor == each.successor && last->high + 1 == each.low)
            last->high = each.high;
        else if (each.successor)
            inst->cases[kept++] = each;
    }
    return kept;
}

// A case that is likelier than all the others together is tested before them. It stays among them, with no weight, so
// that a table need not have a hole.
static void test_likeliest_first(Lowering *lowering, const SwitchCase *cases, uint32_t count) {
    float total = lowering->case_probabilities[0];
    const SwitchCase *best = cases;
    for (const SwitchCase *each = cases; each < cases + count; each++) {
        total += lowering->case_probabilities[each->successor];
        if (lowering->case_probabilities[each->successor] > lowering->case_probabilities[best->successor]) best = each;
    }
    float *chance = &lowering->case_probabilities[best->successor];
    if (*chance < DOMINANT_SHARE * total) return;
    build_cluster(lowering, &(Cluster){RANGE, best, 1, *chance}, (Bounds){INT64_MIN, INT64_MAX}, total - *chance);
    *chance = LEAST_PROBABILITY;
}

void lower_switch(MFunction *mf, Inst *inst) {
    Function *fn = mf->source;
    Block *block = inst->block;
    uint32_t target_count = block->succs.count, case_count = merge_cases(inst);
    Lowering lowering = {
        .mf = mf,
        .builder = builder_at_end(fn, block, inst->position),
        .value = arg(inst, 0),
        .targets = arena_array(mf->arena, Block *, target_count),
        .case_probabilities = arena_array(mf->arena, float, target_count),
        .local_number = arena_array(mf->arena, uint32_t, target_count),
    };
    for (uint32_t i = 0; i < case_count; i++) lowering.local_number[inst->cases[i].successor]++;
    for (uint32_t i = 0; i < target_count; i++) {
        float probability = MAX(block->succs.items[i].probability, LEAST_PROBABILITY);
        lowering.case_probabilities[i] = probability / (float)MAX(lowering.local_number[i], 1);
        lowering.targets[i] = succ(block, i)->first->op == OP_PHI ? split_edge(fn, block, i) : succ(block, i);
    }
    remove_terminator(fn, block);

    if (case_count > LONGEST_CHAIN && !mf->options->for_size) test_likeliest_first(&lowering, inst->cases, case_count);
    Vec(Cluster) clusters = {0};
    for (uint32_t done = 0; done < case_count; done += vec_last(clusters).count)
        vec_push(mf->arena, &clusters, next_cluster(&lowering, inst->cases + done, case_count - done));
    build_search(&lowering, clusters.items, clusters.count, bounds_of(lowering.value), lowering.case_probabilities[0]);
}
