// Threading a state machine: where a case sets the next state to a constant, it goes straight on to that state's case.
//
//     for (; *p; p++)                                   word:   if (*p == ' ') { if (*++p) goto space; ... }
//         switch (state) {                     =>               else { if (*++p) goto word; ... }
//         case WORD: if (*p == ' ') state = SPACE; ...
//
// The blocks on the way from the cases round to the switch, here `p++` and the test, are copied for each state. The
// loop then has many ways in and is a loop no more, so this comes after the passes that hoist from it. Each block is
// closed as a region of its own, and so any copy of it may follow any copy of another.
//
// A flag is a small state too. `thread` deals with one that is tested where it is set; here, one that is tested a few
// blocks later gets its own copies of those, though not round a loop.
#include "passes/scalar/simplify.h"

#include "ir/clone.h"

enum { MOST_BLOCKS = 12, LARGEST_WAY = 40, LARGEST_GROWTH = 600, MOST_STATES = 256, LONGEST_WALK = 64 };
enum { MOST_BLOCKS_FOR_FLAG = 4, LARGEST_WAY_FOR_FLAG = 16 };
// In a call: the runs of a switch, and the tests of a flag that are saved for each instruction that is copied.
static const float LEAST_FREQUENCY = 2, LEAST_SAVING = 0.1F;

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
    Cloner *cloner;
    uint32_t *region_of;   // by block; a block is on the way of one machine at most
    Step way[MOST_BLOCKS]; // the switch's block first
    uint32_t count, cost;
    Vec(Entry) entries;
} Machine;

static Step *step_at(Machine *machine, const Block *block) {
    for (uint32_t i = 0; i < machine->count; i++)
        if (machine->way[i].block == block) return &machine->way[i];
    return NULL;
}

// What the branch or the switch tests is the state, or one step of arithmetic on it.
static Inst *state_tested_by(const Block *block) {
    Inst *tested = arg(block->last, 0);
    bool is_step = is_extension(tested) ||
                   ((is_int_compare(tested->op) || tested->op == OP_AND) && arg(tested, 1)->op == OP_CONST);
    return is_step ? arg(tested, 0) : tested;
}

// A state that is left as it was leads to the same case again.
static uint32_t outcome_on(const Machine *machine, Edge edge, const Inst *state) {
    const Block *head = machine->way[0].block;
    const Inst *tested = arg(head->last, 0);
    if (state->op == OP_CONST) {
        if (tested->op != OP_PHI)
            state = fold_operation(machine->fn, tested->op, tested->type, state,
                                   is_extension(tested) ? NULL : arg(tested, 1));
        return successor_for(head->last, state->integer);
    }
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
    bool is_flag = (machine->count ? machine->way[0].block : block)->last->op == OP_BR;
    if (state->op != OP_PHI || machine->count == (is_flag ? MOST_BLOCKS_FOR_FLAG : MOST_BLOCKS) ||
        machine->region_of[block->id] || (is_flag && is_cycle_entry(block)) || !can_be_copied(block))
        return false;
    uint32_t cost = block_cost(block) - (machine->count ? 0 : inst_cost(block->last));
    if (machine->cost + cost > (is_flag ? LARGEST_WAY_FOR_FLAG : LARGEST_WAY)) return false;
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
    clone_blocks(machine->cloner, (BlockVec){&step->block, 1, 1});
    Block *twin = step->twins[outcome] = machine->cloner->blocks[step->block->id];
    machine->cloner->blocks[step->block->id] = NULL;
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

static bool has_constant_operand(const Inst *phi) {
    for_each_arg(value, phi)
        if (value->op == OP_CONST) return true;
    return false;
}

static bool plan_machine(Machine *machine, Block *block) {
    Inst *state = state_tested_by(block);
    bool is_flag = block->last->op == OP_BR;
    if (block->succs.count > MOST_STATES || (is_flag && !has_constant_operand(state)) ||
        !add_step(machine, block, state))
        return false;
    require_frequencies(machine->fn);
    float decided = find_way(machine);
    if (is_flag) return 4 * decided >= block->frequency && decided >= LEAST_SAVING * (float)MAX(machine->cost, 1);
    return block->frequency >= LEAST_FREQUENCY && 2 * decided >= block->frequency &&
           machine->cost * block->succs.count <= LARGEST_GROWTH;
}

static void build_machine(Machine *machine) {
    for_each(entry, machine->entries)
        if (entry->outcome != SAME_AS_BEFORE)
            move_edge_to_twin(machine->fn, entry->from, entry->successor,
                              twin_for(machine, &machine->way[entry->step], entry->outcome));
}

// Switches go first, since they gain most.
bool thread_states(Function *fn, PassContext *context) {
    Arena *arena = &context->scratch;
    uint32_t *region_of = arena_array(arena, uint32_t, fn->blocks.count);
    Vec(Machine) machines = {0};
    Cloner cloner;
    for (uint32_t wants_flags = 0; wants_flags < 2; wants_flags++) {
        for_each_block(block, fn) {
            if (block->last->op != (wants_flags ? OP_BR : OP_SWITCH) || state_tested_by(block)->op != OP_PHI) continue;
            Machine machine = {.fn = fn, .arena = arena, .cloner = &cloner, .region_of = region_of};
            if (!plan_machine(&machine, block)) continue;
            for (uint32_t i = 0; i < machine.count; i++) region_of[machine.way[i].block->id] = machine.way[i].block->id;
            vec_push(arena, &machines, machine);
        }
    }
    if (!machines.count) return false;
    close_regions(fn, region_of, arena);
    cloner = new_cloner(fn, fn, arena);
    for_each(machine, machines) build_machine(machine);
    update_ssa(fn, arena);
    return context->wants_another_round = true;
}
