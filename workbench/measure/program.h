// Running programs, checking what they print, and timing them.
#pragma once

#include "driver/manifest.h"
#include "support/process.h"

typedef struct {
    ProcessResult process;
    uint64_t output_hash;
    const char *fault; // null if it exited with status 0 and printed what is expected; else words to follow its name
} ProgramRun;

#define OTHER_OUTPUT "printed something other than the first build did"

// Runs one build of the program. The time limit is in seconds.
ProgramRun run_program(Arena *arena, const Program *program, const char *executable, double time_limit);
// The same, for a build that counts its branches, which then go the same ways in every run.
ProgramRun run_repeatably(Arena *arena, const Program *program, const char *executable, double time_limit);

// Calls `take_turn` for each of `count` rivals in each round, all on one core. Their order is drawn by the program's
// name, so that no rival is first on every program, and every other round goes backwards, so that drift falls on all
// alike.
void take_turns(const Program *program, uint32_t count, uint32_t rounds,
                void (*take_turn)(uint32_t rival, uint32_t round, void *context), void *context);

// One of several builds of a program that are timed against each other.
typedef struct {
    const char *executable; // null to leave it out
    StringVec alternates;   // may be empty; these take turns with it from round to round, and count as one build
    double *seconds;        // the CPU time of each round, in the arena
    const char *fault;      // from the run that failed, after which there were no more
} TimedBuild;

// Runs every build once in each round. Without an expected output, a build must print what the first one printed.
void time_builds(Arena *arena, const Program *program, TimedBuild *builds, uint32_t build_count, uint32_t rounds,
                 double time_limit);
