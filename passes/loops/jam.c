// Unroll and jam (Callahan, Cocke and Kennedy, 1988): several rounds of an outer loop share one inner loop.
//
//     for (j...) { s = 0; for (k...) s += a[k] * b[k][j]; c[j] = s; }
//       =>   for (j...; j += 2) { s = t = 0; for (k...) s += a[k] * b[k][j], t += a[k] * b[k][j+1];
//                                 c[j] = s, c[j+1] = t; }
//
// A floating sum must be added up in order, so each addition waits for the one before. Separate sums do not wait for
// one another. The old nest stays, and does the last rounds.
#include "passes/loops/loops.h"

#include "ir/alias.h"
#include "ir/clone.h"

enum { COPIES = 4, LARGEST_INNER = 24, LARGEST_NEST = 80, FEWEST_TRIPS = 9 };

// An outer loop that runs straight through one inner loop of one block.
typedef struct {
    const Loop *outer, *inner;
    Counter counter;
    Vec(Induction) variables;      // of the outer loop
    InstVec before, inside, after; // without phis and terminators
} Nest;

// ---- What qualifies

static bool is_same_in_every_round(const Nest *nest, Inst *phi) {
    Induction induction;
    return find_induction(nest->inner, phi, &induction) && is_invariant(nest->outer, induction.start) &&
           is_invariant(nest->outer, induction.step);
}

static bool list_instructions(Nest *nest, Arena *arena) {
    InstVec *list = &nest->before;
    for_each(each, nest->outer->blocks) {
        const Block *block = *each;
        bool is_inner = block == nest->inner->header;
        if (!is_inner && block != latch_of(nest->outer) && block->last->op != OP_JUMP) return false;
        if (block->preds.count == 1)
            for_each_phi(phi, block) replace_inst(phi, arg(phi, 0));
        if (is_inner) list = &nest->inside;
        for (Inst *inst = first_non_phi(block); inst != block->last; inst = inst->next) {
            bool is_plain = op_has(inst->op, IS_PURE) || inst->op == OP_LOAD || (inst->op == OP_STORE && !is_inner);
            if (!is_plain || inst->flags & INST_VOLATILE) return false;
            vec_push(arena, list, inst);
        }
        if (is_inner) list = &nest->after;
    }
    return true;
}

static bool has_suitable_inner_loop(const Nest *nest) {
    const Block *body = nest->inner->header;
    Counter counter;
    uint32_t sums = count_floating_phis(body);
    return sums >= 1 && sums <= 2 && block_cost(body) <= LARGEST_INNER && find_counter(nest->inner, &counter) &&
           is_same_in_every_round(nest, counter.variable.phi) &&
           (!counter.bound || is_invariant(nest->outer, counter.bound)) && !constant_trip_count(&counter, FEWEST_TRIPS);
}

static bool find_nest(Nest *nest, Arena *arena) {
    const Loop *outer = nest->outer;
    Induction induction;
    if (nest->inner->blocks.count != 1 || latch_of(outer) == nest->inner->header || !has_suitable_inner_loop(nest))
        return false;
    if (blocks_cost(outer->blocks) > LARGEST_NEST || !find_counter(outer, &nest->counter) ||
        !is_countable(&nest->counter) || constant_trip_count(&nest->counter, FEWEST_TRIPS))
        return false;
    for_each_phi(phi, outer->header) {
        if (!find_induction(outer, phi, &induction)) return false;
        vec_push(arena, &nest->variables, induction);
    }
    return list_instructions(nest, arena);
}

// Whether `early`, of a later round, may now come before `late`.
static bool may_overtake(const Nest *nest, const AliasInfo *aliases, const Inst *early, const Inst *late) {
    if (op_has(early->op, IS_PURE) || op_has(late->op, IS_PURE) || (early->op == OP_LOAD && late->op == OP_LOAD))
        return true;
    if (arg(early, 0) != arg(late, 0)) return !may_ever_alias(aliases, late, early, early->op == OP_LOAD);
    int64_t size = MAX(location_of(aliases, early).size, location_of(aliases, late).size);
    return is_affine(nest->outer, arg(early, 0)) && constant_step(nest->outer, arg(early, 0)) >= size;
}

static bool may_all_overtake(const Nest *nest, const AliasInfo *aliases, InstVec early, InstVec late) {
    for_each(first, early)
        for_each(second, late)
            if (!may_overtake(nest, aliases, *first, *second)) return false;
    return true;
}

static bool are_rounds_independent(const Nest *nest, const AliasInfo *aliases) {
    return may_all_overtake(nest, aliases, nest->before, nest->inside) &&
           may_all_overtake(nest, aliases, nest->before, nest->after) &&
           may_all_overtake(nest, aliases, nest->inside, nest->after);
}

// ---- Building the jammed nest

static void copy_for_each_round(Cloner *rounds, InstVec insts, Block *block) {
    for (uint32_t round = 0; round < COPIES; round++)
        for_each(inst, insts) clone_inst(&rounds[round], *inst, block, block->last);
}

static void fill_inner_loop(const Nest *nest, Cloner *rounds, Block *body) {
    const Block *old = nest->inner->header;
    uint32_t entry = entry_index(nest->inner);
    for_each_phi(phi, old)
        for (uint32_t round = 0; round < COPIES; round++)
            rounds[round].values[phi->id] = round && is_same_in_every_round(nest, phi)
                                                ? rounds[0].values[phi->id]
                                                : new_phi(rounds->into, body, phi->type);
    copy_for_each_round(rounds, nest->inside, body);
    for_each_phi(phi, old) {
        for (uint32_t round = COPIES; round-- > 0;) {
            set_arg(rounds[round].values[phi->id], 0, cloned_value(&rounds[round], arg(phi, entry)));
            set_arg(rounds[round].values[phi->id], 1, cloned_value(&rounds[round], arg(phi, !entry)));
        }
    }
    set_arg(body->last, 0, cloned_value(rounds, arg(old->last, 0)));
}

// Gives each variable of the outer loop a value in every round, and hands the one after those back to the old nest.
static void step_variables(const Nest *nest, Cloner *rounds, Block *top, uint32_t resuming_edge) {
    Builder builder = builder_before(rounds->into, top->last);
    for_each(induction, nest->variables) {
        Inst *phi = induction->phi, *twin = new_phi(builder.fn, top, phi->type), *value = twin;
        for (uint32_t round = 0; round < COPIES; round++) {
            rounds[round].values[phi->id] = value;
            value = build_binary(&builder, induction->next->op, value, induction->step);
            value->flags = induction->next->flags;
        }
        set_arg(twin, 0, induction->start);
        set_arg(twin, 1, value);
        set_arg(phi, resuming_edge, value);
    }
}

// What comes after the nest goes on using the old nest's values.
static void forget_copies(const Nest *nest, Cloner *rounds) {
    for_each(block, nest->outer->blocks)
        for_each_inst(inst, *block)
            for (uint32_t round = 0; round < COPIES; round++) rounds[round].values[inst->id] = NULL;
}

static void jam(Function *fn, const Nest *nest, Cloner *rounds) {
    Block *preheader = preheader_of(nest->outer), *old = nest->inner->header;
    Simplifier before = {.builder = builder_before(fn, preheader->last)};
    Inst *all_but_one = simplified_immediate(&before, OP_ADD, build_trip_count(&before, &nest->counter), -1);
    Inst *groups = simplified_immediate(&before, OP_SHR, all_but_one, floor_log2(COPIES));
    set_chance(latch_of(nest->outer), nest->counter.round, 0.6F);

    Block *top = new_block(fn), *body = new_block(fn), *bottom = new_block(fn);
    Builder builder = builder_at_end(fn, preheader, old->last->position);
    build_branch(&builder, groups, top, split_block(fn, preheader->last));
    set_chance(preheader, 0, 0.9F);
    builder.block = top;
    build_jump(&builder, body);
    builder.block = body;
    bool repeats_first = succ(old, 0) == old;
    build_branch(&builder, groups, repeats_first ? body : bottom, repeats_first ? bottom : body);
    set_chance(body, 0, old->succs.items[0].probability);
    builder.block = bottom;
    build_branch(&builder, groups, top, nest->outer->header);
    set_chance(bottom, 0, 0.9F);

    step_variables(nest, rounds, top, bottom->succs.items[1].index);
    copy_for_each_round(rounds, nest->before, top);
    fill_inner_loop(nest, rounds, body);
    copy_for_each_round(rounds, nest->after, bottom);
    Inst *left = new_phi(fn, top, groups->type);
    builder = builder_before(fn, bottom->last);
    set_arg(bottom->last, 0, build_immediate(&builder, OP_ADD, left, -1));
    set_arg(left, 0, groups);
    set_arg(left, 1, arg(bottom->last, 0));
    forget_copies(nest, rounds);
}

bool jam_loops(Function *fn, PassContext *context) {
    Vec(Nest) nests = {0};
    AliasInfo aliases = {0};
    for_each(loop, fn->loops) {
        Nest nest = {.outer = (*loop)->parent, .inner = *loop};
        if (!nest.outer || !find_nest(&nest, &context->scratch)) continue;
        if (!aliases.objects) aliases = analyse_aliases(fn, &context->scratch);
        if (are_rounds_independent(&nest, &aliases)) vec_push(&context->scratch, &nests, nest);
    }
    if (!nests.count) return false;
    Cloner rounds[COPIES];
    for (uint32_t round = 0; round < COPIES; round++) rounds[round] = new_cloner(fn, fn, &context->scratch);
    for_each(nest, nests) jam(fn, nest, rounds);
    return true;
}
