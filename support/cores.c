// A parallel make keeps a byte in a pipe for each job that may yet start. Whoever reads one has a core, until it
// writes that byte back (GNU make's manual, "POSIX Jobserver Interaction").
#include "support/cores.h"

#include "support/jobs.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char JOBSERVER[] = "--jobserver-auth=";

static struct {
    int pipe;
    char tokens[MOST_THREADS];
    ssize_t count;
    bool returns_at_exit;
} loan;

// The address is `fifo:PATH`, or two descriptors, which make closes for a command that it does not know to cooperate.
// The pipe is opened anew, so that our reads need not wait and those of others still do.
static int open_jobserver(const char *address) {
    char path[PATH_MAX];
    if (sscanf(address, "fifo:%4095s", path) != 1)
        snprintf(path, sizeof path, "/proc/self/fd/%ld", strtol(address, NULL, 10));
    struct stat status;
    return !stat(path, &status) && S_ISFIFO(status.st_mode) ? open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC) : -1;
}

static uint32_t borrow_tokens(const char *address, uint32_t wanted) {
    if ((loan.pipe = open_jobserver(address)) < 0) return 0;
    loan.count = read(loan.pipe, loan.tokens, MIN(wanted, sizeof loan.tokens));
    if (loan.count <= 0) close(loan.pipe);
    if (!loan.returns_at_exit) loan.returns_at_exit = !atexit(return_cores);
    return (uint32_t)MAX(loan.count, 0);
}

// The fourth field of /proc/loadavg begins with the number of threads that can run now, ours among them.
static uint32_t count_idle_cores(void) {
    cpu_set_t allowed;
    char running[16] = "";
    FILE *load = sched_getaffinity(0, sizeof allowed, &allowed) ? NULL : fopen("/proc/loadavg", "re");
    if (!load) return 0;
    long idle =
        fscanf(load, "%*s %*s %*s %15s", running) == 1 ? sysconf(_SC_NPROCESSORS_ONLN) - strtol(running, NULL, 10) : 0;
    fclose(load);
    return (uint32_t)MAX(MIN(idle, CPU_COUNT(&allowed) - 1), 0);
}

// Of several addresses, the last counts.
uint32_t borrow_cores(uint32_t wanted) {
    const char *address = NULL;
    for (const char *flags = getenv("MAKEFLAGS"); flags && (flags = strstr(flags, JOBSERVER));)
        address = flags += strlen(JOBSERVER);
    if (address) return borrow_tokens(address, wanted);
    uint32_t idle = count_idle_cores();
    return MIN(idle, wanted);
}

void return_cores(void) {
    if (loan.count <= 0) return;
    if (write(loan.pipe, loan.tokens, (size_t)loan.count) < 0) perror("minicc: make's jobserver");
    close(loan.pipe);
    loan.count = 0;
}
