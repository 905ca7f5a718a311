// Looking inside a run of the compiler: --print-after, --remarks and the limits that `minicc bisect` uses.
#pragma once

#include "driver/compiler.h"

// What a note about the last pass or decision within a limit begins with.
#define LIMIT_NOTE "minicc: note: "

// The passes, and then the other steps of the optimizer and the back end, which have only a name and a summary.
uint32_t step_count(void);
Pass step_at(uint32_t index);

// Makes it the compiler's observer. A bad name in the options is a usage error.
// The events of the functions that are shown go on to `next`.
void attach_watch(Compiler *compiler, Observer next);
// Warns if --function named nothing that was compiled.
void report_missing_function(const Watch *watch);

// Says what was decided, where, by whom and why. `module` is the one being compiled.
void print_remark(const Verdict *verdict, const Module *module, FILE *out);
