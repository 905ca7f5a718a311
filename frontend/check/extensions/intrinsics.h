// The table of intrinsics.
#pragma once

#include "ir/target.h"

enum { NO_SUCH_WIDTH = 1 << CPU_FEATURE_COUNT };

// A row has a name, and the heading of a group of rows has none.
typedef struct {
    // What follows _mm_ or _mm256_, with `*` for 128 or 256. One that starts with an underscore is written in full.
    const char *name;
    // A letter for the result and for each parameter:
    //
    //     V F D   a vector of integers, floats or doubles, of the name's width     v f d   the same, of 16 bytes
    //     b h i l   char, short, int, long long          y w u z   the same, unsigned          s r   float, double
    //     m   __m64         #   a constant         p   a pointer         0   void
    const char *signature;
    // A row of the back end's table of instructions, or in small letters an action of intrinsics.c. Then its operands,
    // unless they are simply the arguments: `a` is the first argument, and a number stands for itself.
    const char *recipe;
    uint32_t needs[2]; // of a heading: the CpuFeatures for _mm_ and for _mm256_, or NO_SUCH_WIDTH
} Intrinsic;

extern const Intrinsic intrinsics[];
extern const uint32_t intrinsic_count;
