// The allocation checker, after regalloc2's. It runs the allocated code on symbols: a fact says "this
// place holds the value of that virtual register". Moves carry facts along, writes replace them, and where
// paths meet only the common facts survive. Every operand must then hold what the original instruction named.
//
//     before          after             facts
//     v = 1           rax = 1           rax holds v
//                     rbx = rax         rax holds v, rbx holds v
//     call f          call f            rbx holds v
//     push v          push rax          wrong: nothing says that rax holds v
#include "backend/regalloc/regalloc.h"

typedef struct {
    Reg place, value;
} Fact;

typedef Vec(Fact) Facts;

typedef struct {
    Arena *arena;
    const Original *original;
    Facts now;
} Checker;

Original remember_original(const Allocation *allocation) {
    Arena *arena = allocation->arena;
    Original original = {arena_take(arena, allocation->inst_count * sizeof(MInst)),
                         arena_array(arena, RangeVec, allocation->web_count)};
    for (uint32_t i = 0; i < allocation->inst_count; i++) original.insts[i] = *allocation->insts[i];
    for (Reg reg = 0; reg < allocation->web_count; reg++)
        merge_ranges(arena, &original.ranges[reg], allocation->webs[reg].ranges);
    return original;
}

static bool holds(const Checker *checker, Reg place, Reg value) {
    for_each(fact, checker->now)
        if (fact->place == place && fact->value == value) return true;
    return value == NO_REG || value == RSP;
}

// Forgets what is known about a place, and about a value; either may be NO_REG.
static void forget(Checker *checker, Reg place, Reg value) {
    uint32_t kept = 0;
    for_each(fact, checker->now)
        if (fact->place != place && fact->value != value) checker->now.items[kept++] = *fact;
    checker->now.count = kept;
}

static void define(Checker *checker, Reg place, Reg value) {
    forget(checker, place, value);
    vec_push(checker->arena, &checker->now, (Fact){place, value});
}

static void run_move(Checker *checker, const MInst *move) {
    if (move->op == M_XCHG) {
        for_each(fact, checker->now)
            fact->place = fact->place == move->dst ? move->right : fact->place == move->right ? move->dst : fact->place;
    } else if (move->op == M_COPY && move->dst != move->right) {
        forget(checker, move->dst, NO_REG);
        for (uint32_t i = 0, count = checker->now.count; i < count; i++)
            if (checker->now.items[i].place == move->right)
                vec_push(checker->arena, &checker->now, (Fact){move->dst, checker->now.items[i].value});
    }
}

// After `to = from`, every place that holds the one holds the other.
static void run_original_copy(Checker *checker, Reg to, Reg from) {
    if (to == from) return;
    forget(checker, NO_REG, to);
    for (uint32_t i = 0, count = checker->now.count; i < count; i++)
        if (checker->now.items[i].value == from)
            vec_push(checker->arena, &checker->now, (Fact){checker->now.items[i].place, to});
}

// Expansion copies `left` to `dst` first, which must not destroy another operand.
static bool result_overwrites_operand(const MInst *inst) {
    if (!is_tied(inst) || inst->dst == inst->left || operands_commute(inst) || mop_has(inst->op, FUSED)) return false;
    bool is_read = fixed_reads(inst) & set_of(inst->dst);
    for (uint32_t i = 1; i < READ_OPERANDS; i++) is_read |= inst->reads[i] == inst->dst;
    return is_read;
}

static const char *run_inst(Checker *checker, const MInst *inst) {
    run_move(checker, inst);
    if (!inst->origin) return NULL;
    const MInst *original = &checker->original->insts[inst->origin - 1];
    for (uint32_t i = 0; i < READ_OPERANDS && inst->op != M_NOP; i++)
        if (!holds(checker, inst->reads[i], original->reads[i])) return "an operand does not hold its value";
    for_each_bit(reg, fixed_reads(original))
        if (!holds(checker, reg, reg)) return "a fixed register has been overwritten";
    if (result_overwrites_operand(inst)) return "the result overwrites an operand";
    for_each_bit(reg, fixed_writes(original)) define(checker, reg, reg);
    if (original->op == M_COPY)
        run_original_copy(checker, original->dst, original->right);
    else if (original->dst)
        define(checker, inst->dst, original->dst);
    return NULL;
}

static int compare_facts(const void *a, const void *b) {
    const Fact *x = a, *y = b;
    return THREE_WAY(pair_key(x->place, x->value), pair_key(y->place, y->value));
}

// Facts about dead values would only slow the search down.
static void forget_dead_values(Checker *checker, const MBlock *block) {
    uint32_t end = read_point(terminator(block)->origin), kept = 0;
    for_each(fact, checker->now)
        if (!end || overlaps(checker->original->ranges[fact->value], (Range){end - 1, end}))
            checker->now.items[kept++] = *fact;
    checker->now.count = kept;
    vec_sort(checker->now, compare_facts);
}

// Keeps the facts that both sorted lists have. Returns whether any was lost.
static bool intersect(Facts *known, Facts other) {
    uint32_t kept = 0, next = 0, before = known->count;
    for_each(fact, *known) {
        while (next < other.count && compare_facts(&other.items[next], fact) < 0) next++;
        if (next < other.count && compare_facts(&other.items[next], fact) == 0) known->items[kept++] = *fact;
    }
    known->count = kept;
    return kept != before;
}

static void copy_facts(Arena *arena, Facts *to, Facts from) {
    to->count = 0;
    for_each(fact, from) vec_push(arena, to, *fact);
}

const char *check_allocation(const Allocation *allocation, const Original *original) {
    Arena *arena = allocation->arena;
    MBlockVec blocks = allocation->mf->blocks;
    Checker checker = {.arena = arena, .original = original};
    Facts *on_entry = arena_array(arena, Facts, blocks.count);
    BitSet is_reached = bitset_new(arena, blocks.count), is_queued = bitset_new(arena, blocks.count);
    MBlockVec queue = {0};
    for (Reg reg = RAX; reg < REGISTER_LIMIT; reg++) vec_push(arena, &on_entry[0], (Fact){reg, reg});
    vec_push(arena, &queue, blocks.items[0]);
    for (uint32_t next = 0; next < queue.count; next++) {
        const MBlock *block = queue.items[next];
        bitset_remove(is_queued, block->id);
        copy_facts(arena, &checker.now, on_entry[block->id]);
        for_each(inst, block->insts) {
            const char *fault = run_inst(&checker, inst);
            if (fault)
                return arena_format(arena, "%s at `%s` in block %u (line %u)", fault, x86_info[inst->op].mnemonic,
                                    block->id, inst->position.line);
        }
        forget_dead_values(&checker, block);
        for_each(edge, block->succs) {
            uint32_t id = edge->block->id;
            bool is_new = bitset_insert(is_reached, id);
            if (is_new) copy_facts(arena, &on_entry[id], checker.now);
            if ((is_new || intersect(&on_entry[id], checker.now)) && bitset_insert(is_queued, id))
                vec_push(arena, &queue, edge->block);
        }
    }
    return NULL;
}
