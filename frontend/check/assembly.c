// GNU's `asm`. minicc has no assembler for GNU's syntax. But portable code that sees __GNUC__ on x86-64 often takes a
// single instruction from there, and the usual ones mean something that C can say:
//
//     asm("bswap %0" : "=r"(y) : "0"(x))                  y = __builtin_bswap32(x)
//     asm("lock; xadd %0, %1" : "+r"(n), "+m"(*p))        n = __sync_fetch_and_add(p, n)
//
// A template may hold one such instruction, and any number of hints. Whatever is not understood in full is refused.
#include "frontend/check/assembly.h"

#include <ctype.h>
#include <stdlib.h>

// ---- Operands

AssemblyStmt *begin_assembly(Checker *checker, const Expr *text) {
    return arena_copy(&checker->scratch, &(AssemblyStmt){.text = text}, sizeof(AssemblyStmt));
}

static bool is_output(const AssemblyOperand *operand) { return strpbrk(operand->constraint, "=+"); }
static const char *letters_of(const AssemblyOperand *operand) {
    return operand->constraint + strspn(operand->constraint, "=+&%");
}
static bool is_in_memory(const AssemblyOperand *operand) { return !strcmp(letters_of(operand), "m"); }

AssemblyStmt *add_assembly_operand(Checker *checker, AssemblyStmt *assembly, const Expr *constraint, Expr *expr) {
    AssemblyOperand operand = {constraint->bytes->text, expr, NULL};
    if (is_output(&operand)) {
        if (!is_lvalue(expr) && !has_failed(expr))
            error_at(checker, expr->at, "the output of an asm must be an lvalue");
        note_write(checker, expr);
    }
    vec_push(&checker->scratch, &assembly->operands, operand);
    return assembly;
}

AssemblyStmt *add_assembly_clobber(Checker *checker, AssemblyStmt *assembly, Expr *name) {
    vec_push(&checker->scratch, &assembly->clobbers, name);
    return assembly;
}

// The output that shares an input's register, by its number or by the register's letter; or else the operand itself.
static AssemblyOperand *home_of(const AssemblyStmt *assembly, AssemblyOperand *operand) {
    const char *letters = letters_of(operand);
    for_each(output, assembly->operands) {
        if (!is_output(output) || is_output(operand) || strlen(letters) != 1) continue;
        if (*letters - '0' == output - assembly->operands.items) return output;
        if (strchr("abcdSD", *letters) && !strcmp(letters, letters_of(output))) return output;
    }
    return operand;
}

// Evaluates each operand once. Then `value` is what its register holds, if anything.
static void load_operands(Checker *checker, AssemblyStmt *assembly) {
    for_each(operand, assembly->operands) {
        Expr *expr = operand->expr;
        AssemblyOperand *home = home_of(assembly, operand);
        bool is_reached_once = expr->kind == EXPR_ENTITY || bit_field_of(expr) || !is_lvalue(expr);
        if (!is_reached_once && (is_output(operand) || is_in_memory(operand))) {
            Expr *address = share_value(checker, make_address(checker, expr, expr->at), &assembly->effects);
            expr = operand->expr = make_dereference(checker, address, expr->at);
            expr->flags |= EXPR_ALIASES_ANYTHING;
        }
        if (home != operand) expr = make_cast(checker, (TypeName){home->expr->type->unqualified, NULL}, expr, expr->at);
        if (!is_in_memory(operand) && *operand->constraint != '=' && is_scalar(expr->type))
            home->value = share_value(checker, expr, &assembly->effects);
        else if (!is_output(operand))
            assembly->effects = make_comma(checker, assembly->effects, expr, expr->at);
    }
}

// ---- Instructions

typedef struct {
    Checker *checker;
    AssemblyStmt *assembly;
    StringVec words; // the name, and then the arguments
    uint64_t size;   // in bytes, or 0 while nothing has shown it
    Location at;
} Instruction;

// From the instruction's suffix, or an operand's modifier, which has `k` for `l`.
static uint64_t size_of_letter(char letter, const char *letters) {
    return letter && strchr(letters, letter) ? UINT64_C(1) << (strchr(letters, letter) - letters) : 0;
}

static AssemblyOperand *in_register(const Instruction *instruction, const char *letter) {
    for_each(operand, instruction->assembly->operands)
        if (!strcmp(letters_of(operand), letter)) return operand;
    return NULL;
}

// An integer or a pointer that is named as `%1` or `%k1`; or null. *size is that of the register that is meant.
static AssemblyOperand *named_operand(const Instruction *instruction, const char *word, uint64_t *size) {
    if (*word++ != '%') return NULL;
    *size = size_of_letter(*word, "bwkq");
    word += *size != 0;
    if (!isdigit((unsigned char)word[0]) || word[1] || (uint32_t)(*word - '0') >= instruction->assembly->operands.count)
        return NULL;
    AssemblyOperand *operand = home_of(instruction->assembly, &instruction->assembly->operands.items[*word - '0']);
    const CType *type = operand->expr->type;
    if ((!is_integer(type) && !is_pointer(type)) || type->kind == C_BOOL || bit_field_of(operand->expr)) return NULL;
    if (!*size) *size = type->size;
    return operand;
}

// The same, if the instruction works on all of it.
static AssemblyOperand *whole_argument(Instruction *instruction, uint32_t place) {
    uint64_t size;
    AssemblyOperand *operand = named_operand(instruction, instruction->words.items[place], &size);
    if (operand && !instruction->size) instruction->size = size;
    return operand && size == instruction->size && size == operand->expr->type->size ? operand : NULL;
}

static Expr *as_bits(const Instruction *instruction, Expr *value) {
    CType *bits = instruction->checker->basic[higher_kind(C_UCHAR, floor_log2(instruction->size))];
    return make_cast(instruction->checker, (TypeName){bits, NULL}, value, instruction->at);
}

static bool write_register(const Instruction *instruction, AssemblyOperand *operand, Expr *value) {
    operand->value = share_value(instruction->checker, value, &instruction->assembly->effects);
    return is_output(operand);
}

// Applies an operation of the IR to the last argument.
static bool operate(Instruction *instruction, Op op, Expr *right) {
    AssemblyOperand *target = whole_argument(instruction, instruction->words.count - 1);
    if (!target || !target->value || instruction->size < sizeof(uint32_t)) return false;
    Expr *left = as_bits(instruction, target->value);
    return write_register(instruction, target,
                          make_operation(instruction->checker, op, left->type, left,
                                         right ? as_bits(instruction, right) : NULL, instruction->at));
}

static bool swap_bytes(Instruction *instruction, const char *detail) {
    (void)detail;
    return operate(instruction, OP_BSWAP, NULL);
}

static bool rotate(Instruction *instruction, const char *direction) {
    Checker *checker = instruction->checker;
    const char *word = instruction->words.items[1];
    const AssemblyOperand *operand =
        strcmp(word, "%%cl") ? named_operand(instruction, word, &(uint64_t){0}) : in_register(instruction, "c");
    Expr *count = operand ? operand->value : NULL;
    if (word[0] == '$' && isdigit((unsigned char)word[1])) {
        char *end;
        count = make_integer(checker, checker->basic[C_UCHAR], strtol(word + 1, &end, 0), instruction->at);
        if (*end) return false;
    }
    if (!count || !is_integer(count->type)) return false;
    count = make_unary(checker, *direction, convert(checker, count, checker->basic[C_UINT]), instruction->at);
    return operate(instruction, OP_ROTL, count);
}

// Between a register and memory. The old contents go to that register, or for cmpxchg to the accumulator.
static bool update_memory(Instruction *instruction, const char *builtin) {
    Checker *checker = instruction->checker;
    AssemblyOperand *source = whole_argument(instruction, 1), *memory = whole_argument(instruction, 2);
    if (!source || !memory) return false;
    if (is_in_memory(source) && strstr(builtin, "test_and_set")) SWAP(source, memory);
    bool compares = strstr(builtin, "compare");
    AssemblyOperand *result = compares ? in_register(instruction, "a") : source;
    if (!is_in_memory(memory) || !source->value || !result || !result->value ||
        result->expr->type->size != instruction->size)
        return false;
    ExprVec arguments = add_argument(checker, (ExprVec){0}, make_address(checker, memory->expr, instruction->at));
    if (compares) arguments = add_argument(checker, arguments, result->value);
    arguments = add_argument(checker, arguments, source->value);
    return write_register(instruction, result,
                          call_atomic_builtin(checker, intern_string(builtin), arguments, instruction->at));
}

static bool fence(Instruction *instruction, const char *builtin) {
    Expr *call = call_atomic_builtin(instruction->checker, intern_string(builtin), (ExprVec){0}, instruction->at);
    instruction->assembly->effects =
        make_comma(instruction->checker, instruction->assembly->effects, call, instruction->at);
    return true;
}

static const struct {
    const char *name; // without the suffix for the size
    uint32_t argument_count;
    bool (*rewrite)(Instruction *instruction, const char *detail);
    const char *detail;
} instructions[] = {
    {"bswap", 1, swap_bytes, NULL},
    {"rol", 2, rotate, "+"},
    {"ror", 2, rotate, "-"},
    {"xchg", 2, update_memory, "__sync_lock_test_and_set"},
    {"xadd", 2, update_memory, "__sync_fetch_and_add"},
    {"cmpxchg", 2, update_memory, "__sync_val_compare_and_swap"},
    {"mfence", 0, fence, "__sync_synchronize"},
    {"sfence", 0, fence, "__sync_synchronize"},
};

static bool rewrite_instruction(Instruction *instruction) {
    const char *name = instruction->words.items[0];
    for (size_t i = 0; i < COUNT_OF(instructions); i++) {
        size_t length = strlen(instructions[i].name);
        if (strncmp(name, instructions[i].name, length) != 0) continue;
        instruction->size = size_of_letter(name[length], "bwlq");
        return !name[length + (instruction->size != 0)] &&
               instruction->words.count == 1 + instructions[i].argument_count &&
               instructions[i].rewrite(instruction, instructions[i].detail);
    }
    return false;
}

// ---- Templates

// Finds the words of the one line that does something, if there is one. False if there are several.
static bool find_instruction(const Name *template, StringVec *found, Arena *arena) {
    static const char prefixes[] = " lock rep ", hints[] = " nop pause .align .balign .p2align ";
    for (char *lines = arena_string(arena, template->text, template->length); lines;) {
        char *rest = strsep(&lines, "\n");
        rest[strcspn(rest, "#")] = '\0';
        while (rest) {
            StringVec words = {0};
            for (char *text = strsep(&rest, ";"); text;) {
                const char *word = strsep(&text, " \t,");
                if (*word && (words.count || !lists_word(prefixes, intern_string(word)))) vec_push(arena, &words, word);
            }
            if (!words.count || lists_word(hints, intern_string(words.items[0]))) continue;
            if (found->count) return false;
            *found = words;
        }
    }
    return strlen(template->text) == template->length;
}

// An output that no instruction has written is what its input was. With an instruction, one that had none is a sign
// of something that is not understood, such as a flag.
static bool store_outputs(Checker *checker, AssemblyStmt *assembly, bool has_instruction, Location at) {
    for_each(operand, assembly->operands) {
        if (!is_output(operand) || is_in_memory(operand)) continue;
        if (!operand->value && has_instruction) return false;
        if (!operand->value) continue;
        Expr *value = make_cast(checker, (TypeName){operand->expr->type->unqualified, NULL}, operand->value, at);
        assembly->effects =
            make_comma(checker, assembly->effects, make_assignment(checker, operand->expr, value, at), at);
    }
    return true;
}

Stmt *end_assembly(Checker *checker, AssemblyStmt *assembly, Location at) {
    for_each(operand, assembly->operands)
        if (has_failed(operand->expr) || (is_output(operand) && !is_lvalue(operand->expr))) return NULL;
    Instruction instruction = {checker, assembly, .at = at};
    bool is_understood = find_instruction(assembly->text->bytes, &instruction.words, &checker->scratch);
    load_operands(checker, assembly);
    assembly->effects = make_comma(checker, assembly->effects, make_barrier(checker, at), at);
    if (is_understood && instruction.words.count)
        is_understood = checker->function.entity && rewrite_instruction(&instruction);
    if (!is_understood || !store_outputs(checker, assembly, instruction.words.count, at))
        refuse_feature(checker, "this inline assembly", at);
    return effect_stmt(checker, assembly->effects);
}
