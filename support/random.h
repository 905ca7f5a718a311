// Seeded pseudo-random numbers (SplitMix64). A seed gives the same sequence on every machine.
#pragma once

#include "support/base.h"

// Any state is a good seed.
typedef struct {
    uint64_t state;
} Random;

uint64_t random_bits(Random *random);
// From 0 to bound - 1. The bound must not be zero.
uint32_t random_below(Random *random, uint32_t bound);
// At least 0 and less than 1.
double random_fraction(Random *random);
void random_shuffle(Random *random, uint32_t *items, uint32_t count);
