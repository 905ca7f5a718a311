// Relays, for size. A jump that reaches beyond 128 bytes takes five or six, and a nearer one two. So a long jump
// goes by way of a neighbour that leads to the same place:
//
//     jne fail        6 bytes                jne relay          2 bytes
//     ...                           =>       ...
//     jmp fail        5 bytes        relay:  jmp fail           5 bytes
//
// A jump leaves the flags alone, so a conditional one can relay those with its own condition. No relay goes through
// another, which bounds the cost at one more jump. Code only shrinks here, so what is within reach stays so.
#include "backend/emit/emit.h"

typedef struct Jump {
    MInst *inst;
    MBlock *block;            // that holds it
    int32_t start;            // from the start of the function
    bool is_relay;            // others go by way of it
    const struct Jump *relay; // the one that it goes by way of; or null
} Jump;

typedef Vec(Jump) JumpVec;

static JumpVec find_jumps(MFunction *mf) {
    JumpVec jumps = {0};
    for_each_pointer(block, mf->blocks) {
        uint32_t offset = block->offset;
        for_each(inst, block->insts) {
            if (inst->form == FORM_BLOCK) vec_push(mf->arena, &jumps, (Jump){inst, block, .start = (int32_t)offset});
            offset += inst->length;
        }
    }
    return jumps;
}

static bool is_within_reach(const Jump *jump, const Jump *relay) {
    int32_t shrinkage = relay > jump ? (int32_t)jump->inst->length : SHORT_JUMP_LENGTH;
    return fits_int8(relay->start - jump->start - shrinkage);
}

static bool can_relay(const Jump *relay, const Jump *jump) {
    const MInst *from = jump->inst, *via = relay->inst;
    bool is_free = jump != relay && !jump->is_relay && !jump->relay && !relay->relay;
    return is_free && from->length > SHORT_JUMP_LENGTH && from->target == via->target &&
           (via->op == M_JMP || (from->op == M_JCC && from->condition == via->condition));
}

// The jumps that could reach a relay are a run of the list, which has at most 128 of them.
static JumpVec neighbours_of(JumpVec jumps, Jump *relay) {
    Jump *first = relay, *end = relay + 1;
    while (first > jumps.items && is_within_reach(first - 1, relay)) first--;
    while (end < jumps.items + jumps.count && is_within_reach(end, relay)) end++;
    return (JumpVec){first, (uint32_t)(end - first), 0};
}

static uint32_t saving_of(JumpVec jumps, Jump *relay) {
    uint32_t bytes = 0;
    JumpVec near = neighbours_of(jumps, relay);
    for_each(jump, near) bytes += can_relay(relay, jump) ? jump->inst->length - SHORT_JUMP_LENGTH : 0;
    return bytes;
}

// From the top down, each long jump that is left takes the relay that saves most.
static bool choose_relays(JumpVec jumps) {
    bool found = false;
    for_each(jump, jumps) {
        if (jump->inst->length == SHORT_JUMP_LENGTH) continue;
        Jump *best = NULL;
        uint32_t most = 0;
        JumpVec near = neighbours_of(jumps, jump);
        for_each(relay, near) {
            bool serves = relay == jump ? !jump->relay : can_relay(relay, jump) && is_within_reach(jump, relay);
            uint32_t saving = serves ? saving_of(jumps, relay) : 0;
            if (saving && saving >= most) best = relay, most = saving;
        }
        if (!best) continue;
        near = neighbours_of(jumps, best);
        for_each(each, near)
            if (can_relay(best, each)) each->relay = best;
        found = best->is_relay = true;
    }
    return found;
}

// Cuts the last block of the list before one of its jumps, and returns the part that starts with that.
static MBlock *cut_before(MFunction *mf, MInst *jump) {
    MBlock *block = vec_last(mf->blocks);
    uint32_t kept = (uint32_t)(jump - block->insts.items), moved = block->insts.count - kept;
    if (!kept) return block;
    MBlock *rest = new_machine_block(mf, block->frequency, block->loop);
    rest->has_frame = jump->target->has_frame;
    rest->insts = (MInstVec){jump, moved, moved};
    block->insts.count = block->insts.capacity = kept;
    SWAP(block->succs, rest->succs);
    vec_push(mf->arena, &block->succs, (MEdge){rest, .probability = 1});
    return rest;
}

void relay_jumps(MFunction *mf) {
    encode_function(mf);
    if (mf->size <= INT8_MAX) return;
    JumpVec jumps = find_jumps(mf);
    if (!choose_relays(jumps)) return;
    MBlockVec blocks = mf->blocks;
    mf->blocks = (MBlockVec){0};
    Jump *next = jumps.items, *end = next + jumps.count;
    for_each_pointer(block, blocks) {
        block->id = mf->blocks.count;
        vec_push(mf->arena, &mf->blocks, block);
        for (; next < end && next->block == block; next++)
            if (next->is_relay) next->block = cut_before(mf, next->inst);
    }
    for_each(jump, jumps)
        if (jump->relay) jump->inst->target = jump->relay->block;
}
