// A load of what the previous iteration stored takes that value from a register:
//
//     a[i] = a[i - 1] + x      =>      t = t + x;  a[i] = t
//
// Going through memory would add several cycles to the path from each iteration to the next.
#include "passes/loops/loops.h"

enum { LARGEST_LOOP_BLOCKS = 8 };

// The store that, one iteration earlier, was the last to write what the load reads; or null.
static const Inst *feeding_store(const Loop *loop, const Inst *load, const Stores *stores, const AliasInfo *aliases) {
    Location now = location_of(aliases, load), earlier = now;
    int64_t step = constant_step(loop, now.base);
    if (step == 0 || step == INT64_MIN) return NULL;
    earlier.offset += step;
    const Inst *source = NULL;
    for_each(each, *stores) {
        const Inst *store = *each;
        Location written = location_of(aliases, store);
        bool is_source =
            same_base(&written, &earlier) && written.offset == earlier.offset && arg(store, 1)->type == load->type;
        if (!same_base(&written, &now) ? may_ever_alias(aliases, load, store, true)
                                       : may_alias(aliases, &written, &now))
            return NULL;
        if (same_base(&written, &now) && may_alias(aliases, &written, &earlier) && (!is_source || source)) return NULL;
        if (is_source) source = store;
    }
    return source && dominates(source->block, latch_of(loop)) ? source : NULL;
}

// The first iteration's load moves before the loop, so it must be one that is sure to happen, or that cannot fail.
static bool can_load_early(const Loop *loop, const Inst *load, Inst *first_address, const AliasInfo *aliases) {
    Location location = location_at(aliases, first_address, ir_size(load->type), load->tag);
    return load->block == loop->header || is_always_readable(&location);
}

static bool carry_in_loop(Function *fn, const Loop *loop, const Stores *stores, const AliasInfo *aliases) {
    bool changed = false;
    Simplifier before = {.builder = builder_before(fn, preheader_of(loop)->last)};
    for_each_inst_in_loop(load, loop) {
        const Inst *store =
            load->op == OP_LOAD && !ir_is_vector(load->type) ? feeding_store(loop, load, stores, aliases) : NULL;
        if (!store || arg(store, 1) == load || !is_affine(loop, arg(load, 0))) continue;
        Inst *address = build_affine(&before, loop, arg(load, 0)).start;
        changed = true;
        if (!can_load_early(loop, load, address, aliases)) continue;
        Inst *phi = new_phi(fn, loop->header, load->type);
        set_arg(phi, entry_index(loop), build_load(&before.builder, load->type, address, load->tag));
        set_arg(phi, !entry_index(loop), arg(store, 1));
        replace_inst(load, phi);
    }
    return changed;
}

bool carry_stored_values(Function *fn, PassContext *context) {
    bool changed = false;
    for_each(loop, fn->loops) {
        Stores stores;
        if (!is_innermost(*loop) || (*loop)->blocks.count > LARGEST_LOOP_BLOCKS) continue;
        if (find_stores(*loop, &stores) && stores.count)
            changed |= carry_in_loop(fn, *loop, &stores, aliases_of(fn, context));
    }
    return changed;
}
