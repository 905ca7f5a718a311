// A table of measurements: moments, correlations, outliers, a histogram, a moving mean and an estimate of the density.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 20000, COLUMNS = 30, BINS = 64, WINDOW = 25, ROUNDS = 12 };

typedef struct {
    size_t rows, columns;
    double *cells;
} Table;

static double *cell(const Table *table, size_t row, size_t column) {
    return &table->cells[row * table->columns + column];
}

static void standardize(Table *table) {
    double means[COLUMNS] = {0}, variances[COLUMNS] = {0};
    for (size_t i = 0; i < table->rows; i++)
        for (size_t j = 0; j < table->columns; j++) means[j] += *cell(table, i, j) / (double)table->rows;
    for (size_t i = 0; i < table->rows; i++)
        for (size_t j = 0; j < table->columns; j++) variances[j] += pow(*cell(table, i, j) - means[j], 2);
    for (size_t i = 0; i < table->rows; i++)
        for (size_t j = 0; j < table->columns; j++)
            *cell(table, i, j) = (*cell(table, i, j) - means[j]) / sqrt(variances[j] / (double)table->rows);
}

static double strongest_correlation(const Table *table) {
    double sums[COLUMNS][COLUMNS] = {{0}}, strongest = 0;
    for (size_t i = 0; i < table->rows; i++)
        for (size_t j = 0; j < table->columns; j++)
            for (size_t k = 0; k < j; k++) sums[j][k] += *cell(table, i, j) * *cell(table, i, k);
    for (size_t j = 0; j < table->columns; j++)
        for (size_t k = 0; k < j; k++) strongest = fmax(strongest, fabs(sums[j][k]));
    return strongest / (double)table->rows;
}

static void describe(const double *values, size_t count) {
    double least = values[0], most = values[0], skew = 0;
    size_t outliers = 0, bins[BINS + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        if (values[i] < least) least = values[i];
        if (values[i] > most) most = values[i];
        skew += values[i] * values[i] * values[i];
        if (fabs(values[i]) > 2) outliers++;
    }
    for (size_t i = 0; i < count; i++) bins[(int)((values[i] - least) / (most - least) * BINS)]++;
    printf("%.2f %.2f %.2f %zu %zu ", least, most, skew / (double)count, outliers / 100, bins[BINS / 2] / 100);
}

static double roughness(const double *values, size_t count) {
    double last = 0, sum = 0;
    for (size_t i = 0; i + WINDOW <= count; i++) {
        double mean = 0;
        for (size_t k = 0; k < WINDOW; k++) mean += values[i + k];
        sum += fabs(mean / WINDOW - last);
        last = mean / WINDOW;
    }
    return sum / (double)count;
}

static double density(const double *values, size_t count, double at, double width) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += exp(-0.5 * pow((values[i] - at) / width, 2));
    return sum / ((double)count * width * 2.5066283);
}

int main(void) {
    Table table = {ROWS, COLUMNS, calloc((size_t)ROWS * COLUMNS, sizeof(double))};
    unsigned state = 1;
    for (int round = 0; table.cells && round < ROUNDS; round++) {
        for (size_t i = 0; i < table.rows * table.columns; i++) {
            state = state * 1103515245 + 12345;
            table.cells[i] = (state >> 16) / 65536.0 + (i ? table.cells[i - 1] / 2 : 0);
        }
        standardize(&table);
        size_t count = table.rows * table.columns;
        describe(table.cells, count);
        printf("%.3f %.3f ", strongest_correlation(&table), roughness(table.cells, count));
        printf("%.3f\n", density(table.cells, count, round / 10.0, 0.4));
    }
    free(table.cells);
}
