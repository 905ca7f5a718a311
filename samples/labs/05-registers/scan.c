// Linear scan, after Poletto and Sarkar. This one never uses a register twice.
// It helps to remember who holds each register: Interval *holders[MOST_TRIED].
#include "scan.h"

void linear_scan(Interval *intervals, int count, int registers) {
    for (int i = 0; i < count; i++) intervals[i].place = i < registers ? i : SPILLED;
}
