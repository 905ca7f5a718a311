// Every run is checked, timed ones too: a fast wrong answer must never look like a win.
#include "workbench/measure/program.h"

#include "support/fatal.h"
#include "support/file.h"
#include "support/name.h"
#include "support/random.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/personality.h>
#include <sys/stat.h>
#include <unistd.h>

static const unsigned long QUERY_PERSONALITY = 0xffffffff;

// Carriage returns do not count, so that an expected output may be saved with either kind of line end.
static uint64_t hash_output(const char *path) {
    Arena arena = {0};
    FileText file = try_read_file(&arena, path);
    size_t length = 0;
    for (size_t i = 0; i < file.length; i++)
        if (file.text[i] != '\r') file.text[length++] = file.text[i];
    uint64_t hash = file.text ? hash_bytes(file.text, length) : 0;
    arena_release(&arena);
    return hash;
}

// The same for every user, since a locale, a time zone or the mere length of the variables can steer a program. Only
// the way to its libraries is passed on. The manifest's own variables come first, and so win.
static const char *const *environment_of(const Program *program, Arena *arena) {
    static const char *const fixed[] = {"LC_ALL=C", "TZ=UTC0", "PATH=/usr/local/bin:/usr/bin:/bin"};
    const char *libraries = getenv("LD_LIBRARY_PATH");
    StringVec variables = {0};
    for_each(variable, program->environment) vec_push(arena, &variables, *variable);
    for (size_t i = 0; i < COUNT_OF(fixed); i++) vec_push(arena, &variables, fixed[i]);
    if (libraries) vec_push(arena, &variables, arena_format(arena, "LD_LIBRARY_PATH=%s", libraries));
    vec_push(arena, &variables, NULL);
    return variables.items;
}

ProgramRun run_program(Arena *arena, const Program *program, const char *executable, double time_limit) {
    char *absolute = realpath(executable, NULL);
    StringVec arguments = {0};
    vec_push(arena, &arguments, program->name);
    for_each(argument, program->arguments) vec_push(arena, &arguments, *argument);
    vec_push(arena, &arguments, NULL);

    const char *output = temporary_file(".out");
    Process process = {.arguments = arguments.items,
                       .executable = absolute ? absolute : executable,
                       .environment = environment_of(program, arena),
                       .input = program->input ? program->input : "/dev/null",
                       .output = output,
                       .errors = "/dev/null",
                       .folder = program->folder,
                       .time_limit = time_limit};
    ProgramRun run = {.process = run_process(&process)};
    run.output_hash = hash_output(output);
    if (!process_succeeded(&run.process))
        run.fault = describe_ending(&run.process, arena);
    else if (program->expected && run.output_hash != hash_output(program->expected))
        run.fault = arena_format(arena, "printed something other than %s", program->expected);
    remove_temporary(output);
    free(absolute);
    return run;
}

// A program that hashes addresses takes the same branches each time only if they are not randomized.
ProgramRun run_repeatably(Arena *arena, const Program *program, const char *executable, double time_limit) {
    unsigned long usual = (unsigned long)personality(QUERY_PERSONALITY);
    personality(usual | ADDR_NO_RANDOMIZE);
    ProgramRun run = run_program(arena, program, executable, time_limit);
    personality(usual);
    return run;
}

// ---- Timing

void take_turns(const Program *program, uint32_t count, uint32_t rounds,
                void (*take_turn)(uint32_t rival, uint32_t round, void *context), void *context) {
    cpu_set_t all_cores, this_core;
    CPU_ZERO(&this_core);
    CPU_SET(MAX(sched_getcpu(), 0), &this_core);
    bool is_pinned =
        !sched_getaffinity(0, sizeof all_cores, &all_cores) && !sched_setaffinity(0, sizeof this_core, &this_core);

    Arena scratch = {0};
    Random random = {mix_text(0, program->name)};
    uint32_t *order = arena_array(&scratch, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) order[i] = i;
    for (uint32_t round = 0; round < rounds; round++) {
        if (round % 2 == 0) random_shuffle(&random, order, count);
        for (uint32_t turn = 0; turn < count; turn++)
            take_turn(order[round % 2 ? count - 1 - turn : turn], round, context);
    }
    arena_release(&scratch);
    if (is_pinned) sched_setaffinity(0, sizeof all_cores, &all_cores);
}

// Where a file's pages lie in memory decides which of them meet in a cache, for as long as the file lasts. With a new
// copy for each run that luck is drawn again, and so shows in the spread of the rounds.
static const char *fresh_copy(const char *executable) {
    Arena scratch = {0};
    FileText file = read_file(&scratch, executable);
    Output copy = output_open(temporary_file(""));
    fwrite(file.text, 1, file.length, copy.stream);
    const char *path = copy.path;
    output_commit(&copy);
    chmod(path, S_IRWXU);
    arena_release(&scratch);
    return path;
}

typedef struct {
    Arena *arena;
    const Program *program;
    TimedBuild *builds;
    uint64_t *outputs; // by build: the hash of what its first run printed
    double time_limit;
} Timing;

static void time_build(uint32_t index, uint32_t round, void *context) {
    const Timing *timing = context;
    TimedBuild *build = &timing->builds[index];
    if (!build->executable || build->fault) return;
    uint32_t which = round % (build->alternates.count + 1);
    const char *copy = fresh_copy(which ? build->alternates.items[which - 1] : build->executable);
    ProgramRun run = run_program(timing->arena, timing->program, copy, timing->time_limit);
    remove_temporary(copy);
    if (!round) timing->outputs[index] = run.output_hash;
    if (!run.fault && run.output_hash != timing->outputs[index])
        run.fault = "printed something other than it did the first time";
    build->fault = run.fault;
    build->seconds[round] = run.process.cpu_seconds;
}

void time_builds(Arena *arena, const Program *program, TimedBuild *builds, uint32_t build_count, uint32_t rounds,
                 double time_limit) {
    Timing timing = {arena, program, builds, arena_array(arena, uint64_t, build_count), time_limit};
    for (uint32_t i = 0; i < build_count; i++) builds[i].seconds = arena_array(arena, double, rounds);
    take_turns(program, build_count, rounds, time_build, &timing);
    const uint64_t *first = NULL;
    for (uint32_t i = 0; i < build_count; i++) {
        if (!builds[i].executable || builds[i].fault) continue;
        if (!first) first = &timing.outputs[i];
        if (timing.outputs[i] != *first) builds[i].fault = OTHER_OUTPUT;
    }
}
