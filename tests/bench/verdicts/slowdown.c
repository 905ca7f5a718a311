// Linked into a program, this makes it use 3% more CPU time, however much that is.
#include <time.h>

static const double SLOWDOWN = 1.03;

__attribute__((destructor)) static void waste_time(void) {
    double end = SLOWDOWN * (double)clock();
    while ((double)clock() < end) continue;
}
