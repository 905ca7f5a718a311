// A module in binary. Whatever may be referred to comes before anything that refers to it:
//
//     options | files | inlined calls | assembly | shapes | names of symbols | tree of descriptions | descriptions |
//     symbols
//
// A reader makes each object empty, and then runs the very lines that wrote it.
#include "ir/binary.h"

#include "ir/description.h"

uint64_t binary_form_version(void) {
    enum { LAYOUT = 2 }; // of the functions in this folder
#define X(name, word) word " "
    uint64_t hash = mix_text(LAYOUT, SYMBOL_FLAGS(X) INST_FLAGS(X) BRANCH_CONSTRUCTS(X));
#undef X
    for (Op op = 0; op < OP_COUNT; op++) hash = mix_text(hash, op_info[op].name);
    for (IrType type = 0; type < IR_TYPE_COUNT; type++) hash = mix_text(hash, ir_types[type].name);
    for (unsigned i = 0; i < CPU_FEATURE_COUNT; i++) hash = mix_text(hash, feature_names[i]);
    for (unsigned i = 0; i < MATH_LIBERTY_COUNT; i++) hash = mix_text(hash, liberty_names[i]);
    return hash;
}

static void code_options(Coder *coder, Module *module) {
    CODE(coder, module->target.features);
    CODE(coder, module->target.liberties);
    CODE(coder, module->is_shared);
    CODE(coder, module->no_builtins);
    CODE(coder, module->no_trapping_math);
    CODE(coder, module->is_prepared);
    CODE(coder, module->obeys_type_rules);
}

// A new module has the first file and the first inlined call already.
static void code_tables(Coder *coder, Module *module) {
    bool reads = is_reading(coder);
    for (uint32_t i = 1, count = code_count(coder, module->files.count); i < count; i++) {
        const Name *file = code_name(coder, reads ? NULL : module->files.items[i]);
        if (reads) vec_push(&module->arena, &module->files, file ? file : intern_string(""));
    }
    for (uint32_t i = 1, count = code_count(coder, module->inlined_calls.count); i < count; i++) {
        Position call = code_position(coder, module, reads ? (Position){0} : module->inlined_calls.items[i]);
        if (reads) vec_push(&module->arena, &module->inlined_calls, call);
    }
    for (uint32_t i = 0, count = code_count(coder, module->assembly.count); i < count; i++) {
        if (reads) vec_push(&module->arena, &module->assembly, (FreeAssembly){0});
        FreeAssembly *piece = &module->assembly.items[i];
        piece->text = code_name(coder, piece->text);
        piece->position = code_position(coder, module, piece->position);
        coder->has_failed |= !piece->text;
    }
    for (uint32_t i = 0, count = code_count(coder, module->member_shapes.count); i < count; i++) {
        if (reads) vec_push(&module->arena, &module->member_shapes, (MemberShape){0});
        CODE(coder, module->member_shapes.items[i].layout);
        CODE(coder, module->member_shapes.items[i].naming);
    }
    for (uint32_t i = 0, count = code_count(coder, module->symbols.count); i < count; i++) {
        const Name *name = code_name(coder, reads ? NULL : module->symbols.items[i]->name);
        if (reads && name) declare_symbol(module, name, SYMBOL_DATA);
    }
    for (uint32_t i = 0, count = code_count(coder, module->descriptions.count); i < count; i++) {
        Description *parent =
            code_description_reference(coder, module, reads ? NULL : module->descriptions.items[i]->parent);
        if (reads) add_description(module, parent, DESCRIBES_UNIT, NULL);
    }
}

static void code_scopes(Coder *coder, Module *module, Description *function) {
    Vec(MapEntry) scopes = {0};
    for_each_entry(entry, function->scope_at)
        vec_push(coder->arena, &scopes, (MapEntry){entry_key(entry), entry->value});
    for (uint32_t i = 0, count = code_count(coder, scopes.count); i < count; i++) {
        MapEntry scope = i < scopes.count ? scopes.items[i] : (MapEntry){0};
        uint64_t key = position_key(code_position(coder, module, position_of_key(scope.key)));
        uint64_t id = code_number(coder, scope.value, module->descriptions.count - 1);
        if (is_reading(coder)) map_put(&module->arena, &function->scope_at, key, id);
    }
}

static void code_description(Coder *coder, Module *module, Description *it) {
    CODE(coder, it->kind);
    CODE(coder, it->size);
    CODE(coder, it->number);
    CODE(coder, it->width);
    CODE(coder, it->is_incomplete);
    CODE(coder, it->has_prototype);
    it->name = code_text(coder, it->name);
    it->position = code_position(coder, module, it->position);
    it->type = code_description_reference(coder, module, it->type);
    it->symbol = code_symbol_reference(coder, module, it->symbol);
    code_scopes(coder, module, it);
}

// Null bytes are not the same as none: they mean that there is no initializer.
static void code_data(Coder *coder, Module *module, Symbol *symbol) {
    if (is_reading(coder)) symbol->data = arena_new(&module->arena, Data);
    Data *data = symbol->data;
    if (code_number(coder, data->bytes != NULL, true)) {
        const void *bytes = code_bytes(coder, data->bytes, &data->byte_count);
        if (is_reading(coder)) data->bytes = arena_copy(&module->arena, bytes, data->byte_count);
    }
    for (uint32_t i = 0, count = code_count(coder, data->addresses.count); i < count; i++) {
        if (is_reading(coder)) vec_push(&module->arena, &data->addresses, (DataAddress){0});
        DataAddress *address = &data->addresses.items[i];
        CODE(coder, address->offset);
        CODE(coder, address->addend);
        address->target = code_symbol_reference(coder, module, address->target);
        coder->has_failed |= !address->target;
    }
}

static void code_symbol(Coder *coder, Module *module, Symbol *symbol) {
    symbol->kind = (SymbolKind)code_number(coder, symbol->kind, SYMBOL_LABEL);
    CODE(coder, symbol->flags);
    CODE(coder, symbol->align);
    CODE(coder, symbol->priority);
    CODE(coder, symbol->exit_priority);
    CODE(coder, symbol->size);
    CODE(coder, symbol->features);
    CODE(coder, symbol->size_arguments[0]);
    CODE(coder, symbol->size_arguments[1]);
    symbol->section = code_name(coder, symbol->section);
    symbol->call_error = code_name(coder, symbol->call_error);
    symbol->call_warning = code_name(coder, symbol->call_warning);
    symbol->alias_of = code_symbol_reference(coder, module, symbol->alias_of);
    symbol->description = code_description_reference(coder, module, symbol->description);
    if (code_number(coder, symbol->data != NULL, true)) code_data(coder, module, symbol);
    if (code_number(coder, symbol->function != NULL, true)) code_function(coder, module, symbol);
}

Module *code_module(Coder *coder, Module *module) {
    const char *name = code_text(coder, module ? module->name : NULL);
    if (!module) module = module_new(name ? name : "");
    code_options(coder, module);
    code_tables(coder, module);
    for_each(description, module->descriptions) code_description(coder, module, *description);
    for_each(symbol, module->symbols) code_symbol(coder, module, *symbol);
    return module;
}
