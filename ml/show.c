// A model for people to read: trees as nested rules, and sums as formulas.
#include "ml/report.h"

#include <math.h>

const char *meaning_of_input(const DecisionKind *kind, const char *name) {
    for (uint32_t i = 0; kind && i < kind->feature_count; i++)
        if (!strcmp(kind->features[i].name, name)) return kind->features[i].meaning;
    return strcmp(name, HAND_INPUT) ? "" : "the hand rule's answer";
}

typedef struct {
    const Model *model;
    const DecisionKind *kind;
    const Scorer *scorer;
    FILE *out;
} Showing;

static void show_rule(const Showing *showing, size_t tree, size_t node, int indent) {
    const Scorer *scorer = showing->scorer;
    const Split *split = find_node(scorer, tree, &node);
    if (!split) {
        fprintf(showing->out, "%*sadd %.4g\n", indent, "", leaf_value(scorer, tree, node));
        return;
    }
    const char *name = showing->model->inputs.items[split->input];
    fprintf(showing->out, "%*sif %s > %g:    (%s)\n", indent, "", name, split->threshold,
            meaning_of_input(showing->kind, name));
    show_rule(showing, tree, 2 * node + 2, indent + 2);
    fprintf(showing->out, "%*selse:\n", indent, "");
    show_rule(showing, tree, 2 * node + 1, indent + 2);
}

static void show_sum(const Showing *showing, const float *weights) {
    for (uint32_t i = 0; i < showing->scorer->input_count; i++) {
        const char *name = showing->model->inputs.items[i];
        if (weights[i] == 0) continue;
        fprintf(showing->out, "  %c %9.4g * squash(%s)    (%s)\n", weights[i] < 0 ? '-' : '+', fabsf(weights[i]), name,
                meaning_of_input(showing->kind, name));
    }
}

static void show_scorer(const Showing *showing) {
    const Scorer *scorer = showing->scorer;
    fprintf(showing->out, "add %.4g\n", scorer->bias);
    if (scorer->form == FORM_NEIGHBOURS) {
        fprintf(showing->out, "add the mean target of the %u nearest of %u stored examples\n", scorer->depth,
                scorer->count - 1);
        return;
    }
    for (size_t index = 0; index < scorer->count; index++) {
        if (scorer->form == FORM_TREES) {
            fprintf(showing->out, "tree %zu of %u:\n", index + 1, scorer->count);
            show_rule(showing, index, 0, 2);
            continue;
        }
        const float *weights = scorer->numbers + index * row_width(scorer), *extras = weights + scorer->input_count;
        if (scorer->form == FORM_NETWORK)
            fprintf(showing->out, "add %.4g times this sum, if the sum is positive:\n    %9.4g\n", extras[1],
                    extras[0]);
        show_sum(showing, weights);
    }
}

void show_model(const Model *model, const DecisionKind *kind, FILE *out) {
    fprintf(out, "A model of the %s decision (goal: %s), fitted by the learner '%s' on:", model->kind,
            goal_names[model->goal], model->learner);
    for (uint32_t i = 0; i < model->codebases.count; i++) fprintf(out, " %s", model->codebases.items[i]);
    fputs(knows_training_set(model) ? "\n" : " an unknown training set, so no program counts as held out\n", out);
    for (uint32_t i = 0; i < model->range_count; i++)
        fprintf(out, "%s  %s from %g to %g\n", i ? "" : "The hand rule answers far outside these ranges:\n",
                model->inputs.items[model->ranges[i].input], model->ranges[i].low, model->ranges[i].high);
    if (model->margin != 0)
        fprintf(out, "It overrules the hand rule only by a lead of more than %.4g.\n", model->margin);
    if (model->scorers->form != FORM_TREES)
        fputs("squash(x) is log2(1 + x) at x = 0, 1, 3, 7, ..., straight in between, and -squash(-x) below 0.\n", out);
    for (uint32_t i = 0; i < scorer_count(model); i++) {
        fprintf(out, "\nThe %s of '%s', from zero:\n",
                model->output == OUTPUT_COSTS ? "relative cost" : output_names[model->output], model->choices.items[i]);
        for (const Scorer *part = &model->scorers[i]; part; part = part->next)
            show_scorer(&(Showing){model, kind, part, out});
    }
}
