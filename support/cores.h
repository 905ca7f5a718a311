// The cores that a process may use beyond its own.
#pragma once

#include "support/base.h"

// Returns how many it got, at once: tokens of make's jobserver if there is one, or else cores that are idle.
uint32_t borrow_cores(uint32_t wanted);
// Gives them all back. So does `exit`.
void return_cores(void);
