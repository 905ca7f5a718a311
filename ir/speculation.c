// What may run where the program would not have run it: nothing that can trap, and nothing that can raise a floating
// exception, which a program may test for or turn into a signal. As in C's Annex F, signalling NaNs are left out of
// account, so `feq` and `fne` raise nothing.
#include "ir/speculation.h"

#include "ir/fold.h"

#include <float.h>

bool is_total(const Inst *inst) {
    if (!op_has(inst->op, IS_PURE)) return false;
    if (!op_has(inst->op, MAY_TRAP)) return true;
    const Inst *divisor = arg(inst, 1);
    return divisor->op == OP_CONST && divisor->integer != 0 && divisor->integer != -1;
}

static bool converts_exactly(const Inst *inst) {
    const Inst *integer = arg(inst, 0);
    unsigned digits = inst->type == IR_F32 ? FLT_MANT_DIG : inst->type == IR_F64 ? DBL_MANT_DIG : LDBL_MANT_DIG;
    return ir_bits(integer->type) <= digits ||
           (inst->op == OP_ITOF ? signed_bits(integer) <= digits : possible_ones(integer) <= low_mask(digits));
}

bool may_raise(const Function *fn, const Inst *inst) {
    if (!op_has(inst->op, MAY_RAISE) || inst->flags & INST_QUIET || fn->module->no_trapping_math) return false;
    if (inst->op == OP_ITOF || inst->op == OP_UTOF) return !converts_exactly(inst);
    // Widening is exact. But behind a guard there may be an integer of a union, with the bits of a signalling NaN.
    return inst->op != OP_FCONVERT || ir_is_wider(arg(inst, 0)->type, inst->type) ||
           !op_has(arg(inst, 0)->op, MAY_RAISE);
}
