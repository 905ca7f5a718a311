// Programs to measure: a C file with `main`, or a manifest (docs/formats.md). Finding, running, checking and timing
// them.
#pragma once

#include "support/process.h"
#include "support/vec.h"

// Paths are ready to use from the current folder, those after -I and -L too.
typedef struct {
    const char *path;     // as it was named
    const char *name;     // its file name without the extension
    const char *codebase; // programs of one code base are never split between training and testing
    const char *folder;   // where it runs
    StringVec sources;
    uint32_t own_count; // the sources after this many belong to other code bases, and are not learned from
    StringVec flags, arguments;
    const char *input, *expected; // or null
} Program;

typedef Vec(Program) ProgramVec;

static inline StringVec own_sources(const Program *program) {
    return (StringVec){program->sources.items, program->own_count, program->own_count};
}

// A bad manifest is fatal. The files that it names need not exist yet.
Program load_program(Arena *arena, const char *path);
// The first file that the program needs and that is not there, or null.
const char *find_missing_file(const Program *program);

typedef struct {
    ProcessResult process;
    uint64_t output_hash;
    const char *fault; // null if it exited with status 0 and printed what is expected; else words to follow its name
} ProgramRun;

// Runs one build of the program. The time limit is in seconds.
ProgramRun run_program(Arena *arena, const Program *program, const char *executable, double time_limit);

// One of several builds of a program that are timed against each other.
typedef struct {
    const char *executable; // null to leave it out
    double *seconds;        // the CPU time of each round, in the arena
    const char *fault;      // from the run that failed, after which there were no more
} TimedBuild;

// Runs every build once in each round, in rotating order and on one core, so that drift falls on all alike.
// Without an expected output, a build must print what the first one printed.
void time_builds(Arena *arena, const Program *program, TimedBuild *builds, uint32_t build_count, uint32_t rounds,
                 double time_limit);
