// An explanation that works for every learner: take one input away, ask the model again, and see how much of its
// favourite's lead over the runner-up is gone. Each effect is then a true statement about the model. They need not add
// up to the lead, since inputs act together, and an input that is zero already cannot be taken away.
#include "ml/reasons.h"

#include <math.h>

static float lead(const Reasoning *reasoning, const float *costs) {
    return costs[reasoning->runner_up] - costs[reasoning->favourite];
}

// Without the hand rule's opinion, a probability is even and a choice is another one.
static float value_when_absent(const Binding *binding, uint32_t input, float value) {
    if (input != binding->hand_input) return 0;
    return binding->kind->uses_probability ? 0.5F : (float)(value == 0);
}

static int compare_strength(const void *a, const void *b) {
    const Reason *first = a, *second = b;
    float x = fabsf(first->effect), y = fabsf(second->effect);
    return x != y ? THREE_WAY(y, x) : strcmp(first->input, second->input);
}

// The tests of one input on the way to the leaf are joined into one interval.
static StringVec path_in_tree(const Model *model, const float *inputs, Arena *arena) {
    const Scorer *tree = model->scorers;
    StringVec path = {0};
    if (scorer_count(model) != 1 || tree->form != FORM_TREES || tree->count != 1 || tree->next) return path;
    IndexVec tested = {0};
    double low[MAX_INPUTS], high[MAX_INPUTS];
    for (uint32_t i = 0; i < model->inputs.count; i++) low[i] = -INFINITY, high[i] = INFINITY;
    size_t node = 0;
    for (const Split *split; (split = find_node(tree, 0, &node));) {
        bool is_above = inputs[split->input] > split->threshold;
        if (isinf(low[split->input]) && isinf(high[split->input])) vec_push(arena, &tested, split->input);
        (is_above ? low : high)[split->input] = split->threshold;
        node = 2 * node + 1 + is_above;
    }
    for_each(input, tested) {
        const char *name = model->inputs.items[*input];
        vec_push(arena, &path,
                 isinf(low[*input])    ? arena_format(arena, "%s <= %g", name, high[*input])
                 : isinf(high[*input]) ? arena_format(arena, "%s > %g", name, low[*input])
                                       : arena_format(arena, "%g < %s <= %g", low[*input], name, high[*input]));
    }
    return path;
}

Reasoning reason_about(const Binding *binding, const float *features, ChoiceSet legal, Arena *arena) {
    const Model *model = binding->model;
    float inputs[MAX_INPUTS], costs[MAX_CHOICES];
    uint32_t hand_choice = model_inputs(binding, features, legal, inputs);
    Reasoning reasoning = {.legal = legal_for_model(binding, legal), .path = path_in_tree(model, inputs, arena)};
    reasoning.probability = predict(model, inputs, hand_choice, reasoning.costs);
    reasoning.favourite = reasoning.runner_up = best_choice(reasoning.costs, reasoning.legal, false);
    ChoiceSet others = reasoning.legal & ~(UINT32_C(1) << reasoning.favourite);
    if (others) reasoning.runner_up = best_choice(reasoning.costs, others, false);

    for (uint32_t i = 0; i < model->inputs.count; i++) {
        Reason reason = {model->inputs.items[i], inputs[i], value_when_absent(binding, i, inputs[i]), 0};
        if (reason.value == reason.otherwise) continue;
        inputs[i] = reason.otherwise;
        predict(model, inputs, hand_choice, costs);
        inputs[i] = reason.value;
        reason.effect = lead(&reasoning, reasoning.costs) - lead(&reasoning, costs);
        if (reason.effect != 0) vec_push(arena, &reasoning.reasons, reason);
    }
    vec_sort(reasoning.reasons, compare_strength);
    return reasoning;
}
