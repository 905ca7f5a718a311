// Tail merging, for size. Blocks that end with the same instructions, and go on to the same places,
// share one copy of that ending:
//
//     a:  mov edi, 1;  call f;  jmp done            a:  mov edi, 1;  jmp tail
//     b:  mov edi, 2;  call f;  jmp done     =>     b:  mov edi, 2;  tail:  call f;  jmp done
//
// Each round groups blocks by their last two instructions. The next round looks at what is left of them.
#include "backend/mir.h"

enum { MOST_ROUNDS = 12 };

typedef struct {
    uint64_t hash;
    MBlock *block;
} Ending;

static uint64_t hash_inst(uint64_t hash, const MInst *inst) {
    hash = hash_mix(hash, (uint64_t)inst->op << 48 | (uint64_t)inst->dst << 40 | (uint64_t)inst->left << 32 |
                              (uint64_t)inst->right << 24 | inst->address.base << 16 | inst->condition);
    bool has_symbol = inst->form == FORM_SYMBOL || inst->address.kind == AT_SYMBOL;
    return hash_mix(hash_mix(hash, (uint64_t)inst->immediate),
                    pair_key(has_symbol ? inst->address.symbol->name->hash : 0, (uint32_t)inst->address.displacement));
}

// The instructions at the ends of two blocks that are alike, the terminator included.
static uint32_t common_length(const MBlock *a, const MBlock *b) {
    if (a->succs.count != b->succs.count) return 0;
    for (uint32_t i = 0; i < a->succs.count; i++)
        if (a->succs.items[i].block != b->succs.items[i].block) return 0;
    uint32_t length = 0;
    while (length < MIN(a->insts.count, b->insts.count) && same_inst(terminator(a) - length, terminator(b) - length))
        length++;
    return length;
}

static int compare_endings(const void *a, const void *b) {
    const Ending *x = a, *y = b;
    if (x->hash != y->hash) return x->hash < y->hash ? -1 : 1;
    return x->block->id < y->block->id ? -1 : 1;
}

static void jump_instead(MFunction *mf, MBlock *block, uint32_t length, MBlock *tail) {
    block->insts.count -= length - 1;
    *terminator(block) = (MInst){.op = M_JMP, .form = FORM_BLOCK};
    block->succs.count = 0;
    vec_push(mf->arena, &block->succs, (MEdge){tail, 1});
    tail->frequency += block->frequency;
}

// Merges the run of like endings that starts at `first`, and returns the ending after it.
static const Ending *merge_group(MFunction *mf, const Ending *first, const Ending *end, bool *changed) {
    const MBlock *model = first->block;
    const Ending *after = first + 1;
    uint32_t length = model->insts.count;
    for (; after < end && after->hash == first->hash; after++) length = MIN(length, common_length(model, after->block));
    // A return alone is worth sharing if it has an epilogue. Any other ending needs one more instruction.
    bool has_epilogue = terminator(model)->op == M_RET && mf->makes_calls;
    if (after == first + 1 || length < (has_epilogue ? 1 : 2)) return after;

    MBlock *tail = new_machine_block(mf, 0, model->loop);
    tail->rank = after[-1].block->rank;
    insert_machine_insts(mf, tail, 0, terminator(model) + 1 - length, length);
    for_each(edge, model->succs) vec_push(mf->arena, &tail->succs, *edge);
    for (const Ending *each = first; each < after; each++) jump_instead(mf, each->block, length, tail);
    *changed = true;
    return after;
}

void merge_tails(MFunction *mf) {
    Vec(Ending) endings = {0};
    bool changed = true;
    for (uint32_t round = 0; changed && round < MOST_ROUNDS; round++) {
        skip_empty_blocks(mf);
        endings.count = 0;
        for_each(each, mf->blocks) {
            MBlock *block = *each;
            if (terminator(block)->op == M_JMP_TO) continue;
            uint64_t hash = hash_inst(0, terminator(block));
            for_each(edge, block->succs) hash = hash_mix(hash, edge->block->id);
            if (block->insts.count > 1 && !(terminator(block)->op == M_RET && mf->makes_calls))
                hash = hash_inst(hash, terminator(block) - 1);
            vec_push(mf->arena, &endings, (Ending){hash, block});
        }
        vec_sort(endings, compare_endings);
        changed = false;
        for (const Ending *next = endings.items, *end = next + endings.count; next < end;)
            next = merge_group(mf, next, end, &changed);
    }
}
