// What the optimizer knows of calls, and the stores that it puts off or deletes, change nothing that a program can see.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define APART __attribute__((noinline))

struct tally {
    int limit, seen;
    long sum;
};

static int total, other_total, *kept;

APART static void count(struct tally *t) { t->seen++, total++; }
APART static void count_before(int *p) { p[-1]++; }
APART static void count_either(int which) { ++*(which ? &total : &other_total); }
APART static void keep(int *p) { kept = p; }
APART static void count_kept(void) { ++*kept; }
APART static int read_second(const int *p) { return p[1]; }
APART static void pass_on(struct tally *t) { count(t); }

static void footprints(void) {
    struct tally t = {7, 0, 0};
    int pair[2] = {1, 2}, lent = 5, before = total;
    pass_on(&t);
    count_before(pair + 1);
    count_either(t.seen);
    keep(&lent);
    lent = 10;
    count_kept();
    pair[1] = 20;
    int second = read_second(pair);
    pair[1] = 30;
    printf("%d %d %d %d %d %d\n", t.limit, t.seen, pair[0], total - before, lent, second);
    char text[8] = "a=b";
    *strchr(text, '=') = ':';
    memmove(text + 3, text, 4);
    printf("%c %c\n", text[1], text[4]);
}

// The page cannot be written, so a store that the source lacks would be fatal.
APART static int count_positive(struct tally *t, const short *values, int n) {
    int sum = t->limit;
    for (int i = 0; i < n; i++) {
        sum += t->seen;
        if (values[i] > 0) t->seen++;
    }
    return sum;
}

APART void refill(struct tally *t) {
    printf("refill at %d\n", t->seen);
    t->seen = 0;
}

APART static long drain(int n) {
    struct tally t = {3, 3, 0};
    while (n--) {
        if (__builtin_expect(t.seen >= t.limit, 0)) refill(&t);
        t.sum += ++t.seen;
        if (t.sum > 12) break;
    }
    refill(&t);
    return t.sum;
}

APART long add_members(struct tally t) { return t.limit + t.seen + t.sum; }

APART static long pass_rarely(int n) {
    long sum = 0;
    for (int i = 0; i < n; i++) {
        struct tally t = {i, 2 * i, sum};
        if (i & 1) t.seen++;
        sum += __builtin_expect(i % 4 == 3, 0) ? add_members(t) : t.seen;
    }
    return sum;
}

APART static int use_scratch(int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) {
        int *counts = calloc(4, sizeof *counts);
        if (!counts) abort();
        counts[i & 3] += i;
        sum += counts[1] + counts[i & 2];
        free(counts);
    }
    return sum;
}

APART static int look_up(int i) {
    const char *names[] = {"zero", "one", NULL, "three"};
    short days[6] = {31, 28, 31}, changed[3] = {1, 2, 3};
    int first = changed[i];
    changed[1] = 50;
    return (int)strlen(names[i]) + days[i] + days[i + 3] + first + changed[i];
}

APART static double alternate(int n) {
    union {
        long integer;
        double real;
    } value = {1};
    double sum = 0;
    for (int i = 0; i < n; i++) {
        if (i % 3)
            value.integer += 1L << 52;
        else
            value.real = i + 1;
        sum += value.real;
    }
    return sum;
}

int main(void) {
    footprints();
    struct tally *sealed = mmap(NULL, sizeof *sealed, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), open = {1, 0, 0};
    short values[] = {-1, 0, -2, 3, 4, -5};
    printf("%d %d", count_positive(sealed, values, 3), count_positive(&open, values, 6));
    printf(" %d\n", open.seen);
    printf("%ld\n", drain(20));
    printf("%ld %d %d %d %g\n", pass_rarely(9), use_scratch(7), look_up(0), look_up(1), alternate(5));
}
