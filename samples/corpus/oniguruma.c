// Oniguruma: compiles the patterns of a syntax highlighter and a link checker, and searches documents in UTF-8.

#include "oniguruma.h"
#include "documents.h"

static const char *const patterns[] = {
    "\\b(?:if|else|for|while|return|static|const)\\b",
    "(?<scheme>https?|ftp)://(?<host>[\\w.-]+)(?::\\d+)?(?<path>/[^\\s\"<>]*)?",
    "(?i)daylight[ -]saving|summer time",
    "\\b(\\d{4})-(0[1-9]|1[0-2])-([0-3]\\d)\\b",
    "<(\\w+)[^>]*>.*?</\\1>",
    "(?<group>\\((?:[^()]++|\\g<group>)*\\))",
    "^\\s*#\\s*(define|include|ifn?def)\\s+(\\S+)",
    "(?<=Thanks to )\\p{Upper}\\p{Lower}+(?: \\p{Upper}\\p{L}+)*",
    "\"(?>[^\"\\\\]+|\\\\.)*\"(?!,)",
    "[[:alpha:]&&[^aeiou]]{5,}|[^\\x00-\\x7f]+",
    "(?x) [-+]? \\d+ (?: \\. \\d* )? (?: [eE] [-+]? \\d+ )? \\s* $  # a number at the end",
    "\\A(Rule|Zone|Link)\\t(\\w+)(?=.*\\blast(?:Sun|Sat))",
};

static long search(regex_t *regex, const char *line, OnigRegion *region) {
    const UChar *start = (const UChar *)line, *end = start + strlen(line);
    long matches = 0;
    for (const UChar *at = start; at < end && onig_search(regex, start, end, at, end, region, 0) >= 0; matches++) {
        for (int i = 0; i < region->num_regs; i++) mix_number((uint64_t)region->beg[i] * 1000 + region->end[i]);
        at = start + region->end[0];
    }
    return matches;
}

int main(void) {
    enum { ROUNDS = 60 };
    OnigEncoding encoding = ONIG_ENCODING_UTF8;
    onig_initialize(&encoding, 1);
    Lines lines = document_lines();
    OnigRegion *region = onig_region_new();
    for (size_t i = 0; i < LENGTH(patterns); i++) {
        const UChar *pattern = (const UChar *)patterns[i];
        long matches = 0;
        for (unsigned round = 0; round < ROUNDS; round++) {
            regex_t *regex;
            OnigErrorInfo error;
            REQUIRE(onig_new(&regex, pattern, pattern + strlen(patterns[i]), round % 6 ? 0 : ONIG_OPTION_IGNORECASE,
                             encoding, ONIG_SYNTAX_DEFAULT, &error) == ONIG_NORMAL);
            for (unsigned n = round; n < lines.count; n += 3 * ROUNDS / 2)
                matches += search(regex, lines.items[n], region);
            onig_free(regex);
        }
        report("matches", matches);
    }
    return 0;
}
