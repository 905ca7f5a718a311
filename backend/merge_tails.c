// Tail merging, for size. Blocks that end with the same instructions, and go on to the same places,
// share one copy of that ending:
//
//     a:  mov edi, 1;  call f;  jmp done            a:  mov edi, 1;  jmp tail
//     b:  mov edi, 2;  call f;  jmp done     =>     b:  mov edi, 2;  tail:  call f;  jmp done
//
// Each round groups blocks by their last two instructions. The next round looks at what is left of them.
#include "backend/mir.h"

enum { MOST_ROUNDS = 12 };

// The hash decides the order of merging, so it takes what the instruction's row says, and not the row's number.
static uint64_t hash_inst(uint64_t hash, const MInst *inst) {
    const X86Info *info = &x86_info[inst->op];
    hash = hash_mix(mix_text(hash, info->mnemonic), pair_key(info->flags, operand_info[info->second].width));
    hash = hash_mix(
        hash, pair_key(inst->dst << 16 | inst->left << 8 | inst->right, inst->address.base << 8 | inst->condition));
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

static void jump_instead(MFunction *mf, MBlock *block, uint32_t length, MBlock *tail) {
    block->insts.count -= length - 1;
    *terminator(block) = JUMP;
    block->succs.count = 0;
    vec_push(mf->arena, &block->succs, (MEdge){tail, 1});
    tail->frequency += block->frequency;
}

// Merges the run of like endings that starts at `first`, and returns the ending after it.
static const Ranked *merge_group(MFunction *mf, const Ranked *first, const Ranked *end) {
    const MBlock *model = mf->blocks.items[first->number];
    const Ranked *after = first + 1;
    uint32_t length = model->insts.count;
    for (; after < end && after->key == first->key; after++)
        length = MIN(length, common_length(model, mf->blocks.items[after->number]));
    // A return alone is worth sharing if it has an epilogue. Any other ending needs one more instruction.
    bool has_epilogue = terminator(model)->op == M_RET && mf->makes_calls;
    if (after == first + 1 || length < (has_epilogue ? 1 : 2)) return after;

    MBlock *tail = new_machine_block(mf, 0, model->loop);
    tail->rank = mf->blocks.items[after[-1].number]->rank;
    insert_machine_insts(mf, tail, 0, terminator(model) + 1 - length, length);
    for_each(edge, model->succs) vec_push(mf->arena, &tail->succs, *edge);
    for (const Ranked *each = first; each < after; each++)
        jump_instead(mf, mf->blocks.items[each->number], length, tail);
    return after;
}

void merge_tails(MFunction *mf) {
    RankedVec endings = {0}; // the blocks, by the hashes of their endings
    for (uint32_t round = 0, old_blocks = 0; mf->blocks.count > old_blocks && round < MOST_ROUNDS; round++) {
        skip_empty_blocks(mf);
        old_blocks = mf->blocks.count; // each merge adds one
        endings.count = 0;
        for_each_pointer(block, mf->blocks) {
            if (terminator(block)->op == M_JMP_TO) continue;
            uint64_t hash = hash_inst(0, terminator(block));
            for_each(edge, block->succs) hash = hash_mix(hash, edge->block->id);
            if (block->insts.count > 1 && !(terminator(block)->op == M_RET && mf->makes_calls))
                hash = hash_inst(hash, terminator(block) - 1);
            vec_push(mf->arena, &endings, (Ranked){hash, block->id});
        }
        vec_sort(endings, lowest_key_first);
        for (const Ranked *next = endings.items, *end = next + endings.count; next < end;)
            next = merge_group(mf, next, end);
    }
}
