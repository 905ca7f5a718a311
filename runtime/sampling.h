// The predictor takes far longer than a branch, so it sees only bursts of them: the first quarter of a million, which
// is all of a short run, and then one in sixteen. The bursts come by count and not by the clock, so every run of a
// program sees the same ones.
#pragma once

#include "counters.h"
#include "predictor.h"

enum { FIRST_BURST = 1 << 18, BURST = 8191, PAUSE = 15 * BURST, WARM_UP = 64 };

// Every unit of a program may have these definitions, and the linker makes one of them.
#define SHARED(name) __asm__(name) __attribute__((visibility("hidden")))
int32_t countdown SHARED(COUNTDOWN_NAME);
struct {
    Predictor predictor;
    uint32_t seen; // in this burst
    bool has_paused;
} sampler SHARED("minicc.sampler");

// At the start of a burst the history is that of the burst before, so those branches do not count.
static inline void sample_edge(EdgeCounter *counter, uint32_t branch, uint32_t way) {
    bool is_right = predict_and_learn(&sampler.predictor, branch, (uint16_t)way);
    if (++sampler.seen > WARM_UP || !sampler.has_paused) counter->sampled++, counter->missed += !is_right;
    if (sampler.seen < (sampler.has_paused ? BURST : FIRST_BURST)) return;
    sampler.seen = 0;
    sampler.has_paused = true;
    countdown = PAUSE;
}
