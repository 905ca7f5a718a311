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
#include "ir/build.h"

bool needs_lookup(const MFunction *mf, const Symbol *symbol) {
    return symbol && symbol_has(symbol, SYMBOL_THREAD) && !symbol_has(symbol, SYMBOL_INITIAL_EXEC) &&
           mf->source->module->is_shared && mf->options->output != OUTPUT_ASSEMBLY;
}

// An operand that is the address of such a variable.
typedef struct {
    Use use;
    Block *block; // where to ask
} Mention;

typedef Vec(Mention) MentionVec;

static MentionVec find_mentions(MFunction *mf) {
    MentionVec mentions = {0};
    require_loops(mf->source);
    Block **places = arena_array(mf->arena, Block *, mf->source->blocks.count); // the nearest dominators in no loop
    for_each_block(block, mf->source) places[block->id] = block->loop ? places[block->idom->id] : block;
    for_each_block(block, mf->source) {
        for_each_inst(inst, block) {
            for (uint32_t i = 0; i < inst->arg_count; i++) {
                if (arg(inst, i)->op != OP_GLOBAL || !needs_lookup(mf, arg(inst, i)->symbol)) continue;
                Use use = {inst, i};
                vec_push(mf->arena, &mentions, (Mention){use, places[use_block(use)->id]});
            }
        }
    }
    return mentions;
}

static Inst *build_lookup(Function *fn, Block *block, Symbol *variable) {
    static const Signature signature = {.results = {IR_I64}};
    Builder builder = builder_before(fn, first_non_phi(block));
    return build_call(&builder, &signature, global_address(fn, variable, 0), NULL);
}

void look_up_thread_locals(MFunction *mf) {
    Function *fn = mf->source;
    bool has_any = false;
    for_each(address, fn->addresses) has_any |= needs_lookup(mf, (*address)->symbol);
    if (!has_any) return;
    InstVec lookups = {0};
    Map lookup_numbers = {0}; // by block and variable
    MentionVec mentions = find_mentions(mf);
    for_each(mention, mentions) {
        const Inst *address = arg(mention->use.user, mention->use.index);
        uint64_t *number = map_place(mf->arena, &lookup_numbers, pair_key(mention->block->id, address->symbol->id));
        if (!*number) {
            vec_push(mf->arena, &lookups, build_lookup(fn, mention->block, address->symbol));
            *number = lookups.count;
        }
        Inst *start = lookups.items[*number - 1];
        Builder builder = builder_before(fn, start->next);
        set_arg(mention->use.user, mention->use.index, build_offset(&builder, start, address->offset));
    }
}

void select_lookup(Selector *selector, Inst *call) {
    Address variable = {.kind = AT_TLS_INDEX, .symbol = direct_callee(call)};
    emit(selector,
         (MInst){.op = M_CALL, .form = FORM_SYMBOL, .size = 8, .address = variable, .clobbers = CALLER_SAVED});
    emit_copy(selector, result_register(selector, call), RAX);
    selector->mf->makes_calls = true;
}
