// A configure script tries a flag and believes the exit status. So a flag is accepted only if ignoring it
// is a correct way to obey it: it permits, tunes or warns. One that promises something is refused, and
// so is any flag that is in neither list.
#include "driver/gcc_flags.h"

#include "driver/link.h"
#include "support/fatal.h"

#include <fnmatch.h>
#include <stdio.h>

#define GNU_VERSION "4.7.1" // as __GNUC__ says

// Shell patterns. Each one that begins with -f also covers its -fno- form.
// clang-format off
static const char *const hints[] = {
    // Diagnostics
    "-W", "-W[!a]*", "-Wa[!,]*", "-pedantic", "-pedantic-errors", "-fdiagnostics-*", "-fmessage-length=*",
    "-fmax-errors=*", "-fcolor-diagnostics", "-fshow-column", "-Qunused-arguments", "-ferror-limit=*",
    "-fcaret-diagnostics", "-fverbose-asm",
    // Debugging and the form of the object file
    "-gz*", "-g*record-gcc-switches", "-fdebug-types-section", "-feliminate-unused-debug-*", "-fvar-tracking*", "-fident",
    "-funwind-tables", "-fasynchronous-unwind-tables", "-ffunction-sections", "-fdata-sections", "-fplt",
    "-fpie", "-fPIE", "-fsemantic-interposition", "-fmerge-*constants", "-Wa,--noexecstack", "-pipe",
    "-static-libgcc", "-shared-libgcc", "-frandom-seed=*", "-ftls-model=*-dynamic", "-mtls-dialect=*",
    // The machine: code for plain x86-64 runs on all of these
    "-m64", "-march=*", "-mtune=*", "-mmmx", "-msse", "-msse2", "-mfpmath=sse", "-mcmodel=small", "-mred-zone",
    "-momit-leaf-frame-pointer", "-mno-avx*", "-mno-s*se[34]*", "-mno-mmx", "-mno-3dnow", "-malign-double",
    "-malign-data=*",
    // Optimizations, and liberties that need not be taken
    "-finline*", "-funroll*", "-fpeel-loops", "-ftree-*", "-fipa-*", "-falign-*", "-fschedule-*", "-fgcse*",
    "-fvectorize", "-fslp-vectorize", "-fexpensive-optimizations", "-fstrength-reduce", "-fcrossjumping",
    "-freorder-*", "-foptimize-*", "-flto*", "-ffat-lto-objects", "-fuse-linker-plugin", "-fstrict-overflow",
    "-ffast-math", "-fmath-errno", "-ffinite-math-only", "-funsafe-math-optimizations", "-fno-trapping-math",
    "-fno-signed-zeros", "-ffp-contract=*", "-fexcess-precision=*", "-fassociative-math",
    "-freciprocal-math", "-frename-registers", "-fweb", "-ftracer", "-funswitch-loops", "-fprefetch-loop-arrays",
    "-fdefer-pop", "-fforce-addr", "-funit-at-a-time", "-fconserve-stack", "-fguess-branch-probability",
    "-fprofile-correction", "-fstrict-flex-arrays*", "-fdelete-null-pointer-checks",
    // What minicc does anyway
    "-fhosted", "-fuse-ld=bfd", "-fno-stack-protector", "-fno-stack-check",
    "-fcf-protection=none", "-fno-exceptions", "-fno-sanitize=*", "-fno-trapv", "-fno-short-enums",
    "-fno-gnu89-inline", "-fno-rounding-math", "-fno-openmp", "-fdollars-in-identifiers",
    "-fstack-clash-protection", "-fsigned-zeros", "-finput-charset=[Uu][Tt][Ff]-8", "-fexec-charset=[Uu][Tt][Ff]-8",
    "-fno-unsigned-bitfields",
};

static const struct {
    const char *pattern, *reason;
} refusals[] = {
    {"-m32", "the only target is x86-64"},
    {"-mx32", "the only target is x86-64"},
    {"-m16", "the only target is x86-64"},
    {"-mavx*", "there are no vector extensions beyond SSE2"},
    {"-ms*se[34]*", "there are no vector extensions beyond SSE2"},
    {"-mfma*", "the code is for plain x86-64"},
    {"-mbmi*", "the code is for plain x86-64"},
    {"-mpopcnt", "the code is for plain x86-64"},
    {"-maes", "the code is for plain x86-64"},
    {"-fsanitize=*", "there are no sanitizers"},
    {"-fcf-protection", "there is no control-flow protection"},
    {"-fcf-protection=[!n]*", "there is no control-flow protection"},
    {"-fopenmp*", "there is no OpenMP"},
    {"-fexceptions", "clean-ups do not run when an exception passes"},
    {"-ftrapv", "signed overflow does not trap"},
    {"-frounding-math", "constants are folded in the default rounding mode"},
    {"-fshort-*", "types have the sizes that the System V ABI gives them"},
    {"-fpack-struct*", "use __attribute__((packed)) or #pragma pack"},
    {"-fgnu89-inline", "use -std=gnu89 or __attribute__((gnu_inline))"},
    {"-fprofile-arcs", "minicc has its own profiles: use -fprofile-generate and -fprofile-use"},
    {"-ftest-coverage", "there is no gcov instrumentation"},
    {"--coverage", "there is no gcov instrumentation"},
    {"-pg", "there is no gprof instrumentation"},
    {"-fuse-ld=[!b]*", "the linker is the first 'ld' in PATH"},
    {"-static-pie", "use -static"},
    {"-traditional*", "the preprocessor is that of standard C"},
    {"-undef", "remove predefined macros one by one with -U"},
    {"-Wa,[!-]*", "the GNU assembler is not used"},
    {"-Wa,-[!-]*", "the GNU assembler is not used"},
};
// clang-format on

static bool matches_hint(const char *flag) {
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (fnmatch(hints[i], flag, 0) == 0) return true;
    return false;
}

bool is_hint(const char *flag) {
    static const char negation[] = "-fno-";
    if (matches_hint(flag)) return true;
    if (strncmp(flag, negation, strlen(negation)) != 0) return false;
    Arena scratch = {0};
    bool is_negated_hint = matches_hint(arena_format(&scratch, "-f%s", flag + strlen(negation)));
    arena_release(&scratch);
    return is_negated_hint;
}

void refuse_unsupported_flag(const char *flag) {
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        if (fnmatch(refusals[i].pattern, flag, 0) == 0)
            usage_error("'%s' is not supported: %s", flag, refusals[i].reason);
}

// The argument of `-name=ARGUMENT` or `-name ARGUMENT`, or null if the flag is another.
static const char *argument_of(const char *name, const char *flag, const char *next) {
    if (strncmp(flag, name, strlen(name)) != 0) return NULL;
    const char *rest = flag + strlen(name);
    return *rest == '=' ? rest + 1 : *rest ? NULL : next;
}

bool answer_question(const char *flag, const char *next) {
    static const char *const fixed_answers[][2] = {
        {"-dumpmachine", TARGET_NAME},   {"-print-multiarch", TARGET_NAME},
        {"-print-multi-directory", "."}, {"-print-multi-os-directory", "."},
        {"-dumpversion", GNU_VERSION},   {"-dumpfullversion", GNU_VERSION},
        {"-print-sysroot", ""},
    };
    flag += strncmp(flag, "--", 2) == 0;
    const char *file = argument_of("-print-file-name", flag, next),
               *answer = argument_of("-print-prog-name", flag, next);
    for (size_t i = 0; i < COUNT_OF(fixed_answers); i++)
        if (strcmp(flag, fixed_answers[i][0]) == 0) answer = fixed_answers[i][1];
    if (strcmp(flag, "-print-libgcc-file-name") == 0) file = "libgcc.a";
    Arena scratch = {0};
    if (file) answer = find_toolchain_file(&scratch, file);
    if (strcmp(flag, "-print-search-dirs") == 0) answer = search_folders;
    if (answer) puts(answer);
    arena_release(&scratch);
    return answer;
}
