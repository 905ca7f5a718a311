// Sums up an ablation. Every figure is a ratio to the base on the same program. Means are geometric, and code bases
// count alike in them.
//
// A mean has two margins. Timing the same programs again would move it a little; timing other programs would move it
// more. A reader wants to know about other programs, so a verdict on a mean must clear both:
//
//     run time  +/- bases  +/- timing
//        0.970      0.014       0.007    faster
//        0.988      0.014       0.007    depends on the program
//        0.995      0.014       0.007    noise
#include "workbench/ablate/ablate.h"

#include "support/fatal.h"

#include <math.h>

const MeasureInfo measure_info[MEASURE_COUNT] = {
#define X(column, heading, is_percent, meaning) {#column, heading, meaning, is_percent},
    BUILD_MEASURES(X)
#undef X
};

// With fewer code bases than this, the margin across them is so wide that it covers almost any mean.
enum { ENOUGH_CODEBASES = 3, LEAST_RANKED = 3 };
// Keeps the ratio of two zeros at 1.
static const double TINY = 1e-9;

Pooled measure_of(const Outcome *outcome, int measure) {
    return measure == RUN_TIME       ? outcome->time
           : measure == COMPILE_TIME ? outcome->compile
                                     : outcome->measures[measure];
}

// ---- Verdicts

static const char *judge_time(const Outcome *outcome, const Outcome *control) {
    Pooled time = outcome->time;
    if (isnan(time.mean)) return "";
    if (isnan(time.within)) return "cannot tell from one round";
    // Rounds that were all disturbed alike have a narrow margin, and only the control shows it.
    if (fabs(time.mean) <= time.within || (control && fabs(time.mean) <= fabs(control->time.mean))) return "noise";
    if (outcome->count == 1 || is_beyond_margins(time)) return time.mean < 0 ? "faster" : "slower";
    if (time.groups >= ENOUGH_CODEBASES) return "depends on the program";
    return time.groups == 1 ? "cannot tell from one code base" : "cannot tell from two code bases";
}

// `control` is null for the control itself, and for the rows that won/lost counts: the control is then held to the
// same test as the others, and shows how often that test raises a false alarm.
static const char *judge(const Outcome *outcome, const Outcome *control, Arena *arena) {
    if (outcome->failed && outcome->count == 1) return arena_format(arena, "FAILED: it %s", outcome->fault);
    if (outcome->failed) return arena_format(arena, "FAILED on %u", outcome->failed);
    if (outcome->cannot_act == outcome->count) return arena_format(arena, "cannot act: %s", outcome->idle);
    if (outcome->is_base) return "";
    if (outcome->same_code == outcome->count) return "same code";
    const char *verdict = judge_time(outcome, control);
    if (!*outcome->same_as) return verdict;
    return arena_format(arena, "%s%ssame code as %s", verdict, *verdict ? "; " : "", outcome->same_as);
}

static void judge_program(Outcome *outcome, Arena *arena) {
    outcome->faster = outcome->time.mean < -outcome->time.within;
    outcome->slower = outcome->time.mean > outcome->time.within;
    outcome->verdict = judge(outcome, NULL, arena);
}

// ---- Reading

typedef struct {
    const CsvTable *table;
    const CsvRow *row, *base;
    Arena *arena;
} Cursor;

// The first version of the format lacks the columns that are read through these two.
static const char *optional_text(const Cursor *at, const char *name) {
    int column = csv_find_column(at->table, name);
    return column == NO_COLUMN || csv_is_missing(at->row, column) ? "" : at->row->cells[column];
}

static double optional_number(const Cursor *at, const char *name, double otherwise) {
    return *optional_text(at, name) ? csv_number(at->table, at->row, csv_column(at->table, name)) : otherwise;
}

static double number_in(const Cursor *at, const CsvRow *row, const char *name) {
    int column = csv_column(at->table, name);
    double number = csv_is_missing(row, column) ? NAN : csv_number(at->table, row, column);
    if (number < 0) fatal_at(at->table->path, row->line, "'%s' cannot be negative", name);
    return number;
}

static uint32_t read_count(const Cursor *at, const char *name) {
    return (uint32_t)fmin(fmax(optional_number(at, name, 0), 0), UINT32_MAX);
}

// The logarithm of a value over the base's in that column.
static double over_base(const Cursor *at, double value, const char *name) {
    return log((value + TINY) / (number_in(at, at->base, name) + TINY));
}

static Pooled with_interval(double ratio, double high) { return (Pooled){log(ratio), NAN, log(high / ratio), 1}; }

static void read_measures(const Cursor *at, Outcome *outcome) {
    double time_ratio = number_in(at, at->row, "time_ratio");
    outcome->time = with_interval(time_ratio, number_in(at, at->row, "time_high"));
    double compiled_once = exp(over_base(at, number_in(at, at->row, "compile_seconds"), "compile_seconds"));
    double compile_ratio = optional_number(at, "compile_ratio", compiled_once);
    outcome->compile = with_interval(compile_ratio, optional_number(at, "compile_high", NAN));
    for (int i = 0; i < MEASURE_COUNT; i++) {
        const char *column = measure_info[i].column;
        double own = number_in(at, at->row, column);
        outcome->measures[i] = (Pooled){measure_info[i].is_percent ? own : over_base(at, own, column), NAN, 0, 1};
        if (i >= FIRST_DETAIL) continue;
        outcome->least[i] =
            over_base(at, optional_number(at, arena_format(at->arena, "%s_least", column), NAN), column);
        outcome->most[i] = over_base(at, optional_number(at, arena_format(at->arena, "%s_most", column), NAN), column);
    }
}

static Outcome read_outcome(const Cursor *at) {
    double trained = number_in(at, at->row, "trained");
    Outcome outcome = {.program = at->row->cells[csv_column(at->table, "program")],
                       .group = optional_text(at, "group"),
                       .variant = at->row->cells[csv_column(at->table, "variant")],
                       .fault = optional_text(at, "fault"),
                       .idle = optional_text(at, "idle"),
                       .same_as = optional_text(at, "same_as"),
                       .is_base = at->row == at->base,
                       .count = 1,
                       .trained = trained > 0,
                       .maybe_trained = isnan(trained) != 0,
                       .failed = !csv_is_missing(at->row, csv_column(at->table, "fault")),
                       .cannot_act = optional_number(at, "acted", 1) == 0,
                       .same_code = number_in(at, at->row, "same_code") > 0,
                       .rounds = read_count(at, "rounds"),
                       .seeds = read_count(at, "seeds"),
                       .median = NAN};
    read_measures(at, &outcome);
    return outcome;
}

// Rows that are counted twice or in two groups, or that start from other options, would make the means wrong.
static void check_row(Ablation *ablation, const Cursor *at, const Outcome *outcome, Map *seen) {
    const char *base = at->row->cells[csv_column(at->table, "base")], *path = at->table->path;
    if (ablation->by_program.count && strcmp(ablation->base, base) != 0)
        fatal_at(path, at->row->line, "this row is for %s, but earlier ones are for %s", base, ablation->base);
    ablation->base = base;
    if (!outcome->is_base && strcmp(outcome->group, vec_last(ablation->by_program).group) != 0)
        fatal_at(path, at->row->line, "'%s' is in the group '%s' here, but in '%s' above", outcome->program,
                 outcome->group, vec_last(ablation->by_program).group);
    uint32_t program = intern_string(outcome->program)->id;
    if ((*map_place(at->arena, seen, pair_key(program, intern_string(outcome->variant)->id)))++)
        fatal_at(path, at->row->line, "there is already a row for '%s' under '%s'", outcome->program, outcome->variant);
}

static void read_outcomes(Arena *arena, const char *path, Ablation *ablation, Map *seen) {
    CsvTable table = csv_read(arena, path, "variant");
    int variant = csv_column(&table, "variant"), program = csv_column(&table, "program");
    Cursor at = {.table = &table, .arena = arena};
    for_each(row, table.rows) {
        at.row = row;
        if (!strcmp(row->cells[variant], BASE_VARIANT)) at.base = row;
        if (!at.base || strcmp(at.base->cells[program], row->cells[program]) != 0)
            fatal_at(path, row->line, "the rows of a program must follow its row for the variant '%s'", BASE_VARIANT);
        Outcome outcome = read_outcome(&at);
        check_row(ablation, &at, &outcome, seen);
        vec_push(arena, &ablation->by_program, outcome);
    }
}

// ---- Another base

// The quotient of two ratios to the old base. That base's noise cancels, and is half of each one's variance; but a
// ratio without noise is the old base's own.
static Pooled divide(Pooled own, Pooled base) {
    double within = own.within && base.within ? hypot(own.within, base.within) / M_SQRT2 : own.within + base.within;
    return (Pooled){own.mean - base.mean, NAN, within, 1};
}

static const char *first_with_code_of(const Outcome *outcome) {
    return outcome->same_code ? BASE_VARIANT : *outcome->same_as ? outcome->same_as : outcome->variant;
}

static Outcome rebase(Outcome outcome, const Outcome *base) {
    bool is_same = !strcmp(first_with_code_of(&outcome), first_with_code_of(base));
    outcome.is_base = !strcmp(outcome.variant, base->variant);
    outcome.same_code = is_same && !outcome.is_base;
    outcome.time = divide(outcome.time, base->time);
    outcome.compile = divide(outcome.compile, base->compile);
    if (is_same) outcome.time.within = 0;
    if (outcome.is_base) outcome.compile.within = 0;
    for (int i = 0; i < MEASURE_COUNT; i++) {
        double shift = measure_info[i].is_percent ? 0 : base->measures[i].mean;
        outcome.measures[i].mean -= shift;
        if (i < FIRST_DETAIL) outcome.least[i] -= shift, outcome.most[i] -= shift;
    }
    return outcome;
}

static const Outcome *find_variant(OutcomeVec outcomes, const char *program, const char *variant) {
    for_each(each, outcomes)
        if (!strcmp(each->program, program) && !strcmp(each->variant, variant)) return each;
    fatal("there is no row for '%s' under '%s'", program, variant);
}

// The control stays as it is, since it shows the noise of any comparison.
static OutcomeVec compare_variants(OutcomeVec outcomes, StringVec variants, Arena *arena) {
    OutcomeVec kept = {0};
    for_each(first, outcomes) {
        if (!first->is_base) continue;
        const Outcome *base = find_variant(outcomes, first->program, variants.items[0]);
        vec_push(arena, &kept, rebase(*base, base));
        vec_push(arena, &kept, *find_variant(outcomes, first->program, CONTROL_VARIANT));
        for (uint32_t i = 1; i < variants.count; i++)
            vec_push(arena, &kept, rebase(*find_variant(outcomes, first->program, variants.items[i]), base));
    }
    return kept;
}

// ---- Means

typedef Vec(const Outcome *) Selection;

// A program is named `codebase/name`, or by its name alone if that is its code base's too.
static const Name *codebase_of(const Outcome *outcome) {
    const char *slash = strrchr(outcome->program, '/');
    return slash ? intern(outcome->program, (size_t)(slash - outcome->program)) : intern_string(outcome->program);
}

// Takes one value of each outcome; those that are NaN, as for the switches of a program that has none, are left out.
static Pooled pool(Selection outcomes, const Pooled *values, Arena *arena) {
    Vec(Reading) readings = {0};
    Map groups = {0}; // by code base: one more than the index of its first reading
    for (uint32_t i = 0; i < outcomes.count; i++) {
        if (!isfinite(values[i].mean)) continue;
        uint64_t *group = map_place(arena, &groups, codebase_of(outcomes.items[i])->id);
        if (!*group) *group = readings.count + 1;
        vec_push(arena, &readings,
                 (Reading){{values[i].mean, values[i].within}, outcomes.items[i]->rounds, (uint32_t)*group - 1});
    }
    return pool_readings(readings.items, readings.count);
}

static void pool_measures(Outcome *sum, Selection outcomes, Arena *arena) {
    Pooled *values = arena_array(arena, Pooled, outcomes.count);
    for (int measure = COMPILE_TIME; measure < MEASURE_COUNT; measure++) {
        for (uint32_t i = 0; i < outcomes.count; i++) values[i] = measure_of(outcomes.items[i], measure);
        Pooled *pooled = measure >= 0 ? &sum->measures[measure] : measure == RUN_TIME ? &sum->time : &sum->compile;
        *pooled = pool(outcomes, values, arena);
    }
    for (int measure = 0; measure < FIRST_DETAIL; measure++) {
        for (uint32_t i = 0; i < outcomes.count; i++) values[i] = (Pooled){.mean = outcomes.items[i]->least[measure]};
        sum->least[measure] = pool(outcomes, values, arena).mean;
        for (uint32_t i = 0; i < outcomes.count; i++) values[i] = (Pooled){.mean = outcomes.items[i]->most[measure]};
        sum->most[measure] = pool(outcomes, values, arena).mean;
    }
}

// A mean can hide its losers, and owe much to one winner.
static void find_spread(Outcome *sum, Selection outcomes, int measure, Arena *arena) {
    Vec(double) values = {0};
    for_each_pointer(each, outcomes) {
        double value = measure_of(each, measure).mean;
        if (!isfinite(value)) continue;
        vec_push(arena, &values, value);
        sum->notable_losses += 100 * expm1(value) > NOTABLE_LOSS_PERCENT;
        if (value > (sum->worst ? measure_of(sum->worst, measure).mean : 0)) sum->worst = each;
    }
    sum->median = values.count ? median_of(values.items, values.count) : NAN;
}

// It has the first program's fault and reason for being idle, and a twin if that is the same on every program.
static Outcome sum_up_variant(Selection outcomes, int chief_measure, Arena *arena) {
    const Outcome *first = outcomes.items[0];
    if (outcomes.count == 1) return *first;
    Outcome sum = {.variant = first->variant, .fault = first->fault, .idle = first->idle, .seeds = first->seeds};
    sum.is_base = first->is_base;
    const char *twin = NULL;
    for_each_pointer(each, outcomes) {
        sum.count++, sum.trained += each->trained, sum.maybe_trained += each->maybe_trained;
        sum.failed += each->failed, sum.cannot_act += each->cannot_act, sum.same_code += each->same_code;
        sum.faster += each->faster, sum.slower += each->slower;
        if (first->cannot_act && !each->cannot_act) sum.idle = each->idle;
        twin = !twin || !strcmp(twin, each->same_as) ? each->same_as : "";
    }
    sum.same_as = twin;
    pool_measures(&sum, outcomes, arena);
    find_spread(&sum, outcomes, chief_measure, arena);
    return sum;
}

static Summary summarize(const Ablation *ablation, const char *group, Arena *arena) {
    Vec(Selection) variants = {0};
    Map places = {0}; // by variant: one more than its index
    for_each(each, ablation->by_program) {
        if (group && strcmp(each->group, group) != 0) continue;
        uint64_t *place = map_place(arena, &places, intern_string(each->variant)->id);
        if (!*place) vec_push(arena, &variants, (Selection){0});
        if (!*place) *place = variants.count;
        vec_push(arena, &variants.items[*place - 1], each);
    }
    Summary summary = {.group = group};
    for_each(rows, variants) vec_push(arena, &summary.outcomes, sum_up_variant(*rows, ablation->chief_measure, arena));
    const Outcome *control = NULL;
    for_each(each, summary.outcomes) {
        each->verdict = judge(each, control, arena);
        if (!strcmp(each->variant, CONTROL_VARIANT)) control = each;
    }
    return summary;
}

// Each folder of programs that has enough code bases gets means of its own, unless it is the only folder.
static void summarize_groups(Ablation *ablation, Arena *arena) {
    StringVec groups = {0};
    for_each(each, ablation->by_program)
        if (!has_word(WORDS_OF(groups), each->group)) vec_push(arena, &groups, each->group);
    for (uint32_t i = 0; i < groups.count && groups.count > 1; i++) {
        Summary summary = summarize(ablation, groups.items[i], arena);
        if (*summary.group && summary.outcomes.items[BASE].measures[MEASURE_bytes].groups >= ENOUGH_CODEBASES)
            vec_push(arena, &ablation->summaries, summary);
    }
}

static double rank_estimates(OutcomeVec outcomes, Arena *arena) {
    double *times = arena_array(arena, double, outcomes.count), *cycles = arena_array(arena, double, outcomes.count);
    uint32_t count = 0;
    for_each(each, outcomes)
        if (!isnan(each->time.mean) && fabs(each->measures[MEASURE_cycles].mean) > 0)
            times[count] = each->time.mean, cycles[count++] = each->measures[MEASURE_cycles].mean;
    return count < LEAST_RANKED ? NAN : rank_correlation(times, cycles, count);
}

Ablation read_ablation(Arena *arena, StringVec paths, StringVec compared) {
    Ablation ablation = {.base = "all=hand", .chief_measure = RUN_TIME};
    Map seen = {0};
    for_each(path, paths) read_outcomes(arena, *path, &ablation, &seen);
    if (compared.count) ablation.by_program = compare_variants(ablation.by_program, compared, arena);
    for_each(each, ablation.by_program) judge_program(each, arena);
    while (ablation.by_program.count && ablation.chief_measure != MEASURE_bytes &&
           isnan(measure_of(ablation.by_program.items, ablation.chief_measure).mean))
        ablation.chief_measure = ablation.chief_measure == RUN_TIME ? MEASURE_cycles : MEASURE_bytes;
    summarize_groups(&ablation, arena);
    vec_push(arena, &ablation.summaries, summarize(&ablation, NULL, arena));
    ablation.rank_correlation = rank_estimates(ablation.by_program, arena);
    return ablation;
}
