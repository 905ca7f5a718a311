// The bookkeeping that every algorithm shares. An algorithm only proposes candidates to `try_genes`, which prices each
// one once, charges the budget and remembers the best. So no algorithm can overspend, or end worse than its start.
#include "ml/search/search.h"

#include "support/process.h"

#include <math.h>

// A small space runs out of new candidates, and an easy one out of better ones.
enum { MOST_REPEATS = 2000, MOST_MISSES = 20000 };

const Algorithm algorithms[ALGORITHM_COUNT] = {
#define X(name, function, needs, summary) {name, summary, NEEDS_##needs, function},
    ALGORITHMS(X)
#undef X
};

Budget part_of_budget(Budget *whole, double share) {
    Budget part = {whole, whole->evaluations, whole->deadline, whole->stop};
    if (share >= 1) return part;
    part.evaluations = (uint64_t)ceil((double)whole->evaluations * share);
    if (isfinite(whole->deadline)) part.deadline -= (1 - share) * (whole->deadline - clock_seconds());
    return part;
}

bool is_spent(const Budget *budget) {
    if (is_cancelled(budget) || !budget->evaluations) return true;
    return (isfinite(budget->deadline) && clock_seconds() >= budget->deadline) ||
           (budget->whole && is_spent(budget->whole));
}

static Candidate evaluate(Search *search, Genes genes) {
    Candidate candidate = {copy_genes(search->arena, genes), search->problem.cost(genes, search->problem.context)};
    vec_push(search->arena, &search->tried, candidate);
    map_put(search->arena, &search->index, genes_key(genes), search->tried.count);
    return candidate;
}

Search begin_search(const Problem *problem, Budget *budget, uint64_t seed, Arena *arena) {
    Search search = {*problem, budget, arena, {seed}, .best_proposal = INFINITY};
    search.best = evaluate(&search, problem->start);
    return search;
}

bool is_over(const Search *search) {
    return search->repeats > MOST_REPEATS || search->misses > MOST_MISSES || is_spent(search->budget);
}

double try_genes(Search *search, Genes genes) {
    uint64_t known = map_get(&search->index, genes_key(genes));
    if (!known && is_over(search)) return INFINITY;
    Candidate candidate = known ? search->tried.items[known - 1] : evaluate(search, genes);
    for (Budget *budget = search->budget; budget && !known; budget = budget->whole) budget->evaluations--;
    search->repeats = known ? search->repeats + 1 : 0;
    search->misses += !known;
    if (candidate.cost < search->best.cost) search->best = candidate, search->misses = 0;
    search->best_proposal = MIN(search->best_proposal, candidate.cost);
    return candidate.cost;
}

Ranking rank_candidates(const Search *search) {
    Ranking all = {0}, distinct = {0};
    for (uint32_t i = 0; i < search->tried.count; i++)
        vec_push(search->arena, &all, (Ranked){i, search->tried.items[i].cost});
    sort_ranking(all);
    for_each(entry, all)
        if (!distinct.count || entry->value != vec_last(distinct).value) vec_push(search->arena, &distinct, *entry);
    return distinct;
}
