// Reductions: values that gather a result by one associative operation, so that each lane may gather its own part.
// However the source goes about it, the iteration's work is brought into the form `phi op term`:
//
//     if (a[i] > 0) s = s + a[i] - b[i];      =>      s = s + (a[i] > 0 ? a[i] - b[i] : 0)
//
// Nothing else may need the running value, or the vector loop will fail to find its lanes. Floating sums and products
// depend on their order, and qualify only where that may change.
#include "passes/vectors/plan.h"

#include <math.h>

typedef struct {
    Plan *plan;
    Carried *carried;
    Builder builder; // at the end of the copy
    Map terms;       // by id, for the values that depend on the phi: the term that they have gathered, or UNSUITABLE
    bool is_flag;    // the value has been taken to be 0 or 1
} Gatherer;

enum { UNSUITABLE = 1 };

Inst *identity_of(Function *fn, Op op, IrType type) {
    int64_t most = (int64_t)low_mask(MIN(ir_bits(type), 64) - 1);
    switch (op) {
    case OP_MUL: return int_constant(fn, type, 1);
    case OP_AND:
    case OP_VMINU: return int_constant(fn, type, -1);
    case OP_VMIN: return int_constant(fn, type, most);
    case OP_VMAX: return int_constant(fn, type, -most - 1);
    case OP_FMUL: return float_constant(fn, type, 1);
    case OP_VFMIN: return float_constant(fn, type, INFINITY);
    case OP_VFMAX: return float_constant(fn, type, -INFINITY);
    default: return bits_constant(fn, type, 0, 0);
    }
}

static Op family_of(Op op) { return op == OP_SUB ? OP_ADD : op == OP_FSUB ? OP_FADD : op; }

static bool may_reorder(const Plan *plan, Op op) {
    if (op == OP_FADD || op == OP_FMUL) return allows(plan, MATH_REASSOCIATE | MATH_NO_SIGNED_ZEROS);
    if (op == OP_VFMIN || op == OP_VFMAX) return allows(plan, MATH_FINITE | MATH_NO_SIGNED_ZEROS);
    return op_has(op, IS_MODULAR) || vector_ops[op].rule == LANES_CHOOSE;
}

static uint64_t note_of(const Gatherer *gatherer, const Inst *value) { return map_get(&gatherer->terms, value->id); }
static Inst *term_of(const Gatherer *gatherer, const Inst *value) {
    return (Inst *)(uintptr_t)note_of(gatherer, value);
}

// A term in the phi's type, though C has promoted the arithmetic. The phi stands for "nothing yet".
static Inst *in_own_type(Gatherer *gatherer, Inst *term) {
    const Carried *carried = gatherer->carried;
    IrType type = carried->phi->type;
    if (term == carried->phi) return identity_of(gatherer->plan->fn, carried->op, type);
    if (term->op == OP_CONST && term->type != type) return int_constant(gatherer->plan->fn, type, term->integer);
    return term->type == type ? term : build_resize(&gatherer->builder, type, term, false);
}

// The operation of a promoted minimum in the phi's own type, or OP_COUNT. It must choose among numbers of that type.
static Op narrow_extreme(Plan *plan, const Inst *inst, Inst *chain, Inst *term, IrType type) {
    if (inst->type == type) return inst->op;
    if (chain->op == OP_SEXT) return fits_signed(plan, term, type) ? inst->op : OP_COUNT;
    if (chain->op != OP_ZEXT || !fits_unsigned(plan, term, type)) return OP_COUNT;
    return inst->op == OP_VMIN ? OP_VMINU : inst->op == OP_VMAX ? OP_VMAXU : inst->op;
}

static Inst *gather_operation(Gatherer *gatherer, const Inst *inst) {
    Carried *carried = gatherer->carried;
    IrType type = carried->phi->type;
    uint32_t side = !note_of(gatherer, arg(inst, 0));
    Inst *chain = arg(inst, side), *term = arg(inst, !side);
    Op op = inst->op;
    if (vector_ops[op].rule == LANES_CHOOSE) op = narrow_extreme(gatherer->plan, inst, chain, term, type);
    if (op == OP_COUNT || note_of(gatherer, term) || (side && family_of(op) != op)) return NULL;
    if (!may_reorder(gatherer->plan, family_of(op)) || (carried->op != OP_COUNT && carried->op != family_of(op)))
        return NULL;
    carried->op = family_of(op);
    term = in_own_type(gatherer, term);
    if (term_of(gatherer, chain) != carried->phi)
        return build_inst(&gatherer->builder, op, type, 2, (Inst *[]){term_of(gatherer, chain), term});
    return op == carried->op ? term : build_unary(&gatherer->builder, op == OP_SUB ? OP_NEG : OP_FNEG, term);
}

// Of a flag that is 0 or 1, `!flag` is `flag ^ 1`, and `flag != 0` is the flag.
static Inst *gather_flag_test(Gatherer *gatherer, const Inst *test) {
    Carried *carried = gatherer->carried;
    Inst *term = term_of(gatherer, arg(test, 0));
    if (test->op == OP_EQ && carried->op == OP_COUNT) carried->op = OP_XOR;
    if ((carried->op != OP_XOR && (carried->op != OP_OR || test->op == OP_EQ)) ||
        !is_boolean(gatherer->plan, carried->start))
        return NULL;
    term = in_own_type(gatherer, term);
    gatherer->is_flag = true;
    if (!is_boolean(gatherer->plan, term)) return NULL;
    return test->op == OP_EQ ? build_immediate(&gatherer->builder, OP_XOR, term, 1) : term;
}

static Inst *gather(Gatherer *gatherer, const Inst *inst) {
    for_each_arg(value, inst)
        if (note_of(gatherer, value) == UNSUITABLE) return NULL;
    if (is_extension(inst) || inst->op == OP_TRUNC)
        return ir_is_wider(gatherer->carried->phi->type, inst->type) ? NULL : term_of(gatherer, arg(inst, 0));
    if (is_equality(inst->op) && is_constant(arg(inst, 1), 0) && !ir_is_wider(gatherer->carried->phi->type, IR_I32))
        return gather_flag_test(gatherer, inst);
    if (inst->op != OP_SELECT) return inst->arg_count == 2 && inst->type ? gather_operation(gatherer, inst) : NULL;
    if (note_of(gatherer, arg(inst, 0)) || !note_of(gatherer, arg(inst, 1)) || !note_of(gatherer, arg(inst, 2)) ||
        gatherer->carried->op == OP_COUNT)
        return NULL;
    Inst *if_true = in_own_type(gatherer, term_of(gatherer, arg(inst, 1)));
    return build_select(&gatherer->builder, arg(inst, 0), if_true,
                        in_own_type(gatherer, term_of(gatherer, arg(inst, 2))));
}

static bool depends_on_phi(const Gatherer *gatherer, const Inst *inst) {
    for_each_arg(value, inst)
        if (note_of(gatherer, value)) return true;
    return false;
}

// `if (c) found = 1` asks whether any lane has chosen, and `if (c) last = i` for the greatest that one has.
static bool find_choice(Gatherer *gatherer) {
    Plan *plan = gatherer->plan;
    Carried *carried = gatherer->carried;
    const Inst *next = carried->next;
    if (next->op != OP_SELECT || (arg(next, 1) != carried->phi && arg(next, 2) != carried->phi)) return false;
    uint32_t side = arg(next, 1) == carried->phi;
    Inst *chosen = arg(next, 1 + side), *arms[2];
    const Carried *counter = carried_by(plan, chosen);
    bool rises = counter && counter->level == OWN_LOOP && counter->cannot_wrap && counter->step->op == OP_CONST &&
                 counter->step->integer > 0 && is_non_negative(counter->start);
    if (!rises && !is_fixed(plan, chosen)) return false;
    carried->op = rises ? OP_VMAX : OP_OR;
    carried->keeps_choice = true;
    carried->choice = rises ? NULL : chosen;
    arms[side] = rises ? chosen : int_constant(plan->fn, IR_I32, -1);
    arms[!side] = identity_of(plan->fn, carried->op, arms[side]->type);
    carried->term = build_select(&gatherer->builder, arg(next, 0), arms[0], arms[1]);
    return true;
}

static bool find_term(Plan *plan, Carried *carried) {
    Block *last = plan->body[last_region(plan)];
    Gatherer gatherer = {plan, carried, builder_at_end(plan->fn, last, carried->next->position), {0}, false};
    if (find_choice(&gatherer)) return true;
    carried->op = OP_COUNT;
    map_put(plan->arena, &gatherer.terms, carried->phi->id, (uintptr_t)carried->phi);
    for_each_inst_of_plan(inst, plan) {
        if (!depends_on_phi(&gatherer, inst)) continue;
        Inst *term = gather(&gatherer, inst);
        map_put(plan->arena, &gatherer.terms, inst->id, term ? (uintptr_t)term : UNSUITABLE);
    }
    if (note_of(&gatherer, carried->next) <= UNSUITABLE || carried->op == OP_COUNT) return false;
    carried->term = in_own_type(&gatherer, term_of(&gatherer, carried->next));
    return !gatherer.is_flag || is_boolean(plan, carried->term);
}

void find_reductions(Plan *plan) {
    for_each(carried, plan->carried)
        if (carried->level == OWN_LOOP && !carried->step && !plan->has_failed)
            plan->has_failed = !find_term(plan, carried);
}
