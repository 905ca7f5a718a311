// The operators of vector_size types work lane by lane, whether or not the machine has an instruction for them.
#include <stdarg.h>
#include <stdio.h>

#define VECTOR(lane, bytes) __attribute__((vector_size(bytes))) lane
typedef VECTOR(int, 16) Ints;
typedef VECTOR(unsigned, 16) Naturals;
typedef VECTOR(float, 16) Floats;
typedef VECTOR(long, 16) Longs;
typedef VECTOR(signed char, 8) Bytes;
typedef VECTOR(unsigned short, 4) Tiny;
typedef VECTOR(double, 32) Doubles;

#define SHOW(...)                                                                           \
    {                                                                                       \
        __auto_type shown = (__VA_ARGS__);                                                  \
        printf("%s:", #__VA_ARGS__);                                                        \
        for (unsigned i = 0; i < sizeof shown / sizeof shown[0]; i++) printf(" %.10g", (double)shown[i]); \
        printf("\n");                                                                       \
    }

Ints a = {1, -2, 3, -4}, b = {5, 6}, table[2] = {1, 2, 3, 4, 5};
Floats x = {1.5f, -0.0f, 3, __builtin_inff()};
Longs large = {-1L << 40, 7};
Bytes bytes = {127, -128, 3, 4, 5, 6, 7, 8};
Tiny tiny = {65535, 2};
Doubles wide = {1, 2, 3, 4};
struct {
    char first;
    Ints lanes;
} holder = {1, {9}};

static Doubles blend(Tiny t, Bytes c, Doubles d, Floats f) { return d * (double)t[1] + (double)c[2] + (double)f[0]; }

static Ints sum(int count, ...) {
    va_list list;
    va_start(list, count);
    Ints total = {};
    while (count--) total += va_arg(list, Ints);
    va_end(list);
    return total;
}

static void operators(void) {
    SHOW(a + b) SHOW(a * b) SHOW(b / a) SHOW(b % a) SHOW(-a) SHOW(~a) SHOW(10 - a) SHOW(a >> 1) SHOW((Naturals)a >> 28) SHOW(1 << b)
    SHOW(a < b) SHOW(a >= 1) SHOW(a != 3) SHOW((Naturals)a > 2) SHOW(large < 0) SHOW(large >> 38) SHOW(large * large[1])
    SHOW(a < (Naturals)b) SHOW((Naturals)b < a) SHOW(a >> (Naturals)b)
    SHOW(x * 2) SHOW(-x) SHOW(1 / x) SHOW(x == 0) SHOW(x - x != 0) SHOW(x - x <= 0)
    SHOW(bytes >> 1) SHOW(bytes > 3) SHOW(tiny + 1) SHOW(tiny * tiny) SHOW(wide / 2 + wide) SHOW(wide > 2)
}

static void lanes(int index) {
    Ints v = a;
    v[1] = 20, v[index] += 30, v[3]++;
    SHOW(v) SHOW(v++) SHOW(--v) SHOW(v <<= 1) SHOW(v = (Ints){v[3], v[2], v[1], v[0]}) SHOW(index ? v : a)
    v[0] = (v[1] = 5) + 1;
    SHOW(v)
    int *lane = &holder.lanes[index];
    *lane = (a + b)[index - 1];
    SHOW(holder.lanes) SHOW(table[1])
    SHOW(__builtin_shuffle(a, (Ints){3, 2, 5, 0})) SHOW(__builtin_shuffle(a, b, b)) SHOW(__builtin_shufflevector(a, b, 4, 1))
    SHOW(__builtin_convertvector(a, Doubles)) SHOW(__builtin_convertvector(wide * 1.5, Ints)) SHOW((Bytes)0x0102030405060708)
    printf("%lx %zu %zu\n", (long)bytes, sizeof holder, _Alignof(Tiny));
}

int main(void) {
    operators();
    lanes(2);
    SHOW(blend(tiny, bytes, wide, x)) SHOW(sum(10, a, a, a, a, a, a, a, a, a, b))
}
