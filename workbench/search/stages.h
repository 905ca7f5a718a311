// The search for one program's best answers. It takes the kinds of decision in turn, each with a share of the budget.
#pragma once

#include "workbench/search/kit.h"

typedef Vec(const DecisionKind *) KindVec;

typedef struct {
    Kit *kit;
    Experiment *experiment;
    Budget *budget;
    KindVec kinds; // that are varied, from order_stages. With a run, probabilities are set from its profile
    const Algorithm *for_orders;
    Advisor advisor; // if that needs one
    bool remembers;  // each subject's results go into the kit's knowledge base
    Map owners;      // by function: its part of the search, counted from 1; the first has all that are not listed
    uint32_t part;   // in which this process works, counted from 1; 0 when it may vary every function

    Measurement best;           // so far; never worse than the baseline
    uint64_t first_evaluations; // of the budget
    double started;
    Random random;
} Tuner;

// The kinds that have these names, or all if there are none, in the order in which a lap takes them.
KindVec order_stages(StringVec names, Arena *arena);
static inline bool owns(const Tuner *tuner, uint64_t function) {
    return !tuner->part || MAX(map_get(&tuner->owners, function), 1) == tuner->part;
}
// On standard error.
void show_progress(const Tuner *tuner, const char *stage);

// Compares the current answers with the default.
void begin_tuning(Tuner *tuner);
// Measures a candidate. It becomes the current answers unless it is worse.
Measurement offer(Tuner *tuner, const AnswerTable *answers);
// These improve the current answers: in one kind of decision, and in so many laps through all that are varied.
void run_stage(Tuner *tuner, const DecisionKind *kind, Budget *budget);
void run_laps(Tuner *tuner, Budget *budget, uint32_t laps);
// Takes the passes that do not matter out of the orders that have changed.
void reduce_orders(Tuner *tuner);
