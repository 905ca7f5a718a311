// The largest functions go first, so that the threads end together.
#include "passes/sweep.h"

#include "support/jobs.h"

typedef struct {
    Vec(Function *) functions;
    void (*step)(Function *fn, void *context);
    void *context;
} Sweep;

bool is_unwatched(const PipelineOptions *options) {
    return !options->timer && !options->passes_left && !(options->observer && options->observer->wants) &&
           is_stateless(options->decider);
}

static void take_step(uint32_t index, void *context) {
    const Sweep *sweep = context;
    sweep->step(sweep->functions.items[index], sweep->context);
}

static int largest_first(const void *a, const void *b) {
    const Function *x = *(Function *const *)a, *y = *(Function *const *)b;
    return x->id_count != y->id_count ? THREE_WAY(y->id_count, x->id_count) : THREE_WAY(x->symbol->id, y->symbol->id);
}

void sweep_module(Module *module, void (*step)(Function *fn, void *context), void *context, bool may_share) {
    Arena arena = {0};
    Sweep sweep = {.step = step, .context = context};
    uint64_t effort = 0;
    for_each_function(fn, module) {
        vec_push(&arena, &sweep.functions, fn);
        effort += may_share ? fn->id_count / 2 + 1 : 0;
    }
    if (may_share) vec_sort(sweep.functions, largest_first);
    run_jobs(&(Jobs){sweep.functions.count, take_step, .context = &sweep, .effort = effort});
    arena_release(&arena);
}
