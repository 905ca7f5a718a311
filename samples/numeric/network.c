// A neural network with one hidden layer learns, in batches, which of ten patterns a noisy input is.

#include <math.h>
#include <stdint.h>
#include <stdio.h>

enum { INPUTS = 120, HIDDEN = 72, CLASSES = 10, BATCH = 32, STEPS = 2500 };

static float patterns[CLASSES * INPUTS], first[INPUTS * HIDDEN], second[HIDDEN * CLASSES];
static uint32_t counter;

static void add_noise(float *values, int count, float size) {
    for (int i = 0; i < count; i++) {
        uint32_t bits = (counter + (uint32_t)i) * 2654435761U;
        bits = (bits ^ bits >> 15) * 2246822519U;
        values[i] += size * ((float)((bits ^ bits >> 13) >> 8) / (1 << 23) - 1);
    }
    counter += (uint32_t)count;
}

// c = a b, where a has `rows` by `inner` and b `inner` by `columns`.
static void multiply(float *c, const float *a, const float *b, int rows, int inner, int columns) {
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < columns; j++) c[i * columns + j] = 0;
        for (int k = 0; k < inner; k++)
            for (int j = 0; j < columns; j++) c[i * columns + j] += a[i * inner + k] * b[k * columns + j];
    }
}

static void descend(float *weights, const float *inputs, const float *errors, int rows, int columns) {
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < columns; j++) {
            float slope = 0;
            for (int example = 0; example < BATCH; example++)
                slope += inputs[example * rows + i] * errors[example * columns + j];
            weights[i * columns + j] -= 0.002F / BATCH * slope;
        }
    }
}

static void softmax(float *scores, int count) {
    float most = scores[0], sum = 0;
    for (int i = 1; i < count; i++)
        if (scores[i] > most) most = scores[i];
    for (int i = 0; i < count; i++) sum += scores[i] = expf(scores[i] - most);
    for (int i = 0; i < count; i++) scores[i] /= sum;
}

// Returns the mean loss.
static float learn_batch(int step) {
    static float inputs[BATCH * INPUTS], hidden[BATCH * HIDDEN], scores[BATCH * CLASSES], blame[BATCH * HIDDEN];
    for (int example = 0; example < BATCH; example++)
        for (int i = 0; i < INPUTS; i++)
            inputs[example * INPUTS + i] = patterns[(step + example) % CLASSES * INPUTS + i];
    add_noise(inputs, BATCH * INPUTS, 4);
    multiply(hidden, inputs, first, BATCH, INPUTS, HIDDEN);
    for (int i = 0; i < BATCH * HIDDEN; i++) hidden[i] = hidden[i] > 0 ? hidden[i] : 0;
    multiply(scores, hidden, second, BATCH, HIDDEN, CLASSES);
    float loss = 0;
    for (int example = 0; example < BATCH; example++) {
        float *errors = &scores[example * CLASSES];
        softmax(errors, CLASSES);
        loss -= logf(errors[(step + example) % CLASSES]);
        errors[(step + example) % CLASSES] -= 1;
        for (int i = 0; i < HIDDEN; i++) {
            float sum = 0;
            for (int k = 0; k < CLASSES; k++) sum += second[i * CLASSES + k] * errors[k];
            blame[example * HIDDEN + i] = hidden[example * HIDDEN + i] > 0 ? sum : 0;
        }
    }
    descend(second, hidden, scores, HIDDEN, CLASSES);
    descend(first, inputs, blame, INPUTS, HIDDEN);
    return loss / BATCH;
}

int main(void) {
    add_noise(patterns, CLASSES * INPUTS, 1);
    add_noise(first, INPUTS * HIDDEN, 0.05F);
    add_noise(second, HIDDEN * CLASSES, 0.05F);
    double loss = 0;
    for (int step = 1; step <= STEPS; step++) {
        loss += learn_batch(step);
        if (step % 500 == 0) printf("after %d steps: loss %.2f\n", step, loss / 500), loss = 0;
    }
}
