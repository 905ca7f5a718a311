// What can be seen only from the whole module: which local symbols are used, and how.
#include "passes/passes.h"

#include "ir/alias.h"

bool is_removable(const Symbol *symbol) {
    return symbol_has(symbol, SYMBOL_LOCAL | SYMBOL_INLINE_ONLY) && !symbol->section && !symbol->alias_of &&
           !symbol_has(symbol, SYMBOL_USED | SYMBOL_CONSTRUCTOR | SYMBOL_DESTRUCTOR);
}

bool may_vanish(const Symbol *symbol) {
    return is_removable(symbol) && is_defined(symbol) && (!symbol->is_kept || symbol->references <= 1);
}

bool names_any_with(const Function *fn, uint32_t symbol_flags) {
    for_each(address, fn->addresses)
        if ((*address)->use_count && (*address)->symbol->function && symbol_has((*address)->symbol, symbol_flags))
            return true;
    return false;
}

typedef void Visitor(Symbol *target, uint32_t times, void *context);

static void visit_references(const Symbol *symbol, Visitor *visit, void *context) {
    if (symbol->alias_of) visit(symbol->alias_of, 1, context);
    if (symbol->data)
        for_each(address, symbol->data->addresses) visit(address->target, 1, context);
    if (symbol->function)
        for_each(address, symbol->function->addresses)
            if ((*address)->use_count) visit((*address)->symbol, (*address)->use_count, context);
}

static void add_references(Symbol *target, uint32_t times, void *context) {
    (void)context;
    target->references += times;
}

void count_references(Module *module) {
    for_each(symbol, module->symbols) (*symbol)->references = 0;
    for_each(symbol, module->symbols) visit_references(*symbol, add_references, NULL);
}

void find_kept_functions(Module *module) {
    Arena arena = {0};
    uint32_t *calls = arena_array(&arena, uint32_t, module->symbols.count);
    count_references(module);
    for_each(symbol, module->symbols) {
        if (!(*symbol)->function) continue;
        for_each_block(block, (*symbol)->function)
            for_each_inst(inst, block)
                if (inst->op == OP_CALL && direct_callee(inst)) calls[direct_callee(inst)->id]++;
    }
    for_each(symbol, module->symbols) (*symbol)->is_kept = calls[(*symbol)->id] < (*symbol)->references;
    arena_release(&arena);
}

typedef struct {
    Arena arena;
    BitSet is_needed;
    SymbolVec work;
} Marker;

static void mark(Symbol *target, uint32_t times, void *context) {
    (void)times;
    Marker *marker = context;
    if (bitset_insert(marker->is_needed, target->id)) vec_push(&marker->arena, &marker->work, target);
}

void remove_unused_symbols(Module *module) {
    Marker marker = {0};
    marker.is_needed = bitset_new(&marker.arena, module->symbols.count);
    for_each(symbol, module->symbols) {
        if ((*symbol)->function) require_order((*symbol)->function);
        if (!is_removable(*symbol)) mark(*symbol, 1, &marker);
    }
    while (marker.work.count) visit_references(vec_pop(&marker.work), mark, &marker);
    for_each(each, module->symbols) {
        Symbol *symbol = *each;
        if (bitset_has(marker.is_needed, symbol->id)) continue;
        if (symbol->function) function_free(symbol->function);
        symbol->function = NULL;
        symbol->data = NULL;
    }
    arena_release(&marker.arena);
}

void remove_inlined_functions(Module *module) {
    count_references(module);
    for_each(each, module->symbols) {
        Symbol *symbol = *each;
        if (!symbol->function || symbol->references || !symbol_has(symbol, SYMBOL_ALWAYS_INLINE) ||
            !is_removable(symbol))
            continue;
        function_free(symbol->function);
        symbol->function = NULL;
    }
}

// ---- Variables

typedef struct {
    BitSet is_written, escapes;
} Usage;

static void note_escape(Symbol *target, uint32_t times, void *context) {
    (void)times;
    bitset_add(((Usage *)context)->escapes, target->id);
}

static bool mentions_local_data(const Function *fn) {
    for_each(address, fn->addresses)
        if ((*address)->symbol->data && symbol_has((*address)->symbol, SYMBOL_LOCAL) &&
            !symbol_has((*address)->symbol, SYMBOL_READ_ONLY))
            return true;
    return false;
}

static void note_usage(Function *fn, Usage *usage) {
    Arena scratch = {0};
    AliasInfo aliases = analyse_aliases(fn, &scratch);
    for_each(address, fn->addresses)
        if (map_get(&aliases.escaped_symbols, (*address)->symbol->id))
            bitset_add(usage->escapes, (*address)->symbol->id);
    for_each_block(block, fn) {
        for_each_inst(inst, block) {
            if (!writes_at_address(inst) && !(inst->flags & INST_VOLATILE)) continue;
            const Inst *object = location_of(&aliases, inst).object;
            if (object->op == OP_GLOBAL) bitset_add(usage->is_written, object->symbol->id);
        }
    }
    arena_release(&scratch);
}

void classify_variables(Module *module) {
    Arena arena = {0};
    Usage usage = {bitset_new(&arena, module->symbols.count), bitset_new(&arena, module->symbols.count)};
    for_each(symbol, module->symbols) {
        if (!(*symbol)->function)
            visit_references(*symbol, note_escape, &usage);
        else if (mentions_local_data((*symbol)->function))
            note_usage((*symbol)->function, &usage);
    }
    for_each(each, module->symbols) {
        Symbol *symbol = *each;
        if (!symbol->data || !is_removable(symbol) || symbol_has(symbol, SYMBOL_READ_ONLY) ||
            bitset_has(usage.escapes, symbol->id))
            continue;
        symbol->flags |= bitset_has(usage.is_written, symbol->id) ? SYMBOL_UNESCAPED : SYMBOL_READ_ONLY;
    }
    arena_release(&arena);
}
