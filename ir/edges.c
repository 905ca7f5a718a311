// Editing the control-flow graph. Each edge is stored at both ends, and each end knows its place in the
// other's list, so every edit takes constant time apart from the phis, even round a switch of 100,000 cases.
#include "ir/build.h"

static void append_phi_operand(Function *fn, Inst *phi) {
    if (phi->arg_count == phi->arg_capacity)
        phi->args = vec_grow(&fn->arena, phi->args, &phi->arg_capacity, phi->arg_count + 1, sizeof(Inst *));
    phi->args[phi->arg_count++] = NULL;
}

// Makes the successor edge, which has no other end at present, arrive at `to`.
static uint32_t attach(Function *fn, Block *from, uint32_t successor, Block *to) {
    Edge *edge = &from->succs.items[successor];
    edge->block = to;
    edge->index = to->preds.count;
    vec_push(&fn->arena, &to->preds, (Edge){.block = from, .index = successor});
    for_each_phi(phi, to) append_phi_operand(fn, phi);
    fn->valid_analyses = 0;
    return edge->index;
}

// Removes the far end of a successor edge. The last predecessor takes its place.
static void detach(Function *fn, const Block *from, uint32_t successor) {
    Block *to = succ(from, successor);
    uint32_t index = from->succs.items[successor].index;
    Edge moved = vec_pop(&to->preds);
    to->preds.items[index] = moved;
    moved.block->succs.items[moved.index].index = index;
    for_each_phi(phi, to) {
        if (phi->args[index]) arg(phi, index)->use_count--;
        phi->args[index] = phi->args[--phi->arg_count];
    }
    fn->valid_analyses = 0;
}

// Stores an edge as a successor of `from`, and tells its far end.
static void place_successor(Block *from, uint32_t successor, Edge edge) {
    from->succs.items[successor] = edge;
    edge.block->preds.items[edge.index] = (Edge){.block = from, .index = successor};
}

uint32_t add_edge(Function *fn, Block *from, Block *to, float probability) {
    vec_push(&fn->arena, &from->succs, (Edge){.probability = probability});
    return attach(fn, from, from->succs.count - 1, to);
}

void remove_edge(Function *fn, Block *from, uint32_t successor) {
    detach(fn, from, successor);
    Edge moved = vec_pop(&from->succs);
    if (successor < from->succs.count) place_successor(from, successor, moved);
}

uint32_t redirect_edge(Function *fn, Block *from, uint32_t successor, Block *to) {
    detach(fn, from, successor);
    return attach(fn, from, successor, to);
}

void move_edge_to_twin(Function *fn, Block *from, uint32_t successor, Block *twin) {
    Edge old = from->succs.items[successor];
    uint32_t index = add_edge(fn, from, twin, old.probability);
    const Inst *original = old.block->first;
    for_each_phi(phi, twin) {
        set_arg(phi, index, arg(original, old.index));
        original = original->next;
    }
    remove_edge(fn, from, successor);
}

// The edge is there already, so this is not build_jump.
static void append_jump(Function *fn, Block *block, Position position) {
    build_inst(&(Builder){fn, block, NULL, position}, OP_JUMP, IR_VOID, 0, NULL);
}

Block *split_edge(Function *fn, Block *from, uint32_t successor) {
    Edge edge = from->succs.items[successor];
    Block *middle = new_block(fn);
    middle->frequency = from->frequency * edge.probability;
    edge.probability = 1;
    vec_push(&fn->arena, &middle->succs, edge);
    place_successor(middle, 0, edge);
    attach(fn, from, successor, middle);
    append_jump(fn, middle, from->last->position);
    return middle;
}

// Gives all outgoing edges of `from` to `to`, which has none.
static void move_successors(Function *fn, Block *from, Block *to) {
    SWAP(from->succs, to->succs);
    for_each(edge, to->succs) edge->block->preds.items[edge->index].block = to;
    fn->valid_analyses = 0;
}

Block *split_block(Function *fn, Inst *first_moved) {
    Block *head = first_moved->block, *tail = new_block(fn);
    tail->frequency = head->frequency;
    tail->first = first_moved;
    tail->last = head->last;
    head->last = first_moved->prev;
    *(head->last ? &head->last->next : &head->first) = NULL;
    first_moved->prev = NULL;
    for_each_inst(inst, tail) inst->block = tail;
    move_successors(fn, head, tail);
    return tail;
}

void swap_successors(Block *block) {
    Edge first = block->succs.items[0], second = block->succs.items[1];
    place_successor(block, 0, second);
    place_successor(block, 1, first);
    BranchSource *source = &block->last->source;
    source->expected = (int8_t)-source->expected;
    source->is_negated = !source->is_negated;
}

void keep_only_successor(Function *fn, Block *block, uint32_t successor) {
    while (block->succs.count > successor + 1) remove_edge(fn, block, block->succs.count - 1);
    while (block->succs.count > 1) remove_edge(fn, block, block->succs.count - 2);
    block->succs.items[0].probability = 1;
    Position position = block->last->position;
    remove_inst(block->last);
    append_jump(fn, block, position);
}

void remove_terminator(Function *fn, Block *block) {
    while (block->succs.count) remove_edge(fn, block, block->succs.count - 1);
    remove_inst(block->last);
}

bool absorb_successor(Function *fn, Block *block) {
    Block *next = block->last->op == OP_JUMP ? succ(block, 0) : NULL;
    if (!next || next->preds.count != 1 || next == block) return false;
    for_each_phi(phi, next) replace_inst(phi, arg(phi, 0) == phi ? undefined_value(fn, phi->type) : arg(phi, 0));
    remove_terminator(fn, block);
    for_each_inst(inst, next) move_inst(inst, block, NULL);
    move_successors(fn, next, block);
    return true;
}

bool only_returns(const Block *block) {
    const Inst *ret = block->last;
    return ret->op == OP_RET && ret->arg_count <= 1 && (!ret->prev || ret->prev->op == OP_PHI);
}

Inst *returned_along(const Block *from, uint32_t successor) {
    Edge edge = from->succs.items[successor];
    Inst *result = edge.block->last->arg_count ? arg(edge.block->last, 0) : NULL;
    return result && result->block == edge.block ? arg(result, edge.index) : result;
}
