// What must not outlive the process: temporary files, the child that may be writing one, and companions.
// They are dealt with on exit and on the signals that end a program.
#pragma once

#include <stdbool.h>
#include <sys/types.h>

// Makes an empty file from a pattern for mkstemps, and returns its descriptor, or -1 with errno set.
// *path is its name, which stays valid until `cleanup_forget`.
int cleanup_create(const char *pattern, int suffix_length, const char **path);
// The file has been renamed or removed. `path` is a pointer that cleanup_create gave.
void cleanup_forget(const char *path);

// Moves the file `home`, if there is one, to the temporary `path`. Cleaning up then moves it back, in place of whatever
// has been written there. Returns false with errno set if it cannot be moved.
bool cleanup_set_aside(const char *path, const char *home);
// Ends that, and forgets `path`: deletes either the old file or the new one.
void cleanup_settle(const char *path, bool keeps_new);

// The child to stop before the files are removed; 0 for none.
void cleanup_watch_child(pid_t child);

// A companion is a child that runs beside this process. It is killed, with the process group that it may lead.
void cleanup_add_companion(pid_t child);
// Does so now, and forgets it.
void cleanup_stop_companion(pid_t child);
