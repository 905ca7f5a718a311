// Distances, and the projection that comes before them. Any distance takes any two vectors, of any lengths, though
// alignment is meant for strings of letters and MCoeff for the responses of programs to sequences.
#include "ml/search/vectors.h"

#include "ml/learners/regression.h"

#include <math.h>

Vector zero_vector(Arena *arena, uint32_t count) { return (Vector){arena_array(arena, float, count), count, count}; }

void concatenate(Arena *arena, Vector *vector, Vector more) {
    for_each(value, more) vec_push(arena, vector, *value);
}

// ---- Distances

// The sum of a term over the pairs of entries.
static double sum_over(Vector a, Vector b, double (*term)(double, double)) {
    double sum = 0;
    for (uint32_t i = 0; i < MAX(a.count, b.count); i++) sum += term(entry_of(a, i), entry_of(b, i));
    return sum;
}

static double product(double x, double y) { return x * y; }
static double gap(double x, double y) { return fabs(x - y); }
static double squared_gap(double x, double y) { return (x - y) * (x - y); }
static double differ(double x, double y) { return x != y; }
static double differ_in_sign(double x, double y) { return (x > 0) != (y > 0) || (x < 0) != (y < 0); }

// A vector of zeros has no direction, and is at right angles to every other.
double cosine_distance(Vector a, Vector b) {
    double square_a = sum_over(a, a, product), square_b = sum_over(b, b, product);
    if (!square_a || !square_b) return square_a != square_b;
    return fmax(1 - sum_over(a, b, product) / sqrt(square_a * square_b), 0);
}

static double euclidean(Vector a, Vector b) { return sqrt(sum_over(a, b, squared_gap)); }
static double manhattan(Vector a, Vector b) { return sum_over(a, b, gap); }
static double hamming(Vector a, Vector b) { return sum_over(a, b, differ); }
static double mcoeff(Vector a, Vector b) { return sum_over(a, b, differ_in_sign) / MAX(MAX(a.count, b.count), 1); }

static double chebyshev(Vector a, Vector b) {
    double widest = 0;
    for (uint32_t i = 0; i < MAX(a.count, b.count); i++) widest = fmax(widest, gap(entry_of(a, i), entry_of(b, i)));
    return widest;
}

// Needleman and Wunsch's global alignment, where a match scores 1 and a mismatch or a gap -1. The score lies between
// the longer length and minus that, which become 0 and 1. The time is quadratic, so long strings are cut off.
static double alignment(Vector a, Vector b) {
    enum { LONGEST_ALIGNED = 4096 };
    int32_t rows = (int32_t)MIN(a.count, LONGEST_ALIGNED), columns = (int32_t)MIN(b.count, LONGEST_ALIGNED);
    int32_t scores[LONGEST_ALIGNED + 1], longer = MAX(rows, columns);
    for (int32_t j = 0; j <= columns; j++) scores[j] = -j;
    for (int32_t i = 1; i <= rows; i++) {
        int32_t diagonal = scores[0]--;
        for (int32_t j = 1; j <= columns; j++) {
            int32_t paired = diagonal + (a.items[i - 1] == b.items[j - 1] ? 1 : -1);
            diagonal = scores[j];
            scores[j] = MAX(paired, MAX(scores[j], scores[j - 1]) - 1);
        }
    }
    return longer ? (longer - scores[columns]) / (2.0 * longer) : 0;
}

const Distance distances[] = {
    {"cosine", "1 less the cosine of the angle", cosine_distance, NULL},
    {"euclidean", "the length of the difference", euclidean, NULL},
    {"manhattan", "the sum of the differences", manhattan, NULL},
    {"chebyshev", "the largest difference", chebyshev, NULL},
    {"hamming", "the number of entries that differ", hamming, NULL},
    {"alignment", "Needleman-Wunsch alignment, from 0 to 1; for the set dna", alignment, "dna"},
    {"mcoeff", "the share of entries that differ in sign; for the set responses", mcoeff, "responses"},
};
const uint32_t distance_count = COUNT_OF(distances);

// ---- Ranking

static int lowest_first(const void *a, const void *b) {
    const Ranked *x = a, *y = b;
    if (x->value != y->value) return x->value < y->value ? -1 : 1;
    return THREE_WAY(x->index, y->index);
}

void sort_ranking(Ranking ranking) { vec_sort(ranking, lowest_first); }

Ranking rank_by_distance(const Vector *rows, uint32_t count, Vector vector, double (*between)(Vector, Vector),
                         Arena *arena) {
    Ranking ranking = {0};
    for (uint32_t i = 0; i < count; i++) vec_push(arena, &ranking, (Ranked){i, between(rows[i], vector)});
    sort_ranking(ranking);
    return ranking;
}

// ---- Projection

// Finding components takes cubic time in the number of columns.
enum { WIDEST_PROJECTION = 512 };

typedef struct {
    double mean, deviation;
    double relevance; // in proportion to its correlation with the targets, without the sign
} Column;

static Column describe_column(const Vector *rows, const double *targets, uint32_t count, uint32_t place) {
    double sum = 0, squares = 0, products = 0;
    for (uint32_t i = 0; i < count; i++) sum += entry_of(rows[i], place);
    for (uint32_t i = 0; i < count; i++) {
        double offset = entry_of(rows[i], place) - sum / count;
        squares += offset * offset;
        products += targets ? offset * targets[i] : 0;
    }
    return (Column){sum / count, sqrt(squares / count), squares ? fabs(products) / sqrt(squares) : 0};
}

static const double *find_axes(const Projection *projection, const Vector *rows, uint32_t count, Arena *arena) {
    uint32_t width = projection->columns.count;
    double *values = arena_array(arena, double, (size_t)count *width), *weights = arena_array(arena, double, count);
    for (size_t i = 0; i < count; i++) {
        Vector centred = project(projection, rows[i], arena);
        for (size_t j = 0; j < width; j++) values[i * width + j] = centred.items[j];
        weights[i] = 1;
    }
    return find_components(&(RegressionProblem){count, width, values, .weights = weights}, arena).axes;
}

Projection fit_projection(const Vector *rows, const double *targets, uint32_t count, VectorTools tools, Arena *arena) {
    Projection projection = {.is_identity = !tools.selected && !tools.normalizes && !tools.components};
    if (projection.is_identity) return projection;
    Column columns[WIDEST_PROJECTION];
    Ranking ranking = {0};
    for (uint32_t place = 0; place < WIDEST_PROJECTION; place++) {
        columns[place] = describe_column(rows, tools.selected ? targets : NULL, count, place);
        if (columns[place].deviation > 0) vec_push(arena, &ranking, (Ranked){place, -columns[place].relevance});
    }
    sort_ranking(ranking);
    if (tools.selected) ranking.count = MIN(ranking.count, tools.selected);
    projection.means = arena_array(arena, double, ranking.count);
    projection.scales = arena_array(arena, double, ranking.count);
    for (uint32_t i = 0; i < ranking.count; i++) {
        const Column *column = &columns[ranking.items[i].index];
        vec_push(arena, &projection.columns, ranking.items[i].index);
        projection.means[i] = tools.normalizes || tools.components ? column->mean : 0;
        projection.scales[i] = tools.normalizes ? 1 / column->deviation : 1;
    }
    if (tools.components) projection.axes = find_axes(&projection, rows, count, arena);
    projection.components = tools.components;
    return projection;
}

// Components beyond the number of columns are zero.
Vector project(const Projection *projection, Vector vector, Arena *arena) {
    if (projection->is_identity) return vector;
    uint32_t width = projection->columns.count;
    Vector kept = zero_vector(arena, width), turned = zero_vector(arena, projection->components);
    for (uint32_t i = 0; i < width; i++)
        kept.items[i] =
            (float)((entry_of(vector, projection->columns.items[i]) - projection->means[i]) * projection->scales[i]);
    for (uint32_t axis = 0; axis < MIN(turned.count, width); axis++)
        for (uint32_t i = 0; i < width; i++)
            turned.items[axis] += (float)(kept.items[i] * projection->axes[axis * width + i]);
    return turned.count ? turned : kept;
}
