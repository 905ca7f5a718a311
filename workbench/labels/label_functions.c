// Labels for `order` and `regalloc`. The program is compiled with the same choice for every function, and each
// function is priced by itself. For speed, counters are added after the optimizer and the program is run, so the
// block counts are exact whatever the passes have done to the graph.
#include "workbench/labels/labeller.h"

#include "passes/order.h"

#include <math.h>

typedef struct {
    Labeller *labeller;
    Map labels; // by function_key: an index into the labels, plus one
    uint32_t source;
} Experiment;

static uint64_t function_key(const Experiment *experiment, const Name *name) {
    return pair_key(experiment->source, name->id);
}

static void note_function(const Question *question, Answer *answer, void *context) {
    Experiment *experiment = context;
    Labeller *labeller = experiment->labeller;
    (void)answer;
    if (question->kind != labeller->kind) return;
    uint64_t *index =
        map_place(labeller->arena, &experiment->labels, function_key(experiment, question->site->function));
    if (*index) return;
    add_label(labeller, name_site(&labeller->visits, question->kind, question->site, labeller->arena),
              question->features, question->legal);
    *index = labeller->labels.count;
}

static void price_function(Experiment *experiment, const Function *fn, const BackendOptions *backend, uint32_t choice) {
    Labeller *labeller = experiment->labeller;
    uint64_t index = map_get(&experiment->labels, function_key(experiment, fn->symbol->name));
    Label *label = index ? &labeller->labels.items[index - 1] : NULL;
    if (!label || isnan(label->costs[choice])) return;
    FunctionCost cost = measure_function(fn, backend);
    cost.cycles *= fn->entry_count < 1 ? 0 : fn->entry_count;
    const char *text = labeller->choices.items[choice];
    bool is_usual = !strcmp(text, label->row.hand.text);
    if (is_usual) add_cost(&labeller->total, cost);
    label->costs[choice] = labeller->goal == GOAL_SIZE ? (double)cost.bytes : cost.cycles;
    if (labeller->kind == &regalloc_decision) {
        label->burdens[choice] = (double)cost.allocator_work;
        return;
    }
    label->burdens[choice] = labeller->kind->work(text, label->row.features, labeller->arena);
    if (is_usual) labeller->total_passes += label->burdens[choice];
}

// The questions are noted before the counts are applied, so that no feature knows more than it would in use.
static void price_program(Experiment *experiment, Compiler *compiler, const Profile *counts, uint32_t choice) {
    const Program *program = experiment->labeller->program;
    for (experiment->source = 0; experiment->source < program->own_count; experiment->source++) {
        decider_overrule(compiler->decider, (Overrule){note_function, experiment});
        Module *module = optimized_module(compiler, program->sources.items[experiment->source]);
        if (experiment->labeller->kind == &regalloc_decision && !choice) measure_module(module, &compiler->backend);
        if (counts) apply_late_counts(module, counts);
        for_each(symbol, module->symbols)
            if ((*symbol)->function) price_function(experiment, (*symbol)->function, &compiler->backend, choice);
        module_free(module);
    }
}

void label_functions(Labeller *labeller) {
    Experiment experiment = {.labeller = labeller};
    const Profile *counts = NULL;
    for (uint32_t choice = 0; choice < labeller->choices.count; choice++) {
        CompileOptions options = options_for_program(labeller->campaign, labeller->program);
        vec_push(labeller->arena, &options.policies,
                 arena_format(labeller->arena, "%s=%s", labeller->kind->name, labeller->choices.items[choice]));
        // The allocator does not change the IR, so one run serves both of its choices.
        if (labeller->goal == GOAL_SPEED && (!counts || labeller->kind == &order_decision))
            counts = count_blocks(labeller, &options);
        Compiler *compiler = first_choice_compiler(&options);
        price_program(&experiment, compiler, counts, choice);
        compiler_finish(compiler, false);
    }
}
