// Blocks that end alike may share their code, and an interpreter's dispatch may be copied into each of its cases.
#include <stdio.h>

static unsigned trace;
__attribute__((noinline)) static void note(int a, int b) { trace = trace * 33 + (unsigned)(a * 7 + b); }

// The endings differ in one constant, in one operand, or not at all.
__attribute__((noinline)) static int endings(int kind, int x, int y) {
    switch (kind) {
    case 0: note(1, x), note(x, y), note(2, 3); return x;
    case 1: note(2, x), note(x, y), note(2, 3); return x;
    case 2: note(1, x), note(y, x), note(2, 3); return x;
    case 3: note(1, x), note(x, y), note(2, 3); return y;
    case 4: note(1, x), note(x, y), note(2, 4); return x;
    default: note(x, y), note(2, 3); return x < y;
    }
}

enum { PUSH = 3, ADD, MULTIPLY, DUPLICATE, SWAP, DECREMENT, JUMP_IF, DROP = 11, NOTHING, HALT };

// Unknown opcodes, below, between and above the cases, are counted.
__attribute__((noinline)) static long interpret(const signed char *code) {
    long stack[8], *top = stack, unknown = 0, held;
    for (const signed char *next = code;;) {
        switch (*next++) {
        case PUSH: *top++ = *next++; break;
        case ADD: top--, top[-1] += *top; break;
        case MULTIPLY: top--, top[-1] *= *top; break;
        case DUPLICATE: *top = top[-1], top++; break;
        case SWAP: held = top[-1], top[-1] = top[-2], top[-2] = held; break;
        case DECREMENT: top[-1]--; // falls through
        case NOTHING: break;
        case JUMP_IF: next = *--top ? code + *next : next + 1; break;
        case DROP: top--; break;
        case HALT: return top[-1] * 100 + unknown;
        default: unknown++;
        }
    }
}

// Two unlike comparisons lead to the same branch, and only one of them has needed a frame so far.
__attribute__((noinline)) static int same_branch(int kind, int x, int y) {
    if (__builtin_expect(kind, 0) ? note(x, 0), x > 3 : y > 5) return x;
    note(y, x);
    return x + y;
}

// The way into the loop ends as an opcode does.
__attribute__((noinline)) static int same_start(const char *code, int x) {
    note(4, 4), note(5, 5);
    for (;;) {
        switch (*code++) {
        case 'a': x += 3; break;
        case 'b': x *= 5; break;
        case 'c': x ^= 9; break;
        case 'd': x -= 7; break;
        case 'e': x <<= 1; break;
        case 'f': x >>= 2; break;
        case 'g': x = -x; break;
        case 'h': note(4, 4), note(5, 5); break;
        default: return x;
        }
    }
}

int main(void) {
    for (int i = 0; i < 8; i++) printf("%d ", same_branch(i & 1, i & 2 ? 9 : 1, i & 4 ? 8 : 2));
    printf("%d\n", same_start("abhcdefhg", 6));
    for (int kind = 0; kind < 6; kind++) {
        int result = endings(kind, kind + 10, 20 - kind);
        printf("%d %u\n", result, trace);
    }
    static const signed char code[] = {PUSH, 1,       PUSH,      9,         SWAP,    PUSH, 3,    MULTIPLY,
                                       PUSH, 1,       ADD,       -1,        2,       SWAP, 10,   14,
                                       127,  NOTHING, DECREMENT, DUPLICATE, JUMP_IF, 4,    DROP, HALT};
    printf("%ld\n", interpret(code));
}
