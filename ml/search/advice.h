// What a knowledge base has to say about a new case. The algorithms that need knowledge read it from their problem.
#pragma once

#include "ml/search/knowledge.h"

// How cases are compared.
typedef struct {
    IndexVec sets; // of features, end to end
    VectorTools tools;
    const Distance *distance;
} Likeness;

// A view of a knowledge base, which serves any number of new cases.
typedef struct {
    Arena *arena;
    const Knowledge *knowledge;
    Likeness likeness;
    Vec(Case) cases; // without those of the hidden code base, and without the sequences that were found on it
    Projection projection;
    Vector *rows;        // the cases' features, projected
    const Scorer *flags; // for each symbol, the log-odds that it is worth running; null until they are needed
} Advisor;

// `hidden` is a code base, or null. It is fatal if no case with a result is left.
Advisor new_advisor(const Knowledge *knowledge, Likeness likeness, const char *hidden, Arena *arena);

struct Advice {
    Advisor *advisor;
    Vector features;    // projected
    Ranking neighbours; // the advisor's cases
    uint32_t tries;     // the X of the strategies
    // The features, not yet projected, once a sequence has been applied. It gets the problem's context.
    Vector (*describe)(Genes genes, IndexVec sets, void *context, Arena *arena);
};

// The caller fills in `tries` and `describe`.
Advice advise(Advisor *advisor, Vector features, Arena *arena);

// The sequences that together do best on these cases, the most useful first. At most `limit`, and none that adds
// nothing.
IndexVec cover_cases(const Advisor *advisor, uint32_t limit, Arena *arena);
