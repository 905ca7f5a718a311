// Inline assembly: one opaque instruction, with operands, constraints and clobbers.
//
//     asm("" : "+r"(x) : "m"(*p) : "rbx")
//
//     %y = asm "" (i32 %x in 0, i64 %p in memory) -> (i32 in register) clobbers (rbx)
//
// Its arguments are its inputs, and its value is its first output; `output` instructions right after it take the
// others. An output in memory is an input to the IR, which sees only its address. No pass looks into an asm or deletes
// one.
#pragma once

#include "ir/ir.h"

// Registers have the hardware's numbers: 0 to 15 for the general ones, and from 16 for xmm0 and on.
enum { STACK_POINTER = 4, FRAME_POINTER = 5, FIRST_XMM = 16, NAMED_REGISTER_COUNT = 32 };
enum { MOST_ASSEMBLY_OPERANDS = 60 }; // gcc's limit is 30, where one that is read and written is two of ours

// Where the instructions of an asm expect an operand.
typedef enum __attribute__((packed)) {
    IN_ANY_REGISTER,
    IN_NAMED_REGISTER, // the one with this number
    IN_OUTPUT,         // an input, in the register of the output with this number
    IN_MEMORY,         // an input, which is the operand's address
} Constraint;

typedef struct {
    IrType type;
    Constraint constraint;
    uint8_t number;
} AssemblyOperand;

typedef Vec(AssemblyOperand) AssemblyOperandVec;

// What an `asm` instruction is, apart from its arguments. It lives in the module's arena.
struct Assembly {
    const Name *text; // empty: the front end rewrites as C the few instructions that it takes
    AssemblyOperandVec inputs, outputs;
    uint32_t clobbers; // a bit for each register
    bool clobbers_memory;
};

// The full name of each register; the list ends with null.
extern const char *const register_words[];
// The number of the register that has this name at any width, with or without `%`; -1 if there is none.
int find_register(const char *name);

// Whether it may read or write any memory.
bool touches_memory(const Assembly *assembly);
// The index of the input that shares an output's register; the count of inputs if none does.
uint32_t input_tied_to(const Assembly *assembly, uint32_t output);
// The message for the first rule that it breaks, or null.
const char *find_assembly_fault(const Assembly *assembly);

// Which output of its asm an `asm` or an `output` instruction gives.
static inline uint32_t output_index(const Inst *inst) {
    return inst->op == OP_OUTPUT ? (uint32_t)arg(inst, 1)->integer : 0;
}
