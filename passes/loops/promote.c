// Register promotion: memory that a loop reads and writes at one address is kept in a register.
//
//     for (...) if (a[i] > 0) count++;      =>      r = count;  dirty = false;
//                                                   for (...) if (a[i] > 0) r++, dirty = true;
//                                                   if (dirty) count = r;
//
// First the loads go: the register is loaded before the loop, and again after whatever else may write there. Then the
// stores are put off until something may look at the memory, or the loop ends. Where it is not sure that the program
// has stored anything by then, the store is guarded as above, for another thread may own the variable (C17 5.1.2.4).
#include "passes/loops/licm.h"

#include "passes/memory/memory.h"

enum { MOST_PROMOTED = 8, MOST_EXTRA_STORES = 2 };
static const float CHANCE_OF_DIRTY = 0.9F;

// ---- Loads

static bool accesses_exactly(const Inst *inst, const Promoted *place) {
    return inst->block && accessed_type(inst) == place->type && !(inst->flags & INST_VOLATILE) &&
           arg(inst, 0) == current_value(place->address) && loop_contains(place->loop, inst->block) &&
           same_tag(inst->tag, place->tag);
}

static Location location_of_place(const Hoister *hoister, const Promoted *place) {
    return location_at(hoister->aliases, current_value(place->address), ir_size(place->type), place->tag);
}

// Every other write that might change the location costs a reload, which is safe only if no call can have freed it.
static bool is_worth_promoting(const Hoister *hoister, const Inst *load, const Promoted *place) {
    Location location = location_of_place(hoister, place);
    float saved = 0, reloads = 0;
    bool may_free = false;
    for_each_pointer(read, hoister->reads)
        if (accesses_exactly(read, place)) saved += read->block->frequency;
    for_each_pointer(write, hoister->writes) {
        if (!write->block || accesses_exactly(write, place)) continue;
        if (calls_with(write, SYMBOL_RETURNS_TWICE)) return false;
        bool overlaps = may_write(hoister->aliases, write, &location);
        may_free |= !writes_at_address(write) && (overlaps || write->op == OP_CALL);
        if (overlaps) reloads += 4 * write->block->frequency;
    }
    if (may_free && reloads > 0 && !is_always_readable(&location)) return false;
    return saved > reloads + hoister->preheader->frequency &&
           (is_certain(hoister, load) || is_readable_on_entry(hoister, &location));
}

static void reload_before(const Hoister *hoister, Inst *next, const Promoted *place) {
    Builder builder = builder_before(hoister->fn, next);
    build_store(&builder, place->shadow, build_load(&builder, place->type, place->address, place->tag), (AliasTag){0});
}

// The stores stay for now, so memory is always right.
static void promote(Hoister *hoister, Promoted place) {
    Location location = location_of_place(hoister, &place);
    place.shadow = new_slot(hoister->fn, location.size, location.size, NULL);
    reload_before(hoister, hoister->preheader->last, &place);
    for_each_pointer(write, hoister->writes) {
        if (accesses_exactly(write, &place)) {
            Builder builder = builder_before(hoister->fn, write);
            build_store(&builder, place.shadow, arg(write, 1), (AliasTag){0});
        } else if (may_write(hoister->aliases, write, &location)) {
            reload_before(hoister, after_results(write), &place);
        }
    }
    for_each_pointer(read, hoister->reads)
        if (accesses_exactly(read, &place)) set_arg(read, 0, place.shadow);
    vec_push(hoister->arena, &hoister->promoted, place);
}

void promote_in_loop(Hoister *hoister) {
    uint32_t limit = hoister->promoted.count + MOST_PROMOTED;
    if (hoister->reads.count + hoister->writes.count > MOST_ACCESSES) return;
    for_each_pointer(load, hoister->reads) {
        if (load->op != OP_LOAD || hoister->promoted.count == limit) continue;
        Promoted place = {.loop = hoister->loop, .address = arg(load, 0), .type = load->type, .tag = load->tag};
        if (accesses_exactly(load, &place) && is_invariant(place.loop, place.address) &&
            !is_shadow(hoister, place.address) && is_hot_in_loop(hoister, load->block) &&
            is_worth_promoting(hoister, load, &place))
            promote(hoister, place);
    }
}

// ---- Stores

// Whether memory is behind the register. A point of the loop has the set of the states that can reach it.
enum { CLEAN = 1, DIRTY = 2 };

// A store that is due before an instruction, or, if that is a terminator, on one of its edges.
typedef struct {
    const Promoted *place;
    Inst *next;
    uint32_t successor;
    bool is_guarded;
    Inst *flag; // the slot that says whether memory is behind
} Flush;

typedef struct {
    Hoister *hoister;
    uint8_t *at_end;    // by block
    BitSet is_deferred; // by id
    InstVec deferred;
    Vec(Flush) flushes;
    float cost; // of the flushes for the place in hand
} Deferral;

static void add_flush(Deferral *deferral, const Promoted *place, Inst *next, uint32_t successor, unsigned state) {
    if (!(state & DIRTY)) return;
    Block *block = next->block;
    float frequency = block->frequency * (next == block->last ? block->succs.items[successor].probability : 1);
    deferral->cost += frequency;
    vec_push(deferral->hoister->arena, &deferral->flushes, (Flush){place, next, successor, state & CLEAN, NULL});
}

// Follows the state through a block, and notes the flushes. Says whether the state at its end is new.
static bool follow_block(Deferral *deferral, const Promoted *place, const Location *location, Block *block) {
    unsigned state = 0;
    for_each(edge, block->preds)
        state |= loop_contains(place->loop, edge->block) ? deferral->at_end[edge->block->id] : CLEAN;
    for_each_inst(inst, block) {
        if (!op_has(inst->op, READS_MEMORY | WRITES_MEMORY)) continue;
        if (inst->arg_count && is_shadow(deferral->hoister, arg(inst, 0))) continue;
        if (inst->op == OP_STORE && accesses_exactly(inst, place)) {
            state = DIRTY;
        } else if (state & DIRTY && must_follow_store(deferral->hoister->aliases, inst, location)) {
            add_flush(deferral, place, inst, NO_SUCCESSOR, state);
            state = CLEAN;
        }
    }
    for (uint32_t i = 0; i < block->succs.count; i++)
        if (!loop_contains(place->loop, succ(block, i))) add_flush(deferral, place, block->last, i, state);
    bool is_new = state != deferral->at_end[block->id];
    deferral->at_end[block->id] = (uint8_t)state;
    return is_new;
}

// Lists the flushes after those that are there already. Returns false if the states do not settle soon.
static bool find_flushes(Deferral *deferral, const Promoted *place) {
    enum { MOST_SWEEPS = 6 };
    Location location = location_of_place(deferral->hoister, place);
    uint32_t first = deferral->flushes.count;
    for_each_pointer(block, place->loop->blocks) deferral->at_end[block->id] = 0;
    for (uint32_t sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        bool is_new = false;
        deferral->flushes.count = first;
        deferral->cost = 0;
        for_each_pointer(block, place->loop->blocks) is_new |= follow_block(deferral, place, &location, block);
        if (!is_new) return true;
    }
    return false;
}

static void set_flag_before(Function *fn, Inst *next, Inst *flag, bool is_dirty) {
    Builder builder = builder_before(fn, next);
    build_store(&builder, flag, int_constant(fn, IR_I32, is_dirty), (AliasTag){0});
}

// Setting a flag costs nearly what a store does, but unlike a store it lets a branch become a select. An edge of a
// computed goto has no room for a store.
static bool is_worth_deferring(const Deferral *deferral, uint32_t first_flush, uint32_t stores, float saved) {
    const float flag_share = 0.6F;
    bool needs_flag = false;
    for (uint32_t i = first_flush; i < deferral->flushes.count; i++) {
        if (deferral->flushes.items[i].next->op == OP_INDIRECT) return false;
        needs_flag |= deferral->flushes.items[i].is_guarded;
    }
    return deferral->cost < (needs_flag ? 1 - flag_share : 1) * saved &&
           deferral->flushes.count - first_flush <= stores + MOST_EXTRA_STORES;
}

static void plan_deferral(Deferral *deferral, const Promoted *place) {
    Function *fn = deferral->hoister->fn;
    uint32_t first_store = deferral->deferred.count, first_flush = deferral->flushes.count;
    float saved = 0;
    bool is_taken = false;
    for_each_inst_in_loop(inst, place->loop) {
        if (inst->op != OP_STORE || !accesses_exactly(inst, place)) continue;
        is_taken |= bitset_has(deferral->is_deferred, inst->id);
        saved += inst->block->frequency;
        vec_push(deferral->hoister->arena, &deferral->deferred, inst);
    }
    uint32_t stores = deferral->deferred.count - first_store;
    if (is_taken || !stores || !find_flushes(deferral, place) ||
        !is_worth_deferring(deferral, first_flush, stores, saved)) {
        deferral->deferred.count = first_store;
        deferral->flushes.count = first_flush;
        return;
    }
    // If no flush reads the flag, it goes with update_ssa.
    Inst *flag = new_slot(fn, sizeof(uint32_t), sizeof(uint32_t), NULL);
    set_flag_before(fn, preheader_of(place->loop)->last, flag, false);
    for (uint32_t i = first_flush; i < deferral->flushes.count; i++) deferral->flushes.items[i].flag = flag;
    for (uint32_t i = first_store; i < deferral->deferred.count; i++) {
        bitset_add(deferral->is_deferred, deferral->deferred.items[i]->id);
        set_flag_before(fn, deferral->deferred.items[i], flag, true);
    }
}

static void build_flush(Function *fn, const Flush *flush) {
    const Promoted *place = flush->place;
    Inst *next =
        flush->successor == NO_SUCCESSOR ? flush->next : split_edge(fn, flush->next->block, flush->successor)->last;
    Builder builder = builder_before(fn, next);
    if (flush->is_guarded) {
        Builder test = builder_at_end(fn, next->block, next->position);
        Block *rest = split_block(fn, next);
        builder = builder_at_end(fn, new_block(fn), next->position);
        build_branch(&test, build_load(&test, IR_I32, flush->flag, (AliasTag){0}), builder.block, rest);
        set_chance(test.block, 0, CHANCE_OF_DIRTY);
        builder.before = build_jump(&builder, rest);
    }
    build_store(&builder, place->address, build_load(&builder, place->type, place->shadow, (AliasTag){0}), place->tag);
    set_flag_before(fn, next, flush->flag, false);
}

// ---- Stores that no load follows

static bool ends_only_at_latch(const Loop *loop) {
    const Block *latch = latch_of(loop);
    for_each(block, loop->blocks)
        for_each(edge, (*block)->succs)
            if (!loop_contains(loop, edge->block) && *block != latch) return false;
    return tests_for_exit(loop, latch);
}

// Only the last iteration's store matters, if every iteration makes it and nothing else in the loop touches its bytes.
static bool can_wait_for_exit(const Hoister *hoister, const Inst *store) {
    if (!is_plain(store, OP_STORE) || !is_invariant(hoister->loop, arg(store, 0))) return false;
    if (store->block->loop != hoister->loop || !dominates(store->block, latch_of(hoister->loop))) return false;
    Location location = location_of(hoister->aliases, store);
    for_each(read, hoister->reads)
        if (may_read(hoister->aliases, *read, &location)) return false;
    // A later store of any type may take allocated memory over, and must then stay the later one.
    bool is_variable = location.object->op == OP_GLOBAL || location.object->op == OP_SLOT;
    for_each(write, hoister->writes) {
        if (*write == store && !is_variable) location.tag = (AliasTag){0};
        if (*write != store && may_write(hoister->aliases, *write, &location)) return false;
    }
    return true;
}

// Returns whether it has moved any.
static bool sink_stores(Hoister *hoister, const Loop *loop) {
    if (!is_innermost(loop) || !ends_only_at_latch(loop)) return false;
    survey_loop(hoister, loop);
    if (hoister->may_stop || hoister->reads.count + hoister->writes.count > MOST_ACCESSES) return false;
    Block *landing = NULL, *latch = latch_of(loop);
    for_each(write, hoister->writes) {
        if (!can_wait_for_exit(hoister, *write)) continue;
        if (!landing) landing = split_edge(hoister->fn, latch, succ(latch, 0) == loop->header);
        move_inst(*write, landing, landing->last);
    }
    return landing;
}

// All is planned, outer loops first, before any block is split, which would spoil the analyses.
static void defer_promoted(Hoister *hoister) {
    Function *fn = hoister->fn;
    Deferral deferral = {.hoister = hoister,
                         .at_end = arena_array(hoister->arena, uint8_t, fn->blocks.count),
                         .is_deferred = bitset_new(hoister->arena, fn->id_count)};
    for (uint32_t i = hoister->promoted.count; i-- > 0;) plan_deferral(&deferral, &hoister->promoted.items[i]);
    for_each(flush, deferral.flushes) build_flush(fn, flush);
    for_each_pointer(store, deferral.deferred) remove_inst(store);
    update_ssa(fn, hoister->arena);
    if (deferral.deferred.count) canonicalize_loops(fn);
}

bool defer_stores(Hoister *hoister) {
    bool changed = hoister->promoted.count;
    if (changed) defer_promoted(hoister);
    for_each(loop, hoister->fn->loops) changed |= sink_stores(hoister, *loop);
    return changed;
}
