// A switch has two spellings, such as -finline and -fno-inline, and the last one on the line counts.
//
// Turning an optimization on is only a wish, but turning it off is a promise: a C library's own memset relies on
// -fno-tree-loop-distribute-patterns, and a backtrace on -fno-optimize-sibling-calls. So where minicc has a
// counterpart of one of gcc's optimizations, the -fno- form turns it off, and the other form undoes that.
#include "driver/switches.h"

// The `flag` gives the member this setting, and its `no-` form the opposite one. A flag may have several rows.
typedef struct {
    const char *flag;
    size_t member;
    bool setting;
} Switch;

#define SETS(flag, member) \
    { flag, offsetof(CompileOptions, member), true }
#define CLEARS(flag, member) \
    { flag, offsetof(CompileOptions, member), false }

static const Switch switches[] = {
    SETS("-fwrapv", frontend.wrapv),
    CLEARS("-fstrict-overflow", frontend.wrapv),
    CLEARS("-fstrict-aliasing", frontend.no_strict_aliasing),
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
    CLEARS("-ftree-loop-distribute-patterns", frontend.keeps_loops),

    CLEARS("-finline", pipeline.no_inlining),
    CLEARS("-finline-functions", pipeline.inlines_only_hinted),
    CLEARS("-finline-small-functions", pipeline.inlines_only_hinted),
    CLEARS("-finline-functions-called-once", pipeline.keeps_single_calls),
    CLEARS("-fipa-cp", pipeline.keeps_signatures),
    CLEARS("-fipa-sra", pipeline.keeps_signatures),

    SETS("-ffunction-sections", code.function_sections),
    SETS("-fdata-sections", code.data_sections),
    CLEARS("-foptimize-sibling-calls", code.no_tail_calls),
    CLEARS("-fjump-tables", code.no_jump_tables),
    CLEARS("-mred-zone", code.no_red_zone),
    CLEARS("-fplt", code.no_plt),
    CLEARS("-fzero-initialized-in-bss", code.no_bss),
    CLEARS("-freorder-blocks-and-partition", code.keeps_functions_whole),
    CLEARS("-fipa-ra", code.distrusts_callees),
    CLEARS("-fomit-frame-pointer", keep_frame_pointer),
};

// The pass that the `no-` form leaves out.
static const struct {
    const char *flag, *pass;
} pass_switches[] = {
    {"-foptimize-sibling-calls", "tailcall"},
    {"-ftree-vectorize", "vectorize"},
    {"-ftree-vectorize", "pack"},
    {"-ftree-loop-vectorize", "vectorize"},
    {"-fvectorize", "vectorize"},
    {"-ftree-slp-vectorize", "pack"},
    {"-fslp-vectorize", "pack"},
    {"-funroll-loops", "unroll"},
    {"-floop-unroll-and-jam", "jam"},
    {"-funswitch-loops", "unswitch"},
    {"-ftree-loop-im", "licm"},
    {"-fmove-loop-invariants", "licm"},
    {"-ftree-ch", "rotate"},
    {"-fivopts", "indvars"},
    {"-fpredictive-commoning", "carry"},
    {"-fif-conversion", "ifconvert"},
    {"-fthread-jumps", "thread"},
    {"-ftree-switch-conversion", "tables"},
    {"-fjump-tables", "tables"},
    {"-fcode-hoisting", "arms"},
    {"-fcrossjumping", "arms"},
    {"-ftree-tail-merge", "arms"},
    {"-fstore-merging", "stores"},
    {"-fdse", "dse"},
    {"-ftree-dse", "dse"},
    {"-ftree-sra", "sroa"},
    {"-ftree-ccp", "constprop"},
    {"-ftree-vrp", "ranges"},
    {"-ftree-reassoc", "reassociate"},
    {"-ftree-sink", "sink"},
};

static void set_pass(CompileOptions *options, const char *pass, bool runs) {
    StringVec omitted = {0};
    for_each(other, options->pipeline.omitted_passes)
        if (strcmp(*other, pass) != 0) vec_push(options->arena, &omitted, *other);
    if (!runs) vec_push(options->arena, &omitted, pass);
    options->pipeline.omitted_passes = omitted;
}

bool apply_switch(CompileOptions *options, const char *flag) {
    bool is_on = strncmp(flag + strlen("-f"), "no-", strlen("no-")) != 0, is_known = false;
    if (!is_on) flag = arena_format(options->arena, "%.2s%s", flag, flag + strlen("-fno-"));
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        if (strcmp(flag, switches[i].flag) != 0) continue;
        *(bool *)((char *)options + switches[i].member) = switches[i].setting == is_on;
        is_known = true;
    }
    for (size_t i = 0; i < COUNT_OF(pass_switches); i++) {
        if (strcmp(flag, pass_switches[i].flag) != 0) continue;
        set_pass(options, pass_switches[i].pass, is_on);
        is_known = true;
    }
    return is_known;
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
        {"__OPTIMIZE__", options->level != LEVEL_O0 || options->claims_optimization, 1},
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
