// Who answers the compiler's questions: the policies, the log and the replayed decisions of one run.
#ifndef ML_DECIDER_H
#define ML_DECIDER_H

#include "ml/decision.h"
#include "support/csv.h"
#include "support/map.h"
#include "support/vec.h"

#include <stdio.h>

typedef struct {
    const DecisionKind *const *kinds; // every kind that may be asked; must outlive the decider
    uint32_t kind_count;
    StringVec policies;       // each the argument of one --policy; a later setting overrides an earlier one
    uint64_t seed;            // --seed
    bool for_size;            // -Os: use the embedded models that were trained for size
    FILE *log;                // --log, or null; the caller closes it after decider_free
    const char *replay_path;  // --replay, or null
    StringVec overrides;      // --decide: each is KIND:SITE=CHOICE, and acts as a last row of the replay file
    uint64_t first_by_hand;   // from the decision of this number on, the hand rule answers; 0 for never
    const Observer *observer; // or null
} DeciderOptions;

// A bad policy is a usage error; a bad model or replay file is fatal.
Decider *decider_new(const DeciderOptions *options);
// Warns of the replayed rows that matched no site. Call it when all units are compiled.
void decider_report_unused(const Decider *decider);
void decider_free(Decider *decider);

// The kind of that name, or null.
const DecisionKind *find_kind(const DecisionKind *const *kinds, uint32_t kind_count, const char *name);
// The hand rule's answer, with its text filled in.
Answer hand_answer(const DecisionKind *kind, const float *features, ChoiceSet legal);

// One decision, as an observer sees it. Nothing in it outlives the call.
typedef struct {
    const DecisionKind *kind;
    const Site *site;
    const float *features;
    ChoiceSet legal;
} Question;

// Sees each decision after the policy has answered, and may change the answer to another legal one.
typedef struct {
    void (*see)(const Question *question, Answer *answer, void *context);
    void *context;
} Overrule;

// Installs one, or none for a zeroed one, and returns the one before it.
Overrule decider_overrule(Decider *decider, Overrule overrule);

// A decision once it is final. Those taken inside a trial never are. Nothing in it outlives the call.
typedef struct Verdict {
    Question question;
    Answer answer;
    uint64_t number;               // from 1, over the whole run
    const char *site, *policy;     // as the log shows them
    const struct Binding *binding; // the model that the kind's policy asks, or null
} Verdict;

// The lines of a log.
#define LOG_HEADER "kind,site,policy,choice,probability\n"
void write_log_row(CsvWriter *log, const DecisionKind *kind, const char *site, const char *policy, Answer answer);

// A site as logs name it: `unit:function:line:column`, then `@line:column` for each inlined call, innermost first.
// `visits` counts the questions from each place, and the second one is `place#2`.
const char *name_site(Map *visits, const DecisionKind *kind, const Site *site, Arena *arena);
// A key for a Map.
static inline uint64_t site_key(const char *kind, const char *site) { return mix_text(mix_text(0, kind), site) >> 1; }

#endif
