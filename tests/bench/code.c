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

// The builds before FIRST_UNTIMED are timed.
typedef enum {
    GCC,
    CONTROL,
    CLANG,
    MINICC,
    MINICC_PROFILED,
    GCC_SMALL,
    CLANG_SMALL,
    MINICC_SMALL,
    BUILD_COUNT
} BuildIndex;
enum { FIRST_UNTIMED = GCC_SMALL };

// Like against like: every timed build of a contest gets the same flags, and is made by the same commands.
typedef struct {
    const char *name, *flags;
    bool is_whole;        // one command compiles and links; else each file is compiled by itself
    bool gcc_has_profile; // made on the input that is timed, as minicc's is
    unsigned rivals;      // one bit for each build besides gcc, the control and minicc
} Contest;

static const Contest contests[] = {
    {"separate", "-O2",
     .rivals = 1 << CLANG | 1 << MINICC_PROFILED | 1 << GCC_SMALL | 1 << CLANG_SMALL | 1 << MINICC_SMALL},
    {"whole", "-O2,-flto", .is_whole = true},
    {"best", "-O3,-flto,-march=native", .is_whole = true, .gcc_has_profile = true, .rivals = 1 << MINICC_PROFILED},
    {"numeric", "-O3,-march=x86-64-v3,-ffast-math", .rivals = 1 << CLANG},
};

// Null stands for minicc, and for the contest's flags.
static const Toolchain toolchains[BUILD_COUNT] = {
    [GCC] = {"gcc", NULL},        [CONTROL] = {"gcc", NULL},        [CLANG] = {"clang", NULL},
    [GCC_SMALL] = {"gcc", "-Os"}, [CLANG_SMALL] = {"clang", "-Oz"}, [MINICC_SMALL] = {NULL, "-Os"},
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
    {{"run", "profile"}, RUN_TIME, MINICC_PROFILED, GCC},
    {{"run", "clang"}, RUN_TIME, CLANG, GCC},
    {{"run", "control"}, RUN_TIME, CONTROL, GCC},
    {{"instrs", "minicc"}, INSTRUCTIONS, MINICC, GCC},
    {{"compile", "faster"}, COMPILE_TIME, GCC, MINICC},
    {{"bytes", "minicc"}, CODE_BYTES, MINICC, GCC},
    {{"bytes", "profile"}, CODE_BYTES, MINICC_PROFILED, GCC},
    {{"bytes", "-Os"}, CODE_BYTES, MINICC_SMALL, GCC_SMALL},
    {{"bytes", "clangOz"}, CODE_BYTES, CLANG_SMALL, GCC_SMALL},
};

enum { COLUMN_COUNT = COUNT_OF(columns), NAME_WIDTH = 14, CELL_WIDTH = 8 };

// The samples were written for minicc and the corpus was not, so each has its own means.
typedef enum { CORPUS, SAMPLES, GROUP_COUNT } Group;

typedef struct {
    Mean means[COLUMN_COUNT];
    double worst_ratio, worst_noise;
    const char *worst_program;
} Summary;

typedef struct {
    Bench *bench;
    const Contest *contest;
    const char *versions[BUILD_COUNT]; // null for a build that takes no part
    Summary summaries[GROUP_COUNT];
} Report;

static const char *const group_names[GROUP_COUNT] = {[CORPUS] = "corpus", [SAMPLES] = "samples"};

static Group group_of(const Program *program) { return strcmp(file_extension(program->path), ".c") ? CORPUS : SAMPLES; }

static Toolchain toolchain_of(const Report *report, BuildIndex index) {
    Toolchain toolchain = toolchains[index];
    return (Toolchain){toolchain.command, toolchain.flags ? toolchain.flags : report->contest->flags};
}

static bool has_profile(const Report *report, BuildIndex index) {
    return index == MINICC_PROFILED || (index == GCC && report->contest->gcc_has_profile);
}

static const char *build_name(const Report *report, BuildIndex index) {
    const char *name = index == CONTROL ? "control" : toolchain_name(report->bench, toolchain_of(report, index));
    return arena_format(&report->bench->arena, "%s%s", name, has_profile(report, index) ? " -fprofile-use" : "");
}

// Some programs of the corpus rely on what C leaves undefined, and a peer's boldest flags can break them. That is no
// failure of ours, but it leaves nothing to compare with.
static void report_fault(const Report *report, const Program *program, BuildIndex index, const char *fault) {
    if (toolchains[index].command)
        printf("Left out: %s, %s: %s\n", program->name, build_name(report, index), fault);
    else
        report_failure(report->bench, program->name, build_name(report, index), fault);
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

static BuildCost build_with(const Report *report, Toolchain toolchain, const Program *program, const char *executable) {
    return (report->contest->is_whole ? build_whole_program : build_program)(report->bench, toolchain, program,
                                                                             executable);
}

// The cost is that of the second build.
static BuildCost build_with_profile(const Report *report, Toolchain toolchain, const Program *program,
                                    const char *executable) {
    Arena *arena = &report->bench->arena;
    char *cache = realpath(report->bench->cache, NULL);
    const char *profile = arena_format(arena, "%s/%s.profile", cache, file_name(executable)), *flags = toolchain.flags;
    free(cache);
    remove(profile);
    toolchain.flags = arena_format(arena, "%s,-fprofile-generate=%s", flags, profile);
    const char *fault = build_with(report, toolchain, program, executable).fault;
    if (!fault) fault = run_program(arena, program, executable, RUN_SECONDS).fault;
    if (fault) return (BuildCost){NAN, NAN, NAN, fault};
    toolchain.flags = arena_format(arena, "%s,-fprofile-use=%s", flags, profile);
    return build_with(report, toolchain, program, executable);
}

static Build make_build(const Report *report, const Program *program, BuildIndex index, uint64_t hash) {
    Bench *bench = report->bench;
    Toolchain toolchain = toolchain_of(report, index);
    Build build = {NULL, {NAN, NAN, NAN, NAN}};
    if (!report->versions[index]) return build;
    const char *variant = toolchains[index].flags ? toolchain.flags : index == MINICC_PROFILED ? "-profile" : "";
    build.executable = arena_format(&bench->arena, "%s/%s-%s-%s%s", bench->cache, program->name, report->contest->name,
                                    toolchain.command ? toolchain.command : "minicc", variant);
    if (toolchain.command) {
        hash = mix_text(mix_text(hash, report->versions[index]), toolchain.flags);
        build.executable = arena_format(&bench->arena, "%s-%016" PRIx64, build.executable, hash);
        if (load_record(bench, &build)) return build;
    }
    BuildCost cost =
        (has_profile(report, index) ? build_with_profile : build_with)(report, toolchain, program, build.executable);
    build.measures[COMPILE_TIME] = cost.seconds;
    build.measures[CODE_BYTES] = cost.code_bytes;
    if (cost.fault) report_fault(report, program, index, cost.fault);
    if (cost.fault) build.executable = NULL;
    if (build.executable && toolchain.command) save_record(bench, &build);
    return build;
}

// ---- Running

static void disqualify(const Report *report, const Program *program, Build *builds, BuildIndex index,
                       const char *fault) {
    report_fault(report, program, index, fault);
    builds[index] = (Build){NULL, {NAN, NAN, NAN, NAN}};
}

static void time_program(const Report *report, const Program *program, Build *builds) {
    Bench *bench = report->bench;
    TimedBuild timed[FIRST_UNTIMED] = {0};
    for (uint32_t i = 0; i < FIRST_UNTIMED; i++) timed[i].executable = builds[i].executable;
    time_builds(&bench->arena, program, timed, FIRST_UNTIMED, bench->rounds, RUN_SECONDS);
    for (uint32_t i = 0; i < FIRST_UNTIMED; i++) {
        if (timed[i].fault) disqualify(report, program, builds, i, timed[i].fault);
        for (uint32_t round = 0; builds[i].executable && round < bench->rounds; round++)
            builds[i].measures[RUN_TIME] = fmin(builds[i].measures[RUN_TIME], timed[i].seconds[round]);
    }
    if (!builds[MINICC_SMALL].executable) return;
    const char *fault = run_program(&bench->arena, program, builds[MINICC_SMALL].executable, RUN_SECONDS).fault;
    if (fault) disqualify(report, program, builds, MINICC_SMALL, fault);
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
    return report->versions[columns[column].over] &&
           (columns[column].measure != INSTRUCTIONS || report->bench->counts_instructions);
}

static void find_versions(Report *report) {
    unsigned builds = 1 << GCC | 1 << CONTROL | 1 << MINICC | report->contest->rivals;
    for (BuildIndex i = 0; i < BUILD_COUNT; i++)
        if (builds >> i & 1) report->versions[i] = toolchain_version(report->bench, toolchains[i]);
    if (!report->versions[GCC] || !report->versions[MINICC]) fatal("the benchmark needs gcc and minicc");
}

static void print_headings(const Report *report) {
    printf("%s; %s.\n", report->versions[GCC], report->versions[CLANG] ? report->versions[CLANG] : "no clang");
    printf("Ratios to %s%s. Least CPU time of %u runs.\n\n", build_name(report, GCC),
           report->versions[GCC_SMALL] ? ", or to gcc -Os for -Os and -Oz" : "", report->bench->rounds);
    for (int line = 0; line < 2; line++) {
        printf("%-*s %*s", NAME_WIDTH, line ? "program" : "", CELL_WIDTH, line ? "ms" : "gcc");
        for (size_t i = 0; i < COLUMN_COUNT; i++)
            if (is_shown(report, i)) printf(" %*s", CELL_WIDTH, columns[i].heading[line]);
        putchar('\n');
    }
    fputs("program,codebase,group,build,run_seconds,instructions,compile_seconds,code_bytes\n", report->bench->csv.out);
}

static void write_csv_rows(const Report *report, const Program *program, const Build *builds) {
    CsvWriter *csv = &report->bench->csv;
    for (BuildIndex i = 0; i < BUILD_COUNT; i++) {
        if (!report->versions[i]) continue;
        csv_put_text(csv, program->name);
        csv_put_text(csv, program->codebase);
        csv_put_text(csv, group_names[group_of(program)]);
        csv_put_text(csv, build_name(report, i));
        for (Measure measure = 0; measure < MEASURE_COUNT; measure++) csv_put_number(csv, builds[i].measures[measure]);
        csv_end_row(csv);
    }
}

static void print_row(Report *report, const Program *program, const Build *builds) {
    Summary *summary = &report->summaries[group_of(program)];
    double reference = builds[GCC].measures[RUN_TIME], ratio = builds[MINICC].measures[RUN_TIME] / reference;
    printf("%-*s", NAME_WIDTH, program->name);
    print_cell(CELL_WIDTH, 0, 1000 * reference);
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        Measure measure = columns[i].measure;
        double value = builds[columns[i].over].measures[measure] / builds[columns[i].under].measures[measure];
        mean_add(&summary->means[i], value);
        if (is_shown(report, i)) print_cell(CELL_WIDTH, measure == COMPILE_TIME ? 1 : 2, value);
    }
    putchar('\n');
    fflush(stdout);
    summary->worst_noise = fmax(summary->worst_noise, fabs(builds[CONTROL].measures[RUN_TIME] / reference - 1));
    if (ratio > summary->worst_ratio) summary->worst_ratio = ratio, summary->worst_program = program->name;
}

static void print_summary(const Report *report, Group group) {
    const Summary *summary = &report->summaries[group];
    if (!summary->worst_program) return;
    printf("\n%-*s %*s", NAME_WIDTH, group_names[group], CELL_WIDTH, "mean");
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        if (is_shown(report, i))
            print_cell(CELL_WIDTH, columns[i].measure == COMPILE_TIME ? 1 : 3, mean_value(summary->means[i]));
    printf("\nminicc's worst run time is %.2f, on %s. The control is off by at most %.1f%%.\n", summary->worst_ratio,
           summary->worst_program, 100 * summary->worst_noise);
}

static const Contest *find_contest(const char *name) {
    for (size_t i = 0; i < COUNT_OF(contests); i++)
        if (!strcmp(name, contests[i].name)) return &contests[i];
    usage_error("there is no contest '%s'; docs/benchmarks.md lists them", name);
}

static void fill_cache(const Report *report, ProgramVec programs) {
    for_each(program, programs) {
        uint64_t hash = hash_program(report->bench, program);
        for (BuildIndex i = 0; i < BUILD_COUNT; i++)
            if (toolchains[i].command && i != CONTROL) make_build(report, program, i, hash);
    }
}

void bench_code(Bench *bench) {
    Report report = {bench, .contest = find_contest(bench->contest)};
    make_folder(bench->cache);
    ProgramVec programs = load_programs(bench);
    find_versions(&report);
    if (!bench->rounds) {
        fill_cache(&report, programs);
        return;
    }
    print_headings(&report);
    for_each(program, programs) {
        Build builds[BUILD_COUNT];
        uint64_t hash = hash_program(bench, program);
        for (BuildIndex i = 0; i < BUILD_COUNT; i++)
            builds[i] = i == CONTROL ? builds[GCC] : make_build(&report, program, i, hash);
        time_program(&report, program, builds);
        if (bench->counts_instructions) count_program(bench, program, builds);
        print_row(&report, program, builds);
        write_csv_rows(&report, program, builds);
    }
    for (Group group = 0; group < GROUP_COUNT; group++) print_summary(&report, group);
}
