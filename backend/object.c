// Sections and symbols. Selection already adds constants and library functions here; emit/ adds the rest.
#include "backend/object.h"

#include "support/fatal.h"

#include <elf.h>

Section *get_section(Object *object, const char *name, uint32_t type, uint32_t flags) {
    const Name *interned = intern_string(name);
    uint64_t *number = map_place(&object->arena, &object->section_by_name, interned->id);
    if (!*number) {
        Section *section = arena_new(&object->arena, Section);
        *section =
            (Section){.name = interned, .index = object->sections.count, .type = type, .flags = flags, .align = 1};
        vec_push(&object->arena, &object->sections, section);
        *number = object->sections.count;
    }
    return object->sections.items[*number - 1];
}

// ---- Sections for symbols

enum { SHF_LARGE = 0x10000000 }; // it may lie more than 2 GiB from the code

// Names that have a meaning, alone or before a dot and anything (System V ABI, "Special Sections", and gcc's own).
static const struct {
    const char *name;
    uint32_t type, flags;
} special_sections[] = {
    {".text", SHT_PROGBITS, SHF_EXECINSTR},
    {".init", SHT_PROGBITS, SHF_EXECINSTR},
    {".fini", SHT_PROGBITS, SHF_EXECINSTR},
    {".data", SHT_PROGBITS, SHF_WRITE},
    {".data1", SHT_PROGBITS, SHF_WRITE},
    {".bss", SHT_NOBITS, SHF_WRITE},
    {".sbss", SHT_NOBITS, SHF_WRITE},
    {".gnu.linkonce.b", SHT_NOBITS, SHF_WRITE},
    {".noinit", SHT_NOBITS, SHF_WRITE},
    {".persistent.bss", SHT_NOBITS, SHF_WRITE},
    {".persistent", SHT_PROGBITS, SHF_WRITE},
    {".tdata", SHT_PROGBITS, SHF_WRITE | SHF_TLS},
    {".tbss", SHT_NOBITS, SHF_WRITE | SHF_TLS},
    {".gnu.linkonce.tb", SHT_NOBITS, SHF_WRITE | SHF_TLS},
    {".lrodata", SHT_PROGBITS, SHF_LARGE},
    {".ldata", SHT_PROGBITS, SHF_WRITE | SHF_LARGE},
    {".lbss", SHT_NOBITS, SHF_WRITE | SHF_LARGE},
    {".preinit_array", SHT_PREINIT_ARRAY, SHF_WRITE},
    {".init_array", SHT_INIT_ARRAY, SHF_WRITE},
    {".fini_array", SHT_FINI_ARRAY, SHF_WRITE},
};

static bool is_of_family(const char *name, const char *family) {
    size_t length = strlen(family);
    return strncmp(name, family, length) == 0 && (!name[length] || name[length] == '.');
}

// What a name implies is added only if the contents ask for nothing else: a variable in `.text.x` makes it writable,
// and not writable code.
static Section *add_loaded_section(Object *object, const char *name, uint32_t flags) {
    for (size_t i = 0; i < COUNT_OF(special_sections); i++) {
        if (!is_of_family(name, special_sections[i].name)) continue;
        uint32_t implied = special_sections[i].flags;
        return get_section(object, name, special_sections[i].type, SHF_ALLOC | (flags & ~implied ? flags : implied));
    }
    bool is_note = strncmp(name, ".note", strlen(".note")) == 0;
    return get_section(object, name, is_note ? SHT_NOTE : SHT_PROGBITS, SHF_ALLOC | flags);
}

Section *loaded_section(Object *object, const char *name, uint32_t flags) {
    uint64_t number = map_get(&object->section_by_name, intern_string(name)->id);
    Section *section = number ? object->sections.items[number - 1] : add_loaded_section(object, name, flags);
    section->flags |= flags & ~SHF_TLS;
    bool is_code = section->flags & SHF_EXECINSTR;
    if ((section->flags ^ flags) & SHF_TLS || (is_code && (section->flags & SHF_WRITE || section->type == SHT_NOBITS)))
        fatal("section '%s' is given two kinds of contents: code, variables and thread-local variables do not mix",
              name);
    return section;
}

Section *section_for(Object *object, const Symbol *symbol, const char *usual, uint32_t flags, bool is_apart) {
    if (symbol->section) return loaded_section(object, symbol->section->text, flags);
    if (is_apart || symbol_has(symbol, SYMBOL_RETAINED))
        usual = arena_format(&object->arena, "%s.%s", usual, symbol->name->text);
    return loaded_section(object, usual, flags);
}

// ---- Contents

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
    vec_push(&object->arena, &section->relocations, (Relocation){section->bytes.count, target, addend, .type = type});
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
    if (section && symbol_has(symbol, SYMBOL_RETAINED)) section->flags |= SHF_GNU_RETAIN;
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
        const Symbol *symbol = private_symbol(object, "constant", SYMBOL_DATA);
        Section *section = section_for(object, symbol, ".rodata", 0, object->code.data_sections);
        place_symbol(object, symbol, section, align_section(object, section, size), size);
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
