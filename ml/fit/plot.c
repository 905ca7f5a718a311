// A regression as an SVG picture: a dot for each row, with the response upward, and a line for the fit.
// Across goes the one term, if there is only one. Otherwise it is the prediction, and a good fit hugs the diagonal;
// for a logistic regression it is the predicted log-odds, and the line is the logistic curve.
#include "ml/fit/fit.h"

#include "ml/numeric.h"
#include "ml/plot.h"
#include "support/markup.h"

#include <math.h>

enum { MOST_DOTS = 5000, LINE_PIECES = 100, LONGEST_TITLE = 80 };
static const double LEAST_CHANCE = 1e-9;

typedef struct {
    const Study *study;
    bool has_one_term;
    Axis across, upward;
    FILE *out;
} Plot;

// False if the row has no place on the axes.
static bool locate(const Plot *plot, const Observation *each, double *x, double *y) {
    double value = each->predicted[BY_MODEL];
    if (plot->study->is_logistic) value = log_odds(clamp(value, LEAST_CHANCE, 1 - LEAST_CHANCE));
    *x = along(&plot->across, plot->has_one_term ? each->terms[1] : value);
    *y = along(&plot->upward, each->target);
    return isfinite(*x) && isfinite(*y);
}

// Returns how many rows have no place.
static uint32_t find_ranges(Plot *plot) {
    uint32_t unplaced = 0;
    for_each(each, plot->study->observations) {
        double x, y;
        if (!locate(plot, each, &x, &y)) {
            unplaced++;
            continue;
        }
        plot->across.low = fmin(plot->across.low, x), plot->across.high = fmax(plot->across.high, x);
        plot->upward.low = fmin(plot->upward.low, y), plot->upward.high = fmax(plot->upward.high, y);
    }
    if (plot->study->is_logistic) plot->upward.low = 0, plot->upward.high = 1;
    widen_axis(&plot->across);
    widen_axis(&plot->upward);
    return unplaced;
}

static void draw_dots(const Plot *plot, uint32_t stride) {
    for (uint32_t i = 0; i < plot->study->observations.count; i += stride) {
        const Observation *each = &plot->study->observations.items[i];
        double x, y;
        if (!locate(plot, each, &x, &y)) continue;
        fprintf(plot->out, "<circle cx='%.1f' cy='%.1f' r='3'%s><title>row %u</title></circle>\n",
                pixel(&plot->across, x), pixel(&plot->upward, y), each->fold == NEVER_HELD_OUT ? "" : " class='held'",
                each->row->line);
    }
}

static void draw_line(const Plot *plot) {
    const ColumnEstimate *columns = plot->study->inference.columns;
    fputs("<polyline points='", plot->out);
    for (int piece = 0; piece <= LINE_PIECES; piece++) {
        double x = plot->across.low + (plot->across.high - plot->across.low) * piece / LINE_PIECES;
        double value = plot->across.is_logarithmic ? pow(10, x) : x;
        if (plot->has_one_term) value = columns[0].coefficient + columns[1].coefficient * value;
        double y = along(&plot->upward, plot->study->is_logistic ? logistic(value) : value);
        if (y >= plot->upward.low && y <= plot->upward.high)
            fprintf(plot->out, "%.1f,%.1f ", pixel(&plot->across, x), pixel(&plot->upward, y));
    }
    fputs("'/>\n", plot->out);
}

static void draw_caption(const Plot *plot, uint32_t unplaced, uint32_t stride) {
    const Study *study = plot->study;
    bool is_long = strlen(study->formula.text) > LONGEST_TITLE;
    fprintf(plot->out, "<text x='%d' y='%d' font-weight='bold'>", PLOT_WIDTH / 2, PLOT_GAP + 4);
    write_escaped(
        is_long ? arena_format(study->arena, "%s ~ %u terms", study->formula.response.name, study->formula.terms.count)
                : study->formula.text,
        plot->out);
    fprintf(plot->out, "</text>\n<text x='%d' y='%d'>%s", PLOT_WIDTH / 2, PLOT_TOP - PLOT_GAP + 4,
            study->fold_count == 1 ? "blue: training rows; orange: test rows"
            : study->fold_count    ? "every row held out"
                                   : "training rows");
    if (stride > 1) fprintf(plot->out, "; one row in %u", stride);
    if (unplaced) fprintf(plot->out, "; not positive, and so not shown: %u", unplaced);
    fputs("</text>\n", plot->out);
}

void plot_study(const Study *study, bool has_log_axes, FILE *out) {
    const Formula *formula = &study->formula;
    bool has_one_term = formula->has_intercept && formula->terms.count == 2;
    const char *across = has_one_term         ? formula->terms.items[1].name
                         : study->is_logistic ? "predicted log-odds"
                                              : arena_format(study->arena, "predicted %s", formula->response.name);
    const char *upward = formula->failures.name ? arena_format(study->arena, "share %s", formula->response.name)
                                                : formula->response.name;
    Plot plot = {study,
                 has_one_term,
                 {across, has_log_axes, NAN, NAN, PLOT_LEFT, PLOT_RIGHT},
                 {upward, has_log_axes, NAN, NAN, PLOT_BOTTOM, PLOT_TOP},
                 out};
    uint32_t unplaced = find_ranges(&plot), stride = (study->observations.count + MOST_DOTS - 1) / MOST_DOTS;
    begin_plot(&plot.across, &plot.upward, 0, out);
    draw_caption(&plot, unplaced, stride);
    draw_dots(&plot, stride);
    draw_line(&plot);
    fputs("</svg>\n", out);
}
