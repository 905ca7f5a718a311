// The benchmark program, which `make bench` and the `make bench-...` targets call.
// It runs minicc as a user would, as a separate process, so start-up and file access count too.
#include "tests/bench/bench.h"

#include "support/fatal.h"
#include "support/file.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_ROUNDS = 1000 };

static const char usage[] = "bench [--minicc PATH] [--flag=FLAG]... [--rounds N] [--count] [--cache FOLDER] "
                            "[--contest NAME] [--csv FILE] code|compile|growth|frames [PROGRAM or SHAPE]...";

ProgramVec load_programs(Bench *bench) {
    ProgramVec programs = {0};
    for_each(path, bench->operands) {
        Program program = load_program(&bench->arena, *path);
        if (!find_missing_file(&program)) vec_push(&bench->arena, &programs, program);
    }
    uint32_t missing = bench->operands.count - programs.count;
    if (missing) printf("Left out %u programs whose sources are missing; `make corpus` fetches them.\n", missing);
    if (!programs.count) fatal("there is no program to measure");
    return programs;
}

void report_failure(Bench *bench, const char *subject, const char *build, const char *fault) {
    printf("FAILED: %s, %s: %s\n", subject, build, fault);
    bench->failure_count++;
}

void mean_add(Mean *mean, double value) {
    if (!isfinite(value) || value <= 0) return;
    mean->log_sum += log(value);
    mean->count++;
}

double mean_value(Mean mean) { return mean.count ? exp(mean.log_sum / mean.count) : NAN; }

void print_cell(int width, int decimals, double value) {
    if (isfinite(value))
        printf(" %*.*f", width, decimals, value);
    else
        printf(" %*s", width, "-");
}

// Returns the path of the CSV file.
static const char *read_options(Bench *bench, int argc, char **argv) {
    static const struct option options[] = {
        {"minicc", required_argument, NULL, 'm'}, {"flag", required_argument, NULL, 'f'},
        {"rounds", required_argument, NULL, 'r'}, {"count", no_argument, NULL, 'i'},
        {"cache", required_argument, NULL, 'c'},  {"contest", required_argument, NULL, 't'},
        {"csv", required_argument, NULL, 'o'},    {0}};
    const char *csv = "/dev/null";
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        switch (option) {
        case 'm': bench->minicc = optarg; break;
        case 'f': vec_push(&bench->arena, &bench->minicc_flags, optarg); break;
        case 'r': bench->rounds = (uint32_t)strtoul(optarg, NULL, 10); break;
        case 'i': bench->counts_instructions = true; break;
        case 'c': bench->cache = optarg; break;
        case 't': bench->contest = optarg; break;
        case 'o': csv = optarg; break;
        default: usage_error("%s", usage);
        }
    }
    if (optind == argc) usage_error("%s", usage);
    uint32_t least = strcmp(argv[optind], "code") != 0;
    if (bench->rounds < least || bench->rounds > MOST_ROUNDS)
        usage_error("--rounds is from %u to %d", least, MOST_ROUNDS);
    for (int i = optind + 1; i < argc; i++) vec_push(&bench->arena, &bench->operands, argv[i]);
    return csv;
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(Bench *bench);
    } benchmarks[] = {
        {"code", bench_code}, {"compile", bench_compile}, {"growth", bench_growth}, {"frames", bench_frames}};
    static Bench bench = {.minicc = "build/minicc", .cache = "build/bench-cache", .contest = "separate", .rounds = 5};
    const char *csv_path = read_options(&bench, argc, argv);
    for (size_t i = 0; i < COUNT_OF(benchmarks); i++) {
        if (strcmp(argv[optind], benchmarks[i].name) != 0) continue;
        Output csv = output_open(csv_path);
        bench.csv.out = csv.stream;
        benchmarks[i].run(&bench);
        output_commit(&csv);
        if (bench.rounds) printf("\nEvery measurement is in %s.\n", csv_path);
        if (bench.failure_count) fatal("%u builds failed, and are missing from the means", bench.failure_count);
        return EXIT_SUCCESS;
    }
    usage_error("%s", usage);
}
