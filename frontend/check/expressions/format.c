// Checks the arguments of a printf or scanf against its format. It warns where the call would misbehave, and lets
// pass what only differs in name or sign, such as an unsigned for %d.
#include "frontend/check/expressions.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
    Checker *checker;
    bool is_scanf;
    ExprVec arguments;
    uint32_t next;
    Location at;
    const char *start, *cursor; // of the conversion that is being read
} FormatCheck;

static bool matches(const CType *wanted, const CType *given) {
    if (is_pointer(wanted))
        return is_pointer(given) &&
               (is_void(wanted->base) || is_void(given->base) || matches(wanted->base, given->base));
    return is_integer(wanted) ? is_integer(given) && wanted->size == given->size : wanted->kind == given->kind;
}

static bool take_argument(FormatCheck *check, CType *wanted) {
    Checker *checker = check->checker;
    int length = (int)(check->cursor - check->start);
    if (check->next >= check->arguments.count) {
        warn_at(checker, WARN_FORMAT, check->at,
                "the format '%.*s' expects an argument of type '%s', but there are too few", length, check->start,
                show(checker, wanted));
        return false;
    }
    const Expr *argument = check->arguments.items[check->next++];
    if (!matches(wanted, argument->type))
        warn_at(checker, WARN_FORMAT, argument->at,
                "the format '%.*s' expects '%s', but the argument has the type '%s'", length, check->start,
                show(checker, wanted), show(checker, argument->type));
    return true;
}

// A width or a precision.
static bool read_amount(FormatCheck *check) {
    if (*check->cursor == '*' && !check->is_scanf) {
        check->cursor++;
        return take_argument(check, check->checker->basic[C_INT]);
    }
    while (isdigit((unsigned char)*check->cursor)) check->cursor++;
    return true;
}

// The length modifier, as the signed integer type that it names.
static CKind read_length(FormatCheck *check) {
    const char *text = check->cursor;
    if (*text == 'w') { // C23's wN and wfN; the fast types of glibc are longs, but for that of 8 bits
        char *end;
        unsigned long bits = strtoul(text + 1 + (text[1] == 'f'), &end, 10);
        check->cursor = end;
        return bits == 8 ? C_SCHAR : bits == 64 || text[1] == 'f' ? C_LONG : bits == 16 ? C_SHORT : C_INT;
    }
    if (!*text || !strchr("hlLqjzZt", *text)) return C_INT;
    bool is_doubled = text[1] == text[0] && (*text == 'h' || *text == 'l');
    check->cursor += 1 + is_doubled;
    return *text == 'h'                                 ? (is_doubled ? C_SCHAR : C_SHORT)
           : is_doubled || *text == 'L' || *text == 'q' ? C_LLONG
                                                        : C_LONG;
}

// Null for a letter that is no conversion.
static CType *wanted_type(const FormatCheck *check, char letter, CKind length) {
    Checker *checker = check->checker;
    bool is_pointed_to = check->is_scanf || letter == 'n', is_wide = length == C_LONG || letter == 'S' || letter == 'C';
    CType *type;
    if (strchr("diouxXbBn", letter))
        type = checker->basic[(is_pointed_to ? length : MAX(length, C_INT)) + !strchr("din", letter)];
    else if (strchr("aAeEfFgG", letter))
        type = checker->basic[length == C_LLONG ? C_LDOUBLE : check->is_scanf && !is_wide ? C_FLOAT : C_DOUBLE];
    else if (letter == 'p')
        type = pointer_to(checker->arena, checker->basic[C_VOID]);
    else if (strchr(check->is_scanf ? "sScC[" : "sS", letter))
        return pointer_to(checker->arena, checker->basic[is_wide ? C_INT : C_CHAR]);
    else if (letter == 'c' || letter == 'C')
        return checker->basic[C_INT];
    else
        return NULL;
    return is_pointed_to ? pointer_to(checker->arena, type) : type;
}

// Returns false if the rest of the format cannot be checked.
static bool check_conversion(FormatCheck *check) {
    check->start = check->cursor++;
    if (check->cursor[strspn(check->cursor, "0123456789")] == '$') return false;
    bool is_skipped = check->is_scanf && *check->cursor == '*';
    check->cursor += strspn(check->cursor, check->is_scanf ? "*'" : "-+ #0'I");
    if (!read_amount(check)) return false;
    if (*check->cursor == '.') {
        check->cursor++;
        if (!read_amount(check)) return false;
    }
    bool allocates = check->is_scanf && *check->cursor == 'm';
    check->cursor += allocates;
    CKind length = read_length(check);
    char letter = *check->cursor;
    check->cursor += letter != '\0';
    if (letter == '%' || letter == 'm') return true;
    CType *wanted = letter ? wanted_type(check, letter, length) : NULL;
    if (!wanted) {
        warn_at(check->checker, WARN_FORMAT, check->at, "invalid conversion '%.*s' in the format",
                (int)(check->cursor - check->start), check->start);
        return false;
    }
    if (letter == '[') {
        check->cursor += *check->cursor == '^';
        check->cursor = strchrnul(check->cursor + (*check->cursor == ']'), ']');
    }
    return is_skipped || take_argument(check, allocates ? pointer_to(check->checker->arena, wanted) : wanted);
}

// Whether the program cannot choose the text at run time. A constant array, or one of two strings, counts.
static bool is_fixed_text(const Expr *format) {
    switch (format->kind) {
    case EXPR_CONDITIONAL: return is_fixed_text(format->left) && is_fixed_text(format->right);
    case EXPR_CONVERT:
    case EXPR_BINARY: return is_fixed_text(format->left);
    case EXPR_COMMA: return is_fixed_text(format->right);
    case EXPR_INTEGER: return true;
    case EXPR_ENTITY: return is_pointer(format->type) && format->entity->constant;
    case EXPR_ADDRESS:
        if (format->left->kind == EXPR_DEREFERENCE) return is_fixed_text(format->left->left);
        return format->left->kind == EXPR_STRING ||
               (format->left->kind == EXPR_ENTITY && format->left->entity->is_defined &&
                format->left->type->qualifiers & QUALIFIER_CONST);
    case EXPR_CALL: {
        const Entity *function = called_function(format);
        uint32_t position = function ? function->format.translated : 0;
        return position && position <= format->argument_count && is_fixed_text(format->arguments[position - 1]);
    }
    default: return false;
    }
}

static void warn_of_variable_format(Checker *checker, Location at, bool has_values) {
    if (!has_values && is_warning_on(checker->diagnostics, WARN_FORMAT_SECURITY))
        warn_at(checker, WARN_FORMAT_SECURITY, at,
                "the format is not a string literal, and has no arguments; use \"%%s\"");
    else
        warn_at(checker, WARN_FORMAT_NONLITERAL, at, "the format is not a string literal, so it cannot be checked");
}

void check_format(Checker *checker, FormatInfo info, ExprVec arguments) {
    if (!info.first_value || info.format > arguments.count || !is_warning_on(checker->diagnostics, WARN_FORMAT)) return;
    const Expr *format = arguments.items[info.format - 1];
    if (!is_fixed_text(format)) warn_of_variable_format(checker, format->at, arguments.count >= info.first_value);
    if (!decayed_string(format) || !is_character(format->left->type->base)) return;
    FormatCheck check = {
        checker, info.is_scanf, arguments, info.first_value - 1U, format->at, NULL, format->left->bytes->text};
    while ((check.cursor = strchr(check.cursor, '%')))
        if (!check_conversion(&check)) return;
    if (check.next < arguments.count)
        warn_at(checker, WARN_FORMAT_EXTRA_ARGS, arguments.items[check.next]->at, "too many arguments for the format");
}
