// What a search minimizes: one measure of a program, or a weighted mix of several.
#pragma once

#include "workbench/measure/table.h"

// X(id, name, unit, needs a run, summary)
#define METRICS(X)                                                                                         \
    X(SIZE, "size", "bytes", false, "bytes of code and constants")                                         \
    X(INSTRUCTIONS, "instructions", "IR instructions", false, "IR instructions after the optimizer")       \
    X(COMPILE, "compile", "cycles to compile", false, "compile time, as counted work in estimated cycles") \
    X(EXECUTED, "executed", "executed IR instructions", true, "IR instructions that a run executes")       \
    X(SPEED, "speed", "estimated cycles", true, "estimated cycles of a run, from its exact counts")        \
    X(TOTAL, "total", "cycles to compile and run", true, "compile and speed added up")                     \
    X(TIME, "time", "microseconds", true, "CPU time of a run by the clock, the least of three")

typedef enum {
#define X(id, name, unit, needs_run, summary) METRIC_##id,
    METRICS(X)
#undef X
        METRIC_COUNT
} Metric;

typedef struct {
    const char *name, *summary, *unit;
    bool needs_run;
} MetricInfo;

extern const MetricInfo metric_info[METRIC_COUNT];

typedef struct {
    double of[METRIC_COUNT];
} Metrics;

typedef struct {
    const char *text; // without abbreviations
    Metrics weights;  // they add up to 1
    bool needs_run;
} Objective;

// Reads `NAME` or `NAME=WEIGHT,...`. Anything else is a usage error.
Objective parse_objective(const char *text, Arena *arena);
void print_objectives(FILE *out);

// Each measure counts as a share of the baseline's, so the baseline costs 1, and the costs of parts add up.
double weigh(const Objective *objective, Metrics metrics, Metrics baseline);
// Such as "1840 bytes (-5.2%)", for each measure that has weight.
const char *describe_metrics(const Objective *objective, Metrics metrics, Metrics baseline, Arena *arena);
