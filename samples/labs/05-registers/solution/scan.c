// Linear scan, after Poletto and Sarkar.
#include "scan.h"

// A free register if there is one; otherwise the one that is held longest.
static int best_register(Interval *const *holders, int registers, int now) {
    int best = 0;
    for (int place = 0; place < registers; place++) {
        if (!holders[place] || holders[place]->end <= now) return place;
        if (holders[place]->end > holders[best]->end) best = place;
    }
    return best;
}

void linear_scan(Interval *intervals, int count, int registers) {
    Interval *holders[MOST_TRIED] = {0};
    for (Interval *next = intervals; next < intervals + count; next++) {
        int place = best_register(holders, registers, next->start);
        Interval *holder = holders[place];
        next->place = place;
        if (holder && holder->end > next->start) (holder->end > next->end ? holder : next)->place = SPILLED;
        if (next->place != SPILLED) holders[place] = next;
    }
}
