// From spelling to value (C17 6.4.4 and 6.4.5). A plain string keeps the bytes of the source, whatever their encoding;
// a wide one reads them as UTF-8. The C library converts floating constants, straight to their own precision.
#include "frontend/literal.h"

#include "support/utf8.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

enum {
    NOT_A_DIGIT = 99,
    MAX_CODE_POINT = 0x10ffff,
    FIRST_SURROGATE = 0xd800,
    LOW_SURROGATE = 0xdc00,
    LAST_SURROGATE = 0xdfff
};

static unsigned digit_value(char character) {
    if (character >= '0' && character <= '9') return (unsigned)(character - '0');
    char lower = (char)(character | ('a' - 'A'));
    return lower >= 'a' && lower <= 'f' ? (unsigned)(lower - 'a' + 10) : NOT_A_DIGIT;
}

// glibc declares it only to some compilers.
extern Float128 read_float128(const char *text, char **end) __asm__("strtof128");

static bool refuse_suffix(Diagnostics *diagnostics, const Token *token, const char *suffix) {
    if (lists_word(" df dd dl DF DD DL f16 F16 bf16 BF16 ", intern_string(suffix)))
        report_error(diagnostics, token->at, "%s constants are not supported",
                     strchr("dD", *suffix) ? "_Decimal" : "_Float16");
    else
        report_error(diagnostics, token->at, "invalid suffix '%s' on the number '%s'", suffix, token->name->text);
    return false;
}

static bool is_imaginary_mark(char letter) { return letter && strchr("iIjJ", letter); }

static bool read_real_suffix(const char *suffix, Number *number) {
    static const struct {
        const char *suffix, *type_name;
        int precision;
    } suffixes[] = {{"", NULL, DOUBLE},
                    {"f", NULL, SINGLE},
                    {"l", NULL, EXTENDED},
                    {"d", NULL, DOUBLE},
                    {"w", NULL, EXTENDED},
                    {"q", NULL, QUADRUPLE},
                    {"f128", NULL, QUADRUPLE},
                    {"f32", "_Float32", SINGLE},
                    {"f64", "_Float64", DOUBLE},
                    {"f32x", "_Float32x", DOUBLE},
                    {"f64x", "_Float64x", EXTENDED}};
    size_t length = strlen(suffix);
    number->is_imaginary = length && (is_imaginary_mark(*suffix) || is_imaginary_mark(suffix[length - 1]));
    suffix += is_imaginary_mark(*suffix);
    length -= number->is_imaginary;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        if (strlen(suffixes[i].suffix) != length || strncasecmp(suffixes[i].suffix, suffix, length) != 0) continue;
        number->precision = suffixes[i].precision;
        number->type_name = suffixes[i].type_name;
        return true;
    }
    return false;
}

static bool read_real(Diagnostics *diagnostics, const Token *token, Number *number) {
    const char *text = token->name->text;
    char *suffix;
    number->is_real = true;
    number->real = strtod(text, &suffix);
    if (!read_real_suffix(suffix, number)) return refuse_suffix(diagnostics, token, suffix);
    if (number->precision == SINGLE) number->real = strtof(text, NULL);
    if (number->precision >= EXTENDED) number->real = strtold(text, NULL);
    if (number->precision == QUADRUPLE) number->widest = read_float128(text, NULL);
    if ((text[1] == 'x' || text[1] == 'X') && !strpbrk(text, "pP")) {
        report_error(diagnostics, token->at, "a hexadecimal floating constant needs an exponent");
        return false;
    }
    if (isinf(number->real) && number->precision != QUADRUPLE)
        report_warning(diagnostics, WARN_OVERFLOW, token->at, "floating constant is too large for its type");
    return true;
}

static bool read_integer_suffix(const char *suffix, Number *number) {
    for (; *suffix; suffix++) {
        bool has_size = number->long_count || number->is_bit_precise;
        if ((*suffix == 'u' || *suffix == 'U') && !number->is_unsigned) {
            number->is_unsigned = true;
        } else if ((*suffix == 'l' || *suffix == 'L') && !has_size) {
            number->long_count = suffix[1] == suffix[0] ? 2 : 1;
            suffix += number->long_count - 1;
        } else if ((!strncmp(suffix, "wb", 2) || !strncmp(suffix, "WB", 2)) && !has_size) {
            number->is_bit_precise = true;
            suffix++;
        } else if (is_imaginary_mark(*suffix) && !number->is_imaginary) {
            number->is_imaginary = true;
        } else {
            return false;
        }
    }
    return true;
}

// C23's 1'000'000. Returns false unless each separator stands between two digits.
static bool read_separated_number(Diagnostics *diagnostics, const Token *token, Number *number) {
    const char *text = token->name->text;
    unsigned base = text[1] == 'x' || text[1] == 'X' ? 16 : 10;
    Arena arena = {0};
    ByteVec digits = {0};
    bool is_valid = true;
    for (; *text; text++) {
        if (*text != '\'') vec_push(&arena, &digits, (uint8_t)*text);
        is_valid &= *text != '\'' || (digit_value(text[-1]) < base && digit_value(text[1]) < base);
    }
    Token plain = {intern((const char *)digits.items, digits.count), token->at, token->kind, 0};
    arena_release(&arena);
    if (!is_valid) report_error(diagnostics, token->at, "a digit separator must stand between two digits");
    return read_number(diagnostics, &plain, number) && is_valid;
}

bool read_number(Diagnostics *diagnostics, const Token *token, Number *number) {
    const char *text = token->name->text;
    if (!text[1]) {
        *number = (Number){.integer = digit_value(text[0])};
        return true;
    }
    if (strchr(text, '\'')) return read_separated_number(diagnostics, token, number);
    unsigned base = text[0] == '0' ? 8 : 10;
    if (base == 8 && (text[1] == 'x' || text[1] == 'X') && (digit_value(text[2]) < 16 || text[2] == '.')) base = 16;
    if (base == 8 && (text[1] == 'b' || text[1] == 'B') && digit_value(text[2]) < 2) base = 2;
    if (base == 16 || base == 2) text += 2;
    *number = (Number){.is_decimal = base == 10};
    bool is_too_large = false, has_bad_digit = false;
    for (unsigned digit; (digit = digit_value(*text)) < MAX(base, 10); text++) {
        has_bad_digit |= digit >= base;
        is_too_large |= number->integer > UINT64_MAX && number->integer > (~(Uint128)0 - digit) / base;
        number->integer = number->integer * base + digit;
    }
    if (*text && strchr(base == 16 ? ".pP" : ".eE", *text)) return read_real(diagnostics, token, number);
    if (!read_integer_suffix(text, number)) return refuse_suffix(diagnostics, token, text);
    is_too_large |= number->integer > UINT64_MAX && !number->is_bit_precise;
    if (has_bad_digit)
        report_error(diagnostics, token->at, "invalid digit in the %s constant '%s'", base == 8 ? "octal" : "binary",
                     token->name->text);
    else if (is_too_large)
        report_error(diagnostics, token->at, "integer constant is too large for any integer type");
    return !has_bad_digit && !is_too_large;
}

Encoding literal_encoding(const Token *token) {
    const char *text = token->name->text;
    if (text[0] == 'u') return text[1] == '8' ? ENCODING_UTF8 : ENCODING_UTF16;
    return text[0] == 'U' ? ENCODING_UTF32 : text[0] == 'L' ? ENCODING_WIDE : ENCODING_PLAIN;
}

static void append_unit(Arena *arena, ByteVec *bytes, uint32_t unit, unsigned size) {
    for (unsigned i = 0; i < size; i++) vec_push(arena, bytes, (uint8_t)(unit >> 8 * i));
}

// In UTF-8, UTF-16 or UTF-32, by the size of a unit (RFC 3629 and RFC 2781 explain the numbers).
static void append_code_point(Arena *arena, ByteVec *bytes, uint32_t code, unsigned size) {
    if (size == 1 && code >= 0x80) {
        unsigned following = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
        append_unit(arena, bytes, 0xff80U >> following | code >> 6 * following, 1);
        while (following--) append_unit(arena, bytes, 0x80 | (code >> 6 * following & 0x3f), 1);
    } else if (size == 2 && code > UINT16_MAX) {
        append_unit(arena, bytes, FIRST_SURROGATE + ((code - 0x10000) >> 10), size);
        append_unit(arena, bytes, LOW_SURROGATE + (code & 0x3ff), size);
    } else {
        append_unit(arena, bytes, code, size);
    }
}

// Reads at most `limit` digits. A value past 32 bits stays past 32 bits.
static uint64_t read_digits(const char **cursor, unsigned base, size_t limit) {
    uint64_t value = 0;
    for (; limit && digit_value(**cursor) < base; limit--, ++*cursor) {
        value = value * base + digit_value(**cursor);
        if (value > UINT32_MAX) value = UINT64_C(1) << 32 | (uint32_t)value;
    }
    return value;
}

// Whether a universal character name may stand for this code point (C17 6.4.3).
static bool is_universal(uint64_t code) {
    bool is_basic = code < 0xa0 && code != '$' && code != '@' && code != '`';
    return !is_basic && code <= MAX_CODE_POINT && (code < FIRST_SURROGATE || code > LAST_SURROGATE);
}

static uint32_t read_universal_name(Diagnostics *diagnostics, Location at, const char **cursor) {
    size_t wanted = *(*cursor)++ == 'u' ? 4 : 8;
    const char *digits = *cursor;
    uint32_t code = (uint32_t)read_digits(cursor, 16, wanted);
    if (*cursor != digits + wanted)
        report_error(diagnostics, at, "incomplete universal character name");
    else if (!is_universal(code))
        report_error(diagnostics, at, "'\\%.*s' is not a valid universal character name", (int)wanted + 1, digits - 1);
    return code;
}

// The cursor is just after the backslash.
static uint32_t read_escape(Diagnostics *diagnostics, Location at, const char **cursor, unsigned size) {
    static const char written[] = "abfnrtveE'\"?\\", meant[] = "\a\b\f\n\r\t\v\033\033'\"?\\";
    bool is_octal = digit_value(**cursor) < 8;
    if (!is_octal && **cursor != 'x') {
        char letter = *(*cursor)++;
        const char *found = strchr(written, letter);
        if (!found) report_warning(diagnostics, WARN_ESCAPE, at, "unknown escape sequence '\\%c'", letter);
        return (uint8_t)(found ? meant[found - written] : letter);
    }
    if (!is_octal && digit_value(*++*cursor) == NOT_A_DIGIT)
        report_error(diagnostics, at, "'\\x' is not followed by a hexadecimal digit");
    uint64_t value = is_octal ? read_digits(cursor, 8, 3) : read_digits(cursor, 16, SIZE_MAX);
    if (value > low_mask(8 * size)) report_error(diagnostics, at, "escape sequence is out of range");
    return (uint32_t)value;
}

void read_string(Diagnostics *diagnostics, const Token *token, Encoding encoding, Arena *arena, ByteVec *bytes) {
    const char *text = token->name->text, *end = text + token->name->length - 1;
    unsigned size = encoding_size(encoding);
    vec_reserve(arena, bytes, (token->name->length) * size);
    for (const char *cursor = strchr(text, *end) + 1; cursor < end;) {
        if (*cursor != '\\') {
            if (size == 1)
                bytes->items[bytes->count++] = (uint8_t)*cursor++;
            else
                append_code_point(arena, bytes, read_utf8(&cursor), size);
        } else if (*++cursor == 'u' || *cursor == 'U') {
            append_code_point(arena, bytes, read_universal_name(diagnostics, token->at, &cursor), size);
        } else {
            append_unit(arena, bytes, read_escape(diagnostics, token->at, &cursor, size), size);
        }
    }
}

int64_t read_character(Diagnostics *diagnostics, const Token *token) {
    Encoding encoding = literal_encoding(token);
    unsigned size = encoding_size(encoding);
    Arena arena = {0};
    ByteVec bytes = {0};
    read_string(diagnostics, token, encoding, &arena, &bytes);
    uint32_t value = 0, count = bytes.count / size;
    if (size == 1)
        for_each(byte, bytes) value = value << 8 | *byte;
    else if (count)
        memcpy(&value, bytes.items + bytes.count - size, size);
    arena_release(&arena);
    if (count == 0) report_error(diagnostics, token->at, "empty character constant");
    if (count > 1)
        report_warning(diagnostics, WARN_MULTICHAR, token->at, "character constant holds more than one character");
    if (encoding == ENCODING_PLAIN) return sign_extend(value, count == 1 ? 8 : 32);
    return encoding == ENCODING_WIDE ? sign_extend(value, 32) : value;
}

size_t identifier_length(const char *text) {
    for (const char *cursor = text;; cursor++) {
        if (isalnum((unsigned char)*cursor) || *cursor == '_' || *cursor == '$' || *cursor & 0x80) continue;
        size_t digits = *cursor != '\\' ? 0 : cursor[1] == 'u' ? 4 : cursor[1] == 'U' ? 8 : 0;
        if (!digits || strspn(cursor + 2, "0123456789abcdefABCDEF") < digits) return (size_t)(cursor - text);
        const char *number = cursor + 2;
        if (!is_universal(read_digits(&number, 16, digits))) return (size_t)(cursor - text);
    }
}

const Name *decode_identifier(const char *text, size_t length) {
    Arena arena = {0};
    ByteVec bytes = {0};
    for (const char *cursor = text; cursor < text + length;) {
        if (*cursor++ != '\\') {
            append_unit(&arena, &bytes, (uint8_t)cursor[-1], 1);
            continue;
        }

        size_t digits = *cursor++ == 'u' ? 4 : 8;
        append_code_point(&arena, &bytes, (uint32_t)read_digits(&cursor, 16, digits), 1);
    }
    const Name *name = intern((const char *)bytes.items, bytes.count);
    arena_release(&arena);
    return name;
}
