// Partial differential equations on grids: Jacobi's method for a heated plate, a wave in a box, and upwind advection.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { PLATE = 130, BOX = 34, PIPE = 3000 };

static double relax(int n, double to[n][n], double from[n][n]) {
    double change = 0;
    for (int i = 1; i < n - 1; i++) {
        for (int j = 1; j < n - 1; j++) {
            to[i][j] = (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]) / 4;
            change = fmax(change, fabs(to[i][j] - from[i][j]));
        }
    }
    return change;
}

static void heat_plate(int n) {
    double(*even)[n] = calloc((size_t)n, sizeof *even), (*odd)[n] = calloc((size_t)n, sizeof *odd), change = 0;
    if (!even || !odd) abort();
    for (int j = 0; j < n; j++) even[0][j] = odd[0][j] = 100;
    for (int step = 0; step < 3000; step++) change = relax(n, odd, even) + relax(n, even, odd);
    printf("plate: centre %.3f, change %.5f\n", even[n / 2][n / 2], change);
    free(even), free(odd);
}

static float height[BOX][BOX][BOX], speed[BOX][BOX][BOX];

static void step_wave(void) {
    for (int x = 1; x < BOX - 1; x++)
        for (int y = 1; y < BOX - 1; y++)
            for (int z = 1; z < BOX - 1; z++)
                speed[x][y][z] +=
                    0.1F * (height[x - 1][y][z] + height[x + 1][y][z] + height[x][y - 1][z] + height[x][y + 1][z] +
                            height[x][y][z - 1] + height[x][y][z + 1] - 6 * height[x][y][z]);
    for (int x = 0; x < BOX; x++)
        for (int y = 0; y < BOX; y++)
            for (int z = 0; z < BOX; z++) height[x][y][z] += speed[x][y][z];
}

static void ring_box(void) {
    for (int x = 1; x < BOX - 1; x++)
        for (int y = 1; y < BOX - 1; y++)
            for (int z = 1; z < BOX - 1; z++) height[x][y][z] = 1 / (float)(1 + abs(x - 9) + abs(y - 20) + abs(z - 14));
    for (int step = 0; step < 3000; step++) step_wave();
    double energy = 0;
    for (int x = 0; x < BOX; x++)
        for (int y = 0; y < BOX; y++)
            for (int z = 0; z < BOX; z++) energy += speed[x][y][z] * speed[x][y][z];
    printf("box: energy %.1f\n", energy);
}

static void advect(double *to, const double *from, const double *wind, size_t n) {
    for (size_t i = 1; i + 1 < n; i++) {
        if (wind[i] > 0)
            to[i] = from[i] - wind[i] * (from[i] - from[i - 1]);
        else
            to[i] = from[i] - wind[i] * (from[i + 1] - from[i]);
    }
}

static void blow_pipe(void) {
    static double even[PIPE], odd[PIPE], wind[PIPE];
    for (int i = 0; i < PIPE; i++) even[i] = odd[i] = 1 + i % 100, wind[i] = 0.05 * sin(i / 80.0);
    for (int step = 0; step < 15000; step++) advect(odd, even, wind, PIPE), advect(even, odd, wind, PIPE);
    double sum = 0;
    for (int i = PIPE - 1; i >= 0; i--) sum += even[i];
    printf("pipe: mean %.3f\n", sum / PIPE);
}

int main(void) {
    heat_plate(PLATE);
    ring_box();
    blow_pipe();
}
