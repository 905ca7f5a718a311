// Labels from trials on a copy of one function: the price of its machine code after one answer has been changed, in
// bytes or in estimated cycles under a real profile. This serves any kind from inlining on. A call that is not inlined
// is charged its callee's cycles, and its share of the bytes of a callee that would go if nothing called it.
//
// A profile makes the labels true, but it would also leak into features such as "how hot is this site", which a
// model never sees so clearly in use. So each source is compiled twice. The first time, without the profile, the
// questions and answers are noted. The second time the same answers are given, and the alternatives are priced.
#include "workbench/labels/labeller.h"

#include "ir/clone.h"
#include "ml/numeric.h"
#include "passes/module/inline.h"
#include "passes/order.h"

#include <math.h>

// Each label compiles the whole function again, so only a sample of a large function's sites is labelled.
enum { INSTRUCTIONS_TO_SPEND = 30000, COLD_INSTRUCTIONS_TO_SPEND = 1000 };

enum { FEWEST_CYCLES_FROM_INLINING = 2, MOST_CYCLES_FROM_INLINING = 12 };

typedef struct {
    Labeller *labeller;
    AnswerTable answers; // of the compilation without a profile
    LabelVec found;      // its sites of the labelled kind
    Map found_index;     // by site: a place in `found`, plus one
    Compiler *compiler;  // its decider answers in the trials, which must not disturb the compilation around them
    LabelVec asked;      // those that the function at hand has asked again
    Map prices;          // by the address of its symbol: the FunctionCost of a callee that is done
} Trials;

// ---- Noting decisions, and finding them again

// Branches are left to the profile, and other kinds of the back end to their policies.
static void note_answer(const Event *event, void *context) {
    Trials *trials = context;
    Labeller *labeller = trials->labeller;
    const DecisionKind *kind = event->verdict->question.kind;
    if (kind != labeller->kind && (kind->phase == PHASE_PREDICT || kind->phase == PHASE_BACKEND)) return;
    ForcedAnswer row = repeat_verdict(event->verdict);
    row.answer = event->verdict->answer;
    force_answer(&trials->answers, row, labeller->arena);
    note_site_to_label(event, labeller);
    if (kind == labeller->kind) map_put(labeller->arena, &trials->found_index, row.site, labeller->labels.count);
}

static void note_asked(const Event *event, void *context) {
    Trials *trials = context;
    const Question *question = &event->verdict->question;
    uint64_t index = map_get(&trials->found_index, site_key(question->kind->name, event->verdict->site));
    const Label *label = index ? &trials->found.items[index - 1] : NULL;
    // Files of one name in two folders can have sites of one name.
    if (label && label->legal == question->legal &&
        label->given.function == function_key(question->site->unit, question->site->function))
        vec_push(trials->labeller->arena, &trials->asked, *label);
}

// ---- Trials on one function

// Null if it has none yet.
static const FunctionCost *price_of_callee(const Trials *trials, const Symbol *callee) {
    return (const FunctionCost *)(uintptr_t)map_get(&trials->prices, (uintptr_t)callee);
}

// The cycles of one call of `fn`, with those of its calls of `callee`, if that is not null.
static FunctionCost price_with_callee(const Trials *trials, Function *fn, const Symbol *callee) {
    FunctionCost cost = measure_function(fn, &trials->compiler->backend);
    if (!callee) return cost;
    require_frequencies(fn);
    for_each_inst_in(inst, fn)
        if (direct_callee(inst) == callee)
            cost.cycles += inst->block->frequency * price_of_callee(trials, callee)->cycles;
    return cost;
}

// Passes keep probabilities only roughly. So for the speed of inlining no more of them run than must.
static FunctionCost run_trial(const Trials *trials, const Function *fn, const AnswerTable *answers,
                              const Symbol *callee) {
    bool inlines = trials->labeller->kind->phase == PHASE_INLINE;
    PipelineOptions pipeline = trials->labeller->compiler->pipeline;
    decider_force(pipeline.decider = trials->compiler->decider, answers);
    Function *copy = clone_function(fn);
    if (inlines) inline_in_trial(copy, &pipeline);
    if (!inlines || trials->labeller->goal == GOAL_SIZE) run_chosen_order(copy, &pipeline);
    FunctionCost price = price_with_callee(trials, copy, callee);
    function_free(copy);
    return price;
}

// Null if the call came from an earlier inlining, or if its callee is in a cycle of calls and has no price yet.
static const Inst *find_priced_call(const Trials *trials, const Function *fn, Position position) {
    for_each_inst_in(inst, fn) {
        const Symbol *callee = direct_callee(inst);
        if (callee != fn->symbol && price_of_callee(trials, callee) &&
            !memcmp(&inst->position, &position, sizeof position))
            return inst;
    }
    return NULL;
}

// A callee's counts are those of all its callers together, and the trial runs few passes. So an inlined copy can seem
// to gain far more than inlining could, or to lose what later passes would win back.
static void limit_gain(double *costs, const Function *fn, const Inst *call) {
    double calls = fn->entry_count * call->block->frequency;
    costs[0] = clamp(costs[0] - costs[1], FEWEST_CYCLES_FROM_INLINING * calls, MOST_CYCLES_FROM_INLINING * calls);
    costs[1] = 0;
}

// Choice 0 leaves the call, and with it a share of the callee's bytes.
static void charge_for_callee(const Trials *trials, Label *label, const Symbol *callee) {
    const Labeller *labeller = trials->labeller;
    double bytes =
        labeller->kind->share_of_callee(label->row.features) * (double)price_of_callee(trials, callee)->bytes;
    label->burdens[0] += bytes;
    if (labeller->goal == GOAL_SIZE) label->costs[0] += bytes;
}

static void label_site(const Trials *trials, const Function *fn, Label *label, FunctionCost unchanged) {
    Labeller *labeller = trials->labeller;
    bool is_call = labeller->kind->share_of_callee;
    const Inst *call = is_call ? find_priced_call(trials, fn, label->position) : NULL;
    if (is_power_of_two(label->legal) || (is_call && !call)) return;
    const Symbol *callee = call && labeller->goal == GOAL_SPEED ? direct_callee(call) : NULL;
    const char *given = find_answer(&trials->answers, label->given.site)->answer.text;
    for (uint32_t choice = 0; choice < labeller->choices.count; choice++) {
        if (isnan(label->costs[choice])) continue;
        AnswerTable changed = {.base = &trials->answers};
        force_answer(&changed, with_choice(labeller, label, choice), labeller->arena);
        bool is_same = !callee && !strcmp(labeller->choices.items[choice], given);
        FunctionCost price = is_same ? unchanged : run_trial(trials, fn, &changed, callee);
        price.cycles *= fn->entry_count;
        set_price(labeller, label, choice, price);
    }
    if (call) charge_for_callee(trials, label, direct_callee(call));
    if (callee) limit_gain(label->costs, fn, call);
    vec_push(labeller->arena, &labeller->labels, *label);
}

// The trials start from the function as it is just before the step in which its kind is first asked.
static void label_function(const Event *event, void *context) {
    Trials *trials = context;
    Labeller *labeller = trials->labeller;
    const Function *fn = event->function;
    bool inlines = labeller->kind->phase == PHASE_INLINE;
    if (strcmp(event->step, inlines ? "inline" : "order") != 0) return;
    trials->asked.count = 0;
    trials->compiler->observer = (Observer){EVENT_DECISION, note_asked, trials};
    FunctionCost unchanged = run_trial(trials, fn, &trials->answers, NULL);
    trials->compiler->observer = (Observer){0};
    if (inlines) {
        require_frequencies(fn->symbol->function);
        map_put(labeller->arena, &trials->prices, (uintptr_t)fn->symbol,
                (uintptr_t)arena_copy(labeller->arena, &unchanged, sizeof unchanged));
    }
    bool is_cold = labeller->goal == GOAL_SPEED && fn->entry_count < 1;
    uint64_t stride = 1 + (uint64_t)trials->asked.count * count_insts(fn) /
                              (is_cold ? COLD_INSTRUCTIONS_TO_SPEND : INSTRUCTIONS_TO_SPEND);
    for (uint64_t i = 0; i < trials->asked.count; i += stride)
        label_site(trials, fn, &trials->asked.items[i], unchanged);
}

// The whole program's cycles come from exact counts, since inlining moves calls from one function to another.
void label_sites(Labeller *labeller) {
    Compiler *compiler = labeller->compiler;
    Trials trials = {labeller, .compiler = first_choice_compiler(compiler->options)};
    survey_program(labeller, compiler, (Observer){EVENT_DECISION, note_answer, &trials});
    SWAP(trials.found, labeller->labels);
    CountedRun run = count_for_goal(labeller, compiler);
    labeller->total = run.total;
    arena_release(&run.arena);
    if (labeller->goal == GOAL_SPEED)
        compiler->pipeline.profile =
            read_profile(labeller->arena, profile_program(labeller->campaign, labeller->program));
    else
        trials.compiler->backend.weights = NULL;

    decider_force(compiler->decider, &trials.answers);
    compiler->observer = (Observer){EVENT_BEFORE_STEP, label_function, &trials};
    OptimizedProgram program = optimize_program(compiler, own_sources(labeller->program));
    free_program(&program);
    compiler_finish(trials.compiler, false);
}
