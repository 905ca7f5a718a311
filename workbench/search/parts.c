// The functions are laid in a row, callees first, and the row is cut into parts of about equal cost. After a short
// opening, which settles most inlining, each part starts from the same plan, has its cost's share of the budget, and
// leaves rows of CSV. What two parts have found need not add up, so the merge offers each in turn to the judge. A
// closing lap over the whole program then mends what lies between the parts.
//
// The merge sees only the rows, wherever they came from. That is why, under a budget of evaluations, neither -j nor
// --shard nor --resume changes the result.
#include "workbench/search/parts.h"

#include "ir/analysis.h"
#include "ml/policy.h"
#include "support/fatal.h"

#include <math.h>
#include <stdlib.h>

enum { LAPS_IN_PART = 2, MOST_PARTS = 256, EVALUATIONS_FOR_ONE_PART = 16, PARTS_TO_RESUME = 4 };
static const double SHARE_FOR_OPENING = 0.1, SHARE_FOR_REDUCTION = 0.08;

// ---- Rows

typedef struct {
    const Tuner *tuner;
    CsvWriter csv;
    uint32_t part_count; // 0 for the whole plan
    Map visits;
    bool has_row;
} PlanWriter;

// Every order is written, because a level that tries several might otherwise pick another. A part also says where it
// has gone back to the policy's answer.
static void write_row(const Question *question, Ruling ruling, bool is_overruled, void *context) {
    PlanWriter *writer = context;
    const DecisionKind *kind = question->kind;
    const char *site = name_site(&writer->visits, kind, question->site, writer->tuner->workshop->arena);
    if (writer->part_count && find_ruling(writer->tuner->workshop->plan, ruling.site)) is_overruled = true;
    if (!owns(writer->tuner, ruling.function) || !(is_overruled || kind->accepts)) return;
    writer->has_row = true;
    if (!kind->accepts) ruling.answer.text = kind->choices[ruling.answer.choice];
    if (writer->part_count) {
        csv_put_number(&writer->csv, writer->tuner->part);
        csv_put_number(&writer->csv, writer->part_count);
    }
    write_log_row(&writer->csv, kind, site, "search", ruling.answer);
}

// A part whose functions have all been inlined still shows that it was done.
static void write_plan(const Tuner *tuner, const Plan *plan, uint32_t part_count, FILE *out) {
    PlanWriter writer = {tuner, {.out = out}, part_count, {0}, false};
    rehearse(tuner->workshop, plan, (Listener){write_row, &writer, NULL});
    if (part_count && !writer.has_row) fprintf(out, "%u,%u,,,,,\n", tuner->part, part_count);
}

void write_best_plan(const Tuner *tuner, FILE *out) {
    fputs(LOG_HEADER, out);
    write_plan(tuner, tuner->best, 0, out);
}

static uint32_t read_count(const CsvTable *table, const CsvRow *row, const char *column, uint32_t most) {
    double number = csv_number(table, row, csv_column(table, column));
    if (number < 1 || number > most || number != floor(number))
        fatal_at(table->path, row->line, "column '%s' needs a whole number from 1 to %u", column, most);
    return (uint32_t)number;
}

static void read_row(Shards *shards, const CsvTable *table, const CsvRow *row, Arena *arena) {
    uint32_t count = read_count(table, row, "parts", MOST_PARTS), part = read_count(table, row, "part", count);
    if (shards->count && count != shards->count)
        fatal_at(table->path, row->line, "this row is from a search in %u parts, and earlier ones from one in %u",
                 count, shards->count);
    shards->count = count;
    const char *name = row->cells[csv_column(table, "kind")], *choice = row->cells[csv_column(table, "choice")];
    const DecisionKind *kind = find_kind(decision_kinds, decision_kind_count, name);
    Answer *answer = arena_new(arena, Answer);
    map_put(arena, &shards->answers[part - 1], site_key(name, row->cells[csv_column(table, "site")]),
            (uintptr_t)answer);
    if (!*name) return;
    if (!kind || !parse_choice(kind, choice, answer))
        fatal_at(table->path, row->line, "there is no %s '%s'", kind ? "choice" : "kind", kind ? choice : name);
    if (kind->uses_probability) answer->probability = (float)csv_number(table, row, csv_column(table, "probability"));
    if (answer->probability < 0 || answer->probability > 1)
        fatal_at(table->path, row->line, "a probability is from 0 to 1");
}

static Shards read_rows(StringVec paths, Arena *arena) {
    Shards shards = {0, arena_array(arena, Map, MOST_PARTS)};
    for_each(path, paths) {
        CsvTable table = csv_read(arena, *path, "part");
        for_each(row, table.rows) read_row(&shards, &table, row, arena);
    }
    return shards;
}

Shards read_shards(StringVec paths, Arena *arena) {
    Shards shards = read_rows(paths, arena);
    for (uint32_t part = 0; paths.count && part < MAX(shards.count, 1); part++)
        if (!shards.answers[part].count) fatal("no file holds part %u; --merge needs those of all shards", part + 1);
    return shards;
}

// ---- Cutting

// The number of parts and the budget of each grow alike. Under the clock nothing can be repeated exactly, so there are
// only as many parts as there is a use for.
static uint32_t wanted_parts(const Tuner *tuner) {
    const Campaign *campaign = &tuner->kit->campaign;
    uint64_t count = (uint64_t)sqrt((double)tuner->budget->evaluations / EVALUATIONS_FOR_ONE_PART);
    if (isfinite(tuner->budget->deadline))
        count = (uint64_t)campaign->shard_count * campaign->job_limit * (campaign->folder ? PARTS_TO_RESUME : 1);
    return tuner->kit->is_whole_program ? 1 : (uint32_t)MIN(MAX(count, 1), MOST_PARTS);
}

// A function that is inlined everywhere goes with one of its callers.
static void adopt_inlined_functions(Tuner *tuner, const Unit *unit) {
    Arena *arena = tuner->workshop->arena;
    SymbolVec order = bottom_up_functions(unit->unoptimized, arena);
    Map *owners = &tuner->owners;
    while (order.count) {
        const Function *caller = vec_pop(&order)->function;
        uint64_t part = map_get(owners, key_of(caller));
        for_each(address, caller->addresses) {
            const Function *callee = (*address)->symbol->function;
            if (callee && !map_get(owners, key_of(callee))) map_put(arena, owners, key_of(callee), part);
        }
    }
}

typedef struct {
    Tuner *tuner;
    ProgramVec jobs;    // for each part, the program under another name
    Vec(double) shares; // of the cost
    Budget budget;      // of all parts together
} Parts;

static double cost_of_routine(Workshop *workshop, const Routine *routine) {
    return estimate_routine(workshop, routine, planned_order(workshop, routine));
}

// The row has even slices, and a function lies in the one that holds its middle. Each slice that holds any is a part.
static void cut_into_parts(Parts *parts) {
    Tuner *tuner = parts->tuner;
    Workshop *workshop = tuner->workshop;
    double whole = estimate_program(workshop, workshop->plan), before = 0, latest = -1, slices = wanted_parts(tuner);
    for_each(unit, workshop->units) {
        for_each(routine, unit->routines) {
            double share = whole ? cost_of_routine(workshop, routine) / whole : 0;
            double slice = fmin(floor((before + share / 2) * slices), slices - 1);
            if (share && slice != latest) {
                vec_push(workshop->arena, &parts->shares, 0);
                latest = slice;
            }
            if (share) vec_last(parts->shares) += share;
            map_put(workshop->arena, &tuner->owners, routine->key, parts->shares.count);
            before += share;
        }
        adopt_inlined_functions(tuner, unit);
    }
    if (!parts->shares.count) vec_push(workshop->arena, &parts->shares, 1);
    for (uint32_t part = 1; part <= parts->shares.count; part++) {
        vec_push(workshop->arena, &parts->jobs, *workshop->program);
        vec_last(parts->jobs).name =
            arena_format(workshop->arena, "%s-%u-of-%u", workshop->program->name, part, parts->shares.count);
    }
}

// ---- Searching

// An algorithm that is asked for by name gets one lap, and so one long run. Where each candidate needs a run, a sweep
// that is cut short loses more than a second lap gains.
static uint32_t laps_in_part(const Tuner *tuner) {
    return tuner->kit->algorithm || tuner->workshop->objective.needs_run ? 1 : LAPS_IN_PART;
}

// It is as much as a part gets on average, and no more than a lap's. What is remembered comes from the closing lap.
static double closing_share(const Tuner *tuner, uint32_t part_count) {
    if (tuner->kit->algorithm && !tuner->remembers) return 0;
    return 1.0 / (1 + MAX(part_count, LAPS_IN_PART));
}

// Under the clock, the parts of a shard have equal times.
static void search_part(const Campaign *campaign, const Program *job, FILE *rows, void *context) {
    Parts *parts = context;
    Tuner *tuner = parts->tuner;
    if (is_cancelled(&parts->budget)) return;
    uint32_t index = (uint32_t)(job - parts->jobs.items);
    uint32_t waiting = campaign->programs.count - (uint32_t)(job - campaign->programs.items);
    Budget budget = part_of_budget(&parts->budget, 1 / ceil((double)waiting / campaign->job_limit));
    budget.evaluations = (uint64_t)((double)parts->budget.evaluations * parts->shares.items[index]);
    tuner->part = index + 1;
    tuner->random.state = hash_mix(tuner->random.state, index);
    run_laps(tuner, &budget, laps_in_part(tuner));
    write_plan(tuner, tuner->workshop->plan, parts->jobs.count, rows);
}

// All calls of a function may have to be inlined before anything is gained, and the callers may lie in several parts.
static void open_search(Tuner *tuner, Budget *budget, uint32_t part_count) {
    Budget opening = part_of_budget(budget, fmin(SHARE_FOR_OPENING, closing_share(tuner, part_count)));
    if (varies(tuner, &inline_decision) && !is_spent(&opening)) run_stage(tuner, &inline_decision, &opening);
}

static void search_parts(Tuner *tuner, Budget *budget, bool is_shard, FILE *out) {
    Parts parts = {.tuner = tuner};
    cut_into_parts(&parts);
    open_search(tuner, budget, parts.jobs.count);
    parts.budget = part_of_budget(budget, 1 - closing_share(tuner, parts.jobs.count));
    if (is_shard) parts.budget.deadline = budget->deadline;
    Campaign campaign = tuner->kit->campaign;
    campaign.programs = parts.jobs;
    keep_shard(&campaign);
    fputs("part,parts," LOG_HEADER, out);
    run_campaign(&campaign, search_part, &parts, out);
}

void search_shard(Tuner *tuner, FILE *out) { search_parts(tuner, tuner->budget, true, out); }

// ---- Merging

typedef struct {
    Plan *layer;
    const Map *answers;
    Map visits;
    uint32_t matched;
    Arena *arena;
} PlanReader;

static bool is_same_answer(const DecisionKind *kind, Answer a, Answer b) {
    if (kind->accepts) return !strcmp(a.text, b.text);
    return a.choice == b.choice && (!kind->uses_probability || a.probability == b.probability);
}

static void take_row(const Question *question, Ruling ruling, void *context) {
    PlanReader *reader = context;
    const char *site = name_site(&reader->visits, ruling.kind, question->site, reader->arena);
    const Answer *answer = (const Answer *)(uintptr_t)map_get(reader->answers, site_key(ruling.kind->name, site));
    if (!answer) return;
    reader->matched++;
    const Ruling *planned = find_ruling(reader->layer, ruling.site);
    ruling.answer = *answer;
    if (!planned || !is_same_answer(ruling.kind, planned->answer, *answer))
        add_ruling(reader->layer, ruling, reader->arena);
}

// Returns how many rows have found their site.
static uint32_t merge_parts(Tuner *tuner, Shards shards) {
    Workshop *workshop = tuner->workshop;
    uint32_t matched = 0;
    for (uint32_t part = 0; part < shards.count; part++) {
        if (!shards.answers[part].count) continue;
        PlanReader reader = {new_layer(workshop->plan, workshop->arena), &shards.answers[part],
                             .arena = workshop->arena};
        rehearse(workshop, reader.layer, (Listener){NULL, &reader, take_row});
        if (reader.layer->rulings.count) offer(tuner, reader.layer);
        matched += reader.matched;
    }
    show_progress(tuner, "merge");
    return matched;
}

void tune_program(Tuner *tuner, Shards shards) {
    Budget budget = part_of_budget(tuner->budget, 1 - SHARE_FOR_REDUCTION);
    budget.evaluations = tuner->budget->evaluations;
    bool is_given = shards.count;
    if (!is_given) {
        const char *path = temporary_file(".csv");
        Output rows = output_open(path);
        search_parts(tuner, &budget, false, rows.stream);
        output_commit(&rows);
        shards = read_rows((StringVec){&path, 1, 1}, tuner->workshop->arena);
    } else {
        open_search(tuner, &budget, shards.count);
    }
    if (!merge_parts(tuner, shards) && is_given && tuner->workshop->default_plan->rulings.count)
        fatal("the files to merge are not about %s", tuner->workshop->program->path);
    budget.evaluations = (uint64_t)((double)budget.evaluations * closing_share(tuner, shards.count));
    run_laps(tuner, &budget, 1);
    if (is_cancelled(&budget)) return;
    reduce_orders(tuner);
    show_progress(tuner, "reduce");
}
