// Points in 24 dimensions are grouped by k-means, and then classified by their nearest neighbours.

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { POINTS = 12000, DIMENSIONS = 24, GROUPS = 20, QUERIES = 800 };

static float points[POINTS][DIMENSIONS], centres[GROUPS][DIMENSIONS];
static int group_of[POINTS];

static float next_random(void) {
    static unsigned state = 7;
    state = state * 1664525 + 1013904223;
    return (float)(state >> 8) / (1 << 24);
}

static float squared_distance(const float *a, const float *b, int dimensions) {
    float sum = 0;
    for (int d = 0; d < dimensions; d++) sum += (a[d] - b[d]) * (a[d] - b[d]);
    return sum;
}

static double assign(int dimensions) {
    double spread = 0;
    for (int i = 0; i < POINTS; i++) {
        float least = FLT_MAX;
        for (int group = 0; group < GROUPS; group++) {
            float distance = squared_distance(points[i], centres[group], dimensions);
            if (distance < least) least = distance, group_of[i] = group;
        }
        spread += least;
    }
    return spread / POINTS;
}

static void move_centres(void) {
    int counts[GROUPS] = {0};
    memset(centres, 0, sizeof centres);
    for (int i = 0; i < POINTS; i++) {
        counts[group_of[i]]++;
        for (int d = 0; d < DIMENSIONS; d++) centres[group_of[i]][d] += points[i][d];
    }
    for (int group = 0; group < GROUPS; group++)
        for (int d = 0; d < DIMENSIONS; d++) centres[group][d] /= (float)counts[group];
}

static int nearest_by_blocks(int query) {
    static float distances[POINTS];
    for (int i = 0; i < POINTS; i++) {
        distances[i] = 0;
        for (int d = 0; d < DIMENSIONS; d++) distances[i] += fabsf(points[i][d] - points[query][d]);
    }
    distances[query] = FLT_MAX;
    int best = 0;
    for (int i = 1; i < POINTS; i++)
        if (distances[i] < distances[best]) best = i;
    return best;
}

int main(void) {
    for (int i = 0; i < POINTS; i++)
        for (int d = 0; d < DIMENSIONS; d++) points[i][d] = next_random() + (d == i % GROUPS ? 3.0F : 0);
    memcpy(centres, points, sizeof centres);
    double spread = 0;
    for (int round = 0; round < 100; round++) {
        spread = assign(DIMENSIONS);
        move_centres();
    }
    int agreeing = 0;
    for (int query = 0; query < QUERIES; query++) agreeing += group_of[nearest_by_blocks(query)] == group_of[query];
    printf("%.3f %d\n", spread, agreeing);
}
