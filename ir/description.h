// What -g tells a debugger about the source: a tree whose root is the unit. The root holds types, variables and
// functions; a function holds its parameters, its variables and its inner scopes. Linked units keep a tree each.
//
// The front end builds the tree, the passes ignore it, and the back end adds where things ended up. It is not part of
// the IR's text. Its kinds are DWARF's tags (DWARF 4, section 7.5.4), so the back end has nothing to translate.
#pragma once

#include "ir/ir.h"

typedef enum {
    DESCRIBES_ARRAY = 0x01, // of `type`; its child is a DIMENSION
    DESCRIBES_ENUM = 0x04,
    DESCRIBES_PARAMETER = 0x05,
    DESCRIBES_SCOPE = 0x0b,
    DESCRIBES_MEMBER = 0x0d,
    DESCRIBES_POINTER = 0x0f,
    DESCRIBES_UNIT = 0x11,
    DESCRIBES_STRUCT = 0x13,
    DESCRIBES_FUNCTION_TYPE = 0x15,
    DESCRIBES_TYPEDEF = 0x16,
    DESCRIBES_UNION = 0x17,
    DESCRIBES_ELLIPSIS = 0x18,
    DESCRIBES_INLINED_CALL = 0x1d, // of the function `type`
    DESCRIBES_DIMENSION = 0x21,
    DESCRIBES_BASIC_TYPE = 0x24,
    DESCRIBES_CONST = 0x26,
    DESCRIBES_ENUMERATOR = 0x28,
    DESCRIBES_FUNCTION = 0x2e,
    DESCRIBES_VARIABLE = 0x34,
    DESCRIBES_VOLATILE = 0x35,
    DESCRIBES_RESTRICT = 0x37,
} DescriptionKind;

// How to read the bytes of a basic type (section 7.8).
enum {
    ENCODED_BOOLEAN = 2,
    ENCODED_COMPLEX,
    ENCODED_FLOAT,
    ENCODED_SIGNED,
    ENCODED_SIGNED_CHAR,
    ENCODED_UNSIGNED,
    ENCODED_UNSIGNED_CHAR
};

// Bytes of a function's code.
typedef struct {
    const Symbol *function;
    uint32_t start, end;
} Extent;

struct Description {
    DescriptionKind kind;
    uint32_t id;      // its index in the module's list
    const char *name; // or null
    Position position;
    Description *type; // null for void
    uint64_t size;     // of a type, in bytes
    // A basic type's encoding, a member's offset in bits, an enumerator's value, or a dimension's length, which is
    // negative if it is not a known constant.
    int64_t number;
    uint8_t width; // of a bit-field
    bool is_incomplete, has_prototype;
    bool was_global;      // its symbol is local only because units have been linked
    const char *folder;   // of a unit that another command has compiled: where that ran; else null
    const Symbol *symbol; // of a function or a static variable
    Description *parent;
    Description *outer; // of a scope: the one round it in the source, which is its parent except within a macro
    Vec(Description *) children;
    Map scope_at; // of a function: position_key to the id of the scope that the code from there belongs to

    // Set by the back end.
    Vec(Extent) extents;
    ByteVec expression;      // computes a local variable's address, or a dimension's length
    uint32_t offset;         // in the section
    bool has_own_convention; // of a function: the optimizer knew all its callers, and may have changed its parameters
};

// Where a local variable is, or the size of a variable-length array. Only unoptimized functions have these.
struct Home {
    Description *description;
    Inst *address;       // a slot, a parameter that is passed on the stack, or the first aligned address in a slot
    bool is_indirect;    // what is there is a pointer to the variable
    Inst *divisor;       // for a dimension: the size of an element, as a constant or as the slot that holds it
    uint32_t inlined_at; // as in a Position: the inlined call that this copy of the variable belongs to, or 0
};

// Adds a last child. With no parent it makes a root. The module owns the result.
Description *add_description(Module *module, Description *parent, DescriptionKind kind, const char *name);
static inline Description *unit_description(const Module *module) { return module->descriptions.items[0]; }
static inline const Description *root_of_description(const Description *description) {
    while (description->parent) description = description->parent;
    return description;
}

static inline uint64_t position_key(Position position) {
    return pair_key(position.line & INT32_MAX, (uint32_t)position.column << 16 | position.file);
}
static inline Position position_of_key(uint64_t key) {
    return (Position){.line = (uint32_t)(key >> 32), .column = (uint16_t)(key >> 16), .file = (uint16_t)key};
}
