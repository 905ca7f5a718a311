// Forced answers: the one way to overrule a policy. --replay and --decide, the search, the labellers, the oracles of an
// ablation and --decision-limit all fill a table of this type, and the decider looks in nothing else.
//
// A table is a stack of layers, so that a variation costs only what it changes. The highest layer that speaks wins:
//
//     inline a.c:f:7:9 = no                            a candidate of the search
//     inline a.c:f:7:9 = yes, unroll a.c:g:20:5 = 4    the best answers so far
#pragma once

#include "ml/decision.h"
#include "support/csv.h"
#include "support/map.h"

// A site as logs name it: `unit:function:line:column`, then `@line:column` for each inlined call, innermost first.
// `visits` counts the questions from each place, and the second one is `place#2`.
const char *name_site(Map *visits, const DecisionKind *kind, const Site *site, Arena *arena);

// Keys for a Map. That of a site is a hash of its name, so a row of a log and a question in the compiler agree on it.
static inline uint64_t site_key(const char *kind, const char *site) { return mix_text(mix_text(0, kind), site) >> 1; }
static inline uint64_t unit_key(const char *unit) { return mix_text(0, unit) >> 1; }
static inline uint64_t function_key(const char *unit, const Name *function) {
    return mix_text(unit_key(unit), function->text) >> 1;
}

typedef struct {
    const DecisionKind *kind;
    uint64_t site;
    Answer answer;           // its text must outlive the table; null stands for that of the choice
    uint64_t function, unit; // the keys of those that hold the site; 0 in a row that was read from a file
} ForcedAnswer;

// A zeroed one forces nothing.
typedef struct AnswerTable {
    const struct AnswerTable *base; // the layer below, or null
    const struct Policy *policy;    // or null. It answers every question of its kind; with no kind, of all kinds
    Vec(ForcedAnswer) rows;
    Map index;       // by site: a place in `rows`, plus one
    Map digests;     // by function and by unit, for answers_digest
    uint32_t phases; // a bit for each Phase that has a row
} AnswerTable;

AnswerTable *new_layer(const AnswerTable *base, Arena *arena);
// A later row for the same site hides an earlier one.
void force_answer(AnswerTable *table, ForcedAnswer row, Arena *arena);
// The row that counts for a site, or null.
const ForcedAnswer *find_answer(const AnswerTable *table, uint64_t site);
// For caches of compiled code. For a unit, a hash of the rows that act before any order of passes is chosen; for a
// function, of those that act after that.
uint64_t answers_digest(const AnswerTable *table, uint64_t function_or_unit);

// These fill in a row, from words or from a line of a log. They return null, or a complaint about an unknown name.
const char *parse_forced_answer(const DecisionKind *const *kinds, uint32_t kind_count, const char *kind,
                                const char *site, const char *choice, ForcedAnswer *row, Arena *arena);
const char *read_forced_answer(const DecisionKind *const *kinds, uint32_t kind_count, const CsvTable *log,
                               const CsvRow *line, ForcedAnswer *row, Arena *arena);
