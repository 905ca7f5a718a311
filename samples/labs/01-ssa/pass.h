#pragma once

#include "ir/ir.h"

// Changes one function, keeping its meaning. What it takes from `scratch` is freed afterwards.
void run_my_pass(Function *fn, Arena *scratch);
