// A fluid that flows past a post, by the lattice Boltzmann method with nine directions.

#include <stdbool.h>
#include <stdio.h>

enum { WIDTH = 200, HEIGHT = 64, WAYS = 9, STEPS = 900 };
static const int EAST[WAYS] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, NORTH[WAYS] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
static const int OPPOSITE[WAYS] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
static const float WEIGHTS[WAYS] = {4.F / 9,  1.F / 9,  1.F / 9,  1.F / 9, 1.F / 9,
                                    1.F / 36, 1.F / 36, 1.F / 36, 1.F / 36};
static const float RELAXATION = 1.2F, INFLOW = 0.08F;

static float now[WAYS][HEIGHT][WIDTH], next[WAYS][HEIGHT][WIDTH], speed[HEIGHT][WIDTH];
static bool is_solid[HEIGHT][WIDTH];

static float balance(int way, float density, float east, float north) {
    float along = 3 * ((float)EAST[way] * east + (float)NORTH[way] * north);
    return WEIGHTS[way] * density * (1 + along + along * along / 2 - 1.5F * (east * east + north * north));
}

static void collide(void) {
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            float density = 0, east = 0, north = 0;
            for (int way = 0; way < WAYS; way++) {
                density += now[way][y][x];
                east += (float)EAST[way] * now[way][y][x];
                north += (float)NORTH[way] * now[way][y][x];
            }
            east /= density;
            north /= density;
            speed[y][x] = east;
            for (int way = 0; way < WAYS; way++) {
                float relaxed = now[way][y][x] + RELAXATION * (balance(way, density, east, north) - now[way][y][x]);
                next[way][y][x] = is_solid[y][x] ? now[OPPOSITE[way]][y][x] : relaxed;
            }
        }
    }
}

// The first and last columns keep the flow that they began with.
static void stream(void) {
    for (int way = 0; way < WAYS; way++)
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 1; x < WIDTH - 1; x++)
                now[way][y][x] = next[way][(y - NORTH[way] + HEIGHT) % HEIGHT][x - EAST[way]];
}

int main(void) {
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            is_solid[y][x] = (x - 50) * (x - 50) + (y - 30) * (y - 30) < 64;
            for (int way = 0; way < WAYS; way++) now[way][y][x] = balance(way, 1, INFLOW, 0);
        }
    }
    for (int step = 0; step < STEPS; step++) {
        collide();
        stream();
    }
    for (int x = 30; x < WIDTH; x += 40) printf("%.3f %.3f\n", speed[30][x], speed[10][x]);
}
