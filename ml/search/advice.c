// Strategies for a new case: like cases should like the same sequences. Elite, JX and GX are after YACoS (Zanella,
// da Silva and Pereira, 2020), and the flags after Cavazos and O'Boyle's method-specific compilation (2006).
#include "ml/search/advice.h"

#include "ml/learners/learner.h"
#include "support/fatal.h"

#include <math.h>

Advisor new_advisor(const Knowledge *knowledge, Likeness likeness, const char *hidden, Arena *arena) {
    Advisor advisor = {.arena = arena, .knowledge = knowledge, .likeness = likeness};
    advisor.rows = arena_array(arena, Vector, knowledge->cases.count);
    double *best_ratios = arena_array(arena, double, knowledge->cases.count);
    for_each(known, knowledge->cases) {
        Case visible = {known->name, known->codebase, known->features, {0}};
        for_each(result, known->results)
            if (!hidden || strcmp(knowledge->sequences.items[result->index].origin, hidden) != 0)
                vec_push(arena, &visible.results, *result);
        if (!visible.results.count || (hidden && !strcmp(known->codebase, hidden))) continue;
        advisor.rows[advisor.cases.count] = case_features(knowledge, known, likeness.sets, arena);
        best_ratios[advisor.cases.count] = visible.results.items[0].value;
        vec_push(arena, &advisor.cases, visible);
    }
    uint32_t count = advisor.cases.count;
    if (!count) fatal("%s knows no case%s%s", knowledge->path, hidden ? " outside " : "", hidden ? hidden : "");
    advisor.projection = fit_projection(advisor.rows, best_ratios, count, likeness.tools, arena);
    for (uint32_t i = 0; i < count; i++) advisor.rows[i] = project(&advisor.projection, advisor.rows[i], arena);
    return advisor;
}

Advice advise(Advisor *advisor, Vector features, Arena *arena) {
    features = project(&advisor->projection, features, arena);
    Ranking neighbours =
        rank_by_distance(advisor->rows, advisor->cases.count, features, advisor->likeness.distance->between, arena);
    return (Advice){.advisor = advisor, .features = features, .neighbours = neighbours};
}

static Genes sequence_of(const Advisor *advisor, uint32_t index) {
    return advisor->knowledge->sequences.items[index].genes;
}

static Ranking results_of_neighbour(const Advice *advice, uint32_t rank) {
    return advice->advisor->cases.items[advice->neighbours.items[rank].index].results;
}

// ---- Borrowing the neighbours' sequences

// Up to `limit` different sequences, each neighbour's best first, whose ratio is below `ceiling`.
static GenesVec borrow(Search *search, uint32_t neighbours, uint32_t limit, double ceiling) {
    const Advice *advice = search->problem.advice;
    IndexVec taken = {0};
    GenesVec sequences = {0};
    for (uint32_t rank = 0; rank < MIN(neighbours, advice->neighbours.count); rank++) {
        Ranking results = results_of_neighbour(advice, rank);
        for_each(result, results) {
            if (taken.count == limit || result->value >= ceiling || has_symbol(taken, result->index)) continue;
            vec_push(search->arena, &taken, result->index);
            vec_push(search->arena, &sequences, sequence_of(advice->advisor, result->index));
        }
    }
    return sequences;
}

static void try_all(Search *search, GenesVec sequences) {
    for_each(genes, sequences) try_genes(search, *genes);
}

void take_nearest(Search *search) { try_all(search, borrow(search, 1, 1, INFINITY)); }
void take_elite(Search *search) { try_all(search, borrow(search, 1, UINT32_MAX, 1)); }
void take_just(Search *search) { try_all(search, borrow(search, 1, search->problem.advice->tries, INFINITY)); }
void take_good(Search *search) { try_all(search, borrow(search, UINT32_MAX, search->problem.advice->tries, 1)); }

// Case-based reasoning: retrieve, then adapt. To retain the outcome is up to the owner of the knowledge base.
void adapt_cases(Search *search) {
    GenesVec seeds = borrow(search, UINT32_MAX, search->problem.advice->tries, 1);
    for_each(seed, search->problem.seeds) vec_push(search->arena, &seeds, *seed);
    search->problem.seeds = seeds;
    evolve(search);
}

// ---- The most common subsequence

static Genes longest_common_subsequence(Genes a, Genes b, Arena *arena) {
    uint8_t lengths[LONGEST_SEQUENCE + 1][LONGEST_SEQUENCE + 1] = {{0}}; // of what is common from there on
    for (uint32_t i = a.count; i-- > 0;)
        for (uint32_t j = b.count; j-- > 0;)
            lengths[i][j] =
                a.items[i] == b.items[j] ? lengths[i + 1][j + 1] + 1 : MAX(lengths[i + 1][j], lengths[i][j + 1]);
    Genes common = {0};
    for (uint32_t i = 0, j = 0; lengths[i][j];) {
        if (a.items[i] == b.items[j]) {
            vec_push(arena, &common, a.items[i]);
            i++, j++;
        } else {
            ++*(lengths[i + 1][j] >= lengths[i][j + 1] ? &i : &j);
        }
    }
    return common;
}

static bool is_subsequence(Genes part, Genes whole) {
    uint32_t found = 0;
    for_each(gene, whole) found += found < part.count && *gene == part.items[found];
    return found == part.count;
}

// Of what any two neighbours have in common, that which accounts for the most symbols over all of them.
void take_common(Search *search) {
    const Advice *advice = search->problem.advice;
    GenesVec bests = {0};
    for (uint32_t rank = 0; rank < MIN(advice->tries, advice->neighbours.count); rank++)
        vec_push(search->arena, &bests, sequence_of(advice->advisor, results_of_neighbour(advice, rank).items->index));
    Genes winner = bests.items[0];
    uint32_t most = 0;
    for_each(first, bests) {
        for (const Genes *second = bests.items; second < first; second++) {
            Genes common = longest_common_subsequence(*first, *second, search->arena);
            uint32_t accounted = 0;
            for_each(best, bests) accounted += is_subsequence(common, *best) ? common.count : 0;
            if (accounted > most) winner = common, most = accounted;
        }
    }
    try_genes(search, winner);
}

// ---- Best-k

IndexVec cover_cases(const Advisor *advisor, uint32_t limit, Arena *arena) {
    uint32_t count = advisor->cases.count, choices = advisor->knowledge->sequences.count;
    Arena scratch = {0};
    const double **costs = arena_array(&scratch, const double *, count);
    double *weights = arena_array(&scratch, double, count), *lowest = arena_array(&scratch, double, count);
    for (uint32_t i = 0; i < count; i++) {
        double *ratios = arena_array(&scratch, double, choices);
        for (uint32_t choice = 0; choice < choices; choice++) ratios[choice] = NAN;
        for_each(result, advisor->cases.items[i].results) ratios[result->index] = result->value;
        costs[i] = ratios, weights[i] = lowest[i] = 1;
    }
    IndexVec chosen = {0};
    extend_cover(&(CoverProblem){costs, weights, lowest, count, choices}, &chosen, limit, arena);
    arena_release(&scratch);
    return chosen;
}

void take_cover(Search *search) {
    const Advice *advice = search->problem.advice;
    IndexVec chosen = cover_cases(advice->advisor, advice->tries, search->arena);
    for_each(index, chosen) try_genes(search, sequence_of(advice->advisor, *index));
}

// ---- A flag for each symbol

enum { FLAG_INPUTS = 64 };

static const float *flag_inputs(Vector features, Arena *arena) {
    Vector inputs = zero_vector(arena, FLAG_INPUTS);
    for (uint32_t i = 0; i < FLAG_INPUTS; i++) inputs.items[i] = (float)entry_of(features, i);
    return inputs.items;
}

// A case teaches whether its best sequence with the symbol beats its best without, with the difference as the weight.
// Where no case has an opinion, the symbol is run.
static Scorer fit_flag(const Advisor *advisor, uint32_t symbol) {
    Vec(Example) examples = {0};
    double total = 0;
    for (uint32_t i = 0; i < advisor->cases.count; i++) {
        double best[2] = {NAN, NAN};
        for_each(result, advisor->cases.items[i].results) {
            bool has_it = has_symbol(sequence_of(advisor, result->index), symbol);
            best[has_it] = fmin(best[has_it], result->value);
        }
        double stake = fabs(best[true] - best[false]);
        if (isnan(stake) || !stake) continue;
        vec_push(advisor->arena, &examples,
                 (Example){flag_inputs(advisor->rows[i], advisor->arena), best[true] < best[false], stake});
        total += stake;
    }
    if (!examples.count) return (Scorer){.form = FORM_TREES, .bias = 1};
    for_each(example, examples) example->weight *= examples.count / total;
    return logistic_learner.fit(&(Examples){examples.items, examples.count, FLAG_INPUTS, true}, &(LearnerSettings){0},
                                advisor->arena);
}

void predict_flags(Search *search) {
    Advisor *advisor = search->problem.advice->advisor;
    uint32_t count = search->problem.symbol_count;
    if (!advisor->flags) {
        Scorer *flags = arena_array(advisor->arena, Scorer, count);
        for (uint32_t symbol = 0; symbol < count; symbol++) flags[symbol] = fit_flag(advisor, symbol);
        advisor->flags = flags;
    }
    const float *inputs = flag_inputs(search->problem.advice->features, search->arena);
    Genes genes = {0};
    for_each(symbol, search->problem.start)
        if (score(&advisor->flags[*symbol], inputs) > 0) vec_push(search->arena, &genes, *symbol);
    try_genes(search, genes);
}

// ---- Nearest-neighbour construction

// Appends the symbol that helps the case most by itself, of those that help at all and are not there yet.
static bool append_best_unused(const Advisor *advisor, const Case *known, Genes *genes, Arena *arena) {
    uint32_t set = advisor->knowledge->vocabulary->gains_set, best = 0;
    Vector changes = case_features(advisor->knowledge, known, (IndexVec){&set, 1, 0}, arena);
    float lowest = 0;
    for (uint32_t symbol = 0; symbol < changes.count; symbol++)
        if (changes.items[symbol] < lowest && !has_symbol(*genes, symbol))
            best = symbol, lowest = changes.items[symbol];
    if (lowest < 0) vec_push(arena, genes, best);
    return lowest < 0;
}

// The two cases are the nearest that still have something to add.
void construct(Search *search) {
    const Advice *advice = search->problem.advice;
    const Advisor *advisor = advice->advisor;
    Arena *arena = search->arena;
    Genes genes = {0};
    for (uint32_t added = 2; added == 2 && !is_over(search);) {
        Vector features = advice->describe(genes, advisor->likeness.sets, search->problem.context, arena);
        features = project(&advisor->projection, features, arena);
        Ranking nearest = rank_by_distance(advisor->rows, advisor->cases.count, features, cosine_distance, arena);
        added = 0;
        for_each(neighbour, nearest)
            added += added < 2 && append_best_unused(advisor, &advisor->cases.items[neighbour->index], &genes, arena);
    }
    Candidate best = search->best;
    search->best = (Candidate){genes, try_genes(search, genes)};
    reduce(search);
    if (best.cost <= search->best.cost) search->best = best;
}
