// Integer tables: shortest paths between all pairs, a knapsack, and Conway's game of life.

#include <stdio.h>
#include <string.h>

enum { TOWNS = 300, CAPACITY = 20000, ITEMS = 8000, SIDE = 258, GENERATIONS = 3000 };

static int next_random(int limit) {
    static unsigned state = 7;
    state = state * 1664525 + 1013904223;
    return (int)((state >> 8) % (unsigned)limit);
}

static long sum_of_distances(void) {
    static int distance[TOWNS][TOWNS];
    for (int i = 0; i < TOWNS; i++)
        for (int j = 0; j < TOWNS; j++) distance[i][j] = i == j ? 0 : 1 + next_random(1000);
    for (int k = 0; k < TOWNS; k++) {
        for (int i = 0; i < TOWNS; i++) {
            int first_leg = distance[i][k];
            for (int j = 0; j < TOWNS; j++)
                if (first_leg + distance[k][j] < distance[i][j]) distance[i][j] = first_leg + distance[k][j];
        }
    }
    long sum = 0;
    for (int j = 0; j < TOWNS; j++)
        for (int i = 0; i < TOWNS; i++) sum += distance[i][j];
    return sum;
}

static int fill_knapsack(void) {
    static int best[CAPACITY + 1];
    for (int item = 0; item < ITEMS; item++) {
        int weight = 20 + next_random(500), value = weight + next_random(100);
        for (int room = CAPACITY; room >= weight; room--) {
            int with = best[room - weight] + value;
            best[room] = with > best[room] ? with : best[room];
        }
    }
    return best[CAPACITY];
}

static int survivors(void) {
    static unsigned char now[SIDE][SIDE], next[SIDE][SIDE];
    for (int y = 1; y < SIDE - 1; y++)
        for (int x = 1; x < SIDE - 1; x++) now[y][x] = next_random(3) == 0;
    for (int generation = 0; generation < GENERATIONS; generation++) {
        for (int y = 1; y < SIDE - 1; y++) {
            for (int x = 1; x < SIDE - 1; x++) {
                int neighbours = -now[y][x];
                for (int down = -1; down <= 1; down++)
                    for (int right = -1; right <= 1; right++) neighbours += now[y + down][x + right];
                next[y][x] = neighbours == 3 || (neighbours == 2 && now[y][x]);
            }
        }
        memcpy(now, next, sizeof now);
    }
    int alive = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) alive += now[y][x];
    return alive;
}

int main(void) {
    long distances = 0;
    for (int map = 0; map < 8; map++) distances += sum_of_distances();
    printf("distances %ld\n", distances);
    printf("knapsack %d\n", fill_knapsack());
    printf("alive %d\n", survivors());
}
