// When results are ready. An out-of-order processor issues instructions at a steady pace and finishes them later, so a
// slow instruction costs nothing by itself. It costs in two cases (Eyerman and others, "A mechanistic performance model
// for superscalar out-of-order processors", 2009):
//
//  - A stall. The work falls so far behind that the window is full. So it is in a loop whose longest carried chain, or
//    whose busiest unit, takes longer than issuing the body does.
//  - A wait. A mispredicted jump is found out only when its operands are ready.
//
// For each register, unit and well-used place in memory, the state is how many cycles it is behind the issuing:
//
//     loop:  mulsd xmm0, xmm1       each trip takes 1 cycle to issue, and adds 4 to xmm0. So xmm0 falls behind by 3 on
//            dec ecx                each trip, until the window is full. From then on each trip stalls for 3.
//            jnz loop
//
// The state goes along the edges, and where they meet it is averaged by how often each is followed. A miss gives the
// work time to catch up. The blocks are swept until nothing changes.
#include "backend/cost/timeline.h"

#include <math.h>

// In cycles. The pace of issuing and the length of a miss are the nominal weights of their terms.
static const float WINDOW = 32, LOAD_TIME = 5, FORWARDING_TIME = 3, SETTLED = 0.05F;
static const float LOAD_PORTS = 2.5F, STORE_PORTS = 1.5F;
// A block with less than this share of the function's runs is looked at only once.
static const double NEGLIGIBLE = 1e-4;
enum { MOST_SWEEPS = 100 };

// What can be behind: a register by its number, and these.
enum {
    FLAGS = FIRST_VIRTUAL,
    LOAD_UNIT,
    STORE_UNIT,
    FIRST_UNIT,
    FIRST_CELL = FIRST_UNIT + UNIT_COUNT,
    RESOURCE_COUNT = 64,
    MOST_CELLS = RESOURCE_COUNT - FIRST_CELL,
};

typedef struct {
    float behind[RESOURCE_COUNT];
} State;

typedef struct {
    const MBlock *block;
    uint32_t successor;
} Arrival;

typedef struct {
    Vec(Arrival) arrivals; // by the edges that are followed at all
    uint8_t *cells;        // for each instruction, the cell that it accesses; or 0
    State start, end;
    float stall, backlog; // in one run
    float wait;           // of the jump at its end, should that be missed
    bool is_visited, is_stale;
} BlockTimes;

// A place in memory through which a value may go round a loop.
typedef struct {
    Address address;
    uint32_t number; // in the order of their first uses
    double reads, writes;
} Cell;

typedef struct {
    const MFunction *mf;
    const BlockFlow *flow;
    BlockTimes *blocks;
    Vec(Cell) cells;
    uint32_t cells_by_base[FIRST_VIRTUAL]; // a bit for each cell whose address depends on the register
    Arena arena;
} Timeline;

static inline float later(float a, float b) { return a > b ? a : b; }

// ---- Cells

static uint64_t key_of_address(const Address *address) {
    uint64_t place =
        pair_key((uint32_t)address->displacement, address->base << 16 | address->index << 8 | address->scale);
    return hash_mix(place, address->kind == AT_SYMBOL ? address->symbol->name->id + 1 : 0) >> 1;
}

static int most_used_first(const void *a, const void *b) {
    const Cell *x = a, *y = b;
    int order = THREE_WAY(MIN(y->reads, y->writes), MIN(x->reads, x->writes));
    return order ? order : THREE_WAY(x->number, y->number);
}

// Addresses that are written alike count as one place, until a register of theirs changes.
static void choose_cells(Timeline *timeline) {
    Map seen = {0}, chosen = {0};
    for_each_pointer(block, timeline->mf->blocks) {
        double runs = timeline->flow[block->id].runs;
        for_each(inst, block->insts) {
            if (runs <= 0 || !(reads_memory(inst) || writes_memory(inst))) continue;
            uint64_t *index = map_place(&timeline->arena, &seen, key_of_address(&inst->address));
            if (!*index) vec_push(&timeline->arena, &timeline->cells, (Cell){inst->address, .number = seen.count});
            if (!*index) *index = timeline->cells.count;
            timeline->cells.items[*index - 1].reads += runs * reads_memory(inst);
            timeline->cells.items[*index - 1].writes += runs * writes_memory(inst);
        }
    }
    vec_sort(timeline->cells, most_used_first);
    for (uint32_t i = 0; i < MIN(timeline->cells.count, MOST_CELLS); i++) {
        const Address *address = &timeline->cells.items[i].address;
        map_put(&timeline->arena, &chosen, key_of_address(address), FIRST_CELL + i);
        timeline->cells_by_base[address->base] |= 1U << i;
        timeline->cells_by_base[address->index] |= 1U << i;
    }
    for_each_pointer(block, timeline->mf->blocks) {
        uint8_t *cells = timeline->blocks[block->id].cells = arena_array(&timeline->arena, uint8_t, block->insts.count);
        for (uint32_t i = 0; i < block->insts.count && timeline->flow[block->id].runs > 0; i++)
            if (has_memory_operand(&block->insts.items[i]))
                cells[i] = (uint8_t)map_get(&chosen, key_of_address(&block->insts.items[i].address));
    }
}

// ---- One block. Here times count from its start.

// Takes a unit for so many cycles, and returns when it was free.
static float occupy(State *ready, uint32_t unit, float now, float cycles) {
    float free = later(ready->behind[unit], now);
    ready->behind[unit] = free + cycles;
    return free;
}

// Renaming does a move between registers, and sees that `xor a, a` needs nothing.
static bool is_renamed(const MInst *inst) {
    if (inst->form != FORM_RR) return false;
    return mop_has(inst->op, MOVES) || ((inst->op == M_XOR || inst->op == M_XORPS) && inst->left == inst->right);
}

// When the operand in memory has arrived; or, if it is not read, its address.
static float memory_time(State *ready, const MInst *inst, uint32_t cell, float now) {
    float address = later(now, later(ready->behind[inst->address.base], ready->behind[inst->address.index]));
    if (stores(inst)) address = later(address, occupy(ready, STORE_UNIT, now, 1 / STORE_PORTS));
    if (!loads(inst)) return address;
    address = later(address, occupy(ready, LOAD_UNIT, now, 1 / LOAD_PORTS));
    return later(address + LOAD_TIME, ready->behind[cell] + FORWARDING_TIME);
}

// When it has all that it reads.
static float start_time(State *ready, const MInst *inst, uint32_t cell, float now) {
    if (is_renamed(inst)) return inst->left ? now : later(now, ready->behind[inst->right]);
    float start = memory_time(ready, inst, cell, now);
    const Reg operands[] = {inst->left, inst->right, inst->third, mop_has(inst->op, READS_FLAGS) ? FLAGS : NO_REG};
    for (size_t i = 0; i < COUNT_OF(operands); i++) start = later(start, ready->behind[operands[i]]);
    for_each_bit(reg, x86_info[inst->op].fixed_reads) start = later(start, ready->behind[reg]);
    return start;
}

// Whether it only carries a value to or from memory, which takes no other unit.
static bool is_transfer(const MInst *inst) {
    return (loads(inst) || stores(inst)) && x86_info[inst->op].latency <= 1 &&
           (x86_info[inst->op].role == WRITES || inst->op == M_PUSH);
}

// Returns when it starts. A divider takes a new operation when the last is half done.
static float execute(const Timeline *timeline, State *ready, const MInst *inst, uint32_t cell, float now) {
    const X86Info *info = &x86_info[inst->op];
    float start = start_time(ready, inst, cell, now), finish = start;
    if (!is_renamed(inst) && !is_transfer(inst) && info->unit != UNIT_BRANCH) {
        float busy = info->unit == UNIT_DIV || info->unit == UNIT_FDIV ? (float)info->latency / 2 : 1;
        start = later(start, occupy(ready, FIRST_UNIT + info->unit, now, busy / (float)unit_ports[info->unit]));
        finish = start + (float)info->latency;
    }
    for_each_bit(reg, (info->fixed_writes | set_of(inst->dst)) & ~REG_BIT(RSP)) {
        ready->behind[reg] = finish;
        for_each_bit(stale, timeline->cells_by_base[reg]) ready->behind[FIRST_CELL + stale] = 0;
    }
    if (mop_has(inst->op, SETS_FLAGS)) ready->behind[FLAGS] = finish;
    if (cell && writes_memory(inst)) ready->behind[cell] = finish;
    return start;
}

// The callee is not seen, and is taken to last until all is done.
static float finish_all(State *ready, float now) {
    float last = now;
    for (uint32_t i = 0; i < RESOURCE_COUNT; i++) last = later(last, ready->behind[i]);
    *ready = (State){{0}};
    return last - now;
}

static void run_block(const Timeline *timeline, const MBlock *block, BlockTimes *times) {
    State ready = times->start;
    float now = 0, decided = 0;
    times->stall = times->backlog = 0;
    for (uint32_t i = 0; i < block->insts.count; i++) {
        const MInst *inst = &block->insts.items[i];
        if (mop_has(inst->op, PSEUDO) || inst->op == M_JMP) continue;
        now += (float)(slots_of(inst) * nominal_weights.of[TERM_slots]);
        if (mop_has(inst->op, CALLS)) {
            times->backlog += finish_all(&ready, now);
            continue;
        }
        decided = execute(timeline, &ready, inst, times->cells[i], now);
        float stall = later(decided - now - WINDOW, 0);
        times->stall += stall;
        now += stall;
    }
    times->wait = later(decided - now, 0);
    for (uint32_t i = 0; i < RESOURCE_COUNT; i++) times->end.behind[i] = later(ready.behind[i] - now, 0);
}

// ---- The function

static void add_arrival(const Timeline *timeline, Arrival arrival, float share, State *state) {
    const BlockTimes *from = &timeline->blocks[arrival.block->id];
    const EdgeFlow *edge = &timeline->flow[arrival.block->id].edges[arrival.successor];
    float missed = (float)(edge->misses / edge->runs);
    float usual = (float)nominal_weights.of[TERM_taken] * (float)is_taken(arrival.block, arrival.successor);
    float after_miss = from->wait + (float)nominal_weights.of[TERM_misses];
    for (uint32_t i = 0; i < RESOURCE_COUNT; i++) {
        float behind = from->end.behind[i];
        state->behind[i] += share * ((1 - missed) * later(behind - usual, 0) + missed * later(behind - after_miss, 0));
    }
}

// Says whether the state at the block's start has changed.
static bool gather_start(const Timeline *timeline, const MBlock *block) {
    BlockTimes *times = &timeline->blocks[block->id];
    double total = 0;
    for_each(arrival, times->arrivals) total += timeline->flow[arrival->block->id].edges[arrival->successor].runs;
    State start = {{0}};
    for_each(arrival, times->arrivals) {
        double runs = timeline->flow[arrival->block->id].edges[arrival->successor].runs;
        add_arrival(timeline, *arrival, (float)(runs / MAX(total, timeline->flow[block->id].runs)), &start);
    }
    bool has_changed = !times->is_visited;
    for (uint32_t i = 0; i < RESOURCE_COUNT; i++)
        has_changed |= fabsf(start.behind[i] - times->start.behind[i]) > SETTLED;
    if (has_changed) times->start = start;
    return has_changed;
}

// Says whether anything has changed.
static bool sweep(const Timeline *timeline, double least_runs) {
    bool has_changed = false;
    for_each_pointer(block, timeline->mf->blocks) {
        BlockTimes *times = &timeline->blocks[block->id];
        if (!times->is_stale) continue;
        times->is_stale = false;
        if (!gather_start(timeline, block)) continue;
        run_block(timeline, block, times);
        has_changed = times->is_visited = true;
        for_each(edge, block->succs)
            timeline->blocks[edge->block->id].is_stale |= timeline->flow[edge->block->id].runs > least_runs;
    }
    return has_changed;
}

void add_delays(const MFunction *mf, const BlockFlow *flow, CostTerms *terms) {
    Timeline timeline = {.mf = mf, .flow = flow};
    timeline.blocks = arena_array(&timeline.arena, BlockTimes, mf->blocks.count);
    double all_runs = 0;
    for_each_pointer(block, mf->blocks) {
        all_runs += flow[block->id].runs;
        timeline.blocks[block->id].is_stale = flow[block->id].runs > 0;
        for (uint32_t i = 0; i < block->succs.count; i++)
            if (flow[block->id].edges[i].runs > 0)
                vec_push(&timeline.arena, &timeline.blocks[block->succs.items[i].block->id].arrivals,
                         (Arrival){block, i});
    }
    choose_cells(&timeline);
    for (uint32_t sweeps = 0; sweeps < MOST_SWEEPS && sweep(&timeline, NEGLIGIBLE * all_runs);) sweeps++;
    for_each_pointer(block, mf->blocks) {
        const BlockTimes *times = &timeline.blocks[block->id];
        terms->of[TERM_stalls] += flow[block->id].runs * times->stall;
        terms->of[TERM_backlog] += flow[block->id].runs * times->backlog;
        for (uint32_t i = 0; i < block->succs.count; i++)
            terms->of[TERM_waits] += flow[block->id].edges[i].misses * times->wait;
    }
    arena_release(&timeline.arena);
}
