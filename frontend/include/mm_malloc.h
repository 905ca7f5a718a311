// Aligned memory, as Intel's intrinsics name it.
#ifndef _MM_MALLOC_H_INCLUDED
#define _MM_MALLOC_H_INCLUDED
#include <stdlib.h>

extern int posix_memalign(void **, size_t, size_t);

static __inline__ void *_mm_malloc(size_t __size, size_t __alignment) {
    void *__memory;
    return posix_memalign(&__memory, __alignment < sizeof(void *) ? sizeof(void *) : __alignment, __size) ? NULL : __memory;
}
static __inline__ void _mm_free(void *__memory) { free(__memory); }
#endif
