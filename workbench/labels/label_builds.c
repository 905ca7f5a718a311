// Labels from whole builds. Where a choice rearranges the code, as an order of passes or an unrolling does, only a run
// of the new code says how often its blocks run. So each choice is really built, counted and priced. One build tries a
// choice at one site of every function at once, and the function's price is the label of that site.
//
//  - LABEL_FUNCTIONS: a function has one site, so there is one build for each choice.
//  - LABEL_HOT_LOOPS: there is one for each choice on each function's hottest loop, and again on the next hottest.
#include "workbench/labels/labeller.h"

#include "ir/analysis.h"

#include <math.h>

enum { LOOPS_IN_A_FUNCTION = 2 };

// The program's options, with one choice as the policy of the labelled kind.
static CompileOptions options_with_choice(const Labeller *labeller, uint32_t choice) {
    CompileOptions options = options_for_program(labeller->campaign, labeller->program);
    vec_push(labeller->arena, &options.policies,
             arena_format(labeller->arena, "%s=%s", labeller->kind->name, labeller->choices.items[choice]));
    return options;
}

// Makes a label for each site that the first choice leads to. The caller frees the program.
static OptimizedProgram find_sites(Labeller *labeller, const CompileOptions *options) {
    Compiler *compiler = first_choice_compiler(options);
    OptimizedProgram program =
        survey_program(labeller, compiler, (Observer){EVENT_DECISION, note_site_to_label, labeller});
    compiler_finish(compiler, false);
    return program;
}

static bool is_tried(const Label *label, uint32_t rank, uint32_t choice) {
    return label->rank == rank && !isnan(label->costs[choice]);
}

// Prices a choice for the labels of one rank. Returns the sum over those where it is the hand rule's.
static FunctionCost price_choice(Labeller *labeller, const CompileOptions *options, const AnswerTable *forced,
                                 const Profile *counts, uint32_t rank, uint32_t choice) {
    FunctionCost by_hand = {0};
    Compiler *compiler = first_choice_compiler(options);
    decider_force(compiler->decider, forced);
    OptimizedProgram program = optimize_program(compiler, own_sources(labeller->program));
    apply_counts(&program, counts);
    for_each(label, labeller->labels) {
        const Function *fn = find_function(&program, label->given.function);
        if (!fn || !is_tried(label, rank, choice)) continue;
        FunctionCost cost = price_calls(fn, &compiler->backend);
        set_price(labeller, label, choice, cost);
        if (strcmp(labeller->choices.items[choice], label->row.hand.text) != 0) continue;
        add_cost(&by_hand, cost);
        labeller->total_passes += label->burdens[choice];
    }
    free_program(&program);
    compiler_finish(compiler, false);
    return by_hand;
}

void label_functions(Labeller *labeller) {
    CompileOptions options = options_with_choice(labeller, 0);
    OptimizedProgram program = find_sites(labeller, &options);
    free_program(&program);
    const Profile *counts = NULL;
    for (uint32_t choice = 0; choice < labeller->choices.count; choice++) {
        options = options_with_choice(labeller, choice);
        // The back end does not change the IR, so one run serves all of its choices.
        if (labeller->goal == GOAL_SPEED && (!counts || labeller->kind->phase != PHASE_BACKEND))
            counts = count_blocks(labeller->campaign, labeller->program, &options, NULL);
        add_cost(&labeller->total, price_choice(labeller, &options, NULL, counts, 0, choice));
    }
}

// ---- Hot loops

// A loop's site is its latch. The first choice leaves loops as they are, so the latch is still there to be found.
static double count_runs(Function *fn, Position latch) {
    double runs = 0;
    require_frequencies(fn);
    for_each_block(block, fn)
        if (!memcmp(&block->last->position, &latch, sizeof latch)) runs += fn->entry_count * block->frequency;
    return runs;
}

static void rank_loops(Labeller *labeller, const OptimizedProgram *program) {
    for_each(loop, labeller->labels) {
        Function *fn = find_function(program, loop->given.function);
        loop->runs = fn ? count_runs(fn, loop->position) : 0;
    }
    for_each(loop, labeller->labels)
        for_each(other, labeller->labels)
            loop->rank += other->given.function == loop->given.function &&
                          (other->runs > loop->runs || (other->runs == loop->runs && other < loop));
}

static void try_on_loops(Labeller *labeller, uint32_t rank, uint32_t choice) {
    AnswerTable forced = {0};
    for_each(loop, labeller->labels)
        if (is_tried(loop, rank, choice)) force_answer(&forced, with_choice(labeller, loop, choice), labeller->arena);
    if (!forced.rows.count) return;
    const CompileOptions *options = labeller->compiler->options;
    const Profile *counts = count_blocks(labeller->campaign, labeller->program, options, &forced);
    price_choice(labeller, options, &forced, counts, rank, choice);
}

void label_loops(Labeller *labeller) {
    CompileOptions options = options_with_choice(labeller, 0);
    OptimizedProgram program = find_sites(labeller, &options);
    apply_counts(&program, count_blocks(labeller->campaign, labeller->program, &options, NULL));
    labeller->total = price_program(&program, &(BackendOptions){.optimize = true});
    rank_loops(labeller, &program);
    free_program(&program);
    for (uint32_t rank = 0; rank < LOOPS_IN_A_FUNCTION; rank++)
        for (uint32_t choice = 0; choice < labeller->choices.count; choice++) try_on_loops(labeller, rank, choice);
    uint32_t priced = 0;
    for_each(loop, labeller->labels)
        if (loop->burdens[0] > 0) labeller->labels.items[priced++] = *loop;
    labeller->labels.count = priced;
}
