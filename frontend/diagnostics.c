// A message names the place that the user wrote, shows that line with a caret, and then follows the macros inward:
//
//     In file included from main.c:1:
//     list.h:9:12: error: no member named 'nxet' in 'struct node'; did you mean 'next'?
//         9 |     return NEXT(node);
//           |            ^
//     list.h:3:23: note: in the expansion of macro 'NEXT'
#include "frontend/diagnostics.h"
#include "support/fatal.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const WarningInfo warning_table[WARNING_COUNT] = {
#define X(name, option, group) {option, GROUP_##group},
    WARNINGS(X)
#undef X
};

typedef enum { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

static const struct {
    const char *word, *colour;
} severities[] = {{"note", "\033[1;36m"}, {"warning", "\033[1;35m"}, {"error", "\033[1;31m"}};

enum { MAX_MESSAGE = 1024, SHOWN_COLUMNS = 160, SHOWN_MACROS = 6, SHOWN_INCLUDES = 10 };

void start_diagnostics(Diagnostics *diagnostics, Sources *sources) {
    const char *terminal = getenv("TERM"), *no_colour = getenv("NO_COLOR");
    diagnostics->sources = sources;
    diagnostics->most_errors = MAX_ERRORS;
    diagnostics->has_colour =
        !(no_colour && *no_colour) && !(terminal && !strcmp(terminal, "dumb")) && isatty(STDERR_FILENO);
}

static const char *colour(const Diagnostics *diagnostics, const char *code) {
    return diagnostics->has_colour ? code : "";
}

// Control characters from the source must not reach the terminal.
static void hide_control_characters(char *text) {
    for (; *text; text++)
        if (iscntrl((unsigned char)*text) && *text != '\t') *text = '?';
}

static void print_source_line(const Diagnostics *diagnostics, const Place *place) {
    uint32_t length, column = place->column - 1;
    const char *line = place_line(place, &length);
    uint32_t skipped = column >= SHOWN_COLUMNS ? MIN(column - SHOWN_COLUMNS / 2, length) : 0;
    char shown[SHOWN_COLUMNS + 1], indent[SHOWN_COLUMNS + 1], *end = indent;
    snprintf(shown, sizeof shown, "%.*s", (int)MIN(length - skipped, SHOWN_COLUMNS), line + skipped);
    hide_control_characters(shown);
    for (uint32_t i = 0; shown[i] && i < column - skipped; i++) {
        bool continues_utf8 = i > 0 && (shown[i - 1] & 0x80) && (shown[i] & 0xc0) == 0x80;
        if (!continues_utf8) *end++ = shown[i] == '\t' ? '\t' : ' ';
    }
    *end = '\0';
    fprintf(messages(), "%5u | %s\n      | %s%s^%s\n", place->line, shown, indent, colour(diagnostics, "\033[1;32m"),
            colour(diagnostics, "\033[0m"));
}

static void print_include_trail(Diagnostics *diagnostics, const Inclusion *inclusion) {
    if (inclusion == diagnostics->last_trail) return;
    diagnostics->last_trail = inclusion;
    for (unsigned depth = 0; inclusion->included_at && depth < SHOWN_INCLUDES; depth++) {
        Place place = sources_place(diagnostics->sources, inclusion->included_at);
        fprintf(messages(), "%s from %s:%u:\n", depth ? "                " : "In file included", place.path->text,
                place.line);
        inclusion = place.inclusion;
    }
}

static void print_message(Diagnostics *diagnostics, Severity severity, Location at, char *text) {
    Place place = {0};
    fputs(colour(diagnostics, "\033[0m"), messages());
    if (at) {
        place = sources_place(diagnostics->sources, at);
        if (severity != SEVERITY_NOTE) print_include_trail(diagnostics, place.inclusion);
        fprintf(messages(), "%s%s:%u:%u: ", colour(diagnostics, "\033[1m"), place.path->text, place.line, place.column);
    }
    hide_control_characters(text);
    fprintf(messages(), "%s%s%s:%s %s\n", at ? "" : "minicc: ", colour(diagnostics, severities[severity].colour),
            severities[severity].word, colour(diagnostics, "\033[0m"), text);
    if (at) print_source_line(diagnostics, &place);
}

static void print_macro_trail(Diagnostics *diagnostics, Location at, unsigned depth) {
    if (!is_in_macro(at) || depth == SHOWN_MACROS) return;
    const Expansion *expansion = expansion_at(diagnostics->sources, at);
    print_macro_trail(diagnostics, expansion->use, depth + 1);
    char text[MAX_MESSAGE];
    snprintf(text, sizeof text, "in the expansion of macro '%s'", expansion->macro->name->text);
    print_message(diagnostics, SEVERITY_NOTE, spelling_location(diagnostics->sources, at), text);
}

static void report(Diagnostics *diagnostics, Severity severity, Location at, const char *option, const char *format,
                   va_list arguments) {
    char message[MAX_MESSAGE], text[2 * MAX_MESSAGE];
    vsnprintf(message, sizeof message, format, arguments);
    snprintf(text, sizeof text, "%s%s%s%s", message, option ? " [-W" : "", option ? option : "", option ? "]" : "");
    if (severity == SEVERITY_ERROR && diagnostics->error_count++ == diagnostics->most_errors) {
        fprintf(messages(), "minicc: error: stopping at the limit of %u error%s\n", diagnostics->most_errors,
                diagnostics->most_errors > 1 ? "s" : "");
        longjmp(diagnostics->stop, 1);
    }
    print_message(diagnostics, severity, at, text);
    if (severity != SEVERITY_NOTE) print_macro_trail(diagnostics, at, 0);
}

#define REPORT(severity, option)                                      \
    do {                                                              \
        va_list arguments;                                            \
        va_start(arguments, format);                                  \
        report(diagnostics, severity, at, option, format, arguments); \
        va_end(arguments);                                            \
    } while (0)

void report_error(Diagnostics *diagnostics, Location at, const char *format, ...) {
    diagnostics->dropped_last = at && at == diagnostics->last_error;
    diagnostics->last_error = at;
    if (!diagnostics->dropped_last) REPORT(SEVERITY_ERROR, NULL);
}

// A system macro may be blamed on the user's arguments, but not on its own style.
static bool is_system_code(Sources *sources, Warning warning, Location at) {
    WarningGroup group = warning_table[warning].group;
    bool is_format = !strncmp(warning_table[warning].option, "format", strlen("format"));
    bool is_style = group != GROUP_CONSTRAINT && group != GROUP_ERROR && !is_format && warning != WARN_UNUSED_RESULT;
    return warning != WARN_CPP && at &&
           sources_place(sources, is_style ? spelling_location(sources, at) : at).is_system;
}

void report_warning(Diagnostics *diagnostics, Warning warning, Location at, const char *format, ...) {
    diagnostics->dropped_last = !is_warning_on(diagnostics, warning) || (at && at == diagnostics->last_error) ||
                                (diagnostics->is_in_extension && warning_table[warning].group == GROUP_PEDANTIC) ||
                                is_system_code(diagnostics->sources, warning, at);
    if (diagnostics->dropped_last) return;
    REPORT(is_warning_an_error(diagnostics, warning) ? SEVERITY_ERROR : SEVERITY_WARNING,
           warning_table[warning].option);
}

void report_shortcoming(Diagnostics *diagnostics, Location at, const char *format, ...) {
    if (!diagnostics->is_quiet && !(at && sources_place(diagnostics->sources, at).is_system))
        REPORT(SEVERITY_WARNING, NULL);
}

void report_note(Diagnostics *diagnostics, Location at, const char *format, ...) {
    if (!diagnostics->dropped_last && at) REPORT(SEVERITY_NOTE, NULL);
}

void report_fatal(Diagnostics *diagnostics, Location at, const char *format, ...) {
    REPORT(SEVERITY_ERROR, NULL);
    longjmp(diagnostics->stop, 1);
}

void report_limit(Diagnostics *diagnostics, Location at, const char *what, uint64_t limit) {
    report_fatal(diagnostics, at, "%s exceeds the limit of %" PRIu64, what, limit);
}
