// A program that runs beside this one, and answers each line that it is sent with a line.
#pragma once

#include "support/arena.h"

typedef struct Coprocess Coprocess;

// Starts a command of the shell, which keeps our standard error. It has `time_limit` seconds for each answer, or any
// time if that is 0. It does not outlive this process, and copies that `fork` makes afterwards can ask it too.
Coprocess *coprocess_start(const char *command, double time_limit);

typedef struct {
    char *line;        // without its line end; null if there is none
    size_t length;     // of that, which may hold zero bytes
    const char *fault; // why there is none, in words to follow the command's name
    bool is_late;
} Reply;

// The question ends with a line end. The reply's texts are in `arena`.
Reply coprocess_ask(Coprocess *coprocess, const char *question, size_t length, Arena *arena);

// Ends its input, gives it the time of one answer to finish, and frees it. Returns null if it exited with status 0, and
// else what it did.
const char *coprocess_finish(Coprocess *coprocess, Arena *arena);
