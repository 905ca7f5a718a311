// A variable that does not change between setjmp and longjmp keeps its value, even if it is a copy of one that does.
#include <setjmp.h>
#include <stdio.h>

static jmp_buf point;
static volatile int chosen = 2, last = 6;

__attribute__((noinline)) static void leave_at_last(int round) {
    if (round == last) longjmp(point, 1);
}

#define KEEPER(name, Type)                                                       \
    __attribute__((noinline)) static Type name##_of(int round) { return (Type)(round * 3 + chosen); } \
    __attribute__((noinline)) static Type name(void) {                           \
        Type kept[7] = {0};                                                      \
        for (int round = 0;; round++) {                                          \
            Type a = name##_of(round), b = name##_of(round + 1), c = name##_of(round + 2), d = name##_of(round + 3), \
                 e = name##_of(round + 4), f = name##_of(round + 5), g = name##_of(round + 6); \
            if (round == chosen) {                                               \
                kept[0] = a, kept[1] = b, kept[2] = c, kept[3] = d, kept[4] = e, kept[5] = f, kept[6] = g; \
                if (setjmp(point)) break;                                        \
            }                                                                    \
            leave_at_last(round);                                                \
        }                                                                        \
        return kept[0] + 2 * kept[1] + 3 * kept[2] + 4 * kept[3] + 5 * kept[4] + 6 * kept[5] + 7 * kept[6]; \
    }

KEEPER(integers, long)
KEEPER(floats, float)
KEEPER(long_doubles, long double)

int main(void) {
    printf("%ld %g %Lg\n", integers(), floats(), long_doubles());
    return 0;
}
