// Work on several threads, with the results, the messages and the failures of work on one.
#pragma once

#include "support/vec.h"

enum { MOST_THREADS = 256 };

// Each job has two parts. Its `work` runs on any thread, and changes only what is the job's own. Its `finish` runs on
// the calling thread, in the order of the indices, after the messages of its work.
typedef struct {
    uint32_t count;
    void (*work)(uint32_t index, void *context);
    void (*finish)(uint32_t index, void *context); // or null
    void *context;
    uint64_t effort;   // of all the work, in about microseconds; 0 keeps it on one thread
    IndexVec *awaited; // for each job, the earlier ones whose work it reads; or null. They are used up
    uint32_t lead;     // bounds memory: how many jobs may have started and not been finished, for each thread; or 0
} Jobs;

// The jobs that a job starts get no threads of their own.
void run_jobs(const Jobs *jobs);
// False if they are sure to run on the calling thread alone.
bool may_get_threads(const Jobs *jobs);

// With 0, as many as have enough to do and find an idle core. Until this is called there is one.
void set_thread_count(uint32_t count);
