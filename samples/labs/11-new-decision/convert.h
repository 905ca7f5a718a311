#pragma once

#include "passes/pipeline.h"

extern const DecisionKind convert_decision;

// The pass: asks, and does as it is told.
bool convert_if_chosen(Function *fn, PassContext *context);
