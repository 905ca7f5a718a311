// Sound in 16 bits: a stereo signal is mixed down, filtered in fixed point, searched for its pitch, and transformed.

#include <math.h>
#include <stdint.h>
#include <stdio.h>

enum { LENGTH = 2048, TAPS = 48, LONGEST_PERIOD = 400, ROUNDS = 2500 };
static const double PI = 3.14159265358979323846;

typedef struct {
    float re, im;
} Complex;

static int16_t clip(int32_t value) {
    return (int16_t)(value > INT16_MAX ? INT16_MAX : value < INT16_MIN ? INT16_MIN : value);
}

// A sawtooth on the left, and a square wave on the right.
static void play(int16_t *stereo, int pitch) {
    for (short i = 0; i < LENGTH; i++) {
        stereo[2 * i] = (int16_t)((i * pitch & 0x3fff) - 0x2000);
        stereo[2 * i + 1] = i * pitch & 0x2000 ? 5000 : -5000;
    }
}

static void mix_down(int16_t *mono, const int16_t *stereo, int count, int gain) {
    for (int i = 0; i < count; i++) mono[i] = clip((stereo[2 * i] + stereo[2 * i + 1]) * gain / 16);
}

static void filter(int16_t *to, const int16_t *from, int count, const int16_t *taps, int tap_count) {
    for (int i = tap_count; i < count; i++) {
        int32_t sum = 0;
        for (int k = 0; k < tap_count; k++) sum += taps[k] * from[i - k];
        to[i] = clip(sum >> 15);
    }
}

static int find_period(const int16_t *sound) {
    int best = 0;
    int32_t most = 0;
    for (int period = 40; period < LONGEST_PERIOD; period += 2) {
        int32_t likeness = 0;
        for (int i = 0; i < LENGTH - LONGEST_PERIOD; i++) likeness += (sound[i] >> 5) * (sound[i + period] >> 5);
        if (likeness > most) most = likeness, best = period;
    }
    return best;
}

// In place, which leaves the frequencies in the order of their reversed bits. turns[half + k] is e^(-i pi k / half).
static void transform(Complex *values, const Complex *turns) {
    for (int half = LENGTH / 2; half > 0; half /= 2) {
        for (Complex *low = values; low < values + LENGTH; low += 2 * half) {
            for (int k = 0; k < half; k++) {
                Complex a = low[k], b = low[half + k], turn = turns[half + k], gap = {a.re - b.re, a.im - b.im};
                low[k] = (Complex){a.re + b.re, a.im + b.im};
                low[half + k] = (Complex){gap.re * turn.re - gap.im * turn.im, gap.re * turn.im + gap.im * turn.re};
            }
        }
    }
}

int main(void) {
    static int16_t stereo[2 * LENGTH], mono[LENGTH], smooth[LENGTH], taps[TAPS];
    static Complex values[LENGTH], turns[LENGTH];
    for (int k = 0; k < TAPS; k++) taps[k] = (int16_t)(2 * (k + 1) * (TAPS - k));
    for (int half = 1; half < LENGTH; half *= 2)
        for (int k = 0; k < half; k++)
            turns[half + k] = (Complex){(float)cos(PI * k / half), (float)-sin(PI * k / half)};
    long periods = 0;
    double strength = 0;
    for (int round = 0; round < ROUNDS; round++) {
        play(stereo, 50 + round % 200);
        mix_down(mono, stereo, LENGTH, 10 + round % 40);
        filter(smooth, mono, LENGTH, taps, TAPS);
        periods += find_period(smooth);
        for (int i = 0; i < LENGTH; i++) values[i] = (Complex){(float)smooth[i] / 32768, 0};
        transform(values, turns);
        for (int i = 0; i < LENGTH; i++) strength += sqrtf(values[i].re * values[i].re + values[i].im * values[i].im);
    }
    printf("periods %ld, mean strength %.2f\n", periods, strength / ROUNDS / LENGTH);
}
