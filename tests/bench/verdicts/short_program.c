// A program of a few milliseconds, for `make bench-verdicts`. The macro KERNEL picks its work, and SIZE scales it.
#include <stdio.h>
#include <stdlib.h>

#ifndef KERNEL
#define KERNEL 0
#define SIZE 4
#endif

enum { COUNT = 10000 * SIZE };

static unsigned numbers[COUNT];

static int compare(const void *a, const void *b) {
    unsigned x = *(const unsigned *)a, y = *(const unsigned *)b;
    return (x > y) - (x < y);
}

// Calls through a pointer, from the C library.
static unsigned sort(void) {
    qsort(numbers, COUNT, sizeof *numbers, compare);
    return numbers[COUNT / 2];
}

// Branches that cannot be predicted.
static unsigned collatz(void) {
    unsigned steps = 0;
    for (unsigned long start = 1; start < COUNT / 2; start++)
        for (unsigned long n = start; n != 1; n = n % 2 ? 3 * n + 1 : n / 2) steps++;
    return steps;
}

// Stores, over memory that is new to the process.
static unsigned sieve(void) {
    static char is_composite[50 * COUNT];
    unsigned primes = 0;
    for (size_t n = 2; n < sizeof is_composite; n++) {
        if (is_composite[n]) continue;
        primes++;
        for (size_t multiple = n * n; multiple < sizeof is_composite; multiple += n) is_composite[multiple] = 1;
    }
    return primes;
}

// Loads that wait for each other.
static unsigned tree(void) {
    static unsigned children[COUNT][2];
    unsigned depths = 0;
    for (unsigned node = 1; node < COUNT; node++) {
        unsigned *link = &children[0][numbers[node] > numbers[0]];
        for (; *link; depths++) link = &children[*link][numbers[node] > numbers[*link]];
        *link = node;
    }
    return depths;
}

// Floating arithmetic.
static unsigned mandelbrot(void) {
    unsigned steps = 0;
    for (unsigned i = 1; i < COUNT; i++) {
        double a = numbers[i] % 1000 / 400.0 - 2, b = numbers[i - 1] % 1000 / 1000.0, x = 0, y = 0;
        for (int step = 0; step < 150 && x * x + y * y < 4; step++, steps++) {
            double next = x * x - y * y + a;
            y = 2 * x * y + b;
            x = next;
        }
    }
    return steps;
}

int main(void) {
    static unsigned (*const kernels[])(void) = {sort, collatz, sieve, tree, mandelbrot};
    for (unsigned i = 0, state = 1; i < COUNT; i++) numbers[i] = (state = state * 1664525 + 1013904223) >> 8;
    printf("%u\n", kernels[KERNEL]());
}
