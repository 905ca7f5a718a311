// Calculus by numbers: Simpson's rule, a series of Chebyshev's, and many pendulums by the method of Runge and Kutta.

#include <math.h>
#include <stdio.h>

enum { PENDULUMS = 1000, TERMS = 20, SAMPLES = 4000 };
static const double PI = 3.14159265358979323846;

static double bell(double x) { return exp(-x * x); }
static double arc(double x) { return sqrt(1 + 4 * x * x) / (1 + x * x * x * x); }

static double simpson(double (*f)(double), double from, double to, int steps) {
    double width = (to - from) / steps, sum = f(from) + f(to);
    for (int i = 1; i < steps; i++) sum += (i % 2 ? 4 : 2) * f(from + i * width);
    return sum * width / 3;
}

static double clenshaw(const double *terms, int count, double x) {
    double last = 0, before = 0;
    for (int k = count - 1; k > 0; k--) {
        double next = 2 * x * last - before + terms[k];
        before = last;
        last = next;
    }
    return x * last - before + terms[0] / 2;
}

static double worst_error_of_series(int count) {
    double terms[TERMS], worst = 0;
    for (int k = 0; k < count; k++) {
        terms[k] = 0;
        for (int j = 0; j < count; j++)
            terms[k] += 2 * arc(cos(PI * (j + 0.5) / count)) * cos(PI * k * (j + 0.5) / count) / count;
    }
    for (int i = 0; i < SAMPLES; i++) {
        double x = 2.0 * i / SAMPLES - 1;
        worst = fmax(worst, fabs(clenshaw(terms, count, x) - arc(x)));
    }
    return worst;
}

static double pull(double angle, double speed) { return -sin(angle) - 0.05 * speed; }

static void swing(double *angles, double *speeds, int count, double h) {
    for (int i = 0; i < count; i++) {
        double a = angles[i], v = speeds[i];
        double k1 = pull(a, v), v2 = v + h / 2 * k1;
        double k2 = pull(a + h / 2 * v, v2), v3 = v + h / 2 * k2;
        double k3 = pull(a + h / 2 * v2, v3), v4 = v + h * k3;
        double k4 = pull(a + h * v3, v4);
        angles[i] = a + h / 6 * (v + 2 * v2 + 2 * v3 + v4);
        speeds[i] = v + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4);
    }
}

int main(void) {
    printf("%.6f %.6f\n", simpson(bell, -4, 4, 10000000), simpson(arc, 0, 3, 20000000));
    double errors = 0;
    for (int round = 0; round < 600; round++) errors += worst_error_of_series(TERMS - round % 12);
    printf("%.4f\n", errors);
    static double angles[PENDULUMS], speeds[PENDULUMS];
    for (int i = 0; i < PENDULUMS; i++) angles[i] = 3.0 * i / PENDULUMS;
    for (int step = 0; step < 2000; step++) swing(angles, speeds, PENDULUMS, 0.01);
    printf("%.4f %.4f\n", angles[PENDULUMS / 3], angles[PENDULUMS - 1]);
}
