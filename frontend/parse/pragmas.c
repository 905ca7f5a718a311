// The pragmas that concern the compiler proper. One that gcc defines is obeyed, is a hint or is refused; any other is
// ignored, as the standard says.
#include "frontend/parse/parser.h"

#include <ctype.h>
#include <stdlib.h>

enum { LARGEST_PACKING = 16 };

// A pragma, and the words after its name, without their punctuation.
typedef struct {
    const char *text;
    StringVec words;
    Location at;
} Pragma;

// An empty text past the last word.
static const char *word_at(const Pragma *pragma, uint32_t index) {
    return index < pragma->words.count ? pragma->words.items[index] : "";
}

static bool is_word(const Pragma *pragma, uint32_t index, const char *word) {
    return !strcmp(word_at(pragma, index), word);
}

static void refuse(Parser *parser, const Pragma *pragma) {
    error_at(parser->checker, pragma->at, "'#pragma %s' is not supported", pragma->text);
}

static void refuse_unless_default(Parser *parser, const Pragma *pragma) {
    if (!lists_word(" default little-endian off reset OFF DEFAULT ", intern_string(word_at(pragma, 0))))
        refuse(parser, pragma);
}

// With a label, it also drops what was pushed after that label.
static void pop_packing(Parser *parser, const Name *label, Location at) {
    uint32_t count = parser->saved_packings.count;
    while (label && count && parser->saved_packings.items[count - 1].label != label) count--;
    if (count)
        parser->saved_packings.count = count;
    else
        warn_at(parser->checker, WARN_PRAGMAS, at, "'#pragma pack(pop)' has no matching push");
    if (parser->saved_packings.count) parser->packing = vec_pop(&parser->saved_packings).packing;
}

// pack(), pack(N), pack(push [, label] [, N]) and pack(pop [, label])
static void apply_pack(Parser *parser, const Pragma *pragma) {
    bool is_push = is_word(pragma, 0, "push"), is_pop = is_word(pragma, 0, "pop");
    uint32_t packing = pragma->words.count ? parser->packing : 0;
    const Name *label = NULL;
    for (uint32_t i = is_push || is_pop; i < pragma->words.count; i++) {
        const char *word = word_at(pragma, i);
        char *end;
        unsigned long value = strtoul(word, &end, 0);
        if (!is_pop && !*end && value <= LARGEST_PACKING && (!value || is_power_of_two(value)))
            packing = (uint32_t)value;
        else if ((is_push || is_pop) && !label && (isalpha((unsigned char)*word) || *word == '_'))
            label = intern_string(word);
        else
            error_at(parser->checker, pragma->at, "'#pragma pack' takes push, pop, 1, 2, 4, 8 or 16, not '%s'", word);
    }
    if (is_push) vec_push(parser->checker->arena, &parser->saved_packings, (SavedPacking){label, parser->packing});
    parser->packing = packing;
    if (is_pop) pop_packing(parser, label, pragma->at);
}

// `weak NAME` or `weak NAME = TARGET`
static void apply_weak(Parser *parser, const Pragma *pragma) {
    char *rest = strstr(arena_format(&parser->checker->scratch, "%s", pragma->text), "weak") + strlen("weak");
    const char *name = strtok_r(rest, " \t=", &rest), *target = strtok_r(rest, " \t=", &rest);
    if (!name || !target != !strchr(pragma->text, '=')) {
        refuse(parser, pragma);
        return;
    }
    name_info(parser->checker, intern_string(name))->is_weak = true;
    if (target)
        vec_push(parser->checker->arena, &parser->checker->weak_aliases,
                 (WeakAlias){intern_string(name), intern_string(target), pragma->at});
}

static void apply_diagnostic(Parser *parser, const Pragma *pragma) {
    Diagnostics *diagnostics = parser->checker->diagnostics;
    if (is_word(pragma, 0, "push")) vec_push(parser->checker->arena, &parser->saved_warnings, diagnostics->warnings);
    if (is_word(pragma, 0, "pop") && parser->saved_warnings.count)
        diagnostics->warnings = vec_pop(&parser->saved_warnings);
    if (lists_word(" ignored warning error ", intern_string(word_at(pragma, 0))))
        set_warning_by_pragma(diagnostics, word_at(pragma, 0), word_at(pragma, 1), pragma->at);
}

static void apply_visibility(Parser *parser, const Pragma *pragma) {
    Checker *checker = parser->checker;
    if (is_word(pragma, 0, "push"))
        vec_push(checker->arena, &checker->visibilities, visibility_flags(checker, word_at(pragma, 1), pragma->at));
    if (is_word(pragma, 0, "pop") && checker->visibilities.count) checker->visibilities.count--;
}

static void apply_optimize(Parser *parser, const Pragma *pragma) {
    Checker *checker = parser->checker;
    if (checker->function.entity)
        error_at(checker, pragma->at, "'#pragma GCC optimize' is not allowed inside a function");
    for_each(word, pragma->words)
        checker->options_by_pragma =
            follow_change(checker->options_by_pragma, read_optimizations(checker, *word, pragma->at));
}

static void apply_target(Parser *parser, const Pragma *pragma) {
    Checker *checker = parser->checker;
    for_each(word, pragma->words)
        checker->options_by_pragma =
            follow_change(checker->options_by_pragma, read_targets(checker, *word, pragma->at));
}

static void push_options(Parser *parser, const Pragma *pragma) {
    (void)pragma;
    vec_push(parser->checker->arena, &parser->saved_options, parser->checker->options_by_pragma);
}

static void pop_options(Parser *parser, const Pragma *pragma) {
    if (parser->saved_options.count)
        parser->checker->options_by_pragma = vec_pop(&parser->saved_options);
    else
        warn_at(parser->checker, WARN_PRAGMAS, pragma->at, "'#pragma GCC pop_options' has no matching push_options");
}

static void reset_options(Parser *parser, const Pragma *pragma) {
    (void)pragma;
    parser->checker->options_by_pragma = (OptionChange){0};
}

// Inside a function it holds for the whole of the rest, which is at least as long as C17 7.6.1 asks.
static void apply_fenv_access(Parser *parser, const Pragma *pragma) {
    Checker *checker = parser->checker;
    bool is_on = is_word(pragma, 0, "ON");
    if (!checker->function.entity) checker->accesses_fenv = is_on;
    if (checker->function.entity && is_on) checker->function.entity->options |= OPTION_USES_FENV;
    if (is_on) checker->withdrawn.liberties = ALL_LIBERTIES;
}

static void apply_fp_contract(Parser *parser, const Pragma *pragma) {
    if (is_word(pragma, 0, "OFF")) parser->checker->withdrawn.liberties |= MATH_CONTRACT;
}

// It is a hint, so a count that is not a plain number may go unheeded.
static void apply_unroll(Parser *parser, const Pragma *pragma) {
    const char *word = pragma->words.count == 1 ? pragma->words.items[0] : "";
    char *end = NULL;
    unsigned long count = strtoul(word, &end, 0);
    parser->checker->next_unroll = *word && !*end ? (uint8_t)MIN(MAX(count, 1), UINT8_MAX) : 0;
}

static void give_message(Parser *parser, const Pragma *pragma) {
    parser->checker->diagnostics->dropped_last = false;
    note_at(parser->checker, pragma->at, "#pragma %s", pragma->text);
}

// A null action marks a hint.
static const struct {
    const char *space, *name;
    void (*action)(Parser *parser, const Pragma *pragma);
} pragmas[] = {
    {"", "pack", apply_pack},
    {"", "weak", apply_weak},
    {"", "message", give_message},
    {"", "redefine_extname", refuse},
    {"", "scalar_storage_order", refuse_unless_default},
    {"", "ms_struct", refuse_unless_default},
    {"GCC", "diagnostic", apply_diagnostic},
    {"GCC", "visibility", apply_visibility},
    {"GCC", "optimize", apply_optimize},
    {"GCC", "target", apply_target},
    {"GCC", "push_options", push_options},
    {"GCC", "pop_options", pop_options},
    {"GCC", "reset_options", reset_options},
    {"GCC", "pch_preprocess", refuse},
    {"GCC", "ivdep", NULL},
    {"GCC", "unroll", apply_unroll},
    {"STDC", "FENV_ACCESS", apply_fenv_access},
    {"STDC", "FLOAT_CONST_DECIMAL64", refuse_unless_default},
    {"STDC", "FP_CONTRACT", apply_fp_contract},
    {"STDC", "CX_LIMITED_RANGE", NULL},
};

void apply_pragma(Parser *parser, const Token *token) {
    static const char punctuation[] = " \t(),\"";
    Arena *scratch = &parser->checker->scratch;
    Pragma pragma = {.text = token->name->text, .at = token->at};
    char *rest = arena_string(scratch, token->name->text, token->name->length);
    const char *space = "", *name = strtok_r(rest, punctuation, &rest);
    if (name && (!strcmp(name, "GCC") || !strcmp(name, "STDC"))) {
        space = name;
        name = strtok_r(rest, punctuation, &rest);
    }
    for (const char *word; (word = strtok_r(rest, punctuation, &rest));) vec_push(scratch, &pragma.words, word);
    for (size_t i = 0; name && i < COUNT_OF(pragmas); i++) {
        if (strcmp(pragmas[i].space, space) != 0 || strcmp(pragmas[i].name, name) != 0) continue;
        if (pragmas[i].action) pragmas[i].action(parser, &pragma);
        return;
    }
    warn_at(parser->checker, WARN_UNKNOWN_PRAGMAS, token->at, "'#pragma %s' is ignored", pragma.text);
}
