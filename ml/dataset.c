// There are two layouts. A kind that uses probabilities has a count for each outcome; any other has a cost for each
// choice. Counts are read as costs, since predicting one outcome is wrong as often as the other happens.
#include "ml/dataset.h"

#include "support/fatal.h"

#include <math.h>
#include <strings.h>

static const char COST_PREFIX[] = "cost:";
static const double LARGEST_VALUE = 1e30;

// ---- Writing

void write_data_header(DataWriter *writer) {
    Arena scratch = {0};
    const DecisionKind *kind = writer->kind;
    const char *counts[] = {"program", "site", kind->choices[0], kind->choices[1], "model", HAND_INPUT};
    const char *costs[] = {"program", "site", "goal", "total", HAND_INPUT};
    for (size_t i = 0; i < (kind->uses_probability ? COUNT_OF(counts) : COUNT_OF(costs)); i++)
        csv_put_text(&writer->csv, kind->uses_probability ? counts[i] : costs[i]);
    for (uint32_t i = 0; i < writer->choices.count && !kind->uses_probability; i++)
        csv_put_text(&writer->csv, arena_format(&scratch, "%s%s", COST_PREFIX, writer->choices.items[i]));
    for (uint32_t i = 0; i < kind->feature_count; i++) csv_put_text(&writer->csv, kind->features[i].name);
    csv_end_row(&writer->csv);
    arena_release(&scratch);
}

void write_data_row(DataWriter *writer, const DataRow *row) {
    CsvWriter *csv = &writer->csv;
    csv_put_text(csv, row->program);
    csv_put_text(csv, row->site);
    if (writer->kind->uses_probability) {
        const double numbers[] = {row->costs[1], row->costs[0], row->model_probability, row->hand.probability};
        for (size_t i = 0; i < COUNT_OF(numbers); i++) csv_put_number(csv, numbers[i]);
    } else {
        csv_put_text(csv, goal_names[writer->goal]);
        csv_put_number(csv, row->total);
        csv_put_text(csv, row->hand.text);
        for (uint32_t i = 0; i < writer->choices.count; i++) csv_put_number(csv, row->costs[i]);
    }
    for (uint32_t i = 0; i < writer->kind->feature_count; i++) csv_put_number(csv, row->features[i]);
    csv_end_row(csv);
}

// ---- Reading

typedef struct {
    Arena *arena;
    DataSet *data;
    Map *owners; // DataSet.owners, of the training data
    Map groups;  // by the hash of a row's program, place and runs: its group, plus one
    const CsvTable *table;
    int program, site, goal, total, hand;
    int *inputs, *costs;
} Reader;

static const char *keep(const Reader *reader, const char *text) {
    return arena_string(reader->arena, text, strlen(text));
}

// The first file decides which features and choices the data set has.
static void find_names(const Reader *reader) {
    DataSet *data = reader->data;
    const DecisionKind *kind = data->kind;
    const CsvTable *table = reader->table;
    for (uint32_t i = 0; i < kind->feature_count; i++)
        if (csv_find_column(table, kind->features[i].name) != NO_COLUMN)
            vec_push(reader->arena, &data->inputs, kind->features[i].name);
    vec_push(reader->arena, &data->inputs, HAND_INPUT);
    for (uint32_t i = 0; i < kind->choice_count && !kind->accepts; i++)
        vec_push(reader->arena, &data->choices, kind->choices[i]);
    for (uint32_t i = 0; i < table->column_count && kind->accepts; i++) {
        const char *name = table->header.cells[i];
        if (strncasecmp(name, COST_PREFIX, strlen(COST_PREFIX)) != 0) continue;
        name += strlen(COST_PREFIX);
        if (!kind->accepts(name))
            fatal_at(table->path, table->header.line, "'%s' is not a choice of %s", name, kind->name);
        vec_push(reader->arena, &data->choices, keep(reader, name));
    }
    if (data->inputs.count < 2 || data->choices.count < 2)
        fatal_at(table->path, table->header.line, "these are not the columns that 'minicc collect %s' writes",
                 kind->name);
}

static void find_columns(Reader *reader, Arena *scratch) {
    const DataSet *data = reader->data;
    const CsvTable *table = reader->table;
    bool has_counts = data->kind->uses_probability;
    reader->program = csv_column(table, "program");
    reader->site = csv_column(table, "site");
    reader->goal = has_counts ? NO_COLUMN : csv_column(table, "goal");
    reader->total = has_counts ? NO_COLUMN : csv_column(table, "total");
    reader->hand = csv_column(table, HAND_INPUT);
    reader->inputs = arena_array(scratch, int, data->inputs.count);
    reader->costs = arena_array(scratch, int, data->choices.count);
    for (uint32_t i = 0; i < data->inputs.count; i++) reader->inputs[i] = csv_column(table, data->inputs.items[i]);
    for (uint32_t i = 0; i < data->choices.count; i++)
        reader->costs[i] =
            csv_column(table, has_counts ? data->choices.items[!i]
                                         : arena_format(scratch, "%s%s", COST_PREFIX, data->choices.items[i]));
}

static double read_between(const Reader *reader, const CsvRow *row, int column, double least, double most) {
    double number = csv_number(reader->table, row, column);
    if (number < least || number > most)
        fatal_at(reader->table->path, row->line, "column '%s' holds %s, which is not from %g to %g",
                 reader->table->header.cells[column], row->cells[column], least, most);
    return number;
}

static uint32_t find_program(const Reader *reader, const char *name) {
    DataSet *data = reader->data;
    for (uint32_t i = data->programs.count; i-- > 0;)
        if (!strcmp(data->programs.items[i].name, name)) return i;
    const char *codebase = arena_string(reader->arena, name, strcspn(name, "/"));
    uint32_t index = find_word(WORDS_OF(data->codebases), codebase);
    if (index == data->codebases.count) vec_push(reader->arena, &data->codebases, codebase);
    vec_push(reader->arena, &data->programs, (DataProgram){.name = keep(reader, name), .codebase = index});
    return data->programs.count - 1;
}

// A copied function, such as a parser generator's skeleton, would let a model see its test code in training.
static bool is_duplicate(Reader *reader, const Sample *sample, const char *program) {
    const char *colon = strchr(sample->site, ':'), *function = colon ? colon + 1 : sample->site;
    uint64_t key = hash_mix(hash_bytes(function, strcspn(function, ":")),
                            hash_bytes(sample->inputs, reader->data->inputs.count * sizeof(float)));
    uint64_t *owner = map_place(reader->arena, reader->owners, key >> 1);
    uint64_t codebase = hash_bytes(program, strcspn(program, "/")) | 1;
    if (!*owner) *owner = codebase;
    return *owner != codebase;
}

// The arms of a switch have one site, but for the number after `#`, and the same runs in all. Rows may be in any order.
static uint32_t find_group(Reader *reader, const Sample *sample, double runs) {
    uint64_t key = hash_mix(hash_bytes(sample->site, strcspn(sample->site, "#")), hash_bytes(&runs, sizeof runs));
    uint64_t *group = map_place(reader->arena, &reader->groups, hash_mix(key, sample->program) >> 1);
    if (!*group) *group = ++reader->data->group_count;
    return (uint32_t)*group - 1;
}

static void read_hand_choice(const Reader *reader, const CsvRow *row, Sample *sample) {
    DataSet *data = reader->data;
    float *input = &sample->inputs[data->inputs.count - 1];
    if (data->kind->uses_probability) {
        *input = (float)read_between(reader, row, reader->hand, 0, 1);
        sample->hand_choice = *input < 0.5F;
        return;
    }
    const char *text = row->cells[reader->hand];
    sample->hand_choice = find_word(WORDS_OF(data->choices), text);
    if (sample->hand_choice == data->choices.count || isnan(sample->costs[sample->hand_choice]))
        fatal_at(reader->table->path, row->line, "the hand rule's choice '%s' has no cost", text);
    *input = (float)find_word((Words){data->kind->choices, data->kind->choice_count}, text);

    Goal goal = find_word((Words){goal_names, GOAL_COUNT}, row->cells[reader->goal]);
    if (goal == GOAL_COUNT || (data->samples.count && goal != data->goal))
        fatal_at(reader->table->path, row->line,
                 "the goal is '%s', but all rows must have the same one of any, speed and size",
                 row->cells[reader->goal]);
    data->goal = goal;
}

static void read_sample(Reader *reader, const CsvRow *row) {
    DataSet *data = reader->data;
    bool has_counts = data->kind->uses_probability;
    Sample sample = {.site = keep(reader, row->cells[reader->site]),
                     .inputs = arena_array(reader->arena, float, data->inputs.count),
                     .costs = arena_array(reader->arena, double, data->choices.count)};
    for (uint32_t i = 0; i + 1 < data->inputs.count; i++)
        sample.inputs[i] = (float)read_between(reader, row, reader->inputs[i], -LARGEST_VALUE, LARGEST_VALUE);
    for (uint32_t i = 0; i < data->choices.count; i++) {
        bool is_illegal = !has_counts && csv_is_missing(row, reader->costs[i]);
        sample.costs[i] = is_illegal ? NAN : read_between(reader, row, reader->costs[i], 0, LARGEST_VALUE);
    }
    read_hand_choice(reader, row, &sample);
    double total =
        has_counts ? sample.costs[0] + sample.costs[1] : read_between(reader, row, reader->total, 0, LARGEST_VALUE);
    if (total == 0) return;
    if (is_duplicate(reader, &sample, row->cells[reader->program])) {
        data->duplicates++;
        return;
    }
    sample.program = find_program(reader, row->cells[reader->program]);
    DataProgram *program = &data->programs.items[sample.program];
    if (data->kind->uses_shares) {
        uint32_t known = data->group_count;
        sample.group = find_group(reader, &sample, total);
        if (sample.group < known) total = 0;
    }
    program->total = has_counts ? program->total + total : total;
    vec_push(reader->arena, &data->samples, sample);
}

// A row of one of the files.
typedef struct {
    const char *program;
    const CsvTable *table;
    const CsvRow *row;
} Line;

static int by_program(const void *a, const void *b) {
    const Line *x = a, *y = b;
    int order = strcmp(x->program, y->program);
    return order ? order : x->table != y->table ? THREE_WAY(x->table, y->table) : THREE_WAY(x->row, y->row);
}

// Programs are taken in the order of their names, so that folds and sums do not depend on how they were listed.
static void read_files(Reader *reader, StringVec paths) {
    DataSet *data = reader->data;
    Arena scratch = {0};
    CsvTable *tables = arena_array(&scratch, CsvTable, paths.count);
    Vec(Line) lines = {0};
    for (uint32_t i = 0; i < paths.count; i++) {
        tables[i] = csv_read(&scratch, paths.items[i], "program");
        reader->table = &tables[i];
        if (!data->inputs.count) find_names(reader);
        find_columns(reader, &scratch);
        for_each(row, tables[i].rows) vec_push(&scratch, &lines, (Line){row->cells[reader->program], &tables[i], row});
    }
    vec_sort(lines, by_program);
    for_each(line, lines) {
        if (line->table != reader->table) reader->table = line->table, find_columns(reader, &scratch);
        read_sample(reader, line->row);
    }
    arena_release(&scratch);
    uint32_t *members = arena_array(reader->arena, uint32_t, data->codebases.count);
    for_each(program, data->programs) members[program->codebase]++;
    for_each(program, data->programs) program->share = 1.0 / members[program->codebase];
}

static const char *name_of(StringVec paths) { return paths.count == 1 ? paths.items[0] : "the data"; }

DataSet read_data_set(Arena *arena, const DecisionKind *kind, StringVec paths) {
    DataSet data = {.kind = kind};
    read_files(&(Reader){.arena = arena, .data = &data, .owners = &data.owners}, paths);
    if (!data.samples.count) fatal("%s has no rows to learn from", name_of(paths));
    return data;
}

DataSet read_test_set(Arena *arena, DataSet *training, StringVec paths) {
    DataSet data = {.kind = training->kind, .inputs = training->inputs, .choices = training->choices};
    read_files(&(Reader){.arena = arena, .data = &data, .owners = &training->owners}, paths);
    if (!data.samples.count) fatal("%s has no rows to test on, other than copies of the training data", name_of(paths));
    if (data.goal != training->goal)
        fatal("%s has labels for %s, and the training data for %s", name_of(paths), goal_names[data.goal],
              goal_names[training->goal]);
    return data;
}
