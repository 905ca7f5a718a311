// What Gnulib's matcher and allocator expect of configure.
#define _GNU_SOURCE 1
#include <assert.h>
#include <stdbool.h>
#define FLEXIBLE_ARRAY_MEMBER
#define _GL_INLINE static inline
#define _GL_EXTERN_INLINE static inline
#define _GL_INLINE_HEADER_BEGIN
#define _GL_INLINE_HEADER_END
#define _GL_ATTRIBUTE_ALLOC_SIZE(arguments)
#define _GL_ATTRIBUTE_COLD
#define _GL_ATTRIBUTE_CONST
#define _GL_ATTRIBUTE_DEALLOC(function, argument)
#define _GL_ATTRIBUTE_DEALLOC_FREE
#define _GL_ATTRIBUTE_MALLOC
#define _GL_ATTRIBUTE_PURE
#define _GL_ATTRIBUTE_RETURNS_NONNULL
#define _GL_CMP(a, b) (((a) > (b)) - ((a) < (b)))
#define GNULIB_XALLOC 1
#define GNULIB_XALLOC_DIE 1
