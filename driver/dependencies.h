// The make rules of -M and its family.
#pragma once

#include "driver/options.h"

// A path as make must see it in a rule.
const char *quote_for_make(Arena *arena, const char *path);

// Writes the rule that makes the source's output depend on it and on the files that it has read.
void write_dependencies(const CompileOptions *options, const char *source, StringVec files);
