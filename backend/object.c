// Sections and symbols. A section is found by its name, and so is the placement of a symbol:
//
//     .text     main: 55 e8 [f] 5d c3   f: c3        a relocation leaves the distance to f open, to be filled in last
//     .rodata   .Lconstant.3f800000: 00 00 80 3f
#include "backend/object.h"

#include "support/fatal.h"

Section *get_section(Object *object, const char *name, uint32_t type, uint32_t flags) {
    const Name *interned = intern_string(name);
    uint64_t *number = map_place(&object->arena, &object->section_by_name, interned->id);
    if (!*number) {
        Section section = {&object->arena, interned, object->sections.count, type, flags, .align = 1};
        vec_push(&object->arena, &object->sections, arena_copy(&object->arena, &section, sizeof section));
        *number = object->sections.count;
    }
    return object->sections.items[*number - 1];
}

// ---- Sections for symbols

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

void append_zeros(Section *section, uint64_t count) {
    if (section->type == SHT_NOBITS) {
        section->size += count;
    } else if (count) {
        if (section->bytes.count + count > LARGEST_SECTION)
            fatal("section '%s' would pass the limit of 2 GiB of initialized data", section->name->text);
        vec_reserve(section->arena, &section->bytes, count);
        memset(section->bytes.items + section->bytes.count, 0, count);
        section->bytes.count += (uint32_t)count;
    }
}

uint64_t align_section(Section *section, uint32_t align) {
    section->align = MAX(section->align, align);
    append_zeros(section, align_up(section_size(section), align) - section_size(section));
    return section_size(section);
}

void append_leb128(Section *section, int64_t value) {
    for (; value < -0x40 || value >= 0x40; value >>= 7) append_byte(section, (value & 0x7f) | 0x80);
    append_byte(section, value & 0x7f);
}

void patch_length(Section *section, uint32_t start) {
    uint32_t length = section->bytes.count - start - 4;
    memcpy(section->bytes.items + start, &length, sizeof length);
}

void append_relocation(Section *section, uint32_t type, const Symbol *target, int64_t addend, unsigned size) {
    vec_push(section->arena, &section->relocations, (Relocation){section->bytes.count, target, addend, .type = type});
    append_integer(section, 0, size);
}

// ---- Symbols

Placement *placement_of(Object *object, const Symbol *symbol) {
    uint64_t *number = map_place(&object->arena, &object->placement_by_name, symbol->name->id);
    if (!*number) {
        Placement placement = {.symbol = symbol};
        vec_push(&object->arena, &object->placements, arena_copy(&object->arena, &placement, sizeof placement));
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

// The program may have taken the name with an asm label. Then a number goes in; "%.u" prints nothing for zero.
Symbol *private_symbol(Object *object, SymbolKind kind, const char *purpose, const char *subject) {
    Symbol symbol = {.kind = kind, .flags = SYMBOL_LOCAL};
    for (unsigned clashes = 0; !symbol.name || find_symbol(object->module, symbol.name); clashes++)
        symbol.name = intern_string(arena_format(&object->arena, ".L%.u%s.%s", clashes, purpose, subject));
    return arena_copy(object->symbol_arena, &symbol, sizeof symbol);
}

Symbol *library_function(Object *object, const char *name) {
    Symbol fresh = {.name = intern_string(name), .kind = SYMBOL_FUNCTION};
    Symbol *declared = find_symbol(object->module, fresh.name);
    return declared ? declared : arena_copy(object->symbol_arena, &fresh, sizeof fresh);
}

// Its name is its value in hexadecimal, two digits to a byte.
Address pooled_bytes(Object *object, const void *bytes, unsigned size) {
    char *digits = arena_alloc(&object->arena, 2 * size + 1);
    for (size_t i = 0; i < size; i++) snprintf(digits + 2 * i, 3, "%02x", ((const uint8_t *)bytes)[size - 1 - i]);
    Symbol *symbol = private_symbol(object, SYMBOL_DATA, "constant", digits);
    symbol->flags |= SYMBOL_READ_ONLY;
    symbol->size = symbol->align = size;
    symbol->data = arena_new(object->symbol_arena, Data);
    *symbol->data = (Data){arena_copy(object->symbol_arena, bytes, size), .byte_count = size};
    Placement *placement = placement_of(object, symbol);
    placement->is_pooled = true;
    return (Address){.kind = AT_SYMBOL, .symbol = placement->symbol};
}

// In an executable, the linker copies a shared library's variable next to ours (a copy relocation).
bool is_near(const Module *module, const Symbol *symbol) {
    if (symbol_has(symbol, SYMBOL_LOCAL)) return true;
    if (symbol_has(symbol, SYMBOL_WEAK)) return false;
    if (symbol_has(symbol, SYMBOL_HIDDEN)) return true;
    return !module->is_shared && (symbol->kind == SYMBOL_DATA || is_defined(symbol));
}
