#pragma once

#include <sched.h>
#include <stdbool.h>

// Adds to the set each core of a list as Linux writes it, such as "0-3,6,8-9\n".
void parse_core_list(const char *list, cpu_set_t *cores);

// Whether a core of this speed is a big one, on a machine whose fastest core has that speed. Cores of one kind can
// differ a little, so it is big with 85% or more. Both are 0 where the machine does not say, and then every core is
// big.
bool is_big(long speed, long fastest);
