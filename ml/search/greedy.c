// The algorithms that use no random numbers. Each makes systematic changes to the best candidate so far, and ends by
// itself.
#include "ml/search/search.h"

// ---- One gene at a time

// Sets one gene, or with `whole_group` each that is in its group and has room for the value.
static void try_value(Search *search, uint32_t place, uint32_t value, bool whole_group) {
    Arena scratch = {0};
    Genes genes = copy_genes(&scratch, search->best.genes);
    genes.items[place] = value;
    for (uint32_t i = 0; whole_group && i < genes.count; i++) {
        GeneRange range = range_of(&search->problem, i);
        if (range.group == range_of(&search->problem, place).group && value >= range.low && value <= range.high)
            genes.items[i] = value;
    }
    if (genes_key(genes) != genes_key(search->best.genes)) try_genes(search, genes);
    arena_release(&scratch);
}

// Coordinate descent. A group is moved as one when its first gene has its turn.
void sweep(Search *search) {
    double before;
    do {
        before = search->best.cost;
        Map seen_groups = {0};
        for (uint32_t place = 0; place < search->best.genes.count && !is_over(search); place++) {
            GeneRange range = range_of(&search->problem, place);
            bool leads_group = range.group && !(*map_place(search->arena, &seen_groups, range.group))++;
            for (uint32_t value = range.low; leads_group && value <= range.high; value++)
                try_value(search, place, value, true);
            for (uint32_t value = range.low; value <= range.high; value++) try_value(search, place, value, false);
        }
    } while (search->best.cost < before);
}

// ---- Phase ordering

void insert_each(Search *search) {
    double before;
    do {
        before = search->best.cost;
        for (uint32_t symbol = 0; symbol < search->problem.symbol_count; symbol++) {
            Genes genes = search->best.genes;
            for (uint32_t place = 0; place <= genes.count && genes.count < LONGEST_SEQUENCE; place++)
                try_genes(search, splice(search->arena, genes, place, 0, (Genes){&symbol, 1, 0}));
        }
    } while (search->best.cost < before);
}

// ---- Elimination, after Pan and Eigenmann ("Fast and Effective Orchestration of Compiler Optimizations", 2006)
//
// A symbol is harmful if the sequence costs less with every occurrence of it left out.

// The harmful symbols, by the cost without them: the worst comes first.
static Ranking find_harmful(Search *search, Candidate base) {
    Ranking harmful = {0};
    for (uint32_t symbol = 0; symbol < search->problem.symbol_count; symbol++) {
        if (!has_symbol(base.genes, symbol)) continue;
        double cost = try_genes(search, without_symbol(search->arena, base.genes, symbol));
        if (cost < base.cost) vec_push(search->arena, &harmful, (Ranked){symbol, cost});
    }
    sort_ranking(harmful);
    return harmful;
}

// Drops the symbol if that helps, and says whether it did.
static bool drop(Search *search, Candidate *base, uint32_t symbol) {
    Genes genes = without_symbol(search->arena, base->genes, symbol);
    double cost = try_genes(search, genes);
    if (cost >= base->cost) return false;
    *base = (Candidate){genes, cost};
    return true;
}

void eliminate_batch(Search *search) {
    Genes genes = search->best.genes;
    Ranking harmful = find_harmful(search, search->best);
    for_each(harm, harmful) genes = without_symbol(search->arena, genes, harm->index);
    try_genes(search, genes);
}

void eliminate_in_turn(Search *search) {
    Candidate base = search->best;
    Ranking harmful = find_harmful(search, base);
    for_each(harm, harmful)
        if (!drop(search, &base, harm->index)) break;
}

void eliminate_iteratively(Search *search) {
    Candidate base = search->best;
    for (Ranking harmful; (harmful = find_harmful(search, base)).count;) drop(search, &base, harmful.items->index);
}

void eliminate_combined(Search *search) {
    Candidate base = search->best;
    for (Ranking harmful; (harmful = find_harmful(search, base)).count;)
        for_each(harm, harmful) drop(search, &base, harm->index);
}

// ---- Reduction, after Purini and Jain ("Finding Good Optimization Sequences Covering Program Space", 2013)

// Goes round the sequence until a whole lap deletes nothing.
static void delete_while(Search *search, bool keeps_ties) {
    Candidate base = search->best;
    for (uint32_t place = 0, kept = 0; kept < base.genes.count && !is_over(search);) {
        place %= base.genes.count;
        Genes genes = splice(search->arena, base.genes, place, 1, (Genes){0});
        double cost = try_genes(search, genes);
        if (cost < base.cost || (keeps_ties && cost == base.cost))
            base = (Candidate){genes, cost}, kept = 0;
        else
            place++, kept++;
    }
    search->best = base;
}

void reduce(Search *search) { delete_while(search, false); }
void shorten(Search *search) { delete_while(search, true); }

// ---- Covering, after the same paper

static double gain_of(const CoverProblem *problem, uint32_t choice) {
    double gain = 0;
    for (uint32_t i = 0; i < problem->case_count; i++)
        if (problem->costs[i][choice] < problem->lowest[i])
            gain += problem->weights[i] * (problem->lowest[i] - problem->costs[i][choice]);
    return gain;
}

void extend_cover(const CoverProblem *problem, IndexVec *chosen, uint32_t limit, Arena *arena) {
    while (chosen->count < limit) {
        Ranked best = {0};
        for (uint32_t choice = 0; choice < problem->choice_count; choice++) {
            double gain = gain_of(problem, choice);
            if (gain > best.value) best = (Ranked){choice, gain};
        }
        if (!best.value) return;
        for (uint32_t i = 0; i < problem->case_count; i++)
            if (problem->costs[i][best.index] < problem->lowest[i]) problem->lowest[i] = problem->costs[i][best.index];
        vec_push(arena, chosen, best.index);
    }
}
