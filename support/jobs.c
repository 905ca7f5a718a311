// Each thread takes the first job that is ready. The calling thread does so too, whenever it has nothing to finish:
//
//     caller:  work 0, finish 0, work 2, finish 1, finish 2, ...
//     helper:  work 1,           work 3, work 4, ...
//
// The helpers live for one call, so between calls the process has one thread, and may fork.
#include "support/jobs.h"

#include "support/cores.h"
#include "support/fatal.h"
#include "support/process.h"

#include <pthread.h>
#include <signal.h>

enum { EFFORT_FOR_A_THREAD = 1000 };

typedef enum { WAITING, STARTED, WORKED } Progress;

typedef struct {
    const Jobs *jobs;
    pthread_mutex_t lock; // over all that follows
    pthread_cond_t has_changed;
    Progress *progress;
    JobReport *reports;
    uint32_t finished, first_waiting, lead;
    uint32_t end; // no job after a fatal one is started
} Crew;

static uint32_t thread_count = 1;
static bool has_crew;

void set_thread_count(uint32_t count) { thread_count = count; }

static bool is_ready(const Crew *crew, uint32_t index) {
    IndexVec *awaited = crew->jobs->awaited ? &crew->jobs->awaited[index] : &(IndexVec){0};
    while (awaited->count && crew->progress[vec_last(*awaited)] == WORKED) awaited->count--;
    return crew->progress[index] == WAITING && !awaited->count;
}

// Does the work of one job, or waits for a change. The lock is held before and after.
static void work_or_wait(Crew *crew) {
    const Jobs *jobs = crew->jobs;
    uint32_t index = crew->first_waiting, end = crew->finished + MIN(crew->end - crew->finished, crew->lead);
    while (index < end && !is_ready(crew, index)) index++;
    if (index >= end) {
        pthread_cond_wait(&crew->has_changed, &crew->lock);
        return;
    }
    crew->progress[index] = STARTED;
    while (crew->first_waiting < jobs->count && crew->progress[crew->first_waiting] != WAITING) crew->first_waiting++;
    pthread_mutex_unlock(&crew->lock);
    run_reporting(&crew->reports[index], jobs->work, index, jobs->context);
    pthread_mutex_lock(&crew->lock);
    if (crew->reports[index].exit_status) crew->end = MIN(crew->end, index + 1);
    crew->progress[index] = WORKED;
    pthread_cond_broadcast(&crew->has_changed);
}

static void *help(void *context) {
    Crew *crew = context;
    pthread_mutex_lock(&crew->lock);
    while (crew->first_waiting < crew->end) work_or_wait(crew);
    pthread_mutex_unlock(&crew->lock);
    give_back_spare_chunks();
    return NULL;
}

static void lead_crew(Crew *crew) {
    const Jobs *jobs = crew->jobs;
    pthread_mutex_lock(&crew->lock);
    for (uint32_t index = 0; index < jobs->count; index++) {
        while (crew->progress[index] != WORKED) work_or_wait(crew);
        pthread_mutex_unlock(&crew->lock);
        deliver_report(&crew->reports[index]);
        if (jobs->finish) jobs->finish(index, jobs->context);
        pthread_mutex_lock(&crew->lock);
        crew->finished++;
        pthread_cond_broadcast(&crew->has_changed);
    }
    pthread_mutex_unlock(&crew->lock);
}

// Signals go to the calling thread, which owns the files that their handlers remove. If the system has no more
// threads to give, fewer do the work.
static uint32_t start_helpers(Crew *crew, pthread_t *helpers, uint32_t wanted) {
    pthread_attr_t attributes;
    sigset_t signals;
    sigfillset(&signals);
    pthread_attr_init(&attributes);
    pthread_attr_setsigmask_np(&attributes, &signals);
    pthread_attr_setstacksize(&attributes, DEEP_STACK_BYTES);
    uint32_t count = 0;
    while (count < wanted && !pthread_create(&helpers[count], &attributes, help, crew)) count++;
    pthread_attr_destroy(&attributes);
    return count;
}

static void run_with_helpers(const Jobs *jobs, uint32_t wanted) {
    Arena arena = {0};
    Crew crew = {jobs,
                 PTHREAD_MUTEX_INITIALIZER,
                 PTHREAD_COND_INITIALIZER,
                 arena_array(&arena, Progress, jobs->count),
                 arena_array(&arena, JobReport, jobs->count),
                 .lead = jobs->lead ? jobs->lead * (wanted + 1) : UINT32_MAX,
                 .end = jobs->count};
    pthread_t helpers[MOST_THREADS];
    has_crew = true;
    uint32_t count = start_helpers(&crew, helpers, wanted);
    lead_crew(&crew);
    while (count) pthread_join(helpers[--count], NULL);
    has_crew = false;
    arena_release(&arena);
}

static uint32_t wanted_helpers(const Jobs *jobs) {
    uint64_t threads = thread_count ? thread_count : MIN(jobs->effort / EFFORT_FOR_A_THREAD, MOST_THREADS);
    threads = jobs->effort && !has_crew ? MIN(threads, jobs->count) : 1;
    return threads <= 1 ? 0 : (uint32_t)threads - 1;
}

bool may_get_threads(const Jobs *jobs) { return wanted_helpers(jobs); }

void run_jobs(const Jobs *jobs) {
    uint32_t helpers = wanted_helpers(jobs);
    if (helpers && !thread_count) helpers = borrow_cores(helpers);
    if (helpers) run_with_helpers(jobs, helpers);
    if (helpers && !thread_count) return_cores();
    for (uint32_t index = 0; !helpers && index < jobs->count; index++) {
        jobs->work(index, jobs->context);
        if (jobs->finish) jobs->finish(index, jobs->context);
    }
}
