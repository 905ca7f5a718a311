// Fused multiply-add: for fma(), and, where contraction is allowed, for any sum of which a product is a term.
//
//     fsub %c, (fmul %a, %b)      =>      vfnmadd231sd c, a, b
//
// The instruction overwrites one of its three operands. Which one is settled after allocation, in expand.c.
#include "backend/select/select.h"

#include "ir/vectors.h"

typedef struct {
    Inst *factors[2], *addend;
    Fusion signs;
} Terms;

// Negations cost nothing here.
static Inst *without_negation(Inst *value, Fusion *signs, Fusion sign) {
    for (; value->op == OP_FNEG; value = arg(value, 0)) *signs ^= sign;
    return value;
}

static void emit_fused_as(Selector *selector, const Inst *inst, MOp op, Terms terms) {
    Inst *first = without_negation(terms.factors[0], &terms.signs, NEGATES_PRODUCT);
    Inst *second = without_negation(terms.factors[1], &terms.signs, NEGATES_PRODUCT);
    Inst *addend = without_negation(terms.addend, &terms.signs, NEGATES_ADDEND);
    if (is_in_memory(selector, first) ||
        (!is_in_memory(selector, second) && is_likelier_spilled(selector, first, second)))
        SWAP(first, second);
    bool adds_memory = !is_in_memory(selector, second) && is_in_memory(selector, addend);
    MInst fused = make_r(op, ir_is_vector(inst->type) ? ir_size(inst->type) : 0, result_register(selector, inst));
    fused.fusion = terms.signs | (adds_memory ? ADDS_RIGHT : ADDS_LEFT);
    fused.third = use_register(selector, first);
    fused.left = use_register(selector, adds_memory ? second : addend);
    set_second_operand(selector, &fused, adds_memory ? addend : second);
    emit(selector, fused);
}

static void emit_fused(Selector *selector, const Inst *inst, Terms terms) {
    bool is_vector = ir_is_vector(inst->type);
    emit_fused_as(selector, inst,
                  for_width(is_vector ? M_FMAPS : M_FMASS, ir_size(is_vector ? lane_type(inst->type) : inst->type)),
                  terms);
}

void select_fused_intrinsic(Selector *selector, const Inst *inst, MOp op) {
    emit_fused_as(selector, inst, op,
                  (Terms){{arg(inst, 1), arg(inst, 2)}, arg(inst, 3), (Fusion)(arg(inst, 4)->integer & FUSION_SIGNS)});
}

void select_fma(Selector *selector, const Inst *inst) {
    emit_fused(selector, inst, (Terms){{arg(inst, 0), arg(inst, 1)}, arg(inst, 2), 0});
}

static bool is_product_for(const Inst *value, const Inst *sum) {
    return (value->op == OP_FMUL || value->op == OP_VFMUL) && value->type == sum->type && value->use_count == 1 &&
           value->block == sum->block;
}

// A loop that sums products waits only for its additions, and on most cores an addition alone is quicker.
static bool is_running_sum(const Inst *value, unsigned depth) {
    if (value->op == OP_PHI) {
        for_each_arg(next, value)
            if ((next->op == OP_FADD || next->op == OP_FSUB) && is_loop_header(value->block) &&
                next->block->loop == value->block->loop)
                return true;
    }
    if (!depth || (value->op != OP_FADD && value->op != OP_FSUB) || value->use_count != 1) return false;
    return is_running_sum(arg(value, 0), depth - 1) || is_running_sum(arg(value, 1), depth - 1);
}

bool select_contracted(Selector *selector, const Inst *inst) {
    enum { LONGEST_CHAIN = 8 };
    bool subtracts = inst->op == OP_FSUB || inst->op == OP_VFSUB;
    if ((!subtracts && inst->op != OP_FADD && inst->op != OP_VFADD) || inst->type == IR_F80) return false;
    if (!has_feature(selector->mf, CPU_FMA) || !target_allows(target_of(selector->fn), MATH_CONTRACT)) return false;
    for (uint32_t i = 2; i-- > 0;) {
        Terms terms = {.addend = arg(inst, !i), .signs = !subtracts ? 0 : i ? NEGATES_PRODUCT : NEGATES_ADDEND};
        Inst *term = arg(inst, i), *product = without_negation(term, &terms.signs, NEGATES_PRODUCT);
        if (term->use_count != 1 || !is_product_for(product, inst)) continue;
        if (is_for_speed(selector->mf) && inst->use_count == 1 && is_running_sum(terms.addend, LONGEST_CHAIN))
            return false;
        terms.factors[0] = arg(product, 0);
        terms.factors[1] = arg(product, 1);
        emit_fused(selector, inst, terms);
        return true;
    }
    return false;
}
