// Where each variable and spill lies in the frame. Those that are never in use at the same time share their memory.
// Small and busy ones go nearest to the register that addresses the frame, where displacements take one byte.
//
// Under a canary the order comes first. An overflow runs upward, and must meet the canary before anything else of
// value:
//
//     canary | arrays of characters | other arrays | the rest
#include "backend/mir.h"

#include "support/fatal.h"

enum { LARGEST_FRAME = 1 << 30 };

// From the bottom up. Without a canary everything is in the first.
typedef enum { ZONE_PLAIN, ZONE_ARRAYS, ZONE_CHARACTERS, ZONE_CANARY, ZONE_COUNT } Zone;

typedef struct {
    uint32_t index, host;
    Zone zone;
    float density;       // the instructions that name it or its guests, for each of its bytes
    const MBlock *block; // the first that names it
    bool is_shared_by_blocks;
    Range mentions; // from the first instruction that names it to the last
} Usage;

static Zone zone_of(const MFunction *mf, uint32_t index) {
    const Inst *value = mf->frame.items[index].value;
    if (index + 1 == mf->canary) return ZONE_CANARY;
    if (!mf->canary || !value || value->op != OP_SLOT) return ZONE_PLAIN;
    if (value->flags & INST_HOLDS_CHARACTERS) return ZONE_CHARACTERS;
    return value->flags & INST_HOLDS_ARRAY ? ZONE_ARRAYS : ZONE_PLAIN;
}

static Usage *find_usage(const MFunction *mf) {
    Usage *usage = arena_array(mf->arena, Usage, mf->frame.count);
    for (uint32_t i = 0; i < mf->frame.count; i++) usage[i] = (Usage){.index = i, .host = i, .zone = zone_of(mf, i)};
    uint32_t position = 0;
    for_each_pointer(block, mf->blocks) {
        for_each(inst, block->insts) {
            if (inst->address.kind != AT_FRAME) continue;
            Usage *used = &usage[inst->address.frame_object];
            if (!used->block) used->mentions.from = position, used->block = block;
            used->mentions.to = ++position;
            used->is_shared_by_blocks |= used->block != block;
            used->density++;
        }
    }
    return usage;
}

// Variables have the lives that their markers gave them. A long double that stays within a block lives from its first
// mention to its last; those are other positions, so the two do not mix. Spills have been shared already.
static void choose_hosts(MFunction *mf, Usage *usage) {
    TenantVec tenants = {0};
    for (uint32_t i = 0; i < mf->frame.count; i++) {
        const FrameObject *object = &mf->frame.items[i];
        const Inst *value = object->value;
        if (!value || mf->calls_setjmp) continue;
        RangeVec life = value->id < mf->slot_lives.count ? mf->slot_lives.items[value->id] : (RangeVec){0};
        if (life.count) vec_push(mf->arena, &tenants, (Tenant){life, object->size, usage[i].zone, i, i});
        if (value->type == IR_F80 && value->op != OP_PHI && usage[i].block && !usage[i].is_shared_by_blocks)
            vec_push(mf->arena, &tenants, (Tenant){{&usage[i].mentions, 1, 1}, object->size, ZONE_COUNT, i, i});
    }
    share_memory(mf->arena, tenants);
    for_each(tenant, tenants) {
        if (tenant->host == tenant->id) continue;
        FrameObject *host = &mf->frame.items[tenant->host];
        host->align = MAX(host->align, mf->frame.items[tenant->id].align);
        usage[tenant->id].host = tenant->host;
        usage[tenant->host].density += usage[tenant->id].density;
    }
}

static int lowest_first(const void *a, const void *b) {
    const Usage *x = a, *y = b;
    if (x->zone != y->zone) return THREE_WAY(x->zone, y->zone);
    return x->density != y->density ? THREE_WAY(y->density, x->density) : THREE_WAY(x->index, y->index);
}

// A struct is copied in pieces of up to 16 bytes, and one that straddles two lines of the cache is slow to read back.
static uint32_t alignment_of_object(const MFunction *mf, const FrameObject *object) {
    uint32_t natural = MIN(object->size & -object->size, STACK_ALIGNMENT);
    return is_for_speed(mf) ? MAX(object->align, natural) : object->align;
}

uint64_t place_objects(MFunction *mf) {
    uint64_t end = mf->outgoing_bytes;
    if (!mf->frame.count) return end;
    Vec(Usage) objects = {find_usage(mf), mf->frame.count, mf->frame.count};
    choose_hosts(mf, objects.items);
    // The stack pointer is below the objects, and a frame pointer is above them.
    for_each(usage, objects)
        usage->density /= (mf->has_frame_pointer ? -1.0F : 1.0F) * (float)MAX(mf->frame.items[usage->index].size, 1);
    vec_sort(objects, lowest_first);
    for_each(usage, objects) {
        if (usage->host != usage->index) continue;
        FrameObject *object = &mf->frame.items[usage->index];
        end = align_up(end, alignment_of_object(mf, object));
        object->offset = (int32_t)end;
        end += object->size;
        if (end > LARGEST_FRAME)
            fatal("the local variables of '%s' pass the limit of %d bytes", mf->source->symbol->name->text,
                  LARGEST_FRAME);
    }
    for_each(usage, objects) mf->frame.items[usage->index].offset = mf->frame.items[usage->host].offset;
    return end;
}
