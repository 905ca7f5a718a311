// A counted run: what each function of one build costs in estimated cycles, from how it really ran. The labellers, the
// ablation, the search and `calibrate` all measure speed by this.
//
//     compile -+-> add probes -> link -> run -> counts --+
//              +-> a copy of the machine code -----------+-> the cost model's terms -> cycles
#pragma once

#include "backend/mir.h"
#include "workbench/measure/campaign.h"

typedef struct {
    uint64_t key;          // by key_of
    double calls;          // in the run
    double expected_calls; // as the compiler had guessed
    FunctionCost cost;     // of all its calls
    MFunction code;        // only its blocks, as they were laid out
    const BlockFlow *flow; // in all its calls
    uint32_t first_counter;
} CountedFunction;

typedef struct {
    const char *fault; // null, or words to follow the program's name; there are then no costs
    uint64_t output_hash;
    Vec(CountedFunction) functions;
    Map by_key; // a place in `functions`, plus one
    CostTerms terms;
    FunctionCost total;
    Arena arena; // holds all but the fault; the caller releases it
} CountedRun;

// Builds the program as the compiler would, with whatever answers are forced on it, and runs it. Under --resume, a
// build that has been counted before is not run again.
CountedRun count_run(const Campaign *campaign, const Program *program, Compiler *compiler);
// The same without the run, so there are only bytes.
CountedRun count_bytes(const Program *program, Compiler *compiler);
// Null if the build has no such function.
const CountedFunction *find_counted(const CountedRun *run, uint64_t key);
