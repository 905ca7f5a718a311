// A decision: should if-conversion run on this function?
#include "convert.h"

#include "passes/passes.h"

enum { YES, NO };
static const char *const choices[] = {[YES] = "yes", [NO] = "no"};

#define FEATURES(X)                 \
    X(blocks, "basic blocks")       \
    X(branches, "two-way branches") \
    X(phis, "phis")                 \
    X(constant_phis, "phis whose operands are all constants")
DEFINE_FEATURES(FEATURES);

static Features describe(const Function *fn) {
    Features features = {0};
    for_each_block(block, fn) {
        features.blocks++;
        features.branches += block->last->op == OP_BR;
        for_each_phi(phi, block) {
            bool is_constant_phi = true;
            for_each_arg(value, phi) is_constant_phi &= value->op == OP_CONST;
            features.phis++;
            features.constant_phis += is_constant_phi;
        }
    }
    return features;
}

// What minicc does without the decision. A single block has no branch to convert.
static Answer convert_by_hand(const float *values, ChoiceSet legal) {
    (void)legal;
    return (Answer){.choice = named_features(values).blocks > 1 ? YES : NO};
}

const DecisionKind convert_decision = {
    .name = "convert",
    .question = "Should this function's short branches become selects?",
    .phase = PHASE_PASSES,
    .choices = choices,
    .choice_count = COUNT_OF(choices),
    .features = feature_table,
    .feature_count = COUNT_OF(feature_table),
    .hand_rule = convert_by_hand,
};

// Both choices are always legal, so no model can make wrong code.
bool convert_if_chosen(Function *fn, PassContext *context) {
    require_order(fn);
    FeatureVector features = {.named = describe(fn)};
    Site site = site_at(fn, fn->position);
    Answer answer = decide(context->options->decider, &convert_decision, &site, features.values, ALL_CHOICES);
    return answer.choice == YES && convert_branches(fn, context);
}
