// Options for single functions: the attributes `optimize` and `target`, and the pragmas of the same names.
//
//     __attribute__((optimize("O2", "wrapv,no-strict-aliasing"))) int hash(int *key);
//
// A word that permits or tunes is a hint. One that promises is obeyed, if need be by not optimizing the function at
// all. Any other is refused. The options of the command line hold in every function besides. Since code moves
// from one function to another, an instruction or a floating liberty that one gives up is lost to the whole file.
// The instructions that one adds are its own, and it is inlined only where they are allowed too.
#include "frontend/check/declarations.h"

#include <ctype.h>
#include <fnmatch.h>

// Shell patterns, tried in order.
static const struct {
    const char *pattern;
    OptionChange change;
    MathLiberties withdrawn;
} optimizations[] = {
    {"O0", .change = {.on = OPTION_UNOPTIMIZED}},
    {"O", .change = {.off = OPTION_UNOPTIMIZED}},
    {"O[1-9sgz]", .change = {.off = OPTION_UNOPTIMIZED}},
    {"Ofast", .change = {.off = OPTION_UNOPTIMIZED}},
    {"wrapv", .change = {.on = OPTION_WRAPS}},
    {"no-strict-overflow", .change = {.on = OPTION_WRAPS}},
    {"no-strict-aliasing", .change = {.on = OPTION_ALIASES}},
    {"no-tree-loop-distribute-patterns", .change = {.on = OPTION_KEEPS_LOOPS}},
    {"no-stack-protector", .change = {.on = OPTION_UNGUARDED}},
    {"trapping-math", {.on = OPTION_TRAPS}, MATH_REASSOCIATE},
    {"no-fast-math", {.on = OPTION_TRAPS}, ALL_LIBERTIES},
    {"no-unsafe-math-optimizations", {.on = OPTION_TRAPS}, UNSAFE_MATH},
    {"no-associative-math", .withdrawn = MATH_REASSOCIATE},
    {"no-reciprocal-math", .withdrawn = MATH_RECIPROCALS},
    {"signed-zeros", .withdrawn = MATH_NO_SIGNED_ZEROS | MATH_REASSOCIATE},
    {"no-finite-math-only", .withdrawn = MATH_FINITE},
    {"math-errno", .withdrawn = MATH_NO_ERRNO},
    {"fp-contract=o[nf]*", .withdrawn = MATH_CONTRACT},
    {"rounding-math", {.on = OPTION_USES_FENV}, ALL_LIBERTIES},
    {"no-inline", .change = {.on = OPTION_CAUTIOUS}},
    {"no-optimize-sibling-calls", .change = {.on = OPTION_CAUTIOUS}},
    {"no-delete-null-pointer-checks", .change = {.on = OPTION_CAUTIOUS}},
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
    "excess-precision=*", "cx-*"};

// Hints only as they stand: liberties, and what minicc does anyway.
static const char *const liberties[] = {
    "no-wrapv", "strict-overflow", "strict-aliasing", "fast-math", "unsafe-math-optimizations", "no-trapping-math",
    "no-rounding-math", "no-signaling-nans", "optimize-sibling-calls", "delete-null-pointer-checks",
    "omit-frame-pointer", "jump-tables", "no-trapv", "no-exceptions", "no-stack-check", "stack-clash-protection",
    "no-stack-clash-protection", "-param*", "no-math-errno", "finite-math-only", "no-signed-zeros", "associative-math",
    "reciprocal-math", "fp-contract=fast"};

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
    for (size_t i = 0; i < COUNT_OF(optimizations); i++) {
        if (fnmatch(optimizations[i].pattern, word, 0) != 0) continue;
        checker->withdrawn.liberties |= optimizations[i].withdrawn;
        return optimizations[i].change;
    }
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

// A processor that minicc does not know may have anything, or lack it: the function may ask for what the unit has, and
// the optimizer chooses none of it.
static void rule_out_features(Checker *checker, const char *word, OptionChange *change) {
    CpuFeatures kept = ALL_FEATURES;
    bool is_known = word == without("arch=", word) || find_processor(without("arch=", word), &kept);
    if (word != without("no-", word)) {
        kept &= (CpuFeatures)~features_turned_off(without("no-", word));
        change->features &= kept;
    }
    if (is_known) change->lost_features |= ALL_FEATURES & (CpuFeatures)~kept;
    checker->withdrawn.features |= is_known ? change->lost_features : ALL_FEATURES;
}

OptionChange read_targets(Checker *checker, const char *list, Location at) {
    OptionChange change = {0};
    StringVec words = split_at_commas(&checker->scratch, list);
    for_each_pointer(word, words) {
        CpuFeatures added = features_turned_on(word);
        if (!strncmp(word, "avx", strlen("avx")) && !added)
            added = features_turned_on("avx2"); // what all later ones build on
        if (word != without("arch=", word)) find_processor(without("arch=", word), &added);
        change.features |= added | (added & CPU_SSE4_2 ? CPU_POPCNT : 0);
        rule_out_features(checker, word, &change);
        if (*word && (matches_any(WORDS_IN(target_promises), word) ||
                      !matches_any(WORDS_IN(target_hints), without("no-", word))))
            error_at(checker, at, "the option '%s' of 'target' is not supported", word);
    }
    return change;
}

void change_options(Entity *function, OptionChange change) {
    function->options = (uint8_t)((function->options & ~change.off) | change.on);
    function->features |= change.features;
    function->lost_features |= change.lost_features;
}
