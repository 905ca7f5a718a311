// Each distinct value of an input gets a bin if there are few. Otherwise each bin takes an even share of what is left,
// and ends at a round number, so that a few examples more or less seldom move it.
#include "ml/learners/bins.h"

#include "support/map.h"
#include "support/vec.h"

enum { MOST_BINS = 32, ROUNDED_BITS = 18 };
_Static_assert(MAX_INPUTS <= UINT16_MAX / MOST_BINS, "a bin's number has 16 bits");

typedef struct {
    float highest, lowest;
    uint32_t examples;
} Level;

typedef Vec(Level) LevelVec;

static int compare_levels(const void *a, const void *b) {
    return THREE_WAY(((const Level *)a)->lowest, ((const Level *)b)->lowest);
}

// The groups of values that agree in all but their last `dropped_bits`, in rising order.
static LevelVec find_levels(const float *column, uint32_t count, unsigned dropped_bits, Arena *arena) {
    LevelVec levels = {0};
    Map index = {0};
    for (const float *value = column; value < column + count; value++) {
        uint32_t bits = 0;
        if (*value != 0) memcpy(&bits, value, sizeof bits);
        uint64_t *place = map_place(arena, &index, bits >> dropped_bits);
        if (!*place) {
            vec_push(arena, &levels, (Level){*value, *value, 0});
            *place = levels.count;
        }
        Level *level = &levels.items[*place - 1];
        *level = (Level){MAX(level->highest, *value), MIN(level->lowest, *value), level->examples + 1};
    }
    vec_sort(levels, compare_levels);
    return levels;
}

static void cut_input(Bins *bins, uint32_t input) {
    Arena scratch = {0};
    uint32_t left = bins->example_count, filled = 0, most = 0;
    LevelVec levels = find_levels(column_of(bins, input), left, 0, &scratch);
    if (levels.count > MOST_BINS) {
        LevelVec rounded = find_levels(column_of(bins, input), left, ROUNDED_BITS, &scratch);
        if (rounded.count > MOST_BINS) levels = rounded;
    }
    for_each(level, levels) {
        uint32_t bins_left = MOST_BINS - (bins->count - bins->first[input]);
        bool is_last = level == &vec_last(levels);
        filled += level->examples;
        if (!is_last && levels.count > MOST_BINS && (bins_left == 1 || filled < left / bins_left)) continue;
        if (filled > most) most = filled, bins->usual[input] = bins->count;
        float middle = is_last ? NEVER_EXCEEDED : level->highest / 2 + level[1].lowest / 2;
        bins->edges[bins->count++] = is_last || middle < level[1].lowest ? middle : level->highest;
        left -= filled, filled = 0;
    }
    bins->first[input + 1] = bins->count;
    arena_release(&scratch);
}

Bins sort_into_bins(const Examples *examples, Arena *arena) {
    size_t width = examples->input_count, count = examples->count, listed = 0;
    Bins bins = {.example_count = examples->count};
    bins.first = arena_array(arena, uint32_t, width + 1);
    bins.usual = arena_array(arena, uint32_t, width);
    bins.edges = arena_array(arena, float, width *MOST_BINS);
    bins.first_unusual = arena_array(arena, size_t, count + 1);
    bins.unusual = arena_array(arena, uint16_t, count * width);
    bins.columns = arena_array(arena, float, count *width);
    for (size_t row = 0; row < count; row++)
        for (size_t input = 0; input < width; input++)
            bins.columns[input * count + row] = examples->items[row].inputs[input];
    for (uint32_t input = 0; input < width; input++) cut_input(&bins, input);
    for (size_t row = 0; row < count; row++) {
        for (size_t input = 0; input < width; input++) {
            uint32_t bin = bins.first[input];
            while (examples->items[row].inputs[input] > bins.edges[bin]) bin++;
            if (bin != bins.usual[input]) bins.unusual[listed++] = (uint16_t)bin;
        }
        bins.first_unusual[row + 1] = listed;
    }
    return bins;
}
