// A hash map from 64-bit keys to 64-bit values, in an arena. A zeroed Map is empty.
// A missing key reads as zero, so storing zero removes a key.
#pragma once

#include "support/arena.h"

typedef struct {
    uint64_t key; // stored inverted, so that zeroed entries are free; the key UINT64_MAX is not allowed
    uint64_t value;
} MapEntry;

typedef struct {
    MapEntry *entries;
    uint32_t count, capacity;
} Map;

uint64_t map_get(const Map *map, uint64_t key);
// The place of the key's value, made zero if it is new. It is valid until the next insertion.
uint64_t *map_place(Arena *arena, Map *map, uint64_t key);

static inline void map_put(Arena *arena, Map *map, uint64_t key, uint64_t value) {
    *map_place(arena, map, key) = value;
}

// `entry` points to each entry that has a value, in no useful order.
#define for_each_entry(entry, map)                                                                         \
    for (const MapEntry *entry = (map).entries; entry && entry != (map).entries + (map).capacity; entry++) \
        if (entry->value)
static inline uint64_t entry_key(const MapEntry *entry) { return ~entry->key; }

// One key made of two numbers. Such keys sort by `high` first.
static inline uint64_t pair_key(uint32_t high, uint32_t low) { return (uint64_t)high << 32 | low; }
