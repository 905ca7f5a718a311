// Which warnings are on, and which are errors.
//
// To turn a warning on or off promises nothing, so any name that gcc knows will do. To make one an error does promise:
// that such code will not get through. If minicc lacks that warning, it says so, and the build goes on.
#include "frontend/diagnostics.h"

#include <stdlib.h>

_Static_assert(WARNING_COUNT <= 64, "a set of warnings is one word");

#define BIT(name) (UINT64_C(1) << WARN_##name)

// Names that stand for several of our warnings, or for one with another name.
static const struct {
    const char *name;
    uint64_t set;
} aliases[] = {
    {"deprecated", BIT(DEPRECATED)},
    {"endif-labels", BIT(EXTRA_TOKENS)},
    {"format", BIT(FORMAT) | BIT(FORMAT_EXTRA_ARGS)},
    {"format=2", BIT(FORMAT) | BIT(FORMAT_EXTRA_ARGS) | BIT(FORMAT_NONLITERAL) | BIT(FORMAT_SECURITY)},
    {"implicit", BIT(IMPLICIT_FUNCTION) | BIT(IMPLICIT_INT)},
    {"pedantic", BIT(PEDANTIC) | BIT(POINTER_ARITH)},
    {"return-type", BIT(RETURN_TYPE) | BIT(RETURN_MISMATCH)},
    {"shift-count-negative", BIT(SHIFT_COUNT)},
    {"sometimes-uninitialized", BIT(MAYBE_UNINITIALIZED)},
    {"uninitialized", BIT(UNINITIALIZED) | BIT(MAYBE_UNINITIALIZED)},
    {"unused", BIT(UNUSED_FUNCTION) | BIT(UNUSED_LABEL) | BIT(UNUSED_VALUE) | BIT(UNUSED_VARIABLE)},
};

// The rest of gcc 12's, without any `=VALUE`, and without those that begin with `analyzer-`.
static const char unchecked[] =
    " abi absolute-value address-of-packed-member aggregate-return aggressive-loop-optimizations"
    " alloc-size-larger-than alloc-zero alloca alloca-larger-than arith-conversion array-compare array-parameter"
    " attribute-alias bad-function-cast bidi-chars bool-compare bool-operation builtin-declaration-mismatch"
    " builtin-macro-redefined c++-compat c11-c2x-compat c90-c99-compat c99-c11-compat cannot-profile cast-align"
    " cast-function-type chkp clobbered comment comments conversion coverage-invalid-line-number coverage-mismatch"
    " dangling-else dangling-pointer date-time designated-init disabled-optimization discarded-array-qualifiers"
    " double-promotion duplicate-decl-specifier duplicated-branches duplicated-cond enum-compare enum-conversion"
    " expansion-to-defined float-conversion format-contains-nul format-diag format-overflow format-signedness"
    " format-truncation format-y2k format-zero-length frame-address frame-larger-than free-nonheap-object hsa"
    " if-not-aligned ignored-attributes ignored-qualifiers infinite-recursion init-self inline"
    " int-in-bool-context invalid-memory-model invalid-pch jump-misses-init larger-than logical-not-parentheses"
    " logical-op long-long lto-type-mismatch main memset-elt-size memset-transposed-args"
    " mismatched-dealloc missing-attributes missing-braces missing-field-initializers"
    " missing-format-attribute missing-include-dirs missing-noreturn missing-parameter-type missing-profile"
    " multistatement-macros narrowing nonnull nonnull-compare normalized null-dereference odr old-style-declaration"
    " openacc-parallelism openmp-simd overlength-strings override-init override-init-side-effects packed"
    " packed-bitfield-compat packed-not-aligned padded pointer-compare prio-ctor-dtor psabi redundant-decls restrict"
    " scalar-storage-order sequence-point shadow-compatible-local shadow-local shift-negative-value shift-overflow"
    " sign-conversion sizeof-array-div sizeof-pointer-div sizeof-pointer-memaccess stack-protector"
    " stack-usage strict-aliasing strict-overflow string-compare stringop-overflow stringop-overread"
    " stringop-truncation suggest-attribute suggest-final-methods suggest-final-types switch-bool"
    " switch-default switch-enum switch-outside-range switch-unreachable sync-nand system-headers tautological-compare"
    " traditional traditional-conversion trampolines trigraphs trivial-auto-var-init tsan type-limits undef"
    " unreachable-code unsafe-loop-optimizations unsuffixed-float-constants unused-but-set-parameter"
    " unused-but-set-variable unused-const-variable unused-local-typedefs unused-macros use-after-free varargs"
    " variadic-macros vector-operation-performance vla-larger-than vla-parameter volatile-register-var write-strings"
    " zero-length-bounds"
    // For C++, whose flags a build often shares with C
    " abi-tag aligned-new c++0x-compat c++11-compat c++11-extensions c++14-compat c++14-extensions c++17-compat"
    " c++17-extensions c++1z-compat c++20-compat c++20-extensions c++23-extensions c++2a-compat catch-value"
    " class-conversion class-memaccess comma-subscript conditionally-supported conversion-null ctad-maybe-unsupported"
    " ctor-dtor-privacy delete-incomplete delete-non-virtual-dtor deprecated-copy deprecated-copy-dtor"
    " deprecated-enum-enum-conversion deprecated-enum-float-conversion effc++ exceptions extra-semi inaccessible-base"
    " inherited-variadic-ctor init-list-lifetime interference-size invalid-imported-macros invalid-offsetof"
    " literal-suffix mismatched-new-delete mismatched-tags missing-requires missing-template-keyword"
    " multiple-inheritance namespaces noexcept noexcept-type non-template-friend non-virtual-dtor old-style-cast"
    " overloaded-virtual pessimizing-move placement-new pmf-conversions range-loop-construct redundant-move"
    " redundant-tags register reorder sign-promo sized-deallocation strict-null-sentinel subobject-linkage"
    " suggest-override synth templates terminate useless-cast vexing-parse virtual-inheritance virtual-move-assign"
    " volatile zero-as-null-pointer-constant ";

static uint64_t warnings_in_group(WarningGroup group) {
    uint64_t set = 0;
    for (unsigned i = 0; i < WARNING_COUNT; i++) set |= (uint64_t)(warning_table[i].group == group) << i;
    return set;
}

static const Name *without_value(const char *name) { return intern(name, strcspn(name, "=")); }

static uint64_t warnings_named(const char *name) {
    if (!strcmp(name, "all")) return warnings_in_group(GROUP_ALL);
    if (!strcmp(name, "extra")) return warnings_in_group(GROUP_EXTRA);
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (!strcmp(aliases[i].name, name)) return aliases[i].set;
    for (unsigned i = 0; i < WARNING_COUNT; i++)
        if (!strcmp(warning_table[i].option, name)) return UINT64_C(1) << i;
    return strchr(name, '=') ? warnings_named(without_value(name)->text) : 0;
}

static bool skip_prefix(const char **text, const char *prefix) {
    if (strncmp(*text, prefix, strlen(prefix)) != 0) return false;
    *text += strlen(prefix);
    return true;
}

static bool is_unchecked(const char *name) {
    return lists_word(unchecked, without_value(name)) || skip_prefix(&name, "analyzer-") ||
           skip_prefix(&name, "larger-than-");
}

static void turn(uint64_t *set, uint64_t changed, bool is_on) { *set = is_on ? *set | changed : *set & ~changed; }

// Returns false for a name that gcc does not know.
static bool turn_on(Diagnostics *diagnostics, const char *name, bool is_error, Location at) {
    uint64_t set = warnings_named(name);
    bool is_on = strcmp(strchrnul(name, '='), "=0") != 0;
    turn(&diagnostics->warnings.enabled, set, is_on);
    if (is_error) diagnostics->warnings.as_error |= set;
    if (!set && !is_unchecked(name)) return false;
    if (!set && is_error && is_on)
        report_shortcoming(diagnostics, at, "'-Werror=%s' stops nothing: minicc does not check for that warning", name);
    return true;
}

static void turn_off(Diagnostics *diagnostics, const char *name) {
    diagnostics->warnings.enabled &= ~(warnings_named(name) | (strcmp(name, "unused") ? 0 : BIT(UNUSED_PARAMETER)));
}

void set_warning_by_pragma(Diagnostics *diagnostics, const char *kind, const char *option, Location at) {
    if (!skip_prefix(&option, "-W")) {
        report_warning(diagnostics, WARN_PRAGMAS, at, "'#pragma GCC diagnostic %s' needs a -W option", kind);
    } else if (!strcmp(kind, "ignored")) {
        turn_off(diagnostics, option);
    } else {
        diagnostics->warnings.as_error &= ~warnings_named(option);
        if (!turn_on(diagnostics, option, !strcmp(kind, "error"), at))
            report_warning(diagnostics, WARN_PRAGMAS, at, "there is no warning '-W%s'", option);
    }
}

// `name` is what follows -W.
static void set_named_option(Diagnostics *diagnostics, const char *name) {
    bool is_off = skip_prefix(&name, "no-");
    if (!strcmp(name, "error")) {
        turn(&diagnostics->warnings.as_error, UINT64_MAX, !is_off);
        return;
    }
    bool is_error = skip_prefix(&name, "error=") || skip_prefix(&name, "error-");
    if (!strcmp(name, "fatal-errors"))
        diagnostics->most_errors = is_off ? MAX_ERRORS : 1;
    else if (is_off && is_error)
        diagnostics->warnings.as_error &= ~warnings_named(name);
    else if (is_off)
        turn_off(diagnostics, name);
    else if (!turn_on(diagnostics, *name || is_error ? name : "extra", is_error, 0))
        report_error(diagnostics, 0, "there is no warning '-W%s'", name);
}

static void set_option(Diagnostics *diagnostics, const char *option) {
    if (!strcmp(option, "-w")) {
        diagnostics->is_quiet = true;
    } else if (skip_prefix(&option, "-pedantic")) {
        turn_on(diagnostics, "pedantic", *option, 0);
        if (*option) diagnostics->warnings.as_error |= warnings_in_group(GROUP_CONSTRAINT);
    } else if (skip_prefix(&option, "-fmax-errors=")) {
        unsigned long limit = strtoul(option, NULL, 10);
        diagnostics->most_errors = limit ? (uint32_t)MIN(limit, MAX_ERRORS) : MAX_ERRORS;
    } else if (skip_prefix(&option, "-W")) {
        set_named_option(diagnostics, option);
    }
}

// As in gcc, an option that names a warning wins over a general one, wherever they stand.
void set_warning_options(Diagnostics *diagnostics, StringVec options, bool is_c89) {
    static const char general[] = " -w -W -Wall -Wextra -Werror -Wno-error -pedantic -Wpedantic -Wunused -Wformat=2 ";
    WarningState *state = &diagnostics->warnings;
    state->as_error = is_c89 ? 0 : warnings_in_group(GROUP_ERROR);
    state->enabled =
        warnings_in_group(GROUP_ERROR) | warnings_in_group(GROUP_DEFAULT) | warnings_in_group(GROUP_CONSTRAINT);
    if (is_c89) turn_off(diagnostics, "implicit");
    for (int is_general = 1; is_general >= 0; is_general--)
        for_each(option, options)
            if (lists_word(general, intern_string(*option)) == is_general) set_option(diagnostics, *option);
}
