// Sums up an ablation. Every figure is a ratio to the base on the same program, and the mean is geometric.
// A difference in run time counts as noise unless it is larger than both its own margin and the control's difference.
#include "workbench/ablate/ablate.h"

#include "ml/statistics.h"
#include "support/fatal.h"

#include <math.h>

const MeasureInfo measure_info[MEASURE_COUNT] = {
#define X(column, heading, is_percent, meaning) {#column, heading, meaning, is_percent},
    BUILD_MEASURES(X)
#undef X
};

enum { LEAST_RANKED = 3 };
// Keeps the ratio of two zeros at 1.
static const double TINY = 1e-9;

// ---- Reading

static double number_in(const CsvTable *table, const CsvRow *row, const char *name) {
    int column = csv_column(table, name);
    return csv_is_missing(row, column) ? NAN : csv_number(table, row, column);
}

static void judge_noise(Outcome *outcome, const Outcome *control) {
    outcome->is_noise = !isnan(outcome->time) &&
                        !(fabs(outcome->time) > fmax(outcome->margin, fabs(control->time)) && !isnan(outcome->margin));
}

static Outcome read_outcome(const CsvTable *table, const CsvRow *row, const CsvRow *base) {
    Outcome outcome = {.program = row->cells[csv_column(table, "program")],
                       .variant = row->cells[csv_column(table, "variant")],
                       .fault = row->cells[csv_column(table, "fault")],
                       .trained = number_in(table, row, "trained") > 0,
                       .same_code = number_in(table, row, "same_code") > 0,
                       .count = 1,
                       .time = log(number_in(table, row, "time_ratio"))};
    outcome.failed = !csv_is_missing(row, csv_column(table, "fault"));
    outcome.margin = log(number_in(table, row, "time_high")) - outcome.time;
    for (int i = 0; i < MEASURE_COUNT; i++) {
        double own = number_in(table, row, measure_info[i].column),
               by_hand = number_in(table, base, measure_info[i].column);
        outcome.measures[i] = measure_info[i].is_percent ? own : log((own + TINY) / (by_hand + TINY));
    }
    return outcome;
}

// Rows that are counted twice, or that start from other options, would make the means wrong.
static void check_row(Ablation *ablation, const CsvTable *table, const CsvRow *row, const Outcome *outcome) {
    const char *base = row->cells[csv_column(table, "base")];
    if (ablation->by_program.count && strcmp(ablation->base, base) != 0)
        fatal_at(table->path, row->line, "this row is for %s, but earlier ones are for %s", base, ablation->base);
    ablation->base = base;
    for_each(other, ablation->by_program)
        if (!strcmp(other->variant, outcome->variant) && !strcmp(other->program, outcome->program))
            fatal_at(table->path, row->line, "there is already a row for '%s' under '%s'", other->program,
                     other->variant);
}

static void read_outcomes(Arena *arena, const char *path, Ablation *ablation) {
    CsvTable table = csv_read(arena, path, "variant");
    int variant = csv_column(&table, "variant"), program = csv_column(&table, "program");
    const CsvRow *base = NULL;
    Outcome control = {.time = NAN};
    for_each(row, table.rows) {
        if (!strcmp(row->cells[variant], BASE_VARIANT)) base = row;
        if (!base || strcmp(base->cells[program], row->cells[program]) != 0)
            fatal_at(path, row->line, "the rows of a program must follow its row for the variant '%s'", BASE_VARIANT);
        Outcome outcome = read_outcome(&table, row, base);
        check_row(ablation, &table, row, &outcome);
        if (!strcmp(outcome.variant, CONTROL_VARIANT)) control = outcome;
        judge_noise(&outcome, &control);
        outcome.slower = outcome.time > 0 && !outcome.is_noise;
        outcome.faster = outcome.time < 0 && !outcome.is_noise;
        vec_push(arena, &ablation->by_program, outcome);
    }
}

// The programs' errors of measurement are independent, so their margins add as squares.
static Outcome sum_up_variant(OutcomeVec outcomes, const char *variant) {
    Outcome sum = {.variant = variant};
    double known[MEASURE_COUNT] = {0}; // a program without a switch has no figure for them
    for_each(each, outcomes) {
        if (strcmp(each->variant, variant) != 0) continue;
        sum.count++, sum.trained += each->trained, sum.failed += each->failed;
        sum.faster += each->faster, sum.slower += each->slower, sum.same_code += each->same_code;
        if (each->failed) continue;
        sum.time += each->time;
        sum.margin += each->margin * each->margin;
        for (int i = 0; i < MEASURE_COUNT; i++)
            if (!isnan(each->measures[i])) sum.measures[i] += each->measures[i], known[i]++;
    }
    double good = sum.count > sum.failed ? (double)(sum.count - sum.failed) : NAN;
    sum.time /= good;
    sum.margin = sqrt(sum.margin) / good;
    for (int i = 0; i < MEASURE_COUNT; i++) sum.measures[i] = known[i] > 0 ? sum.measures[i] / known[i] : NAN;
    return sum;
}

static double rank_estimates(OutcomeVec outcomes, Arena *arena) {
    double *times = arena_array(arena, double, outcomes.count), *cycles = arena_array(arena, double, outcomes.count);
    uint32_t count = 0;
    for_each(each, outcomes)
        if (!isnan(each->time) && fabs(each->measures[MEASURE_cycles]) > 0)
            times[count] = each->time, cycles[count++] = each->measures[MEASURE_cycles];
    return count < LEAST_RANKED ? NAN : rank_correlation(times, cycles, count);
}

Ablation read_ablation(Arena *arena, StringVec paths) {
    Ablation ablation = {.base = "all=hand"};
    for_each(path, paths) read_outcomes(arena, *path, &ablation);
    Outcome control = sum_up_variant(ablation.by_program, CONTROL_VARIANT);
    for_each(each, ablation.by_program) {
        bool is_new = true;
        for_each(known, ablation.overall) is_new &= strcmp(known->variant, each->variant) != 0;
        if (!is_new) continue;
        vec_push(arena, &ablation.overall, sum_up_variant(ablation.by_program, each->variant));
        judge_noise(&vec_last(ablation.overall), &control);
    }
    ablation.rank_correlation = rank_estimates(ablation.by_program, arena);
    return ablation;
}

// ---- Tables

static const char *format_cell(Arena *arena, bool is_percent, double value) {
    if (!isfinite(value)) return "";
    return is_percent ? arena_format(arena, "%.1f%%", value) : arena_format(arena, "%.3f", value);
}

static const char *verdict_on(const Outcome *outcome, Arena *arena) {
    if (outcome->failed && outcome->program) return arena_format(arena, "FAILED: it %s", outcome->fault);
    if (outcome->failed) return arena_format(arena, "FAILED on %u", outcome->failed);
    if (!strcmp(outcome->variant, BASE_VARIANT)) return "";
    if (outcome->same_code == outcome->count) return "same code";
    return isnan(outcome->time) ? "" : outcome->is_noise ? "noise" : outcome->time < 0 ? "faster" : "slower";
}

typedef struct {
    const char *heading, *text;
    bool is_text;
} Cell;

typedef Vec(Cell) CellVec;

static CellVec cells_of(const Outcome *outcome, bool is_details, Arena *arena) {
    CellVec cells = {0};
    bool is_timed = !is_details && !isnan(outcome->time);
    vec_push(arena, &cells, (Cell){"program", outcome->program ? outcome->program : "", true});
    vec_push(arena, &cells, (Cell){"variant", outcome->variant, true});
    double time = is_timed ? exp(outcome->time) : NAN,
           margin = outcome->margin > 0 ? time * expm1(outcome->margin) : NAN;
    vec_push(arena, &cells, (Cell){"run time", format_cell(arena, false, time), false});
    vec_push(arena, &cells, (Cell){"+/-", format_cell(arena, false, margin), false});
    for (int i = is_details ? FIRST_DETAIL : 0; i < (is_details ? MEASURE_COUNT : FIRST_DETAIL); i++) {
        const MeasureInfo *info = &measure_info[i];
        double value = info->is_percent ? outcome->measures[i] : exp(outcome->measures[i]);
        vec_push(arena, &cells, (Cell){info->heading, format_cell(arena, info->is_percent, value), false});
    }
    if (is_details) return cells;
    const char *wins = arena_format(arena, "%u/%u", outcome->faster, outcome->slower);
    const char *trained = outcome->program ? "yes" : arena_format(arena, "%u of %u", outcome->trained, outcome->count);
    vec_push(arena, &cells, (Cell){"won/lost", is_timed && !outcome->program && !isnan(margin) ? wins : "", false});
    vec_push(arena, &cells, (Cell){"trained", outcome->trained ? trained : "", false});
    vec_push(arena, &cells, (Cell){"verdict", verdict_on(outcome, arena), true});
    return cells;
}

static uint32_t count_programs(const Ablation *ablation) {
    return ablation->overall.count ? ablation->overall.items[0].count : 0;
}

ReportTable tabulate(const Ablation *ablation, bool is_overall, bool is_details, Arena *arena) {
    uint32_t programs = count_programs(ablation);
    const char *scope = is_overall ? arena_format(arena, "Means over %u program%s", programs, programs == 1 ? "" : "s")
                                   : "Each program";
    ReportTable table = {.title = arena_format(arena, "%s%s", scope, is_details ? ", in detail" : "")};
    OutcomeVec outcomes = is_overall ? ablation->overall : ablation->by_program;
    Vec(CellVec) rows = {0};
    for_each(outcome, outcomes) vec_push(arena, &rows, cells_of(outcome, is_details, arena));
    for (uint32_t row = 0; row <= rows.count; row++) vec_push(arena, &table.rows, (StringVec){0});
    for (uint32_t column = 0; rows.count && column < rows.items[0].count; column++) {
        bool is_used = false;
        for_each(row, rows) is_used |= *row->items[column].text != '\0';
        if (!is_used) continue;
        vec_push(arena, &table.is_text, rows.items[0].items[column].is_text);
        vec_push(arena, &table.rows.items[0], rows.items[0].items[column].heading);
        for (uint32_t row = 0; row < rows.count; row++)
            vec_push(arena, &table.rows.items[row + 1], rows.items[row].items[column].text);
    }
    return table;
}

StringVec ablation_legend(const Ablation *ablation, Arena *arena) {
    static const char *const on_timing[] = {
        "run time: CPU time. +/- is the 95% margin of timing these programs, and says nothing of others.",
        "control: the base, built and timed again.",
        "verdict: noise, unless the difference is larger than both its margin and the control's difference.",
        "won/lost: the programs on which the verdict is faster, and slower.",
    };
    StringVec lines = {0};
    vec_push(arena, &lines,
             arena_format(arena,
                          "The base, '%s', is %s. Ratios are to it, so lower is better; their means are geometric.",
                          BASE_VARIANT, ablation->base));
    bool is_timed = ablation->by_program.count && !isnan(ablation->by_program.items[0].time);
    for (size_t i = 0; i < COUNT_OF(on_timing) && is_timed; i++) vec_push(arena, &lines, on_timing[i]);
    vec_push(arena, &lines, "trained: a model has seen the program's code base, which flatters it; see --held-out.");
    for (const MeasureInfo *info = measure_info; info < measure_info + MEASURE_COUNT; info++)
        vec_push(arena, &lines, arena_format(arena, "%s: %s.", info->heading, info->meaning));
    if (!isnan(ablation->rank_correlation))
        vec_push(arena, &lines,
                 arena_format(arena, "The rank correlation of estimated cycles with run time is %.2f.",
                              ablation->rank_correlation));
    return lines;
}

static void print_table(ReportTable table, Arena *arena, FILE *out) {
    int *widths = arena_array(arena, int, table.is_text.count);
    for_each(row, table.rows)
        for (uint32_t i = 0; i < row->count; i++) widths[i] = MAX(widths[i], (int)strlen(row->items[i]));
    fprintf(out, "\n%s\n", table.title);
    for_each(row, table.rows) {
        int owed = 0; // blanks are written only when something follows them
        for (uint32_t i = 0; i < row->count; i++) {
            int slack = widths[i] - (int)strlen(row->items[i]);
            owed += table.is_text.items[i] ? 0 : slack;
            if (*row->items[i]) fprintf(out, "%*s%s", owed, "", row->items[i]), owed = 0;
            owed += 2 + (table.is_text.items[i] ? slack : 0);
        }
        fputc('\n', out);
    }
}

// What matters most comes last, where a terminal leaves it in sight.
void print_ablation(const Ablation *ablation, FILE *out) {
    if (!ablation->by_program.count) {
        fputs("There are no programs to report on.\n", out);
        return;
    }
    Arena arena = {0};
    bool has_several = count_programs(ablation) > 1;
    StringVec legend = ablation_legend(ablation, &arena);
    for_each(line, legend) fprintf(out, "%s\n", *line);
    if (has_several) print_table(tabulate(ablation, false, false, &arena), &arena, out);
    print_table(tabulate(ablation, has_several, true, &arena), &arena, out);
    print_table(tabulate(ablation, has_several, false, &arena), &arena, out);
    arena_release(&arena);
}
