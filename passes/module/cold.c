// Finds the functions whose speed does not matter. They are marked `cold`, and from then on compiled as at -Os.
//
// Guessed frequencies are trusted only to say that a function is almost never called, as one that is reached only on
// the way to abort() is. A profile also shows which functions have much code for the time that is spent in them:
//
//     share of the time    share of the code
//     30%                  2%                    hot
//     0.01%                2%                    cold: all such functions together have at most 2% of the time
//
// This follows inlining, which moves time from a callee to its callers.
#include "passes/passes.h"

static const double RARE_CALLS = 0.001, LEAST_TIME_FOR_CODE = 0.02;

bool is_rarely_called(const Function *fn) {
    return symbol_has(fn->symbol, SYMBOL_COLD) || (fn->entry_count > 0 && fn->entry_count < RARE_CALLS);
}

static bool has_little_time(Function *fn) {
    return !fn->is_irreducible &&
           share_of_time(fn, expected_insts(fn)) < LEAST_TIME_FOR_CODE * share_of_code(fn, count_insts(fn));
}

void mark_cold_functions(Module *module, const PipelineOptions *options) {
    bool is_measured = has_true_counts(options);
    if (options->profile && !is_measured) return;
    for_each_function(fn, module) {
        if (is_measured) require_frequencies(fn);
        if (is_rarely_called(fn) || (is_measured && has_little_time(fn))) fn->symbol->flags |= SYMBOL_COLD;
    }
}
