// Calls between the interpreted program and machine code, with no assembler and no library.
//
// System V fills integer registers, vector registers and the stack independently. So one C prototype, with six
// integers, eight vectors and a large struct, can pass any arguments at all. Only results need several prototypes,
// one for each pair of registers.
#include "ir/interpreter/machine.h"

enum { MOST_STACK_BYTES = 1024 };

typedef struct {
    char bytes[MOST_STACK_BYTES];
} StackArguments;

typedef struct {
    int64_t first, second;
} TwoGeneral;

typedef struct {
    double first, second;
} TwoVector;

typedef struct {
    int64_t general;
    double vector;
} OneOfEach;

typedef int64_t WholeVector __attribute__((vector_size(sizeof(IrValue))));

typedef enum { ONE_OF_EACH, TWO_GENERAL, TWO_VECTOR, WHOLE_VECTOR, ON_X87, TWO_ON_X87 } ResultKind;

static ResultKind result_kind(const Signature *signature) {
    IrType first = signature->results[0], second = signature->results[1];
    if (first == IR_F80) return second ? TWO_ON_X87 : ON_X87;
    if (ir_is_vector(first)) return WHOLE_VECTOR;
    if (!second || ir_is_integer(first) != ir_is_integer(second)) return ONE_OF_EACH;
    return ir_is_integer(first) ? TWO_GENERAL : TWO_VECTOR;
}

// An f32 travels as the low bits of a double, which is only ever copied.
typedef union {
    IrValue value;
    double number;
    WholeVector whole;
} VectorRegister;

static double as_double(IrValue value) { return (VectorRegister){value}.number; }

static WholeVector as_whole(IrValue value) { return (VectorRegister){value}.whole; }
static IrValue from_whole(WholeVector whole) { return (VectorRegister){.whole = whole}.value; }

static IrValue from_double(double number) {
    VectorRegister bits = {{0}};
    bits.number = number;
    return bits.value;
}

static void refuse_over_aligned(Machine *machine, const Signature *signature) {
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (signature->parameters[i].byval_align > sizeof(IrValue))
            stop(machine, "the interpreter cannot pass an over-aligned struct to or from a library");
}

// In memory a complex number is two real ones (C17 6.2.5p13).
typedef union {
    long double _Complex whole;
    long double parts[2];
} TwoOnX87;

// ---- Out

// The prototype is variadic so that al is set, in case the callee is.
#define CALL_FOR(Result)                                                                                             \
    ((Result(*)(uint64_t, ...))(uintptr_t)address)(g[0], g[1], g[2], g[3], g[4], g[5], v[0], v[1], v[2], v[3], v[4], \
                                                   v[5], v[6], v[7], stack)

Results call_native(Machine *machine, uint64_t address, const Signature *signature, const Arguments *arguments,
                    size_t stack_bytes) {
    refuse_over_aligned(machine, signature);
    if (stack_bytes > MOST_STACK_BYTES)
        stop(machine, "the interpreter cannot pass more than %d bytes on the stack to a library", MOST_STACK_BYTES);
    StackArguments stack;
    if (stack_bytes) memcpy(&stack, arguments->stack, stack_bytes);
    const uint64_t *g = arguments->general;
    WholeVector v[VECTOR_ARGUMENTS];
    for (int i = 0; i < VECTOR_ARGUMENTS; i++) v[i] = as_whole(arguments->vector[i]);

    ResultKind kind = result_kind(signature);
    if (kind == ON_X87) return (Results){.x87 = {value_from_number(IR_F80, CALL_FOR(long double))}};
    if (kind == WHOLE_VECTOR) return (Results){.vector = {from_whole(CALL_FOR(WholeVector))}};
    if (kind == TWO_ON_X87) {
        TwoOnX87 pair = {CALL_FOR(long double _Complex)};
        return (Results){.x87 = {value_from_number(IR_F80, pair.parts[0]), value_from_number(IR_F80, pair.parts[1])}};
    }
    if (kind == TWO_GENERAL) {
        TwoGeneral pair = CALL_FOR(TwoGeneral);
        return (Results){.general = {{pair.first, 0}, {pair.second, 0}}};
    }
    if (kind == TWO_VECTOR) {
        TwoVector pair = CALL_FOR(TwoVector);
        return (Results){.vector = {from_double(pair.first), from_double(pair.second)}};
    }
    OneOfEach pair = CALL_FOR(OneOfEach);
    return (Results){.general = {{pair.general, 0}}, .vector = {from_double(pair.vector)}};
}

// ---- In, as when qsort calls a comparison

static Results call_back(const Code *code, Arguments *arguments) {
    if (!code->fn)
        stop(code->machine, "a library called a label, or a function such as exit or longjmp, by its address");
    refuse_over_aligned(code->machine, code->fn->signature);
    return run_function(code->machine, code, arguments);
}

// The registers are as the caller left them. The stub has pushed the last two parameters.
#define DEFINE_ENTRY(name, Result, ...)                                                                                \
    static Result name(uint64_t g0, uint64_t g1, uint64_t g2, uint64_t g3, uint64_t g4, uint64_t g5, WholeVector v0,   \
                       WholeVector v1, WholeVector v2, WholeVector v3, WholeVector v4, WholeVector v5, WholeVector v6, \
                       WholeVector v7, const Code *code, char *stack) {                                                \
        Arguments arguments = {{g0, g1, g2, g3, g4, g5},                                                               \
                               {from_whole(v0), from_whole(v1), from_whole(v2), from_whole(v3), from_whole(v4),        \
                                from_whole(v5), from_whole(v6), from_whole(v7)},                                       \
                               stack};                                                                                 \
        Results results = call_back(code, &arguments);                                                                 \
        return (Result){__VA_ARGS__};                                                                                  \
    }

DEFINE_ENTRY(enter_for_one_of_each, OneOfEach, results.general[0].low, as_double(results.vector[0]))
DEFINE_ENTRY(enter_for_two_general, TwoGeneral, results.general[0].low, results.general[1].low)
DEFINE_ENTRY(enter_for_two_vector, TwoVector, as_double(results.vector[0]), as_double(results.vector[1]))
DEFINE_ENTRY(enter_for_x87, long double, number_of(IR_F80, results.x87[0]))
DEFINE_ENTRY(enter_for_whole_vector, WholeVector, results.vector[0].low, (int64_t)results.vector[0].high)
DEFINE_ENTRY(enter_for_two_on_x87, long double _Complex,
             (TwoOnX87){.parts = {number_of(IR_F80, results.x87[0]), number_of(IR_F80, results.x87[1])}}.whole)

void write_stub(Code *code) {
    enum { ENTRY_AT = 17 };
    // clang-format off
    static const uint8_t stub[STUB_BYTES] = {
        0x48, 0x8d, 0x44, 0x24, 0x08,             // lea rax, [rsp + 8]     the arguments on the stack
        0x50, 0x50,                               // push rax, twice        the first keeps the stack aligned
        0x48, 0x8d, 0x05, 0xf2, 0xff, 0xff, 0xff, // lea rax, [rip - 14]    this Code
        0x50,                                     // push rax
        0x48, 0xb8, 0, 0, 0, 0, 0, 0, 0, 0,       // mov rax, entry
        0xff, 0xd0,                               // call rax
        0x48, 0x83, 0xc4, 0x18,                   // add rsp, 24
        0xc3,                                     // ret
    };
    // clang-format on
    const uintptr_t entries[] = {[ONE_OF_EACH] = (uintptr_t)enter_for_one_of_each,
                                 [TWO_GENERAL] = (uintptr_t)enter_for_two_general,
                                 [TWO_VECTOR] = (uintptr_t)enter_for_two_vector,
                                 [WHOLE_VECTOR] = (uintptr_t)enter_for_whole_vector,
                                 [ON_X87] = (uintptr_t)enter_for_x87,
                                 [TWO_ON_X87] = (uintptr_t)enter_for_two_on_x87};
    memcpy(code->stub, stub, sizeof stub);
    memcpy(code->stub + ENTRY_AT, &entries[code->fn ? result_kind(code->fn->signature) : ONE_OF_EACH], sizeof *entries);
}
