// `make bench-compile`: how fast is the compiler? Source to object at each level, and the first program, which
// is a small one, from source to executable. The compilers take turns, and the least CPU time of each counts.
#include "tests/bench/bench.h"

#include "support/file.h"

#include <math.h>

// Each is compared with gcc at its own level, and tcc with gcc -O0.
static const Toolchain toolchains[] = {
    {"gcc", "-O0"},   {"clang", "-O0"}, {"tcc", "-O0"}, {NULL, "-O0"},    {"gcc", "-O1"},
    {"clang", "-O1"}, {NULL, "-O1"},    {"gcc", "-O2"}, {"clang", "-O2"}, {NULL, "-O2"},
};

enum { TOOLCHAIN_COUNT = COUNT_OF(toolchains), NAME_WIDTH = 14, CELL_WIDTH = 7, LINK_ROUNDS = 20 };

// A build that has had this much CPU time is long enough to be measured well, and is not repeated.
static const double enough_seconds = 0.5;

typedef struct {
    Bench *bench;
    bool is_installed[TOOLCHAIN_COUNT];
    Mean seconds[2][TOOLCHAIN_COUNT]; // for the programs of one file, and for those of a manifest
    BuildCost largest[TOOLCHAIN_COUNT];
    const char *largest_name;
} Report;

static uint32_t gcc_beside(uint32_t index) {
    while (!toolchains[index].command || strcmp(toolchains[index].command, "gcc") != 0) index--;
    return index;
}

static void print_cells(const char *name, int decimals, const double *values) {
    printf("%-*s", NAME_WIDTH, name);
    for (uint32_t i = 0; i < TOOLCHAIN_COUNT; i++) print_cell(CELL_WIDTH, decimals, values[i]);
    putchar('\n');
}

static void print_headings(Report *report) {
    printf("Milliseconds of CPU time from source to object.\n\n%*s", NAME_WIDTH, "");
    for (uint32_t i = 0; i < TOOLCHAIN_COUNT; i++) {
        report->is_installed[i] = toolchain_version(report->bench, toolchains[i]);
        printf(" %*s", CELL_WIDTH, toolchains[i].command ? toolchains[i].command : "minicc");
    }
    printf("\n%-*s", NAME_WIDTH, "program");
    for (uint32_t i = 0; i < TOOLCHAIN_COUNT; i++) printf(" %*s", CELL_WIDTH, toolchains[i].flags);
    putchar('\n');
    fputs("program,goal,build,seconds,megabytes\n", report->bench->csv.out);
}

static void write_csv_row(Bench *bench, const Program *program, const char *goal, uint32_t index, BuildCost cost) {
    csv_put_text(&bench->csv, program->name);
    csv_put_text(&bench->csv, goal);
    csv_put_text(&bench->csv, toolchain_name(bench, toolchains[index]));
    csv_put_number(&bench->csv, cost.seconds);
    csv_put_number(&bench->csv, cost.megabytes);
    csv_end_row(&bench->csv);
}

static void measure_objects(const Report *report, const Program *program, BuildCost *best) {
    Bench *bench = report->bench;
    double spent[TOOLCHAIN_COUNT] = {0};
    for (uint32_t i = 0; i < TOOLCHAIN_COUNT; i++) best[i] = (BuildCost){NAN, NAN, NAN, NULL};
    for (uint32_t round = 0; round < bench->rounds; round++) {
        for (uint32_t i = 0; i < TOOLCHAIN_COUNT; i++) {
            if (!report->is_installed[i] || best[i].fault || spent[i] > enough_seconds) continue;
            BuildCost cost = build_program(bench, toolchains[i], program, NULL);
            if (cost.fault && !toolchains[i].command)
                report_failure(bench, program->name, toolchain_name(bench, toolchains[i]), cost.fault);
            if (cost.fault || !(best[i].seconds < cost.seconds)) best[i] = cost;
            spent[i] += cost.seconds;
        }
    }
}

static void report_program(Report *report, const Program *program) {
    BuildCost costs[TOOLCHAIN_COUNT];
    double milliseconds[TOOLCHAIN_COUNT];
    measure_objects(report, program, costs);
    bool has_manifest = strcmp(file_extension(program->path), ".c") != 0;
    for (uint32_t i = 0; i < TOOLCHAIN_COUNT; i++) {
        milliseconds[i] = 1000 * costs[i].seconds;
        mean_add(&report->seconds[has_manifest][i], costs[gcc_beside(i)].seconds / costs[i].seconds);
        write_csv_row(report->bench, program, "object", i, costs[i]);
    }
    print_cells(program->name, 1, milliseconds);
    if (report->largest_name && !(costs[0].megabytes > report->largest[0].megabytes)) return;
    memcpy(report->largest, costs, sizeof costs);
    report->largest_name = program->name;
}

static void report_executable(const Report *report, const Program *program) {
    const char *executable = temporary_file(""), *words[] = {program->sources.items[0], "-o", executable};
    double milliseconds[TOOLCHAIN_COUNT];
    for (uint32_t i = 0; i < TOOLCHAIN_COUNT; i++) milliseconds[i] = NAN;
    for (uint32_t turn = 0; turn < LINK_ROUNDS * TOOLCHAIN_COUNT; turn++) {
        uint32_t i = turn % TOOLCHAIN_COUNT;
        ProcessResult result = run_compiler(report->bench, toolchains[i], NULL, (StringVec){words, COUNT_OF(words), 0});
        if (process_succeeded(&result)) milliseconds[i] = fmin(milliseconds[i], 1000 * result.cpu_seconds);
    }
    remove_temporary(executable);
    for (uint32_t i = 0; i < TOOLCHAIN_COUNT; i++)
        write_csv_row(report->bench, program, "executable", i, (BuildCost){milliseconds[i] / 1000, NAN, NAN, NULL});
    puts("\nMilliseconds from source to executable");
    print_cells(program->name, 1, milliseconds);
}

void bench_compile(Bench *bench) {
    ProgramVec programs = load_programs(bench);
    Report report = {.bench = bench};
    print_headings(&report);
    for_each(program, programs) report_program(&report, program);

    double values[TOOLCHAIN_COUNT];
    puts("\nTimes as fast as gcc at the same level (geometric means)");
    for (int has_manifest = 0; has_manifest < 2; has_manifest++) {
        for (uint32_t i = 0; i < TOOLCHAIN_COUNT; i++) values[i] = mean_value(report.seconds[has_manifest][i]);
        print_cells(has_manifest ? "corpus" : "samples", 1, values);
    }
    puts("\nPeak megabytes on the program where gcc needs most");
    for (uint32_t i = 0; i < TOOLCHAIN_COUNT; i++) values[i] = report.largest[i].megabytes;
    print_cells(report.largest_name, 0, values);
    report_executable(&report, &programs.items[0]);
}
