// Tidying after register allocation, when it is known which moves were needed and which registers are dead.
//
//     mov eax, 0                   =>     xor eax, eax          if the flags are dead
//     cmp eax, 0                   =>     test eax, eax
//     sub eax, ecx;  cmp eax, 0    =>     sub eax, ecx          which has set the flags already
//
// Each block is walked backwards, with the instruction that reads the flags. The stage also runs known_values.c and
// moves.c.
#include "backend/mir.h"

// ---- Flags and shorter forms

// Whether the flags already say if the register is zero or negative, because the instruction that wrote it set them.
static bool flags_describe(const MBlock *block, uint32_t index, Reg reg, unsigned size) {
    while (index-- > 0) {
        const MInst *inst = &block->insts.items[index];
        if (!mop_has(inst->op, SETS_FLAGS) && !(physical_writes(inst) & REG_BIT(reg))) continue;
        return mop_has(inst->op, TESTS_RESULT) && inst->dst == reg && inst->size == size;
    }
    return false;
}

// `user` is the one instruction that reads the flags.
static void improve_zero_test(MBlock *block, uint32_t index, MInst *user) {
    MInst *compare = &block->insts.items[index];
    Condition condition = user ? user->condition : CC_O;
    bool needs_only_result = condition == CC_E || condition == CC_NE || condition == CC_L || condition == CC_GE;
    if (needs_only_result && flags_describe(block, index, compare->left, compare->size)) {
        if (condition == CC_L || condition == CC_GE) user->condition = condition == CC_L ? CC_S : CC_NS;
        compare->op = M_BARRIER; // stands for "the flags come from further up" until it is swept away
        return;
    }
    compare->op = M_TEST;
    compare->form = FORM_RR;
    compare->right = compare->left;
}

// After `a += b`, the carry flag already says whether a is below b.
static bool repeats_carry(const MInst *compare, const MInst *user) {
    const MInst *add = compare - 1;
    bool asks_carry = user && (user->condition == CC_B || user->condition == CC_AE);
    return asks_carry && compare->form == FORM_RR && add->op == M_ADD && add->form == FORM_RR &&
           add->size == compare->size && add->dst == compare->left && add->right == compare->right &&
           add->dst != add->right;
}

// `cmp; setcc a; movzx a` becomes `xor a; cmp; setcc a`, which is shorter and waits for no earlier value of a.
static void zero_before_compare(MInst *extension) {
    MInst *set = extension - 1, *compare = extension - 2;
    Reg reg = extension->dst;
    if (set->op != M_SET || set->dst != reg || extension->right != reg || !mop_has(compare->op, COMPARES) ||
        physical_reads(compare) & REG_BIT(reg))
        return;
    *extension = *set;
    *set = *compare;
    *compare = make_rr(M_XOR, 4, reg, reg);
}

static void shorten(MInst *inst, bool for_size) {
    bool has_immediate = inst->form == FORM_RI || inst->form == FORM_MI;
    Position position = inst->position;
    if (inst->op == M_MOV && inst->form == FORM_RI && inst->immediate == 0) {
        *inst = make_rr(M_XOR, 4, inst->dst, inst->dst);
        inst->position = position;
    } else if (for_size && inst->op == M_MOV && inst->form == FORM_RI && inst->immediate == -1) {
        inst->op = M_OR;
        inst->left = inst->dst;
    } else if (inst->op == M_ADD && has_immediate && inst->immediate == 128) {
        inst->op = M_SUB;
        inst->immediate = -128;
    } else if (inst->op == M_ADD && has_immediate && (inst->immediate == 1 || inst->immediate == -1) &&
               (for_size || inst->form == FORM_RI)) {
        inst->op = inst->immediate == 1 ? M_INC : M_DEC;
        inst->form = inst->form == FORM_RI ? FORM_R : FORM_M;
    }
}

// As a base, rbp and r13 need a displacement, which costs a byte, and in a lea a cycle.
static void shorten_address(Address *address) {
    bool needs_zero = (address->base == RBP || address->base == R13) && !address->displacement;
    if (needs_zero && address->index && address->scale == 1) SWAP(address->base, address->index);
}

static void improve_block(const MFunction *mf, MBlock *block) {
    MInst *insts = block->insts.items, *flag_user = NULL;
    bool flags_are_live = false;
    for (uint32_t i = block->insts.count; i-- > 0;) {
        MInst *inst = &insts[i];
        shorten_address(&inst->address);
        if (inst->op == M_MOVZX8 && i >= 2 && !flags_are_live) zero_before_compare(inst);
        if (inst->op == M_CMP && i && repeats_carry(inst, flag_user)) inst->op = M_BARRIER;
        if (inst->op == M_CMP && inst->form == FORM_RI && inst->immediate == 0) improve_zero_test(block, i, flag_user);
        if (!flags_are_live || (inst->op == M_ADD && inst->immediate != 128)) shorten(inst, mf->options->for_size);
        if (mop_has(inst->op, SETS_FLAGS)) flags_are_live = false;
        if (mop_has(inst->op, READS_FLAGS)) {
            flag_user = flags_are_live ? NULL : inst;
            flags_are_live = true;
        }
    }
    uint32_t kept = 0;
    for_each(inst, block->insts)
        if (!mop_has(inst->op, PSEUDO) || inst == terminator(block)) insts[kept++] = *inst;
    block->insts.count = kept;
}

// The instruction whose result is in the flags at this point, if its operands have not changed since; else null.
static const MInst *comparison_in_flags(const MBlock *block, uint32_t index) {
    enum { FURTHEST = 8 };
    RegSet written = 0;
    bool may_have_stored = false;
    for (uint32_t steps = 0; steps < FURTHEST; steps++) {
        if (!index && block->preds.count != 1) break;
        if (!index) index = (block = block->preds.items[0])->insts.count;
        const MInst *inst = &block->insts.items[--index];
        if (mop_has(inst->op, SETS_FLAGS))
            return physical_reads(inst) & written || (may_have_stored && has_memory_operand(inst)) ? NULL : inst;
        if (writes_memory(inst) || (mop_has(inst->op, ORDERED) && inst->form != FORM_BLOCK)) may_have_stored = true;
        written |= physical_writes(inst);
    }
    return NULL;
}

void drop_repeated_compares(MFunction *mf) {
    for_each_pointer(block, mf->blocks) {
        uint32_t kept = 0;
        for_each(inst, block->insts) {
            bool compares = (inst->op == M_CMP || inst->op == M_TEST) && !inst->address.is_volatile;
            const MInst *earlier = compares ? comparison_in_flags(block, kept) : NULL;
            if (!earlier || !same_inst(earlier, inst)) block->insts.items[kept++] = *inst;
        }
        block->insts.count = kept;
    }
}

// ---- Moves on edges

// The block that has made this very move, if it is this one or leads only just here and neither register has changed
// since; else null.
static const MBlock *maker_of(const MBlock *block, const MInst *move) {
    enum { FURTHEST = 16 };
    RegSet involved = physical_reads(move) | physical_writes(move);
    for (uint32_t steps = 0, index = block->insts.count; steps < FURTHEST; steps++) {
        if (!index && block->preds.count != 1) break;
        if (!index) index = (block = block->preds.items[0])->insts.count;
        const MInst *inst = &block->insts.items[--index];
        if (physical_writes(inst) & involved) return same_inst(inst, move) && !has_memory_operand(move) ? block : NULL;
    }
    return NULL;
}

static void drop_repeated_moves(const MBlock *block, MBlock *edge) {
    for (const MBlock *maker;
         edge->preds.count == 1 && is_move(edge->insts.items) && (maker = maker_of(block, edge->insts.items));) {
        for (MBlock *between = edge; between != maker; between = between->preds.items[0])
            between->live_in |= REG_BIT(edge->insts.items->dst);
        edge->insts = (MInstVec){edge->insts.items + 1, edge->insts.count - 1, edge->insts.capacity - 1};
    }
}

// A block that only sets registers on the way to a join costs a jump. If the other arm does not
// need those registers, they can be set before the branch.
static void hoist_edge_moves(MFunction *mf, MBlock *block, uint32_t successor) {
    enum { MOST_MOVES = 2 };
    MBlock *edge = block->succs.items[successor].block, *other = block->succs.items[!successor].block;
    drop_repeated_moves(block, edge);
    uint32_t count = edge->insts.count - 1;
    if (edge->preds.count != 1 || terminator(edge)->op != M_JMP || count == 0 || count > MOST_MOVES) return;
    if (!mf->options->for_size && block->succs.items[successor].probability < 0.15F * (float)count) return;
    RegSet written = 0;
    for (uint32_t i = 0; i < count; i++) {
        const MInst *move = &edge->insts.items[i];
        if (!is_move(move) || reads_memory(move) || other->live_in & REG_BIT(move->dst)) return;
        written |= REG_BIT(move->dst);
    }
    // They go before the comparison if they can, so that it stays next to its branch.
    uint32_t place = block->insts.count - 1;
    const MInst *before = place ? &block->insts.items[place - 1] : NULL;
    if (before && mop_has(before->op, SETS_FLAGS) && !physical_writes(before) && !(physical_reads(before) & written))
        place--;
    insert_machine_insts(mf, block, place, edge->insts.items, count);
    edge->insts.items[0] = *terminator(edge);
    edge->insts.count = 1;
    edge->live_in |= written;
}

void improve_allocated_code(MFunction *mf) {
    if (is_for_speed(mf)) keep_long_doubles_on_stack(mf);
    skip_empty_blocks(mf);
    reuse_known_values(mf);
    drop_needless_moves(mf);
    for_each_pointer(block, mf->blocks) {
        if (terminator(block)->op != M_JCC) continue;
        hoist_edge_moves(mf, block, 0);
        hoist_edge_moves(mf, block, 1);
        drop_repeated_moves(block, block->succs.items[0].block);
    }
    for_each(block, mf->blocks) improve_block(mf, *block);
}
