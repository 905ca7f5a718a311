// Long doubles that stay on the x87 stack throughout a loop. Selection gives each a home in the frame, and a trip
// through memory takes several times as long as an addition. So in an inner loop without calls, the busiest homes are
// pushed on entry, lie under whatever is being worked out, and are popped at each exit:
//
//                                                       fld [sum]
//     loop:  fld [sum];  fld [p];  faddp;       =>      loop:  fld st0;  fld [p];  faddp;  fstp st1
//            fstp [sum]                                 fstp [sum]
//
// To load and store 80 bits raises no exception, so a home that has no value yet may make the trip too.
#include "backend/mir.h"

enum { STACK_PLACES = 8 };

typedef struct {
    float weight;
    bool must_stay; // something else than fld and fstp names it
} HomeUse;

typedef struct {
    const Loop *loop;
    MBlockVec blocks, entrances;
    uint32_t homes[STACK_PLACES], count; // frame objects, from the top of the stack down
} Residents;

static bool is_home(const MFunction *mf, const Address *address) {
    const Inst *value = address->kind == AT_FRAME ? mf->frame.items[address->frame_object].value : NULL;
    return value && value->type == IR_F80;
}

static Address address_of_home(uint32_t home) { return (Address){.kind = AT_FRAME, .frame_object = home}; }

// Returns how many places the loop leaves free; none if it cannot have residents.
static uint32_t survey(const MFunction *mf, const Residents *residents, HomeUse *uses, IndexVec *named) {
    int32_t depth = 0, deepest = 0;
    for_each(block, residents->entrances)
        if (terminator(*block)->op == M_JMP_TO) deepest = STACK_PLACES;
    for_each_pointer(block, residents->blocks) {
        for_each(inst, block->insts) {
            if (mop_has(inst->op, CALLS | OPAQUE) || inst->op == M_JMP_TO) deepest = STACK_PLACES;
            depth += x86_info[inst->op].pushes;
            deepest = MAX(deepest, depth);
            if (!is_home(mf, &inst->address)) continue;
            HomeUse *use = &uses[inst->address.frame_object];
            vec_push(mf->arena, named, inst->address.frame_object);
            use->weight += block->frequency;
            use->must_stay |= inst->op != M_FLD80 && inst->op != M_FSTP80;
        }
    }
    return (uint32_t)MAX(STACK_PLACES - deepest, 0);
}

static void choose_residents(const MFunction *mf, Residents *residents, HomeUse *uses) {
    IndexVec named = {0};
    for (uint32_t room = survey(mf, residents, uses, &named); residents->count < room;) {
        const uint32_t *best = NULL;
        for_each(home, named)
            if (!uses[*home].must_stay && (!best || uses[*home].weight > uses[*best].weight)) best = home;
        if (!best) break;
        residents->homes[residents->count++] = *best;
        uses[*best].must_stay = true;
    }
    for_each(home, named) uses[*home] = (HomeUse){0};
}

static void rewrite_block(const Residents *residents, MBlock *block) {
    int32_t depth = 0;
    for_each(inst, block->insts) {
        for (uint32_t i = 0; i < residents->count && inst->address.kind == AT_FRAME; i++)
            if (inst->address.frame_object == residents->homes[i])
                *inst = (MInst){.op = inst->op == M_FLD80 ? M_FLD_ST : M_FSTP_ST,
                                .immediate = depth + (int32_t)i,
                                .position = inst->position};
        depth += x86_info[inst->op].pushes;
    }
}

// Pushes the residents on each edge of the block that enters the loop, and pops them on each that leaves.
static void add_crossings(MFunction *mf, const Residents *residents, MBlock *block) {
    bool leaves = block->loop == residents->loop;
    MInst moves[STACK_PLACES];
    for (uint32_t i = 0; i < residents->count; i++)
        moves[leaves ? i : residents->count - 1 - i] =
            make_m(leaves ? M_FSTP80 : M_FLD80, 0, address_of_home(residents->homes[i]));
    for (uint32_t i = 0; i < block->succs.count; i++) {
        if ((block->succs.items[i].block->loop == residents->loop) == leaves) continue;
        MBlock *middle = split_machine_edge(mf, block, i);
        middle->loop = NULL;
        insert_machine_insts(mf, middle, 0, moves, residents->count);
    }
}

// The blocks of each inner loop, and those that enter it.
static Residents *find_inner_loops(const MFunction *mf) {
    Residents *loops = arena_array(mf->arena, Residents, mf->source->loops.count);
    for_each_pointer(block, mf->blocks) {
        if (!block->loop || !is_innermost(block->loop)) continue;
        Residents *residents = &loops[block->loop->index];
        residents->loop = block->loop;
        vec_push(mf->arena, &residents->blocks, block);
        for_each(before, block->preds)
            if ((*before)->loop != block->loop) vec_push(mf->arena, &residents->entrances, *before);
    }
    return loops;
}

// An edge from one such loop straight into the next gets two blocks: all the exits are made first.
void keep_long_doubles_on_stack(MFunction *mf) {
    bool has_homes = false;
    for_each(object, mf->frame) has_homes |= object->value && object->value->type == IR_F80;
    if (!has_homes || !mf->source->loops.count) return;
    link_blocks(mf);
    Residents *loops = find_inner_loops(mf);
    HomeUse *uses = arena_array(mf->arena, HomeUse, mf->frame.count);
    for (Residents *residents = loops; residents < loops + mf->source->loops.count; residents++) {
        if (residents->loop) choose_residents(mf, residents, uses);
        for (uint32_t i = 0; residents->count && i < residents->blocks.count; i++) {
            rewrite_block(residents, residents->blocks.items[i]);
            add_crossings(mf, residents, residents->blocks.items[i]);
        }
    }
    link_blocks(mf);
    const Residents *relinked = find_inner_loops(mf);
    for (uint32_t i = 0; i < mf->source->loops.count; i++)
        for (uint32_t k = 0; loops[i].count && k < relinked[i].entrances.count; k++)
            add_crossings(mf, &loops[i], relinked[i].entrances.items[k]);
}
