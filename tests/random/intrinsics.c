// Writes a program that calls every intrinsic on random operands, and prints a digest of what each one gives. The
// rows are the compiler's own, so a new one is tested without more ado.
//
//     intrinsics SEED >program.c
#include "frontend/check/extensions/intrinsics.h"
#include "tests/random/dice.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NARROW = 128, WIDE = 256, CONSTANTS_TRIED = 3 };

// Those that the headers define. `x` is a vector of small indices, and `X` a wide one; `8` is that number.
// clang-format off
#define NEEDS(narrow, wide) {.needs = {narrow, wide}}
#define ROW(name, signature) {name, signature, NULL, {0}}
#define LOWEST(name) ROW("cmp" name "_ss", "fff"), ROW("cmp" name "_sd", "ddd")
#define TEST(name) ROW("comi" name "_ss", "iff"), ROW("ucomi" name "_sd", "idd"), ROW("ucomi" name "_ss", "iff"), ROW("comi" name "_sd", "idd")
#define ACCESS(load, store) ROW(load "s", "fp"), ROW(load "d", "dp"), ROW(store "s", "0pf"), ROW(store "d", "0pd")
#define FUSED(name) ROW(name "_ss", "ffff"), ROW(name "_sd", "dddd")
#define MASKED(name, v) ROW("maskload_" name, v "pV"), ROW("maskstore_" name, "0pV" v)
#define GATHER(name, v, x) ROW(name, v "p" x "8"), ROW("mask_" name, v v "p" x v "8")
static const Intrinsic in_headers[] = {
    NEEDS(0, NO_SUCH_WIDTH),
    ROW("packs_pi16", "mmm"), ROW("packs_pi32", "mmm"), ROW("packs_pu16", "mmm"), ROW("extract_pi16", "im#"), ROW("insert_pi16", "mmi#"),
    ROW("unpackhi_pi8", "mmm"), ROW("unpackhi_pi16", "mmm"), ROW("unpackhi_pi32", "mmm"),
    LOWEST("gt"), LOWEST("ge"), LOWEST("ngt"), LOWEST("nge"), TEST("gt"), TEST("ge"),
    ACCESS("load_s", "store_s"), ACCESS("load1_p", "store1_p"), ACCESS("loadr_p", "storer_p"),
    ROW("loadh_pi", "ffp"), ROW("loadl_pi", "ffp"), ROW("storeh_pi", "0pf"), ROW("storel_pi", "0pf"),
    ROW("loadh_pd", "ddp"), ROW("loadl_pd", "ddp"), ROW("storeh_pd", "0pd"), ROW("storel_pd", "0pd"),
    ROW("cvtpi8_ps", "fm"), ROW("cvtpu8_ps", "fm"), ROW("cvtpi16_ps", "fm"), ROW("cvtpu16_ps", "fm"),
    ROW("cvtpi32x2_ps", "fmm"), ROW("cvtpi32_ps", "ffm"), ROW("cvtps_pi16", "mf"), ROW("cvtps_pi8", "mf"),
    ROW("loadu_si16", "vp"), ROW("loadu_si32", "vp"), ROW("loadl_epi64", "vp"), ROW("move_epi64", "vv"),
    ROW("storeu_si16", "0pv"), ROW("storeu_si32", "0pv"), ROW("storel_epi64", "0pv"), ROW("stream_si32", "0pi"),
    ROW("maskmove_si64", "0mmp"), ROW("maskmoveu_si128", "0vvp"),
    ROW("_addcarry_u32", "yyuup"), ROW("_addcarry_u64", "yyzzp"), ROW("_subborrow_u32", "yyuup"), ROW("_subborrow_u64", "yyzzp"),
    ROW("_rotl", "uu#"), ROW("_lrotr", "zz#"), ROW("_rotwl", "ww#"), ROW("_bswap64", "ll"),
    NEEDS(CPU_SSE4_2, NO_SUCH_WIDTH), ROW("crc32_u16", "uuw"), ROW("test_all_ones", "iv"),
    NEEDS(CPU_AVX, CPU_AVX), MASKED("ps", "F"), MASKED("pd", "D"), ROW("broadcast_ss", "Fp"),
    NEEDS(NO_SUCH_WIDTH, CPU_AVX),
    ROW("broadcast_sd", "Dp"), ROW("broadcast_ps", "Fp"), ROW("zextsi128_si256", "Vv"), ROW("loadu2_m128i", "Vpp"),
    ROW("insert_epi8", "VVi#"), ROW("insert_epi16", "VVi#"), ROW("insert_epi32", "VVi#"), ROW("insert_epi64", "VVl#"),
    NEEDS(CPU_AVX2, CPU_AVX2),
    MASKED("epi32", "V"), MASKED("epi64", "V"), GATHER("i32gather_epi32", "V", "X"), GATHER("i32gather_pd", "D", "x"),
    GATHER("i64gather_epi64", "V", "X"), GATHER("i64gather_ps", "f", "X"),
    NEEDS(CPU_FMA, CPU_FMA), ROW("fmaddsub_ps", "FFFF"), ROW("fmsubadd_pd", "DDDD"),
    NEEDS(CPU_FMA, NO_SUCH_WIDTH), FUSED("fmadd"), FUSED("fmsub"), FUSED("fnmadd"), FUSED("fnmsub"),
    NEEDS(CPU_BMI, NO_SUCH_WIDTH), ROW("_bextr_u32", "uuuu"), ROW("_bextr_u64", "zzuu"),
    NEEDS(CPU_BMI2, NO_SUCH_WIDTH), ROW("_mulx_u64", "zzzp"),
};

// How many values the constant operand may have at 128 bits and at 256, if not 256. None: gcc has no such name, or
// the result is not defined.
static const struct {
    const char *pattern;
    unsigned counts[2];
} constants[] = {
    {"*undefined*", {0, 0}}, {"*256_cast*128_*256", {0, 0}}, {"*stream_load_p?", {0, 0}}, {"_mm_setr_epi64x", {0, 0}},
    {"*[ft]_epi8", {16, 32}}, {"*[ft]_epi16", {8, 16}}, {"*[ft]_epi32", {4, 8}}, {"*[ft]_epi64", {2, 4}}, {"*t_pi16", {4, 4}},
    {"*extract_ps", {4, 4}}, {"*t[fi]128_*", {2, 2}}, {"*round*", {16, 16}}, {"*_cmp_*", {32, 32}}, {"*sha1rnds*", {4, 4}},
    {"*blend_ps", {16, 256}}, {"*blend_epi32", {16, 256}}, {"*blend_pd", {4, 16}}, {"*permute_pd", {4, 16}}, {"*_ph", {4, 4}},
    {"*rot*", {16, 16}}, {"*s[lr]li*128", {20, 20}}, {"*s[lr]li*256", {20, 20}}, {"*alignr*", {36, 36}},
};

static const char prelude[] =
    "#include <x86intrin.h>\n#include <stdio.h>\n#include <string.h>\n"
    "static union { unsigned char b[4096]; int i[1024]; long long l[512]; float s[1024]; double r[512]; } __attribute__((aligned(32))) bits, floats, doubles, small;\n"
    "static unsigned char memory[128] __attribute__((aligned(32)));\n"
    "static unsigned long long state = 1, digest;\n"
    "static unsigned next(void) { return (state = state * 6364136223846793005U + 1442695040888963407U) >> 33; }\n"
    "static void fill(void) {\n"
    "    static const double special[] = {0, -0.0, 1, -1, 0.5, 2.5, 1e30, -1e30, 2147483648.0, __builtin_inf(), __builtin_nan(\"\")};\n"
    "    for (int i = 0; i < 4096; i++) bits.b[i] = i & 1024 ? next() : i & 2048 ? \"\\0\\1\\177\\200\\377\"[next() % 5] : i % 8 ? 0 : next() % 70;\n"
    "    for (int i = 0; i < 1024; i++) floats.s[i] = doubles.r[i / 2] = next() % 4 ? (int)next() / 1e7 - 100 : special[next() % 11];\n"
    "    for (int i = 0; i < 512; i++) small.l[i] = next() % 12;\n"
    "}\n"
    "static __attribute__((noinline)) void *pick(void *pool) { return (char *)pool + next() % 16 * 256; }\n"
    "static __attribute__((noinline)) void note(const void *bytes, int size) { while (size--) digest = digest * 1000003 + ((const unsigned char *)bytes)[size]; }\n"
    "#define SETTLE(x) for (unsigned i = 0; i < sizeof x / sizeof x[0]; i++) if (x[i] != x[i]) x[i] = 0\n"
    "static void try(const char *name, void (*call)(void)) {\n"
    "    state = 1, digest = 0, memcpy(memory, bits.b + 1024, sizeof memory);\n"
    "    for (int i = 0; i < 100; i++) call(), note(memory, 64);\n"
    "    printf(\"%s %llx\\n\", name, digest);\n"
    "}\n"
    "int main(void) {}\n"
    "__attribute__((constructor(200))) static void start(void) { fill(); }\n";
// clang-format on

static const char *type_of(char letter, unsigned width) {
    static const char *const types[] = {['v'] = "__m128i",
                                        ['f'] = "__m128",
                                        ['d'] = "__m128d",
                                        ['x'] = "__m128i",
                                        ['V'] = "__m256i",
                                        ['F'] = "__m256",
                                        ['D'] = "__m256d",
                                        ['X'] = "__m256i",
                                        ['m'] = "__m64",
                                        ['b'] = "char",
                                        ['h'] = "short",
                                        ['i'] = "int",
                                        ['l'] = "long long",
                                        ['y'] = "unsigned char",
                                        ['w'] = "unsigned short",
                                        ['u'] = "unsigned",
                                        ['z'] = "unsigned long long",
                                        ['s'] = "float",
                                        ['r'] = "double"};
    return types[width == NARROW ? letter | ('a' ^ 'A') : letter];
}

static unsigned constant_count(const char *name, unsigned width) {
    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++)
        if (!fnmatch(constants[i].pattern, name, 0)) return constants[i].counts[width == WIDE];
    return 256;
}

// A `+` in the signature stands for as many as there are lanes.
static void write_call(const char *name, const char *signature, unsigned width, unsigned constant) {
    static const unsigned lane_bits[] = {['b'] = 8, ['h'] = 16, ['i'] = 32, ['l'] = 64, ['s'] = 32, ['r'] = 64};
    static unsigned serial;
    bool repeats = strchr(signature, '+');
    size_t count = repeats ? (*signature == 'm' ? 64 : width) / lane_bits[(int)signature[1]] : strlen(signature) - 1;
    printf("static void call%u(void) {\n", serial);
    for (size_t i = 0; i < count; i++) {
        char letter = signature[repeats ? 1 : i + 1];
        const char *pool = strchr("fFs", letter)   ? "floats"
                           : strchr("dDr", letter) ? "doubles"
                           : strchr("xX", letter)  ? "small"
                                                   : "bits";
        if (!strchr("p#8", letter))
            printf("    %s a%zu; memcpy(&a%zu, pick(&%s), sizeof a%zu);\n", type_of(letter, width), i, i, pool, i);
    }
    if (*signature != '0') printf("    %s result =", type_of(*signature, width));
    printf(" %s(", name);
    for (size_t i = 0; i < count; i++) {
        char letter = signature[repeats ? 1 : i + 1];
        printf("%s", i ? ", " : "");
        if (letter == 'p')
            printf("(void *)memory");
        else if (letter == '#' || letter == '8')
            printf("%u", letter == '#' ? constant : 8);
        else
            printf("a%zu", i);
    }
    printf(");\n");
    if (strstr(name, "_fm") || strstr(name, "_fnm") || strstr(name, "_dp_"))
        printf("    SETTLE(result);\n"); // which NaN comes out is open
    if (*signature != '0') printf("    note(&result, sizeof result);\n");
    printf("}\n__attribute__((constructor)) static void try%u(void) { try(\"%s %u\", call%u); }\n", serial, name,
           constant, serial);
    serial++;
}

static void write_row(Dice *dice, const Intrinsic *row, unsigned width) {
    char name[100];
    int stem = (int)strcspn(row->name, "*");
    snprintf(name, sizeof name, "%s%.*s%s",
             *row->name == '_' ? ""
             : width == WIDE   ? "_mm256_"
                               : "_mm_",
             stem, row->name,
             !row->name[stem] ? ""
             : width == WIDE  ? "256"
                              : "128");
    unsigned count = constant_count(name, width);
    for (unsigned i = 0; count && i < (strchr(row->signature, '#') ? CONSTANTS_TRIED : 1); i++)
        write_call(name, row->signature, width, strchr(row->signature, '#') ? (unsigned)below(dice, (int)count) : 0);
}

// A feature's macro is its name in capitals.
static void write_condition(uint32_t needs) {
    printf("#if %s", needs ? "__" : "1");
    for (const char *c = needs ? feature_names[__builtin_ctz(needs)] : ""; *c; c++)
        putchar(*c == '.' ? '_' : toupper(*c));
    puts(needs ? "__" : "");
}

static void write_rows(Dice *dice, const Intrinsic *rows, size_t count) {
    const Intrinsic *heading = rows;
    for (const Intrinsic *row = rows; row < rows + count; row++) {
        if (!row->name) heading = row;
        for (unsigned width = NARROW; row->name && width <= WIDE; width *= 2) {
            if (heading->needs[width == WIDE] == NO_SUCH_WIDTH) continue;
            write_condition(heading->needs[width == WIDE]);
            write_row(dice, row, width);
            puts("#endif");
        }
    }
}

int main(int argc, char **argv) {
    Dice dice = dice_from_arguments(argc, argv);
    fputs(prelude, stdout);
    write_rows(&dice, intrinsics, intrinsic_count);
    write_rows(&dice, in_headers, sizeof in_headers / sizeof *in_headers);
    return 0;
}
