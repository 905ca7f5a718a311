// What the commands that take a KIND of decision have in common.
#pragma once

#include "driver/command.h"
#include "ml/model.h"

// An unknown name is a usage error.
const DecisionKind *kind_named(const char *name);
// The first kind in the table that is asked in that phase. PHASE_ORDER has only one.
const DecisionKind *kind_of_phase(Phase phase);
// Takes the first operand off the command line. It is a usage error if there is none.
const char *take_operand(CommandLine *line);

// Sets flags, by the index of the feature, for a list of features and sets; the index after the last is HAND_INPUT.
// An unknown name is a usage error.
void mark_features(const DecisionKind *kind, const char *list, bool value, bool flags[MAX_INPUTS]);

// For the help: each kind with its question.
void print_kinds(FILE *out);
// The kind's choices, features and sets of features, with their meanings.
void print_features(const DecisionKind *kind, FILE *out);

// Where `train --fold-models` puts the model of one fold.
const char *fold_model_path(Arena *arena, const char *folder, const char *kind, Goal goal, uint32_t fold);
