// A hidden Markov model: the chance of a sequence by the forward method, and its likeliest path by Viterbi's.

#include <math.h>
#include <stdio.h>

enum { STATES = 96, SYMBOLS = 16, LENGTH = 12000 };

typedef struct {
    int states;
    float moves[STATES][STATES], emissions[SYMBOLS][STATES];
} Model;

static Model model, logarithms;
static int sequence[LENGTH];

static unsigned next_random(void) {
    static unsigned state = 99;
    state ^= state << 13;
    state ^= state >> 17;
    return state ^= state << 5;
}

static float normalize(float *values, int count) {
    float sum = 0;
    for (int i = 0; i < count; i++) sum += values[i];
    for (int i = 0; i < count; i++) values[i] /= sum;
    return sum;
}

static double forward(const Model *m) {
    float old[STATES], fresh[STATES];
    double likelihood = 0;
    for (int i = 0; i < m->states; i++) old[i] = 1.0F / (float)m->states;
    for (int t = 0; t < LENGTH; t++) {
        for (int to = 0; to < m->states; to++) {
            fresh[to] = 0;
            for (int from = 0; from < m->states; from++) fresh[to] += old[from] * m->moves[from][to];
            fresh[to] *= m->emissions[sequence[t]][to];
        }
        likelihood += logf(normalize(fresh, m->states));
        for (int i = 0; i < m->states; i++) old[i] = fresh[i];
    }
    return likelihood / LENGTH;
}

static double viterbi(const Model *m) {
    float old[STATES] = {0}, fresh[STATES];
    double total = 0;
    for (int t = 0; t < LENGTH; t++) {
        float top = -1e30F;
        for (int to = 0; to < m->states; to++) {
            float best = -1e30F;
            for (int from = 0; from < m->states; from++) {
                float score = old[from] + m->moves[to][from];
                if (score > best) best = score;
            }
            fresh[to] = best + m->emissions[sequence[t]][to];
            top = fmaxf(top, fresh[to]);
        }
        for (int i = 0; i < m->states; i++) old[i] = fresh[i] - top;
        total += top;
    }
    return total / LENGTH;
}

int main(void) {
    model.states = logarithms.states = STATES - (int)(next_random() % 2);
    for (int i = 0; i < STATES; i++) {
        for (int j = 0; j < STATES; j++) model.moves[i][j] = (float)(1 + next_random() % 100);
        normalize(model.moves[i], model.states);
        for (int j = 0; j < STATES; j++) logarithms.moves[j][i] = logf(model.moves[i][j]);
        for (int symbol = 0; symbol < SYMBOLS; symbol++) {
            model.emissions[symbol][i] = (float)(1 + next_random() % 12) / 100;
            logarithms.emissions[symbol][i] = logf(model.emissions[symbol][i]);
        }
    }
    for (int t = 0; t < LENGTH; t++) sequence[t] = (int)(next_random() % SYMBOLS);
    printf("%.3f %.3f\n", forward(&model), viterbi(&logarithms));
}
