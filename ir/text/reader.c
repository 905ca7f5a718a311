// The scanner. Keywords, numbers and punctuation are all just words, and the place where one stands
// says how to read it, so no word is reserved.
#include "ir/text/reader.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_QUOTED_TOKEN = 40, LONGEST_NUMBER = 127, HEXADECIMAL = 16, DECIMAL = 10 };

void reject_line(const Reader *reader, uint32_t line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%u: error: ", reader->path, line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    longjmp(*reader->on_error, 1);
}

void reject_token(const Reader *reader, const char *expected) {
    Lexeme token = reader->token;
    static const char *const descriptions[] = {[LEXEME_END] = "the end of the file",
                                               [LEXEME_NEWLINE] = "the end of the line",
                                               [LEXEME_STRING] = "a string",
                                               [LEXEME_SYMBOL] = NULL};
    if (descriptions[token.kind])
        reject_line(reader, token.line, "expected %s, found %s", expected, descriptions[token.kind]);
    const char *sigil = token.kind == LEXEME_VALUE ? "%" : token.kind == LEXEME_SYMBOL ? "@" : "";
    reject_line(reader, token.line, "expected %s, found '%s%.*s'", expected, sigil,
                (int)MIN(token.length, LONGEST_QUOTED_TOKEN), token.text);
}

// ---- Tokens

static char peek(const Reader *reader, size_t ahead) {
    return (char)(ahead < (size_t)(reader->end - reader->next) ? reader->next[ahead] : 0);
}

// A carriage return ends a line unless a line feed follows to do so.
static bool at_line_end(const Reader *reader) {
    return peek(reader, 0) == '\n' || (peek(reader, 0) == '\r' && peek(reader, 1) != '\n');
}

// From the opening quote. A backslash and two hexadecimal digits stand for a byte.
static void scan_string(Reader *reader) {
    size_t length = 0;
    reader->next++;
    for (; peek(reader, length) != '"'; length++)
        if (!peek(reader, length) || peek(reader, length) == '\n')
            reject_line(reader, reader->line, "this string has no closing quote");
    char *text = arena_take(reader->arena, length);
    for (length = 0; peek(reader, 0) != '"'; reader->next++) {
        text[length++] = peek(reader, 0);
        if (peek(reader, 0) != '\\') continue;
        char digits[] = {peek(reader, 1), peek(reader, 2), 0};
        if (!isxdigit((unsigned char)digits[0]) || !isxdigit((unsigned char)digits[1]))
            reject_line(reader, reader->line, "a backslash needs two hexadecimal digits, as in \\0a");
        text[length - 1] = (char)strtol(digits, NULL, HEXADECIMAL);
        reader->next += 2;
    }
    reader->next++;
    reader->token.text = text;
    reader->token.length = length;
}

static bool is_word_character(char c) { return is_name_character(c) || c == '+' || c == '-' || c == '>'; }

static void scan_run(Reader *reader, bool (*belongs)(char c)) {
    reader->token.text = reader->next;
    while (belongs(peek(reader, 0))) reader->next++;
    reader->token.length = (size_t)(reader->next - reader->token.text);
}

static void scan_name(Reader *reader) {
    char sigil = *reader->next++;
    reader->token.kind = sigil == '%' ? LEXEME_VALUE : LEXEME_SYMBOL;
    if (peek(reader, 0) == '"')
        scan_string(reader);
    else
        scan_run(reader, is_name_character);
    if (!reader->token.length || memchr(reader->token.text, 0, reader->token.length))
        reject_line(reader, reader->line, "'%c' must be followed by a name", sigil);
}

static void scan_lexeme(Reader *reader) {
    while (!at_line_end(reader) && isspace((unsigned char)peek(reader, 0))) reader->next++;
    if (peek(reader, 0) == ';')
        while (reader->next != reader->end && !at_line_end(reader)) reader->next++;
    char first = peek(reader, 0);
    reader->token = (Lexeme){LEXEME_WORD, reader->next, 1, reader->line};
    if (reader->next == reader->end) {
        reader->token.kind = LEXEME_END;
    } else if (at_line_end(reader)) {
        reader->token.kind = LEXEME_NEWLINE;
        reader->next++;
        reader->line++;
    } else if (first == '"') {
        reader->token.kind = LEXEME_STRING;
        scan_string(reader);
    } else if (first == '%' || first == '@') {
        scan_name(reader);
    } else if (is_word_character(first)) {
        scan_run(reader, is_word_character);
    } else if (isgraph((unsigned char)first)) {
        reader->next++;
    } else {
        reject_line(reader, reader->line, "unexpected byte 0x%02x: outside quotes and comments, IR is plain ASCII",
                    (uint8_t)first);
    }
}

Lexeme take_lexeme(Reader *reader) {
    Lexeme token = reader->token;
    scan_lexeme(reader);
    return token;
}

void skip_line(Reader *reader) {
    while (reader->token.kind > LEXEME_NEWLINE) take_lexeme(reader);
    end_line(reader);
}

void end_line(Reader *reader) {
    if (reader->token.kind > LEXEME_NEWLINE) reject_token(reader, "the end of the line");
    while (reader->token.kind == LEXEME_NEWLINE) take_lexeme(reader);
}

// ---- Words

bool at_word(const Reader *reader, const char *word) {
    const Lexeme *token = &reader->token;
    return token->kind == LEXEME_WORD && *token->text == *word && token->length == strlen(word) &&
           memcmp(token->text, word, token->length) == 0;
}

bool at_number(const Reader *reader) {
    const char *text = reader->token.text;
    return reader->token.kind == LEXEME_WORD && (isdigit((unsigned char)*text) || *text == '-' || *text == '+');
}

bool take_word(Reader *reader, const char *word) {
    if (!at_word(reader, word)) return false;
    take_lexeme(reader);
    return true;
}

void expect_word(Reader *reader, const char *word) {
    if (!take_word(reader, word)) reject_token(reader, arena_format(reader->arena, "'%s'", word));
}

int take_listed_word(Reader *reader, const char *const *words) {
    for (int i = 0; words[i]; i++)
        if (take_word(reader, words[i])) return i;
    return -1;
}

const Name *read_name(Reader *reader, LexemeKind kind, const char *what) {
    if (reader->token.kind != kind || memchr(reader->token.text, 0, reader->token.length)) reject_token(reader, what);
    Lexeme token = take_lexeme(reader);
    return intern(token.text, token.length);
}

// ---- Numbers

// Copies the current word, with a zero byte after it for strtod and its kin.
static void copy_number(const Reader *reader, char text[LONGEST_NUMBER + 1]) {
    if (reader->token.kind != LEXEME_WORD || reader->token.length > LONGEST_NUMBER) reject_token(reader, "a number");
    memcpy(text, reader->token.text, reader->token.length);
    text[reader->token.length] = 0;
}

// A whole number from -most_negative to most, in two's complement.
static uint64_t read_whole_number(Reader *reader, uint64_t most_negative, uint64_t most) {
    char text[LONGEST_NUMBER + 1], *end = NULL;
    copy_number(reader, text);
    bool is_negative = *text == '-';
    const char *digits = text + (is_negative || *text == '+');
    errno = 0;
    uint64_t magnitude = strtoull(digits, &end, strncmp(digits, "0x", 2) == 0 ? HEXADECIMAL : DECIMAL);
    if (!isdigit((unsigned char)*digits) || *end || errno || magnitude > (is_negative ? most_negative : most))
        reject_token(reader, arena_format(reader->arena, "a whole number from %" PRId64 " to %" PRIu64,
                                          (int64_t)(0 - most_negative), most));
    take_lexeme(reader);
    return is_negative ? 0 - magnitude : magnitude;
}

uint64_t read_unsigned(Reader *reader, uint64_t most) { return read_whole_number(reader, 0, most); }

int64_t read_integer(Reader *reader, unsigned bits) {
    return sign_extend(read_whole_number(reader, UINT64_C(1) << (bits - 1), low_mask(bits)), bits);
}

long double read_real(Reader *reader, IrType type) {
    char text[LONGEST_NUMBER + 1], *end = NULL;
    copy_number(reader, text);
    long double value = parse_real(text, type, &end);
    if (*end) reject_token(reader, "a number");
    take_lexeme(reader);
    return value;
}

// ---- Phrases

IrType take_type(Reader *reader) {
    IrType type = IR_VOID;
    while (type < IR_TYPE_COUNT && !take_word(reader, ir_types[type].name)) type++;
    return type;
}

IrType read_type(Reader *reader) {
    IrType type = take_type(reader);
    if (type == IR_TYPE_COUNT) reject_token(reader, "a type such as i32");
    return type;
}

Symbol *read_symbol(Reader *reader, int64_t *offset) {
    uint32_t line = reader->token.line;
    const Name *name = read_name(reader, LEXEME_SYMBOL, "a symbol such as @name");
    Symbol *symbol = find_symbol(reader->module, name);
    if (!symbol) reject_line(reader, line, "no 'function', 'data' or 'label' line declares @%s", name->text);
    bool has_sign = at_number(reader) && !isdigit((unsigned char)*reader->token.text);
    if (offset) *offset = has_sign ? read_integer(reader, 64) : 0;
    return symbol;
}

Position read_position(Reader *reader) {
    Position position = {0};
    if (!take_word(reader, "at")) return position;
    position.line = (uint32_t)read_unsigned(reader, UINT32_MAX);
    expect_word(reader, ":");
    position.column = (uint16_t)read_unsigned(reader, UINT16_MAX);
    if (take_word(reader, "file")) position.file = (uint16_t)read_unsigned(reader, reader->module->files.count - 1);
    if (take_word(reader, "inlined"))
        position.inlined_at = (uint32_t)read_unsigned(reader, reader->module->inlined_calls.count - 1);
    return position;
}

bool take_feature(Reader *reader, CpuFeatures *features) {
    for (unsigned i = 0; i < CPU_FEATURE_COUNT; i++) {
        if (!take_word(reader, feature_names[i])) continue;
        *features |= features_turned_on(feature_names[i]);
        return true;
    }
    return false;
}

void read_symbol_settings(Reader *reader, Symbol *symbol) {
    for (;;) {
        int bit = take_listed_word(reader, symbol_flag_words);
        if (bit >= 0)
            symbol->flags |= 1U << bit;
        else if (take_word(reader, "size"))
            symbol->size = read_unsigned(reader, INT64_MAX);
        else if (take_word(reader, "align"))
            symbol->align = (uint32_t)read_unsigned(reader, UINT32_MAX);
        else if (take_word(reader, "priority"))
            symbol->priority = symbol->exit_priority = (uint32_t)read_unsigned(reader, UINT16_MAX);
        else if (take_word(reader, "exit_priority"))
            symbol->exit_priority = (uint32_t)read_unsigned(reader, UINT16_MAX);
        else if (take_word(reader, "error"))
            symbol->call_error = read_name(reader, LEXEME_STRING, "a message in quotes");
        else if (take_word(reader, "warning"))
            symbol->call_warning = read_name(reader, LEXEME_STRING, "a message in quotes");
        else if (take_word(reader, "allocates"))
            symbol->size_arguments[0] = (uint16_t)read_unsigned(reader, UINT16_MAX);
        else if (take_word(reader, "times"))
            symbol->size_arguments[1] = (uint16_t)read_unsigned(reader, UINT16_MAX);
        else if (take_word(reader, "section"))
            symbol->section = read_name(reader, LEXEME_STRING, "a section's name in quotes");
        else if (!take_feature(reader, &symbol->features))
            return;
    }
}
