// The seam itself: replay first, then the policy, then the observer and the log.
//
// A site is turned into text only when a log is read or written. Random answers come from the seed, the function's
// name and a count of the questions asked about it, so they depend neither on the log nor on the other functions.
#include "ml/decider.h"

#include "ml/policy.h"
#include "support/fatal.h"
#include "support/file.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_KINDS = 16, MAX_REPLAY_WARNINGS = 10 };

typedef struct {
    const char *kind, *site;
    Answer answer;
    uint32_t line;   // 0 for one from --decide
    bool is_settled; // it was used, or a warning has been given
} ReplayRow;

// Where each kind stands in its sequence of random numbers.
typedef struct {
    const Name *function[MAX_KINDS];
    Random random[MAX_KINDS];
} Streams;

struct Decider {
    Arena arena;
    DeciderOptions options;
    Policy *policies; // one for each kind
    Streams streams;
    Overrule overrule;
    uint64_t final_count; // of the decisions so far
    bool is_in_trial;
    CsvWriter log;
    Map visits; // by site key: how often the site has asked
    Vec(ReplayRow) replay;
    Map replay_index; // by site key: an index into `replay`, plus one
};

const char *name_site(Map *visits, const DecisionKind *kind, const Site *site, Arena *arena) {
    Position at = site->position;
    char *place = arena_format(arena, "%s:%s:%u:%u", file_name(site->unit), site->function->text, at.line, at.column);
    while (at.inlined_at) {
        at = site->inlined_calls[at.inlined_at];
        place = arena_format(arena, "%s@%u:%u", place, at.line, at.column);
    }
    uint64_t visit = ++*map_place(arena, visits, site_key(kind->name, place));
    return visit == 1 ? place : arena_format(arena, "%s#%u", place, (uint32_t)visit);
}

// ---- Replay

static void add_replay_row(Decider *decider, ReplayRow entry) {
    uint64_t *index = map_place(&decider->arena, &decider->replay_index, site_key(entry.kind, entry.site));
    if (*index) decider->replay.items[*index - 1].is_settled = true;
    vec_push(&decider->arena, &decider->replay, entry);
    *index = decider->replay.count;
}

static void read_replay_row(Decider *decider, const CsvTable *table, const CsvRow *row) {
    const char *kind_name = row->cells[csv_column(table, "kind")], *choice = row->cells[csv_column(table, "choice")];
    const DecisionKind *kind = find_kind(decider->options.kinds, decider->options.kind_count, kind_name);
    ReplayRow entry = {kind_name, row->cells[csv_column(table, "site")], {0}, row->line, false};
    if (!kind || !parse_choice(kind, choice, &entry.answer)) {
        warning("%s:%u: ignored: there is no %s '%s'", table->path, row->line, kind ? "choice" : "kind",
                kind ? choice : kind_name);
        return;
    }
    int column = csv_find_column(table, "probability");
    if (kind->uses_probability && column != NO_COLUMN && !csv_is_missing(row, column)) {
        float probability = (float)csv_number(table, row, column);
        if (probability < 0 || probability > 1) fatal_at(table->path, row->line, "a probability is from 0 to 1");
        // Someone who edits only the choice means it.
        bool disagrees = entry.answer.choice ? probability > 0.5F : probability < 0.5F;
        entry.answer.probability = disagrees ? 1 - probability : probability;
    }
    add_replay_row(decider, entry);
}

static void read_override(Decider *decider, const char *text) {
    char *name = arena_string(&decider->arena, text, strlen(text)), *site = strchr(name, ':'),
         *choice = strrchr(name, '=');
    if (!site || !choice || choice < site) usage_error("--decide takes KIND:SITE=CHOICE, and not '%s'", text);
    *site++ = *choice++ = '\0';
    const DecisionKind *kind = find_kind(decider->options.kinds, decider->options.kind_count, name);
    ReplayRow entry = {.kind = name, .site = site};
    if (!kind || !parse_choice(kind, choice, &entry.answer))
        usage_error("--decide: there is no %s '%s'", kind ? "choice" : "kind", kind ? choice : name);
    add_replay_row(decider, entry);
}

static const char *origin_of(const Decider *decider, const ReplayRow *row, Arena *arena) {
    return row->line ? arena_format(arena, "%s:%u", decider->options.replay_path, row->line) : "--decide";
}

static bool replay_answer(Decider *decider, const Question *question, const char *site, Answer *answer) {
    uint64_t index = map_get(&decider->replay_index, site_key(question->kind->name, site));
    if (!index) return false;
    ReplayRow *row = &decider->replay.items[index - 1];
    row->is_settled = true;
    *answer = row->answer;
    if (question->legal >> answer->choice & 1) return true;
    warning("%s: ignored: %s=%s is not legal at %s", origin_of(decider, row, &decider->arena), row->kind, answer->text,
            site);
    return false;
}

void decider_report_unused(const Decider *decider) {
    Arena scratch = {0};
    uint32_t unused = 0;
    for_each(row, decider->replay)
        if (!row->is_settled && (!row->line || unused++ < MAX_REPLAY_WARNINGS))
            warning("%s: ignored: no %s decision was taken at %s", origin_of(decider, row, &scratch), row->kind,
                    row->site);
    if (unused > MAX_REPLAY_WARNINGS)
        warning("%s: %u more rows match no site", decider->options.replay_path, unused - MAX_REPLAY_WARNINGS);
    arena_release(&scratch);
}

// ---- The log

void write_log_row(CsvWriter *log, const DecisionKind *kind, const char *site, const char *policy, Answer answer) {
    csv_put_text(log, kind->name);
    csv_put_text(log, site);
    csv_put_text(log, policy);
    csv_put_text(log, answer.text);
    csv_put_number(log, kind->uses_probability ? answer.probability : NAN);
    csv_end_row(log);
}

static void log_decision(Decider *decider, const Question *question, const char *site, PolicyType source,
                         Answer answer) {
    const DecisionKind *kind = question->kind;
    if (kind->spell_out) answer.text = kind->spell_out(answer.text, question->features, &decider->arena);
    write_log_row(&decider->log, kind, site, policy_names[source], answer);
}

// ---- Deciding

Decider *decider_new(const DeciderOptions *options) {
    assert(options->kind_count <= MAX_KINDS);
    for (uint32_t i = 0; i < options->kind_count; i++)
        if (!options->kinds[i]->phase) internal_error("the decision '%s' names no phase", options->kinds[i]->name);
    Arena arena = {0};
    Decider *decider = arena_new(&arena, Decider);
    *decider = (Decider){.arena = arena, .options = *options, .log = {.out = options->log}};
    decider->policies = choose_policies(options, &decider->arena);
    if (options->replay_path) {
        CsvTable table = csv_read(&decider->arena, options->replay_path, "site");
        for_each(row, table.rows) read_replay_row(decider, &table, row);
    }
    for_each(text, options->overrides) read_override(decider, *text);
    if (options->log) fputs(LOG_HEADER, options->log);
    return decider;
}

void decider_free(Decider *decider) {
    Arena arena = decider->arena;
    arena_release(&arena);
}

Overrule decider_overrule(Decider *decider, Overrule overrule) {
    SWAP(decider->overrule, overrule);
    return overrule;
}

static Random *random_stream(Decider *decider, uint32_t kind_index, const Name *function) {
    Streams *streams = &decider->streams;
    if (streams->function[kind_index] != function) {
        streams->function[kind_index] = function;
        streams->random[kind_index].state = hash_mix(hash_mix(decider->options.seed, kind_index), function->hash);
    }
    return &streams->random[kind_index];
}

// Each candidate meets the random answers that it would meet if it were chosen.
static Answer run_trial(Decider *decider, const Trial *trial, const Answer *answers, uint32_t count) {
    Streams streams = decider->streams;
    bool was_in_trial = decider->is_in_trial;
    decider->is_in_trial = true;
    uint32_t best = 0;
    double lowest = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        double cost = trial->cost_of(&answers[i], trial->context);
        if (cost < lowest) best = i, lowest = cost;
        decider->streams = streams;
    }
    decider->is_in_trial = was_in_trial;
    return answers[best];
}

Answer decide_by_trial(Decider *decider, const DecisionKind *kind, const Site *site, const float *features,
                       ChoiceSet legal, const Trial *trial) {
    if (!decider) return hand_answer(kind, features, legal);
    uint32_t index = 0;
    while (index < decider->options.kind_count && decider->options.kinds[index] != kind) index++;
    if (index == decider->options.kind_count) internal_error("the decision '%s' is not in the table", kind->name);

    Question question = {kind, site, features, legal};
    Answer answers[MAX_CHOICES], answer;
    PolicyType source;
    const Policy *policy = &decider->policies[index], by_hand = {.kind = kind, .type = POLICY_HAND};
    uint64_t number = decider->final_count + 1;
    bool is_by_hand = decider->options.first_by_hand && number >= decider->options.first_by_hand;
    if (is_by_hand) policy = &by_hand;
    uint32_t count = propose(policy, &question, random_stream(decider, index, site->function), answers,
                             trial ? MIN(trial->tries, MAX_CHOICES) : 1, &source);
    bool is_watched = is_wanted(decider->options.observer, EVENT_DECISION);
    bool is_recorded = !decider->is_in_trial && (decider->log.out || decider->replay.count || is_watched);
    const char *site_text = is_recorded ? name_site(&decider->visits, kind, site, &decider->arena) : NULL;
    if (is_recorded && !is_by_hand && replay_answer(decider, &question, site_text, &answer))
        source = POLICY_REPLAY;
    else
        answer = trial && count > 1 ? run_trial(decider, trial, answers, count) : answers[0];

    if (decider->overrule.see) decider->overrule.see(&question, &answer, decider->overrule.context);
    if (is_recorded && decider->log.out) log_decision(decider, &question, site_text, source, answer);
    if (is_recorded && is_watched) {
        Verdict verdict = {
            question, answer, number, site_text, policy_names[source], policy->binding.model ? &policy->binding : NULL};
        notify(decider->options.observer, (Event){EVENT_DECISION, .verdict = &verdict});
    }
    decider->final_count += !decider->is_in_trial;
    return answer;
}

Answer decide(Decider *decider, const DecisionKind *kind, const Site *site, const float *features, ChoiceSet legal) {
    return decide_by_trial(decider, kind, site, features, legal, NULL);
}
