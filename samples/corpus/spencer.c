// Henry Spencer's regular expressions, as Newlib has them: searches documents with basic and extended patterns.

#include "documents.h"

#include <regex.h>

int __collate_load_error = 1; // there is no locale, so ranges go by code
int __collate_range_cmp(int left, int right) { return left - right; }

static const struct {
    const char *text;
    int flags;
} patterns[] = {
    {"Thanks to", REG_NOSUB},
    {"^Release \\([0-9]\\{2,4\\}[a-z]*\\) - \\(.*\\)$", 0},
    {"<\\([a-z]*\\)>[^<]*</\\1>", 0},
    {"(daylight|summer)[ -](saving|time)", REG_EXTENDED | REG_ICASE},
    {"https?://([[:alnum:].-]+)(/[^ \"]*)?", REG_EXTENDED},
    {"[[:<:]](if|while|for) \\(([^()]|\\([^()]*\\))+\\)", REG_EXTENDED},
    {"^Rule\t([A-Za-z-]+)\t([0-9]{4})\t(only|max|[0-9]+)\t-\t(Jan|Feb|Mar|Apr|May|Jun|Sep|Oct|Nov)\t", REG_EXTENDED},
    {"[0-9]+:[0-5][0-9](:[0-5][0-9])?[su]?$", REG_EXTENDED | REG_NEWLINE},
};

int main(void) {
    enum { ROUNDS = 100 };
    Text text = read_documents();
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] & 0x80) text.data[i] = '?'; // others would be looked up outside its table of jumps
    Lines lines = split(text, "\n");
    for (size_t i = 0; i < LENGTH(patterns); i++) {
        long matches = 0;
        for (unsigned round = 0; round < ROUNDS; round++) {
            regex_t regex;
            REQUIRE(regcomp(&regex, patterns[i].text, patterns[i].flags) == 0);
            for (unsigned n = round; n < lines.count; n += ROUNDS) {
                regmatch_t groups[4] = {{0}};
                if (regexec(&regex, lines.items[n], LENGTH(groups), groups, 0) != 0) continue;
                mix(groups, sizeof groups);
                matches++;
            }
            regfree(&regex);
        }
        report("matches", matches);
    }
    return 0;
}
