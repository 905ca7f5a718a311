// A campaign measures many programs, each in a process of its own that writes rows of CSV.
// It can use several cores, be split over machines, and go on after an interruption.
#pragma once

#include "driver/command.h"
#include "workbench/measure/build.h"

#include <signal.h>

// Rows for the options table of a command that runs a campaign.
// clang-format off
#define CAMPAIGN_OPTIONS \
    {"-j", "N", "measure N programs at a time"}, \
    {"--shard", "K/N", "do only the Kth of N parts; their rows, in order, are those of the whole"}, \
    {"--resume", "FOLDER", "keep finished work there, and do not repeat what it already holds"}, \
    {"--time-limit", "SECONDS", "for one build or one run of a program (default: 60)"}
// clang-format on

typedef struct {
    const CommandLine *line;
    ProgramVec programs; // of this shard
    uint32_t job_limit, time_limit;
    uint32_t shard, shard_count;       // --shard, counted from 1
    const char *folder;                // --resume, or null
    const volatile sig_atomic_t *stop; // a flag, or null; what a job writes once it is set is not kept as finished
    bool shares_out_cores;             // jobs that run at once get different cores, as those that time need
} Campaign;

// Loads the programs that the operands name, and checks that no output would overwrite one of their files or another
// output. Outputs may be null.
Campaign open_campaign(const CommandLine *line, StringVec outputs);
// The same, for a command that has the CAMPAIGN_OPTIONS.
Campaign plan_campaign(const CommandLine *line, StringVec outputs);
// The pieces of that: refusing the levels below -O2; reading -j; reading it with --shard and --resume; and dropping the
// programs of other shards.
void require_learned_decisions(const CommandLine *line);
uint32_t read_job_limit(const CommandLine *line);
void read_splitting(Campaign *campaign);
void keep_shard(Campaign *campaign);

// Runs in a child process. It reports a failure through `fatal`.
typedef void Job(const Campaign *campaign, const Program *program, FILE *rows, void *context);
// Writes the rows of all programs to `out`, in their order, and shows progress. A job that fails is fatal.
// Returns whether there were any rows.
bool run_campaign(const Campaign *campaign, Job *job, void *context, FILE *out);

// Calls `task` for each index below `count`, each time in a child process, and waits for all. One that fails is fatal.
// With `names`, progress is shown.
void run_tasks(const Campaign *campaign, uint32_t count, void (*task)(uint32_t index, void *context), void *context,
               const char *const *names);
// Zeroed memory that a process shares with its later children, until it ends.
void *shared_memory(size_t size);

// The command line's options of `compile`, for building one program.
CompileOptions options_for_program(const Campaign *campaign, const Program *program);
// `codebase/name`, or just the name where the two are the same.
const char *program_label(Arena *arena, const Program *program);
// Runs the program, built with counters, and gives the path of its profile. A build or a run that fails is fatal.
const char *profile_program(const Campaign *campaign, const Program *program);

// For --resume: mixes the date of a file into a hash, if there is such a file.
uint64_t mix_file_date(uint64_t hash, const char *path);

// Calls a function in a child process that is killed after `seconds`, and gives how that ended.
ProcessResult call_in_child(void (*function)(void *context), void *context, uint32_t seconds);
