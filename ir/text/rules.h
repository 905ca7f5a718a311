// What the printer, the parser and the verifier must agree on.
#pragma once

#include "ir/assembly.h"
#include "ir/vectors.h"

#include <stdlib.h>

enum { IR_TEXT_VERSION = 2 };

// The words for the bits of Symbol.flags and Inst.flags, and for each BranchConstruct. Each list ends with null.
extern const char *const symbol_flag_words[], *const inst_flag_words[], *const construct_words[];
extern const char *const symbol_kind_words[];

// X(member of BranchSource, which is also its word)
#define BRANCH_SOURCE_FLAGS(X) X(in_and) X(in_or) X(is_negated) X(compares_enumerator) X(tests_pointer)

// Whether a name may hold this character without quotes.
bool is_name_character(char c);
// strtod, rounding to the precision of a floating type.
static inline long double parse_real(const char *text, IrType type, char **end) {
    return type == IR_F32 ? strtof(text, end) : type == IR_F64 ? strtod(text, end) : strtold(text, end);
}

// What the type after an instruction's name is the type of.
typedef enum {
    WRITES_NO_TYPE,
    WRITES_RESULT_TYPE,
    WRITES_OPERAND_TYPE, // of the last operand: a comparison or a store
} WrittenType;

WrittenType written_type(Op op);
// The result type of an operation that does not write it.
IrType fixed_result_type(Op op);
// The type that an operand must have, given the result type and the signatures; IR_VOID where several will do.
IrType operand_type(const Function *fn, const Inst *inst, uint32_t index);

// The first broken rule. `message` is null if there is none; `block` and `inst` are null where they do not apply.
typedef struct {
    const char *message;
    const Block *block;
    const Inst *inst;
} Fault;

Fault find_function_fault(const Function *fn, Arena *arena);
// The message for the first broken rule of a symbol and its data, or null.
const char *find_symbol_fault(const Symbol *symbol);
