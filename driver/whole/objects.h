// Reading what ld reads: ELF files and archives of them. They are other programs' work, so nothing in them is trusted,
// and what makes no sense reads as absent.
#pragma once

#include "support/name.h"
#include "support/vec.h"

#include <stdio.h>

// Memory that belongs to someone else.
typedef struct {
    const uint8_t *start;
    size_t size;
} Bytes;

// Empty if the file cannot be read. It lasts until unmap_file.
Bytes map_file(const char *path);
void unmap_file(Bytes file);

// ---- ELF

bool is_elf(Bytes file);
bool is_shared_library(Bytes file);
// The contents of a section; empty if there is none of that name.
Bytes find_section(Bytes file, const char *name);

typedef struct {
    const Name *name; // without its version
    bool is_defined;
} ElfSymbol;

typedef Vec(ElfSymbol) ElfSymbolVec;

// What the file defines for others, and what it asks of them.
ElfSymbolVec global_symbols(Bytes file, Arena *arena);
// A hash of an object's code, data and global symbols. It passes by sections that the linker leaves out.
uint64_t fingerprint(Bytes object);
// Writes an object of our own making with one more section, which the linker is to leave out.
void write_with_section(Bytes object, const char *name, Bytes contents, FILE *out);

// ---- Archives

typedef struct {
    const char *name; // in a thin archive, a path from the archive's folder
    Bytes bytes;      // empty in a thin archive
} ArchiveMember;

typedef struct {
    bool is_thin;
    Vec(ArchiveMember) members;
    StringVec index; // the names that its members define
} Archive;

bool is_archive(Bytes file);
// The result points into the file and into the arena.
Archive read_archive(Bytes file, Arena *arena);
