// Runs the loops of random_loops.c. Each array has pages of its own between two that are unmapped, and lies at their
// start or their end. Or the arrays of one type lie over each other.
#include "run_loops.h"

#include <stdint.h>
#include <string.h>

const short table[64] = {3, -900, 17, 32767, -32768, 5, 0, 81, 1000, -1, [40] = 77, 12, -345, [63] = 9};

static uint64_t seed;

static uint64_t next_random(void) { return seed = seed * 6364136223846793005U + 1442695040888963407U; }

// An integer is often small, or at an end of its range.
static void fill(char *place, const Array *array) {
    uint64_t bits = next_random(), kind = bits >> 61, top = UINT64_C(1) << (8 * array->size - 1);
    bits = kind == 0 ? top : kind == 1 ? top - 1 : kind < 4 ? (bits >> 40 & 7) - 3 : bits ^ bits >> 32;
    int small = (int)(next_random() >> 54) - 500;
    if (array->type == FLOAT)
        *(float *)place = (float)small;
    else if (array->type == DOUBLE)
        *(double *)place = small;
    else
        memcpy(place, &bits, (size_t)array->size);
}

// The sign of a floating zero does not count.
static uint64_t bits_at(const char *place, const Array *array) {
    uint64_t bits = 0;
    memcpy(&bits, place, (size_t)array->size);
    return array->type >= FLOAT && bits == UINT64_C(1) << (8 * array->size - 1) ? 0 : bits;
}

static uint64_t run_once(const Loop *loop, char *const *pages, int n, int layout) {
    int m = (int)(next_random() >> 33) % (n + 1), rows = loop->is_nest ? (int)(next_random() >> 62) + layout % 2 : 0;
    int row = layout == 3 ? (int)(next_random() >> 61) : ROW, lengths[ARRAYS];
    double cell = 0;
    void *arrays[ARRAYS + 1] = {[ARRAYS] = &cell};
    for (int i = 0; i < ARRAYS; i++) {
        const Array *array = &loop->arrays[i];
        int trips = i == ARRAYS - 1 && !array->is_reversed ? m : n, home = 0;
        lengths[i] = trips ? array->stride * (trips - 1) + array->extra + 1 + (rows ? rows - 1 : 0) * ROW : 0;
        while (loop->arrays[home].type != array->type) home++;
        int shift = (int)(next_random() >> 33) % (layout == 2 ? 3 : 70);
        arrays[i] = layout == 0   ? pages[i] + ROOM - lengths[i] * array->size
                    : layout == 1 ? pages[i]
                                  : pages[home] + shift * array->size;
        for (int k = 0; k < lengths[i]; k++) fill((char *)arrays[i] + k * array->size, array);
    }
    uint64_t hash = (uint64_t)loop->run(arrays, n, m, rows, row);
    for (int i = 0; i < ARRAYS; i++)
        for (int k = 0; k < lengths[i]; k++)
            hash = (hash ^ hash >> 29) * 1099511628211U +
                   bits_at((char *)arrays[i] + k * loop->arrays[i].size, &loop->arrays[i]);
    return hash;
}

void run_loop(int number, const Loop *loop) {
    static const int counts[] = {0, 1, 3, 4, 5, 8, 9, 15, 16, 17, 32, 33, 47, 64, 79, 128, 173};
    static char *pages[ARRAYS];
    for (int i = 0; i < ARRAYS && !pages[ARRAYS - 1]; i++) {
        pages[i] = (char *)mmap(NULL, ROOM + 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + PAGE;
        if (mprotect(pages[i], ROOM, PROT_READ | PROT_WRITE)) abort();
    }
    uint64_t hash = 0;
    seed = (uint64_t)number;
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        for (int layout = 0; layout < 4; layout++)
            hash = hash * 31 + run_once(loop, pages, loop->known_trips ? loop->known_trips : counts[i], layout);
    printf("%d %016lx\n", number, (unsigned long)hash);
    fflush(stdout);
}
