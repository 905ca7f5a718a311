// Small random functions whose arithmetic is safe only where a test has let it run.
#pragma once

#include "ir/ir.h"
#include "support/random.h"

// Each argument's lowest bits are also moved to the top of a word, so that numbers this narrow reach the ends of
// every type's range.
enum { NARROW_BITS = 4 };

// Adds `i64 f(i64, i64)` to the module. It is in SSA form already, so that two or three passes can do much with it.
Function *guarded_function(Module *module, Random *random);
