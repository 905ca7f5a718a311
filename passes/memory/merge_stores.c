// Narrow stores to neighbouring bytes become one wide store, if they store constants or the bytes of one value:
//
//     p[0] = x;  p[1] = x >> 8;  p[2] = x >> 16;  p[3] = x >> 24      =>      store i32 p, x
//
// The pass gathers a run of stores through one pointer that no other access interrupts, byte by byte.
#include "passes/scalar/simplify.h"

enum { MOST_STORES = 32, WIDEST = 16 };

typedef struct {
    Inst *store;
    Location location;
} Write;

typedef struct {
    Function *fn;
    Write items[MOST_STORES];
    uint32_t count;
    Inst *last; // of the run, in the block's order
    bool changed;
} Run;

static int lowest_first(const void *a, const void *b) {
    return ((const Write *)a)->location.offset < ((const Write *)b)->location.offset ? -1 : 1;
}

// The value that stands for `count` stores, which cover `size` bytes without a gap; or null.
static Inst *joined_value(Simplifier *simplifier, const Write *writes, uint32_t count, uint32_t size) {
    uint8_t constant[WIDEST] = {0};
    ByteSource sources[WIDEST];
    uint32_t constants = 0, at = 0;
    for (uint32_t i = 0; i < count; at += writes[i++].location.size) {
        Inst *value = arg(writes[i].store, 1);
        constants += value->op == OP_CONST;
        if (value->op == OP_CONST) memcpy(constant + at, &value->integer, writes[i].location.size);
        for (uint32_t k = 0; k < writes[i].location.size; k++)
            sources[at + k] = ir_is_integer(value->type) ? trace_byte(value, k) : (ByteSource){0};
    }
    uint64_t words[2];
    memcpy(words, constant, sizeof words);
    if (constants < count)
        return size <= 8 ? bytes_of_one_value(simplifier, sources, size, ir_integer_type(size)) : NULL;
    // A wide constant must be loaded first, which is worth it only if it replaces several stores.
    bool is_cheap = size == WIDEST ? !words[0] && !words[1] : size < 8 || fits_int32((int64_t)words[0]);
    return is_cheap || count > 2 ? bits_constant(simplifier->builder.fn,
                                                 size == WIDEST ? IR_V128 : ir_integer_type(size), words[0], words[1])
                                 : NULL;
}

// Merges the stores from `first` on that fill `size` bytes, and returns how many those were; 0 if that fails.
static uint32_t merge(Run *run, Simplifier *simplifier, const Write *first, uint32_t size) {
    uint32_t count = 0, covered = 0;
    while (first + count < run->items + run->count && covered < size &&
           first[count].location.offset == first->location.offset + covered)
        covered += first[count++].location.size;
    Inst *value = covered == size && count > 1 ? joined_value(simplifier, first, count, size) : NULL;
    if (!value) return 0;
    build_store(&simplifier->builder, arg(first->store, 0), value, (AliasTag){0});
    for (uint32_t i = 0; i < count; i++) remove_inst(first[i].store);
    run->changed = true;
    return count;
}

static void flush(Run *run) {
    if (run->count > 1) {
        Simplifier simplifier = {.builder = builder_before(run->fn, run->last->next)};
        sort_items(run->items, run->count, sizeof(Write), lowest_first);
        for (uint32_t i = 0, merged = 0; i < run->count; i += MAX(merged, 1)) {
            merged = 0;
            for (uint32_t size = WIDEST; size > 1 && !merged; size /= 2)
                merged = merge(run, &simplifier, &run->items[i], size);
        }
    }
    run->count = 0;
}

static bool joins_run(const Run *run, const Location *location) {
    for_each(write, *run)
        if (!same_base(&write->location, location) || may_alias(NULL, &write->location, location)) return false;
    return run->count < MOST_STORES;
}

bool merge_stores(Function *fn, PassContext *context) {
    (void)context;
    Run run = {.fn = fn};
    for_each_block(block, fn) {
        for_each_inst(inst, block) {
            if (op_has(inst->op, IS_PURE) || inst->op == OP_PHI) continue;
            bool is_candidate = is_plain(inst, OP_STORE) && ir_size(arg(inst, 1)->type) <= 8;
            Location location = is_candidate ? location_of(NULL, inst) : (Location){0};
            if (!is_candidate || !joins_run(&run, &location)) flush(&run);
            if (!is_candidate) continue;
            run.items[run.count++] = (Write){inst, location};
            run.last = inst;
        }
    }
    return run.changed;
}
