// A stage varies one kind of decision while the others stand still, and offers what it finds to the judge.
//
//  - Orders are searched function by function, callees first, on estimates.
//  - Any other kind is a vector with a gene for each site. For size it is priced by estimates. For speed each
//    candidate is judged by a run, so only the hot sites get a gene.
//
// The kinds affect each other, so the stages go round several laps.
#include "workbench/search/stages.h"

#include "support/bitset.h"
#include "support/fatal.h"

#include <inttypes.h>
#include <math.h>

// A lap gets an even share of what the earlier ones have left, and a stage its weight's share of what is left of that.
static const struct {
    const DecisionKind *kind;
    double weight;
} schedule[] = {{&inline_decision, 10}, {&order_decision, 10}, {&unroll_decision, 3},  {&regalloc_decision, 3},
                {&branch_decision, 5},  {&switch_decision, 1}, {&schedule_decision, 1}};

enum { REMEMBERED_RESULTS = 8, CYCLES_OF_A_CALL = 10, MOST_OFFERS = 12 };
// Numbers of evaluations.
enum { FOR_EACH_SITE = 6, BETWEEN_RUNS = 200 };
// A candidate that costs this much more than the best may still turn out better.
static const double NEAR_MISS = 1.03;
static const double LEAST_HEAT = 0.003;
// Where nothing runs, a branch's probability is only a way to steer the layout.
static const float steering_chances[] = {0, 1};

// ---- Keeping the best

void show_progress(const Tuner *tuner, const char *stage) {
    const Workshop *workshop = tuner->workshop;
    fprintf(stderr, "search: %5.1f s %8" PRIu64 " evaluations  %-8s  %s%s\n", clock_seconds() - tuner->started,
            tuner->first_evaluations - tuner->budget->evaluations, stage,
            describe_metrics(&workshop->objective, tuner->best_judgement.total, workshop->default_judgement.total,
                             workshop->arena),
            tuner->part ? arena_format(workshop->arena, " in part %u", tuner->part) : "");
}

// A search for size alone must not lose by any usual way of counting bytes.
static bool is_larger_somehow(const Workshop *workshop, ObjectSize size) {
    ObjectSize usual = workshop->default_judgement.size;
    return workshop->objective.weights.of[METRIC_SIZE] == 1 &&
           (size.code > usual.code ||
            size.code + size.constants + size.unwinding > usual.code + usual.constants + usual.unwinding);
}

static void keep_if_best(Tuner *tuner) {
    if (tuner->workshop->judgement.cost > tuner->best_judgement.cost) return;
    tuner->best = tuner->workshop->plan;
    tuner->best_judgement = tuner->workshop->judgement;
}

// Ctrl-C ends the program that is running too, and that is not the candidate's fault.
static Judgement judge_candidate(const Tuner *tuner, const Plan *plan) {
    Judgement judgement = judge(tuner->workshop, plan);
    if (judgement.fault && !is_cancelled(tuner->budget))
        warning("a candidate is dropped: %s %s", tuner->workshop->program->path, judgement.fault);
    return judgement;
}

Judgement offer(Tuner *tuner, const Plan *plan) {
    Workshop *workshop = tuner->workshop;
    Judgement judgement = judge_candidate(tuner, plan);
    if (judgement.cost <= workshop->judgement.cost && !is_larger_somehow(workshop, judgement.size))
        workshop->plan = plan, workshop->judgement = judgement;
    keep_if_best(tuner);
    return judgement;
}

// One run shows the true effect of a new order on every function. Those where the estimate was wrong are taken back,
// and are not believed again.
static void offer_orders(Tuner *tuner, const Plan *layer) {
    Workshop *workshop = tuner->workshop;
    if (!layer->rulings.count) return;
    Judgement before = workshop->judgement, after = offer(tuner, layer);
    if (!workshop->objective.needs_run || after.fault) return;
    Plan *sifted = new_layer(layer->base, workshop->arena);
    for_each(unit, workshop->units) {
        for_each(routine, unit->routines) {
            const Ruling *ruling = find_ruling(layer, routine->key);
            if (ruling == find_ruling(layer->base, routine->key)) continue;
            if (cost_of(workshop, judgement_on(&after, routine->key).metrics) <=
                cost_of(workshop, judgement_on(&before, routine->key).metrics))
                add_ruling(sifted, *ruling, workshop->arena);
            else
                distrust(workshop, routine, ruling->answer.text);
        }
    }
    if (sifted->rulings.count && sifted->rulings.count < layer->rulings.count) offer(tuner, sifted);
}

// ---- Orders

// The best few of different costs, as ratios to the cost under the order of a normal build.
static void remember_search(Kit *kit, const Subject *subject, const Search *search) {
    const Workshop *workshop = subject->workshop;
    const Ruling *usual = *subject->name ? find_ruling(workshop->default_plan, subject->routines.items[0]->key) : NULL;
    double baseline =
        cost_of_sequence(subject, genes_of_order(workshop, usual ? usual->answer.text : "default", search->arena));
    Ranking ranking = rank_candidates(search);
    ranking.count = MIN(ranking.count, REMEMBERED_RESULTS);
    Case *known = remember_subject(kit, subject);
    for_each(entry, ranking) {
        uint32_t sequence = add_sequence(&kit->knowledge, search->tried.items[entry->index].genes, known->codebase);
        vec_push(kit->arena, &known->results, (Ranked){sequence, entry->value / baseline});
    }
}

static double cost_with_callers(Genes genes, void *context) {
    const Subject *subject = context;
    Arena scratch = {0};
    double cost = estimate_with_callers(subject->workshop, subject->routines.items[0],
                                        spell_genes(genes, pass_alphabet(), &scratch));
    arena_release(&scratch);
    return cost;
}

static Problem problem_in_program(const Subject *subject, Arena *arena) {
    Problem problem = order_problem(subject, arena);
    if (*subject->name) problem.cost = cost_with_callers;
    return problem;
}

// A function that gets cheaper may leave fewer registers to its callers, so the whole program has the last word.
// Returns the estimate of the program as the layer leaves it.
static double adopt_order(const Subject *subject, Genes genes, Plan *layer, double estimate) {
    Workshop *workshop = subject->workshop;
    const char *passes = spell_genes(genes, pass_alphabet(), workshop->arena);
    Plan *trial = new_layer(layer, workshop->arena);
    for_each(routine, subject->routines) add_ruling(trial, order_ruling((*routine)->key, passes), workshop->arena);
    if (estimate_program(workshop, trial) <= estimate)
        for_each(ruling, trial->rulings) add_ruling(layer, *ruling, workshop->arena);
    return estimate_program(workshop, layer);
}

// The best order, or for a gamble any near miss of a function that matters.
static Genes pick_order(Tuner *tuner, const Search *search, bool gambles) {
    if (!gambles || search->best.cost < LEAST_HEAT) return search->best.genes;
    Ranking ranking = rank_candidates(search);
    while (ranking.count > 1 && vec_last(ranking).value > NEAR_MISS * search->tried.items[0].cost) ranking.count--;
    return search->tried.items[ranking.items[random_below(&tuner->random, ranking.count)].index].genes;
}

// Each subject's share of the budget is its share of the cost. What has won elsewhere in the program is a seed.
static void vary_orders(Tuner *tuner, Budget *budget, bool gambles) {
    Workshop *workshop = tuner->workshop;
    SubjectVec subjects = list_subjects(workshop, tuner->kit->is_whole_program);
    Plan *layer = new_layer(workshop->plan, workshop->arena);
    double estimate = estimate_program(workshop, layer), unvisited = estimate;
    for_each(subject, subjects) {
        const Routine *first = subject->routines.items[0];
        if (!owns(tuner, first->key)) unvisited -= estimate_routine(workshop, first, planned_order(workshop, first));
    }
    Genes winner = {0};
    for (const Subject *subject = subjects.items; subjects.count-- && !is_spent(budget); subject++) {
        if (!owns(tuner, subject->routines.items[0]->key)) continue;
        Arena scratch = {0};
        Problem problem = problem_in_program(subject, &scratch);
        if (winner.count) vec_push(&scratch, &problem.seeds, winner);
        double cost = cost_of_sequence(subject, problem.start);
        Budget part = part_of_budget(budget, cost ? cost / fmax(unvisited, cost) : 0);
        unvisited -= cost;
        Search search = search_subject(tuner->kit, tuner->for_orders, problem, &tuner->advisor, &part, &scratch);
        if (tuner->remembers && !tuner->part && cost) remember_search(tuner->kit, subject, &search);
        Genes genes = pick_order(tuner, &search, gambles);
        if (genes_key(genes) != genes_key(problem.start)) {
            winner = copy_genes(workshop->arena, genes);
            estimate = adopt_order(subject, winner, layer, gambles ? INFINITY : estimate);
        }
        arena_release(&scratch);
    }
    offer_orders(tuner, layer);
}

// Where a run is the judge, estimates miss real gains as well as promise false ones. So short searches are judged
// one by one, and every other time the judge is shown near misses.
static void vary_orders_between_runs(Tuner *tuner, Budget *budget) {
    for (uint64_t before = 0, round = 0; !is_spent(budget) && budget->evaluations != before; round++) {
        Budget part = part_of_budget(budget, 1);
        part.evaluations = MIN(before = budget->evaluations, BETWEEN_RUNS);
        vary_orders(tuner, &part, round % 2);
    }
}

// It is bounded by time only, so that a search of few evaluations also ends with short orders.
void reduce_orders(Tuner *tuner) {
    Workshop *workshop = tuner->workshop;
    Budget budget = {NULL, UINT64_MAX, tuner->budget->deadline, NULL};
    SubjectVec subjects = list_subjects(workshop, tuner->kit->is_whole_program);
    Plan *layer = new_layer(workshop->plan, workshop->arena);
    double estimate = estimate_program(workshop, layer);
    for_each(subject, subjects) {
        const Ruling *ruling = find_ruling(workshop->plan, subject->routines.items[0]->key);
        if (!ruling || ruling == find_ruling(workshop->default_plan, ruling->site)) continue;
        if (is_spent(&budget) || is_cancelled(tuner->budget)) break;
        Arena scratch = {0};
        Problem problem = problem_in_program(subject, &scratch);
        problem.start = genes_of_order(workshop, ruling->answer.text, &scratch);
        Search search = search_subject(tuner->kit, &algorithms[ALGORITHM_shorten], problem, NULL, &budget, &scratch);
        estimate = adopt_order(subject, search.best.genes, layer, estimate);
        arena_release(&scratch);
    }
    offer_orders(tuner, layer);
}

// ---- Other decisions

typedef struct {
    Ruling ruling; // as it stands
    Vec(Answer) options;
    uint32_t start; // the option that it has
    uint32_t group;
    double heat;
} OpenSite;

typedef struct {
    Tuner *tuner;
    const DecisionKind *kind;
    Vec(OpenSite) sites;
    Arena arena;
} SiteStage;

// Calls of one callee are worth trying together, since it disappears only if all of them are inlined.
static uint32_t callee_group(const Question *question) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < question->kind->feature_count; i++)
        if (!strncmp(question->kind->features[i].name, "callee_", strlen("callee_")))
            hash = hash_mix(hash, hash_bytes(&question->features[i], sizeof(float)));
    return (uint32_t)hash;
}

// The share of the run that a site may affect. Without a run, the sites come in a random order.
static double heat_of(Tuner *tuner, const Question *question, uint64_t function) {
    const Workshop *workshop = tuner->workshop;
    if (!workshop->objective.needs_run) return 1 + random_fraction(&tuner->random);
    double cycles = judgement_on(&workshop->judgement, function).metrics.of[METRIC_SPEED];
    if (question->kind == &inline_decision)
        cycles = CYCLES_OF_A_CALL * (double)map_get(&workshop->first_calls, function) *
                 question->features[find_feature(question->kind, "frequency", 0)];
    return cycles / fmax(workshop->judgement.total.of[METRIC_SPEED], 1);
}

static void note_site(const Question *question, Ruling ruling, bool is_overruled, void *context) {
    SiteStage *stage = context;
    (void)is_overruled;
    if (question->kind != stage->kind || !owns(stage->tuner, ruling.function)) return;
    OpenSite site = {ruling, .group = callee_group(question), .heat = heat_of(stage->tuner, question, ruling.function)};
    if (stage->kind->uses_probability) {
        vec_push(&stage->arena, &site.options, ruling.answer);
        for (const float *chance = steering_chances; chance < steering_chances + COUNT_OF(steering_chances); chance++)
            vec_push(&stage->arena, &site.options, (Answer){*chance < 0.5F, *chance, NULL});
    } else {
        for_each_bit(choice, question->legal & (uint32_t)low_mask(stage->kind->choice_count)) {
            if (choice == ruling.answer.choice) site.start = site.options.count;
            vec_push(&stage->arena, &site.options, (Answer){.choice = choice});
        }
    }
    if (site.heat >= LEAST_HEAT && site.options.count > 1) vec_push(&stage->arena, &stage->sites, site);
}

static int hottest_first(const void *a, const void *b) {
    const OpenSite *x = a, *y = b;
    if (x->heat != y->heat) return x->heat > y->heat ? -1 : 1;
    return x->ruling.site < y->ruling.site ? -1 : 1;
}

static Plan *plan_of_genes(const SiteStage *stage, Genes genes, Arena *arena) {
    Plan *plan = new_layer(stage->tuner->workshop->plan, arena);
    for (uint32_t i = 0; i < genes.count; i++) {
        const OpenSite *site = &stage->sites.items[i];
        Ruling ruling = site->ruling;
        ruling.answer = site->options.items[genes.items[i]];
        if (genes.items[i] != site->start) add_ruling(plan, ruling, arena);
    }
    return plan;
}

static double cost_of_sites(Genes genes, void *context) {
    const SiteStage *stage = context;
    Workshop *workshop = stage->tuner->workshop;
    Arena scratch = {0};
    const Plan *plan = plan_of_genes(stage, genes, &scratch);
    double cost = !workshop->objective.needs_run ? estimate_program(workshop, plan)
                  : plan->rulings.count          ? judge_candidate(stage->tuner, plan).cost
                                                 : workshop->judgement.cost;
    workshop->director.plan = workshop->plan;
    arena_release(&scratch);
    return cost;
}

// A sweep finds what single changes can do, and climbing what pairs can. Then the candidates are offered, best first,
// until one is taken.
static void search_sites(SiteStage *stage, const Problem *problem, Budget *budget) {
    Tuner *tuner = stage->tuner;
    Workshop *workshop = tuner->workshop;
    const Algorithm *algorithm = tuner->kit->algorithm;
    bool is_named = algorithm && algorithm->needs == NEEDS_NOTHING;
    Search search = begin_search(problem, budget, random_bits(&tuner->random), &stage->arena);
    (is_named ? algorithm->run : sweep)(&search);
    budget->evaluations = MIN(budget->evaluations, (uint64_t)FOR_EACH_SITE * stage->sites.count);
    if (!is_named && !workshop->objective.needs_run) climb(&search);

    const Plan *before = workshop->plan;
    Ranking ranking = rank_candidates(&search);
    for (uint32_t i = 0; i < MIN(ranking.count, MOST_OFFERS) && workshop->plan == before; i++) {
        Candidate candidate = search.tried.items[ranking.items[i].index];
        if (candidate.cost >= search.tried.items[0].cost || (i && is_cancelled(tuner->budget))) break;
        offer(tuner, plan_of_genes(stage, candidate.genes, workshop->arena));
    }
}

static void vary_sites(Tuner *tuner, const DecisionKind *kind, Budget *budget) {
    SiteStage stage = {.tuner = tuner, .kind = kind};
    rehearse(tuner->workshop, tuner->workshop->plan, (Listener){note_site, &stage, NULL});
    vec_sort(stage.sites, hottest_first);
    Vec(GeneRange) ranges = {0};
    Problem problem = {.cost = cost_of_sites, .context = &stage};
    for_each(site, stage.sites) {
        vec_push(&stage.arena, &ranges, (GeneRange){0, site->options.count - 1, site->group});
        vec_push(&stage.arena, &problem.start, site->start);
    }
    problem.ranges = ranges.items;
    if (stage.sites.count) search_sites(&stage, &problem, budget);
    arena_release(&stage.arena);
}

// ---- The schedule

bool varies(const Tuner *tuner, const DecisionKind *kind) {
    return !tuner->kinds.count ||
           find_word((Words){tuner->kinds.items, tuner->kinds.count}, kind->name) < tuner->kinds.count;
}

static double weight_of_stage(const Tuner *tuner, size_t stage) {
    const DecisionKind *kind = schedule[stage].kind;
    bool follows_profile = kind->uses_probability && tuner->workshop->objective.needs_run;
    return varies(tuner, kind) && !follows_profile ? schedule[stage].weight : 0;
}

void run_stage(Tuner *tuner, const DecisionKind *kind, Budget *budget) {
    uint64_t before = tuner->budget->evaluations;
    double cost = tuner->best_judgement.cost;
    if (kind != &order_decision)
        vary_sites(tuner, kind, budget);
    else if (tuner->workshop->objective.needs_run && !tuner->kit->algorithm)
        vary_orders_between_runs(tuner, budget);
    else
        vary_orders(tuner, budget, false);
    if (tuner->part ? tuner->best_judgement.cost < cost : tuner->budget->evaluations < before)
        show_progress(tuner, kind->name);
}

static void run_lap(Tuner *tuner, Budget *budget, size_t first_stage) {
    double weights = 0;
    for (size_t stage = first_stage; stage < COUNT_OF(schedule); stage++) weights += weight_of_stage(tuner, stage);
    for (size_t stage = first_stage; stage < COUNT_OF(schedule) && !is_spent(budget); stage++) {
        double weight = weight_of_stage(tuner, stage);
        if (!weight) continue;
        Budget part = part_of_budget(budget, weight / weights);
        weights -= weight;
        run_stage(tuner, schedule[stage].kind, &part);
    }
}

// The first stage of a part's first lap was the opening. A named algorithm gets its one long run all the same.
void run_laps(Tuner *tuner, Budget *budget, uint32_t laps) {
    for (uint32_t done = 0; done < laps; done++) {
        Budget lap = part_of_budget(budget, 1.0 / (laps - done));
        run_lap(tuner, &lap, tuner->part && !done && !tuner->kit->algorithm);
    }
}

void begin_tuning(Tuner *tuner) {
    tuner->best = tuner->workshop->default_plan;
    tuner->best_judgement = tuner->workshop->default_judgement;
    tuner->first_evaluations = tuner->budget->evaluations;
    show_progress(tuner, "default");
    keep_if_best(tuner);
    if (tuner->workshop->plan != tuner->workshop->default_plan) show_progress(tuner, "profile");
}
