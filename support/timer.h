// The stopwatch behind --time. Stages nest, and each is charged only the time that is its own.
#pragma once

#include "support/base.h"

#include <stdio.h>

// Seconds on a clock that never goes back.
double clock_seconds(void);

enum { TIMER_MAX_STAGES = 96, TIMER_MAX_DEPTH = 16 };

// The total of all the runs of one stage.
typedef struct {
    const char *name;
    double seconds;
    uint64_t runs;
    size_t added_bytes; // how far the peak of arena memory rose during the stage
} StageTime;

// A zeroed Timer is ready for use.
typedef struct {
    StageTime stages[TIMER_MAX_STAGES];
    StageTime *running[TIMER_MAX_DEPTH];
    uint32_t stage_count, depth;
    double last_seconds;
    size_t last_peak;
} Timer;

// Both do nothing when `timer` is null. The name must outlive the timer.
void timer_enter(Timer *timer, const char *stage);
void timer_leave(Timer *timer);

// A table with a row for each stage, in the order of their first runs.
void timer_print(const Timer *timer, FILE *out);
