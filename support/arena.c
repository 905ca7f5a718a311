// An arena is a list of chunks whose sizes are powers of two. Released chunks wait in one free list
// for each size, so a compilation touches fresh pages only when it really needs more memory than before.
// Those lists are behind a lock, so each thread also keeps a few small chunks for itself.
#include "support/arena.h"

#include "support/fatal.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

struct ArenaChunk {
    ArenaChunk *next;
    size_t size;
};

enum { SMALLEST_CHUNK = 2048, LARGEST_SHARED_CHUNK = 64 * 1024, HUGE_PAGE_LOG = 21, HUGE_PAGE = 1 << HUGE_PAGE_LOG };

// AddressSanitizer sees only malloc, so under it every allocation is a chunk of its own, and none is kept.
#ifdef __SANITIZE_ADDRESS__
enum { IS_SANITIZED = true };
#else
enum { IS_SANITIZED = false };
#endif

static pthread_mutex_t lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
static ArenaChunk *free_chunks[HUGE_PAGE_LOG + 1];
static size_t live_bytes, peak_bytes;

enum { LARGEST_SPARE_LOG = 16, MOST_SPARES = 8 };
static _Thread_local struct {
    ArenaChunk *chunks[MOST_SPARES];
    uint32_t count;
} spares[LARGEST_SPARE_LOG + 1];

// One fault for a huge page costs far less than 512 faults for small ones.
static void *take_huge_pages(size_t size) {
    void *memory = aligned_alloc(HUGE_PAGE, align_up(size, HUGE_PAGE));
    if (memory) madvise(memory, align_up(size, HUGE_PAGE), MADV_HUGEPAGE);
    return memory;
}

static void keep_chunk(ArenaChunk *chunk, unsigned size_log) {
    chunk->next = free_chunks[size_log];
    free_chunks[size_log] = chunk;
}

// Takes the smallest waiting chunk that is large enough, or else a new huge page, and halves it until it fits.
static ArenaChunk *cut_chunk(unsigned size_log) {
    unsigned found = size_log;
    while (found < HUGE_PAGE_LOG && !free_chunks[found]) found++;
    ArenaChunk *chunk = free_chunks[found];
    if (chunk)
        free_chunks[found] = chunk->next;
    else
        chunk = take_huge_pages(HUGE_PAGE);
    while (chunk && found-- > size_log) keep_chunk((ArenaChunk *)((char *)chunk + ((size_t)1 << found)), found);
    return chunk;
}

static ArenaChunk *get_chunk(size_t size) {
    unsigned size_log = floor_log2(size - 1) + 1;
    if (size_log <= LARGEST_SPARE_LOG && spares[size_log].count)
        return spares[size_log].chunks[--spares[size_log].count];
    bool is_cut = !IS_SANITIZED && size_log <= HUGE_PAGE_LOG;
    if (is_cut) size = (size_t)1 << size_log;
    pthread_mutex_lock(&lock);
    ArenaChunk *chunk = is_cut ? cut_chunk(size_log) : IS_SANITIZED ? malloc(size) : take_huge_pages(size);
    live_bytes += size;
    peak_bytes = MAX(peak_bytes, live_bytes);
    pthread_mutex_unlock(&lock);
    if (!chunk) fatal("out of memory");
    chunk->size = size;
    return chunk;
}

static void give_back(ArenaChunk *chunk) {
    pthread_mutex_lock(&lock);
    live_bytes -= chunk->size;
    if (IS_SANITIZED || chunk->size > HUGE_PAGE)
        free(chunk);
    else
        keep_chunk(chunk, floor_log2(chunk->size));
    pthread_mutex_unlock(&lock);
}

void give_back_spare_chunks(void) {
    for (unsigned size_log = 0; size_log <= LARGEST_SPARE_LOG; size_log++)
        while (spares[size_log].count) give_back(spares[size_log].chunks[--spares[size_log].count]);
}

void *arena_grow(Arena *arena, size_t size) {
    size_t usual = IS_SANITIZED ? 0 : MIN(MAX(arena->reserved / 8, SMALLEST_CHUNK), LARGEST_SHARED_CHUNK);
    ArenaChunk *chunk = get_chunk(MAX(size + sizeof(ArenaChunk), usual));
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    arena->reserved += chunk->size;
    char *memory = (char *)(chunk + 1), *end = (char *)chunk + chunk->size;
    // Later requests go to whichever has more room left, the new chunk or the one before.
    if (end - (memory + size) > arena->end - arena->next) {
        arena->next = memory + size;
        arena->end = end;
    }
    return memory;
}

void arena_release(Arena *arena) {
    for (ArenaChunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        unsigned size_log = floor_log2(chunk->size);
        if (!IS_SANITIZED && size_log <= LARGEST_SPARE_LOG && spares[size_log].count < MOST_SPARES)
            spares[size_log].chunks[spares[size_log].count++] = chunk;
        else
            give_back(chunk);
    }
    *arena = (Arena){0};
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_take(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_string(Arena *arena, const char *text, size_t length) {
    char *copy = arena_take(arena, length + 1);
    if (length) memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_take(arena, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

size_t arena_peak_bytes(void) { return peak_bytes; }
