// Sorted lists of ranges, as sets of positions. Searching is binary, and merging is linear.
//
//     ranges             [2, 6) [9, 12)
//     cut out [4, 10)    [2, 4) [10, 12) stay, and [4, 6) [9, 10) are returned
#include "backend/ranges.h"

#include "support/map.h"

void append_range(Arena *arena, RangeVec *ranges, Range range) {
    if (ranges->count && vec_last(*ranges).to >= range.from)
        vec_last(*ranges).to = MAX(vec_last(*ranges).to, range.to);
    else
        vec_push(arena, ranges, range);
}

uint32_t find_range(RangeVec ranges, uint32_t position) {
    uint32_t index;
    FIND_FIRST(index, ranges.count, ranges.items[index].to > position);
    return index;
}

bool overlaps(RangeVec ranges, Range range) {
    uint32_t index = find_range(ranges, range.from);
    return index < ranges.count && ranges.items[index].from < range.to;
}

bool ranges_intersect(RangeVec a, RangeVec b) {
    if (a.count > b.count) SWAP(a, b);
    for_each(range, a)
        if (overlaps(b, *range)) return true;
    return false;
}

// Merges from the back, so the ranges before the first newcomer are not touched.
void merge_ranges(Arena *arena, RangeVec *into, RangeVec other) {
    vec_reserve(arena, into, other.count);
    Range *items = into->items;
    if (!other.count) return;
    // Those that come after all the others only move.
    uint32_t mine;
    FIND_FIRST(mine, into->count, items[mine].from > vec_last(other).to);
    uint32_t total = mine + other.count, later = into->count - mine;
    memmove(items + total, items + mine, later * sizeof *items);
    for (uint32_t theirs = other.count; theirs;) {
        Range *last = &items[mine + theirs - 1];
        if (mine && items[mine - 1].from > other.items[theirs - 1].from)
            *last = items[--mine];
        else
            *last = other.items[--theirs];
    }
    into->count = mine;
    for (uint32_t i = mine; i < total; i++) append_range(arena, into, items[i]);
    if (into->count < total) memmove(items + into->count, items + total, later * sizeof *items);
    into->count += later;
}

RangeVec cut_ranges(Arena *arena, RangeVec *ranges, Range window) {
    RangeVec inside = {0};
    uint32_t first = find_range(*ranges, window.from), end = first;
    for (; end < ranges->count && ranges->items[end].from < window.to; end++)
        vec_push(arena, &inside, common_part(ranges->items[end], window));
    if (!inside.count) return inside;

    Range kept[2];
    uint32_t kept_count = 0;
    if (ranges->items[first].from < window.from) kept[kept_count++] = (Range){ranges->items[first].from, window.from};
    if (ranges->items[end - 1].to > window.to) kept[kept_count++] = (Range){window.to, ranges->items[end - 1].to};
    if (first == 0 && kept_count <= end) { // cutting from the front moves nothing
        ranges->items += end - kept_count;
        ranges->capacity -= end - kept_count;
    } else {
        vec_reserve(arena, ranges, 1);
        memmove(ranges->items + first + kept_count, ranges->items + end, (ranges->count - end) * sizeof(Range));
    }
    memcpy(ranges->items + first, kept, kept_count * sizeof(Range));
    ranges->count = ranges->count - inside.count + kept_count;
    return inside;
}

// ---- Sharing

static int largest_first(const void *a, const void *b) {
    const Tenant *x = a, *y = b;
    if (x->kind != y->kind) return THREE_WAY(x->kind, y->kind);
    if (x->size != y->size) return THREE_WAY(y->size, x->size);
    return THREE_WAY(pair_key(hull(x->life).from, x->id), pair_key(hull(y->life).from, y->id));
}

// First fit. Where thousands live at once, only the newest hosts are tried, which keeps the work linear.
void share_memory(Arena *arena, TenantVec tenants) {
    enum { MOST_TRIED = 256 };
    vec_sort(tenants, largest_first);
    TenantVec hosts = {0}; // each with the lives of all its guests
    for_each(tenant, tenants) {
        if (hosts.count && hosts.items[0].kind != tenant->kind) hosts.count = 0;
        uint32_t index = hosts.count - MIN(hosts.count, MOST_TRIED);
        while (index < hosts.count && ranges_intersect(hosts.items[index].life, tenant->life)) index++;
        if (index == hosts.count) vec_push(arena, &hosts, (Tenant){.kind = tenant->kind, .id = tenant->id});
        merge_ranges(arena, &hosts.items[index].life, tenant->life);
        tenant->host = hosts.items[index].id;
    }
}
