// The state of an interpreted program, shared by the parts of the interpreter.
#pragma once

#include "ir/interpret.h"

#include <setjmp.h>

typedef struct Machine Machine;
typedef struct Frame Frame;

enum { GENERAL_ARGUMENTS = 6, VECTOR_ARGUMENTS = 8, STUB_BYTES = 40 };

// A call's arguments, where System V puts them. The registers lie as a va_list expects them, so variadic functions
// need nothing more, and a list can be handed to vprintf.
typedef struct {
    uint64_t general[GENERAL_ARGUMENTS];
    IrValue vector[VECTOR_ARGUMENTS];
    char *stack;
} Arguments;

// The registers in which results come back.
typedef struct {
    IrValue general[2], vector[2], x87[2];
} Results;

// A function of libc that must act on the interpreted program, and not on the interpreter.
typedef void Service(Machine *machine, const Arguments *arguments);

// What the address of a function or a label points to: a few machine instructions by which libc can call it,
// and then what it is. Exactly one of `fn`, `block` and `service` is set.
typedef struct {
    uint8_t stub[STUB_BYTES];
    Machine *machine;
    const Function *fn;
    const Block *block;
    Service *service;
    bool has_vectors;
    const uint64_t *addresses; // of the symbols of the function's module, by id
} Code;

// One call in progress. It lies on the machine's stack, after its arguments and before its slots.
struct Frame {
    Frame *caller; // null if libc or the interpreter made the call
    const Code *code;
    const Inst *inst; // the one being run
    Arguments *arguments;
    char *stack_on_return;
    IrValue values[]; // by instruction id
};

struct Machine {
    Arena arena;
    const Interpretation *request;
    RunResult result;

    Code *codes;
    uint32_t code_count;
    uint64_t main;
    Vec(uint64_t) constructors, exit_handlers; // the first run from the start, the second from the end

    char *stack_top, *stack_end; // it grows upward
    Frame *frame;
    jmp_buf *loop;    // re-enters the innermost run of the instruction loop
    sigjmp_buf ended; // leaves all of them
    Map kept_values;  // by a frame and a call of setjmp in it
    ByteVec filling;  // what a memset writes, for the observer
};

static inline void *as_pointer(uint64_t address) { return (void *)(uintptr_t)address; }

static inline size_t size_of_values(const Code *code) {
    return (code->fn->id_count * sizeof(IrValue)) << code->has_vectors;
}

static inline IrValue operand(const Frame *frame, const Inst *inst, uint32_t index) {
    const Inst *value = arg(inst, index);
    switch (value->op) {
    case OP_CONST: return constant_value(value);
    case OP_UNDEF: return (IrValue){0};
    case OP_GLOBAL: return (IrValue){(int64_t)(frame->code->addresses[value->symbol->id] + (uint64_t)value->offset), 0};
    default: return frame->values[value->id];
    }
}

// ---- link.c: gives every symbol an address, and data its first contents
void link_modules(Machine *machine);
// Zeroed pages. They cost nothing until they are touched.
void *map_memory(Machine *machine, uint64_t size);

// ---- execute.c
// Runs a function of the program until it returns.
Results run_function(Machine *machine, const Code *code, Arguments *arguments);
// Calls whatever is at an address, for its int result.
int call_address(Machine *machine, uint64_t address, Arguments *arguments);
// Takes the results of the call that the current frame is at, and moves on.
void finish_call(Machine *machine, const Results *results);

// Tells the observer of a load, or with `new_bytes` of a store.
void report_access(const Machine *machine, uint64_t address, uint64_t size, const void *new_bytes);

// ---- vectors.c
bool has_vectors(const Function *fn);
// Whether it is the name of a function of <math.h> for vectors, which is interpreted lane by lane.
bool is_vector_function(const char *name);
// Of an operand; zero unless it is a wide vector.
IrValue upper_half(const Frame *frame, const Inst *inst, uint32_t index);
// Runs the instruction if it is one for that file, and says so.
bool run_on_vectors(Machine *machine, Frame *frame, const Inst *inst);

// ---- native.c: to and from machine code
Results call_native(Machine *machine, uint64_t address, const Signature *signature, const Arguments *arguments,
                    size_t stack_bytes);
void write_stub(Code *code);

// ---- process.c
// Null for a function that libc can do by itself. One that cannot be interpreted is refused.
Service *find_service(Machine *machine, const char *name);
// Ends the run with a failure, at the current instruction if there is one.
_Noreturn void stop(Machine *machine, const char *format, ...) PRINTF_LIKE(2, 3);
