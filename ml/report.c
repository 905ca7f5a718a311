// A model's figure means little alone, so it always stands beside the same baselines: a random choice, the best
// constant choice, the hand rule, the model inverted, and the oracle that knows every label.
#include "ml/report.h"

#include "ml/numeric.h"
#include "ml/search/vectors.h"

#include <math.h>

enum { CALIBRATION_BINS = 10, SHOWN_FEATURES = 12, NAME_WIDTH = 20, COLUMN_WIDTH = 9 };
static const double SAME_RESULT = 0.05, LEAST_SHARE = 1e-6;

typedef enum { BY_RANDOM, BY_CONSTANT, BY_HAND, BY_MODEL, BY_INVERSION, BY_ORACLE } Chooser;

typedef struct {
    const char *label;
    Chooser chooser;
    const Validation *validation;
    uint32_t constant;
    double *chances; // for a kind that uses probabilities: of each sample's first choice
    double *results; // for each code base
    double mean;     // of those
} Column;

// ---- Probabilities

static double runs_of(const Sample *sample) { return sample->costs[0] + sample->costs[1]; }

static double chance_by(const DataSet *data, const Column *column, uint32_t index) {
    const Sample *sample = &data->samples.items[index];
    if (column->chooser == BY_HAND) return sample->inputs[data->inputs.count - 1];
    if (column->chooser == BY_ORACLE) return sample->costs[1] / runs_of(sample);
    if (!column->validation) return 0.5;
    Prediction prediction = column->validation->predictions[index];
    bool inverts = column->chooser == BY_INVERSION && !prediction.is_out_of_range;
    return inverts ? 1 - prediction.probability : prediction.probability;
}

// The chances of a switch's arms are scaled to add up to one, as the compiler does.
static double *find_chances(const DataSet *data, const Column *column, Arena *arena) {
    double *chances = arena_array(arena, double, data->samples.count),
           *totals = arena_array(arena, double, data->group_count);
    for (uint32_t i = 0; i < data->samples.count; i++) chances[i] = chance_by(data, column, i);
    if (!data->kind->uses_shares) return chances;
    for (uint32_t i = 0; i < data->samples.count; i++)
        totals[data->samples.items[i].group] += chances[i] = fmax(chances[i], LEAST_SHARE);
    for (uint32_t i = 0; i < data->samples.count; i++) chances[i] /= totals[data->samples.items[i].group];
    return chances;
}

// The percentage of executed switches that do not go to their likeliest arm. Arms that tie share the guess.
static double percent_missing_arm(const DataSet *data, Column column, Arena *arena) {
    typedef struct {
        double chance, hits, ties;
    } Top;
    Top *tops = arena_array(arena, Top, data->group_count);
    for (uint32_t i = 0; i < data->samples.count; i++) {
        const Sample *sample = &data->samples.items[i];
        Top *top = &tops[sample->group];
        if (column.chances[i] < top->chance) continue;
        if (column.chances[i] > top->chance) top->chance = column.chances[i], top->hits = top->ties = 0;
        top->hits += scale_of(data, sample) * sample->costs[1];
        top->ties++;
    }
    double hits = 0;
    for (uint32_t group = 0; group < data->group_count; group++) hits += tops[group].hits / tops[group].ties;
    return 100 * (1 - hits / data->codebases.count);
}

// ---- The table

static double cost_by(const DataSet *data, const Column *column, uint32_t index) {
    const Sample *sample = &data->samples.items[index];
    double by_hand = sample->costs[sample->hand_choice];
    if (data->kind->uses_shares) return -sample->costs[1] * exact_log(column->chances[index]) / M_LN2;
    if (column->chooser == BY_CONSTANT)
        return isnan(sample->costs[column->constant]) ? by_hand : sample->costs[column->constant];
    if (column->chooser == BY_HAND)
        return cost_of_prediction(
            data, sample,
            (Prediction){.probability = sample->inputs[data->inputs.count - 1], .best = sample->hand_choice});
    if (column->validation) {
        Prediction prediction = column->validation->predictions[index];
        if (column->chooser == BY_INVERSION) prediction.best = prediction.worst;
        return cost_of_prediction(data, sample, prediction);
    }
    double sum = 0, legal = 0, lowest = by_hand;
    for (const double *cost = sample->costs; cost < sample->costs + data->choices.count; cost++)
        if (!isnan(*cost)) sum += *cost, legal++, lowest = MIN(lowest, *cost);
    return column->chooser == BY_RANDOM ? sum / legal : lowest;
}

// Bits for shares, and otherwise percent.
static double unit_of(const DataSet *data) { return data->kind->uses_shares ? 1 : 100; }

static Column measure(const DataSet *data, Column column, Arena *arena) {
    static const char *const labels[] = {"random", "constant", "hand", NULL, "inverted", "oracle"};
    column.label = column.chooser == BY_MODEL ? column.validation->recipe->label : labels[column.chooser];
    uint32_t count = data->codebases.count;
    bool is_relative = !data->kind->uses_probability;
    column.results = arena_array(arena, double, count);
    if (!is_relative) column.chances = find_chances(data, &column, arena);
    for (uint32_t i = 0; i < data->samples.count; i++) {
        const Sample *sample = &data->samples.items[i];
        double cost = cost_by(data, &column, i) - (is_relative ? sample->costs[sample->hand_choice] : 0);
        column.results[codebase_of(data, sample)] += unit_of(data) * scale_of(data, sample) * cost;
    }
    for (uint32_t i = 0; i < count; i++) {
        column.results[i] += is_relative ? 100 : 0;
        column.mean += column.results[i] / count;
    }
    return column;
}

double mean_result(const DataSet *data, const Validation *validation, Arena *arena) {
    return measure(data, (Column){.chooser = BY_MODEL, .validation = validation}, arena).mean;
}

static Column best_constant(const DataSet *data, Arena *arena) {
    Column best = measure(data, (Column){.chooser = BY_CONSTANT}, arena);
    for (uint32_t choice = 1; choice < data->choices.count; choice++) {
        Column column = measure(data, (Column){.chooser = BY_CONSTANT, .constant = choice}, arena);
        if (column.mean < best.mean) best = column;
    }
    return best;
}

static void print_verdict(const DataSet *data, Column model, Column hand, Column oracle, FILE *out) {
    uint32_t wins = 0, losses = 0;
    for (uint32_t i = 0; i < data->codebases.count; i++) {
        wins += model.results[i] < hand.results[i] - SAME_RESULT;
        losses += model.results[i] > hand.results[i] + SAME_RESULT;
    }
    const char *measured = data->kind->uses_shares ? "bits" : data->kind->uses_probability ? "misses" : "cost";
    fprintf(out, "The model (%s) has %.3f times the hand rule's %s: better on %u code bases, worse on %u.\n",
            model.label, hand.mean > 0 ? model.mean / hand.mean : 1, measured, wins, losses);
    fprintf(out, "Regret against the oracle: model %.2f %s, hand rule %.2f.\n", model.mean - oracle.mean,
            data->kind->uses_shares ? "bits" : "points", hand.mean - oracle.mean);
}

typedef Vec(Column) ColumnVec;

static void print_table(const DataSet *data, ColumnVec columns, FILE *out) {
    fprintf(out, "%-*s", NAME_WIDTH, "code base");
    for_each(column, columns) fprintf(out, " %*s", COLUMN_WIDTH, column->label);
    for (uint32_t row = 0; row <= data->codebases.count; row++) {
        fprintf(out, "\n%-*s", NAME_WIDTH, row < data->codebases.count ? data->codebases.items[row] : "mean");
        for_each(column, columns)
            fprintf(out, " %*.2f", (int)MAX(COLUMN_WIDTH, strlen(column->label)),
                    row < data->codebases.count ? column->results[row] : column->mean);
    }
    fputs("\n\n", out);
}

static void print_missed_arms(const DataSet *data, ColumnVec columns, Arena *arena, FILE *out) {
    fputs("Executed switches that miss the arm called likeliest:", out);
    for_each(column, columns)
        fprintf(out, " %s %.1f%%%s", column->label, percent_missing_arm(data, *column, arena),
                column == &vec_last(columns) ? ".\n" : ",");
}

// The log-loss, which unlike the misses tells a true probability from a right direction.
static void print_surprise(const DataSet *data, ColumnVec columns, FILE *out) {
    fputs("Bits of surprise at an executed branch:", out);
    for_each(column, columns) {
        if (column->chooser == BY_CONSTANT) continue;
        double loss = 0;
        for (uint32_t i = 0; i < data->samples.count; i++) {
            const Sample *sample = &data->samples.items[i];
            double chance = clamp(column->chances[i], LEAST_SHARE, 1 - LEAST_SHARE);
            loss -= scale_of(data, sample) *
                    (sample->costs[1] * exact_log(chance) + sample->costs[0] * exact_log(1 - chance));
        }
        fprintf(out, " %s %.3f%s", column->label, loss / M_LN2 / data->codebases.count,
                column == &vec_last(columns) ? ".\n" : ",");
    }
}

static void print_out_of_range(const DataSet *data, const Validation *validation, FILE *out) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < data->samples.count; i++) count += validation->predictions[i].is_out_of_range;
    if (count) fprintf(out, "Rows far outside the training data, which the hand rule has answered: %u.\n", count);
}

// ---- Calibration

// Returns the mean error, and prints the bins if there is a stream. A switch has a row for each arm, and so each of
// its misplaced runs is wrong in two rows.
static double calibrate(const DataSet *data, Column column, FILE *out) {
    struct {
        double weight, predicted, observed;
    } bins[CALIBRATION_BINS] = {{0}};
    for (uint32_t i = 0; i < data->samples.count; i++) {
        const Sample *sample = &data->samples.items[i];
        double scale = scale_of(data, sample) / data->codebases.count;
        int bin = MIN((int)(column.chances[i] * CALIBRATION_BINS), CALIBRATION_BINS - 1);
        bins[bin].weight += scale * runs_of(sample);
        bins[bin].predicted += scale * runs_of(sample) * column.chances[i];
        bins[bin].observed += scale * sample->costs[1];
    }
    double error = 0;
    for (int bin = 0; bin < CALIBRATION_BINS; bin++) {
        error += fabs(bins[bin].predicted - bins[bin].observed);
        if (out && bins[bin].weight > 0)
            fprintf(out, "  %9.2f  %8.2f  %9.1f%%\n", bins[bin].predicted / bins[bin].weight,
                    bins[bin].observed / bins[bin].weight,
                    100 * (data->kind->uses_shares ? bins[bin].observed : bins[bin].weight));
    }
    return data->kind->uses_shares ? error / 2 : error;
}

// How often the outcome happened, for each tenth of predicted probability.
static void print_calibration(const DataSet *data, Column model, Column hand, FILE *out) {
    fprintf(out, "\nCalibration of the chance of '%s':\n  predicted  observed  executions\n", data->choices.items[0]);
    double error = calibrate(data, model, out);
    fprintf(out, "Mean calibration error: %.3f; the hand rule's is %.3f\n", error, calibrate(data, hand, NULL));
}

// ---- Misses and features

// The largest of the positive values, at most `limit` of them, with their signs changed.
static Ranking rank_largest(const double *values, uint32_t count, uint32_t limit, Arena *arena) {
    Ranking largest = {0};
    for (uint32_t i = 0; i < count; i++)
        if (values[i] > 0) vec_push(arena, &largest, (Ranked){i, -values[i]});
    sort_ranking(largest);
    largest.count = MIN(largest.count, limit);
    return largest;
}

// The sites where the model loses most against the oracle.
static void print_heaviest_misses(const DataSet *data, Column model, Column oracle, uint32_t count, Arena *arena,
                                  FILE *out) {
    double *regrets = arena_array(arena, double, data->samples.count);
    for (uint32_t i = 0; i < data->samples.count; i++)
        regrets[i] = scale_of(data, &data->samples.items[i]) * (cost_by(data, &model, i) - cost_by(data, &oracle, i));
    Ranking misses = rank_largest(regrets, data->samples.count, count, arena);
    if (misses.count)
        fprintf(out, "\nHeaviest misses, in %s of their code base:\n", data->kind->uses_shares ? "bits" : "points");
    for_each(miss, misses) {
        uint32_t index = miss->index;
        const Sample *sample = &data->samples.items[index];
        fprintf(out, "  %6.2f  %s  %s  ", unit_of(data) * regrets[index], data->programs.items[sample->program].name,
                sample->site);
        if (data->kind->uses_probability)
            fprintf(out, "predicted %.2f, observed %.2f\n", model.chances[index], oracle.chances[index]);
        else
            fprintf(out, "chose %s\n", data->choices.items[model.validation->predictions[index].best]);
    }
}

static void print_importance(const DataSet *data, const Recipe *recipe, const Model *model, Arena *arena, FILE *out) {
    const double *shares = find_importance(data, recipe, model, arena);
    Ranking inputs = rank_largest(shares, model->inputs.count, SHOWN_FEATURES, arena);
    if (inputs.count) fputs("\nFeatures that move the model most:\n", out);
    for_each(input, inputs) {
        const char *name = model->inputs.items[input->index];
        fprintf(out, "  %5.1f%%  %-*s %s\n", 100 * shares[input->index], NAME_WIDTH, name,
                meaning_of_input(data->kind, name));
    }
}

// ---- The whole report

void print_report(const DataSet *data, const Report *report, Arena *arena, FILE *out) {
    const Validation *chosen = &report->validations[report->chosen];
    Column constant = best_constant(data, arena), hand = measure(data, (Column){.chooser = BY_HAND}, arena);
    Column model = hand, oracle = measure(data, (Column){.chooser = BY_ORACLE}, arena);
    ColumnVec columns = {0};
    vec_push(arena, &columns, measure(data, (Column){.chooser = BY_RANDOM}, arena));
    if (!data->kind->uses_shares) vec_push(arena, &columns, constant);
    vec_push(arena, &columns, hand);
    for (const Validation *each = report->validations; each < report->validations + report->count; each++) {
        vec_push(arena, &columns, measure(data, (Column){.chooser = BY_MODEL, .validation = each}, arena));
        if (each == chosen) model = vec_last(columns);
    }
    vec_push(arena, &columns, measure(data, (Column){.chooser = BY_INVERSION, .validation = chosen}, arena));
    vec_push(arena, &columns, oracle);

    print_table(data, columns, out);
    if (data->kind->uses_shares)
        print_missed_arms(data, columns, arena, out);
    else
        fprintf(out, "The best constant choice is %s.\n", data->choices.items[constant.constant]);
    if (data->kind->uses_probability && !data->kind->uses_shares) print_surprise(data, columns, out);
    print_verdict(data, model, hand, oracle, out);
    print_out_of_range(data, chosen, out);
    if (data->kind->uses_probability) print_calibration(data, model, hand, out);
    print_importance(data, chosen->recipe, report->model, arena, out);
    print_heaviest_misses(data, model, oracle, report->misses, arena, out);
}
