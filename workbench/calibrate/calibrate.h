// `minicc calibrate` ties the cost model to the clock. It times many builds of many programs (calibrate.c), and fits
// the model's weights to that table (fit_weights.c):
//
//     program,variant,seconds,slots,loads,...
//     zlib,hand,0.0921,530212554,141322010,...
#pragma once

#include "support/arena.h"

#include <stdio.h>

// The build that the others are compared with, and a second timing of it, which shows the noise.
#define BASE_VARIANT "hand"
#define CONTROL_VARIANT "control"

// Prints how well weights fit code bases that they have not seen. Writes those that fit all to `weights`, if not null.
void fit_weights(const char *path, FILE *weights, FILE *report, Arena *arena);
