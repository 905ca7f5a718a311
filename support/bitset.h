// Sets of small integers, one bit each, in an arena.
#pragma once

#include "support/arena.h"

typedef struct {
    uint64_t *words;
} BitSet;

// An empty set that can hold 0 to size - 1.
static inline BitSet bitset_new(Arena *arena, size_t size) {
    return (BitSet){arena_array(arena, uint64_t, size / 64 + 1)};
}

static inline bool bitset_has(BitSet set, size_t member) { return set.words[member / 64] >> (member % 64) & 1; }
static inline void bitset_add(BitSet set, size_t member) { set.words[member / 64] |= UINT64_C(1) << (member % 64); }
static inline void bitset_remove(BitSet set, size_t member) {
    set.words[member / 64] &= ~(UINT64_C(1) << (member % 64));
}

// Adds a member and says whether it is new.
static inline bool bitset_insert(BitSet set, size_t member) {
    bool is_new = !bitset_has(set, member);
    bitset_add(set, member);
    return is_new;
}

// `bit` is the position of each set bit of a 32-bit mask in turn, lowest first.
#define for_each_bit(bit, mask)                                                                              \
    for (uint32_t bit##_rest = (mask), bit; bit##_rest && (bit = (uint32_t)__builtin_ctz(bit##_rest), true); \
         bit##_rest &= bit##_rest - 1)
