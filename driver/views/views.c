// The one listener to the optimizer, the back end and the decider. It picks out what the options ask for, and
// prints it on standard error or records it for the page. Without such an option it is never attached, and each probe
// costs a test of a pointer.
#include "driver/views/views.h"

#include "backend/emit/emit.h"
#include "driver/views/record.h"
#include "ir/text.h"
#include "ml/model.h"
#include "passes/probes.h"
#include "support/fatal.h"

#include <inttypes.h>
#include <stdlib.h>

struct Views {
    Arena *arena;
    ViewOptions options;
    StringVec steps, kinds; // to print after, and to remark on
    Probes probes;
    BackendProbes backend_probes;
    const Module *module;
    bool has_seen_function;
    uint64_t pass_count;
    Map last_printed; // from a function's name to a hash of its text
    Printer printer;
    Recording *recording; // or null
};

// The steps that are not in the pass table. See passes/pipeline.c and backend/backend.c.
static const Pass other_steps[] = {
    {.name = "lower", .summary = "the IR as the front end makes it, with a stack slot for every variable"},
    {.name = "compact", .summary = "make a fresh copy, in which values and blocks get new numbers"},
    {.name = "predict", .summary = "give every branch a probability"},
    {.name = "globals", .summary = "use what the whole file shows about arguments and variables"},
    {.name = "legalize", .summary = "rewrite the IR that x86-64 has no instruction for"},
    {.name = "select", .summary = "turn IR into machine instructions over virtual registers"},
    {.name = "schedule", .summary = "reorder the instructions of hot blocks"},
    {.name = "allocate", .summary = "turn virtual registers into physical ones and stack slots"},
    {.name = "peephole", .summary = "tidy what allocation left"},
    {.name = "merge tails", .summary = "share the like endings of blocks"},
    {.name = "frame", .summary = "lay out the stack frame, and add the prologue and epilogues"},
    {.name = "layout", .summary = "order the blocks, and choose the jumps between them"},
    {.name = "relay", .summary = "send long jumps by way of their neighbours"},
    {.name = "assemble", .summary = "size the jumps, and encode"},
};

uint32_t step_count(void) { return pass_count + COUNT_OF(other_steps); }

const Pass *step_at(uint32_t index) {
    return index < pass_count ? &pass_table[index] : &other_steps[index - pass_count];
}

static bool lists(StringVec list, const char *word) {
    return find_word((Words){list.items, list.count}, word) < list.count;
}

static bool is_shown(const Views *views, const Name *function) {
    return !views->options.function || strcmp(views->options.function, function->text) == 0;
}

// ---- --print-after

// `all` shows only the steps that change something; a step that is asked for by name always answers.
static void print_step(Views *views, const Function *fn, const MFunction *mf, const char *step) {
    bool is_named = lists(views->steps, step);
    if (!is_named && !lists(views->steps, "all")) return;
    char *text = NULL;
    size_t size = 0;
    FILE *stream = views->printer.out = open_memstream(&text, &size);
    if (mf)
        print_mir(&views->printer, mf);
    else
        print_function(fn, stream);
    fclose(stream);
    uint64_t *last = map_place(views->arena, &views->last_printed, fn->symbol->name->id), hash = hash_bytes(text, size);
    if (is_named || *last != hash) {
        fprintf(stderr, "; '%s' after %s", fn->symbol->name->text, step);
        if (mf && strcmp(step, "allocate") == 0)
            fprintf(stderr, ": spills and moves cost an estimated %.3g cycles a call", mf->spill_cycles);
        fprintf(stderr, "\n%s%s", text, mf ? "" : "\n");
    }
    *last = hash;
    free(text);
}

static void after_step(const Function *fn, const char *step, void *context) {
    Views *views = context;
    views->module = fn->module;
    views->printer = (Printer){0}; // it belongs to the last module
    if (!is_shown(views, fn->symbol->name)) return;
    views->has_seen_function = true;
    print_step(views, fn, NULL, step);
    if (views->recording) record_step(views->recording, fn, NULL, step);
}

static void after_stage(const MFunction *mf, const char *stage, void *context) {
    Views *views = context;
    if (!is_shown(views, mf->source->symbol->name)) return;
    views->printer.object = mf->object;
    const MFunction *code = mf->blocks.count ? mf : NULL; // it is still IR after legalize
    print_step(views, mf->source, code, stage);
    if (views->recording) record_step(views->recording, mf->source, code, stage);
}

// ---- Inside the back end

static bool is_recorded(const Views *views, const MFunction *mf) {
    return views->recording && is_shown(views, mf->source->symbol->name);
}

static void after_region(const MFunction *mf, const struct Region *region, const uint32_t *order, float frequency,
                         void *context) {
    const Views *views = context;
    if (is_recorded(views, mf)) record_region(views->recording, mf, region, order, frequency);
}

static void after_assignment(const MFunction *mf, const struct Allocation *allocation, void *context) {
    const Views *views = context;
    if (is_recorded(views, mf)) record_assignment(views->recording, allocation);
}

static const Name *name_pair(const MFunction *mf, const MInst *first, const MInst *second, void *context) {
    if (!is_shown(context, mf->source->symbol->name)) return NULL;
    char *text = NULL;
    size_t size = 0;
    Printer printer = {.object = mf->object, .out = open_memstream(&text, &size)};
    print_inst(&printer, first);
    fputs(" | ", printer.out);
    print_inst(&printer, second);
    fclose(printer.out);
    const Name *name = intern_string(text);
    free(text);
    return name;
}

// ---- Limits and remarks

// The note comes first, in case the pass never returns.
static bool allows_pass(const Function *fn, const char *pass, void *context) {
    Views *views = context;
    uint64_t number = ++views->pass_count, first_skipped = views->options.first_skipped_pass;
    if (number + 1 == first_skipped)
        fprintf(stderr, LIMIT_NOTE "pass %" PRIu64 " is %s on '%s' in %s\n", number, pass, fn->symbol->name->text,
                fn->module->name);
    return !first_skipped || number < first_skipped;
}

static void hear(const Verdict *verdict, void *context) {
    Views *views = context;
    const Question *question = &verdict->question;
    if (verdict->number + 1 == views->options.first_decision_by_hand)
        fprintf(stderr, LIMIT_NOTE "decision %" PRIu64 " is %s:%s=%s, where the hand rule says %s\n", verdict->number,
                question->kind->name, verdict->site, verdict->answer.text,
                hand_answer(question->kind, question->features, question->legal).text);
    if (!is_shown(views, question->site->function)) return;
    if (lists(views->kinds, "all") || lists(views->kinds, question->kind->name))
        print_remark(verdict, views->module, stderr);
    if (views->recording) record_decision(views->recording, verdict);
}

// ---- Setting up

static StringVec checked_list(Arena *arena, const char *option, const char *text, StringVec known) {
    StringVec words = split_at_commas(arena, text);
    vec_push(arena, &known, "all");
    for_each(word, words) {
        if (lists(known, *word)) continue;
        Suggestion suggestion = {.typed = *word};
        const char *all = "";
        for_each(name, known) {
            suggest(&suggestion, *name);
            all = arena_format(arena, "%s%s, ", all, *name);
        }
        usage_error("%s takes %sand not '%s'%s", option, all, *word, did_you_mean(&suggestion));
    }
    return words;
}

void attach_views(Compiler *compiler, struct Recording *recording) {
    Arena *arena = compiler->options->arena;
    const ViewOptions *options = &compiler->options->views;
    StringVec steps = {0}, kinds = {0};
    for (uint32_t i = 0; i < step_count(); i++) vec_push(arena, &steps, step_at(i)->name);
    for (uint32_t i = 0; i < decision_kind_count; i++) vec_push(arena, &kinds, decision_kinds[i]->name);

    Views *views = compiler->views = arena_new(arena, Views);
    *views = (Views){.arena = arena,
                     .options = *options,
                     .steps = checked_list(arena, "--print-after", options->print_after, steps),
                     .kinds = checked_list(arena, "--remarks", options->remarks, kinds),
                     .probes = {.allows_pass = allows_pass, .after_step = after_step, .context = views},
                     .backend_probes = {after_stage, after_region, after_assignment, name_pair, views},
                     .recording = recording};
    compiler->pipeline.probes = &views->probes;
    compiler->backend.probes = &views->backend_probes;
    decider_listen(compiler->decider, hear, views);
}

void report_missing_function(const Views *views) {
    if (views->options.function && !views->has_seen_function)
        warning("--function: no function '%s' was compiled", views->options.function);
}
