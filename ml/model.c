// From features to ranked answers: bind a model's names to a kind, score the choices, and sort the legal ones.
#include "ml/model.h"

#include "ml/decider.h"
#include "ml/numeric.h"
#include "support/bitset.h"

const char *const goal_names[GOAL_COUNT] = {"any", "speed", "size"};
const char *const output_names[MODEL_OUTPUT_COUNT] = {"log-odds", "probability", "costs"};

Answer hand_answer(const DecisionKind *kind, const float *features, ChoiceSet legal) {
    Answer answer = kind->hand_rule(features, legal);
    if (!answer.text) answer.text = kind->choices[answer.choice];
    return answer;
}

float predict(const Model *model, const float *inputs, uint32_t hand_choice, float *costs) {
    double probability = 0.5;
    if (model->output == OUTPUT_COSTS) {
        for (uint32_t choice = 0; choice < model->choices.count; choice++)
            costs[choice] = score(&model->scorers[choice], inputs);
    } else {
        float value = score(model->scorers, inputs);
        bool is_log_odds = model->output == OUTPUT_LOG_ODDS;
        probability = is_log_odds ? logistic(value) : clamp(value, 0, 1);
        costs[0] = is_log_odds ? 0 : 0.5F;
        costs[1] = value;
    }
    if (hand_choice < model->choices.count) costs[hand_choice] -= model->margin;
    return (float)probability;
}

void set_ranges(Model *model, const float *lows, const float *highs, Arena *arena) {
    bool is_read[MAX_INPUTS] = {0};
    for (uint32_t i = 0; i < scorer_count(model); i++) mark_read_inputs(&model->scorers[i], is_read);
    Vec(InputRange) ranges = {0};
    for (uint32_t input = 0; input < model->inputs.count; input++)
        if (is_read[input] && lows[input] <= highs[input])
            vec_push(arena, &ranges, (InputRange){input, lows[input], highs[input]});
    model->ranges = ranges.items;
    model->range_count = ranges.count;
}

const InputRange *find_missed_range(const Model *model, const float *inputs) {
    for (uint32_t i = 0; i < model->range_count; i++) {
        const InputRange *range = &model->ranges[i];
        float value = inputs[range->input], width = range->high - range->low;
        if (value < range->low - width || value > range->high + width) return range;
    }
    return NULL;
}

uint32_t find_feature(const DecisionKind *kind, const char *name, uint32_t start) {
    for (uint32_t step = 0; step < kind->feature_count; step++) {
        uint32_t index = (start + step) % kind->feature_count;
        if (!strcmp(kind->features[index].name, name)) return index;
    }
    return kind->feature_count;
}

const char *bind_model(Binding *binding, const Model *model, const DecisionKind *kind, Arena *arena) {
    assert(kind->feature_count <= MAX_FEATURES);
    *binding = (Binding){.model = model, .kind = kind, .hand_input = find_word(model->inputs, HAND_INPUT)};
    if (strcmp(model->kind, kind->name) != 0)
        return arena_format(arena, "it decides '%s', not '%s'", model->kind, kind->name);
    if (kind->uses_probability && model->output == OUTPUT_COSTS) return "it gives costs, not a probability";
    // Models mostly list features in the kind's order, so each search starts at the last one found.
    for (uint32_t input = 0, feature = 0; input < model->inputs.count; input++) {
        if (input == binding->hand_input) continue;
        feature = find_feature(kind, model->inputs.items[input], feature);
        if (feature == kind->feature_count)
            return arena_format(arena, "this minicc has no feature '%s'", model->inputs.items[input]);
        binding->features[input] = (uint8_t)feature;
    }
    for (uint32_t choice = 0; choice < model->choices.count; choice++) {
        const char *text = model->choices.items[choice];
        if (!kind->accepts) binding->choices[choice] = find_word((Words){kind->choices, kind->choice_count}, text);
        bool is_known = kind->accepts ? kind->accepts(text) : binding->choices[choice] < kind->choice_count;
        if (!is_known) return arena_format(arena, "this minicc has no choice '%s'", text);
        if (kind->uses_probability && binding->choices[choice] != choice) return "its choices are in the wrong order";
    }
    return NULL;
}

uint32_t model_inputs(const Binding *binding, const float *features, ChoiceSet legal, float *inputs) {
    const Model *model = binding->model;
    for (uint32_t input = 0; input < model->inputs.count; input++) inputs[input] = features[binding->features[input]];
    uint32_t hand_choice = model->choices.count;
    if (binding->hand_input < model->inputs.count || model->margin != 0) {
        Answer hand = hand_answer(binding->kind, features, legal);
        if (binding->hand_input < model->inputs.count) inputs[binding->hand_input] = hand_input(binding->kind, hand);
        if (model->margin != 0) hand_choice = find_word(model->choices, hand.text);
    }
    return hand_choice;
}

ChoiceSet legal_for_model(const Binding *binding, ChoiceSet legal) {
    ChoiceSet choices = 0;
    for (uint32_t choice = 0; choice < binding->model->choices.count; choice++)
        choices |= (legal >> binding->choices[choice] & 1) << choice;
    return choices;
}

uint32_t best_choice(const float *costs, ChoiceSet choices, bool inverted) {
    uint32_t best = (uint32_t)__builtin_ctz(choices);
    for_each_bit(choice, choices)
        if (inverted ? costs[choice] > costs[best] : costs[choice] < costs[best]) best = choice;
    return best;
}

uint32_t rank_answers(const Binding *binding, const float *features, ChoiceSet legal, bool inverted, Answer *answers,
                      uint32_t limit) {
    const Model *model = binding->model;
    float inputs[MAX_INPUTS], costs[MAX_CHOICES];
    uint32_t hand_choice = model_inputs(binding, features, legal, inputs);
    if (find_missed_range(model, inputs)) return 0;
    float probability = predict(model, inputs, hand_choice, costs);
    if (inverted) probability = 1 - probability;

    ChoiceSet left = legal_for_model(binding, legal);
    uint32_t count = 0;
    for (; left && count < limit; count++) {
        uint32_t best = best_choice(costs, left, inverted);
        answers[count] = (Answer){binding->choices[best], probability, model->choices.items[best]};
        left &= ~(UINT32_C(1) << best);
    }
    return count;
}
