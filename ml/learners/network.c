// A neural network with one hidden layer of rectified units, trained by Adam (Kingma and Ba) on small batches.
// The step shrinks to nothing over the run, and the weights decay, which keeps it from learning one code base by heart.
#include "ml/learners/learner.h"

#include "ml/numeric.h"
#include "support/vec.h"

#include <math.h>

enum { DEFAULT_UNITS = 16, BATCH = 32, EPOCHS = 12, LEAST_STEPS = 2000 };
static const double FIRST_RATE = 0.005, DECAY = 0.5, MOMENTUM = 0.9, SQUARE_MOMENTUM = 0.999, TINY = 1e-8;

// The parameters are rows as in FORM_NETWORK, then the bias of the output.
typedef struct {
    size_t inputs, units, parameter_count;
    bool is_logistic;
    double *parameters, *gradient, *activations;
    double *mean, *mean_square; // of recent gradients
    double momentum_power, square_power;
} Network;

static size_t unit_start(const Network *network, size_t unit) { return unit * (network->inputs + ROW_EXTRAS); }

static Network new_network(const Examples *examples, size_t units, Random *random, Arena *arena) {
    size_t count = units * (examples->input_count + ROW_EXTRAS) + 1;
    Network network = {.inputs = examples->input_count,
                       .units = units,
                       .parameter_count = count,
                       .is_logistic = examples->are_probabilities,
                       .parameters = arena_array(arena, double, count),
                       .gradient = arena_array(arena, double, count),
                       .activations = arena_array(arena, double, units),
                       .mean = arena_array(arena, double, count),
                       .mean_square = arena_array(arena, double, count),
                       .momentum_power = 1,
                       .square_power = 1};
    for (size_t i = 0; i + 1 < count; i++)
        network.parameters[i] = (2 * random_fraction(random) - 1) / sqrt((double)network.inputs + 1);
    return network;
}

static double run_forward(const Network *network, const double *inputs) {
    double output = network->parameters[network->parameter_count - 1];
    for (size_t unit = 0; unit < network->units; unit++) {
        const double *weights = network->parameters + unit_start(network, unit);
        double sum = weights[network->inputs];
        for (size_t i = 0; i < network->inputs; i++) sum += weights[i] * inputs[i];
        network->activations[unit] = MAX(sum, 0);
        output += network->activations[unit] * weights[network->inputs + 1];
    }
    return network->is_logistic ? logistic(output) : output;
}

// For both squared error and cross-entropy, the slope at the output is the prediction less the target.
static void run_backward(const Network *network, const double *inputs, double error) {
    network->gradient[network->parameter_count - 1] += error;
    for (size_t unit = 0; unit < network->units; unit++) {
        if (network->activations[unit] == 0) continue;
        double *gradient = network->gradient + unit_start(network, unit);
        double unit_error = error * network->parameters[unit_start(network, unit) + network->inputs + 1];
        for (size_t i = 0; i < network->inputs; i++) gradient[i] += unit_error * inputs[i];
        gradient[network->inputs] += unit_error;
        gradient[network->inputs + 1] += error * network->activations[unit];
    }
}

static void take_step(Network *network, double rate, double decay) {
    network->momentum_power *= MOMENTUM;
    network->square_power *= SQUARE_MOMENTUM;
    for (size_t i = 0; i < network->parameter_count; i++) {
        double gradient = network->gradient[i];
        network->mean[i] += (1 - MOMENTUM) * (gradient - network->mean[i]);
        network->mean_square[i] += (1 - SQUARE_MOMENTUM) * (gradient * gradient - network->mean_square[i]);
        double spread = sqrt(network->mean_square[i] / (1 - network->square_power)) + TINY;
        network->parameters[i] -=
            rate * (network->mean[i] / (1 - network->momentum_power) / spread + decay * network->parameters[i]);
        network->gradient[i] = 0;
    }
}

// Deals the examples out for one epoch, each about as many times as it weighs.
static void deal_batches(const Examples *examples, const uint64_t *keys, uint32_t epoch, IndexVec *batches,
                         uint32_t batch_count, Arena *arena) {
    for (uint32_t batch = 0; batch < batch_count; batch++) batches[batch].count = 0;
    for (uint32_t row = 0; row < examples->count; row++) {
        Random random = random_for(keys[row], epoch);
        for (uint32_t copies = (uint32_t)(examples->items[row].weight + random_fraction(&random)); copies; copies--) {
            IndexVec *batch = &batches[random_below(&random, batch_count)];
            vec_push(arena, batch, row);
        }
    }
}

// Costs are learned in units of their own spread, so that one step size suits them all.
static double target_unit(const Examples *examples) {
    double squares = 0;
    for (uint32_t row = 0; row < examples->count; row++)
        squares += examples->items[row].weight * examples->items[row].target * examples->items[row].target;
    return examples->are_probabilities ? 1 : sqrt(squares / examples->count) + TINY;
}

static Scorer export_network(const Network *network, Scaling scaling, double unit_size, Arena *arena) {
    float *numbers = arena_array(arena, float, network->parameter_count);
    for (size_t unit = 0; unit < network->units; unit++) {
        const double *weights = network->parameters + unit_start(network, unit);
        float *row = numbers + unit_start(network, unit);
        double shift = unscale_weights(scaling, weights, (uint32_t)network->inputs, row);
        row[network->inputs] = (float)(weights[network->inputs] + shift);
        row[network->inputs + 1] = (float)(weights[network->inputs + 1] * unit_size);
    }
    return (Scorer){.form = FORM_NETWORK,
                    .input_count = (uint32_t)network->inputs,
                    .count = (uint32_t)network->units,
                    .bias = (float)(network->parameters[network->parameter_count - 1] * unit_size),
                    .numbers = numbers};
}

static Scorer fit_network(const Examples *examples, const LearnerSettings *settings, Arena *arena) {
    Arena scratch = {0};
    Random random = {settings->seed};
    Scaling scaling = find_scaling(examples, &scratch);
    const double *values = standardize(examples, scaling, &scratch);
    const uint64_t *keys = find_keys(examples, settings->seed, &scratch);
    double unit_size = target_unit(examples);
    Network network = new_network(examples, settings->size ? settings->size : DEFAULT_UNITS, &random, &scratch);
    // A power of two, so that a few examples more seldom change it.
    uint32_t batch_count = 1U << floor_log2(examples->count / BATCH + 1);
    uint32_t steps = MAX(batch_count * EPOCHS, LEAST_STEPS);
    IndexVec *batches = arena_array(&scratch, IndexVec, batch_count);
    for (uint32_t step = 0; step < steps; step++) {
        if (step % batch_count == 0) deal_batches(examples, keys, step / batch_count, batches, batch_count, &scratch);
        for_each(row, batches[step % batch_count]) {
            const double *inputs = values + *row * network.inputs;
            run_backward(&network, inputs, run_forward(&network, inputs) - examples->items[*row].target / unit_size);
        }
        take_step(&network, FIRST_RATE * (steps - step) / steps, DECAY * (double)network.inputs / MAX_INPUTS);
    }
    Scorer scorer = export_network(&network, scaling, unit_size, arena);
    arena_release(&scratch);
    return scorer;
}

const Learner network_learner = {"network", "a neural network with one hidden layer of SIZE units", FITS_EITHER,
                                 fit_network};
