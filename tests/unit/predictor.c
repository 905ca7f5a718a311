// The branch predictor that counting programs run.
#include "runtime/predictor.h"

#include "support/random.h"

#include <criterion/criterion.h>

enum { RUNS = 20000 };

static Predictor predictor;

static bool misses(uint32_t branch, uint32_t way) { return !predict_and_learn(&predictor, branch, (uint16_t)way); }

Test(predictor, learns_the_length_of_a_short_loop) {
    uint32_t missed = 0;
    for (uint32_t i = 0; i < RUNS; i++) missed += misses(1, i % 17 == 0);
    cr_expect_lt(missed, 50);
}

Test(predictor, misses_half_of_the_throws_of_a_coin) {
    Random random = {1};
    uint32_t missed = 0;
    for (uint32_t i = 0; i < RUNS; i++) missed += misses(1, random_below(&random, 2));
    cr_expect(missed > RUNS * 0.47 && missed < RUNS * 0.53, "%u", missed);
}

Test(predictor, foresees_a_branch_that_repeats_another) {
    Random random = {1};
    uint32_t missed = 0;
    for (uint32_t i = 0; i < RUNS; i++) {
        uint32_t way = random_below(&random, 2);
        misses(1, way);
        missed += misses(2, !way);
    }
    cr_expect_lt(missed, RUNS / 50, "%u", missed);
}

Test(predictor, follows_a_jump_through_a_table) {
    static const uint8_t opcodes[] = {3, 7, 3, 9, 3, 7, 1, 12, 3};
    uint32_t missed = 0;
    for (uint32_t i = 0; i < RUNS; i++) missed += misses(1, opcodes[i % sizeof opcodes]);
    cr_expect_lt(missed, 50);
}
