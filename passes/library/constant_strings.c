// Standard functions that only look at text are worked out where the text is known, as it often is after inlining:
//
//     strcmp("red", "green")  =>  1             strchr("a=b", '=')  =>  the address of "=b"
#include "passes/library/builtins.h"

// The arguments of a call, as far as they are known.
typedef struct {
    const char *first, *second; // null where that argument is not text
    int character;
    uint64_t limit; // on the bytes that are looked at; UINT64_MAX for none
} Known;

// A number, or for a function that returns a pointer, its distance from the start of the first text.
enum { NOT_FOUND = -1 };

static int64_t place_of(const Known *known, const char *found) { return found ? found - known->first : NOT_FOUND; }

static int64_t length(const Known *known) { return (int64_t)strnlen(known->first, MIN(known->limit, INT64_MAX)); }
static int64_t order(const Known *known) {
    int difference = strncmp(known->first, known->second, MIN(known->limit, INT64_MAX));
    return THREE_WAY(difference, 0);
}
static int64_t first_character(const Known *known) {
    return place_of(known, memchr(known->first, known->character, MIN(known->limit, strlen(known->first) + 1)));
}
static int64_t last_character(const Known *known) { return place_of(known, strrchr(known->first, known->character)); }
static int64_t substring(const Known *known) { return place_of(known, strstr(known->first, known->second)); }
static int64_t first_of_set(const Known *known) { return place_of(known, strpbrk(known->first, known->second)); }
static int64_t span_within(const Known *known) { return (int64_t)strspn(known->first, known->second); }
static int64_t span_without(const Known *known) { return (int64_t)strcspn(known->first, known->second); }

// An argument is text, a character, a limit, or a size, which unlike a limit does not stop at the end of the text.
static const struct {
    const char *name, *types, *arguments;
    int64_t (*compute)(const Known *known);
    bool gives_pointer;
} functions[] = {
    {"strlen", "ll", "t", length, false},           {"strnlen", "lll", "tl", length, false},
    {"strcmp", "ill", "tt", order, false},          {"strncmp", "illl", "ttl", order, false},
    {"memcmp", "illl", "tts", order, false},        {"bcmp", "illl", "tts", order, false},
    {"strspn", "lll", "tt", span_within, false},    {"strcspn", "lll", "tt", span_without, false},
    {"strchr", "lli", "tc", first_character, true}, {"memchr", "llil", "tcs", first_character, true},
    {"strrchr", "lli", "tc", last_character, true}, {"strstr", "lll", "tt", substring, true},
    {"strpbrk", "lll", "tt", first_of_set, true},
};

static bool find_arguments(Function *fn, const Inst *call, const char *roles, Known *known) {
    for (uint32_t i = 0; roles[i]; i++) {
        const Inst *value = arg(call, i + 1);
        const char **text = i ? &known->second : &known->first;
        if (roles[i] == 't' ? !(*text = constant_string(fn, value)) : value->op != OP_CONST) return false;
        if (roles[i] == 'c') known->character = (unsigned char)value->integer;
        if (roles[i] == 'l' || roles[i] == 's') known->limit = unsigned_value(value);
    }
    // What follows the end of a text matters to a size, unless two texts have differed before it.
    return !strchr(roles, 's') || known->limit <= strlen(known->first) + 1 ||
           (known->second && strcmp(known->first, known->second) != 0);
}

Inst *fold_string_function(Builder *builder, Inst *call) {
    Function *fn = builder->fn;
    if (call->arg_count < 2 || arg(call, 1)->op != OP_GLOBAL) return NULL;
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        Known known = {.limit = UINT64_MAX};
        if (strcmp(functions[i].name, direct_callee(call)->name->text) != 0 || !has_types(call, functions[i].types) ||
            !find_arguments(fn, call, functions[i].arguments, &known))
            continue;
        int64_t result = functions[i].compute(&known);
        if (!functions[i].gives_pointer) return int_constant(fn, call->type, result);
        return result == NOT_FOUND ? int_constant(fn, IR_I64, 0)
                                   : global_address(fn, arg(call, 1)->symbol, arg(call, 1)->offset + result);
    }
    return NULL;
}
