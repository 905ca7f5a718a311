// Reading a command line. Each word is tried as one of the command's own options, and then as one of `compile`.
#include "driver/command.h"

#include "driver/compiler.h"
#include "driver/gcc_flags.h"
#include "ml/policy.h"
#include "support/fatal.h"
#include "support/file.h"
#include "support/lines.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// ---- @file

enum { MOST_RESPONSE_FILES = 100 };

typedef struct {
    Arena *arena;
    StringVec words, files;
    bool is_after_dashes;
} Expansion;

// Takes one word off the text, in place. As with gcc, quotes and backslashes protect blanks.
static char *take_response_word(char **text, const char *path) {
    char *next = *text, quote = 0;
    while (isspace((unsigned char)*next)) next++;
    if (!*next) return NULL;
    char *word = next, *end = next;
    for (; *next && (quote || !isspace((unsigned char)*next)); next++) {
        if (*next == '\\' && next[1])
            *end++ = *++next;
        else if (quote ? *next == quote : *next == '"' || *next == '\'')
            quote = (char)(quote ? 0 : *next);
        else
            *end++ = *next;
    }
    if (quote) usage_error("a quote in '%s' is never closed", path);
    *text = next + (*next != 0);
    *end = 0;
    return word;
}

static void expand_word(Expansion *expansion, const char *word) {
    expansion->is_after_dashes |= strcmp(word, "--") == 0;
    if (word[0] != '@' || expansion->is_after_dashes) {
        vec_push(expansion->arena, &expansion->words, word);
        return;
    }
    vec_push(expansion->arena, &expansion->files, word + 1);
    if (expansion->files.count > MOST_RESPONSE_FILES)
        usage_error("more than %d @files; does '%s' name itself?", MOST_RESPONSE_FILES, word + 1);
    char *text = read_text(expansion->arena, word + 1);
    for (const char *inner; (inner = take_response_word(&text, word + 1));) expand_word(expansion, inner);
}

// ---- Help

void exit_after_flush(int status) {
    if (fflush(stdout) != 0 || ferror(stdout)) fatal("cannot write to standard output: %s", strerror(errno));
    exit(status);
}

static uint32_t count_options(const Command *command) {
    uint32_t count = 0;
    while (command->options && command->options[count].name) count++;
    return count;
}

static void print_command_help(const Command *command) {
    printf("Usage: minicc %s %s\n\n%c%s.\n\nExample:\n  %s\n", command->name, command->usage,
           toupper((unsigned char)command->summary[0]), command->summary + 1, command->example);
    for (uint32_t i = 0; i < count_options(command); i++) {
        const CommandOption *option = &command->options[i];
        if (!i) puts("\nOptions:");
        print_option_help(option->name, option->argument, option->help, stdout);
    }
    if (command->print_notes) command->print_notes(stdout);
    if (command->compiles && command != &compile_command) puts("\nIt also takes the options of 'minicc compile'.");
}

// Returns whether the word asked for something that is now printed.
static bool answer(const CommandLine *line, const char *word, const char *next) {
    const Command *command = line->command;
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
        print_command_help(command);
    else if (strcmp(word, "--version") == 0)
        puts("minicc " MINICC_VERSION "\nIt takes the options and the extensions of the Free Software Foundation's C "
             "compiler, and is no part of it.");
    else
        return command == &compile_command && answer_question(&line->options, word, next);
    return true;
}

// ---- Options

// Returns how many words the option took, or 0 if it is not one of the command's own.
static uint32_t apply_own_option(CommandLine *line, const char *const *words, uint32_t count) {
    bool is_short = words[0][0] == '-' && words[0][1] && words[0][1] != '-'; // as in -j2
    size_t length = is_short ? 2 : strcspn(words[0], "=");
    for (uint32_t i = 0; i < count_options(line->command); i++) {
        const CommandOption *option = &line->command->options[i];
        if (strlen(option->name) != length || strncmp(option->name, words[0], length) != 0) continue;
        const char *joined = words[0][length] ? words[0] + length + !is_short : NULL;
        if (joined && !option->argument) usage_error("%s takes no argument", option->name);
        bool takes_next = option->argument && !joined;
        if (takes_next && count < 2) usage_error("%s needs an argument: %s", option->name, option->argument);
        vec_push(line->arena, &line->values[i], takes_next ? words[1] : joined ? joined : "");
        return 1 + takes_next;
    }
    return 0;
}

static bool is_operand(const char *word) { return word[0] != '-' || !word[1]; }

static bool is_for_every_command(const char *word) {
    return is_operand(word) || strncmp(word, "-o", strlen("-o")) == 0 || strncmp(word, "--seed", strlen("--seed")) == 0;
}

static _Noreturn void reject_option(const CommandLine *line, const char *word) {
    Suggestion suggestion = {.typed = arena_string(line->arena, word, strcspn(word, "="))};
    for (uint32_t i = 0; i < count_options(line->command); i++) suggest(&suggestion, line->command->options[i].name);
    if (line->command->compiles) suggest_options(&suggestion);
    suggest(&suggestion, "--help");
    suggest(&suggestion, "--version");
    if (suggestion.best) usage_error("unknown option '%s'%s", word, did_you_mean(&suggestion));
    usage_error("unknown option '%s'; see 'minicc %s --help'", word, line->command->name);
}

static void expand_manifest(CommandLine *line, const char *path) {
    if (line->program)
        usage_error("'minicc %s' takes one manifest, and has %s and %s", line->command->name, line->program->path,
                    path);
    Program program = load_program(line->arena, path);
    line->program = arena_copy(line->arena, &program, sizeof program);
    for_each(source, program.sources) {
        vec_push(line->arena, &line->operands, *source);
        vec_push(line->arena, &line->options.inputs, (Input){*source, LANGUAGE_BY_EXTENSION});
    }
    for (uint32_t i = 0, taken = 0; i < program.flags.count; i += taken) {
        if (is_operand(program.flags.items[i])) vec_push(line->arena, &line->operands, program.flags.items[i]);
        taken = apply_argument(&line->options, program.flags.items + i, program.flags.count - i);
        if (!taken) usage_error("%s: unknown option '%s'", path, program.flags.items[i]);
    }
}

static uint32_t apply_word(CommandLine *line, const char *const *words, uint32_t count) {
    if (answer(line, words[0], count > 1 ? words[1] : NULL)) exit_after_flush(EXIT_SUCCESS);
    if (is_operand(words[0]) && line->command->expands_manifest && !line->options.language && is_manifest(words[0])) {
        expand_manifest(line, words[0]);
        return 1;
    }
    if (is_operand(words[0])) vec_push(line->arena, &line->operands, words[0]);
    uint32_t taken = apply_own_option(line, words, count);
    if (!taken && (line->command->compiles || is_for_every_command(words[0])))
        taken = apply_argument(&line->options, words, count);
    if (!taken) reject_option(line, words[0]);
    return taken;
}

CommandLine parse_command_line(Arena *arena, const Command *command, const char *const *words, uint32_t count) {
    Expansion expansion = {.arena = arena};
    for (uint32_t i = 0; i < count; i++) expand_word(&expansion, words[i]);
    words = expansion.words.items;
    count = expansion.words.count;

    CommandLine line = {
        .command = command, .arena = arena, .options = default_options(arena), .words = expansion.words};
    line.response_files = expansion.files;
    line.values = arena_array(arena, StringVec, count_options(command));
    uint32_t next = 0;
    while (next < count && strcmp(words[next], "--") != 0) next += apply_word(&line, words + next, count - next);
    finish_options(&line.options);
    if (next < count && !command->takes_arguments) usage_error("'minicc %s' takes nothing after --", command->name);
    while (++next < count) vec_push(arena, &line.after_dashes, words[next]);
    return line;
}

StringVec option_values(const CommandLine *line, const char *name) {
    for (uint32_t i = 0; i < count_options(line->command); i++)
        if (strcmp(line->command->options[i].name, name) == 0) return line->values[i];
    internal_error("'%s' has no option %s", line->command->name, name);
}

const char *option_value(const CommandLine *line, const char *name) {
    StringVec values = option_values(line, name);
    return values.count ? vec_last(values) : NULL;
}

uint64_t option_number(const CommandLine *line, const char *name, uint64_t otherwise, uint64_t least, uint64_t most) {
    const char *text = option_value(line, name);
    return text ? whole_number(name, text, least, most) : otherwise;
}

// ---- Files

static void check_readable(const char *path) {
    struct stat status;
    if (strcmp(path, "-") == 0) return;
    if (access(path, R_OK) != 0) fatal("cannot read '%s': %s", path, strerror(errno));
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) fatal("cannot read '%s': it is a folder", path);
}

static StringVec files_to_be_read(const CommandLine *line) {
    const CompileOptions *options = &line->options;
    DeciderOptions request = decider_options(options);
    StringVec paths = named_model_files(&request, line->arena);
    StringVec lists[] = {line->operands, line->response_files, options->frontend.forced_includes,
                         options->frontend.macro_files};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for_each(path, lists[i]) vec_push(line->arena, &paths, *path);
    const Program *program = line->program;
    if (program) vec_push(line->arena, &paths, program->path);
    if (program && program->input) vec_push(line->arena, &paths, program->input);
    if (program && program->expected) vec_push(line->arena, &paths, program->expected);
    if (options->replay) vec_push(line->arena, &paths, options->replay);
    if (options->cost_model) vec_push(line->arena, &paths, options->cost_model);
    if (options->uses_profile && options->profile_path) vec_push(line->arena, &paths, options->profile_path);
    return paths;
}

void check_files(const CommandLine *line) {
    const CompileOptions *options = &line->options;
    const char *outputs[] = {options->output, options->log, options->reward, options->dependencies.file};
    bool makes_code =
        (line->command == &compile_command || line->command == &run_command) && options->stage >= STAGE_ASSEMBLY;
    if (options->reward && !makes_code)
        usage_error("--reward prices machine code, so it goes with 'minicc run', and with 'minicc compile' from -S on");
    bool only_links = line->command == &compile_command && options->stage == STAGE_LINKED && options->inputs.count;
    if (!line->operands.count && !only_links)
        usage_error("no input files; see 'minicc %s --help'", line->command->name);
    for_each(path, line->operands) check_readable(*path);
    StringVec inputs = files_to_be_read(line);
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        for_each(path, inputs) refuse_overwriting(outputs[i], *path);
    refuse_shared_outputs(outputs, COUNT_OF(outputs));
}
