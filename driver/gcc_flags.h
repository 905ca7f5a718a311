// The flags of gcc that minicc does not act on, and the questions that build systems ask of a `cc`.
#pragma once

#include "driver/options.h"

#define TARGET_NAME "x86_64-linux-gnu"
#define GNU_VERSION "11.1.0" // as __GNUC__ says

// Whether a program means the same with and without this flag, so that it can be accepted and left at that.
bool is_hint(Arena *arena, const char *flag);
// It is a usage error if the flag asks for something that minicc would not do.
void refuse_unsupported_flag(Arena *arena, const char *flag);
// If the flag is a question such as -dumpmachine, prints the answer and returns true. `next` may be null.
bool answer_question(const CompileOptions *options, const char *flag, const char *next);
