// Interned names: equal texts are the same pointer, so names compare with == and index tables by id.
// Names live as long as the process.
#pragma once

#include "support/base.h"

typedef struct {
    uint32_t id; // dense, from 0
    uint32_t length;
    uint32_t hash;
    char text[]; // ends with a zero byte, and may hold others
} Name;

// The one Name that has this text.
const Name *intern(const char *text, size_t length);
static inline const Name *intern_string(const char *text) { return intern(text, strlen(text)); }

// One more than the highest id given so far.
uint32_t name_count(void);

// The same on every machine and in every run.
uint64_t hash_bytes(const void *bytes, size_t size);
// Folds a string into a hash.
static inline uint64_t mix_text(uint64_t hash, const char *text) {
    return hash_mix(hash, hash_bytes(text, strlen(text)));
}
