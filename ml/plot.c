// A plot is written straight out as SVG elements. An axis maps values to pixels, and puts its ticks at round numbers.
#include "ml/plot.h"

#include "support/markup.h"

enum { ROUGH_TICKS = 6, MOST_POINTS = 100 };
static const double MARGIN = 0.04;

double pixel(const Axis *axis, double place) {
    return axis->first_pixel + (axis->last_pixel - axis->first_pixel) * (place - axis->low) / (axis->high - axis->low);
}

void widen_axis(Axis *axis) {
    if (isnan(axis->low)) axis->low = axis->high = 0;
    double margin = axis->high > axis->low ? MARGIN * (axis->high - axis->low) : 1 + fabs(axis->low);
    if (axis->is_logarithmic) margin = fmax(margin, (1 - (axis->high - axis->low)) / 2); // room for three ticks
    axis->low -= margin;
    axis->high += margin;
}

// Ticks are 1, 2 or 5 times a power of ten apart. A logarithmic axis has them at powers of ten, or if it is short, also
// at a third and two thirds of the way between those, which round to 2 and 5.
static double tick_distance(const Axis *axis) {
    double rough = (axis->high - axis->low) / ROUGH_TICKS, power = pow(10, floor(log10(rough)));
    if (axis->is_logarithmic) return rough > 1.0 / 3 ? ceil(rough) : 1.0 / 3;
    return power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : 2);
}

static double tick_value(const Axis *axis, double place) {
    double power = pow(10, floor(place));
    return axis->is_logarithmic ? power * round(pow(10, place) / power) : place;
}

static void draw_axis(const Axis *axis, bool is_across, FILE *out) {
    double distance = tick_distance(axis), first = ceil(axis->low / distance);
    for (int i = 0; i <= ROUGH_TICKS && (first + i) * distance <= axis->high; i++) {
        double value = tick_value(axis, (first + i) * distance), at = pixel(axis, along(axis, value));
        if (is_across)
            fprintf(out, "<path d='M%.1f %dV%d'/><text x='%.1f' y='%d'>", at, PLOT_TOP, PLOT_BOTTOM, at,
                    PLOT_BOTTOM + PLOT_GAP);
        else
            fprintf(out, "<path d='M%d %.1fH%d'/><text x='%d' y='%.1f' class='end'>", PLOT_LEFT, at, PLOT_RIGHT,
                    PLOT_LEFT - 6, at + 4);
        fprintf(out, "%.10g</text>\n", value);
    }
    if (is_across)
        fprintf(out, "<text x='%d' y='%d'>", (PLOT_LEFT + PLOT_RIGHT) / 2, PLOT_HEIGHT - PLOT_GAP);
    else
        fprintf(out, "<text transform='translate(%d %d) rotate(-90)'>", PLOT_GAP, (PLOT_TOP + PLOT_BOTTOM) / 2);
    write_escaped(axis->label, out);
    fputs("</text>\n", out);
}

void begin_plot(const Axis *across, const Axis *upward, int extra_width, FILE *out) {
    fprintf(out,
            "<svg xmlns='http://www.w3.org/2000/svg' role='img' width='%d' height='%d' viewBox='0 0 %d %d'>\n"
            "<style>text{font:13px sans-serif;text-anchor:middle;fill:#222}.end{text-anchor:end}path{stroke:#ddd}"
            "circle{fill:#36c;opacity:.45}.held{fill:#e70;opacity:.7}polyline{fill:none;stroke:#222;stroke-width:1.5}"
            "</style>\n<rect width='100%%' height='100%%' fill='#fff'/>\n",
            PLOT_WIDTH + extra_width, PLOT_HEIGHT, PLOT_WIDTH + extra_width, PLOT_HEIGHT);
    draw_axis(across, true, out);
    draw_axis(upward, false, out);
}

// When the colours run out they come again, dashed.
static void begin_line(uint32_t index, FILE *out) {
    static const char *const colours[] = {"#222", "#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"};
    fprintf(out, "<polyline style='stroke:%s;stroke-dasharray:%zu' points='", colours[index % COUNT_OF(colours)],
            4 * (index / COUNT_OF(colours)));
}

static void draw_curve(const Curve *curve, uint32_t index, const Axis *across, const Axis *upward, FILE *out) {
    begin_line(index, out);
    for (uint64_t point = 0, points = MIN(curve->count, MOST_POINTS); point < points; point++) {
        uint64_t x = point * (curve->count - 1) / MAX(points - 1, 1);
        fprintf(out, "%.1f,%.1f ", pixel(across, (double)x), pixel(upward, curve->values[x]));
    }
    fputs("'/>\n", out);
    int y = PLOT_TOP + PLOT_GAP * (int)index;
    begin_line(index, out);
    fprintf(out, "%d,%d %d,%d'/><text x='%d' y='%d' style='text-anchor:start'>", PLOT_RIGHT + PLOT_GAP, y,
            PLOT_WIDTH + PLOT_GAP, y, PLOT_WIDTH + PLOT_GAP + 6, y + 4);
    write_escaped(curve->name, out);
    fputs("</text>\n", out);
}

void plot_curves(const Curve *curves, uint32_t count, const char *across_label, const char *upward_label, FILE *out) {
    Axis across = {across_label, false, 0, 0, PLOT_LEFT, PLOT_RIGHT};
    Axis upward = {upward_label, false, NAN, NAN, PLOT_BOTTOM, PLOT_TOP};
    int legend_width = 0;
    for (const Curve *curve = curves; curve < curves + count; curve++) {
        legend_width = MAX(legend_width, 2 * PLOT_GAP + text_width(curve->name));
        across.high = fmax(across.high, curve->count - 1.0);
        for (uint32_t x = 0; x < curve->count; x++)
            upward.low = fmin(upward.low, curve->values[x]), upward.high = fmax(upward.high, curve->values[x]);
    }
    widen_axis(&across);
    widen_axis(&upward);
    begin_plot(&across, &upward, legend_width, out);
    for (uint32_t i = 0; i < count; i++) draw_curve(&curves[i], i, &across, &upward, out);
    fputs("</svg>\n", out);
}
