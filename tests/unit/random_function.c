// Operations come from the opcode table, so a new one is tested as soon as it exists. Operands are often values
// that were just used, and constants that were just used, because that is when the optimizer's rules apply.
#include "tests/unit/random_function.h"

#include "ir/build.h"

enum { VARIABLE_COUNT = 3, MEMORY_BYTES = 32, MOST_RECENT = 8, DEEPEST_STATEMENT = 2, DEEPEST_EXPRESSION = 4 };
enum { ARRAY_BYTES = 512, MOST_ELEMENTS = 47, FURTHEST_START = 16 };

typedef struct {
    Builder builder;
    Random *random;
    Inst *variables[VARIABLE_COUNT], *memory, *array;
    InstVec values; // those that dominate the place being built
    int64_t last_number;
} Maker;

static bool one_in(const Maker *maker, uint32_t n) { return random_below(maker->random, n) == 0; }

int64_t interesting_number(Random *random) {
    static const uint8_t widths[] = {1, 3, 5, 7, 8, 15, 16, 24, 31, 32, 63};
    uint64_t power = UINT64_C(1) << widths[random_below(random, COUNT_OF(widths))];
    switch (random_below(random, 8)) {
    case 0: return (int64_t)(random_bits(random) >> random_below(random, 64));
    case 1: return (int64_t)(UINT64_C(0xff) << 8 * random_below(random, 8));
    case 2: return (int64_t)(power - 1);
    case 3: return (int64_t)(power + random_below(random, 2));
    case 4: return (int64_t)(0 - power);
    case 5: return 8 * (int64_t)random_below(random, 8);
    default: return (int64_t)random_below(random, 12) - 3;
    }
}

// ---- Expressions

static IrType random_type(const Maker *maker, IrType first, IrType last) {
    return (IrType)(first + random_below(maker->random, last - first + 1U));
}

static IrType integer_type(const Maker *maker) { return random_type(maker, one_in(maker, 4) ? IR_I8 : IR_I32, IR_I64); }
static IrType any_type(const Maker *maker) {
    return one_in(maker, 8) ? random_type(maker, IR_F32, IR_F80) : integer_type(maker);
}

static Inst *constant(Maker *maker, IrType type) {
    if (!one_in(maker, 3)) maker->last_number = interesting_number(maker->random);
    if (ir_is_integer(type)) return int_constant(maker->builder.fn, type, maker->last_number);
    return float_constant(maker->builder.fn, type, (long double)maker->last_number / (one_in(maker, 2) ? 1 : 4));
}

static Inst *convert(Maker *maker, IrType type, Inst *value) {
    Builder *builder = &maker->builder;
    bool is_signed = one_in(maker, 2);
    if (value->type == type) return value;
    if (ir_is_float(type) && ir_is_float(value->type)) return build_convert(builder, OP_FCONVERT, type, value);
    if (ir_is_integer(type) && ir_is_integer(value->type)) return build_resize(builder, type, value, is_signed);
    if (ir_size(type) == ir_size(value->type) && one_in(maker, 2))
        return build_convert(builder, OP_BITCAST, type, value);
    if (ir_is_integer(type))
        return convert(maker, type,
                       build_convert(builder, is_signed ? OP_FTOI : OP_FTOU, ir_at_least(type, IR_I32), value));
    value = convert(maker, ir_at_least(value->type, IR_I32), value);
    return build_convert(builder, is_signed ? OP_ITOF : OP_UTOF, type, value);
}

static Inst *expression(Maker *maker, IrType type, uint32_t depth);

static Inst *address(Maker *maker, uint32_t size, uint32_t depth) {
    if (!depth || !one_in(maker, 6))
        return build_offset(&maker->builder, maker->memory,
                            random_below(maker->random, MEMORY_BYTES / 2 / size) * size);
    Inst *index = build_immediate(&maker->builder, OP_AND, expression(maker, IR_I64, depth - 1), MEMORY_BYTES / 2 - 1);
    return build_binary(&maker->builder, OP_OFFSET, maker->memory, index);
}

static Op random_op(const Maker *maker, OpShape shape, IrType type) {
    for (;;) {
        Op op = (Op)random_below(maker->random, OP_COUNT);
        bool fits = op_info[op].shape == shape && op != OP_OFFSET && (!ir_is_narrow(type) || !op_has(op, IS_WIDE_ONLY));
        if (fits && (!op_has(op, MAY_TRAP) || one_in(maker, 2))) return op;
    }
}

static Inst *binary(Maker *maker, Op op, IrType type, uint32_t depth) {
    Inst *left = expression(maker, type, depth);
    bool is_constant_right = !one_in(maker, op_has(op, MAY_TRAP) ? 5 : 2);
    Inst *right = is_constant_right ? constant(maker, type) : expression(maker, type, depth);
    if (one_in(maker, 8)) SWAP(left, right);
    Inst *inst = build_binary(&maker->builder, op, left, right);
    if ((op == OP_ADD || op == OP_SUB || op == OP_MUL || op == OP_SHL) && one_in(maker, 4)) inst->flags = INST_NO_WRAP;
    return inst;
}

static Inst *condition(Maker *maker, uint32_t depth) {
    IrType type = any_type(maker);
    if (ir_is_integer(type) && one_in(maker, 5)) return expression(maker, type, depth);
    return binary(maker, random_op(maker, ir_is_float(type) ? SHAPE_FLOAT_COMPARE : SHAPE_INT_COMPARE, type), type,
                  depth);
}

// Where the next byte of a word goes: upward or downward, and now and then to the wrong place.
static int64_t byte_shift(const Maker *maker, uint32_t index, uint32_t count, bool is_reversed) {
    return 8 * (int64_t)(one_in(maker, 16) ? random_below(maker->random, count)
                         : is_reversed     ? count - 1 - index
                                           : index);
}

// A word is put together from bytes of memory, or from those of another word.
static Inst *gather_bytes(Maker *maker) {
    Builder *builder = &maker->builder;
    uint32_t count = 2U << random_below(maker->random, 3);
    IrType type = count == 8 ? IR_I64 : IR_I32;
    bool is_reversed = one_in(maker, 2), is_loaded = one_in(maker, 2);
    Inst *source = is_loaded ? address(maker, 1, 1) : expression(maker, type, 0), *word = NULL;
    for (uint32_t i = 0; i < count; i++) {
        Inst *byte =
            is_loaded
                ? build_resize(builder, type,
                               build_load(builder, IR_I8, build_offset(builder, source, i), (AliasTag){0}),
                               one_in(maker, 16))
                : build_immediate(builder, OP_AND, build_immediate(builder, OP_SHR, source, 8 * (int64_t)i), UINT8_MAX);
        byte = build_immediate(builder, OP_SHL, byte, byte_shift(maker, i, count, is_reversed));
        word = word ? build_binary(builder, OP_OR, word, byte) : byte;
    }
    return word;
}

static Inst *new_expression(Maker *maker, IrType type, uint32_t depth) {
    Builder *builder = &maker->builder;
    bool is_float = ir_is_float(type);
    IrType loaded = integer_type(maker);
    switch (random_below(maker->random, 15)) {
    case 6: return convert(maker, type, one_in(maker, 3) ? gather_bytes(maker) : constant(maker, type));
    case 0: return convert(maker, type, condition(maker, depth));
    case 1:
        return convert(maker, type, build_load(builder, loaded, address(maker, ir_size(loaded), depth), (AliasTag){0}));
    case 2:
    case 3: return convert(maker, type, expression(maker, any_type(maker), depth));
    case 4: {
        Op op = random_op(maker, is_float ? SHAPE_FLOAT_UNARY : SHAPE_INT_UNARY, type);
        return build_unary(builder, op, expression(maker, type, depth));
    }
    case 5: {
        Inst *test = condition(maker, depth), *if_true = expression(maker, type, depth / 2);
        return build_select(builder, test, if_true,
                            one_in(maker, 2) ? constant(maker, type) : expression(maker, type, depth / 2));
    }
    default:
        return binary(maker, random_op(maker, is_float ? SHAPE_FLOAT_BINARY : SHAPE_INT_BINARY, type), type, depth);
    }
}

static Inst *expression(Maker *maker, IrType type, uint32_t depth) {
    Inst *value = NULL;
    if (depth && !one_in(maker, 5)) {
        value = new_expression(maker, type, depth - 1);
    } else if (one_in(maker, 3)) {
        Inst *variable = maker->variables[random_below(maker->random, VARIABLE_COUNT)];
        value = convert(maker, type, build_load(&maker->builder, IR_I64, variable, (AliasTag){0}));
    } else {
        uint32_t back = random_below(maker->random, MIN(maker->values.count, MOST_RECENT));
        value = convert(maker, type, maker->values.items[maker->values.count - 1 - back]);
    }
    vec_push(&maker->builder.fn->arena, &maker->values, value);
    return value;
}

// ---- Statements

static void statements(Maker *maker, uint32_t depth);

static void arm(Maker *maker, Block *block, Block *join, uint32_t depth) {
    uint32_t visible = maker->values.count;
    maker->builder.block = block;
    if (!one_in(maker, 4)) statements(maker, depth);
    build_jump(&maker->builder, join);
    maker->values.count = visible;
}

static void choice(Maker *maker, uint32_t depth) {
    Function *fn = maker->builder.fn;
    Block *targets[3] = {new_block(fn), new_block(fn)}, *join = new_block(fn);
    if (one_in(maker, 4)) {
        int64_t low = (int16_t)interesting_number(maker->random);
        SwitchCase cases[] = {{low, low, 1}, {low + 1, low + 3, 2}, {low + 5, low + 5, 1}, {low + 8, low + 8, 2}};
        targets[2] = new_block(fn);
        Inst *value = expression(maker, random_type(maker, IR_I32, IR_I64), 1);
        build_switch(&maker->builder, value, targets, 3, cases, 1 + random_below(maker->random, COUNT_OF(cases)));
    } else {
        build_branch(&maker->builder, condition(maker, 1), targets[0], targets[1]);
    }
    for (uint32_t i = 0; i < COUNT_OF(targets) && targets[i]; i++) arm(maker, targets[i], join, depth);
    maker->builder.block = join;
}

// A switch whose cases only pick a constant.
static void pick_constant(Maker *maker) {
    enum { MOST_CASES = 8 };
    Function *fn = maker->builder.fn;
    Block *join = new_block(fn), *targets[MOST_CASES + 1] = {join};
    SwitchCase cases[MOST_CASES];
    uint32_t count = 1 + random_below(maker->random, MOST_CASES);
    int64_t next = (int64_t)random_below(maker->random, 8) - 4;
    for (uint32_t i = 0; i < count; i++) {
        cases[i] = (SwitchCase){next, next + one_in(maker, 4), i + 1};
        next = cases[i].high + 1 + one_in(maker, 4);
        targets[i + 1] = join;
    }
    build_switch(&maker->builder, expression(maker, random_type(maker, IR_I32, IR_I64), 0), targets, count + 1, cases,
                 count);
    maker->builder.block = join;
    Inst *phi = new_phi(fn, join, any_type(maker));
    for (uint32_t i = 0; i <= count; i++) set_arg(phi, i, constant(maker, phi->type));
    build_store(&maker->builder, maker->variables[0], convert(maker, IR_I64, phi), (AliasTag){0});
}

// It counts up or down by 1 to 4, a few times, from anywhere. The counter may wrap round on the way.
static void loop(Maker *maker, uint32_t depth) {
    Builder *builder = &maker->builder;
    IrType type = integer_type(maker);
    int64_t step = (1 + (int64_t)random_below(maker->random, 4)) * (one_in(maker, 3) ? -1 : 1);
    Inst *start = one_in(maker, 2) ? constant(maker, type) : expression(maker, type, 0);
    Inst *trips =
        build_immediate(builder, OP_AND, one_in(maker, 2) ? constant(maker, type) : expression(maker, type, 0), 7);
    Inst *end = build_binary(builder, OP_ADD, start, build_immediate(builder, OP_MUL, trips, step));
    Block *header = new_block(builder->fn), *body = new_block(builder->fn), *latch = new_block(builder->fn),
          *done = new_block(builder->fn);
    build_jump(builder, header);
    *builder = builder_at_end(builder->fn, header, builder->position);
    Inst *counter = new_phi(builder->fn, header, type);
    set_arg(counter, 0, start);
    Op op = one_in(maker, 3) ? OP_NE : one_in(maker, 2) ? OP_LT : OP_ULT;
    build_branch(builder, build_binary(builder, step > 0 ? op : swapped_compare(op), counter, end), body, done);
    vec_push(&builder->fn->arena, &maker->values, counter);
    arm(maker, body, latch, depth);
    builder->block = latch;
    Inst *next = build_immediate(builder, OP_ADD, counter, step);
    next->flags = one_in(maker, 2) ? INST_NO_WRAP : 0;
    build_jump(builder, header);
    set_arg(counter, 1, next);
    builder->block = done;
}

// A loop of one block, which counts from 0 up to `count` and runs at least once. The caller builds its body.
static Inst *begin_sweep(Builder *builder) {
    Block *body = new_block(builder->fn);
    build_jump(builder, body);
    builder->block = body;
    Inst *index = new_phi(builder->fn, body, IR_I32);
    set_arg(index, 0, int_constant(builder->fn, IR_I32, 0));
    return index;
}

static void end_sweep(Builder *builder, Inst *index, Inst *count) {
    Inst *next = build_immediate(builder, OP_ADD, index, 1);
    Block *done = new_block(builder->fn);
    next->flags = INST_NO_WRAP;
    build_branch(builder, build_binary(builder, OP_LT, next, count), index->block, done);
    set_chance(index->block, 0, 0.98F);
    set_arg(index, 1, next);
    builder->block = done;
}

static Inst *element(Maker *maker, IrType type, Inst *index, uint32_t start) {
    Builder *builder = &maker->builder;
    Inst *bytes = build_immediate(builder, OP_MUL, build_resize(builder, IR_I64, index, true), ir_size(type));
    return build_binary(builder, OP_OFFSET, build_offset(builder, maker->array, (int64_t)start * ir_size(type)), bytes);
}

static Inst *near_element(Maker *maker, IrType type, Inst *index) {
    return element(maker, type, index, random_below(maker->random, one_in(maker, 2) ? 2 : FURTHEST_START));
}

// Work for the vectorizer: elements of the array, which may overlap, are combined and then stored or accumulated.
static void sweep(Maker *maker) {
    Builder *builder = &maker->builder;
    Inst *count = build_immediate(
        builder, OP_AND, one_in(maker, 3) ? constant(maker, IR_I32) : expression(maker, IR_I32, 0), MOST_ELEMENTS);
    Inst *index = begin_sweep(builder);
    InstVec outer = maker->values;
    maker->values = (InstVec){0};
    IrType type = random_type(maker, IR_I8, IR_I64), wide = one_in(maker, 2) ? type : any_type(maker);
    for (uint32_t i = 0; i < 2; i++)
        vec_push(&builder->fn->arena, &maker->values,
                 build_load(builder, type, near_element(maker, type, index), (AliasTag){0}));
    if (one_in(maker, 3)) vec_push(&builder->fn->arena, &maker->values, index);
    Inst *value = convert(maker, one_in(maker, 2) ? type : integer_type(maker),
                          expression(maker, wide, random_below(maker->random, 3)));
    if (one_in(maker, 3)) {
        static const Op folds[] = {OP_ADD, OP_SUB, OP_XOR, OP_OR, OP_LT, OP_UGT};
        Inst *place = address(maker, 8, 0), *so_far = build_load(builder, value->type, place, (AliasTag){0});
        Inst *folded = build_binary(builder, folds[random_below(maker->random, COUNT_OF(folds))], so_far, value);
        build_store(builder, place, is_compare(folded->op) ? build_select(builder, folded, so_far, value) : folded,
                    (AliasTag){0});
    } else {
        build_store(builder, near_element(maker, value->type, index), value, (AliasTag){0});
    }
    end_sweep(builder, index, count);
    maker->values = outer;
}

// x = x * odd + word, for each word of the array, which then takes the value of x. It fills the array and checks it.
static void stir_array(Maker *maker) {
    Builder *builder = &maker->builder;
    Inst *index = begin_sweep(builder), *place = element(maker, IR_I64, index, 0);
    Inst *product = build_immediate(builder, OP_MUL, build_load(builder, IR_I64, maker->variables[0], (AliasTag){0}),
                                    INT64_C(0x2545f4914f6cdd1d));
    Inst *sum = build_binary(builder, OP_ADD, product, build_load(builder, IR_I64, place, (AliasTag){0}));
    build_store(builder, maker->variables[0], sum, (AliasTag){0});
    build_store(builder, place, sum, (AliasTag){0});
    end_sweep(builder, index, int_constant(builder->fn, IR_I32, ARRAY_BYTES / 8));
}

static void scatter_bytes(Maker *maker) {
    Builder *builder = &maker->builder;
    uint32_t count = 2 + random_below(maker->random, 7);
    bool is_reversed = one_in(maker, 2);
    Inst *word = one_in(maker, 3) ? constant(maker, IR_I64) : expression(maker, IR_I64, 1),
         *place = address(maker, 1, 1);
    for (uint32_t i = 0; i < count; i++) {
        Inst *byte = build_resize(
            builder, IR_I8, build_immediate(builder, OP_SHR, word, byte_shift(maker, i, count, is_reversed)), false);
        build_store(builder, build_offset(builder, place, i), byte, (AliasTag){0});
    }
}

static void statement(Maker *maker, uint32_t depth) {
    if (one_in(maker, 16)) scatter_bytes(maker);
    if (one_in(maker, 16)) pick_constant(maker);
    uint32_t kind = random_below(maker->random, depth ? 7 : 4);
    if (kind >= 4) {
        (kind == 4 ? loop : choice)(maker, depth - 1);
        return;
    }
    IrType type = integer_type(maker);
    Inst *value = expression(maker, type, 1 + random_below(maker->random, DEEPEST_EXPRESSION));
    Inst *place = kind ? maker->variables[kind - 1] : address(maker, ir_size(type), 1);
    build_store(&maker->builder, place, kind ? convert(maker, IR_I64, value) : value, (AliasTag){0});
}

static void statements(Maker *maker, uint32_t depth) {
    for (uint32_t count = 1 + random_below(maker->random, 3); count; count--) statement(maker, depth);
}

Function *function_of_two_words(Module *module, const char *name) {
    Signature *signature = new_signature(module, 2);
    signature->results[0] = signature->parameters[0].type = signature->parameters[1].type = IR_I64;
    Symbol *symbol = declare_symbol(module, intern_string(name), SYMBOL_FUNCTION);
    return symbol->function = function_new(module, symbol, signature);
}

Function *random_function(Module *module, const char *name, Random *random) {
    Function *fn = function_of_two_words(module, name);
    Maker maker = {.builder = builder_at_end(fn, entry_block(fn), (Position){0}), .random = random};
    Builder *builder = &maker.builder;
    maker.memory = new_slot(fn, MEMORY_BYTES, 8, NULL);
    build_memset(builder, maker.memory, (uint8_t)interesting_number(random), MEMORY_BYTES);
    for (uint32_t i = 0; i < VARIABLE_COUNT; i++) {
        maker.variables[i] = new_slot(fn, 8, 8, NULL);
        build_store(builder, maker.variables[i], fn->params[i % 2], (AliasTag){0});
        vec_push(&fn->arena, &maker.values, fn->params[i % 2]);
    }
    if (one_in(&maker, 3)) {
        maker.array = new_slot(fn, ARRAY_BYTES, 16, NULL);
        build_memset(builder, maker.array, 1, ARRAY_BYTES);
        stir_array(&maker);
        sweep(&maker);
        stir_array(&maker);
    } else {
        statements(&maker, DEEPEST_STATEMENT);
    }
    Inst *hash = build_load(builder, IR_I64, address(&maker, 8, 0), (AliasTag){0});
    for (uint32_t i = 0; i < VARIABLE_COUNT; i++) {
        Inst *value = build_load(builder, IR_I64, maker.variables[i], (AliasTag){0});
        hash = build_binary(builder, OP_ADD, build_immediate(builder, OP_MUL, hash, 31), value);
    }
    build_return(builder, hash, NULL);
    return fn;
}
