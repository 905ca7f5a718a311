// Lists of words, and looking a word up in one.
#pragma once

#include "support/base.h"

// A list of words that is only read.
typedef struct {
    const char *const *items;
    uint32_t count;
} Words;

#define WORDS_OF(vec) ((Words){(vec).items, (vec).count})
#define WORDS_IN(array) ((Words){(array), COUNT_OF(array)})

// The index of a word, or the count if it is not there.
uint32_t find_word(Words words, const char *word);
static inline bool has_word(Words words, const char *word) { return find_word(words, word) < words.count; }
// Whether it fits one of these shell patterns, which may use @(a|b) and its kin.
bool matches_any(Words patterns, const char *word);
