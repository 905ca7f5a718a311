// The text form of a model. Trees are written as nested rules, so that a change to a model reads well in a diff:
//
//     tree
//      split back_edge 0.5
//       leaf -0.12          (back_edge <= 0.5)
//       leaf 0.61
//
// The reader trusts nothing: every count has a limit, and every index is checked, before a scorer can run.
#include "ml/model.h"

#include "support/csv.h"
#include "support/fatal.h"
#include "support/lines.h"

#include <inttypes.h>
#include <math.h>

enum { VERSION_WITHOUT_RANGES = 1, MODEL_VERSION = 2, MAX_SCORER_NUMBERS = 1 << 22 };
static const char MODEL_FORMAT[] = "minicc-model";
static const double LARGEST_NUMBER = 1e30;

// ---- Writing

static void write_node(const Model *model, const Scorer *scorer, size_t tree, size_t node, int indent, FILE *out) {
    const Split *split = find_node(scorer, tree, &node);
    if (!split) {
        fprintf(out, "%*sleaf %s\n", indent, "", float_text(leaf_value(scorer, tree, node)).text);
        return;
    }
    fprintf(out, "%*ssplit %s %s\n", indent, "", model->inputs.items[split->input], float_text(split->threshold).text);
    write_node(model, scorer, tree, 2 * node + 1, indent + 1, out);
    write_node(model, scorer, tree, 2 * node + 2, indent + 1, out);
}

static void write_scorer(const Model *model, const char *key, const Scorer *scorer, FILE *out) {
    fprintf(out, "%s %s %u %u %s\n", key, form_names[scorer->form], scorer->count, scorer->depth,
            float_text(scorer->bias).text);
    for (size_t index = 0; index < scorer->count; index++) {
        if (scorer->form == FORM_TREES) {
            fputs("tree\n", out);
            write_node(model, scorer, index, 0, 1, out);
            continue;
        }
        fputs("row", out);
        for (size_t i = 0; i < row_width(scorer); i++)
            fprintf(out, " %s", float_text(scorer->numbers[index * row_width(scorer) + i]).text);
        fputc('\n', out);
    }
    if (scorer->next) write_scorer(model, "plus", scorer->next, out);
}

static void write_words(const char *key, Words words, FILE *out) {
    for (uint32_t i = 0; i < words.count; i++)
        fprintf(out, "%s %.*s\n", key, (int)strcspn(words.items[i], "\r\n"), words.items[i]);
}

static void write_range(const Model *model, InputRange range, FILE *out) {
    fprintf(out, "range %s %s %s\n", model->inputs.items[range.input], float_text(range.low).text,
            float_text(range.high).text);
}

void write_model(const Model *model, FILE *out) {
    int version = model->range_count ? MODEL_VERSION : VERSION_WITHOUT_RANGES;
    fprintf(out, "%s %d\nkind %s\ngoal %s\nlearner %s\noutput %s\nmargin %s\n", MODEL_FORMAT, version, model->kind,
            goal_names[model->goal], model->learner, output_names[model->output], float_text(model->margin).text);
    write_words("codebase", model->codebases, out);
    write_words("input", model->inputs, out);
    for (uint32_t i = 0; i < model->range_count; i++) write_range(model, model->ranges[i], out);
    write_words("choice", model->choices, out);
    for (uint32_t i = 0; i < scorer_count(model); i++) write_scorer(model, "scorer", &model->scorers[i], out);
    fputs("end\n", out);
}

// ---- Reading

static void expect_key(const LineReader *reader, const char *key) {
    if (!reader->key) lines_fail(reader, "the model is cut short: expected '%s'", key);
    if (!lines_at(reader, key)) lines_fail(reader, "expected '%s', found '%s'", key, reader->key);
}

static void finish_line(LineReader *reader) {
    if (*reader->value) lines_fail(reader, "too many values after '%s'", reader->key);
    lines_advance(reader);
}

static float read_float(LineReader *reader) {
    double number = lines_number(reader);
    if (fabs(number) > LARGEST_NUMBER) lines_fail(reader, "%g is larger than the limit of %g", number, LARGEST_NUMBER);
    return (float)number;
}

static uint32_t read_limited(LineReader *reader, uint32_t limit, const char *what) {
    uint64_t count = lines_count(reader, UINT64_MAX);
    if (count > limit) lines_fail(reader, "%s is %" PRIu64 ", and the limit is %u", what, count, limit);
    return (uint32_t)count;
}

static uint32_t read_one_of(LineReader *reader, Words words, const char *what) {
    const char *word = lines_word(reader);
    uint32_t index = find_word(words, word);
    if (index == words.count) lines_fail(reader, "unknown %s '%s'", what, word);
    return index;
}

static const char *read_word_line(LineReader *reader, const char *key) {
    expect_key(reader, key);
    const char *word = lines_word(reader);
    finish_line(reader);
    return word;
}

static uint32_t read_keyword_line(LineReader *reader, const char *key, Words words) {
    expect_key(reader, key);
    uint32_t index = read_one_of(reader, words, key);
    finish_line(reader);
    return index;
}

static Words read_words(LineReader *reader, Arena *arena, const char *key, uint32_t limit) {
    StringVec words = {0};
    for (; lines_at(reader, key); lines_advance(reader)) {
        if (words.count == limit) lines_fail(reader, "more '%s' lines than the limit of %u", key, limit);
        vec_push(arena, &words, *reader->value == '"' ? lines_word(reader) : reader->value);
    }
    return WORDS_OF(words);
}

static void read_ranges(LineReader *reader, Arena *arena, Model *model) {
    Vec(InputRange) ranges = {0};
    while (lines_at(reader, "range")) {
        InputRange range = {.input = read_one_of(reader, model->inputs, "input")};
        range.low = read_float(reader);
        range.high = read_float(reader);
        if (range.low > range.high) lines_fail(reader, "a range gives the least value first");
        for_each(earlier, ranges)
            if (earlier->input == range.input) lines_fail(reader, "this input has a range already");
        vec_push(arena, &ranges, range);
        finish_line(reader);
    }
    model->ranges = ranges.items;
    model->range_count = ranges.count;
}

typedef struct {
    Split *splits;
    float *leaves;
    size_t split_count;
    Words inputs;
} TreeInProgress;

static void read_node(LineReader *reader, const TreeInProgress *tree, size_t node) {
    if (!lines_at(reader, "split")) {
        expect_key(reader, "leaf");
        while (node < tree->split_count) node = 2 * node + 1;
        tree->leaves[node - tree->split_count] = read_float(reader);
        finish_line(reader);
        return;
    }
    if (node >= tree->split_count)
        lines_fail(reader, "this tree is deeper than its scorer says: the limit is %u",
                   floor_log2(tree->split_count + 1));
    tree->splits[node].input = read_one_of(reader, tree->inputs, "input");
    tree->splits[node].threshold = read_float(reader);
    finish_line(reader);
    read_node(reader, tree, 2 * node + 1);
    read_node(reader, tree, 2 * node + 2);
}

static void read_row(LineReader *reader, const Scorer *scorer, float *row) {
    expect_key(reader, "row");
    size_t count = 0;
    for (; *reader->value && count < row_width(scorer); count++) row[count] = read_float(reader);
    if (count < row_width(scorer) || *reader->value)
        lines_fail(reader, "a row has %zu numbers: one for each input, and %d more", row_width(scorer), ROW_EXTRAS);
    const float *extras = row + scorer->input_count;
    if (scorer->form == FORM_LINEAR && (extras[0] != 0 || extras[1] != 0))
        lines_fail(reader, "a linear scorer's row ends with two zeros; the bias goes on the line above");
    lines_advance(reader);
}

// The values of a line `scorer` or `plus`.
static Scorer read_heading(LineReader *reader, Words inputs) {
    Scorer scorer = {.form = read_one_of(reader, (Words){form_names, SCORER_FORM_COUNT}, "form"),
                     .input_count = inputs.count};
    bool is_trees = scorer.form == FORM_TREES;
    scorer.count = read_limited(reader, scorer.form == FORM_LINEAR ? 1 : MAX_SCORER_NUMBERS,
                                is_trees ? "the number of trees" : "the number of rows");
    scorer.depth = read_limited(reader, is_trees ? MAX_TREE_DEPTH : MAX_NEIGHBOURS,
                                scorer.form == FORM_NEIGHBOURS ? "the number of neighbours" : "the depth");
    scorer.bias = read_float(reader);
    if (number_count(&scorer) > MAX_SCORER_NUMBERS)
        lines_fail(reader, "this scorer has %zu %s, and the limit is %d", number_count(&scorer),
                   is_trees ? "leaves, if its trees are full" : "numbers", MAX_SCORER_NUMBERS);
    if (!scorer.count && !is_trees) lines_fail(reader, "this scorer has no rows");
    finish_line(reader);
    return scorer;
}

static Scorer read_scorer(LineReader *reader, Arena *arena, Words inputs, int part) {
    if (!part) expect_key(reader, "scorer");
    if (part == MAX_PARTS) lines_fail(reader, "this scorer has more parts than the limit of %d", MAX_PARTS);
    Scorer scorer = read_heading(reader, inputs);
    Split *splits = arena_array(arena, Split, split_count(&scorer));
    float *numbers = arena_array(arena, float, number_count(&scorer));
    for (size_t i = 0; i < split_count(&scorer); i++) splits[i].threshold = NEVER_EXCEEDED;
    for (size_t index = 0; index < scorer.count; index++) {
        if (scorer.form == FORM_TREES) {
            expect_key(reader, "tree");
            finish_line(reader);
            TreeInProgress tree = {splits + index * splits_in_tree(&scorer), numbers + index * leaves_in_tree(&scorer),
                                   splits_in_tree(&scorer), inputs};
            read_node(reader, &tree, 0);
        } else {
            read_row(reader, &scorer, numbers + index * row_width(&scorer));
        }
    }
    scorer.splits = splits;
    scorer.numbers = numbers;
    if (lines_at(reader, "plus")) {
        Scorer next = read_scorer(reader, arena, inputs, part + 1);
        scorer.next = arena_copy(arena, &next, sizeof next);
    }
    return scorer;
}

const Model *read_model(Arena *arena, const char *path) {
    LineReader reader = lines_open(arena, path, MODEL_FORMAT, MODEL_VERSION);
    Model *model = arena_new(arena, Model);
    model->kind = read_word_line(&reader, "kind");
    model->goal = read_keyword_line(&reader, "goal", (Words){goal_names, GOAL_COUNT});
    model->learner = read_word_line(&reader, "learner");
    model->output = read_keyword_line(&reader, "output", (Words){output_names, MODEL_OUTPUT_COUNT});
    expect_key(&reader, "margin");
    model->margin = read_float(&reader);
    finish_line(&reader);
    model->codebases = read_words(&reader, arena, "codebase", UINT32_MAX);
    expect_key(&reader, "input");
    model->inputs = read_words(&reader, arena, "input", MAX_INPUTS);
    read_ranges(&reader, arena, model);
    expect_key(&reader, "choice");
    model->choices = read_words(&reader, arena, "choice", MAX_CHOICES);
    if (model->output != OUTPUT_COSTS && model->choices.count != 2)
        lines_fail(&reader, "a model that gives a probability has two choices, not %u", model->choices.count);

    Scorer *scorers = arena_array(arena, Scorer, scorer_count(model));
    for (uint32_t i = 0; i < scorer_count(model); i++) scorers[i] = read_scorer(&reader, arena, model->inputs, 0);
    model->scorers = scorers;
    expect_key(&reader, "end");
    finish_line(&reader);
    if (reader.key) lines_fail(&reader, "text follows the end of the model");
    return model;
}
