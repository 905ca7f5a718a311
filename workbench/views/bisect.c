// `minicc bisect`: which decision, and which pass, turns a good build into a bad one?
//
// Under --decision-limit N the first N decisions follow their policy and the rest their hand rules; under
// --pass-limit N only the first N passes run. Either way, builds N - 1 and N are the same up to step N. So where the
// one is good and the other bad, that step is to blame, or at least brings out the fault. Each build is a process of
// its own, because the fault may be a crash of the compiler.
#include "driver/command.h"
#include "driver/watch.h"
#include "support/fatal.h"
#include "support/process.h"
#include "workbench/commands.h"

#include <inttypes.h>
#include <stdlib.h>

enum { DEFAULT_SECONDS = 60, GALLOP = 4 };
static const char PLACEHOLDER[] = "{}";

typedef struct {
    Arena *arena;
    StringVec build, test;         // command lines
    const char *messages, *output; // of the last build, and of the last test
    double seconds;
    bool has_own_test;
    const char *input, *folder; // of the test; a manifest may name them, and else the latter is null
    FileText expected;          // without a test of the user's: what the program prints at -O0
    int expected_status;
} Bisection;

static ProcessResult run_words(const Bisection *bisection, StringVec words, Process process) {
    vec_push(bisection->arena, &words, NULL);
    process.arguments = words.items;
    process.time_limit = bisection->seconds;
    ProcessResult result = run_process(&process);
    if (result.start_error) fatal("cannot run '%s': %s", words.items[0], strerror(result.start_error));
    return result;
}

static bool builds(const Bisection *bisection, const char *option) {
    StringVec words = bisection->build;
    if (option) vec_push(bisection->arena, &words, option);
    if (option && !strcmp(option, "-O0"))
        vec_push(bisection->arena, &words, "-fno-lto"); // a stored unit has its own level
    ProcessResult result = run_words(
        bisection, words, (Process){.input = "/dev/null", .output = "/dev/null", .errors = bisection->messages});
    return process_succeeded(&result);
}

static ProcessResult run_test(const Bisection *bisection) {
    return run_words(bisection, bisection->test,
                     (Process){.input = bisection->input,
                               .output = bisection->output,
                               .errors = "/dev/null",
                               .folder = bisection->folder});
}

static bool is_good(const Bisection *bisection, const char *option) {
    if (!builds(bisection, option)) return false;
    ProcessResult result = run_test(bisection);
    if (bisection->has_own_test) return process_succeeded(&result);
    Arena scratch = {0};
    FileText output = try_read_file(&scratch, bisection->output);
    bool is_same = output.text && output.length == bisection->expected.length &&
                   memcmp(output.text, bisection->expected.text, output.length) == 0;
    arena_release(&scratch);
    return is_same && !result.signal && result.exit_status == bisection->expected_status;
}

// Errors in the source show here, once. Without a test, this build is also the standard for the others.
static void try_unoptimized(Bisection *bisection) {
    if (!builds(bisection, "-O0")) {
        fputs(read_file(bisection->arena, bisection->messages).text, stderr);
        fatal("the build fails even at -O0");
    }
    if (bisection->has_own_test) return;
    ProcessResult result = run_test(bisection);
    if (result.signal) fatal("even at -O0 the program %s", describe_ending(&result, bisection->arena));
    bisection->expected = read_file(bisection->arena, bisection->output);
    bisection->expected_status = result.exit_status;
    if (!is_good(bisection, "-O0")) fatal("two runs of the program at -O0 differ; give a test after --");
}

static bool is_good_within(const Bisection *bisection, const char *step, uint64_t limit) {
    return is_good(bisection, arena_format(bisection->arena, "--%s-limit=%" PRIu64, step, limit));
}

// `step` is "decision" or "pass". Returns whether one is to blame.
static bool find_first_bad(const Bisection *bisection, const char *step) {
    if (!is_good_within(bisection, step, 0)) {
        printf("no %s is to blame: the build is bad with --%s-limit 0 too\n", step, step);
        return false;
    }
    uint64_t good = 0, bad = 1;
    for (; bad <= UINT32_MAX && is_good_within(bisection, step, bad); bad *= GALLOP) good = bad;
    while (bad <= UINT32_MAX && bad - good > 1) {
        uint64_t middle = (good + bad) / 2;
        *(is_good_within(bisection, step, middle) ? &good : &bad) = middle;
    }
    if (bad > UINT32_MAX || is_good_within(bisection, step, bad))
        fatal("the test does not always give the same answer");
    const char *note = strstr(read_file(bisection->arena, bisection->messages).text,
                              arena_format(bisection->arena, LIMIT_NOTE "%s ", step));
    if (note) printf("%.*s\n", (int)strcspn(note + strlen(LIMIT_NOTE), "\n"), note + strlen(LIMIT_NOTE));
    printf("%sgood with --%s-limit %" PRIu64 ", bad with --%s-limit %" PRIu64 "\n", note ? "    " : "", step, good,
           step, bad);
    fflush(stdout);
    return true;
}

static StringVec build_command(const CommandLine *line, const char *product) {
    StringVec words = {0};
    const char *const start[] = {"/proc/self/exe", "compile", "-o", product};
    for (size_t i = 0; i < COUNT_OF(start); i++) vec_push(line->arena, &words, start[i]);
    for (uint32_t i = 0; i < line->words.count && strcmp(line->words.items[i], "--") != 0; i++) {
        const char *word = line->words.items[i];
        if (strncmp(word, "--timeout", strlen("--timeout")) != 0)
            vec_push(line->arena, &words, word);
        else if (!strchr(word, '='))
            i++;
    }
    return words;
}

static StringVec test_command(const CommandLine *line, const char *product) {
    StringVec words = {0};
    bool names_product = false;
    for_each(word, line->after_dashes) {
        bool is_product = strcmp(*word, PLACEHOLDER) == 0;
        vec_push(line->arena, &words, is_product ? product : *word);
        names_product |= is_product;
    }
    if (!words.count && line->options.stage == STAGE_LINKED)
        vec_push(line->arena, &words, product);
    else if (!names_product)
        usage_error("the test after -- needs the word %s, which stands for what was built", PLACEHOLDER);
    return words;
}

// Without a test of the user's, the program runs as its manifest says.
static void follow_manifest(Bisection *bisection, const Program *program) {
    const char **product = bisection->test.items;
    if (**product != '/')
        *product = arena_format(bisection->arena, "%s/%s", current_folder(bisection->arena, (StringVec){0}), *product);
    for_each(argument, program->arguments) vec_push(bisection->arena, &bisection->test, *argument);
    if (program->input) bisection->input = program->input;
    bisection->folder = program->folder;
}

static int bisect(CommandLine *line) {
    const CompileOptions *options = &line->options;
    if (options->output || options->log || options->views.first_skipped_pass || options->views.first_decision_by_hand)
        usage_error("'minicc bisect' keeps no file and sets the limits itself");
    for_each(path, line->operands)
        if (strcmp(*path, "-") == 0) usage_error("'minicc bisect' reads its inputs many times, so they must be files");
    check_files(line);
    const char *product = temporary_file("");
    Bisection bisection = {.arena = line->arena,
                           .build = build_command(line, product),
                           .test = test_command(line, product),
                           .messages = temporary_file(""),
                           .output = temporary_file(""),
                           .seconds = (double)option_number(line, "--timeout", DEFAULT_SECONDS, 1, INT32_MAX),
                           .has_own_test = line->after_dashes.count,
                           .input = "/dev/null"};
    if (line->program && !bisection.has_own_test) follow_manifest(&bisection, line->program);
    try_unoptimized(&bisection);
    if (is_good(&bisection, NULL)) fatal("the build is good, so there is no fault to find");
    bool is_found = find_first_bad(&bisection, "decision");
    is_found |= find_first_bad(&bisection, "pass");
    if (!is_found) fatal("the fault is in the test, in the back end or in a step that cannot be skipped");
    return EXIT_SUCCESS;
}

static void print_notes(FILE *out) {
    fputs("\nA build is good if TEST exits with 0; in it, the word {} stands for what was built.\n"
          "Without a TEST, the program must print and return what it does at -O0.\n",
          out);
}

static const CommandOption bisect_options[] = {
    {"--timeout", "SECONDS", "a build or a test that takes longer is bad; the default is 60"},
    {0},
};

const Command bisect_command = {
    .name = "bisect",
    .usage = "[options] FILE... [-- TEST...]",
    .summary = "find the decision and the pass that make a build go wrong",
    .example = "minicc bisect -O2 prog.c -- ./check.sh {}",
    .options = bisect_options,
    .compiles = true,
    .expands_manifest = true,
    .takes_arguments = true,
    .delegates_builds = true,
    .print_notes = print_notes,
    .run = bisect,
};
