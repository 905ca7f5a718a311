// A policy is the way that one kind of decision is answered. This is the meaning of --policy.
#pragma once

#include "ml/decider.h"
#include "ml/model.h"
#include "support/random.h"

typedef enum {
    POLICY_MODEL,
    POLICY_HAND,
    POLICY_RANDOM,
    POLICY_INVERTED,
    POLICY_FIXED,
    POLICY_REPLAY,
    POLICY_ASK
} PolicyType;
// As the log names them.
extern const char *const policy_names[];

typedef struct Policy {
    const DecisionKind *kind;
    PolicyType type;
    const char *setting; // the KIND=POLICY that chose it, one pointer for all the kinds of `all`; null by default
    Answer fixed;
    const char *command;     // the agent's; null if it may not be run
    const uint32_t *numbers; // for the kind's tuned_rule; or null
    const bool *is_hidden;   // by feature: its model sees a zero in its place; or null
    bool is_embedded;        // its model is minicc's own, or would be if there were one
    Binding binding;         // without a model, unless the type needs one
} Policy;

// Before the path of a model file, this asks for that model's worst choice.
#define INVERTED_PREFIX "inverted:"
// Before a list of numbers, this asks for the hand rule with those.
#define TUNED_PREFIX "hand:"
// Before a command of the shell, this asks that command.
#define ASK_PREFIX "ask:"

// The settings, each KIND=POLICY, of all the options' policies.
StringVec split_settings(const DeciderOptions *options, Arena *arena);
// What a POLICY names, or null.
const char *asked_command(const char *policy);
const char *model_path(const DecisionKind *kind, const char *policy);
// The model files of all the settings, those that a later one overrides too.
StringVec named_model_files(const DeciderOptions *options, Arena *arena);

// A policy for each kind of the options, in `arena`.
Policy *choose_policies(const DeciderOptions *options, Arena *arena);

// Makes an answer of a choice's text, and says whether the kind has such a choice.
bool parse_choice(const DecisionKind *kind, const char *text, Answer *answer);

// Fills in from one to `limit` legal answers, the policy's favourite first, and returns how many.
// `source` says who really answered: that is the hand rule where the policy has no legal answer, and in place
// of an agent, which only the decider asks.
uint32_t propose(const Policy *policy, const Question *question, Random *random, Answer *answers, uint32_t limit,
                 PolicyType *source);
