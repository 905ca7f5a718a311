// What the linker's words and scripts mean for a whole program.
#pragma once

#include "driver/options.h"
#include "driver/whole/objects.h"
#include "ir/link.h"

// A file on the line, or the archive that `-l NAME` may come to.
typedef struct {
    const char *path;
    uint32_t first_word, word_count; // among the inputs
    bool is_doubtful;                // it may be the argument of an option that we do not know
} NamedFile;

typedef struct {
    Arena *arena;
    Vec(NamedFile) files; // but for sources
    Outside outside;
    Map assigned;       // by the id of a name: --defsym or a script may give it another value
    Map implied;        // by the same: code may come to use it although no source does
    bool keeps_objects; // something goes by the names of object files, so each must reach ld as it is
    bool keeps_units;   // the line cannot be understood, so no unit may move or merge
    bool needs_linker;  // only ld can tell which files it will take
} LinkLine;

// The result lives in the options' arena.
LinkLine read_link_line(const CompileOptions *options);
// Takes in a linker script.
void read_script(LinkLine *line, Bytes script);

static inline void add_name(Arena *arena, Map *names, const Name *name) { map_put(arena, names, name->id, 1); }
