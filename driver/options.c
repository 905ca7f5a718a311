// Matching the words of a command line against the table of options, gcc's switches and its hints, in that order.
//
// gcc's spellings do not follow getopt: -MF, -std=c11 and -Wl,-z are single options with one dash. So the
// name gives the form. One that ends with `=` or `,` has its argument joined to it. One with two dashes takes
// `=ARGUMENT` or the next word. Any other takes the rest of its word or, if that is empty, the next word.
// After a `,` the argument is a list, and the option is applied to each piece: -Wl,-z,now is -Wl,-z -Wl,now.
#include "driver/options.h"

#include "driver/gcc_flags.h"
#include "driver/option_table.h"
#include "driver/switches.h"
#include "ml/agent.h"
#include "support/fatal.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

uint64_t whole_number(const char *option, const char *text, uint64_t least, uint64_t most) {
    char *end = NULL;
    errno = 0;
    uint64_t number = strtoull(text, &end, 10);
    if (*text < '0' || *text > '9' || *end || errno || number < least || number > most)
        usage_error("%s takes a whole number from %" PRIu64 " to %" PRIu64 ", and not '%s'", option, least, most, text);
    return number;
}

static bool is_joined(const char *name) { return strchr("=,-", name[strlen(name) - 1]); }

// What follows the option's name in the word, or null if the word is not this option.
static const char *match_with_argument(const Option *option, const char *word) {
    if (!option->argument || strncmp(word, option->name, strlen(option->name)) != 0) return NULL;
    const char *rest = word + strlen(option->name);
    return option->name[1] == '-' && *rest && *rest != '=' ? NULL : rest;
}

// The meaning of the argument, which must be one of the option's choices.
static int choose(const Option *option, const char *argument, Arena *arena) {
    Suggestion suggestion = {.typed = argument};
    const char *all = NULL;
    for (const Choice *choice = option->choices; choice->word; choice++) {
        if (strcmp(choice->word, argument) == 0) return choice->meaning;
        suggest(&suggestion, choice->word);
        all = all ? arena_format(arena, "%s, %s", all, choice->word) : choice->word;
    }
    usage_error("%s takes one of %s, and not '%s'%s", option->name, all, argument, did_you_mean(&suggestion));
}

static uint32_t apply_with_argument(CompileOptions *options, const Option *option, const char *rest, const char *next) {
    bool takes_next = !*rest && !is_joined(option->name);
    const char *argument = takes_next ? next : rest + (option->name[1] == '-');
    bool may_be_empty = strcmp(option->name, "--passes") == 0;
    if (!argument || (!*argument && !may_be_empty))
        usage_error("%s needs an argument: %s", option->name, option->argument);
    int setting = option->choices ? choose(option, argument, options->arena) : option->setting;
    StringVec pieces =
        strchr(option->name, ',') ? split_at_commas(options->arena, argument) : (StringVec){&argument, 1, 1};
    for_each(piece, pieces) option->apply(options, (OptionUse){option, *piece, setting});
    return 1 + takes_next;
}

static uint32_t apply_any(CompileOptions *options, const char *const *words, uint32_t count) {
    const char *word = words[0];
    if (word[0] != '-' || !word[1]) {
        vec_push(options->arena, &options->inputs, (Input){word, options->language});
        return 1;
    }
    for_each_option(option) {
        if (!option->apply || option->argument || strcmp(word, option->name) != 0) continue;
        option->apply(options, (OptionUse){option, NULL, option->setting});
        return 1;
    }
    if (note_switch(options, word)) return 1;
    refuse_unsupported_flag(options->arena, word);
    for_each_option(option) {
        const char *rest = match_with_argument(option, word);
        if (rest) return apply_with_argument(options, option, rest, count > 1 ? words[1] : NULL);
    }
    bool is_warning = strncmp(word, "-W", strlen("-W")) == 0;
    if (is_warning || strncmp(word, "-pedantic", strlen("-pedantic")) == 0)
        vec_push(options->arena, &options->frontend.warning_options, word);
    return is_hint(options->arena, word);
}

// Options that name paths are left out, so that an object does not depend on where it was built.
static bool may_affect_code(const char *word) {
    static const char *const kept[] = {"-[fmgO]*", "--@(param|passes|policy|seed|registers)?(=*)"};
    static const char *const left_out[] = {"-f*-prefix-map=*", "-fprofile-@(generate|use)*", "-frandom-seed=*"};
    return matches_any(WORDS_IN(kept), word) && !matches_any(WORDS_IN(left_out), word);
}

uint32_t apply_argument(CompileOptions *options, const char *const *words, uint32_t count) {
    uint32_t taken = apply_any(options, words, count);
    for (uint32_t i = 0; i < taken && may_affect_code(words[0]); i++)
        vec_push(options->arena, &options->code_words, words[i]);
    return taken;
}

static void apply_all(CompileOptions *options, StringVec words) {
    for (uint32_t i = 0, taken = 0; i < words.count; i += taken) {
        taken = apply_argument(options, words.items + i, words.count - i);
        if (!taken) usage_error("unknown option '%s'", words.items[i]);
    }
}

// The preprocessor's own -MD and -MMD take the file as their argument.
static StringVec in_drivers_spelling(Arena *arena, StringVec preprocessor_words) {
    StringVec words = {0};
    for_each(word, preprocessor_words) {
        vec_push(arena, &words, *word);
        bool takes_file = strcmp(*word, "-MD") == 0 || strcmp(*word, "-MMD") == 0;
        if (takes_file && word != &vec_last(preprocessor_words) && word[1][0] != '-') vec_push(arena, &words, "-MF");
    }
    return words;
}

// As with gcc, what -Wp, passes on comes last, so no plain -U undoes -Wp,-D_FORTIFY_SOURCE=2.
void finish_options(CompileOptions *options) {
    StringVec words = in_drivers_spelling(options->arena, options->preprocessor_words);
    options->preprocessor_words = (StringVec){0};
    apply_all(options, words);
    if (options->preprocessor_words.count) usage_error("-Wp, and -Xpreprocessor cannot pass themselves on");
    if (options->logs_features && !options->log)
        usage_error("--log-features adds columns to --log FILE, so it needs that");
    obey_switches(options);
}

void settle_level(CompileOptions *options) {
    if (options->debug && !options->level_flag) options->level = LEVEL_O0;
}

void suggest_options(Suggestion *suggestion) {
    for_each_option(option)
        if (option->name) suggest(suggestion, option->name);
}

CompileOptions default_options(Arena *arena) {
    return (CompileOptions){.arena = arena,
                            .stage = STAGE_LINKED,
                            .level = LEVEL_O2,
                            .pic_level = 2,
                            .agent_seconds = DEFAULT_AGENT_SECONDS};
}

// Lets a copy of a vector grow without touching the original: a vector that is full moves at its next push.
#define SHARE(vec) ((vec).capacity = (vec).count)

CompileOptions options_for_sources(const CompileOptions *base, StringVec sources, StringVec flags) {
    CompileOptions options = *base;
    FrontendOptions *frontend = &options.frontend;
    SHARE(frontend->macros), SHARE(frontend->quote_folders), SHARE(frontend->include_folders);
    SHARE(frontend->system_folders), SHARE(frontend->last_folders), SHARE(frontend->forced_includes);
    SHARE(frontend->prefix_maps), SHARE(frontend->warning_options), SHARE(options.debug_prefix_maps);
    SHARE(options.dependencies.targets), SHARE(options.policies), SHARE(options.overrides);
    SHARE(frontend->macro_files), SHARE(options.assembler_words), SHARE(options.tool_folders),
        SHARE(options.code_words);
    options.inputs.count = options.inputs.capacity = 0;
    for_each(source, sources) vec_push(options.arena, &options.inputs, (Input){*source, LANGUAGE_BY_EXTENSION});
    apply_all(&options, flags);
    finish_options(&options);
    if (wants_views(&options.views))
        usage_error("--print-after, --remarks, --function and the limits look into one build: use 'minicc compile'");
    for_each(input, base->inputs)
        if (input->language == LANGUAGE_LINKER_OPTION) vec_push(options.arena, &options.inputs, *input);
    return options;
}

CompileOptions *options_from_words(Arena *arena, StringVec words) {
    CompileOptions *options = arena_new(arena, CompileOptions);
    *options = default_options(arena);
    for (uint32_t i = 0, taken = 0; i < words.count; i += taken)
        if (!(taken = apply_any(options, words.items + i, words.count - i))) return NULL;
    finish_options(options);
    return options;
}

static bool same_text(const char *a, const char *b) { return a && b ? strcmp(a, b) == 0 : a == b; }

static bool same_words(StringVec a, StringVec b) {
    for (uint32_t i = 0; i < a.count && a.count == b.count; i++)
        if (!same_text(a.items[i], b.items[i])) return false;
    return a.count == b.count;
}

// The two structs are compared as bytes, so that a new member needs no line here.
static bool same_settings(const CompileOptions *a, const CompileOptions *b) {
    struct {
        CodeOptions code;
        PipelineOptions pipeline;
    } both[2];
    memset(both, 0, sizeof both);
    for (int i = 0; i < 2; i++) {
        memcpy(&both[i].code, &(i ? b : a)->code, sizeof(CodeOptions));
        memcpy(&both[i].pipeline, &(i ? b : a)->pipeline, sizeof(PipelineOptions));
        memset(&both[i].pipeline.omitted_passes, 0, sizeof(StringVec));
    }
    return memcmp((const uint8_t *)&both[0], (const uint8_t *)&both[1], sizeof both[0]) == 0;
}

bool make_same_code(const CompileOptions *a, const CompileOptions *b) {
    if (a == b) return true;
    return a->level == b->level && same_settings(a, b) && a->keep_frame_pointer == b->keep_frame_pointer &&
           a->registers == b->registers && same_words(a->pipeline.omitted_passes, b->pipeline.omitted_passes) &&
           same_text(a->passes, b->passes) && same_words(a->policies, b->policies) && a->seed == b->seed &&
           a->generates_profile == b->generates_profile && a->uses_profile == b->uses_profile &&
           same_text(a->profile_path, b->profile_path);
}

void print_option_help(const char *name, const char *argument, const char *help, FILE *out) {
    enum { HELP_COLUMN = 28 };
    int width = fprintf(out, "  %s%s%s", name, argument && !is_joined(name) ? " " : "", argument ? argument : "");
    fprintf(out, "%*s%s\n", MAX(HELP_COLUMN - width, 2), "", help);
}

void print_options_help(FILE *out) {
    for_each_option(option) {
        if (!option->name) fprintf(out, "\n%s:\n", option->help);
        if (option->name && option->help) print_option_help(option->name, option->argument, option->help, out);
    }
    print_option_help("@FILE", NULL, "read more arguments from FILE", out);
}
