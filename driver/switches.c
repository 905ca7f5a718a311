// A switch has two spellings, such as -finline and -fno-inline, and the last one on the line counts.
//
// Turning an optimization on is only a wish, but turning it off is a promise: a C library's own memset relies on
// -fno-tree-loop-distribute-patterns, and a backtrace on -fno-optimize-sibling-calls. So where minicc has a
// counterpart of one of gcc's optimizations, the -fno- form turns it off, and the other form undoes that.
#include "driver/switches.h"

#include "support/bitset.h"

#include <ctype.h>

typedef enum {
    SETS_MEMBER,   // and the `no-` form clears it
    CLEARS_MEMBER, // and the `no-` form sets it
    ALLOWS,        // only the `no-` form acts: it sets the member, or leaves out the pass
} SwitchKind;

// A flag may have several rows, and so may a member or a pass.
typedef struct {
    const char *flag;
    SwitchKind kind;
    size_t member;
    const char *pass;
} Switch;

// clang-format off
#define SETS(flag, member) {flag, SETS_MEMBER, offsetof(CompileOptions, member), NULL}
#define CLEARS(flag, member) {flag, CLEARS_MEMBER, offsetof(CompileOptions, member), NULL}
#define UNLESS(flag, member) {flag, ALLOWS, offsetof(CompileOptions, member), NULL}
#define PASS(flag, pass) {flag, ALLOWS, 0, pass}
// clang-format on

static const Switch switches[] = {
    SETS("-fwrapv", frontend.wrapv),
    CLEARS("-fstrict-overflow", frontend.wrapv),
    CLEARS("-fstrict-aliasing", frontend.no_strict_aliasing),
    SETS("-fgnu89-inline", frontend.gnu_inline),
    SETS("-fcommon", frontend.common),
    SETS("-fms-extensions", frontend.ms_extensions),
    SETS("-funsigned-char", frontend.unsigned_char),
    CLEARS("-fsigned-char", frontend.unsigned_char),
    CLEARS("-fbuiltin", frontend.no_builtins),
    SETS("-ffreestanding", frontend.no_builtins),
    SETS("-ffreestanding", no_library),
    CLEARS("-fhosted", frontend.no_builtins),
    CLEARS("-fhosted", no_library),
    CLEARS("-ftrapping-math", frontend.no_trapping_math),
    SETS("-funsafe-math-optimizations", frontend.no_trapping_math),
    SETS("-ffast-math", frontend.no_trapping_math),

    SETS("-ffunction-sections", code.function_sections),
    SETS("-fdata-sections", code.data_sections),
    CLEARS("-fomit-frame-pointer", keep_frame_pointer),
    SETS("-funwind-tables", wants_unwind_tables),
    SETS("-fexceptions", frontend.exceptions),
    CLEARS("-fasynchronous-unwind-tables", code.no_unwind_tables),
    UNLESS("-foptimize-sibling-calls", code.no_tail_calls),
    UNLESS("-fjump-tables", code.no_jump_tables),
    UNLESS("-mred-zone", code.no_red_zone),
    UNLESS("-fplt", code.no_plt),
    UNLESS("-fzero-initialized-in-bss", code.no_bss),
    UNLESS("-freorder-blocks", code.keeps_functions_whole),
    UNLESS("-freorder-blocks-and-partition", code.keeps_functions_whole),
    UNLESS("-freorder-functions", code.keeps_functions_whole),
    UNLESS("-fipa-ra", code.distrusts_callees),

    UNLESS("-finline", pipeline.no_inlining),
    UNLESS("-finline-functions", pipeline.inlines_only_hinted),
    UNLESS("-finline-small-functions", pipeline.inlines_only_hinted),
    UNLESS("-finline-functions-called-once", pipeline.keeps_single_calls),
    UNLESS("-fpartial-inlining", pipeline.inlines_whole_bodies),
    UNLESS("-fipa-cp", pipeline.keeps_signatures),
    UNLESS("-fipa-sra", pipeline.keeps_signatures),
    UNLESS("-ftree-loop-distribute-patterns", frontend.keeps_loops),
    UNLESS("-ftree-loop-optimize", frontend.keeps_loops),

    PASS("-ftree-loop-optimize", "vectorize"),
    PASS("-ftree-loop-optimize", "unroll"),
    PASS("-ftree-loop-optimize", "peel"),
    PASS("-fpeel-loops", "peel"),
    PASS("-foptimize-sibling-calls", "tailcall"),
    PASS("-ftree-vectorize", "vectorize"),
    PASS("-ftree-vectorize", "pack"),
    PASS("-ftree-loop-vectorize", "vectorize"),
    PASS("-fvectorize", "vectorize"),
    PASS("-ftree-slp-vectorize", "pack"),
    PASS("-fslp-vectorize", "pack"),
    PASS("-funroll-loops", "unroll"),
    PASS("-funswitch-loops", "unswitch"),
    PASS("-ftree-loop-im", "licm"),
    PASS("-fmove-loop-invariants", "licm"),
    PASS("-ftree-ch", "rotate"),
    PASS("-fivopts", "indvars"),
    PASS("-fpredictive-commoning", "carry"),
    PASS("-fif-conversion", "ifconvert"),
    PASS("-fthread-jumps", "thread"),
    PASS("-ftree-switch-conversion", "tables"),
    PASS("-fjump-tables", "tables"),
    PASS("-fcode-hoisting", "arms"),
    PASS("-fcrossjumping", "arms"),
    PASS("-ftree-tail-merge", "arms"),
    PASS("-fstore-merging", "stores"),
    PASS("-fdse", "dse"),
    PASS("-ftree-dse", "dse"),
    PASS("-ftree-sra", "sroa"),
    PASS("-ftree-ccp", "constprop"),
    PASS("-ftree-vrp", "ranges"),
    PASS("-ftree-reassoc", "reassociate"),
    PASS("-ftree-sink", "sink"),
};

// The switches that grant liberties with floating point, or take them back: -fmath-errno does, and -fno-math-errno
// grants.
static const struct {
    const char *grants;
    MathLiberties liberties;
} math_switches[] = {
    {"-ffast-math", ALL_LIBERTIES},
    {"-funsafe-math-optimizations", UNSAFE_MATH},
    {"-fassociative-math", MATH_REASSOCIATE},
    {"-freciprocal-math", MATH_RECIPROCALS},
    {"-fno-signed-zeros", MATH_NO_SIGNED_ZEROS},
    {"-ffinite-math-only", MATH_FINITE},
    {"-fno-math-errno", MATH_NO_ERRNO},
};

#define for_each_switch(row) for (const Switch *row = switches; row != switches + COUNT_OF(switches); row++)

// What follows -f, -fno-, -m or -mno-.
static const char *name_of(const char *flag) {
    const char *name = flag + strlen("-f");
    return strncmp(name, "no-", strlen("no-")) == 0 ? name + strlen("no-") : name;
}

static bool is_same_switch(const char *a, const char *b) { return a[1] == b[1] && strcmp(name_of(a), name_of(b)) == 0; }

static bool is_turned_on(const char *flag) { return name_of(flag) == flag + strlen("-f"); }

// What follows the prefix; null if the flag does not start with it.
static const char *after(const char *prefix, const char *flag) {
    return strncmp(flag, prefix, strlen(prefix)) == 0 ? flag + strlen(prefix) : NULL;
}

static bool is_about_target(const char *flag) {
    if (!after("-f", flag) && !after("-m", flag)) return false;
    static const char *const contractions[] = {"-ffp-contract=off", "-ffp-contract=on", "-ffp-contract=fast"};
    CpuFeatures features;
    for (size_t i = 0; i < COUNT_OF(math_switches); i++)
        if (is_same_switch(flag, math_switches[i].grants)) return true;
    if (after("-march=", flag)) return find_processor(after("-march=", flag), &features);
    return after("-m", flag) ? features_turned_on(name_of(flag)) : matches_any(WORDS_IN(contractions), flag);
}

bool note_switch(CompileOptions *options, const char *flag) {
    bool is_known = is_about_target(flag);
    for_each_switch(row) is_known |= is_same_switch(flag, row->flag);
    if (!is_known) return false;
    StringVec noted = {0};
    for_each(other, options->switches)
        if (!is_same_switch(*other, flag)) vec_push(options->arena, &noted, *other);
    vec_push(options->arena, &noted, flag);
    options->switches = noted;
    return true;
}

// -mNAME and -mno-NAME override -march= wherever they stand. SSE4.2 brings POPCNT, unless that is turned off.
static CpuFeatures chosen_features(const CompileOptions *options) {
    CpuFeatures of_processor = 0, on = 0, off = 0;
    for_each_pointer(flag, options->switches) {
        if (after("-march=", flag)) {
            find_processor(after("-march=", flag), &of_processor);
        } else if (after("-mno-", flag)) {
            off |= features_turned_off(name_of(flag));
            on &= (CpuFeatures)~features_turned_off(name_of(flag));
        } else if (after("-m", flag)) {
            on |= features_turned_on(name_of(flag));
        }
    }
    return on | ((of_processor | (on & CPU_SSE4_2 ? CPU_POPCNT : 0)) & (CpuFeatures)~off);
}

// -ffp-contract= overrides the others wherever it stands. Its `on` would allow contraction only within one expression,
// which the IR does not show. Sums in another order may overflow, or give the other zero, so that needs leave too.
static MathLiberties chosen_liberties(const CompileOptions *options) {
    unsigned liberties = has_level_flag(options, "-Ofast") ? ALL_LIBERTIES : 0;
    const char *contraction = NULL;
    for_each_pointer(flag, options->switches) {
        if (after("-ffp-contract=", flag)) contraction = after("-ffp-contract=", flag);
        for (size_t i = 0; i < COUNT_OF(math_switches); i++) {
            if (is_same_switch(flag, math_switches[i].grants)) liberties &= ~(unsigned)math_switches[i].liberties;
            if (strcmp(flag, math_switches[i].grants) == 0) liberties |= math_switches[i].liberties;
        }
    }
    if (contraction)
        liberties = (liberties & ~(unsigned)MATH_CONTRACT) | (strcmp(contraction, "fast") ? 0 : MATH_CONTRACT);
    if (!(liberties & MATH_NO_SIGNED_ZEROS) || !options->frontend.no_trapping_math)
        liberties &= ~(unsigned)MATH_REASSOCIATE;
    return (MathLiberties)liberties;
}

static void obey_switch(CompileOptions *options, const char *flag) {
    bool is_on = is_turned_on(flag);
    for_each_switch(row) {
        if (!is_same_switch(flag, row->flag) || (row->kind == ALLOWS && is_on)) continue;
        if (row->pass)
            vec_push(options->arena, &options->pipeline.omitted_passes, row->pass);
        else
            *(bool *)((char *)options + row->member) = is_on == (row->kind == SETS_MEMBER);
    }
}

// A switch overrides what the level implies, wherever the two stand.
void obey_switches(CompileOptions *options) {
    options->pipeline = (PipelineOptions){0};
    if (has_level_flag(options, "-Ofast")) obey_switch(options, "-ffast-math");
    for_each(flag, options->switches) obey_switch(options, *flag);
    options->frontend.target = (Target){chosen_features(options), chosen_liberties(options)};
    options->code.no_unwind_tables &= !options->wants_unwind_tables && !options->frontend.exceptions;
    options->frontend.no_builtins |= options->distrusts_a_builtin;
    options->frontend.keeps_loops |= options->frontend.no_builtins;
}

StringVec macros_for_flags(const CompileOptions *options, bool is_shared) {
    StackGuard guard = options->code.stack_guard;
    int pic_level = is_shared && !options->pic_level ? 2 : options->pic_level;
    Target target = options->frontend.target;
    const struct {
        const char *name;
        bool is_defined;
        int value;
    } macros[] = {
        {"__STDC_HOSTED__", true, !options->no_library},
        {"__OPTIMIZE__", options->level != LEVEL_O0 || has_level_flag(options, "-Og"), 1},
        {"__OPTIMIZE_SIZE__", options->level == LEVEL_OS, 1},
        {"__NO_INLINE__", options->level == LEVEL_O0 || options->pipeline.no_inlining, 1},
        {"__CHAR_UNSIGNED__", options->frontend.unsigned_char, 1},
        {"__PIC__", pic_level, pic_level},
        {"__pic__", pic_level, pic_level},
        {"__PIE__", pic_level && !is_shared, pic_level},
        {"__pie__", pic_level && !is_shared, pic_level},
        {"__SSP__", guard == GUARD_BUFFERS, 1},
        {"__SSP_ALL__", guard == GUARD_ALL, 2},
        {"__SSP_STRONG__", guard == GUARD_STRONG, 3},
        {"__SSP_EXPLICIT__", guard == GUARD_EXPLICIT, 4},
        {"__NO_TRAPPING_MATH__", options->frontend.no_trapping_math, 1},
        {"__FAST_MATH__", target_allows(target, ALL_LIBERTIES & ~MATH_CONTRACT), 1},
        {"__ASSOCIATIVE_MATH__", target_allows(target, MATH_REASSOCIATE), 1},
        {"__RECIPROCAL_MATH__", target_allows(target, MATH_RECIPROCALS), 1},
        {"__NO_SIGNED_ZEROS__", target_allows(target, MATH_NO_SIGNED_ZEROS), 1},
        {"__NO_MATH_ERRNO__", target_allows(target, MATH_NO_ERRNO), 1},
        {"__FINITE_MATH_ONLY__", true, target_allows(target, MATH_FINITE)},
        {"__GCC_IEC_559", true, target.liberties & ~(MATH_NO_ERRNO | MATH_CONTRACT) ? 0 : 2},
        {"__GCC_IEC_559_COMPLEX", true, target.liberties & ~(MATH_NO_ERRNO | MATH_CONTRACT) ? 0 : 2},
        {"__FP_FAST_FMA", target_has(target, CPU_FMA), 1},
        {"__FP_FAST_FMAF", target_has(target, CPU_FMA), 1},
    };
    StringVec defined = {0};
    for (size_t i = 0; i < COUNT_OF(macros); i++)
        if (macros[i].is_defined)
            vec_push(options->arena, &defined, arena_format(options->arena, "%s %d", macros[i].name, macros[i].value));
    for_each_bit(bit, target.features) {
        char *macro = arena_format(options->arena, "__%s__ 1", feature_names[bit]);
        for (char *next = macro; *next; next++) *next = (char)(*next == '.' ? '_' : toupper(*next));
        vec_push(options->arena, &defined, macro);
    }
    return defined;
}
