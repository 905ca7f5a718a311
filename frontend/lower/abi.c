// The System V calling convention for x86-64 (its ABI document, section 3.2.3), as far as it depends on C's types.
//
// A struct of up to 16 bytes is cut into two words. A word that holds only floats and doubles goes in a vector register
// and any other in an integer register; if the registers left cannot take the whole struct, it goes on the stack.
// The IR sees only the words, or an address with a size to copy, and the back end assigns the registers.
#include "frontend/lower/lowerer.h"

enum { INTEGER_REGISTERS = 6, FLOAT_REGISTERS = 8, WORD = 8, LARGEST_IN_REGISTERS = 16, VECTOR_BYTES = 16 };

// A number of argument registers.
typedef struct {
    uint32_t integers, floats;
} RegisterCount;

// How one value travels.
typedef struct {
    bool in_memory;
    uint8_t count;
    IrType types[2];
    uint8_t offsets[2];
} Passing;

static ByteClasses classes_of(const CType *type);

static void add_classes(ByteClasses *whole, ByteClasses part, uint64_t offset) {
    whole->integers |= (uint16_t)(part.integers << offset);
    whole->floats |= (uint16_t)(part.floats << offset);
    whole->long_doubles |= (uint16_t)(part.long_doubles << offset);
    whole->is_misaligned |= part.is_misaligned || offset % part.alignment;
    whole->alignment = MAX(whole->alignment, part.alignment);
}

static ByteClasses classes_of_record(const CType *type) {
    Record *record = type->record;
    if (record->classes.alignment) return record->classes;
    ByteClasses classes = {.alignment = 1};
    for_each(member, record->members) {
        if (member->is_bit_field && type->kind == C_UNION) {
            // gcc takes it for the narrowest integer that holds it, which must then be aligned.
            uint8_t size = (uint8_t)(member->width > 8 ? 2 << floor_log2((member->width - 1U) / 8) : 1);
            add_classes(&classes, (ByteClasses){.integers = (uint16_t)low_mask(size), .alignment = size}, 0);
        } else if (member->width) {
            uint64_t bytes = low_mask((member->shift + member->width + 7U) / 8) & ~low_mask(member->shift / 8U);
            add_classes(&classes, (ByteClasses){.integers = (uint16_t)bytes, .alignment = 1}, member->offset);
        } else if (!member->is_bit_field) {
            add_classes(&classes, classes_of(member->type), member->offset);
        }
    }
    return record->classes = classes;
}

static ByteClasses classes_of(const CType *type) {
    ByteClasses classes = {.alignment = 1};
    if (size_of(type) == 0) return classes;
    if (is_record(type)) return classes_of_record(type);
    if (is_array(type)) {
        ByteClasses element = classes_of(type->base);
        for (uint64_t offset = 0; offset < type->size; offset += size_of(type->base))
            add_classes(&classes, element, offset);
        classes.is_misaligned = element.is_misaligned;
        return classes;
    }
    uint16_t bytes = (uint16_t)low_mask((unsigned)type->size);
    if (type->kind == C_LDOUBLE)
        classes.long_doubles = bytes;
    else if (is_real(type))
        classes.floats = bytes;
    else
        classes.integers = bytes;
    classes.alignment = (uint8_t)type->size;
    return classes;
}

// As a result, with all registers free.
static Passing classify(const CType *type) {
    if (is_void(type)) return (Passing){0};
    if (is_scalar(type)) return (Passing){.count = 1, .types = {MAX(ir_type_of(type), IR_I32)}};
    uint64_t size = size_of(type);
    if (size > LARGEST_IN_REGISTERS) return (Passing){.in_memory = true};
    ByteClasses classes = classes_of(type);
    if (classes.is_misaligned) return (Passing){.in_memory = true};
    if (classes.long_doubles && !classes.integers && !classes.floats) return (Passing){.count = 1, .types = {IR_F80}};
    Passing passing = {0};
    for (uint8_t offset = 0; offset < size; offset += WORD) {
        bool is_integer_word = classes.integers >> offset & UINT8_MAX, is_wide = size - offset > WORD / 2;
        if (!is_integer_word && classes.long_doubles) return (Passing){.in_memory = true};
        if (!is_integer_word && !(classes.floats >> offset & UINT8_MAX)) continue;
        passing.offsets[passing.count] = offset;
        passing.types[passing.count++] = is_integer_word         ? (is_wide ? IR_I64 : IR_I32)
                                         : size - offset >= WORD ? IR_F64
                                                                 : IR_F32;
    }
    return passing;
}

bool returns_in_memory(const CType *result) { return is_complete(result) && classify(result).in_memory; }

static RegisterCount registers_for(Passing passing) {
    RegisterCount needed = {0};
    for (unsigned i = 0; i < passing.count; i++) {
        needed.integers += ir_is_integer(passing.types[i]);
        needed.floats += passing.types[i] == IR_F32 || passing.types[i] == IR_F64;
    }
    return needed;
}

// As an argument, given the registers that earlier ones took.
static Passing classify_argument(const CType *type, RegisterCount *taken) {
    Passing passing = classify(type);
    RegisterCount needed = registers_for(passing);
    bool fits =
        taken->integers + needed.integers <= INTEGER_REGISTERS && taken->floats + needed.floats <= FLOAT_REGISTERS;
    if (is_record(type) && (!fits || passing.types[0] == IR_F80)) return (Passing){.in_memory = true};
    if (fits) *taken = (RegisterCount){taken->integers + needed.integers, taken->floats + needed.floats};
    return passing;
}

// A signature while its parameters are added.
typedef struct {
    Signature *signature;
    Passing result;
    RegisterCount taken;
} Plan;

static Plan begin_plan(Lowerer *lowerer, const CType *result, uint32_t most_parameters) {
    Plan plan = {.signature = new_signature(lowerer->module, most_parameters + 1), .result = classify(result)};
    plan.signature->parameter_count = plan.taken.integers = plan.result.in_memory;
    plan.signature->parameters[0].type = IR_I64;
    plan.signature->results[0] = plan.result.in_memory ? IR_I64 : plan.result.types[0];
    plan.signature->results[1] = plan.result.types[1];
    return plan;
}

// A typedef's alignment does not change how its type is passed.
static uint32_t stack_alignment(const CType *type) {
    return MAX(is_record(type) ? type->record->alignment : (uint32_t)type->size, WORD);
}

static Passing plan_parameter(Plan *plan, const CType *type) {
    Passing passing = classify_argument(type, &plan->taken);
    Signature *signature = plan->signature;
    if (passing.in_memory)
        signature->parameters[signature->parameter_count++] =
            (Parameter){.type = IR_I64, .byval_size = (uint32_t)size_of(type), .byval_align = stack_alignment(type)};
    for (unsigned i = 0; i < passing.count; i++)
        signature->parameters[signature->parameter_count++] = (Parameter){.type = passing.types[i]};
    return passing;
}

static unsigned word_size(const CType *type, unsigned offset) { return (unsigned)MIN(size_of(type) - offset, WORD); }

// Turns a value into the words that carry it.
static void split(Lowerer *lowerer, Inst *value, const CType *type, Passing passing, Inst **words) {
    for (unsigned i = 0; i < passing.count; i++) {
        if (is_scalar(type)) {
            words[i] = build_resize(&lowerer->builder, passing.types[i], value, type->is_signed);
            continue;
        }
        Inst *address = build_offset(&lowerer->builder, value, passing.offsets[i]);
        words[i] = ir_is_float(passing.types[i])
                       ? build_load(&lowerer->builder, passing.types[i], address, (AliasTag){0})
                       : load_bytes(lowerer, address, word_size(type, passing.offsets[i]), passing.types[i], 0);
    }
}

// Puts the words of a struct together at an address.
static Inst *assemble(Lowerer *lowerer, Inst *object, const CType *type, Passing passing, Inst *const *words) {
    for (unsigned i = 0; i < passing.count; i++) {
        Inst *address = build_offset(&lowerer->builder, object, passing.offsets[i]);
        if (ir_is_float(passing.types[i]))
            build_store(&lowerer->builder, address, words[i], (AliasTag){0});
        else
            store_bytes(lowerer, address, word_size(type, passing.offsets[i]), words[i], 0);
    }
    return object;
}

static void receive_parameter(Lowerer *lowerer, Entity *parameter, const CType *type, Passing passing,
                              Inst *const *words) {
    if (passing.in_memory) {
        parameter->address = words[0];
    } else if (is_record(type)) {
        assemble(lowerer, variable_address(lowerer, parameter), type, passing, words);
    } else {
        Object object = object_at(lowerer, variable_address(lowerer, parameter), parameter->type);
        store(lowerer, &object,
              convert_value(lowerer, build_resize(&lowerer->builder, ir_type_of(type), words[0], false), type,
                            parameter->type));
    }
}

Function *lower_prologue(Lowerer *lowerer, Entity *function) {
    const Definition *definition = function->definition;
    uint32_t count = definition->parameters.count;
    Plan plan = begin_plan(lowerer, function->type->base, 2 * count);
    Passing *passings = arena_array(&lowerer->scratch, Passing, count);
    plan.signature->is_variadic = function->type->is_variadic;
    for (uint32_t i = 0; i < count; i++) {
        passings[i] = plan_parameter(&plan, definition->passed_types[i]);
        if (definition->parameters.items[i]->type->qualifiers & QUALIFIER_RESTRICT)
            plan.signature->parameters[plan.signature->parameter_count - 1].is_restrict = true;
    }
    Function *fn = function->symbol->function = function_new(lowerer->module, function->symbol, plan.signature);
    fn->position = lowerer->builder.position;
    lowerer->builder = builder_at_end(fn, entry_block(fn), fn->position);
    lowerer->nowhere = add_block(lowerer);
    lowerer->result_address = plan.result.in_memory ? fn->params[0] : NULL;
    Inst **words = fn->params + plan.result.in_memory;
    for (uint32_t i = 0; i < count; i++) {
        Entity *parameter = definition->parameters.items[i];
        if (passings[i].count + passings[i].in_memory == 1) words[0]->name = parameter->name;
        receive_parameter(lowerer, parameter, definition->passed_types[i], passings[i], words);
        words += passings[i].count + passings[i].in_memory;
    }
    return fn;
}

void lower_return(Lowerer *lowerer, Inst *value, const Guard *guard) {
    const CType *type = lowerer->function->type->base;
    Passing passing = classify(type);
    Inst *words[2] = {lowerer->result_address, NULL};
    if (value && passing.in_memory) build_memcpy(&lowerer->builder, lowerer->result_address, value, size_of(type));
    if (value) split(lowerer, value, type, passing, words);
    for (unsigned i = 0; !value && i < passing.count; i++)
        words[i] = undefined_value(lowerer->builder.fn, passing.types[i]);
    unwind(lowerer, guard, NULL);
    if (is_reachable(lowerer)) build_return(&lowerer->builder, words[0], words[1]);
    lowerer->builder.block = lowerer->nowhere;
}

Inst *lower_call(Lowerer *lowerer, const Expr *call) {
    const CType *type = call->left->type->base, *result = call->type;
    uint32_t most_words = call->argument_count;
    for (uint32_t i = 0; i < call->argument_count; i++) most_words += is_record(call->arguments[i]->type);
    Plan plan = begin_plan(lowerer, result, most_words);
    Inst **words = arena_take(&lowerer->scratch, (most_words + 1) * sizeof(Inst *));
    Inst *callee = lower_value(lowerer, call->left),
         *memory = is_record(result) ? temporary_slot(lowerer, result) : NULL;
    words[0] = memory;
    plan.signature->is_variadic = type->is_variadic || !type->has_prototype;
    for (uint32_t i = 0; i < call->argument_count; i++) {
        const Expr *argument = call->arguments[i];
        Inst **next = words + plan.signature->parameter_count, *value = lower_value(lowerer, argument);
        Passing passing = plan_parameter(&plan, argument->type);
        if (passing.in_memory) *next = value;
        split(lowerer, value, argument->type, passing, next);
    }
    set_position(lowerer, call->at);
    Inst *results[2] = {build_call(&lowerer->builder, plan.signature, callee, words), NULL};
    if (plan.result.count == 2)
        results[1] = build_convert(&lowerer->builder, OP_SECOND, plan.result.types[1], results[0]);
    const Entity *function = called_function(call);
    if (function && function->symbol_flags & SYMBOL_NO_RETURN) terminate(lowerer, OP_UNREACHABLE);
    if (memory) return assemble(lowerer, memory, result, plan.result, results);
    return is_void(result) ? NULL : build_resize(&lowerer->builder, ir_type_of(result), results[0], false);
}

// The fields of a va_list. The offsets count into the area where the prologue saved the argument registers.
enum { INTEGER_OFFSET_FIELD = 0, FLOAT_OFFSET_FIELD = 4, STACK_AREA_FIELD = 8, REGISTER_AREA_FIELD = 16 };
enum {
    INTEGER_AREA_END = INTEGER_REGISTERS * WORD,
    FLOAT_AREA_END = INTEGER_AREA_END + FLOAT_REGISTERS * VECTOR_BYTES
};

static Inst *read_field(Builder *builder, Inst *list, int field) {
    return build_load(builder, field < STACK_AREA_FIELD ? IR_I32 : IR_I64, build_offset(builder, list, field),
                      (AliasTag){0});
}

static Inst *next_on_stack(Builder *builder, Inst *list, const CType *type) {
    Inst *address = read_field(builder, list, STACK_AREA_FIELD);
    if (stack_alignment(type) > WORD) address = build_aligned(builder, address, stack_alignment(type));
    Inst *after = build_offset(builder, address, (int64_t)align_up(size_of(type), WORD));
    build_store(builder, build_offset(builder, list, STACK_AREA_FIELD), after, (AliasTag){0});
    return address;
}

static Inst *next_in_register(Builder *builder, Inst *list, IrType type) {
    int field = ir_is_float(type) ? FLOAT_OFFSET_FIELD : INTEGER_OFFSET_FIELD;
    Inst *offset = read_field(builder, list, field),
         *after = build_immediate(builder, OP_ADD, offset, ir_is_float(type) ? VECTOR_BYTES : WORD);
    build_store(builder, build_offset(builder, list, field), after, (AliasTag){0});
    Inst *area = read_field(builder, list, REGISTER_AREA_FIELD);
    return build_load(builder, type,
                      build_binary(builder, OP_OFFSET, area, build_resize(builder, IR_I64, offset, false)),
                      (AliasTag){0});
}

static void require_room(Lowerer *lowerer, Inst *list, int field, uint32_t last_offset, Block *on_stack) {
    Block *next = add_block(lowerer);
    if (is_reachable(lowerer))
        build_branch(
            &lowerer->builder,
            build_immediate(&lowerer->builder, OP_ULE, read_field(&lowerer->builder, list, field), last_offset), next,
            on_stack);
    enter_block(lowerer, next);
}

Inst *lower_va_arg(Lowerer *lowerer, const Expr *expr) {
    const CType *type = expr->type;
    Inst *list = lower_value(lowerer, expr->left), *words[2] = {NULL, NULL};
    RegisterCount needed = {0};
    Passing passing = classify_argument(type, &needed);
    Merge merge = {.block = add_block(lowerer)};
    if (needed.integers || needed.floats) {
        Block *on_stack = add_block(lowerer);
        if (needed.integers)
            require_room(lowerer, list, INTEGER_OFFSET_FIELD, INTEGER_AREA_END - needed.integers * WORD, on_stack);
        if (needed.floats)
            require_room(lowerer, list, FLOAT_OFFSET_FIELD, FLOAT_AREA_END - needed.floats * VECTOR_BYTES, on_stack);
        for (unsigned i = 0; i < passing.count; i++)
            words[i] = next_in_register(&lowerer->builder, list, passing.types[i]);
        arrive(lowerer, &merge,
               is_scalar(type) ? words[0] : assemble(lowerer, temporary_slot(lowerer, type), type, passing, words));
        enter_block(lowerer, on_stack);
    }
    Object object = {.address = next_on_stack(&lowerer->builder, list, type), .type = type};
    arrive(lowerer, &merge, load(lowerer, &object));
    return finish_merge(lowerer, &merge, ir_type_of(type));
}
