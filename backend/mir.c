// Making and comparing the parts of a machine function: registers, frame objects, blocks and instructions.
#include "backend/mir.h"

Reg new_register(MFunction *mf, bool is_xmm, unsigned size) {
    if (!mf->registers.count) vec_reserve(mf->arena, &mf->registers, FIRST_VIRTUAL + mf->source->id_count / 2);
    for (Reg reg = mf->registers.count; reg < FIRST_VIRTUAL; reg++)
        vec_push(mf->arena, &mf->registers,
                 (VirtualRegister){.size = reg >= XMM0 ? WIDE_VECTOR : 8, .is_xmm = reg >= XMM0});
    vec_push(mf->arena, &mf->registers, (VirtualRegister){.size = (uint8_t)MAX(size, 4), .is_xmm = is_xmm});
    return mf->registers.count - 1;
}

void set_recipe(MFunction *mf, MInst recipe) {
    vec_push(mf->arena, &mf->recipes, recipe);
    mf->registers.items[recipe.dst].recipe = mf->recipes.count;
}

Address new_frame_object(MFunction *mf, uint32_t size, uint32_t align) {
    vec_push(mf->arena, &mf->frame, (FrameObject){.size = size, .align = MAX(align, 1)});
    return (Address){.kind = AT_FRAME, .frame_object = mf->frame.count - 1};
}

MBlock *new_machine_block(MFunction *mf, float frequency, const Loop *loop) {
    MBlock *block = arena_new(mf->arena, MBlock);
    block->id = block->rank = mf->blocks.count;
    block->frequency = frequency;
    block->loop = loop;
    vec_push(mf->arena, &mf->blocks, block);
    return block;
}

MBlock *split_machine_edge(MFunction *mf, MBlock *from, uint32_t successor) {
    MEdge *edge = &from->succs.items[successor];
    const Loop *inner = edge->block->loop, *outer = from->loop;
    const Loop *loop = inner && outer ? (inner->depth < outer->depth ? inner : outer) : NULL;
    MBlock *middle = new_machine_block(mf, from->frequency * edge->probability, loop);
    middle->rank = from->rank;
    vec_push(mf->arena, &middle->insts,
             (MInst){.op = M_JMP, .form = FORM_BLOCK, .position = terminator(from)->position});
    vec_push(mf->arena, &middle->succs, (MEdge){edge->block, .probability = 1});
    edge->block = middle;
    return middle;
}

void link_blocks(MFunction *mf) {
    BitSet reached = bitset_new(mf->arena, mf->blocks.count);
    MBlock **stack = arena_take(mf->arena, mf->blocks.count * sizeof(MBlock *));
    uint32_t depth = 0, kept = 0;
    for_each_pointer(block, mf->blocks) {
        block->preds.count = 0;
        if ((block->id == 0 || block->label) && bitset_insert(reached, block->id)) stack[depth++] = block;
    }
    while (depth) {
        const MBlock *block = stack[--depth];
        for_each(edge, block->succs)
            if (bitset_insert(reached, edge->block->id)) stack[depth++] = edge->block;
    }
    for_each_pointer(block, mf->blocks) {
        if (!bitset_has(reached, block->id)) {
            block->succs.count = 0;
            continue;
        }
        for_each(edge, block->succs) vec_push(mf->arena, &edge->block->preds, block);
        block->id = kept;
        mf->blocks.items[kept++] = block;
    }
    mf->blocks.count = kept;
}

void insert_machine_insts(MFunction *mf, MBlock *block, uint32_t index, const MInst *insts, uint32_t count) {
    if (!count) return;
    vec_reserve(mf->arena, &block->insts, count);
    MInst *at = block->insts.items + index;
    memmove(at + count, at, (block->insts.count - index) * sizeof *at);
    memcpy(at, insts, count * sizeof *at);
    block->insts.count += count;
}

MOp memory_move(bool is_xmm, unsigned size) {
    return !is_xmm ? M_MOV : size == 4 ? M_MOVSS : size == 8 ? M_MOVSD : M_MOVUPS;
}

// One that merges takes the rest of its result from a register, and waits for it. So that is its operand if it can be,
// or else the scratch register, which is seldom written.
Reg vex_source(const MInst *inst) {
    if (!inst->is_vex) return NO_REG;
    if (mop_has(inst->op, FUSED | MASKED_STORE)) return inst->third;
    if (mop_has(inst->op, MERGES)) return is_xmm(inst->right) ? inst->right : XMM_SCRATCH;
    return inst->dst ? inst->left : NO_REG;
}

CpuFeatures features_needed(const MInst *inst) {
    const X86Info *info = &x86_info[inst->op];
    bool is_wide = inst->size == WIDE_VECTOR, needs_avx = is_wide || (inst->is_vex && !(info->flags & VEX_ONLY));
    return info->needs | (needs_avx ? CPU_AVX : 0) | (is_wide ? info->wide_needs : 0);
}

bool same_inst(const MInst *a, const MInst *b) {
    const Address *x = &a->address, *y = &b->address;
    bool same_target = x->kind == AT_FRAME ? x->frame_object == y->frame_object : x->symbol == y->symbol;
    return a->op == b->op && a->form == b->form && a->size == b->size && a->condition == b->condition &&
           a->moves_frame == b->moves_frame && a->dst == b->dst && !memcmp(a->reads, b->reads, sizeof a->reads) &&
           a->immediate == b->immediate && x->kind == y->kind && x->displacement == y->displacement &&
           x->scale == y->scale && same_target && !(a->op == M_CALL && a->returns_twice);
}

static int lowest_key_first(const void *a, const void *b) {
    const Ranked *x = a, *y = b;
    return x->key != y->key ? THREE_WAY(x->key, y->key) : THREE_WAY(x->number, y->number);
}

// Most lists are short, and for those insertion is several times as quick as qsort.
void sort_ranked(RankedVec list) {
    enum { LONGEST_INSERTED = 48 };
    if (list.count > LONGEST_INSERTED) {
        vec_sort(list, lowest_key_first);
        return;
    }
    for (uint32_t i = 1; i < list.count; i++) {
        Ranked item = list.items[i];
        uint32_t place = i;
        for (; place && lowest_key_first(&item, &list.items[place - 1]) < 0; place--)
            list.items[place] = list.items[place - 1];
        list.items[place] = item;
    }
}

// The bits of a float that is not negative grow with its value.
uint32_t key_of_weight(float weight) {
    uint32_t bits = 0;
    if (weight > 0) memcpy(&bits, &weight, sizeof bits);
    return bits;
}
