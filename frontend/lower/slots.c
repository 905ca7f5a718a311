// Stack slots, and markers that say when each is in use, so that the back end can let several share memory:
//
//     { char a[99]; f(a); }        slot_begin %a;  call f(%a);  slot_end %a
//     { long b[50]; g(b); }   =>   slot_begin %b;  call g(%b);  slot_end %b
//
// A variable begins at its declaration and ends with its block. Jumps go round those places, and make up for it:
// a forward jump's markers stand at its label, where it is known which blocks have been left, and a backward jump's
// stand before it. A missing end only wastes memory, but a missing beginning would be wrong code.
//
// To tell what a jump skips, a clock ticks at each declaration, block, label and jump, in the order of the text. In
// `goto out; char a[99]; out:` the array begins after the jump and is in scope at the label, so it begins there too.
#include "frontend/lower/lowerer.h"

// A struct of up to this size is soon split into registers, unless its address is taken.
enum { LARGEST_UNMARKED = 16 };
// With many variables and many labels the markers would be their product. A function that needs more than so many for
// each tick of the clock gets none at all.
enum { MARKERS_PER_TICK = 16 };

// A block of the source.
struct Region {
    Region *outer;
    Life *outer_lives;
    uint32_t opened; // by the clock
    bool is_closed;
    bool has_computed_target; // a label whose address is taken is in it
};

// The variables in scope are a list, newest first, whose tail the jumps and labels in between share.
struct Life {
    Inst *slot;
    Region *region;
    Life *older;
    uint32_t begun;       // by the clock
    uint32_t ended_at;    // 1 + the number of the last label at which it was ended
    const Inst *switched; // the last switch before which it was begun
};

struct JumpTarget {
    uint32_t placed, first_jump; // by the clock; 0 for not yet
    Life *lives;                 // at the label
    Vec(Life *) sources;         // at each forward jump
    Inst *dispatch;              // of a case: its switch
};

// ---- Slots

// What the stack protector wants to know of a variable. A type may have the same members many times over.
static uint16_t array_flags(Lowerer *lowerer, const CType *type) {
    if (is_array(type))
        return INST_HOLDS_ARRAY | (is_character(type->base) ? INST_HOLDS_CHARACTERS : array_flags(lowerer, type->base));
    if (!is_record(type)) return 0;
    uint64_t known = map_get(&lowerer->array_flags, type->record->id);
    if (known) return (uint16_t)(known - 1);
    uint16_t flags = 0;
    for_each(member, type->record->members) flags |= array_flags(lowerer, member->type);
    map_put(lowerer->checker->arena, &lowerer->array_flags, type->record->id, flags + 1U);
    return flags;
}

static Inst *slot_of(Inst *address) { return address->op == OP_SLOT ? address : arg(address, 0); }

// A slot that is aligned at run time can never become a register. A wide vector whose address nobody sees does without.
static uint32_t needed_alignment(const CType *type, bool is_seen) {
    return !is_seen && is_vector(type) && type->size == (uint64_t)2 * LARGEST_ALIGNMENT ? LARGEST_ALIGNMENT
                                                                                        : alignment_of(type);
}

static Inst *allocate(Lowerer *lowerer, const CType *type, uint32_t alignment, const Name *name) {
    Function *fn = lowerer->builder.fn;
    uint64_t size = MAX(size_of(type), 1);
    if (is_array(type) && size >= LARGEST_ALIGNMENT) alignment = MAX(alignment, LARGEST_ALIGNMENT); // ABI, 3.1.2
    if ((lowerer->frame_size += size + alignment) > MAX_OBJECT_BYTES)
        report_limit(lowerer->checker->diagnostics, lowerer->function->at,
                     "the size of this function's variables in bytes", MAX_OBJECT_BYTES);
    Builder entry = {fn, entry_block(fn), entry_block(fn)->first, fn->position};
    Inst *address = build_slot(&entry, (uint32_t)size, alignment, name);
    slot_of(address)->flags = array_flags(lowerer, type);
    return address;
}

// The slot of a variable-length array holds a pointer to it.
Inst *variable_address(Lowerer *lowerer, Entity *variable) {
    if (variable->address) return variable->address;
    if (has_variable_size(variable->type))
        return variable->address = new_slot(lowerer->builder.fn, POINTER_SIZE, POINTER_SIZE, variable->name);
    return variable->address = allocate(
               lowerer, variable->type,
               MAX(variable->alignment, needed_alignment(variable->type, variable->is_address_taken)), variable->name);
}

// ---- Beginnings and ends

static bool has_too_many_markers(const Lives *lives) {
    return lives->markers.count > (uint64_t)MARKERS_PER_TICK * lives->clock;
}

// Returns false once it is no use going on.
static bool mark_at(Lowerer *lowerer, Builder *builder, Op op, Inst *slot) {
    Lives *lives = &lowerer->lives;
    lives->is_given_up |= has_too_many_markers(lives);
    if (lives->is_given_up) return false;
    if (builder->block != lowerer->nowhere)
        vec_push(&lowerer->scratch, &lives->markers, build_inst(builder, op, IR_VOID, 1, &slot));
    return true;
}

static bool mark(Lowerer *lowerer, Op op, Inst *slot) { return mark_at(lowerer, &lowerer->builder, op, slot); }

Inst *temporary_slot(Lowerer *lowerer, const CType *type) {
    Inst *address = allocate(lowerer, type, needed_alignment(type, false), NULL);
    if (size_of(type) <= LARGEST_UNMARKED || is_register_vector(lowerer, type)) return address;
    lowerer->lives.clock++;
    mark(lowerer, OP_SLOT_BEGIN, slot_of(address));
    vec_push(&lowerer->scratch, &lowerer->lives.temporaries, slot_of(address));
    return address;
}

void end_temporaries(Lowerer *lowerer, uint32_t kept) {
    while (lowerer->lives.temporaries.count > kept) mark(lowerer, OP_SLOT_END, vec_pop(&lowerer->lives.temporaries));
}

// A variable of the outermost block lives to the end, so it needs a beginning only if it can follow another.
void begin_life(Lowerer *lowerer, Entity *variable) {
    Lives *lives = &lowerer->lives;
    const CType *type = variable->type;
    if (!variable->is_address_taken && (size_of(type) <= LARGEST_UNMARKED || is_vector(type)) &&
        !array_flags(lowerer, type))
        return;
    if ((!lives->region && !lives->markers.count) || !is_reachable(lowerer)) return;
    Life life = {slot_of(variable_address(lowerer, variable)), lives->region, lives->newest, ++lives->clock, 0, NULL};
    lives->newest = arena_copy(&lowerer->scratch, &life, sizeof life);
    mark(lowerer, OP_SLOT_BEGIN, life.slot);
}

void open_region(Lowerer *lowerer) {
    Lives *lives = &lowerer->lives;
    Region region = {.outer = lives->region, .outer_lives = lives->newest, .opened = ++lives->clock};
    lives->region = arena_copy(&lowerer->scratch, &region, sizeof region);
}

void close_region(Lowerer *lowerer) {
    Lives *lives = &lowerer->lives;
    for (; lives->newest != lives->region->outer_lives; lives->newest = lives->newest->older)
        mark(lowerer, OP_SLOT_END, lives->newest->slot);
    lives->region->is_closed = true;
    lives->region = lives->region->outer;
}

// ---- Jumps

static bool is_out_of_scope(const Life *life) { return life && life->region && life->region->is_closed; }

static JumpTarget *jump_target_of(Lowerer *lowerer, const Label *label) {
    uint32_t number = label ? label->number : 0;
    while (lowerer->lives.targets.count <= number)
        vec_push(&lowerer->scratch, &lowerer->lives.targets, (JumpTarget){0});
    return &lowerer->lives.targets.items[number];
}

void note_jump(Lowerer *lowerer, const Label *label) {
    Lives *lives = &lowerer->lives;
    JumpTarget *target = jump_target_of(lowerer, label);
    lives->clock++;
    if (!target->placed) {
        if (!target->first_jump) target->first_jump = lives->clock;
        if (lives->newest) vec_push(&lowerer->scratch, &target->sources, lives->newest);
        return;
    }
    for (const Life *life = lives->newest; life && life->region && life->region->opened > target->placed;
         life = life->older)
        if (!mark(lowerer, OP_SLOT_END, life->slot)) return;
    for (const Life *life = target->lives; is_out_of_scope(life); life = life->older)
        if (!mark(lowerer, OP_SLOT_BEGIN, life->slot)) return;
}

void note_case(Lowerer *lowerer, const Label *label, Inst *dispatch) {
    JumpTarget *target = jump_target_of(lowerer, label);
    target->first_jump = ++lowerer->lives.clock;
    target->dispatch = dispatch;
}

// The variables that a switch skips begin before it, once for all its cases.
static void begin_skipped_lives(Lowerer *lowerer, const JumpTarget *target) {
    Builder builder = target->dispatch ? builder_before(lowerer->builder.fn, target->dispatch) : lowerer->builder;
    for (Life *life = target->lives; life && life->begun > target->first_jump; life = life->older) {
        if ((target->dispatch && life->switched == target->dispatch) ||
            !mark_at(lowerer, &builder, OP_SLOT_BEGIN, life->slot))
            return;
        life->switched = target->dispatch;
    }
}

// A computed goto may lead back into a block that holds one of its targets, so the variables of such a block stay.
void end_left_lives(Lowerer *lowerer, const Label *label) {
    const JumpTarget *target = jump_target_of(lowerer, label);
    uint32_t stamp = 1 + (label ? label->number : 0);
    for_each(source, target->sources) {
        for (Life *life = *source; is_out_of_scope(life) && life->ended_at != stamp; life = life->older) {
            if (!label && life->region->has_computed_target) break;
            if (!mark(lowerer, OP_SLOT_END, life->slot)) return;
            life->ended_at = stamp;
        }
    }
}

void note_label(Lowerer *lowerer, const Label *label) {
    Lives *lives = &lowerer->lives;
    JumpTarget *target = jump_target_of(lowerer, label);
    target->placed = ++lives->clock;
    target->lives = lives->newest;
    for (Region *region = lives->region; label->is_address_taken && region && !region->has_computed_target;
         region = region->outer)
        region->has_computed_target = true;
    end_left_lives(lowerer, label);
    if (target->first_jump) begin_skipped_lives(lowerer, target);
}

void note_arrival(Lowerer *lowerer, const Label *label) {
    for (const Life *life = jump_target_of(lowerer, label)->lives; life; life = life->older)
        if (!mark(lowerer, OP_SLOT_BEGIN, life->slot)) return;
}

void finish_lives(Lowerer *lowerer) {
    if (lowerer->lives.is_given_up)
        for_each(marker, lowerer->lives.markers) remove_inst(*marker);
    lowerer->lives = (Lives){0};
}
