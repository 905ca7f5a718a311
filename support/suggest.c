// Nearness is the number of insertions, deletions, substitutions and swaps of neighbours that turn one
// name into the other (optimal string alignment). Letter case is free, and a third of a name may be wrong.
#include "support/suggest.h"

#include "support/fatal.h"
#include "support/vec.h"

#include <ctype.h>
#include <stdio.h>

static bool is_same_letter(char a, char b) { return tolower((unsigned char)a) == tolower((unsigned char)b); }

static unsigned edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    uint8_t cost[LONGEST_SUGGESTED_NAME + 1][LONGEST_SUGGESTED_NAME + 1]; // between the first i of a and j of b
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (!i || !j) {
                cost[i][j] = (uint8_t)(i + j);
                continue;
            }
            int best = cost[i - 1][j - 1] + !is_same_letter(a[i - 1], b[j - 1]);
            best = MIN(best, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[a_length][b_length];
}

void suggest(Suggestion *suggestion, const char *candidate) {
    size_t typed_length = strlen(suggestion->typed), length = strlen(candidate);
    size_t longer = MAX(typed_length, length), allowed = longer / 3;
    if (longer > LONGEST_SUGGESTED_NAME || longer - MIN(typed_length, length) > allowed) return;
    unsigned distance = edit_distance(suggestion->typed, typed_length, candidate, length);
    if (distance > allowed || (suggestion->best && distance >= suggestion->distance)) return;
    suggestion->best = candidate;
    suggestion->distance = distance;
}

const char *did_you_mean(Suggestion *suggestion) {
    if (!suggestion->best) return "";
    snprintf(suggestion->phrase, sizeof suggestion->phrase, "; did you mean '%s'?", suggestion->best);
    return suggestion->phrase;
}

uint32_t choose_name(const char *what, const char *typed, Words names) {
    uint32_t index = find_word(names, typed);
    if (index < names.count) return index;
    Arena arena = {0};
    Suggestion suggestion = {.typed = typed};
    const char *all = NULL;
    for_each(name, names) {
        suggest(&suggestion, *name);
        all = all ? arena_format(&arena, "%s, %s", all, *name) : *name;
    }
    usage_error("unknown %s '%s': use one of %s%s", what, typed, all, did_you_mean(&suggestion));
}
