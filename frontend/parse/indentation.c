// The warning about a statement that is indented as if the `if`, `else` or loop before it guarded it:
//
//     if (failed)
//         report();
//         exit(1);        <- runs in any case
#include "frontend/parse/parser.h"

// Null for one that is not written at the start of a line.
static const Token *first_of_line(const Token *token) {
    return !is_in_macro(token->at) && token->flags & STARTS_LINE &&
                   !strchr("{};", token->kind < UINT8_MAX ? token->kind : ' ')
               ? token
               : NULL;
}

static const Token *next_of(Parser *parser) {
    is_next(parser, TOKEN_END);
    return &parser->ahead[parser->ahead_count - 1];
}

void note_body(Parser *parser, Location guard) {
    Scope *scope = parser->checker->scope;
    if (!is_warning_on(parser->checker->diagnostics, WARN_MISLEADING_INDENTATION)) return;
    const Token *body = first_of_line(next_of(parser));
    scope->guard_at = guard;
    scope->body_at = body && !is_in_macro(guard) ? body->at : 0;
}

// The blanks at the start of the line.
static const char *indentation_at(Parser *parser, const Place *place) {
    const char *line = place_line(place, &(uint32_t){0});
    return arena_string(&parser->checker->scratch, line, strspn(line, " \t"));
}

void check_indentation(Parser *parser, bool has_lookahead) {
    Checker *checker = parser->checker;
    const Scope *scope = checker->scope;
    const Token *next = scope->body_at ? first_of_line(has_lookahead ? &parser->current : next_of(parser)) : NULL;
    if (!next || next->kind == TOKEN_ELSE || next->kind == TOKEN_WHILE || next->kind == TOKEN_PRAGMA) return;
    Sources *sources = parser->pp->sources;
    Place guard = sources_place(sources, scope->guard_at), body = sources_place(sources, scope->body_at),
          after = sources_place(sources, next->at);
    if (guard.inclusion != after.inclusion || body.inclusion != after.inclusion) return;
    const char *outer = indentation_at(parser, &guard), *inner = indentation_at(parser, &body);
    const char *text = after.inclusion->file->text + (scope->guard_at - after.inclusion->base);
    bool is_deeper = strlen(inner) > strlen(outer) && !strncmp(inner, outer, strlen(outer));
    if (is_deeper && body.column == after.column && !strcmp(inner, indentation_at(parser, &after)) &&
        !memchr(text, '#', next->at - scope->guard_at))
        warn_at(checker, WARN_MISLEADING_INDENTATION, next->at,
                "this statement is indented as if line %u guarded it; are braces missing?", guard.line);
}
