// The main function of a lab's tool that measures programs and writes a table.
#pragma once

#include "support/file.h"
#include "workbench/measure/campaign.h"

// The command line is that of `minicc collect`. The job writes the rows of one program; its context is an arena.
static inline int tabulate_programs(int argc, char **argv, const char *name, void (*write_header)(FILE *out),
                                    Job *job) {
    static const CommandOption options[] = {CAMPAIGN_OPTIONS, {0}};
    static Arena arena;
    Command command = {name,
                       "PROGRAM... [-o TABLE.csv]",
                       "measure programs, and write a table",
                       arena_format(&arena, "./%s samples/sort.c", name),
                       options,
                       .compiles = true};
    CommandLine line = parse_command_line(&arena, &command, (const char **)argv + 1, argc - 1);
    const char *path = line.options.output ? line.options.output : "-";
    Campaign campaign = plan_campaign(&line, (StringVec){&path, 1, 1});
    Output output = output_open(path);
    write_header(output.stream);
    fputc('\n', output.stream);
    run_campaign(&campaign, job, &arena, output.stream);
    output_commit(&output);
    return 0;
}
