// The observer behind --print-after, --remarks, --function and the limits that `minicc bisect` uses. It prints on
// standard error. Without such an option it is never attached, and each event costs one test.
#include "driver/watch.h"

#include "backend/emit/emit.h"
#include "ir/text.h"
#include "support/fatal.h"

#include <inttypes.h>
#include <stdlib.h>

struct Watch {
    Arena *arena;
    ViewOptions options;
    StringVec steps, kinds; // to print after, and to remark on
    const Module *module;
    bool has_seen_function;
    uint64_t passes_left;
    Map last_printed; // from a function's name to a hash of its text
    Printer printer;
    Observer next;
};

uint32_t step_count(void) { return pass_count + PIPELINE_STEP_COUNT + backend_stage_count; }

Pass step_at(uint32_t index) {
    if (index < pass_count) return pass_table[index];
    index -= pass_count;
    if (index < PIPELINE_STEP_COUNT) return pipeline_steps[index];
    index -= PIPELINE_STEP_COUNT;
    return (Pass){.name = backend_stages[index].name, .summary = backend_stages[index].summary};
}

static bool is_shown(const Watch *watch, const Name *function) {
    return !watch->options.function || strcmp(watch->options.function, function->text) == 0;
}

// ---- --print-after

// `all` shows only the steps that change something; a step that is asked for by name always answers.
static void print_step(Watch *watch, const Function *fn, const MFunction *mf, const char *step) {
    bool is_named = has_word(WORDS_OF(watch->steps), step);
    if (!is_named && !has_word(WORDS_OF(watch->steps), "all")) return;
    char *text = NULL;
    size_t size = 0;
    FILE *stream = watch->printer.out = open_memstream(&text, &size);
    if (mf)
        print_mir(&watch->printer, mf);
    else
        print_function(fn, stream);
    fclose(stream);
    uint64_t *last = map_place(watch->arena, &watch->last_printed, fn->symbol->name->id), hash = hash_bytes(text, size);
    if (is_named || *last != hash) {
        fprintf(stderr, "; '%s' after %s", fn->symbol->name->text, step);
        if (mf && strcmp(step, "allocate") == 0)
            fprintf(stderr, ": spills and moves cost an estimated %.3g cycles a call", mf->spill_cycles);
        fprintf(stderr, "\n%s%s", text, mf ? "" : "\n");
    }
    *last = hash;
    free(text);
}

static void after_step(Watch *watch, const Event *event) {
    const MFunction *mf = event->machine;
    watch->has_seen_function = true;
    if (mf) {
        watch->printer.object = mf->object;
    } else { // the printer's cache belongs to the last module
        arena_release(&watch->printer.arena);
        watch->printer = (Printer){0};
    }
    print_step(watch, event->function, mf && mf->blocks.count ? mf : NULL, event->step); // IR until `select`
}

// ---- Limits and remarks

// The note comes before the pass, in case that never returns.
static void note_last_pass(Watch *watch, const Event *event) {
    if (watch->options.first_skipped_pass < 2 || watch->passes_left) return;
    fprintf(stderr, LIMIT_NOTE "pass %" PRIu64 " is %s on '%s' in %s\n", watch->options.first_skipped_pass - 1,
            event->step, name_in_unit(event->function->symbol)->text,
            unit_of(event->function->module, event->function->symbol));
    watch->options.first_skipped_pass = 0;
}

static void note_last_decision(const Watch *watch, const Verdict *verdict) {
    const Question *question = &verdict->question;
    if (verdict->number + 1 == watch->options.first_decision_by_hand)
        fprintf(stderr, LIMIT_NOTE "decision %" PRIu64 " is %s:%s=%s, where the hand rule says %s\n", verdict->number,
                question->kind->name, verdict->site, verdict->answer.text,
                hand_answer(question->kind, question->features, question->legal).text);
}

static const Name *function_of(const Event *event) {
    if (event->type == EVENT_DECISION) return event->verdict->question.site->function;
    return name_in_unit((event->machine ? event->machine->source : event->function)->symbol);
}

static void see(const Event *event, void *context) {
    Watch *watch = context;
    if (event->function) watch->module = event->function->module;
    if (event->type == EVENT_BEFORE_STEP) note_last_pass(watch, event);
    if (event->type == EVENT_DECISION) note_last_decision(watch, event->verdict);
    if (!is_shown(watch, function_of(event))) return;
    if (event->type == EVENT_AFTER_STEP) after_step(watch, event);
    if (event->type == EVENT_DECISION && (has_word(WORDS_OF(watch->kinds), "all") ||
                                          has_word(WORDS_OF(watch->kinds), event->verdict->question.kind->name)))
        print_remark(event->verdict, watch->module, stderr);
    pass_on(&watch->next, event);
}

// ---- Setting up

static StringVec checked_list(Arena *arena, const char *what, const char *text, StringVec known) {
    StringVec words = split_at_commas(arena, text);
    vec_push(arena, &known, "all");
    for_each_pointer(word, words) choose_name(what, word, WORDS_OF(known));
    return words;
}

void attach_watch(Compiler *compiler, Observer next) {
    Arena *arena = compiler->options->arena;
    const ViewOptions *options = &compiler->options->views;
    StringVec steps = {0}, kinds = {0};
    for (uint32_t i = 0; i < step_count(); i++) vec_push(arena, &steps, step_at(i).name);
    for (uint32_t i = 0; i < decision_kind_count; i++) vec_push(arena, &kinds, decision_kinds[i]->name);

    Watch *watch = compiler->watch = arena_new(arena, Watch);
    *watch = (Watch){.arena = arena,
                     .options = *options,
                     .steps = checked_list(arena, "step", options->print_after, steps),
                     .kinds = checked_list(arena, "kind of decision", options->remarks, kinds),
                     .passes_left = options->first_skipped_pass - 1,
                     .next = next};
    compiler->observer = (Observer){EVENT_BEFORE_STEP | EVENT_AFTER_STEP | EVENT_DECISION | next.wants, see, watch};
    if (options->first_skipped_pass) compiler->pipeline.passes_left = &watch->passes_left;
}

void report_missing_function(const Watch *watch) {
    if (watch->options.function && !watch->has_seen_function)
        warning("--function: no function '%s' was compiled", watch->options.function);
}
