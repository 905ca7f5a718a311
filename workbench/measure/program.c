// Every run is checked, timed ones too: a fast wrong answer must never look like a win.
#include "workbench/measure/program.h"

#include "support/fatal.h"
#include "support/file.h"
#include "support/name.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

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

ProgramRun run_program(Arena *arena, const Program *program, const char *executable, double time_limit) {
    char *absolute = realpath(executable, NULL);
    StringVec arguments = {0};
    vec_push(arena, &arguments, absolute ? absolute : executable);
    for_each(argument, program->arguments) vec_push(arena, &arguments, *argument);
    vec_push(arena, &arguments, NULL);

    const char *output = temporary_file(".out");
    Process process = {.arguments = arguments.items,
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

void time_builds(Arena *arena, const Program *program, TimedBuild *builds, uint32_t build_count, uint32_t rounds,
                 double time_limit) {
    cpu_set_t all_cores, this_core;
    CPU_ZERO(&this_core);
    CPU_SET(MAX(sched_getcpu(), 0), &this_core);
    bool is_pinned =
        !sched_getaffinity(0, sizeof all_cores, &all_cores) && !sched_setaffinity(0, sizeof this_core, &this_core);

    for (uint32_t i = 0; i < build_count; i++) builds[i].seconds = arena_array(arena, double, rounds);
    bool has_reference = false;
    uint64_t reference = 0;
    for (uint32_t round = 0; round < rounds; round++) {
        for (uint32_t turn = 0; turn < build_count; turn++) {
            TimedBuild *build = &builds[(round + turn) % build_count];
            if (!build->executable || build->fault) continue;
            ProgramRun run = run_program(arena, program, build->executable, time_limit);
            if (!run.fault && !has_reference) has_reference = true, reference = run.output_hash;
            if (!run.fault && run.output_hash != reference)
                run.fault = "printed something other than the first build did";
            build->fault = run.fault;
            build->seconds[round] = run.process.cpu_seconds;
        }
    }
    if (is_pinned) sched_setaffinity(0, sizeof all_cores, &all_cores);
}
