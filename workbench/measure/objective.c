// A mix such as `speed=0.8,size=0.2` adds cycles to bytes, so each measure is first divided by the default build's.
#include "workbench/measure/objective.h"

#include "driver/options.h"
#include "support/fatal.h"
#include "support/lines.h"

#include <math.h>

static const char BALANCE[] = "balance", BALANCED_MIX[] = "speed=0.5,total=0.5";

const MetricInfo metric_info[METRIC_COUNT] = {
#define X(id, name, unit, needs_run, summary) {name, summary, unit, needs_run},
    METRICS(X)
#undef X
};

Objective parse_objective(const char *text, Arena *arena) {
    Objective objective = {.text = ""};
    StringVec terms = split_at_commas(arena, strcmp(text, BALANCE) ? text : BALANCED_MIX);
    double sum = 0;
    for_each(term, terms) {
        size_t length = strcspn(*term, "=");
        double weight = 1;
        if ((*term)[length] && (!parse_number(*term + length + 1, &weight) || weight < 0))
            usage_error("a weight is a number that is not negative, as in speed=0.8,size=0.2, and not '%s'", *term);
        Metric metric = find_row("objective", arena_string(arena, *term, length), TABLE(metric_info, METRIC_COUNT));
        objective.weights.of[metric] += weight;
        sum += weight;
    }
    if (!isnormal(sum)) usage_error("the weights of '%s' must add up to a number above 0", text);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        double weight = objective.weights.of[metric] /= sum;
        if (!weight) continue;
        objective.needs_run |= metric_info[metric].needs_run;
        objective.text = arena_format(arena, "%s%s%s%s", objective.text, *objective.text ? "," : "",
                                      metric_info[metric].name, weight < 1 ? arena_format(arena, "=%g", weight) : "");
    }
    return objective;
}

void print_objectives(FILE *out) {
    print_table("Objectives", TABLE(metric_info, METRIC_COUNT), out);
    print_option_help("NAME=WEIGHT,...", NULL, "a mix, such as speed=0.8,size=0.2", out);
    print_option_help(BALANCE, NULL, BALANCED_MIX, out);
}

static double scale_of(Metrics baseline, Metric metric) { return baseline.of[metric] ? baseline.of[metric] : 1; }

double weigh(const Objective *objective, Metrics metrics, Metrics baseline) {
    double cost = 0;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        cost += objective->weights.of[metric] * metrics.of[metric] / scale_of(baseline, metric);
    return cost;
}

const char *describe_metrics(const Objective *objective, Metrics metrics, Metrics baseline, Arena *arena) {
    const char *text = "";
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        double value = metrics.of[metric], change = 100 * (value - baseline.of[metric]) / scale_of(baseline, metric);
        if (objective->weights.of[metric])
            text = arena_format(arena, "%s%s%.0f %s (%+.1f%%)", text, *text ? ", " : "", value,
                                metric_info[metric].unit, change);
    }
    return text;
}
