// Running an instruction where the program would not have run it.
#ifndef IR_SPECULATION_H
#define IR_SPECULATION_H

#include "ir/ir.h"

// Whether it is pure, and safe to run where the program would not have run it.
bool can_speculate(const Inst *inst);

#endif
