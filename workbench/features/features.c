// `minicc features`: programs as vectors. It prints the vectors themselves, the distances between them, or each one's
// nearest neighbours, always as CSV whose rows begin with the program and the function.
#include "support/fatal.h"
#include "workbench/commands.h"
#include "workbench/search/kit.h"

#include <stdlib.h>

static const CommandOption features_options[] = {
    {"--matrix", NULL, "print the distance between every two rows"},
    {"--neighbours", "N", "print each row's N nearest: in the knowledge base, or else among the other rows"},
    KIT_OPTIONS,
    {0},
};

typedef struct {
    Kit *kit;
    SubjectVec subjects;
    Vector *rows;
    Projection projection;
    CsvWriter csv;
} FeatureTable;

// A feature is relevant if it correlates with what the default pipeline gains.
static void describe_subjects(FeatureTable *table) {
    Kit *kit = table->kit;
    uint32_t count = table->subjects.count;
    double *ratios = arena_array(kit->arena, double, count);
    table->rows = arena_array(kit->arena, Vector, count);
    for (uint32_t i = 0; i < count; i++) {
        const Subject *subject = &table->subjects.items[i];
        table->rows[i] = subject_features(subject, kit->likeness.sets, (Genes){0}, kit->arena);
        if (kit->likeness.tools.selected)
            ratios[i] = change_in_cost(subject, genes_of_order(subject->experiment, "default", kit->arena), (Genes){0});
    }
    if (kit->knowledge.path) return;
    table->projection = fit_projection(table->rows, ratios, count, kit->likeness.tools, kit->arena);
    for (uint32_t i = 0; i < count; i++) table->rows[i] = project(&table->projection, table->rows[i], kit->arena);
}

static void put_header(FeatureTable *table, StringVec columns) {
    csv_put_text(&table->csv, "program");
    csv_put_text(&table->csv, "function");
    for_each(column, columns) csv_put_text(&table->csv, *column);
    csv_end_row(&table->csv);
}

static void begin_row(FeatureTable *table, uint32_t index) {
    const Subject *subject = &table->subjects.items[index];
    csv_put_text(&table->csv, program_label(table->kit->arena, subject->experiment->program));
    csv_put_text(&table->csv, subject->name);
}

// ---- Vectors

// With several sets, a column is named `set.column`. A set of any length, which comes last, is named in *ragged.
static StringVec name_plain_columns(const Kit *kit, const char **ragged) {
    StringVec names = {0};
    for_each(set, kit->likeness.sets) {
        Words columns = kit_vocabulary()->columns[*set];
        const char *prefix =
            kit->likeness.sets.count > 1 ? arena_format(kit->arena, "%s.", feature_sets[*set].name) : "";
        if (!columns.count) *ragged = feature_sets[*set].name;
        for_each(column, columns) vec_push(kit->arena, &names, arena_format(kit->arena, "%s%s", prefix, *column));
    }
    return names;
}

static StringVec name_projected_columns(const Projection *projection, StringVec plain, Arena *arena) {
    StringVec names = {0};
    for (uint32_t i = 0; i < projection->components; i++) vec_push(arena, &names, arena_format(arena, "pc%u", i + 1));
    for (uint32_t i = 0; i < projection->columns.count && !projection->components; i++) {
        uint32_t place = projection->columns.items[i];
        vec_push(arena, &names,
                 place < plain.count ? plain.items[place] : arena_format(arena, "letter%u", place - plain.count + 1));
    }
    return names;
}

static void print_vectors(FeatureTable *table) {
    Arena *arena = table->kit->arena;
    const char *ragged = NULL;
    StringVec names = name_plain_columns(table->kit, &ragged);
    if (!table->projection.is_identity) names = name_projected_columns(&table->projection, names, arena), ragged = NULL;
    uint32_t width = names.count;
    if (ragged) vec_push(arena, &names, ragged);
    put_header(table, names);
    for (uint32_t i = 0; i < table->subjects.count; i++) {
        Vector row = table->rows[i];
        begin_row(table, i);
        char *letters = arena_array(arena, char, row.count - width + 1);
        for (uint32_t j = 0; j < width; j++) csv_put_number(&table->csv, row.items[j]);
        for (uint32_t j = width; j < row.count; j++) letters[j - width] = (char)row.items[j];
        if (ragged) csv_put_text(&table->csv, letters);
        csv_end_row(&table->csv);
    }
}

// ---- Distances

static void print_matrix(FeatureTable *table) {
    StringVec labels = {0};
    for_each(subject, table->subjects) vec_push(table->kit->arena, &labels, subject_label(subject));
    put_header(table, labels);
    for (uint32_t i = 0; i < labels.count; i++) {
        begin_row(table, i);
        for (uint32_t j = 0; j < labels.count; j++)
            csv_put_number(&table->csv, table->kit->likeness.distance->between(table->rows[i], table->rows[j]));
        csv_end_row(&table->csv);
    }
}

static void print_neighbours(FeatureTable *table, uint32_t limit) {
    Kit *kit = table->kit;
    bool are_known = kit->knowledge.path;
    Advisor advisor = are_known ? new_advisor(&kit->knowledge, kit->likeness, NULL, kit->arena) : (Advisor){0};
    put_header(table, split_at_commas(kit->arena, "rank,neighbour,distance"));
    for (uint32_t i = 0; i < table->subjects.count; i++) {
        Arena scratch = {0};
        Ranking nearest = are_known ? advise(&advisor, table->rows[i], &scratch).neighbours
                                    : rank_by_distance(table->rows, table->subjects.count, table->rows[i],
                                                       kit->likeness.distance->between, &scratch);
        uint32_t rank = 0;
        for_each(other, nearest) {
            if (rank == limit || (!are_known && other->index == i)) continue;
            begin_row(table, i);
            csv_put_number(&table->csv, ++rank);
            csv_put_text(&table->csv, are_known ? advisor.cases.items[other->index].name
                                                : subject_label(&table->subjects.items[other->index]));
            csv_put_number(&table->csv, other->value);
            csv_end_row(&table->csv);
        }
        arena_release(&scratch);
    }
}

static int run(CommandLine *line) {
    const char *path = line->options.output ? line->options.output : "-";
    Kit kit = open_kit(line, (StringVec){&path, 1, 0}, "size");
    uint32_t neighbours = (uint32_t)option_number(line, "--neighbours", 0, 1, UINT32_MAX);
    if (neighbours && option_value(line, "--matrix")) usage_error("choose one of --matrix and --neighbours");
    if (kit.knowledge.path && !neighbours) usage_error("--knowledge goes with --neighbours");
    if (kit.knowledge.path) load_knowledge(&kit, false);
    if (kit.knowledge.path || option_value(line, "--objective")) fit_level_to_objective(line, &kit.objective);
    Output output = output_open(path);
    FeatureTable table = {.kit = &kit, .csv.out = output.stream};
    for_each(program, kit.campaign.programs) {
        SubjectVec subjects =
            list_subjects(open_experiment(&kit.campaign, program, kit.objective), kit.is_whole_program);
        for_each(subject, subjects) vec_push(kit.arena, &table.subjects, *subject);
    }
    describe_subjects(&table);
    if (neighbours)
        print_neighbours(&table, neighbours);
    else if (option_value(line, "--matrix"))
        print_matrix(&table);
    else
        print_vectors(&table);
    output_commit(&output);
    return EXIT_SUCCESS;
}

const Command features_command = {
    .name = "features",
    .usage = "FILE... --set NAME",
    .summary = "describe functions or programs as vectors, and compare them",
    .example = "minicc features sort.c json.c --set opcodes,loops --normalize --neighbours 3",
    .options = features_options,
    .compiles = true,
    .print_notes = print_kit,
    .run = run,
};
