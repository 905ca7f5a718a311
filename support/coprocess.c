// Two pipes join us to the command:
//
//     this process, or a forked copy --questions--> sh -c COMMAND --answers--> back to whoever asked
//
// What has been read is kept in memory that the copies share, and a lock lets one of them ask at a time. We hold the
// far end of the first pipe too, so a write never raises SIGPIPE: that the command has gone shows in the second.
#include "support/coprocess.h"

#include "support/cleanup.h"
#include "support/fatal.h"
#include "support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

enum { READ_END, WRITE_END };
enum { LONGEST_LINE = 1 << 14, MILLISECONDS = 1000, SECONDS_TO_DIE = 1 };

struct Coprocess {
    pid_t owner, child;
    double time_limit;
    int questions[2], answers[2];
    bool is_unanswered; // if the next to ask finds this set, its answer would be the one to an earlier question
    size_t filled;
    char received[LONGEST_LINE];
};

// In a process group of its own, all that the command starts can be stopped with it. But only our group may read the
// terminal, so without a time limit, which is how a person runs a debugger, it stays in ours.
Coprocess *coprocess_start(const char *command, double time_limit) {
    Coprocess *coprocess = mmap(NULL, sizeof *coprocess, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (coprocess == MAP_FAILED || pipe2(coprocess->questions, O_CLOEXEC) != 0 ||
        pipe2(coprocess->answers, O_CLOEXEC) != 0)
        fatal("cannot start '%s': %s", command, strerror(errno));
    coprocess->owner = getpid();
    coprocess->time_limit = time_limit;
    const char *const arguments[] = {"/bin/sh", "-c", command, NULL};
    const int streams[] = {coprocess->questions[READ_END], coprocess->answers[WRITE_END]};
    Process process = {.arguments = arguments, .streams = streams, .has_own_group = time_limit > 0};
    int error = start_process(&process, &coprocess->child);
    if (error) fatal("cannot start '%s': %s", command, strerror(error));
    cleanup_add_companion(coprocess->child);
    close(coprocess->answers[WRITE_END]);
    fcntl(coprocess->questions[WRITE_END], F_SETFL, O_NONBLOCK);
    return coprocess;
}

// A command that answers without listening, as `yes` does, is ahead by design.
static bool has_said_too_much(const Coprocess *coprocess) {
    int unread = 0;
    return coprocess->filled && ioctl(coprocess->questions[READ_END], FIONREAD, &unread) == 0 && !unread;
}

static const char *describe_loss(Coprocess *coprocess, Arena *arena) {
    ProcessResult ending = {.timed_out = true};
    if (getpid() == coprocess->owner) ending = wait_for_process(coprocess->child, SECONDS_TO_DIE);
    return ending.timed_out ? "closed its output" : describe_ending(&ending, arena);
}

static Reply take_line(Coprocess *coprocess, const char *end, Arena *arena) {
    size_t length = (size_t)(end - coprocess->received);
    Reply reply = {.line = arena_string(arena, coprocess->received, length), .length = length};
    coprocess->filled -= length + 1;
    memmove(coprocess->received, end + 1, coprocess->filled);
    return reply;
}

// Waking a processor that has gone to sleep takes longer than most answers do, so it stays awake for a moment.
static int wait_for_pipes(struct pollfd *ends, nfds_t count, int milliseconds) {
    const double moment = 100e-6;
    for (double end = clock_seconds() + moment; clock_seconds() < end; sched_yield())
        if (poll(ends, count, 0) > 0) break;
    return poll(ends, count, milliseconds);
}

static Reply exchange(Coprocess *coprocess, const char *question, size_t unsent, Arena *arena) {
    double deadline = clock_seconds() + coprocess->time_limit;
    for (;;) {
        ssize_t sent = unsent ? write(coprocess->questions[WRITE_END], question, unsent) : 0;
        if (sent > 0) question += sent, unsent -= (size_t)sent;
        const char *end = memchr(coprocess->received, '\n', coprocess->filled);
        if (end) return take_line(coprocess, end, arena);
        if (coprocess->filled == LONGEST_LINE)
            return (Reply){.fault = arena_format(arena, "wrote a line of more than %d bytes", LONGEST_LINE - 1)};

        struct pollfd ends[] = {{coprocess->answers[READ_END], POLLIN, 0},
                                {coprocess->questions[WRITE_END], POLLOUT, 0}};
        double left = deadline - clock_seconds();
        int ready =
            wait_for_pipes(ends, unsent ? 2 : 1, coprocess->time_limit > 0 ? (int)(MAX(left, 0) * MILLISECONDS) : -1);
        if (!ready)
            return (Reply){.fault = arena_format(arena, "gave no answer in %g s", coprocess->time_limit),
                           .is_late = true};
        if (ready < 0 || !ends[0].revents) continue;
        ssize_t got = read(coprocess->answers[READ_END], coprocess->received + coprocess->filled,
                           LONGEST_LINE - coprocess->filled);
        if (got <= 0) return (Reply){.fault = describe_loss(coprocess, arena)};
        coprocess->filled += (size_t)got;
    }
}

// The owner needs no lock: while it has copies, it only waits for them.
Reply coprocess_ask(Coprocess *coprocess, const char *question, size_t length, Arena *arena) {
    bool is_copy = getpid() != coprocess->owner;
    while (is_copy && lockf(coprocess->questions[WRITE_END], F_LOCK, 0) != 0)
        if (errno != EINTR) fatal("cannot lock a pipe: %s", strerror(errno));
    Reply reply = {.fault = coprocess->is_unanswered       ? "has left an earlier question unanswered"
                            : has_said_too_much(coprocess) ? "wrote more than one line for an earlier question"
                                                           : NULL};
    if (!reply.fault) {
        coprocess->is_unanswered = true;
        reply = exchange(coprocess, question, length, arena);
        coprocess->is_unanswered = reply.fault != NULL;
    }
    if (is_copy && lockf(coprocess->questions[WRITE_END], F_ULOCK, 0) != 0)
        fatal("cannot unlock a pipe: %s", strerror(errno));
    return reply;
}

// Its last words must not break a pipe, unless it is one that never stops talking.
const char *coprocess_finish(Coprocess *coprocess, Arena *arena) {
    close(coprocess->questions[WRITE_END]);
    close(coprocess->questions[READ_END]);
    bool is_cut_off = coprocess->filled > 0;
    if (is_cut_off) close(coprocess->answers[READ_END]);
    ProcessResult ending = wait_for_process(coprocess->child, coprocess->time_limit);
    if (!is_cut_off) close(coprocess->answers[READ_END]);
    cleanup_stop_companion(coprocess->child);
    munmap(coprocess, sizeof *coprocess);
    return process_succeeded(&ending) || is_cut_off ? NULL : describe_ending(&ending, arena);
}
