// The switch decision: how likely is each arm of a switch or of a computed goto?
//
// Each arm is asked about alone, and the answers are then scaled to add up to one. So the learners that predict
// two-way branches serve here too, and a switch may have any number of arms. The hand rule counts case labels.
#include "passes/branches/features.h"

#include "ml/numeric.h"
#include "passes/pipeline.h"

enum { MOST_VOTING_LABELS = 4 };

// A switch is on a character if most labels are such, and are not just consecutive numbers that reach that far.
static bool is_on_text(const Inst *jump) {
    uint32_t characters = 0;
    for (const SwitchCase *each = jump->cases; each < jump->cases + jump->case_count; each++)
        characters += each->low >= FIRST_TEXT_CODE && each->high < ASCII_CODES;
    bool counts_up = jump->case_count > 1 && jump->cases[1].low < FIRST_TEXT_CODE;
    return !counts_up && 2 * characters > jump->case_count;
}

static void describe_label(const UnitFacts *unit, const Inst *jump, const SwitchCase *label, SwitchFeatures *arm) {
    arm->labels_ += label->low == label->high ? 1.0F : 2.0F;
    if (label->low <= 0 && label->high >= 0) arm->has_zero_ = 1;
    if (label->low < 0) arm->has_negative_ = 1;
    if (label == jump->cases) arm->has_lowest_ = 1;
    if (label == jump->cases + jump->case_count - 1) arm->has_highest_ = 1;
    if (arm->labels_ > MOST_VOTING_LABELS) return;
    BranchFeatures slices = {0};
    BranchTest test = {.op = OP_EQ, .left = without_extension(arg(jump, 0)), .constant = label->low};
    describe_slices(unit, &test, &slices);
    arm->value_votes_ +=
        (slices.constant_share_ + slices.constant_votes_ + slices.member_share_ + slices.member_votes_) / 2;
}

static void describe_text(const Inst *jump, SwitchVector *arms, uint32_t count) {
    const SwitchCase *label = jump->cases, *end = label + jump->case_count;
    for (int code = 0; code < ASCII_CODES; code++) {
        while (label < end && label->high < code) label++;
        arms[label < end && label->low <= code ? label->successor : 0].named.text_lift_ += frequency_in_text(code);
    }
    for (uint32_t i = 0; i < count; i++) {
        float *percent = &arms[i].named.text_lift_;
        *percent = squash(*percent * (float)count / 25) - squash(4);
    }
}

static void describe_labels(const UnitFacts *unit, const Inst *jump, SwitchVector *arms, uint32_t count) {
    const SwitchCase *cases = jump->cases;
    SwitchFeatures *fallback = &arms[0].named;
    fallback->is_default_ = fallback->labels_ = 1;
    if (!jump->case_count) return;
    for (uint32_t i = 0; i < jump->case_count; i++)
        describe_label(unit, jump, &cases[i], &arms[cases[i].successor].named);
    double span = (double)cases[jump->case_count - 1].high - (double)cases[0].low + 1;
    fallback->default_of_dense_ = (float)(jump->case_count / span);
    if (is_on_text(jump)) describe_text(jump, arms, count);
}

SwitchVector *describe_switch(const FunctionFacts *facts, const Block *block, Arena *arena) {
    uint32_t count = block->succs.count;
    SwitchVector *arms = arena_array(arena, SwitchVector, count);
    if (block->last->op == OP_SWITCH) describe_labels(facts->unit, block->last, arms, count);
    BranchTest test = {.left = without_extension(arg(block->last, 0))};
    float total = 0, sizes = 0, live = 0;
    for (uint32_t i = 0; i < count; i++) {
        SwitchFeatures *features = &arms[i].named;
        describe_arm(facts, block, &block->succs.items[i], NULL, &test, &features->arm);
        if (is_cold_arm(facts, block, succ(block, i))) continue;
        // Many case labels on one arm make it likelier, but less than in proportion.
        features->label_share_ = squash(MAX(features->labels_, 1));
        live++;
        total += features->label_share_;
        sizes += squash(features->arm.size_);
    }
    for (uint32_t i = 0; i < count && live > 0; i++) {
        SwitchFeatures *features = &arms[i].named;
        features->label_share_ /= total;
        features->rivals_ = live - 1;
        features->is_first_ = i == 1;
        features->place_ = i ? (float)i / (float)count : 0.5F;
        features->size_lift_ = squash(features->arm.size_) - sizes / live;
    }
    return arms;
}

static Answer share_by_labels(const float *values, ChoiceSet legal) {
    (void)legal;
    float share = ((const SwitchFeatures *)values)->label_share_;
    return (Answer){.choice = share < 0.5F, .probability = share};
}

#define PLAIN(name, meaning) {#name, meaning},
#define ARM(name, meaning) {"arm_" #name, "the arm " meaning},
static const Feature switch_features[SWITCH_FEATURE_COUNT] = {SWITCH_FEATURES(PLAIN) ARM_FEATURES(ARM)};

const DecisionKind switch_decision = {.name = "switch",
                                      .question = "How likely is this arm of a switch?",
                                      .phase = PHASE_PREDICT,
                                      .for_speed = LABEL_REPORTED,
                                      .for_size = LABEL_REPORTED,
                                      .choices = branch_choices,
                                      .choice_count = COUNT_OF(branch_choices),
                                      .features = switch_features,
                                      .feature_count = SWITCH_FEATURE_COUNT,
                                      .hand_rule = share_by_labels,
                                      .uses_probability = true,
                                      .uses_shares = true,
                                      .part_of = "branch"};
