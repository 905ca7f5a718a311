// Syntax errors. Bison says which tokens could have come next, and the message names the likeliest. Then the rest of
// the declaration or statement is skipped, brace for brace, and the names in it are excused from being undeclared.
#include "frontend/parse/parser.h"

// Just after the previous token, which is where something is missing.
static Location end_of_previous(const Parser *parser) {
    const Token *token = &parser->previous;
    if (!token->at) return parser->current.at;
    if (is_in_macro(token->at)) return root_location(parser->pp->sources, token->at);
    Place place = sources_place(parser->pp->sources, token->at);
    return MIN(token->at + token_spelling(token)->length, place.inclusion->base + place.inclusion->file->size - 1);
}

// A syntax error on the line of another error is most likely its consequence.
static bool follows_an_error(const Parser *parser) {
    Location last = parser->checker->diagnostics->last_error;
    if (!last || parser->current.kind == TOKEN_END) return false;
    Place before = sources_place(parser->pp->sources, last),
          here = sources_place(parser->pp->sources, parser->current.at);
    return before.inclusion == here.inclusion && before.line == here.line;
}

static void report_expected(Parser *parser, const char *what, Location at) {
    const Token *token = &parser->current;
    if (follows_an_error(parser)) return;
    const Name *keyword = NULL; // of C23, taken for an undeclared name
    for_each(name, parser->recent_names)
        if (lists_word(C23_KEYWORDS, *name)) keyword = *name;
    if (token->kind == TOKEN_CHARACTER && parser->previous.kind == TOKEN_NUMBER && !(token->flags & AFTER_SPACE))
        error_at(parser->checker, token->at, "a digit separator needs -std=c23");
    else if (keyword)
        error_at(parser->checker, parser->previous.at, "'%s' is a keyword only under -std=c23", keyword->text);
    else if (token->kind == TOKEN_END)
        error_at(parser->checker, end_of_previous(parser), "expected %s at the end of the input", what);
    else
        error_at(parser->checker, at, "expected %s before '%.40s'", what, token_text(token));
}

void report_missing_semicolon(Parser *parser) {
    const Token *token = &parser->current;
    if (token->kind == '=' && !parser->brace_depth)
        error_at(parser->checker, token->at, "a statement is allowed only inside a function");
    else
        report_expected(parser, "';'", end_of_previous(parser));
    parser->lacks_semicolon = token->kind != '{' && token->flags & STARTS_LINE;
}

// Only for a semicolon that touches the parenthesis, as in `if (x);`. Any other may be what is left of an empty macro.
void warn_of_empty_body(Parser *parser) {
    Location after = parser->current.at + 1;
    if (!is_in_macro(after) && is_next(parser, ';') && parser->ahead[parser->ahead_count - 1].at == after)
        warn_at(parser->checker, WARN_EMPTY_BODY, after, "this ';' gives the 'if' an empty body");
}

void report_stray_body(Parser *parser, const Specifiers *declaration) {
    parser->lacks_brace = !declaration->entity;
    if (declaration->entity)
        report_missing_semicolon(parser);
    else
        error_at(parser->checker, parser->current.at,
                 "nested functions are not supported; is a '}' missing before this function?");
}

void report_syntax_error(Parser *parser, const bool *is_expected) {
    static const struct {
        int kind;
        const char *words;
    } likeliest[] = {{TOKEN_RETURN, "a statement"},
                     {TOKEN_STATIC_ASSERT, "a declaration"},
                     {TOKEN_NUMBER, "an expression"},
                     {TOKEN_NAME, "a name"},
                     {')', "')'"},
                     {']', "']'"},
                     {';', "';'"},
                     {':', "':'"},
                     {'}', "'}'"},
                     {TOKEN_WHILE, "'while'"},
                     {TOKEN_TYPE_KEYWORD, "a type"},
                     {TOKEN_STRING, "a string"},
                     {'(', "'('"},
                     {'{', "'{'"},
                     {'=', "'='"},
                     {',', "','"}};
    size_t choice = 0;
    while (choice + 1 < COUNT_OF(likeliest) && !is_expected[likeliest[choice].kind]) choice++;
    int wanted = likeliest[choice].kind;
    const Token *token = &parser->current;
    if (token->kind == TOKEN_END && parser->brace_depth && (wanted == TOKEN_RETURN || wanted == TOKEN_STATIC_ASSERT)) {
        if (!parser->lacks_brace) report_expected(parser, "'}'", token->at);
    } else if (token->kind == TOKEN_ELSE && wanted == TOKEN_RETURN) {
        error_at(parser->checker, token->at, "'else' without a previous 'if'");
    } else if (token->kind == '}' && (int32_t)parser->brace_depth < 0) {
        error_at(parser->checker, token->at, "'}' without a matching '{'");
    } else if (wanted == ';' && (token->flags & STARTS_LINE || token->kind == '}')) {
        report_missing_semicolon(parser);
    } else {
        report_expected(parser, wanted == '}' ? "',' or '}'" : likeliest[choice].words, token->at);
    }
}

// Whether the current token ends the construct that is being skipped.
static bool ends_item(Parser *parser, uint32_t brace_depth) {
    if (parser->brace_depth != brace_depth) return false;
    bool continues = is_next(parser, TOKEN_ELSE);
    bool ends_line = parser->ahead[parser->ahead_count - 1].flags & STARTS_LINE;
    if (parser->current.kind == ';') return !continues && (parser->open_parentheses <= 0 || ends_line);
    return parser->current.kind == '}' && !continues && (ends_line || is_next(parser, '}'));
}

bool recover(Parser *parser, Scope *scope, uint32_t brace_depth) {
    Checker *checker = parser->checker;
    return_to_scope(checker, scope);
    checker->diagnostics->is_in_extension = parser->is_in_enum_head = false;
    bool is_stuck = parser->last_syntax_error == parser->current.at;
    parser->last_syntax_error = parser->current.at;
    if (parser->lacks_semicolon && !is_stuck && parser->brace_depth == brace_depth) {
        give_back_token(parser);
        parser->current.kind = ';';
    } else {
        for (; !ends_item(parser, brace_depth); take_token(parser)) {
            if (parser->current.kind == TOKEN_END) return false;
            if (parser->current.kind == TOKEN_NAME) name_info(checker, parser->current.name)->is_excused = true;
            if ((int32_t)parser->brace_depth >= (int32_t)brace_depth) continue;
            // This brace closes the enclosing block, or else nothing.
            if (brace_depth) give_back_token(parser);
            break;
        }
    }
    for_each(name, parser->recent_names) name_info(checker, *name)->is_excused = true;
    parser->recent_names.count = 0;
    parser->lacks_semicolon = false;
    parser->brace_depth = brace_depth;
    parser->open_parentheses = 0;
    return !parser->attribute_depth && parser->current.kind != TOKEN_END;
}

void *grow_stack(Parser *parser, const void *items, size_t used_bytes, size_t capacity, size_t item_size) {
    if (capacity / 2 > MAX_PARSER_STACK)
        report_limit(parser->checker->diagnostics, parser->current.at, "the nesting of brackets and operators",
                     MAX_PARSER_STACK);
    return memcpy(arena_take(parser->checker->arena, capacity * item_size), items, used_bytes);
}
