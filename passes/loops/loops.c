// The shape and the counting of loops.
#include "passes/loops/loops.h"

#include "passes/control/facts.h"

// Sends the header's edges from inside the loop, or those from outside, through one new block.
static void funnel_edges(Function *fn, const Loop *loop, bool from_inside, uint32_t old_blocks) {
    Block *header = loop->header, *funnel = new_block(fn);
    Builder builder = builder_at_end(fn, funnel, header->last->position);
    build_jump(&builder, header);
    for_each_phi(phi, header) set_arg(phi, header->preds.count - 1, new_phi(fn, funnel, phi->type));
    for (uint32_t i = header->preds.count - 1; i-- > 0;) {
        Edge edge = header->preds.items[i];
        if (edge.block->id >= old_blocks || loop_contains(loop, edge.block) != from_inside) continue;
        uint32_t index = add_edge(fn, edge.block, funnel, pred_probability(header, i));
        for_each_phi(phi, header) set_arg(arg(phi, funnel->succs.items[0].index), index, arg(phi, i));
        remove_edge(fn, edge.block, edge.index);
    }
    if (funnel->preds.count == 1)
        for_each_phi(phi, funnel) replace_inst(phi, arg(phi, 0));
}

bool canonicalize_loops(Function *fn) {
    require_loops(fn);
    if (!fn->loops.count) return false;
    uint32_t old_blocks = fn->blocks.count;
    for_each_pointer(loop, fn->loops) {
        uint32_t latches = 0;
        const Block *outside = NULL;
        for_each(edge, loop->header->preds) {
            latches += loop_contains(loop, edge->block);
            if (!loop_contains(loop, edge->block)) outside = edge->block;
        }
        if (loop->header->preds.count - latches > 1 || outside->last->op != OP_JUMP)
            funnel_edges(fn, loop, false, old_blocks);
        if (latches > 1) funnel_edges(fn, loop, true, old_blocks);
    }
    require_frequencies(fn);
    return true;
}

bool find_induction(const Loop *loop, Inst *phi, Induction *induction) {
    if (phi->op != OP_PHI || phi->block != loop->header) return false;
    Inst *next = arg(phi, !entry_index(loop));
    if (next->op != OP_ADD && next->op != OP_OFFSET) return false;
    uint32_t side = next->op == OP_ADD && arg(next, 1) == phi;
    *induction = (Induction){phi, arg(phi, entry_index(loop)), arg(next, !side), next};
    return arg(next, side) == phi && is_invariant(loop, induction->step);
}

bool find_counter(const Loop *loop, Counter *counter) {
    const Block *latch = latch_of(loop);
    if (!tests_for_exit(loop, latch)) return false;
    uint32_t round = succ(latch, 1) == loop->header;
    Test test = test_on_edge(latch, round);
    if (test.right && is_invariant(loop, test.left)) test = (Test){swapped_compare(test.op), test.right, test.left};
    *counter = (Counter){.tested = test.left, .bound = test.right, .op = test.op, .round = round};
    Inst *tested = counter->tested;
    Inst *phi = tested->op == OP_ADD || tested->op == OP_OFFSET ? arg(tested, 0) : tested;
    return find_induction(loop, phi, &counter->variable) && (tested == phi || tested == counter->variable.next) &&
           counter->variable.step->op == OP_CONST && (!counter->bound || is_invariant(loop, counter->bound));
}

// Splits an address or an integer into a variable part, which may be null, and a constant.
static const Inst *split_constant(const Inst *value, int64_t *constant) {
    *constant = value && value->op == OP_CONST ? value->integer : 0;
    if (!value || value->op == OP_CONST) return NULL;
    if (value->op != OP_OFFSET || arg(value, 1)->op != OP_CONST || !fits_int32(arg(value, 1)->integer)) return value;
    *constant = arg(value, 1)->integer;
    return arg(value, 0);
}

static bool cannot_wrap(const Counter *counter) {
    const Inst *next = counter->variable.next;
    return next->op == OP_OFFSET || (next->flags & INST_NO_WRAP && !is_unsigned_compare(counter->op));
}

// Runs the counter. Two values with one variable part are in the order of their constants, unless they wrap.
uint32_t constant_trip_count(const Counter *counter, uint32_t limit) {
    int64_t value = 0, bound = 0, step = counter->variable.step->integer;
    const Inst *base = split_constant(counter->variable.start, &value);
    if (base != split_constant(counter->bound, &bound)) return 0;
    if (base && !is_equality(counter->op) && !cannot_wrap(counter)) return 0;
    Op op = base ? comparisons[counter->op].as_signed : counter->op;
    for (uint32_t trips = 1; trips <= limit; trips++) {
        int64_t next = sign_extend((uint64_t)value + (uint64_t)step, ir_bits(counter->tested->type));
        if (!compare_integers(op, counter->tested == counter->variable.phi ? value : next, bound)) return trips;
        value = next;
    }
    return 0;
}

// A variable that wraps round before it passes its bound runs longer than this count, never shorter. So the
// count is safe to rely on as a minimum, provided that the loop's own test has the last word.
bool is_countable(const Counter *counter) {
    int64_t step = counter->variable.step->integer;
    if (ir_is_narrow(counter->tested->type) || counter->op == OP_EQ || step == 0 || !fits_int32(step)) return false;
    return is_power_of_two((uint64_t)(step < 0 ? -step : step)) &&
           (counter->op == OP_NE || compare_integers(counter->op, 0, 1) == (step > 0));
}

bool counts_exactly(const Counter *counter) {
    int64_t step = counter->variable.step->integer;
    return is_countable(counter) &&
           (cannot_wrap(counter) || ((step == 1 || step == -1) && !compare_integers(counter->op, 0, 0)));
}

// There is an iteration for each value from `start` on that passes the test, and one more if the test sees `start`
// itself.
Inst *build_trip_count(Simplifier *before, const Counter *counter) {
    int64_t step = counter->variable.step->integer, log = floor_log2((uint64_t)(step < 0 ? -step : step));
    Inst *start = counter->variable.start, *bound = counter->bound ? counter->bound : constant_like(before, start, 0);
    // A variable that may wrap takes its first step here. With long steps it may be back at its start after a few.
    bool steps_first = !cannot_wrap(counter) && (counter->op != OP_NE || log);
    bool tests_start = counter->tested == counter->variable.phi || steps_first;
    if (tests_start && counter->tested != counter->variable.phi)
        start = simplified_immediate(before, OP_ADD, start, step);
    Inst *distance =
        step > 0 ? simplified_binary(before, OP_SUB, bound, start) : simplified_binary(before, OP_SUB, start, bound);
    bool is_strict = !compare_integers(counter->op, 0, 0) && counter->op != OP_NE;
    Inst *trips = simplified_immediate(before, OP_SHR, simplified_immediate(before, OP_ADD, distance, -is_strict), log);
    trips = simplified_immediate(before, OP_ADD, trips, (counter->op != OP_NE) + tests_start);
    if (counter->op == OP_NE) return trips;
    return build_select(&before->builder, simplified_binary(before, counter->op, start, bound), trips,
                        constant_like(before, start, 1));
}

Inst *value_after(Simplifier *simplifier, const Induction *induction, Inst *iterations) {
    Inst *count = simplified_resize(simplifier, induction->phi->type, iterations, false);
    return simplified_binary(simplifier, induction->next->op, induction->start,
                             simplified_binary(simplifier, OP_MUL, count, induction->step));
}

Inst *build_wide_trip_count(Simplifier *before, const Counter *counter) {
    Inst *trips = build_trip_count(before, counter);
    int64_t bias = !cannot_wrap(counter);
    trips = simplified_resize(before, IR_I64, simplified_immediate(before, OP_ADD, trips, -bias), false);
    return simplified_immediate(before, OP_ADD, trips, bias);
}

uint32_t uses_outside(const Block *body) {
    uint32_t outside = 0;
    for_each_inst(inst, body) {
        outside += inst->use_count;
        for_each_arg(value, inst) outside -= value->block == body;
    }
    return outside;
}

bool can_copy_loop(const Loop *loop) {
    for_each(block, loop->blocks)
        if (!can_be_copied(*block)) return false;
    return true;
}

bool find_stores(const Loop *loop, Stores *stores) {
    stores->count = 0;
    for_each_inst_in_loop(inst, loop) {
        if (inst == inst->block->last || !has_effect(inst)) continue;
        if (!is_plain(inst, OP_STORE) || stores->count == MOST_LOOP_STORES) return false;
        stores->items[stores->count++] = inst;
    }
    return true;
}

Block *copy_iteration(Cloner *cloner, const Loop *loop, Edge back, Block *from, uint32_t successor) {
    clone_blocks(cloner, loop->blocks);
    Block *latch = cloner->blocks[back.block->id];
    move_edge_to_twin(cloner->into, from, successor, cloner->blocks[loop->header->id]);
    move_edge_to_twin(cloner->into, latch, back.index, loop->header);
    for_each(block, loop->blocks) cloner->blocks[(*block)->id] = NULL;
    return latch;
}
