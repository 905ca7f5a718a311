// A recording of one compilation, for the page: a JSON object for each thing that happens to a function, in order.
// Each has a `type` and a `function`. The scripts in page/ are the only readers.
#pragma once

#include "backend/schedule/schedule.h"
#include "ml/decider.h"
#include "workbench/views/json.h"

// A zeroed one with `arena` and `json.out` set is ready for use.
typedef struct Recording {
    Arena *arena;
    Json json;
    const Module *module;
    Map trails;            // by the id of a function's name: its Trail
    Map names;             // by function_key: a function's name in the module, which linking may have changed
    Map is_file_mentioned; // by Position.file
} Recording;

// A function after a step: as machine code if `mf` is not null, or else as IR.
void record_step(Recording *recording, const Function *fn, const MFunction *mf, const char *step);
void record_region(Recording *recording, const MFunction *mf, const ScheduledRegion *chosen);
void record_assignment(Recording *recording, const struct Allocation *allocation);
void record_decision(Recording *recording, const Verdict *verdict);
// What all decisions of a kind share.
void record_kind(Json *json, const DecisionKind *kind);

// For the functions above. A record is closed with json_close.
void open_record(Recording *recording, const char *type, const Name *function);
// A position as "file:line", followed by the same for each inlined call that it came through.
void record_place(Recording *recording, const char *key, Position position);
