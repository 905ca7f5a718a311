// Nested containment lists: indexes genes with their exons, and finds those that overlap reads and regions.

#include "workload.h"

#include "intervaldb.h"

enum { FEATURES = 30000, GENOME = 20000000 };

static void make_features(IntervalMap *features) {
    for (int i = 0; i < FEATURES;) {
        int64_t start = random_below(GENOME), end = start + 500 + random_skewed(40000);
        for (unsigned n = 1 + random_skewed(16); n > 0 && i < FEATURES; n--, i++) {
            int64_t from = n == 1 ? start : start + random_below((unsigned)(end - start));
            features[i] = (IntervalMap){from, n == 1 ? end : from + 50 + random_skewed(600), i, -1};
        }
    }
}

int main(void) {
    static IntervalMap features[FEATURES], found[16];
    for (int round = 0; round < 7; round++) {
        make_features(features);
        int top_count, list_count;
        SublistHeader *lists =
            (round % 2 ? build_nested_list_inplace : build_nested_list)(features, FEATURES, &top_count, &list_count);
        long overlaps = 0;
        for (int i = 0; i < 50000; i++) {
            int64_t start = random_below(GENOME), end = start + (i % 20 ? 150 : random_skewed(50000));
            IntervalIterator *first = interval_iterator_alloc();
            for (IntervalIterator *next = first; next;) {
                int count;
                find_intervals(next, start, end, features, top_count, lists, list_count, found, LENGTH(found), &count,
                               &next);
                for (int n = 0; n < count; n++) mix_number((uint64_t)found[n].target_id);
                overlaps += count;
            }
            free_interval_iterator(first);
        }
        free(lists);
        report("overlaps", overlaps);
    }
    return 0;
}
