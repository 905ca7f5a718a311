// The order of the call graph: a depth-first search that lists each function once its callees are listed.
#include "ir/analysis.h"

typedef enum __attribute__((packed)) { UNSEEN, OPEN, LISTED } Progress;

// Any function whose address is used counts as a callee, since a later pass may turn that use into a call.
static void push_callees(const Function *fn, const Progress *progress, SymbolVec *stack, Arena *arena) {
    for_each(address, fn->addresses) {
        Symbol *symbol = (*address)->symbol;
        if ((*address)->use_count && symbol->function && progress[symbol->id] == UNSEEN) vec_push(arena, stack, symbol);
    }
}

SymbolVec bottom_up_functions(const Module *module, Arena *arena) {
    Progress *progress = arena_array(arena, Progress, module->symbols.count);
    SymbolVec order = {0}, stack = {0};
    for_each(root, module->symbols) {
        if ((*root)->function) vec_push(arena, &stack, *root);
        while (stack.count) {
            Symbol *symbol = vec_last(stack);
            if (progress[symbol->id] == UNSEEN) {
                progress[symbol->id] = OPEN;
                push_callees(symbol->function, progress, &stack, arena);
                continue;
            }
            if (progress[symbol->id] == OPEN) vec_push(arena, &order, symbol);
            progress[symbol->id] = LISTED;
            stack.count--;
        }
    }
    return order;
}

WaveVec bottom_up_waves(const Module *module, Arena *arena) {
    uint32_t *next_wave = arena_array(arena, uint32_t, module->symbols.count); // by symbol; 0 until it has its own
    SymbolVec order = bottom_up_functions(module, arena);
    WaveVec waves = {0};
    for_each_pointer(symbol, order) {
        uint32_t wave = 0;
        for_each_pointer(address, symbol->function->addresses)
            if (address->use_count) wave = MAX(wave, next_wave[address->symbol->id]);
        if (wave == waves.count) vec_push(arena, &waves, (SymbolVec){0});
        vec_push(arena, &waves.items[wave], symbol);
        next_wave[symbol->id] = wave + 1;
    }
    return waves;
}
