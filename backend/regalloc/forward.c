// Copies and reloads of a value that is already there. Allocation thinks of each web alone, and leaves such pairs:
//
//     rbx = rdi;  rdi = rbx            slot = rax;  rcx = slot       =>   the second is dropped, or reads rax
//
// Each register remembers where its value came from. That knowledge flows on into a block with one predecessor.
#include "backend/regalloc/regalloc.h"

typedef struct {
    uint32_t value[REGISTER_LIMIT]; // by register: a number that those with equal contents share
    Reg slot[REGISTER_LIMIT];       // a spilled web whose slot has the same contents, or none
    uint8_t size[REGISTER_LIMIT];   // the bytes for which those two hold
    RegSet known;
} Contents;

typedef struct {
    const MFunction *mf;
    Contents now;
    uint32_t values;
} Forwarder;

static void know(Forwarder *forwarder, Reg reg, unsigned size) {
    Contents *now = &forwarder->now;
    if (now->known & REG_BIT(reg) && now->size[reg] >= size) return;
    now->known |= REG_BIT(reg);
    now->value[reg] = ++forwarder->values;
    now->slot[reg] = NO_REG;
    now->size[reg] = (uint8_t)size;
}

static Reg holder_of(const Contents *now, Reg slot, Reg preferred, unsigned size) {
    Reg found = NO_REG;
    for_each_bit(reg, now->known)
        if (now->slot[reg] == slot && now->size[reg] >= size && (!found || reg == preferred)) found = reg;
    return found;
}

static void forget_slot(Contents *now, Reg slot) {
    for_each_bit(reg, now->known)
        if (now->slot[reg] == slot) now->slot[reg] = NO_REG;
}

// Returns whether the copy is needed.
static bool follow_copy(Forwarder *forwarder, MInst *copy) {
    Contents *now = &forwarder->now;
    Reg to = copy->dst, holder = is_virtual(copy->right) ? holder_of(now, copy->right, to, copy->size) : NO_REG;
    Reg from = copy->right = holder ? holder : copy->right;
    if (to == from) return false;
    if (is_virtual(to)) {
        if (holder_of(now, to, from, copy->size) == from) return false;
        forget_slot(now, to);
        if (!set_of(from)) return true;
        know(forwarder, from, copy->size);
        if (copy->size == forwarder->mf->registers.items[to].size) now->slot[from] = to;
    } else if (set_of(to) && set_of(from)) {
        know(forwarder, from, copy->size);
        if (now->known & REG_BIT(to) && now->value[to] == now->value[from] && now->size[to] >= copy->size) return false;
        now->known |= REG_BIT(to);
        now->value[to] = now->value[from];
        now->slot[to] = now->slot[from];
        now->size[to] = copy->size;
    } else if (set_of(to)) {
        now->known &= ~REG_BIT(to);
        know(forwarder, to, copy->size);
        now->slot[to] = is_virtual(from) ? from : NO_REG;
    }
    return true;
}

static void follow(Forwarder *forwarder, MInst *inst) {
    Contents *now = &forwarder->now;
    if (inst->op == M_COPY) {
        if (!follow_copy(forwarder, inst)) *inst = (MInst){.op = M_NOP, .position = inst->position};
        return;
    }
    Reg holder = is_virtual(inst->right)
                     ? holder_of(now, inst->right, NO_REG, forwarder->mf->registers.items[inst->right].size)
                     : NO_REG;
    if (holder && (holder != inst->dst || !is_tied(inst))) inst->right = holder;
    if (is_virtual(inst->dst)) forget_slot(now, inst->dst);
    now->known &= ~physical_writes(inst);
    if (inst->op == M_CALL && inst->returns_twice) now->known = 0; // by its second return, any slot may have changed
}

void forward_copies(MFunction *mf) {
    link_blocks(mf);
    Forwarder forwarder = {.mf = mf};
    Contents **at_end = arena_array(mf->arena, Contents *, mf->blocks.count);
    for_each_pointer(block, mf->blocks) {
        const Contents *before = block->preds.count == 1 ? at_end[block->preds.items[0]->id] : NULL;
        if (before) forwarder.now = *before;
        forwarder.now.known = before ? before->known : 0;
        for_each(inst, block->insts) follow(&forwarder, inst);
        if (forwarder.now.known && block->succs.count)
            at_end[block->id] = arena_copy(mf->arena, &forwarder.now, sizeof(Contents));
    }
}
