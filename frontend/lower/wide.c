// Integers of 128 bits, as pairs of words. A whole tree of operators works on pairs, and only what goes on to a call or
// to a variable is put in memory:
//
//     a + b    =>    low = a.low + b.low;  high = a.high + b.high + (low < a.low)
//
// The optimizer removes what a zero or a constant makes needless, so `(unsigned __int128)x * y` ends as one `mul`.
#include "frontend/lower/lowerer.h"

enum { WORD_BYTES = 8, WORD_BITS = 64 };

static WordPair widen(Lowerer *lowerer, Inst *value, bool is_signed) {
    Inst *low = build_resize(&lowerer->builder, IR_I64, value, is_signed);
    return (WordPair){low, is_signed ? build_immediate(&lowerer->builder, OP_SAR, low, WORD_BITS - 1)
                                     : word_constant(lowerer, 0)};
}

static WordPair cut_pair(Lowerer *lowerer, WordPair pair, const CType *type) {
    return (WordPair){pair.low, cut_to_width(lowerer, pair.high, bit_width(type) - WORD_BITS, type->is_signed)};
}

// ---- Memory

static Object word_of(Lowerer *lowerer, const Object *object, int64_t offset) {
    CType *type = add_qualifiers(lowerer->checker->arena, lowerer->checker->basic[C_ULONG],
                                 object->type->qualifiers & QUALIFIER_VOLATILE);
    return (Object){.address = build_offset(&lowerer->builder, object->address, offset), .type = type};
}

static WordPair load_pair(Lowerer *lowerer, Inst *address, const CType *type) {
    Builder *builder = &lowerer->builder;
    Inst *low = build_load(builder, IR_I64, address, (AliasTag){0});
    return cut_pair(
        lowerer,
        (WordPair){low, build_load(builder, IR_I64, build_offset(builder, address, WORD_BYTES), (AliasTag){0})}, type);
}

void store_pair(Lowerer *lowerer, const Object *object, WordPair value) {
    Object low = word_of(lowerer, object, 0), high = word_of(lowerer, object, WORD_BYTES);
    store(lowerer, &low, value.low);
    store(lowerer, &high, value.high);
}

// A wide bit-field is one or two narrow ones. This reads or, given values, writes them.
static Inst *access_field(Lowerer *lowerer, const Object *object, const WordPair *written) {
    const Member *field = object->bit_field;
    Inst *words[2] = {NULL, NULL};
    for (unsigned i = 0; i * WORD_BITS < field->width; i++) {
        Member piece = {.shift = field->shift % 8, .width = (uint8_t)MIN(field->width - i * WORD_BITS, WORD_BITS)};
        piece.unit_size = (uint8_t)((piece.shift + piece.width + 7) / 8);
        Object word = word_of(lowerer, object, i * WORD_BYTES + field->shift / 8);
        word.bit_field = &piece;
        words[i] = written ? store(lowerer, &word, i ? written->high : written->low) : load(lowerer, &word);
        words[i] = cut_to_width(lowerer, words[i], piece.width, object->type->is_signed);
    }
    Object result = {.address = temporary_slot(lowerer, object->type), .type = object->type};
    store_pair(lowerer, &result,
               words[1] ? (WordPair){words[0], words[1]} : widen(lowerer, words[0], object->type->is_signed));
    return result.address;
}

Inst *load_wide_field(Lowerer *lowerer, const Object *object) { return access_field(lowerer, object, NULL); }

Inst *store_wide_field(Lowerer *lowerer, const Object *object, Inst *value) {
    WordPair pair = load_pair(lowerer, value, object->type);
    return access_field(lowerer, object, &pair);
}

// ---- Operators

static bool is_sign_extended(WordPair pair) {
    return pair.high->op == OP_SAR && arg(pair.high, 0) == pair.low && is_constant(arg(pair.high, 1), WORD_BITS - 1);
}

static Inst *high_product(Builder *builder, WordPair a, WordPair b) {
    if (is_sign_extended(a) && is_sign_extended(b)) return build_binary(builder, OP_MULHI, a.low, b.low);
    Inst *high = build_binary(builder, OP_UMULHI, a.low, b.low);
    if (!is_constant(a.high, 0))
        high = build_binary(builder, OP_ADD, high, build_binary(builder, OP_MUL, a.high, b.low));
    return is_constant(b.high, 0) ? high
                                  : build_binary(builder, OP_ADD, high, build_binary(builder, OP_MUL, a.low, b.high));
}

// The upper word of a sum, a difference or a product, given the lower.
static Inst *high_word(Builder *builder, Op op, WordPair a, WordPair b, Inst *low) {
    if (op == OP_MUL) return high_product(builder, a, b);
    Inst *wraps =
        op == OP_ADD ? build_binary(builder, OP_ULT, low, a.low) : build_binary(builder, OP_ULT, a.low, b.low);
    Inst *carry = build_resize(builder, IR_I64, wraps, false);
    return build_binary(builder, op, build_binary(builder, op, a.high, b.high), carry);
}

// Bits leave one word and enter the other; with a count of 64 or more, that word itself moves over. The IR takes
// counts modulo 64, so `>> 1 >> ~n` is a shift by 64 - n that is right for 0 too.
static WordPair shift_pair(Lowerer *lowerer, Op op, WordPair pair, Inst *count) {
    Builder *builder = &lowerer->builder;
    bool is_left = op == OP_SHL;
    Inst *giver = is_left ? pair.low : pair.high, *taker = is_left ? pair.high : pair.low;
    Inst *moved = build_binary(builder, op, giver, count);
    Inst *fill = op == OP_SAR ? build_immediate(builder, OP_SAR, giver, WORD_BITS - 1) : word_constant(lowerer, 0);
    if (count->op == OP_CONST && count->integer & WORD_BITS)
        return is_left ? (WordPair){fill, moved} : (WordPair){moved, fill};
    Op back = is_left ? OP_SHR : OP_SHL;
    bool is_known = count->op == OP_CONST && count->integer;
    Inst *crossing = build_immediate(builder, back, giver, is_known ? -count->integer & (WORD_BITS - 1) : 1);
    if (!is_known) crossing = build_binary(builder, back, crossing, build_unary(builder, OP_NOT, count));
    taker = build_binary(builder, OP_OR, build_binary(builder, is_left ? OP_SHL : OP_SHR, taker, count), crossing);
    if (count->op != OP_CONST) {
        Inst *is_far = build_immediate(builder, OP_AND, count, WORD_BITS);
        taker = build_select(builder, is_far, moved, taker);
        moved = build_select(builder, is_far, fill, moved);
    }
    return is_left ? (WordPair){moved, taker} : (WordPair){taker, moved};
}

static WordPair operate(Lowerer *lowerer, Op op, WordPair a, WordPair b) {
    Builder *builder = &lowerer->builder;
    if (op_has(op, IS_SHIFT)) return shift_pair(lowerer, op, a, b.low);
    Inst *low = build_binary(builder, op, a.low, b.low);
    return (WordPair){low, op_has(op, IS_LOGIC) ? build_binary(builder, op, a.high, b.high)
                                                : high_word(builder, op, a, b, low)};
}

Inst *compare_pairs(Lowerer *lowerer, Op op, WordPair a, WordPair b) {
    Builder *builder = &lowerer->builder;
    if (is_equality(op)) {
        WordPair changes = operate(lowerer, OP_XOR, a, b);
        return build_immediate(builder, op, build_binary(builder, OP_OR, changes.low, changes.high), 0);
    }
    Inst *by_high = build_binary(builder, op, a.high, b.high);
    // In `a < 0` and `a > -1`, no low word could tip the balance.
    if (is_constant(b.low, comparisons[op].holds[1] == comparisons[op].holds[2] ? 0 : -1)) return by_high;
    Inst *by_low = build_binary(builder, comparisons[op].as_unsigned, a.low, b.low);
    return build_select(builder, build_binary(builder, OP_EQ, a.high, b.high), by_low, by_high);
}

WordPair lower_pair(Lowerer *lowerer, const Expr *expr) {
    if (!is_wide(expr->type)) return widen(lowerer, lower_value(lowerer, expr), expr->type->is_signed);
    if (expr->kind == EXPR_INTEGER)
        return (WordPair){word_constant(lowerer, expr->integer), word_constant(lowerer, expr->high)};
    if (expr->kind == EXPR_CONVERT) return cut_pair(lowerer, lower_pair(lowerer, expr->left), expr->type);
    if (expr->kind != EXPR_UNARY && expr->kind != EXPR_BINARY)
        return load_pair(lowerer, lower_value(lowerer, expr), expr->type);
    WordPair left = lower_pair(lowerer, expr->left);
    if (expr->kind == EXPR_BINARY) return operate(lowerer, expr->op, left, lower_pair(lowerer, expr->right));
    Inst *word = word_constant(lowerer, expr->op == OP_NEG ? 0 : -1);
    return operate(lowerer, expr->op == OP_NEG ? OP_SUB : OP_XOR, (WordPair){word, word}, left);
}

// __builtin_add_overflow and its kin, on types of at most one word: stores the result, and says whether what was stored
// differs from the exact one, which a pair holds nearly enough. With narrow operands the low word is exact by itself.
Inst *lower_overflow(Lowerer *lowerer, const Expr *expr) {
    Builder *builder = &lowerer->builder;
    const CType *left = expr->left->type, *right = expr->right->type, *type = expr->condition->type->base;
    WordPair a = lower_pair(lowerer, expr->left), b = lower_pair(lowerer, expr->right);
    Object target = object_at(lowerer, lower_value(lowerer, expr->condition), type);
    Inst *low = build_binary(builder, expr->op, a.low, b.low);
    Inst *stored =
        store(lowerer, &target, normalize(lowerer, build_resize(builder, ir_type_of(type), low, false), type));
    WordPair kept = widen(lowerer, stored, type->is_signed);
    Inst *is_lost = build_binary(builder, OP_NE, kept.low, low);
    if (MAX(MAX(left->size, right->size), type->size) == WORD_BYTES ||
        (expr->op == OP_MUL && !left->is_signed && !right->is_signed))
        is_lost = build_binary(builder, OP_OR, is_lost,
                               build_binary(builder, OP_NE, kept.high, high_word(builder, expr->op, a, b, low)));
    return build_resize(builder, IR_I8, is_lost, false);
}
