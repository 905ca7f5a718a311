// -M and its family write a rule for make, so that an object is built again when one of its headers changes:
//
//     minicc -MMD -MP -c main.c    =>    main.o: main.c list.h       (in main.d)
//                                        list.h:
//
// The empty rule of -MP keeps make going once a header has been deleted. The names of the rule's target and of its
// file follow gcc's defaults, which makefiles rely on.
#include "driver/dependencies.h"

#include "support/file.h"

#include <ctype.h>

// Make halves the backslashes that stand before a blank, so the name `a\ b` is written `a\\\ b`.
const char *quote_for_make(Arena *arena, const char *path) {
    char *quoted = arena_take(arena, 2 * strlen(path) + 1), *next = quoted;
    for (; *path; path++) {
        char after_backslashes = path[strspn(path, "\\")];
        if (*path == '#' || isblank((unsigned char)after_backslashes)) *next++ = '\\';
        if (*path == '$') *next++ = '$';
        *next++ = *path;
    }
    *next = 0;
    return quoted;
}

static const char *dependency_file(const CompileOptions *options, const char *source) {
    if (options->dependencies.file) return options->dependencies.file;
    if (options->stage == STAGE_DEPENDENCIES) return options->output ? options->output : "-";
    bool has_output = options->output && strcmp(options->output, "-") != 0;
    return with_extension(options->arena, has_output ? options->output : file_name(source), ".d");
}

static const char *default_target(const CompileOptions *options, const char *source) {
    if (options->output && options->stage > STAGE_PREPROCESSED && !options->dependencies.appends)
        return options->output;
    return with_extension(options->arena, file_name(source), ".o");
}

static void print_rule(const CompileOptions *options, const char *source, StringVec headers, FILE *out) {
    Arena *arena = options->arena;
    StringVec targets = options->dependencies.targets;
    for_each(target, targets) fprintf(out, "%s%s", target == targets.items ? "" : " ", *target);
    if (!targets.count) fputs(quote_for_make(arena, default_target(options, source)), out);
    fputc(':', out);
    if (strcmp(source, "-") != 0 && !options->dependencies.skips_source)
        fprintf(out, " %s", quote_for_make(arena, source));
    for_each(header, headers) fprintf(out, " \\\n %s", quote_for_make(arena, *header));
    fputc('\n', out);
    if (options->dependencies.adds_phony_targets)
        for_each(header, headers) fprintf(out, "%s:\n", quote_for_make(arena, *header));
}

void write_dependencies(const CompileOptions *options, const char *source, StringVec files) {
    StringVec headers = {0};
    const char *path = dependency_file(options, source);
    refuse_overwriting(path, source);
    for_each(file, files) {
        refuse_overwriting(path, *file);
        if (strcmp(*file, source) != 0) vec_push(options->arena, &headers, *file);
    }
    Output output = options->dependencies.appends ? output_append(path) : output_open(path);
    print_rule(options, source, headers, output.stream);
    output_commit(&output);
}
