// Sections and symbols. Selection already adds constants and library functions here; emit/ adds the rest.
#include "backend/object.h"

#include "support/fatal.h"

#include <elf.h>

Section *get_section(Object *object, const char *name, uint32_t type, uint32_t flags) {
    const Name *interned = intern_string(name);
    uint64_t *number = map_place(&object->arena, &object->section_by_name, interned->id);
    if (!*number) {
        Section *section = arena_new(&object->arena, Section);
        *section = (Section){.name = interned, .index = object->sections.count, .type = type, .align = 1};
        vec_push(&object->arena, &object->sections, section);
        *number = object->sections.count;
    }
    Section *section = object->sections.items[*number - 1];
    if (section->flags && (section->flags ^ flags) & (SHF_EXECINSTR | SHF_TLS))
        fatal("section '%s' is given two kinds of contents: code, data and thread-local data do not mix", name);
    section->flags |= flags;
    return section;
}

Section *code_section(Object *object, const Symbol *function, const char *usual) {
    return get_section(object, function->section ? function->section->text : usual, SHT_PROGBITS,
                       SHF_ALLOC | SHF_EXECINSTR);
}

Section *read_only_section(Object *object) { return get_section(object, ".rodata", SHT_PROGBITS, SHF_ALLOC); }

uint64_t section_size(const Section *section) {
    return section->type == SHT_NOBITS ? section->size : section->bytes.count;
}

void append_zeros(Object *object, Section *section, uint64_t count) {
    if (section->type == SHT_NOBITS) {
        section->size += count;
    } else if (count) {
        if (section->bytes.count + count > LARGEST_SECTION)
            fatal("section '%s' would pass the limit of 2 GiB of initialized data", section->name->text);
        vec_reserve(&object->arena, &section->bytes, count);
        memset(section->bytes.items + section->bytes.count, 0, count);
        section->bytes.count += (uint32_t)count;
    }
}

uint64_t align_section(Object *object, Section *section, uint32_t align) {
    section->align = MAX(section->align, align);
    append_zeros(object, section, align_up(section_size(section), align) - section_size(section));
    return section_size(section);
}

void append_integer(Object *object, Section *section, uint64_t value, unsigned size) {
    bytes_append(&object->arena, &section->bytes, &value, size);
}

void append_text(Object *object, Section *section, const char *text) {
    bytes_append(&object->arena, &section->bytes, text, strlen(text) + 1);
}

void append_leb128(Object *object, Section *section, int64_t value) {
    for (; value < -0x40 || value >= 0x40; value >>= 7) append_byte(object, section, (value & 0x7f) | 0x80);
    append_byte(object, section, value & 0x7f);
}

void patch_length(Section *section, uint32_t start) {
    uint32_t length = section->bytes.count - start - 4;
    memcpy(section->bytes.items + start, &length, sizeof length);
}

void append_relocation(Object *object, Section *section, uint32_t type, const Symbol *target, int64_t addend,
                       unsigned size) {
    vec_push(&object->arena, &section->relocations, (Relocation){section->bytes.count, type, target, addend});
    append_integer(object, section, 0, size);
}

// ---- Symbols

Placement *placement_of(Object *object, const Symbol *symbol) {
    uint64_t *number = map_place(&object->arena, &object->placement_by_symbol, symbol->name->id);
    if (!*number) {
        Placement *placement = arena_new(&object->arena, Placement);
        placement->symbol = symbol;
        vec_push(&object->arena, &object->placements, placement);
        *number = object->placements.count;
    }
    return object->placements.items[*number - 1];
}

Placement *place_symbol(Object *object, const Symbol *symbol, Section *section, uint64_t offset, uint64_t size) {
    Placement *placement = placement_of(object, symbol);
    if (section && symbol_has(symbol, SYMBOL_USED)) section->flags |= SHF_GNU_RETAIN; // under ld's --gc-sections
    placement->section = section;
    placement->offset = offset;
    placement->size = size;
    return placement;
}

Symbol *private_symbol(Object *object, const char *purpose, SymbolKind kind) {
    Symbol *symbol = arena_new(&object->arena, Symbol);
    do {
        symbol->name = intern_string(arena_format(&object->arena, ".L%s_%u", purpose, object->private_count++));
    } while (find_symbol(object->module, symbol->name));
    symbol->kind = kind;
    symbol->flags = SYMBOL_LOCAL;
    return symbol;
}

Symbol *library_function(Object *object, const char *name) {
    const Name *interned = intern_string(name);
    Symbol *symbol = find_symbol(object->module, interned);
    if (symbol) return symbol;
    symbol = arena_new(&object->arena, Symbol);
    *symbol = (Symbol){.name = interned, .kind = SYMBOL_FUNCTION};
    return symbol;
}

Address pooled_constant(Object *object, uint64_t low, uint64_t high, unsigned size) {
    const uint64_t bytes[2] = {low, high};
    uint64_t *number = map_place(&object->arena, &object->constants, intern((const char *)bytes, size)->id);
    if (!*number) {
        Section *section = read_only_section(object);
        place_symbol(object, private_symbol(object, "constant", SYMBOL_DATA), section,
                     align_section(object, section, size), size);
        bytes_append(&object->arena, &section->bytes, bytes, size);
        *number = object->placements.count;
    }
    return (Address){.kind = AT_SYMBOL, .symbol = object->placements.items[*number - 1]->symbol};
}

// In an executable, the linker copies a shared library's variable next to ours (a copy relocation).
bool is_near(const Module *module, const Symbol *symbol) {
    if (symbol_has(symbol, SYMBOL_LOCAL)) return true;
    if (symbol_has(symbol, SYMBOL_WEAK)) return false;
    if (symbol_has(symbol, SYMBOL_HIDDEN)) return true;
    return !module->is_shared && (symbol->kind == SYMBOL_DATA || is_defined(symbol));
}
