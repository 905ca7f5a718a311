// The decision seam: every heuristic in the compiler is one call of `decide`.
//
// The pass works out which choices are legal and describes the situation as a vector of features.
// The answer comes from a replayed log, a model, the hand rule, an agent or a random draw, and any of them gives
// correct code.
#pragma once

#include "support/arena.h"
#include "support/name.h"
#include "support/observer.h"
#include "support/position.h"
#include "support/words.h"

// Where a decision is taken. Sites that are alike, such as the copies of an unrolled loop, are told
// apart in logs by the order in which they ask.
typedef struct {
    const char *unit;
    const Name *function;
    Position position;
    const Position *inlined_calls; // what Position.inlined_at indexes
    const Name *subject;           // for people: what is decided about, such as a callee; or null
} Site;

typedef struct {
    const char *name, *meaning;
} Feature;

// From a list of `X(name, meaning)` rows, makes `Features`, a struct with a float for each; `FeatureVector`, the same
// as the array that `decide` takes; `named_features`, for a hand rule to read that array; and `feature_table`.
#define FEATURE_MEMBER(name, meaning) float name;
#define FEATURE_ROW(name, meaning) {#name, meaning},
#define DEFINE_FEATURES(ROWS)                                                                              \
    typedef struct {                                                                                       \
        ROWS(FEATURE_MEMBER)                                                                               \
    } Features;                                                                                            \
    typedef union {                                                                                        \
        Features named;                                                                                    \
        float values[sizeof(Features) / sizeof(float)];                                                    \
    } FeatureVector;                                                                                       \
    static Features named_features(const float *values) { return ((const FeatureVector *)values)->named; } \
    static const Feature feature_table[] = {ROWS(FEATURE_ROW)}

// A name for several features, for `minicc train --features` and `--without`.
typedef struct {
    const char *name, *members; // the latter with commas
    bool is_baseline;           // `train` shows a logistic regression on it beside the model
} FeatureSet;

typedef struct {
    uint32_t choice;   // an index into the kind's choices
    float probability; // for a kind with two choices: the chance that choice 0 is the right one
    const char *text;  // the choice as it is logged; for an open kind, this is the answer
} Answer;

// A set of choices, one bit each.
typedef uint32_t ChoiceSet;
#define ALL_CHOICES UINT32_MAX
enum { MAX_CHOICES = 32, MAX_FEATURES = 255 };

// A number in a hand rule, which `--policy KIND=hand:A,B,...` sets and `minicc tune` searches for.
typedef struct {
    const char *name, *meaning;
    uint32_t usual[2];  // for speed, and for size
    uint32_t low, high; // of the search
} RuleNumber;

// The parts of a compilation, in the order in which they happen. An answer can matter only to its own phase and later.
typedef enum {
    PHASE_PREDICT = 1, // branches get their probabilities
    PHASE_INLINE,      // calls are inlined
    PHASE_ORDER,       // a function's passes are chosen
    PHASE_PASSES,      // they run
    PHASE_BACKEND,
} Phase;

// How `minicc collect` finds out what each choice costs. docs/heuristics.md has the methods.
typedef enum {
    LABEL_SITES,     // change one answer at a time, in a copy of the function; this serves any kind
    LABEL_FUNCTIONS, // build the whole program with each choice; for a kind that is asked once in a function
    LABEL_HOT_SITES, // build and run the program with each choice on its hottest loops or branches
    LABEL_REPORTED,  // the pass itself knows, and reports EVENT_COSTS; such labels serve speed and size alike
} Labelling;

// What a choice takes besides run time. Labels for speed put a price on it, so that nothing is spent for no gain.
typedef enum {
    BURDEN_BYTES,          // of code
    BURDEN_PASSES,         // the optimizer's work, from DecisionKind.work
    BURDEN_ALLOCATOR_STEPS // the register allocator's work
} Burden;

typedef struct {
    const char *name, *question;
    Phase phase;
    const char *pass; // the one that asks, if it is a pass and has another name than the kind; or null
    Labelling for_speed, for_size;
    Burden burden;
    double price; // of doubling the program's burden, as a share of run time; 0 for the usual price of bytes
    // For BURDEN_PASSES: the work that an answer asks of the compiler.
    double (*work)(const char *text, const float *features, Arena *arena);
    // For a decision about a call: the share of the callee's bytes that choice 0 keeps in the program.
    float (*share_of_callee)(const float *features);
    const char *const *choices;
    uint32_t choice_count;
    const Feature *features;
    uint32_t feature_count;
    // Returns a legal choice, and a probability if it has one.
    Answer (*hand_rule)(const float *features, ChoiceSet legal);
    // Whether there is nothing to guess at this site, as where a profile has counted it. The hand rule then answers in
    // place of a model. May be null.
    bool (*is_settled)(const float *features);
    // Set for an open kind, where a model, a log or the user may give any text that this accepts.
    bool (*accepts)(const char *text);
    // For an open kind whose texts have abbreviations: the full form, which is what the log shows. May be null.
    const char *(*spell_out)(const char *text, const float *features, Arena *arena);
    // Set when the pass uses the probability and not only the choice. Labels are then counts of each outcome.
    bool uses_probability;
    // Set, with the above, when the pass scales the probabilities that it gets at one place to add up to one.
    bool uses_shares;
    const char *part_of;            // the kind whose oracle, a profile, serves this one too; or null
    const FeatureSet *feature_sets; // ends with a zeroed one; or null
    // For a hand rule that has numbers: those, and the same rule with other values for them.
    const RuleNumber *numbers;
    uint32_t number_count;
    Answer (*tuned_rule)(const float *features, const uint32_t *numbers);
} DecisionKind;

// What the two choices cost at one site. For a probability, a choice's cost is how often the other was right.
typedef struct {
    const float *features;
    double costs[2];
} CostRow;

// The payload of EVENT_COSTS. A kind that uses shares has a row for each of them, and any other has one row.
typedef struct KnownCosts {
    const DecisionKind *kind;
    const Site *site;
    const CostRow *rows;
    uint32_t count;
} KnownCosts;

// The policies, the log and the replayed decisions of one run of the compiler.
typedef struct Decider Decider;

// `legal` has at least one choice in it. With a null decider, the hand rule answers.
Answer decide(Decider *decider, const DecisionKind *kind, const Site *site, const float *features, ChoiceSet legal);

// Whether no decision leaves a trace: none is logged, watched, forced, drawn by lot or put to an agent.
bool is_stateless(const Decider *decider);

// Whether anything but the hand rule may read this kind's features. If not, a pass may leave the others out.
bool wants_features(const Decider *decider, const DecisionKind *kind);

// Tries out choices for real. `cost_of` may take decisions of its own, which are neither logged nor replayed.
typedef struct {
    uint32_t tries;
    double (*cost_of)(const Answer *answer, void *context);
    void *context;
} Trial;

// Like `decide`, but the policy names its best few choices, and the one that costs least in the trial is the answer.
Answer decide_by_trial(Decider *decider, const DecisionKind *kind, const Site *site, const float *features,
                       ChoiceSet legal, const Trial *trial);
