// The pass manager: the only code that runs a pass. For each name in a list it does what the pass's row says:
//
//     prepare what it needs  ->  run it  ->  if it changed something, run its clean-up  ->  perhaps another round
//
// A clean-up is a list of passes like any other. So every run of a pass comes through here, and is timed, verified,
// shown to the observer, counted against --pass-limit or left out in the same way.
#include "ir/text.h"
#include "passes/loops/loops.h"
#include "passes/module/inline.h"
#include "support/fatal.h"

// One bit for each row of the table.
typedef uint64_t PassSet;
#define X(...) +1 // NOLINT(bugprone-macro-parentheses)
enum { PASS_COUNT = PASSES(X) };
#undef X
_Static_assert(PASS_COUNT <= 64, "a PassSet must have a bit for each pass");

typedef struct {
    Function *fn;
    const PipelineOptions *options;
    PassSet omitted;
} Manager;

static const Pass *find_pass(const char *name, size_t length) {
    for (const Pass *pass = pass_table; pass < pass_table + pass_count; pass++)
        if (pass->name[0] == name[0] && !strncmp(pass->name, name, length) && !pass->name[length]) return pass;
    return NULL;
}

const char *find_unknown_pass(const char *list, Arena *arena) {
    for (;; list++) {
        size_t length = strcspn(list, ",");
        if (!find_pass(list, length)) return arena_string(arena, list, length);
        list += length;
        if (!*list) return NULL;
    }
}

void report_step(EventType type, const Function *fn, const char *step, const PipelineOptions *options) {
    if (!is_trial(fn)) notify(options->observer, (Event){type, step, .function = fn});
}

static PassSet passes_in(const char *list) {
    PassSet set = 0;
    for (size_t length; *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        set |= (PassSet)1 << (find_pass(list, length) - pass_table);
    }
    return set;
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

static bool is_in_pass; // until vectorize and pack leave their clean-ups to the manager

static bool run_round(Function *fn, const Pass *pass, PassContext *context) {
    const PipelineOptions *options = context->options;
    timer_enter(options->timer, pass->name);
    is_in_pass = pass->run == vectorize_loops || pass->run == pack_statements;
    bool changed = prepare(fn, pass->needs) && pass->run(fn, context);
    is_in_pass = false;
    timer_leave(options->timer);
    if (changed) discard_summary(options->inlining, fn);
    const char *fault = options->verify ? verify_function(fn, &context->scratch) : NULL;
    if (fault) internal_error("the pass '%s' has left bad IR in '%s': %s", pass->name, fn->symbol->name->text, fault);
    arena_release(&context->scratch);
    report_step(EVENT_AFTER_STEP, fn, pass->name, options);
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
    for (size_t length; *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        const Pass *pass = find_pass(list, length);
        PassSet bit = (PassSet)1 << (pass - pass_table);
        if (skipped & bit) continue;
        skipped |= bit;
        if (run_pass(manager, pass)) changed = true, skipped = manager->omitted;
    }
    return changed;
}

static bool run_without(Function *fn, const char *list, PassSet omitted, const PipelineOptions *options) {
    if (is_in_pass) return false;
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
