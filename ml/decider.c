// The seam itself. A question goes to its kind's policy; a forced answer, if there is one, replaces the policy's; and
// the result goes to the log and the observer.
//
// All that one decision leaves for the next is in the FunctionState of its own function, and a trial puts that back.
// So functions can be compiled in any order. Only --decision-limit, which numbers the decisions of a run, cannot.
// As a rule there is nothing to leave at all, and then threads may share the decider.
#include "ml/decider.h"

#include "ml/agent.h"
#include "ml/policy.h"
#include "support/bitset.h"
#include "support/fatal.h"
#include "support/file.h"

#include <math.h>

enum { MAX_KINDS = 16, MAX_REPLAY_WARNINGS = 10 };

// Where a row of the replay table came from, for warnings.
typedef struct {
    const char *site;
    uint32_t line;   // 0 for one from --decide
    bool is_settled; // it was used, or a warning has been given
} ReplayOrigin;

typedef struct {
    Map visits;               // for name_site
    Map visits_in_trial;      // the same for one candidate of a trial, and empty at its start
    Random random[MAX_KINDS]; // each kind's own stream of random answers
} FunctionState;

struct Decider {
    Arena arena;
    DeciderOptions options;
    Policy *policies;          // one for each kind
    const AnswerTable *forced; // or null; it lies over `replay`
    AnswerTable replay;
    Vec(ReplayOrigin) origins; // one for each row of `replay`
    uint64_t final_count;      // of the decisions so far
    bool is_in_trial;
    CsvWriter log;
    Map functions; // by function_key: a FunctionState
    Arena scratch; // holds those, and the names of sites, until the next restart
};

// ---- Replay

static void add_replay_row(Decider *decider, ForcedAnswer row, const char *site, uint32_t line) {
    uint64_t hidden = map_get(&decider->replay.index, row.site);
    if (hidden) decider->origins.items[hidden - 1].is_settled = true;
    force_answer(&decider->replay, row, &decider->arena);
    vec_push(&decider->arena, &decider->origins, (ReplayOrigin){site, line, false});
}

static void read_replay(Decider *decider, const DeciderOptions *options) {
    CsvTable log = csv_read(&decider->arena, options->replay_path, "site");
    for_each(line, log.rows) {
        ForcedAnswer row;
        const char *fault = read_forced_answer(options->kinds, options->kind_count, &log, line, &row, &decider->arena);
        if (fault)
            warning("%s:%u: ignored: %s", log.path, line->line, fault);
        else
            add_replay_row(decider, row, line->cells[csv_column(&log, "site")], line->line);
    }
}

static void read_override(Decider *decider, const char *text) {
    char *name = arena_string(&decider->arena, text, strlen(text)), *site = strchr(name, ':'),
         *choice = strrchr(name, '=');
    if (!site || !choice || choice < site) usage_error("--decide takes KIND:SITE=CHOICE, and not '%s'", text);
    *site++ = *choice++ = '\0';
    ForcedAnswer row;
    const char *fault = parse_forced_answer(decider->options.kinds, decider->options.kind_count, name, site, choice,
                                            &row, &decider->arena);
    if (fault) usage_error("--decide: %s", fault);
    add_replay_row(decider, row, site, 0);
}

static const char *describe_origin(const Decider *decider, const ReplayOrigin *origin, Arena *arena) {
    return origin->line ? arena_format(arena, "%s:%u", decider->options.replay_path, origin->line) : "--decide";
}

// The rows that the user wrote are the only ones that are worth a warning when they do not fit.
static const ForcedAnswer *use_replay_row(Decider *decider, const Question *question, uint64_t site) {
    const ForcedAnswer *row = find_answer(&decider->replay, site);
    if (!row) return NULL;
    ReplayOrigin *origin = &decider->origins.items[row - decider->replay.rows.items];
    origin->is_settled = true;
    if (!(question->legal >> row->answer.choice & 1))
        warning("%s: ignored: %s=%s is not legal at %s", describe_origin(decider, origin, &decider->scratch),
                row->kind->name, row->answer.text, origin->site);
    return row;
}

void decider_report_unused(const Decider *decider) {
    Arena scratch = {0};
    uint32_t unused = 0;
    for_each(origin, decider->origins)
        if (!origin->is_settled && (!origin->line || unused++ < MAX_REPLAY_WARNINGS))
            warning("%s: ignored: no %s decision was taken at %s", describe_origin(decider, origin, &scratch),
                    decider->replay.rows.items[origin - decider->origins.items].kind->name, origin->site);
    if (unused > MAX_REPLAY_WARNINGS)
        warning("%s: %u more rows match no site", decider->options.replay_path, unused - MAX_REPLAY_WARNINGS);
    arena_release(&scratch);
}

// ---- The log

static void put_log_cells(CsvWriter *log, const DecisionKind *kind, const char *site, const char *policy,
                          Answer answer) {
    csv_put_text(log, kind->name);
    csv_put_text(log, site);
    csv_put_text(log, policy);
    csv_put_text(log, answer.text);
    csv_put_number(log, kind->uses_probability ? answer.probability : NAN);
}

void write_log_row(CsvWriter *log, const DecisionKind *kind, const char *site, const char *policy, Answer answer) {
    put_log_cells(log, kind, site, policy, answer);
    csv_end_row(log);
}

// Each kind has features of its own, so they share one cell: `calls=2 loops=0`.
static void put_question_cells(CsvWriter *log, const Question *question) {
    const DecisionKind *kind = question->kind;
    Arena scratch = {0};
    const char *legal = NULL;
    for_each_bit(choice, question->legal & (ChoiceSet)low_mask(kind->choice_count))
        legal = legal ? arena_format(&scratch, "%s %s", legal, kind->choices[choice]) : kind->choices[choice];
    csv_put_text(log, legal ? legal : "");
    Answer hand = hand_answer(kind, question->features, question->legal);
    csv_put_text(log, kind->uses_probability ? float_text(hand.probability).text : hand.text);
    csv_put_text(log, "");
    for (uint32_t i = 0; i < kind->feature_count; i++)
        fprintf(log->out, "%s%s=%s", i ? " " : "", kind->features[i].name, float_text(question->features[i]).text);
    arena_release(&scratch);
}

static void log_verdict(Decider *decider, const Verdict *verdict) {
    put_log_cells(&decider->log, verdict->question.kind, verdict->site, verdict->policy,
                  repeat_verdict(verdict).answer);
    if (decider->options.logs_features) put_question_cells(&decider->log, &verdict->question);
    csv_end_row(&decider->log);
}

ForcedAnswer repeat_verdict(const Verdict *verdict) {
    const DecisionKind *kind = verdict->question.kind;
    const Site *site = verdict->question.site;
    Answer answer = verdict->answer;
    Arena scratch = {0};
    if (kind->spell_out) answer.text = kind->spell_out(answer.text, verdict->question.features, &scratch);
    answer.text = intern_string(answer.text)->text;
    arena_release(&scratch);
    return (ForcedAnswer){kind, site_key(kind->name, verdict->site), answer, function_key(site->unit, site->function),
                          unit_key(site->unit)};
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
    if (options->replay_path) read_replay(decider, options);
    for_each(text, options->overrides) read_override(decider, *text);
    if (options->log) fputs(options->logs_features ? LOG_COLUMNS ",legal,hand,features\n" : LOG_HEADER, options->log);
    return decider;
}

void decider_free(Decider *decider) {
    Arena arena = decider->arena;
    arena_release(&decider->scratch);
    arena_release(&arena);
}

const Policy *decider_policies(const Decider *decider) { return decider->policies; }

void decider_change_policies(Decider *decider, const DeciderOptions *options) {
    decider->options.policies = options->policies;
    decider->options.are_policies_stored = options->are_policies_stored;
    decider->options.seed = options->seed;
    decider->options.for_size = options->for_size;
    decider->policies = choose_policies(&decider->options, &decider->arena);
}

void decider_restart(Decider *decider) {
    arena_release(&decider->scratch);
    decider->functions = (Map){0};
}

void decider_force(Decider *decider, const AnswerTable *answers) {
    decider_restart(decider);
    decider->forced = answers;
}

bool is_stateless(const Decider *decider) {
    if (!decider) return true;
    for (uint32_t i = 0; i < decider->options.kind_count; i++)
        if (decider->policies[i].type == POLICY_RANDOM || decider->policies[i].command) return false;
    return !decider->forced && !decider->replay.phases && !decider->log.out && !decider->options.first_by_hand &&
           !is_wanted(decider->options.observer, EVENT_DECISION);
}

// A log does not name folders, so a/util.c:f and b/util.c:f count their visits together, and their sites stay distinct.
static FunctionState *state_of(Decider *decider, const Site *site) {
    uint64_t *place =
        map_place(&decider->scratch, &decider->functions, function_key(file_name(site->unit), site->function));
    if (*place) return (FunctionState *)(uintptr_t)*place;
    FunctionState *state = arena_new(&decider->scratch, FunctionState);
    for (uint32_t i = 0; i < decider->options.kind_count; i++)
        state->random[i].state = hash_mix(hash_mix(decider->options.seed, i), site->function->hash);
    *place = (uintptr_t)state;
    return state;
}

// Each candidate meets the random answers that it would meet if it were chosen.
static Answer run_trial(Decider *decider, const Site *site, const Trial *trial, const Answer *answers, uint32_t count) {
    bool has_state = !is_stateless(decider), was_in_trial = decider->is_in_trial;
    FunctionState *state = has_state ? state_of(decider, site) : &(FunctionState){0}, before = *state;
    if (has_state) decider->is_in_trial = true;
    uint32_t best = 0;
    double lowest = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        double cost = trial->cost_of(&answers[i], trial->context);
        if (cost < lowest) best = i, lowest = cost;
        *state = before;
    }
    if (has_state) decider->is_in_trial = was_in_trial;
    return answers[best];
}

// Naming a site takes longer than many a decision, so it is done only if somebody will read the name or look it up.
static bool needs_name(const Decider *decider, const DecisionKind *kind) {
    uint32_t phases = decider->replay.phases;
    for (const AnswerTable *layer = decider->forced; layer; layer = layer->base) phases |= layer->phases;
    return !decider->is_in_trial &&
           (phases >> kind->phase & 1 || decider->log.out || is_wanted(decider->options.observer, EVENT_DECISION));
}

// What the tables say to a question: a row, or another policy to ask, or neither.
typedef struct {
    const ForcedAnswer *row;
    const Policy *policy;
} Lookup;

static Lookup look_up(Decider *decider, const Verdict *verdict) {
    static const Policy hand_rules = {.type = POLICY_HAND};
    static const AnswerTable all_by_hand = {.policy = &hand_rules};
    const DecisionKind *kind = verdict->question.kind;
    bool is_past_limit = decider->options.first_by_hand && verdict->number >= decider->options.first_by_hand;
    uint64_t site = verdict->site ? site_key(kind->name, verdict->site) : 0;
    for (const AnswerTable *layer = is_past_limit ? &all_by_hand : decider->forced; layer; layer = layer->base) {
        uint64_t index = site ? map_get(&layer->index, site) : 0;
        if (index) return (Lookup){.row = &layer->rows.items[index - 1]};
        if (layer->policy && (!layer->policy->kind || layer->policy->kind == kind))
            return (Lookup){.policy = layer->policy};
    }
    return (Lookup){.row = site ? use_replay_row(decider, &verdict->question, site) : NULL};
}

static uint32_t index_of(const Decider *decider, const DecisionKind *kind) {
    for (uint32_t index = 0; index < decider->options.kind_count; index++)
        if (decider->options.kinds[index] == kind) return index;
    internal_error("the decision '%s' is not in the table", kind->name);
}

bool wants_features(const Decider *decider, const DecisionKind *kind) {
    if (!decider) return false;
    for (const AnswerTable *layer = decider->forced; layer; layer = layer->base)
        if (layer->policy && layer->policy->binding.model) return true;
    const Policy *policy = &decider->policies[index_of(decider, kind)];
    return policy->binding.model || policy->command || decider->options.logs_features ||
           is_wanted(decider->options.observer, EVENT_DECISION);
}

// To repeat the hand rule's choice is to give its whole answer: its probability, and its runners-up for a trial.
static uint32_t consult_agent(Decider *decider, const char *command, const Verdict *verdict, Answer *answers,
                              uint32_t count) {
    const Question *question = &verdict->question;
    FunctionState *state = state_of(decider, question->site);
    Map *visits = decider->is_in_trial ? &state->visits_in_trial : &state->visits;
    const char *site =
        verdict->site ? verdict->site : name_site(visits, question->kind, question->site, &decider->scratch);
    Answer hand = answers[0];
    answers[0] = ask_agent(command, question, site, decider->is_in_trial, hand);
    return strcmp(answers[0].text, hand.text) ? 1 : count;
}

Answer decide_by_trial(Decider *decider, const DecisionKind *kind, const Site *site, const float *features,
                       ChoiceSet legal, const Trial *trial) {
    if (!decider) return hand_answer(kind, features, legal);
    uint32_t index = index_of(decider, kind);
    Verdict verdict = {{kind, site, features, legal}, .number = decider->final_count + 1};
    if (needs_name(decider, kind))
        verdict.site = name_site(&state_of(decider, site)->visits, kind, site, &decider->scratch);
    const Policy *policy = &decider->policies[index];
    Random *random = policy->type == POLICY_RANDOM ? &state_of(decider, site)->random[index] : NULL;
    Answer answers[MAX_CHOICES];
    PolicyType source;
    uint32_t tries = trial ? MIN(trial->tries, MAX_CHOICES) : 1;
    uint32_t count = propose(policy, &verdict.question, random, answers, tries, &source);
    verdict.proposed = answers[0];

    Lookup forced = look_up(decider, &verdict);
    if (forced.policy) count = propose(policy = forced.policy, &verdict.question, random, answers, tries, &source);
    bool is_forced = forced.row && legal >> forced.row->answer.choice & 1;
    if (policy->command && !is_forced) {
        count = consult_agent(decider, policy->command, &verdict, answers, count);
        verdict.proposed = answers[0], source = POLICY_ASK;
    }
    if (is_forced)
        verdict.answer = forced.row->answer, source = POLICY_REPLAY;
    else
        verdict.answer = trial && count > 1 ? run_trial(decider, site, trial, answers, count) : answers[0];

    if ((verdict.site || decider->options.first_by_hand) && !decider->is_in_trial) decider->final_count++;
    if (!verdict.site) return verdict.answer;
    verdict.policy = policy_names[source];
    verdict.binding = policy->binding.model ? &policy->binding : NULL;
    if (decider->log.out) log_verdict(decider, &verdict);
    notify(decider->options.observer, EVENT_DECISION, .verdict = &verdict);
    return verdict.answer;
}

Answer decide(Decider *decider, const DecisionKind *kind, const Site *site, const float *features, ChoiceSet legal) {
    return decide_by_trial(decider, kind, site, features, legal, NULL);
}
