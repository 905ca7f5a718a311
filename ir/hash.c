// Two orders of passes often arrive at the same code by different routes, and then its values have different ids. So
// the hash walks the blocks in reverse postorder and numbers each value when it first meets it:
//
//     %7 = add %3, 1; ret %7    and    %4 = add %2, 1; ret %4    are both    #1 = add #2, 1; ret #1
#include "ir/hash.h"

#include "ir/analysis.h"

static uint64_t mix_bytes(uint64_t hash, const void *bytes, size_t size) {
    return hash_mix(hash, hash_bytes(bytes, size));
}

typedef struct {
    uint32_t *numbers, count; // by id; 0 for a value that has not been met
} Numbering;

static uint64_t mix_value(uint64_t hash, const Inst *value, Numbering *numbering) {
    hash = hash_mix(hash, pair_key(value->op, value->type));
    switch (value->op) {
    case OP_CONST: return hash_mix(hash_mix(hash, (uint64_t)value->integer), value->high_bits);
    case OP_PARAM: return hash_mix(hash, value->index);
    case OP_GLOBAL:
        hash = hash_mix(hash, pair_key(value->symbol->name->id, value->symbol->flags));
        return hash_mix(hash_mix(hash, (uint64_t)value->offset), value->symbol->size);
    case OP_SLOT: hash = hash_mix(hash, pair_key(value->size, value->align)); break;
    default: break;
    }
    uint32_t *number = &numbering->numbers[value->id];
    if (!*number) *number = ++numbering->count;
    return hash_mix(hash, *number);
}

uint64_t hash_function(Function *fn) {
    require_order(fn);
    Arena scratch = {0};
    Numbering numbering = {arena_array(&scratch, uint32_t, fn->id_count), 0};
    uint64_t hash = hash_bytes(&fn->entry_count, sizeof fn->entry_count);
    for_each_block(block, fn) {
        for_each_inst(inst, block) {
            hash = hash_mix(mix_value(hash, inst, &numbering), pair_key(inst->flags, inst->tag.member));
            for_each_arg(value, inst) hash = mix_value(hash, value, &numbering);
        }
        for (uint32_t i = 0; block->last->op == OP_SWITCH && i < block->last->case_count; i++)
            hash = mix_bytes(hash, &block->last->cases[i], offsetof(SwitchCase, successor) + sizeof(uint32_t));
        if (block->last->op == OP_BR) hash = hash_mix(hash, block->last->source.surprise);
        for_each(edge, block->succs)
            hash = mix_bytes(hash_mix(hash, pair_key(edge->block->id, edge->index)), &edge->probability, sizeof(float));
    }
    arena_release(&scratch);
    return hash;
}
