// A place in the source, small enough to sit in every instruction.
#pragma once

#include "support/base.h"

typedef struct {
    uint32_t line;       // from 1; 0 when unknown
    uint16_t column;     // from 1, and at most UINT16_MAX
    uint16_t file;       // an index into the unit's list of files
    uint32_t inlined_at; // an index into the unit's list of inlined calls, which are positions too; 0 when not inlined
} Position;
