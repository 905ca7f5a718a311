// Which units can be merged with which.
#pragma once

#include "driver/whole/taken.h"
#include "driver/whole/whole.h"

// Links the modules of the taken pieces into as few as is safe. The list lives in the options' arena.
PartVec merge_units(Compiler *compiler, LinkFiles *files);
