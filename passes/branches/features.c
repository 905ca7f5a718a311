// The features of a branch's two arms and of its surroundings, and the hand rule that weighs nine of them.
//
// Ball and Larus ("Branch prediction for free") found nine signs that an arm is the likelier one. Wu and Larus
// ("Static branch frequency and program profile analysis") gave each sign a probability, and combined the signs
// that apply as independent evidence.
#include "passes/branches/features.h"

#include "ml/numeric.h"
#include "passes/pipeline.h"

#include <stdlib.h>

enum { MAX_SCAN = 16, MAX_TESTS_AHEAD = 4, MAX_ELSE_DEPTH = 6 };

// 1 if only the taken arm has a property, and -1 if only the other has it.
static float contrast(bool taken, bool other) { return (float)(taken - other); }

static bool post_dominates(const FunctionFacts *facts, const Block *later, const Block *block) {
    return facts->post_dominators[block->id] == later;
}

static bool is_back_edge(const Block *from, const Block *to) {
    return is_loop_header(to) && loop_contains(to->loop, from);
}

static bool leaves_loop(const Block *from, const Block *to) { return from->loop && !loop_contains(from->loop, to); }

// The block itself, or the one that it jumps to.
static const Block *after_jump(const Block *block) { return block->last->op == OP_JUMP ? succ(block, 0) : block; }

static bool goes_to_return(const FunctionFacts *facts, const Block *block) {
    const Block *next = after_jump(block);
    return next->last->op == OP_RET && (next == block || facts->blocks[next->id].size == 1);
}

static bool uses_tested_value(const BranchTest *test, const Block *block) {
    int budget = MAX_SCAN;
    for (const Inst *inst = block->first; inst && budget--; inst = inst->next) {
        if (inst->op == OP_PHI) continue;
        for_each_arg(value, inst)
            if (value->op != OP_CONST && (value == test->left || value == test->right)) return true;
    }
    return false;
}

// What Ball and Larus ask about the first block of an arm.
typedef struct {
    bool goes_back, leaves, enters_loop, calls, stores, returns, uses_value;
} Signs;

static Signs read_signs(const FunctionFacts *facts, const Block *block, const Block *arm, const BranchTest *test) {
    const BlockFacts *first = &facts->blocks[arm->id];
    bool is_optional = !post_dominates(facts, arm, block) && !is_back_edge(block, arm);
    const Block *header = is_loop_header(arm) ? arm : after_jump(arm);
    return (Signs){.goes_back = is_back_edge(block, arm),
                   .leaves = leaves_loop(block, arm),
                   .enters_loop = is_optional && is_loop_header(header) && !loop_contains(header->loop, block),
                   .calls = is_optional && first->calls,
                   .stores = is_optional && first->stores,
                   .returns = goes_to_return(facts, arm),
                   .uses_value = is_optional && uses_tested_value(test, arm)};
}

static void describe_signs(const FunctionFacts *facts, const Block *block, const BranchTest *test,
                           BranchFeatures *features) {
    const Block *taken_arm = succ(block, taken_successor(block));
    Signs taken = read_signs(facts, block, taken_arm, test);
    Signs other = read_signs(facts, block, succ(block, !taken_successor(block)), test);
    features->break_ = contrast(taken.leaves, other.leaves);
    features->back_edge_ = contrast(taken.goes_back, other.goes_back);
    features->no_pdom_ = !post_dominates(facts, taken_arm, block);
    features->to_fun_ = facts->blocks[taken_arm->id].calls > 0;

    features->loop_branch_ = features->back_edge_    ? features->back_edge_
                             : is_loop_header(block) ? -features->break_
                                                     : 0;
    // As in the papers, the other heuristics are for branches that do not control a loop.
    if (features->loop_branch_) return;
    if (features->is_pointer_)
        features->pointer_ = -features->when_equal_;
    else if (test->has_constant && !features->is_float_)
        features->opcode_ = -features->when_equal_ - (test->constant ? 0 : features->when_less_);
    features->loop_exit_ = -features->break_;
    features->call_ = contrast(other.calls, taken.calls);
    features->return_ = contrast(other.returns, taken.returns);
    features->store_ = contrast(other.stores, taken.stores);
    features->loop_header_ = contrast(taken.enters_loop, other.enters_loop);
    features->guard_ = contrast(taken.uses_value, other.uses_value);
}

// Follows an arm past the further operands of && or ||, each of which can still turn off to `opposite`.
static const Edge *look_through_tests(const Edge *edge, const Block *opposite, ArmFeatures *features) {
    for (; features->tests_ahead_ < MAX_TESTS_AHEAD; features->tests_ahead_++) {
        const Block *next = edge->block;
        if (next->preds.count != 1 || next->last->op != OP_BR) break;
        if (!next->last->source.in_and && !next->last->source.in_or) break;
        if (succ(next, 0) != opposite && succ(next, 1) != opposite) break;
        edge = &next->succs.items[succ(next, 0) == opposite];
    }
    return edge;
}

static bool is_tested_value(const BranchTest *test, const Inst *value) {
    value = without_extension(value);
    return value->op != OP_CONST && (look_alike(test->left, value) || (test->right && look_alike(test->right, value)));
}

static void note_yield(const BranchTest *test, const Inst *value, ArmFeatures *features) {
    if (value->op == OP_CONST && value == test->right) features->yields_bound_ = 1;
    if (is_int_constant(value))
        features->yields_constant_ = value->integer < 0 ? -1.0F : value->integer ? 2.0F : 1.0F;
    else if (is_tested_value(test, value))
        features->yields_operand_ = 1;
}

// What the arm hands on: to the phis where it merges with other paths, or to the caller.
static void describe_yield(const Edge *edge, const BranchTest *test, ArmFeatures *features) {
    const Block *block = edge->block;
    if (block->last->op == OP_RET && block->last->arg_count) note_yield(test, arg(block->last, 0), features);
    if (block->preds.count == 1 && block->last->op == OP_JUMP) edge = block->succs.items;
    if (is_loop_header(edge->block) && edge->block->id > block->id) return;
    int budget = MAX_SCAN;
    for (const Inst *phi = edge->block->first; phi->op == OP_PHI && budget--; phi = phi->next)
        note_yield(test, arg(phi, edge->index), features);
}

// What the arm does with the operands of the test.
static void describe_uses(const Block *block, const BranchTest *test, ArmFeatures *features) {
    int budget = MAX_SCAN;
    for (const Inst *inst = block->first; inst && budget--; inst = inst->next) {
        bool adds = inst->op == OP_ADD || inst->op == OP_OFFSET;
        if (adds && is_int_constant(arg(inst, 1)) &&
            (inst->op == OP_ADD || inst->use_count > 1 || arg(inst, 1)->integer == 1)) {
            if (is_tested_value(test, arg(inst, 0))) features->advances_ = 1;
        } else if (inst->op == OP_OFFSET || inst->op == OP_SHL || inst->op == OP_LOAD) {
            if (is_tested_value(test, arg(inst, 0)) || is_tested_value(test, arg(inst, inst->arg_count - 1)))
                features->indexes_ = 1;
        } else if (inst->op == OP_STORE) {
            if (is_loaded_from(test->left, arg(inst, 0)) || is_loaded_from(test->right, arg(inst, 0)))
                features->overwrites_ = 1;
            if (is_tested_value(test, arg(inst, 1))) features->yields_operand_ = 1;
            if (arg(inst, 1)->op == OP_CONST && arg(inst, 1) == test->right) features->yields_bound_ = 1;
        }
    }
}

const Block *describe_arm(const FunctionFacts *facts, const Block *block, const Edge *edge, const Block *opposite,
                          const BranchTest *test, ArmFeatures *features) {
    edge = look_through_tests(edge, opposite, features);
    const Block *arm = edge->block, *next = after_jump(arm);
    const BlockFacts *first = &facts->blocks[arm->id];
    features->joins_ = post_dominates(facts, arm, block);
    features->predecessors_ = (float)arm->preds.count;
    features->leaves_loop_ = leaves_loop(block, arm);
    features->continues_ =
        is_back_edge(block, arm) || is_back_edge(block, next) || is_back_edge(block, after_jump(next));
    features->returns_ = goes_to_return(facts, arm);
    features->doomed_ = first->is_doomed;
    describe_yield(edge, test, features);
    if (features->joins_ || is_back_edge(block, arm)) return arm;

    features->size_ = (float)first->dominated_size;
    features->calls_ = (float)first->dominated_calls;
    features->loops_ = (float)first->dominated_loops;
    features->first_size_ = (float)first->size;
    features->loads_ = (float)first->loads;
    features->stores_ = (float)first->stores;
    features->branches_ = arm->succs.count > 1;
    features->stores_constant_ = first->stores_constant;
    features->passes_text_ = (first->hints & HINT_PASSES_TEXT) != 0;
    features->fails_ = (first->hints & HINT_FAILS) != 0;
    features->grows_ = (first->hints & HINT_GROWS) != 0;
    features->calls_outside_ = (first->hints & HINT_OUTSIDE) != 0;
    features->recurses_ = (first->hints & HINT_RECURSES) != 0;
    features->callee_size_ = (float)first->callee_size;
    describe_uses(arm, test, features);
    return arm;
}

static void describe_source(const FunctionFacts *facts, const BranchSource *source, BranchFeatures *features) {
    features->in_if_ = source->construct == CONSTRUCT_IF;
    features->in_if_else_ = source->construct == CONSTRUCT_IF_ELSE;
    features->in_conditional_ = source->construct == CONSTRUCT_CONDITIONAL;
    features->in_for_ = source->construct == CONSTRUCT_FOR;
    features->in_while_ = source->construct == CONSTRUCT_WHILE;
    features->in_do_ = source->construct == CONSTRUCT_DO;
    features->in_and_ = source->in_and;
    features->in_or_ = source->in_or;
    features->in_macro_ = source->macro != NULL;
    features->macro_checks_ =
        source->macro && name_hints(facts->unit, source->macro) & (HINT_CHECKS | HINT_FAILS | HINT_GROWS);
    features->enumerator_ = source->compares_enumerator;
}

// How the branch is reached: through other operands of its condition, or as an `else if`.
static void describe_approach(const Block *block, BranchFeatures *features) {
    const Block *taken = succ(block, taken_successor(block)), *other = succ(block, !taken_successor(block));
    const Block *arm = block;
    for (int step = 0; step < MAX_TESTS_AHEAD && is_arm(arm); step++, arm = pred(arm, 0)) {
        const Block *turn_off = succ(pred(arm, 0), !arm->preds.items[0].index);
        if (turn_off != taken && turn_off != other) break;
        features->operands_before_ += turn_off == other ? 1.0F : -1.0F;
    }
    for (arm = block; features->else_depth_ < MAX_ELSE_DEPTH && is_arm(arm) && !is_taken_arm(arm); arm = pred(arm, 0))
        features->else_depth_++;
}

static bool is_on_every_trip(const Block *block) {
    const Block *header = block->loop->header;
    for (uint32_t i = 0; i < MIN(header->preds.count, MAX_SCAN); i++)
        if (loop_contains(block->loop, pred(header, i)) && !dominates(block, pred(header, i))) return false;
    return true;
}

static void describe_context(const FunctionFacts *facts, const Block *block, BranchFeatures *features) {
    const SymbolFacts *function = &facts->unit->symbols[facts->fn->symbol->id];
    features->nesting_ = (float)facts->blocks[block->id].nesting;
    features->block_size_ = (float)facts->blocks[block->id].size;
    features->block_calls_ = (float)facts->blocks[block->id].calls;
    features->function_size_ = (float)function->size;
    features->function_users_ = (float)function->calls.count;
    features->function_recurses_ = facts->recurses;
    features->called_in_loops_ = (float)function->call_depth;
    features->at_entry_ = block == entry_block(facts->fn);
    describe_approach(block, features);
    if (!block->loop) return;
    features->on_every_trip_ = is_on_every_trip(block);
    const LoopFacts *loop = &facts->loops[block->loop->index];
    features->loop_depth_ = (float)loop_depth(block);
    features->loop_size_ = (float)loop->size;
    features->loop_exits_ = (float)loop->exits;
    const Inst *start, *header_end = block->loop->header->last;
    features->loop_is_counted_ =
        header_end->op == OP_BR && counter_step(find_branch_test(header_end->block).left, &start);
    features->loop_calls_ = (float)loop->calls;
    features->loop_is_innermost_ = is_innermost(block->loop);
    features->is_header_ = is_loop_header(block);
}

// A sum cannot multiply, and a tree needs many examples to find a product. These are the ones that carry over to unseen
// code.
static void describe_products(const BranchTest *test, BranchFeatures *features) {
    features->when_result_null_ = features->when_call_zero_ * features->is_pointer_;
    features->when_alike_ = features->when_call_zero_ * features->callee_compares_;
    features->when_global_zero_ = features->eq_zero_ * features->left.global_;
    features->when_element_zero_ = features->eq_zero_ * features->left.element_;
    const ArmFeatures *taken = &features->taken, *other = &features->other;
    features->when_elements_equal_ = features->when_equal_ * features->left.element_ * features->right.element_;
    if (!features->is_pointer_ && (features->left.parameter_ || (features->left.field_ && features->loop_invariant_)))
        features->when_flag_clear_ = features->eq_zero_;
    if (features->when_less_) features->clamps_ = taken->yields_bound_ - other->yields_bound_;
    features->skips_work_ = taken->continues_ * squash(other->size_) - other->continues_ * squash(taken->size_);
    features->skips_store_ = contrast(taken->joins_ && other->stores_ && !other->calls_ && !other->branches_,
                                      other->joins_ && taken->stores_ && !taken->calls_ && !taken->branches_);
    if (!features->tests_after_) features->equals_last_ = features->when_equal_ * features->tests_before_;
    if (!features->break_) return;
    const Inst *start = NULL;
    float stays = -features->break_;
    features->stride_ = stays * squash(MAX((float)llabs(counter_step(test->left, &start)) - 1, 0));
    if (start) start = without_extension(start);
    if (start && start->op == OP_PHI && is_loop_header(start->block)) features->resumes_count_ = stays;
    features->only_exit_ = features->loop_exits_ == 1 ? stays : 0;
    features->stays_in_walk_ = stays * features->left.merged_;
    features->stays_in_outer_ = features->loop_is_innermost_ ? 0 : stays;
    features->exit_when_equal_ = features->when_equal_;
}

BranchTest outline_branch(const FunctionFacts *facts, const Block *block, BranchFeatures *features) {
    BranchTest test = find_branch_test(block);
    *features = (BranchFeatures){.when_equal_ = (float)when_equal(test.op),
                                 .when_less_ = (float)when_less(test.op),
                                 .is_float_ = ir_is_float(test.left->type),
                                 .is_pointer_ = block->last->source.tests_pointer};
    describe_signs(facts, block, &test, features);
    return test;
}

void describe_branch(const FunctionFacts *facts, const Block *block, BranchFeatures *features) {
    BranchTest test = outline_branch(facts, block, features);
    describe_test(facts, block, &test, features);
    describe_values(facts, block, &test, features);
    describe_source(facts, &block->last->source, features);
    describe_context(facts, block, features);
    const Edge *taken = &block->succs.items[taken_successor(block)],
               *other = &block->succs.items[!taken_successor(block)];
    const Block *taken_start = describe_arm(facts, block, taken, other->block, &test, &features->taken);
    const Block *other_start = describe_arm(facts, block, other, taken->block, &test, &features->other);
    describe_contrasts(facts, block, taken_start, other_start, features);
    describe_products(&test, features);
    if (facts->recurses) features->base_case_ = features->taken.returns_ - features->other.returns_;
    features->size_ratio_ = (float)(int)(squash(features->taken.size_) - squash(features->other.size_));
}

// ---- The decision

// Two opinions p and q combine as pq / (pq + (1 - p)(1 - q)), which is to multiply their odds.
static Answer wu_larus(const float *values, ChoiceSet legal) {
    (void)legal;
    const BranchFeatures *features = (const BranchFeatures *)values;
    float odds = 1;
#define X(name, meaning, chance) \
    if (features->name##_) odds *= features->name##_ > 0 ? (chance) / (1 - (chance)) : (1 - (chance)) / (chance);
    BRANCH_HEURISTICS(X)
#undef X
    return (Answer){.choice = odds < 1, .probability = odds / (1 + odds)};
}

#define PLAIN(name, meaning) {#name, meaning},
#define HEURISTIC(name, meaning, chance) {"sign_" #name, meaning},
#define LEFT(name, meaning) {"left_" #name, "the left operand " meaning},
#define RIGHT(name, meaning) {"right_" #name, "the right operand " meaning},
#define TAKEN(name, meaning) {"taken_" #name, "the taken arm " meaning},
#define OTHER(name, meaning) {"other_" #name, "the other arm " meaning},
#define CONTRAST(name, meaning) {#name, meaning ", less the same for the other arm"},
// clang-format off
static const Feature branch_features[BRANCH_FEATURE_COUNT] = {
    CLASSROOM_FEATURES(PLAIN)
    BRANCH_HEURISTICS(HEURISTIC)
    TEST_FEATURES(PLAIN)
    OPERAND_FEATURES(LEFT)
    OPERAND_FEATURES(RIGHT)
    SOURCE_FEATURES(PLAIN)
    CONTEXT_FEATURES(PLAIN)
    ARM_FEATURES(TAKEN)
    ARM_FEATURES(OTHER)
    CONTRAST_FEATURES(CONTRAST)
};
// clang-format on

#define MEMBER(name, meaning) #name ","
#define SIGN_MEMBER(name, meaning, chance) "sign_" #name ","
#define ARM_MEMBERS(name, meaning) "taken_" #name ",other_" #name ","
#define OPERAND_MEMBERS(name, meaning) "left_" #name ",right_" #name ","
// A logistic regression on the nine signs is the hand rule with its probabilities tuned on the same data.
static const FeatureSet branch_feature_sets[] = {
    {"signs", BRANCH_HEURISTICS(SIGN_MEMBER), false},
    {"tuned", "signs", true},
    {"classroom", "break,back_edge,eq_zero,is_zero,no_pdom,to_fun", true},
    {"classroom+", "classroom,eq_zero_is_zero", true},
    {"test", TEST_FEATURES(MEMBER) OPERAND_FEATURES(OPERAND_MEMBERS), false},
    {"context", CONTEXT_FEATURES(MEMBER), false},
    {"source", SOURCE_FEATURES(MEMBER), false},
    {"arms", ARM_FEATURES(ARM_MEMBERS) CONTRAST_FEATURES(MEMBER), false},
    // These tell one function from another, so a model that reads them learns its training data by heart.
    {"scale", "function_size,function_users,loop_size", false},
    {0},
};

const char *const branch_choices[] = {"taken", "not_taken"};

const DecisionKind branch_decision = {.name = "branch",
                                      .question = "How likely is this condition to be true?",
                                      .phase = PHASE_PREDICT,
                                      .for_speed = LABEL_REPORTED,
                                      .for_size = LABEL_REPORTED,
                                      .choices = branch_choices,
                                      .choice_count = COUNT_OF(branch_choices),
                                      .features = branch_features,
                                      .feature_count = BRANCH_FEATURE_COUNT,
                                      .hand_rule = wu_larus,
                                      .uses_probability = true,
                                      .feature_sets = branch_feature_sets};
