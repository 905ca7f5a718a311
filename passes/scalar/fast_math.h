// The rules of simplify that need floating liberties.
#pragma once

#include "passes/scalar/simplify.h"

// A rule for any instruction. It does nothing without liberties.
Inst *simplify_with_liberties(Simplifier *simplifier, Inst *inst);
