// Errors and warnings about C source, written to standard error.
#ifndef FRONTEND_DIAGNOSTICS_H
#define FRONTEND_DIAGNOSTICS_H

#include "frontend/limits.h"
#include "frontend/source.h"
#include "support/suggest.h"

#include <setjmp.h>

// Name, option and group. A CONSTRAINT breaks a rule of the standard that old code often breaks harmlessly, and is
// on by default. A PEDANTIC one is a common extension. -pedantic-errors makes errors of both.
// One in the group ERROR is almost surely a bug, and is an error unless it is turned off or down.
#define WARNINGS(X)                                                    \
    X(ATTRIBUTES, "attributes", DEFAULT)                               \
    X(ATTRIBUTE_WARNING, "attribute-warning", DEFAULT)                 \
    X(CPP, "cpp", DEFAULT)                                             \
    X(DEPRECATED, "deprecated-declarations", DEFAULT)                  \
    X(DIVISION_BY_ZERO, "div-by-zero", DEFAULT)                        \
    X(FORMAT, "format", DEFAULT)                                       \
    X(MULTICHAR, "multichar", DEFAULT)                                 \
    X(OVERFLOW, "overflow", DEFAULT)                                   \
    X(PARENTHESES, "parentheses", DEFAULT)                             \
    X(PRAGMAS, "pragmas", DEFAULT)                                     \
    X(RETURN_LOCAL_ADDRESS, "return-local-addr", DEFAULT)              \
    X(RETURN_TYPE, "return-type", DEFAULT)                             \
    X(SHIFT_COUNT, "shift-count-overflow", DEFAULT)                    \
    X(SIZEOF_ARRAY_ARGUMENT, "sizeof-array-argument", DEFAULT)         \
    X(UNINITIALIZED, "uninitialized", DEFAULT)                         \
    X(VISIBILITY, "visibility", DEFAULT)                               \
    X(DECLARATION, "declaration", CONSTRAINT)                          \
    X(DISCARDED_QUALIFIERS, "discarded-qualifiers", CONSTRAINT)        \
    X(ESCAPE, "escape-sequence", CONSTRAINT)                           \
    X(POINTER_INTEGER, "pointer-integer-compare", CONSTRAINT)          \
    X(EXTRA_TOKENS, "extra-tokens", CONSTRAINT)                        \
    X(IMPLICIT_FUNCTION, "implicit-function-declaration", CONSTRAINT)  \
    X(IMPLICIT_INT, "implicit-int", CONSTRAINT)                        \
    X(INCOMPATIBLE_POINTERS, "incompatible-pointer-types", CONSTRAINT) \
    X(MACRO_REDEFINED, "macro-redefined", CONSTRAINT)                  \
    X(EXCESS_INITIALIZERS, "excess-initializers", ERROR)               \
    X(INT_CONVERSION, "int-conversion", ERROR)                         \
    X(RETURN_MISMATCH, "return-mismatch", ERROR)                       \
    X(ADDRESS, "address", ALL)                                         \
    X(ARRAY_BOUNDS, "array-bounds", ALL)                               \
    X(EMPTY_BODY, "empty-body", ALL)                                   \
    X(POINTER_SIGN, "pointer-sign", ALL)                               \
    X(UNKNOWN_PRAGMAS, "unknown-pragmas", ALL)                         \
    X(UNUSED_FUNCTION, "unused-function", ALL)                         \
    X(UNUSED_LABEL, "unused-label", ALL)                               \
    X(UNUSED_VALUE, "unused-value", ALL)                               \
    X(UNUSED_VARIABLE, "unused-variable", ALL)                         \
    X(UNUSED_PARAMETER, "unused-parameter", EXTRA)                     \
    X(PEDANTIC, "pedantic", PEDANTIC)

typedef enum {
#define X(name, option, group) WARN_##name,
    WARNINGS(X)
#undef X
        WARNING_COUNT
} Warning;

// One bit for each Warning.
typedef struct {
    uint64_t enabled, as_error;
} WarningState;

// Which warnings are on, and what has been reported so far.
typedef struct {
    Sources *sources;
    WarningState warnings;
    uint32_t error_count;
    bool is_quiet, has_colour;
    bool dropped_last;           // the notes of a dropped message are dropped too
    Location last_error;         // one error for one token is enough
    const Inclusion *last_trail; // the chain of includes is shown once for each file
    jmp_buf stop;                // where a fatal error goes
} Diagnostics;

// Applies an option such as -w, -Wall, -Werror, -Wno-format or -pedantic. An unknown one is ignored.
void set_warning_option(Diagnostics *diagnostics, const char *option);
// Turns on the default warnings. It comes before any option.
void start_diagnostics(Diagnostics *diagnostics, Sources *sources);

// A location of 0 names no place. After MAX_ERRORS of them, the next is fatal.
void report_error(Diagnostics *diagnostics, Location at, const char *format, ...) PRINTF_LIKE(3, 4);
void report_warning(Diagnostics *diagnostics, Warning warning, Location at, const char *format, ...) PRINTF_LIKE(4, 5);
// Adds to the message before it.
void report_note(Diagnostics *diagnostics, Location at, const char *format, ...) PRINTF_LIKE(3, 4);
// Reports an error and jumps to `stop`.
_Noreturn void report_fatal(Diagnostics *diagnostics, Location at, const char *format, ...) PRINTF_LIKE(3, 4);
// A fatal error that says `what` is past the limit.
_Noreturn void report_limit(Diagnostics *diagnostics, Location at, const char *what, uint64_t limit);

static inline bool is_warning_an_error(const Diagnostics *diagnostics, Warning warning) {
    return diagnostics->warnings.as_error >> warning & 1;
}

static inline bool is_warning_on(const Diagnostics *diagnostics, Warning warning) {
    return !diagnostics->is_quiet && diagnostics->warnings.enabled >> warning & 1;
}

#endif
