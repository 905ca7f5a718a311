// The warning about a variable that is set on some paths only. It speaks only where one branch settles the matter:
// nothing before the branch can have set the variable, and after one of its edges every path reads it first.
//
//     int x;  if (n) x = 1;  return x;               warns: the edge for n == 0 leads straight to the read
//     int x;  if (n) x = 1;  if (m) return x;        does not, since m may imply n
//
// Both facts are found by iterating over the blocks, for 64 variables at a time.
#include "frontend/lower/lowerer.h"

enum { BATCH = 64 };

// Sets of variables.
typedef struct {
    uint64_t written, read_first;  // in the block
    uint64_t may_be_set, is_bound; // at its end; and, at its start, bound to be read before they are written
} BlockFacts;

typedef struct {
    Lowerer *lowerer;
    uint32_t *numbers;  // by a slot's id: one more than the number of its variable, or 0
    const Expr **names; // by a load's id, if it is doubtful
    BlockFacts *facts;  // by a block's id
    uint32_t first;     // the variable that has bit 0
} Search;

// The set of the variable that a load or a store reaches.
static uint64_t accessed_by(const Search *search, const Inst *inst) {
    uint32_t bit = accessed_type(inst) ? search->numbers[arg(inst, 0)->id] - 1 - search->first : BATCH;
    return bit < BATCH ? UINT64_C(1) << bit : 0;
}

static void find_facts(const Search *search, const Function *fn) {
    for_each_block(block, fn) {
        BlockFacts *facts = &search->facts[block->id];
        *facts = (BlockFacts){0};
        for_each_inst(inst, block) {
            if (inst->op == OP_STORE) facts->written |= accessed_by(search, inst);
            if (search->names[inst->id]) facts->read_first |= accessed_by(search, inst) & ~facts->written;
        }
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 0; i < fn->blocks.count; i++) {
            const Block *early = fn->blocks.items[i], *late = fn->blocks.items[fn->blocks.count - 1 - i];
            BlockFacts *forward = &search->facts[early->id], *backward = &search->facts[late->id];
            uint64_t may_be_set = forward->written, is_bound = late->succs.count ? ~backward->written : 0;
            for_each(edge, early->preds) may_be_set |= search->facts[edge->block->id].may_be_set;
            for_each(edge, late->succs) is_bound &= search->facts[edge->block->id].is_bound;
            changed |= may_be_set != forward->may_be_set || (is_bound | backward->read_first) != backward->is_bound;
            forward->may_be_set = may_be_set;
            backward->is_bound = is_bound | backward->read_first;
        }
    }
}

static void warn(const Search *search, uint64_t variable, const Inst *branch, const Block *block) {
    while (!(search->facts[block->id].read_first & variable)) block = succ(block, 0);
    const Inst *load = block->first;
    while (!search->names[load->id] || accessed_by(search, load) != variable) load = load->next;
    const Expr *name = search->names[load->id];
    warn_at(search->lowerer->checker, WARN_MAYBE_UNINITIALIZED, name->at,
            "'%s' may be used uninitialized: one path from the test on line %u does not set it",
            name->entity->name->text, branch->position.line);
}

// A switch may cover all the values that can come, so its default is left out.
static void search_batch(const Search *search, const Function *fn) {
    find_facts(search, fn);
    uint64_t reported = 0;
    for_each_block(block, fn) {
        for (uint32_t i = block->last->op == OP_SWITCH;
             block->succs.count > 1 && i < block->succs.count && block->last->op != OP_INDIRECT; i++) {
            uint64_t unset =
                search->facts[succ(block, i)->id].is_bound & ~search->facts[block->id].may_be_set & ~reported;
            reported |= unset;
            for (; unset; unset &= unset - 1) warn(search, unset & -unset, block->last, succ(block, i));
        }
    }
}

void warn_of_unset_variables(Lowerer *lowerer) {
    enum { MOST_STEPS = 1 << 24 }; // a warning is not worth quadratic time
    const Function *fn = lowerer->builder.fn;
    Arena *arena = &lowerer->scratch;
    Search search = {lowerer, arena_array(arena, uint32_t, fn->id_count),
                     arena_array(arena, const Expr *, fn->id_count), arena_array(arena, BlockFacts, fn->blocks.count),
                     0};
    uint32_t count = 0;
    for_each(read, lowerer->doubtful_reads) {
        const Entity *variable = read->name->entity;
        if (variable->is_address_taken || variable->first_read || variable->address->op != OP_SLOT) continue;
        search.names[read->load->id] = read->name;
        if (!search.numbers[variable->address->id]) search.numbers[variable->address->id] = ++count;
    }
    for (; search.first < count && (uint64_t)search.first / BATCH * fn->id_count < MOST_STEPS; search.first += BATCH)
        search_batch(&search, fn);
}
