// What -std= selects. Up to C17, the language is the same under all of them but for the few things named here.
#pragma once

#include "support/base.h"

enum { C23_VERSION = 202311 };
// Before C23 these are ordinary names.
#define C23_KEYWORDS " alignas alignof bool constexpr false nullptr static_assert thread_local true typeof_unqual "

typedef struct {
    uint32_t version; // __STDC_VERSION__, or 0 for C89, which has GNU's inline rules and no `restrict`
    bool is_strict;   // trigraphs, before C23; `asm`, `typeof`, `linux` and `unix` are ordinary names
} Standard;

// `name` is what follows -std=, or null for the default. The driver has checked it, so the digits are enough to
// tell: c99, gnu99 and iso9899:1999 are one version.
static inline Standard standard_named(const char *name) {
    if (!name) name = "gnu17";
    bool is_first = strstr(name, "c89") || strstr(name, "gnu89") || strstr(name, "90");
    uint32_t version = strstr(name, "23") || strstr(name, "2x") || strstr(name, "2024")    ? C23_VERSION
                       : strstr(name, "11")                                                ? 201112
                       : strstr(name, "999") || strstr(name, "c99") || strstr(name, "u99") ? 199901
                                                                                           : 201710;
    return (Standard){is_first ? 0 : version, name[0] != 'g'};
}
