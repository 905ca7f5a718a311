// The names of features and of processors, as gcc's -m flags and its attribute `target` spell them. A processor has
// only those of its features here that minicc has a use for, so every core since Ice Lake and Zen is the same to it.
#include "ir/target.h"

#include "support/bitset.h"
#include "support/fatal.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define X(name, flag, in_cpuinfo, base) flag,
const char *const feature_names[CPU_FEATURE_COUNT] = {CPU_FEATURES(X)};
#undef X
#define X(name, flag, in_cpuinfo, base) in_cpuinfo,
static const char *const cpuinfo_names[CPU_FEATURE_COUNT] = {CPU_FEATURES(X)};
#undef X
#define X(name, flag, in_cpuinfo, base) base,
static const CpuFeatures bases[CPU_FEATURE_COUNT] = {CPU_FEATURES(X)};
#undef X
#define X(name, word) word,
const char *const liberty_names[MATH_LIBERTY_COUNT] = {MATH_LIBERTIES(X)};
#undef X

enum {
    CORE2 = CPU_SSE3 | CPU_SSSE3,
    LEVEL_2 = CORE2 | CPU_SSE4_1 | CPU_SSE4_2 | CPU_POPCNT,
    CIPHERS = CPU_AES | CPU_PCLMUL,
    LEVEL_3 = ALL_FEATURES & ~(CIPHERS | CPU_SHA),
    BULLDOZER = LEVEL_2 | CIPHERS | CPU_AVX | CPU_LZCNT,
};

// Shell patterns, in which @(a|b) is one of its words and ?(a|b) is one or none.
static const struct {
    const char *pattern;
    CpuFeatures features;
} processors[] = {
    {"@(x86-64|k8|opteron|athlon64|athlon-fx)", 0},
    {"@(nocona|eden-x2|@(k8|opteron|athlon64)-sse3)", CPU_SSE3},
    {"@(amdfam10|barcelona)", CPU_SSE3 | CPU_POPCNT | CPU_LZCNT},
    {"@(core2|nano?(-1000|-2000))", CORE2},
    {"@(bonnell|atom)", CORE2 | CPU_MOVBE},
    {"btver1", CORE2 | CPU_POPCNT | CPU_LZCNT},
    {"@(eden-x4|nano-@(3000|x2|x4))", CORE2 | CPU_SSE4_1},
    {"@(x86-64-v2|nehalem|corei7)", LEVEL_2},
    {"westmere", LEVEL_2 | CPU_PCLMUL},
    {"@(silvermont|slm)", LEVEL_2 | CPU_MOVBE | CPU_PCLMUL},
    {"@(goldmont?(-plus)|tremont)", LEVEL_2 | CPU_MOVBE | CIPHERS | CPU_SHA},
    {"@(corei7-avx|sandybridge)", LEVEL_2 | CPU_AVX | CPU_PCLMUL},
    {"@(core-avx-i|ivybridge)", LEVEL_2 | CPU_AVX | CPU_PCLMUL | CPU_F16C},
    {"bdver1", BULLDOZER},
    {"bdver[23]", BULLDOZER | CPU_FMA | CPU_BMI | CPU_F16C},
    {"btver2", BULLDOZER | CPU_BMI | CPU_MOVBE | CPU_F16C},
    {"x86-64-v[34]", LEVEL_3},
    {"@(core-avx2|@(has|broad)well)", LEVEL_3 | CPU_PCLMUL},
    {"@(skylake?(-avx512)|kn[lm]|bdver4|@(cascade|cooper)lake)", LEVEL_3 | CIPHERS},
    {"@(@(cannon|rocket|tiger|alder|raptor|meteor)lake|icelake-@(client|server)|znver[1-5])", ALL_FEATURES},
    {"@(sapphire|emerald|granite)rapids", ALL_FEATURES},
};

static CpuFeatures feature_named(const char *const *names, const char *name) {
    for (unsigned i = 0; i < CPU_FEATURE_COUNT; i++)
        if (strcmp(name, names[i]) == 0) return (CpuFeatures)(1 << i);
    return 0;
}

static CpuFeatures with_bases(CpuFeatures feature) {
    return feature ? feature | with_bases(bases[__builtin_ctz(feature)]) : 0;
}

CpuFeatures features_turned_on(const char *name) {
    if (strcmp(name, "abm") == 0) return CPU_LZCNT | CPU_POPCNT;
    return with_bases(strcmp(name, "sse4") == 0 ? CPU_SSE4_2 : feature_named(feature_names, name));
}

CpuFeatures features_turned_off(const char *name) {
    if (strcmp(name, "abm") == 0) return CPU_LZCNT;
    CpuFeatures feature = strcmp(name, "sse4") == 0 ? CPU_SSE4_1 : feature_named(feature_names, name), off = 0;
    for (CpuFeatures other = 1; other & ALL_FEATURES; other *= 2)
        if (with_bases(other) & feature) off |= other;
    return off;
}

// Linux lists a feature only if it is usable, so AVX is left out where the kernel does not save the ymm registers.
static CpuFeatures native_features(void) {
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file) fatal("cannot read /proc/cpuinfo for -march=native: %s", strerror(errno));
    CpuFeatures features = 0;
    char *line = NULL, *rest = NULL;
    for (size_t capacity = 0; !rest && getline(&line, &capacity, file) >= 0;)
        if (strncmp(line, "flags", strlen("flags")) == 0) rest = line;
    for (const char *word; rest && (word = strtok_r(rest, " \n", &rest));)
        features |= feature_named(cpuinfo_names, word);
    free(line);
    fclose(file);
    for (unsigned i = 0; i < CPU_FEATURE_COUNT; i++)
        if (!(features >> i & 1)) features &= (CpuFeatures)~features_turned_off(feature_names[i]);
    return features;
}

bool find_processor(const char *name, CpuFeatures *features) {
    if (strcmp(name, "native") == 0) {
        *features = native_features();
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(processors); i++) {
        if (fnmatch(processors[i].pattern, name, FNM_EXTMATCH) != 0) continue;
        *features = processors[i].features;
        return true;
    }
    return false;
}
