// Compiling the sources of one command side by side.
#pragma once

#include "driver/compiler.h"

typedef struct {
    Input input;        // with its language worked out
    const char *output; // which none of its headers may be
    bool stays_ir;      // to be merged with others; or else it is wanted as an object
} Source;

typedef Vec(Source) SourceVec;

// Calls `take` for each source, in order. That may call load_module or compile_source on it, once.
void for_each_source(Compiler *compiler, SourceVec sources, void (*take)(uint32_t index, void *context), void *context);

// For those two. The module is null after errors, and if the draft has gone on to be an object.
Module *drafted_module(const Compiler *compiler, Input input);
bool write_drafted_object(const Draft *draft, FILE *out);
