// ELF files (System V ABI, chapter 4) and archives, as far as a whole program needs to read them.
//
//     object    header | contents of the sections ... | table of the sections
//     archive   !<arch> | header, index | header, long names | header, member | header, member ...
//
// A member may lie at any even address, so every field is copied out before it is read.
#include "driver/whole/objects.h"

#include <ar.h>
#include <elf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

Bytes map_file(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return (Bytes){0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return (Bytes){0};
    void *start = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    return start == MAP_FAILED ? (Bytes){0} : (Bytes){start, (size_t)status.st_size};
}

void unmap_file(Bytes file) {
    if (file.size) munmap((void *)file.start, file.size);
}

// Empty unless all of it is there.
static Bytes part_of(Bytes whole, uint64_t offset, uint64_t size) {
    return size && offset <= whole.size && size <= whole.size - offset ? (Bytes){whole.start + offset, size}
                                                                       : (Bytes){0};
}

// Leaves `into` as it is if the bytes are not there.
static void copy_part(void *into, Bytes whole, uint64_t offset, size_t size) {
    Bytes part = part_of(whole, offset, size);
    if (part.size) memcpy(into, part.start, size);
}

static bool starts_with(Bytes bytes, const char *text) {
    return bytes.size >= strlen(text) && memcmp(bytes.start, text, strlen(text)) == 0;
}

static const char *string_at(Bytes strings, uint64_t offset) {
    return offset < strings.size && memchr(strings.start + offset, 0, strings.size - offset)
               ? (const char *)strings.start + offset
               : "";
}

// ---- ELF

typedef struct {
    Bytes file, names;
    Elf64_Ehdr header;
    uint32_t section_count, names_index;
} Elf;

bool is_elf(Bytes file) { return starts_with(file, ELFMAG); }

static Elf64_Shdr section_at(const Elf *elf, uint32_t index) {
    Elf64_Shdr section = {0};
    copy_part(&section, elf->file, elf->header.e_shoff + (uint64_t)index * sizeof section, sizeof section);
    return section;
}

static Bytes contents_of(const Elf *elf, Elf64_Shdr section) {
    return part_of(elf->file, section.sh_offset, section.sh_type == SHT_NOBITS ? 0 : section.sh_size);
}

// What is too large for the file's header is in the header of section 0.
static Elf open_elf(Bytes file) {
    Elf elf = {.file = file};
    copy_part(&elf.header, file, 0, sizeof elf.header);
    if (!is_elf(file) || elf.header.e_ident[EI_CLASS] != ELFCLASS64 || !elf.header.e_shoff) return elf;
    Elf64_Shdr first = section_at(&elf, 0);
    elf.section_count =
        (uint32_t)MIN(elf.header.e_shnum ? elf.header.e_shnum : first.sh_size, file.size / sizeof first);
    elf.names_index = elf.header.e_shstrndx == SHN_XINDEX ? first.sh_link : elf.header.e_shstrndx;
    elf.names = contents_of(&elf, section_at(&elf, elf.names_index));
    return elf;
}

bool is_shared_library(Bytes file) { return open_elf(file).header.e_type == ET_DYN; }

Bytes find_section(Bytes file, const char *name) {
    Elf elf = open_elf(file);
    for (uint32_t i = 0; i < elf.section_count; i++) {
        Elf64_Shdr section = section_at(&elf, i);
        if (strcmp(string_at(elf.names, section.sh_name), name) == 0) return contents_of(&elf, section);
    }
    return (Bytes){0};
}

static void visit_globals(const Elf *elf, void (*visit)(const char *name, Elf64_Sym symbol, void *context),
                          void *context) {
    for (uint32_t i = 0; i < elf->section_count; i++) {
        Elf64_Shdr table = section_at(elf, i);
        if (table.sh_type != (elf->header.e_type == ET_DYN ? SHT_DYNSYM : SHT_SYMTAB)) continue;
        Bytes entries = contents_of(elf, table), names = contents_of(elf, section_at(elf, table.sh_link));
        for (size_t offset = 0; offset < entries.size; offset += sizeof(Elf64_Sym)) {
            Elf64_Sym symbol = {0};
            copy_part(&symbol, entries, offset, sizeof symbol);
            if (ELF64_ST_BIND(symbol.st_info) != STB_LOCAL) visit(string_at(names, symbol.st_name), symbol, context);
        }
    }
}

typedef struct {
    Arena *arena;
    ElfSymbolVec symbols;
} SymbolList;

static void list_symbol(const char *name, Elf64_Sym symbol, void *context) {
    SymbolList *list = context;
    vec_push(list->arena, &list->symbols, (ElfSymbol){intern(name, strcspn(name, "@")), symbol.st_shndx != SHN_UNDEF});
}

ElfSymbolVec global_symbols(Bytes file, Arena *arena) {
    Elf elf = open_elf(file);
    SymbolList list = {.arena = arena};
    visit_globals(&elf, list_symbol, &list);
    return list.symbols;
}

static void add_symbol_hash(const char *name, Elf64_Sym symbol, void *sum) {
    uint64_t kind = ELF64_ST_BIND(symbol.st_info) << 8 | symbol.st_other << 1 | (symbol.st_shndx != SHN_UNDEF);
    *(uint64_t *)sum += hash_mix(mix_text(kind, name), symbol.st_value);
}

// The parts are added up, so a tool that only puts them in another order does not change the result.
uint64_t fingerprint(Bytes object) {
    Elf elf = open_elf(object);
    uint64_t sum = 0;
    visit_globals(&elf, add_symbol_hash, &sum);
    for (uint32_t i = 1; i < elf.section_count; i++) {
        Elf64_Shdr section = section_at(&elf, i);
        bool is_table = section.sh_type == SHT_SYMTAB || section.sh_type == SHT_STRTAB || section.sh_type == SHT_RELA;
        if (is_table || section.sh_flags & SHF_EXCLUDE) continue;
        Bytes contents = contents_of(&elf, section);
        uint64_t hash = mix_text(hash_mix(section.sh_flags, section.sh_size), string_at(elf.names, section.sh_name));
        sum += hash_mix(hash, contents.size ? hash_bytes(contents.start, contents.size) : 0);
    }
    return sum;
}

// The object stays where it is, and is followed by the contents, a longer list of names and a longer table.
void write_with_section(Bytes object, const char *name, Bytes contents, FILE *out) {
    Elf elf = open_elf(object);
    uint32_t count = elf.section_count + 1;
    uint64_t names_start = object.size + contents.size, names_size = elf.names.size + strlen(name) + 1;
    Elf64_Ehdr header = elf.header;
    header.e_shoff = align_up(names_start + names_size, 8);
    header.e_shnum = count < SHN_LORESERVE ? (uint16_t)count : 0;
    fwrite(&header, sizeof header, 1, out);
    fwrite(object.start + sizeof header, 1, object.size - sizeof header, out);
    fwrite(contents.start, 1, contents.size, out);
    fwrite(elf.names.start, 1, elf.names.size, out);
    fputs(name, out);
    for (uint64_t offset = names_start + names_size - 1; offset < header.e_shoff; offset++) fputc(0, out);
    for (uint32_t i = 0; i < elf.section_count; i++) {
        Elf64_Shdr section = section_at(&elf, i);
        if (i == 0 && !header.e_shnum) section.sh_size = count;
        if (i == elf.names_index) section.sh_offset = names_start, section.sh_size = names_size;
        fwrite(&section, sizeof section, 1, out);
    }
    Elf64_Shdr added = {.sh_name = (uint32_t)elf.names.size,
                        .sh_type = SHT_PROGBITS,
                        .sh_flags = SHF_EXCLUDE,
                        .sh_offset = object.size,
                        .sh_size = contents.size,
                        .sh_addralign = 1};
    fwrite(&added, sizeof added, 1, out);
}

// ---- Archives

#define THIN_MAGIC "!<thin>\n"

bool is_archive(Bytes file) { return starts_with(file, ARMAG) || starts_with(file, THIN_MAGIC); }

// The index has a count, a member's offset for each name, and the names. Its numbers start with their highest byte.
static void read_index(Archive *archive, Bytes index, unsigned number_size, Arena *arena) {
    uint64_t count = 0;
    for (unsigned i = 0; i < number_size && i < index.size; i++) count = count << 8 | index.start[i];
    if (count > index.size) return;
    for (uint64_t offset = (count + 1) * number_size; archive->index.count < count;) {
        vec_push(arena, &archive->index, string_at(index, offset));
        offset += strlen(vec_last(archive->index)) + 1;
    }
}

// A header holds `NAME/`, or `/OFFSET` for a name in the list of long ones, where `/` and a line end follow it.
static const char *member_name(const char *field, Bytes long_names, Arena *arena) {
    if (*field != '/') return arena_string(arena, field, strcspn(field, "/"));
    uint64_t offset = strtoull(field + 1, NULL, 10);
    const uint8_t *start = offset < long_names.size ? long_names.start + offset : NULL;
    const uint8_t *end = start ? memmem(start, long_names.size - offset, "/\n", strlen("/\n")) : NULL;
    return end ? arena_string(arena, (const char *)start, (size_t)(end - start)) : "";
}

Archive read_archive(Bytes file, Arena *arena) {
    Archive archive = {.is_thin = starts_with(file, THIN_MAGIC)};
    Bytes long_names = {0};
    struct ar_hdr header;
    for (uint64_t offset = SARMAG; offset + sizeof header <= file.size;) {
        memcpy(&header, file.start + offset, sizeof header);
        offset += sizeof header;
        const char *name = arena_string(arena, header.ar_name, sizeof header.ar_name);
        uint64_t size = strtoull(arena_string(arena, header.ar_size, sizeof header.ar_size), NULL, 10);
        bool is_member = name[0] != '/' || (name[1] >= '0' && name[1] <= '9');
        if (is_member && archive.is_thin) size = 0;
        Bytes contents = part_of(file, offset, size);
        if (is_member)
            vec_push(arena, &archive.members, (ArchiveMember){member_name(name, long_names, arena), contents});
        else if (name[1] == '/')
            long_names = contents;
        else
            read_index(&archive, contents, name[1] == ' ' ? 4 : 8, arena);
        offset += align_up(MIN(size, file.size), 2);
    }
    return archive;
}
