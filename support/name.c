// The table of names: open addressing, with each entry's hash beside its pointer so that a miss reads no name.
#include "support/name.h"

#include "support/arena.h"

typedef struct {
    const Name *name;
    uint32_t hash;
} Entry;

enum { FIRST_CAPACITY = 4096 };

static struct {
    Arena names, table;
    Entry *entries;
    uint32_t count, capacity;
} pool;

static uint64_t load_bytes(const char *bytes, size_t size) {
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

// The last word overlaps the one before it, so that no byte is read alone.
uint64_t hash_bytes(const void *bytes, size_t size) {
    const char *text = bytes;
    if (size == 0) return 0;
    if (size < 4)
        return hash_mix(size << 24, load_bytes(text, 1) | load_bytes(text + size / 2, 1) << 8 |
                                        load_bytes(text + size - 1, 1) << 16);
    if (size <= 8) return hash_mix(hash_mix(size, load_bytes(text, 4)), load_bytes(text + size - 4, 4));
    uint64_t hash = size;
    for (size_t i = 0; i + 8 < size; i += 8) hash = hash_mix(hash, load_bytes(text + i, 8));
    return hash_mix(hash, load_bytes(text + size - 8, 8));
}

static void grow(void) {
    enum { LARGE_CAPACITY = 1 << 18 }; // from which memory matters more than the time of copying
    Arena old_table = pool.table;
    const Entry *old = pool.entries;
    uint32_t old_capacity = pool.capacity;
    pool.table = (Arena){0};
    pool.capacity = MAX(old_capacity * (old_capacity < LARGE_CAPACITY ? 4 : 2), FIRST_CAPACITY);
    pool.entries = arena_array(&pool.table, Entry, pool.capacity);
    for (uint32_t i = 0; i < old_capacity; i++) {
        if (!old[i].name) continue;
        uint32_t index = old[i].hash & (pool.capacity - 1);
        while (pool.entries[index].name) index = (index + 1) & (pool.capacity - 1);
        pool.entries[index] = old[i];
    }
    arena_release(&old_table);
}

const Name *intern(const char *text, size_t length) {
    if (pool.count * 2 >= pool.capacity) grow();
    uint32_t hash = (uint32_t)hash_bytes(text, length), mask = pool.capacity - 1, index = hash & mask;
    for (; pool.entries[index].name; index = (index + 1) & mask) {
        const Entry *entry = &pool.entries[index];
        if (entry->hash == hash && entry->name->length == length && !memcmp(entry->name->text, text, length))
            return entry->name;
    }
    Name *name = arena_take(&pool.names, sizeof(Name) + length + 1);
    *name = (Name){.id = pool.count++, .length = (uint32_t)length, .hash = hash};
    memcpy(name->text, text, length);
    name->text[length] = '\0';
    pool.entries[index] = (Entry){name, hash};
    return name;
}

uint32_t name_count(void) { return pool.count; }
