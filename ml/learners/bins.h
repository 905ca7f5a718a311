// The inputs of the examples, each cut into a few bins, so that a tree need only try a split between two bins.
#pragma once

#include "ml/learners/learner.h"

// The bins of all inputs are numbered together. An example lists only those that are not the usual ones of their
// inputs, which for flags that are mostly zero is a small part.
typedef struct {
    uint32_t count, example_count;
    uint32_t *first;       // by input, and one more: its lowest bin
    uint32_t *usual;       // by input: the bin with the most examples
    float *edges;          // by bin: its upper end
    size_t *first_unusual; // by example, and one more: where its list starts in `unusual`
    uint16_t *unusual;
    float *columns; // the inputs themselves, one after the other
} Bins;

// The result lives in the arena.
Bins sort_into_bins(const Examples *examples, Arena *arena);

// One input's value in each example.
static inline const float *column_of(const Bins *bins, uint32_t input) {
    return bins->columns + (size_t)input * bins->example_count;
}
