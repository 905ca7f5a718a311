// The lists are short, so they are searched from the front.
#include "support/words.h"

#include <fnmatch.h>

uint32_t find_word(Words words, const char *word) {
    uint32_t index = 0;
    while (index < words.count && strcmp(words.items[index], word) != 0) index++;
    return index;
}

bool matches_any(Words patterns, const char *word) {
    for (uint32_t i = 0; i < patterns.count; i++)
        if (fnmatch(patterns.items[i], word, FNM_EXTMATCH) == 0) return true;
    return false;
}
