// A switch has two spellings, such as -finline and -fno-inline, and the last one on the line counts.
//
// Turning an optimization on is only a wish, but turning it off is a promise: a C library's own memset relies on
// -fno-tree-loop-distribute-patterns, and a backtrace on -fno-optimize-sibling-calls. So where minicc has a
// counterpart of one of gcc's optimizations, the -fno- form turns it off, and the other form undoes that.
#include "driver/switches.h"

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
    SETS("-ffast-math", fast_math),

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
    UNLESS("-fipa-cp", pipeline.keeps_signatures),
    UNLESS("-fipa-sra", pipeline.keeps_signatures),
    UNLESS("-ftree-loop-distribute-patterns", frontend.keeps_loops),
    UNLESS("-ftree-loop-optimize", frontend.keeps_loops),

    PASS("-ftree-loop-optimize", "vectorize"),
    PASS("-ftree-loop-optimize", "unroll"),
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

#define for_each_switch(row) for (const Switch *row = switches; row != switches + COUNT_OF(switches); row++)

// What follows -f, -fno-, -m or -mno-.
static const char *name_of(const char *flag) {
    const char *name = flag + strlen("-f");
    return strncmp(name, "no-", strlen("no-")) == 0 ? name + strlen("no-") : name;
}

static bool is_same_switch(const char *a, const char *b) { return a[1] == b[1] && strcmp(name_of(a), name_of(b)) == 0; }

bool note_switch(CompileOptions *options, const char *flag) {
    bool is_known = false;
    for_each_switch(row) is_known |= is_same_switch(flag, row->flag);
    if (!is_known) return false;
    StringVec noted = {0};
    for_each(other, options->switches)
        if (!is_same_switch(*other, flag)) vec_push(options->arena, &noted, *other);
    vec_push(options->arena, &noted, flag);
    options->switches = noted;
    return true;
}

void note_processor(CompileOptions *options, const char *flag) {
    if (!strcmp(flag, "-mno-sse3")) options->refused_features |= CPU_SSE3;
    if (!strncmp(flag, "-march=", strlen("-march=")))
        options->code.target.features = strstr(flag, "=x86-64-v") ? CPU_SSE3 : 0;
}

static void obey_switch(CompileOptions *options, const char *flag) {
    bool is_on = name_of(flag) == flag + strlen("-f");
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
    options->code.target.features &= (CpuFeature)~options->refused_features;
    options->code.no_unwind_tables &= !options->wants_unwind_tables && !options->frontend.exceptions;
    options->frontend.no_builtins |= options->distrusts_a_builtin;
    options->frontend.keeps_loops |= options->frontend.no_builtins;
}

StringVec macros_for_flags(const CompileOptions *options, bool is_shared) {
    StackGuard guard = options->code.stack_guard;
    int pic_level = is_shared && !options->pic_level ? 2 : options->pic_level;
    bool is_fast = options->fast_math && options->frontend.no_trapping_math;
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
        {"__FAST_MATH__", is_fast, 1},
        {"__GCC_IEC_559", true, is_fast ? 0 : 2},
    };
    StringVec defined = {0};
    for (size_t i = 0; i < COUNT_OF(macros); i++)
        if (macros[i].is_defined)
            vec_push(options->arena, &defined, arena_format(options->arena, "%s %d", macros[i].name, macros[i].value));
    return defined;
}
