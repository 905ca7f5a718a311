// Compiles once, as usual, under an observer that records what happens.
//
// Every event is seen twice. First for all functions, since one that --function leaves out may be inlined into the one
// that is shown, and brings its lines and its variables along. Then, behind the watch, for those that are shown.
#include "workbench/views/record_build.h"

#include "driver/watch.h"
#include "driver/whole/whole.h"
#include "passes/module/inline.h"
#include "support/fatal.h"
#include "workbench/views/record.h"

typedef struct {
    const CommandLine *line;
    Recording recording;
    Variables variables;
    Observer watch;
} Build;

// ---- The command line

// The length of the part of a word that a page may show. The rest is a macro's value or an agent's command, either of
// which may be a secret.
static size_t public_length(const char *word, const char *previous) {
    const char *macro = strcmp(previous, "-D") == 0 || strcmp(previous, "-Xpreprocessor") == 0 ? word : NULL;
    if (!macro && word[0] == '-') macro = strstr(word, "-D");
    const char *value = macro ? strchr(macro, '=') : NULL, *agent = strstr(word, "=ask:");
    if (value) return (size_t)(value + 1 - word);
    return agent ? (size_t)(agent - word) + strlen("=ask:") : strlen(word);
}

static void record_words(Json *json, StringVec words, Arena *arena) {
    json_open(json, "words", '[');
    for (uint32_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        size_t length = public_length(word, i ? words.items[i - 1] : "");
        json_text(json, NULL, word[length] ? arena_format(arena, "%.*s…", (int)length, word) : word);
    }
    json_close(json, ']');
}

// ---- Events

static void note_source(const char *path, bool is_system, void *context) {
    Build *build = context;
    Sources *sources = build->recording.sources;
    if (!is_system) refuse_overwriting(build->line->options.output, path);
    map_put(sources->arena, &sources->was_read, intern_string(path)->id, true);
}

static void see_any_function(const Event *event, void *context) {
    Build *build = context;
    if (event->type == EVENT_AFTER_STEP && strcmp(event->step, pipeline_steps[STEP_LOWER].name) == 0) {
        note_extent(build->recording.sources, event->function);
        note_variables(&build->variables, event->function);
    }
    pass_on(&build->watch, event);
}

static void see_step(Recording *recording, const Event *event) {
    const MFunction *mf = event->machine;
    record_step(recording, event->function, mf && mf->blocks.count ? mf : NULL, event->step);
    if (strcmp(event->step, "inline") == 0) record_unseen_calls(recording, event->function, false);
    if (mf && strcmp(event->step, "encode") == 0) record_cost(recording, mf);
}

// Units number their files for themselves, so the story of a whole program begins when they have been merged.
static void see_shown_function(const Event *event, void *context) {
    Build *build = context;
    Recording *recording = &build->recording;
    if (!recording->module) return;
    switch (event->type) {
    case EVENT_DECISION: record_decision(recording, event->verdict); break;
    case EVENT_REFUSAL: record_refusal(recording, event->function, event->refusal->call, event->refusal->reason); break;
    case EVENT_REGION: record_region(recording, event->machine, event->region); break;
    case EVENT_ASSIGNMENT: record_assignment(recording, event->allocation); break;
    case EVENT_SELECTION:
        record_unseen_calls(recording, event->machine->source, true);
        recording->holdings = find_holdings(&build->variables, event->selector, recording->arena);
        break;
    default: see_step(recording, event);
    }
}

static void observe(Build *build, Compiler *compiler) {
    uint32_t wants =
        EVENT_AFTER_STEP | EVENT_DECISION | EVENT_REFUSAL | EVENT_SELECTION | EVENT_REGION | EVENT_ASSIGNMENT;
    attach_watch(compiler, (Observer){wants, see_shown_function, build});
    build->watch = compiler->observer;
    compiler->observer = (Observer){build->watch.wants, see_any_function, build};
    compiler->frontend.note_file = note_source;
    compiler->frontend.note_context = build;
}

// ---- Compiling

// From -O2 on a page takes over 1,300 bytes for each instruction, so there is no need to try.
static void refuse_huge_page(const Module *module, const CompileOptions *options) {
    enum { MOST_INSTRUCTIONS = 75000 };
    if (options->views.function || options->passes || options->level <= LEVEL_O1) return;
    uint64_t count = 0;
    for_each_function(fn, module) count += count_insts(fn);
    if (count > MOST_INSTRUCTIONS)
        fatal("%s has over %d instructions, too many for one page; choose one function with --function", module->name,
              MOST_INSTRUCTIONS);
}

static void record_compilation(Build *build, Compiler *compiler, Module *module) {
    Recording *recording = &build->recording;
    Json *json = recording->json;
    recording->module = module;
    if (module->files.count) source_number(recording->sources, module->files.items[0]); // the input comes first
    for_each_function(fn, module)
        map_put(recording->arena, &recording->names,
                function_key(unit_of(module, fn->symbol), name_in_unit(fn->symbol)), (uintptr_t)fn->symbol->name);
    json_open(json, NULL, '{');
    record_words(json, build->line->words, recording->arena);
    json_count(json, "hasProfile", build->line->options.uses_profile);
    json_open(json, "records", '[');
    optimize_module(module, &compiler->pipeline);
    Output nowhere = output_open("/dev/null");
    emit_module(module, &compiler->backend, OUTPUT_OBJECT, nowhere.stream);
    output_discard(&nowhere);
    json_close(json, ']');
    json_close(json, '}');
}

bool record_build(const CommandLine *line, Input input, Sources *sources, Json *json) {
    Build build = {.line = line,
                   .recording = {.arena = line->arena, .json = json, .sources = sources},
                   .variables.arena = line->arena};
    Compiler *compiler = compiler_new(&line->options);
    observe(&build, compiler);
    if (source_language(input) != LANGUAGE_IR) note_source(input.text, false, &build);
    Module *module = line->operands.count == 1 ? load_module(compiler, input) : load_whole_program(compiler).module;
    if (module) {
        refuse_huge_page(module, &line->options);
        record_compilation(&build, compiler, module);
        const char *wanted = line->options.views.function;
        if (wanted && !build.recording.trails.count)
            fatal("%s defines no function '%s', or none that is used", input.text, wanted);
        if (!build.recording.trails.count) fatal("%s defines no function", input.text);
    }
    compiler_finish(compiler, module);
    return module;
}
