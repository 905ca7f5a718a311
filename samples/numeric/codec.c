// Two ways to compress a picture: cosine transforms of blocks of 8 by 8, as in JPEG, and an integer wavelet by lifting.

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 512, BLOCK = 8, ROUNDS = 40 };

static uint8_t picture[SIZE][SIZE];
static float basis[BLOCK][BLOCK], inverse[BLOCK][BLOCK];
static int16_t plane[SIZE * SIZE];

// Multiplies by the matrix and transposes, so that twice gives the transform in both directions.
static void transform(float to[BLOCK][BLOCK], float from[BLOCK][BLOCK], float matrix[BLOCK][BLOCK]) {
    for (int u = 0; u < BLOCK; u++) {
        for (int y = 0; y < BLOCK; y++) {
            float sum = 0;
            for (int x = 0; x < BLOCK; x++) sum += matrix[u][x] * from[y][x];
            to[u][y] = sum;
        }
    }
}

static int clamp(int value) { return value < 0 ? 0 : value > 255 ? 255 : value; }

static long code_block(int top, int left, float coarseness) {
    float a[BLOCK][BLOCK], b[BLOCK][BLOCK];
    for (int y = 0; y < BLOCK; y++)
        for (int x = 0; x < BLOCK; x++) a[y][x] = (float)(picture[top + y][left + x] - 128);
    transform(b, a, basis);
    transform(a, b, basis);
    for (int v = 0; v < BLOCK; v++) {
        for (int u = 0; u < BLOCK; u++) {
            float step = coarseness * (float)(1 + u + v);
            a[v][u] = floorf(a[v][u] / step + 0.5F) * step;
        }
    }
    transform(b, a, inverse);
    transform(a, b, inverse);
    long error = 0;
    for (int y = 0; y < BLOCK; y++)
        for (int x = 0; x < BLOCK; x++) error += abs(clamp((int)(a[y][x] + 128.5F)) - picture[top + y][left + x]);
    return error;
}

static void lift(int16_t *line, long count, long stride) {
    int16_t low[SIZE / 2], high[SIZE / 2];
    long half = count / 2;
    for (long i = 0; i < half - 1; i++)
        high[i] = (int16_t)(line[(2 * i + 1) * stride] - ((line[2 * i * stride] + line[(2 * i + 2) * stride]) >> 1));
    high[half - 1] = (int16_t)(line[(count - 1) * stride] - line[(count - 2) * stride]);
    low[0] = (int16_t)(line[0] + ((high[0] + 1) >> 1));
    for (long i = 1; i < half; i++) low[i] = (int16_t)(line[2 * i * stride] + ((high[i - 1] + high[i] + 2) >> 2));
    for (long i = 0; i < half; i++) line[i * stride] = low[i], line[(half + i) * stride] = high[i];
}

static long count_large_wavelets(int threshold) {
    for (int i = 0; i < SIZE * SIZE; i++) plane[i] = picture[i / SIZE][i % SIZE];
    for (long size = SIZE; size >= 16; size /= 2) {
        for (long y = 0; y < size; y++) lift(plane + y * SIZE, size, 1);
        for (long x = 0; x < size; x++) lift(plane + x, size, SIZE);
    }
    long count = 0;
    for (int i = 0; i < SIZE * SIZE; i++) count += abs(plane[i]) > threshold;
    return count;
}

int main(void) {
    for (int u = 0; u < BLOCK; u++)
        for (int x = 0; x < BLOCK; x++)
            basis[u][x] = inverse[x][u] =
                (float)(sqrt((u ? 2.0 : 1.0) / BLOCK) * cos((2 * x + 1) * u * 3.14159265358979 / 16));
    for (int y = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE; x++) picture[y][x] = (uint8_t)((x * x + y * 3 * y) / 700 + (x ^ y) % 23);
    long error = 0, large = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (int top = 0; top < SIZE; top += BLOCK)
            for (int left = 0; left < SIZE; left += BLOCK) error += code_block(top, left, 1.013F + (float)round / 7);
        large += count_large_wavelets(round);
    }
    printf("%.2f %ld\n", (double)error / ROUNDS / SIZE / SIZE, large);
}
