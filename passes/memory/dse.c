// Dead store elimination: a store is dead if it is overwritten, or its variable ends, before anything can read it.
//
//     store %p, 0;  store %p, %x      =>      store %p, %x
//
// The pass walks each block backwards with a list of the locations that are about to be overwritten. Apart
// from that, every store to a private variable that nothing ever reads is dead.
#include "passes/passes.h"

enum { MOST_OVERWRITTEN = 24 };

// The locations that later instructions of the block write, with no read in between.
typedef struct {
    Location items[MOST_OVERWRITTEN];
    uint32_t count;
} Overwritten;

static bool is_plain_write(const Inst *inst) { return writes_at_address(inst) && !(inst->flags & INST_VOLATILE); }

static BitSet find_read_objects(Function *fn, const AliasInfo *aliases, Arena *arena) {
    BitSet is_read = bitset_new(arena, fn->id_count);
    for_each_inst_in(inst, fn)
        if (inst->op == OP_LOAD || inst->op == OP_MEMCPY)
            bitset_add(is_read,
                       location_at(aliases, arg(inst, inst->op == OP_MEMCPY ? 1 : 0), 1, inst->tag).object->id);
    return is_read;
}

static bool is_overwritten(const Overwritten *overwritten, const Location *location) {
    for_each(later, *overwritten) {
        bool is_whole_slot = later->size == UNKNOWN_SIZE && later->object == location->object;
        if (is_whole_slot || (location->size != UNKNOWN_SIZE && location_covers(later, location))) return true;
    }
    return false;
}

// Takes off the list what the instruction may read. A call that does not return normally, or a volatile access that
// waits for another thread, may expose anything.
static void forget_read(Overwritten *overwritten, const AliasInfo *aliases, const Inst *inst) {
    bool may_stop = inst->flags & INST_VOLATILE || (inst->op == OP_CALL && has_effect(inst));
    uint32_t kept = 0;
    for_each(later, *overwritten)
        if (!may_read(aliases, inst, later) && !(may_stop && !is_private(aliases, later)))
            overwritten->items[kept++] = *later;
    overwritten->count = kept;
}

bool eliminate_stores(Function *fn, PassContext *context) {
    const AliasInfo *aliases = aliases_of(fn, context);
    BitSet is_read = find_read_objects(fn, aliases, &context->scratch);
    bool changed = false;
    for_each_block(block, fn) {
        Overwritten overwritten;
        overwritten.count = 0;
        // A return ends every slot. Half of the list is kept for stores.
        for (uint32_t i = 0; block->last->op == OP_RET && i < MIN(fn->slots.count, MOST_OVERWRITTEN / 2); i++)
            overwritten.items[overwritten.count++] =
                location_at(aliases, fn->slots.items[i], UNKNOWN_SIZE, (AliasTag){0});
        for_each_inst_reverse(inst, block) {
            if (inst->op == OP_SLOT_END && overwritten.count < MOST_OVERWRITTEN / 2)
                overwritten.items[overwritten.count++] =
                    location_at(aliases, arg(inst, 0), UNKNOWN_SIZE, (AliasTag){0});
            if (is_plain_write(inst)) {
                Location location = location_of(aliases, inst);
                if ((is_private(aliases, &location) && !bitset_has(is_read, location.object->id)) ||
                    is_overwritten(&overwritten, &location)) {
                    remove_inst(inst);
                    changed = true;
                    continue;
                }
                // Whatever reads the earlier store does so with that store's type, which may be any.
                location.tag = (AliasTag){0};
                if (location.size != UNKNOWN_SIZE && overwritten.count < MOST_OVERWRITTEN)
                    overwritten.items[overwritten.count++] = location;
            }
            if (overwritten.count && (op_has(inst->op, READS_MEMORY) || inst->flags & INST_VOLATILE))
                forget_read(&overwritten, aliases, inst);
        }
    }
    return changed;
}
