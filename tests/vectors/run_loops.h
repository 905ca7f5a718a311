// The part of a program of random_loops.c that is always the same.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { ARRAYS = 4, FLOAT = 8, DOUBLE = 9, ROW = 80, PAGE = 4096, ROOM = 4 * PAGE };

typedef struct {
    int type, size, stride, extra, is_reversed;
} Array;

typedef struct {
    long (*run)(void **arrays, int n, int m, int rows, int row);
    int known_trips, is_nest;
    Array arrays[ARRAYS];
} Loop;

extern const short table[64];
// Prints the loop's number, and a hash of its results and of its arrays.
void run_loop(int number, const Loop *loop);
