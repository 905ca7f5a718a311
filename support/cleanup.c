// A signal handler takes no argument, so the lists are global. They change only
// while the signals are blocked, so the handler always finds them whole.
#include "support/cleanup.h"

#include "support/fatal.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct Temporary {
    struct Temporary *next;
    pid_t owner;      // a forked copy of the process leaves its parent's files alone
    const char *home; // of a file that is set aside; or null
    bool is_empty;    // there was no file to set aside
    char path[];
} Temporary;

typedef struct Companion {
    struct Companion *next;
    pid_t owner, child;
} Companion;

static const int ending_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGXCPU, SIGABRT};

static Temporary *temporaries;
static Companion *companions;
static volatile sig_atomic_t watched_child;

static void undo(const Temporary *file) {
    if (file->home && !file->is_empty) {
        rename(file->path, file->home);
        return;
    }
    if (file->home) unlink(file->home);
    unlink(file->path);
}

// The child may have been waited for already, and then its number is no longer ours to use; that of its group is.
static void stop_companion(pid_t child) {
    kill(-child, SIGKILL);
    if (waitpid(child, NULL, WNOHANG) == 0 && kill(child, SIGKILL) == 0) waitpid(child, NULL, 0);
}

static void clean_up(void) {
    for (const Companion *companion = companions; companion; companion = companion->next)
        if (companion->owner == getpid()) stop_companion(companion->child);
    for (const Temporary *file = temporaries; file; file = file->next)
        if (file->owner == getpid()) undo(file);
}

static void end_by_signal(int number) {
    if (watched_child && kill(watched_child, SIGKILL) == 0) waitpid(watched_child, NULL, 0);
    clean_up();
    signal(number, SIG_DFL);
    raise(number);
}

static void install_handlers(void) {
    static bool is_installed;
    if (is_installed) return;
    is_installed = true;
    atexit(clean_up);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) // under nohup, an ignored signal stays ignored
        if (signal(ending_signals[i], end_by_signal) == SIG_IGN) signal(ending_signals[i], SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); // a write past the size limit then fails, as on a full disk
}

static sigset_t block_signals(void) {
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    return before;
}

int cleanup_create(const char *pattern, int suffix_length, const char **path) {
    install_handlers();
    size_t size = strlen(pattern) + 1;
    Temporary *file = malloc(sizeof *file + size);
    if (!file) fatal("out of memory");
    *file = (Temporary){.next = temporaries, .owner = getpid()};
    memcpy(file->path, pattern, size);

    sigset_t before = block_signals();
    int descriptor = mkostemps(file->path, suffix_length, O_CLOEXEC), error = errno;
    if (descriptor >= 0) {
        temporaries = file;
        *path = file->path;
    } else {
        free(file);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    errno = error;
    return descriptor;
}

static Temporary **link_to(const char *path) {
    Temporary **link = &temporaries;
    while ((*link)->path != path) link = &(*link)->next;
    return link;
}

void cleanup_forget(const char *path) {
    sigset_t before = block_signals();
    Temporary **link = link_to(path), *file = *link;
    *link = file->next;
    free(file);
    sigprocmask(SIG_SETMASK, &before, NULL);
}

bool cleanup_set_aside(const char *path, const char *home) {
    sigset_t before = block_signals();
    Temporary *file = *link_to(path);
    file->is_empty = rename(home, path) != 0;
    int error = errno;
    if (!file->is_empty || error == ENOENT) file->home = home;
    sigprocmask(SIG_SETMASK, &before, NULL);
    errno = error;
    return file->home;
}

void cleanup_settle(const char *path, bool keeps_new) {
    sigset_t before = block_signals();
    Temporary *file = *link_to(path);
    if (keeps_new) file->home = NULL;
    undo(file);
    cleanup_forget(path);
    sigprocmask(SIG_SETMASK, &before, NULL);
}

void cleanup_watch_child(pid_t child) {
    install_handlers();
    watched_child = child;
}

void cleanup_add_companion(pid_t child) {
    install_handlers();
    Companion *companion = malloc(sizeof *companion);
    if (!companion) fatal("out of memory");
    *companion = (Companion){companions, getpid(), child};
    sigset_t before = block_signals();
    companions = companion;
    sigprocmask(SIG_SETMASK, &before, NULL);
}

void cleanup_stop_companion(pid_t child) {
    sigset_t before = block_signals();
    Companion **link = &companions;
    while ((*link)->child != child) link = &(*link)->next;
    Companion *companion = *link;
    *link = companion->next;
    free(companion);
    stop_companion(child);
    sigprocmask(SIG_SETMASK, &before, NULL);
}
