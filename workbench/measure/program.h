// Running programs, checking what they print, and timing them.
#pragma once

#include "driver/manifest.h"
#include "support/process.h"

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
