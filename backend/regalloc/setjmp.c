// Values that must outlive a longjmp. When setjmp returns for the second time, the code since the first has run, and
// has reused registers and stack slots as if it would never come back. Even a value's own slot is not safe, for in a
// loop the same instruction may have given it a new value:
//
//     loop:  now = reading();  if (...) { first = now;  setjmp(back); ... }  step();
//
// Here `first` and `now` are one value. So whatever is live across the call is copied just before it, to a register or
// slot that nothing else writes, and copied back just after it.
#include "backend/regalloc/regalloc.h"

static void keep_registers(const Allocation *allocation, uint32_t call, MInstVec *saves, MInstVec *restores) {
    MFunction *mf = allocation->mf;
    for (Reg web = FIRST_VIRTUAL; web < allocation->web_count; web++) {
        VirtualRegister info = *register_info(allocation, web);
        if (info.recipe || !overlaps(allocation->webs[web].ranges, point(write_point(call)))) continue;
        Reg kept = new_register(mf, info.is_xmm, info.size);
        vec_push(mf->arena, saves, make_rr(M_COPY, 8, kept, web));
        vec_push(mf->arena, restores, make_rr(M_COPY, 8, web, kept));
    }
}

static void copy_long_double(MFunction *mf, MInstVec *code, Address to, Address from) {
    Reg carrier = new_register(mf, true, ir_size(IR_F80));
    vec_push(mf->arena, code, make_rm(M_MOVUPS, 0, carrier, from));
    vec_push(mf->arena, code, make_mr(M_MOVUPS, 0, to, carrier));
}

// A long double lives in the frame, and can be overwritten only if its instruction may run again.
static void keep_long_doubles(MFunction *mf, MInstVec *saves, MInstVec *restores) {
    for (uint32_t i = 0, count = mf->frame.count; i < count; i++) {
        const Inst *value = mf->frame.items[i].value;
        if (!value || value->type != IR_F80 || !value->block || !may_repeat(mf->source, value->block)) continue;
        Address home = {.kind = AT_FRAME, .frame_object = i},
                kept = new_frame_object(mf, ir_size(IR_F80), ir_size(IR_F80));
        copy_long_double(mf, saves, kept, home);
        copy_long_double(mf, restores, home, kept);
    }
}

void keep_values_for_longjmp(const Allocation *allocation) {
    MFunction *mf = allocation->mf;
    // Last to first, so that the numbers of the calls that are still to do stay right.
    for (uint32_t i = allocation->calls.count; i-- > 0;) {
        uint32_t call = allocation->calls.items[i];
        MBlock *block = allocation->block_of[call];
        uint32_t place = call - block->first;
        if (!block->insts.items[place].returns_twice) continue;
        MInstVec saves = {0}, restores = {0};
        keep_registers(allocation, call, &saves, &restores);
        keep_long_doubles(mf, &saves, &restores);
        insert_machine_insts(mf, block, place + 1, restores.items, restores.count);
        insert_machine_insts(mf, block, place, saves.items, saves.count);
    }
}
