// An ablation as tables of words and numbers, which the terminal and the page share. A cell that has nothing to say is
// empty, and a column or a row of such cells is left out, so the tables shrink to what was measured.
#include "workbench/ablate/ablate.h"

#include <math.h>

// The terminal shows each program's rows for at most this many programs, unless it is asked.
enum { FEW_PROGRAMS = 4 };

typedef struct {
    const char *heading, *text;
    bool is_text;
} Cell;

// One row, while it is made.
typedef struct {
    const Ablation *ablation;
    const Outcome *outcome;
    Arena *arena;
    Vec(Cell) cells;
    bool has_content; // besides its names
} Line;

static void add_cell(Line *line, const char *heading, const char *text, bool is_text) {
    vec_push(line->arena, &line->cells, (Cell){heading, text, is_text});
    line->has_content |= *text != '\0';
}

// A variant that cannot act has no figures, since they would read as a tie.
static bool has_figures(const Outcome *outcome) { return outcome->cannot_act < outcome->count; }

static void add_figure(Line *line, const char *heading, double value, bool is_percent) {
    bool is_known = isfinite(value) && has_figures(line->outcome);
    add_cell(line, heading, is_known ? arena_format(line->arena, is_percent ? "%.1f%%" : "%.3f", value) : "", false);
}

// The interval of a ratio is lopsided. The side that is shown faces 1, since the verdict rests on that one.
static void add_margin(Line *line, const char *heading, double mean, double margin) {
    add_figure(line, heading, margin > 0 ? exp(mean) * fabs(expm1(mean > 0 ? -margin : margin)) : NAN, false);
}

static void add_count(Line *line, const char *heading, bool is_shown, uint32_t count) {
    add_cell(line, heading, is_shown ? arena_format(line->arena, "%u", count) : "", false);
}

static const char *heading_of(int measure) {
    return measure == RUN_TIME ? "run time" : measure == COMPILE_TIME ? "compile time" : measure_info[measure].heading;
}

static void add_measure(Line *line, int measure) {
    bool is_percent = measure >= 0 && measure_info[measure].is_percent;
    double mean = measure_of(line->outcome, measure).mean;
    add_figure(line, heading_of(measure), is_percent ? mean : exp(mean), is_percent);
}

// ---- The three kinds of table

static bool is_compared(const Outcome *outcome) {
    return outcome->count > 1 && has_figures(outcome) && !isnan(outcome->median) && !outcome->is_base;
}

static void add_chief_measure(Line *line) {
    const Outcome *outcome = line->outcome;
    Pooled chief = measure_of(outcome, line->ablation->chief_measure);
    add_measure(line, line->ablation->chief_measure);
    add_margin(line, "+/- bases", chief.mean, chief.across);
    add_margin(line, "+/- timing", chief.mean, chief.within);
    add_figure(line, "median", is_compared(outcome) ? exp(outcome->median) : NAN, false);
    const char *wins = arena_format(line->arena, "%u/%u", outcome->faster, outcome->slower);
    add_cell(line, "won/lost", is_compared(outcome) && !isnan(outcome->time.within + outcome->time.mean) ? wins : "",
             false);
    add_count(line, arena_format(line->arena, "over +%d%%", NOTABLE_LOSS_PERCENT), is_compared(outcome),
              outcome->notable_losses);
}

static const char *describe_training(const Outcome *outcome, Arena *arena) {
    if (!outcome->trained) return outcome->maybe_trained ? "unknown" : "";
    return outcome->count == 1 ? "yes" : arena_format(arena, "%u of %u", outcome->trained, outcome->count);
}

static void add_main_cells(Line *line) {
    const Outcome *outcome = line->outcome;
    add_chief_measure(line);
    for (int i = line->ablation->chief_measure + 1; i < FIRST_DETAIL; i++) add_measure(line, i);
    add_measure(line, COMPILE_TIME);
    add_margin(line, "+/-", outcome->compile.mean, fmax(outcome->compile.across, outcome->compile.within));
    add_cell(line, "trained", has_figures(outcome) ? describe_training(outcome, line->arena) : "", false);
    add_cell(line, "verdict", outcome->verdict, true);
}

static void add_detail_cells(Line *line) {
    const Outcome *outcome = line->outcome, *worst = outcome->worst;
    for (int i = FIRST_DETAIL; i < MEASURE_COUNT; i++) add_measure(line, i);
    add_count(line, "same code", is_compared(outcome) && outcome->same_code, outcome->same_code);
    add_count(line, "idle", is_compared(outcome) && outcome->cannot_act, outcome->cannot_act);
    add_figure(line, "worst", worst ? exp(measure_of(worst, line->ablation->chief_measure).mean) : NAN, false);
    add_cell(line, "on", worst ? worst->program : "", true);
}

static void add_seed_cells(Line *line) {
    const Outcome *outcome = line->outcome;
    add_count(line, "seeds", outcome->seeds > 1 && has_figures(outcome), outcome->seeds);
    for (int i = 0; i < FIRST_DETAIL; i++) {
        add_figure(line, arena_format(line->arena, "least %s", heading_of(i)), exp(outcome->least[i]), false);
        add_figure(line, "most", exp(outcome->most[i]), false);
    }
}

static const struct {
    const char *subtitle;
    void (*add_cells)(Line *line);
} table_types[TABLE_TYPE_COUNT] = {
    [TABLE_DETAILS] = {", in detail", add_detail_cells},
    [TABLE_SEEDS] = {", from the best seed to the worst", add_seed_cells},
    [TABLE_MAIN] = {"", add_main_cells},
};

static const char *title_of(const Summary *summary, Arena *arena) {
    if (!summary || !summary->outcomes.count || summary->outcomes.items[BASE].count == 1) return "Each program";
    const Outcome *base = &summary->outcomes.items[BASE];
    uint32_t codebases = base->measures[MEASURE_bytes].groups;
    return arena_format(arena, "Means over %u programs of %u code base%s%s%s", base->count, codebases,
                        codebases == 1 ? "" : "s", summary->group ? " in " : "", summary->group ? summary->group : "");
}

// The control can differ from the base only by the clock.
static bool is_shown(const Outcome *outcome) {
    return strcmp(outcome->variant, CONTROL_VARIANT) != 0 || !isnan(outcome->time.mean) ||
           !isnan(outcome->compile.mean) || outcome->failed;
}

ReportTable tabulate(const Ablation *ablation, const Summary *summary, TableType type, Arena *arena) {
    ReportTable table = {.title = arena_format(arena, "%s%s", title_of(summary, arena), table_types[type].subtitle)};
    OutcomeVec outcomes = summary ? summary->outcomes : ablation->by_program;
    Vec(Line) lines = {0};
    for_each(outcome, outcomes) {
        Line line = {ablation, outcome, .arena = arena};
        add_cell(&line, "program", outcome->program ? outcome->program : "", true);
        add_cell(&line, "variant", outcome->variant, true);
        add_count(&line, "programs", outcome->count != outcomes.items[BASE].count, outcome->count);
        line.has_content = false;
        table_types[type].add_cells(&line);
        if (line.has_content && is_shown(outcome)) vec_push(arena, &lines, line);
    }
    for (uint32_t row = 0; lines.count && row <= lines.count; row++) vec_push(arena, &table.rows, (StringVec){0});
    for (uint32_t column = 0; lines.count && column < lines.items[0].cells.count; column++) {
        bool is_used = false;
        for_each(line, lines) is_used |= *line->cells.items[column].text != '\0';
        if (!is_used) continue;
        vec_push(arena, &table.is_text, lines.items[0].cells.items[column].is_text);
        vec_push(arena, &table.rows.items[0], lines.items[0].cells.items[column].heading);
        for (uint32_t row = 0; row < lines.count; row++)
            vec_push(arena, &table.rows.items[row + 1], lines.items[row].cells.items[column].text);
    }
    return table;
}

// ---- The legend

static void explain_column(StringVec *lines, Words shown, const char *heading, const char *meaning, Arena *arena) {
    if (has_word(shown, heading)) vec_push(arena, lines, arena_format(arena, "%s: %s.", heading, meaning));
}

static void explain_columns(const Ablation *ablation, StringVec *lines, Arena *arena) {
    static const char *const meanings[][2] = {
        {"programs", "those that have a row for the variant, if not all do"},
        {"run time", "CPU time; the control is the base, timed again"},
        {"+/- bases", "the 95% margin across code bases, which is what to expect of other programs"},
        {"+/- timing", "the 95% margin of timing these same programs"},
        {"won/lost", "programs that differ by more than their own margin; the control's are false alarms"},
        {"compile time", "CPU time without the linker's; +/- is the wider of its two margins"},
        {"trained", "a model has seen the program's code base, which flatters it; see --held-out"},
        {"idle", "programs in which the policy took no decision"},
        {"seeds", "draws of random; the other tables have their mean"},
    };
    StringVec shown = {0};
    for (TableType type = 0; type < TABLE_TYPE_COUNT; type++) {
        ReportTable table = tabulate(ablation, &vec_last(ablation->summaries), type, arena);
        if (table.rows.count)
            for_each(heading, table.rows.items[0]) vec_push(arena, &shown, *heading);
    }
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        explain_column(lines, WORDS_OF(shown), meanings[i][0], meanings[i][1], arena);
    explain_column(lines, WORDS_OF(shown), "median",
                   arena_format(arena, "of %s over programs; then come those that lose more than %d%% of it",
                                heading_of(ablation->chief_measure), NOTABLE_LOSS_PERCENT),
                   arena);
    for (const MeasureInfo *info = measure_info; info < measure_info + MEASURE_COUNT; info++)
        explain_column(lines, WORDS_OF(shown), info->heading, info->meaning, arena);
}

static bool is_partly_idle(const Outcome *outcome) { return *outcome->idle && has_figures(outcome); }

static const char *describe_idle_part(const Outcome *outcome, Arena *arena) {
    return arena_format(arena, "A part of '%s' cannot act: %s.", outcome->variant, outcome->idle);
}

StringVec ablation_legend(const Ablation *ablation, Arena *arena) {
    StringVec lines = {0};
    OutcomeVec overall = vec_last(ablation->summaries).outcomes;
    const char *base = overall.count ? overall.items[BASE].variant : BASE_VARIANT;
    vec_push(arena, &lines,
             arena_format(arena, "The base, '%s', %s %s. Ratios are to it, so lower is better.", base,
                          strcmp(base, BASE_VARIANT) ? "starts from" : "is", ablation->base));
    bool has_several = overall.count && overall.items[BASE].count > 1;
    if (has_several) vec_push(arena, &lines, "Means are geometric, and code bases count alike in them.");
    explain_columns(ablation, &lines, arena);
    if (ablation->chief_measure == RUN_TIME)
        vec_push(arena, &lines,
                 has_several
                     ? "verdict: on run time. A difference must exceed both its margins, and the control's."
                     : "verdict: on this program alone. A difference must exceed its margin, and the control's.");
    if (!isnan(ablation->rank_correlation))
        vec_push(arena, &lines,
                 arena_format(arena, "The rank correlation of estimated cycles with run time is %.2f.",
                              ablation->rank_correlation));
    for_each(each, overall)
        if (is_partly_idle(each)) vec_push(arena, &lines, describe_idle_part(each, arena));
    return lines;
}

// ---- The terminal

static void print_table(ReportTable table, Arena *arena, FILE *out) {
    if (!table.rows.count) return;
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
void print_ablation(const Ablation *ablation, bool shows_each, bool is_brief, FILE *out) {
    if (!ablation->by_program.count) {
        fputs("There are no programs to report on.\n", out);
        return;
    }
    Arena arena = {0};
    const Summary *all = &vec_last(ablation->summaries);
    uint32_t programs = all->outcomes.items[BASE].count;
    StringVec legend = ablation_legend(ablation, &arena);
    for (uint32_t i = 0; i < (is_brief ? 1 : legend.count); i++) fprintf(out, "%s\n", legend.items[i]);
    for_each(each, all->outcomes)
        if (is_brief && is_partly_idle(each)) fprintf(out, "%s\n", describe_idle_part(each, &arena));
    if (programs > 1 && (shows_each || (programs <= FEW_PROGRAMS && !is_brief)))
        print_table(tabulate(ablation, NULL, TABLE_MAIN, &arena), &arena, out);
    else if (programs > 1)
        for_each(each, ablation->by_program)
            if (each->failed) fprintf(out, "%s, %s: %s\n", each->program, each->variant, each->verdict);
    for (TableType type = 0; type < TABLE_MAIN && !is_brief; type++)
        print_table(tabulate(ablation, all, type, &arena), &arena, out);
    for_each(summary, ablation->summaries) print_table(tabulate(ablation, summary, TABLE_MAIN, &arena), &arena, out);
    arena_release(&arena);
}
