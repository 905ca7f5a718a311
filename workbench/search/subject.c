// From a subject to a problem that the algorithms of ml/search understand: passes become genes, and a cost is an
// estimate. The table of feature sets is here too, with the three sets that watch what passes do.
#include "workbench/search/subject.h"

#include "ir/analysis.h"
#include "passes/order.h"
#include "workbench/measure/kinds.h"

// ---- Subjects

SubjectVec list_subjects(Experiment *experiment, bool is_whole_program) {
    Arena *arena = experiment->arena;
    SubjectVec subjects = {0};
    estimate_program(experiment, experiment->current.answers);
    StringVec sources = own_sources(experiment->program);
    bool is_apart = experiment->units.count == sources.count;
    for_each(unit, experiment->units) {
        for_each(snapshot, unit->snapshots) {
            const Symbol *symbol = snapshot->fn->symbol;
            const char *source =
                is_apart ? sources.items[unit - experiment->units.items] : unit_of(unit->module, symbol);
            const char *name = arena_format(arena, "%s:%s", file_name(source), name_in_unit(symbol)->text);
            if (!is_whole_program || !subjects.count)
                vec_push(arena, &subjects, (Subject){experiment, is_whole_program ? "" : name, {0}});
            vec_push(arena, &vec_last(subjects).snapshots, snapshot);
        }
    }
    return subjects;
}

const char *subject_label(const Subject *subject) {
    Arena *arena = subject->experiment->arena;
    return arena_format(arena, "%s%s%s", program_label(arena, subject->experiment->program), *subject->name ? ":" : "",
                        subject->name);
}

uint32_t count_instructions(const Subject *subject) {
    uint32_t count = 0;
    for_each(snapshot, subject->snapshots) count += count_insts((*snapshot)->fn);
    return count;
}

// ---- Sequences

Words pass_alphabet(void) { return kit_vocabulary()->symbols; }

Genes genes_of_order(const Experiment *experiment, const char *order, Arena *arena) {
    Genes genes;
    const char *passes = spell_out_order(arena_format(arena, "%s%sno-inline", order, *order ? "," : ""),
                                         experiment->options.level == LEVEL_OS, arena);
    parse_genes(passes, kit_vocabulary(), &genes, arena);
    genes.count = MIN(genes.count, LONGEST_SEQUENCE);
    return genes;
}

double cost_of_sequence(const Subject *subject, Genes genes) {
    Arena scratch = {0};
    const char *passes = spell_genes(genes, pass_alphabet(), &scratch);
    double cost = 0;
    for_each(snapshot, subject->snapshots) cost += estimate_snapshot(subject->experiment, *snapshot, passes);
    arena_release(&scratch);
    return cost;
}

double change_in_cost(const Subject *subject, Genes genes, Genes baseline) {
    double base = cost_of_sequence(subject, baseline);
    return base ? cost_of_sequence(subject, genes) / base - 1 : 0;
}

static double cost_for_search(Genes genes, void *subject) { return cost_of_sequence(subject, genes); }

static void add_seeds(Problem *problem, const Experiment *experiment, Words orders, Arena *arena) {
    for_each(order, orders) vec_push(arena, &problem->seeds, genes_of_order(experiment, *order, arena));
}

Problem order_problem(const Subject *subject, Arena *arena) {
    const Experiment *experiment = subject->experiment;
    const char *start = *subject->name ? current_order(experiment, subject->snapshots.items[0]) : "default";
    Problem problem = {.symbol_count = pass_alphabet().count,
                       .start = genes_of_order(experiment, start, arena),
                       .cost = cost_for_search,
                       .context = (void *)subject};
    const DecisionKind *kind = kind_of_phase(PHASE_ORDER);
    add_seeds(&problem, experiment, (Words){kind->choices, kind->choice_count}, arena);
    const Model *model =
        find_embedded_model(kind->name, experiment->options.level == LEVEL_OS ? GOAL_SIZE : GOAL_SPEED);
    if (model) add_seeds(&problem, experiment, model->choices, arena);
    return problem;
}

// ---- Features that watch what passes do

static void name_passes(StringVec *names, Arena *arena) {
    Words passes = pass_alphabet();
    for_each(pass, passes) vec_push(arena, names, *pass);
}

// The pipeline is run afresh up to each of its passes, so that a pass meets the code that it would meet in use.
static void measure_passes(const Subject *subject, Vector *vector) {
    Genes pipeline = genes_of_order(subject->experiment, "speed", subject->experiment->arena);
    float before = (float)count_instructions(subject);
    for (uint32_t length = 1; length <= pipeline.count; length++) {
        Arena scratch = {0};
        const char *passes = spell_genes((Genes){pipeline.items, length, 0}, pass_alphabet(), &scratch);
        float after = 0;
        for_each(snapshot, subject->snapshots) {
            Function *copy = copy_after_passes(subject->experiment, *snapshot, passes);
            after += (float)count_insts(copy);
            function_free(copy);
        }
        vector->items[pipeline.items[length - 1]] += after - before;
        before = after;
        arena_release(&scratch);
    }
}

static void measure_singles(const Subject *subject, Vector *vector) {
    for (uint32_t pass = 0; pass < vector->count; pass++)
        vector->items[pass] = (float)change_in_cost(subject, (Genes){&pass, 1, 0}, (Genes){0});
}

// For each pass, the default pipeline without it if it is there, and else with it in the middle.
static void measure_responses(const Subject *subject, Vector *vector) {
    Arena scratch = {0};
    Genes usual = genes_of_order(subject->experiment, "default", &scratch);
    for (uint32_t pass = 0; pass < vector->count; pass++) {
        Genes varied = has_symbol(usual, pass) ? without_symbol(&scratch, usual, pass)
                                               : splice(&scratch, usual, usual.count / 2, 0, (Genes){&pass, 1, 0});
        vector->items[pass] = (float)change_in_cost(subject, varied, usual);
    }
    arena_release(&scratch);
}

// ---- The table of sets

const SubjectFeatures feature_sets[] = {
    {"opcodes", "how often each IR operation occurs", name_opcodes, .count = count_opcodes},
    {"milepost", "56 counts of blocks, edges, phis, calls, operations and operands", name_milepost,
     .count = count_milepost},
    {"loops", "nesting, trip counts, strides and dependences", name_loops, .count = count_loops},
    {"text", "statistics of the IR as it is printed", name_text, .count = count_text},
    {"dna", "one letter for each instruction", .count = spell_dna},
    {"passes", "the instructions that each pass of the -O2 pipeline adds or removes", name_passes,
     .measure = measure_passes},
    {"singles", "the change in cost under each pass alone", name_passes, .measure = measure_singles},
    {"responses", "the change in cost when each pass leaves or joins the default pipeline", name_passes,
     .measure = measure_responses},
    {"executed", "dynamic: executed instructions by category", name_executed, NULL, measure_executed, true},
    {"memory", "dynamic: accesses by kind, working set and strides", name_memory, NULL, measure_memory, true},
    {"counters", "dynamic: hardware counters, for a whole program", name_counters, NULL, measure_counters, true},
};
const uint32_t feature_set_count = COUNT_OF(feature_sets);

// `inline` is left out of sequences, which hold function passes only.
const Vocabulary *kit_vocabulary(void) {
    static Arena arena;
    static Vocabulary vocabulary;
    static Words columns[COUNT_OF(feature_sets)];
    if (vocabulary.columns) return &vocabulary;
    StringVec passes = {0}, sets = {0};
    for (const Pass *pass = pass_table; pass < pass_table + pass_count; pass++)
        if (strcmp(pass->name, "inline") != 0) vec_push(&arena, &passes, pass->name);
    vocabulary = (Vocabulary){.symbols = {passes.items, passes.count}, .retired = deleted_passes, .columns = columns};
    for (uint32_t set = 0; set < feature_set_count; set++) {
        StringVec names = {0};
        if (feature_sets[set].name_columns) feature_sets[set].name_columns(&names, &arena);
        if (feature_sets[set].measure == measure_singles) vocabulary.gains_set = set;
        columns[set] = WORDS_OF(names);
        vec_push(&arena, &sets, feature_sets[set].name);
    }
    vocabulary.sets = WORDS_OF(sets);
    return &vocabulary;
}

Vector subject_features(const Subject *subject, IndexVec sets, Genes applied, Arena *arena) {
    Vector all = {0};
    const char *passes = spell_genes(applied, pass_alphabet(), arena);
    for_each(set, sets) {
        const SubjectFeatures *features = &feature_sets[*set];
        Vector vector = zero_vector(arena, kit_vocabulary()->columns[*set].count);
        if (features->measure) features->measure(subject, &vector);
        for (uint32_t i = 0; features->count && i < subject->snapshots.count; i++) {
            Function *copy = copy_after_passes(subject->experiment, subject->snapshots.items[i], passes);
            features->count(copy, &vector, arena);
            function_free(copy);
        }
        concatenate(arena, &all, vector);
    }
    return all;
}
