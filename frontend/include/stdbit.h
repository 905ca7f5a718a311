// C23 7.18. The C library has this header from glibc 2.39 on.
#if __STDC_HOSTED__ && __has_include_next(<stdbit.h>)
#include_next <stdbit.h>
#elif !defined __STDC_VERSION_STDBIT_H__
#define __STDC_VERSION_STDBIT_H__ 202311L
#define __need_size_t
#include <stddef.h>
#include <stdint.h>

#define __STDC_ENDIAN_LITTLE__ __ORDER_LITTLE_ENDIAN__
#define __STDC_ENDIAN_BIG__ __ORDER_BIG_ENDIAN__
#define __STDC_ENDIAN_NATIVE__ __BYTE_ORDER__

#define __WIDTH(T) (8 * (int)sizeof(T))
#define __BIT_FUNCTIONS(T, s) \
    static __inline__ unsigned stdc_leading_zeros##s(T __a) { return __a ? __builtin_clzll(__a) - (64 - __WIDTH(T)) : __WIDTH(T); } \
    static __inline__ unsigned stdc_leading_ones##s(T __a) { return stdc_leading_zeros##s((T)~__a); } \
    static __inline__ unsigned stdc_trailing_zeros##s(T __a) { return __a ? __builtin_ctzll(__a) : __WIDTH(T); } \
    static __inline__ unsigned stdc_trailing_ones##s(T __a) { return stdc_trailing_zeros##s((T)~__a); } \
    static __inline__ unsigned stdc_first_leading_one##s(T __a) { return __a ? stdc_leading_zeros##s(__a) + 1 : 0; } \
    static __inline__ unsigned stdc_first_leading_zero##s(T __a) { return stdc_first_leading_one##s((T)~__a); } \
    static __inline__ unsigned stdc_first_trailing_one##s(T __a) { return __builtin_ffsll(__a); } \
    static __inline__ unsigned stdc_first_trailing_zero##s(T __a) { return stdc_first_trailing_one##s((T)~__a); } \
    static __inline__ unsigned stdc_count_ones##s(T __a) { return __builtin_popcountll(__a); } \
    static __inline__ unsigned stdc_count_zeros##s(T __a) { return stdc_count_ones##s((T)~__a); } \
    static __inline__ _Bool stdc_has_single_bit##s(T __a) { return __a && !(__a & (__a - 1)); } \
    static __inline__ unsigned stdc_bit_width##s(T __a) { return __WIDTH(T) - stdc_leading_zeros##s(__a); } \
    static __inline__ T stdc_bit_floor##s(T __a) { return __a ? (T)1 << (stdc_bit_width##s(__a) - 1) : 0; } \
    static __inline__ T stdc_bit_ceil##s(T __a) { return __a > 1 ? (T)(2 * stdc_bit_floor##s((T)(__a - 1))) : 1; }
__BIT_FUNCTIONS(unsigned char, _uc)
__BIT_FUNCTIONS(unsigned short, _us)
__BIT_FUNCTIONS(unsigned, _ui)
__BIT_FUNCTIONS(unsigned long, _ul)
__BIT_FUNCTIONS(unsigned long long, _ull)

#define __BY_TYPE(name, a) \
    _Generic((a), unsigned char: name##_uc, unsigned short: name##_us, unsigned: name##_ui, unsigned long: name##_ul, unsigned long long: name##_ull)(a)
#define stdc_leading_zeros(a) __BY_TYPE(stdc_leading_zeros, a)
#define stdc_leading_ones(a) __BY_TYPE(stdc_leading_ones, a)
#define stdc_trailing_zeros(a) __BY_TYPE(stdc_trailing_zeros, a)
#define stdc_trailing_ones(a) __BY_TYPE(stdc_trailing_ones, a)
#define stdc_first_leading_one(a) __BY_TYPE(stdc_first_leading_one, a)
#define stdc_first_leading_zero(a) __BY_TYPE(stdc_first_leading_zero, a)
#define stdc_first_trailing_one(a) __BY_TYPE(stdc_first_trailing_one, a)
#define stdc_first_trailing_zero(a) __BY_TYPE(stdc_first_trailing_zero, a)
#define stdc_count_ones(a) __BY_TYPE(stdc_count_ones, a)
#define stdc_count_zeros(a) __BY_TYPE(stdc_count_zeros, a)
#define stdc_has_single_bit(a) __BY_TYPE(stdc_has_single_bit, a)
#define stdc_bit_width(a) __BY_TYPE(stdc_bit_width, a)
#define stdc_bit_floor(a) __BY_TYPE(stdc_bit_floor, a)
#define stdc_bit_ceil(a) __BY_TYPE(stdc_bit_ceil, a)
#endif
