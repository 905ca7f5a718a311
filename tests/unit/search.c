// The algorithms of ml/search on problems with a planted optimum, and its distances on worked examples.
#include "ml/search/advice.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

static Arena arena;

// Sequences are written as letters: "abc" is 0, 1, 2.
enum { LETTERS = 6 };

static Genes genes_of(const char *letters) {
    Genes genes = {0};
    for (; *letters; letters++) vec_push(&arena, &genes, (uint32_t)(*letters - 'a'));
    return genes;
}

static const char *letters_of(Genes genes) {
    char *letters = arena_array(&arena, char, genes.count + 1);
    for (uint32_t i = 0; i < genes.count; i++) letters[i] = (char)('a' + genes.items[i]);
    return letters;
}

static Search run(Problem problem, void (*algorithm)(Search *), uint64_t evaluations) {
    Budget *budget = arena_new(&arena, Budget);
    *budget = (Budget){NULL, evaluations, INFINITY, NULL};
    Search search = begin_search(&problem, budget, 1, &arena);
    algorithm(&search);
    cr_assert_eq(search.tried.count - 1 + budget->evaluations, evaluations);
    cr_assert_leq(search.tried.count - 1, evaluations);
    return search;
}

static Problem sequence_problem(const char *start, double (*cost)(Genes, void *), const void *context) {
    return (Problem){.symbol_count = LETTERS, .start = genes_of(start), .cost = cost, .context = (void *)context};
}

// ---- Planted optima

static double distance_from_point(Genes genes, void *context) {
    const uint32_t *point = context;
    double sum = 1;
    for (uint32_t i = 0; i < genes.count; i++) sum += abs((int)genes.items[i] - (int)point[i]);
    return sum;
}

// Random search has one chance in 200,000 at each draw.
Test(search, each_algorithm_for_vectors_finds_a_planted_point) {
    static const GeneRange ranges[] = {{1, 20, 0}, {0, 9, 0}, {100, 149, 0}, {1, 20, 0}};
    uint32_t point[] = {17, 0, 123, 5}, start[] = {1, 9, 100, 20};
    Problem problem = {ranges, .start = {start, 4, 0}, .cost = distance_from_point, .context = point};
    void (*finders[])(Search *) = {climb, sweep, evolve, fly_swarm, learn_actively};
    for (size_t i = 0; i < COUNT_OF(finders); i++) cr_assert_eq(run(problem, finders[i], 1000).best.cost, 1, "%zu", i);
    cr_assert_gt(run(problem, search_randomly, 1000).best.cost, 1);
    problem.start.count = 2;
    cr_assert_eq(run(problem, search_randomly, 1000).best.cost, 1);
}

// Each letter of the wanted word counts if it comes after the ones before it.
static double letters_missing(Genes genes, void *context) {
    const char *wanted = context;
    for_each(gene, genes) wanted += *wanted == (char)('a' + *gene);
    return 1 + (double)strlen(wanted);
}

Test(search, each_algorithm_for_sequences_finds_a_planted_order) {
    Problem problem = sequence_problem("aaaaa", letters_missing, "fcebd");
    void (*finders[])(Search *) = {search_randomly, climb, sweep, evolve, fly_swarm, learn_actively, insert_each};
    for (size_t i = 0; i < COUNT_OF(finders); i++) cr_assert_eq(run(problem, finders[i], 3000).best.cost, 1, "%zu", i);
}

static double all_or_nothing(Genes genes, void *context) {
    (void)context;
    return has_symbol(genes, 0) ? 2 + has_symbol(genes, 1) : 1;
}

Test(search, a_sweep_moves_a_group_as_one) {
    static const GeneRange ranges[] = {{0, 1, 7}, {0, 1, 7}, {0, 1, 7}};
    cr_assert_eq(run((Problem){ranges, .start = genes_of("aaa"), .cost = all_or_nothing}, sweep, 100).best.cost, 1);
}

// Leaving out a, b or c helps, in that order, but b is needed once a is gone, and d only harms once c is gone.
static double tangled_harm(Genes genes, void *context) {
    (void)context;
    bool a = has_symbol(genes, 0), b = has_symbol(genes, 1), c = has_symbol(genes, 2), d = has_symbol(genes, 3);
    return 20 + 8 * a + 4 * b + 3 * c + 5 * (!a && !b) + (c ? !d : d) + 9 * !has_symbol(genes, 4);
}

Test(search, the_eliminations_differ_where_passes_interact) {
    Problem problem = sequence_problem("abcdea", tangled_harm, NULL);
    cr_assert_str_eq(letters_of(run(problem, eliminate_batch, 100).best.genes), "de");
    cr_assert_str_eq(letters_of(run(problem, eliminate_in_turn, 100).best.genes), "bcde");
    Search iterative = run(problem, eliminate_iteratively, 100), combined = run(problem, eliminate_combined, 100);
    cr_assert_str_eq(letters_of(iterative.best.genes), "be");
    cr_assert_str_eq(letters_of(combined.best.genes), "be");
    cr_assert_lt(combined.tried.count, iterative.tried.count);
}

static double missing_or_harmful(Genes genes, void *context) {
    return letters_missing(genes, context) + has_symbol(genes, 5);
}

Test(search, reduction_deletes_what_harms_or_also_what_is_idle) {
    Problem problem = sequence_problem("cafbdbc", missing_or_harmful, "abc");
    cr_assert_str_eq(letters_of(run(problem, reduce, 100).best.genes), "cabdbc");
    cr_assert_str_eq(letters_of(run(problem, shorten, 100).best.genes), "abc");
}

Test(search, a_part_of_a_budget_spends_the_whole) {
    Budget whole = {NULL, 100, INFINITY, NULL}, part = part_of_budget(&whole, 0.25);
    Problem problem = sequence_problem("aaaaa", letters_missing, "fcebd");
    Search search = begin_search(&problem, &part, 1, &arena);
    climb(&search);
    cr_assert_eq(whole.evaluations, 75);
    part = part_of_budget(&whole, 1);
    whole.stop = &(sig_atomic_t){true};
    cr_assert(is_spent(&part));
}

// ---- Distances and tools

#define VECTOR(...) ((Vector){(float[]){__VA_ARGS__}, COUNT_OF(((float[]){__VA_ARGS__})), 0})

Test(vectors, distances_on_worked_examples) {
    enum { ALIGNMENT = 5 };
    Vector a = VECTOR(3, 0, -4, 1), b = VECTOR(0, 0, -8, 1);
    const double expected[] = {1 - 33 / sqrt(26 * 65), 5, 7, 4, 2, 0.5, 0.25};
    cr_assert_eq(distance_count, COUNT_OF(expected));
    for (uint32_t i = 0; i < distance_count; i++) {
        cr_assert_float_eq(distances[i].between(a, b), expected[i], 1e-12, "%s", distances[i].name);
        cr_assert_float_eq(distances[i].between(a, a), 0, 1e-12);
    }
    // A-CGT against AGCG-: three matches and two gaps score 1, of a possible 4.
    cr_assert_eq(distances[ALIGNMENT].between(VECTOR('A', 'C', 'G', 'T'), VECTOR('A', 'G', 'C', 'G')), 3.0 / 8);
}

Test(vectors, selection_normalization_and_components) {
    const Vector rows[] = {VECTOR(7, 0, 0, 1), VECTOR(7, 3, 4, 0), VECTOR(7, 6, 8, 1)};
    Projection relevant = fit_projection(rows, (double[]){5, 9, 5}, 3, (VectorTools){.selected = 1}, &arena);
    cr_assert(relevant.columns.count == 1 && relevant.columns.items[0] == 3);
    Projection normal = fit_projection(rows, NULL, 3, (VectorTools){.normalizes = true}, &arena);
    cr_assert_float_eq(project(&normal, rows[2], &arena).items[0], sqrt(1.5), 1e-6);
    Projection turned = fit_projection(rows, NULL, 3, (VectorTools){.components = 1}, &arena);
    cr_assert_float_eq(fabsf(project(&turned, rows[2], &arena).items[0]), 5, 1e-6);
}

// ---- Strategies

static const char *const letters[] = {"a", "b", "c", "d", "e", "f"}, *const sets[] = {"place", "singles"};
static const Words columns[] = {{letters, 2}, {letters, LETTERS}};
static const Vocabulary vocabulary = {{letters, LETTERS}, {0}, {sets, 2}, columns, 1};

// Its results are words and ratios by turns, the best first.
static void know(Knowledge *knowledge, const char *name, Vector place, Vector singles, const char *results) {
    Case *known = add_case(knowledge, name, name);
    concatenate(&arena, &known->features[0], place);
    concatenate(&arena, &known->features[1], singles);
    StringVec words = split_at_commas(&arena, results);
    for (uint32_t i = 0; i < words.count; i += 2)
        vec_push(&arena, &known->results,
                 (Ranked){add_sequence(knowledge, genes_of(words.items[i]), name), strtod(words.items[i + 1], NULL)});
}

// Applying anything turns the code toward the far case.
static Vector describe(Genes genes, IndexVec wanted, void *context, Arena *memory) {
    (void)wanted, (void)context;
    Vector place = zero_vector(memory, 2);
    place.items[genes.count > 0] = 1;
    return place;
}

// The first three sequences that the strategy tries on a new case at `place`, with blanks between.
static const char *proposals(void (*strategy)(Search *), uint32_t tries, Vector place, const char *hidden) {
    Knowledge knowledge = {&arena, "known", .vocabulary = &vocabulary};
    know(&knowledge, "near", VECTOR(9, 1), VECTOR(0, -0.1F, -0.5F, 0, 0, 0.2F), "abcd,0.7,bd,0.9,f,1.1");
    know(&knowledge, "middle", VECTOR(5, 5), VECTOR(-0.3F, 0, -0.4F, 0, 0, 0), "acde,0.8,bd,0.85,f,1.2");
    know(&knowledge, "far", VECTOR(1, 9), VECTOR(0, 0, 0, 0, -0.2F, 0), "ef,0.5,bd,0.55,abcd,1.3");
    Advisor advisor = new_advisor(&knowledge, (Likeness){genes_of("a"), {0}, distances}, hidden, &arena);
    Advice advice = advise(&advisor, place, &arena);
    advice.tries = tries;
    advice.describe = describe;
    Problem problem = sequence_problem("fedcba", letters_missing, "acde");
    problem.advice = &advice;
    Search search = run(problem, strategy, 3);
    const char *text = "";
    for (uint32_t i = 1; i < search.tried.count; i++)
        text = arena_format(&arena, "%s%s%s", text, i > 1 ? " " : "", letters_of(search.tried.items[i].genes));
    return text;
}

Test(advice, each_strategy_proposes_what_it_should) {
    Vector near = VECTOR(1, 0);
    cr_assert_str_eq(proposals(take_nearest, 3, near, NULL), "abcd");
    cr_assert_str_eq(proposals(take_nearest, 3, VECTOR(0, 1), NULL), "ef");
    cr_assert_str_eq(proposals(take_elite, 1, near, NULL), "abcd bd");
    cr_assert_str_eq(proposals(take_just, 3, near, NULL), "abcd bd f");
    cr_assert_str_eq(proposals(take_good, 3, near, NULL), "abcd bd acde");
    cr_assert_str_eq(proposals(adapt_cases, 3, near, NULL), "abcd bd acde");
    cr_assert_str_eq(proposals(take_common, 3, near, NULL), "acd");
    cr_assert_str_eq(proposals(take_cover, 2, near, NULL), "bd abcd");
    cr_assert_str_eq(proposals(construct, 1, near, NULL), "caeb aeb ceb");
}

Test(advice, a_flag_follows_the_cases_that_are_alike) {
    cr_assert_null(strchr(proposals(predict_flags, 1, VECTOR(9, 1), NULL), 'f'));
    cr_assert_not_null(strchr(proposals(predict_flags, 1, VECTOR(9, 1), NULL), 'c'));
    cr_assert_null(strchr(proposals(predict_flags, 1, VECTOR(1, 9), NULL), 'c'));
}

Test(advice, a_hidden_code_base_takes_its_sequences_with_it) {
    cr_assert_str_eq(proposals(take_just, 3, VECTOR(1, 0), "near"), "acde");
}
