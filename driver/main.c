// The entry point: picks the command. Without a command word minicc compiles, so that CC=minicc works.
#include "driver/command.h"
#include "driver/compiler.h"
#include "ml/agent.h"
#include "support/fatal.h"
#include "support/process.h"

#include <stdlib.h>
#include <unistd.h>

#ifdef WITH_WORKBENCH
#include "workbench/commands.h"
#else
#define WORKBENCH_COMMANDS
#endif

static const Command *const commands[] = {&compile_command, &run_command, &opt_command, WORKBENCH_COMMANDS};

static void print_help(FILE *out) {
    fputs("minicc: a C compiler for x86-64 Linux whose heuristics are small trained models.\n\n"
          "Usage: minicc COMMAND [options] ...\n"
          "       minicc [options] FILE...       the same as 'minicc compile'\n\n"
          "Commands:\n",
          out);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(out, "  %-10s%s\n  %-10s$ %s\n", commands[i]->name, commands[i]->summary, "", commands[i]->example);
    fputs("\n'minicc COMMAND --help' lists a command's options, and 'minicc --version' prints the version.\n", out);
}

// Null if the word is an option or a file.
static const Command *find_command(const char *word) {
    Suggestion suggestion = {.typed = word};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(word, commands[i]->name) == 0) return commands[i];
        suggest(&suggestion, commands[i]->name);
    }
    if (*word == '-' || *word == '@' || strpbrk(word, "./") || access(word, F_OK) == 0) return NULL;
    usage_error("'%s' is neither a command nor a file%s", word,
                suggestion.best ? did_you_mean(&suggestion) : "; see 'minicc --help'");
}

static bool asks_for_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

int main(int argc, char **argv) {
    static Arena arena;
    const char **words = (const char **)argv + 1;
    uint32_t count = argc > 1 ? (uint32_t)argc - 1 : 0;
    if (!count) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    if (asks_for_help(words[0])) {
        if (count == 1 || !find_command(words[1])) {
            print_help(stdout);
            exit_after_flush(EXIT_SUCCESS);
        }
        words[0] = words[1];
        words[1] = "--help";
    }
    const Command *command = find_command(words[0]);
    uint32_t skipped = command != NULL;
    CommandLine line =
        parse_command_line(&arena, command ? command : &compile_command, words + skipped, count - skipped);
    if (!line.command->delegates_builds) start_agents(&line.options);
    use_deep_stack(true);
    int status = line.command->run(&line);
    if (status == EXIT_SUCCESS) finish_agents();
    exit_after_flush(status);
}
