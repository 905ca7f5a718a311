// Reads a profile. Each run of the program appends its own records, and the reader adds up those with the same
// name and checksum. So runs never wait for each other, and `cat` merges the profiles of several machines.
#include "passes/branches/profile.h"

#include "ir/analysis.h"
#include "support/fatal.h"
#include "support/file.h"
#include "support/lines.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef Vec(EdgeCounter) CountVec;

struct Profile {
    const char *path;
    Map names; // by the hash of a name: 1 if some record has it
    Map index; // by record_key: an index into `records`, plus one
    Vec(CountVec) records;
};

static uint64_t name_key(const char *name) { return hash_bytes(name, strlen(name)) >> 1; }
static uint64_t record_key(const char *name, uint64_t checksum) { return hash_mix(name_key(name), checksum) >> 1; }

ProfileKey profile_key(Function *fn, Arena *arena) {
    char *name =
        arena_format(arena, "%s:%s", file_name(unit_of(fn->module, fn->symbol)), name_in_unit(fn->symbol)->text);
    for (char *letter = name; *letter; letter++)
        if ((unsigned char)*letter <= ' ' || *letter == '"') *letter = '_';
    ProfileKey key = {.name = name, .counter_count = FIRST_EDGE_COUNTER};
    require_order(fn);
    for_each_block(block, fn) {
        key.checksum = hash_mix(key.checksum, block->succs.count + 1);
        for_each(edge, block->succs) key.checksum = hash_mix(key.checksum, edge->block->id);
        if (!is_counted(block)) continue;
        key.counter_count += block->succs.count;
        for (const char *letter = op_info[arg(block->last, 0)->op].name; *letter; letter++)
            key.checksum = hash_mix(key.checksum, (unsigned char)*letter);
    }
    key.checksum &= UINT32_MAX;
    return key;
}

const char *resolve_profile_path(Arena *arena, const char *path) {
    struct stat status;
    if (!path)
        path = DEFAULT_PROFILE_NAME;
    else if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        path = arena_format(arena, "%s/%s", path, DEFAULT_PROFILE_NAME);
    if (*path == '/') return path;
    char *folder = realpath(".", NULL);
    if (!folder) fatal("cannot find the current folder: %s", strerror(errno));
    path = arena_format(arena, "%s/%s", folder, path);
    free(folder);
    return path;
}

// Returns the sums that it has added to.
static CountVec read_record(Arena *arena, Profile *profile, LineReader *reader) {
    const char *name = lines_word(reader);
    uint64_t checksum = lines_count(reader, UINT32_MAX), counter_count = lines_count(reader, MAX_FILE_BYTES);
    if (!counter_count || counter_count > strlen(reader->value))
        lines_fail(reader, "the record of %s is cut short", name);
    map_put(arena, &profile->names, name_key(name), 1);
    uint64_t *index = map_place(arena, &profile->index, record_key(name, checksum));
    if (!*index) {
        vec_push(arena, &profile->records,
                 (CountVec){arena_array(arena, EdgeCounter, counter_count), (uint32_t)counter_count, 0});
        *index = profile->records.count;
    }
    CountVec counts = profile->records.items[*index - 1];
    if (counts.count != counter_count) lines_fail(reader, "an earlier record of %s has %u counts", name, counts.count);
    for_each(count, counts) count->runs += lines_count(reader, UINT64_MAX - count->runs);
    if (*reader->value) lines_fail(reader, "the record of %s has too many counts", name);
    return counts;
}

static void read_misses(CountVec counts, LineReader *reader) {
    if (!counts.count) lines_fail(reader, "'missed' must follow a 'function' line");
    for (EdgeCounter *edge = counts.items + FIRST_EDGE_COUNTER; edge < counts.items + counts.count; edge++) {
        edge->missed += lines_count(reader, UINT64_MAX - edge->missed);
        edge->sampled += lines_count(reader, UINT64_MAX - edge->sampled);
    }
    if (*reader->value) lines_fail(reader, "'missed' has more than two numbers for each edge");
}

const Profile *read_profile(Arena *arena, const char *path) {
    Profile *profile = arena_new(arena, Profile);
    profile->path = path;
    LineReader reader = lines_open(arena, path, PROFILE_FORMAT, PROFILE_VERSION);
    for (CountVec latest = {0}; reader.key; lines_advance(&reader)) {
        if (lines_at(&reader, "function"))
            latest = read_record(arena, profile, &reader);
        else if (lines_at(&reader, "missed"))
            read_misses(latest, &reader);
        else if (lines_at(&reader, PROFILE_FORMAT))
            lines_count(&reader, PROFILE_VERSION);
        else
            lines_fail(&reader, "expected 'function', found '%s'", reader.key);
    }
    return profile;
}

ProfileTotals profile_totals(const Profile *profile) {
    ProfileTotals totals = {0};
    for_each(record, profile->records) {
        totals.counters += record->count;
        for_each(count, *record) totals.runs += (double)count->runs;
    }
    return totals;
}

const EdgeCounter *find_counts(const Profile *profile, Function *fn) {
    Arena scratch = {0};
    ProfileKey key = profile_key(fn, &scratch);
    uint64_t index = map_get(&profile->index, record_key(key.name, key.checksum));
    bool is_named = map_get(&profile->names, name_key(key.name));
    arena_release(&scratch);
    if (index && profile->records.items[index - 1].count == key.counter_count)
        return profile->records.items[index - 1].items;
    warning("%s: function '%s' %s %s; its branches are predicted instead", unit_of(fn->module, fn->symbol),
            name_in_unit(fn->symbol)->text, is_named ? "has changed since the stale profile" : "is not in the profile",
            profile->path);
    return NULL;
}

// Each way has its own share of misses, since a rare one is seldom sampled.
uint8_t measured_surprise(const EdgeCounter *edges) {
    if (!edges[0].sampled || !edges[1].sampled) return 0;
    double runs[2] = {(double)edges[0].runs, (double)edges[1].runs}, misses = 0;
    for (int way = 0; way < 2; way++) misses += runs[way] * (double)edges[way].missed / (double)edges[way].sampled;
    double by_chance = 2 * runs[0] * runs[1] / MAX(runs[0] + runs[1], 1);
    return (uint8_t)MAX(MIN(FULL_SURPRISE * misses / MAX(by_chance, 1) + 0.5, UINT8_MAX), 1);
}
