// Plots as SVG: the frame and axes that they share, and a plot of several curves.
#pragma once

#include "support/base.h"

#include <math.h>
#include <stdio.h>

enum {
    PLOT_WIDTH = 640,
    PLOT_HEIGHT = 520,
    PLOT_LEFT = 80,
    PLOT_RIGHT = 615,
    PLOT_TOP = 60,
    PLOT_BOTTOM = 460,
    PLOT_GAP = 18
};

// `low` and `high` are logarithms on a logarithmic axis.
typedef struct {
    const char *label;
    bool is_logarithmic;
    double low, high;
    int first_pixel, last_pixel;
} Axis;

static inline double along(const Axis *axis, double value) { return axis->is_logarithmic ? log10(value) : value; }
double pixel(const Axis *axis, double place);
// Gives the range, which may be NaN for none, a margin.
void widen_axis(Axis *axis);

// Opens the picture, with some more pixels at its right, and draws the axes. The caller ends it with `</svg>`.
void begin_plot(const Axis *across, const Axis *upward, int extra_width, FILE *out);

// The values at 0, 1, 2, ...
typedef struct {
    const char *name;
    const float *values;
    uint32_t count;
} Curve;

// A whole picture, with a legend.
void plot_curves(const Curve *curves, uint32_t count, const char *across_label, const char *upward_label, FILE *out);
