// The workbench measures the compiler. These commands are all that the compiler knows of it.
#pragma once

#include "driver/command.h"

extern const Command explain_command, collect_command, train_command, ablate_command, fit_command, search_command,
    features_command, tune_command, compare_command, bisect_command, calibrate_command;

#define WORKBENCH_COMMANDS                                                                              \
    &explain_command, &collect_command, &train_command, &ablate_command, &fit_command, &search_command, \
        &features_command, &tune_command, &compare_command, &bisect_command, &calibrate_command
