// What -fprofile-generate adds to each unit, besides its counters. This file is not part of minicc's own code: minicc
// holds its text, and compiles it into the unit, so there is no library to link.
#include "sampling.h"

#include <stdio.h>
#include <string.h>

// What the unit gives for each of its functions. The list ends with one that has no counters.
typedef struct {
    uint32_t counter_count;
    uint32_t heading; // where the start of its line is, among the texts
} Record;

void sample(EdgeCounter *counter, uint32_t branch, uint32_t way) SHARED(SAMPLE_NAME);
void write_profile(const char *texts, const Record *records, const EdgeCounter *counters, char *buffer, size_t size)
    SHARED(WRITE_PROFILE_NAME);

void sample(EdgeCounter *counter, uint32_t branch, uint32_t way) { sample_edge(counter, branch, way); }

static void write_record(const char *heading, const EdgeCounter *counters, uint32_t count, FILE *file) {
    bool was_sampled = false;
    fputs(heading, file);
    for (uint32_t i = 0; i < count; i++) {
        fprintf(file, " %lu", counters[i].runs);
        was_sampled |= counters[i].sampled > 0;
    }
    if (was_sampled) fputs("\nmissed", file);
    for (uint32_t i = 1; i < count && was_sampled; i++)
        fprintf(file, " %lu %lu", counters[i].missed, counters[i].sampled);
    fputc('\n', file);
}

// The texts start with the profile's path and its first line. The buffer takes all that is written, which therefore
// reaches the file at once, even when several processes end together.
void write_profile(const char *texts, const Record *records, const EdgeCounter *counters, char *buffer, size_t size) {
    FILE *file = fopen(texts, "a");
    if (file) {
        setvbuf(file, buffer, _IOFBF, size);
        fputs(texts + strlen(texts) + 1, file);
        for (; records->counter_count; counters += records++->counter_count)
            write_record(texts + records->heading, counters, records->counter_count, file);
    }
    if (!file || fclose(file)) perror(texts);
}
