// `minicc ablate` in three parts: which variants to build, measuring one of them, and reporting on all.
#pragma once

#include "support/csv.h"
#include "workbench/measure/campaign.h"

// The first two variants are always these. The control is the base again, and shows the noise.
#define BASE_VARIANT "hand"
#define CONTROL_VARIANT "control"

// One way to compile, as a change to the base, which is `--policy all=hand` and then the command line's options.
typedef struct {
    const char *label;
    const char *setting;      // as for --policy; or null
    const DecisionKind *kind; // the one that is varied; null for all
    bool is_oracle;
    const char *hidden; // features or sets, with commas, that the policy sees as zero; or null
} Variant;

// X(column, heading, whether it is a percentage and not compared as a ratio, meaning). From FIRST_DETAIL on, each
// measure is about one kind of decision.
#define BUILD_MEASURES(X)                                                                                             \
    X(cycles, "est. cycles", false, "each block's exact count times its price; blind to a wrong guess in the layout") \
    X(bytes, "code bytes", false, "machine code and jump tables")                                                     \
    X(compile_seconds, "compile time", false, "CPU time, measured once")                                              \
    X(missed, "missed", true, "executed branches that go against the prediction")                                     \
    X(switch_missed, "switch missed", true, "executed switches that do not take the arm called likeliest")            \
    X(hot_found, "hot found", true,                                                                                   \
      "runs of the tenth of blocks called hottest, over those of the true tenth; higher is better")                   \
    X(spill_cycles, "spill cycles", false, "estimated cycles spent on spills and moves")                              \
    X(allocator_work, "allocator work", false, "steps that the register allocator took")                              \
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

typedef struct {
    const char *executable; // a temporary file
    const char *fault;      // null if it was built, and ran well with counters
    bool is_trained;        // one of its models has seen this code base
    double measures[MEASURE_COUNT];
} VariantBuild;

// Whether the best answers of that kind alone can be found out, and forced.
bool has_oracle(const DecisionKind *kind);
// `profile` is the path of the program's.
VariantBuild build_variant(const Campaign *campaign, const Program *program, const Variant *variant,
                           const char *profile);

// ---- Reports, made from the rows of CSV, so that those of several shards can be reported together

// A variant on one program, or over all of them.
typedef struct {
    const char *program, *variant, *fault;
    uint32_t trained, failed, faster, slower, same_code, count; // programs
    double time, margin;            // the log of run time over the base's, and its 95% margin; NaN if not timed
    double measures[MEASURE_COUNT]; // the log of each over the base's; or a percentage
    bool is_noise;
} Outcome;

typedef Vec(Outcome) OutcomeVec;

typedef struct {
    const char *base; // the options that every variant starts from
    OutcomeVec by_program, overall;
    double rank_correlation; // of estimated cycles with run time, over all rows; or NaN
} Ablation;

Ablation read_ablation(Arena *arena, StringVec paths);

// Rows of cells, the headings first. A column with nothing in it is left out.
typedef struct {
    const char *title;
    Vec(StringVec) rows;
    IndexVec is_text; // by column: it holds words, which go on the left
} ReportTable;

// One table has the details, and one the rest.
ReportTable tabulate(const Ablation *ablation, bool is_overall, bool is_details, Arena *arena);
// What the tables mean, a line at a time.
StringVec ablation_legend(const Ablation *ablation, Arena *arena);
void print_ablation(const Ablation *ablation, FILE *out);
void write_ablation_page(const Ablation *ablation, FILE *out);
