// Several branches that test one value, and share a way out, become one:
//
//     x >= '0' && x <= '9'                     =>      (unsigned)(x - '0') <= 9
//     !(x & 1) && !(x & 8)                     =>      !(x & 9)
//     x == ' ' || x == '\t' || x == '\r'       =>      a switch, which the back end does by testing a bit of a mask
#include "passes/control/conditions.h"

#include "passes/scalar/simplify.h"

// Whether the block has one way in, and is a branch with at most the two instructions that compute its condition.
static bool only_tests(const Block *block) {
    if (block->preds.count != 1 || block->last->op != OP_BR) return false;
    const Inst *user = block->last;
    for (uint32_t steps = 0; steps < 2 && user->prev; steps++, user = user->prev)
        if (arg(user, 0) != user->prev || !is_used_once(user->prev) || !is_total(user->prev) ||
            !ir_is_integer(arg(user->prev, 0)->type))
            return false;
    return !user->prev;
}

// ---- Ranges

Inst *build_range_test(Builder *builder, Op op, Run run) {
    Inst *shifted = build_immediate(builder, OP_ADD, run.value, (int64_t)-run.first);
    return build_immediate(builder, op, shifted, (int64_t)(run.last - run.first));
}

// The values that pass a test. `value` is null unless they form one run.
static Run run_of(Test test) {
    if (!test.left || (test.right && test.right->op != OP_CONST)) return (Run){0};
    uint64_t all = low_mask(ir_bits(test.left->type)), bound = test.right ? unsigned_value(test.right) : 0;
    uint64_t lowest = is_unsigned_compare(test.op) ? 0 : all / 2 + 1, highest = (lowest - 1) & all;
    Run run = {test.left, bound, bound};
    switch (is_unsigned_compare(test.op) ? comparisons[test.op].as_signed : test.op) {
    case OP_NE: run = (Run){test.left, bound + 1, bound - 1}; break;
    case OP_LT: run = (Run){bound == lowest ? NULL : test.left, lowest, bound - 1}; break;
    case OP_LE: run.first = lowest; break;
    case OP_GT: run = (Run){bound == highest ? NULL : test.left, bound + 1, highest}; break;
    case OP_GE: run.last = highest; break;
    default: break;
    }
    int64_t step = 0;
    if (run.value && has_constant(run.value, OP_ADD, &step) && is_used_once(run.value))
        run = (Run){arg(run.value, 0), run.first - (uint64_t)step, run.last - (uint64_t)step};
    return run;
}

static Run run_for(const Block *block, uint32_t successor) { return run_of(test_on_edge(block, successor)); }

// The values that pass both tests, if they form one run.
static bool intersect_runs(Run a, Run b, Run *both) {
    if (!a.value || a.value != b.value) return false;
    uint64_t all = low_mask(ir_bits(a.value->type));
    uint64_t length = (a.last - a.first) & all, first = (b.first - a.first) & all, last = (b.last - a.first) & all;
    if (first > last && first <= length) return false;
    if (first > last) first = 0;
    if (first > length) return false;
    *both = (Run){a.value, a.first + first, a.first + MIN(last, length)};
    return true;
}

// `a | b` is false for the values that pass both negations.
Inst *join_comparisons(Builder *builder, Op op, const Inst *a, const Inst *b) {
    Run first = run_of((Test){op == OP_OR ? negated_compare(a->op) : a->op, arg(a, 0), arg(a, 1)});
    Run second = run_of((Test){op == OP_OR ? negated_compare(b->op) : b->op, arg(b, 0), arg(b, 1)}), both;
    return intersect_runs(first, second, &both) ? build_range_test(builder, op == OP_OR ? OP_UGT : OP_ULE, both) : NULL;
}

// ---- Masks

// The bits of `value` under the mask are `bits`.
typedef struct {
    Inst *value;
    uint64_t mask, bits;
} Pattern;

// What holds when the branch takes that successor. `value` is null unless it has this form.
static Pattern pattern_for(const Block *block, uint32_t successor) {
    Test test = test_on_edge(block, successor);
    int64_t mask = 0;
    if (!is_equality(test.op) || (test.right && test.right->op != OP_CONST) || !has_constant(test.left, OP_AND, &mask))
        return (Pattern){0};
    Pattern pattern = {arg(test.left, 0), unsigned_value(arg(test.left, 1)),
                       test.right ? unsigned_value(test.right) : 0};
    if (pattern.bits & ~pattern.mask || (test.op == OP_NE && !is_power_of_two(pattern.mask))) return (Pattern){0};
    if (test.op == OP_NE) pattern.bits ^= pattern.mask;
    return pattern;
}

// ---- Two tests

// A condition for the second block's branch that also stands for the first's; or null.
static Inst *build_joint_test(Function *fn, const Block *block, uint32_t on, uint32_t off) {
    const Block *second = succ(block, on);
    Builder builder = builder_before(fn, second->last);
    Run both;
    if (intersect_runs(run_for(block, on), run_for(second, !off), &both))
        return build_range_test(&builder, off ? OP_ULE : OP_UGT, both);
    Pattern a = pattern_for(block, on), b = pattern_for(second, !off);
    if (!a.value || a.value != b.value || a.mask & b.mask) return NULL;
    Inst *masked = build_immediate(&builder, OP_AND, a.value, (int64_t)(a.mask | b.mask));
    return build_immediate(&builder, off ? OP_EQ : OP_NE, masked, (int64_t)(a.bits | b.bits));
}

// Successor `on` of the block leads to a second test, whose successor `off` is like the block's other one.
bool merge_tests(Function *fn, Block *block) {
    for (uint32_t on = 0; block->last->op == OP_BR && on < 2; on++) {
        Block *second = succ(block, on);
        if (second == block || second->preds.count != 1 || second->succs.count != 2) continue;
        uint32_t off = are_alike(&second->succs.items[1], &block->succs.items[!on]);
        if (!are_alike(&second->succs.items[off], &block->succs.items[!on]) || !only_tests(second)) continue;
        Inst *test = build_joint_test(fn, block, on, off), *old = arg(second->last, 0);
        if (!test) continue;
        set_arg(second->last, 0, test);
        // What was guarded by the first test must not stay behind, with its promises.
        for (Inst *inst = second->first; inst != second->last; inst = inst->next) drop_promises(inst);
        if (old->block == second) delete_if_dead(old);
        set_chance(second, !off, block->succs.items[on].probability * second->succs.items[!off].probability);
        keep_only_successor(fn, block, on);
        return true;
    }
    return false;
}

// ---- Chains

enum { FEWEST_LINKS = 3, MOST_LINKS = 32, WORD_BITS = 64 };

// Tests of one value, of which each sends a few values of one word's span out by the same way.
typedef struct {
    Inst *value;
    SwitchCase cases[MOST_LINKS];
    uint32_t count;
    int64_t low, high;
    Block *last;
    uint32_t last_exit;
    float passes; // the chance of passing them all
} Chain;

static bool add_link(Chain *chain, Block *block, uint32_t exit) {
    Run run = run_for(block, exit);
    if (!run.value || (chain->value && run.value != chain->value) || chain->count == MOST_LINKS) return false;
    int64_t low = sign_extend(run.first, ir_bits(run.value->type)),
            high = sign_extend(run.last, ir_bits(run.value->type));
    if (low > high || (uint64_t)MAX(high, chain->high) - (uint64_t)MIN(low, chain->low) >= WORD_BITS) return false;
    for (uint32_t i = 0; i < chain->count; i++)
        if (low <= chain->cases[i].high && chain->cases[i].low <= high) return false;
    chain->value = run.value;
    chain->cases[chain->count++] = (SwitchCase){low, high, 1};
    chain->low = MIN(low, chain->low);
    chain->high = MAX(high, chain->high);
    chain->last = block;
    chain->last_exit = exit;
    chain->passes *= block->succs.items[!exit].probability;
    return true;
}

// The switch takes the place of the last test, and the others fall through to it.
static void build_chain(Function *fn, Block *block, Chain *chain) {
    Block *last = chain->last;
    for (Block *link = last; link != block; link = pred(link, 0)) {
        for (Inst *inst = link->first; inst != link->last; inst = inst->next) drop_promises(inst);
        keep_only_successor(fn, pred(link, 0), link->preds.items[0].index);
    }
    if (chain->last_exit == 0) swap_successors(last);
    set_chance(last, 0, chain->passes);
    Inst *branch = last->last;
    Builder builder = builder_before(fn, branch);
    Inst *wide = build_resize(&builder, ir_at_least(chain->value->type, IR_I32), chain->value, true);
    Inst *dispatch = build_inst(&builder, OP_SWITCH, IR_VOID, 1, &wide);
    sort_items(chain->cases, chain->count, sizeof(SwitchCase), compare_switch_cases);
    dispatch->cases = arena_copy(&fn->arena, chain->cases, chain->count * sizeof(SwitchCase));
    dispatch->case_count = chain->count;
    remove_inst(branch);
}

bool merge_chain(Function *fn, Block *block) {
    for (uint32_t exit = 0; block->last->op == OP_BR && exit < 2; exit++) {
        if (!only_tests(succ(block, !exit))) continue;
        Chain chain = {.low = INT64_MAX, .high = INT64_MIN, .passes = 1};
        const Edge *way_out = &block->succs.items[exit];
        Block *link = block;
        for (uint32_t out = exit; add_link(&chain, link, out);) {
            link = succ(link, !out);
            if (link == block || !only_tests(link)) break;
            out = are_alike(&link->succs.items[1], way_out);
            if (!are_alike(&link->succs.items[out], way_out)) break;
        }
        if (chain.count < FEWEST_LINKS) continue;
        build_chain(fn, block, &chain);
        return true;
    }
    return false;
}
