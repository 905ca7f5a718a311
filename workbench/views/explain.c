// `minicc explain`: compile one file, or a whole program, as usual, record what happens, and write the recording into a
// page that can show it. The page is the files of page/, which the build compiles in, round one block of JSON. It needs
// no network, and tells the browser to allow none.
#include "driver/command.h"
#include "driver/watch.h"
#include "driver/whole/whole.h"
#include "support/fatal.h"
#include "workbench/commands.h"
#include "workbench/views/record.h"

#include <stdlib.h>
#include <sys/stat.h>

extern const char page_html[], page_css[], page_js[]; // see page.mk

typedef struct {
    const CommandLine *line;
    Recording recording;
    Map was_read; // by the id of a path
} Explanation;

static void note_source(const char *path, bool is_system, void *context) {
    Explanation *explanation = context;
    if (!is_system) refuse_overwriting(explanation->line->options.output, path);
    map_put(explanation->line->arena, &explanation->was_read, intern_string(path)->id, true);
}

// A #line directive may name any file. Only one that the compiler has itself read goes on the page.
// File 0 is the input.
static void record_files(Explanation *explanation, const Module *module) {
    Json *json = &explanation->recording.json;
    json_open(json, "files", '[');
    for (uint32_t i = 0; i < module->files.count; i++) {
        const Name *path = module->files.items[i];
        struct stat status;
        json_open(json, NULL, '{');
        if (i == 0 || map_get(&explanation->recording.is_file_mentioned, i)) {
            bool is_quoted =
                map_get(&explanation->was_read, path->id) && stat(path->text, &status) == 0 && S_ISREG(status.st_mode);
            FileText file = is_quoted ? read_file(explanation->line->arena, path->text) : (FileText){0};
            json_text(json, "path", path->text);
            if (file.text) json_bytes(json, "text", file.text, file.length);
        }
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void record_tables(const CommandLine *line, Json *json) {
    json_text(json, "unit", line->operands.items[0]);
    json_open(json, "words", '[');
    for_each(word, line->words) json_text(json, NULL, *word);
    json_close(json, ']');
    json_open(json, "kinds", '{');
    for (uint32_t i = 0; i < decision_kind_count; i++) record_kind(json, decision_kinds[i]);
    json_close(json, '}');
    json_open(json, "steps", '{');
    for (uint32_t i = 0; i < step_count(); i++) json_text(json, step_at(i).name, step_at(i).summary);
    json_close(json, '}');
}

static void record_compilation(Explanation *explanation, Compiler *compiler, Module *module) {
    Json *json = &explanation->recording.json;
    explanation->recording.module = module;
    for_each_function(fn, module)
        map_put(explanation->line->arena, &explanation->recording.names,
                function_key(unit_of(module, fn->symbol), name_in_unit(fn->symbol)), (uintptr_t)fn->symbol->name);
    json_open(json, NULL, '{');
    record_tables(explanation->line, json);
    json_open(json, "records", '[');
    optimize_module(module, &compiler->pipeline);
    Output nowhere = output_open("/dev/null");
    emit_module(module, &compiler->backend, OUTPUT_OBJECT, nowhere.stream);
    output_discard(&nowhere);
    json_close(json, ']');
    record_files(explanation, module);
    json_close(json, '}');
}

static void write_page(const char *recording, FILE *out) {
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; "
            "script-src 'unsafe-inline'\">\n"
            "<meta name=\"viewport\" content=\"width=device-width\">\n<title>minicc explain</title>\n"
            "<style>\n%s</style>\n%s<script type=\"application/json\" id=\"recording\">\n%s</script>\n"
            "<script>\n%s</script>\n</html>\n",
            page_css, page_html, recording, page_js);
}

// Returns the first source.
static Input check_inputs(CommandLine *line) {
    CompileOptions *options = &line->options;
    if (line->operands.count != 1 && !merges_sources(options))
        usage_error("'minicc explain' takes one C or IR file, or several that -O2 or -flto makes a whole program");
    if (options->stage != STAGE_LINKED || options->is_dry_run || options->dependencies.is_wanted)
        usage_error("'minicc explain' writes a page, and nothing else; use 'minicc compile' for that");
    const Input *first = NULL;
    for_each(input, options->inputs) {
        Language language = source_language(*input);
        if (language == LANGUAGE_LINKER_OPTION) continue;
        if (!language || language == LANGUAGE_NASM) usage_error("'%s' is neither C nor IR; see -x", input->text);
        if (strcmp(input->text, "-") == 0) usage_error("'minicc explain' reads its input twice, so it must be a file");
        if (!first) first = input;
    }
    if (!first) usage_error("no input files; see 'minicc explain --help'");
    const char *subject = line->program ? line->program->path : first->text;
    if (!options->output) options->output = with_extension(line->arena, file_name(subject), ".html");
    check_files(line);
    return *first;
}

static Module *load_subject(Compiler *compiler, Input input, uint32_t file_count) {
    return file_count == 1 ? load_module(compiler, input) : load_whole_program(compiler).module;
}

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

// Units number their files for themselves, so the story of a whole program begins when they have been merged.
static void record_event(const Event *event, void *context) {
    Recording *recording = context;
    if (!recording->module) return;
    const MFunction *mf = event->machine;
    switch (event->type) {
    case EVENT_DECISION: record_decision(recording, event->verdict); break;
    case EVENT_REGION: record_region(recording, mf, event->region); break;
    case EVENT_ASSIGNMENT: record_assignment(recording, event->allocation); break;
    default: record_step(recording, event->function, mf && mf->blocks.count ? mf : NULL, event->step);
    }
}

static int explain(CommandLine *line) {
    Input input = check_inputs(line);
    char *recording = NULL;
    size_t size = 0;
    Explanation explanation = {line, {.arena = line->arena, .json.out = open_memstream(&recording, &size)}, {0}};
    Compiler *compiler = compiler_new(&line->options);
    attach_watch(compiler, (Observer){EVENT_AFTER_STEP | EVENT_DECISION | EVENT_REGION | EVENT_ASSIGNMENT, record_event,
                                      &explanation.recording});
    compiler->frontend.note_file = note_source;
    compiler->frontend.note_context = &explanation;
    if (source_language(input) != LANGUAGE_IR) note_source(input.text, false, &explanation);
    Output output = output_open(line->options.output);

    Module *module = load_subject(compiler, input, line->operands.count);
    if (module) refuse_huge_page(module, &line->options);
    if (module) record_compilation(&explanation, compiler, module);
    fclose(explanation.recording.json.out);
    const char *wanted = line->options.views.function;
    if (module && wanted && !explanation.recording.trails.count)
        fatal("%s defines no function '%s', or none that is used", input.text, wanted);
    if (module && !explanation.recording.trails.count) fatal("%s defines no function", input.text);
    if (module) write_page(recording, output.stream);
    free(recording);
    output_finish(&output, module);
    compiler_finish(compiler, module);
    return module ? EXIT_SUCCESS : EXIT_ERROR;
}

static void print_notes(FILE *out) {
    fputs("\nWithout -o the page is NAME.html. For a large file, choose one function with --function NAME.\n", out);
}

const Command explain_command = {
    .name = "explain",
    .usage = "[options] FILE.c... [-o PAGE.html]",
    .summary = "show every stage and every decision on one offline page",
    .example = "minicc explain sort.c -o sort.html",
    .compiles = true,
    .expands_manifest = true,
    .print_notes = print_notes,
    .run = explain,
};
