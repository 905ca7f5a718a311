// An agent that learns which calls to inline for small code, by hill climbing. docs/agents.md runs it.
//
// Sites fall into 32 groups by a hash of their names, and what it knows is in which groups to contradict the hand rule.
// Each episode tries the opposite in one group, and keeps that if the code has shrunk.
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GROUPS = 32, LONGEST_LINE = 1 << 16 };

static char line[LONGEST_LINE];

static unsigned group_of(const char *question) {
    unsigned sum = 0;
    for (const char *at = strstr(question, "\"site\":\"") + strlen("\"site\":\""); *at != '"'; at++)
        sum += (unsigned)*at;
    return sum % GROUPS;
}

static void answer_questions(unsigned contrary) {
    while (fgets(line, sizeof line, stdin)) {
        bool hand = strstr(line, "\"hand\":\"yes\""), contradicts = contrary >> group_of(line) & 1;
        puts(hand != contradicts ? "yes" : "no");
        fflush(stdout); // minicc waits for this line
    }
}

// minicc ends our input when the build is done and the reward is written.
static long total_bytes(FILE *reward) {
    long total = 0;
    while (fgets(line, sizeof line, reward)) {
        const char *function = strchr(line, ',') + 1, *bytes = strchr(function, ',') + 1;
        total += strtol(bytes, NULL, 10);
    }
    return total;
}

int main(void) {
    unsigned episode = 0, best = 0;
    long fewest = LONG_MAX;
    FILE *memory = fopen("memory.txt", "r");
    char *rest = line;
    if (memory) {
        if (!fgets(line, sizeof line, memory) || fclose(memory)) return 1;
        episode = (unsigned)strtoul(rest, &rest, 10);
        best = (unsigned)strtoul(rest, &rest, 10);
        fewest = strtol(rest, &rest, 10);
    }

    unsigned tried = episode ? best ^ 1U << episode % GROUPS : best;
    answer_questions(tried);
    FILE *reward = fopen("reward.csv", "r");
    if (!reward) return 1;
    long bytes = total_bytes(reward);
    fclose(reward);
    if (bytes < fewest) best = tried, fewest = bytes;

    fprintf(stderr, "episode %u: %ld bytes, best %ld\n", episode, bytes, fewest);
    memory = fopen("memory.txt", "w");
    return !memory || fprintf(memory, "%u %u %ld\n", episode + 1, best, fewest) < 0 || fclose(memory);
}
