// The tokens of the text form, and the small phrases that modules and functions share.
#pragma once

#include "ir/text/rules.h"

#include <setjmp.h>

typedef enum {
    LEXEME_END,
    LEXEME_NEWLINE,
    LEXEME_WORD,   // a keyword, a number, a block's name or a punctuation mark
    LEXEME_STRING, // "text"
    LEXEME_VALUE,  // %name
    LEXEME_SYMBOL, // @name
} LexemeKind;

typedef struct {
    LexemeKind kind;
    const char *text; // without sigil and quotes, and with escapes decoded
    size_t length;
    uint32_t line;
} Lexeme;

// A copy of a Reader is a bookmark: reading from it looks ahead.
typedef struct {
    const char *path, *next, *end;
    uint32_t line;
    Lexeme token; // the first one not yet taken
    Module *module;
    Arena *arena;      // lasts for the whole file
    Map *label_owners; // the ids of the labels that a function has claimed
    jmp_buf *on_error;
} Reader;

// These report an error and jump to `on_error`.
_Noreturn void reject_line(const Reader *reader, uint32_t line, const char *format, ...) PRINTF_LIKE(3, 4);
_Noreturn void reject_token(const Reader *reader, const char *expected);

// Takes the current token and returns it.
Lexeme take_lexeme(Reader *reader);
// Takes the rest of the line, whatever it holds.
void skip_line(Reader *reader);
// Takes the end of the line, and any empty lines after it.
void end_line(Reader *reader);

// An `at_` function only looks; a `take_` one takes what it finds; `expect_` and `read_` reject anything else.
bool at_word(const Reader *reader, const char *word);
bool at_number(const Reader *reader);
bool take_word(Reader *reader, const char *word);
void expect_word(Reader *reader, const char *word);
// Takes any word of a list that ends with null, and returns its index; -1 if the token is none of them.
int take_listed_word(Reader *reader, const char *const *words);
// Takes a token of this kind. `what` describes it for the error.
const Name *read_name(Reader *reader, LexemeKind kind, const char *what);

uint64_t read_unsigned(Reader *reader, uint64_t most);
// A number that fits in this many bits, signed or unsigned.
int64_t read_integer(Reader *reader, unsigned bits);
long double read_real(Reader *reader, IrType type);

// Takes the name of a type; IR_TYPE_COUNT if there is none.
IrType take_type(Reader *reader);
IrType read_type(Reader *reader);
// @name, which the file must declare somewhere, and its offset if `offset` is not null.
Symbol *read_symbol(Reader *reader, int64_t *offset);
// `at LINE:COLUMN file N inlined N`, if present.
Position read_position(Reader *reader);
// Adds the feature of a processor that the next word names, if it names one.
bool take_feature(Reader *reader, CpuFeatures *features);
// Flags, size, alignment and so on, in any order.
void read_symbol_settings(Reader *reader, Symbol *symbol);

// A vector operation as version 1 spelled it, such as `vadd32 v128`. If one is here, takes it, and gives today's
// operation and type.
bool take_version1_operation(Reader *reader, Op *op, IrType *type);

// From the bracket before the parameters to the closing brace. Sets symbol->function, and verifies it.
void read_function(Reader *reader, Symbol *symbol);
