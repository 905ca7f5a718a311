// The placing of variables: each goes to the section that its attributes and its first value call for.
#include "backend/emit/emit.h"

#include "support/fatal.h"

#include <elf.h>

static bool is_all_zero(const Data *data) {
    for (uint64_t i = 0; i < data->byte_count; i++)
        if (data->bytes[i]) return false;
    return !data->addresses.count;
}

static uint32_t type_of_named_section(const char *name) {
    if (!strncmp(name, ".init_array", strlen(".init_array"))) return SHT_INIT_ARRAY;
    if (!strncmp(name, ".fini_array", strlen(".fini_array"))) return SHT_FINI_ARRAY;
    if (!strncmp(name, ".note", strlen(".note"))) return SHT_NOTE;
    return !strcmp(name, ".preinit_array") ? SHT_PREINIT_ARRAY : SHT_PROGBITS;
}

static Section *data_section(Object *object, const Symbol *symbol) {
    bool is_thread = symbol_has(symbol, SYMBOL_THREAD),
         is_constant = symbol_has(symbol, SYMBOL_READ_ONLY) && !is_thread;
    bool is_final = is_constant && !symbol->data->addresses.count; // the loader has no address to fill in
    uint32_t flags = SHF_ALLOC | (is_final ? 0 : SHF_WRITE) | (is_thread ? SHF_TLS : 0);
    if (symbol->section) {
        Section *section =
            get_section(object, symbol->section->text, type_of_named_section(symbol->section->text), flags);
        if (section->type == SHT_NOBITS && !is_all_zero(symbol->data))
            fatal("'%s' is not zero, so it cannot be in section '%s'", symbol->name->text, section->name->text);
        return section;
    }
    enum { LARGE_CONSTANT = 1 << 16 }; // above this, zeros are not worth storing to have them protected
    enum { LARGE_VARIABLE = 1 << 27 }; // the linker puts .lbss last, where it pushes no small variable out of reach
    const char *zeros = is_thread ? ".tbss" : symbol->size >= LARGE_VARIABLE ? ".lbss" : ".bss";
    if (is_all_zero(symbol->data) && (!is_constant || symbol->size > LARGE_CONSTANT))
        return get_section(object, zeros, SHT_NOBITS, flags | SHF_WRITE);
    const char *name = is_thread ? ".tdata" : is_final ? ".rodata" : is_constant ? ".data.rel.ro" : ".data";
    return get_section(object, name, SHT_PROGBITS, flags);
}

static void place_variable(Object *object, const Symbol *symbol) {
    if (symbol_has(symbol, SYMBOL_COMMON)) {
        place_symbol(object, symbol, NULL, 0, symbol->size);
        return;
    }
    Section *section = data_section(object, symbol);
    uint64_t start = align_section(object, section, MAX(symbol->align, 1));
    if (start > LARGEST_SECTION)
        fatal("'%s' is out of the code's reach: the variables before it pass the limit of 2 GiB", symbol->name->text);
    place_symbol(object, symbol, section, start, symbol->size);
    append_zeros(object, section, symbol->size);
    if (section->type != SHT_NOBITS && symbol->data->byte_count)
        memcpy(section->bytes.items + start, symbol->data->bytes, symbol->data->byte_count);
    for_each(address, symbol->data->addresses)
        vec_push(&object->arena, &section->relocations,
                 (Relocation){start + address->offset, R_X86_64_64, address->target, address->addend});
}

// The linker sorts the arrays of start-up and exit functions by the number in their names.
static void list_in_array(Object *object, const Symbol *function, const char *array) {
    const char *name = function->priority ? arena_format(&object->arena, "%s.%05u", array, function->priority) : array;
    Section *section = get_section(object, name, type_of_named_section(name), SHF_ALLOC | SHF_WRITE);
    align_section(object, section, 8);
    append_relocation(object, section, R_X86_64_64, function, 0, 8);
}

static void place_alias(Object *object, const Symbol *alias) {
    const Symbol *target = alias->alias_of;
    while (target->alias_of) target = target->alias_of;
    const Placement *original = placement_of(object, target);
    place_symbol(object, alias, original->section, original->offset, original->size);
}

void place_data(Object *object) {
    write_descriptions(object);
    for_each(symbol, object->module->symbols) {
        if ((*symbol)->data) place_variable(object, *symbol);
        if (!is_defined(*symbol)) continue;
        if (symbol_has(*symbol, SYMBOL_CONSTRUCTOR)) list_in_array(object, *symbol, ".init_array");
        if (symbol_has(*symbol, SYMBOL_DESTRUCTOR)) list_in_array(object, *symbol, ".fini_array");
    }
    for_each(symbol, object->module->symbols)
        if ((*symbol)->alias_of) place_alias(object, *symbol);
    for_each(section, object->sections)
        for_each(relocation, (*section)->relocations) placement_of(object, relocation->target);
}
