// Macros whose value is computed at each use, and the operators that look like macros: _Pragma and __has_include.
//
// They have no body. The token that names one is overwritten with its value, so that `__LINE__` becomes `12`.
// An operator first reads its operand: the four tokens of `__has_builtin(__builtin_trap)` become `1`.
#include "frontend/check/known_names.h"
#include "frontend/preprocess/preprocessor.h"
#include "support/file.h"

#include <stdlib.h>
#include <time.h>

#define BUILTIN_MACROS(X)                     \
    X(FILE, "__FILE__")                       \
    X(FILE_NAME, "__FILE_NAME__")             \
    X(BASE_FILE, "__BASE_FILE__")             \
    X(LINE, "__LINE__")                       \
    X(DATE, "__DATE__")                       \
    X(TIME, "__TIME__")                       \
    X(TIMESTAMP, "__TIMESTAMP__")             \
    X(COUNTER, "__COUNTER__")                 \
    X(INCLUDE_LEVEL, "__INCLUDE_LEVEL__")     \
    X(PRAGMA, "_Pragma")                      \
    X(HAS_INCLUDE, "__has_include")           \
    X(HAS_INCLUDE_NEXT, "__has_include_next") \
    X(HAS_ATTRIBUTE, "__has_attribute")       \
    X(HAS_C_ATTRIBUTE, "__has_c_attribute")   \
    X(HAS_EMBED, "__has_embed")               \
    X(HAS_BUILTIN, "__has_builtin")

typedef enum {
    MACRO_ORDINARY,
#define X(name, spelling) MACRO_##name,
    BUILTIN_MACROS(X)
#undef X
} BuiltinMacro;

void define_builtin_macros(Preprocessor *pp) {
    static const char *const spellings[] = {
#define X(name, spelling) [MACRO_##name] = spelling,
        BUILTIN_MACROS(X)
#undef X
    };
    for (uint8_t builtin = MACRO_ORDINARY + 1; builtin < COUNT_OF(spellings); builtin++) {
        Macro *macro = arena_new(pp->arena, Macro);
        *macro = (Macro){.name = intern_string(spellings[builtin]), .builtin = builtin};
        set_macro(pp, macro->name, macro);
    }
}

const Name *quote_text(const char *text) {
    Arena arena = {0};
    char *quoted = arena_take(&arena, 2 * strlen(text) + 2), *end = quoted;
    *end++ = '"';
    for (; *text; text++) {
        if (*text == '"' || *text == '\\' || *text == '\n') *end++ = '\\';
        *end++ = (char)(*text == '\n' ? 'n' : *text);
    }
    *end++ = '"';
    const Name *name = intern(quoted, (size_t)(end - quoted));
    arena_release(&arena);
    return name;
}

static bool give_string(Token *token, const char *text) {
    token->kind = TOKEN_STRING;
    token->name = quote_text(text);
    return true;
}

static bool give_number(Token *token, uint32_t value) {
    char text[sizeof "4294967295"];
    token->kind = TOKEN_NUMBER;
    token->name = intern(text, (size_t)snprintf(text, sizeof text, "%u", value));
    return true;
}

// SOURCE_DATE_EPOCH fixes the time, for builds that must be reproducible.
static bool give_time(Preprocessor *pp, Token *token, time_t now, const char *format) {
    static const time_t end_of_year_9999 = 253402300799;
    const char *epoch = getenv("SOURCE_DATE_EPOCH");
    char *end = NULL;
    if (epoch) now = (time_t)strtoll(epoch, &end, 10);
    if (epoch && (end == epoch || *end || now < 0 || now > end_of_year_9999))
        report_fatal(pp->diagnostics, token->at, "SOURCE_DATE_EPOCH must be a number of seconds, and not '%s'", epoch);
    struct tm parts = {0};
    char text[64] = "";
    if ((epoch ? gmtime_r : localtime_r)(&now, &parts)) strftime(text, sizeof text, format, &parts);
    return give_string(token, text);
}

// Reads a token of the operator's parenthesized operand. One of the wrong kind is reported and left to be read again.
static bool expect(Preprocessor *pp, const Token *name, Token *token, int kind, const char *what) {
    next_token(pp, token);
    if (token->kind == kind) return true;
    report_error(pp->diagnostics, name->at, "expected %s in '%s'", what, name->name->text);
    vec_push(pp->arena, &pp->pending, *token);
    return false;
}

// The operand of __has_attribute or __has_builtin. A macro is expanded unless its own name is the answer, since
// programs define `noreturn` and `packed`. An attribute may be written `gnu::packed`, and for __has_c_attribute it
// must be, unless the standard has it.
static uint32_t test_name(Preprocessor *pp, const Token *name, BuiltinMacro builtin) {
    bool (*is_known)(const Name *) = builtin == MACRO_HAS_BUILTIN ? is_known_builtin : is_known_attribute;
    Token operand, mark;
    if (!expect(pp, name, &mark, '(', "'('")) return false;
    next_unexpanded(pp, &operand);
    if (operand.kind == TOKEN_NAME && is_known(operand.name)) operand.flags |= NEVER_EXPAND;
    vec_push(pp->arena, &pp->pending, operand);
    if (!expect(pp, name, &operand, TOKEN_NAME, "a name")) return false;
    next_token(pp, &mark);
    bool is_ours = builtin != MACRO_HAS_C_ATTRIBUTE;
    uint32_t date = builtin == MACRO_HAS_BUILTIN || mark.kind == ':' ? 0 : date_of_attribute(operand.name);
    if (mark.kind == ':') {
        is_ours = !strcmp(operand.name->text, "gnu") || !strcmp(operand.name->text, "__gnu__");
        if (!expect(pp, name, &mark, ':', "'::'") || !expect(pp, name, &operand, TOKEN_NAME, "a name")) return false;
    } else {
        vec_push(pp->arena, &pp->pending, mark);
    }
    return !expect(pp, name, &mark, ')', "')'") ? 0 : date && !is_ours ? date : is_ours && is_known(operand.name);
}

static uint32_t test_file(Preprocessor *pp, const Token *name, BuiltinMacro builtin) {
    Token token;
    HeaderName header;
    if (!expect(pp, name, &token, '(', "'('")) return 0;
    next_token(pp, &token);
    bool is_named = read_header_name(pp, &token, &header);
    if (is_named) next_token(pp, &token);
    uint32_t answer = !is_named                    ? 0
                      : builtin == MACRO_HAS_EMBED ? test_resource(pp, header, &token)
                                                   : has_header(pp, header, builtin == MACRO_HAS_INCLUDE_NEXT);
    vec_push(pp->arena, &pp->pending, token);
    return is_named && expect(pp, name, &token, ')', "')'") ? answer : 0;
}

static bool apply_pragma_operator(Preprocessor *pp, Token *token) {
    Token string, mark;
    return expect(pp, token, &mark, '(', "'('") && expect(pp, token, &string, TOKEN_STRING, "a string literal") &&
           expect(pp, token, &mark, ')', "')'") && obey_pragma_operator(pp, &string, token);
}

static bool apply_operator(Preprocessor *pp, BuiltinMacro builtin, Token *token) {
    if (builtin == MACRO_PRAGMA) return apply_pragma_operator(pp, token);
    bool is_about_file =
        builtin == MACRO_HAS_INCLUDE || builtin == MACRO_HAS_INCLUDE_NEXT || builtin == MACRO_HAS_EMBED;
    return give_number(token, (is_about_file ? test_file : test_name)(pp, token, builtin));
}

bool expand_builtin_macro(Preprocessor *pp, const Macro *macro, Token *token) {
    switch (macro->builtin) {
    case MACRO_FILE:
        return give_string(
            token, map_prefix(pp->arena, pp->options->prefix_maps, sources_place(pp->sources, token->at).path->text));
    case MACRO_FILE_NAME: return give_string(token, basename(sources_place(pp->sources, token->at).path->text));
    case MACRO_BASE_FILE:
        return give_string(token, map_prefix(pp->arena, pp->options->prefix_maps, pp->main_path->text));
    case MACRO_LINE: return give_number(token, sources_place(pp->sources, token->at).line);
    case MACRO_DATE: return give_time(pp, token, time(NULL), "%b %e %Y");
    case MACRO_TIME: return give_time(pp, token, time(NULL), "%T");
    case MACRO_TIMESTAMP: return give_time(pp, token, vec_last(pp->files).inclusion->file->modified, "%a %b %e %T %Y");
    case MACRO_COUNTER: return give_number(token, pp->counter++);
    case MACRO_INCLUDE_LEVEL: return give_number(token, pp->files.count - 1);
    default: break;
    }
    // In a macro's argument a pragma waits, to act where the argument is put, and as often.
    if (macro->builtin == MACRO_PRAGMA && pp->nesting) return true;
    if (++pp->nesting > MAX_MACRO_NESTING)
        report_limit(pp->diagnostics, token->at, "the nesting of macro calls", MAX_MACRO_NESTING);
    bool gives_token = apply_operator(pp, macro->builtin, token);
    pp->nesting--;
    return gives_token;
}
