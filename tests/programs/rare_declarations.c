// Declarations and initializers that are rare, but that gcc accepts.
#include <stddef.h>
#include <stdio.h>

typedef int count;
struct shape {
    char count;
    struct {
        int x, y;
    } corners[2];
};
enum colour { RED };

static struct shape labelled = {count : 3};
static int squares[] = {[2] 4, [3 ... 4] 9};
static short copied[] = (short[]){7, 8, 9};
static __auto_type half = 0.5;

int main(void) {
    union shape;
    struct colour;
    union shape *early = NULL;
    union shape {
        char bytes[3];
    };
    struct colour {
        long red;
    };
    register struct {
        int items[2];
    } held = {{5, 6}};
    printf("%zu %zu %d\n", sizeof *early, sizeof(struct colour), held.items[1]);
    printf("%d %d %d %zu %d %g\n", labelled.count, squares[2], squares[4], sizeof copied, copied[2], half);
    printf("%zu\n", offsetof(__typeof__(labelled), corners->y));
}
