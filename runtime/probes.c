// What is linked into a program whose machine code has been given probes (workbench/measure/probes.c). Like profile.c,
// it is only text inside minicc. The counters are the file COUNTS itself, so they are kept however the program ends.
#include "sampling.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#ifndef COUNTS
#define COUNTS "counts"
#endif

enum { PAGE_BYTES = 4096, FIRST_CONSTRUCTOR = 101 };

_Alignas(PAGE_BYTES) EdgeCounter counters[MOST_PROBES] SHARED(COUNTERS_NAME);
ProbedEdge probed SHARED(PROBED_NAME);
void probe(void) SHARED(PROBE_NAME);

// It takes no arguments, and is made to save every register, so that it can be called from anywhere.
void probe(void) { sample_edge(&counters[probed.edge], probed.branch, probed.edge - probed.branch); }

__attribute__((constructor(FIRST_CONSTRUCTOR))) static void map_counters(void) {
    int file = open(COUNTS, O_RDWR);
    size_t size = (size_t)lseek(file, 0, SEEK_END);
    if (mmap(counters, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0) == MAP_FAILED) abort();
    close(file);
}
