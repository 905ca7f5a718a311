// The parts of the kit that a command line has chosen. `search`, `features`, `tune` and `compare` share their options.
#pragma once

#include "workbench/search/subject.h"

// Rows for the options table of a command that uses the kit.
// clang-format off
#define KIT_OPTIONS \
    {"--objective", "GOAL", "what to minimize (default: size)"}, \
    {"--scope", "SCOPE", "function (the default) or program: what gets a sequence and a vector"}, \
    {"--knowledge", "FILE", "the knowledge base"}, \
    {"--set", "A,B,...", "the sets of features, end to end (default: milepost)"}, \
    {"--select", "N", "keep the N features that say most about the gain"}, \
    {"--normalize", NULL, "give each feature a mean of 0 and a variance of 1"}, \
    {"--pca", "N", "keep N principal components"}, \
    {"--distance", "NAME", "how vectors are compared (default: cosine)"}, \
    {"--time-limit", "SECONDS", "for one run of a program (default: 60)"}
// More rows, for a command that searches.
#define SEARCH_OPTIONS \
    {"--algorithm", "NAME", "how to search"}, \
    {"--evaluations", "N", "price at most N candidates; alone, it gives the same result every time"}, \
    {"--tries", "X", "how many known sequences a strategy takes (default: 5)"}
// clang-format on

typedef struct {
    const CommandLine *line;
    Arena *arena;
    Campaign campaign; // holds the programs
    Objective objective;
    bool is_whole_program;
    Likeness likeness;
    Knowledge knowledge; // without a path if none was named, and without cases until it is read
    // From SEARCH_OPTIONS.
    const Algorithm *algorithm; // or null
    uint32_t tries;
} Kit;

// Reads KIT_OPTIONS and loads the programs. `outputs` are the files that the command may write; some may be null.
Kit open_kit(CommandLine *line, StringVec outputs, const char *usual_objective);
// Unless a level was asked for, it becomes -Os for the objective `size`.
void fit_level_to_objective(CommandLine *line, const Objective *objective);
// Both of those, and SEARCH_OPTIONS.
Kit open_search_kit(CommandLine *line, StringVec outputs, const char *usual_objective);
// Sets of features, from a list with commas. One of any length goes last, so that the columns of the others line up.
IndexVec sets_named(const char *list, Arena *arena);
// What --evaluations allows.
Budget evaluation_budget(const Kit *kit, uint64_t otherwise);
// For the help.
void print_kit(FILE *out), print_search_kit(FILE *out);

// Reads the knowledge base. If it `may_be_new`, a file that is not there is an empty base.
void load_knowledge(Kit *kit, bool may_be_new);
void save_knowledge(const Kit *kit);
// Adds a subject to the knowledge base, with the static sets of features and those of --set, and no results.
Case *remember_subject(Kit *kit, const Subject *subject);

// The subjects of all programs that cost anything, each program in an experiment of its own. Of a program's functions,
// at most --sample or else `usual_count` are taken, evenly spread, and none that is too small to have a choice or too
// large to try often.
SubjectVec sample_subjects(const Kit *kit, uint32_t usual_count);

// Runs an algorithm on a problem whose context is a subject. `advisor` is for those that need knowledge.
Search search_subject(const Kit *kit, const Algorithm *algorithm, Problem problem, Advisor *advisor, Budget *budget,
                      Arena *arena);
