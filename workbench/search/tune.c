// `minicc tune`: searches on behalf of many programs at once, for something that a compiler can carry.
//
//  - For a kind whose hand rule has numbers: the numbers that do best on the geometric mean (Cavazos and O'Boyle).
//  - For `order`: a few sequences that between them suit most functions (Purini and Jain's best-k). Each function's
//    winner is tried on all the others, which also makes a knowledge base.
#include "ml/policy.h"
#include "support/fatal.h"
#include "workbench/commands.h"
#include "workbench/measure/kinds.h"
#include "workbench/search/kit.h"

#include <math.h>
#include <stdlib.h>

enum { DEFAULT_RULES = 60, DEFAULT_SEQUENCES = 200, DEFAULT_COVER = 10, DEFAULT_SAMPLE = 8, MOST_SHARED = 128 };

static const CommandOption tune_options[] = {
    {"--held-out", "N", "for inline: only report on the last N programs, and do not tune on them"},
    {"--cover", "K", "for order: write at most K sequences (default: 10)"},
    {"--sample", "N", "for order: take at most N functions of each program (default: 8)"},
    {"-j", "N", "work on N programs, or for order on N functions, at a time"},
    SEARCH_OPTIONS,
    KIT_OPTIONS,
    {0},
};

static void print_notes(FILE *out) {
    for (const DecisionKind *const *kind = decision_kinds; kind < decision_kinds + decision_kind_count; kind++) {
        const RuleNumber *numbers = (*kind)->numbers;
        if (!numbers) continue;
        fprintf(out,
                "\nFor %s the defaults are --objective speed, --algorithm genetic and --evaluations 60. Its numbers:\n",
                (*kind)->name);
        for (uint32_t i = 0; i < (*kind)->number_count; i++)
            print_option_help(numbers[i].name, NULL, numbers[i].meaning, out);
    }
    fputs("\nFor order they are --objective size, --algorithm climb and --evaluations 200, for each function.\n", out);
    print_search_kit(out);
}

// ---- The numbers of a hand rule

typedef struct {
    Experiment *experiment;
    Metrics usual; // under the rule's own numbers
} TunedProgram;

typedef struct {
    const Kit *kit;
    const DecisionKind *kind;
    Vec(TunedProgram) programs;
    uint32_t training_count; // the programs after so many are held out
    double lowest;
    Metrics *outcomes; // in shared memory: for each program, under the latest numbers
} RuleStudy;

typedef struct {
    const RuleStudy *study;
    Genes numbers;
    uint32_t first; // of the programs
} RuleTrial;

static Metrics measure_rule(const RuleStudy *study, Experiment *experiment, Genes numbers) {
    Policy rule = {study->kind, POLICY_HAND, .numbers = numbers.items};
    Measurement measurement = measure_answers(experiment, &(AnswerTable){.policy = &rule});
    if (measurement.fault) fatal("%s %s", experiment->program->path, measurement.fault);
    return measurement.total;
}

static void try_rule(uint32_t index, void *context) {
    const RuleTrial *trial = context;
    const RuleStudy *study = trial->study;
    index += trial->first;
    study->outcomes[index] = measure_rule(study, study->programs.items[index].experiment, trial->numbers);
}

// The geometric mean over some programs of the cost, as a share of the usual rule's. With a stream, lists them.
static double mean_ratio(const RuleStudy *study, Genes numbers, uint32_t first, uint32_t end, FILE *out) {
    const Kit *kit = study->kit;
    double sum = 0;
    run_tasks(&kit->campaign, end - first, try_rule, &(RuleTrial){study, numbers, first}, NULL);
    for (uint32_t i = first; i < end; i++) {
        const TunedProgram *each = &study->programs.items[i];
        Metrics metrics = study->outcomes[i];
        sum += log(weigh(&kit->objective, metrics, each->usual));
        if (out)
            fprintf(out, "  %-16s %s\n", each->experiment->program->name,
                    describe_metrics(&kit->objective, metrics, each->usual, kit->arena));
    }
    return exp(sum / (end - first));
}

static const char *spell_policy(const RuleStudy *study, Genes numbers) {
    const char *text = arena_format(study->kit->arena, "--policy %s=%s", study->kind->name, TUNED_PREFIX);
    for_each(number, numbers)
        text = arena_format(study->kit->arena, "%s%s%u", text, number == numbers.items ? "" : ",", *number);
    return text;
}

static double cost_of_rule(Genes numbers, void *context) {
    RuleStudy *study = context;
    double cost = mean_ratio(study, numbers, 0, study->training_count, NULL);
    if (cost < study->lowest) fprintf(stderr, "tune: %.4f  %s\n", study->lowest = cost, spell_policy(study, numbers));
    return cost;
}

static uint32_t usual_number(const RuleStudy *study, uint32_t index) {
    OptLevel level = study->kit->line->options.level;
    return study->kind->numbers[index].usual[level == LEVEL_OS || level == LEVEL_O1];
}

static void report_rule(const RuleStudy *study, Genes numbers, FILE *out) {
    fprintf(out, "  %-16s %6s %6s\n", "number", "usual", "tuned");
    for (uint32_t i = 0; i < numbers.count; i++)
        fprintf(out, "  %-16s %6u %6u\n", study->kind->numbers[i].name, usual_number(study, i), numbers.items[i]);
    uint32_t ends[] = {0, study->training_count, study->programs.count};
    for (uint32_t part = 0; part < 2 && ends[part] < ends[part + 1]; part++) {
        fprintf(out, "%s, against the usual numbers:\n", part ? "Held out" : "Tuned on");
        fprintf(out, "  %-16s %.4f\n", "geometric mean", mean_ratio(study, numbers, ends[part], ends[part + 1], out));
    }
    fprintf(out, "%s\n", spell_policy(study, numbers));
}

// The file is one that a build takes as @FILE.
static void tune_rule(const Kit *kit, const DecisionKind *kind, FILE *file) {
    const Algorithm *algorithm = kit->algorithm ? kit->algorithm : &algorithms[ALGORITHM_evolve];
    if (algorithm->needs != NEEDS_NOTHING)
        usage_error("the algorithm '%s' is for sequences of passes, and not for numbers", algorithm->name);
    uint32_t count = kit->campaign.programs.count;
    RuleStudy study = {kit,      kind,
                       {0},      count - (uint32_t)option_number(kit->line, "--held-out", 0, 0, count - 1),
                       INFINITY, shared_memory(count * sizeof(Metrics))};
    Budget budget = evaluation_budget(kit, DEFAULT_RULES);
    GeneRange *ranges = arena_array(kit->arena, GeneRange, kind->number_count);
    Problem problem = {.ranges = ranges, .cost = cost_of_rule, .context = &study};
    for (uint32_t i = 0; i < kind->number_count; i++) {
        ranges[i] = (GeneRange){kind->numbers[i].low, kind->numbers[i].high, 0};
        vec_push(kit->arena, &problem.start, usual_number(&study, i));
    }
    for_each(program, kit->campaign.programs) {
        Experiment *experiment = open_experiment(&kit->campaign, program, kit->objective);
        vec_push(kit->arena, &study.programs,
                 (TunedProgram){experiment, measure_rule(&study, experiment, problem.start)});
    }
    Search search = begin_search(&problem, &budget, kit->line->options.seed, kit->arena);
    algorithm->run(&search);
    report_rule(&study, search.best.genes, file == stdout ? stderr : stdout);
    fprintf(file, "%s\n", spell_policy(&study, search.best.genes));
}

// ---- A covering set of orders

typedef struct {
    uint32_t genes[LONGEST_SEQUENCE], length;
    double gain; // as a share of the start's cost
} Winner;

// Each subject is the task of a child process, which leaves its results in shared memory.
typedef struct {
    const Kit *kit;
    SubjectVec subjects;
    const Algorithm *algorithm;
    Budget budget; // for each
    Advisor advisor;
    Winner *winners;
    IndexVec pool; // of the knowledge base's sequences
    float *ratios; // for each subject, a row with the cost under each of the base's sequences
} OrderStudy;

static void find_winner(uint32_t index, void *context) {
    OrderStudy *study = context;
    const Kit *kit = study->kit;
    Budget budget = study->budget;
    Search search = search_subject(kit, study->algorithm, order_problem(&study->subjects.items[index], kit->arena),
                                   &study->advisor, &budget, kit->arena);
    Winner *winner = &study->winners[index];
    for_each(gene, search.best.genes)
        if (winner->length < LONGEST_SEQUENCE) winner->genes[winner->length++] = *gene;
    winner->gain = (search.tried.items[0].cost - search.best.cost) / search.tried.items[0].cost;
}

// The seeds, then the sequences that won most. The rest would make trying each on every subject too slow.
static void find_winners(Kit *kit, OrderStudy *study) {
    SubjectVec subjects = study->subjects;
    study->algorithm = kit->algorithm ? kit->algorithm : &algorithms[ALGORITHM_climb];
    if (study->algorithm->needs == NEEDS_KNOWLEDGE)
        study->advisor = new_advisor(&kit->knowledge, kit->likeness, NULL, kit->arena);
    study->winners = shared_memory(subjects.count * sizeof(Winner));
    run_tasks(&kit->campaign, subjects.count, find_winner, study, NULL);
    Ranking gains = {0};
    for (uint32_t i = 0; i < subjects.count; i++)
        if (study->winners[i].gain > 0) vec_push(kit->arena, &gains, (Ranked){i, -study->winners[i].gain});
    sort_ranking(gains);
    gains.count = MIN(gains.count, MOST_SHARED);
    GenesVec seeds = order_problem(subjects.items, kit->arena).seeds;
    for_each(seed, seeds) vec_push(kit->arena, &study->pool, add_sequence(&kit->knowledge, *seed, ""));
    for_each(gain, gains) {
        Winner *winner = &study->winners[gain->index];
        const char *origin = subjects.items[gain->index].experiment->program->codebase;
        vec_push(kit->arena, &study->pool,
                 add_sequence(&kit->knowledge, (Genes){winner->genes, winner->length, 0}, origin));
    }
}

static float *ratios_of(const OrderStudy *study, size_t subject) {
    return study->ratios + subject * study->kit->knowledge.sequences.count;
}

static void try_pool(uint32_t index, void *context) {
    const OrderStudy *study = context;
    const Subject *subject = &study->subjects.items[index];
    Genes baseline = order_problem(subject, study->kit->arena).start;
    for_each(sequence, study->pool)
        ratios_of(study, index)[*sequence] =
            (float)(1 + change_in_cost(subject, study->kit->knowledge.sequences.items[*sequence].genes, baseline));
}

static void try_everywhere(Kit *kit, OrderStudy *study) {
    uint32_t count = kit->knowledge.sequences.count;
    study->ratios = shared_memory(sizeof(float) * count * study->subjects.count);
    run_tasks(&kit->campaign, study->subjects.count, try_pool, study, NULL);
    for (uint32_t i = 0; i < study->subjects.count; i++) {
        Case *known = remember_subject(kit, &study->subjects.items[i]);
        for (uint32_t sequence = 0; sequence < count; sequence++)
            if (has_symbol(study->pool, sequence))
                vec_push(kit->arena, &known->results, (Ranked){sequence, ratios_of(study, i)[sequence]});
        sort_ranking(known->results);
    }
}

// Each line's comment is the mean cost of the cases when each takes its best of the lines so far.
static void write_cover(const Kit *kit, uint32_t limit, FILE *out) {
    Advisor advisor = new_advisor(&kit->knowledge, kit->likeness, NULL, kit->arena);
    IndexVec cover = cover_cases(&advisor, limit, kit->arena);
    fprintf(out, "# Orders for %s, from `minicc tune order`. After each: what %u cases cost with the lines so far.\n",
            kit->objective.text, advisor.cases.count);
    for (uint32_t count = 1; count <= cover.count; count++) {
        double sum = 0;
        for_each(known, advisor.cases) {
            double lowest = 1;
            for_each(result, known->results)
                if (has_symbol((Genes){cover.items, count, 0}, result->index)) lowest = fmin(lowest, result->value);
            sum += lowest;
        }
        Genes genes = kit->knowledge.sequences.items[cover.items[count - 1]].genes;
        fprintf(out, "%s # %.4f\n", spell_genes(genes, pass_alphabet(), kit->arena), sum / advisor.cases.count);
    }
}

static void tune_orders(Kit *kit, FILE *out) {
    uint32_t limit = (uint32_t)option_number(kit->line, "--cover", DEFAULT_COVER, 1, UINT32_MAX);
    load_knowledge(kit, true);
    OrderStudy study = {.kit = kit,
                        .budget = evaluation_budget(kit, DEFAULT_SEQUENCES),
                        .subjects = sample_subjects(kit, DEFAULT_SAMPLE)};
    fprintf(stderr, "tune: searching for %u subjects\n", study.subjects.count);
    find_winners(kit, &study);
    fprintf(stderr, "tune: trying %u sequences on each\n", study.pool.count);
    try_everywhere(kit, &study);
    write_cover(kit, limit, out);
    if (kit->knowledge.path) save_knowledge(kit);
}

static int run(CommandLine *line) {
    const DecisionKind *kind = kind_named(take_operand(line));
    if (kind->phase != PHASE_ORDER && !kind->number_count)
        usage_error("the hand rule for %s has no numbers to tune; try inline or order", kind->name);
    const char *outputs[] = {line->options.output ? line->options.output : "-", option_value(line, "--knowledge")};
    Kit kit = open_search_kit(line, (StringVec){outputs, COUNT_OF(outputs), 0}, kind->number_count ? "speed" : "size");
    kit.campaign.job_limit = read_job_limit(line);
    Output output = output_open(outputs[0]);
    if (kind->number_count)
        tune_rule(&kit, kind, output.stream);
    else
        tune_orders(&kit, output.stream);
    output_commit(&output);
    return EXIT_SUCCESS;
}

const Command tune_command = {
    .name = "tune",
    .usage = "inline|order PROGRAM... -o FILE",
    .summary = "search for the inline rule's numbers, or for a covering set of orders",
    .example = "minicc tune inline sort.c json.c --objective balance -o tuned.flags",
    .options = tune_options,
    .compiles = true,
    .print_notes = print_notes,
    .run = run,
};
