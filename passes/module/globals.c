// What can be seen only from the whole module: which local symbols are used.
#include "passes/passes.h"

bool is_removable(const Symbol *symbol) {
    return symbol_has(symbol, SYMBOL_LOCAL | SYMBOL_INLINE_ONLY) && !symbol->section && !symbol->alias_of &&
           !symbol_has(symbol, SYMBOL_USED | SYMBOL_CONSTRUCTOR | SYMBOL_DESTRUCTOR);
}

// The references that have been seen so far.
typedef struct {
    Arena *arena;
    uint32_t *counts;  // by symbol id
    SymbolVec reached; // each symbol is added at its first reference
} Census;

static Census start_census(const Module *module, Arena *arena) {
    return (Census){arena, arena_array(arena, uint32_t, module->symbols.count), {0}};
}

static void add_references(Census *census, Symbol *target, uint32_t times) {
    if (times && !census->counts[target->id]) vec_push(census->arena, &census->reached, target);
    census->counts[target->id] += times;
}

static void add_references_from(Census *census, const Symbol *symbol) {
    if (symbol->alias_of) add_references(census, symbol->alias_of, 1);
    if (symbol->data)
        for_each(address, symbol->data->addresses) add_references(census, address->target, 1);
    if (symbol->function)
        for_each_pointer(address, symbol->function->addresses) // an addition that is not merged yet has no count
            if (address->symbol->id < symbol->function->module->symbols.count)
                add_references(census, address->symbol, address->use_count);
}

uint32_t *count_references(const Module *module, Arena *arena) {
    Census census = start_census(module, arena);
    for_each(symbol, module->symbols) add_references_from(&census, *symbol);
    return census.counts;
}

static void drop_definition(Symbol *symbol) {
    if (symbol->function) function_free(symbol->function);
    symbol->function = NULL;
    symbol->data = NULL;
}

// Mark and sweep. Putting the blocks in order drops the references that only unreachable code makes.
void remove_unused_symbols(Module *module, Arena *scratch) {
    Census census = start_census(module, scratch);
    for_each_function(fn, module) require_order(fn);
    for_each(symbol, module->symbols) add_references(&census, *symbol, !is_removable(*symbol));
    while (census.reached.count) add_references_from(&census, vec_pop(&census.reached));
    for_each(symbol, module->symbols)
        if (!census.counts[(*symbol)->id]) drop_definition(*symbol);
}

void remove_inlined_functions(Module *module, Arena *scratch) {
    const uint32_t *references = count_references(module, scratch);
    for_each_function(fn, module)
        if (!references[fn->symbol->id] && symbol_has(fn->symbol, SYMBOL_ALWAYS_INLINE) && is_removable(fn->symbol))
            drop_definition(fn->symbol);
}
