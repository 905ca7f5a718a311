// The templates of `asm`. minicc has no assembler for GNU's syntax. But portable code that sees __GNUC__ on x86-64
// often takes a single instruction from there, and the usual ones mean something that C can say:
//
//     asm("bswap %0" : "=r"(y) : "0"(x))                  y = __builtin_bswap32(x)
//     asm("lock; xadd %0, %1" : "+r"(n), "+m"(*p))        n = __sync_fetch_and_add(p, n)
//
// A template may hold one such instruction, and any number of hints. Whatever is not understood in full is refused.
#include "frontend/check/assembly.h"

#include <ctype.h>
#include <stdlib.h>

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

static WrittenOperand *in_register(const Instruction *instruction, const char *name) {
    for_each(operand, instruction->assembly->operands)
        if (operand->place.constraint == IN_NAMED_REGISTER && operand->place.number == find_register(name))
            return operand;
    return NULL;
}

// An integer or a pointer that is named as `%1` or `%k1`; or null. *size is that of the register that is meant.
static WrittenOperand *named_operand(const Instruction *instruction, const char *word, uint64_t *size) {
    if (*word++ != '%') return NULL;
    *size = size_of_letter(*word, "bwkq");
    word += *size != 0;
    if (!isdigit((unsigned char)word[0]) || word[1] || (uint32_t)(*word - '0') >= instruction->assembly->operands.count)
        return NULL;
    WrittenOperand *operand = home_of(instruction->assembly, &instruction->assembly->operands.items[*word - '0']);
    const CType *type = operand->expr->type;
    if ((!is_integer(type) && !is_pointer(type)) || type->kind == C_BOOL || bit_field_of(operand->expr)) return NULL;
    if (!*size) *size = type->size;
    return operand;
}

// The same, if the instruction works on all of it.
static WrittenOperand *whole_argument(Instruction *instruction, uint32_t place) {
    uint64_t size;
    WrittenOperand *operand = named_operand(instruction, instruction->words.items[place], &size);
    if (operand && !instruction->size) instruction->size = size;
    return operand && size == instruction->size && size == operand->expr->type->size ? operand : NULL;
}

static Expr *as_bits(const Instruction *instruction, Expr *value) {
    CType *bits = unsigned_of_size(instruction->checker, instruction->size);
    return make_cast(instruction->checker, (TypeName){bits, NULL}, value, instruction->at);
}

static bool write_register(const Instruction *instruction, WrittenOperand *operand, Expr *value) {
    operand->value = share_value(instruction->checker, value, &instruction->assembly->effects);
    return is_output(operand);
}

// Applies an operation of the IR to the last argument.
static bool operate(Instruction *instruction, Op op, Expr *right) {
    WrittenOperand *target = whole_argument(instruction, instruction->words.count - 1);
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
    const WrittenOperand *operand =
        strcmp(word, "%%cl") ? named_operand(instruction, word, &(uint64_t){0}) : in_register(instruction, "rcx");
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
    WrittenOperand *source = whole_argument(instruction, 1), *memory = whole_argument(instruction, 2);
    if (!source || !memory) return false;
    if (is_in_memory(source) && strstr(builtin, "test_and_set")) SWAP(source, memory);
    bool compares = strstr(builtin, "compare");
    WrittenOperand *result = compares ? in_register(instruction, "rax") : source;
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
    add_effect(instruction->checker, &instruction->assembly->effects, call);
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

bool rewrite_instruction(Checker *checker, AssemblyStmt *assembly, StringVec words, Location at) {
    const char *name = words.items[0];
    for (size_t i = 0; i < COUNT_OF(instructions); i++) {
        size_t length = strlen(instructions[i].name);
        if (strncmp(name, instructions[i].name, length) != 0) continue;
        Instruction instruction = {checker, assembly, words, size_of_letter(name[length], "bwlq"), at};
        return !name[length + (instruction.size != 0)] && words.count == 1 + instructions[i].argument_count &&
               instructions[i].rewrite(&instruction, instructions[i].detail);
    }
    return false;
}

bool find_instruction(const Name *template, StringVec *found, Arena *arena) {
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
