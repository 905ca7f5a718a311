// Probes: machine code that counts the edges of finished machine code, and shows them to a simulated predictor.
#pragma once

#include "backend/mir.h"
#include "runtime/counters.h"

// Gives a function that has been laid out its probes, whose counters are numbered from `first`. Returns how many.
uint32_t add_probes(MFunction *mf, uint32_t first);
// How control has flowed through the function, as it was before it got them. The counters start with its first.
BlockFlow *counted_flow(const MFunction *mf, const EdgeCounter *counters, Arena *arena);

// Writes the object file that a program with probes needs. The program will keep its counters in the file `counts`.
void write_probe_runtime(const char *counts, FILE *out);
