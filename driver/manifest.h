// Programs: a C file with `main`, or a manifest (docs/formats.md).
#pragma once

#include "support/vec.h"

// Paths are ready to use from the current folder, those after -I and -L too.
typedef struct {
    const char *path;     // as it was named
    const char *name;     // its file name without the extension
    const char *codebase; // programs of one code base are never split between training and testing
    const char *folder;   // where it runs
    StringVec sources;
    uint32_t own_count; // the sources after this many belong to other code bases, and are not learned from
    StringVec flags, arguments, environment;
    const char *input, *expected; // or null
} Program;

typedef Vec(Program) ProgramVec;

static inline StringVec own_sources(const Program *program) {
    return (StringVec){program->sources.items, program->own_count, program->own_count};
}

// Whether a file that might be for the linker is a manifest, by its name or by how it begins.
bool is_manifest(const char *path);
// A bad manifest is fatal. The files that it names need not exist yet.
Program load_program(Arena *arena, const char *path);
// The first file that the program needs and that is not there, or null.
const char *find_missing_file(const Program *program);
