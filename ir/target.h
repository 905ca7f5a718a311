// What the code may use: the instructions of a processor beyond the first x86-64, and liberties with floating point.
// The flags of a unit give its module a Target, which the passes and the back end read through target_of(fn).
//
//     -march=x86-64-v2 -fno-math-errno    =>    {CPU_SSE3 | ... | CPU_POPCNT, MATH_NO_ERRNO}
//
// Each bit is a permission, so to clear one is always safe, and what two targets have in common suits both.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// X(name, what follows -m, its name in /proc/cpuinfo, the feature that it builds on)
#define CPU_FEATURES(X)                       \
    X(SSE3, "sse3", "pni", 0)                 \
    X(SSSE3, "ssse3", "ssse3", CPU_SSE3)      \
    X(SSE4_1, "sse4.1", "sse4_1", CPU_SSSE3)  \
    X(SSE4_2, "sse4.2", "sse4_2", CPU_SSE4_1) \
    X(AVX, "avx", "avx", CPU_SSE4_2)          \
    X(AVX2, "avx2", "avx2", CPU_AVX)          \
    X(FMA, "fma", "fma", CPU_AVX)             \
    X(POPCNT, "popcnt", "popcnt", 0)          \
    X(LZCNT, "lzcnt", "abm", 0)               \
    X(BMI, "bmi", "bmi1", 0)                  \
    X(BMI2, "bmi2", "bmi2", 0)                \
    X(MOVBE, "movbe", "movbe", 0)             \
    X(AES, "aes", "aes", 0)                   \
    X(PCLMUL, "pclmul", "pclmulqdq", 0)       \
    X(SHA, "sha", "sha_ni", 0)                \
    X(F16C, "f16c", "f16c", CPU_AVX)

// X(name, word in the text form)
#define MATH_LIBERTIES(X)                                                                    \
    X(REASSOCIATE, "reassociate")         /* (a + b) + c may become a + (b + c) */           \
    X(RECIPROCALS, "reciprocals")         /* a / b may become a * (1 / b) */                 \
    X(NO_SIGNED_ZEROS, "no_signed_zeros") /* -0.0 and 0.0 may stand for each other */        \
    X(FINITE, "finite")                   /* no operand or result is a NaN or an infinity */ \
    X(NO_ERRNO, "no_errno")               /* the functions of <math.h> need not set errno */ \
    X(CONTRACT, "contract")               /* a * b + c may be rounded once instead of twice */

// clang-format off
enum {
#define X(name, ...) CPU_BIT_##name,
    CPU_FEATURES(X) CPU_FEATURE_COUNT
#undef X
};
enum {
#define X(name, word) MATH_BIT_##name,
    MATH_LIBERTIES(X) MATH_LIBERTY_COUNT
#undef X
};
enum {
#define X(name, ...) CPU_##name = 1 << CPU_BIT_##name,
    CPU_FEATURES(X)
#undef X
#define X(name, word) MATH_##name = 1 << MATH_BIT_##name,
    MATH_LIBERTIES(X)
#undef X
    ALL_FEATURES = (1 << CPU_FEATURE_COUNT) - 1,
    ALL_LIBERTIES = (1 << MATH_LIBERTY_COUNT) - 1,
    UNSAFE_MATH = MATH_REASSOCIATE | MATH_RECIPROCALS | MATH_NO_SIGNED_ZEROS | MATH_CONTRACT,
};
// clang-format on

typedef uint16_t CpuFeatures;  // a set of CPU_ bits
typedef uint8_t MathLiberties; // a set of MATH_ bits
_Static_assert(ALL_FEATURES == (CpuFeatures)ALL_FEATURES, "every feature needs a bit");

// A zeroed one is the first x86-64, with the arithmetic of IEEE 754.
typedef struct {
    CpuFeatures features;
    MathLiberties liberties;
} Target;

// Whether it has all of these.
static inline bool target_has(Target target, CpuFeatures features) { return !(features & ~target.features); }
static inline bool target_allows(Target target, MathLiberties liberties) { return !(liberties & ~target.liberties); }

static inline Target target_without(Target target, Target taken) {
    return (Target){target.features & (CpuFeatures)~taken.features, target.liberties & (MathLiberties)~taken.liberties};
}
static inline Target joint_target(Target a, Target b) {
    return (Target){a.features | b.features, a.liberties | b.liberties};
}

// By the number of the bit.
extern const char *const feature_names[CPU_FEATURE_COUNT], *const liberty_names[MATH_LIBERTY_COUNT];

// What -mNAME turns on, and what -mno-NAME turns off: "avx" brings SSE4.2, and takes AVX2 with it. 0 for another name.
CpuFeatures features_turned_on(const char *name);
CpuFeatures features_turned_off(const char *name);
// The features of a processor that -march= may name. Returns false for an unknown one.
bool find_processor(const char *name, CpuFeatures *features);
