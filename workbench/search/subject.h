// A subject is what gets one sequence of passes, and one feature vector: a function, or all those of a program.
#pragma once

#include "ml/search/advice.h"
#include "workbench/measure/experiment.h"

// Valid until the experiment estimates answers with other branches or other inlining.
typedef struct {
    Experiment *experiment;
    const char *name; // `unit:function`; empty for a whole program
    Vec(const Snapshot *) snapshots;
} Subject;

typedef Vec(Subject) SubjectVec;

// Under the experiment's answers, callees first.
SubjectVec list_subjects(Experiment *experiment, bool is_whole_program);
// The program's label, then the subject's name if it has one.
const char *subject_label(const Subject *subject);
uint32_t count_instructions(const Subject *subject);

// The passes that a sequence may hold, by their genes.
Words pass_alphabet(void);
// An order as genes. It may use the abbreviations of order.h.
Genes genes_of_order(const Experiment *experiment, const char *order, Arena *arena);
double cost_of_sequence(const Subject *subject, Genes genes);
// As a share of the cost under `baseline`; negative for a gain.
double change_in_cost(const Subject *subject, Genes genes, Genes baseline);
// It starts from the current order of a function, and from the default pipeline for a whole program. The seeds are the
// orders that the hand rule and the embedded model choose among.
Problem order_problem(const Subject *subject, Arena *arena);

// ---- Features

typedef struct {
    const char *name, *summary;
    // Adds the names of the columns. Null for a set whose vectors have any length.
    void (*name_columns)(StringVec *names, Arena *arena);
    // A set has one of these two. The first adds a function's features to a vector that may hold those of others.
    void (*count)(Function *fn, Vector *vector, Arena *arena);
    void (*measure)(const Subject *subject, Vector *vector);
    bool needs_run;
} SubjectFeatures;

extern const SubjectFeatures feature_sets[];
extern const uint32_t feature_set_count;

// The names of the passes, the sets and their columns.
const Vocabulary *kit_vocabulary(void);
// The features of some sets, end to end. Those that are counted from the IR are counted after `applied`.
Vector subject_features(const Subject *subject, IndexVec sets, Genes applied, Arena *arena);

// The sets of static_features.c and dynamic_features.c.
void name_opcodes(StringVec *names, Arena *arena), count_opcodes(Function *fn, Vector *vector, Arena *arena);
void name_milepost(StringVec *names, Arena *arena), count_milepost(Function *fn, Vector *vector, Arena *arena);
void name_loops(StringVec *names, Arena *arena), count_loops(Function *fn, Vector *vector, Arena *arena);
void name_text(StringVec *names, Arena *arena), count_text(Function *fn, Vector *vector, Arena *arena);
void spell_dna(Function *fn, Vector *vector, Arena *arena);
void name_executed(StringVec *names, Arena *arena), measure_executed(const Subject *subject, Vector *vector);
void name_memory(StringVec *names, Arena *arena), measure_memory(const Subject *subject, Vector *vector);
void name_counters(StringVec *names, Arena *arena), measure_counters(const Subject *subject, Vector *vector);

// X(name, letter): the kinds of instruction, for the dynamic counts and for DNA.
#define CATEGORIES(X)      \
    X(arithmetic, 'A')     \
    X(multiplication, 'M') \
    X(division, 'D')       \
    X(logic, 'G')          \
    X(floating, 'F')       \
    X(comparison, 'E')     \
    X(conversion, 'T')     \
    X(vector, 'V')         \
    X(address, 'O')        \
    X(select, 'Q')         \
    X(phi, 'P')            \
    X(load, 'L')           \
    X(store, 'S')          \
    X(block_copy, 'K')     \
    X(call, 'C')           \
    X(jump, 'J')           \
    X(branch, 'B')         \
    X(many_way, 'W')       \
    X(return, 'R')         \
    X(other, 'X')

typedef enum {
#define X(name, letter) CATEGORY_##name,
    CATEGORIES(X)
#undef X
        CATEGORY_COUNT
} Category;

Category category_of(Op op);

// For a list of `X(name)` rows: makes `Type`, a struct with a float for each that lies over a vector's items, and the
// function that names the columns.
#define COLUMN_MEMBER(name) float name;
#define COLUMN_NAME(name) #name ","
#define DEFINE_COLUMNS(Type, name_columns, ROWS)            \
    typedef struct {                                        \
        ROWS(COLUMN_MEMBER)                                 \
    } Type;                                                 \
    void name_columns(StringVec *names, Arena *arena) {     \
        *names = split_at_commas(arena, ROWS(COLUMN_NAME)); \
        names->count--;                                     \
    }
