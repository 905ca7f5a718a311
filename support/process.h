// Running another program, without a shell, and waiting for it.
#pragma once

#include "support/arena.h"
#include "support/timer.h"

#include <stdio.h>
#include <sys/types.h>

// What to run. Where a member is zero, the child does as this process does.
typedef struct {
    const char *const *arguments;        // ends with null; a first one without a slash is looked for in $PATH
    const char *input, *output, *errors; // files for the standard streams, opened before the change of folder
    const char *folder;                  // the working directory; a relative arguments[0] starts from there
    double time_limit;                   // in seconds on the clock, after which the child is killed
    const int *streams;                  // two descriptors, to be its standard input and output
    const char *executable;              // the file to run, if arguments[0] is only a name for it
    const char *const *environment;      // NAME=VALUE; ends with null
    bool has_own_group;                  // it leads a new process group
} Process;

// How a child ended, and what it used.
typedef struct {
    int start_error; // an errno if it could not be started, and then the rest is zero
    int exit_status;
    int signal; // the one that ended it, or 0
    bool timed_out;
    double cpu_seconds, wall_seconds; // CPU time is user and system, with the children that it waited for
    size_t peak_bytes;
} ProcessResult;

// Returns when the child has ended.
ProcessResult run_process(const Process *process);
// Its two halves. The first returns an errno, or 0. The second counts the time from its own start.
int start_process(const Process *process, pid_t *child);
ProcessResult wait_for_process(pid_t child, double time_limit);

static inline bool process_succeeded(const ProcessResult *result) {
    return !result->start_error && !result->exit_status && !result->signal;
}

// Words to follow the program's name, such as "exited with status 1".
const char *describe_ending(const ProcessResult *result, Arena *arena);

// Prints the arguments as one line that a shell would read back.
void print_command(const char *const *arguments, FILE *out);

enum { DEEP_STACK_BYTES = 120 << 20 };
// Raises the limit on the stack for deep recursion, or puts it back. Children inherit it.
void use_deep_stack(bool is_deep);
