// Promotion of stack slots to SSA values. The front end gives every variable a slot, and this pass undoes that for the
// variables whose addresses go nowhere:
//
//     store %x, 1
//     %v = load %x            =>      %w = add 1, 2
//     %w = add %v, 2
//
// The algorithm is in ir/ssa.c, because the passes that copy code need it too, to repair SSA form.
#include "passes/passes.h"

bool promote_slots(Function *fn, PassContext *context) { return update_ssa(fn, &context->scratch); }
