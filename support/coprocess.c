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
    Coprocess *self = mmap(NULL, sizeof *self, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (self == MAP_FAILED || pipe2(self->questions, O_CLOEXEC) != 0 || pipe2(self->answers, O_CLOEXEC) != 0)
        fatal("cannot start '%s': %s", command, strerror(errno));
    self->owner = getpid();
    self->time_limit = time_limit;
    const char *const arguments[] = {"/bin/sh", "-c", command, NULL};
    const int streams[] = {self->questions[READ_END], self->answers[WRITE_END]};
    Process process = {.arguments = arguments, .streams = streams, .has_own_group = time_limit > 0};
    int error = start_process(&process, &self->child);
    if (error) fatal("cannot start '%s': %s", command, strerror(error));
    cleanup_add_companion(self->child);
    close(self->answers[WRITE_END]);
    fcntl(self->questions[WRITE_END], F_SETFL, O_NONBLOCK);
    return self;
}

// A command that answers without listening, as `yes` does, is ahead by design.
static bool has_said_too_much(const Coprocess *self) {
    int unread = 0;
    return self->filled && ioctl(self->questions[READ_END], FIONREAD, &unread) == 0 && !unread;
}

static const char *describe_loss(Coprocess *self, Arena *arena) {
    ProcessResult ending = {.timed_out = true};
    if (getpid() == self->owner) ending = wait_for_process(self->child, SECONDS_TO_DIE);
    return ending.timed_out ? "closed its output" : describe_ending(&ending, arena);
}

static Reply take_line(Coprocess *self, const char *end, Arena *arena) {
    size_t length = (size_t)(end - self->received);
    Reply reply = {.line = arena_string(arena, self->received, length), .length = length};
    self->filled -= length + 1;
    memmove(self->received, end + 1, self->filled);
    return reply;
}

static Reply exchange(Coprocess *self, const char *question, size_t unsent, Arena *arena) {
    double deadline = clock_seconds() + self->time_limit;
    for (;;) {
        ssize_t sent = unsent ? write(self->questions[WRITE_END], question, unsent) : 0;
        if (sent > 0) question += sent, unsent -= (size_t)sent;
        const char *end = memchr(self->received, '\n', self->filled);
        if (end) return take_line(self, end, arena);
        if (self->filled == LONGEST_LINE)
            return (Reply){.fault = arena_format(arena, "wrote a line of more than %d bytes", LONGEST_LINE - 1)};

        struct pollfd ends[] = {{self->answers[READ_END], POLLIN, 0}, {self->questions[WRITE_END], POLLOUT, 0}};
        double left = deadline - clock_seconds();
        int ready = poll(ends, unsent ? 2 : 1, self->time_limit > 0 ? (int)(MAX(left, 0) * MILLISECONDS) : -1);
        if (!ready)
            return (Reply){.fault = arena_format(arena, "gave no answer in %g s", self->time_limit), .is_late = true};
        if (ready < 0 || !ends[0].revents) continue;
        ssize_t got = read(self->answers[READ_END], self->received + self->filled, LONGEST_LINE - self->filled);
        if (got <= 0) return (Reply){.fault = describe_loss(self, arena)};
        self->filled += (size_t)got;
    }
}

// The owner needs no lock: while it has copies, it only waits for them.
Reply coprocess_ask(Coprocess *self, const char *question, size_t length, Arena *arena) {
    bool is_copy = getpid() != self->owner;
    while (is_copy && lockf(self->questions[WRITE_END], F_LOCK, 0) != 0)
        if (errno != EINTR) fatal("cannot lock a pipe: %s", strerror(errno));
    Reply reply = {.fault = self->is_unanswered       ? "has left an earlier question unanswered"
                            : has_said_too_much(self) ? "wrote more than one line for an earlier question"
                                                      : NULL};
    if (!reply.fault) {
        self->is_unanswered = true;
        reply = exchange(self, question, length, arena);
        self->is_unanswered = reply.fault != NULL;
    }
    if (is_copy && lockf(self->questions[WRITE_END], F_ULOCK, 0) != 0)
        fatal("cannot unlock a pipe: %s", strerror(errno));
    return reply;
}

// Its last words must not break a pipe, unless it is one that never stops talking.
const char *coprocess_finish(Coprocess *self, Arena *arena) {
    close(self->questions[WRITE_END]);
    close(self->questions[READ_END]);
    bool is_cut_off = self->filled > 0;
    if (is_cut_off) close(self->answers[READ_END]);
    ProcessResult ending = wait_for_process(self->child, self->time_limit);
    if (!is_cut_off) close(self->answers[READ_END]);
    cleanup_stop_companion(self->child);
    munmap(self, sizeof *self);
    return process_succeeded(&ending) || is_cut_off ? NULL : describe_ending(&ending, arena);
}
