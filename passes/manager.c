// The pass manager: the only code that runs a pass. For each name in a list it does what the pass's row says:
//
//     prepare what it needs  ->  run it  ->  if it changed something, run its clean-up  ->  perhaps another round
//
// A clean-up is a list of passes like any other. So every run of a pass comes through here, and is timed, verified,
// shown to the observer, counted against --pass-limit or left out in the same way.
//
// A pass that is left out never runs, not even as another's clean-up. A flag such as -fno-tree-vectorize leaves it out
// of the whole compilation, and an order that does not name it leaves it out of all that the order runs. The passes of
// --passes get their whole clean-ups. Repairing SSA form (ir/ssa.h) is no pass, and cannot be left out.
//
// Every algorithm that could take more than linear time has a bound, which is a named constant in its file. Past it,
// this happens:
//
//     the whole pipeline      ir/analysis.h              clean-up, inlining, gvn, divide and linear scan are left, and
//                                                        only the branches of loops are predicted
//     unroll, vectorize       this file                  they are not done
//     promoting variables     ir/ssa.c                   those that are used least stay in memory
//     finding loops           ir/analysis/loops.c        deeper cycles are not optimized as loops
//     footprints              ir/footprint.h             the function may touch anything
//     eliminating loads       memory/loads.c             the oldest location is forgotten, or all are; the load stays
//     facts from branches     control/facts.c            those of further dominators are not used
//     state machines          control/states.c           the switch stays
//     repeated choices        control/repeats.c          the choice is made again
//     hoisting loads          loops/licm.h               only arithmetic moves
//     a caller's size         module/inline_decision.c   only callees no larger than the call are inlined
//     a chain of calls        module/inline.h            the call stays, unless it is always_inline
//     a quick part            module/inline_partial.c    the callee is inlined whole or not at all
//
// The opening comment of backend/backend.c has the same for the back end.
#include "ir/text.h"
#include "passes/loops/loops.h"
#include "passes/module/inline.h"
#include "support/fatal.h"

// Copying the loops of a function larger than this would multiply its compile time, so they stay as they are.
enum { LARGEST_GROWING_FUNCTION = 20000 };

// One bit for each row of the table, which has at most 64.
typedef uint64_t PassSet;

typedef struct {
    Function *fn;
    const PipelineOptions *options;
    PassSet omitted;
} Manager;

// Takes the first name off a list with commas. Null if no pass has that name. In a small function this can cost as
// much as the pass, so only the rows with the right length and first letter are compared.
static const Pass *take_pass(const char **list) {
#define KEY(word, length) (uint8_t)(8 * (size_t)(word)[0] + (length))
#define X(word, ...) KEY(word, sizeof(word) - 1),
    static const uint8_t keys[] = {PASSES(X)};
#undef X
    const char *name = *list;
    size_t length = (size_t)(strchrnul(name, ',') - name);
    *list += length + (name[length] == ',');
    for (const uint8_t *key = keys; (key = memchr(key, KEY(name, length), (size_t)(keys + sizeof keys - key))); key++) {
        const Pass *pass = &pass_table[key - keys];
        if (!strncmp(pass->name, name, length) && !pass->name[length]) return pass;
    }
    return NULL;
}

// A comma at the end is followed by an empty name.
const char *find_unknown_pass(const char *list, Arena *arena) {
    for (const char *name = list;; name = list) {
        if (!take_pass(&list)) return arena_string(arena, name, strcspn(name, ","));
        if (list[-1] != ',') return NULL;
    }
}

uint32_t count_passes(const char *list, bool has_loops) {
    uint32_t count = 0;
    while (*list) {
        PassNeeds needs = take_pass(&list)->needs;
        count += has_loops || (needs != NEEDS_LOOPS && needs != NEEDS_LOOPS_AND_ROOM);
    }
    return count;
}

void report_step(EventType type, const Function *fn, const char *step, const PipelineOptions *options) {
    if (!is_trial(fn)) notify(options->observer, type, step, .function = fn);
}

static PassSet bit_of(const Pass *pass) { return (PassSet)1 << (pass - pass_table); }

static PassSet passes_in(const char *list) {
    PassSet set = 0;
    while (*list) set |= bit_of(take_pass(&list));
    return set;
}

static bool has_room_to_grow(const Function *fn) {
    return fn->id_count <= LARGEST_GROWING_FUNCTION || count_insts(fn) <= LARGEST_GROWING_FUNCTION;
}

static bool may_have_work(const Function *fn, const Pass *pass) {
    for (size_t i = 0; i < COUNT_OF(pass->works_on) && pass->works_on[i]; i++)
        if (may_have(fn, pass->works_on[i])) return true;
    return !pass->works_on[0];
}

// Returns whether the pass has anything to work on.
static bool prepare(Function *fn, PassNeeds needs) {
    switch (needs) {
    case NEEDS_ORDER: require_order(fn); break;
    case NEEDS_DOMINATORS: require_dominators(fn); break;
    case NEEDS_LOOPS: return canonicalize_loops(fn);
    case NEEDS_LOOPS_AND_ROOM: return has_room_to_grow(fn) && canonicalize_loops(fn);
    }
    return true;
}

static bool run_round(Function *fn, const Pass *pass, PassContext *context) {
    const PipelineOptions *options = context->options;
    CallFlow flow = {0};
    bool checks_flow = options->verify && pass->keeps_counts;
    if (checks_flow) count_calls(&flow, fn, false, &context->scratch);
    timer_enter(options->timer, pass->name);
    bool changed = prepare(fn, pass->needs) && may_have_work(fn, pass) && pass->run(fn, context);
    timer_leave(options->timer);
    if (changed) discard_summary(options->inlining, fn);
    const char *fault = options->verify ? verify_function(fn, &context->scratch) : NULL;
    if (checks_flow && changed && !fault) {
        count_calls(&flow, fn, true, &context->scratch);
        fault = verify_flow(&flow, &context->scratch);
    }
    if (fault) internal_error("the pass '%s' has left bad IR in '%s': %s", pass->name, fn->symbol->name->text, fault);
    arena_release(&context->scratch);
    if (changed || !context->round) report_step(EVENT_AFTER_STEP, fn, pass->name, options);
    return changed;
}

static bool run_list(const Manager *manager, const char *list);

static bool run_pass(const Manager *manager, const Pass *pass) {
    Function *fn = manager->fn;
    const PipelineOptions *options = manager->options;
    if (options->passes_left && !is_trial(fn)) {
        if (!*options->passes_left) return false;
        --*options->passes_left;
    }
    report_step(EVENT_BEFORE_STEP, fn, pass->name, options);
    bool changed = false;
    for (uint32_t round = 0;; round++) {
        PassContext context = {.options = options, .round = round};
        bool changed_now = run_round(fn, pass, &context);
        changed |= changed_now;
        if (context.wants_another_round && pass->between_rounds)
            changed |= run_list(manager, pass->between_rounds);
        else if (changed_now && pass->clean_up)
            run_list(manager, pass->clean_up);
        if (!context.wants_another_round || round + 1 >= pass->most_rounds) return changed;
    }
}

// A pass is skipped if nothing has changed since it last ran in this list.
static bool run_list(const Manager *manager, const char *list) {
    PassSet skipped = manager->omitted;
    bool changed = false;
    while (*list) {
        const Pass *pass = take_pass(&list);
        if (skipped & bit_of(pass)) continue;
        skipped |= bit_of(pass);
        if (run_pass(manager, pass)) changed = true, skipped = manager->omitted;
    }
    return changed;
}

static bool run_without(Function *fn, const char *list, PassSet omitted, const PipelineOptions *options) {
    for_each(name, options->omitted_passes) omitted |= passes_in(*name);
    bool changed = run_list(&(Manager){fn, options, omitted}, list);
    if (!is_trial(fn) && !fn->module->is_read_only) merge_additions(fn);
    return changed;
}

bool run_passes(Function *fn, const char *list, const PipelineOptions *options) {
    return run_without(fn, list, 0, options);
}

bool run_order(Function *fn, const char *list, const PipelineOptions *options) {
    return run_without(fn, list, ~passes_in(list), options);
}
