// One test can give away the usual outcome of another that compares the same things, anywhere in the unit.
//
//     if (node->kind != LEAF) fatal("not a leaf");      here, `node->kind == LEAF` is what the programmer expects,
//     if (other->kind == LEAF) ...                      and so it probably is here too
//
// A test votes if it has __builtin_expect, or if one arm starts with a call that is cold or named like an error.
#include "passes/branches/features.h"

enum { MOST_VOTES = 3 };

// A number for what other functions can also test: a callee's result, a global variable, or a member.
// Zero for any other value.
static uint64_t origin_of(const Inst *value) {
    if (direct_callee(value)) return hash_mix(OP_CALL, direct_callee(value)->id);
    if (value->op != OP_LOAD) return 0;
    const Inst *address = arg(value, 0);
    if (address->op == OP_GLOBAL) return hash_mix(hash_mix(OP_GLOBAL, address->symbol->id), (uint64_t)address->offset);
    return value->tag.member ? hash_mix(OP_LOAD, value->tag.member) : 0;
}

// A test and its negation have the same key, or none, and opposite signs.
static uint64_t key_of_test(const BranchTest *test) {
    bool is_masked = test->left->op == OP_AND && is_int_constant(arg(test->left, 1));
    uint64_t left = origin_of(is_masked ? without_extension(arg(test->left, 0)) : test->left);
    if (!left) return 0;
    if (is_masked) left = hash_mix(left, unsigned_value(arg(test->left, 1)));
    uint64_t right = test->has_constant ? (uint64_t)test->constant : origin_of(test->right);
    return hash_mix(hash_mix(left, right), when_equal(test->op) != 0) >> 1;
}

static int64_t sign_of_test(const BranchTest *test) { return when_equal(test->op) + when_less(test->op); }

static bool starts_with_failure(UnitFacts *unit, const Block *arm) {
    if (arm->preds.count > 1) return false;
    for_each_inst(inst, arm) {
        const Symbol *callee = direct_callee(inst);
        if (!callee) continue;
        if (symbol_has(callee, SYMBOL_COLD | SYMBOL_NO_RETURN) || name_hints(unit, callee->name) & HINT_FAILS)
            return true;
    }
    return false;
}

static void cast_vote(UnitFacts *unit, const Block *block) {
    int64_t for_first = THREE_WAY(block->last->source.expected, 0);
    if (!for_first) for_first = starts_with_failure(unit, succ(block, 1)) - starts_with_failure(unit, succ(block, 0));
    if (!for_first) return;
    BranchTest test = find_branch_test(block);
    uint64_t key = key_of_test(&test);
    int64_t for_taken = taken_successor(block) ? -for_first : for_first;
    if (key) *map_place(unit->arena, &unit->peer_votes, key) += (uint64_t)(for_taken * sign_of_test(&test));
}

void gather_peer_votes(UnitFacts *unit, const Module *module) {
    for_each_function(fn, module)
        for_each_block(block, fn)
            if (block->last->op == OP_BR) cast_vote(unit, block);
}

float peer_votes(const UnitFacts *unit, const BranchTest *test) {
    int64_t votes = (int64_t)map_get(&unit->peer_votes, key_of_test(test)) * sign_of_test(test);
    return (float)MIN(MAX(votes, -MOST_VOTES), MOST_VOTES);
}
