// What may run where the program would not have run it.
#include "ir/speculation.h"

bool can_speculate(const Inst *inst) {
    if (!op_has(inst->op, IS_PURE)) return false;
    if (!op_has(inst->op, MAY_TRAP)) return true;
    const Inst *divisor = arg(inst, 1);
    return divisor->op == OP_CONST && divisor->integer != 0 && divisor->integer != -1;
}
