// Labels for `inline`, and for `order` and `unroll` at -Os: the price of a function's machine code after one decision
// has been changed, in bytes or in estimated cycles under a real profile. A call that is not inlined is charged its
// callee's cycles, and its share of the bytes of a callee that would go if nothing called it.
//
// A profile makes the labels true, but it would also leak into features such as "how hot is this site", which a
// model never sees so clearly in use. So each source is compiled twice. The first time, without the profile, the
// questions and answers are noted. The second time the same answers are given, and the alternatives are priced.
#include "workbench/labels/labeller.h"

#include "ir/clone.h"
#include "ml/policy.h"
#include "passes/module/inline.h"
#include "passes/order.h"

#include <math.h>

// Each label compiles the whole function again, so only a sample of a large function's sites is labelled.
enum { INSTRUCTIONS_TO_SPEND = 30000, COLD_INSTRUCTIONS_TO_SPEND = 1000 };

enum { MOST_CYCLES_FROM_INLINING = 12 };

// A decision of the compilation without a profile.
typedef struct {
    const DecisionKind *kind;
    const char *site;
    Position position;
    const float *features;
    ChoiceSet legal;
    Answer answer;
} Noted;

typedef struct {
    Labeller *labeller;
    Vec(Noted) noted;
    Map notes;                // by site: an index into `noted`, plus one
    Vec(const Noted *) asked; // in the latest experiment without a change, of the kind that is labelled
    const Noted *changed;     // the decision that the experiment answers with `change`; or null
    Answer change;
    const Symbol *callee;     // at the call that is being labelled; or null
    Vec(FunctionCost) prices; // by symbol, for the callees that are done
} Experiments;

// ---- Noting decisions, and repeating them

static uint64_t *note_place(Experiments *experiments, const Question *question, const char **site) {
    Labeller *labeller = experiments->labeller;
    const DecisionKind *kind = question->kind;
    if (kind != labeller->kind && kind != &inline_decision && kind != &unroll_decision && kind != &order_decision)
        return NULL;
    *site = name_site(&labeller->visits, question->kind, question->site, labeller->arena);
    return map_place(labeller->arena, &experiments->notes, site_key(question->kind->name, *site));
}

static void note_decision(const Question *question, Answer *answer, void *context) {
    Experiments *experiments = context;
    Arena *arena = experiments->labeller->arena;
    const char *site;
    uint64_t *place = note_place(experiments, question, &site);
    if (!place) return;
    const float *features = arena_copy(arena, question->features, question->kind->feature_count * sizeof(float));
    vec_push(arena, &experiments->noted,
             (Noted){question->kind, site, question->site->position, features, question->legal, *answer});
    *place = experiments->noted.count;
}

static void repeat_decision(const Question *question, Answer *answer, void *context) {
    Experiments *experiments = context;
    const char *site;
    const uint64_t *place = note_place(experiments, question, &site);
    if (!place || !*place) return;
    const Noted *noted = &experiments->noted.items[*place - 1];
    if (noted->kind == experiments->labeller->kind && !experiments->changed && noted->legal == question->legal)
        vec_push(experiments->labeller->arena, &experiments->asked, noted);
    Answer wanted = noted == experiments->changed ? experiments->change : noted->answer;
    if (question->legal >> wanted.choice & 1) *answer = wanted;
}

// ---- Experiments on one function

static FunctionCost price_with_callee(const Experiments *experiments, Function *fn) {
    FunctionCost cost = measure_function(fn, &experiments->labeller->compiler->backend);
    if (!experiments->callee) return cost;
    require_frequencies(fn);
    for_each_block(block, fn)
        for_each_inst(inst, block)
            if (inst->op == OP_CALL && direct_callee(inst) == experiments->callee)
                cost.cycles += block->frequency * experiments->prices.items[experiments->callee->id].cycles;
    return cost;
}

// The inliner keeps count of references in the module as it goes, and an experiment must leave them as they were.
static void inline_in_copy(Function *copy, const PipelineOptions *options) {
    Arena scratch = {0};
    Symbol **symbols = copy->module->symbols.items;
    uint32_t count = copy->module->symbols.count, *references = arena_array(&scratch, uint32_t, count);
    bool *is_kept = arena_array(&scratch, bool, count);
    for (uint32_t i = 0; i < count; i++) references[i] = symbols[i]->references, is_kept[i] = symbols[i]->is_kept;
    inline_and_clean(copy, options);
    for (uint32_t i = 0; i < count; i++) symbols[i]->references = references[i], symbols[i]->is_kept = is_kept[i];
    arena_release(&scratch);
}

// Passes keep probabilities only roughly. So for the speed of inlining no more of them run than must.
static FunctionCost run_experiment(const Experiments *experiments, const Function *fn) {
    Labeller *labeller = experiments->labeller;
    Map visits = labeller->visits;
    labeller->visits = (Map){0};
    PipelineOptions options = labeller->compiler->pipeline;
    Function *copy = clone_function(fn);
    if (labeller->kind == &inline_decision) inline_in_copy(copy, &options);
    if (labeller->kind != &inline_decision || labeller->goal == GOAL_SIZE) run_chosen_order(copy, &options);
    FunctionCost price = price_with_callee(experiments, copy);
    function_free(copy);
    labeller->visits = visits;
    return price;
}

// Null if the call came from an earlier inlining, or if its callee is in a cycle of calls and has no price yet.
static const Inst *find_priced_call(const Experiments *experiments, const Function *fn, Position position) {
    for_each_block(block, fn) {
        for_each_inst(inst, block) {
            const Symbol *callee = inst->op == OP_CALL ? direct_callee(inst) : NULL;
            if (callee && callee != fn->symbol && callee->id < experiments->prices.count &&
                experiments->prices.items[callee->id].bytes > 0 && !memcmp(&inst->position, &position, sizeof position))
                return inst;
        }
    }
    return NULL;
}

// A callee's counts are those of all its callers together, so an inlined copy of a long one can seem to gain or lose
// far more than inlining could.
static void limit_difference(double *costs, const Function *fn, const Inst *call) {
    double most = MOST_CYCLES_FROM_INLINING * fn->entry_count * call->block->frequency, least = MIN(costs[0], costs[1]);
    for (int choice = 0; choice < 2; choice++) costs[choice] = MIN(costs[choice] - least, most);
}

// The bytes that inlining this call does its part to save.
static double share_of_callee(const Experiments *experiments, const Noted *noted, const Symbol *callee) {
    return noted->kind->share_of_callee(noted->features) * (double)experiments->prices.items[callee->id].bytes;
}

static void label_site(Experiments *experiments, const Function *fn, const Noted *noted, FunctionCost unchanged) {
    Labeller *labeller = experiments->labeller;
    bool is_call = labeller->kind == &inline_decision, for_size = labeller->goal == GOAL_SIZE;
    const Inst *call = is_call ? find_priced_call(experiments, fn, noted->position) : NULL;
    if (is_power_of_two(noted->legal) || (is_call && !call)) return;
    Label *label = add_label(labeller, noted->site, noted->features, noted->legal);
    experiments->changed = noted;
    experiments->callee = call && !for_size ? direct_callee(call) : NULL;
    for (uint32_t choice = 0; choice < labeller->choices.count; choice++) {
        if (isnan(label->costs[choice])) continue;
        parse_choice(labeller->kind, labeller->choices.items[choice], &experiments->change);
        bool is_same = !experiments->callee && !strcmp(experiments->change.text, noted->answer.text);
        FunctionCost price = is_same ? unchanged : run_experiment(experiments, fn);
        label->burdens[choice] = (double)price.bytes;
        if (call && !choice) label->burdens[choice] += share_of_callee(experiments, noted, direct_callee(call));
        label->costs[choice] = for_size ? label->burdens[choice] : fn->entry_count * price.cycles;
    }
    if (experiments->callee) limit_difference(label->costs, fn, call);
    experiments->changed = NULL;
    experiments->callee = NULL;
}

static void label_function(const Event *event, void *context) {
    Experiments *experiments = context;
    Labeller *labeller = experiments->labeller;
    const Function *fn = event->function;
    if (strcmp(event->step, labeller->kind->phase == PHASE_INLINE ? "inline" : "order") != 0) return;
    if (labeller->kind == &unroll_decision && fn->blocks.count == 1) return;
    experiments->asked.count = 0;
    FunctionCost unchanged = run_experiment(experiments, fn);
    if (labeller->kind == &inline_decision) {
        require_frequencies(fn->symbol->function);
        while (experiments->prices.count <= fn->symbol->id)
            vec_push(labeller->arena, &experiments->prices, (FunctionCost){0});
        experiments->prices.items[fn->symbol->id] = unchanged;
    }
    bool is_cold = labeller->goal == GOAL_SPEED && fn->entry_count < 1;
    uint64_t stride = 1 + (uint64_t)experiments->asked.count * count_insts(fn) /
                              (is_cold ? COLD_INSTRUCTIONS_TO_SPEND : INSTRUCTIONS_TO_SPEND);
    for (uint64_t i = 0; i < experiments->asked.count; i += stride)
        label_site(experiments, fn, experiments->asked.items[i], unchanged);
}

static void label_source(Labeller *labeller, const char *source, const Profile *profile) {
    Experiments experiments = {.labeller = labeller};
    Compiler *compiler = labeller->compiler;
    PipelineOptions usual = compiler->pipeline;
    labeller->visits = (Map){0};
    decider_overrule(compiler->decider, (Overrule){note_decision, &experiments});
    module_free(optimized_module(compiler, source));

    labeller->visits = (Map){0};
    compiler->pipeline.profile = profile;
    compiler->pipeline.observer = &(Observer){EVENT_BEFORE_STEP, label_function, &experiments};
    decider_overrule(compiler->decider, (Overrule){repeat_decision, &experiments});
    Module *module = optimized_module(compiler, source);
    decider_overrule(compiler->decider, (Overrule){0});
    if (!profile) add_cost(&labeller->total, measure_module(module, &compiler->backend));
    module_free(module);
    compiler->pipeline = usual;
}

// The whole program's cycles come from exact counts, since inlining moves calls from one function to another.
static void find_total(Labeller *labeller) {
    const Profile *counts = count_blocks(labeller, labeller->compiler->options);
    for (uint32_t i = 0; i < labeller->program->own_count; i++) {
        Module *module = optimized_module(labeller->compiler, labeller->program->sources.items[i]);
        apply_late_counts(module, counts);
        add_cost(&labeller->total, measure_module(module, &labeller->compiler->backend));
        module_free(module);
    }
}

void label_sites(Labeller *labeller) {
    const Program *program = labeller->program;
    const Profile *profile = labeller->goal == GOAL_SPEED
                                 ? read_profile(labeller->arena, profile_program(labeller->campaign, program))
                                 : NULL;
    if (profile) find_total(labeller);
    for (uint32_t i = 0; i < program->own_count; i++) label_source(labeller, program->sources.items[i], profile);
}
