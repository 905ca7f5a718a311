// The placing of variables: each goes to the section that its attributes and its first value call for.
//
//     int a = 1;   .data        const int c = 1;        .rodata
//     int b;       .bss         int *const d = &a;      .data.rel.ro, since the loader must write the address
#include "backend/emit/emit.h"

#include "support/fatal.h"

static bool is_all_zero(const Data *data) {
    for (uint64_t i = 0; i < data->byte_count; i++)
        if (data->bytes[i]) return false;
    return !data->addresses.count;
}

// Constant zeros are stored, since the sections that take no room in the file are writable.
static const char *usual_section(const Object *object, const Symbol *symbol, uint32_t flags) {
    enum { LARGE_VARIABLE = 1 << 27 }; // the linker puts .lbss last, where it pushes no small variable out of reach
    bool has_initializer = symbol->data->bytes; // even one that gives no byte but zeros
    bool is_blank = is_all_zero(symbol->data) && !(object->options->code.no_bss && has_initializer);
    if (flags & SHF_TLS) return is_blank ? ".tbss" : ".tdata";
    if (symbol_has(symbol, SYMBOL_READ_ONLY)) return flags & SHF_WRITE ? ".data.rel.ro" : ".rodata";
    return !is_blank ? ".data" : symbol->size >= LARGE_VARIABLE ? ".lbss" : ".bss";
}

// The loader has to write a constant that holds addresses, and protects it afterwards.
static Section *data_section(Object *object, const Symbol *symbol) {
    bool is_final = symbol_has(symbol, SYMBOL_READ_ONLY) && !symbol->data->addresses.count;
    uint32_t flags = symbol_has(symbol, SYMBOL_THREAD) ? SHF_WRITE | SHF_TLS : is_final ? 0 : SHF_WRITE;
    Section *section =
        section_for(object, symbol, usual_section(object, symbol, flags), flags, object->options->code.data_sections);
    if (section->type == SHT_NOBITS && !is_all_zero(symbol->data))
        fatal("'%s' is not zero, so it cannot be in section '%s'", symbol->name->text, section->name->text);
    return section;
}

// A wide vector that lies across two cache lines takes two accesses. A named section may be a table with no gaps.
static uint32_t variable_alignment(const Object *object, const Symbol *symbol) {
    enum { CACHE_LINE = 64, WORTH_A_LINE = 256 };
    bool is_swept = target_has(object->module->target, CPU_AVX2) && symbol->size >= WORTH_A_LINE && !symbol->section &&
                    !symbol_has(symbol, SYMBOL_THREAD);
    return MAX(symbol->align, is_swept ? CACHE_LINE : 1);
}

void place_variable(Object *object, const Symbol *symbol) {
    if (symbol_has(symbol, SYMBOL_COMMON)) {
        place_symbol(object, symbol, NULL, 0, symbol->size);
        return;
    }
    Section *section = data_section(object, symbol);
    uint64_t start = align_section(section, variable_alignment(object, symbol));
    if (start > LARGEST_SECTION)
        fatal("'%s' is out of the code's reach: the variables before it pass the limit of 2 GiB", symbol->name->text);
    place_symbol(object, symbol, section, start, symbol->size);
    append_zeros(section, symbol->size);
    if (section->type != SHT_NOBITS && symbol->data->byte_count)
        memcpy(section->bytes.items + start, symbol->data->bytes, symbol->data->byte_count);
    for_each(address, symbol->data->addresses)
        vec_push(&object->arena, &section->relocations,
                 (Relocation){start + address->offset, address->target, address->addend, .type = R_X86_64_64});
}

// The linker sorts the arrays of start-up and exit functions by the number in their names.
static void list_in_array(Object *object, const Symbol *function, const char *array, uint32_t priority) {
    const char *name = priority ? arena_format(&object->arena, "%s.%05u", array, priority) : array;
    Section *section = loaded_section(object, name, SHF_WRITE);
    align_section(section, 8);
    append_relocation(section, R_X86_64_64, function, 0, 8);
}

static void place_alias(Object *object, const Symbol *alias) {
    const Symbol *target = alias->alias_of;
    while (target->alias_of) target = target->alias_of;
    const Placement *original = placement_of(object, target);
    place_symbol(object, alias, original->section, original->offset, original->size);
}

void place_data(Object *object) {
    write_descriptions(object);
    for_each_pointer(symbol, object->module->symbols) {
        if (symbol->data) place_variable(object, symbol);
        if (!is_defined(symbol)) continue;
        if (symbol_has(symbol, SYMBOL_CONSTRUCTOR)) list_in_array(object, symbol, ".init_array", symbol->priority);
        if (symbol_has(symbol, SYMBOL_DESTRUCTOR)) list_in_array(object, symbol, ".fini_array", symbol->exit_priority);
    }
    for_each(symbol, object->module->symbols)
        if ((*symbol)->alias_of) place_alias(object, *symbol);
    for_each(section, object->sections)
        for_each(relocation, (*section)->relocations) placement_of(object, relocation->target);
}
