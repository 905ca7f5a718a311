// What the files that come from Newlib need of its own headers, to be built against glibc.
#include <stdint.h>
#include <stdlib.h>
#define __assert_func(file, line, function, text) abort()
#define _stat_r(state, path, status) stat(path, status)
#define _fstat_r(state, file, status) fstat(file, status)
#define reallocf realloc
#define EFTYPE EINVAL
#define _ELIDABLE_INLINE static inline
#define __IEEE_LITTLE_ENDIAN
#define _DOUBLE_IS_64BITS
typedef uint32_t __ULong;
#define __Long int32_t

// The state of a thread, which is where the conversions of floating point keep their big numbers.
struct _Bigint {
    struct _Bigint *_next;
    int _k, _maxwds, _sign, _wds;
    __ULong _x[1];
};
struct _reent {
    int _errno, result_k;
    struct _Bigint *result, *powers_of_five, **free_lists;
};
#define _Kmax (sizeof(size_t) << 3)
#define _REENT_CHECK_MP(state)
#define _REENT_MP_RESULT(state) (state)->result
#define _REENT_MP_RESULT_K(state) (state)->result_k
#define _REENT_MP_P5S(state) (state)->powers_of_five
#define _REENT_MP_FREELIST(state) (state)->free_lists
#define _calloc_r(state, count, size) calloc(count, size)
#define _REENT_ONLY
#define __get_current_locale() NULL
#define __get_numeric_locale(locale) (&(struct { const char *decimal_point; }){"."})
