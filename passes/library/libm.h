// Recognizing calls of the functions of <math.h>.
#pragma once

#include "passes/library/builtins.h"

// Whether it calls the function of that name; or, if its result is a float, the one with an `f` after it.
bool calls_math(const Inst *call, const char *name);
// Whether it has so many arguments, all of the type of its result, which is float or double.
bool takes_floats(const Inst *call, uint32_t count);
