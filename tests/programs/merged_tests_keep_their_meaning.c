// Tests that are merged, reused, unrolled or done in line answer as the plain ones do, for every input.
#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline))

static int failures;
#define CHECK(condition) ((condition) ? (void)0 : (void)(failures++, printf("line %d\n", __LINE__)))

// Hides a value from the optimizer.
APART static long hidden(long value) {
    volatile long copy = value;
    return copy;
}
static const char *hidden_text(const char *text) { return (const char *)hidden((long)text); }
static int sign(int x) { return (x > 0) - (x < 0); }

static void compare_with_literals(void) {
    const char *texts[] = {"", "-", "-a", "-ab", "-abc", "-b", "\377", "-\377", "a"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        const char *text = hidden_text(texts[i]);
        CHECK(sign(strcmp(text, "-a")) == sign(strcmp(text, hidden_text("-a"))));
        CHECK(sign(strcmp("", text)) == sign(strcmp(hidden_text(""), text)));
        CHECK(!strcmp(text, "-ab") == !strcmp(text, hidden_text("-ab")));
        CHECK(!strncmp(text, "-abc", 3) == !strncmp(text, "-abc", hidden(3)));
        CHECK(sign(strncmp(text, "-", 9)) == sign(strncmp(text, "-", hidden(9))));
        CHECK(!strlen(text) == !hidden(strlen(text)));
        char padded[8] = {0};
        strcpy(padded, text);
        CHECK(sign(memcmp(padded, "\0\1", 2)) == sign(memcmp(padded, "\0\1", hidden(2))));
    }
}

APART static int is_blank(char c) {
    if (c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == -3) return (int)hidden(1);
    return 0;
}
APART static int has_pattern(int x) { return x & 2 && !(x & 8) && (x & 0x30) == 0x10 ? (int)hidden(1) : 0; }
APART static long divide(int a) { return (a % 100 + 99L) / 7 + (a % 100 + 98) / 2 + (a / 4 + 32) % 5; }
APART static unsigned by_seven(unsigned x) { return x / 7; }

static void merge_tests(void) {
    for (int i = -128; i < 128; i++) {
        CHECK(is_blank((char)i) == (i && memchr(hidden_text(" \t\n\r\375"), i, 5)));
        CHECK(by_seven(i) == (unsigned)i / (unsigned)hidden(7));
        CHECK(has_pattern(i) == ((i & 0x3a) == 0x12));
        CHECK(divide(i) == hidden(i % 100 + 99) / 7 + hidden(i % 100 + 98) / 2 + hidden(i / 4 + 32) % 5);
    }
}

#define VALUE(p) ((p) ? *(p) : -1)
#define LARGER(x, y) ((x) > (y) ? (x) : (y))
APART static int larger(int *a, int *b, int *c) { return LARGER(LARGER(VALUE(a), VALUE(b)), VALUE(c)); }
APART static int before_and_after(int *a, int *b) {
    int before = VALUE(a);
    *b += 10;
    return 100 * before + VALUE(a);
}

struct flags {
    unsigned a : 1, b : 3;
    int c : 2;
    unsigned d : 2;
};
APART static void copy_fields(struct flags *to, const struct flags *from) {
    to->a = from->a;
    to->b = 5;
    to->c = from->c;
    to->d = from->b;
}

APART static unsigned in_phases(unsigned x, int n) {
    for (int phase = 3; phase >= 0; phase--)
        for (int i = 0; i < n; i++) switch (phase) {
            case 0: x += 3; break;
            case 1: x ^= x >> 2; break;
            case 2: x *= 9; break;
            default: x -= i;
            }
#pragma GCC unroll 4
    for (int i = 0; i < n; i++) x = 3 * x + i;
    return x;
}

APART static int score(const char *text) {
    enum { SPACE, WORD, NUMBER, QUOTED, ESCAPED } state = SPACE;
    int total = 0;
    for (; *text; text++) {
        switch (state) {
        case SPACE:
            switch (*text) {
            case 'a' ... 'z':
            case 'A' ... 'Z':
            case '_': state = WORD; break;
            case '0' ... '9': state = NUMBER; break;
            case '"': state = QUOTED;
            }
            break;
        case WORD: total += 100; // fall through
        case NUMBER:
            if (*text == ' ') state = SPACE, total++;
            break;
        case QUOTED: state = *text == '\\' ? ESCAPED : *text == '"' ? SPACE : state; break;
        case ESCAPED: state = hidden(QUOTED), total += 10000; continue;
        }
        total += 10;
    }
    return total;
}

int main(void) {
    printf("%d\n", score(hidden_text("ab 12 \"x\\\" y\" \377_{ Z")));
    compare_with_literals();
    merge_tests();
    int one = 1, two = 2;
    printf("%d %d %d", larger(&one, NULL, &two), larger(NULL, &one, NULL), larger(NULL, NULL, NULL));
    printf(" %d\n", before_and_after(&one, &one));
    struct flags from = {1, 2, -2, 0}, to = {0};
    copy_fields(&to, &from);
    copy_fields(&from, &from);
    printf("%d %d %d %d %d\n", to.a, to.b, to.c, to.d, from.d);
    printf("%u %u %u\n", in_phases(7, 0), in_phases(7, 3), in_phases(7, 9));
    return failures;
}
