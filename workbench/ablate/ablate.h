// `minicc ablate`, part by part: which variants there are (ablate_variants.c), building and counting one of them
// (ablate_build.c), measuring all on one program, which gives rows of CSV (ablate_rows.c), what the rows add up to
// (ablate_report.c), and showing that (ablate_tables.c, ablate_page.c).
#pragma once

#include "ml/statistics.h"
#include "support/csv.h"
#include "workbench/measure/campaign.h"

// ---- Variants

// The first two variants are always these. The control is the base again, and shows the noise.
#define BASE_VARIANT "hand"
#define CONTROL_VARIANT "control"
enum { BASE, CONTROL };

// One way to compile, as a change to the base, which is `--policy all=hand` and then the command line's options.
typedef struct {
    const char *label;
    StringVec flags;          // more options of `compile`
    const char *policy;       // as for --policy, after the `=`; or null
    const DecisionKind *kind; // the one that gets the policy; null for all
    bool is_oracle;
    const char *hidden; // features or sets, with commas, that the policy sees as zero; or null
    uint32_t seeds;     // how many times it is built, each time with the next --seed
    const char *idle;   // why it, or a part of it, cannot act on any program; or null
    bool is_idle;       // all of it, so it is not built
} Variant;

// What --measures names. Code bytes are always measured.
typedef enum { TAKE_TIME = 1, TAKE_COMPILE = 2, TAKE_CYCLES = 4, TAKE_DETAILS = 8 } Taking;

typedef struct {
    Vec(Variant) variants;
    uint32_t rounds;
    uint32_t takes;   // a set of Taking
    const char *base; // for the report
} Setup;

// What the command line asks for. A variant that the compiler would refuse is refused now, before any measuring.
Setup read_setup(const CommandLine *line);
// The options of `compile` for a variant, as they are before --held-out.
CompileOptions options_for_variant(const CompileOptions *base, const Variant *variant, StringVec sources);

// ---- Building and counting

// What does not depend on the clock.
// X(column, heading, whether it is a percentage and not compared as a ratio, meaning). From FIRST_DETAIL on, each
// measure is about one kind of decision.
#define BUILD_MEASURES(X)                                                                                  \
    X(cycles, "est. cycles", false, "by the cost model, from a counted run of the machine code")           \
    X(bytes, "code bytes", false, "machine code and jump tables")                                          \
    X(missed, "missed", true, "executed branches that go against the prediction")                          \
    X(switch_missed, "switch missed", true, "executed switches that do not take the arm called likeliest") \
    X(hot_found, "hot found", true,                                                                        \
      "runs of the tenth of blocks called hottest, over those of the true tenth; higher is better")        \
    X(spill_cycles, "spill cycles", false, "estimated cycles spent on spills and moves")                   \
    X(allocator_work, "allocator work", false, "steps that the register allocator took")                   \
    X(schedule_gap, "schedule gap", true, "cost of small regions' schedules above the best there are")

typedef enum {
#define X(column, ...) MEASURE_##column,
    BUILD_MEASURES(X)
#undef X
        MEASURE_COUNT
} Measure;

enum { FIRST_DETAIL = MEASURE_missed };

typedef struct {
    const char *column, *heading, *meaning;
    bool is_percent;
} MeasureInfo;

extern const MeasureInfo measure_info[MEASURE_COUNT];

// One variant of one program, with one seed. It lives in shared memory, where the compiler, which runs in a child
// process, leaves its results. Once there is a fault, the functions below do nothing.
typedef struct {
    const Campaign *campaign;
    const Program *program;
    const Variant *variant;
    CompileOptions options;
    AnswerTable forced;       // by an oracle, or by a model from which features are hidden
    const char *executable;   // a temporary file
    const char *fault;        // or null
    double trained;           // 1 if one of its models has seen this code base, 0 if none has, and NaN if one may have
    double compile_seconds;   // of the last compile_build
    uint64_t asked, answered; // decisions of the varied kind, and those that the variant's policy took
    uint64_t output_hash;     // of the counted run
    double measures[MEASURE_COUNT]; // NaN until they are taken
} Build;

// Whether the best answers of that kind alone can be found out, and forced.
bool has_oracle(const DecisionKind *kind);
// Chooses the build's models and forced answers. `profile` is the path of the program's, which only an oracle needs.
void prepare_build(Build *build, uint32_t seed, const char *profile);
// Makes the executable, against the clock.
void compile_build(Build *build);
// Takes the measures that need no run of this build: its bytes and decisions, and with a profile, the details.
void survey_build(Build *build, const char *profile);
// Runs it with counters, and takes the other measures.
void count_build(Build *build);

// ---- Rows

void write_ablation_header(FILE *out);
// A Job, whose context is the Setup.
void ablate_program(const Campaign *campaign, const Program *program, FILE *out, void *context);

// ---- Reports, made from the rows of CSV, so that those of several shards can be reported together

// A program that is this much slower is counted as a loss, whatever its margin.
#define NOTABLE_LOSS_PERCENT 2

// A variant on one program, or over several. A ratio to the base is kept as its logarithm; what was not measured is
// NaN.
typedef struct Outcome {
    const char *program, *group; // null over several programs
    const char *variant;
    bool is_base;
    const char *fault, *idle, *same_as; // empty if there is none; over several, see sum_up_variant
    uint32_t count;                     // of programs; and of those, how many are as the names say
    uint32_t trained, maybe_trained, failed, cannot_act, same_code, faster, slower, notable_losses;
    uint32_t rounds, seeds;
    Pooled time, compile, measures[MEASURE_COUNT];
    double least[FIRST_DETAIL], most[FIRST_DETAIL]; // over the seeds
    double median;                                  // of the chief measure, over programs
    const struct Outcome *worst;                    // the program on which that measure is highest; or null
    const char *verdict;
} Outcome;

typedef Vec(Outcome) OutcomeVec;

// Each variant's outcome over some of the programs.
typedef struct {
    const char *group; // null for all
    OutcomeVec outcomes;
} Summary;

enum { RUN_TIME = -1, COMPILE_TIME = -2 };

// One of those two, or a Measure.
Pooled measure_of(const Outcome *outcome, int measure);

typedef struct {
    const char *base; // the options that every variant starts from
    OutcomeVec by_program;
    Vec(Summary) summaries;  // the last is of all programs
    int chief_measure;       // RUN_TIME if it was measured, or else cycles, or else bytes
    double rank_correlation; // of estimated cycles with run time, over all rows; or NaN
} Ablation;

// If any variants are to be `compared`, it has only those and the control, and the first of them is its base.
Ablation read_ablation(Arena *arena, StringVec paths, StringVec compared);

// Rows of cells, the headings first. A column with nothing in it is left out, and so is such a row.
typedef struct {
    const char *title;
    Vec(StringVec) rows;
    IndexVec is_text; // by column: it holds words, which go on the left
} ReportTable;

typedef enum { TABLE_DETAILS, TABLE_SEEDS, TABLE_MAIN, TABLE_TYPE_COUNT } TableType;

// Without a summary, it has a row for each program and variant.
ReportTable tabulate(const Ablation *ablation, const Summary *summary, TableType type, Arena *arena);
// What the tables mean, a line at a time. The first names the base.
StringVec ablation_legend(const Ablation *ablation, Arena *arena);
// `shows_each` adds the rows of each program, and `is_brief` leaves out all but the main tables.
void print_ablation(const Ablation *ablation, bool shows_each, bool is_brief, FILE *out);
void write_ablation_page(const Ablation *ablation, FILE *out);
