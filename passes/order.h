// The order decision: which passes run on a function, and in which order.
#pragma once

#include "passes/pipeline.h"

// Asks for an order and runs it. At -Os the best few are first tried on copies, by options->measure.
void run_chosen_order(Function *fn, const PipelineOptions *options);

// An order is a list with commas. Besides passes it may hold `speed` and `size`, which stand for the two default
// pipelines, `default`, which is the one for the level, `lean` and `bold`, which are its two runners-up, and `no-PASS`,
// which takes that pass out of all that comes before it. This gives the plain list, without the names of deleted
// passes.
const char *spell_out_order(const char *order, bool for_size, Arena *arena);

// Stored orders, models, logs and knowledge bases may name these. Each stands for no pass.
extern const Words deleted_passes;
