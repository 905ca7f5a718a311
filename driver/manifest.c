// A manifest says how a program is built and run. It names its files relative to itself:
//
//     minicc-program 1
//     sources main.c ../zlib/deflate.c
//     flags -DNDEBUG -I../zlib
//     arguments 286 9 15
#include "driver/manifest.h"

#include "support/fatal.h"
#include "support/file.h"
#include "support/lines.h"
#include "support/words.h"

#include <sys/stat.h>
#include <unistd.h>

enum { MANIFEST_VERSION = 1 };
static const char MANIFEST_FORMAT[] = "minicc-program";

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
    LineReader reader = lines_open(arena, program->path, MANIFEST_FORMAT, MANIFEST_VERSION);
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
        } else if (lines_at(&reader, "environment")) {
            while (*reader.value) {
                vec_push(arena, &program->environment, lines_word(&reader));
                if (!strchr(vec_last(program->environment), '=')) lines_fail(&reader, "'environment' takes NAME=VALUE");
            }
        } else if (lines_at(&reader, "input")) {
            program->input = beside(arena, program, only_word(&reader));
        } else if (lines_at(&reader, "expected")) {
            program->expected = beside(arena, program, only_word(&reader));
        } else {
            lines_fail(
                &reader,
                "unknown key '%s': use codebase, sources, libraries, flags, arguments, environment, input or expected",
                reader.key);
        }
    }
    if (!program->sources.count) lines_fail(&reader, "the manifest names no sources");
    program->own_count = program->sources.count;
    for_each(library, libraries) vec_push(arena, &program->sources, *library);
}

static bool is_bare_program(const char *path) {
    static const char *const extensions[] = {".c", ".i", ".ir"};
    return has_word(WORDS_IN(extensions), file_extension(path));
}

// A pipe is not looked at, since that would use up its text.
bool is_manifest(const char *path) {
    if (!strcmp(file_extension(path), ".program")) return true;
    struct stat status;
    if (is_bare_program(path) || is_object_or_library(path) || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    char start[BUFSIZ] = {0};
    FILE *file = fopen(path, "re");
    if (!file) return false;
    size_t length = fread(start, 1, sizeof start - 1, file);
    fclose(file);
    const char *line = start + byte_order_mark_length(start, length);
    while (*(line += strspn(line, " \t\r\n")) == '#') line += strcspn(line, "\r\n");
    return !strncasecmp(line, MANIFEST_FORMAT, strlen(MANIFEST_FORMAT));
}

Program load_program(Arena *arena, const char *path) {
    const char *base = file_name(path), *name = with_extension(arena, base, "");
    Program program = {.path = path, .name = name, .codebase = name};
    program.folder = base == path ? "." : arena_string(arena, path, (size_t)MAX(base - path - 1, 1));
    if (!is_bare_program(path)) {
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
