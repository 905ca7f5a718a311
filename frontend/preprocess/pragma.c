// The pragmas that are about files and macros, from `#pragma` or from `_Pragma("...")`. They act even under -E, which
// does not print them. Any other pragma becomes one token, for the parser.
#include "frontend/literal.h"
#include "frontend/preprocess/preprocessor.h"

// Each of these functions gets the tokens after the pragma's name. They end with TOKEN_NEWLINE.

static void include_once(Preprocessor *pp, const Token *operands) {
    expect_end_of_line(pp, operands);
    map_put(pp->arena, &pp->included_once, vec_last(pp->files).inclusion->file->identity, true);
}

static void become_system_header(Preprocessor *pp, const Token *operands) {
    expect_end_of_line(pp, operands);
    if (pp->files.count == 1) return;
    Inclusion *inclusion = vec_last(pp->files).inclusion;
    inclusion->is_system = true;
    if (inclusion->marks.count) vec_last(inclusion->marks).is_system = true; // after a #line, its mark decides
}

// The text of `"text"` or `("text")`; null after an error.
static const Name *string_operand(Preprocessor *pp, const Token *operands) {
    const Token *string = operands + (operands->kind == '(');
    if (string->kind != TOKEN_STRING) {
        report_error(pp->diagnostics, operands[-1].at, "'#pragma %s' needs a string literal", operands[-1].name->text);
        return NULL;
    }
    ByteVec text = {0};
    read_string(pp->diagnostics, string, ENCODING_PLAIN, pp->arena, &text);
    return intern((const char *)text.items, text.count);
}

static void push_macro(Preprocessor *pp, const Token *operands) {
    const Name *name = string_operand(pp, operands);
    if (!name) return;
    Macro *macro = find_macro(pp, name);
    vec_push(pp->arena, &pp->pushed_macros,
             macro ? macro : arena_copy(pp->arena, &(Macro){.name = name}, sizeof(Macro)));
}

static void pop_macro(Preprocessor *pp, const Token *operands) {
    const Name *name = string_operand(pp, operands);
    if (!name) return;
    for (uint32_t i = pp->pushed_macros.count; i-- > 0;) {
        Macro **saved = &pp->pushed_macros.items[i];
        if ((*saved)->name != name) continue;
        (*saved)->is_expanding = false;
        set_macro(pp, name, (*saved)->at || (*saved)->builtin ? *saved : NULL);
        memmove((void *)saved, (void *)(saved + 1), (--pp->pushed_macros.count - i) * sizeof(Macro *));
        return;
    }
}

// A macro that was defined earlier may still expand to a poisoned name, so only what the lexer reads is checked.
static void poison(Preprocessor *pp, const Token *operands) {
    for (const Token *token = operands; token->kind != TOKEN_NEWLINE; token++) {
        if (token->kind != TOKEN_NAME) {
            report_error(pp->diagnostics, token->at, "'#pragma GCC poison' takes names, and not '%s'",
                         token_text(token));
            return;
        }
        if (find_macro(pp, token->name))
            report_warning(pp->diagnostics, WARN_PRAGMAS, token->at, "poisoning the macro '%s'", token->name->text);
        set_macro(pp, token->name, NULL);
        map_put(pp->arena, &pp->poisoned, token->name->id, token->at);
    }
}

void refuse_if_poisoned(Preprocessor *pp, const Token *token) {
    Location poisoned_at = token->kind == TOKEN_NAME ? (Location)map_get(&pp->poisoned, token->name->id) : 0;
    if (!poisoned_at) return;
    report_error(pp->diagnostics, token->at, "'%s' is poisoned", token->name->text);
    report_note(pp->diagnostics, poisoned_at, "by this pragma");
}

static void check_dependency(Preprocessor *pp, const Token *operands) {
    Token token = begin_expanded_line(pp, operands, 0);
    HeaderName name;
    if (read_header_name(pp, &token, &name) &&
        require_header(pp, name, operands->at)->modified > vec_last(pp->files).inclusion->file->modified)
        report_warning(pp->diagnostics, WARN_PRAGMAS, operands->at, "this file is older than '%s'", name.text);
    while (token.kind != TOKEN_END_OF_LIST) next_unexpanded(pp, &token);
}

static void give_warning(Preprocessor *pp, const Token *operands) {
    const Name *text = string_operand(pp, operands);
    if (text) report_warning(pp->diagnostics, WARN_PRAGMAS, operands->at, "#pragma GCC warning \"%s\"", text->text);
}

static void give_error(Preprocessor *pp, const Token *operands) {
    const Name *text = string_operand(pp, operands);
    if (text) report_error(pp->diagnostics, operands->at, "#pragma GCC error \"%s\"", text->text);
}

static const struct {
    bool is_gccs; // the name follows the word GCC
    const char *name;
    void (*obey)(Preprocessor *pp, const Token *operands);
} pragmas[] = {
    {false, "once", include_once},   {false, "push_macro", push_macro},
    {false, "pop_macro", pop_macro}, {true, "system_header", become_system_header},
    {true, "poison", poison},        {true, "dependency", check_dependency},
    {true, "warning", give_warning}, {true, "error", give_error},
};

static bool is_word(const Token *token, const char *word) {
    return token->kind == TOKEN_NAME && strcmp(token->name->text, word) == 0;
}

bool obey_pragma(Preprocessor *pp, TokenVec line, Token *token) {
    bool is_gccs = is_word(line.items, "GCC");
    const Token *name = line.items + is_gccs;
    for (size_t i = 0; i < COUNT_OF(pragmas); i++) {
        if (pragmas[i].is_gccs != is_gccs || !is_word(name, pragmas[i].name)) continue;
        pragmas[i].obey(pp, name + 1);
        return false;
    }
    *token = (Token){spell_tokens(pp, line.items, line.count - 1, false), token->at, TOKEN_PRAGMA, token->flags};
    return true;
}

// C17 6.10.9: the quotes go, \" and \\ lose their backslashes, and what is left is read as a line.
bool obey_pragma_operator(Preprocessor *pp, const Token *string, Token *token) {
    static const char ending[] = "\n*/\n"; // the lexer could not say where an unclosed comment is, so it finds none
    Arena scratch = {0};
    char *text = arena_alloc(&scratch, string->name->length + sizeof ending + TEXT_PADDING), *end = text;
    for (const char *next = strchr(string->name->text, '"') + 1; next[1]; next++) {
        next += next[0] == '\\' && (next[1] == '"' || next[1] == '\\') && next[2];
        *end++ = *next;
    }
    end = stpcpy(end, ending);
    Lexer *lexer = lexer_open(&scratch, pp->diagnostics, &pp->dialect, text, (size_t)(end - text), 0);
    lexer->in_directive = true;
    TokenVec line = {0};
    for (Token next = {0}; next.kind != TOKEN_NEWLINE;) {
        lexer_next(lexer, &next);
        next.at = token->at;
        vec_push(&scratch, &line, next);
    }
    if (lexer_cursor(lexer) == end) report_error(pp->diagnostics, token->at, "unterminated comment in '_Pragma'");
    bool gives_token = obey_pragma(pp, line, token);
    arena_release(&scratch);
    return gives_token;
}
