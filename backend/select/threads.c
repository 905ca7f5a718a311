// Thread-local variables (Drepper, "ELF Handling For Thread-Local Storage").
//
// Those of the executable, and of the libraries that are loaded with it, lie at a fixed distance from the thread
// pointer: the "initial-exec" model, for which see emit_address. A library that dlopen loads gets its memory later, and
// anywhere, so under -fPIC the code asks the dynamic linker: the "general-dynamic" model. NASM cannot write that one.
//
// The question is written as a call of the variable itself, once for each block that needs it, and outside all loops:
//
//     %n = load @count      =>      %address = call @count()
//                                   %n = load %address
#include "backend/select/select.h"
#include "ir/additions.h"

bool needs_lookup(const MFunction *mf, const Symbol *symbol) {
    return symbol && symbol_has(symbol, SYMBOL_THREAD) && !symbol_has(symbol, SYMBOL_INITIAL_EXEC) &&
           mf->source->module->is_shared && mf->options->output != OUTPUT_ASSEMBLY;
}

typedef struct {
    MFunction *mf;
    InstVec calls;
    Map numbers; // by block and variable: one more than an index of `calls`
} Lookups;

// The address, from the call at the top of the block.
static Inst *look_up(Lookups *lookups, Block *block, const Inst *address) {
    Function *fn = lookups->mf->source;
    uint64_t *number = map_place(lookups->mf->arena, &lookups->numbers, pair_key(block->id, address->symbol->id));
    if (!*number) {
        Builder builder = builder_before(fn, first_non_phi(block));
        vec_push(lookups->mf->arena, &lookups->calls, build_added_call(&builder, address->symbol, IR_I64, 0, NULL));
        *number = lookups->calls.count;
    }
    Inst *start = lookups->calls.items[*number - 1];
    Builder builder = builder_before(fn, start->next);
    return build_offset(&builder, start, address->offset);
}

void look_up_thread_locals(MFunction *mf) {
    Function *fn = mf->source;
    bool has_any = false;
    for_each(address, fn->addresses) has_any |= needs_lookup(mf, (*address)->symbol);
    if (!has_any) return;
    require_loops(fn);
    Block **places = arena_array(mf->arena, Block *, fn->blocks.count); // the nearest dominators in no loop
    for_each_block(block, fn) places[block->id] = block->loop ? places[block->idom->id] : block;
    Lookups lookups = {.mf = mf};
    uint32_t first_added = fn->id_count;
    for_each_inst_in(inst, fn)
        for (uint32_t i = 0; i < inst->arg_count && inst->id < first_added; i++)
            if (arg(inst, i)->op == OP_GLOBAL && needs_lookup(mf, arg(inst, i)->symbol))
                set_arg(inst, i, look_up(&lookups, places[use_block((Use){inst, i})->id], arg(inst, i)));
}
