// What a program that counts keeps for each edge out of a branch, and the names by which its code reaches the runtime.
// The names are none that C could use, so they clash with nothing in the program.
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t runs;
    uint64_t sampled, missed; // the runs that the simulated predictor saw, and those of them that it got wrong
} EdgeCounter;

// An int32_t. Each branch takes one from it, and is shown to the predictor if it is then negative.
#define COUNTDOWN_NAME "minicc.countdown"

// For -fprofile-generate: see profile.c.
#define SAMPLE_NAME "minicc.sample"
#define WRITE_PROFILE_NAME "minicc.write_profile"

// For counting machine code: see probes.c.
#define COUNTERS_NAME "minicc.counters"
#define PROBE_NAME "minicc.probe"
#define PROBED_NAME "minicc.probed"
enum { MOST_PROBES = 1 << 22 };
typedef struct {
    uint32_t branch; // the number of its first edge
    uint32_t edge;
} ProbedEdge;
