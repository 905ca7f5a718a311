// The symbol table of a module.
#include "ir/module.h"

#include "ir/description.h"

#include <stdio.h>

Module *module_new(const char *name) {
    Arena arena = {0};
    Module *module = arena_new(&arena, Module);
    module->arena = arena;
    module->name = intern_string(name)->text;
    module_file(module, intern_string(name));
    vec_push(&module->arena, &module->inlined_calls, (Position){0});
    return module;
}

Module *module_like(const Module *model) {
    Module *module = module_new(model->name);
    module->target = model->target;
    module->is_shared = model->is_shared;
    module->no_builtins = model->no_builtins;
    module->no_trapping_math = model->no_trapping_math;
    return module;
}

bool have_same_options(const Module *a, const Module *b) {
    return a->target.features == b->target.features && a->target.liberties == b->target.liberties &&
           a->is_shared == b->is_shared && a->no_builtins == b->no_builtins &&
           a->no_trapping_math == b->no_trapping_math;
}

void module_free(Module *module) {
    for_each_function(fn, module) function_free(fn);
    Arena arena = module->arena; // first, since the module itself may lie in any of its arenas
    for_each(adopted, module->adopted_arenas) arena_release(adopted);
    arena_release(&arena);
}

uint16_t module_file(Module *module, const Name *path) {
    uint64_t *number = map_place(&module->arena, &module->file_by_name, path->id);
    if (!*number) {
        if (module->files.count <= UINT16_MAX) vec_push(&module->arena, &module->files, path);
        *number = module->files.count;
    }
    return (uint16_t)(*number - 1);
}

Symbol *find_symbol(const Module *module, const Name *name) {
    uint64_t number = map_get(&module->symbol_by_name, name->id);
    return number ? module->symbols.items[number - 1] : NULL;
}

void add_symbol_to(Module *module, Symbol *symbol) {
    symbol->id = module->symbols.count;
    vec_push(&module->arena, &module->symbols, symbol);
    map_put(&module->arena, &module->symbol_by_name, symbol->name->id, module->symbols.count);
}

Symbol *declare_symbol(Module *module, const Name *name, SymbolKind kind) {
    uint64_t *number = map_place(&module->arena, &module->symbol_by_name, name->id);
    if (!*number) {
        Symbol *symbol = arena_new(&module->arena, Symbol);
        *symbol = (Symbol){.name = name, .id = module->symbols.count, .kind = kind};
        vec_push(&module->arena, &module->symbols, symbol);
        *number = module->symbols.count;
    }
    return module->symbols.items[*number - 1];
}

Symbol *new_local_symbol(Module *module, const char *prefix, SymbolKind kind) {
    for (uint32_t number = module->symbols.count;; number++) {
        char text[128];
        int length = snprintf(text, sizeof text, "%.100s.%u", prefix, number);
        const Name *name = intern(text, (size_t)length);
        if (find_symbol(module, name)) continue;
        Symbol *symbol = declare_symbol(module, name, kind);
        symbol->flags = SYMBOL_LOCAL;
        return symbol;
    }
}

bool is_defined(const Symbol *symbol) {
    if (symbol->function) return !symbol_has(symbol, SYMBOL_INLINE_ONLY);
    return symbol->data || symbol->alias_of || symbol->kind == SYMBOL_LABEL;
}

bool is_final_definition(const Module *module, const Symbol *symbol) {
    if (!is_defined(symbol) || symbol_has(symbol, SYMBOL_WEAK | SYMBOL_COMMON | SYMBOL_NAKED)) return false;
    return !module->is_shared || symbol_has(symbol, SYMBOL_LOCAL | SYMBOL_HIDDEN | SYMBOL_PROTECTED);
}

Description *add_description(Module *module, Description *parent, DescriptionKind kind, const char *name) {
    Description *description = arena_new(&module->arena, Description);
    *description = (Description){.kind = kind, .id = module->descriptions.count, .name = name, .parent = parent};
    vec_push(&module->arena, &module->descriptions, description);
    if (parent) vec_push(&module->arena, &parent->children, description);
    return description;
}
