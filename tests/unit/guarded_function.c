// A function is a few values made from its arguments, and then guards and loops round work of this kind:
//
//     a <= INT_MAX - b ? (a + b) >> 30 : 1          b != 0 ? a / b : a          x < 1e9 ? (int)x : 0
//
// The work promises all that it can, or may raise a floating exception, and what follows it would gain from the
// promise. A guard need not fit its work: the arguments for which it lets the wrong thing through are not compared.
#include "tests/unit/guarded_function.h"

#include "ir/build.h"
#include "tests/unit/random_function.h"

enum { MOST_VALUES = 64, DEEPEST = 2, ELEMENTS = 6 };

#define PICK(maker, table) ((table)[random_below((maker)->random, COUNT_OF(table))])

typedef struct {
    Builder builder;
    Random *random;
    IrType integer, floating;  // the function's two types; `floating` is zero in most functions
    Inst *values[MOST_VALUES]; // those that dominate the place being built
    uint32_t count;
} Maker;

static bool one_in(const Maker *maker, uint32_t n) { return random_below(maker->random, n) == 0; }
static int64_t highest(IrType type) { return (int64_t)low_mask(ir_bits(type) - 1); }

// ---- Values

static Inst *keep(Maker *maker, Inst *value) {
    if (maker->count < MOST_VALUES) maker->values[maker->count++] = value;
    return value;
}

static Inst *constant(Maker *maker, IrType type) {
    static const long double numbers[] = {0, 1, -1, 2, 3, 0.1L, 1e9L, 1e30L};
    if (ir_is_float(type)) return float_constant(maker->builder.fn, type, PICK(maker, numbers));
    int64_t number = one_in(maker, 3) ? interesting_number(maker->random) : random_below(maker->random, 2);
    return int_constant(maker->builder.fn, type, number);
}

static Inst *known_value(Maker *maker, IrType type) {
    for (uint32_t tries = 0; tries < MOST_VALUES; tries++) {
        Inst *value = maker->values[random_below(maker->random, maker->count)];
        if (value->type == type) return value;
    }
    return constant(maker, type);
}

static Inst *any_value(Maker *maker, IrType type) {
    return one_in(maker, 3) ? constant(maker, type) : known_value(maker, type);
}

static IrType any_type(Maker *maker) { return maker->floating && !one_in(maker, 3) ? maker->floating : maker->integer; }

// An argument as it is, or at the top of a word, or there but never negative.
static Inst *spread(Maker *maker, Inst *argument, IrType type) {
    Builder *builder = &maker->builder;
    Inst *value = build_resize(builder, type, argument, false);
    if (one_in(maker, 4)) return value;
    value = build_immediate(builder, OP_MUL, value, (int64_t)(UINT64_C(1) << (ir_bits(type) - NARROW_BITS)));
    return one_in(maker, 3) ? value : build_immediate(builder, OP_AND, value, highest(type));
}

// ---- Work

static Inst *promising(Inst *inst, uint16_t flags) {
    inst->flags = flags;
    return inst;
}

static Inst *integer_work(Maker *maker, Inst *a, Inst *b) {
    static const Op wrapping[] = {OP_ADD, OP_ADD, OP_SUB, OP_MUL}, dividing[] = {OP_DIV, OP_UDIV, OP_SAR, OP_SHR};
    Builder *builder = &maker->builder;
    int64_t small = 1 + random_below(maker->random, 4);
    switch (random_below(maker->random, ir_is_narrow(a->type) ? 4 : 10)) {
    case 0: return promising(build_unary(builder, OP_NEG, a), INST_NO_WRAP);
    case 4: return promising(build_immediate(builder, OP_SHL, a, small), INST_NO_WRAP);
    case 5: return promising(build_immediate(builder, PICK(maker, dividing), a, small), INST_EXACT);
    case 6: return build_binary(builder, one_in(maker, 2) ? OP_DIV : OP_UREM, a, b);
    case 7: return build_unary(builder, one_in(maker, 2) ? OP_CLZ : OP_CTZ, b);
    default: return promising(build_binary(builder, PICK(maker, wrapping), a, b), INST_NO_WRAP);
    }
}

static Op random_op(Maker *maker, OpShape shape) {
    Op ops[OP_COUNT];
    uint32_t count = 0;
    for (Op op = 0; op < OP_COUNT; op++)
        if (op_info[op].shape == shape) ops[count++] = op;
    return ops[random_below(maker->random, count)];
}

static Inst *compare(Maker *maker, Inst *a, Inst *b) {
    Op op = random_op(maker, ir_is_float(a->type) ? SHAPE_FLOAT_COMPARE : SHAPE_INT_COMPARE);
    return promising(build_binary(&maker->builder, op, a, b),
                     op_has(op, MAY_RAISE) && one_in(maker, 3) ? INST_QUIET : 0);
}

// Something that is simpler if the value's flags are believed.
static Inst *use_of(Maker *maker, Inst *value) {
    static const Op undoing[] = {OP_SHL, OP_SAR, OP_MUL, OP_DIV, OP_REM};
    Builder *builder = &maker->builder;
    IrType type = value->type;
    switch (random_below(maker->random, ir_is_narrow(type) ? 3 : 7)) {
    case 0: return value;
    case 1: return build_resize(builder, type, compare(maker, value, any_value(maker, type)), false);
    case 2: {
        Inst *wide = build_resize(builder, IR_I64, value, true);
        return build_resize(builder, type, build_immediate(builder, OP_SHR, wide, ir_bits(type) / 2), false);
    }
    case 3: return build_immediate(builder, PICK(maker, undoing), value, 1 + random_below(maker->random, 4));
    default: return build_immediate(builder, one_in(maker, 2) ? OP_SAR : OP_SHR, value, ir_bits(type) - 2);
    }
}

static Inst *floating_work(Maker *maker, Inst *a, Inst *b) {
    Builder *builder = &maker->builder;
    switch (random_below(maker->random, 8)) {
    case 0: return build_unary(builder, random_op(maker, SHAPE_FLOAT_UNARY), a);
    case 1: return build_convert(builder, OP_ITOF, a->type, known_value(maker, maker->integer));
    case 2: {
        Inst *other = build_convert(builder, OP_FCONVERT, a->type == IR_F32 ? IR_F64 : IR_F32, a);
        return build_convert(builder, OP_FCONVERT, a->type, build_binary(builder, OP_FADD, other, other));
    }
    case 3: return build_select(builder, compare(maker, a, b), a, b);
    default: return build_binary(builder, random_op(maker, SHAPE_FLOAT_BINARY), a, b);
    }
}

static Inst *work(Maker *maker, IrType type, Inst *a, Inst *b) {
    if (ir_is_float(type) != ir_is_float(a->type) && (ir_is_float(type) || one_in(maker, 2)))
        a = known_value(maker, type), b = any_value(maker, type);
    if (ir_is_float(type)) return floating_work(maker, a, b);
    if (ir_is_integer(a->type)) return use_of(maker, keep(maker, integer_work(maker, a, b)));
    return one_in(maker, 2) ? build_convert(&maker->builder, OP_FTOI, type, a)
                            : build_resize(&maker->builder, type, compare(maker, a, b), false);
}

// ---- Guards and loops

static Inst *guard_for(Maker *maker, Inst *a, Inst *b) {
    Builder *builder = &maker->builder;
    switch (ir_is_float(a->type) ? 0 : random_below(maker->random, 5)) {
    case 0: return compare(maker, a, any_value(maker, a->type));
    case 1: return build_immediate(builder, OP_NE, b, 0);
    case 2: return build_immediate(builder, one_in(maker, 2) ? OP_GE : OP_ULT, a, one_in(maker, 2) ? 0 : 4);
    case 3: return build_immediate(builder, OP_EQ, build_immediate(builder, OP_AND, a, 3), 0);
    default:
        return build_binary(builder, OP_LE, a,
                            build_binary(builder, OP_SUB, int_constant(builder->fn, a->type, highest(a->type)), b));
    }
}

static Inst *computation(Maker *maker, IrType type, uint32_t depth);

static Inst *guarded(Maker *maker, IrType type, uint32_t depth) {
    Builder *builder = &maker->builder;
    Inst *a = known_value(maker, any_type(maker)), *b = any_value(maker, a->type), *results[2];
    Block *arms[2] = {new_block(builder->fn), new_block(builder->fn)}, *join = new_block(builder->fn);
    build_branch(builder, guard_for(maker, a, b), arms[0], arms[1]);
    for (uint32_t i = 0, visible = maker->count; i < 2; i++, maker->count = visible) {
        builder->block = arms[i];
        results[i] = i && !one_in(maker, 4)      ? any_value(maker, type)
                     : depth && one_in(maker, 2) ? computation(maker, type, depth - 1)
                                                 : work(maker, type, a, b);
        build_jump(builder, join);
    }
    builder->block = join;
    Inst *phi = new_phi(builder->fn, join, type);
    for (uint32_t i = 0; i < 2; i++) set_arg(phi, i, results[i]);
    return phi;
}

// The caller builds the body. The counter goes up from `start`.
static Inst *begin_loop(Builder *builder, Inst *start) {
    Block *header = new_block(builder->fn);
    build_jump(builder, header);
    builder->block = header;
    Inst *counter = new_phi(builder->fn, header, start->type);
    set_arg(counter, 0, start);
    return counter;
}

static void go_on_below(Builder *builder, Inst *value, Inst *end, Block *onward, Block *done) {
    build_branch(builder, build_binary(builder, OP_LT, value, end), onward, done);
    set_chance(builder->block, 0, 0.95F);
}

// Adds up a computation a few times, with the test at the top or at the bottom.
static Inst *loop(Maker *maker, IrType type, uint32_t depth) {
    Builder *builder = &maker->builder;
    Inst *start = any_value(maker, maker->integer), *first = any_value(maker, type);
    Inst *trips = build_immediate(builder, OP_AND, any_value(maker, maker->integer), 3);
    Inst *end = build_binary(builder, OP_ADD, start, trips), *counter = keep(maker, begin_loop(builder, start));
    Inst *sum = new_phi(builder->fn, counter->block, type);
    Block *done = new_block(builder->fn), *body = one_in(maker, 2) ? new_block(builder->fn) : NULL;
    uint32_t visible = maker->count;
    if (body) go_on_below(builder, counter, end, body, done), builder->block = body;
    Inst *total = build_binary(builder, ir_is_float(type) ? OP_FADD : OP_ADD, sum, computation(maker, type, depth));
    Inst *next = build_immediate(builder, OP_ADD, counter, 1);
    if (body)
        build_jump(builder, counter->block);
    else
        go_on_below(builder, next, end, counter->block, done);
    set_arg(counter, 1, promising(next, INST_NO_WRAP));
    set_arg(sum, 0, first);
    set_arg(sum, 1, total);
    builder->block = done;
    maker->count = visible;
    return body ? sum : total;
}

static Inst *element(Builder *builder, Inst *array, Inst *index, IrType type) {
    return build_binary(builder, OP_OFFSET, array, build_immediate(builder, OP_MUL, index, ir_size(type)));
}

// Work for the vectorizer. The results are stored as doubles, so a vector of floats has lanes to spare.
static Inst *sweep(Maker *maker, IrType type, uint32_t depth) {
    Builder *builder = &maker->builder;
    Inst *from = new_slot(builder->fn, ELEMENTS * 8, 8, NULL), *to = new_slot(builder->fn, ELEMENTS * 8, 8, NULL);
    for (int64_t i = 0; i < ELEMENTS; i++)
        build_store(builder, build_offset(builder, from, i * ir_size(type)), any_value(maker, type), (AliasTag){0});
    Inst *index = begin_loop(builder, int_constant(builder->fn, IR_I64, 0));
    Inst *loaded = keep(maker, build_load(builder, type, element(builder, from, index, type), (AliasTag){0}));
    Inst *value = one_in(maker, 3) ? guarded(maker, type, depth) : floating_work(maker, any_value(maker, type), loaded);
    if (type != IR_F64) value = build_convert(builder, OP_FCONVERT, IR_F64, value);
    build_store(builder, element(builder, to, index, IR_F64), value, (AliasTag){0});
    Inst *next = build_immediate(builder, OP_ADD, index, 1);
    Block *done = new_block(builder->fn);
    go_on_below(builder, next, int_constant(builder->fn, IR_I64, ELEMENTS), index->block, done);
    set_arg(index, 1, next);
    builder->block = done;
    value = build_load(builder, IR_F64, build_offset(builder, to, 8), (AliasTag){0});
    return type == IR_F64 ? value : build_convert(builder, OP_FCONVERT, type, value);
}

static Inst *computation(Maker *maker, IrType type, uint32_t depth) {
    if (depth && one_in(maker, 3))
        return keep(maker, (ir_is_float(type) && one_in(maker, 2) ? sweep : loop)(maker, type, depth - 1));
    if (!one_in(maker, 5)) return keep(maker, guarded(maker, type, depth));
    Inst *a = known_value(maker, type);
    return keep(maker, work(maker, type, a, any_value(maker, type)));
}

static Inst *as_word(Builder *builder, Inst *value) {
    if (ir_is_float(value->type))
        value = build_convert(builder, OP_BITCAST, ir_integer_type(ir_size(value->type)), value);
    return build_resize(builder, IR_I64, value, true);
}

Function *guarded_function(Module *module, Random *random) {
    static const IrType integers[] = {IR_I8, IR_I16, IR_I32, IR_I32, IR_I32, IR_I64};
    Function *fn = function_of_two_words(module, "f");
    Maker maker = {.builder = builder_at_end(fn, entry_block(fn), (Position){0}), .random = random};
    Builder *builder = &maker.builder;
    maker.integer = PICK(&maker, integers);
    if (!ir_is_narrow(maker.integer) && one_in(&maker, 2)) maker.floating = one_in(&maker, 2) ? IR_F32 : IR_F64;
    for (uint32_t i = 0; i < 2; i++) {
        keep(&maker, spread(&maker, fn->params[i], maker.integer));
        if (!maker.floating) continue;
        Inst *bits = spread(&maker, fn->params[i], ir_integer_type(ir_size(maker.floating)));
        keep(&maker, build_convert(builder, OP_BITCAST, maker.floating, bits));
    }
    Inst *result = as_word(builder, computation(&maker, any_type(&maker), DEEPEST));
    if (one_in(&maker, 2))
        result = build_binary(builder, OP_XOR, result, as_word(builder, computation(&maker, any_type(&maker), 1)));
    build_return(builder, result, NULL);
    return fn;
}
