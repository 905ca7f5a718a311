// The files that -save-temps and -fstack-usage ask for besides the output.
#pragma once

#include "driver/options.h"

// The name of such a file for a source, in the options' arena. The extension has its dot.
const char *side_file_name(const CompileOptions *options, const char *source, const char *extension);
// Writes those of -save-temps, for sources that have just been compiled. False after errors.
bool save_temporaries(const CompileOptions *options);
