// Live ranges against bit masks, and the allocation checker against allocations that are known to be wrong.
#include "backend/regalloc/regalloc.h"

#include "support/random.h"

#include <criterion/criterion.h>

static Arena arena;

static RangeVec ranges_of(uint64_t mask) {
    RangeVec ranges = {0};
    for (uint32_t i = 0; i < 64; i++)
        if (mask >> i & 1) append_range(&arena, &ranges, (Range){i, i + 1});
    return ranges;
}

static uint64_t mask_of_range(Range range) { return low_mask(range.to) & ~low_mask(range.from); }

static uint64_t mask_of(RangeVec ranges) {
    uint64_t mask = 0;
    for_each(range, ranges) {
        if (range->from >= range->to || mask >> range->from) cr_assert_fail("a range is empty or out of order");
        mask |= mask_of_range(*range);
    }
    return mask;
}

Test(ranges, behave_as_sets) {
    Random random = {1};
    for (int i = 0; i < 2000; i++) {
        uint64_t a = random_bits(&random), b = random_bits(&random);
        b = i % 2 ? b & ~a : b >> random_below(&random, 64);
        uint32_t from = random_below(&random, 64);
        Range window = {from, from + 1 + random_below(&random, 64 - from)};
        uint64_t inside = a & mask_of_range(window);

        RangeVec ranges = ranges_of(a), merged = ranges_of(a);
        bool is_right = overlaps(ranges, window) == (inside != 0);
        is_right &= ranges_intersect(ranges, ranges_of(b)) == ((a & b) != 0);
        merge_ranges(&arena, &merged, ranges_of(b & ~a));
        is_right &= mask_of(merged) == (a | b);
        is_right &= mask_of(cut_ranges(&arena, &ranges, window)) == inside && mask_of(ranges) == (a & ~inside);
        cr_assert(is_right, "round %d", i);
    }
}

enum { X = FIRST_VIRTUAL, Y, WEB_COUNT, ORIGINAL_COUNT = 5 };

// Checks an allocation of `x = 1; y = 2; call; cmp x, y; ret`. `move`, unless it is a nop, is added before the call.
static const char *check(Reg x_written, Reg y_written, MInst move, Reg x_read, Reg y_read) {
    MInst call = {.op = M_CALL, .form = FORM_SYMBOL, .clobbers = CALLER_SAVED}, ret = {.op = M_RET};
    MInst before[ORIGINAL_COUNT] = {make_ri(M_MOV, 4, X, 1), make_ri(M_MOV, 4, Y, 2), call, make_rr(M_CMP, 4, X, Y),
                                    ret};
    MInst after[] = {make_ri(M_MOV, 4, x_written, 1),
                     make_ri(M_MOV, 4, y_written, 2),
                     move,
                     call,
                     make_rr(M_CMP, 4, x_read, y_read),
                     ret};
    for (uint32_t i = 0; i < ORIGINAL_COUNT; i++) after[i < 2 ? i : i + 1].origin = i + 1;
    RangeVec ranges[WEB_COUNT] = {0};
    MBlock block = {.insts = {after, COUNT_OF(after), COUNT_OF(after)}}, *blocks[] = {&block};
    MFunction mf = {.arena = &arena, .blocks = {blocks, 1, 1}};
    return check_allocation(&(Allocation){.mf = &mf, .arena = &arena}, &(Original){before, ranges});
}

Test(allocation_checker, accepts_right_allocations) {
    cr_expect_null(check(RBX, R12, (MInst){.op = M_NOP}, RBX, R12));
    cr_expect_null(check(RAX, R12, make_rr(M_COPY, 8, RBX, RAX), RBX, R12));
    cr_expect_null(check(RAX, R12, make_rr(M_COPY, 8, X, RAX), X, R12), "x waits in its stack slot");
    cr_expect_null(check(RBX, R12, make_rr(M_XCHG, 8, RBX, R12), R12, RBX));
}

Test(allocation_checker, finds_wrong_allocations) {
    cr_expect_not_null(check(RBX, RBX, (MInst){.op = M_NOP}, RBX, RBX), "two live values share a register");
    cr_expect_not_null(check(RAX, R12, (MInst){.op = M_NOP}, RAX, R12), "the call overwrites x");
    cr_expect_not_null(check(RBX, R12, (MInst){.op = M_NOP}, R12, RBX), "the operands are exchanged");
    cr_expect_not_null(check(RBX, R12, (MInst){.op = M_NOP}, X, R12), "x was never stored");
    cr_expect_not_null(check(RAX, RBX, make_rr(M_COPY, 8, RBX, RAX), RBX, RBX), "a move overwrites y");
}

Test(renaming, leaves_the_scratch_register_alone) {
    MInst insts[] = {make_rm(M_MOVSS, 0, XMM_SCRATCH, at_register(R12, 0)), make_ri(M_MOV, 4, R12, 1)};
    MBlock block = {.insts = {insts, COUNT_OF(insts), COUNT_OF(insts)}}, *blocks[] = {&block};
    rename_saved_registers(&(MFunction){.blocks = {blocks, 1, 1}}, GENERAL_REGISTERS);
    cr_expect_eq(insts[0].dst, XMM_SCRATCH);
    cr_expect_eq(insts[0].address.base, RBX, "rbx is a shorter base than r12");
}
