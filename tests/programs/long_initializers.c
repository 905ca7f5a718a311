// Long initializers are kept as bytes, among which addresses, run-time values and later designators keep their places.
#include <stdio.h>

#define TIMES_8(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#define TIMES_512(...) TIMES_8(TIMES_8(TIMES_8(__VA_ARGS__)))

struct row {
    unsigned low : 3;
    int high : 9;
    char text[3];
    double real;
    const char *name;
};

#define ROWS(last)                                                                                              \
    {                                                                                                           \
        TIMES_512({5, -200, "ab", 0.25}), [3] = {.high = 1}, [4].name = "four", [4].low = 2, [5 ... 6] = {7},   \
        [512] = {sizeof(struct { char c[6]; }), last, "xyz", -1, "end"}, 1, 2, 3, 4, 5, 6.5, 0, [700].real = 8 \
    }

static struct row rows[] = ROWS(9);
static const short grid[][3] = {TIMES_512({1, -2}, {-3, 4, 5}), {0}};

static void show(const struct row *table, size_t count) {
    long sum = 0;
    for (size_t i = 0; i < count; i++) {
        const struct row *row = &table[i];
        sum += (long)(i + 1) * (row->low + row->high * 3 + row->text[0] + row->text[2] * 5 + (long)(row->real * 4));
        if (row->name) printf("%zu %s\n", i, row->name);
    }
    printf("%zu rows, %ld\n", count, sum);
}

int main(void) {
    show(rows, sizeof rows / sizeof *rows);
    for (int pass = 0; pass < 2; pass++) {
        struct row local[] = ROWS(pass);
        show(local, sizeof local / sizeof *local);
        local[0].high = local[600].high = 77;
    }
    long sum = 0;
    for (size_t i = 0; i < sizeof grid / sizeof *grid; i++) sum += (long)i * (grid[i][0] + 2 * grid[i][1] + 3 * grid[i][2]);
    printf("%zu %ld\n", sizeof grid, sum);
}
