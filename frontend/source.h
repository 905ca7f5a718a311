// Source files, and the 32-bit locations that point into them.
//
// Each inclusion of a file is given the next free range of numbers, one for each byte. A location with its top bit set
// is a token of a macro's body: it holds the number of the expansion and the token's place in the body.
// Lines and columns are worked out only when somebody asks.
#pragma once

#include "frontend/token.h"

enum { BODY_INDEX_BITS = 9, MAX_BODY_INDEX = (1 << BODY_INDEX_BITS) - 1, MAX_EXPANSIONS = 1 << 22 };
#define MACRO_LOCATION (UINT32_C(1) << 31)

// Zero bytes after every text: one for the end, and two that Flex wants.
enum { TEXT_PADDING = 3 };

// The text of a file, which is read once however often it is included.
typedef struct {
    const Name *path;
    char *text; // lines end with \n alone, and spliced lines are joined
    uint32_t size;
    IndexVec splices;     // the offsets at which a backslash and a newline were removed
    IndexVec line_starts; // empty until needed
    const Name *guard;    // while this macro is defined, including the file does nothing
    uint64_t identity;    // device and inode
    int64_t modified;     // in seconds since 1970
    bool is_builtin, was_included;
} SourceFile;

// The effect of a #line directive.
typedef struct {
    Location from;
    int64_t line_shift;
    const Name *path;
    bool is_system;
} LineMark;

// One reading of a file. Its locations start at `base`.
typedef struct {
    SourceFile *file;
    Location base, included_at;
    bool is_system; // no warnings come from system headers
    Vec(LineMark) marks;
} Inclusion;

// One use of a macro.
typedef struct {
    const Macro *macro;
    Location use;  // the macro's name, perhaps inside another expansion
    Location root; // the outermost use, in a file
} Expansion;

// All that is needed to turn a unit's locations back into places.
typedef struct {
    Arena *arena;
    Vec(Inclusion *) inclusions;
    Vec(Expansion) expansions;
    Location last_location;
    uint32_t recent_inclusion, recent_line; // most questions are about the same line as the last, or the next
} Sources;

// A location as people write it.
typedef struct {
    const Name *path;
    uint32_t line, column;
    uint32_t line_index; // the physical line, from 0
    bool is_system;
    const Inclusion *inclusion;
} Place;

// Translation phases 1 and 2, in place. The text needs room for a last newline and TEXT_PADDING.
SourceFile *source_from_text(Arena *arena, const Name *path, char *text, size_t size, bool trigraphs);
// Gives the file a range of locations. Returns null when there are none left.
Inclusion *sources_include(Sources *sources, SourceFile *file, Location included_at, bool is_system);

// The location of the first token of a new expansion. Past MAX_EXPANSIONS, returns 0.
Location sources_expand(Sources *sources, const Macro *macro, Location use);

static inline bool is_in_macro(Location at) { return at & MACRO_LOCATION; }
// The location must be in a macro.
static inline const Expansion *expansion_at(const Sources *sources, Location at) {
    return &sources->expansions.items[(at & ~MACRO_LOCATION) >> BODY_INDEX_BITS];
}
// Where the outermost macro was used, or the location itself.
static inline Location root_location(const Sources *sources, Location at) {
    return is_in_macro(at) ? expansion_at(sources, at)->root : at;
}
// Where the token was written: in a macro's definition, or the location itself.
Location spelling_location(const Sources *sources, Location at);

// The file, line and column of the root location.
Place sources_place(Sources *sources, Location at);
// The physical line of a place, without its newline.
const char *place_line(const Place *place, uint32_t *length);
