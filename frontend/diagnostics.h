// Errors and warnings about C source, written to standard error.
#pragma once

#include "frontend/limits.h"
#include "frontend/source.h"
#include "support/suggest.h"

#include <setjmp.h>

// Name, option and group. A CONSTRAINT breaks a rule of the standard that old code often breaks harmlessly, and is
// on by default. A PEDANTIC one is a common extension. -pedantic-errors makes errors of both.
// One in the group ERROR is almost surely a bug, and is an error unless it is turned off or down.
// One in the group NAMED is on only if it is asked for by name.
#define WARNINGS(X)                                                      \
    X(ATTRIBUTES, "attributes", DEFAULT)                                 \
    X(ATTRIBUTE_WARNING, "attribute-warning", DEFAULT)                   \
    X(CPP, "cpp", DEFAULT)                                               \
    X(DEPRECATED, "deprecated-declarations", DEFAULT)                    \
    X(DIVISION_BY_ZERO, "div-by-zero", DEFAULT)                          \
    X(FORMAT, "format", DEFAULT)                                         \
    X(FORMAT_EXTRA_ARGS, "format-extra-args", DEFAULT)                   \
    X(INT_TO_POINTER_CAST, "int-to-pointer-cast", DEFAULT)               \
    X(POINTER_TO_INT_CAST, "pointer-to-int-cast", DEFAULT)               \
    X(MULTICHAR, "multichar", DEFAULT)                                   \
    X(OVERFLOW, "overflow", DEFAULT)                                     \
    X(PARENTHESES, "parentheses", DEFAULT)                               \
    X(PRAGMAS, "pragmas", DEFAULT)                                       \
    X(RETURN_LOCAL_ADDRESS, "return-local-addr", DEFAULT)                \
    X(RETURN_TYPE, "return-type", DEFAULT)                               \
    X(SHIFT_COUNT, "shift-count-overflow", DEFAULT)                      \
    X(SIZEOF_ARRAY_ARGUMENT, "sizeof-array-argument", DEFAULT)           \
    X(UNINITIALIZED, "uninitialized", DEFAULT)                           \
    X(UNUSED_RESULT, "unused-result", DEFAULT)                           \
    X(VISIBILITY, "visibility", DEFAULT)                                 \
    X(DECLARATION, "declaration", CONSTRAINT)                            \
    X(DISCARDED_QUALIFIERS, "discarded-qualifiers", CONSTRAINT)          \
    X(ESCAPE, "escape-sequence", CONSTRAINT)                             \
    X(POINTER_INTEGER, "pointer-integer-compare", CONSTRAINT)            \
    X(EXTRA_TOKENS, "extra-tokens", CONSTRAINT)                          \
    X(IMPLICIT_FUNCTION, "implicit-function-declaration", CONSTRAINT)    \
    X(IMPLICIT_INT, "implicit-int", CONSTRAINT)                          \
    X(INCOMPATIBLE_POINTERS, "incompatible-pointer-types", CONSTRAINT)   \
    X(MACRO_REDEFINED, "macro-redefined", CONSTRAINT)                    \
    X(EXCESS_INITIALIZERS, "excess-initializers", ERROR)                 \
    X(INT_CONVERSION, "int-conversion", ERROR)                           \
    X(RETURN_MISMATCH, "return-mismatch", ERROR)                         \
    X(ADDRESS, "address", ALL)                                           \
    X(ARRAY_BOUNDS, "array-bounds", ALL)                                 \
    X(CHAR_SUBSCRIPTS, "char-subscripts", ALL)                           \
    X(EMPTY_BODY, "empty-body", ALL)                                     \
    X(MAYBE_UNINITIALIZED, "maybe-uninitialized", ALL)                   \
    X(MISLEADING_INDENTATION, "misleading-indentation", ALL)             \
    X(SWITCH, "switch", ALL)                                             \
    X(POINTER_SIGN, "pointer-sign", ALL)                                 \
    X(UNKNOWN_PRAGMAS, "unknown-pragmas", ALL)                           \
    X(UNUSED_FUNCTION, "unused-function", ALL)                           \
    X(UNUSED_LABEL, "unused-label", ALL)                                 \
    X(UNUSED_VALUE, "unused-value", ALL)                                 \
    X(UNUSED_VARIABLE, "unused-variable", ALL)                           \
    X(IMPLICIT_FALLTHROUGH, "implicit-fallthrough", EXTRA)               \
    X(SIGN_COMPARE, "sign-compare", EXTRA)                               \
    X(UNUSED_PARAMETER, "unused-parameter", EXTRA)                       \
    X(CAST_QUAL, "cast-qual", NAMED)                                     \
    X(DECLARATION_AFTER_STATEMENT, "declaration-after-statement", NAMED) \
    X(FLOAT_EQUAL, "float-equal", NAMED)                                 \
    X(FORMAT_NONLITERAL, "format-nonliteral", NAMED)                     \
    X(FORMAT_SECURITY, "format-security", NAMED)                         \
    X(MISSING_DECLARATIONS, "missing-declarations", NAMED)               \
    X(MISSING_PROTOTYPES, "missing-prototypes", NAMED)                   \
    X(NESTED_EXTERNS, "nested-externs", NAMED)                           \
    X(OLD_STYLE_DEFINITION, "old-style-definition", NAMED)               \
    X(SHADOW, "shadow", NAMED)                                           \
    X(STRICT_PROTOTYPES, "strict-prototypes", NAMED)                     \
    X(VLA, "vla", NAMED)                                                 \
    X(POINTER_ARITH, "pointer-arith", PEDANTIC)                          \
    X(PEDANTIC, "pedantic", PEDANTIC)

typedef enum {
#define X(name, option, group) WARN_##name,
    WARNINGS(X)
#undef X
        WARNING_COUNT
} Warning;

typedef enum {
    GROUP_DEFAULT,
    GROUP_CONSTRAINT,
    GROUP_ERROR,
    GROUP_ALL,
    GROUP_EXTRA,
    GROUP_NAMED,
    GROUP_PEDANTIC
} WarningGroup;

typedef struct {
    const char *option;
    WarningGroup group;
} WarningInfo;

extern const WarningInfo warning_table[WARNING_COUNT];

// One bit for each Warning.
typedef struct {
    uint64_t enabled, as_error;
} WarningState;

// Which warnings are on, and what has been reported so far.
typedef struct {
    Sources *sources;
    WarningState warnings;
    uint32_t error_count, most_errors;
    bool is_quiet, has_colour;
    bool is_in_extension;        // after __extension__, which silences the PEDANTIC group
    bool dropped_last;           // the notes of a dropped message are dropped too
    Location last_error;         // one error for one token is enough
    const Inclusion *last_trail; // the chain of includes is shown once for each file
    jmp_buf stop;                // where a fatal error goes
} Diagnostics;

// ---- warning_options.c

// Turns on the default warnings, and applies options such as -w, -Wall, -Werror, -Wno-format and -pedantic.
// It reports those that cannot be obeyed.
void set_warning_options(Diagnostics *diagnostics, StringVec options, bool is_c89);
// `#pragma GCC diagnostic KIND "OPTION"`, where the kind is ignored, warning or error.
void set_warning_by_pragma(Diagnostics *diagnostics, const char *kind, const char *option, Location at);

// ---- diagnostics.c

void start_diagnostics(Diagnostics *diagnostics, Sources *sources);

// A location of 0 names no place. After `most_errors` of them, the next is fatal.
void report_error(Diagnostics *diagnostics, Location at, const char *format, ...) PRINTF_LIKE(3, 4);
void report_warning(Diagnostics *diagnostics, Warning warning, Location at, const char *format, ...) PRINTF_LIKE(4, 5);
// A warning about minicc and not about the program, so no option makes an error of it.
void report_shortcoming(Diagnostics *diagnostics, Location at, const char *format, ...) PRINTF_LIKE(3, 4);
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
