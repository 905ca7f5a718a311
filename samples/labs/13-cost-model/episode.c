// One episode of an agent, which minicc starts for one build: it recalls its plans, answers the questions, learns from
// the reward, and stores its plans again.
#include "agent.h"
#include "driver/options.h"
#include "support/csv.h"
#include "support/fatal.h"
#include "support/file.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_FUNCTIONS = 1024, LONGEST_NAME = 128 };

// It goes to its file as it is.
static struct {
    int count;
    char names[MOST_FUNCTIONS][LONGEST_NAME];
    Plan plans[MOST_FUNCTIONS];
} memory;

static Plan *plan_of(const char *function) {
    for (int i = 0; i < memory.count; i++)
        if (!strncmp(memory.names[i], function, LONGEST_NAME - 1)) return &memory.plans[i];
    if (memory.count == MOST_FUNCTIONS) fatal("the agent knows at most %d functions", MOST_FUNCTIONS);
    snprintf(memory.names[memory.count], LONGEST_NAME, "%s", function);
    memory.plans[memory.count].least_cycles = INFINITY;
    return &memory.plans[memory.count++];
}

// A question holds "site":"FILE:FUNCTION:LINE:COLUMN".
Plan *plan_for(const char *question) {
    char function[LONGEST_NAME];
    const char *site = strstr(question, "\"site\":\"");
    if (!site || sscanf(site, "\"site\":\"%*[^:]:%127[^:]", function) != 1) fatal("no site in: %s", question);
    Plan *plan = plan_of(function);
    if (plan->asked >= MOST_QUESTIONS) fatal("%s has over %d questions", function, MOST_QUESTIONS);
    return plan;
}

static void recall(const char *path, Arena *arena) {
    FileText file = try_read_file(arena, path);
    if (!file.text) return;
    if (file.length != sizeof memory) fatal("%s is not an agent's memory", path);
    memcpy(&memory, file.text, sizeof memory);
    for (int i = 0; i < memory.count; i++) memory.plans[i].asked = 0;
}

int main(int argc, char **argv) {
    if (argc != 4) usage_error("usage: ./agent MEMORY REWARD.csv TRIAL, where TRIAL is a question's number or none");
    Arena arena = {0};
    int trial = strcmp(argv[3], "none") ? (int)whole_number("TRIAL", argv[3], 0, MOST_QUESTIONS - 1) : NO_TRIAL;
    recall(argv[1], &arena);
    answer_questions(trial);

    // minicc has written the reward before it ends the input.
    CsvTable reward = csv_read(&arena, argv[2], "function");
    for_each(row, reward.rows) {
        Plan *plan = plan_of(row->cells[csv_column(&reward, "function")]);
        int asked = plan->asked;
        learn(plan, trial, csv_number(&reward, row, csv_column(&reward, "cycles")));
        if (plan->asked != asked)
            fatal("learn has changed `asked`, which lies just before best[0]; is trial NO_TRIAL?");
    }
    Output output = output_open(argv[1]);
    fwrite(&memory, sizeof memory, 1, output.stream);
    output_commit(&output);
    return 0;
}
