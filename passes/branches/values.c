// Evidence from the values that a test can see. A backward slice follows the tested value through phis, from a
// parameter to the arguments of the calls in this unit, from a call to its callee's returns, and from a load to
// what the unit stores there or to the entries of a table. Each constant that it finds votes for one arm.
//
//     if (mode == FAST)       every call passes FAST: all votes for the taken arm
//     if (accepts[state])     nine tenths of the table are not zero
//
// Two smaller estimates need no slice: a counter's first values, and a character of ordinary text.
#include "passes/branches/features.h"

#include <ctype.h>
#include <math.h>

enum {
    SLICE_DEPTH = 5,
    SLICE_STEPS = 40,
    MAX_SOURCES = 8,
    TABLE_SAMPLES = 32,
    COUNTER_TRIPS = 16,
    MAX_EARLIER_TESTS = 6
};
// Most visits to a loop's header come from its latch.
static const float ENTRY_SHARE = 0.25F;
static const float WEAK_VOTES = 0.5F, SURE_VOTES = 0.85F;

typedef struct {
    const UnitFacts *unit;
    int steps_left;
    float votes, known; // for the taken arm less against it; the share of paths that ended at a constant
    bool saw_zero;
} Slice;

// Whether the test would hold if its left operand had this value and its right one were the constant.
static bool holds_for(const BranchTest *test, int64_t value) {
    return compare_integers(test->op, value, test->constant);
}

static void vote(Slice *slice, const BranchTest *test, int64_t value, float share) {
    slice->saw_zero |= !value;
    slice->known += share;
    slice->votes += holds_for(test, value) ? share : -share;
}

static void follow(Slice *slice, const BranchTest *test, const Inst *value, float share, int depth);

// Follows one operand of each of the first few instructions.
static void follow_each(Slice *slice, const BranchTest *test, InstVec insts, uint32_t operand, float share, int depth) {
    uint32_t count = MIN(insts.count, MAX_SOURCES);
    for (uint32_t i = 0; i < count; i++)
        if (operand < insts.items[i]->arg_count)
            follow(slice, test, arg(insts.items[i], operand), share / (float)count, depth);
}

static void follow_phi(Slice *slice, const BranchTest *test, const Inst *phi, float share, int depth) {
    uint32_t count = MIN(phi->arg_count, MAX_SOURCES);
    for (uint32_t i = 0; i < count; i++) {
        bool enters_loop = is_loop_header(phi->block) && pred(phi->block, i)->id < phi->block->id;
        float others = is_loop_header(phi->block) ? (1 - ENTRY_SHARE) / (float)(count - 1) : 1 / (float)count;
        follow(slice, test, arg(phi, i), share * (enters_loop ? ENTRY_SHARE : others), depth);
    }
}

static int64_t read_initial_value(const Data *data, uint64_t offset, unsigned size) {
    uint64_t bits = 0;
    if (offset < data->byte_count) memcpy(&bits, data->bytes + offset, MIN(size, data->byte_count - offset));
    return size == 1 ? (int64_t)bits : sign_extend(bits, 8 * size);
}

// A variable that the unit never writes is mostly an option that keeps its default.
static void follow_load(Slice *slice, const BranchTest *test, const Inst *load, float share, int depth) {
    const Inst *address = arg(load, 0), *base = without_offsets(address);
    const Symbol *symbol = base->op == OP_GLOBAL ? base->symbol : NULL;
    unsigned size = ir_size(load->type);
    if (!symbol || !symbol->data || symbol->data->addresses.count || !ir_is_integer(load->type)) return;
    if (address == base) {
        InstVec stores = slice->unit->symbols[symbol->id].stores;
        if (!stores.count) vote(slice, test, read_initial_value(symbol->data, (uint64_t)base->offset, size), share);
        follow_each(slice, test, stores, 1, share, depth);
    } else if (symbol_has(symbol, SYMBOL_READ_ONLY) && !load->tag.member) {
        uint64_t entries = symbol->size / size, samples = MIN(entries, TABLE_SAMPLES);
        for (uint64_t i = 0; i < samples; i++)
            vote(slice, test, read_initial_value(symbol->data, i * entries / samples * size, size),
                 share / (float)samples);
    }
}

static void follow(Slice *slice, const BranchTest *test, const Inst *value, float share, int depth) {
    value = without_extension(value->op == OP_TRUNC ? arg(value, 0) : value);
    if (is_int_constant(value)) vote(slice, test, value->integer, share);
    if (value->op == OP_GLOBAL || value->op == OP_SLOT) vote(slice, test, INT64_MAX, share);
    if (!depth-- || slice->steps_left-- <= 0) return;
    const Symbol *callee = direct_callee(value);
    if (callee) {
        follow_each(slice, test, slice->unit->symbols[callee->id].returns, 0, share, depth);
    } else if (value->op == OP_PARAM) {
        uint64_t owner = map_get(&slice->unit->parameter_owners, (uintptr_t)value);
        follow_each(slice, test, slice->unit->symbols[owner].calls, value->index + 1, share, depth);
    } else if (value->op == OP_PHI) {
        follow_phi(slice, test, value, share, depth);
    } else if (value->op == OP_LOAD) {
        follow_load(slice, test, value, share, depth);
    } else if (is_int_compare(value->op) && is_int_constant(arg(value, 1)) &&
               holds_for(test, 0) != holds_for(test, 1)) {
        BranchTest inner = {.op = holds_for(test, 1) ? value->op : negated_compare(value->op),
                            .constant = arg(value, 1)->integer};
        follow(slice, &inner, arg(value, 0), share, depth);
    }
}

void describe_slices(const UnitFacts *unit, const BranchTest *test, BranchFeatures *features) {
    Slice slice = {.unit = unit, .steps_left = SLICE_STEPS};
    follow(&slice, test, test->left, 1, SLICE_DEPTH);
    features->constant_votes_ = slice.votes;
    features->constant_share_ = slice.known;
    features->is_zero_ = slice.saw_zero;
    features->eq_zero_is_zero_ = features->eq_zero_ * features->is_zero_;

    if (test->left->op != OP_LOAD || !test->left->tag.member) return;
    slice = (Slice){.unit = unit, .steps_left = SLICE_STEPS};
    follow_each(&slice, test, stores_behind(unit, test->left), 1, 1, 1);
    features->member_votes_ = slice.votes;
    features->member_share_ = slice.known;
}

static float counter_votes(const BranchTest *test) {
    const Inst *start = NULL;
    int64_t step = counter_step(test->left, &start);
    if (!step || !start || !is_int_constant(start) || !fits_int32(start->integer)) return 0;
    int votes = 0;
    for (int trip = 0; trip < COUNTER_TRIPS; trip++) votes += holds_for(test, start->integer + trip * step) ? 1 : -1;
    return (float)votes / COUNTER_TRIPS;
}

// ---- What the tests on the way here have ruled out

// Fills in the tests of the same value that are known to hold on the way to the block, and returns how many.
static int find_earlier_tests(const Block *block, const BranchTest *test, BranchTest *earlier) {
    int count = 0;
    for (int step = 0; step < MAX_EARLIER_TESTS && block->preds.count; step++, block = block->idom) {
        if (!is_arm(block)) continue;
        earlier[count] = test_on_the_way_to(block);
        count += look_alike(earlier[count].left, test->left);
    }
    return count;
}

float frequency_in_text(int code) {
    if (code == ' ') return 14;
    if (islower(code)) return 2.3F;
    if (isdigit(code) || code == '\n') return 1;
    return isupper(code) ? 0.15F : ispunct(code) ? 0.35F : 0.01F;
}

// A wider value counts as a character if it is compared with one that programs often look for.
static bool is_character_test(const BranchTest *test) {
    if (test->constant < FIRST_TEXT_CODE || test->constant >= ASCII_CODES) return false;
    return test->left->type == IR_I8 || strchr("\"'\\/_9azAZ", (int)test->constant);
}

static float text_votes(const BranchTest *test, const BranchTest *earlier, int earlier_count) {
    float votes = 0, total = 0;
    for (int code = 0; code < ASCII_CODES; code++) {
        bool is_possible = true;
        for (int i = 0; i < earlier_count; i++) is_possible &= !earlier[i].has_constant || holds_for(&earlier[i], code);
        if (!is_possible) continue;
        total += frequency_in_text(code);
        votes += holds_for(test, code) ? frequency_in_text(code) : -frequency_in_text(code);
    }
    return total > 0 ? votes / total : 0;
}

// Once `a < b` has failed, `a > b` is likely, because two values are seldom equal.
static float order_votes(const BranchTest *test, const BranchTest *earlier, int earlier_count) {
    static const float chances[] = {0.45F, 0.1F, 0.45F};
    float votes = 0, total = 0;
    bool is_narrowed = false;
    for (int order = 0; order < (int)COUNT_OF(chances); order++) {
        bool is_possible = true;
        for (int i = 0; i < earlier_count; i++) {
            bool is_same_pair = test->has_constant ? earlier[i].has_constant && earlier[i].constant == test->constant
                                                   : earlier[i].right && look_alike(earlier[i].right, test->right);
            is_possible &= !is_same_pair || compare_integers(earlier[i].op, order, 1);
        }
        is_narrowed |= !is_possible;
        if (!is_possible) continue;
        total += chances[order];
        votes += compare_integers(test->op, order, 1) ? chances[order] : -chances[order];
    }
    return is_narrowed && total > 0 ? votes / total : 0;
}

void describe_values(const FunctionFacts *facts, const Block *block, const BranchTest *test, BranchFeatures *features) {
    BranchTest earlier[MAX_EARLIER_TESTS];
    int earlier_count = find_earlier_tests(block, test, earlier);
    features->tests_before_ = (float)earlier_count;
    features->order_votes_ = test->right && look_alike(test->left, test->right)
                                 ? features->when_equal_
                                 : order_votes(test, earlier, earlier_count);
    if (test->has_constant && !features->is_float_) {
        describe_slices(facts->unit, test, features);
        if (features->break_ == 0) features->counter_votes_ = counter_votes(test);
        if (is_character_test(test)) features->text_votes_ = text_votes(test, earlier, earlier_count);
    }
    // Each kind of evidence is rare, so a model also gets them as one, to learn from all how far to trust any.
    const float in_turn[] = {features->order_votes_, features->counter_votes_, features->constant_votes_,
                             features->text_votes_, features->mask_bits_ > 0 ? 2 * features->uniform_chance_ - 1 : 0};
    for (size_t i = 0; i < COUNT_OF(in_turn) && features->evidence_ == 0; i++)
        if (fabsf(in_turn[i]) > WEAK_VOTES) features->evidence_ = in_turn[i];
    float computed = features->order_votes_ + features->counter_votes_ + features->constant_votes_;
    features->is_certain_ = (float)((computed > SURE_VOTES) - (computed < -SURE_VOTES));
}
