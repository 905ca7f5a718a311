// AVX, AVX2, FMA, F16C, and the intrinsics on general registers. There is no AVX-512.
#ifndef _IMMINTRIN_H_INCLUDED
#define _IMMINTRIN_H_INCLUDED
#include <smmintrin.h>

typedef long long __m256i __VECTOR(32), __v4di __VECTOR(32);
typedef float __m256 __VECTOR(32), __v8sf __VECTOR(32);
typedef double __m256d __VECTOR(32), __v4df __VECTOR(32);
typedef int __v8si __VECTOR(32);
typedef short __v16hi __VECTOR(32);
typedef char __v32qi __VECTOR(32);
typedef __m256i __m256i_u __LOOSE;
typedef __m256 __m256_u __LOOSE;
typedef __m256d __m256d_u __LOOSE;

#define _CMP_EQ_OQ 0
#define _CMP_LT_OS 1
#define _CMP_LE_OS 2
#define _CMP_UNORD_Q 3
#define _CMP_NEQ_UQ 4
#define _CMP_NLT_US 5
#define _CMP_NLE_US 6
#define _CMP_ORD_Q 7
#define _CMP_EQ_UQ 8
#define _CMP_NGE_US 9
#define _CMP_NGT_US 10
#define _CMP_FALSE_OQ 11
#define _CMP_NEQ_OQ 12
#define _CMP_GE_OS 13
#define _CMP_GT_OS 14
#define _CMP_TRUE_UQ 15
#define _CMP_EQ_OS 16
#define _CMP_LT_OQ 17
#define _CMP_LE_OQ 18
#define _CMP_UNORD_S 19
#define _CMP_NEQ_US 20
#define _CMP_NLT_UQ 21
#define _CMP_NLE_UQ 22
#define _CMP_ORD_S 23
#define _CMP_EQ_US 24
#define _CMP_NGE_UQ 25
#define _CMP_NGT_UQ 26
#define _CMP_FALSE_OS 27
#define _CMP_NEQ_OS 28
#define _CMP_GE_OQ 29
#define _CMP_GT_OQ 30
#define _CMP_TRUE_US 31

// ---- AVX

// The compiler clears the upper halves wherever that is wanted.
#define _mm256_zeroupper() ((void)0)
#define _mm256_zeroall() ((void)0)
#define __AVX __INTRINSIC_FOR("avx")
#define __HALVES(T, Lane, suffix, whole, half) \
    __AVX T _mm256_loadu2_##suffix(const Lane *__high, const Lane *__low) { return _mm256_set_##suffix(_mm_loadu_##half(__high), _mm_loadu_##half(__low)); } \
    __AVX void _mm256_storeu2_##suffix(Lane *__high, Lane *__low, T __a) { \
        _mm_storeu_##half(__low, _mm256_extractf128_##whole(__a, 0)); \
        _mm_storeu_##half(__high, _mm256_extractf128_##whole(__a, 1)); \
    }
__HALVES(__m256, float, m128, ps, ps)
__HALVES(__m256d, double, m128d, pd, pd)
__HALVES(__m256i, __m128i_u, m128i, si256, si128)
#define _mm256_zextps128_ps256(a) _mm256_set_m128(_mm_setzero_ps(), a)
#define _mm256_zextpd128_pd256(a) _mm256_set_m128d(_mm_setzero_pd(), a)
#define _mm256_zextsi128_si256(a) _mm256_set_m128i(_mm_setzero_si128(), a)
#define _mm_broadcast_ss _mm_load1_ps
#define _mm_broadcastsi128_si256 _mm256_broadcastsi128_si256
__AVX __m256 _mm256_broadcast_ss(const float *__p) { return _mm256_set1_ps(*(const __loose_float *)__p); }
__AVX __m256d _mm256_broadcast_sd(const double *__p) { return _mm256_set1_pd(*(const __loose_double *)__p); }
__AVX __m256 _mm256_broadcast_ps(const __m128 *__p) { return _mm256_loadu2_m128((const float *)__p, (const float *)__p); }
__AVX __m256d _mm256_broadcast_pd(const __m128d *__p) { return _mm256_loadu2_m128d((const double *)__p, (const double *)__p); }
#define __INSERT(name, Lanes, Lane) \
    __AVX __m256i name(__m256i __a, Lane __value, int __lane) { \
        Lanes __lanes = (Lanes)__a; \
        __lanes[__lane & (int)(sizeof __a / sizeof __lanes[0] - 1)] = __value; \
        return (__m256i)__lanes; \
    }
__INSERT(_mm256_insert_epi8, __v32qi, int)
__INSERT(_mm256_insert_epi16, __v16hi, int)
__INSERT(_mm256_insert_epi32, __v8si, int)
__INSERT(_mm256_insert_epi64, __v4di, long long)

// ---- Masked accesses and gathers, lane by lane. `Signs` is the vector of integers with the same lanes as T.

#define __FOR_LANES_OF(Signs, mask) for (unsigned __i = 0; __i < sizeof(Signs) / sizeof((Signs)(mask))[0]; __i++)
#define __MASKED(prefix, suffix, T, Mask, Signs, Lane) \
    __AVX T prefix##_maskload_##suffix(const void *__p, Mask __mask) { \
        Signs __result = {0}; \
        __FOR_LANES_OF(Signs, __mask) if (((Signs)__mask)[__i] < 0) __result[__i] = ((const Lane *)__p)[__i]; \
        return (T)__result; \
    } \
    __AVX void prefix##_maskstore_##suffix(void *__p, Mask __mask, T __a) { \
        __FOR_LANES_OF(Signs, __mask) if (((Signs)__mask)[__i] < 0) ((Lane *)__p)[__i] = ((Signs)__a)[__i]; \
    }
#define __GATHER(prefix, name, T, Signs, Lane, Indices, Index) \
    __AVX T prefix##_mask_##name(T __old, const void *__p, Indices __indices, T __mask, int __scale) { \
        Signs __result = {0}; \
        __FOR_LANES_OF(Signs, __mask) if (__i < sizeof __indices / sizeof((Index)__indices)[0]) \
            __result[__i] = ((Signs)__mask)[__i] >= 0 ? ((Signs)__old)[__i] : *(const Lane *)((const char *)__p + (long)((Index)__indices)[__i] * __scale); \
        return (T)__result; \
    } \
    __AVX T prefix##_##name(const void *__p, Indices __indices, int __scale) { return prefix##_mask_##name((T){0}, __p, __indices, (T)~(Signs){0}, __scale); }
#define __FOR_WORDS(suffix, Narrow, Wide) \
    __MASKED(_mm, suffix, Narrow, __m128i, __v4si, __loose_int) \
    __MASKED(_mm256, suffix, Wide, __m256i, __v8si, __loose_int) \
    __GATHER(_mm, i32gather_##suffix, Narrow, __v4si, __loose_int, __m128i, __v4si) \
    __GATHER(_mm, i64gather_##suffix, Narrow, __v4si, __loose_int, __m128i, __v2di) \
    __GATHER(_mm256, i32gather_##suffix, Wide, __v8si, __loose_int, __m256i, __v8si) \
    __GATHER(_mm256, i64gather_##suffix, Narrow, __v4si, __loose_int, __m256i, __v4di)
#define __FOR_LONGS(suffix, Narrow, Wide) \
    __MASKED(_mm, suffix, Narrow, __m128i, __v2di, __loose_long) \
    __MASKED(_mm256, suffix, Wide, __m256i, __v4di, __loose_long) \
    __GATHER(_mm, i32gather_##suffix, Narrow, __v2di, __loose_long, __m128i, __v4si) \
    __GATHER(_mm, i64gather_##suffix, Narrow, __v2di, __loose_long, __m128i, __v2di) \
    __GATHER(_mm256, i32gather_##suffix, Wide, __v4di, __loose_long, __m128i, __v4si) \
    __GATHER(_mm256, i64gather_##suffix, Wide, __v4di, __loose_long, __m256i, __v4di)
__FOR_WORDS(ps, __m128, __m256)
__FOR_WORDS(epi32, __m128i, __m256i)
__FOR_LONGS(pd, __m128d, __m256d)
__FOR_LONGS(epi64, __m128i, __m256i)

// ---- FMA and F16C

#define __FMA __INTRINSIC_FOR("fma")
#define __FUSE_LOWEST(T, s, name) \
    __FMA T _mm_##name##_s##s(T __a, T __b, T __c) { \
        return _mm_move_s##s(__a, _mm_##name##_p##s(_mm_set_s##s(__a[0]), _mm_set_s##s(__b[0]), _mm_set_s##s(__c[0]))); \
    }
#define __ALTERNATE(prefix, T, s, ...) \
    __FMA T prefix##_fmaddsub_p##s(T __a, T __b, T __c) { return prefix##_fmadd_p##s(__a, __b, prefix##_xor_p##s(__c, (T){__VA_ARGS__})); } \
    __FMA T prefix##_fmsubadd_p##s(T __a, T __b, T __c) { return prefix##_fmsub_p##s(__a, __b, prefix##_xor_p##s(__c, (T){__VA_ARGS__})); }
#define __FUSE(T, s) __FUSE_LOWEST(T, s, fmadd) __FUSE_LOWEST(T, s, fmsub) __FUSE_LOWEST(T, s, fnmadd) __FUSE_LOWEST(T, s, fnmsub)
__FUSE(__m128, s)
__FUSE(__m128d, d)
__ALTERNATE(_mm, __m128, s, -0.0F, 0, -0.0F, 0)
__ALTERNATE(_mm, __m128d, d, -0.0, 0)
__ALTERNATE(_mm256, __m256, s, -0.0F, 0, -0.0F, 0, -0.0F, 0, -0.0F, 0)
__ALTERNATE(_mm256, __m256d, d, -0.0, 0, -0.0, 0)
#define _cvtsh_ss(half) _mm_cvtss_f32(_mm_cvtph_ps(_mm_cvtsi32_si128((unsigned short)(half))))
#define _cvtss_sh(value, rounding) ((unsigned short)_mm_extract_epi16(_mm_cvtps_ph(_mm_set_ss(value), rounding), 0))

// ---- General registers

#define __FOR_WIDTH(T, Wider, bits) \
    __INTRINSIC unsigned char _addcarry_u##bits(unsigned char __carry, T __a, T __b, T *__sum) { \
        Wider __exact = (Wider)__a + __b + (__carry != 0); \
        *__sum = (T)__exact; \
        return (unsigned char)(__exact >> bits); \
    } \
    __INTRINSIC unsigned char _subborrow_u##bits(unsigned char __borrow, T __a, T __b, T *__difference) { \
        Wider __exact = (Wider)__a - __b - (__borrow != 0); \
        *__difference = (T)__exact; \
        return (unsigned char)(__exact >> bits & 1); \
    } \
    __INTRINSIC T _mulx_u##bits(T __a, T __b, T *__high) { \
        *__high = (T)((Wider)__a * __b >> bits); \
        return __a * __b; \
    } \
    __INTRINSIC_FOR("bmi") T _bextr_u##bits(T __a, unsigned __start, unsigned __length) { return __bextr_u##bits(__a, (__start & 0xff) | (__length & 0xff) << 8); }
__FOR_WIDTH(unsigned, unsigned long long, 32)
__FOR_WIDTH(unsigned long long, __uint128_t, 64)
#define _addcarryx_u32 _addcarry_u32
#define _addcarryx_u64 _addcarry_u64

#define __ROTATIONS(T, left, right) \
    __INTRINSIC T left(T __a, int __count) { return (T)(__a << (__count & (8 * sizeof __a - 1)) | __a >> (-__count & (8 * sizeof __a - 1))); } \
    __INTRINSIC T right(T __a, int __count) { return left(__a, -__count); }
__ROTATIONS(unsigned short, __rolw, __rorw)
__ROTATIONS(unsigned, __rold, __rord)
__ROTATIONS(unsigned long long, __rolq, __rorq)
#define _rotwl(a, count) __rolw(a, count)
#define _rotwr(a, count) __rorw(a, count)
#define _rotl(a, count) __rold(a, count)
#define _rotr(a, count) __rord(a, count)
#define _lrotl(a, count) __rolq(a, count)
#define _lrotr(a, count) __rorq(a, count)
#define _bswap(a) ((int)__builtin_bswap32(a))
#define _bswap64(a) ((long long)__builtin_bswap64(a))
#define _popcnt32(a) __builtin_popcount(a)
#define _popcnt64(a) __builtin_popcountll(a)
#define _bit_scan_forward(a) __builtin_ctz(a)
#define _bit_scan_reverse(a) (31 - __builtin_clz(a))
#define __lzcnt32 _lzcnt_u32
#define __lzcnt64 _lzcnt_u64

#define __READ_PAIR(bytes, ...) \
    unsigned __low, __high; \
    __asm__ __volatile__(bytes : "=a"(__low), "=d"(__high) __VA_ARGS__); \
    return (unsigned long long)__high << 32 | __low
__INTRINSIC unsigned long long __rdtsc(void) { __READ_PAIR(".byte 0x0f, 0x31", :); }
__INTRINSIC unsigned long long __rdtscp(unsigned *__core) { __READ_PAIR(".byte 0x0f, 0x01, 0xf9", , "=c"(*__core)); }
__INTRINSIC unsigned long long _xgetbv(unsigned __number) { __READ_PAIR(".byte 0x0f, 0x01, 0xd0", : "c"(__number)); }
#define _rdtsc __rdtsc
#endif
