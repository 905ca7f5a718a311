// The values of numbers, character constants and string literals. Both #if and the parser need them.
#pragma once

#include "frontend/diagnostics.h"
#include "frontend/numbers.h"

typedef enum { ENCODING_PLAIN, ENCODING_UTF8, ENCODING_UTF16, ENCODING_UTF32, ENCODING_WIDE } Encoding;

// A number as it was written. Its type follows from the value and the suffix.
typedef struct {
    Uint128 integer;
    long double real; // already rounded to its type
    Float128 widest;  // in place of that, at the last precision
    enum { SINGLE, DOUBLE, EXTENDED, QUADRUPLE } precision;
    const char *type_name; // for a suffix such as f32; else null
    bool is_real, is_decimal;
    bool is_unsigned, is_bit_precise, is_imaginary; // the suffixes u, wb and i
    uint8_t long_count;                             // the suffixes l and ll
} Number;

// Reports an error and returns false if the token is not a valid constant.
bool read_number(Diagnostics *diagnostics, const Token *token, Number *number);
// The value of a character constant, where plain char is signed.
int64_t read_character(Diagnostics *diagnostics, const Token *token);

// The encoding that the prefix of a string or character constant asks for.
Encoding literal_encoding(const Token *token);
static inline unsigned encoding_size(Encoding encoding) {
    return encoding <= ENCODING_UTF8 ? 1 : encoding == ENCODING_UTF16 ? 2 : 4;
}
// Appends the code units between the token's quotes, in little-endian order.
void read_string(Diagnostics *diagnostics, const Token *token, Encoding encoding, Arena *arena, ByteVec *bytes);

// The length of the identifier that starts here, which may hold universal character names.
size_t identifier_length(const char *text);
// A name with universal character names in it, spelled in UTF-8.
const Name *decode_identifier(const char *text, size_t length);
