// Side files are named as gcc names them (its manual, "-dumpbase"):
//
//     -c a.c -o out/b.o    =>    out/b.i            a.c -o out/prog    =>    out/prog-a.i            a.c    =>    a-a.i
//
// minicc has no temporary files to keep, since its stages hand each other a module. So each is made by a run of its
// own.
#include "driver/side_files.h"

#include "driver/compiler.h"

const char *side_file_name(const CompileOptions *options, const char *source, const char *extension) {
    Arena *arena = options->arena;
    const char *own = with_extension(arena, file_name(source), ""), *output = options->output;
    if (!output || !strcmp(output, "-") || !strcmp(output, "/dev/null"))
        return arena_format(arena, "%s%s", own, extension);
    if (options->saves_temporaries == SAVES_HERE) output = file_name(output);
    if (options->stage != STAGE_LINKED) return with_extension(arena, output, extension);
    if (!strcmp(file_name(output), "a.out")) output = with_extension(arena, output, "");
    bool is_namesake = !strcmp(file_name(output), own);
    return arena_format(arena, "%s%s%s%s", output, is_namesake ? "" : "-", is_namesake ? "" : own, extension);
}

bool save_temporaries(const CompileOptions *options) {
    static const struct {
        Stage stage;
        const char *extension;
    } steps[] = {{STAGE_PREPROCESSED, ".i"}, {STAGE_ASSEMBLY, ".s"}, {STAGE_OBJECT, ".o"}};
    CompileOptions quiet = *options;
    quiet.frontend.warning_options = (StringVec){(const char *[]){"-w"}, 1, 1};
    quiet.log = quiet.reward = NULL;
    quiet.views.print_after = quiet.views.remarks = quiet.views.function = NULL;
    quiet.time = quiet.reports_stack = quiet.dependencies.is_wanted = quiet.frontend.lists_headers = false;
    Compiler *compiler = compiler_new(&quiet);
    bool are_saved = true;
    for_each(input, options->inputs) {
        if (source_language(*input) != LANGUAGE_C || !strcmp(input->text, "-")) continue;
        for (size_t i = 0; i < COUNT_OF(steps) && steps[i].stage < options->stage && are_saved; i++) {
            compiler->output = side_file_name(options, input->text, steps[i].extension);
            for_each(other, options->inputs) refuse_overwriting(compiler->output, other->text);
            Output output = output_open(compiler->output);
            are_saved = compile_source(compiler, *input, steps[i].stage, output.stream);
            output_finish(&output, are_saved);
        }
    }
    compiler_finish(compiler, are_saved);
    return are_saved;
}
