// Searching for the cheapest candidate, where a candidate is a list of small whole numbers and only a callback knows
// what it costs. A candidate is either a vector, whose genes each have a range of their own, or a sequence, which has
// any length and whose genes are all symbols of one alphabet.
#pragma once

#include "ml/search/vectors.h"
#include "support/map.h"
#include "support/random.h"
#include "support/vec.h"

#include <signal.h>

typedef IndexVec Genes;
typedef Vec(Genes) GenesVec;

enum { LONGEST_SEQUENCE = 96 };

// The values of one gene of a vector, both ends included. Genes with the same `group` but 0 are also moved together.
typedef struct {
    uint32_t low, high, group;
} GeneRange;

typedef struct Advice Advice;

typedef struct {
    const GeneRange *ranges; // one for each gene of `start`; null for a sequence
    uint32_t symbol_count;   // of a sequence
    Genes start;             // the baseline
    GenesVec seeds;          // other good guesses, for the algorithms that can use some
    double (*cost)(Genes genes, void *context);
    void *context;
    const Advice *advice; // for the algorithms that need knowledge: see advice.h
} Problem;

// What may still be spent. Whatever a part spends, the whole spends too.
typedef struct Budget {
    struct Budget *whole; // or null
    uint64_t evaluations;
    double deadline;                   // by clock_seconds; infinite for none
    const volatile sig_atomic_t *stop; // a flag that cancels it, or null
} Budget;

static inline bool is_cancelled(const Budget *budget) { return budget->stop && *budget->stop; }

// A share, from 0 to 1, of what is left.
Budget part_of_budget(Budget *whole, double share);
bool is_spent(const Budget *budget);

typedef struct {
    Genes genes;
    double cost;
} Candidate;

typedef struct {
    Problem problem;
    Budget *budget;
    Arena *arena;
    Random random;
    Vec(Candidate) tried; // in order, the start first
    Map index;            // by the hash of a candidate: its place in `tried`, plus one
    Candidate best;
    double best_proposal;     // the least cost that the algorithm has asked for, which may be above the start's
    uint32_t repeats, misses; // in a row: candidates that were known, and new ones that were no better
} Search;

// Prices the start, which is free. All that the search makes is in `arena`.
Search begin_search(const Problem *problem, Budget *budget, uint64_t seed, Arena *arena);
// Prices a candidate once, and keeps a copy. A new one costs infinitely much when the search is over.
double try_genes(Search *search, Genes genes);
// Whether the budget is spent, or nothing new or better has turned up for very long.
bool is_over(const Search *search);
// Indexes into `tried`, the cheapest first. Of candidates that cost the same, only the earliest is there.
Ranking rank_candidates(const Search *search);

typedef enum { NEEDS_NOTHING, NEEDS_SEQUENCE, NEEDS_KNOWLEDGE } Needs; // knowledge is always about sequences

typedef struct {
    const char *name, *summary;
    Needs needs;
    void (*run)(Search *search); // leaves its result in search->best
} Algorithm;

// X(name, function, needs, summary)
#define ALGORITHMS(X)                                                                                          \
    X("random", search_randomly, NOTHING, "draw every candidate afresh")                                       \
    X("climb", climb, NOTHING, "try the seeds, then keep every small change that does not hurt")               \
    X("sweep", sweep, NOTHING, "give each gene in turn its best value")                                        \
    X("genetic", evolve, NOTHING, "breed a population, by tournament, crossover and mutation")                 \
    X("swarm", fly_swarm, NOTHING, "particles fly toward their own best place and the swarm's")                \
    X("active", learn_actively, NOTHING, "measure next what a committee of trees finds promising or doubtful") \
    X("insertion", insert_each, SEQUENCE, "phase ordering: insert each pass at its best place")                \
    X("batch", eliminate_batch, SEQUENCE, "elimination: drop all harmful passes at once")                      \
    X("improved-batch", eliminate_in_turn, SEQUENCE, "drop them one by one, worst first, while that helps")    \
    X("iterative", eliminate_iteratively, SEQUENCE, "drop the worst, and measure all again")                   \
    X("combined", eliminate_combined, SEQUENCE, "drop the worst, retest the other harmful ones, and repeat")   \
    X("reduce", reduce, SEQUENCE, "delete one pass at a time, if that helps")                                  \
    X("shorten", shorten, SEQUENCE, "delete one pass at a time, unless that hurts")                            \
    X("nearest", take_nearest, KNOWLEDGE, "the best sequence of the nearest known case")                       \
    X("elite", take_elite, KNOWLEDGE, "all its sequences that beat the baseline")                              \
    X("jx", take_just, KNOWLEDGE, "its X best sequences")                                                      \
    X("gx", take_good, KNOWLEDGE, "the X best that beat the baseline, going on to the next neighbours")        \
    X("common", take_common, KNOWLEDGE, "the most common subsequence of X neighbours' best")                   \
    X("best-k", take_cover, KNOWLEDGE, "the X sequences that cover the known cases best")                      \
    X("flags", predict_flags, KNOWLEDGE, "a logistic model for each pass says whether to run it")              \
    X("construct", construct, KNOWLEDGE, "append the best passes of the two cases nearest to the code so far") \
    X("case-based", adapt_cases, KNOWLEDGE, "evolve the sequences of similar cases")

#define X(name, function, needs, summary) void function(Search *search);
ALGORITHMS(X)
#undef X

enum {
#define X(name, function, needs, summary) ALGORITHM_##function,
    ALGORITHMS(X)
#undef X
        ALGORITHM_COUNT
};
extern const Algorithm algorithms[ALGORITHM_COUNT];

// ---- For the algorithms (genes.c). Each result is in the search's arena, and no argument is changed.

GeneRange range_of(const Problem *problem, uint32_t place);
// `genes` with `count` of them from `place` on replaced by `inserted`.
Genes splice(Arena *arena, Genes genes, uint32_t place, uint32_t count, Genes inserted);
static inline Genes copy_genes(Arena *arena, Genes genes) { return splice(arena, genes, 0, 0, (Genes){0}); }
Genes without_symbol(Arena *arena, Genes genes, uint32_t symbol);
bool has_symbol(Genes genes, uint32_t symbol);
// A key for a Map.
uint64_t genes_key(Genes genes);

Genes random_genes(Search *search);
Genes mutate(Search *search, Genes genes);
Genes cross(Search *search, Genes first, Genes second);

// ---- Covering (greedy.c)

typedef struct {
    const double *const *costs; // for each case, what each choice costs there; NaN where that is not known
    const double *weights;      // of a unit of each case's cost
    double *lowest;             // of each case under the choices so far; extend_cover keeps it up to date
    uint32_t case_count, choice_count;
} CoverProblem;

// Greedy cover: adds the choice that most lowers the cost when each case takes its best of those chosen, until there
// are `limit` or none lowers it.
void extend_cover(const CoverProblem *problem, IndexVec *chosen, uint32_t limit, Arena *arena);
