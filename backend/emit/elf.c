// The ELF writer: a header, the contents of the sections, and a table that describes them.
// The format is in the System V ABI, chapter 4.
//
//     header | .text .data ... | .symtab | .rela.text ... | .strtab | section headers
#include "backend/emit/emit.h"
#include "support/file.h"

typedef struct {
    Object *object;
    Vec(Elf64_Shdr) headers;
    Vec(const void *) contents; // beside `headers`
    Vec(Elf64_Sym) symbols;
    IndexVec symbol_sections; // beside `symbols`: the section numbers that do not fit there, and else 0
    ByteVec names;            // of symbols and of sections
    uint64_t file_size;
} Writer;

static uint32_t add_name(Writer *writer, const char *name) {
    uint32_t offset = writer->names.count;
    bytes_append(&writer->object->arena, &writer->names, name, strlen(name) + 1);
    return offset;
}

static void add_section(Writer *writer, Elf64_Shdr header, const void *contents) {
    header.sh_offset = align_up(writer->file_size, 8);
    if (header.sh_type != SHT_NOBITS) writer->file_size = header.sh_offset + header.sh_size;
    vec_push(&writer->object->arena, &writer->headers, header);
    vec_push(&writer->object->arena, &writer->contents, contents);
}

// A section that is an array of words or larger entries. The header has its type, entry size and links.
static void add_table(Writer *writer, const char *name, Elf64_Shdr header, const void *entries, uint32_t count) {
    header.sh_name = add_name(writer, name);
    header.sh_size = count * header.sh_entsize;
    header.sh_addralign = MIN(header.sh_entsize, 8);
    add_section(writer, header, entries);
}

// Section 0 of an ELF file is empty, and so is symbol 0. A symbol for each section follows that one.
static uint32_t elf_index(const Section *section) { return section->index + 1; }

// A field of 16 bits holds the number of a section if it can, and else says that the number is elsewhere.
static uint16_t short_index(uint32_t index) { return index < SHN_LORESERVE ? (uint16_t)index : SHN_XINDEX; }

// The section may be null.
static void add_entry(Writer *writer, Elf64_Sym entry, const Section *section) {
    if (section) entry.st_shndx = short_index(elf_index(section));
    vec_push(&writer->object->arena, &writer->symbols, entry);
    vec_push(&writer->object->arena, &writer->symbol_sections,
             section && entry.st_shndx == SHN_XINDEX ? elf_index(section) : 0);
}

static void add_symbol(Writer *writer, Placement *placement) {
    const Symbol *symbol = placement->symbol;
    unsigned binding = is_local(placement) ? STB_LOCAL : symbol_has(symbol, SYMBOL_WEAK) ? STB_WEAK : STB_GLOBAL;
    bool is_common = symbol->data && symbol_has(symbol, SYMBOL_COMMON);
    unsigned type = symbol_has(symbol, SYMBOL_THREAD)   ? STT_TLS
                    : !placement->section && !is_common ? STT_NOTYPE
                    : symbol->kind == SYMBOL_DATA       ? STT_OBJECT
                                                        : STT_FUNC;
    Elf64_Sym entry = {
        .st_name = add_name(writer, symbol->name->text),
        .st_info = (uint8_t)ELF64_ST_INFO(binding, type),
        .st_other = symbol_has(symbol, SYMBOL_HIDDEN)      ? STV_HIDDEN
                    : symbol_has(symbol, SYMBOL_PROTECTED) ? STV_PROTECTED
                                                           : STV_DEFAULT,
        .st_shndx = is_common ? SHN_COMMON : SHN_UNDEF,
        .st_value = is_common ? MAX(symbol->align, 1) : placement->offset,
        .st_size = placement->size,
    };
    placement->elf_index = writer->symbols.count;
    add_entry(writer, entry, placement->section);
}

// The local symbols that follow are those of this source, as ld's messages and profilers will say.
static void add_file(Writer *writer, const char *path) {
    Object *object = writer->object;
    Elf64_Sym file = {.st_name = add_name(writer, map_prefix(&object->arena, object->options->prefix_maps, path)),
                      .st_info = ELF64_ST_INFO(STB_LOCAL, STT_FILE),
                      .st_shndx = SHN_ABS};
    add_entry(writer, file, NULL);
}

static bool is_listed_local(const Placement *placement) {
    const Symbol *symbol = placement->symbol;
    bool is_named = strncmp(symbol->name->text, ".L", 2) != 0 || symbol_has(symbol, SYMBOL_THREAD);
    return is_local(placement) && is_named && symbol->kind != SYMBOL_LABEL;
}

// A module of several units has their symbols one unit after another.
static void add_linked_locals(Writer *writer) {
    Object *object = writer->object;
    const char *unit = object->module->name;
    for_each_pointer(symbol, object->module->symbols) {
        uint64_t number = symbol->unit ? map_get(&object->placement_by_name, symbol->name->id) : 0;
        Placement *placement = number ? object->placements.items[number - 1] : NULL;
        if (!placement || !placement->symbol->unit || !is_listed_local(placement)) continue;
        if (symbol->unit != unit) add_file(writer, unit = symbol->unit);
        add_symbol(writer, placement);
    }
}

// Local symbols come first. Returns their number.
static uint32_t add_symbols(Writer *writer) {
    Object *object = writer->object;
    add_entry(writer, (Elf64_Sym){0}, NULL);
    for_each(section, object->sections)
        add_entry(writer, (Elf64_Sym){.st_info = ELF64_ST_INFO(STB_LOCAL, STT_SECTION)}, *section);
    add_file(writer, object->module->name);
    for_each_pointer(placement, object->placements)
        if (is_listed_local(placement) && !placement->symbol->unit) add_symbol(writer, placement);
    add_linked_locals(writer);
    uint32_t local_count = writer->symbols.count;
    for_each(placement, object->placements)
        if (!is_local(*placement)) add_symbol(writer, *placement);
    return local_count;
}

// Returns the number of its section.
static uint32_t add_symbol_table(Writer *writer) {
    uint32_t local_count = add_symbols(writer), symbol_table = writer->headers.count;
    Elf64_Shdr header = {.sh_type = SHT_SYMTAB, .sh_info = local_count, .sh_entsize = sizeof(Elf64_Sym)};
    add_table(writer, ".symtab", header, writer->symbols.items, writer->symbols.count);
    if (writer->object->sections.count < SHN_LORESERVE) return symbol_table;
    header = (Elf64_Shdr){.sh_type = SHT_SYMTAB_SHNDX, .sh_link = symbol_table, .sh_entsize = sizeof(Elf64_Word)};
    add_table(writer, ".symtab_shndx", header, writer->symbol_sections.items, writer->symbols.count);
    return symbol_table;
}

// A plain distance to an exported name keeps the object out of shared libraries, where the loader may give that name to
// another definition. Our own is as good for a function, and for reading a constant, so those are written as places in
// their sections. A variable must have one address in the whole program, and for it the linker's refusal is right.
bool is_bound_late(const Relocation *relocation, const Placement *target) {
    if (relocation->type != R_X86_64_PC32 || !target->section) return true;
    bool reads_constant = relocation->is_access && symbol_has(target->symbol, SYMBOL_READ_ONLY);
    return target->symbol->kind != SYMBOL_FUNCTION && !reads_constant;
}

// Distances within one section are filled in here; the rest are left to the linker.
static void add_relocations(Writer *writer, Section *section, uint32_t symbol_table) {
    Object *object = writer->object;
    Vec(Elf64_Rela) entries = {0};
    vec_reserve(&object->arena, &entries, section->relocations.count);
    for_each(relocation, section->relocations) {
        const Placement *target = placement_of(object, relocation->target);
        int64_t in_section = (int64_t)target->offset + relocation->addend;
        if (relocation->type == R_X86_64_PC32 && target->section == section) {
            int32_t distance = (int32_t)(in_section - (int64_t)relocation->offset);
            memcpy(section->bytes.items + relocation->offset, &distance, sizeof distance);
            continue;
        }
        bool by_name = target->elf_index && is_bound_late(relocation, target);
        uint32_t symbol = by_name ? target->elf_index : elf_index(target->section);
        entries.items[entries.count++] = (Elf64_Rela){relocation->offset, ELF64_R_INFO(symbol, relocation->type),
                                                      by_name ? relocation->addend : in_section};
    }
    Elf64_Shdr header = {.sh_type = SHT_RELA, .sh_flags = SHF_INFO_LINK, .sh_entsize = sizeof(Elf64_Rela)};
    header.sh_link = symbol_table;
    header.sh_info = elf_index(section);
    const char *name = arena_format(&object->arena, ".rela%s", section->name->text);
    if (entries.count) add_table(writer, name, header, entries.items, entries.count);
}

static void write_at(FILE *out, uint64_t *position, uint64_t offset, const void *bytes, uint64_t size) {
    for (; *position < offset; ++*position) fputc(0, out);
    if (size) fwrite(bytes, 1, size, out);
    *position += size;
}

// What is too large for the file's header is in the header of section 0.
static void write_file(Writer *writer, FILE *out) {
    uint32_t count = writer->headers.count, names = count - 1;
    if (count >= SHN_LORESERVE) writer->headers.items[0].sh_size = count;
    if (names >= SHN_LORESERVE) writer->headers.items[0].sh_link = names;
    Elf64_Ehdr header = {
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT, ELFOSABI_GNU},
        .e_type = ET_REL,
        .e_machine = EM_X86_64,
        .e_version = EV_CURRENT,
        .e_shoff = align_up(writer->file_size, 8),
        .e_ehsize = sizeof(Elf64_Ehdr),
        .e_shentsize = sizeof(Elf64_Shdr),
        .e_shnum = count < SHN_LORESERVE ? (uint16_t)count : 0,
        .e_shstrndx = short_index(names),
    };
    uint64_t position = 0;
    write_at(out, &position, 0, &header, sizeof header);
    for (uint32_t i = 1; i < count; i++) {
        const Elf64_Shdr *section = &writer->headers.items[i];
        if (section->sh_type != SHT_NOBITS)
            write_at(out, &position, section->sh_offset, writer->contents.items[i], section->sh_size);
    }
    write_at(out, &position, header.e_shoff, writer->headers.items, count * sizeof(Elf64_Shdr));
}

void write_elf(Object *object, FILE *out) {
    get_section(object, ".note.GNU-stack", SHT_PROGBITS, 0); // its presence makes the stack non-executable

    Writer writer = {.object = object};
    add_name(&writer, "");
    add_section(&writer, (Elf64_Shdr){0}, NULL);
    writer.file_size = sizeof(Elf64_Ehdr);
    for_each_pointer(section, object->sections) {
        add_section(&writer,
                    (Elf64_Shdr){.sh_name = add_name(&writer, section->name->text),
                                 .sh_type = section->type,
                                 .sh_flags = section->flags,
                                 .sh_size = section_size(section),
                                 .sh_addralign = section->align},
                    section->bytes.items);
    }
    uint32_t symbol_table = add_symbol_table(&writer);
    for_each(section, object->sections) add_relocations(&writer, *section, symbol_table);
    writer.headers.items[symbol_table].sh_link = writer.headers.count;
    uint32_t name = add_name(&writer, ".strtab");
    Elf64_Shdr names = {.sh_name = name, .sh_type = SHT_STRTAB, .sh_size = writer.names.count, .sh_addralign = 1};
    add_section(&writer, names, writer.names.items);
    write_file(&writer, out);
}
