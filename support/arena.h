// Arenas: memory that is handed out by bumping a pointer and given back all at once.
#pragma once

#include "support/base.h"

typedef struct ArenaChunk ArenaChunk;

// A zeroed Arena is empty and ready for use.
typedef struct {
    char *next, *end;
    ArenaChunk *chunks;
    size_t reserved; // bytes in all chunks
} Arena;

enum { ARENA_ALIGNMENT = 8 };

// The slow path of arena_take.
void *arena_grow(Arena *arena, size_t size);

// Uninitialized memory, aligned to 8 bytes. Running out of memory is fatal.
static inline void *arena_take(Arena *arena, size_t size) {
    size = align_up(size + !size, ARENA_ALIGNMENT);
    if (size > (size_t)(arena->end - arena->next)) return arena_grow(arena, size);
    void *memory = arena->next;
    arena->next += size;
    return memory;
}

// Zeroed memory, aligned to 8 bytes: keep a long double in an arena as bytes, and memcpy it.
static inline void *arena_alloc(Arena *arena, size_t size) { return memset(arena_take(arena, size), 0, size); }

#define arena_new(arena, Type) ((Type *)arena_alloc((arena), sizeof(Type)))
#define arena_array(arena, Type, count) ((Type *)arena_alloc((arena), sizeof(Type) * (size_t)(count)))

// A copy of `size` bytes. With a size of 0, `bytes` may be null.
void *arena_copy(Arena *arena, const void *bytes, size_t size);
// A copy of `length` characters with a terminating zero.
char *arena_string(Arena *arena, const char *text, size_t length);
// Like sprintf.
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

// Takes back what has been allocated since `earlier`, a copy of the arena, unless a new chunk has been started
// meanwhile.
static inline void arena_rewind(Arena *arena, const Arena *earlier) {
    if (arena->chunks == earlier->chunks) arena->next = earlier->next;
}

// Frees everything in the arena, which stays usable. Its chunks are kept for other arenas.
void arena_release(Arena *arena);

// A thread keeps a few small chunks at hand, and must do this before it ends.
void give_back_spare_chunks(void);

// The most bytes that all arenas together have held at one time.
size_t arena_peak_bytes(void);
