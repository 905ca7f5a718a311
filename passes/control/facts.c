// Facts are found when asked for, by walking some way up the dominator tree: a block that is entered by only
// one edge of a branch knows how that branch went, and so does every block that it dominates.
#include "passes/control/facts.h"

enum { LONGEST_WALK = 16, MOST_TESTS = LONGEST_WALK + 1 };
// How many definitions are looked through: for any comparison, and for the few values that are worth a close look.
enum { SHALLOW = 2, DEEP = 6 };

Test test_on_edge(const Block *block, uint32_t successor) {
    Inst *condition = arg(block->last, 0);
    Test test = is_int_compare(condition->op) ? (Test){condition->op, arg(condition, 0), arg(condition, 1)}
                                              : (Test){OP_NE, condition, NULL};
    if (successor) test.op = negated_compare(test.op);
    return test;
}

// The edges that every path to the place has taken, nearest first.
typedef struct {
    Place items[MOST_TESTS];
    uint32_t count;
} Path;

static void find_path(Place place, Path *path) {
    path->count = 0;
    if (place.successor != NO_SUCCESSOR && place.block->succs.count > 1) path->items[path->count++] = place;
    const Block *block = place.block;
    for (uint32_t steps = 0; block && steps < LONGEST_WALK; steps++, block = block->idom)
        if (block->preds.count == 1 && pred(block, 0)->succs.count > 1)
            path->items[path->count++] = (Place){pred(block, 0), block->preds.items[0].index};
}

// Each kind of bound implies the other if the sign is known.
static void reconcile(Bounds *bounds, unsigned bits) {
    uint64_t all = low_mask(bits);
    if (bounds->low >= 0 || bounds->high < 0) {
        bounds->unsigned_low = MAX(bounds->unsigned_low, (uint64_t)bounds->low & all);
        bounds->unsigned_high = MIN(bounds->unsigned_high, (uint64_t)bounds->high & all);
    }
    if (bounds->unsigned_high <= all / 2 || bounds->unsigned_low > all / 2) {
        bounds->low = MAX(bounds->low, sign_extend(bounds->unsigned_low, bits));
        bounds->high = MIN(bounds->high, sign_extend(bounds->unsigned_high, bits));
    }
}

static Bounds bounds_by_bits(const Inst *value) {
    unsigned bits = ir_bits(value->type);
    int64_t highest = (int64_t)low_mask(bits - 1);
    if (value->op == OP_CONST)
        return (Bounds){value->integer, value->integer, unsigned_value(value), unsigned_value(value)};
    Bounds bounds = {-highest - 1, highest, is_real_address(value), possible_ones(value)};
    reconcile(&bounds, bits);
    return bounds;
}

// Narrows the bounds of x, given `x op other`.
static void narrow(Bounds *bounds, Op op, Bounds other) {
    bool is_single = other.low == other.high;
    if (op == OP_LT && other.high > INT64_MIN) bounds->high = MIN(bounds->high, other.high - 1);
    if (op == OP_GT && other.low < INT64_MAX) bounds->low = MAX(bounds->low, other.low + 1);
    if (op == OP_LE || op == OP_EQ) bounds->high = MIN(bounds->high, other.high);
    if (op == OP_GE || op == OP_EQ) bounds->low = MAX(bounds->low, other.low);
    if (op == OP_ULT && other.unsigned_high)
        bounds->unsigned_high = MIN(bounds->unsigned_high, other.unsigned_high - 1);
    if (op == OP_UGT && other.unsigned_low < UINT64_MAX)
        bounds->unsigned_low = MAX(bounds->unsigned_low, other.unsigned_low + 1);
    if (op == OP_ULE) bounds->unsigned_high = MIN(bounds->unsigned_high, other.unsigned_high);
    if (op == OP_UGE) bounds->unsigned_low = MAX(bounds->unsigned_low, other.unsigned_low);
    if (op != OP_NE || !is_single || bounds->low >= bounds->high || bounds->unsigned_low >= bounds->unsigned_high)
        return;
    bounds->low += bounds->low == other.low;
    bounds->high -= bounds->high == other.low;
    bounds->unsigned_low += bounds->unsigned_low == other.unsigned_low;
}

static void narrow_to(Bounds *bounds, int64_t low, int64_t high) {
    bounds->low = MAX(bounds->low, low);
    bounds->high = MIN(bounds->high, high);
}

static void narrow_by_switch(Bounds *bounds, Place edge) {
    enum { MOST_CASES = 256 };
    const Inst *inst = edge.block->last;
    if (edge.successor == 0 || inst->case_count > MOST_CASES) return;
    int64_t low = INT64_MAX, high = INT64_MIN;
    for (const SwitchCase *each = inst->cases; each < inst->cases + inst->case_count; each++) {
        if (each->successor != edge.successor) continue;
        low = MIN(low, each->low);
        high = MAX(high, each->high);
    }
    narrow_to(bounds, low, high);
}

static Bounds bounds_on_path(const Path *path, const Inst *value, unsigned depth);

// ---- Interval arithmetic: `i % 10 + 20` is from 11 to 29.

// One end of a sum or a difference. Says whether the type can hold it.
static bool add_ends(const Inst *sum, int64_t a, int64_t b, int64_t *end) {
    bool overflows = sum->op == OP_ADD ? __builtin_add_overflow(a, b, end) : __builtin_sub_overflow(a, b, end);
    return !overflows && fits_type(*end, sum->type);
}

static void narrow_by_sum(Bounds *bounds, const Inst *sum, Bounds a, Bounds b) {
    int64_t low = 0, high = 0;
    bool low_fits = add_ends(sum, a.low, sum->op == OP_ADD ? b.low : b.high, &low);
    bool high_fits = add_ends(sum, a.high, sum->op == OP_ADD ? b.high : b.low, &high);
    if ((low_fits && high_fits) || sum->flags & INST_NO_WRAP)
        narrow_to(bounds, low_fits ? low : INT64_MIN, high_fits ? high : INT64_MAX);
}

static void narrow_by_product(Bounds *bounds, IrType type, Bounds a, Bounds b) {
    int64_t low = INT64_MAX, high = INT64_MIN, corner = 0;
    for (uint32_t i = 0; i < 4; i++) {
        if (__builtin_mul_overflow(i & 1 ? a.high : a.low, i & 2 ? b.high : b.low, &corner) || !fits_type(corner, type))
            return;
        low = MIN(low, corner);
        high = MAX(high, corner);
    }
    narrow_to(bounds, low, high);
}

static void narrow_by_arithmetic(Bounds *bounds, const Inst *value, Bounds a, Bounds b) {
    bool is_count = b.low == b.high && b.low >= 0 && b.low < ir_bits(value->type) - 1;
    int64_t power = is_count ? INT64_C(1) << b.low : 0;
    if (value->op == OP_ADD || value->op == OP_SUB) narrow_by_sum(bounds, value, a, b);
    if (value->op == OP_MUL) narrow_by_product(bounds, value->type, a, b);
    if (value->op == OP_SHL && is_count)
        narrow_by_product(bounds, value->type, a, (Bounds){.low = power, .high = power});
    if (value->op == OP_SAR && is_count) narrow_to(bounds, a.low >> b.low, a.high >> b.low);
    if (b.low <= 0 || b.high < b.low) return;
    if (value->op == OP_DIV || (value->op == OP_UDIV && a.low >= 0))
        narrow_to(bounds, a.low / (a.low < 0 ? b.low : b.high), a.high / (a.high < 0 ? b.high : b.low));
    if (value->op == OP_REM) narrow_to(bounds, a.low < 0 ? 1 - b.high : 0, a.high > 0 ? b.high - 1 : 0);
    if (value->op == OP_UREM) narrow_to(bounds, 0, b.high - 1);
}

// Each operand is judged on its own edge: what is known later may be about the next iteration's.
static void narrow_by_phi(Bounds *bounds, const Inst *phi, unsigned depth) {
    enum { MOST_OPERANDS = 4 };
    int64_t low = INT64_MAX, high = INT64_MIN;
    if (phi->arg_count > MOST_OPERANDS) return;
    for (uint32_t i = 0; i < phi->arg_count; i++) {
        Path path;
        find_path((Place){pred(phi->block, i), phi->block->preds.items[i].index}, &path);
        Bounds each = bounds_on_path(&path, arg(phi, i), depth);
        low = MIN(low, each.low);
        high = MAX(high, each.high);
    }
    narrow_to(bounds, low, high);
}

static void narrow_by_definition(Bounds *bounds, const Path *path, const Inst *value, unsigned depth) {
    const Inst *first = value->arg_count ? arg(value, 0) : NULL;
    if (value->op == OP_ZEXT) {
        Bounds inner = bounds_on_path(path, first, depth);
        bounds->unsigned_low = MAX(bounds->unsigned_low, inner.unsigned_low);
        bounds->unsigned_high = MIN(bounds->unsigned_high, inner.unsigned_high);
    } else if (value->op == OP_SEXT || (value->op == OP_TRUNC && depth >= SHALLOW)) {
        Bounds inner = bounds_on_path(path, first, depth);
        if (fits_type(inner.low, value->type) && fits_type(inner.high, value->type))
            narrow_to(bounds, inner.low, inner.high);
    } else if (value->op == OP_NEG) {
        narrow_by_sum(bounds, value, (Bounds){0}, bounds_on_path(path, first, depth));
    } else if (value->op == OP_PHI && depth >= SHALLOW) {
        narrow_by_phi(bounds, value, depth - SHALLOW);
    } else if (op_info[value->op].shape == SHAPE_INT_BINARY && !op_has(value->op, IS_LOGIC) && value->op != OP_OFFSET &&
               (depth >= SHALLOW || arg(value, 1)->op == OP_CONST)) {
        narrow_by_arithmetic(bounds, value, bounds_on_path(path, first, depth),
                             bounds_on_path(path, arg(value, 1), depth));
    }
}

static Bounds bounds_on_path(const Path *path, const Inst *value, unsigned depth) {
    Bounds bounds = bounds_by_bits(value);
    if (value->op == OP_CONST) return bounds;
    unsigned bits = ir_bits(value->type);
    if (depth) narrow_by_definition(&bounds, path, value, depth - 1);
    reconcile(&bounds, bits);
    for (uint32_t i = path->count; i-- > 0;) {
        Place edge = path->items[i];
        const Inst *last = edge.block->last;
        if (last->op == OP_INDIRECT) continue;
        const Inst *condition = arg(last, 0);
        if (condition == value && last->op == OP_SWITCH) {
            narrow_by_switch(&bounds, edge);
        } else if (condition == value) {
            narrow(&bounds, edge.successor ? OP_EQ : OP_NE, (Bounds){0});
        } else if (last->op == OP_BR && is_int_compare(condition->op) &&
                   (arg(condition, 0) == value || arg(condition, 1) == value)) {
            Test test = test_on_edge(edge.block, edge.successor);
            narrow(&bounds, test.left == value ? test.op : swapped_compare(test.op),
                   bounds_by_bits(test.left == value ? test.right : test.left));
        } else {
            continue;
        }
        reconcile(&bounds, bits);
    }
    return bounds;
}

Bounds bounds_at(Place place, const Inst *value, bool looks_closely) {
    Path path;
    find_path(place, &path);
    return bounds_on_path(&path, value, looks_closely ? DEEP : SHALLOW);
}

// A comparison as the set of orderings that satisfy it.
enum { LESS = 1, EQUAL = 2, GREATER = 4 };

static unsigned orderings(Op op) {
    return (compare_integers(op, 0, 1) ? LESS : 0) | (compare_integers(op, 0, 0) ? EQUAL : 0) |
           (compare_integers(op, 1, 0) ? GREATER : 0);
}

static unsigned possible_orderings(Bounds a, Bounds b, bool is_unsigned) {
    bool meet =
        a.low <= b.high && b.low <= a.high && a.unsigned_low <= b.unsigned_high && b.unsigned_low <= a.unsigned_high;
    bool less = is_unsigned ? a.unsigned_low < b.unsigned_high : a.low < b.high;
    bool greater = is_unsigned ? a.unsigned_high > b.unsigned_low : a.high > b.low;
    return (less ? LESS : 0) | (meet ? EQUAL : 0) | (greater ? GREATER : 0);
}

Verdict decide_test(Place place, Test test) {
    Path path;
    find_path(place, &path);
    bool is_unsigned = is_unsigned_compare(test.op);
    Bounds right = test.right ? bounds_on_path(&path, test.right, SHALLOW) : (Bounds){0};
    unsigned possible = possible_orderings(bounds_on_path(&path, test.left, SHALLOW), right, is_unsigned);
    for (uint32_t i = 0; i < path.count && test.right && test.right->op != OP_CONST; i++) {
        if (path.items[i].block->last->op != OP_BR) continue;
        Test known = test_on_edge(path.items[i].block, path.items[i].successor);
        if (known.left == test.right && known.right == test.left)
            known.op = swapped_compare(known.op);
        else if (known.left != test.left || known.right != test.right)
            continue;
        // An ordering of the other signedness says only whether the two are equal.
        bool is_comparable = is_equality(known.op) || is_unsigned_compare(known.op) == is_unsigned;
        possible &= is_comparable ? orderings(known.op) : orderings(known.op) | LESS | GREATER;
    }
    if (!(possible & orderings(test.op))) return ALWAYS_FALSE;
    return possible & ~orderings(test.op) ? UNDECIDED : ALWAYS_TRUE;
}
