// always_inline. Such a call is inlined whatever the level, the policy or the order in which functions are reached. Two
// kinds of function need care first, because they call themselves.
//
// One is truly recursive, and is then an ordinary inline function. The other is a header's wrapper round the library
// function of the same name, which is the one that it means:
//
//     extern inline ssize_t read(...) { return is_too_long ? __read_chk(...) : read(...); }
#include "passes/module/inline.h"

static bool is_forced(const Symbol *symbol) { return symbol->function && symbol_has(symbol, SYMBOL_ALWAYS_INLINE); }

// The optimizer turns __read_chk into read where it can, so that too is a call of the function itself.
static bool is_wrapper(const Symbol *symbol, Arena *arena) {
    if (!is_forced(symbol) || !symbol_has(symbol, SYMBOL_INLINE_ONLY)) return false;
    const Name *checked = intern_string(arena_format(arena, "__%s_chk", symbol->name->text));
    for_each(address, symbol->function->addresses)
        if ((*address)->use_count && ((*address)->symbol == symbol || (*address)->symbol->name == checked)) return true;
    return false;
}

static void redirect_calls(Function *fn, Symbol *const *body_of, uint32_t count) {
    for_each_block(block, fn) {
        for_each_inst(inst, block) {
            const Symbol *callee = inst->op == OP_CALL ? direct_callee(inst) : NULL;
            Symbol *body = callee && callee->id < count ? body_of[callee->id] : NULL;
            if (body && body != fn->symbol) set_arg(inst, 0, global_address(fn, body, 0));
        }
    }
}

// Each wrapper's body moves to a new local symbol. Other functions call that, and the name is left to the library.
static void rename_wrappers(Module *module, Arena *arena) {
    enum { OF_THE_BODY = SYMBOL_ALWAYS_INLINE | SYMBOL_INLINE_HINT | SYMBOL_FORWARDING };
    uint32_t count = module->symbols.count;
    Symbol **body_of = arena_array(arena, Symbol *, count);
    for (uint32_t id = 0; id < count; id++) {
        Symbol *symbol = module->symbols.items[id];
        if (!is_wrapper(symbol, arena)) continue;
        Symbol *body = body_of[id] = new_local_symbol(module, symbol->name->text, SYMBOL_FUNCTION);
        body->flags |= symbol->flags & OF_THE_BODY;
        symbol->flags &= ~(uint32_t)(OF_THE_BODY | SYMBOL_INLINE_ONLY);
        SWAP(body->function, symbol->function);
        SWAP(body->description, symbol->description);
        body->function->symbol = body;
    }
    for (uint32_t id = 0; module->symbols.count > count && id < module->symbols.count; id++)
        if (module->symbols.items[id]->function) redirect_calls(module->symbols.items[id]->function, body_of, count);
}

// A depth-first search among the always_inline functions. One that is met again while it is open closes a cycle.
static void break_cycles(const Module *module, Arena *arena) {
    enum { UNSEEN, OPEN, DONE };
    typedef struct {
        Symbol *symbol;
        uint32_t next;
    } Visit;
    uint8_t *progress = arena_array(arena, uint8_t, module->symbols.count);
    Vec(Visit) path = {0};
    for_each(root, module->symbols) {
        if (is_forced(*root) && progress[(*root)->id] == UNSEEN) vec_push(arena, &path, (Visit){*root, 0});
        while (path.count) {
            Visit *visit = &vec_last(path);
            InstVec addresses = visit->symbol->function->addresses;
            progress[visit->symbol->id] = visit->next < addresses.count ? OPEN : DONE;
            if (visit->next == addresses.count) {
                path.count--;
                continue;
            }
            const Inst *address = addresses.items[visit->next++];
            if (!address->use_count || !is_forced(address->symbol)) continue;
            if (progress[address->symbol->id] == OPEN) address->symbol->flags &= ~(uint32_t)SYMBOL_ALWAYS_INLINE;
            if (progress[address->symbol->id] == UNSEEN) vec_push(arena, &path, (Visit){address->symbol, 0});
        }
    }
}

bool prepare_forced_inlining(Module *module) {
    bool has_any = false;
    for_each(symbol, module->symbols) has_any |= is_forced(*symbol);
    if (!has_any) return false;
    Arena arena = {0};
    rename_wrappers(module, &arena);
    break_cycles(module, &arena);
    arena_release(&arena);
    return true;
}

// The calls that a body brings along are in the blocks that it adds, which the loop comes to in turn.
bool inline_forced_calls(Function *fn) {
    if (!names_any_with(fn, SYMBOL_ALWAYS_INLINE)) return false;
    Caller caller = describe_caller(fn);
    bool changed = false;
    for_each_block(block, fn) {
        for_each_inst_reverse(inst, block) {
            Symbol *callee = inst->op == OP_CALL ? direct_callee(inst) : NULL;
            if (!callee || !callee->function || !must_inline(&caller, inst, callee->function)) continue;
            inline_call(fn, inst, callee->function);
            changed = true;
        }
    }
    require_order(fn);
    fn->summary.is_valid &= !changed;
    return changed;
}
