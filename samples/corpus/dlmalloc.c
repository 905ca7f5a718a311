// Doug Lea's allocator, as Newlib has it: serves an editor that copies, joins and drops the lines of documents.

#include "documents.h"

#include <stddef.h>

void *mallocr_malloc(size_t size), *mallocr_realloc(void *block, size_t size);
void *mallocr_calloc(size_t count, size_t size), *mallocr_memalign(size_t alignment, size_t size);
void mallocr_free(void *block);

// The heap starts on a page, so that the allocator does the same wherever it is loaded.
enum { HEAP_SIZE = 64 << 20, PAGE_SIZE = 4096 };
static char *heap, *heap_end;

void *mallocr_sbrk(ptrdiff_t change) {
    REQUIRE(heap_end - heap + change <= HEAP_SIZE);
    return (heap_end += change) - change;
}

static char *edit(char *old, const char *line) {
    unsigned action = random_below(100);
    size_t size = strlen(line) + 1;
    if (old && action < 25) return strcat(mallocr_realloc(old, strlen(old) + size), line);
    if (old && action < 30) {
        old[size = strlen(old) / 2] = '\0';
        return mallocr_realloc(old, size + 1);
    }
    mallocr_free(old);
    if (action < 50) return NULL;
    if (action < 52) return strcpy(mallocr_memalign(64, size), line);
    return strcpy(action < 60 ? mallocr_calloc(size, 1 + random_skewed(30)) : mallocr_malloc(size), line);
}

int main(void) {
    static char *buffer[5000];
    Lines lines = document_lines();
    REQUIRE(heap = heap_end = aligned_alloc(PAGE_SIZE, HEAP_SIZE));
    for (int round = 0; round < 39; round++) {
        for (unsigned i = 0; i < 60000; i++) {
            char **slot = &buffer[random_skewed(LENGTH(buffer))];
            if ((*slot = edit(*slot, lines.items[i % lines.count]))) mix_number((uint64_t)(*slot - heap));
        }
        for (size_t i = 0; round % 4 == 3 && i < LENGTH(buffer); i++) {
            mix_string(buffer[i]);
            mallocr_free(buffer[i]);
            buffer[i] = NULL;
        }
    }
    report("bytes of heap", heap_end - heap);
    return 0;
}
