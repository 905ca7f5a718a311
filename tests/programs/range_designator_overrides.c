// A range designator replaces what each of its elements held, and touches nothing outside them.
#include <stdio.h>

struct pair {
    int a, b;
};
union cell {
    int whole;
    char bytes[4];
};

static struct pair pairs[] = {{1, 2}, {3, 4}, [1 ... 3] = {5}};
static struct {
    int before;
    union cell cell;
} inside = {7, .cell.whole = -1, .cell.bytes[1 ... 2] = 9};
static union cell cells[3] = {[0 ... 2].bytes[0] = 1, [1].bytes[1] = 2};

int main(void) {
    struct pair local[] = {{1, 2}, [0 ... 1] = {.b = 6}};
    for (int i = 0; i < 4; i++) printf("%d %d\n", pairs[i].a, pairs[i].b);
    printf("%d %x\n", inside.before, inside.cell.whole);
    printf("%x %x %x\n", cells[0].whole, cells[1].whole, cells[2].whole);
    printf("%d %d\n", local[0].a, local[0].b);
}
