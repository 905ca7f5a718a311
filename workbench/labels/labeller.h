// What the ways of measuring labels share.
#pragma once

#include "workbench/labels/labels.h"
#include "workbench/measure/count.h"

// A row whose costs still lack the price of their burdens, which is known once the program's totals are.
typedef struct {
    DataRow row;
    double *costs;
    double *burdens; // what each choice takes besides its cost: bytes of code, or the compiler's work
    // These are not set for costs that a pass reports.
    ForcedAnswer given; // the answer that the site got when it was found
    ChoiceSet legal;
    Position position;
    double runs;   // for a loop or a branch: how often it ran,
    uint32_t rank; // and its place among those of its function, from 0 for the hottest
} Label;

typedef Vec(Label) LabelVec;

// The labels of one kind for one program.
typedef struct {
    Arena *arena;
    const Campaign *campaign;
    const Program *program;
    const DecisionKind *kind;
    Words choices;
    Goal goal;
    Compiler *compiler;
    Map visits; // for naming the sites of reported costs
    LabelVec labels;
    FunctionCost total;  // of the whole program under the base policies
    double total_passes; // the sum of its BURDEN_PASSES
} Labeller;

// For an observer of EVENT_DECISION whose context is the labeller: adds a label for each decision of its kind.
// The label's costs are zero, or NaN where a choice is not legal.
void note_site_to_label(const Event *event, void *context);
// Shows the observer the decisions up to the labelled kind's phase. There is no profile, so no feature knows more than
// it would in use.
void survey_program(const Labeller *labeller, Compiler *compiler, Observer observer);
// What the functions cost for the labeller's goal, as that compiler builds them. A run that fails is fatal.
CountedRun count_for_goal(const Labeller *labeller, Compiler *compiler);
// The row that forces one of the labeller's choices at the label's site.
ForcedAnswer with_choice(const Labeller *labeller, const Label *label, uint32_t choice);
// Sets the cost and the burden of a choice from the price of the function that it leads to.
void set_price(const Labeller *labeller, Label *label, uint32_t choice, FunctionCost price);

// The methods that Labelling names.
void label_sites(Labeller *labeller), label_functions(Labeller *labeller), label_hot_sites(Labeller *labeller);
