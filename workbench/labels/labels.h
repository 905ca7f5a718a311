// Labels: what each choice would have cost at each decision of a program. None of them comes from a clock.
#pragma once

#include "ml/dataset.h"
#include "workbench/measure/campaign.h"

typedef Vec(DataRow) DataRowVec;

Goal goal_of_labels(const DecisionKind *kind, const CompileOptions *options);
// The kind's own choices; for order at -Os, also the default pipeline with each pass left out.
StringVec choices_to_measure(const DecisionKind *kind, const CompileOptions *options);

// Builds and runs the program if the labels need its profile. The rows are in the command line's arena.
DataRowVec label_program(const Campaign *campaign, const Program *program, const DecisionKind *kind, Words choices);
