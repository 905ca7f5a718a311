// Only a function's quick part may be inlined, with a call of the whole for the rest. Nothing may then happen twice.
#include <stdio.h>

static volatile int reads;
static int count, room, items[64];
static long trace;

__attribute__((noinline)) static void note(int a, int b, int c) { trace = trace * 31 % 1000003 + a + b - c; }
#define LONG_WAY(x) (note(x, 1, 2), note(3, x, 4), note(5, 6, x), note(x, x, 7), note(8, x, x), note(x, 9, x))

// The long way rejoins the quick one.
void push(int item) {
    if (count == room) LONG_WAY(room), room += 3;
    items[count++] = item;
}

// Something is written before the ways part.
int count_then_test(int x) {
    if (x < 0) return 0;
    reads = reads + 1;
    if (x % 4 == 3) LONG_WAY(x);
    return x + 1;
}

struct pair {
    long whole;
    double part;
};

struct pair halve(long n) {
    if (n % 5 == 0) LONG_WAY((int)n), n += trace % 2;
    return (struct pair){n / 2, n % 2 * 0.5};
}

int depth(int n) {
    if (n <= 0) return 1;
    LONG_WAY(n);
    return depth(n - 2) + depth(n - 3);
}

int main(void) {
    double sum = 0;
    for (int i = 0; i < 20; i++) {
        push(i), push(-i);
        sum += count_then_test(i - 2) + count_then_test(i);
        struct pair half = halve(i);
        sum += (double)half.whole + half.part + halve(i + 1).part;
    }
    sum += depth(9);
    printf("%d %d %d %d %g %ld\n", count, room, items[39], reads, sum, trace);
}
