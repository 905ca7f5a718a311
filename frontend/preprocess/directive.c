// Directives. Each is read whole into `line` and then obeyed. A group that a condition rejects is never turned into
// tokens: the lexer hops from one `#` line to the next, and only the directive's name is looked at.
//
// A file that is wholly inside `#ifndef NAME` has NAME recorded as its guard, so that a second #include costs nothing.
#include "frontend/literal.h"
#include "frontend/preprocess/preprocessor.h"

#include <stdlib.h>

#define DIRECTIVES(X)               \
    X(DEFINE, "define")             \
    X(IF, "if")                     \
    X(IFDEF, "ifdef")               \
    X(IFNDEF, "ifndef")             \
    X(ENDIF, "endif")               \
    X(ELSE, "else")                 \
    X(ELIF, "elif")                 \
    X(ELIFDEF, "elifdef")           \
    X(ELIFNDEF, "elifndef")         \
    X(UNDEF, "undef")               \
    X(INCLUDE, "include")           \
    X(INCLUDE_NEXT, "include_next") \
    X(LINE, "line")                 \
    X(ERROR, "error")               \
    X(WARNING, "warning")           \
    X(PRAGMA, "pragma")             \
    X(SCCS, "sccs")                 \
    X(IDENT, "ident")

typedef enum {
#define X(name, spelling) DIRECTIVE_##name,
    DIRECTIVES(X)
#undef X
        DIRECTIVE_UNKNOWN
} Directive;

static const char *const directive_names[] = {
#define X(name, spelling) spelling,
    DIRECTIVES(X)
#undef X
};

static Directive read_directive_name(Preprocessor *pp, Token *name) {
    pp->lexer->in_directive = true;
    lexer_next(pp->lexer, name);
    if (name->kind != TOKEN_NAME) return DIRECTIVE_UNKNOWN;
    const char *text = name->name->text;
    Directive directive = 0;
    while (directive < DIRECTIVE_UNKNOWN &&
           (directive_names[directive][0] != text[0] || strcmp(directive_names[directive], text) != 0))
        directive++;
    return directive;
}

// Appends the rest of the line to `line`, and returns the number of tokens before the newline.
static uint32_t read_unchecked_line(Preprocessor *pp) {
    do {
        vec_reserve(pp->arena, &pp->line, 1);
        lexer_next(pp->lexer, &pp->line.items[pp->line.count++]);
    } while (vec_last(pp->line).kind != TOKEN_NEWLINE);
    return pp->line.count - 1;
}

// The same for a directive in which names mean macros or code.
static uint32_t read_line(Preprocessor *pp) {
    uint32_t count = read_unchecked_line(pp);
    for (uint32_t i = 0; i < count && pp->poisoned.count; i++) refuse_if_poisoned(pp, &pp->line.items[i]);
    return count;
}

void expect_end_of_line(Preprocessor *pp, const Token *token) {
    if (token->kind != TOKEN_NEWLINE && token->kind != TOKEN_END_OF_LIST)
        report_warning(pp->diagnostics, WARN_EXTRA_TOKENS, token->at, "extra tokens at the end of the directive");
}

static void finish_expanded_line(Preprocessor *pp, Token *token) {
    expect_end_of_line(pp, token);
    while (token->kind != TOKEN_END_OF_LIST) next_token(pp, token);
}

static bool test_condition(Preprocessor *pp, Directive directive) {
    pp->line.count = 0;
    uint32_t count = read_line(pp);
    const Token *tokens = pp->line.items;
    if (directive == DIRECTIVE_ELSE) {
        expect_end_of_line(pp, tokens);
        return true;
    }
    if (directive == DIRECTIVE_IF || directive == DIRECTIVE_ELIF) return evaluate_condition(pp, tokens, count);
    if (!expect_macro_name(pp, tokens)) return false;
    expect_end_of_line(pp, tokens + 1);
    return (find_macro(pp, tokens->name) != NULL) == (directive == DIRECTIVE_IFDEF || directive == DIRECTIVE_ELIFDEF);
}

// The macro in `#ifndef NAME`, `#if !defined NAME` or `#if !defined(NAME)`, or null.
static const Name *guard_of_line(const Preprocessor *pp, Directive directive) {
    const Token *tokens = pp->line.items;
    uint32_t count = pp->line.count - 1;
    if (directive == DIRECTIVE_IFNDEF) return count == 1 ? tokens[0].name : NULL;
    if (directive != DIRECTIVE_IF || count < 3 || tokens[0].kind != '!' || tokens[1].name != pp->defined_name)
        return NULL;
    return count == 3 ? tokens[2].name : count == 5 && tokens[2].kind == '(' ? tokens[3].name : NULL;
}

static void end_condition(Preprocessor *pp) {
    OpenFile *file = &vec_last(pp->files);
    pp->line.count = 0;
    read_line(pp);
    expect_end_of_line(pp, pp->line.items);
    // If nothing follows, close_file finds the file not started, and keeps the guard.
    if (--pp->conditions.count == file->first_condition) file->is_started = !file->guard;
}

// Obeys #elif, #else or #endif, and says whether the text after it is active.
static bool continue_condition(Preprocessor *pp, Directive directive, const Token *name) {
    OpenFile *file = &vec_last(pp->files);
    if (pp->conditions.count == file->first_condition) {
        report_error(pp->diagnostics, name->at, "#%s without #if", name->name->text);
        lexer_skip_line(pp->lexer);
        return true;
    }
    if (directive == DIRECTIVE_ENDIF) {
        end_condition(pp);
        return true;
    }
    Condition *condition = &vec_last(pp->conditions);
    if (pp->conditions.count == file->first_condition + 1) file->guard = NULL;
    if (condition->has_else) report_error(pp->diagnostics, name->at, "#%s after #else", name->name->text);
    condition->has_else |= directive == DIRECTIVE_ELSE;
    if (!condition->was_taken) return condition->was_taken = test_condition(pp, directive);
    lexer_skip_line(pp->lexer);
    return false;
}

static bool opens_condition(Directive directive) { return directive >= DIRECTIVE_IF && directive <= DIRECTIVE_IFNDEF; }
static bool ends_group(Directive directive) { return directive >= DIRECTIVE_ENDIF && directive <= DIRECTIVE_ELIFNDEF; }

static void skip_inactive_groups(Preprocessor *pp) {
    for (uint32_t depth = 0;;) {
        Token token;
        lexer_skip_to_directive(pp->lexer);
        lexer_next(pp->lexer, &token);
        if (token.kind == TOKEN_END) return;
        Directive directive = token.kind == '#' ? read_directive_name(pp, &token) : DIRECTIVE_UNKNOWN;
        if (depth == 0 && ends_group(directive)) {
            if (continue_condition(pp, directive, &token)) return;
            continue;
        }
        depth += opens_condition(directive);
        depth -= directive == DIRECTIVE_ENDIF;
        if (token.kind != TOKEN_NEWLINE) lexer_skip_line(pp->lexer);
    }
}

static void begin_condition(Preprocessor *pp, Directive directive, Location at, bool opens_file) {
    bool is_taken = test_condition(pp, directive);
    OpenFile *file = &vec_last(pp->files);
    if (pp->conditions.count == file->first_condition)
        file->guard = opens_file && !file->guard ? guard_of_line(pp, directive) : NULL;
    vec_push(pp->arena, &pp->conditions, (Condition){.at = at, .was_taken = is_taken});
    if (!is_taken) skip_inactive_groups(pp);
}

static void obey_include(Preprocessor *pp, bool is_next) {
    char *start = lexer_cursor(pp->lexer);
    start += strspn(start, " \t");
    char *end = start + strcspn(start, ">\n");
    bool is_literal = *start == '<' && *end == '>';
    if (is_literal) lexer_seek(pp->lexer, end + 1);
    uint32_t count = read_line(pp);
    Location at = pp->lexer->base + (Location)(start - pp->lexer->text);
    HeaderName name;
    if (is_literal) {
        name = (HeaderName){arena_string(pp->arena, start + 1, (size_t)(end - start - 1)), true};
        expect_end_of_line(pp, pp->line.items);
    } else {
        Token token;
        push_list(pp, pp->line.items, count, at);
        next_token(pp, &token);
        if (!read_header_name(pp, &token, &name)) longjmp(pp->diagnostics->stop, 1);
        next_token(pp, &token);
        finish_expanded_line(pp, &token);
    }
    include_header(pp, name, is_next, at);
}

// From the line after the directive on, places have this line number, path and standing.
static void mark_line(Preprocessor *pp, int64_t line, const Name *path, bool is_system) {
    Location newline = vec_last(pp->line).at;
    int64_t next_line = sources_place(pp->sources, newline).line_index + 2;
    vec_push(pp->arena, &vec_last(pp->files).inclusion->marks,
             (LineMark){newline + 1, line - next_line, path, is_system});
}

// `#line 12 "name"`, or the marker `# 12 "name" flags` that -E writes, in which the flag 3 means a system header.
static void obey_line(Preprocessor *pp, bool is_marker) {
    uint32_t count = read_line(pp);
    Token token;
    push_list(pp, pp->line.items, count, vec_last(pp->line).at);
    next_token(pp, &token);
    Place place = sources_place(pp->sources, token.at);
    const char *digits = token.kind == TOKEN_NUMBER ? token.name->text : "?";
    int64_t line = strtoll(digits, NULL, 10);
    if (digits[strspn(digits, "0123456789")] || line > INT32_MAX) {
        report_error(pp->diagnostics, token.at, "#line needs a line number from 1 to %d", INT32_MAX);
        line = place.line + 1;
    }
    if (token.kind != TOKEN_END_OF_LIST) next_token(pp, &token);
    if (token.kind == TOKEN_STRING && literal_encoding(&token) == ENCODING_PLAIN) {
        ByteVec path = {0};
        read_string(pp->diagnostics, &token, ENCODING_PLAIN, pp->arena, &path);
        place.path = intern((const char *)path.items, path.count);
        place.is_system &= !is_marker;
        for (next_token(pp, &token); is_marker && token.kind == TOKEN_NUMBER; next_token(pp, &token))
            place.is_system |= token.name->text[0] == '3';
    } else if (token.kind != TOKEN_END_OF_LIST) {
        report_error(pp->diagnostics, token.at, "the file name of #line must be a string literal");
    }
    finish_expanded_line(pp, &token);
    mark_line(pp, line, place.path, place.is_system);
}

static void refuse_directive(Preprocessor *pp, const Token *name) {
    Suggestion suggestion = {.typed = token_text(name)};
    for (size_t i = 0; i < COUNT_OF(directive_names); i++) suggest(&suggestion, directive_names[i]);
    report_error(pp->diagnostics, name->at, "unknown directive '#%s'%s", suggestion.typed, did_you_mean(&suggestion));
    lexer_skip_line(pp->lexer);
}

static const Name *read_line_as_text(Preprocessor *pp) {
    uint32_t count = read_unchecked_line(pp);
    return spell_tokens(pp, pp->line.items, count, false);
}

bool obey_directive(Preprocessor *pp, Token *token) {
    Token name;
    Directive directive = read_directive_name(pp, &name);
    OpenFile *file = &vec_last(pp->files);
    bool opens_file = !file->is_started;
    file->is_started = true;
    pp->line.count = 0;
    switch (directive) {
    case DIRECTIVE_DEFINE:
    case DIRECTIVE_UNDEF:
        read_line(pp);
        if (!pp->options->is_preprocessed)
            (directive == DIRECTIVE_DEFINE ? define_macro : undefine_macro)(pp, pp->line.items);
        break;
    case DIRECTIVE_IF:
    case DIRECTIVE_IFDEF:
    case DIRECTIVE_IFNDEF: begin_condition(pp, directive, name.at, opens_file); break;
    case DIRECTIVE_ENDIF:
    case DIRECTIVE_ELSE:
    case DIRECTIVE_ELIF:
    case DIRECTIVE_ELIFDEF:
    case DIRECTIVE_ELIFNDEF:
        if (!continue_condition(pp, directive, &name)) skip_inactive_groups(pp);
        break;
    case DIRECTIVE_INCLUDE:
    case DIRECTIVE_INCLUDE_NEXT: obey_include(pp, directive == DIRECTIVE_INCLUDE_NEXT); break;
    case DIRECTIVE_LINE: obey_line(pp, false); break;
    case DIRECTIVE_ERROR: report_error(pp->diagnostics, name.at, "#error %s", read_line_as_text(pp)->text); break;
    case DIRECTIVE_WARNING:
        report_warning(pp->diagnostics, WARN_CPP, name.at, "#warning %s", read_line_as_text(pp)->text);
        break;
    case DIRECTIVE_PRAGMA: read_unchecked_line(pp); return obey_pragma(pp, pp->line, token);
    case DIRECTIVE_SCCS:
    case DIRECTIVE_IDENT: lexer_skip_line(pp->lexer); break;
    case DIRECTIVE_UNKNOWN:
        if (name.kind == TOKEN_NUMBER) {
            vec_push(pp->arena, &pp->line, name);
            obey_line(pp, true);
        } else if (name.kind != TOKEN_NEWLINE) {
            refuse_directive(pp, &name);
        }
    }
    return false;
}
