// What the ways of measuring labels share.
#ifndef WORKBENCH_LABELS_LABELLER_H
#define WORKBENCH_LABELS_LABELLER_H

#include "workbench/labels/labels.h"

// A row whose costs still lack the price of their burdens, which is known once the program's totals are.
typedef struct {
    DataRow row;
    double *costs;
    double *burdens; // what each choice takes besides its cost: bytes of code, or the compiler's work
} Label;

// The labels of one kind for one program.
typedef struct {
    Arena *arena;
    const Campaign *campaign;
    const Program *program;
    const DecisionKind *kind;
    Words choices;
    Goal goal;
    Compiler *compiler;
    Map visits; // for name_site
    Vec(Label) labels;
    FunctionCost total;  // of the whole program under the base policies
    double total_passes; // its order_work
} Labeller;

// A label whose costs are zero, or NaN where a choice is not legal. It moves when the next one is added.
Label *add_label(Labeller *labeller, const char *site, const float *features, ChoiceSet legal);

// Builds the program with counters after the optimizer, runs it and reads them.
const Profile *count_blocks(const Labeller *labeller, const CompileOptions *options);

// For a kind that is asked once for each function: builds the whole program with each choice.
void label_functions(Labeller *labeller);
// For the speed of `unroll`: builds the whole program with each factor on its hottest loops.
void label_loops(Labeller *labeller);
// For any kind that the optimizer asks: changes one answer at a time, in a copy of the function.
void label_sites(Labeller *labeller);

#endif
