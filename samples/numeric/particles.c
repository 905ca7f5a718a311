// Particles in two layouts: stars that attract each other, in a struct of arrays, and sparks that fall, in an array of
// structs.

#include <math.h>
#include <stdio.h>

enum { STARS = 700, SPARKS = 3000 };

static struct { double x[STARS], y[STARS], z[STARS], vx[STARS], vy[STARS], vz[STARS], mass[STARS]; } stars;

typedef struct {
    float x, y, z;
} Vector;

static double next_random(void) {
    static unsigned state = 1;
    state = state * 1664525 + 1013904223;
    return (state >> 8) / 8388608.0 - 1;
}

static void move_stars(double time) {
    for (int i = 0; i < STARS; i++) {
        double ax = 0, ay = 0, az = 0;
        for (int j = 0; j < STARS; j++) {
            double dx = stars.x[j] - stars.x[i], dy = stars.y[j] - stars.y[i], dz = stars.z[j] - stars.z[i];
            double square = dx * dx + dy * dy + dz * dz + 0.05, pull = stars.mass[j] / (square * sqrt(square));
            ax += pull * dx, ay += pull * dy, az += pull * dz;
        }
        stars.vx[i] += time * ax, stars.vy[i] += time * ay, stars.vz[i] += time * az;
    }
    for (int i = 0; i < STARS; i++)
        stars.x[i] += time * stars.vx[i], stars.y[i] += time * stars.vy[i], stars.z[i] += time * stars.vz[i];
}

static void move_sparks(Vector *places, Vector *speeds, int count, float time) {
    for (int i = 0; i < count; i++) {
        speeds[i].x = 0.999F * speeds[i].x + 0.002F;
        speeds[i].y = 0.999F * speeds[i].y - 0.001F;
        speeds[i].z = 0.999F * speeds[i].z - 0.009F;
        places[i].x += time * speeds[i].x;
        places[i].y += time * speeds[i].y;
        places[i].z += time * speeds[i].z;
    }
}

static float furthest(const Vector *places, int count) {
    float most = 0;
    for (const Vector *place = places; place < places + count; place++) {
        float square = place->x * place->x + place->y * place->y + place->z * place->z;
        if (square > most) most = square;
    }
    return sqrtf(most);
}

int main(void) {
    for (int i = 0; i < STARS; i++)
        stars.x[i] = next_random(), stars.y[i] = next_random(), stars.z[i] = next_random(), stars.mass[i] = 1.0 / STARS;
    for (int step = 0; step < 120; step++) move_stars(0.01);
    double energy = 0;
    for (int i = 0; i < STARS; i++)
        energy += stars.mass[i] / 2 * (pow(stars.vx[i], 2) + pow(stars.vy[i], 2) + pow(stars.vz[i], 2));
    printf("stars: kinetic energy %.4f\n", energy);

    static Vector places[SPARKS], speeds[SPARKS];
    for (int i = 0; i < SPARKS; i++) speeds[i].x = (float)next_random(), speeds[i].z = 5 * (float)next_random();
    double reach = 0;
    for (int step = 0; step < 20000; step++)
        move_sparks(places, speeds, SPARKS, 1e-4F), reach += furthest(places, SPARKS);
    printf("sparks: mean reach %.1f\n", reach / 20000);
}
