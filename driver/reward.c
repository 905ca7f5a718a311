// The reward of a build is a table of what each function costs:
//
//     unit,function,bytes,cycles,calls
//     sort.c,partition,214,48211.5,1200
//
// It is read off the very code that is emitted, since compiling a copy would put every question to an agent again.
// Cycles are taken before -Os moves repeated code out of a function, and bytes after that.
#include "driver/reward.h"

#include "backend/emit/emit.h"
#include "passes/branches/profile.h"
#include "support/csv.h"
#include "support/file.h"

typedef struct {
    const char *unit, *function;
    uint64_t bytes;
    double cycles, calls;
} RewardRow;

struct Reward {
    Arena *arena;
    Vec(RewardRow) rows;
    Map unplaced; // by the address of an MFunction: a place in `rows`, plus one
};

Reward *reward_new(Arena *arena) { return arena_copy(arena, &(Reward){.arena = arena}, sizeof(Reward)); }

static RewardRow *add_row(Reward *reward, const Function *fn) {
    const char *unit = intern_string(file_name(unit_of(fn->module, fn->symbol)))->text;
    vec_push(reward->arena, &reward->rows, (RewardRow){.unit = unit, .function = name_in_unit(fn->symbol)->text});
    return &vec_last(reward->rows);
}

// Of the bytes, only those of jump tables are final yet. Where calls are unknown, as at -O0, one is assumed.
static void note_encoded(Reward *reward, const MFunction *mf) {
    FunctionCost cost = price_code(mf);
    RewardRow *row = add_row(reward, mf->source);
    double calls = mf->source->entry_count;
    row->calls = calls == 0 ? 1 : calls <= NEVER_CALLED ? 0 : calls;
    row->cycles = cost.cycles * row->calls;
    row->bytes = cost.bytes - mf->size;
    map_put(reward->arena, &reward->unplaced, (uintptr_t)mf, reward->rows.count);
}

// The code that -Os shares among functions is seen only now, and gets a row of its own.
static void note_placed(Reward *reward, const MFunction *mf) {
    uint64_t place = map_get(&reward->unplaced, (uintptr_t)mf);
    map_put(reward->arena, &reward->unplaced, (uintptr_t)mf, 0);
    RewardRow *row = place ? &reward->rows.items[place - 1] : add_row(reward, mf->source);
    row->bytes += placement_of(mf->object, mf->source->symbol)->size;
    if (mf->cold_start) row->bytes += placement_of(mf->object, mf->cold_start)->size;
}

static void see(const Event *event, void *context) {
    if (event->type == EVENT_PLACED)
        note_placed(context, event->machine);
    else if (event->machine && !strcmp(event->step, "encode"))
        note_encoded(context, event->machine);
}

Observer reward_observer(Reward *reward) { return (Observer){EVENT_AFTER_STEP | EVENT_PLACED, see, reward}; }

void write_reward(const Reward *reward, FILE *out) {
    fputs("unit,function,bytes,cycles,calls\n", out);
    CsvWriter csv = {.out = out};
    for_each(row, reward->rows) {
        csv_put_text(&csv, row->unit);
        csv_put_text(&csv, row->function);
        csv_put_number(&csv, (double)row->bytes);
        csv_put_number(&csv, row->cycles);
        csv_put_number(&csv, row->calls);
        csv_end_row(&csv);
    }
}
