// SSE2.
#include <xmmintrin.h>
#ifndef _EMMINTRIN_H_INCLUDED
#define _EMMINTRIN_H_INCLUDED

#define _MM_SHUFFLE2(b, a) ((b) << 1 | (a))
__INTRINSIC void _mm_lfence(void) { __asm__ __volatile__(".byte 0x0f, 0xae, 0xe8"); }
__INTRINSIC void _mm_mfence(void) { __asm__ __volatile__(".byte 0x0f, 0xae, 0xf0"); }
__INTRINSIC void _mm_clflush(const void *__p) { __asm__ __volatile__(".byte 0x0f, 0xae, 0x38" : : "a"(__p) : "memory"); }

__INTRINSIC __m128d __reverse_double(__m128d __a) { return _mm_shuffle_pd(__a, __a, 1); }
__FOR_LANES(__m128d, double, d)
__INTRINSIC __m128d _mm_loadh_pd(__m128d __a, const double *__p) { return _mm_unpacklo_pd(__a, _mm_load_sd(__p)); }
__INTRINSIC __m128d _mm_loadl_pd(__m128d __a, const double *__p) { return _mm_move_sd(__a, _mm_load_sd(__p)); }
__INTRINSIC void _mm_storeh_pd(double *__p, __m128d __a) { *(__loose_double *)__p = __a[1]; }
__INTRINSIC void _mm_storel_pd(double *__p, __m128d __a) { *(__loose_double *)__p = __a[0]; }

__INTRINSIC __m128i _mm_loadu_si16(const void *__p) { return _mm_cvtsi32_si128((unsigned short)*(const __loose_short *)__p); }
__INTRINSIC __m128i _mm_loadu_si32(const void *__p) { return _mm_cvtsi32_si128(*(const __loose_int *)__p); }
__INTRINSIC __m128i _mm_loadu_si64(const void *__p) { return _mm_cvtsi64_si128(*(const __loose_long *)__p); }
__INTRINSIC void _mm_storeu_si16(void *__p, __m128i __a) { *(__loose_short *)__p = ((__v8hi)__a)[0]; }
__INTRINSIC void _mm_storeu_si32(void *__p, __m128i __a) { *(__loose_float *)__p = ((__m128)__a)[0]; }
__INTRINSIC void _mm_storeu_si64(void *__p, __m128i __a) { *(__loose_double *)__p = ((__m128d)__a)[0]; }
#define _mm_loadl_epi64 _mm_loadu_si64
#define _mm_storel_epi64 _mm_storeu_si64
__INTRINSIC __m128i _mm_move_epi64(__m128i __a) { return _mm_unpacklo_epi64(__a, _mm_setzero_si128()); }
__INTRINSIC void _mm_stream_si32(int *__p, int __a) { *__p = __a; }
__INTRINSIC void _mm_stream_si64(long long *__p, long long __a) { *__p = __a; }
__INTRINSIC void _mm_maskmoveu_si128(__m128i __a, __m128i __mask, char *__p) {
    for (int __i = 0; __i < 16; __i++)
        if (((__v16qi)__mask)[__i] & 0x80) __p[__i] = ((__v16qi)__a)[__i];
}
#endif
