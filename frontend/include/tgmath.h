// C17 7.25. An integer argument counts as a double.
#ifndef _TGMATH_H
#define _TGMATH_H
#include <complex.h>
#include <math.h>

// The functions for _Float128 are declared only on request.
#if defined _GNU_SOURCE || defined __STDC_WANT_IEC_60559_TYPES_EXT__
#define __TG_QUAD(kind, name) kind _Float128: name##f128,
#else
#define __TG_QUAD(kind, name) kind _Float128: name##l,
#endif
#define __TG_USUAL(kind, name) kind float: name##f, kind _Float32: name##f, kind long double: name##l, kind _Float64x: name##l,
#define __TG_ROWS(kind, name) __TG_USUAL(kind, name) __TG_QUAD(kind, name)
#define __TG_ZERO(x) _Generic(__real__(x), float: (__typeof__(+(x)))0, _Float32: (__typeof__(+(x)))0, default: (__typeof__(+(x)))0 + 0.0)
#define __TG_ONE(name, x) _Generic((x), __TG_ROWS(, name) default: name)
#define __TG_COMPLEX(name, x) __TG_ONE(name, __real__(x))
#define __TG_EITHER(name, twin, x) \
    _Generic((x), __TG_ROWS(, name) __TG_ROWS(_Complex, twin) _Complex double: twin, _Complex _Float64: twin, _Complex _Float32x: twin, default: name)
#define __TG_TWO(name, x, y) __TG_ONE(name, __TG_ZERO(x) + __TG_ZERO(y))

#define acos(x) __TG_EITHER(acos, cacos, x)(x)
#define asin(x) __TG_EITHER(asin, casin, x)(x)
#define atan(x) __TG_EITHER(atan, catan, x)(x)
#define acosh(x) __TG_EITHER(acosh, cacosh, x)(x)
#define asinh(x) __TG_EITHER(asinh, casinh, x)(x)
#define atanh(x) __TG_EITHER(atanh, catanh, x)(x)
#define cos(x) __TG_EITHER(cos, ccos, x)(x)
#define sin(x) __TG_EITHER(sin, csin, x)(x)
#define tan(x) __TG_EITHER(tan, ctan, x)(x)
#define cosh(x) __TG_EITHER(cosh, ccosh, x)(x)
#define sinh(x) __TG_EITHER(sinh, csinh, x)(x)
#define tanh(x) __TG_EITHER(tanh, ctanh, x)(x)
#define exp(x) __TG_EITHER(exp, cexp, x)(x)
#define log(x) __TG_EITHER(log, clog, x)(x)
#define sqrt(x) __TG_EITHER(sqrt, csqrt, x)(x)
#define fabs(x) __TG_EITHER(fabs, cabs, x)(x)
#define carg(x) __TG_COMPLEX(carg, x)(x)
#define cimag(x) __TG_COMPLEX(cimag, x)(x)
#define conj(x) __TG_COMPLEX(conj, x)(x)
#define cproj(x) __TG_COMPLEX(cproj, x)(x)
#define creal(x) __TG_COMPLEX(creal, x)(x)
#define cbrt(x) __TG_ONE(cbrt, x)(x)
#define ceil(x) __TG_ONE(ceil, x)(x)
#define erf(x) __TG_ONE(erf, x)(x)
#define erfc(x) __TG_ONE(erfc, x)(x)
#define exp2(x) __TG_ONE(exp2, x)(x)
#define expm1(x) __TG_ONE(expm1, x)(x)
#define floor(x) __TG_ONE(floor, x)(x)
#define ilogb(x) __TG_ONE(ilogb, x)(x)
#define lgamma(x) __TG_ONE(lgamma, x)(x)
#define llrint(x) __TG_ONE(llrint, x)(x)
#define llround(x) __TG_ONE(llround, x)(x)
#define log10(x) __TG_ONE(log10, x)(x)
#define log1p(x) __TG_ONE(log1p, x)(x)
#define log2(x) __TG_ONE(log2, x)(x)
#define logb(x) __TG_ONE(logb, x)(x)
#define lrint(x) __TG_ONE(lrint, x)(x)
#define lround(x) __TG_ONE(lround, x)(x)
#define nearbyint(x) __TG_ONE(nearbyint, x)(x)
#define rint(x) __TG_ONE(rint, x)(x)
#define round(x) __TG_ONE(round, x)(x)
#define tgamma(x) __TG_ONE(tgamma, x)(x)
#define trunc(x) __TG_ONE(trunc, x)(x)
#define frexp(x, y) __TG_ONE(frexp, x)(x, y)
#define ldexp(x, y) __TG_ONE(ldexp, x)(x, y)
#define nexttoward(x, y) _Generic((x), __TG_USUAL(, nexttoward) default: nexttoward)(x, y)
#define scalbn(x, y) __TG_ONE(scalbn, x)(x, y)
#define scalbln(x, y) __TG_ONE(scalbln, x)(x, y)
#define pow(x, y) __TG_EITHER(pow, cpow, __TG_ZERO(x) + __TG_ZERO(y))(x, y)
#define atan2(x, y) __TG_TWO(atan2, x, y)(x, y)
#define copysign(x, y) __TG_TWO(copysign, x, y)(x, y)
#define fdim(x, y) __TG_TWO(fdim, x, y)(x, y)
#define fmax(x, y) __TG_TWO(fmax, x, y)(x, y)
#define fmin(x, y) __TG_TWO(fmin, x, y)(x, y)
#define fmod(x, y) __TG_TWO(fmod, x, y)(x, y)
#define hypot(x, y) __TG_TWO(hypot, x, y)(x, y)
#define nextafter(x, y) __TG_TWO(nextafter, x, y)(x, y)
#define remainder(x, y) __TG_TWO(remainder, x, y)(x, y)
#define remquo(x, y, quotient) __TG_TWO(remquo, x, y)(x, y, quotient)
#define fma(x, y, z) __TG_TWO(fma, __TG_ZERO(x) + __TG_ZERO(y), z)(x, y, z)
#endif
