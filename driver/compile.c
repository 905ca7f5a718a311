// `minicc compile`: what `cc` does. It either links everything into one file, or stops early with a result for each
// source.
#include "driver/command.h"
#include "driver/drafts.h"
#include "driver/environment.h"
#include "driver/gcc_flags.h"
#include "driver/side_files.h"
#include "driver/whole/whole.h"
#include "support/fatal.h"
#include "support/jobs.h"

#include <stdlib.h>

static const char *output_path(const CompileOptions *options, const char *source) {
    if (options->stage == STAGE_DEPENDENCIES || options->stage == STAGE_CHECKED) return "/dev/null";
    if (options->output) return options->output;
    if (!options->names_output) return "-";
    return with_extension(options->arena, file_name(source), options->stage == STAGE_OBJECT ? ".o" : ".s");
}

typedef struct {
    Compiler *compiler;
    SourceVec sources;
    bool are_compiled;
} Batch;

static void compile_one(uint32_t index, void *context) {
    Batch *batch = context;
    const Source *source = &batch->sources.items[index];
    const CompileOptions *options = batch->compiler->options;
    batch->compiler->output = source->output;
    refuse_overwriting(source->output, source->input.text);
    Output output = output_open(source->output);
    bool is_compiled = compile_source(batch->compiler, source->input, options->stage, output.stream);
    output_finish(&output, is_compiled && !options->is_dry_run);
    batch->are_compiled &= is_compiled;
}

// An error in one source does not keep the others from being compiled.
static bool compile_each(Compiler *compiler) {
    const CompileOptions *options = compiler->options;
    SourceVec sources = {0};
    for_each(input, options->inputs) {
        Language language = source_language(*input);
        if (!language && options->stage <= STAGE_PREPROCESSED) language = LANGUAGE_C;
        if (!language) usage_error("'%s' is not a source file, and nothing is being linked; see -x", input->text);
        if (language != LANGUAGE_LINKER_OPTION)
            vec_push(options->arena, &sources,
                     (Source){{input->text, language}, output_path(options, input->text), false});
    }
    if (sources.count > 1 && options->output && strcmp(options->output, "-") != 0)
        usage_error("-o names one file, and there is an output for each of %u sources", sources.count);
    Batch batch = {compiler, sources, true};
    for_each_source(compiler, sources, compile_one, &batch);
    return batch.are_compiled;
}

// Under -flto, several inputs that are to give one text are shown as the link would merge them.
static bool shows_whole_program(const CompileOptions *options, uint32_t file_count) {
    bool is_text = options->stage >= STAGE_IR && options->stage <= STAGE_ASSEMBLY;
    return is_text && !options->is_dry_run && stores_units(options) && file_count > 1 &&
           (options->output || !options->names_output);
}

static bool show_whole_program(Compiler *compiler) {
    const CompileOptions *options = compiler->options;
    compiler->output = options->output;
    Part part = load_whole_program(compiler);
    if (!part.module) return false;
    Output output = output_open(options->output ? options->output : "-");
    bool is_compiled = compile_part(compiler, part, options->stage, output.stream);
    output_finish(&output, is_compiled);
    module_free(part.module);
    return is_compiled;
}

static int compile(CommandLine *line) {
    CompileOptions *options = &line->options;
    if (options->is_verbose || options->is_dry_run) {
        fputs("minicc " MINICC_VERSION ", compatible with gcc version " GNU_VERSION "\nTarget: " TARGET_NAME "\n",
              stderr);
        if (!options->inputs.count) return EXIT_SUCCESS;
    }
    bool links = options->stage == STAGE_LINKED;
    if (links && !options->output) options->output = "a.out";
    if (links && strcmp(options->output, "-") == 0) usage_error("the linker cannot write to standard output");
    read_dependency_variables(options);
    check_files(line);
    if (line->command == &compile_command) settle_level(options);
    set_thread_count(line->command == &compile_command ? (uint32_t)option_number(line, "-j", 0, 1, MOST_THREADS) : 0);
    Compiler *compiler = compiler_new(options);
    bool has_succeeded = links ? build_executable(compiler, options->output)
                         : shows_whole_program(options, line->operands.count) ? show_whole_program(compiler)
                                                                              : compile_each(compiler);
    compiler_finish(compiler, has_succeeded);
    if (has_succeeded && options->saves_temporaries && !options->is_dry_run) has_succeeded = save_temporaries(options);
    return has_succeeded ? EXIT_SUCCESS : EXIT_ERROR;
}

static void print_notes(FILE *out) {
    print_options_help(out);
    fputs("\nKinds of decision, for --policy:\n", out);
    for (uint32_t i = 0; i < decision_kind_count; i++)
        print_option_help(decision_kinds[i]->name, NULL, decision_kinds[i]->question, out);
    print_option_help("all", NULL, "every kind", out);
}

static const CommandOption compile_options[] = {
    {"-j", "N", "work on N threads (default: on the idle cores, if there is enough to do)"}, {0}};

const Command compile_command = {
    .name = "compile",
    .usage = "[options] FILE...",
    .summary = "compile and link .c, .i, .ir, .asm, .s, .S, .o, .a and .so files, or a manifest",
    .example = "minicc compile -O2 main.c util.c -o program --log decisions.csv",
    .options = compile_options,
    .compiles = true,
    .expands_manifest = true,
    .print_notes = print_notes,
    .run = compile,
};
