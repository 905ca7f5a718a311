// Correct code that is close to a slip must stay quiet.
// flags: -Werror
#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
struct node { struct node *next; };
static inline int helper(void) { return 1; }
static const char version[] = "1";
int forever(int n) { for (;;) if (n--) return n; }
int exits(int n) { if (n) return 1; exit(1); }
int asserts(int n) { if (n) return 1; assert(0); }
int selects(int n) { switch (n) { case 1: return 2; default: return 3; } }
int wrapped(void) { do { return 1; } while (0); }
int jumps(int n) { again: if (n--) goto again; else return 0; }
int common_bits(int n) { int bits; for (int i = 0; i < n; i++) bits = i ? bits & i : n; return bits; }
int later(struct node *list, int n) {
    int previous, scanned, total;
    for (struct node *node = list, *next; node; node = next) next = node->next;
    for (int i = 0; i < n; i++) {
        if (i) total += previous; else total = 0;
        previous = i;
    }
    struct node *fresh = malloc(sizeof *fresh);
    int spare __attribute__((unused)), silenced;
    (void)silenced;
    if ((list = fresh) && scanf("%d %*s %5[^]x]", &scanned, (char *)fresh) == 2) total = scanned;
    printf("%-*.*s %zu %hhx %c %" PRId64 " %5.2f %Lg %p %%\n", 1, 2, "", sizeof n, n, 'a', (int64_t)n, 1.0f, 1.0L, (void *)list);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wparentheses"
    if (n = 1) total++;
#pragma GCC diagnostic pop
    return ({ total + 1; });
}
int main(void) {}
int break_after_return(int kind) {
    switch (kind) {
    case 1: return 10; break;
    case 2: { return 20; } break;
    default: __builtin_abort();
    }
}
int read_in_dead_code(void) {
    int code;
    return -1;
    if (code) return code;
}
