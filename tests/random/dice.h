// Seeded choices for the program generators. A seed gives the same text whichever compiler built the generator,
// provided that no call has two arguments that both throw the dice.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))
#define PICK(dice, array) ((array)[below(dice, LENGTH(array))])

typedef struct {
    uint64_t state;
} Dice;

// Takes the seed from the command line.
static inline Dice dice_from_arguments(int argc, char **argv) {
    char *end = NULL;
    Dice dice = {argc == 2 ? strtoull(argv[1], &end, 10) : 0};
    if (end && end != argv[1] && !*end) return dice;
    fprintf(stderr, "usage: %s SEED\n", argv[0]);
    exit(2);
}

// SplitMix64.
static inline uint64_t random_bits(Dice *dice) {
    uint64_t bits = dice->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

static inline int below(Dice *dice, int limit) { return (int)((random_bits(dice) >> 32) * (uint64_t)limit >> 32); }
static inline int between(Dice *dice, int low, int high) { return low + below(dice, high - low + 1); }
static inline bool one_in(Dice *dice, int odds) { return below(dice, odds) == 0; }
