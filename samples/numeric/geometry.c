// A mesh is bent by two bones, given normals and lit, with the small vectors and matrices of computer graphics.

#include <math.h>
#include <stdio.h>

enum { SIDE = 96, VERTICES = SIDE * SIDE, FRAMES = 700 };

typedef struct {
    float x, y, z;
} Vector;

typedef struct {
    float rows[4][4];
} Matrix;

static Vector rest[VERTICES], bent[VERTICES], normals[VERTICES];
static float weights[VERTICES], light[VERTICES];

static Vector add(Vector a, Vector b) { return (Vector){a.x + b.x, a.y + b.y, a.z + b.z}; }
static Vector subtract(Vector a, Vector b) { return (Vector){a.x - b.x, a.y - b.y, a.z - b.z}; }
static Vector scale(Vector a, float k) { return (Vector){a.x * k, a.y * k, a.z * k}; }
static float dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static Vector unit(Vector a) { return scale(a, 1 / sqrtf(dot(a, a))); }
static Vector cross(Vector a, Vector b) {
    return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static Matrix product(const Matrix *a, const Matrix *b) {
    Matrix result = {{{0}}};
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            for (int k = 0; k < 4; k++) result.rows[i][j] += a->rows[i][k] * b->rows[k][j];
    return result;
}

static Matrix rotation(float angle, float shift) {
    float c = cosf(angle), s = sinf(angle);
    return (Matrix){{{c, 0, s, shift}, {0, 1, 0, 0}, {-s, 0, c, 0}, {0, 0, 0, 1}}};
}

static Vector apply(const Matrix *m, Vector v) {
    float result[3];
    for (int i = 0; i < 3; i++)
        result[i] = m->rows[i][0] * v.x + m->rows[i][1] * v.y + m->rows[i][2] * v.z + m->rows[i][3];
    return (Vector){result[0], result[1], result[2]};
}

static void bend(const Matrix *first, const Matrix *second) {
    for (int i = 0; i < VERTICES; i++)
        bent[i] = add(scale(apply(first, rest[i]), 1 - weights[i]), scale(apply(second, rest[i]), weights[i]));
}

static float shade(Vector sun) {
    for (int i = 0; i < VERTICES - SIDE - 1; i++)
        normals[i] = unit(cross(subtract(bent[i + 1], bent[i]), subtract(bent[i + SIDE], bent[i])));
    float sum = 0;
    for (int i = 0; i < VERTICES; i++) {
        light[i] = 0.1F + fmaxf(dot(normals[i], sun), 0);
        sum += light[i];
    }
    return sum / VERTICES;
}

static float diagonal(void) {
    Vector low = bent[0], high = bent[0];
    for (int i = 1; i < VERTICES; i++) {
        low = (Vector){fminf(low.x, bent[i].x), fminf(low.y, bent[i].y), fminf(low.z, bent[i].z)};
        high = (Vector){fmaxf(high.x, bent[i].x), fmaxf(high.y, bent[i].y), fmaxf(high.z, bent[i].z)};
    }
    return sqrtf(dot(subtract(high, low), subtract(high, low)));
}

int main(void) {
    for (int i = 0; i < VERTICES; i++) {
        int column = i % SIDE, row = i / SIDE;
        rest[i] = (Vector){(float)column / SIDE, (float)row / SIDE, sinf((float)(row + column) / 9) / 20};
        weights[i] = rest[i].x;
    }
    double brightness = 0, size = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        Matrix shoulder = rotation((float)frame / 500, 0), turn = rotation((float)frame / 900, 0.1F);
        Matrix elbow = product(&shoulder, &turn);
        bend(&shoulder, &elbow);
        brightness += shade(unit((Vector){1, 1, 2}));
        size += diagonal();
    }
    printf("%.3f %.3f\n", brightness / FRAMES, size / FRAMES);
}
