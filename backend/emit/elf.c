// The ELF writer: a header, the contents of the sections, and a table that describes them.
// The format is in the System V ABI, chapter 4.
#include "backend/emit/emit.h"

#include "support/fatal.h"

#include <elf.h>

typedef struct {
    Object *object;
    Vec(Elf64_Shdr) headers;
    Vec(const void *) contents; // beside `headers`
    Vec(Elf64_Sym) symbols;
    ByteVec names; // of symbols and of sections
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

// Section 0 of an ELF file is empty, and so is symbol 0. A symbol for each section follows that one.
static uint16_t elf_index(const Section *section) { return (uint16_t)(section->index + 1); }

static void add_symbol(Writer *writer, Placement *placement) {
    const Symbol *symbol = placement->symbol;
    unsigned binding = symbol_has(symbol, SYMBOL_LOCAL) && placement->section ? STB_LOCAL
                       : symbol_has(symbol, SYMBOL_WEAK)                      ? STB_WEAK
                                                                              : STB_GLOBAL;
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
        .st_shndx = placement->section ? elf_index(placement->section)
                    : is_common        ? SHN_COMMON
                                       : SHN_UNDEF,
        .st_value = is_common ? MAX(symbol->align, 1) : placement->offset,
        .st_size = placement->size,
    };
    placement->elf_index = writer->symbols.count;
    vec_push(&writer->object->arena, &writer->symbols, entry);
}

static bool is_local(const Placement *placement) {
    return placement->section && symbol_has(placement->symbol, SYMBOL_LOCAL);
}

// Local symbols come first. Returns their number.
static uint32_t add_symbols(Writer *writer) {
    Object *object = writer->object;
    vec_push(&object->arena, &writer->symbols, (Elf64_Sym){0});
    for_each(section, object->sections)
        vec_push(&object->arena, &writer->symbols,
                 (Elf64_Sym){.st_info = ELF64_ST_INFO(STB_LOCAL, STT_SECTION), .st_shndx = elf_index(*section)});
    vec_push(&object->arena, &writer->symbols,
             (Elf64_Sym){.st_name = add_name(writer, object->module->name),
                         .st_info = ELF64_ST_INFO(STB_LOCAL, STT_FILE),
                         .st_shndx = SHN_ABS});
    for_each(placement, object->placements) {
        const Symbol *symbol = (*placement)->symbol;
        bool is_listed = !is_private_name(symbol->name) || symbol_has(symbol, SYMBOL_THREAD);
        if (is_local(*placement) && is_listed && symbol->kind != SYMBOL_LABEL) add_symbol(writer, *placement);
    }
    uint32_t local_count = writer->symbols.count;
    for_each(placement, object->placements)
        if (!is_local(*placement)) add_symbol(writer, *placement);
    return local_count;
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
        uint32_t symbol = target->elf_index ? target->elf_index : elf_index(target->section);
        entries.items[entries.count++] = (Elf64_Rela){relocation->offset, ELF64_R_INFO(symbol, relocation->type),
                                                      target->elf_index ? relocation->addend : in_section};
    }
    if (!entries.count) return;
    add_section(writer,
                (Elf64_Shdr){.sh_name = add_name(writer, arena_format(&object->arena, ".rela%s", section->name->text)),
                             .sh_type = SHT_RELA,
                             .sh_flags = SHF_INFO_LINK,
                             .sh_size = entries.count * sizeof(Elf64_Rela),
                             .sh_link = symbol_table,
                             .sh_info = elf_index(section),
                             .sh_addralign = 8,
                             .sh_entsize = sizeof(Elf64_Rela)},
                entries.items);
}

static void write_at(FILE *out, uint64_t *position, uint64_t offset, const void *bytes, uint64_t size) {
    for (; *position < offset; ++*position) fputc(0, out);
    if (size) fwrite(bytes, 1, size, out);
    *position += size;
}

static void write_file(const Writer *writer, FILE *out) {
    Elf64_Ehdr header = {
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT, ELFOSABI_GNU},
        .e_type = ET_REL,
        .e_machine = EM_X86_64,
        .e_version = EV_CURRENT,
        .e_shoff = align_up(writer->file_size, 8),
        .e_ehsize = sizeof(Elf64_Ehdr),
        .e_shentsize = sizeof(Elf64_Shdr),
        .e_shnum = (uint16_t)writer->headers.count,
        .e_shstrndx = (uint16_t)(writer->headers.count - 1),
    };
    uint64_t position = 0;
    write_at(out, &position, 0, &header, sizeof header);
    for (uint32_t i = 1; i < writer->headers.count; i++) {
        const Elf64_Shdr *section = &writer->headers.items[i];
        if (section->sh_type != SHT_NOBITS)
            write_at(out, &position, section->sh_offset, writer->contents.items[i], section->sh_size);
    }
    write_at(out, &position, header.e_shoff, writer->headers.items, writer->headers.count * sizeof(Elf64_Shdr));
}

void write_elf(Object *object, FILE *out) {
    enum { MOST_SECTIONS = 30000 };                          // each may bring a second one, for its relocations
    get_section(object, ".note.GNU-stack", SHT_PROGBITS, 0); // its presence makes the stack non-executable
    if (object->sections.count > MOST_SECTIONS) fatal("more than the limit of %d sections", MOST_SECTIONS);

    Writer writer = {.object = object};
    add_name(&writer, "");
    add_section(&writer, (Elf64_Shdr){0}, NULL);
    writer.file_size = sizeof(Elf64_Ehdr);
    for_each(each, object->sections) {
        const Section *section = *each;
        add_section(&writer,
                    (Elf64_Shdr){.sh_name = add_name(&writer, section->name->text),
                                 .sh_type = section->type,
                                 .sh_flags = section->flags,
                                 .sh_size = section_size(section),
                                 .sh_addralign = section->align},
                    section->bytes.items);
    }
    uint32_t local_count = add_symbols(&writer), symbol_table = writer.headers.count;
    add_section(&writer,
                (Elf64_Shdr){.sh_name = add_name(&writer, ".symtab"),
                             .sh_type = SHT_SYMTAB,
                             .sh_size = writer.symbols.count * sizeof(Elf64_Sym),
                             .sh_info = local_count,
                             .sh_addralign = 8,
                             .sh_entsize = sizeof(Elf64_Sym)},
                writer.symbols.items);
    for_each(section, object->sections) add_relocations(&writer, *section, symbol_table);
    writer.headers.items[symbol_table].sh_link = writer.headers.count;
    uint32_t name = add_name(&writer, ".strtab");
    add_section(&writer,
                (Elf64_Shdr){.sh_name = name, .sh_type = SHT_STRTAB, .sh_size = writer.names.count, .sh_addralign = 1},
                writer.names.items);
    write_file(&writer, out);
}
