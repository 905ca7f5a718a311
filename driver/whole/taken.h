// Which files ld takes: the objects and libraries on its line, and the members that it pulls out of archives.
#pragma once

#include "driver/whole/link_line.h"

typedef struct LinkFile LinkFile;

// An object, alone or in an archive; a shared library; or a source that waits to be merged.
typedef struct Piece {
    LinkFile *file;
    const char *name; // for messages
    Bytes bytes;      // empty for a source
    bool is_taken;
    struct Piece *namesake; // an earlier member of the archive that has the same name; or null
    // Of one that is to be compiled as a part of the whole; else null.
    Module *module;
    const CompileOptions *options;
} Piece;

typedef Vec(Piece *) PieceVec;

struct LinkFile {
    Vec(NamedFile) mentions; // on the line; none for a file that ld has found by itself
    bool is_archive;
    bool is_fixed; // it must reach ld as it is
    PieceVec pieces;
    Map piece_by_name; // of an archive
    StringVec index;   // of an archive: the names that it offers
};

typedef struct {
    const CompileOptions *options;
    LinkLine line;
    Vec(LinkFile *) files;
    Map file_by_identity;
    Vec(Bytes) mappings;
    PieceVec taken; // in ld's order
} LinkFiles;

// Opens the files that the options name. All but the mappings, which close_link_files ends, is in their arena.
LinkFiles open_link_files(const CompileOptions *options);
void close_link_files(LinkFiles *files);
bool holds_any_unit(const LinkFiles *files);

// What has become of the source that is this word of the line.
void add_object(LinkFiles *files, const char *path, uint32_t word);
void add_source(LinkFiles *files, Module *module, uint32_t word);

// Fills in `taken`, given the linker's words. If ld refuses them, only the sources count as taken, and no unit may
// merge: the real link will then say what is wrong.
void find_taken(LinkFiles *files, StringVec words);

// The symbols that a module defines for others, or needs from them.
SymbolVec globals_of(const Module *module, Arena *arena);
// A temporary object with those symbols and nothing else: all of them, or only those that it needs from others.
const char *write_symbols(const Module *module, bool with_definitions);

// The place on the line of a piece that is named there.
static inline uint32_t word_of(const Piece *piece) { return piece->file->mentions.items[0].first_word; }
