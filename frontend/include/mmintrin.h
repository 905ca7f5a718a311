// MMX. Most intrinsics are built in (intrinsic_table.c), and these headers hold the types and the few that are left.
// An __m64 is worked on in an xmm register, so the x87 stack is never disturbed.
#ifndef _MMINTRIN_H_INCLUDED
#define _MMINTRIN_H_INCLUDED
#define __INTRINSIC static __inline__ __attribute__((__always_inline__))
#define __INTRINSIC_FOR(feature) static __inline__ __attribute__((__always_inline__, __target__(feature)))
#define __VECTOR(size) __attribute__((__vector_size__(size), __may_alias__))
#define __LOOSE __attribute__((__aligned__(1), __may_alias__))

typedef int __m64 __VECTOR(8), __v2si __VECTOR(8);
typedef short __v4hi __VECTOR(8), __v8hi __VECTOR(16);
typedef char __v8qi __VECTOR(8), __v16qi __VECTOR(16);
typedef int __v4si __VECTOR(16);
typedef unsigned __v4su __VECTOR(16);
typedef unsigned long long __v2du __VECTOR(16);
typedef long long __m128i __VECTOR(16), __v2di __VECTOR(16);
typedef float __m128 __VECTOR(16), __v4sf __VECTOR(16);
typedef double __m128d __VECTOR(16), __v2df __VECTOR(16);
typedef __m128i __m128i_u __LOOSE;
typedef __m128 __m128_u __LOOSE;
typedef __m128d __m128d_u __LOOSE;
typedef short __loose_short __LOOSE;
typedef int __loose_int __LOOSE;
typedef long long __loose_long __LOOSE;

__INTRINSIC void _mm_empty(void) {}
#define _m_empty _mm_empty
#define __PACK(name, wide) \
    __INTRINSIC __m64 name(__m64 __a, __m64 __b) { return _mm_movepi64_pi64(wide(_mm_setr_epi64(__a, __b), _mm_setzero_si128())); }
#define __UNPACK(name, low) \
    __INTRINSIC __m64 name(__m64 __a, __m64 __b) { return low(_mm_srli_si64(__a, 32), _mm_srli_si64(__b, 32)); }
__PACK(_mm_packs_pi16, _mm_packs_epi16)
__PACK(_mm_packs_pi32, _mm_packs_epi32)
__PACK(_mm_packs_pu16, _mm_packus_epi16)
__UNPACK(_mm_unpackhi_pi8, _mm_unpacklo_pi8)
__UNPACK(_mm_unpackhi_pi16, _mm_unpacklo_pi16)
__UNPACK(_mm_unpackhi_pi32, _mm_unpacklo_pi32)
#endif
