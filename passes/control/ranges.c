// Uses what earlier branches have shown about a value:
//
//     br (lt %i, 0), out, in                       br (lt %i, 0), out, in
//     in:  %a = eq %i, -1;  %b = sext %i     =>    in:  %a is 0;  %b = zext %i
//
// A comparison whose answer is known becomes a constant, and a signed operation on values that
// cannot be negative becomes its cheaper unsigned twin.
#include "passes/control/facts.h"

static bool is_non_negative_at(Place place, const Inst *value) { return bounds_at(place, value).low >= 0; }

static bool use_range(Function *fn, Inst *inst) {
    Place place = {inst->block, NO_SUCCESSOR};
    if (is_int_compare(inst->op)) {
        Verdict verdict = decide_test(place, (Test){inst->op, arg(inst, 0), arg(inst, 1)});
        if (verdict != UNDECIDED) replace_inst(inst, int_constant(fn, IR_I32, verdict));
        return verdict != UNDECIDED;
    }
    if (inst->op == OP_BR && arg(inst, 0)->use_count > 1 && arg(inst, 0)->op != OP_CONST) {
        Verdict verdict = decide_test(place, test_on_edge(inst->block, 0));
        if (verdict != UNDECIDED) set_arg(inst, 0, int_constant(fn, IR_I32, verdict));
        return verdict != UNDECIDED;
    }
    bool is_division = inst->op == OP_DIV || inst->op == OP_REM;
    if (!is_division && inst->op != OP_SEXT) return false;
    if (!is_non_negative_at(place, arg(inst, 0)) || (is_division && !is_non_negative_at(place, arg(inst, 1))))
        return false;
    // The unsigned operation is right only under these branches. A later pass may hoist it above them, but that is
    // harmless, because its uses stay here.
    if (!is_division) inst->flags = INST_NO_WRAP;
    inst->op = inst->op == OP_SEXT ? OP_ZEXT : inst->op == OP_DIV ? OP_UDIV : OP_UREM;
    return true;
}

bool use_ranges(Function *fn, PassContext *context) {
    (void)context;
    bool changed = false;
    for (uint32_t i = 1; i < fn->blocks.count; i++)
        for_each_inst(inst, fn->blocks.items[i]) changed |= use_range(fn, inst);
    return changed;
}
