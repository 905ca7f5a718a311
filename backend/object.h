// An object file in the making: sections of bytes, relocations, and where each symbol lies.
// The ELF writer and the NASM printer both work from this.
//
// Each function is compiled into a small Object of its own, and never sees the module's: see CodePiece in emit/emit.h.
#pragma once

#include "backend/mir.h"

#include <elf.h>

// At `offset`, the linker puts what the ELF relocation `type` makes of `target + addend`.
typedef struct {
    uint64_t offset;
    const Symbol *target;
    int64_t addend;
    uint32_t type;
    bool is_access; // the code reads or writes there, and does not learn the address
} Relocation;

// In an object for the GNU assembler: text that takes the place of some bytes, or of none. It starts a new line,
// unless it starts with a tab.
typedef struct {
    uint64_t offset;
    uint32_t length;
    const char *text;
} Splice;

// Code reaches data by 32-bit distances, so a section cannot usefully be larger.
enum { LARGEST_SECTION = INT32_MAX };
enum { SHF_LARGE = 0x10000000 }; // it may lie more than 2 GiB from the code

typedef struct {
    Arena *arena; // holds its bytes and relocations
    const Name *name;
    uint32_t index;       // in the object's list
    uint32_t type, flags; // SHT_ and SHF_ values
    uint32_t align;
    ByteVec bytes;
    uint64_t size;               // of a section that has no bytes
    uint64_t code_size;          // functions come first in it, and end here
    Vec(Relocation) relocations; // by offset
    Vec(Splice) splices;         // likewise
    const Symbol *start;         // of a section for the debugger: a name for its first byte
} Section;

// A symbol that the object defines or mentions.
typedef struct {
    const Symbol *symbol;
    Section *section; // null if it is not defined here
    uint64_t offset, size;
    bool is_pooled; // a constant that the code has asked for
    uint32_t elf_index;
} Placement;

// Whether it is defined here, for this object alone.
static inline bool is_local(const Placement *placement) {
    return placement->section && symbol_has(placement->symbol, SYMBOL_LOCAL);
}

struct Object {
    Arena arena;
    Arena *symbol_arena; // for the symbols that it makes. A piece's are in its function's arena, and so outlive it
    const Module *module;
    const BackendOptions *options;
    Vec(Section *) sections;
    Vec(Placement *) placements; // in order of first mention
    Map section_by_name, placement_by_name;
    bool is_elastic;         // it has the user's assembly, of unknown length; see emit/print_gnu.c
    uint32_t assembly_count; // of those joined so far
    Map line_table_by_unit;  // under -g; see emit/debug_lines.c
};

// Finds or adds a section.
Section *get_section(Object *object, const char *name, uint32_t type, uint32_t flags);
// The same for a section of the running program, whose name decides its type. `flags` is what the new contents need:
// SHF_WRITE, SHF_EXECINSTR or SHF_TLS.
Section *loaded_section(Object *object, const char *name, uint32_t flags);
// The section that the symbol asks for, or else the usual one. The linker keeps or drops a section as a whole, so a
// symbol that `is_apart` or is retained has one to itself, named USUAL.SYMBOL.
Section *section_for(Object *object, const Symbol *symbol, const char *usual, uint32_t flags, bool is_apart);
uint64_t section_size(const Section *section);
static inline void append_bytes(Section *section, const void *bytes, size_t size) {
    bytes_append(section->arena, &section->bytes, bytes, size);
}
void append_zeros(Section *section, uint64_t count);
// Pads with zeros to a multiple of `align`, and returns the new size.
uint64_t align_section(Section *section, uint32_t align);
static inline void append_integer(Section *section, uint64_t value, unsigned size) {
    append_bytes(section, &value, size);
}
static inline void append_byte(Section *section, unsigned byte) { append_integer(section, byte, 1); }
// With its final zero.
static inline void append_text(Section *section, const char *text) { append_bytes(section, text, strlen(text) + 1); }
// DWARF's variable-length form, which reads the same as signed and, if it is not negative, as unsigned.
void append_leb128(Section *section, int64_t value);
// Fills in the four-byte field at `start` with the number of bytes that follow it.
void patch_length(Section *section, uint32_t start);
// Appends a field of `size` bytes for the linker to fill.
void append_relocation(Section *section, uint32_t type, const Symbol *target, int64_t addend, unsigned size);

// Finds or adds the record of a symbol.
Placement *placement_of(Object *object, const Symbol *symbol);
Placement *place_symbol(Object *object, const Symbol *symbol, Section *section, uint64_t offset, uint64_t size);
// A local symbol that is not in the module, named .LPURPOSE.SUBJECT. The name says what it stands for, and not when it
// was made, so functions can be compiled in any order, and two that ask for the same thing get the same name.
Symbol *private_symbol(Object *object, SymbolKind kind, const char *purpose, const char *subject);
// The symbol of a libc function that generated code calls.
Symbol *library_function(Object *object, const char *name);
// A read-only constant of 4, 8, 16 or 32 bytes, aligned to its size. Equal constants are shared.
Address pooled_bytes(Object *object, const void *bytes, unsigned size);
// The same for one of at most 16 bytes.
static inline Address pooled_constant(Object *object, uint64_t low, uint64_t high, unsigned size) {
    return pooled_bytes(object, (uint64_t[]){low, high}, size);
}

// Whether the linker can work out the symbol's distance from our code.
bool is_near(const Module *module, const Symbol *symbol);
