// The search for one program's best plan. It takes the kinds of decision in turn, each with a share of the budget.
#ifndef WORKBENCH_SEARCH_STAGES_H
#define WORKBENCH_SEARCH_STAGES_H

#include "workbench/search/kit.h"

typedef struct {
    Kit *kit;
    Workshop *workshop;
    Budget *budget;
    StringVec kinds; // of decision that are varied; none for all. With a run, `branch` is set from its profile
    const Algorithm *for_orders;
    Advisor advisor; // if that needs one
    bool remembers;  // each subject's results go into the kit's knowledge base
    Map owners;      // by function: its part of the search, counted from 1; the first has all that are not listed
    uint32_t part;   // in which this process works, counted from 1; 0 when it may vary every function

    const Plan *best; // so far; never worse than the default
    Judgement best_judgement;
    uint64_t first_evaluations; // of the budget
    double started;
    Random random;
} Tuner;

bool varies(const Tuner *tuner, const DecisionKind *kind);
static inline bool owns(const Tuner *tuner, uint64_t function) {
    return !tuner->part || MAX(map_get(&tuner->owners, function), 1) == tuner->part;
}
// On standard error.
void show_progress(const Tuner *tuner, const char *stage);

// Judges the workshop's plan against the default.
void begin_tuning(Tuner *tuner);
// Has a plan judged. It becomes the workshop's unless it is worse.
Judgement offer(Tuner *tuner, const Plan *plan);
// These improve the workshop's plan: in one kind of decision, and in so many laps through all that are varied.
void run_stage(Tuner *tuner, const DecisionKind *kind, Budget *budget);
void run_laps(Tuner *tuner, Budget *budget, uint32_t laps);
// Takes the passes that do not matter out of the orders that have changed.
void reduce_orders(Tuner *tuner);

#endif
