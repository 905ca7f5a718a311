// Real profiles: -fprofile-generate and -fprofile-use. The file format is in docs/formats.md.
//
// A function has one counter for its calls, then one for each edge out of each counted block, in block order.
#pragma once

#include "passes/pipeline.h"
#include "runtime/counters.h"

#define PROFILE_FORMAT "minicc-profile"
#define DEFAULT_PROFILE_NAME "minicc.profile"
enum { PROFILE_VERSION = 2, ENTRY_COUNTER = 0, FIRST_EDGE_COUNTER = 1 };

// The entry_count of a function that never ran, since 0 would mean unknown.
#define NEVER_CALLED 1e-6

static inline bool is_counted(const Block *block) { return block->succs.count > 1; }

// What ties a record in a profile to a function. It survives edits that only move the code to other lines.
typedef struct {
    const char *name;  // `unit:function`, with `_` for any character that the format cannot hold
    uint64_t checksum; // of the control-flow graph
    uint32_t counter_count;
} ProfileKey;

// Puts the blocks in order first.
ProfileKey profile_key(Function *fn, Arena *arena);

// The absolute path of the profile that an option names: a file, a folder for DEFAULT_PROFILE_NAME,
// or null for the current folder.
const char *resolve_profile_path(Arena *arena, const char *path);

// Makes the program count, and append its counts to the file at `path` when it exits. The driver adds the runtime.
void instrument_module(Module *module, const char *path);

// Adds up all the runs in the file. A damaged file is fatal.
const Profile *read_profile(Arena *arena, const char *path);
// The sum of all its counts, and the number of its counters.
ProfileTotals profile_totals(const Profile *profile);
// The function's counters. If the profile lacks the function or is stale, a warning names it and the result is null.
const EdgeCounter *find_counts(const Profile *profile, Function *fn);
// For BranchSource.surprise, from the counters of a branch's two edges.
uint8_t measured_surprise(const EdgeCounter *edges);
