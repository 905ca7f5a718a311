// The options of `compile`, which every command that compiles shares.
#pragma once

#include "backend/backend.h"
#include "frontend/frontend.h"
#include "passes/pipeline.h"
#include "support/suggest.h"

// Where compiling stops, earliest first.
typedef enum {
    STAGE_DEPENDENCIES,
    STAGE_PREPROCESSED,
    STAGE_TOKENS,
    STAGE_AST,
    STAGE_CHECKED,
    STAGE_IR,
    STAGE_MIR,
    STAGE_ASSEMBLY,
    STAGE_OBJECT,
    STAGE_LINKED,
} Stage;

typedef enum {
    LANGUAGE_BY_EXTENSION,
    LANGUAGE_C,
    LANGUAGE_PREPROCESSED,
    LANGUAGE_IR,
    LANGUAGE_NASM,
    LANGUAGE_GNU_ASSEMBLY,
    LANGUAGE_GNU_ASSEMBLY_WITH_MACROS,
    LANGUAGE_LINKER_OPTION, // not a file, but its place among the files matters
} Language;

typedef struct {
    const char *text;
    Language language;
} Input;

typedef enum { LINK_PIE, LINK_NO_PIE, LINK_STATIC, LINK_STATIC_PIE, LINK_SHARED, LINK_RELOCATABLE } LinkKind;

// Whether to optimize across files: as the command suggests, -flto, or -fno-lto.
typedef enum { WHOLE_BY_DEFAULT, WHOLE_ALWAYS, WHOLE_NEVER } WholeProgram;

typedef struct {
    bool is_wanted, skips_system_headers, adds_phony_targets;
    bool appends, skips_source; // as the environment may ask
    const char *file;
    StringVec targets; // quoted for make already
} DependencyOptions;

// Watching the compiler, and cutting it short to find a fault.
typedef struct {
    const char *print_after, *remarks;                   // lists with commas; or null
    const char *function;                                // the only one to show; or null
    uint64_t first_skipped_pass, first_decision_by_hand; // counted from 1; 0 for no limit
} ViewOptions;

static inline bool wants_views(const ViewOptions *options) {
    return options->print_after || options->remarks || options->function || options->first_skipped_pass ||
           options->first_decision_by_hand;
}

typedef struct {
    Arena *arena; // holds the lists
    Vec(Input) inputs;
    Language language; // -x: for the inputs that follow
    const char *output;
    Stage stage;
    bool names_output; // -S and -c write NAME.s and NAME.o, where --emit prints
    bool lists_macros; // -dM
    enum { SAVES_NOTHING, SAVES_BY_OUTPUT, SAVES_HERE } saves_temporaries; // -save-temps
    bool reports_stack;                                                    // -fstack-usage

    FrontendOptions frontend;
    StringVec preprocessor_words; // of -Wp, and -Xpreprocessor, which finish_options obeys
    StringVec assembler_words;    // of -Wa, and -Xassembler
    DependencyOptions dependencies;
    OptLevel level;
    const char *level_flag;   // the last -O option as it was typed; or null
    StringVec switches;       // -fNAME and -fno-NAME, which finish_options obeys
    PipelineOptions pipeline; // only what those switches set
    bool no_library;          // -ffreestanding
    bool wants_unwind_tables; // -funwind-tables
    bool distrusts_a_builtin; // -fno-builtin-NAME
    uint8_t pic_level;        // __PIC__: 1 for -fpic and -fpie, 2 for -fPIC and -fPIE, 0 for their -fno- forms
    WholeProgram whole_program;
    bool has_fat_objects; // -ffat-lto-objects
    StringVec code_words; // the options that -c -flto keeps with a unit, as they were typed
    const char *passes;
    bool verify, time, debug, keep_frame_pointer, use_nasm;
    CodeOptions code;
    StringVec debug_prefix_maps;

    uint32_t registers; // 0 for all
    ViewOptions views;

    StringVec policies, overrides;
    uint64_t seed;
    const char *log, *replay, *reward, *cost_model;
    bool logs_features;
    uint32_t agent_seconds; // --ask-timeout
    bool generates_profile, uses_profile;
    const char *profile_path; // or null for the default

    LinkKind link;
    bool no_start_files, no_default_libraries, no_libc, static_libgcc, compresses_debugging;
    const char *linker;          // what follows -fuse-ld=, or null
    const char *link_root;       // --sysroot, or null
    StringVec tool_folders;      // -B
    bool is_verbose, is_dry_run; // -v, -###
} CompileOptions;

CompileOptions default_options(Arena *arena);

// Applies words[0], an option or an input, and returns how many words it took: 2 if the option's argument
// is the next one, and 0 if it is an unknown option. A refused option or a bad argument is a usage error.
uint32_t apply_argument(CompileOptions *options, const char *const *words, uint32_t count);
// Call it after the last argument. It obeys the options whose effect does not depend on their place.
void finish_options(CompileOptions *options);
// With -g and no -O option the level is -O0, so that a debugger can read every variable.
void settle_level(CompileOptions *options);
// The argument of an option as a number. Anything else is a usage error.
uint64_t whole_number(const char *option, const char *text, uint64_t least, uint64_t most);
static inline bool has_level_flag(const CompileOptions *options, const char *flag) {
    return options->level_flag && strcmp(options->level_flag, flag) == 0;
}
static inline bool has_profile(const CompileOptions *options) {
    return options->generates_profile || options->uses_profile;
}
// At -O0 nothing would be gained.
static inline bool stores_units(const CompileOptions *options) {
    return options->whole_program == WHOLE_ALWAYS && options->level != LEVEL_O0;
}
// What the `code_words` of other options come to, in the arena; null if one is unknown.
CompileOptions *options_from_words(Arena *arena, StringVec words);
// Whether the optimizer and the back end would treat one module alike under both.
bool make_same_code(const CompileOptions *a, const CompileOptions *b);
// Offers the name of every option.
void suggest_options(Suggestion *suggestion);

// A copy that compiles these sources, in place of the files that `base` names, with more flags.
// Adding to its lists leaves those of `base` alone.
CompileOptions options_for_sources(const CompileOptions *base, StringVec sources, StringVec flags);

// One line for each option, under headings.
void print_options_help(FILE *out);
void print_option_help(const char *name, const char *argument, const char *help, FILE *out);
