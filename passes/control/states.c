// Threading a state machine: where a case sets the next state to a constant, it goes straight on to that state's case.
//
//     for (; *p; p++)                                   word:   if (*p == ' ') { if (*++p) goto space; ... }
//         switch (state) {                     =>               else { if (*++p) goto word; ... }
//         case WORD: if (*p == ' ') state = SPACE; ...
//
// The blocks on the way from the cases round to the switch, here `p++` and the test, are copied for each state. The
// loop then has many ways in and is a loop no more, so this comes after the passes that hoist from it. Each block is
// closed as a region of its own, and so any copy of it may follow any copy of another.
#include "passes/scalar/simplify.h"

#include "ir/clone.h"

enum { MOST_BLOCKS = 12, LARGEST_WAY = 40, LARGEST_GROWTH = 600, MOST_STATES = 256, LONGEST_WALK = 64 };
static const float LEAST_FREQUENCY = 2;

// What an edge into the way says of the switch, if not the successor that it will take.
enum { UNKNOWN = NO_SUCCESSOR, SAME_AS_BEFORE = NO_SUCCESSOR - 1 };

typedef struct {
    Block *block;
    Inst *state;   // the phi that holds, in this block, what the switch will see
    Block **twins; // by the switch's successor
} Step;

typedef struct {
    Block *from;
    uint32_t successor, step, outcome;
} Entry;

typedef struct {
    Function *fn;
    Arena *arena;
    Cloner cloner;
    Step way[MOST_BLOCKS]; // the switch's block first
    uint32_t count, cost;
    Vec(Entry) entries;
} Machine;

static Step *step_at(Machine *machine, const Block *block) {
    for (uint32_t i = 0; i < machine->count; i++)
        if (machine->way[i].block == block) return &machine->way[i];
    return NULL;
}

// A state that is left as it was leads to the same case again.
static uint32_t outcome_on(const Machine *machine, Edge edge, const Inst *state) {
    const Block *head = machine->way[0].block;
    const Inst *tested = arg(head->last, 0);
    if (state->op == OP_CONST)
        return successor_for(head->last, tested->op == OP_ZEXT ? (int64_t)unsigned_value(state) : state->integer);
    if (state != machine->way[0].state) return UNKNOWN;
    if (edge.block == head) return edge.index;
    const Block *block = edge.block;
    for (uint32_t steps = 0; block && steps < LONGEST_WALK; steps++, block = block->idom)
        if (block->preds.count == 1 && pred(block, 0) == head) return block->preds.items[0].index;
    return UNKNOWN;
}

// Says whether the block is now on the way, with this state.
static bool add_step(Machine *machine, Block *block, Inst *state) {
    const Step *known = step_at(machine, block);
    if (known) return known != machine->way && known->state == state;
    if (state->op != OP_PHI || machine->count == MOST_BLOCKS || !can_be_copied(block)) return false;
    uint32_t cost = block_cost(block) - (machine->count ? 0 : inst_cost(block->last));
    if (machine->cost + cost > LARGEST_WAY) return false;
    machine->cost += cost;
    machine->way[machine->count++] = (Step){block, state, NULL};
    return true;
}

// Walks back from the switch. Returns how often in a call an edge decides it.
static float find_way(Machine *machine) {
    float decided = 0;
    for (uint32_t step = 0; step < machine->count; step++) {
        const Block *block = machine->way[step].block;
        for (uint32_t i = 0; i < block->preds.count; i++) {
            Edge edge = block->preds.items[i];
            Inst *state = machine->way[step].state;
            if (state->block == block) state = arg(state, i);
            uint32_t outcome = outcome_on(machine, edge, state);
            if (outcome != UNKNOWN)
                decided += edge.block->frequency * pred_probability(block, i);
            else if (add_step(machine, edge.block, state))
                outcome = SAME_AS_BEFORE;
            if (outcome != UNKNOWN)
                vec_push(machine->arena, &machine->entries, (Entry){edge.block, edge.index, step, outcome});
        }
    }
    return decided;
}

// The copy of a block of the way from which the switch is sure to take this successor.
static Block *twin_for(Machine *machine, Step *step, uint32_t outcome) {
    uint32_t states = machine->way[0].block->succs.count;
    if (!step->twins) step->twins = arena_array(machine->arena, Block *, states);
    if (step->twins[outcome]) return step->twins[outcome];
    clone_blocks(&machine->cloner, (BlockVec){&step->block, 1, 1});
    Block *twin = step->twins[outcome] = machine->cloner.blocks[step->block->id];
    machine->cloner.blocks[step->block->id] = NULL;
    twin->counted_frequency /= (float)states;
    bool is_switch = step == machine->way;
    for (uint32_t i = 0; i < twin->succs.count; i++)
        if (succ(twin, i) == twin) move_edge_to_twin(machine->fn, twin, i, step->block);
    if (is_switch) keep_only_successor(machine->fn, twin, outcome);
    for_each(entry, machine->entries) {
        if (entry->from != step->block || (is_switch && entry->successor != outcome)) continue;
        Block *next =
            twin_for(machine, &machine->way[entry->step], entry->outcome == SAME_AS_BEFORE ? outcome : entry->outcome);
        move_edge_to_twin(machine->fn, twin, is_switch ? 0 : entry->successor, next);
    }
    return twin;
}

static void build_machine(Machine *machine) {
    Function *fn = machine->fn;
    uint32_t *region_of = arena_array(machine->arena, uint32_t, fn->blocks.count);
    for (uint32_t i = 0; i < machine->count; i++) region_of[machine->way[i].block->id] = i + 1;
    close_regions(fn, region_of, machine->arena);
    machine->cloner = new_cloner(fn, fn, machine->arena);
    for_each(entry, machine->entries)
        if (entry->outcome != SAME_AS_BEFORE)
            move_edge_to_twin(fn, entry->from, entry->successor,
                              twin_for(machine, &machine->way[entry->step], entry->outcome));
    update_ssa(fn, machine->arena);
}

static bool thread_switch(Function *fn, Block *block, Arena *arena) {
    Machine machine = {.fn = fn, .arena = arena};
    Inst *tested = arg(block->last, 0), *state = is_extension(tested) ? arg(tested, 0) : tested;
    if (block->succs.count > MOST_STATES || !add_step(&machine, block, state)) return false;
    require_frequencies(fn);
    if (block->frequency < LEAST_FREQUENCY || 2 * find_way(&machine) < block->frequency ||
        machine.cost * block->succs.count > LARGEST_GROWTH)
        return false;
    build_machine(&machine);
    return true;
}

// One machine in each round, since it spoils the analyses.
bool thread_states(Function *fn, PassContext *context) {
    for_each_block(block, fn)
        if (block->last->op == OP_SWITCH && thread_switch(fn, block, &context->scratch))
            return context->wants_another_round = true;
    return false;
}
