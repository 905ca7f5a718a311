// Sets of positions in a function, as lists of ranges: where a register is live, or where some memory is in use.
#pragma once

#include "support/vec.h"

// The positions from `from` up to, but not including, `to`.
typedef struct {
    uint32_t from, to;
} Range;
typedef Vec(Range) RangeVec; // sorted, and not overlapping

// From the start of the first range to the end of the last.
static inline Range hull(RangeVec ranges) { return (Range){ranges.items[0].from, vec_last(ranges).to}; }

static inline Range point(uint32_t position) { return (Range){position, position + 1}; }
// Of two that overlap.
static inline Range common_part(Range a, Range b) { return (Range){MAX(a.from, b.from), MIN(a.to, b.to)}; }

// Adds a range at the end, joining it to the last one if they touch.
void append_range(Arena *arena, RangeVec *ranges, Range range);
// The index of the first range that ends after the position; the count if there is none.
uint32_t find_range(RangeVec ranges, uint32_t position);
bool overlaps(RangeVec ranges, Range range);

bool ranges_intersect(RangeVec a, RangeVec b);
// Makes `into` the union of the two.
void merge_ranges(Arena *arena, RangeVec *into, RangeVec other);
// Removes what lies within `window`, and returns it.
RangeVec cut_ranges(Arena *arena, RangeVec *ranges, Range window);

// Something that needs a piece of the stack frame for a part of the function.
typedef struct {
    RangeVec life;
    uint32_t size;
    uint32_t kind;     // only tenants of one kind may share
    uint32_t id, host; // `host` is the id of the tenant whose memory this one uses, which may be itself
} Tenant;

typedef Vec(Tenant) TenantVec;

// Sorts the tenants and sets their hosts. A host is as large as any of its guests, and no two of them live at once.
void share_memory(Arena *arena, TenantVec tenants);
