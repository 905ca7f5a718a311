// Spill slots are shared like registers: two webs that are never live together can wait in the same memory. After
// resolution a virtual register stands for its web's slot, so sharing is a renaming, which the checker then proves.
#include "backend/regalloc/regalloc.h"

typedef struct {
    const Allocation *allocation;
    TenantVec tenants;
    Reg *host; // by web; NO_REG for one that has no slot
} Slots;

static void note_slot(Slots *slots, Reg web) {
    if (!is_virtual(web) || slots->host[web]) return;
    slots->host[web] = web;
    const VirtualRegister *info = register_info(slots->allocation, web);
    if (!info->recipe)
        vec_push(slots->allocation->arena, &slots->tenants,
                 (Tenant){slots->allocation->webs[web].ranges, info->size, info->size, web, web});
}

static void use_host(const Slots *slots, Reg *reg) {
    if (is_virtual(*reg)) *reg = slots->host[*reg];
}

// A longjmp comes back to slots that look dead from where it starts.
void share_spill_slots(const Allocation *allocation) {
    const MFunction *mf = allocation->mf;
    if (mf->calls_setjmp) return;
    Slots slots = {allocation, .host = arena_array(allocation->arena, Reg, allocation->web_count)};
    for_each(block, mf->blocks) {
        for_each(inst, (*block)->insts) {
            note_slot(&slots, inst->dst);
            note_slot(&slots, inst->left);
            note_slot(&slots, inst->right);
        }
    }
    if (slots.tenants.count < 2) return;
    share_memory(allocation->arena, slots.tenants);
    for_each(tenant, slots.tenants) slots.host[tenant->id] = tenant->host;
    for_each(block, mf->blocks) {
        for_each(inst, (*block)->insts) {
            use_host(&slots, &inst->dst);
            use_host(&slots, &inst->left);
            use_host(&slots, &inst->right);
        }
    }
}
