// Molecular dynamics: atoms in a periodic box, with Lennard-Jones forces that are cut off, by Verlet's method.

#include <math.h>
#include <stdio.h>

enum { CELLS = 9, ATOMS = CELLS * CELLS * CELLS, STEPS = 150 };
static const double SPACING = 1.15, CUTOFF = 2.5, STEP = 0.002;

typedef struct {
    double x, y, z;
} Vector;

static Vector positions[ATOMS], speeds[ATOMS], forces[ATOMS];

static double nearest_image(double distance, double box) { return distance - box * round(distance / box); }

static double find_forces(double box) {
    double energy = 0;
    for (int i = 0; i < ATOMS; i++) forces[i] = (Vector){0, 0, 0};
    for (int i = 0; i < ATOMS; i++) {
        for (int j = i + 1; j < ATOMS; j++) {
            double x = nearest_image(positions[i].x - positions[j].x, box);
            double y = nearest_image(positions[i].y - positions[j].y, box);
            double z = nearest_image(positions[i].z - positions[j].z, box);
            double square = x * x + y * y + z * z;
            if (square >= CUTOFF * CUTOFF) continue;
            double sixth = 1 / (square * square * square), push = 48 * sixth * (sixth - 0.5) / square;
            energy += 4 * sixth * (sixth - 1);
            forces[i].x += push * x, forces[i].y += push * y, forces[i].z += push * z;
            forces[j].x -= push * x, forces[j].y -= push * y, forces[j].z -= push * z;
        }
    }
    return energy;
}

static void add_scaled(Vector *to, const Vector *from, double factor) {
    for (int i = 0; i < ATOMS; i++) {
        to[i].x += factor * from[i].x;
        to[i].y += factor * from[i].y;
        to[i].z += factor * from[i].z;
    }
}

int main(void) {
    double box = CELLS * SPACING;
    for (int i = 0; i < ATOMS; i++) {
        int row = i / CELLS % CELLS, layer = i / (CELLS * CELLS);
        positions[i] = (Vector){i % CELLS * SPACING, row * SPACING, layer * SPACING};
        speeds[i] = (Vector){sin(i), sin(2 * i + 1), cos(3 * i)};
    }
    find_forces(box);
    for (int step = 1; step <= STEPS; step++) {
        add_scaled(speeds, forces, STEP / 2);
        add_scaled(positions, speeds, STEP);
        double potential = find_forces(box), kinetic = 0;
        add_scaled(speeds, forces, STEP / 2);
        for (int i = 0; i < ATOMS; i++)
            kinetic += (speeds[i].x * speeds[i].x + speeds[i].y * speeds[i].y + speeds[i].z * speeds[i].z) / 2;
        if (step % 50 == 0) printf("%.3f %.3f\n", potential / ATOMS, kinetic / ATOMS);
    }
}
