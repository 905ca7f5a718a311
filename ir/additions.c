// A function's additions to its module; additions.h says why they wait.
#include "ir/additions.h"

Symbol *find_symbol_for(const Function *fn, const Name *name) {
    uint64_t number = map_get(&fn->additions.by_name, name->id);
    return number ? fn->additions.symbols.items[number - 1] : find_symbol(fn->module, name);
}

static Symbol *add_symbol(Function *fn, const Name *name, SymbolKind kind) {
    Symbol *symbol = arena_new(&fn->additions.arena, Symbol);
    *symbol = (Symbol){.name = name, .id = fn->module->symbols.count + fn->additions.symbols.count, .kind = kind};
    list_addition(fn, symbol);
    return symbol;
}

void list_addition(Function *fn, Symbol *symbol) {
    vec_push(&fn->arena, &fn->additions.symbols, symbol);
    map_put(&fn->arena, &fn->additions.by_name, symbol->name->id, fn->additions.symbols.count);
}

Symbol *add_declaration(Function *fn, const Name *name) {
    Symbol *symbol = find_symbol_for(fn, name);
    return symbol ? symbol : add_symbol(fn, name, SYMBOL_FUNCTION);
}

// The module may have the name but no longer the data, which it has dropped as unused.
Symbol *add_constant(Function *fn, const Name *name, Data data, uint64_t size, uint32_t align) {
    Symbol *symbol = find_symbol_for(fn, name);
    if (symbol && symbol->data) return symbol;
    symbol = add_symbol(fn, name, SYMBOL_DATA);
    symbol->flags = SYMBOL_LOCAL | SYMBOL_READ_ONLY;
    symbol->size = size;
    symbol->align = align;
    symbol->data = arena_copy(&fn->additions.arena, &data, sizeof data);
    return symbol;
}

void add_flags(Function *fn, Symbol *symbol, uint32_t flags) {
    if (!fn->module->is_read_only)
        symbol->flags |= flags;
    else if (flags & ~symbol->flags)
        vec_push(&fn->arena, &fn->additions.facts, (SymbolFact){symbol->name, flags});
}

Inst *build_added_call(Builder *builder, Symbol *callee, IrType result, uint32_t count, Inst *const *arguments) {
    Arena *arena = &builder->fn->additions.arena;
    Signature *signature = arena_new(arena, Signature);
    *signature = (Signature){{result}, .parameter_count = count, .parameters = arena_array(arena, Parameter, count)};
    for (uint32_t i = 0; i < count; i++) signature->parameters[i].type = arguments[i]->type;
    return build_call(builder, signature, global_address(builder->fn, callee, 0), arguments);
}

// An earlier function may have added the same name, so each reference is pointed at the module's symbol of its name.
void merge_additions(Function *fn) {
    Module *module = fn->module;
    for_each(each, fn->additions.symbols) {
        Symbol *added = *each, *merged = declare_symbol(module, added->name, added->kind);
        added->id = merged->id;
        if (!added->data || merged->data) continue;
        *merged = *added;
        for_each(address, merged->data->addresses) address->target = find_symbol(module, address->target->name);
    }
    for_each(fact, fn->additions.facts) find_symbol(module, fact->name)->flags |= fact->flags;
    if (fn->additions.symbols.count) {
        for_each(address, fn->addresses) (*address)->symbol = module->symbols.items[(*address)->symbol->id];
        rehash_constants(fn);
    }
    if (fn->additions.arena.chunks) vec_push(&module->arena, &module->adopted_arenas, fn->additions.arena);
    fn->additions = (Additions){0};
}
