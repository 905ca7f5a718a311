// Who answers the compiler's questions: the policies, the forced answers and the log of one run.
#pragma once

#include "ml/forced.h"
#include "support/vec.h"

#include <stdio.h>

typedef struct {
    const DecisionKind *const *kinds; // every kind that may be asked; must outlive the decider
    uint32_t kind_count;
    StringVec policies;       // each the argument of one --policy; a later setting overrides an earlier one
    bool are_policies_stored; // they come from an object file, so no command in them is run
    uint64_t seed;            // --seed
    bool for_size;            // -Os: use the embedded models that were trained for size
    FILE *log;                // --log, or null; the caller closes it after decider_free
    bool logs_features;       // --log-features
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

// For the code that is compiled from here on. The log, the replayed rows and the count of decisions carry on.
// Of the options it takes only the policies, whether they are stored, the seed and the goal.
void decider_change_policies(Decider *decider, const DeciderOptions *options);
// One for each kind.
const struct Policy *decider_policies(const Decider *decider);
// Forgets what each function has asked, so that the same code can be compiled again and have the same sites.
void decider_restart(Decider *decider);
// Restarts, and lays a table over the replayed rows, in place of the last one. It is not copied, and may be null.
void decider_force(Decider *decider, const AnswerTable *answers);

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

// A decision once it is final. Those taken inside a trial never are. Nothing in it outlives the call.
typedef struct Verdict {
    Question question;
    Answer answer, proposed;       // the latter is the policy's favourite, whatever was forced
    uint64_t number;               // from 1, over the whole run
    const char *site, *policy;     // as the log shows them
    const struct Binding *binding; // the model that the kind's policy asks, or null
} Verdict;

// The row that would force the same answer again, with its text spelled out.
ForcedAnswer repeat_verdict(const Verdict *verdict);

// The lines of a log.
#define LOG_COLUMNS "kind,site,policy,choice,probability"
#define LOG_HEADER LOG_COLUMNS "\n"
void write_log_row(CsvWriter *log, const DecisionKind *kind, const char *site, const char *policy, Answer answer);
