// Feature vectors: how far apart two are, and the tools that make them fit to be compared.
#pragma once

#include "support/vec.h"

// Past its end, a vector reads as zeros.
typedef Vec(float) Vector;

static inline double entry_of(Vector vector, uint32_t place) { return place < vector.count ? vector.items[place] : 0; }
Vector zero_vector(Arena *arena, uint32_t count);
void concatenate(Arena *arena, Vector *vector, Vector more);

typedef struct {
    const char *name, *summary;
    double (*between)(Vector a, Vector b); // 0 for equal vectors
    const char *usual_set;                 // of features, if it is meant for one; or null
} Distance;

extern const Distance distances[];
extern const uint32_t distance_count;
double cosine_distance(Vector a, Vector b);

// What is done to vectors before they are compared, in this order. A count of 0 leaves its step out.
typedef struct {
    uint32_t selected;   // keep so many columns: those that correlate most with the targets
    bool normalizes;     // give each column a mean of 0 and a variance of 1
    uint32_t components; // keep so many principal components
} VectorTools;

// Those steps, fitted to some rows.
typedef struct {
    bool is_identity;
    IndexVec columns;       // that are kept; a constant one never is
    double *means, *scales; // of those
    const double *axes;     // `components` rows of a weight for each kept column
    uint32_t components;
} Projection;

// The targets, one for each row, are read only to select columns.
Projection fit_projection(const Vector *rows, const double *targets, uint32_t count, VectorTools tools, Arena *arena);
Vector project(const Projection *projection, Vector vector, Arena *arena);

// An item of a list, with the number that it is ranked by.
typedef struct {
    uint32_t index;
    double value;
} Ranked;

typedef Vec(Ranked) Ranking;

// Puts the lowest value first, and equal ones in the order of their indexes.
void sort_ranking(Ranking ranking);
// The rows by their distance from a vector, nearest first.
Ranking rank_by_distance(const Vector *rows, uint32_t count, Vector vector, double (*between)(Vector, Vector),
                         Arena *arena);
