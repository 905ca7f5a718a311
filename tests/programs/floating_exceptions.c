// The program raises the floating exceptions that its source does, and no others.
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdio.h>

#define OPAQUE __attribute__((noinline))
enum { COUNT = 32 };

volatile double huge = 1e300, zero, one = 1, not_a_number = NAN, sink;
volatile long odd_and_long = (1L << 60) + 1;
volatile int count = COUNT, no;
float tops[COUNT], bottoms[COUNT], scale = INFINITY;
double results[COUNT];
int integers[COUNT];

OPAQUE static double guarded_product(double x, double y) { return x < 1e100 ? x * y : y; }
OPAQUE static int guarded_to_integer(double x) { return fabs(x) < 1e9 ? (int)x : -1; }
OPAQUE static float guarded_narrowing(double x, float other) { return other > 1 ? (float)x : other; }
OPAQUE static double guarded_from_integer(long n, double x) { return x > 2 ? (double)n : x; }
OPAQUE static int guarded_ordering(double x, double y) { return x == x && x < y; }
OPAQUE static double minimum(double x, double y) { return x < y ? x : y; }
OPAQUE static int is_less(long double x, long double y) { return x < y; }

OPAQUE static double guarded_in_loop(int n, double y) {
    for (int i = 0; i < n; i++)
        if (integers[i] > 1) results[i] = 1 / y;
    return 0;
}

OPAQUE static double invariant_test_in_loop(int n, double y) {
    for (int i = 0; i < n; i++)
        if (integers[i] > 1 && y > 0) results[i] = y;
    return 0;
}

// Floats that become doubles fill only half of a vector.
OPAQUE static double half_vectors(int n) {
    float factor = scale;
    for (int i = 0; i < n; i++) results[i] = tops[i] / bottoms[i] * factor;
    return 0;
}

OPAQUE static double only_what_follows(long double x, double y) {
    long double quotient = 1 / x;
    int is_below = y < 1;
    feclearexcept(FE_ALL_EXCEPT);
    return is_below ? 0 : quotient == 2;
}

OPAQUE static double constant_overflow(void) {
    double largest = DBL_MAX;
    return largest * largest;
}

OPAQUE static int constant_ordering(void) {
    double unordered = NAN;
    return unordered > 0;
}

static void report(const char *what, int raised) {
    printf("%s:%s%s%s%s\n", what, raised & FE_INVALID ? " invalid" : "", raised & FE_DIVBYZERO ? " zero" : "",
           raised & FE_OVERFLOW ? " overflow" : "", raised & FE_INEXACT ? " inexact" : "");
}
#define TRY(work) (feclearexcept(FE_ALL_EXCEPT), sink = (work), report(#work, fetestexcept(FE_ALL_EXCEPT)))

int main(void) {
    for (int i = 0; i < count; i++) tops[i] = (float)(i + 1), bottoms[i] = 4, integers[i] = no;
    TRY(guarded_product(huge, huge));
    TRY(guarded_to_integer(huge));
    TRY(guarded_narrowing(huge, (float)one));
    TRY(guarded_from_integer(odd_and_long, one));
    TRY(guarded_ordering(not_a_number, one));
    TRY(guarded_in_loop(count, zero));
    TRY(invariant_test_in_loop(count, not_a_number));
    TRY(half_vectors(count));
    TRY(only_what_follows(zero, not_a_number));
    TRY(not_a_number == one);
    TRY(not_a_number >= one);
    TRY(minimum(not_a_number, one));
    TRY(is_less(not_a_number, one));
    TRY(isless(not_a_number, one));
    TRY(sqrt(not_a_number));
    TRY((unsigned long)one == 1);
    TRY((unsigned long)(0x1p63 * one) == 1);
    TRY((unsigned long)(long double)one == 1);
    TRY((long double)(unsigned long)odd_and_long == 1);
    TRY(1.0 / 0.0);
    TRY(DBL_MAX * 2);
    TRY(constant_overflow());
    TRY(constant_ordering());
    return 0;
}
