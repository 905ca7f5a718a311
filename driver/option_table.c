// One table says how each option is spelled, what it sets and how --help describes it. Before it come the
// functions that its rows name. options.c matches words against it.
#include "driver/option_table.h"

#include "driver/dependencies.h"
#include "support/fatal.h"

#define MEMBER(Type, options, use) (*(Type *)((char *)(options) + (use).option->member))

// ---- Options that set one member

static void set_flag(CompileOptions *options, OptionUse use) { MEMBER(bool, options, use) = use.setting; }

static void set_enum(CompileOptions *options, OptionUse use) { MEMBER(unsigned, options, use) = (unsigned)use.setting; }

static void set_text(CompileOptions *options, OptionUse use) { MEMBER(const char *, options, use) = use.argument; }

// An option that takes no argument adds its own name.
static void add_text(CompileOptions *options, OptionUse use) {
    vec_push(options->arena, &MEMBER(StringVec, options, use), use.argument ? use.argument : use.option->name);
}

static void set_profile(CompileOptions *options, OptionUse use) {
    set_flag(options, use);
    options->profile_path = use.argument;
}

// ---- The words that some arguments are chosen from. Where the word itself is kept, its meaning is 0.

static const Choice stages[] = {{"tokens", STAGE_TOKENS}, {"ast", STAGE_AST},      {"ir", STAGE_IR},
                                {"mir", STAGE_MIR},       {"asm", STAGE_ASSEMBLY}, {0}};
static const Choice languages[] = {{"c", LANGUAGE_C},
                                   {"cpp-output", LANGUAGE_PREPROCESSED},
                                   {"ir", LANGUAGE_IR},
                                   {"nasm", LANGUAGE_NASM},
                                   {"assembler", LANGUAGE_GNU_ASSEMBLY},
                                   {"assembler-with-cpp", LANGUAGE_GNU_ASSEMBLY_WITH_MACROS},
                                   {"none", LANGUAGE_BY_EXTENSION},
                                   {0}};
static const Choice assemblers[] = {{"builtin", false}, {"nasm", true}, {0}};
static const Choice standards[] = {{"c89", 0},
                                   {"c90", 0},
                                   {"c99", 0},
                                   {"c11", 0},
                                   {"c17", 0},
                                   {"c18", 0},
                                   {"c23", 0},
                                   {"c2x", 0},
                                   {"gnu89", 0},
                                   {"gnu90", 0},
                                   {"gnu99", 0},
                                   {"gnu11", 0},
                                   {"gnu17", 0},
                                   {"gnu18", 0},
                                   {"gnu23", 0},
                                   {"gnu2x", 0},
                                   {"iso9899:1990", 0},
                                   {"iso9899:1999", 0},
                                   {"iso9899:2011", 0},
                                   {"iso9899:2017", 0},
                                   {"iso9899:2018", 0},
                                   {"iso9899:2024", 0},
                                   {0}};
static const Choice visibilities[] = {{"default", 0}, {"hidden", 0}, {"protected", 0}, {"internal", 0}, {0}};
static const Choice thread_models[] = {
    {"global-dynamic", false}, {"local-dynamic", false}, {"initial-exec", true}, {"local-exec", true}, {0}};
static const Choice temporaries[] = {{"obj", SAVES_BY_OUTPUT}, {"cwd", SAVES_HERE}, {0}};
static const Choice linkers[] = {{"bfd", 0}, {"gold", 0}, {"lld", 0}, {"mold", 0}, {0}};

// ---- The rest

// Of several stages, the earliest counts, as with gcc.
static void stop_at(CompileOptions *options, Stage stage, bool names_output) {
    if (stage > options->stage) return;
    options->stage = stage;
    options->names_output = names_output;
}

static void set_stage(CompileOptions *options, OptionUse use) {
    stop_at(options, (Stage)use.setting, !use.argument && use.setting >= STAGE_ASSEMBLY);
}

static void set_seed(CompileOptions *options, OptionUse use) {
    options->seed = whole_number(use.option->name, use.argument, 0, UINT64_MAX);
}

static void set_agent_seconds(CompileOptions *options, OptionUse use) {
    enum { MOST_SECONDS = 1000000 };
    options->agent_seconds = (uint32_t)whole_number(use.option->name, use.argument, 0, MOST_SECONDS);
}

static void limit_errors(CompileOptions *options, OptionUse use) {
    whole_number(use.option->name, use.argument, 0, INT32_MAX);
    vec_push(options->arena, &options->frontend.warning_options,
             arena_format(options->arena, "%s%s", use.option->name, use.argument));
}

static void set_registers(CompileOptions *options, OptionUse use) {
    options->registers = (uint32_t)whole_number(use.option->name, use.argument, FEWEST_REGISTERS, MOST_REGISTERS);
}

// What is kept is the number of the first one past the limit.
static void set_limit(CompileOptions *options, OptionUse use) {
    MEMBER(uint64_t, options, use) = whole_number(use.option->name, use.argument, 0, UINT32_MAX) + 1;
}

static void set_passes(CompileOptions *options, OptionUse use) {
    Suggestion suggestion = {.typed = *use.argument ? find_unknown_pass(use.argument, options->arena) : NULL};
    options->passes = use.argument;
    if (!suggestion.typed) return;
    for (uint32_t i = 0; i < pass_count; i++) suggest(&suggestion, pass_table[i].name);
    usage_error("unknown pass '%s' in %s%s", suggestion.typed, use.option->name,
                suggestion.best ? did_you_mean(&suggestion) : "; 'minicc opt --help' lists the passes");
}

static void add_macro(CompileOptions *options, OptionUse use) {
    vec_push(options->arena, &options->frontend.macros, (MacroOption){use.argument, use.setting});
}

static void set_level(CompileOptions *options, OptionUse use) {
    options->level = (OptLevel)use.setting;
    options->level_flag = use.option->name;
}

// How the work is to be shared out is a hint.
static void set_whole_program(CompileOptions *options, OptionUse use) {
    static const char *const ways[] = {"auto", "jobserver", "thin", "full"};
    if (!has_word(WORDS_IN(ways), use.argument)) whole_number(use.option->name, use.argument, 0, INT32_MAX);
    options->whole_program = WHOLE_ALWAYS;
}

// gcc's other parameters tune heuristics that minicc does not have.
static void set_parameter(CompileOptions *options, OptionUse use) {
    static const char buffer_size[] = "ssp-buffer-size=";
    if (!strchr(use.argument, '=')) usage_error("%s takes NAME=VALUE, and not '%s'", use.option->name, use.argument);
    if (strncmp(use.argument, buffer_size, strlen(buffer_size)) == 0)
        options->code.smallest_guarded_buffer =
            (uint32_t)whole_number("ssp-buffer-size", use.argument + strlen(buffer_size), 1, INT32_MAX);
}

// N may be followed by `:` and the most bytes that are worth skipping, which is a liberty.
static void set_function_alignment(CompileOptions *options, OptionUse use) {
    enum { LARGEST = 1 << 16 };
    const char *number = arena_string(options->arena, use.argument, strcspn(use.argument, ":"));
    uint64_t least = whole_number(use.option->name, number, 0, LARGEST);
    uint32_t alignment = least > 0;
    while (alignment < least) alignment *= 2;
    options->code.function_alignment = alignment;
}

enum { PIC_LEVEL = 3, FOR_LIBRARY = 4 };

static void set_position_independence(CompileOptions *options, OptionUse use) {
    options->pic_level = use.setting & PIC_LEVEL;
    options->frontend.is_shared = use.setting & FOR_LIBRARY;
}

enum { IN_MACROS = 1, IN_DEBUGGING = 2 };

static void add_prefix_map(CompileOptions *options, OptionUse use) {
    if (!strchr(use.argument, '=')) usage_error("%s takes OLD=NEW, and not '%s'", use.option->name, use.argument);
    if (use.setting & IN_MACROS) vec_push(options->arena, &options->frontend.prefix_maps, use.argument);
    if (use.setting & IN_DEBUGGING) vec_push(options->arena, &options->debug_prefix_maps, use.argument);
}

enum { ONLY_DEPENDENCIES = 1, NO_SYSTEM_HEADERS = 2 };

static void want_dependencies(CompileOptions *options, OptionUse use) {
    options->dependencies.is_wanted = true;
    options->dependencies.skips_system_headers = use.setting & NO_SYSTEM_HEADERS;
    if (use.setting & ONLY_DEPENDENCIES) stop_at(options, STAGE_DEPENDENCIES, false);
}

static void add_quoted_target(CompileOptions *options, OptionUse use) {
    use.argument = quote_for_make(options->arena, use.argument);
    add_text(options, use);
}

static void add_linker_word(CompileOptions *options, const char *word) {
    vec_push(options->arena, &options->inputs, (Input){word, LANGUAGE_LINKER_OPTION});
}

// The linker spells these options as we do.
static void pass_to_linker(CompileOptions *options, OptionUse use) {
    add_linker_word(options, use.option->name);
    if (use.argument) add_linker_word(options, use.argument);
}

// -Ttext=ADDRESS and its like, which name no script.
static void pass_address_to_linker(CompileOptions *options, OptionUse use) {
    add_linker_word(options, arena_format(options->arena, "%s%s", use.option->name, use.argument));
}

static void pass_argument_to_linker(CompileOptions *options, OptionUse use) { add_linker_word(options, use.argument); }

static void expand_shorthand(CompileOptions *options, OptionUse use) {
    const char *const *words = use.option->stands_for;
    for (size_t i = 0; i < COUNT_OF(use.option->stands_for) && words[i]; i++) apply_argument(options, &words[i], 1);
}

static void set_system_root(CompileOptions *options, OptionUse use) {
    options->link_root = options->frontend.system_root = use.argument;
}

// -pie and -no-pie choose between the two kinds of dynamic executable, and give way to any other kind.
static void set_link_kind(CompileOptions *options, OptionUse use) {
    if (options->link <= LINK_NO_PIE || use.setting > (int)options->link) options->link = (LinkKind)use.setting;
}

// ---- The table

#define AT(member) offsetof(CompileOptions, member)
#define HEADING(text) \
    { NULL, NULL, NULL, 0, 0, .help = text }
#define ON(name, member, text) \
    { name, NULL, set_flag, AT(member), true, .help = text }
#define OFF(name, member) \
    { name, NULL, set_flag, AT(member), false, .help = NULL }
#define TEXT(name, argument, member, text) \
    { name, argument, set_text, AT(member), 0, .help = text }
#define LIST(name, argument, member, text) \
    { name, argument, add_text, AT(member), 0, .help = text }
#define LEVEL(name, setting, text) \
    { name, NULL, set_level, 0, setting, .help = text }
#define GUARD(name, setting, text) \
    { name, NULL, set_enum, AT(code.stack_guard), setting, .help = text }
#define POSITION(name, setting, text) \
    { name, NULL, set_position_independence, 0, setting, .help = text }
#define SWITCH(name, text) \
    { name, NULL, NULL, 0, 0, .help = text }
#define CALL(name, argument, function, setting, text) \
    { name, argument, function, 0, setting, .help = text }
#define CHOOSE(name, argument, function, member, words, text) \
    { name, argument, function, AT(member), .choices = words, .help = text }
#define SHORTHAND(name, text, ...)                                                \
    {                                                                             \
        name, NULL, expand_shorthand, .help = text, .stands_for = { __VA_ARGS__ } \
    }

// clang-format off
const Option option_table[] = {
    HEADING("Output"),
    TEXT("-o", "FILE", output, "write FILE; - is standard output"),
    CALL("-c", NULL, set_stage, STAGE_OBJECT, "write NAME.o and do not link"),
    CALL("-S", NULL, set_stage, STAGE_ASSEMBLY, "write NAME.s, in NASM's syntax unless the source has GNU assembly"),
    CALL("-E", NULL, set_stage, STAGE_PREPROCESSED, "print the preprocessed source"),
    CHOOSE("--emit", "STAGE", set_stage, stage, stages, "stop and print: tokens, ast, ir, mir or asm"),
    CALL("-fsyntax-only", NULL, set_stage, STAGE_CHECKED, "only check the source"),
    CHOOSE("--assembler", "nasm", set_flag, use_nasm, assemblers, "make objects with NASM in place of the built-in encoder"),
    {"-save-temps", NULL, set_enum, AT(saves_temporaries), SAVES_BY_OUTPUT, .help = "also write NAME.i and NAME.s, and NAME.o if linking"},
    CHOOSE("-save-temps=", "PLACE", set_enum, saves_temporaries, temporaries, NULL),
    SHORTHAND("--save-temps", NULL, "-save-temps"),
    ON("-fstack-usage", reports_stack, "write the size of each function's frame to NAME.su"),
    LIST("-Wa,", "OPTION,...", assembler_words, "pass options to the GNU assembler, if it is run"),
    LIST("-Xassembler", "OPTION", assembler_words, NULL),

    HEADING("Optimization"),
    LEVEL("-O0", LEVEL_O0, "none"),
    LEVEL("-O1", LEVEL_O1, "a short fixed pipeline"),
    LEVEL("-O2", LEVEL_O2, "learned decisions (the default, but -O0 is with -g)"),
    LEVEL("-O3", LEVEL_O3, "learned decisions, and larger code where that is faster"),
    LEVEL("-Os", LEVEL_OS, "learned decisions, for size"),
    LEVEL("-O", LEVEL_O1, NULL),
    LEVEL("-Og", LEVEL_O0, "as -O0, but __OPTIMIZE__ is defined"),
    LEVEL("-O4", LEVEL_O3, NULL),
    LEVEL("-Ofast", LEVEL_O3, NULL),
    LEVEL("-Oz", LEVEL_OS, NULL),
    {"-flto", NULL, set_enum, AT(whole_program), WHOLE_ALWAYS, .help = "optimize across files, also those compiled with -c"},
    {"-fno-lto", NULL, set_enum, AT(whole_program), WHOLE_NEVER, .help = "do not, even when one command compiles and links them"},
    CALL("-flto=", "JOBS", set_whole_program, 0, NULL),
    ON("-ffat-lto-objects", has_fat_objects, "with -c -flto: fully optimize the object's own code too"),
    OFF("-fno-fat-lto-objects", has_fat_objects),
    CALL("--passes", "A,B,...", set_passes, 0, "run this pipeline in place of the chosen one"),
    CALL("--param", "NAME=VALUE", set_parameter, 0, NULL),
    LIST("--policy", "KIND=POLICY,...", policies, "who decides: model, hand, random, inverted, a choice, a model file or ask:COMMAND"),
    CALL("--ask-timeout", "SECONDS", set_agent_seconds, 0, "how long that command may take over an answer (default: 10); 0 for no limit"),
    CALL("--seed", "N", set_seed, 0, "the seed of everything random"),
    TEXT("--log", "FILE", log, "write every decision as CSV"),
    ON("--log-features", logs_features, "with --log: also the legal choices, the hand rule's answer and the features"),
    TEXT("--reward", "FILE", reward, "write each function's bytes and estimated cycles as CSV; - is standard output"),
    TEXT("--replay", "FILE", replay, "take the decisions in such a file"),
    TEXT("--cost-model", "FILE", cost_model, "estimate cycles by these weights, from 'minicc calibrate'"),
    LIST("--decide", "KIND:SITE=CHOICE", overrides, "take this one decision; the site is as --log names it"),
    {"-fprofile-generate=", "PATH", set_profile, AT(generates_profile), true, .help = "make the program append its branch counts to PATH"},
    {"-fprofile-use=", "PATH", set_profile, AT(uses_profile), true, .help = "use those counts; without =PATH, both mean minicc.profile"},
    ON("-fprofile-generate", generates_profile, NULL),
    ON("-fprofile-use", uses_profile, NULL),
    ON("--verify", verify, "check the IR after every pass, and the register allocation"),
    ON("--time", time, "print the time and memory of each stage and pass"),

    HEADING("Looking inside"),
    TEXT("--print-after", "PASS,...", views.print_after, "print each function after these passes or stages, or all"),
    SHORTHAND("--remarks", "say what is decided at each line, and why; --remarks=KIND,... picks kinds", "--remarks=all"),
    TEXT("--remarks", "KIND,...", views.remarks, NULL),
    TEXT("--function", "NAME", views.function, "show only this function"),
    CALL("--registers", "N", set_registers, 0, "allocate only N registers of each class, to force spills"),
    {"--pass-limit", "N", set_limit, AT(views.first_skipped_pass), 0, .help = "run only the first N passes"},
    {"--decision-limit", "N", set_limit, AT(views.first_decision_by_hand), 0, .help = "leave all but the first N decisions to the hand rules"},

    HEADING("Preprocessor"),
    CALL("-D", "NAME[=VALUE]", add_macro, false, "define a macro"),
    CALL("-U", "NAME", add_macro, true, "undefine a macro"),
    LIST("-I", "FOLDER", frontend.include_folders, "look for headers there"),
    LIST("-iquote", "FOLDER", frontend.quote_folders, "the same, for #include \"...\" only"),
    LIST("-isystem", "FOLDER", frontend.system_folders, "the same, for system headers"),
    LIST("-idirafter", "FOLDER", frontend.last_folders, "the same, after the standard folders"),
    LIST("-include", "FILE", frontend.forced_includes, "include FILE first"),
    LIST("-imacros", "FILE", frontend.macro_files, "take only the macros of FILE"),
    TEXT("-isysroot", "FOLDER", frontend.system_root, NULL),
    ON("-trigraphs", frontend.trigraphs, NULL),
    ON("-nostdinc", frontend.no_standard_includes, "do not look in the standard folders"),
    ON("-P", frontend.no_line_markers, "with -E: no line markers"),
    ON("-dM", lists_macros, "with -E: print the macros"),
    ON("-dD", frontend.keeps_definitions, "with -E: keep #define and #undef"),
    ON("-C", frontend.keeps_comments, "with -E: keep comments"),
    ON("-H", frontend.lists_headers, "list each header as it is included"),
    LIST("-Wp,", "OPTION,...", preprocessor_words, NULL),
    LIST("-Xpreprocessor", "OPTION", preprocessor_words, NULL),
    CALL("-M", NULL, want_dependencies, ONLY_DEPENDENCIES, "print a make rule that lists the headers"),
    CALL("-MM", NULL, want_dependencies, ONLY_DEPENDENCIES | NO_SYSTEM_HEADERS, "the same, without system headers"),
    CALL("-MD", NULL, want_dependencies, 0, "write that rule to NAME.d while compiling"),
    CALL("-MMD", NULL, want_dependencies, NO_SYSTEM_HEADERS, "the same, without system headers"),
    TEXT("-MF", "FILE", dependencies.file, "write the rule to FILE"),
    LIST("-MT", "TARGET", dependencies.targets, "the rule's target"),
    {"-MQ", "TARGET", add_quoted_target, AT(dependencies.targets), 0, .help = "the same, quoted for make"},
    ON("-MP", dependencies.adds_phony_targets, "add an empty rule for each header"),

    HEADING("Language"),
    CHOOSE("-x", "LANGUAGE", set_enum, language, languages, "read the files that follow as c, cpp-output, ir, nasm, assembler or assembler-with-cpp; none ends it"),
    CHOOSE("-std=", "STANDARD", set_text, frontend.standard, standards, "c89, c99, c11, c17, c23, or gnu89 to gnu23"),
    CHOOSE("--std", "STANDARD", set_text, frontend.standard, standards, NULL),
    SHORTHAND("-ansi", NULL, "-std=c89"),
    SWITCH("-fwrapv", "signed arithmetic wraps round"),
    SWITCH("-fno-strict-aliasing", "accesses of different types may overlap"),
    SWITCH("-fcommon", "the linker merges tentative definitions"),
    SWITCH("-funsigned-char", "plain char is unsigned"),
    SWITCH("-fms-extensions", "a struct with a tag, or its typedef name, may be an anonymous member"),
    SWITCH("-fno-trapping-math", "floating exceptions need not be exact; -ffast-math implies it"),
    SWITCH("-ffast-math", "floating results may change: reorder sums, assume no NaN, and more"),
    SWITCH("-ffp-contract=fast", "a * b + c may be one fused instruction"),
    SWITCH("-march=CPU", "use the instructions of x86-64-v2, x86-64-v3, native, ...; -mavx2 and its like add one"),
    SWITCH("-fno-builtin", "assume nothing about memcpy, sqrt and their kin"),
    SWITCH("-ffreestanding", "the same, and the standard headers need no C library"),
    {"-fno-builtin-", "NAME", set_flag, AT(distrusts_a_builtin), true, .help = NULL},
    LIST("-w", NULL, frontend.warning_options, "no warnings"),
    LIST("-Wall", NULL, frontend.warning_options, "all warnings"),
    LIST("-Werror", NULL, frontend.warning_options, "warnings are errors"),
    CALL("-fmax-errors=", "N", limit_errors, 0, NULL),

    HEADING("Code and linking"),
    POSITION("-fPIC", 2 | FOR_LIBRARY, "code for a shared library"),
    POSITION("-fpic", 1 | FOR_LIBRARY, NULL),
    POSITION("-fPIE", 2, NULL), POSITION("-fpie", 1, NULL),
    POSITION("-fno-PIC", 0, NULL), POSITION("-fno-pic", 0, NULL),
    POSITION("-fno-PIE", 0, NULL), POSITION("-fno-pie", 0, NULL),
    GUARD("-fstack-protector", GUARD_BUFFERS, "stop a function whose array of characters has overflowed"),
    GUARD("-fstack-protector-strong", GUARD_STRONG, "the same for any array, and any local whose address is taken"),
    GUARD("-fstack-protector-all", GUARD_ALL, "the same for every function"),
    GUARD("-fstack-protector-explicit", GUARD_EXPLICIT, NULL),
    GUARD("-fno-stack-protector", GUARD_NONE, NULL),
    SWITCH("-ffunction-sections", "a section for each function, for -Wl,--gc-sections"),
    SWITCH("-fdata-sections", "a section for each variable"),
    CALL("-falign-functions=", "N", set_function_alignment, 0, NULL),
    SHORTHAND("-falign-functions", NULL, "-falign-functions=0"),
    SHORTHAND("-fno-align-functions", NULL, "-falign-functions=1"),
    CHOOSE("-fvisibility=", "KIND", set_text, frontend.visibility, visibilities, "default, hidden or protected"),
    CHOOSE("-ftls-model=", "MODEL", set_flag, frontend.initial_exec, thread_models, NULL),
    ON("-g", debug, "describe lines, types and variables to debuggers and profilers"),
    ON("-g1", debug, NULL), ON("-g2", debug, NULL), ON("-g3", debug, NULL),
    ON("-ggdb", debug, NULL), ON("-ggdb1", debug, NULL), ON("-ggdb2", debug, NULL), ON("-ggdb3", debug, NULL),
    ON("-gdwarf", debug, NULL), ON("-gdwarf-2", debug, NULL), ON("-gdwarf-3", debug, NULL),
    ON("-gdwarf-4", debug, NULL), ON("-gdwarf-5", debug, NULL),
    ON("-gz", compresses_debugging, NULL), ON("-gz=zlib", compresses_debugging, NULL),
    OFF("-gz=none", compresses_debugging),
    OFF("-ggdb0", debug),
    OFF("-g0", debug),
    CALL("-ffile-prefix-map=", "OLD=NEW", add_prefix_map, IN_MACROS | IN_DEBUGGING, "write NEW for OLD at the start of paths, in __FILE__ and for -g"),
    CALL("-fmacro-prefix-map=", "OLD=NEW", add_prefix_map, IN_MACROS, NULL),
    CALL("-fdebug-prefix-map=", "OLD=NEW", add_prefix_map, IN_DEBUGGING, NULL),
    ON("-mno-omit-leaf-frame-pointer", keep_frame_pointer, NULL),
    SWITCH("-fno-omit-frame-pointer", "keep a frame pointer in rbp"),
    CALL("-l", "NAME", pass_to_linker, 0, "link with a library; libc and libm need no option"),
    CALL("-L", "FOLDER", pass_to_linker, 0, "look for libraries there"),
    CALL("-shared", NULL, set_link_kind, LINK_SHARED, "make a shared library"),
    CALL("-static", NULL, set_link_kind, LINK_STATIC, "make an executable that needs no shared library"),
    CALL("-static-pie", NULL, set_link_kind, LINK_STATIC_PIE, "the same, but position-independent"),
    CALL("--shared", NULL, set_link_kind, LINK_SHARED, NULL),
    CALL("--static", NULL, set_link_kind, LINK_STATIC, NULL),
    CALL("-no-pie", NULL, set_link_kind, LINK_NO_PIE, "make an executable with a fixed address"),
    CALL("-pie", NULL, set_link_kind, LINK_PIE, NULL),
    CALL("-r", NULL, set_link_kind, LINK_RELOCATABLE, "join objects into one"),
    SHORTHAND("-pthread", "use POSIX threads", "-D_REENTRANT", "-lpthread"),
    SHORTHAND("-rdynamic", "export an executable's symbols", "-Wl,--export-dynamic"),
    CALL("-s", NULL, pass_to_linker, 0, "strip the symbols"),
    SHORTHAND("-nostdlib", "link without start files and standard libraries", "-nostartfiles", "-nodefaultlibs"),
    ON("-nostartfiles", no_start_files, NULL),
    ON("-nodefaultlibs", no_default_libraries, NULL),
    ON("-nolibc", no_libc, NULL),
    ON("-static-libgcc", static_libgcc, "never need libgcc_s.so"),
    CHOOSE("-fuse-ld=", "LINKER", set_text, linker, linkers, "link with bfd, gold, lld or mold"),
    LIST("-B", "FOLDER", tool_folders, "look there first for ld, start files and libraries"),
    CALL("--sysroot", "FOLDER", set_system_root, 0, "take the system's headers and libraries from under FOLDER"),
    CALL("-Wl,", "OPTION,...", pass_argument_to_linker, 0, "pass options to ld"),
    CALL("-Xlinker", "OPTION", pass_argument_to_linker, 0, NULL),
    CALL("-z", "KEYWORD", pass_to_linker, 0, NULL),
    CALL("-u", "SYMBOL", pass_to_linker, 0, NULL),
    CALL("-export-dynamic", NULL, pass_to_linker, 0, NULL),
    CALL("-e", "SYMBOL", pass_to_linker, 0, NULL),
    CALL("-Ttext=", "ADDRESS", pass_address_to_linker, 0, NULL),
    CALL("-Ttext-segment=", "ADDRESS", pass_address_to_linker, 0, NULL),
    CALL("-Tdata=", "ADDRESS", pass_address_to_linker, 0, NULL),
    CALL("-Tbss=", "ADDRESS", pass_address_to_linker, 0, NULL),
    CALL("-T", "SCRIPT", pass_to_linker, 0, NULL),
    ON("-v", is_verbose, "print the version, and each program that is run"),
    ON("-###", is_dry_run, "print those programs and run nothing"),
};
// clang-format on
const uint32_t option_count = COUNT_OF(option_table);
