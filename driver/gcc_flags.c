// The flags of gcc that minicc does not act on.
//
// A configure script tries a flag and believes the exit status. So a flag is accepted only if ignoring it is a correct
// way to obey it: it permits, tunes or warns. One that promises something is refused, and so is any flag that is in no
// list. The lists spell names out, since a pattern such as -ftree-* would also take promises and misspellings.
#include "driver/gcc_flags.h"

#include "driver/link.h"
#include "support/fatal.h"

#include <fnmatch.h>
#include <stdio.h>

// All three lists hold shell patterns, in which @(a|b) is one of its words and ?(a|b) is one or none.
// clang-format off

// These are hints with `no-` after their first letter too.
static const char *const hints_either_way[] = {
    // The look of messages and of assembly
    "-f@(color|caret)-diagnostics", "-fshow-column", "-fverbose-asm", "-fdiagnostics-color",
    "-fdiagnostics-show-@(caret|cwe|labels|line-numbers|option|path-depths)",
    // The form of the object file
    "-f@(ident|debug-types-section|dwarf2-cfi-asm|merge-debug-strings|semantic-interposition|merge-?(all-)constants)",
    "-fvar-tracking?(-assignments|-uninit)", "-fstack-clash-protection",
    "-g@(record-gcc-switches|column-info|strict-dwarf|statement-frontiers|variable-location-views|inline-points)",
    "-f@(use-linker-plugin|pch-preprocess|working-directory|canonical-system-headers)",
    // Liberties that minicc never takes, or never needs leave for
    "-f@(cx-limited-range|cx-fortran-rules)",
    "-f@(delete-null-pointer-checks|allow-store-data-races|isolate-erroneous-paths-@(attribute|dereference))",
    // Steps of gcc's own optimizer. The others are in switches.c.
    "-f@(early|indirect)-inlining", "-f@(unroll-all|split)-loops", "-falign-@(jumps|labels|loops)",
    "-ftree-@(bit-ccp|builtin-call-dce|coalesce-vars|copy-prop|copyrename|cselim|dce|dominator-opts|forwprop|fre|lrs)",
    "-ftree-@(?(partial-)pre|phiprop|pta|scev-cprop|slsr|ter|loop-@(distribution|if-convert?(-stores)|ivcanon|linear))",
    "-fipa-@(bit-cp|cp-clone|icf?(-functions|-variables)|modref|profile|pta|pure-const|reference?(-addressable))",
    "-fipa-@(stack-alignment|strict-aliasing|vrp)", "-fgcse?(-after-reload|-las|-lm|-sm)",
    "-fschedule-@(insns?(2)|fusion)", "-fsched-@(pressure|interblock|spec?(-load))", "-fmodulo-sched?(-allow-regmoves)",
    "-floop-@(block|interchange|nest-optimize|strip-mine|unroll-and-jam)", "-fgraphite?(-identity)", "-fira-@(hoist|loop)-pressure",
    "-f@(expensive-optimizations|strength-reduce|rename-registers|web|tracer|prefetch-loop-arrays|defer-pop|force-addr)",
    "-f@(conserve-stack|guess-branch-probability|profile-correction|optimize-strlen|optimize-register-move|regmove)",
    "-f@(caller-saves|cprop-registers|cse-follow-jumps|cse-skip-blocks|rerun-cse-after-loop|forward-propagate|dce|ree)",
    "-f@(peephole?(2)|if-conversion2|shrink-wrap?(-separate)|split-@(paths|wide-types|ivs-in-unroller)|function-cse)",
    "-f@(hoist-adjacent-loads|variable-expansion-in-unroller|printf-return-value|devirtualize?(-speculatively))",
    "-m@(adx|crc32|cx16|xsave|rdrnd|rdseed|prfchw|sahf|fxsr)",
    "-m@(mmx|align-double|vzeroupper|accumulate-outgoing-args|push-args|avx256-split-unaligned-@(load|store))",
};

static const char *const hints[] = {
    // Warnings and the look of messages
    "-W*", "-pedantic?(-errors)", "-Qunused-arguments",
    "-f@(message-length|error-limit|tabstop|track-macro-expansion)=+([0-9])",
    "-fdiagnostics-@(color|urls)=@(never|always|auto)", "-fdiagnostics-@(format=text|plain-output|show-location=*)",
    // Tuning, and instructions that minicc never uses
    "-mtune=@(generic|intel|native)", "-mno-@(avx512*|avxvnni|sse4a|3dnow*|fma4|xop|tbm)",
    "-momit-leaf-frame-pointer", "-malign-data=@(abi|compat|cacheline)", "-mtls-dialect=gnu?(2)",
    "-mprefer-vector-width=@(128|256|512|none)", "-falign-@(jumps|labels|loops)=+([0-9:])",
    "-f@(inline-limit[-=]|tree-parallelize-loops=|tree-vectorizer-verbose=)+([0-9])",
    "-f@(vect|simd)-cost-model=@(unlimited|dynamic|cheap|very-cheap)", "-freorder-blocks-algorithm=@(simple|stc)",
    "-flto-@(partition|compression-level)=*", "-frandom-seed=*",
    "-fexcess-precision=@(fast|standard)", "-pipe",
    // What minicc does anyway
    "-m@(64|sse|sse2|fpmath=sse|cmodel=small|abi=sysv|80387|hard-float|ieee-fp|long-double-80|128bit-long-double)",
    "-mstack-protector-guard=tls", "-shared-libgcc", "-gno-split-dwarf",
    "-f@(asm|dollars-in-identifiers|extended-identifiers|signed-bitfields|inline-atomics|stack-reuse=all)",
    "-f@(toplevel-reorder|unit-at-a-time|eliminate-unused-debug-@(symbols|types)|aggressive-loop-optimizations)",
    "-f@(input|exec)-charset=[Uu][Tt][Ff]-8", "-fcf-protection=none", "-fstrict-flex-arrays=0",
    "-fno-@(stack-check|stack-limit|split-stack|non-call-exceptions|sanitize=*|trapv|openmp)",
    "-fno-@(rounding-math|signaling-nans|float-store|short-enums|short-wchar|unsigned-bitfields)",
    "-fno-@(keep-inline-functions|keep-static-functions|keep-static-consts|instrument-functions|profile-arcs)",
};

static const struct {
    const char *pattern, *reason;
} refusals[] = {
    {"-m@(32|x32|16)", "the only target is x86-64"},
    {"-m@(arch|tune)=*", "that is no x86-64 processor that minicc knows"},
    {"-m@(avx512*|avxvnni|amx*|vaes|vpclmulqdq|gfni|sse4a|fma4|xop)", "there are no vector extensions beyond AVX2 and FMA"},
    {"-m@(no-sse?(2)|general-regs-only|soft-float|no-80387)", "the code may use SSE2 and the x87"},
    {"-mcmodel=*", "the code model is the small one"},
    {"-fsanitize=*", "there are no sanitizers"},
    {"-fcf-protection*", "there is no control-flow protection"},
    {"-m@(indirect-branch|function-return)*", "there are no thunks for indirect branches"},
    {"-ftrivial-auto-var-init=*", "local variables are not initialized"},
    {"-fzero-call-used-regs=*", "registers are not cleared on return"},
    {"-fstrict-flex-arrays*", "any array at the end of a struct may be flexible"},
    {"-fstack-reuse=*", "variables that are not alive together may share their place"},
    {"-fopenmp*", "there is no OpenMP"},
    {"-fnon-call-exceptions", "an exception may pass only through calls"},
    {"-ftrapv", "signed overflow does not trap"},
    {"-frounding-math", "constants are folded in the default rounding mode"},
    {"-fshort-*", "types have the sizes that the System V ABI gives them"},
    {"-fpack-struct*", "use __attribute__((packed)) or #pragma pack"},
    {"-fno-dollars-in-identifiers", "a name may always hold '$'"},
    {"-fno-@(toplevel-reorder|unit-at-a-time)", "definitions may be reordered, and unused ones are dropped"},
    {"-fkeep-@(inline|static)-functions", "use __attribute__((used))"},
    {"-fdiagnostics-format=*", "messages are text"},
    {"-gsplit-dwarf", "debugging information stays in the object file"},
    {"-fprofile-arcs", "minicc has its own profiles: use -fprofile-generate and -fprofile-use"},
    {"@(-ftest-coverage|--coverage)", "there is no gcov instrumentation"},
    {"-pg", "there is no gprof instrumentation"},
    {"?(-)-specs*", "minicc reads no spec files"},
    {"-traditional*", "the preprocessor is that of standard C"},
    {"-undef", "remove predefined macros one by one with -U"},
    {"-I-", "use -iquote"},
    {"-emit*", "to print a stage, use --emit"},
};
// clang-format on

static bool matches(const char *pattern, const char *flag) { return fnmatch(pattern, flag, FNM_EXTMATCH) == 0; }

bool is_hint(Arena *arena, const char *flag) {
    CpuFeatures features;
    if (matches("-mtune=!(native)", flag) && find_processor(strchr(flag, '=') + 1, &features)) return true;
    const char *positive = matches("-?no-*", flag) ? arena_format(arena, "%.2s%s", flag, flag + strlen("-fno-")) : flag;
    return matches_any(WORDS_IN(hints), flag) || matches_any(WORDS_IN(hints_either_way), positive);
}

void refuse_unsupported_flag(Arena *arena, const char *flag) {
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        if (matches(refusals[i].pattern, flag) && !is_hint(arena, flag))
            usage_error("'%s' is not supported: %s", flag, refusals[i].reason);
}

// The argument of `-name=ARGUMENT` or `-name ARGUMENT`, or null if the flag is another.
static const char *argument_of(const char *name, const char *flag, const char *next) {
    if (strncmp(flag, name, strlen(name)) != 0) return NULL;
    const char *rest = flag + strlen(name);
    return *rest == '=' ? rest + 1 : *rest ? NULL : next;
}

bool answer_question(const CompileOptions *options, const char *flag, const char *next) {
    static const char *const fixed_answers[][2] = {
        {"-dumpmachine", TARGET_NAME},      {"-print-multiarch", TARGET_NAME}, {"-print-multi-directory", "."},
        {"-print-multi-os-directory", "."}, {"-dumpversion", GNU_VERSION},     {"-dumpfullversion", GNU_VERSION},
    };
    flag += strncmp(flag, "--", 2) == 0;
    const char *file = argument_of("-print-file-name", flag, next),
               *program = argument_of("-print-prog-name", flag, next), *answer = NULL;
    for (size_t i = 0; i < COUNT_OF(fixed_answers); i++)
        if (strcmp(flag, fixed_answers[i][0]) == 0) answer = fixed_answers[i][1];
    if (strcmp(flag, "-print-libgcc-file-name") == 0) file = "libgcc.a";
    if (file) answer = find_toolchain_file(options, file);
    if (program) answer = find_tool(options, program);
    if (strcmp(flag, "-print-search-dirs") == 0) answer = describe_search_folders(options);
    if (strcmp(flag, "-print-sysroot") == 0) answer = options->link_root ? options->link_root : "";
    if (answer) puts(answer);
    return answer;
}
