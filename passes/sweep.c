// The largest functions go first, so that the threads end together.
#include "passes/sweep.h"

#include "ir/additions.h"
#include "support/jobs.h"

typedef struct {
    SymbolVec functions;
    SweepStep *step;
    void *context;
} Sweep;

bool is_unwatched(const PipelineOptions *options) {
    return !options->timer && !options->passes_left && !(options->observer && options->observer->wants) &&
           is_stateless(options->decider);
}

static void take_step(uint32_t index, void *context) {
    const Sweep *sweep = context;
    sweep->step(sweep->functions.items[index]->function, sweep->context);
}

static int largest_first(const void *a, const void *b) {
    const Function *x = (*(Symbol *const *)a)->function, *y = (*(Symbol *const *)b)->function;
    return x->id_count != y->id_count ? THREE_WAY(y->id_count, x->id_count) : THREE_WAY(x->symbol->id, y->symbol->id);
}

void sweep_functions(SymbolVec functions, SweepStep *step, void *context, const PipelineOptions *options) {
    if (!functions.count) return;
    Arena arena = {0};
    Module *module = functions.items[0]->function->module;
    Sweep sweep = {functions, step, context};
    Jobs jobs = {functions.count, take_step, .context = &sweep};
    if (is_unwatched(options))
        for_each_pointer(symbol, functions) jobs.effort += symbol->function->id_count / 2 + 1;
    if (may_get_threads(&jobs)) {
        sweep.functions.items = arena_copy(&arena, functions.items, functions.count * sizeof(Symbol *));
        vec_sort(sweep.functions, largest_first);
    }
    module->is_read_only = true;
    run_jobs(&jobs);
    module->is_read_only = false;
    for_each_pointer(symbol, functions) merge_additions(symbol->function);
    arena_release(&arena);
}

void sweep_module(Module *module, SweepStep *step, void *context, const PipelineOptions *options) {
    Arena arena = {0};
    SymbolVec functions = {0};
    for_each_function(fn, module) vec_push(&arena, &functions, fn->symbol);
    sweep_functions(functions, step, context, options);
    arena_release(&arena);
}
