// Alias tags across units. Each unit numbers the members of its structs for itself, so member 7 of one unit may be
// member 3 of the next, and two accesses to it would seem to be apart. Beside its numbers a unit therefore keeps each
// member's shape, and linking gives one number to all the members that have a shape in common:
//
//     a.c:  struct point { int x, y; }         y has the layout of b.c's `second`
//     b.c:  struct pair { int first, second; }
//     c.c:  struct point { int x, y, hidden; } y has the name and the offset of a.c's
//
// Either is more than C17 6.2.7 asks for, which is both, and the same tag too. But programs that were always compiled
// one file at a time take such liberties.
#include "ir/link.h"

enum { LARGEST_MEMBER = (1 << 24) - 1 };

// Shapes that are one member, as a union-find forest. Number 0 is no shape's.
typedef struct {
    Arena arena;
    Map numbers;
    IndexVec parents;
} Shapes;

static uint32_t representative(Shapes *shapes, uint32_t shape) {
    uint64_t *place = map_place(&shapes->arena, &shapes->numbers, shape);
    if (!*place) {
        *place = shapes->parents.count;
        vec_push(&shapes->arena, &shapes->parents, shapes->parents.count);
    }
    uint32_t number = (uint32_t)*place, *parents = shapes->parents.items;
    while (parents[number] != number) number = parents[number] = parents[parents[number]];
    return number;
}

static void join_shapes(Shapes *shapes, MemberShape member) {
    uint32_t by_layout = representative(shapes, member.layout), by_name = representative(shapes, member.naming);
    shapes->parents.items[MAX(by_layout, by_name)] = MIN(by_layout, by_name);
}

static void renumber_members(Shapes *shapes, Module *unit) {
    for_each_function(fn, unit) {
        for_each_inst_in(inst, fn) {
            if (!inst->tag.member) continue;
            uint32_t number = representative(shapes, unit->member_shapes.items[inst->tag.member].layout);
            inst->tag.member = number <= LARGEST_MEMBER ? number : 0;
        }
    }
}

// A unit under -fno-strict-aliasing may pass one object to another unit's function of floats, and then to its function
// of ints. Both may be inlined into it, so no tag can be trusted. Nor can those of IR text, which has no shapes.
void unify_alias_tags(ModuleVec units) {
    Shapes shapes = {0};
    bool are_strict = true;
    vec_push(&shapes.arena, &shapes.parents, 0);
    for_each_pointer(unit, units) {
        are_strict &= unit->obeys_type_rules;
        for_each(member, unit->member_shapes)
            if (member->layout) join_shapes(&shapes, *member);
    }
    for_each_pointer(unit, units) {
        if (are_strict) {
            renumber_members(&shapes, unit);
            continue;
        }
        for_each_function(fn, unit)
            for_each_inst_in(inst, fn) inst->tag = (AliasTag){0};
    }
    arena_release(&shapes.arena);
}
