// How the two arms of a branch differ. The arm with more work ahead of it tends to be the usual way, and a short one
// that complains or allocates the exception.
#include "passes/branches/features.h"

#include "ml/numeric.h"

enum { SHORT_ARM = 60, MAX_SCAN = 24, RETURN_SIZE = 2 };

static uint32_t count_reuses(const Block *block, const Block *arm) {
    uint32_t uses = 0, budget = MAX_SCAN;
    for (const Inst *inst = arm->first; inst && budget--; inst = inst->next) {
        if (inst->op == OP_PHI) continue;
        for_each_arg(value, inst) uses += value->block == block && value->op != OP_PHI;
    }
    return uses;
}

// `sign` is 1 for the taken arm, and -1 for the other.
static void add_arm(const FunctionFacts *facts, const Block *block, const Block *start, const ArmFeatures *arm,
                    float sign, BranchFeatures *features) {
    const BlockFacts *first = &facts->blocks[start->id];
    features->alone_returns_ += sign * arm->returns_;
    features->alone_continues_ += sign * arm->continues_;
    if (arm->yields_constant_) features->alone_yields_ += sign;
    if (is_retreating(block, start)) return;
    features->more_ahead_ += sign * squash((float)first->ahead);
    if (arm->joins_) return;

    features->more_at_first_ += sign * squash(arm->first_size_);
    features->more_calls_ += sign * squash(arm->calls_);
    features->more_stores_ += sign * squash((float)first->dominated_stores);
    features->more_reuse_ += sign * squash((float)count_reuses(block, start));
    features->commoner_callee_ += sign * squash((float)first->callee_users);
    if (arm->loops_) features->alone_loops_ += sign;
    if (first->ahead <= first->dominated_size + RETURN_SIZE) features->alone_ends_ += sign;
    if (first->dominated_size >= SHORT_ARM) return;
    if (first->dominated_hints & (HINT_FAILS | HINT_PASSES_TEXT)) features->alone_fails_ += sign;
    if (first->dominated_hints & HINT_GROWS) features->alone_grows_ += sign;
}

void describe_contrasts(const FunctionFacts *facts, const Block *block, const Block *taken, const Block *other,
                        BranchFeatures *features) {
    add_arm(facts, block, taken, &features->taken, 1, features);
    add_arm(facts, block, other, &features->other, -1, features);
}
