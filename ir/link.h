// Linking of modules: several units become one module, which the optimizer then treats like any other.
#pragma once

#include "ir/ir.h"

typedef Vec(Module *) ModuleVec;

typedef enum {
    SEES_NAMED,    // only the names that it is known to use
    SEES_EXPORTED, // those, and all that are not hidden: a shared library, or an executable under -rdynamic
    SEES_ALL,      // whatever was visible before
} Sight;

// What the rest of the program knows of the units. Both maps are sets, by the id of a name.
typedef struct {
    Sight sight;
    Map named;
    Map wrapped; // ld's --wrap: a unit that does not define NAME calls __wrap_NAME in its place
} Outside;

// Why the units cannot be one module, in the arena: a name that is defined twice, say. Null if they can.
const char *find_link_fault(ModuleVec units, Arena *arena);

// The units, which have no such fault and agree in their options, are used up. The caller frees the result.
Module *link_units(ModuleVec units, const Outside *outside);

// ---- Alias tags (link_tags.c)

// Makes the tags of all the units comparable with each other.
void unify_alias_tags(ModuleVec units);
