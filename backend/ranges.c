// Sorted lists of ranges, as sets of positions.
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

// ---- Sharing

static int largest_first(const void *a, const void *b) {
    const Tenant *x = a, *y = b;
    if (x->kind != y->kind) return THREE_WAY(x->kind, y->kind);
    if (x->size != y->size) return THREE_WAY(y->size, x->size);
    uint64_t first = pair_key(hull(x->life).from, x->id), second = pair_key(hull(y->life).from, y->id);
    return THREE_WAY(first, second);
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
