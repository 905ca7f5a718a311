#pragma once

enum { SPILLED = -1, MOST_TRIED = 10 };

// A value is alive from `start` up to `end`. One that starts just where another ends may have the same register.
typedef struct {
    int start, end;
    int place; // a register, from 0, or SPILLED
} Interval;

// Sets the place of each interval. They are sorted by their starts.
void linear_scan(Interval *intervals, int count, int registers);
