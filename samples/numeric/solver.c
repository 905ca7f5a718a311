// Linear systems: a dense one by Cholesky's and by Gauss's method, and a sparse one by conjugate gradients.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { DENSE = 500, SIDE = 200, UNKNOWNS = SIDE * SIDE };

typedef struct {
    int rows, *starts, *columns;
    double *values;
} Sparse;

static void fill(int n, double a[n][n]) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) a[i][j] = 1.0 / (1 + abs(i - j)) + (i == j ? 4 : 0);
}

static void cholesky(int n, double a[n][n]) {
    for (int i = 0; i < n; i++) {
        for (int j = 0; j <= i; j++) {
            double sum = a[i][j];
            for (int k = 0; k < j; k++) sum -= a[i][k] * a[j][k];
            a[i][j] = i == j ? sqrt(sum) : sum / a[j][j];
        }
    }
}

static void eliminate(int n, double a[n][n], double *b) {
    for (int k = 0; k < n; k++) {
        for (int i = k + 1; i < n; i++) {
            double factor = a[i][k] / a[k][k];
            for (int j = k; j < n; j++) a[i][j] -= factor * a[k][j];
            b[i] -= factor * b[k];
        }
    }
    for (int i = n - 1; i >= 0; i--) {
        for (int j = i + 1; j < n; j++) b[i] -= a[i][j] * b[j];
        b[i] /= a[i][i];
    }
}

static Sparse make_laplacian(void) {
    static int starts[UNKNOWNS + 1], columns[5 * UNKNOWNS];
    static double values[5 * UNKNOWNS];
    const int steps[] = {-SIDE, -1, 0, 1, SIDE};
    int count = 0;
    for (int row = 0; row < UNKNOWNS; row++) {
        for (int k = 0; k < 5; k++) {
            if (row + steps[k] < 0 || row + steps[k] >= UNKNOWNS) continue;
            columns[count] = row + steps[k];
            values[count++] = steps[k] ? -1 : 4.001;
        }
        starts[row + 1] = count;
    }
    return (Sparse){UNKNOWNS, starts, columns, values};
}

static void multiply(const Sparse *a, const double *x, double *y) {
    for (int row = 0; row < a->rows; row++) {
        double sum = 0;
        for (int k = a->starts[row]; k < a->starts[row + 1]; k++) sum += a->values[k] * x[a->columns[k]];
        y[row] = sum;
    }
}

static double dot(const double *x, const double *y, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += x[i] * y[i];
    return sum;
}

static double conjugate_gradients(const Sparse *a) {
    static double x[UNKNOWNS], rest[UNKNOWNS], direction[UNKNOWNS], image[UNKNOWNS];
    int n = a->rows;
    for (int i = 0; i < n; i++) rest[i] = direction[i] = 1 + i % 3;
    double error = dot(rest, rest, n);
    for (int step = 0; step < 400; step++) {
        multiply(a, direction, image);
        double length = error / dot(direction, image, n), old_error = error;
        for (int i = 0; i < n; i++) x[i] += length * direction[i], rest[i] -= length * image[i];
        error = dot(rest, rest, n);
        for (int i = 0; i < n; i++) direction[i] = rest[i] + error / old_error * direction[i];
    }
    return x[n / 2];
}

int main(void) {
    static double a[DENSE][DENSE], b[DENSE];
    for (int n = DENSE - 3; n <= DENSE; n++) {
        double(*square)[n] = (double(*)[n])a;
        fill(n, square);
        cholesky(n, square);
        printf("%.4f ", square[n - 1][n - 2]);
        fill(n, square);
        for (int i = 0; i < n; i++) b[i] = i % 7;
        eliminate(n, square, b);
        printf("%.4f\n", b[n / 2]);
    }
    Sparse laplacian = make_laplacian();
    printf("%.0f\n", conjugate_gradients(&laplacian));
}
