// An experiment holds one program while tables of forced answers are tried on it. There are two ways to price a table.
// An estimate compiles only the functions that it changes, and takes their frequencies on trust. A measurement comes
// from a whole real build and, if the objective is about running, from a counted run whose output is checked.
#pragma once

#include "workbench/measure/campaign.h"
#include "workbench/measure/objective.h"

typedef struct HeldUnit HeldUnit;

// A function as it is after inlining, before its order of passes. Each candidate order starts from a copy of it.
typedef struct Snapshot {
    HeldUnit *unit;
    const Function *fn;
    uint64_t key, hash;                   // by function_key, and of its IR
    ForcedAnswer order;                   // the site at which it asks for its passes, with the policy's answer
    uint32_t preserved;                   // as in FunctionCost, in the latest estimate of the whole program
    Vec(const struct Snapshot *) callers; // that are compiled after it
} Snapshot;

// A source, or several that are merged.
struct HeldUnit {
    const Module *unoptimized;
    // The rest is made anew when answers_digest for the unit changes.
    uint64_t digest;
    Module *module;
    Vec(Snapshot) snapshots; // callees first
    Snapshot **by_symbol;
    uint32_t *preserved; // for BackendOptions
};

// The price of a function's code. What is `executed`, and the cycles, are for one call.
typedef struct {
    uint64_t bytes, instructions;
    double executed, cycles;
    uint32_t preserved;
    bool is_doubtful; // its frequencies are not to be trusted
} Price;

typedef struct {
    double calls;
    Metrics metrics;
} FunctionMeasurement;

typedef struct {
    const AnswerTable *answers; // that were measured
    const char *fault;          // null, or words to follow the program's name; the cost is then infinite
    double cost;
    Metrics total;
    ObjectSize size; // if size has weight
    Vec(FunctionMeasurement) functions;
    Map index; // by function: a place in `functions`, plus one
} Measurement;

typedef struct {
    Arena *arena;
    const Campaign *campaign;
    const Program *program;
    Objective objective;
    CompileOptions options;
    Compiler *compiler;
    const AnswerTable *followed; // by the compiler, at present
    AnswerTable no_passes;       // the layer that follow_up_to_orders puts on top
    Map orders;                  // by function: the ForcedAnswer of order_of
    Vec(HeldUnit) units;         // of the program's own sources, from the first estimate on

    Measurement baseline; // of the orders that a normal build chooses
    Measurement current;  // of the answers that are being improved

    bool has_output;      // some build has run,
    uint64_t output_hash; // and every other must print the same
    Map first_calls;      // by function: its calls before any inlining, once take_profile has run
    Map prices;           // by the hash of what was priced: a Price
    struct {              // the counts of an interpreted run, once a dynamic feature has been asked for
        const double *rows;
        Map row_by_function;
    } dynamic;
} Experiment;

// ---- Measurements (experiment.c)

// Measures the default build, which becomes the current one. A program that does not compile, or that must run
// and fails, is fatal. The campaign and the program must outlive the experiment.
Experiment *open_experiment(const Campaign *campaign, const Program *program, Objective objective);
Measurement measure_answers(Experiment *experiment, const AnswerTable *answers);
// Zero for a function that the build does not have.
FunctionMeasurement measurement_of(const Measurement *measurement, uint64_t function);
static inline double cost_of(const Experiment *experiment, Metrics metrics) {
    return weigh(&experiment->objective, metrics, experiment->baseline.total);
}

// Makes the compiler give these answers from now on.
void follow(Experiment *experiment, const AnswerTable *answers);
// The same, but every function's order of passes is empty, so the optimizer stops after inlining.
void follow_up_to_orders(Experiment *experiment, const AnswerTable *answers);
// The order that the policy last proposed for a function; an empty one if it never asked.
ForcedAnswer order_of(const Experiment *experiment, const Function *fn);
// Compiles the program's own sources with these answers, and throws the code away.
ObjectSize compile_and_observe(Experiment *experiment, const AnswerTable *answers, Observer observer);
// Builds the program into a temporary file and runs it once. Returns null, or a fault as in a Measurement.
// The file is named in *executable.
const char *build_and_check(Experiment *experiment, const AnswerTable *answers, const char **executable);
// Runs such a file again.
ProgramRun run_build(const Experiment *experiment, const char *executable);
// The answer of a kind that uses probabilities.
static inline Answer answer_with_chance(float chance) { return (Answer){chance < 0.5F, chance, NULL}; }
// Counts the calls in a run. If it `sets_branches`, each branch and switch gets its real probability among
// the current answers.
void take_profile(Experiment *experiment, bool sets_branches);

// ---- Estimates (estimate.c)

// Brings the units' snapshots up to date with the answers, and adds up their costs.
double estimate_program(Experiment *experiment, const AnswerTable *answers);
// The cost of one snapshot with these passes, or with its current ones for null, the rest being as in the latest
// estimate of the program.
double estimate_snapshot(Experiment *experiment, const Snapshot *snapshot, const char *passes);
// Its cost with these passes, plus what its callers gain or lose by the registers that it then leaves alone.
double estimate_with_callers(Experiment *experiment, const Snapshot *snapshot, const char *passes);
// Makes later estimates see no gain in the code that these passes make of the snapshot.
void mark_doubtful(Experiment *experiment, const Snapshot *snapshot, const char *passes);
// The passes that the latest estimate of the program gave it.
const char *current_order(const Experiment *experiment, const Snapshot *snapshot);

// A copy of the snapshot that has been through these passes. The caller frees it.
Function *copy_after_passes(Experiment *experiment, const Snapshot *snapshot, const char *passes);
// Compiles a copy of the function as it stands.
Price price_function(Function *fn, const BackendOptions *options);
// What a function with that price adds to each measure of a program, if it is compiled with these passes.
Metrics metrics_of(Price price, double calls, const char *passes);
