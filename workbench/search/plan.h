// A plan is a set of answers that overrule the policies: what --replay does, but in memory, and cheap to vary.
#ifndef WORKBENCH_SEARCH_PLAN_H
#define WORKBENCH_SEARCH_PLAN_H

#include "ir/ir.h"
#include "ml/decider.h"

// One answer at one site. The sites of a function, and of a unit, share a key.
typedef struct {
    const DecisionKind *kind;
    uint64_t site, function, unit;
    Answer answer;
} Ruling;

// A plan is a layer of rulings over an older plan. A zeroed one changes nothing.
typedef struct Plan {
    const struct Plan *base; // or null
    Vec(Ruling) rulings;
    Map index;   // by site: a place in `rulings`, plus one
    Map digests; // by function and by unit: see plan_digest
    // With numbers, that kind's hand rule answers where there is no ruling.
    const DecisionKind *tuned_kind;
    const uint32_t *numbers;
} Plan;

Plan *new_layer(const Plan *base, Arena *arena);
void add_ruling(Plan *plan, Ruling ruling, Arena *arena);
// The order of passes for a function. Its text must outlive the plan.
Ruling order_ruling(uint64_t function, const char *passes);
// The newest ruling for a site, or null. The site of an order is its function.
const Ruling *find_ruling(const Plan *plan, uint64_t site);

// A hash of the rulings other than orders. For a unit, of those that apply before any order is run: branches and
// inlining. For a function, of the later ones.
uint64_t plan_digest(const Plan *plan, uint64_t function_or_unit);

uint64_t unit_key(const char *unit);
uint64_t function_key(const char *unit, const Name *function);
static inline uint64_t key_of(const Function *fn) { return function_key(fn->module->name, fn->symbol->name); }
// The same for all the questions from one place.
uint64_t place_key(const DecisionKind *kind, const Site *site);

// Is told each question, with the answer that stands, and whether that differs from the policy's.
typedef struct {
    void (*hear)(const Question *question, Ruling ruling, bool is_overruled, void *context);
    void *context;
    // Is told before the plan is looked at, with the policy's answer, and so may still add a ruling. Either may be
    // null.
    void (*foresee)(const Question *question, Ruling ruling, void *context);
} Listener;

// Makes a compiler follow a plan.
typedef struct {
    const Plan *plan;
    Listener listener;  // may be zeroed
    bool skips_orders;  // every function is left as it is when its order is asked for
    Map visits, orders; // the latter by function: the Name of the passes that it was to get
    Arena visit_arena, *arena;
} Director;

// Starts a compilation, or a second look at the same code, in which each place asks for the first time.
void direct(Director *director, Decider *decider, const Plan *plan);
// The passes that a function was last to get; none if it was not asked.
const char *order_of(const Director *director, uint64_t function);

#endif
