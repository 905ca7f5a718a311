// Variables of disjoint blocks share memory, and those that are alive together do not, however control gets about.
#include <stdio.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))
typedef struct { long words[6]; } Big;

static volatile int one = 1;
NOINLINE static void fill(void *memory, int byte) { memset(memory, byte, sizeof(Big)); }
NOINLINE static int last_byte(const void *memory) { return ((const unsigned char *)memory)[sizeof(Big) - 1]; }
NOINLINE static Big big_of(int byte) { Big big; fill(&big, byte); return big; }
NOINLINE static int both(Big a, Big b) { return last_byte(&a) * 100 + last_byte(&b); }
static inline __attribute__((always_inline)) int scribble(int byte) { Big own; fill(&own, byte); return last_byte(&own); }

static int jump_into_block(void) {
    scribble(1);
    if (one) goto inside;
    {
        Big skipped;
    inside:
        fill(&skipped, 2);
        scribble(3);
        return last_byte(&skipped);
    }
}

static int jump_back_into_block(void) {
    int rounds = 0, sum = 0;
    {
        Big kept;
    again:
        fill(&kept, 4);
        scribble(5);
        sum += last_byte(&kept);
    }
    if (scribble(6) && ++rounds < 2 * one) goto again;
    return sum;
}

static int jump_back_before_declaration(void) {
    Big *earlier = 0;
    {
    again:
        if (earlier) return scribble(7), last_byte(earlier);
        Big later;
        fill(earlier = &later, 8);
        goto again;
    }
}

static int declared_in_switch(int which) {
    switch (which) {
    case 0: scribble(9); Big between;
    case 1: fill(&between, 10); scribble(11); return last_byte(&between);
    }
    return 0;
}

static int computed_goto(void) {
    static void *const targets[] = {&&first, &&second, &&done};
    int sum = 0;
    goto *targets[one - 1];
    {
        Big across;
    first:
        fill(&across, 12);
        { Big inner; fill(&inner, 13); sum += last_byte(&inner); goto *targets[one]; }
    second:
        sum += scribble(14) + last_byte(&across);
        goto *targets[2 * one];
    }
done:
    return sum + scribble(15);
}

static int temporaries_and_literals(void) {
    Big *literal = &(Big){{0}};
    {
        Big *inner;
        both(big_of(1), big_of(2)), inner = &(Big){{0}};
        fill(inner, 16), fill(literal, 17);
        int pair = both(({ Big a; fill(&a, 18); a; }), ({ Big b; fill(&b, 19); b; }));
        return pair + both(big_of(20), big_of(21)) + last_byte(inner) + last_byte(literal);
    }
}

static int pointer_kept_round_loop(void) {
    int sum = 0;
    for (int i = 0; i < 3 * one; i++) {
        { Big a; Big *volatile p = &a; fill(p, 22 + i); sum += scribble(i); sum += last_byte(p); }
        { Big b; fill(&b, 30); if (i == 1) continue; sum += last_byte(&b); }
    }
    return sum;
}

int main(void) {
    printf("%d %d %d %d\n", jump_into_block(), jump_back_into_block(), jump_back_before_declaration(), declared_in_switch(one));
    printf("%d %d %d\n", computed_goto(), temporaries_and_literals(), pointer_kept_round_loop());
    return 0;
}
