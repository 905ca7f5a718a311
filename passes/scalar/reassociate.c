// Reassociation in loops. A chain of additions, or of one bitwise operation, may be done in any order:
//
//     sum = (sum + a[i]) + b[i]      =>      sum = sum + (a[i] + b[i])
//
// What limits a loop is the longest path from one iteration's variables to the next's. So the terms are joined
// in the order in which they are ready, two earliest first, like the leaves of a Huffman tree. Invariant terms
// come first of all, and their sum moves out of the loop.
//
// Floating sums and products qualify where the flags allow it. So do divisions, which are slow: several by one divisor,
// or one by an invariant, become multiplications by its reciprocal.
#include "passes/loops/loops.h"

enum { MOST_TERMS = 12, INVARIANT = 0, INDEPENDENT = 1, CARRIED = 2 };

typedef struct {
    Inst *value;
    uint32_t ready; // INVARIANT, INDEPENDENT of the last iteration, or CARRIED plus cycles
} Term;

typedef struct {
    const Loop *loop;
    uint32_t *ready; // by id
    uint32_t known_ids;
    Term terms[MOST_TERMS];
    uint32_t count;
} Reassociator;

static bool is_associative(const Function *fn, const Inst *inst) {
    if (inst->op == OP_FADD || inst->op == OP_FMUL)
        return target_allows(target_of(fn), MATH_REASSOCIATE | MATH_NO_SIGNED_ZEROS) && fn->module->no_trapping_math;
    return inst->op == OP_ADD || op_has(inst->op, IS_LOGIC);
}

static uint32_t after(uint32_t ready, uint32_t cycles) { return ready >= CARRIED ? ready + cycles : ready; }

static uint32_t ready_time(const Reassociator *reassociator, const Inst *value) {
    if (is_invariant(reassociator->loop, value)) return INVARIANT;
    return value->id < reassociator->known_ids ? MAX(reassociator->ready[value->id], INDEPENDENT) : INDEPENDENT;
}

static uint32_t compute_ready_time(const Reassociator *reassociator, Inst *inst) {
    Induction induction;
    if (inst->op == OP_PHI && inst->block == reassociator->loop->header)
        return find_induction(reassociator->loop, inst, &induction) ? INDEPENDENT : CARRIED;
    uint32_t latest = INDEPENDENT;
    for_each_arg(value, inst) latest = MAX(latest, ready_time(reassociator, value));
    return after(latest, inst->op == OP_LOAD ? 4 : inst->op == OP_MUL ? 3 : inst_cost(inst));
}

static bool is_link(const Inst *value, const Inst *root) {
    return value->op == root->op && value->use_count == 1 && value->block == root->block;
}

static void gather_terms(Reassociator *reassociator, const Inst *inst, const Inst *root, uint32_t *room) {
    for_each_arg(value, inst) {
        if (is_link(value, root) && *room) {
            --*room;
            gather_terms(reassociator, value, root, room);
        } else {
            reassociator->terms[reassociator->count++] = (Term){value, ready_time(reassociator, value)};
        }
    }
}

static Term take_earliest(Term *terms, uint32_t *count) {
    uint32_t earliest = 0;
    for (uint32_t i = 1; i < *count; i++)
        if (terms[i].ready < terms[earliest].ready) earliest = i;
    Term term = terms[earliest];
    memmove(terms + earliest, terms + earliest + 1, (--*count - earliest) * sizeof *terms);
    return term;
}

// With no function it only works out when the result would be ready. A new sum goes first among
// its equals, so that independent terms form a chain, which needs fewest registers.
static Term join_terms(const Reassociator *reassociator, Function *fn, Inst *root) {
    Term terms[MOST_TERMS];
    uint32_t count = reassociator->count;
    memcpy(terms, reassociator->terms, count * sizeof *terms);
    while (count > 1) {
        Term first = take_earliest(terms, &count), second = take_earliest(terms, &count),
             sum = {NULL, after(second.ready, 1)};
        if (fn) {
            Builder builder =
                builder_before(fn, sum.ready == INVARIANT ? preheader_of(reassociator->loop)->last : root);
            sum.value = second.value->op == OP_CONST ? build_binary(&builder, root->op, first.value, second.value)
                                                     : build_binary(&builder, root->op, second.value, first.value);
        }
        memmove(terms + 1, terms, count++ * sizeof *terms);
        terms[0] = sum;
    }
    return terms[0];
}

static bool improve(Reassociator *reassociator, Function *fn, Inst *root) {
    uint32_t room = MOST_TERMS - 2, invariants = 0;
    reassociator->count = 0;
    gather_terms(reassociator, root, root, &room);
    for (uint32_t i = 0; i < reassociator->count; i++)
        invariants += reassociator->terms[i].ready == INVARIANT && reassociator->terms[i].value->op != OP_CONST;
    uint32_t best = join_terms(reassociator, NULL, root).ready;
    if (reassociator->count < 3 || (best >= reassociator->ready[root->id] && invariants < 2)) return false;
    // The root keeps its identity, so the times of its users are still found by its id.
    Inst *sum = join_terms(reassociator, fn, root).value, *old[2] = {arg(root, 0), arg(root, 1)};
    rewrite(root, root->op, arg(sum, 0), arg(sum, 1));
    reassociator->ready[root->id] = best;
    remove_inst(sum);
    delete_if_dead(old[0]);
    delete_if_dead(old[1]);
    return true;
}

// `hash * 31 + c` becomes `(hash << 5) + (c - hash)`, which takes two cycles after the hash, and not four.
static bool split_product(const Reassociator *reassociator, Function *fn, Inst *sum, uint32_t side) {
    Inst *product = arg(sum, side), *term = arg(sum, !side);
    int64_t factor = 0;
    if (!has_constant(product, OP_MUL, &factor) || !is_used_once(product) || ir_is_narrow(sum->type)) return false;
    Inst *carried = arg(product, 0);
    bool is_above = is_power_of_two((uint64_t)factor - 1);
    if (factor < 15 || factor > INT16_MAX || (!is_above && !is_power_of_two((uint64_t)factor + 1)) ||
        ready_time(reassociator, carried) < CARRIED || ready_time(reassociator, term) >= CARRIED)
        return false;
    Builder builder = builder_before(fn, sum);
    Inst *shifted = build_immediate(&builder, OP_SHL, carried, floor_log2((uint64_t)factor + 1));
    rewrite(sum, OP_ADD, shifted, build_binary(&builder, is_above ? OP_ADD : OP_SUB, term, carried));
    reassociator->ready[sum->id] = ready_time(reassociator, carried) + 2;
    delete_if_dead(product);
    return true;
}

// ---- Reciprocals

static bool is_divisor_again(const Inst *division) {
    enum { FURTHEST = 64 };
    const Inst *later = division->next;
    for (uint32_t steps = 0; later && steps < FURTHEST; steps++, later = later->next)
        if (later->op == OP_FDIV && arg(later, 1) == arg(division, 1)) return true;
    return false;
}

// Each division gets a reciprocal of its own, and value numbering leaves one.
static bool share_reciprocals(Function *fn, Arena *arena) {
    const Block **shared_in = arena_array(arena, const Block *, fn->id_count); // by divisor
    uint32_t known_ids = fn->id_count;
    bool changed = false;
    for_each_inst_in(inst, fn) {
        if (inst->op != OP_FDIV || arg(inst, 1)->op == OP_CONST || arg(inst, 1)->id >= known_ids) continue;
        Inst *divisor = arg(inst, 1);
        const Loop *loop = inst->block->loop;
        bool moves_out = loop && is_invariant(loop, divisor) && inst->block->frequency > preheader_of(loop)->frequency;
        if (!moves_out && shared_in[divisor->id] != inst->block && !is_divisor_again(inst)) continue;
        shared_in[divisor->id] = inst->block;
        Builder builder = builder_before(fn, moves_out ? preheader_of(loop)->last : inst);
        rewrite(inst, OP_FMUL, arg(inst, 0),
                build_binary(&builder, OP_FDIV, float_constant(fn, inst->type, 1), divisor));
        changed = true;
    }
    return changed;
}

bool reassociate_sums(Function *fn, PassContext *context) {
    bool changed = target_allows(target_of(fn), MATH_RECIPROCALS) && fn->module->no_trapping_math &&
                   share_reciprocals(fn, &context->scratch);
    Reassociator reassociator = {.ready = arena_array(&context->scratch, uint32_t, fn->id_count),
                                 .known_ids = fn->id_count};
    bool *is_inner_link = arena_array(&context->scratch, bool, fn->id_count);
    for_each_block(block, fn) {
        if (!block->loop || !is_innermost(block->loop)) continue;
        reassociator.loop = block->loop;
        for_each_inst(inst, block)
            for (uint32_t i = 0; is_associative(fn, inst) && inst->id < reassociator.known_ids && i < 2; i++)
                if (is_link(arg(inst, i), inst)) is_inner_link[arg(inst, i)->id] = true;
        for_each_inst(inst, block) {
            if (inst->id >= reassociator.known_ids) continue;
            reassociator.ready[inst->id] = compute_ready_time(&reassociator, inst);
            if (is_associative(fn, inst) && !is_inner_link[inst->id]) changed |= improve(&reassociator, fn, inst);
            if (inst->op == OP_ADD && !is_inner_link[inst->id])
                changed |= split_product(&reassociator, fn, inst, 0) || split_product(&reassociator, fn, inst, 1);
        }
    }
    return changed;
}
