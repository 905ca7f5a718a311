// The System V calling convention for x86-64 (its ABI document, section 3.2.3), as far as it depends on C's types.
//
// A struct of up to 16 bytes is cut into two words. A word that holds only floats and doubles goes in a vector register
// and any other in an integer register; if the registers left cannot take the whole struct, it goes on the stack.
// The IR sees only the words, or an address with a size to copy, and the back end assigns the registers.
//
//     struct { int a; float b; double c; }    =>    an i64 for a and b, and an f64 for c
//     struct { long a, b, c; }                =>    an address, with 24 bytes to copy
//
// An __int128 goes as a struct of two longs does, and a complex number as one of its two parts. A vector fills a
// register.
#include "frontend/lower/lowerer.h"

#include "frontend/check/expressions/queries.h"
#include "ir/vectors.h"

enum { INTEGER_REGISTERS = 6, FLOAT_REGISTERS = 8, WORD = 8, LARGEST_IN_REGISTERS = 16, VECTOR_BYTES = 16 };

// A number of argument registers.
typedef struct {
    uint32_t integers, floats;
} RegisterCount;

// How one value travels.
typedef struct {
    bool in_memory, is_padding;
    uint8_t count;
    IrType types[2];
    uint8_t offsets[2];
} Passing;

// ---- Classification

// The ABI's classes of a word. Where two meet the later one wins, except that a long double shares with nothing but
// integers.
typedef enum __attribute__((packed)) { NO_CLASS, FLOATS_UPPER, FLOATS, X87, X87_UPPER, INTEGERS, MEMORY } Class;

// The classes of the words that an object touches, from the one in which it starts.
typedef struct {
    Class words[2];
} Classes;

static const Classes IN_MEMORY_CLASSES = {{MEMORY, MEMORY}};

static Class merged(Class a, Class b) {
    if (a == b || !a || !b || MAX(a, b) >= INTEGERS || MAX(a, b) == FLOATS) return MAX(a, b);
    return MEMORY;
}

static uint64_t words_touched(uint64_t offset, uint64_t size) { return (offset % WORD + size + WORD - 1) / WORD; }

// A typedef's alignment does not change how its type is passed.
static uint32_t natural_alignment(const CType *type) {
    if (is_record(type)) return type->record->alignment;
    return (uint32_t)(is_complex(type) || (is_wide(type) && type->variant) ? type->size / 2 : type->size);
}

static Classes scalar_classes(Class class, uint64_t size, uint64_t offset) {
    if (offset % size) return IN_MEMORY_CLASSES;
    return (Classes){{class, size <= WORD      ? NO_CLASS
                             : class == X87    ? X87_UPPER
                             : class == FLOATS ? FLOATS_UPPER
                                               : class}};
}

// Under gcc, a vector of less than a word goes as an integer does, and one of a single floating lane in memory.
static Class class_of(const CType *type) {
    if (!is_vector(type)) return type->kind == C_LDOUBLE ? X87 : is_real(type) ? FLOATS : INTEGERS;
    return is_real(type->base) && type->length == 1 ? MEMORY : type->size < WORD ? INTEGERS : FLOATS;
}

static Classes classes_at(Map *known, Arena *arena, const CType *type, uint64_t offset);

static Classes member_classes(Map *known, Arena *arena, const Member *member, bool is_in_union, uint64_t offset) {
    if (!member->is_bit_field)
        return is_unsized_array(member->type) ? (Classes){0} : classes_at(known, arena, member->type, offset);
    // In a union, gcc takes a bit-field for the narrowest integer that holds it, which must then be aligned.
    if (is_in_union)
        return scalar_classes(INTEGERS, member->width > 8 ? 2U << floor_log2((member->width - 1U) / 8) : 1, offset);
    Classes classes = {0};
    uint64_t first_bit = 8 * (offset % WORD) + member->shift;
    for (uint64_t bit = first_bit; bit < first_bit + member->width; bit++) classes.words[bit / 64] = INTEGERS;
    return classes;
}

// A union may hold the same type many times over, at every level, so the answers are remembered: by the record
// and its offset, as one more than the two classes read as two bytes.
static Classes record_classes(Map *known, Arena *arena, const CType *type, uint64_t offset) {
    uint64_t key = pair_key(type->record->id, (uint32_t)(offset % LARGEST_IN_REGISTERS)), answer = map_get(known, key);
    if (answer) return (Classes){{(Class)((answer - 1) % 256), (Class)((answer - 1) / 256)}};
    Classes classes = {0};
    for_each(member, type->record->members) {
        Classes part = member_classes(known, arena, member, type->kind == C_UNION, offset + member->offset);
        uint64_t first = (offset % WORD + member->offset) / WORD;
        for (uint64_t i = first; i < COUNT_OF(classes.words); i++)
            classes.words[i] = merged(classes.words[i], part.words[i - first]);
    }
    map_put(arena, known, key, 1 + classes.words[0] + 256U * classes.words[1]);
    return classes;
}

// As under gcc, the first element stands for all, even in an array of none that starts within a word.
static Classes array_classes(Map *known, Arena *arena, const CType *type, uint64_t offset) {
    Classes classes = classes_at(known, arena, type->base, offset);
    if (words_touched(offset, size_of(type->base)) == 1) classes.words[1] = classes.words[0];
    return classes;
}

// Each aggregate is judged by itself, and sends all that holds it to memory if it must go there.
static Classes classes_at(Map *known, Arena *arena, const CType *type, uint64_t offset) {
    uint64_t count = words_touched(offset, size_of(type));
    if (!count) return (Classes){0};
    if (count > 2) return IN_MEMORY_CLASSES;
    if (is_wide(type) && type->variant) return offset % WORD ? IN_MEMORY_CLASSES : (Classes){{INTEGERS, INTEGERS}};
    if (!is_record(type) && !is_array(type) && !is_complex(type))
        return scalar_classes(class_of(type), type->size, offset);
    Classes classes = (is_record(type) ? record_classes : array_classes)(known, arena, type, offset);
    if (count == 1) classes.words[1] = NO_CLASS;
    bool is_torn = classes.words[1] == X87_UPPER && classes.words[0] != X87;
    return classes.words[0] == MEMORY || classes.words[1] == MEMORY || is_torn ? IN_MEMORY_CLASSES : classes;
}

// Whether it holds nothing but unnamed bit-fields and arrays of nothing. gcc gives such a value no room in memory.
static bool is_only_padding(Map *known, Arena *arena, const CType *type) {
    if (is_array(type)) return !type->length || is_only_padding(known, arena, type->base);
    if (!is_record(type)) return false;
    uint64_t key = pair_key(type->record->id, LARGEST_IN_REGISTERS);
    if (map_get(known, key)) return true;
    for_each(member, type->record->members)
        if (member->is_bit_field ? member->name != NULL : !is_only_padding(known, arena, member->type)) return false;
    map_put(arena, known, key, true);
    return true;
}

static Passing words_of(Classes classes, uint64_t size) {
    if (classes.words[0] == MEMORY) return (Passing){.in_memory = true};
    if (classes.words[0] == X87) return (Passing){.count = 1, .types = {IR_F80}};
    if (classes.words[0] == FLOATS && classes.words[1] == FLOATS_UPPER)
        return (Passing){.count = 1, .types = {IR_V128}};
    Passing passing = {0};
    for (uint8_t offset = 0; offset < size; offset += WORD) {
        Class class = classes.words[offset / WORD];
        if (!class) continue;
        passing.offsets[passing.count] = offset;
        passing.types[passing.count++] = class == INTEGERS       ? (size - offset > WORD / 2 ? IR_I64 : IR_I32)
                                         : size - offset >= WORD ? IR_F64
                                                                 : IR_F32;
    }
    return passing;
}

static Passing classify(const CType *type, bool has_avx);

// Whether it is a vector of 32 bytes, or a struct, a union or an array that holds one, and besides only what would go
// in the start of the same register.
static bool is_one_wide_vector(const CType *type) {
    if (size_of(type) != WIDE_BYTES || is_vector(type))
        return size_of(type) == WIDE_BYTES && !is_wide(type->base) && type->base->size <= WORD;
    if (!is_record(type)) return is_array(type) && is_one_wide_vector(type->base);
    bool has_vector = false;
    for_each(member, type->record->members) {
        if (!size_of(member->type)) continue;
        Passing passing = classify(member->type, true);
        if (passing.count != 1 || passing.offsets[0] || ir_is_integer(passing.types[0]) || passing.types[0] == IR_F80)
            return false;
        has_vector |= passing.types[0] == IR_V256;
    }
    return has_vector;
}

// As a result, with all registers free. A wide vector has a register only with AVX.
static Passing classify(const CType *type, bool has_avx) {
    if (is_void(type)) return (Passing){0};
    if (is_simple(type)) return (Passing){.count = 1, .types = {ir_at_least(ir_type_of(type), IR_I32)}};
    if (is_complex(type) && type->base->kind == C_LDOUBLE)
        return (Passing){.count = 2, .types = {IR_F80, IR_F80}, .offsets = {0, 2 * WORD}};
    if (has_avx && is_one_wide_vector(type)) return (Passing){.count = 1, .types = {IR_V256}};
    Arena scratch = {0};
    Map known = {0};
    Passing passing = words_of(classes_at(&known, &scratch, type, 0), size_of(type));
    passing.is_padding = is_only_padding(&known, &scratch, type);
    passing.in_memory &= !passing.is_padding;
    arena_release(&scratch);
    return passing;
}

// ---- Calls and returns

bool returns_in_memory(const CType *result) { return is_complete(result) && classify(result, false).in_memory; }

static RegisterCount registers_for(Passing passing) {
    RegisterCount needed = {0};
    for (unsigned i = 0; i < passing.count; i++) {
        needed.integers += ir_is_integer(passing.types[i]);
        needed.floats += !ir_is_integer(passing.types[i]) && passing.types[i] != IR_F80;
    }
    return needed;
}

// As an argument, given the registers that earlier ones took.
static Passing classify_argument(const CType *type, RegisterCount *taken, bool has_avx) {
    Passing passing = classify(type, has_avx);
    RegisterCount needed = registers_for(passing);
    bool fits =
        taken->integers + needed.integers <= INTEGER_REGISTERS && taken->floats + needed.floats <= FLOAT_REGISTERS;
    if (is_compound(type) && (!fits || passing.types[0] == IR_F80)) return (Passing){.in_memory = !passing.is_padding};
    if (fits) *taken = (RegisterCount){taken->integers + needed.integers, taken->floats + needed.floats};
    return passing;
}

// A signature while its parameters are added.
typedef struct {
    Signature *signature;
    Passing result;
    RegisterCount taken;
} SignatureDraft;

static SignatureDraft begin_signature(Lowerer *lowerer, const CType *result, uint32_t most_parameters) {
    SignatureDraft draft = {.signature = new_signature(lowerer->module, most_parameters + 1),
                            .result = classify(result, may_use(lowerer, CPU_AVX))};
    draft.signature->parameter_count = draft.taken.integers = draft.result.in_memory;
    draft.signature->parameters[0].type = IR_I64;
    draft.signature->results[0] = draft.result.in_memory ? IR_I64 : draft.result.types[0];
    draft.signature->results[1] = draft.result.types[1];
    return draft;
}

static uint32_t stack_alignment(const CType *type) { return MAX(natural_alignment(type), WORD); }

static Passing draft_parameter(SignatureDraft *draft, const CType *type, bool has_avx) {
    Passing passing = classify_argument(type, &draft->taken, has_avx);
    Signature *signature = draft->signature;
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
        if (is_simple(type)) {
            words[i] = build_resize(&lowerer->builder, passing.types[i], value, type->is_signed);
            continue;
        }
        Inst *address = build_offset(&lowerer->builder, value, passing.offsets[i]);
        words[i] = !ir_is_integer(passing.types[i])
                       ? build_load(&lowerer->builder, passing.types[i], address, (AliasTag){0})
                       : load_bytes(lowerer, address, word_size(type, passing.offsets[i]), passing.types[i], NULL);
    }
}

// Puts the words of a struct together at an address.
static Inst *assemble(Lowerer *lowerer, Inst *object, const CType *type, Passing passing, Inst *const *words) {
    for (unsigned i = 0; i < passing.count; i++) {
        Inst *address = build_offset(&lowerer->builder, object, passing.offsets[i]);
        if (!ir_is_integer(passing.types[i]))
            build_store(&lowerer->builder, address, words[i], (AliasTag){0});
        else
            store_bytes(lowerer, address, word_size(type, passing.offsets[i]), words[i], NULL);
    }
    return object;
}

static void receive_parameter(Lowerer *lowerer, Entity *parameter, const CType *type, Passing passing,
                              Inst *const *words) {
    if (passing.in_memory) {
        parameter->address = words[0];
    } else if (is_compound(type)) {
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
    SignatureDraft draft = begin_signature(lowerer, function->type->base, 2 * count);
    Passing *passings = arena_array(&lowerer->scratch, Passing, count);
    draft.signature->is_variadic = function->type->is_variadic;
    for (uint32_t i = 0; i < count; i++) {
        passings[i] = draft_parameter(&draft, definition->passed_types[i], may_use(lowerer, CPU_AVX));
        if (definition->parameters.items[i]->type->qualifiers & QUALIFIER_RESTRICT)
            draft.signature->parameters[draft.signature->parameter_count - 1].is_restrict = true;
    }
    function->symbol->features =
        function->features & (function->lost_features | ~lowerer->checker->options->target.features);
    Function *fn = function->symbol->function = function_new(lowerer->module, function->symbol, draft.signature);
    fn->position = lowerer->builder.position;
    lowerer->builder = builder_at_end(fn, entry_block(fn), fn->position);
    lowerer->nowhere = add_block(lowerer);
    lowerer->result_address = draft.result.in_memory ? fn->params[0] : NULL;
    Inst **words = fn->params + draft.result.in_memory;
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
    Passing passing = classify(type, may_use(lowerer, CPU_AVX));
    Inst *words[2] = {lowerer->result_address, NULL};
    if (value && passing.in_memory) build_memcpy(&lowerer->builder, lowerer->result_address, value, size_of(type));
    if (value) split(lowerer, value, type, passing, words);
    for (unsigned i = 0; !value && i < passing.count; i++)
        words[i] = undefined_value(lowerer->builder.fn, passing.types[i]);
    unwind(lowerer, guard, NULL);
    if (is_reachable(lowerer)) build_return(&lowerer->builder, words[0], words[1]);
    lowerer->builder.block = lowerer->nowhere;
}

// What an always_inline function may come to ask about an argument.
static void describe_argument(Lowerer *lowerer, const Entity *function, const Expr *argument, bool is_variadic,
                              Signature *signature) {
    if (is_variadic && is_compound(argument->type) && function->symbol_flags & SYMBOL_FORWARDING)
        error_at(lowerer->checker, argument->at,
                 "passing a struct or union through '__builtin_va_arg_pack' is not supported");
    if (!is_pointer(argument->type)) return;
    Room room = room_after(argument);
    Parameter *parameter = &signature->parameters[signature->parameter_count - 1];
    parameter->room[0] = room.in_variable > UINT32_MAX ? 0 : (uint32_t)room.in_variable;
    parameter->room[MEMBER_SIZE] = room.in_member > UINT32_MAX ? 0 : (uint32_t)room.in_member;
}

Inst *lower_call(Lowerer *lowerer, const Expr *call) {
    const CType *type = call->left->type->base, *result = call->type;
    uint32_t most_words = call->argument_count;
    for (uint32_t i = 0; i < call->argument_count; i++) most_words += is_compound(call->arguments[i]->type);
    SignatureDraft draft = begin_signature(lowerer, result, most_words);
    Inst **words = arena_take(&lowerer->scratch, (most_words + 1) * sizeof(Inst *));
    Inst *callee = lower_value(lowerer, call->left),
         *memory = is_compound(result) ? temporary_slot(lowerer, result) : NULL;
    words[0] = memory;
    draft.signature->is_variadic = type->is_variadic || !type->has_prototype;
    const Entity *function = called_function(call);
    bool forwards =
        call->argument_count > type->parameter_count && is_argument_pack(call->arguments[call->argument_count - 1]);
    for (uint32_t i = 0; i < call->argument_count - forwards; i++) {
        const Expr *argument = call->arguments[i];
        Inst **next = words + draft.signature->parameter_count, *value = lower_value(lowerer, argument);
        Passing passing = draft_parameter(
            &draft, argument->type, may_use(lowerer, CPU_AVX) && (i < type->parameter_count || !type->is_variadic));
        if (passing.in_memory) *next = value;
        split(lowerer, value, argument->type, passing, next);
        if (function && function->symbol_flags & SYMBOL_ALWAYS_INLINE)
            describe_argument(lowerer, function, argument, i >= type->parameter_count, draft.signature);
    }
    set_position(lowerer, call->at);
    Inst *results[2] = {build_call(&lowerer->builder, draft.signature, callee, words), NULL};
    if (draft.result.count == 2)
        results[1] = build_convert(&lowerer->builder, OP_SECOND, draft.result.types[1], results[0]);
    results[0]->flags = forwards ? INST_FORWARDS : 0;
    if (function && function->symbol_flags & SYMBOL_NO_RETURN) terminate(lowerer, OP_UNREACHABLE);
    if (memory) return assemble(lowerer, memory, result, draft.result, results);
    return is_void(result)
               ? NULL
               : normalize(lowerer, build_resize(&lowerer->builder, ir_type_of(result), results[0], false), result);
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
    int field = ir_is_integer(type) ? INTEGER_OFFSET_FIELD : FLOAT_OFFSET_FIELD;
    Inst *offset = read_field(builder, list, field),
         *after = build_immediate(builder, OP_ADD, offset, ir_is_integer(type) ? WORD : VECTOR_BYTES);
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
    Passing passing = classify_argument(type, &needed, false);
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
               is_simple(type)
                   ? normalize(lowerer, build_resize(&lowerer->builder, ir_type_of(type), words[0], false), type)
                   : assemble(lowerer, temporary_slot(lowerer, type), type, passing, words));
        enter_block(lowerer, on_stack);
    }
    Object object = {.address = passing.is_padding ? temporary_slot(lowerer, type)
                                                   : next_on_stack(&lowerer->builder, list, type),
                     .type = type};
    arrive(lowerer, &merge, load(lowerer, &object));
    return finish_merge(lowerer, &merge, ir_type_of(type));
}
