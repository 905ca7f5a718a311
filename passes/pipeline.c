// The pass table, and the skeleton of the pipeline:
//
//  1. Every function gets SSA form and a fixed clean-up.
//  2. Branches are predicted, or given their profile.
//  3. Callees first, calls are inlined, with a clean-up so that each caller sees its callees' real size.
//  4. Each function that is still needed gets the passes that the order decision chooses.
//
// All but the inlining itself and the steps over the whole module are sweeps (sweep.h), which threads can share. How a
// single pass is run is the business of manager.c.
#include "ir/clone.h"
#include "passes/branches/predict.h"
#include "passes/module/across.h"
#include "passes/module/inline.h"
#include "passes/order.h"
#include "passes/sweep.h"

const Pass pass_table[] = {
#define X(word, function, ...) {.name = word, .run = function, .summary = __VA_ARGS__},
    PASSES(X)
#undef X
};
const uint32_t pass_count = COUNT_OF(pass_table);
_Static_assert(COUNT_OF(pass_table) <= 64, "the manager has one bit for each pass");

const Pass pipeline_steps[PIPELINE_STEP_COUNT] = {
    [STEP_LOWER] = {"lower", .summary = "the IR as the front end makes it, with a stack slot for every variable"},
    [STEP_COMPACT] = {"compact", .summary = "make a fresh copy, in which values and blocks get new numbers"},
    [STEP_PREDICT] = {"predict", .summary = "give every branch a probability"},
    [STEP_GLOBALS] = {"globals", .summary = "use what the whole file shows about arguments and variables"},
};

enum { MOST_ROUNDS = 8 }; // of a step that is repeated while it finds more

static const char FIRST_PASSES[] = "mem2reg,builtins,sroa,simplify,cfg,dce";
static const char AFTER_INLINING[] = "simplify,cfg,builtins,sroa,gvn,loads,simplify,cfg,dce";
static const char AFTER_CONSTANTS[] = "simplify,cfg,dce";
static const char AFTER_ANSWERS[] = "simplify,cfg,simplify,dce"; // in unoptimized code
static const char QUICK_PASSES[] = "gvn,loads,rotate,licm,divide,simplify,cfg,dce";
static const char PASSES_IF_HUGE[] = "gvn,divide";
const char *const default_speed_passes =
    "tailcall,sroa,tables,gvn,loads,arms,ranges,thread,simplify,cfg,"                 // scalars and branches
    "rotate,licm,unswitch,peel,simplify,cfg,gvn,loads,ranges,thread,states,simplify," // out of loops
    "dse,dce,ifconvert,cfg,"                                                          // plainer bodies
    "idioms,vectorize,carry,unroll,vectorize,"                                        // whole loops
    "divide,simplify,indvars,reassociate,gvn,pack,stores,casts,sink,dce,cfg";         // for the machine
const char *const default_size_passes =
    "tailcall,cfg,simplify,sroa,tables,gvn,loads,arms,ranges,thread,simplify,cfg," // scalars and branches
    "gvn,loads,dse,dce,ifconvert,simplify,"                                        // plainer bodies
    "divide,pack,stores,sink,dce,cfg,pin,pin,pins";                                // for the machine

static void report_module_step(const Module *module, uint32_t step, const PipelineOptions *options) {
    for_each_function(fn, module) report_step(EVENT_AFTER_STEP, fn, pipeline_steps[step].name, options);
}

// A fresh copy drops what the clean-up has deleted, which is most of what the front end or the inliner made.
static void compact(Function *old, void *context) {
    const PipelineOptions *options = context;
    Symbol *symbol = old->symbol;
    timer_enter(options->timer, pipeline_steps[STEP_COMPACT].name);
    require_order(old);
    discard_summary(options->inlining, old);
    symbol->function = clone_function(old);
    function_free(old);
    timer_leave(options->timer);
    report_step(EVENT_AFTER_STEP, symbol->function, pipeline_steps[STEP_COMPACT].name, options);
}

static void run_on_module(Module *module, void (*step)(Module *, Arena *scratch), const PipelineOptions *options) {
    Arena scratch = {0};
    timer_enter(options->timer, pipeline_steps[STEP_GLOBALS].name);
    step(module, &scratch);
    timer_leave(options->timer);
    arena_release(&scratch);
    report_module_step(module, STEP_GLOBALS, options);
}

// A clean-up can make the arguments of a library function known, and the result of that can help the next clean-up.
static void clean_up(Function *fn, const PipelineOptions *options) {
    if (!is_optimized(fn, options)) return;
    uint32_t round = 0;
    do run_passes(fn, AFTER_INLINING, options);
    while (++round < MOST_ROUNDS && run_passes(fn, "builtins", options));
}

static void clean_up_in_sweep(Function *fn, void *context) { clean_up(fn, context); }

// Says whether the function now needs a clean-up.
static bool inline_into(Function *fn, const PipelineOptions *options) {
    bool counts_arguments = !is_optimized(fn, options) && names_symbol_with(fn, SYMBOL_FORWARDING);
    bool changed = run_passes(fn, "inline", options);
    changed |= inline_forced_calls(fn, options->inlining);
    if (counts_arguments) run_passes(fn, AFTER_ANSWERS, options);
    return changed && is_optimized(fn, options);
}

// A clean-up may show that a call through a pointer is one of an always_inline function.
static void inline_revealed_calls(Function *fn, const PipelineOptions *options) {
    for (uint32_t round = 1; inline_forced_calls(fn, options->inlining) && round < MOST_ROUNDS; round++)
        clean_up(fn, options);
}

void inline_in_trial(Function *copy, const PipelineOptions *options) {
    Arena scratch = {0};
    PipelineOptions own = *options;
    own.inlining = copy_inlining(options->inlining, &scratch);
    if (inline_into(copy, &own)) {
        clean_up(copy, &own);
        inline_revealed_calls(copy, &own);
    }
    arena_release(&scratch);
}

// Each choice of the inliner depends on the earlier ones, so those are taken in turn. The clean-ups are independent.
static void inline_wave(SymbolVec wave, PipelineOptions *options, Arena *arena) {
    SymbolVec changed = {0}, grown = {0};
    for_each_pointer(symbol, wave) {
        uint32_t given_ids = symbol->function->id_count;
        if (!inline_into(symbol->function, options)) continue;
        vec_push(arena, &changed, symbol);
        if (symbol->function->id_count > given_ids + given_ids / 4) vec_push(arena, &grown, symbol);
    }
    sweep_functions(changed, clean_up_in_sweep, options, options);
    for_each_pointer(symbol, changed) inline_revealed_calls(symbol->function, options);
    sweep_functions(grown, compact, options, options);
    for_each_pointer(symbol, wave)
        if (is_optimized(symbol->function, options)) infer_effects(symbol->function);
}

static void inline_bottom_up(Module *module, PipelineOptions *options, Arena *arena) {
    WaveVec waves = bottom_up_waves(module, arena);
    options->inlining = start_inlining(module, arena);
    for_each(wave, waves) inline_wave(*wave, options, arena);
}

// Answers __builtin_constant_p and its like: once all inlining is done, what is not known will stay so. Even
// unoptimized code must lose the paths that the answers rule out, for those may call functions that exist nowhere.
static void answer_queries(Function *fn, const PipelineOptions *options) {
    Arena arena = {0};
    InstVec queries = find_queries(fn, &arena);
    if (queries.count) {
        clean_up(fn, options);
        queries = find_queries(fn, &arena);
    }
    for (uint32_t round = 1; queries.count; round++) {
        give_last_answers(fn, queries, round < MOST_ROUNDS);
        if (is_optimized(fn, options))
            clean_up(fn, options);
        else
            run_passes(fn, AFTER_ANSWERS, options);
        queries = find_queries(fn, &arena);
    }
    arena_release(&arena);
}

static void optimize_function(Function *fn, void *context) {
    const PipelineOptions *options = context;
    if (!is_defined(fn->symbol)) return;
    answer_queries(fn, options);
    if (symbol_has(fn->symbol, SYMBOL_UNOPTIMIZED)) return;
    if (is_huge(fn))
        run_passes(fn, PASSES_IF_HUGE, options);
    else if (options->level == LEVEL_O1)
        run_passes(fn, QUICK_PASSES, options);
    else
        run_chosen_order(fn, options);
}

static void run_first_passes(Function *fn, void *context) { run_passes(fn, FIRST_PASSES, context); }

// Passes look at other functions' symbols, and compacting changes those. So it has a sweep of its own.
static void take_first_steps(Module *module, PipelineOptions *options) {
    Arena arena = {0};
    SymbolVec functions = {0};
    run_on_module(module, remove_unused_symbols, options);
    for_each_function(fn, module)
        if (!symbol_has(fn->symbol, SYMBOL_UNOPTIMIZED)) vec_push(&arena, &functions, fn->symbol);
    sweep_functions(functions, run_first_passes, options, options);
    sweep_functions(functions, compact, options, options);
    module->is_prepared = true;
    arena_release(&arena);
}

void prepare_module(Module *module, PipelineOptions *options) {
    report_module_step(module, STEP_LOWER, options);
    take_first_steps(module, options);
}

// Says whether any function needed it.
static bool clean_up_changed(Module *module, const PipelineOptions *options) {
    bool has_any = false;
    for_each_function(fn, module) {
        if (!fn->awaits_clean_up || !is_optimized(fn, options)) continue;
        fn->awaits_clean_up = false;
        has_any |= run_passes(fn, AFTER_CONSTANTS, options);
    }
    return has_any;
}

// A constant that has reached a function may decide its branches, and so leave other arguments and variables constant.
static void spread_constants(Module *module, const PipelineOptions *options) {
    enum { MOST_SPREADS = 3 };
    Arena scratch = {0};
    for (uint32_t round = 0; round < (options->level == LEVEL_O1 ? 1 : MOST_SPREADS); round++) {
        if (round) run_on_module(module, remove_unused_symbols, options);
        if (!options->keeps_signatures) run_on_module(module, propagate_arguments, options);
        if (!options->keeps_signatures) run_on_module(module, propagate_results, options);
        run_on_module(module, classify_variables, options);
        if (!clean_up_changed(module, options)) break;
    }
    timer_enter(options->timer, pipeline_steps[STEP_GLOBALS].name);
    specialize_functions(module, options, &scratch);
    guard_likely_targets(module, options, &scratch);
    timer_leave(options->timer);
    arena_release(&scratch);
    clean_up_changed(module, options);
    run_on_module(module, remove_unused_symbols, options);
}

// A program that counts keeps all that separate files would keep, so that its profile serves those too.
static void optimize(Module *module, PipelineOptions *options, Arena *arena) {
    if (!module->is_prepared)
        take_first_steps(module, options);
    else if (!options->profile_output)
        run_on_module(module, remove_unused_symbols, options);
    predict_branches(module, options);
    report_module_step(module, STEP_PREDICT, options);
    spread_constants(module, options);
    inline_bottom_up(module, options, arena);
    run_on_module(module, remove_unused_symbols, options);
    if (!options->keeps_signatures) run_on_module(module, drop_unused_arguments, options);
    if (options->level != LEVEL_O1) run_on_module(module, classify_variables, options);
    mark_cold_functions(module, options);
    sweep_module(module, optimize_function, options, options);
    module->is_read_only = true; // for the trials of whoever holds the module afterwards
    run_on_module(module, remove_unused_symbols, options);
}

// At -O0 and -Og only always_inline functions are inlined. Those that ask about their arguments must see them as
// values.
static void inline_unoptimized(Module *module, PipelineOptions *options, Arena *arena) {
    for_each_function(fn, module)
        if (symbol_has(fn->symbol, SYMBOL_ALWAYS_INLINE) && find_queries(fn, arena).count)
            run_passes(fn, "mem2reg", options);
    inline_bottom_up(module, options, arena);
    run_on_module(module, remove_inlined_functions, options);
    for_each_function(fn, module) answer_queries(fn, options);
}

void optimize_module(Module *module, PipelineOptions *options) {
    Arena arena = {0};
    module->is_read_only = false;
    if (!module->is_prepared) report_module_step(module, STEP_LOWER, options);
    bool has_forced_inlining = prepare_forced_inlining(module, &arena);
    if (options->passes) {
        SymbolVec order = bottom_up_functions(module, &arena);
        options->inlining = start_inlining(module, &arena);
        for_each(symbol, order) run_passes((*symbol)->function, options->passes, options);
    } else if (options->level != LEVEL_O0 || options->profile_output) {
        optimize(module, options, &arena);
    } else if (has_forced_inlining) {
        inline_unoptimized(module, options, &arena);
    }
    finish_inlining(options->inlining);
    options->inlining = NULL;
    arena_release(&arena);
}
