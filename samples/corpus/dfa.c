// The matcher of GNU grep, from Gnulib: builds automata for patterns and finds the lines of documents that match.

#include "config.h"

#include "dfa.h"
#include "documents.h"
#include "localeinfo.h"

static const char *const patterns[] = {
    "Thanks to [A-Z][a-z]+ (and|for)",
    "^Release [0-9]{2,4}[a-z]? - .*[-+]0[0-9]00$",
    "(daylight|summer|standard)[ -](saving|time)s?",
    "https?://[[:alnum:].-]+\\.(org|gov|com)(/[^ \"]*)?",
    "\\<(if|while|for|switch) \\(.*(==|!=|<=).*\\)",
    "^Rule\\s+\\w+\\s+19[0-9][0-9]\\s+(only|max)\\b",
    "[aeiou].{6}[xyz]$",
    "<(a|code|abbr)( [a-z]+=\"[^\"]*\")*>",
    "zone\nzic\nzdump\nleap second\nlocaltime\nmktime",
};

void dfaerror(const char *message) {
    give_up(message);
    abort();
}
void dfawarn(const char *message) { give_up(message); }
void xalloc_die(void) { dfaerror("out of memory"); }

static long count_lines(struct dfa *automaton, Text text) {
    long matches = 0;
    idx_t line = 0;
    bool needs_backtracking = false;
    for (char *at = text.data, *end = at + text.size - 1; at < end; matches++) {
        if (!(at = dfaexec(automaton, at, end, true, &line, &needs_backtracking))) break;
        mix_number((uint64_t)line);
        at = strchr(at, '\n') + 1;
    }
    return matches;
}

int main(void) {
    Text text = read_documents();
    struct localeinfo locale;
    init_localeinfo(&locale);
    for (size_t i = 0; i < LENGTH(patterns); i++) {
        long matches = 0;
        for (int round = 0; round < 15; round++) {
            struct dfa *automaton = dfaalloc();
            dfasyntax(automaton, &locale, RE_SYNTAX_EGREP | (round % 3 ? 0 : RE_ICASE), 0);
            dfaparse(patterns[i], (idx_t)strlen(patterns[i]), automaton);
            struct dfamust *needed = dfamust(automaton);
            if (needed) mix_string(needed->must);
            dfamustfree(needed);
            dfacomp(NULL, 0, automaton, true);
            matches += count_lines(automaton, text);
            dfafree(automaton);
            free(automaton);
        }
        report("lines", matches);
    }
    return 0;
}
