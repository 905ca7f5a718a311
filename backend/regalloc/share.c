// Spill slots are shared like registers: two webs that are never live together can wait in the same memory. After
// resolution a virtual register stands for its web's slot, so sharing is a renaming, which the checker then proves.
//
//     v1  W----R                v1 and v3 both become v1, and so have one slot
//     v2     W--------R
//     v3          W------R
#include "backend/regalloc/regalloc.h"

// The webs that are in their slots somewhere. One with a recipe needs no slot.
static TenantVec find_spilled_webs(const Allocation *allocation) {
    TenantVec tenants = {0};
    BitSet is_seen = bitset_new(allocation->arena, allocation->web_count);
    for_each_machine_inst(inst, allocation->mf) {
        if (!is_virtual(MAX(inst->dst, MAX(inst->left, inst->right)))) continue;
        const Reg operands[] = {inst->dst, inst->left, inst->right};
        for (const Reg *web = operands; web < operands + COUNT_OF(operands); web++) {
            if (!is_virtual(*web) || recipe_for(allocation->mf, *web) || !bitset_insert(is_seen, *web)) continue;
            uint32_t size = register_info(allocation, *web)->size;
            vec_push(allocation->arena, &tenants, (Tenant){allocation->webs[*web].ranges, size, size, *web, *web});
        }
    }
    return tenants;
}

void share_spill_slots(const Allocation *allocation) {
    TenantVec tenants = find_spilled_webs(allocation);
    // A longjmp comes back to slots that look dead from where it starts.
    if (tenants.count < 2 || allocation->mf->calls_setjmp) return;
    share_memory(allocation->arena, tenants);
    Reg *hosts = arena_array(allocation->arena, Reg, allocation->web_count);
    for (Reg reg = 0; reg < allocation->web_count; reg++) hosts[reg] = reg;
    for_each(tenant, tenants) hosts[tenant->id] = tenant->host;
    for_each_machine_inst(inst, allocation->mf) rename_operands(inst, hosts);
}
