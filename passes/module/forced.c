// always_inline. Such a call is inlined whatever the level, the policy or the order in which functions are reached. The
// one exception is a function that is recursive through others of its kind, which becomes an ordinary inline function.
#include "passes/module/inline.h"

static bool is_forced(const Symbol *symbol) { return symbol->function && symbol_has(symbol, SYMBOL_ALWAYS_INLINE); }

// A depth-first search among the always_inline functions. One that is met again while it is open closes a cycle.
bool prepare_forced_inlining(Module *module, Arena *arena) {
    enum { UNSEEN, OPEN, DONE };
    typedef struct {
        Symbol *symbol;
        uint32_t next;
    } Visit;
    uint8_t *progress = arena_array(arena, uint8_t, module->symbols.count);
    Vec(Visit) path = {0};
    bool has_any = false;
    for_each(root, module->symbols) {
        has_any |= is_forced(*root);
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
    return has_any;
}

// The calls that a body brings along are in the blocks that it adds, which the loop comes to in turn.
bool inline_forced_calls(Function *fn, Inlining *inlining) {
    if (!names_symbol_with(fn, SYMBOL_ALWAYS_INLINE)) return false;
    Caller caller = describe_caller(fn, inlining);
    bool changed = false;
    for_each_block(block, fn) {
        for_each_inst_reverse(inst, block) {
            Function *callee = called_body(inst);
            if (!callee || !must_inline(&caller, inst, callee)) continue;
            inline_call(&caller, inst, callee);
            changed = true;
        }
    }
    require_order(fn);
    if (changed) discard_summary(inlining, fn);
    return changed;
}
