// A search is cut into parts, each of which tunes some of the program's functions and knows nothing of the others.
// So the parts are the jobs of a campaign: they can run at once, on several machines, or on different days.
#pragma once

#include "workbench/search/stages.h"

// What the parts of one search have found.
typedef struct {
    uint32_t count;        // of parts
    AnswerTable **answers; // for each part; null for one that is missing
} Shards;

// Reads what `search_shard` has written, in any order. A fault or a missing part is fatal. No files give no parts.
Shards read_shards(StringVec paths, Arena *arena);

// Searches the parts that --shard names, and writes what they find.
void search_shard(Tuner *tuner, FILE *out);
// Searches all parts, unless they are given. Then merges them, and improves the whole until the budget is spent.
void tune_program(Tuner *tuner, Shards shards);
// As a file for --replay.
void write_best_answers(const Tuner *tuner, FILE *out);
