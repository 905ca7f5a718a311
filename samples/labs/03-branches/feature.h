#pragma once

#include "ir/analysis.h"

// Any number that describes the two-way branch at the end of `block`. It goes to `taken` if the source's condition is
// true, and otherwise to `other`. The function is in SSA form, and its loops and dominators are known.
double my_feature(const Block *block, const Block *taken, const Block *other);
