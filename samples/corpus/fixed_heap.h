// A heap at a fixed address, for programs that hash or compare pointers. With the C library's heap their branches
// would depend on address randomization, which not every machine lets a process turn off.
//
// The manifest's flags rename the program's malloc, calloc, realloc and free to these. A block's size is a power of
// two, and each size has a list of free blocks.

#include "workload.h"

#include <sys/mman.h>

#define HEAP_START ((char *)0x200000000000)
enum { HEAP_BITS = 30 };

typedef struct Chunk {
    struct Chunk *next;
    size_t bits; // of its size, with this header
} Chunk;

static Chunk *free_chunks[HEAP_BITS];
static size_t heap_used;

void *fixed_malloc(size_t size) {
    size_t bits = 64 - (size_t)__builtin_clzll(size + sizeof(Chunk) - 1);
    REQUIRE(bits < HEAP_BITS);
    Chunk *chunk = free_chunks[bits];
    if (chunk) {
        free_chunks[bits] = chunk->next;
        return chunk + 1;
    }
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    if (!heap_used) REQUIRE(mmap(HEAP_START, 1 << HEAP_BITS, PROT_READ | PROT_WRITE, flags, -1, 0) == HEAP_START);
    chunk = (Chunk *)(HEAP_START + heap_used);
    REQUIRE((heap_used += (size_t)1 << bits) <= 1 << HEAP_BITS);
    chunk->bits = bits;
    return chunk + 1;
}

void fixed_free(void *memory) {
    if (!memory) return;
    Chunk *chunk = (Chunk *)memory - 1;
    chunk->next = free_chunks[chunk->bits];
    free_chunks[chunk->bits] = chunk;
}

void *fixed_calloc(size_t count, size_t size) { return memset(fixed_malloc(count * size), 0, count * size); }

void *fixed_realloc(void *memory, size_t size) {
    if (!memory) return fixed_malloc(size);
    size_t room = ((size_t)1 << ((Chunk *)memory - 1)->bits) - sizeof(Chunk);
    if (size <= room) return memory;
    void *larger = memcpy(fixed_malloc(size), memory, room);
    fixed_free(memory);
    return larger;
}
