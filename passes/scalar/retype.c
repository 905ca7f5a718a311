// Retyping: phis that carry the bits of floats become floating phis, and the other way round.
//
//     %b = bitcast i32 %f;  ...  %p = phi i32 [a: %b], [b: 0];  %g = bitcast f32 %p      =>      %g = phi f32 [a: %f],
//     [b: 0.0]
//
// Such phis come from unions, and from structs that are copied as words. Each bitcast moves a value between the two
// kinds of register. Phis that feed one another form a web, which takes the kind that needs fewer moves at its edges.
#include "passes/passes.h"

#include "support/bitset.h"

typedef struct {
    Function *fn;
    Arena *arena;
    UseIndex uses;
    BitSet is_seen;
    InstVec web;
} Retyper;

static IrType other_kind(IrType type) {
    if (ir_is_float(type)) return ir_integer_type(ir_size(type));
    return type == IR_I32 ? IR_F32 : IR_F64;
}

static void add_to_web(Retyper *retyper, Inst *phi) {
    if (bitset_insert(retyper->is_seen, phi->id)) vec_push(retyper->arena, &retyper->web, phi);
}

// Constants and memory serve either kind.
static float gain_at_edge(const Inst *neighbour, Op indifferent, const Block *block) {
    if (neighbour->op == OP_BITCAST) return block->frequency;
    return neighbour->op == indifferent || neighbour->op == OP_CONST || neighbour->op == OP_UNDEF ? 0
                                                                                                  : -block->frequency;
}

// Finds the web of a phi, and returns the moves that retyping it would save in one call.
static float survey_web(Retyper *retyper, Inst *first) {
    float gain = 0;
    retyper->web.count = 0;
    add_to_web(retyper, first);
    for (uint32_t i = 0; i < retyper->web.count; i++) {
        const Inst *phi = retyper->web.items[i];
        for (uint32_t k = 0; k < phi->arg_count; k++) {
            Inst *value = arg(phi, k);
            if (value->op == OP_PHI)
                add_to_web(retyper, value);
            else
                gain += gain_at_edge(value, value->use_count == 1 ? OP_LOAD : OP_CONST, pred(phi->block, k));
        }
        UseList uses = uses_of(&retyper->uses, phi);
        for_each(use, uses) {
            if (use->user->op == OP_PHI)
                add_to_web(retyper, use->user);
            else
                gain += gain_at_edge(use->user, use->index ? OP_STORE : OP_CONST, use->user->block);
        }
    }
    return gain;
}

// A bitcast goes on each edge of the web. Simplification then cancels those that meet another.
static void retype_web(const Retyper *retyper) {
    IrType old = retyper->web.items[0]->type, type = other_kind(old);
    for_each(each, retyper->web) {
        Inst *phi = *each;
        UseList uses = uses_of(&retyper->uses, phi);
        phi->type = type;
        for_each(use, uses) {
            if (use->user->op == OP_PHI) continue;
            Builder builder = builder_before(retyper->fn, use->user);
            set_arg(use->user, use->index, build_convert(&builder, OP_BITCAST, old, phi));
        }
        for (uint32_t i = 0; i < phi->arg_count; i++) {
            if (arg(phi, i)->op == OP_PHI) continue;
            Builder builder = builder_before(retyper->fn, pred(phi->block, i)->last);
            set_arg(phi, i, build_convert(&builder, OP_BITCAST, type, arg(phi, i)));
        }
    }
}

bool retype_phis(Function *fn, PassContext *context) {
    InstVec cast_phis = {0};
    for_each_inst_in(inst, fn)
        if (inst->op == OP_BITCAST && arg(inst, 0)->op == OP_PHI) vec_push(&context->scratch, &cast_phis, arg(inst, 0));
    if (!cast_phis.count) return false;
    require_frequencies(fn);
    Arena *arena = &context->scratch;
    Retyper retyper = {fn, arena, index_uses(fn, arena), bitset_new(arena, fn->id_count), {0}};
    bool changed = false;
    for_each(phi, cast_phis) {
        if (bitset_has(retyper.is_seen, (*phi)->id) || survey_web(&retyper, *phi) <= 0) continue;
        retype_web(&retyper);
        changed = true;
    }
    return changed;
}
