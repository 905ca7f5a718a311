// The features of a branch's condition: what is compared with what, and where the operands come from.
//
// The condition is first brought into one form, so that `if (!p)`, `if (0 == p)` and the else-part of `if (p)`
// all look alike. Every search here has a small bound.
#include "passes/branches/features.h"

enum {
    SLICE_DEPTH = 3,
    MAX_PHI_INPUTS = 8,
    MAX_CHAIN = 6,
    MAX_STORES = 8,
    MAX_ORIGIN = 8,
    CONSTANT_LIMIT = 1000000,
    BYTE_VALUES = 256
};

const Inst *without_extension(const Inst *value) {
    while (value->op == OP_ZEXT || value->op == OP_SEXT || value->op == OP_FCONVERT) value = arg(value, 0);
    return value;
}

// As a guess at how often a test holds, the opposite of `<` on floats is as good as `>=`.
static Op integer_counterpart(Op op) { return is_float_compare(op) ? comparisons[op].as_signed : op; }

BranchTest find_branch_test(const Block *block) {
    const Inst *condition = without_extension(arg(block->last, 0));
    BranchTest test = {.op = OP_NE, .left = condition, .has_constant = true};
    if (is_compare(condition->op)) {
        test = (BranchTest){.op = integer_counterpart(condition->op),
                            .left = without_extension(arg(condition, 0)),
                            .right = without_extension(arg(condition, 1))};
        if (test.left->op == OP_CONST) {
            SWAP(test.left, test.right);
            test.op = swapped_compare(test.op);
        }
        test.has_constant = test.right->op == OP_CONST;
        if (is_int_constant(test.right))
            test.constant = test.right->integer;
        else if (test.has_constant)
            test.constant = (float_value(test.right) > 0) - (float_value(test.right) < 0);
    }
    if (taken_successor(block)) test.op = negated_compare(test.op);
    return test;
}

static bool is_strict(Op op) { return op == OP_LT || op == OP_GT || op == OP_ULT || op == OP_UGT; }

static bool is_step(const Inst *value) { return value->op == OP_ADD || value->op == OP_SUB || value->op == OP_OFFSET; }

int64_t counter_step(const Inst *value, const Inst **start) {
    if (is_step(value) && is_int_constant(arg(value, 1))) value = without_extension(arg(value, 0));
    if (value->op != OP_PHI || !is_loop_header(value->block) || value->arg_count > MAX_PHI_INPUTS) return 0;
    int64_t step = 0;
    for (uint32_t i = 0; i < value->arg_count; i++) {
        const Inst *input = arg(value, i);
        if (!loop_contains(value->block->loop, pred(value->block, i)))
            *start = input;
        else if (is_step(input) && arg(input, 0) == value) {
            int64_t amount = is_int_constant(arg(input, 1)) ? arg(input, 1)->integer % CONSTANT_LIMIT : 1;
            step = input->op == OP_SUB ? -amount : amount;
        }
    }
    return step;
}

static bool is_element(const Inst *value) {
    if (value->op != OP_LOAD || arg(value, 0)->op == OP_GLOBAL || value->tag.member) return false;
    return arg(value, 0)->op != OP_OFFSET || !is_int_constant(arg(arg(value, 0), 1));
}

// Of the first few stores to the place that the value comes from, the share like `p->n += k`, less that like `p->n -=
// k`.
static float share_of_steps(const UnitFacts *unit, const Inst *value) {
    InstVec stores = stores_behind(unit, is_step(value) ? without_extension(arg(value, 0)) : value);
    stores.count = MIN(stores.count, MAX_STORES);
    float steps = 0;
    for_each_pointer(store, stores) {
        const Inst *stored = arg(store, 1)->op == OP_TRUNC ? arg(arg(store, 1), 0) : arg(store, 1);
        if (!is_step(stored) || !is_loaded_from(without_extension(arg(stored, 0)), arg(store, 0))) continue;
        steps +=
            stored->op == OP_SUB || (is_int_constant(arg(stored, 1)) && arg(stored, 1)->integer < 0) ? -1.0F : 1.0F;
    }
    return steps / (float)MAX(stores.count, 1);
}

static void describe_operand(const UnitFacts *unit, const Inst *value, OperandFeatures *features) {
    if (!value || value->op == OP_CONST) return;
    features->stepped_ = share_of_steps(unit, value);
    const Inst *start = NULL;
    features->uses_ = (float)value->use_count;
    if (value->op == OP_LOAD) {
        *(arg(value, 0)->op == OP_GLOBAL ? &features->global_
          : is_element(value)            ? &features->element_
                                         : &features->field_) = 1;
    } else if (value->op == OP_CALL)
        features->result_ = 1;
    else if (value->op == OP_PARAM)
        features->parameter_ = 1;
    else if (counter_step(value, &start))
        features->counter_ = 1;
    else if (value->op == OP_PHI)
        features->merged_ = 1;
    else
        features->computed_ = !is_placeless(value);
    if (start) features->starts_loaded_ = is_element(without_extension(start)) ? 2.0F : !is_placeless(start);
    if (features->merged_ && start) features->chased_ = arg(value, value->arg_count - 1)->op == OP_LOAD;
}

static bool is_steady(const Loop *loop, const Inst *value, int depth) {
    if (!value || is_invariant(loop, value)) return true;
    if (!depth || (value->op != OP_LOAD && !op_has(value->op, IS_PURE))) return false;
    for_each_arg(operand, value)
        if (!is_steady(loop, operand, depth - 1)) return false;
    return true;
}

static bool are_alike(const Inst *a, const Inst *b, int depth) {
    if (a == b) return true;
    if (!depth || a->op != b->op || (a->op != OP_LOAD && !op_has(a->op, IS_PURE))) return false;
    for (uint32_t i = 0; i < a->arg_count; i++)
        if (!are_alike(arg(a, i), arg(b, i), depth - 1)) return false;
    return true;
}

bool look_alike(const Inst *a, const Inst *b) { return are_alike(a, b, SLICE_DEPTH); }

bool is_loaded_from(const Inst *value, const Inst *address) {
    return value && value->op == OP_LOAD && look_alike(arg(value, 0), address);
}

static bool tests_value(const Block *block, const Inst *value) {
    return block->last->op == OP_BR && look_alike(find_branch_test(block).left, value);
}

static float count_later_tests(const Block *block, const Inst *value) {
    int count = 0;
    for (; count < MAX_CHAIN; count++) {
        const Block *next = succ(block, !tests_value(succ(block, 0), value));
        if (next->id <= block->id || !tests_value(next, value)) break;
        block = next;
    }
    return (float)count;
}

static float bits_of(double size) { return (float)floor_log2((uint64_t)MIN(size < 0 ? -size : size, 0x1p32) + 1); }

// For `x & mask`, `x % n` and bytes, the few values that the tested one can have.
static void describe_range(const BranchTest *test, BranchFeatures *features) {
    const Inst *left = test->left;
    double values = left->type == IR_I8 ? BYTE_VALUES : 0;
    bool is_remainder = left->op == OP_REM || left->op == OP_UREM;
    if ((left->op == OP_AND || is_remainder) && is_int_constant(arg(left, 1))) {
        uint64_t mask = unsigned_value(arg(left, 1));
        features->mask_bits_ = is_remainder ? bits_of((double)mask - 1) : (float)__builtin_popcountll(mask);
        values = (double)(UINT64_C(1) << (unsigned)MIN(features->mask_bits_, 16));
    }
    if (left->op == OP_AND && test->has_constant && !test->constant) features->when_bits_clear_ = features->when_equal_;
    features->uniform_chance_ = 0.5F;
    if (values < 2 || !test->has_constant) return;
    double below = MIN(MAX((double)test->constant / values, 0), 1);
    double chance = when_equal(test->op) ? 1 / values : below;
    features->uniform_chance_ = (float)(when_equal(test->op) + when_less(test->op) > 0 ? chance : 1 - chance);
}

// Most numbers are small, and most bytes are ASCII.
static void describe_magnitude(const BranchTest *test, BranchFeatures *features) {
    enum { HIGH_BIT = 7, ASCII_LIMIT = 1 << HIGH_BIT };
    const double tiny = 1e-3;
    const Inst *left = test->left;
    if (features->is_float_) {
        double bound = float_value(test->right);
        if (bound > 0 && bound <= tiny) features->when_tiny_ = features->when_less_;
    } else if (left->op == OP_AND && is_int_constant(arg(left, 1)) && !test->constant) {
        uint64_t mask = unsigned_value(arg(left, 1));
        bool is_high = mask == ASCII_LIMIT || (!(mask % ASCII_LIMIT) && __builtin_popcountll(mask) > 2);
        if (is_high) features->when_small_ = features->when_equal_;
    } else if ((left->op == OP_SHR || left->op == OP_SAR) && is_int_constant(arg(left, 1)) && !test->constant) {
        if (arg(left, 1)->integer >= HIGH_BIT) features->when_small_ = features->when_equal_;
    } else if (test->constant >= ASCII_LIMIT - 1 && !features->left.counter_) {
        bool is_round = is_power_of_two((uint64_t)test->constant) || is_power_of_two((uint64_t)test->constant + 1);
        if (is_round) features->when_small_ = features->when_less_;
    }
}

static void describe_counting(const BranchTest *test, BranchFeatures *features) {
    const Inst *start = NULL, *ignored = NULL;
    int64_t step = counter_step(test->left, &start), right_step = test->right ? counter_step(test->right, &ignored) : 0;
    int rises = step ? THREE_WAY(step, 0) : THREE_WAY(0, right_step);
    if (!rises && test->right)
        rises = (test->left->op == OP_ADD || test->left->op == OP_OFFSET) -
                (test->right->op == OP_ADD || test->right->op == OP_OFFSET);
    features->when_advanced_ =
        (float)(step && when_equal(test->op) ? when_equal(test->op) : -rises * when_less(test->op));
    if (step && start && is_int_constant(start) && test->has_constant)
        features->trip_odds_ =
            -features->when_advanced_ * bits_of(((double)test->constant - (double)start->integer) / (double)step);
}

static void describe_constant(const BranchTest *test, BranchFeatures *features) {
    features->has_constant_ = 1;
    features->constant_ = (float)MIN(MAX(test->constant, -CONSTANT_LIMIT), CONSTANT_LIMIT);
    features->when_above_ = -features->when_less_ * bits_of((double)test->constant);
    if (test->constant)
        features->equals_constant_ = features->when_equal_;
    else
        features->eq_zero_ = features->when_equal_;
    if (test->constant == 0 || test->constant == -1)
        features->when_negative_ = features->when_less_ + features->equals_constant_;
    if (features->is_pointer_) features->when_null_ = features->eq_zero_;
    if (test->left->op == OP_CALL) features->when_call_zero_ = features->eq_zero_;
}

// Follows the tested value back through its arithmetic, and through loads by their index or else their pointer.
static void describe_origin(const Inst *value, BranchFeatures *features) {
    features->tests_sum_ = !is_step(value) ? 0 : value->op == OP_SUB ? -1.0F : 1.0F;
    features->tests_high_bits_ = value->op == OP_SHR || value->op == OP_SAR;
    for (int steps = 0; steps < MAX_ORIGIN && value->arg_count && value->op != OP_PHI && value->op != OP_CALL;
         steps++) {
        features->indirections_ += value->op == OP_LOAD;
        value = arg(value, value->op == OP_OFFSET && !is_int_constant(arg(value, 1)));
    }
    const Inst *start;
    if (features->indirections_ && value->op == OP_PHI && is_loop_header(value->block))
        features->scans_ = counter_step(value, &start) ? 1 : 2;
}

BranchTest test_on_the_way_to(const Block *arm) {
    BranchTest test = find_branch_test(pred(arm, 0));
    if (!is_taken_arm(arm)) test.op = negated_compare(test.op);
    return test;
}

static void describe_previous_test(const Block *block, const BranchTest *test, BranchFeatures *features) {
    if (!is_arm(block)) return;
    BranchTest previous = test_on_the_way_to(block);
    bool is_chained = pred(block, 0)->last->source.in_and && block->last->source.in_and && is_taken_arm(block);
    if (previous.op == OP_EQ && is_chained) features->equal_again_ = features->when_equal_;
    if (previous.op == OP_EQ && (!previous.has_constant || previous.constant))
        features->equal_after_match_ = features->when_equal_;
    if (look_alike(previous.left, test->left))
        features->within_range_ = (float)(-when_less(previous.op) * when_less(test->op));
}

void describe_test(const FunctionFacts *facts, const Block *block, const BranchTest *test, BranchFeatures *features) {
    const Inst *left = test->left, *right = test->right;
    features->is_strict_ = is_strict(test->op);
    features->is_unsigned_ = is_unsigned_compare(test->op);
    features->width_ = (float)ir_size(left->type);
    if (test->has_constant) describe_constant(test, features);
    describe_operand(facts->unit, left, &features->left);
    describe_operand(facts->unit, right, &features->right);
    describe_origin(left, features);
    describe_range(test, features);
    if (test->has_constant) describe_magnitude(test, features);
    describe_counting(test, features);
    features->tests_after_ = count_later_tests(block, left);
    describe_previous_test(block, test, features);
    features->loop_invariant_ =
        block->loop && is_steady(block->loop, left, SLICE_DEPTH) && is_steady(block->loop, right, SLICE_DEPTH);
    features->same_object_ = right && left->op == OP_LOAD && right->op == OP_LOAD &&
                             without_offsets(arg(left, 0)) == without_offsets(arg(right, 0));
    features->callee_compares_ =
        direct_callee(left) && name_hints(facts->unit, direct_callee(left)->name) & HINT_COMPARES;
    features->same_member_ = right && left->op == OP_LOAD && right->op == OP_LOAD && left->tag.member &&
                             left->tag.member == right->tag.member;
    features->peer_votes_ = peer_votes(facts->unit, test);
}
