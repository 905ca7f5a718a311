// `make bench`: how good is the code?
//
// The builds of one program run in turns on one core, every output is checked, and the least CPU time of
// each counts. gcc's build takes part twice, and the ratio between its two times is the noise.
// The peers' builds are cached under a hash of all that went into them, since they take most of the time.
#include "tests/bench/bench.h"

#include "support/fatal.h"
#include "support/file.h"
#include "support/name.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { RUN_SECONDS = 60, COUNT_SECONDS = 3600 };

// A fixed quarter of the code bases, of the corpus and of the samples. Nobody tunes the optimizer on these.
static const char *const held_out[] = {"decnumber", "flex",     "libiberty",   "ocamlyacc", "re2c",      "xxhash",
                                       "capstone",  "dlmalloc", "highlighter", "lzfse",     "oniguruma", "spencer",
                                       "vterm",     "zfec",     "bignum",      "dynamic",   "matrix",    "reversi"};

// The builds before FIRST_UNTIMED are timed.
typedef enum { GCC, CONTROL, CLANG, MINICC, GCC_SMALL, CLANG_SMALL, MINICC_SMALL, BUILD_COUNT } BuildIndex;
enum { FIRST_UNTIMED = GCC_SMALL };

static const Toolchain toolchains[BUILD_COUNT] = {
    [GCC] = {"gcc", "-O2"},         [CONTROL] = {"gcc", "-O2"},   [CLANG] = {"clang", "-O2"},
    [MINICC] = {NULL, "-O2"},       [GCC_SMALL] = {"gcc", "-Os"}, [CLANG_SMALL] = {"clang", "-Oz"},
    [MINICC_SMALL] = {NULL, "-Os"},
};

typedef enum { RUN_TIME, INSTRUCTIONS, COMPILE_TIME, CODE_BYTES, MEASURE_COUNT } Measure;

typedef struct {
    const char *executable;         // null if there is none
    double measures[MEASURE_COUNT]; // NaN if not measured
} Build;

// Each column is one measure of one build over the same measure of another.
static const struct {
    const char *heading[2];
    Measure measure;
    BuildIndex over, under;
} columns[] = {
    {{"run", "minicc"}, RUN_TIME, MINICC, GCC},
    {{"run", "clang"}, RUN_TIME, CLANG, GCC},
    {{"run", "control"}, RUN_TIME, CONTROL, GCC},
    {{"instrs", "minicc"}, INSTRUCTIONS, MINICC, GCC},
    {{"compile", "faster"}, COMPILE_TIME, GCC, MINICC},
    {{"bytes", "-O2"}, CODE_BYTES, MINICC, GCC},
    {{"bytes", "-Os"}, CODE_BYTES, MINICC_SMALL, GCC_SMALL},
    {{"bytes", "clangOz"}, CODE_BYTES, CLANG_SMALL, GCC_SMALL},
};

enum { COLUMN_COUNT = COUNT_OF(columns), NAME_WIDTH = 14, CELL_WIDTH = 8 };

typedef struct {
    Bench *bench;
    const char *versions[BUILD_COUNT];
    Mean means[2][COLUMN_COUNT]; // by whether the programs are held out
    double worst_ratio, worst_noise;
    const char *worst_program;
} Report;

static bool is_held_out(const Program *program) {
    for (size_t i = 0; i < COUNT_OF(held_out); i++)
        if (strcmp(program->codebase, held_out[i]) == 0) return true;
    return false;
}

// ---- Building

static const char *record_path(Bench *bench, const Build *build) {
    return arena_format(&bench->arena, "%s.txt", build->executable);
}

static void save_record(Bench *bench, const Build *build) {
    Output record = output_open(record_path(bench, build));
    for (Measure i = 0; i < MEASURE_COUNT; i++)
        fprintf(record.stream, "%.17g\n", i == RUN_TIME ? NAN : build->measures[i]);
    output_commit(&record);
}

static bool load_record(Bench *bench, Build *build) {
    char *text = try_read_file(&bench->arena, record_path(bench, build)).text;
    if (!text || access(build->executable, X_OK) != 0) return false;
    for (Measure i = 0; i < MEASURE_COUNT; i++) build->measures[i] = strtod(text, &text);
    return true;
}

static Build make_build(const Report *report, const Program *program, BuildIndex index, uint64_t hash) {
    Bench *bench = report->bench;
    Toolchain toolchain = toolchains[index];
    Build build = {NULL, {NAN, NAN, NAN, NAN}};
    if (!report->versions[index]) return build;
    if (toolchain.command) {
        build.executable = arena_format(&bench->arena, "%s/%s-%s%s-%016" PRIx64, bench->cache, program->name,
                                        toolchain.command, toolchain.level, mix_text(hash, report->versions[index]));
        if (load_record(bench, &build)) return build;
    } else {
        build.executable = arena_format(&bench->arena, "%s/%s-minicc%s", bench->cache, program->name, toolchain.level);
    }
    BuildCost cost = build_program(bench, toolchain, program, build.executable);
    build.measures[COMPILE_TIME] = cost.seconds;
    build.measures[CODE_BYTES] = cost.code_bytes;
    if (cost.fault) report_failure(bench, program->name, toolchain_name(bench, toolchain), cost.fault);
    if (cost.fault) build.executable = NULL;
    if (build.executable && toolchain.command) save_record(bench, &build);
    return build;
}

// ---- Running

static void disqualify(Bench *bench, const Program *program, Build *builds, BuildIndex index, const char *fault) {
    report_failure(bench, program->name, toolchain_name(bench, toolchains[index]), fault);
    builds[index] = (Build){NULL, {NAN, NAN, NAN, NAN}};
}

static void time_program(Bench *bench, const Program *program, Build *builds) {
    TimedBuild timed[FIRST_UNTIMED] = {0};
    for (uint32_t i = 0; i < FIRST_UNTIMED; i++) timed[i].executable = builds[i].executable;
    time_builds(&bench->arena, program, timed, FIRST_UNTIMED, bench->rounds, RUN_SECONDS);
    for (uint32_t i = 0; i < FIRST_UNTIMED; i++) {
        if (timed[i].fault) disqualify(bench, program, builds, i, timed[i].fault);
        for (uint32_t round = 0; builds[i].executable && round < bench->rounds; round++)
            builds[i].measures[RUN_TIME] = fmin(builds[i].measures[RUN_TIME], timed[i].seconds[round]);
    }
    if (!builds[MINICC_SMALL].executable) return;
    const char *fault = run_program(&bench->arena, program, builds[MINICC_SMALL].executable, RUN_SECONDS).fault;
    if (fault) disqualify(bench, program, builds, MINICC_SMALL, fault);
}

// The profile stays beside the executable, for callgrind_annotate.
static double count_instructions(Bench *bench, const Program *program, const char *executable) {
    Arena *arena = &bench->arena;
    char *absolute = realpath(executable, NULL);
    const char *profile = arena_format(arena, "%s.callgrind", absolute);
    Program wrapped = *program;
    wrapped.arguments = (StringVec){0};
    const char *words[] = {"valgrind", "--tool=callgrind", arena_format(arena, "--callgrind-out-file=%s", profile),
                           absolute};
    for (size_t i = 0; i < COUNT_OF(words); i++) vec_push(arena, &wrapped.arguments, words[i]);
    for_each(argument, program->arguments) vec_push(arena, &wrapped.arguments, *argument);
    const char *fault = run_program(arena, &wrapped, "/usr/bin/env", COUNT_SECONDS).fault;
    free(absolute);
    if (fault) report_failure(bench, program->name, "valgrind", fault);
    const char *summary = fault ? NULL : strstr(read_file(arena, profile).text, "\nsummary:");
    return summary ? strtod(strchr(summary, ':') + 1, NULL) : NAN;
}

static void count_program(Bench *bench, const Program *program, Build *builds) {
    static const BuildIndex counted[] = {GCC, MINICC};
    for (size_t i = 0; i < COUNT_OF(counted); i++) {
        Build *build = &builds[counted[i]];
        if (!build->executable || !isnan(build->measures[INSTRUCTIONS])) continue;
        build->measures[INSTRUCTIONS] = count_instructions(bench, program, build->executable);
        if (toolchains[counted[i]].command) save_record(bench, build);
    }
}

// ---- Reporting

static bool is_shown(const Report *report, size_t column) {
    return columns[column].measure != INSTRUCTIONS || report->bench->counts_instructions;
}

static void print_headings(Report *report) {
    for (BuildIndex i = 0; i < BUILD_COUNT; i++) report->versions[i] = toolchain_version(report->bench, toolchains[i]);
    if (!report->versions[GCC] || !report->versions[MINICC]) fatal("the benchmark needs gcc and minicc");
    printf("%s; %s.\n", report->versions[GCC], report->versions[CLANG] ? report->versions[CLANG] : "no clang");
    printf("Ratios to gcc -O2, or to gcc -Os for -Os and -Oz. Least CPU time of %u runs. * marks held-out code.\n\n",
           report->bench->rounds);
    for (int line = 0; line < 2; line++) {
        printf("%-*s %*s", NAME_WIDTH, line ? "program" : "", CELL_WIDTH, line ? "ms" : "gcc");
        for (size_t i = 0; i < COLUMN_COUNT; i++)
            if (is_shown(report, i)) printf(" %*s", CELL_WIDTH, columns[i].heading[line]);
        putchar('\n');
    }
    fputs("program,codebase,held_out,build,run_seconds,instructions,compile_seconds,code_bytes\n",
          report->bench->csv.out);
}

static void write_csv_rows(Bench *bench, const Program *program, const Build *builds) {
    for (BuildIndex i = 0; i < BUILD_COUNT; i++) {
        csv_put_text(&bench->csv, program->name);
        csv_put_text(&bench->csv, program->codebase);
        csv_put_number(&bench->csv, is_held_out(program));
        csv_put_text(&bench->csv, i == CONTROL ? "control" : toolchain_name(bench, toolchains[i]));
        for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
            csv_put_number(&bench->csv, builds[i].measures[measure]);
        csv_end_row(&bench->csv);
    }
}

static void print_row(Report *report, const Program *program, const Build *builds) {
    double reference = builds[GCC].measures[RUN_TIME], ratio = builds[MINICC].measures[RUN_TIME] / reference;
    printf("%-*s%c", NAME_WIDTH - 1, program->name, is_held_out(program) ? '*' : ' ');
    print_cell(CELL_WIDTH, 0, 1000 * reference);
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        Measure measure = columns[i].measure;
        double value = builds[columns[i].over].measures[measure] / builds[columns[i].under].measures[measure];
        mean_add(&report->means[is_held_out(program)][i], value);
        if (is_shown(report, i)) print_cell(CELL_WIDTH, measure == COMPILE_TIME ? 1 : 2, value);
    }
    putchar('\n');
    report->worst_noise = fmax(report->worst_noise, fabs(builds[CONTROL].measures[RUN_TIME] / reference - 1));
    if (ratio > report->worst_ratio) report->worst_ratio = ratio, report->worst_program = program->name;
}

static void print_means(const Report *report) {
    static const char *const labels[] = {"tuned on", "held out", "all"};
    puts("\nGeometric means");
    for (size_t row = 0; row < COUNT_OF(labels); row++) {
        printf("%-*s %*s", NAME_WIDTH, labels[row], CELL_WIDTH, "");
        for (size_t i = 0; i < COLUMN_COUNT; i++) {
            Mean tuned = report->means[false][i], held = report->means[true][i];
            Mean sets[] = {tuned, held, {tuned.log_sum + held.log_sum, tuned.count + held.count}};
            if (is_shown(report, i))
                print_cell(CELL_WIDTH, columns[i].measure == COMPILE_TIME ? 1 : 3, mean_value(sets[row]));
        }
        putchar('\n');
    }
    if (report->worst_program)
        printf("\nminicc's worst run time is %.2f, on %s. The control is off by at most %.1f%%.\n", report->worst_ratio,
               report->worst_program, 100 * report->worst_noise);
}

void bench_code(Bench *bench) {
    make_folder(bench->cache);
    ProgramVec programs = load_programs(bench);
    Report report = {.bench = bench};
    print_headings(&report);
    for_each(program, programs) {
        Build builds[BUILD_COUNT];
        uint64_t hash = hash_program(bench, program);
        for (BuildIndex i = 0; i < BUILD_COUNT; i++)
            builds[i] = i == CONTROL ? builds[GCC] : make_build(&report, program, i, hash);
        time_program(bench, program, builds);
        if (bench->counts_instructions) count_program(bench, program, builds);
        print_row(&report, program, builds);
        write_csv_rows(bench, program, builds);
    }
    print_means(&report);
}
