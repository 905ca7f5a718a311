// `minicc ablate`: what is each heuristic worth? It builds each program under several policies, changing one kind
// of decision at a time and then all together, checks every build's output, and compares each with the hand rules.
#include "workbench/ablate/ablate.h"
#include "workbench/commands.h"

#include "support/fatal.h"
#include "workbench/measure/kinds.h"

#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

static const CommandOption ablate_options[] = {
    {"--vary", "KIND,...", "the kinds to change, one at a time; all changes them together (default: each, and all)"},
    {"--policies", "POLICY,...", "as for --policy, and constant and oracle (default: model,random)"},
    {"--without-pass", "PASS,...", "also leave each of these out of the default pipeline; all takes each in turn"},
    {"--without-features", "KIND=A,...", "also hide each of these features, or sets of them, from the kind's model"},
    {"--with", "'OPTION...'", "also build with these options added; it may be given several times"},
    {"--held-out", "FOLDER",
     "for model and inverted, use the models of 'train --fold-models' that did not see the program"},
    {"--measures", "NAME,...", "some of time, compile, cycles, details and bytes (default: all); fewer are quicker"},
    {"--rounds", "N", "how often each variant is compiled and run against the clock (default: 3); 0 reads no clock"},
    {"--seeds", "N", "how many draws of random there are, counted from --seed (default: 3)"},
    {"--each", NULL, "show each program's rows, however many programs there are"},
    {"--brief", NULL, "show only the main tables, without the legend"},
    {"--csv", "FILE", "write a row for each program and variant"},
    {"--html", "FILE", "write the report as a page with plots"},
    {"--report", NULL, "measure nothing: the operands are such CSV files"},
    {"--compare", "VARIANT", "with --report, given several times: show only these variants, against the first"},
    CAMPAIGN_OPTIONS,
    {0},
};

// They are in the source tree that minicc was built in, or where `make install` puts them, or in the current folder.
static const char *find_samples(Arena *arena) {
    static const char *const places[] = {"../samples", "../share/minicc/samples"};
    char executable[PATH_MAX];
    for (size_t i = 0; i < COUNT_OF(places) && realpath("/proc/self/exe", executable); i++) {
        const char *folder =
            arena_format(arena, "%.*s%s", (int)(file_name(executable) - executable), executable, places[i]);
        if (access(folder, F_OK) == 0) return folder;
    }
    return "samples";
}

static void add_samples(CommandLine *line) {
    const char *folder = find_samples(line->arena);
    glob_t found;
    if (glob(arena_format(line->arena, "%s/*.out", folder), 0, NULL, &found) != 0)
        usage_error("found no samples beside minicc or in this folder; name the programs to measure");
    for (size_t i = 0; i < found.gl_pathc; i++)
        if (strcmp(file_name(found.gl_pathv[i]), "hello.out") != 0) // too short to time
            vec_push(line->arena, &line->operands, with_extension(line->arena, found.gl_pathv[i], ".c"));
    globfree(&found);
}

// Returns the path of the rows.
static const char *measure(CommandLine *line, StringVec outputs) {
    if (!line->operands.count) add_samples(line);
    Campaign campaign = plan_campaign(line, outputs);
    Setup setup = read_setup(line);
    campaign.shares_out_cores = setup.takes & (TAKE_TIME | TAKE_COMPILE);
    fprintf(stderr, "ablate: %u variants of each program\n", setup.variants.count);
    const char *path = temporary_file(".csv");
    Output rows = output_open(path);
    write_ablation_header(rows.stream);
    run_campaign(&campaign, ablate_program, &setup, rows.stream);
    output_commit(&rows);
    return path;
}

static StringVec read_compared(const CommandLine *line) {
    StringVec variants = option_values(line, "--compare");
    if (variants.count && !option_value(line, "--report")) usage_error("--compare needs --report");
    if (variants.count == 1) usage_error("give --compare once for the base, and once for each other variant");
    for (uint32_t i = 0; i < variants.count; i++)
        if (!strcmp(variants.items[i], CONTROL_VARIANT) || has_word((Words){variants.items, i}, variants.items[i]))
            usage_error("--compare has '%s' already", variants.items[i]);
    return variants;
}

static int run(CommandLine *line) {
    const char *paths[] = {option_value(line, "--csv"), option_value(line, "--html")};
    if (line->options.output) usage_error("'minicc ablate' writes files with --csv and --html, not -o");
    StringVec compared = read_compared(line);
    Output csv = open_if_named(paths[0]), page = open_if_named(paths[1]);
    StringVec tables = line->operands;
    if (option_value(line, "--report")) {
        if (csv.stream) usage_error("--report reads CSV files, and writes none");
        check_files(line);
        for_each(table, tables) refuse_overwriting(page.path, *table);
    } else {
        const char *rows = measure(line, (StringVec){paths, COUNT_OF(paths), COUNT_OF(paths)});
        tables = (StringVec){0};
        vec_push(line->arena, &tables, rows);
        if (csv.stream) fputs(read_file(line->arena, rows).text, csv.stream);
    }
    Ablation ablation = read_ablation(line->arena, tables, compared);
    if (page.stream) write_ablation_page(&ablation, page.stream);
    FILE *out = csv.stream == stdout || page.stream == stdout ? stderr : stdout;
    print_ablation(&ablation, option_value(line, "--each") != NULL, option_value(line, "--brief") != NULL, out);
    if (csv.stream) output_commit(&csv);
    if (page.stream) output_commit(&page);
    for_each(outcome, ablation.by_program)
        if (outcome->failed) return EXIT_ERROR;
    return EXIT_SUCCESS;
}

const Command ablate_command = {
    .name = "ablate",
    .usage = "[PROGRAM...]",
    .summary = "compare the models with the hand rules, by building and running programs",
    .example = "minicc ablate sort.c json.c --vary branch --html report.html",
    .options = ablate_options,
    .compiles = true,
    .print_notes = print_kinds,
    .run = run,
};
