// A union that holds now an integer and now a floating number becomes a web of phis of one type, and the other kind of
// work pays for two moves between registers on each trip. Such a web gets a twin of the other type:
//
//     %u = phi f64 [a: %real], [b: bitcast %whole]             %u = phi f64 [a: %real], [b: bitcast %whole]
//     %i = bitcast i64 %u                              =>      %i = phi i64 [a: bitcast %real], [b: %whole]
//
// The moves are then made where a value is born, and nothing waits for them unless the kind really changes. If only one
// of the two webs is still used, the other is dead code.
#include "passes/passes.h"

#include "ir/fold.h"

enum { LARGEST_WEB = 32 };

typedef struct {
    Function *fn;
    Arena *arena;
    Map twins; // by the id of a phi
    Inst *items[LARGEST_WEB];
    uint32_t count;
} Web;

static Inst *twin_of(const Web *web, const Inst *phi) { return (Inst *)(uintptr_t)map_get(&web->twins, phi->id); }

static bool is_in_web(const Web *web, const Inst *phi) {
    for_each(each, *web)
        if (*each == phi) return true;
    return false;
}

// Lists the phis without twins that lead to this one. Says whether some value has come from the other kind.
static bool find_web(Web *web, Inst *first) {
    bool has_cast = false;
    web->items[0] = first;
    web->count = 1;
    for (uint32_t i = 0; i < web->count; i++) {
        for_each_arg(value, web->items[i]) {
            has_cast |= value->op == OP_BITCAST || twin_of(web, value);
            if (value->op != OP_PHI || twin_of(web, value) || is_in_web(web, value)) continue;
            if (web->count == LARGEST_WEB) return false;
            web->items[web->count++] = value;
        }
    }
    return has_cast;
}

static Inst *operand_of_twin(const Web *web, const Inst *phi, uint32_t index, IrType type) {
    Inst *value = arg(phi, index);
    if (value->op == OP_PHI) return twin_of(web, value);
    if (value->op == OP_BITCAST) return arg(value, 0);
    if (value->op == OP_UNDEF) return undefined_value(web->fn, type);
    if (value->op == OP_CONST)
        return bits_constant(web->fn, type, (uint64_t)value->integer & low_mask(ir_bits(type)), 0);
    Builder builder = builder_before(web->fn, pred(phi->block, index)->last);
    return build_convert(&builder, OP_BITCAST, type, value);
}

static void build_twins(Web *web, IrType type) {
    for_each_pointer(phi, *web) {
        Inst *twin = new_phi(web->fn, phi->block, type);
        map_put(web->arena, &web->twins, phi->id, (uintptr_t)twin);
        map_put(web->arena, &web->twins, twin->id, (uintptr_t)phi);
    }
    for_each_pointer(phi, *web)
        for (uint32_t i = 0; i < phi->arg_count; i++) set_arg(twin_of(web, phi), i, operand_of_twin(web, phi, i, type));
}

bool twin_cast_phis(Function *fn, PassContext *context) {
    Web web = {.fn = fn, .arena = &context->scratch};
    bool changed = false;
    for_each_inst_in(inst, fn) {
        if (inst->op != OP_BITCAST || arg(inst, 0)->op != OP_PHI || ir_is_vector(inst->type)) continue;
        Inst *phi = arg(inst, 0);
        if (!twin_of(&web, phi) && find_web(&web, phi)) build_twins(&web, inst->type);
        if (!twin_of(&web, phi)) continue;
        replace_inst(inst, twin_of(&web, phi));
        changed = true;
    }
    return changed;
}
