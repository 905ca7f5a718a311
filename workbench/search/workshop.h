// A workshop holds one program while plans are tried on it. It has two ways to price a plan. An estimate compiles only
// the functions that the plan changes, and takes their frequencies on trust. A judgement comes from a whole real build
// and, if the objective is about running, from a counted run whose output is checked.
#ifndef WORKBENCH_SEARCH_WORKSHOP_H
#define WORKBENCH_SEARCH_WORKSHOP_H

#include "workbench/labels/labels.h"
#include "workbench/measure/objective.h"
#include "workbench/search/plan.h"

typedef struct Unit Unit;

// A function after inlining, before its order of passes.
typedef struct Routine {
    Unit *unit;
    const Function *fn;
    uint64_t key, hash;                  // by function_key, and of its IR
    const char *order;                   // that it would get if the plan had none for it
    uint32_t preserved;                  // as in FunctionCost, in the latest estimate of the whole program
    Vec(const struct Routine *) callers; // that are compiled after it
} Routine;

struct Unit {
    const char *source;
    const Module *unoptimized;
    // The rest is made anew when the plan's digest for the unit changes.
    uint64_t digest;
    Module *module;
    Vec(Routine) routines; // callees first
    Routine **by_symbol;
    uint32_t *preserved; // for BackendOptions
};

// The price of a function's code, for one call where it is about running.
typedef struct {
    uint64_t bytes, instructions;
    double executed, cycles;
    uint32_t preserved;
    bool is_doubtful; // its frequencies are not to be trusted
} Price;

typedef struct {
    double calls;
    Metrics metrics;
} FunctionJudgement;

typedef struct {
    const char *fault; // null, or words to follow the program's name; the cost is then infinite
    double cost;
    Metrics total;
    uint64_t new_run; // the key in Workshop.profiles, if a run had to be counted
    ObjectSize size;  // if size has weight
    Vec(FunctionJudgement) functions;
    Map index; // by function: a place in `functions`, plus one
} Judgement;

typedef struct {
    Arena *arena;
    const Campaign *campaign;
    const Program *program;
    Objective objective;
    CompileOptions options;
    Compiler *compiler;
    Director director;
    Vec(Unit) units; // the program's own sources

    const Plan *default_plan; // the orders that a normal build chooses
    Judgement default_judgement;
    const Plan *plan; // the one that is being improved
    Judgement judgement;

    bool has_output;          // some build has run,
    uint64_t output_hash;     // and every other must print the same
    Map profiles;             // by the hash of the optimized IR: a Profile
    const char *profile_path; // where the next counted run is to leave its counts, or null
    Map first_calls;          // by function: its calls before any inlining, once take_profile has run
    Vec(Price) prices;
    Map price_index; // by the hash of what was priced: a place in `prices`, plus one
    struct {         // the counts of an interpreted run, once a dynamic feature has been asked for
        const double *rows;
        Map row_by_function;
    } dynamic;
} Workshop;

// ---- Judgements (judge.c)

// Judges the default build, which becomes the plan. A program that does not compile, or that must run and fails, is
// fatal. The campaign and the program must outlive the workshop.
Workshop *open_workshop(const Campaign *campaign, const Program *program, Objective objective);
Judgement judge(Workshop *workshop, const Plan *plan);
// For a judgement that a child process has made: takes in the counts that it has left at `profile_path`.
void keep_run(Workshop *workshop, uint64_t new_run);
// Zero for a function that the build does not have.
FunctionJudgement judgement_on(const Judgement *judgement, uint64_t function);
static inline double cost_of(const Workshop *workshop, Metrics metrics) {
    return weigh(&workshop->objective, metrics, workshop->default_judgement.total);
}

// Compiles the program's own sources under a plan, and throws the code away.
ObjectSize rehearse(Workshop *workshop, const Plan *plan, Listener listener);
// Builds the program into a temporary file and runs it once. Returns null, or a fault as in a Judgement.
// With `executable`, the file is kept and named there.
const char *build_and_check(Workshop *workshop, const Plan *plan, const char **executable);
// Counts the calls in a run. If it `sets_branches`, each branch and switch gets its real probability in the workshop's
// plan.
void take_profile(Workshop *workshop, bool sets_branches);

// ---- Estimates (estimate.c)

// Brings the units' routines up to date with a plan, and adds up their costs.
double estimate_program(Workshop *workshop, const Plan *plan);
// The cost of one routine with these passes, the rest being as in the latest estimate of the program.
double estimate_routine(Workshop *workshop, const Routine *routine, const char *passes);
// The same, plus what its callers gain or lose by the registers that it then leaves alone.
double estimate_with_callers(Workshop *workshop, const Routine *routine, const char *passes);
// Makes later estimates see no gain in the code that these passes make of the routine.
void distrust(Workshop *workshop, const Routine *routine, const char *passes);
// The passes that the latest estimate of the program gave it.
const char *planned_order(const Workshop *workshop, const Routine *routine);

// Calls `use` on a copy of the routine that has been through these passes.
void with_passes_applied(Workshop *workshop, const Routine *routine, const char *passes,
                         void (*use)(Function *copy, void *context), void *context);
// Equal for functions that differ only in the numbers and positions of their values.
uint64_t hash_function(Function *fn);
Price price_function(Function *fn, const BackendOptions *options);
Metrics metrics_of(Price price, double calls, const char *passes);

#endif
