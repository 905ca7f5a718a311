// SSE. An instruction that has no row is written as its bytes, which need no assembler.
#ifndef _XMMINTRIN_H_INCLUDED
#define _XMMINTRIN_H_INCLUDED
#include <mmintrin.h>
#if __STDC_HOSTED__
#include <mm_malloc.h>
#endif

#define _MM_SHUFFLE(d, c, b, a) ((d) << 6 | (c) << 4 | (b) << 2 | (a))
#define _MM_TRANSPOSE4_PS(a, b, c, d) \
    do { \
        __m128 __low_ab = _mm_unpacklo_ps(a, b), __high_ab = _mm_unpackhi_ps(a, b); \
        __m128 __low_cd = _mm_unpacklo_ps(c, d), __high_cd = _mm_unpackhi_ps(c, d); \
        (a) = _mm_movelh_ps(__low_ab, __low_cd), (b) = _mm_movehl_ps(__low_cd, __low_ab); \
        (c) = _mm_movelh_ps(__high_ab, __high_cd), (d) = _mm_movehl_ps(__high_cd, __high_ab); \
    } while (0)

enum _mm_hint { _MM_HINT_NTA, _MM_HINT_T2, _MM_HINT_T1, _MM_HINT_T0, _MM_HINT_ET1 = 6, _MM_HINT_ET0 };
#define _mm_prefetch(address, hint) __builtin_prefetch(address, (hint) >> 2, (hint) & 3)
__INTRINSIC void _mm_pause(void) { __asm__ __volatile__(".byte 0xf3, 0x90"); }
__INTRINSIC void _mm_sfence(void) { __asm__ __volatile__(".byte 0x0f, 0xae, 0xf8"); }
__INTRINSIC void _mm_setcsr(unsigned __bits) { __asm__ __volatile__(".byte 0x0f, 0xae, 0x10" : : "a"(&__bits) : "memory"); }
__INTRINSIC unsigned _mm_getcsr(void) {
    unsigned __bits;
    __asm__ __volatile__(".byte 0x0f, 0xae, 0x18" : : "a"(&__bits), "m"(__bits) : "memory");
    return __bits;
}
#define _MM_EXCEPT_INVALID 0x0001
#define _MM_EXCEPT_DENORM 0x0002
#define _MM_EXCEPT_DIV_ZERO 0x0004
#define _MM_EXCEPT_OVERFLOW 0x0008
#define _MM_EXCEPT_UNDERFLOW 0x0010
#define _MM_EXCEPT_INEXACT 0x0020
#define _MM_EXCEPT_MASK 0x003f
#define _MM_MASK_INVALID 0x0080
#define _MM_MASK_DENORM 0x0100
#define _MM_MASK_DIV_ZERO 0x0200
#define _MM_MASK_OVERFLOW 0x0400
#define _MM_MASK_UNDERFLOW 0x0800
#define _MM_MASK_INEXACT 0x1000
#define _MM_MASK_MASK 0x1f80
#define _MM_ROUND_NEAREST 0x0000
#define _MM_ROUND_DOWN 0x2000
#define _MM_ROUND_UP 0x4000
#define _MM_ROUND_TOWARD_ZERO 0x6000
#define _MM_ROUND_MASK 0x6000
#define _MM_FLUSH_ZERO_OFF 0x0000
#define _MM_FLUSH_ZERO_ON 0x8000
#define _MM_FLUSH_ZERO_MASK 0x8000
#define _MM_DENORMALS_ZERO_OFF 0x0000
#define _MM_DENORMALS_ZERO_ON 0x0040
#define _MM_DENORMALS_ZERO_MASK 0x0040
#define _MM_GET_EXCEPTION_STATE() (_mm_getcsr() & _MM_EXCEPT_MASK)
#define _MM_SET_EXCEPTION_STATE(bits) _mm_setcsr((_mm_getcsr() & ~_MM_EXCEPT_MASK) | (bits))
#define _MM_GET_EXCEPTION_MASK() (_mm_getcsr() & _MM_MASK_MASK)
#define _MM_SET_EXCEPTION_MASK(bits) _mm_setcsr((_mm_getcsr() & ~_MM_MASK_MASK) | (bits))
#define _MM_GET_ROUNDING_MODE() (_mm_getcsr() & _MM_ROUND_MASK)
#define _MM_SET_ROUNDING_MODE(bits) _mm_setcsr((_mm_getcsr() & ~_MM_ROUND_MASK) | (bits))
#define _MM_GET_FLUSH_ZERO_MODE() (_mm_getcsr() & _MM_FLUSH_ZERO_MASK)
#define _MM_SET_FLUSH_ZERO_MODE(bits) _mm_setcsr((_mm_getcsr() & ~_MM_FLUSH_ZERO_MASK) | (bits))
#define _MM_GET_DENORMALS_ZERO_MODE() (_mm_getcsr() & _MM_DENORMALS_ZERO_MASK)
#define _MM_SET_DENORMALS_ZERO_MODE(bits) _mm_setcsr((_mm_getcsr() & ~_MM_DENORMALS_ZERO_MASK) | (bits))

// For floats and for doubles alike.
#define __COMPARE_LOWEST(T, s, name) \
    __INTRINSIC T _mm_cmp##name##_s##s(T __a, T __b) { return _mm_move_s##s(__a, __MIRROR_##name(s)(__b, __a)); }
#define __MIRROR_gt(s) _mm_cmplt_s##s
#define __MIRROR_ge(s) _mm_cmple_s##s
#define __MIRROR_ngt(s) _mm_cmpnlt_s##s
#define __MIRROR_nge(s) _mm_cmpnle_s##s
#define __TEST_LOWEST(T, s, name, loud, quiet) \
    __INTRINSIC int _mm_comi##name##_s##s(T __a, T __b) { return __a[0] loud __b[0]; } \
    __INTRINSIC int _mm_ucomi##name##_s##s(T __a, T __b) { return quiet; }
#define __FOR_LANES(T, Lane, s) \
    __COMPARE_LOWEST(T, s, gt) __COMPARE_LOWEST(T, s, ge) __COMPARE_LOWEST(T, s, ngt) __COMPARE_LOWEST(T, s, nge) \
    __TEST_LOWEST(T, s, eq, ==, __a[0] == __b[0]) \
    __TEST_LOWEST(T, s, neq, !=, __a[0] != __b[0]) \
    __TEST_LOWEST(T, s, lt, <, __builtin_isless(__a[0], __b[0])) \
    __TEST_LOWEST(T, s, le, <=, __builtin_islessequal(__a[0], __b[0])) \
    __TEST_LOWEST(T, s, gt, >, __builtin_isgreater(__a[0], __b[0])) \
    __TEST_LOWEST(T, s, ge, >=, __builtin_isgreaterequal(__a[0], __b[0])) \
    __INTRINSIC T _mm_load_s##s(const Lane *__p) { return _mm_set_s##s(*(const __loose_##Lane *)__p); } \
    __INTRINSIC T _mm_load1_p##s(const Lane *__p) { return _mm_set1_p##s(*(const __loose_##Lane *)__p); } \
    __INTRINSIC T _mm_load_p##s##1(const Lane *__p) { return _mm_load1_p##s(__p); } \
    __INTRINSIC T _mm_loadr_p##s(const Lane *__p) { return __reverse_##Lane(_mm_load_p##s(__p)); } \
    __INTRINSIC void _mm_store_s##s(Lane *__p, T __a) { *(__loose_##Lane *)__p = __a[0]; } \
    __INTRINSIC void _mm_store1_p##s(Lane *__p, T __a) { _mm_store_p##s(__p, _mm_shuffle_p##s(__a, __a, 0)); } \
    __INTRINSIC void _mm_store_p##s##1(Lane *__p, T __a) { _mm_store1_p##s(__p, __a); } \
    __INTRINSIC void _mm_storer_p##s(Lane *__p, T __a) { _mm_store_p##s(__p, __reverse_##Lane(__a)); }

typedef float __loose_float __LOOSE;
typedef double __loose_double __LOOSE;
__INTRINSIC __m128 __reverse_float(__m128 __a) { return _mm_shuffle_ps(__a, __a, _MM_SHUFFLE(0, 1, 2, 3)); }
__FOR_LANES(__m128, float, s)
__INTRINSIC __m128 _mm_loadh_pi(__m128 __a, const __m64 *__p) { return _mm_movelh_ps(__a, (__m128)_mm_cvtsi64_si128(*(const __loose_long *)__p)); }
__INTRINSIC __m128 _mm_loadl_pi(__m128 __a, const __m64 *__p) { return (__m128)_mm_move_sd((__m128d)__a, (__m128d)_mm_cvtsi64_si128(*(const __loose_long *)__p)); }
__INTRINSIC void _mm_storeh_pi(__m64 *__p, __m128 __a) { *(__loose_double *)__p = ((__m128d)__a)[1]; }
__INTRINSIC void _mm_storel_pi(__m64 *__p, __m128 __a) { *(__loose_double *)__p = ((__m128d)__a)[0]; }

// What SSE added to MMX.
#define _mm_extract_pi16(a, lane) _mm_extract_epi16(_mm_movpi64_epi64(a), (lane) & 3)
#define _mm_insert_pi16(a, value, lane) _mm_movepi64_pi64(_mm_insert_epi16(_mm_movpi64_epi64(a), value, (lane) & 3))
#define _mm_cvt_ps2pi _mm_cvtps_pi32
#define _mm_cvtt_ps2pi _mm_cvttps_pi32
#define _mm_cvt_pi2ps _mm_cvtpi32_ps
#define __TO_FLOATS(name, Lanes) \
    __INTRINSIC __m128 name(__m64 __a) { \
        typedef Lanes __lanes __VECTOR(8); \
        return _mm_cvtepi32_ps(_mm_setr_epi32(((__lanes)__a)[0], ((__lanes)__a)[1], ((__lanes)__a)[2], ((__lanes)__a)[3])); \
    }
__TO_FLOATS(_mm_cvtpi8_ps, signed char)
__TO_FLOATS(_mm_cvtpu8_ps, unsigned char)
__TO_FLOATS(_mm_cvtpi16_ps, short)
__TO_FLOATS(_mm_cvtpu16_ps, unsigned short)
__INTRINSIC __m128 _mm_cvtpi32x2_ps(__m64 __a, __m64 __b) { return _mm_cvtepi32_ps(_mm_setr_epi64(__a, __b)); }
__INTRINSIC __m128 _mm_cvtpi32_ps(__m128 __a, __m64 __b) { return (__m128)_mm_move_sd((__m128d)__a, (__m128d)_mm_cvtpi32x2_ps(__b, __b)); }
__INTRINSIC __m64 _mm_cvtps_pi16(__m128 __a) { return _mm_movepi64_pi64(_mm_packs_epi32(_mm_cvtps_epi32(__a), _mm_setzero_si128())); }
__INTRINSIC __m64 _mm_cvtps_pi8(__m128 __a) { return _mm_packs_pi16(_mm_cvtps_pi16(__a), _mm_setzero_si64()); }
__INTRINSIC void _mm_stream_pi(__m64 *__p, __m64 __a) { *__p = __a; }
__INTRINSIC void _mm_maskmove_si64(__m64 __a, __m64 __mask, char *__p) {
    for (int __i = 0; __i < 8; __i++)
        if (((__v8qi)__mask)[__i] & 0x80) __p[__i] = ((__v8qi)__a)[__i];
}

#include <emmintrin.h>
#endif
