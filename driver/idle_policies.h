// Policies that the user has named, and that cannot act.
#pragma once

#include "driver/compiler.h"

// Why the policy that these options give a kind will answer nothing; null if it may, or is the plain hand rule.
const char *why_policy_is_idle(const CompileOptions *options, const DecisionKind *kind);

// Warns of each setting that is idle for all the kinds that it governs, under the compiler's code options.
void warn_of_idle_policies(const Compiler *compiler);
