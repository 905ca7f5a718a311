// A value that is too much work to follow through the function gets a place in the frame before allocation starts. Each
// instruction that names it then has a short-lived register of its own:
//
//     add v, v, 1       =>       t = load [home];  add t, t, 1;  store [home], t
#include "backend/regalloc/regalloc.h"

// Gives the instruction a fresh register for the web, and adds the load before it or the store after it.
static void use_home(MFunction *mf, MInst *inst, Reg web, Address home, MInstVec *before, MInstVec *after) {
    VirtualRegister info = mf->registers.items[web];
    Reg fresh = new_register(mf, info.is_xmm, info.size);
    MOp move = memory_move(info.is_xmm, info.size);
    bool is_read = false;
    for (uint32_t i = 0; i < READ_OPERANDS; i++)
        if (inst->reads[i] == web) inst->reads[i] = fresh, is_read = true;
    if (is_read) vec_push(mf->arena, before, make_rm(move, info.size, fresh, home));
    if (inst->dst != web) return;
    inst->dst = fresh;
    vec_push(mf->arena, after, make_mr(move, info.size, home, fresh));
}

void demote_long_webs(const Allocation *allocation) {
    MFunction *mf = allocation->mf;
    Address *homes = arena_array(mf->arena, Address, allocation->web_count);
    for_each(web, allocation->too_long)
        homes[*web] = new_frame_object(mf, register_info(allocation, *web)->size,
                                       MIN(register_info(allocation, *web)->size, STACK_ALIGNMENT));
    for_each_pointer(block, mf->blocks) {
        MInstVec code = {0}, after = {0};
        for_each(inst, block->insts) {
            for (uint32_t i = 0; i <= READ_OPERANDS; i++) {
                Reg web = i < READ_OPERANDS ? inst->reads[i] : inst->dst;
                if (web < allocation->web_count && homes[web].kind == AT_FRAME)
                    use_home(mf, inst, web, homes[web], &code, &after);
            }
            vec_push(mf->arena, &code, *inst);
            if (after.count) vec_push(mf->arena, &code, vec_pop(&after));
        }
        block->insts = code;
    }
}
