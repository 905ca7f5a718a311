// Grows a decision tree on one table of `minicc collect unroll`, prints it, and scores it on that table and another.
#include "driver/options.h"
#include "passes/pipeline.h"
#include "support/fatal.h"
#include "tree.h"

#include <math.h>

enum { DEEPEST = 12 };
static const double LEAST_GAIN = 1e-9;

typedef struct Node {
    Cut split;
    const struct Node *yes, *no; // null in a leaf
    int choice;
} Node;

static bool answer_of(const Example *example, Cut split) { return example->features[split.feature] <= split.limit; }

static double total_cost(const Example *examples, int count, Cut split, bool answer, int choice) {
    double total = 0;
    for (int i = 0; i < count; i++)
        if (answer_of(&examples[i], split) == answer) total += examples[i].costs[choice];
    return total;
}

static int cheapest_choice(const Example *examples, int count, Cut split, bool answer) {
    int best = 0;
    for (int choice = 1; choice < CHOICE_COUNT; choice++)
        if (total_cost(examples, count, split, answer, choice) < total_cost(examples, count, split, answer, best))
            best = choice;
    return best;
}

double leaf_cost(const Example *examples, int count, Cut split, bool answer) {
    return total_cost(examples, count, split, answer, cheapest_choice(examples, count, split, answer));
}

// Reorders the examples. A question that gains nothing is not asked.
static const Node *grow(Example *examples, int count, const DataSet *data, int depth, Arena *arena) {
    const Cut always = {0, INFINITY};
    Node *node = arena_new(arena, Node);
    node->choice = cheapest_choice(examples, count, always, true);
    if (!depth) return node;
    Cut split = node->split = best_split(examples, count, (int)data->inputs.count - 1); // the last is the hand rule's
    double cost = leaf_cost(examples, count, split, true) + leaf_cost(examples, count, split, false);
    if (cost > leaf_cost(examples, count, always, true) - LEAST_GAIN) return node;
    int yes_count = 0;
    for (int i = 0; i < count; i++) {
        if (!answer_of(&examples[i], split)) continue;
        SWAP(examples[i], examples[yes_count]);
        yes_count++;
    }
    node->yes = grow(examples, yes_count, data, depth - 1, arena);
    node->no = grow(examples + yes_count, count - yes_count, data, depth - 1, arena);
    return node;
}

static void print_tree(const Node *node, const DataSet *data, int indent) {
    if (!node->yes) {
        printf("%*sunroll %s\n", indent, "", data->choices.items[node->choice]);
        return;
    }
    printf("%*sif %s <= %g\n", indent, "", data->inputs.items[node->split.feature], node->split.limit);
    print_tree(node->yes, data, indent + 4);
    printf("%*selse\n", indent, "");
    print_tree(node->no, data, indent + 4);
}

// A cost becomes the regret, in percent of its program's time. A loop is left alone if the choice is not legal for it.
static Example example_of(const DataSet *data, const Sample *sample) {
    Example example = {sample->inputs};
    double least = INFINITY;
    for (int choice = 0; choice < CHOICE_COUNT; choice++) least = fmin(least, sample->costs[choice]);
    for (int choice = 0; choice < CHOICE_COUNT; choice++)
        example.costs[choice] =
            100 * scale_of(data, sample) * (sample->costs[isnan(sample->costs[choice]) ? 0 : choice] - least);
    return example;
}

static void print_regrets(const char *name, const Node *tree, const DataSet *data) {
    double never = 0, by_hand = 0, by_tree = 0, programs = data->codebases.count;
    for_each(sample, data->samples) {
        Example example = example_of(data, sample);
        const Node *node = tree;
        while (node->yes) node = answer_of(&example, node->split) ? node->yes : node->no;
        never += example.costs[0];
        by_hand += example.costs[sample->hand_choice];
        by_tree += example.costs[node->choice];
    }
    printf("%-10s %10.2f %10.2f %10.2f\n", name, by_tree / programs, never / programs, by_hand / programs);
}

int main(int argc, char **argv) {
    if (argc != 4) usage_error("usage: ./grow DEPTH TRAIN.csv TEST.csv");
    Arena arena = {0};
    const char *paths[] = {argv[2], argv[3]};
    DataSet train = read_data_set(&arena, &unroll_decision, (StringVec){&paths[0], 1, 1});
    DataSet test = read_data_set(&arena, &unroll_decision, (StringVec){&paths[1], 1, 1});
    if (train.choices.count != CHOICE_COUNT || test.choices.count != CHOICE_COUNT ||
        train.inputs.count != test.inputs.count)
        fatal("the tables need the same features, and the costs of %d choices", CHOICE_COUNT);
    Example *examples = arena_array(&arena, Example, train.samples.count);
    for (uint32_t i = 0; i < train.samples.count; i++) examples[i] = example_of(&train, &train.samples.items[i]);
    int depth = (int)whole_number("DEPTH", argv[1], 0, DEEPEST);
    const Node *tree = grow(examples, (int)train.samples.count, &train, depth, &arena);
    print_tree(tree, &train, 0);
    printf("\n%-10s %10s %10s %10s\n", "regret, %", "tree", "never", "hand rule");
    print_regrets("training", tree, &train);
    print_regrets("test", tree, &test);
    return 0;
}
