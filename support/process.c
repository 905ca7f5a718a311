// posix_spawn starts the child and wait4 collects it. A time limit is an alarm that interrupts the wait.
#include "support/process.h"

#include "support/cleanup.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MICROSECONDS = 1000000, REPEAT_ALARM_MICROSECONDS = 10000 };

static double seconds_of(struct timeval time) { return (double)time.tv_sec + (double)time.tv_usec / MICROSECONDS; }

int start_process(const Process *process, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int writing = O_WRONLY | O_CREAT | O_TRUNC;
    for (int i = 0; process->streams && i < 2; i++) posix_spawn_file_actions_adddup2(&actions, process->streams[i], i);
    if (process->input) posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, process->input, O_RDONLY, 0);
    if (process->output)
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, process->output, writing, DEFFILEMODE);
    if (process->errors && process->errors == process->output)
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    else if (process->errors)
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, process->errors, writing, DEFFILEMODE);
    if (process->folder) posix_spawn_file_actions_addchdir_np(&actions, process->folder);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, process->has_own_group ? POSIX_SPAWN_SETPGROUP : 0);
    int error = posix_spawnp(child, process->executable ? process->executable : process->arguments[0], &actions,
                             &attributes, (char *const *)process->arguments,
                             process->environment ? (char *const *)process->environment : environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static void interrupt_wait(int number) { (void)number; }

// The alarm repeats, in case the first one rings before the wait has begun. Zero turns it off.
static void set_alarm(double seconds) {
    struct sigaction action = {.sa_handler = interrupt_wait};
    sigaction(SIGALRM, &action, NULL);
    int64_t microseconds = seconds > 0 ? (int64_t)(seconds * MICROSECONDS) + 1 : 0;
    struct itimerval timer = {.it_interval = {0, REPEAT_ALARM_MICROSECONDS},
                              .it_value = {microseconds / MICROSECONDS, microseconds % MICROSECONDS}};
    setitimer(ITIMER_REAL, &timer, NULL);
}

ProcessResult wait_for_process(pid_t child, double time_limit) {
    double start = clock_seconds();
    ProcessResult result = {0};
    cleanup_watch_child(child);
    bool is_limited = time_limit > 0;
    if (is_limited) set_alarm(time_limit);
    int status = 0;
    struct rusage usage = {0};
    while (wait4(child, &status, 0, &usage) < 0) {
        if (errno != EINTR) {
            result.start_error = errno;
            break;
        }
        result.timed_out = is_limited && clock_seconds() - start >= time_limit;
        if (result.timed_out) kill(child, SIGKILL);
    }
    if (is_limited) set_alarm(0);
    cleanup_watch_child(0);

    result.exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    result.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    result.timed_out &= result.signal == SIGKILL;
    result.cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    result.wall_seconds = clock_seconds() - start;
    result.peak_bytes = (size_t)usage.ru_maxrss << 10;
    return result;
}

ProcessResult run_process(const Process *process) {
    fflush(stdout);
    pid_t child = 0;
    double start = clock_seconds();
    int error = start_process(process, &child);
    if (error) return (ProcessResult){.start_error = error};
    ProcessResult result = wait_for_process(child, process->time_limit);
    result.wall_seconds = clock_seconds() - start;
    return result;
}

const char *describe_ending(const ProcessResult *result, Arena *arena) {
    if (result->start_error) return arena_format(arena, "could not be started: %s", strerror(result->start_error));
    if (result->timed_out) return arena_format(arena, "was stopped after %.1f seconds", result->wall_seconds);
    if (result->signal) return arena_format(arena, "was ended by a signal: %s", strsignal(result->signal));
    return arena_format(arena, "exited with status %d", result->exit_status);
}

static void print_quoted(const char *word, FILE *out) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%";
    if (*word && !word[strspn(word, plain)]) {
        fputs(word, out);
        return;
    }
    fputc('\'', out);
    for (; *word; word++) {
        if (*word == '\'') fputs("'\\'", out); // close, escape, and let the quote itself reopen
        fputc(*word, out);
    }
    fputc('\'', out);
}

void print_command(const char *const *arguments, FILE *out) {
    for (; *arguments; arguments++) {
        fputc(' ', out);
        print_quoted(*arguments, out);
    }
    fputc('\n', out);
}

// Linux grows the main thread's stack on demand, and keeps at least 128 MB of addresses free below it.
void use_deep_stack(bool is_deep) {
    static struct rlimit inherited;
    if (!inherited.rlim_max) getrlimit(RLIMIT_STACK, &inherited);
    struct rlimit limit = inherited;
    if (is_deep) limit.rlim_cur = MAX(limit.rlim_cur, MIN((rlim_t)DEEP_STACK_BYTES, limit.rlim_max));
    setrlimit(RLIMIT_STACK, &limit);
}
