// Labels: what each choice would have cost at each decision of a program. None of them comes from a clock.
#ifndef WORKBENCH_LABELS_LABELS_H
#define WORKBENCH_LABELS_LABELS_H

#include "driver/compiler.h"
#include "ml/dataset.h"
#include "passes/branches/profile.h"
#include "workbench/measure/campaign.h"

typedef Vec(DataRow) DataRowVec;

Goal goal_of_labels(const DecisionKind *kind, const CompileOptions *options);
// The kind's own choices; for order at -Os, also the default pipeline with each pass left out.
StringVec choices_to_measure(const DecisionKind *kind, const CompileOptions *options);

// Builds and runs the program if the labels need its profile. The rows are in the command line's arena.
DataRowVec label_program(const Campaign *campaign, const Program *program, const DecisionKind *kind, Words choices);

// Optimizes the program's own sources with a profile, for the sake of an observer of EVENT_COSTS.
void observe_profile(Compiler *compiler, const Program *program, const char *profile, Observer observer);

// The optimized IR of a source, which the caller frees. Errors are fatal.
Module *optimized_module(Compiler *compiler, const char *source);
void add_cost(FunctionCost *total, FunctionCost more);
// The sum over the module's definitions, with cycles for the whole run.
FunctionCost measure_module(const Module *module, const BackendOptions *options);

#endif
