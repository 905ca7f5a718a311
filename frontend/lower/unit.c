// Symbols, and the order in which things are lowered.
//
// A function is lowered as soon as it has been read, so that its tree can be freed. An inline function that this unit
// need not export is put off instead: headers hold hundreds of them, and most are never called.
// A later declaration can still add an attribute, so the flags of the symbols are set last.
#include "frontend/lower/lowerer.h"

static const Name *linker_name(const Entity *entity) {
    return entity->details && entity->details->assembly_name ? entity->details->assembly_name
           : entity->linkage                                 ? entity->name
                                                             : NULL;
}

Symbol *symbol_of(Lowerer *lowerer, Entity *entity) {
    if (entity->symbol) return entity->symbol;
    SymbolKind kind = entity->kind == ENTITY_FUNCTION ? SYMBOL_FUNCTION : SYMBOL_DATA;
    const Name *name = linker_name(entity);
    entity->symbol = name ? declare_symbol(lowerer->module, name, kind)
                          : new_local_symbol(lowerer->module, entity->name ? entity->name->text : ".Lliteral", kind);
    if (entity->symbol->kind != kind)
        report_fatal(lowerer->checker->diagnostics, entity->at, "the symbol '%s' is both a function and a variable",
                     name_text(name));
    vec_push(lowerer->checker->arena, &lowerer->referenced, entity);
    if (!entity->linkage) define_data(lowerer, entity);
    return entity->symbol;
}

static bool is_exported(const Entity *function) {
    return function->linkage == LINKAGE_EXTERNAL && function->needs_external_definition;
}

static bool may_go_unused(const Entity *function) {
    return (function->symbol_flags & SYMBOL_INLINE_HINT || function->definition->unsupported) &&
           !is_exported(function) && !(function->symbol_flags & (SYMBOL_USED | SYMBOL_CONSTRUCTOR | SYMBOL_DESTRUCTOR));
}

static void define(Lowerer *lowerer, Entity *entity) {
    const Symbol *symbol = symbol_of(lowerer, entity);
    if (symbol->function || symbol->data)
        report_fatal(lowerer->checker->diagnostics, entity->at, "the symbol '%s' is defined twice", symbol->name->text);
    if (entity->kind == ENTITY_FUNCTION && entity->definition->unsupported)
        error_at(lowerer->checker, entity->definition->unsupported_at, "%s is not supported",
                 entity->definition->unsupported);
    else if (entity->kind == ENTITY_FUNCTION)
        lower_function(lowerer, entity);
    else
        define_data(lowerer, entity);
    entity->definition = NULL;
}

bool lower_definitions(Lowerer *lowerer) {
    bool keeps_tree = false;
    for_each(entity, lowerer->checker->defined) {
        if ((*entity)->kind == ENTITY_FUNCTION && may_go_unused(*entity))
            keeps_tree = true;
        else
            define(lowerer, *entity);
    }
    return keeps_tree;
}

static void define_alias(Lowerer *lowerer, Entity *alias) {
    Entity *target = alias;
    for (unsigned steps = 0; target && target->details && target->details->alias_of && steps < MAX_TYPE_NESTING;
         steps++)
        target = name_info(lowerer->checker, target->details->alias_of)->linked;
    if (target && target->is_defined && target->kind == alias->kind)
        symbol_of(lowerer, alias)->alias_of = symbol_of(lowerer, target);
    else
        error_at(lowerer->checker, alias->at, "'%s' is an alias of '%s', which this file does not define",
                 alias->name->text, alias->details->alias_of->text);
}

static void set_flags(const Entity *entity) {
    Symbol *symbol = entity->symbol;
    const CType *type = entity->type;
    symbol->flags |= entity->symbol_flags;
    symbol->align = MAX(symbol->align, entity->alignment);
    if (entity->linkage != LINKAGE_EXTERNAL && (entity->is_defined || symbol->alias_of))
        symbol->flags = (symbol->flags | SYMBOL_LOCAL) & ~(uint32_t)(SYMBOL_HIDDEN | SYMBOL_PROTECTED);
    if (entity->kind == ENTITY_FUNCTION) {
        if (entity->is_defined && entity->linkage == LINKAGE_EXTERNAL && !is_exported(entity))
            symbol->flags |= SYMBOL_INLINE_ONLY;
        // Even a const or pure function writes to the memory that takes its result.
        if (symbol_has(symbol, SYMBOL_NO_WRITE) && returns_in_memory(type->base))
            symbol->flags &= ~(uint32_t)(SYMBOL_NO_READ | SYMBOL_NO_WRITE);
    } else {
        if ((type->qualifiers & (QUALIFIER_CONST | QUALIFIER_VOLATILE)) == QUALIFIER_CONST &&
            !entity->is_set_on_entry && !symbol_has(symbol, SYMBOL_COMMON))
            symbol->flags |= SYMBOL_READ_ONLY;
        if (symbol->alias_of) symbol->size = size_of(type);
    }
    if (!entity->details) return;
    symbol->section = entity->details->section;
    symbol->priority = symbol->exit_priority = entity->details->priority;
}

void finish_module(Lowerer *lowerer) {
    for_each(each, lowerer->checker->linked) {
        Entity *entity = *each;
        if (entity->details && entity->details->alias_of) define_alias(lowerer, entity);
        if (entity->kind == ENTITY_FUNCTION && entity->definition && !may_go_unused(entity)) symbol_of(lowerer, entity);
    }
    for (uint32_t i = 0; i < lowerer->referenced.count; i++) {
        Entity *entity = lowerer->referenced.items[i];
        if (entity->kind == ENTITY_FUNCTION && entity->definition) define(lowerer, entity);
        set_flags(entity);
        if (entity->symbol->section && entity->symbol->size > MAX_DATA_BYTES)
            report_limit(lowerer->checker->diagnostics, entity->at,
                         "the size of a variable in a named section, in bytes,", MAX_DATA_BYTES);
    }
    if (lowerer->checker->options->debug) describe_globals(lowerer);
}
