// A manifest names its files relative to itself, and the program runs in the manifest's folder.
// Every run is checked, timed ones too: a fast wrong answer must never look like a win.
#include "workbench/measure/program.h"

#include "support/fatal.h"
#include "support/file.h"
#include "support/lines.h"
#include "support/name.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

enum { MANIFEST_VERSION = 1 };

static const char *beside(Arena *arena, const Program *program, const char *path) {
    return *path == '/' ? path : arena_format(arena, "%s/%s", program->folder, path);
}

static void read_flags(Arena *arena, Program *program, LineReader *reader) {
    while (*reader->value) {
        const char *flag = lines_word(reader);
        bool takes_word = !strcmp(flag, "-include") || !strcmp(flag, "-isystem") || !strcmp(flag, "-iquote");
        if (takes_word) {
            vec_push(arena, &program->flags, flag);
            flag = beside(arena, program, lines_word(reader));
        } else if (!strncmp(flag, "-I", 2) || !strncmp(flag, "-L", 2)) {
            flag = arena_format(arena, "%.2s%s", flag, beside(arena, program, flag[2] ? flag + 2 : lines_word(reader)));
        }
        vec_push(arena, &program->flags, flag);
    }
}

// The value of a key that takes one word.
static const char *only_word(LineReader *reader) {
    const char *word = lines_word(reader);
    if (*reader->value)
        lines_fail(reader, "'%s' takes one word; put it in double quotes if it holds blanks", reader->key);
    return word;
}

static void read_manifest(Arena *arena, Program *program) {
    StringVec libraries = {0};
    LineReader reader = lines_open(arena, program->path, "minicc-program", MANIFEST_VERSION);
    for (; reader.key; lines_advance(&reader)) {
        if (lines_at(&reader, "codebase")) {
            program->codebase = only_word(&reader);
        } else if (lines_at(&reader, "sources") || lines_at(&reader, "libraries")) {
            StringVec *list = lines_at(&reader, "sources") ? &program->sources : &libraries;
            while (*reader.value) vec_push(arena, list, beside(arena, program, lines_word(&reader)));
        } else if (lines_at(&reader, "flags")) {
            read_flags(arena, program, &reader);
        } else if (lines_at(&reader, "arguments")) {
            while (*reader.value) vec_push(arena, &program->arguments, lines_word(&reader));
        } else if (lines_at(&reader, "input")) {
            program->input = beside(arena, program, only_word(&reader));
        } else if (lines_at(&reader, "expected")) {
            program->expected = beside(arena, program, only_word(&reader));
        } else {
            lines_fail(&reader,
                       "unknown key '%s': use codebase, sources, libraries, flags, arguments, input or expected",
                       reader.key);
        }
    }
    if (!program->sources.count) lines_fail(&reader, "the manifest names no sources");
    program->own_count = program->sources.count;
    for_each(library, libraries) vec_push(arena, &program->sources, *library);
}

Program load_program(Arena *arena, const char *path) {
    const char *base = file_name(path), *name = with_extension(arena, base, "");
    Program program = {.path = path, .name = name, .codebase = name};
    program.folder = base == path ? "." : arena_string(arena, path, (size_t)MAX(base - path - 1, 1));
    const char *extension = file_extension(path);
    if (strcmp(extension, ".c") != 0 && strcmp(extension, ".i") != 0 && strcmp(extension, ".ir") != 0) {
        read_manifest(arena, &program);
        return program;
    }
    vec_push(arena, &program.sources, path);
    vec_push(arena, &program.flags, "-lm");
    program.own_count = 1;
    const char *expected = with_extension(arena, path, ".out");
    if (access(expected, F_OK) == 0) program.expected = expected;
    return program;
}

const char *find_missing_file(const Program *program) {
    for_each(source, program->sources)
        if (access(*source, F_OK) != 0) return *source;
    if (program->input && access(program->input, F_OK) != 0) return program->input;
    return program->expected && access(program->expected, F_OK) != 0 ? program->expected : NULL;
}

// Carriage returns do not count, so that an expected output may be saved with either kind of line end.
static uint64_t hash_output(const char *path) {
    Arena arena = {0};
    FileText file = try_read_file(&arena, path);
    size_t length = 0;
    for (size_t i = 0; i < file.length; i++)
        if (file.text[i] != '\r') file.text[length++] = file.text[i];
    uint64_t hash = file.text ? hash_bytes(file.text, length) : 0;
    arena_release(&arena);
    return hash;
}

ProgramRun run_program(Arena *arena, const Program *program, const char *executable, double time_limit) {
    char *absolute = realpath(executable, NULL);
    StringVec arguments = {0};
    vec_push(arena, &arguments, absolute ? absolute : executable);
    for_each(argument, program->arguments) vec_push(arena, &arguments, *argument);
    vec_push(arena, &arguments, NULL);

    const char *output = temporary_file(".out");
    Process process = {.arguments = arguments.items,
                       .input = program->input ? program->input : "/dev/null",
                       .output = output,
                       .errors = "/dev/null",
                       .folder = program->folder,
                       .time_limit = time_limit};
    ProgramRun run = {.process = run_process(&process)};
    run.output_hash = hash_output(output);
    if (!process_succeeded(&run.process))
        run.fault = describe_ending(&run.process, arena);
    else if (program->expected && run.output_hash != hash_output(program->expected))
        run.fault = arena_format(arena, "printed something other than %s", program->expected);
    remove_temporary(output);
    free(absolute);
    return run;
}

void time_builds(Arena *arena, const Program *program, TimedBuild *builds, uint32_t build_count, uint32_t rounds,
                 double time_limit) {
    cpu_set_t all_cores, this_core;
    CPU_ZERO(&this_core);
    CPU_SET(MAX(sched_getcpu(), 0), &this_core);
    bool is_pinned =
        !sched_getaffinity(0, sizeof all_cores, &all_cores) && !sched_setaffinity(0, sizeof this_core, &this_core);

    for (uint32_t i = 0; i < build_count; i++) builds[i].seconds = arena_array(arena, double, rounds);
    bool has_reference = false;
    uint64_t reference = 0;
    for (uint32_t round = 0; round < rounds; round++) {
        for (uint32_t turn = 0; turn < build_count; turn++) {
            TimedBuild *build = &builds[(round + turn) % build_count];
            if (!build->executable || build->fault) continue;
            ProgramRun run = run_program(arena, program, build->executable, time_limit);
            if (!run.fault && !has_reference) has_reference = true, reference = run.output_hash;
            if (!run.fault && run.output_hash != reference)
                run.fault = "printed something other than the first build did";
            build->fault = run.fault;
            build->seconds[round] = run.process.cpu_seconds;
        }
    }
    if (is_pinned) sched_setaffinity(0, sizeof all_cores, &all_cores);
}
