// Labels for the speed of `unroll`. Copying a loop blurs its probabilities, so every factor is really built and run,
// with counters after the optimizer. One build tries a factor on one loop of each function: first on the hottest, then
// on the next. The function's cycles are the label.
#include "workbench/labels/labeller.h"

#include "ir/analysis.h"
#include "support/file.h"

#include <math.h>

enum { LOOPS_IN_A_FUNCTION = 2 };

typedef struct {
    Label label;
    uint32_t source;
    const Name *function;
    Position position; // of its latch
    double runs;
    uint32_t rank; // among the loops of its function, from 0 for the hottest
} Candidate;

typedef struct {
    Labeller *labeller;
    Vec(Candidate) candidates;
    uint32_t source;
} Survey;

static void note_loop(const Event *event, void *context) {
    const Verdict *verdict = event->verdict;
    Survey *survey = context;
    Labeller *labeller = survey->labeller;
    const Question *question = &verdict->question;
    if (question->kind != labeller->kind) return;
    add_label(labeller, arena_format(labeller->arena, "%s", verdict->site), question->features, question->legal);
    Candidate candidate = {
        vec_pop(&labeller->labels), survey->source, question->site->function, question->site->position, 0, 0};
    vec_push(labeller->arena, &survey->candidates, candidate);
}

// Null if the optimizer has dropped it since.
static Function *function_of(const Module *module, const Candidate *candidate) {
    return find_symbol(module, candidate->function)->function;
}

static double count_runs(Function *fn, Position latch) {
    double runs = 0;
    require_frequencies(fn);
    for_each_block(block, fn)
        if (!memcmp(&block->last->position, &latch, sizeof latch)) runs += fn->entry_count * block->frequency;
    return runs;
}

// With nothing unrolled, each loop keeps its latch, and so can be found after the optimizer.
static void survey_loops(Survey *survey) {
    Labeller *labeller = survey->labeller;
    CompileOptions options = options_for_program(labeller->campaign, labeller->program);
    vec_push(labeller->arena, &options.policies, "unroll=1");
    const Profile *counts = count_blocks(labeller, &options);
    Compiler *compiler = first_choice_compiler(&options);
    compiler->observer = (Observer){EVENT_DECISION, note_loop, survey};
    for (survey->source = 0; survey->source < labeller->program->own_count; survey->source++) {
        Module *module = optimized_module(compiler, labeller->program->sources.items[survey->source]);
        apply_late_counts(module, counts);
        add_cost(&labeller->total, measure_module(module, &(BackendOptions){.optimize = true}));
        for_each(loop, survey->candidates)
            if (loop->source == survey->source && function_of(module, loop))
                loop->runs = count_runs(function_of(module, loop), loop->position);
        module_free(module);
    }
    compiler_finish(compiler, false);
}

static void rank_loops(Survey *survey) {
    for_each(loop, survey->candidates) {
        for_each(other, survey->candidates)
            loop->rank += other->source == loop->source && other->function == loop->function &&
                          (other->runs > loop->runs || (other->runs == loop->runs && other < loop));
    }
}

static bool is_tried(const Candidate *loop, uint32_t rank, uint32_t choice) {
    return loop->rank == rank && !isnan(loop->label.costs[choice]);
}

// Returns the path of a log to replay, or null if no loop of that rank can take the choice.
static const char *write_choices(const Survey *survey, uint32_t rank, uint32_t choice) {
    const char *path = temporary_file(".csv");
    Output output = output_open(path);
    CsvWriter log = {.out = output.stream};
    uint32_t rows = 0;
    fputs(LOG_HEADER, output.stream);
    for_each(loop, survey->candidates) {
        if (!is_tried(loop, rank, choice)) continue;
        write_log_row(&log, survey->labeller->kind, loop->label.row.site, "fixed",
                      (Answer){.text = survey->labeller->choices.items[choice]});
        rows++;
    }
    output_commit(&output);
    return rows ? path : NULL;
}

static void try_choice(const Survey *survey, uint32_t rank, uint32_t choice) {
    Labeller *labeller = survey->labeller;
    CompileOptions options = options_for_program(labeller->campaign, labeller->program);
    options.replay = write_choices(survey, rank, choice);
    if (!options.replay) return;
    const Profile *counts = count_blocks(labeller, &options);
    Compiler *compiler = first_choice_compiler(&options);
    for (uint32_t source = 0; source < labeller->program->own_count; source++) {
        Module *module = optimized_module(compiler, labeller->program->sources.items[source]);
        apply_late_counts(module, counts);
        for_each(loop, survey->candidates) {
            if (loop->source != source || !is_tried(loop, rank, choice) || !function_of(module, loop)) continue;
            FunctionCost cost = measure_function(function_of(module, loop), &compiler->backend);
            double calls = function_of(module, loop)->entry_count;
            loop->label.costs[choice] = calls < 1 ? 0 : calls * cost.cycles;
            loop->label.burdens[choice] = (double)cost.bytes;
        }
        module_free(module);
    }
    compiler_finish(compiler, false);
}

void label_loops(Labeller *labeller) {
    Survey survey = {.labeller = labeller};
    survey_loops(&survey);
    rank_loops(&survey);
    for (uint32_t rank = 0; rank < LOOPS_IN_A_FUNCTION; rank++)
        for (uint32_t choice = 0; choice < labeller->choices.count; choice++) try_choice(&survey, rank, choice);
    for_each(loop, survey.candidates)
        if (loop->rank < LOOPS_IN_A_FUNCTION && loop->label.burdens[0] > 0)
            vec_push(labeller->arena, &labeller->labels, loop->label);
}
