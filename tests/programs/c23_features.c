// flags: -std=c23
// The keywords, declarations, literals and directives that C23 adds.
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

#define IS(expr, type) static_assert(_Generic(expr, type: true, default: false))

IS(true, bool);
IS(nullptr, nullptr_t);
IS(true ? nullptr : "", char *);
IS(u8'a', unsigned char);
IS(3wb, _BitInt(3));
IS(3uwb, unsigned _BitInt(2));
IS((typeof_unqual(const _Atomic int) *)0, int *);
static_assert(1'000'000 == 0xF'4240 && 0b1'01 == 5);

constexpr int width = 3;
constexpr struct Point { int x, y; } corner = {width, width + 1};
constexpr double half = 0.5;
static const double quarter = half * half;
static alignas(64) thread_local char cells[corner.x * corner.y];

enum Small : unsigned char { FULL = 255 };
enum Large { ONE = 1, HUGE = 1L << 40 };
IS(FULL, unsigned char);
static_assert(sizeof ONE == 8 && alignof(enum Small) == 1);

struct Point { int x, y; }; // the same type again
struct [[gnu::packed]] Packed { char first; [[maybe_unused]] int second; };

static const char start[] = {
#embed __FILE__ limit(8) prefix('[', ) suffix(, ']', 0)
};
static const int nothing[] = {
#embed __FILE__ limit(0) prefix(1, ) if_empty(-1)
};
static_assert(sizeof nothing == sizeof(int));

#if !true || __has_embed("no such file") || __has_embed(__FILE__ limit(0)) != __STDC_EMBED_EMPTY__
#error
#elifndef __has_c_attribute
#error
#endif

[[nodiscard("it is the point")]] static int first(...) {
    va_list list;
    va_start(list);
    int n = va_arg(list, int);
    va_end(list);
    return n;
}

static int fall(int n, int) {
    switch (n) {
    case width: n++; [[fallthrough]];
    case corner.y:
        int twice = 2 * n;
        return twice;
    default:
    }
    return 0;
}

static int count(void) { return ++*&(static int){10}; }

int main() {
    printf("%zu %g %zu %s %d\n", sizeof cells, quarter, sizeof(struct Packed), start, nothing[0]);
    auto real = 1.5f;
    const auto text = "text";
    auto pointer = &real;
    IS(pointer, float *);
    printf("%g %s\n", *pointer, text);
    nullptr_t null = nullptr;
    pointer = null;
    printf("%d %d %d\n", pointer == nullptr, (bool)null, !null);
    int length = first(5), variable[length] = {}, scalar = {};
    struct Point origin = {}, copy = corner;
    printf("%d %d %d %d\n", variable[4], scalar, origin.y, copy.y);
    count();
    printf("%d %d %d %d\n", fall(3, 0), fall(4, 0), fall(5, 0), count());
}
