// Labels from whole builds. Where a choice rearranges the code, as an order of passes or an unrolling does, only a run
// of the new code says how often its blocks run. So each choice is really built, counted and priced. One build tries a
// choice at one site of every function at once, and the function's price is the label of that site.
//
//  - LABEL_FUNCTIONS: a function has one site, so there is one build for each choice.
//  - LABEL_HOT_SITES: there is one for each choice on each function's hottest loop or branch, then on the next hottest.
#include "workbench/labels/labeller.h"

#include <math.h>

// A kind with few choices can try more sites of a function in as many builds.
enum { FEWEST_SITES = 2, USUAL_BUILDS = 6 };

// The program's options, with one choice as the policy of the labelled kind.
static CompileOptions options_with_choice(const Labeller *labeller, uint32_t choice) {
    CompileOptions options = options_for_program(labeller->campaign, labeller->program);
    vec_push(labeller->arena, &options.policies,
             arena_format(labeller->arena, "%s=%s", labeller->kind->name, labeller->choices.items[choice]));
    return options;
}

// Makes a label for each site that the first choice leads to.
static void find_sites(Labeller *labeller) {
    CompileOptions options = options_with_choice(labeller, 0);
    Compiler *compiler = first_choice_compiler(&options);
    survey_program(labeller, compiler, (Observer){EVENT_DECISION, note_site_to_label, labeller});
    compiler_finish(compiler, false);
}

// A build with that choice at every site for which no answer is forced. The caller releases its arena.
static CountedRun count_build(const Labeller *labeller, uint32_t choice, const AnswerTable *forced) {
    CompileOptions options = options_with_choice(labeller, choice);
    Compiler *compiler = first_choice_compiler(&options);
    decider_force(compiler->decider, forced);
    CountedRun run = count_for_goal(labeller, compiler);
    compiler_finish(compiler, false);
    return run;
}

static bool is_tried(const Label *label, uint32_t rank, uint32_t choice) {
    return label->rank == rank && !isnan(label->costs[choice]);
}

void label_functions(Labeller *labeller) {
    find_sites(labeller);
    for (uint32_t choice = 0; choice < labeller->choices.count; choice++) {
        CountedRun run = count_build(labeller, choice, NULL);
        for_each(label, labeller->labels) {
            const CountedFunction *function = find_counted(&run, label->given.function);
            if (!function || !is_tried(label, 0, choice)) continue;
            set_price(labeller, label, choice, function->cost);
            if (strcmp(labeller->choices.items[choice], label->row.hand.text) != 0) continue;
            add_cost(&labeller->total, function->cost);
            labeller->total_passes += label->burdens[choice];
        }
        arena_release(&run.arena);
    }
}

// ---- Hot sites

// A site is a branch; for a loop, that of its latch. The first choice changes nothing, so its jump is still there.
static double count_runs(const CountedFunction *function, Position site) {
    double runs = 0;
    for_each_pointer(block, function->code.blocks) {
        bool has_jump = false;
        for_each(inst, block->insts)
            has_jump |= inst->form == FORM_BLOCK && !memcmp(&inst->position, &site, sizeof site);
        if (has_jump) runs += function->flow[block->id].runs;
    }
    return runs;
}

// What stays as it is may be asked about again by a later pass. Only the first question is labelled.
static void drop_repeated_sites(Labeller *labeller) {
    Map seen = {0};
    uint32_t kept = 0;
    for_each(label, labeller->labels) {
        uint64_t key = hash_mix(label->given.function, hash_bytes(&label->position, sizeof label->position)) >> 1;
        if (!(*map_place(labeller->arena, &seen, key))++) labeller->labels.items[kept++] = *label;
    }
    labeller->labels.count = kept;
}

static void rank_sites(Labeller *labeller, const CountedRun *run) {
    for_each(label, labeller->labels) {
        const CountedFunction *function = find_counted(run, label->given.function);
        label->runs = function ? count_runs(function, label->position) : 0;
    }
    for_each(label, labeller->labels)
        for_each(other, labeller->labels)
            label->rank += other->given.function == label->given.function &&
                           (other->runs > label->runs || (other->runs == label->runs && other < label));
}

static void price_sites(Labeller *labeller, const CountedRun *run, uint32_t rank, uint32_t choice) {
    for_each(label, labeller->labels) {
        const CountedFunction *function = find_counted(run, label->given.function);
        if (function && is_tried(label, rank, choice)) set_price(labeller, label, choice, function->cost);
    }
}

static void try_on_sites(Labeller *labeller, uint32_t rank, uint32_t choice) {
    AnswerTable forced = {0};
    for_each(label, labeller->labels)
        if (is_tried(label, rank, choice)) force_answer(&forced, with_choice(labeller, label, choice), labeller->arena);
    if (!forced.rows.count) return;
    CountedRun run = count_build(labeller, 0, &forced);
    price_sites(labeller, &run, rank, choice);
    arena_release(&run.arena);
}

// Sites that are not tried get the first choice, so one build prices that for all.
void label_hot_sites(Labeller *labeller) {
    find_sites(labeller);
    drop_repeated_sites(labeller);
    CountedRun plain = count_build(labeller, 0, NULL);
    labeller->total = plain.total;
    rank_sites(labeller, &plain);
    for (uint32_t rank = 0; rank < MAX(USUAL_BUILDS / (labeller->choices.count - 1), FEWEST_SITES); rank++) {
        price_sites(labeller, &plain, rank, 0);
        for (uint32_t choice = 1; choice < labeller->choices.count; choice++) try_on_sites(labeller, rank, choice);
    }
    arena_release(&plain.arena);
    uint32_t priced = 0;
    for_each(label, labeller->labels)
        if (label->burdens[0] > 0) labeller->labels.items[priced++] = *label;
    labeller->labels.count = priced;
}
