// Uses what its definition and earlier branches have shown about a value:
//
//     br (lt %i, 0), out, in                       br (lt %i, 0), out, in
//     in:  %a = eq %i, -1;  %b = sext %i     =>    in:  %a is 0;  %b = zext %i
//
// A comparison whose answer is known becomes a constant, and a signed operation on values that
// cannot be negative becomes its cheaper unsigned twin.
#include "passes/control/facts.h"

// The unsigned operation is right only under these branches. A later pass may hoist it above them, but that is
// harmless, because its uses stay here. A division of 32 bits is quicker than one of 64, and has a shorter reciprocal.
static bool narrow_division(Function *fn, Inst *inst, Place place) {
    bool is_signed = inst->op == OP_DIV || inst->op == OP_REM;
    if (inst->flags & INST_EXACT || (!is_signed && inst->type == IR_I32)) return false;
    Bounds dividend = bounds_at(place, arg(inst, 0), true), divisor = bounds_at(place, arg(inst, 1), true);
    if (dividend.low < 0 || divisor.low < 0) return false;
    if (is_signed) inst->op = inst->op == OP_DIV ? OP_UDIV : OP_UREM;
    if (inst->type == IR_I32 || dividend.high > INT32_MAX || divisor.high > INT32_MAX) return is_signed;
    Builder builder = builder_before(fn, inst);
    Inst *left = build_resize(&builder, IR_I32, arg(inst, 0), false);
    Inst *right = arg(inst, 1)->op == OP_CONST ? int_constant(fn, IR_I32, arg(inst, 1)->integer)
                                               : build_resize(&builder, IR_I32, arg(inst, 1), false);
    replace_inst(inst, build_resize(&builder, IR_I64, build_binary(&builder, inst->op, left, right), false));
    return true;
}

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
    if (op_has(inst->op, IS_DIVISION)) return narrow_division(fn, inst, place);
    if (inst->op != OP_SEXT || bounds_at(place, arg(inst, 0), false).low < 0) return false;
    inst->flags = INST_NO_WRAP;
    inst->op = OP_ZEXT;
    return true;
}

bool use_ranges(Function *fn, PassContext *context) {
    (void)context;
    bool changed = false;
    for_each_inst_in(inst, fn) changed |= use_range(fn, inst);
    return changed;
}
