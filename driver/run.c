// `minicc run`: compile, then become the program. Its input, signals and exit status are then simply its own.
// The executable is opened and deleted first, so nothing is left behind however it ends.
// With --interpret there is no executable, and the program runs in this process.
#include "driver/command.h"
#include "driver/interpret.h"
#include "ml/agent.h"
#include "support/fatal.h"
#include "support/jobs.h"
#include "support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static StringVec program_arguments(const CommandLine *line) {
    StringVec arguments = {0};
    vec_push(line->arena, &arguments, with_extension(line->arena, line->operands.items[0], ""));
    StringVec given = line->program && !line->after_dashes.count ? line->program->arguments : line->after_dashes;
    for_each(word, given) vec_push(line->arena, &arguments, *word);
    return arguments;
}

// Gives this process the input and the folder that the manifest names, if there is one.
static void prepare_to_run(const Program *program) {
    if (!program) return;
    if (program->input && !freopen(program->input, "r", stdin))
        fatal("cannot read '%s': %s", program->input, strerror(errno));
    if (chdir(program->folder) != 0) fatal("cannot enter '%s': %s", program->folder, strerror(errno));
}

// The number of executed instructions; with `by_operation`, a row for each operation too, the commonest first.
static void print_instruction_counts(const RunResult *result, bool by_operation) {
    fprintf(stderr, "executed %" PRIu64 " IR instructions\n", result->instructions);
    RunResult rest = *result;
    while (by_operation && rest.instructions) {
        Op most = 0;
        for (Op op = 0; op < OP_COUNT; op++)
            if (rest.by_op[op] > rest.by_op[most]) most = op;
        fprintf(stderr, "%14" PRIu64 " %5.1f%%  %s\n", rest.by_op[most],
                100 * (double)rest.by_op[most] / (double)result->instructions, op_info[most].name);
        rest.instructions -= rest.by_op[most];
        rest.by_op[most] = 0;
    }
}

static int run_interpreted(const CommandLine *line) {
    if (line->options.reward) usage_error("--reward prices machine code, and --interpret makes none");
    Interpretation request = {.arguments = program_arguments(line),
                              .instruction_limit = option_number(line, "--limit", 0, 1, UINT64_MAX)};
    Compiler *compiler = compiler_new(&line->options);
    bool is_loaded = load_for_interpreter(compiler, &request);
    compiler_finish(compiler, is_loaded);
    if (!is_loaded) return EXIT_ERROR;
    finish_agents();
    prepare_to_run(line->program);
    pid_t original = getpid();
    RunResult result = interpret_program(&request);
    fflush(NULL);
    if (result.failure) fatal("%s", result.failure);
    // A child that the program forked ends here too, and prints no count.
    if (getpid() == original) print_instruction_counts(&result, option_value(line, "--histogram"));
    exit(result.exit_status); // the program may have closed its output, and that is no error
}

static int run(CommandLine *line) {
    const CompileOptions *options = &line->options;
    if (options->stage != STAGE_LINKED || options->output || options->link >= LINK_SHARED || options->is_dry_run)
        usage_error("'minicc run' keeps no file; use 'minicc compile' to write one");
    check_files(line);
    settle_level(&line->options);
    if (option_value(line, "--interpret")) return run_interpreted(line);
    if (option_value(line, "--histogram") || option_value(line, "--limit"))
        usage_error("--histogram and --limit go with --interpret");
    const char *executable = temporary_file("");
    set_thread_count(0);
    Compiler *compiler = compiler_new(options);
    bool is_built = build_executable(compiler, executable);
    compiler_finish(compiler, is_built);
    if (!is_built) return EXIT_ERROR;
    finish_agents();

    StringVec arguments = program_arguments(line);
    vec_push(line->arena, &arguments, NULL);
    int descriptor = open(executable, O_RDONLY | O_CLOEXEC);
    remove_temporary(executable);
    prepare_to_run(line->program);
    fflush(stdout);
    signal(SIGXFSZ, SIG_DFL);
    use_deep_stack(false);
    fexecve(descriptor, (char *const *)arguments.items, environ);
    fatal("cannot run the program from the temporary folder: %s", strerror(errno));
}

static const CommandOption run_options[] = {
    {"--interpret", NULL, "run the IR in place of machine code, and count the instructions executed"},
    {"--histogram", NULL, "with --interpret: count each operation too"},
    {"--limit", "N", "with --interpret: fail after N instructions"},
    {0},
};

const Command run_command = {
    .name = "run",
    .usage = "[options] FILE... [-- ARGUMENTS]",
    .summary = "compile a program and run it",
    .example = "minicc run sort.c -- 1000",
    .options = run_options,
    .compiles = true,
    .expands_manifest = true,
    .takes_arguments = true,
    .run = run,
};
