// Every part of the kit is chosen by the name of its row, so any combination can be asked for, and a new row is known
// to the options and the help at once.
#include "workbench/search/kit.h"

#include "support/fatal.h"

#include <math.h>
#include <unistd.h>

enum { DEFAULT_TRIES = 5, MOST_TRIES = 100, MOST_COLUMNS = 512 };
enum { MOST_EVALUATIONS = 100000000, SMALLEST_SAMPLE = 20, LARGEST_SAMPLE = 600 };

// ---- Help

void print_kit(FILE *out) {
    print_objectives(out);
    print_table("Sets of features", TABLE(feature_sets, feature_set_count), out);
    print_table("Distances", TABLE(distances, distance_count), out);
}

void print_search_kit(FILE *out) {
    print_table("Algorithms; from 'nearest' on they need --knowledge", TABLE(algorithms, ALGORITHM_COUNT), out);
    print_kit(out);
}

// ---- Options

static const char *option_or(const CommandLine *line, const char *name, const char *otherwise) {
    return option_value(line, name) ? option_value(line, name) : otherwise;
}

IndexVec sets_named(const char *list, Arena *arena) {
    IndexVec sets = {0};
    StringVec names = split_at_commas(arena, list);
    for (int is_ragged = 0; is_ragged <= 1; is_ragged++) {
        for_each(name, names) {
            uint32_t set = find_row("set of features", *name, TABLE(feature_sets, feature_set_count));
            if (is_ragged == !feature_sets[set].name_columns && !has_symbol(sets, set)) vec_push(arena, &sets, set);
        }
    }
    return sets;
}

static Likeness read_likeness(const CommandLine *line) {
    uint32_t distance = find_row("distance", option_or(line, "--distance", "cosine"), TABLE(distances, distance_count));
    const char *usual_set = distances[distance].usual_set;
    return (Likeness){sets_named(option_or(line, "--set", usual_set ? usual_set : "milepost"), line->arena),
                      {(uint32_t)option_number(line, "--select", 0, 1, MOST_COLUMNS),
                       option_value(line, "--normalize") != NULL,
                       (uint32_t)option_number(line, "--pca", 0, 1, MOST_COLUMNS)},
                      &distances[distance]};
}

Budget evaluation_budget(const Kit *kit, uint64_t otherwise) {
    return (Budget){NULL, option_number(kit->line, "--evaluations", otherwise, 1, MOST_EVALUATIONS), INFINITY, NULL};
}

Kit open_kit(CommandLine *line, StringVec outputs, const char *usual_objective) {
    static const Row scopes[] = {{"function", NULL}, {"program", NULL}};
    Kit kit = {.line = line,
               .arena = line->arena,
               .objective = parse_objective(option_or(line, "--objective", usual_objective), line->arena),
               .is_whole_program =
                   find_row("scope", option_or(line, "--scope", "function"), TABLE(scopes, COUNT_OF(scopes))),
               .likeness = read_likeness(line),
               .knowledge = {line->arena, option_value(line, "--knowledge"), .vocabulary = kit_vocabulary()}};
    if (line->options.replay)
        usage_error("'minicc %s' starts from the policies, not from --replay", line->command->name);
    for_each(output, outputs)
        if (kit.knowledge.path && *output != kit.knowledge.path) refuse_overwriting(*output, kit.knowledge.path);
    kit.campaign = open_campaign(line, outputs);
    return kit;
}

void fit_level_to_objective(CommandLine *line, const Objective *objective) {
    bool has_level = false;
    for_each(word, line->words) has_level |= !strncmp(*word, "-O", strlen("-O"));
    if (!has_level && objective->weights.of[METRIC_SIZE] == 1) line->options.level = LEVEL_OS;
}

Kit open_search_kit(CommandLine *line, StringVec outputs, const char *usual_objective) {
    Kit kit = open_kit(line, outputs, usual_objective);
    fit_level_to_objective(line, &kit.objective);
    require_learned_decisions(line);
    const char *name = option_value(line, "--algorithm");
    if (name) kit.algorithm = &algorithms[find_row("algorithm", name, TABLE(algorithms, ALGORITHM_COUNT))];
    if (name && kit.algorithm->needs == NEEDS_KNOWLEDGE && !kit.knowledge.path)
        usage_error("the algorithm '%s' needs --knowledge FILE, which 'minicc tune order' makes", name);
    kit.tries = (uint32_t)option_number(line, "--tries", DEFAULT_TRIES, 1, MOST_TRIES);
    return kit;
}

// ---- The knowledge base

void load_knowledge(Kit *kit, bool may_be_new) {
    Knowledge *knowledge = &kit->knowledge;
    knowledge->objective = kit->objective.text;
    if (may_be_new && (!knowledge->path || access(knowledge->path, F_OK) != 0)) return;
    if (!knowledge->path) usage_error("this needs --knowledge FILE, which 'minicc tune order' makes");
    read_knowledge(knowledge);
    if (strcmp(knowledge->objective, kit->objective.text) != 0)
        fatal("%s is about the objective %s, and not %s", knowledge->path, knowledge->objective, kit->objective.text);
}

void save_knowledge(const Kit *kit) {
    Output output = output_open(kit->knowledge.path);
    write_knowledge(&kit->knowledge, output.stream);
    output_commit(&output);
}

Case *remember_subject(Kit *kit, const Subject *subject) {
    Case *known = add_case(&kit->knowledge, subject_label(subject), subject->experiment->program->codebase);
    for (uint32_t set = 0; set < feature_set_count; set++)
        if (!feature_sets[set].needs_run || has_symbol(kit->likeness.sets, set))
            known->features[set] = subject_features(subject, (IndexVec){&set, 1, 0}, (Genes){0}, kit->arena);
    return known;
}

// ---- Subjects

SubjectVec sample_subjects(const Kit *kit, uint32_t usual_count) {
    uint32_t most = (uint32_t)option_number(kit->line, "--sample", usual_count, 1, UINT32_MAX);
    SubjectVec sample = {0};
    for_each(program, kit->campaign.programs) {
        Experiment *experiment = open_experiment(&kit->campaign, program, kit->objective);
        if (kit->objective.needs_run) take_profile(experiment, true);
        SubjectVec all = list_subjects(experiment, kit->is_whole_program), fit = {0};
        for_each(subject, all) {
            uint32_t size = count_instructions(subject);
            bool has_fit_size = kit->is_whole_program || (size >= SMALLEST_SAMPLE && size <= LARGEST_SAMPLE);
            if (has_fit_size && cost_of_sequence(subject, (Genes){0}) > 0) vec_push(kit->arena, &fit, *subject);
        }
        uint32_t count = MIN(most, fit.count);
        for (uint64_t i = 0; i < count; i++) vec_push(kit->arena, &sample, fit.items[i * fit.count / count]);
    }
    if (!sample.count) fatal("there is no function of %d to %d IR instructions", SMALLEST_SAMPLE, LARGEST_SAMPLE);
    return sample;
}

static Vector describe_subject(Genes genes, IndexVec sets, void *subject, Arena *arena) {
    return subject_features(subject, sets, genes, arena);
}

Search search_subject(const Kit *kit, const Algorithm *algorithm, Problem problem, Advisor *advisor, Budget *budget,
                      Arena *arena) {
    if (algorithm->needs == NEEDS_KNOWLEDGE) {
        Advice *advice = arena_new(arena, Advice);
        *advice = advise(advisor, subject_features(problem.context, advisor->likeness.sets, (Genes){0}, arena), arena);
        advice->tries = kit->tries;
        advice->describe = describe_subject;
        problem.advice = advice;
    }
    uint64_t seed = hash_mix(mix_text(kit->line->options.seed, subject_label(problem.context)),
                             budget->whole ? budget->whole->evaluations : 0);
    Search search = begin_search(&problem, budget, seed, arena);
    algorithm->run(&search);
    return search;
}
