// The optimizer as the driver sees it.
#pragma once

#include "ir/ir.h"
#include "ml/decision.h"
#include "support/timer.h"

typedef enum { LEVEL_O0, LEVEL_O1, LEVEL_O2, LEVEL_O3, LEVEL_OS } OptLevel;

typedef struct Inlining Inlining;
typedef struct PassContext PassContext;
typedef struct Profile Profile;

// The whole program as a profile shows it, in all its files: the sum of all counts, and the number of counters.
typedef struct {
    double runs, counters;
} ProfileTotals;

typedef struct {
    OptLevel level;
    const char *passes;        // --passes: a list with commas that replaces the pipeline; or null
    bool verify;               // check the IR after every pass
    StringVec omitted_passes;  // these never run: gcc's -fno-tree-vectorize and its like
    bool no_inlining;          // but of always_inline functions
    bool inlines_only_hinted;  // only functions that are declared inline, or are static and called once
    bool inlines_whole_bodies; // never only the quick part of a function
    bool keeps_single_calls;   // that a function is called only once is no reason to inline it
    bool keeps_signatures;     // arguments are neither propagated into callees nor dropped
    Decider *decider;
    Timer *timer; // or null
    // The bytes that the back end would make of a function; for -Os, which tries several orders.
    double (*measure)(const Function *fn, void *context);
    void *measure_context;
    const char *profile_output; // -fprofile-generate: the file to which the program appends its counts; or null
    const Profile *profile;     // -fprofile-use, from read_profile in profile.h; or null
    ProfileTotals measured;     // of that profile; zero if it may only set probabilities, as it does for labels
    const Observer *observer;   // or null
    uint64_t *passes_left;      // --pass-limit: how many more may run; or null
    Inlining *inlining;         // the inliner's state while optimize_module runs, and else null
} PipelineOptions;

// Whether the frequencies are a profile's counts, which may be trusted to say what is hot.
static inline bool has_true_counts(const PipelineOptions *options) { return options->measured.runs > 0; }
// Whether the function gets more than the inlining that always_inline demands.
static inline bool is_optimized(const Function *fn, const PipelineOptions *options) {
    return options->level != LEVEL_O0 && !symbol_has(fn->symbol, SYMBOL_UNOPTIMIZED);
}

// ---- Passes, and the manager that runs them (manager.c)

// What the manager prepares for a pass.
typedef enum {
    NEEDS_ORDER,          // the blocks are in reverse postorder, and all are reachable
    NEEDS_DOMINATORS,     // that, and the dominator tree
    NEEDS_LOOPS,          // canonical loops (loops/loops.h); a function that has no loop is skipped
    NEEDS_LOOPS_AND_ROOM, // the pass copies loops, so a very large function is skipped too
} PassNeeds;

// A row of the table in passes.h.
typedef struct {
    const char *name, *summary;
    bool (*run)(Function *fn, PassContext *context); // returns whether it changed anything
    PassNeeds needs;
    Op works_on[4];             // if any are named, a function that has none of these operations is skipped
    bool keeps_counts;          // it rearranges branches, but each call stays as frequent; --verify checks that
    const char *clean_up;       // the passes that follow a round that has changed something; or null
    uint32_t most_rounds;       // of a pass that may want another round
    const char *between_rounds; // if not null, these take the place of `clean_up` when it does want one
} Pass;

extern const Pass pass_table[];
extern const uint32_t pass_count;

// The first name in a list with commas that is not a pass, in `arena`; null if all are.
const char *find_unknown_pass(const char *list, Arena *arena);
// How many passes of a valid list have anything to look at in a function with loops, or in one without.
uint32_t count_passes(const char *list, bool has_loops);
// Runs a valid list of passes on one function, each with its clean-up. Says whether any changed it.
bool run_passes(Function *fn, const char *list, const PipelineOptions *options);
// The same for an order, which is complete: a pass that it does not name is left out of the clean-ups too.
bool run_order(Function *fn, const char *list, const PipelineOptions *options);
// Whether the function is only a clone, on which something is being tried.
static inline bool is_trial(const Function *fn) { return fn != fn->symbol->function; }
// Tells the observer of a step, unless it is part of a trial.
void report_step(EventType type, const Function *fn, const char *step, const PipelineOptions *options);

// ---- The pipeline (pipeline.c)

// The steps of the pipeline that are not passes. Their rows have only a name and a summary.
enum { STEP_LOWER, STEP_COMPACT, STEP_PREDICT, STEP_GLOBALS, PIPELINE_STEP_COUNT };
extern const Pass pipeline_steps[PIPELINE_STEP_COUNT];

// The default orders, as lists with commas.
extern const char *const default_speed_passes, *const default_size_passes;

// Does to a clone what the pipeline's inlining would do to its original, and leaves the inliner's state as it was.
void inline_in_trial(Function *copy, const PipelineOptions *options);
// The first steps, which look at one unit alone. They come before units are linked or stored, so that a function has
// the same shape, and the same record in a profile, with and without -flto. optimize_module takes them if nobody has.
void prepare_module(Module *module, PipelineOptions *options);
// The whole pipeline for the level, or else options->passes on each function, callees first.
void optimize_module(Module *module, PipelineOptions *options);

// Reports the calls that are left of functions with the attribute `error` or `warning`, and of those that exist only
// inlined. Returns false after an error.
bool check_remaining_calls(const Module *module);

// The decisions that passes take.
extern const DecisionKind order_decision, branch_decision, switch_decision, inline_decision, unroll_decision;

static inline Site site_at(const Function *fn, Position position) {
    return (Site){unit_of(fn->module, fn->symbol), name_in_unit(fn->symbol), position, fn->module->inlined_calls.items,
                  NULL};
}
