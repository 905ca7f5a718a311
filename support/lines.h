// Text files of `key value` lines, the shape of models, profiles and program manifests.
// The first line names the format and its version. Blank lines and lines that begin with `#` are skipped.
#pragma once

#include "support/arena.h"

// The whole of a text file, ending in a zero byte, without its byte-order mark and with "\n" for every line end.
// A file that cannot be read or is not text is fatal.
char *read_text(Arena *arena, const char *path);

// Whether the whole text is one finite number, which is then stored.
bool parse_number(const char *text, double *number);

// A file that is being read. Its words live in the arena that it was opened with.
typedef struct {
    const char *path;
    uint32_t line;   // of the current line, from 1
    const char *key; // its first word; null at the end of the file
    char *value;     // what is left of it, without blanks at either end
    char *unread;
} LineReader;

// Checks that the file begins with `format N`, N being at most `version`, and moves to the line after that.
LineReader lines_open(Arena *arena, const char *path, const char *format, uint32_t version);
// Moves to the next line that has a key.
void lines_advance(LineReader *reader);
// Whether the current line has this key, in any letter case.
bool lines_at(const LineReader *reader, const char *key);

// Each takes the next word of the value. A word that is missing or malformed is fatal.
// A word in double quotes may hold blanks.
const char *lines_word(LineReader *reader);
double lines_number(LineReader *reader);
uint64_t lines_count(LineReader *reader, uint64_t limit);

#define lines_fail(reader, ...) fatal_at((reader)->path, (reader)->line, __VA_ARGS__)
