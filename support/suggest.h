// "Did you mean": the known name that is nearest to a mistyped one.
//
//     Suggestion suggestion = {.typed = word};
//     for (...) suggest(&suggestion, known[i]);
//     usage_error("unknown command '%s'%s", word, did_you_mean(&suggestion));
#pragma once

#include "support/words.h"

enum { LONGEST_SUGGESTED_NAME = 63 };

typedef struct {
    const char *typed;
    const char *best; // null while no candidate is near enough to be a likely slip
    unsigned distance;
    char phrase[LONGEST_SUGGESTED_NAME + 32];
} Suggestion;

// Offers one candidate, which must outlive the suggestion. Of equally near ones, the first stays.
void suggest(Suggestion *suggestion, const char *candidate);

// "; did you mean 'best'?", or the empty string. The text lives in the suggestion.
const char *did_you_mean(Suggestion *suggestion);

// The index of a word of the command line among the names that it may be. If it is none of them, a usage error lists
// those: "unknown WHAT 'typed': use one of a, b, c".
uint32_t choose_name(const char *what, const char *typed, Words names);
