// Options for single functions: the attributes `optimize` and `target`, and the pragmas of the same names.
//
//     __attribute__((optimize("O2", "wrapv,no-strict-aliasing"))) int hash(int *key);
//
// A word that permits or tunes is a hint. One that promises is obeyed, if need be by not optimizing the function at
// all. Any other is refused. The options of the command line hold in every function besides.
#include "frontend/check/declarations.h"

#include <ctype.h>
#include <fnmatch.h>

// Shell patterns, tried in order.
static const struct {
    const char *pattern;
    OptionChange change;
} optimizations[] = {
    {"O0", {.on = OPTION_UNOPTIMIZED}},
    {"O", {.off = OPTION_UNOPTIMIZED}},
    {"O[1-9sgz]", {.off = OPTION_UNOPTIMIZED}},
    {"Ofast", {.off = OPTION_UNOPTIMIZED}},
    {"wrapv", {.on = OPTION_WRAPS}},
    {"no-strict-overflow", {.on = OPTION_WRAPS}},
    {"no-strict-aliasing", {.on = OPTION_ALIASES}},
    {"no-tree-loop-distribute-patterns", {.on = OPTION_KEEPS_LOOPS}},
    {"no-stack-protector", {.on = OPTION_UNGUARDED}},
    {"trapping-math", {.on = OPTION_TRAPS}},
    {"no-fast-math", {.on = OPTION_TRAPS}},
    {"no-unsafe-math-optimizations", {.on = OPTION_TRAPS}},
    {"rounding-math", {.on = OPTION_USES_FENV}},
    {"no-inline", {.on = OPTION_CAUTIOUS}},
    {"no-optimize-sibling-calls", {.on = OPTION_CAUTIOUS}},
    {"no-delete-null-pointer-checks", {.on = OPTION_CAUTIOUS}},
};

// clang-format off
// Hints with or without `no-`.
static const char *const tunings[] = {
    "inline*", "unroll*", "peel-loops", "tree-*", "ipa-*", "align-*", "sched*", "gcse*", "*vect-cost-model*", "loop-*",
    "split-*", "unswitch-loops", "expensive-optimizations", "crossjumping", "reorder-*", "if-conversion*", "tracer",
    "rename-registers", "web", "prefetch-loop-arrays", "predictive-commoning", "thread-jumps", "cse-*", "ivopts",
    "move-loop-*", "peephole*", "modulo-sched*", "selective-scheduling*", "graphite*", "ira-*", "partial-inlining",
    "hoist-adjacent-loads", "code-hoisting", "guess-branch-probability", "conserve-stack", "var-tracking*", "defer-pop",
    "caller-saves", "shrink-wrap*", "optimize-strlen", "variable-expansion-in-unroller", "branch-count-reg",
    "aggressive-loop-optimizations", "allow-store-data-races", "finite-loops", "strict-enums",
    "math-errno", "finite-math-only", "signed-zeros", "associative-math", "reciprocal-math", "fp-contract=*",
    "excess-precision=*", "cx-*"};

// Hints only as they stand: liberties, and what minicc does anyway.
static const char *const liberties[] = {
    "no-wrapv", "strict-overflow", "strict-aliasing", "fast-math", "unsafe-math-optimizations", "no-trapping-math",
    "no-rounding-math", "no-signaling-nans", "optimize-sibling-calls", "delete-null-pointer-checks",
    "omit-frame-pointer", "jump-tables", "no-trapv", "no-exceptions", "no-stack-check", "stack-clash-protection",
    "no-stack-clash-protection", "-param*"};

// Words of `target` that take away part of plain x86-64, or ask for other code. The rest only offer instructions.
static const char *const target_promises[] = {
    "general-regs-only", "no-sse", "no-sse2", "no-80387", "no-fancy-math-387", "no-cmov", "soft-float", "no-hard-float",
    "fpmath=*387*", "fpmath=both", "cld", "inline-all-stringops", "relax-cmpxchg-loop"};
static const char *const target_hints[] = {
    "default", "arch=*", "tune=*", "fpmath=sse", "prefer-vector-width=*", "3dnow*", "80387", "abm", "adx", "aes",
    "align-stringops", "amx-*", "avx*", "bmi*", "cl[dfwz]?*", "crc32", "cx16", "enqcmd", "f16c", "fancy-math-387", "fma*",
    "fsgsbase", "fxsr", "gfni", "hle", "hreset", "ieee-fp", "inline-stringops-dynamically", "kl", "lwp", "lzcnt", "mmx",
    "mov*", "mwait*", "pclmul", "pconfig", "pku", "popcnt", "prefetchwt1", "prfchw", "ptwrite", "rdpid", "rdrnd",
    "rdseed", "recip", "rtm", "sahf", "serialize", "sgx", "sha", "shstk", "sse*", "ssse3", "tbm", "tsxldtrk", "uintr",
    "vaes", "vpclmulqdq", "waitpkg", "wbnoinvd", "widekl", "xop", "xsave*"};
// clang-format on

static const char *without(const char *prefix, const char *word) {
    return strncmp(word, prefix, strlen(prefix)) ? word : word + strlen(prefix);
}

static OptionChange read_optimization(Checker *checker, const char *written, Location at) {
    const char *word = isdigit((unsigned char)*written) || !strcmp(written, "s")
                           ? arena_format(&checker->scratch, "O%s", written)
                           : without(strncmp(written, "-f", 2) ? "-" : "-f", written);
    for (size_t i = 0; i < COUNT_OF(optimizations); i++)
        if (fnmatch(optimizations[i].pattern, word, 0) == 0) return optimizations[i].change;
    if (*word && !matches_any(WORDS_IN(tunings), without("no-", word)) && !matches_any(WORDS_IN(liberties), word))
        error_at(checker, at, "the option '%s' of 'optimize' is not supported", written);
    return (OptionChange){0};
}

OptionChange read_optimizations(Checker *checker, const char *list, Location at) {
    OptionChange change = {0};
    StringVec words = split_at_commas(&checker->scratch, list);
    for_each(word, words) change = follow_change(change, read_optimization(checker, *word, at));
    return change;
}

void check_targets(Checker *checker, const char *list, Location at) {
    StringVec words = split_at_commas(&checker->scratch, list);
    for_each(word, words)
        if (**word && (matches_any(WORDS_IN(target_promises), *word) ||
                       !matches_any(WORDS_IN(target_hints), without("no-", *word))))
            error_at(checker, at, "the option '%s' of 'target' is not supported", *word);
}

void change_options(Entity *function, OptionChange change) {
    function->options = (uint8_t)((function->options & ~change.off) | change.on);
}
