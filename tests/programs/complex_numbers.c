// flags: -lm
// Complex arithmetic, with the infinities and signed zeros of Annex G, and the headers complex.h and tgmath.h.
#include <stdarg.h>
#include <stdio.h>
#include <tgmath.h>

static void show(const char *name, long double complex z) { printf("%s: %Lg %Lg\n", name, creall(z), cimagl(z)); }
#define SHOW(expr) show(#expr, expr)
#define IS(expr, type) _Static_assert(_Generic(expr, type: 1, default: 0), #expr)

IS(I, float complex);
IS(I * 2, float complex);
IS(I * 2.0, double complex);
IS(1.0L + I, long double complex);
IS(sqrt(1), double);
IS(sqrt(1.0f), float);
IS(sqrt(I), float complex);
IS(fabs(I), float);
IS(pow(1.0f, 2), double);
IS(pow(1.0L, I), long double complex);
IS(creal(1.0f), float);
IS(carg(1), double);
IS(fma(1.0f, 1.0f, 1.0L), long double);
IS(ldexp(1.0f, 1), float);

static const double complex table[] = {1, 2 * I, (1 + 2 * I) * (3 - I), (4 + 2 * I) / (1 + I), -CMPLX(0.0, 1), CMPLXF(1, INFINITY)};
static struct {
    char first;
    float complex z;
    int bits : 3;
} holder = {1, 3 + 4 * I, 3};

static float complex mix(float complex a, double complex b, long double complex c) { return a + b * c; }
static long double complex twice(long double complex z) { return z + z; }

static double complex sum(int count, ...) {
    va_list list;
    va_start(list, count);
    double complex total = 0;
    while (count--) {
        total += va_arg(list, float complex);
        total += va_arg(list, double complex);
        total += va_arg(list, long double complex);
    }
    va_end(list);
    return total;
}

static int calls;
static double complex *counted(double complex *z) { return calls++, z; }

int main(void) {
    for (int i = 0; i < 6; i++) SHOW(table[i]);
    volatile double complex a = 1 + 2 * I, b = 3 - 4 * I, infinite = CMPLX(INFINITY, NAN), huge = 1e300 + 1e300 * I;
    SHOW(a + b), SHOW(a - b), SHOW(a * b), SHOW(a / b), SHOW(2 - a), SHOW(a * 3), SHOW(5 / a), SHOW(-a), SHOW(~a);
    SHOW(a == b), SHOW(a != 1), SHOW(a - 2 * I == 1), SHOW(!a), SHOW((_Bool)(a - 1)), SHOW((int)b), SHOW(a && 0 * a);
    SHOW(huge / huge), SHOW(isinf(cabs(infinite * a)) != 0), SHOW(isinf(cabs(a / (0 * a))) != 0), SHOW(2 * table[5]);
    double complex z = a;
    SHOW(z *= z), SHOW(z /= a), SHOW(z += 1), SHOW(z++), SHOW(--z), SHOW(*counted(&z) *= I), SHOW(calls);
    SHOW(z = CMPLX(cimag(z), creal(z))), SHOW(__real__ z = 7), SHOW(__imag__ z += 1), SHOW(z), SHOW(((double *)&z)[1]);
    double x = 2;
    int n = 3;
    SHOW(x *= a), SHOW(n += b), SHOW(n ? a : 1), SHOW(holder.z *= 2), SHOW(sizeof holder);
    SHOW(mix(a, b, a)), SHOW(twice(b)), SHOW(sum(2, holder.z, a, twice(a), I, b, twice(b)));
    SHOW(sqrt(-4 + 0 * a)), SHOW(fabs(b)), SHOW(conj(b)), SHOW(exp(0 * a)), SHOW(pow(holder.bits, 10)), SHOW(cproj(infinite) == INFINITY);
    twice(a); // the unused result must leave the x87's stack
    for (int i = 0; i < 9; i++) twice(b);
    SHOW(twice(a));
}
