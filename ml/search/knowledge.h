// A knowledge base: known cases, each with its features and with how some sequences did on it.
// Its file format is in docs/formats.md.
#pragma once

#include "ml/model.h"
#include "ml/search/search.h"
#include "ml/search/vectors.h"

// The names that a file uses for numbers, so that it outlives changes to the lists.
typedef struct {
    Words symbols;
    Words retired;        // symbols that older files may hold, and that now do nothing
    Words sets;           // of features
    const Words *columns; // of each set; none for a set whose vectors have any length
    uint32_t gains_set;   // the set that says, for each symbol, how the cost changes under it alone
} Vocabulary;

typedef struct {
    Genes genes;
    const char *text;   // as it was read, retired symbols included
    const char *origin; // the code base on which it was found; empty for a seed
} KnownSequence;

typedef struct {
    const char *name, *codebase;
    Vector *features; // by set; without items where it was not measured
    Ranking results;  // sequences, with their cost over the baseline's; the best first
} Case;

typedef struct {
    Arena *arena;
    const char *path, *objective;
    const Vocabulary *vocabulary;
    Vec(KnownSequence) sequences;
    Map sequence_index; // by the hash of the text: an index into `sequences`, plus one
    Vec(Case) cases;
} Knowledge;

// Fills in a base that has only its arena, path and vocabulary. A damaged file is fatal.
void read_knowledge(Knowledge *knowledge);
void write_knowledge(const Knowledge *knowledge, FILE *out);

// Finds or adds a sequence, and returns its index.
uint32_t add_sequence(Knowledge *knowledge, Genes genes, const char *origin);
// Adds a case without features or results, in place of any that has its name. It moves when the next one is added.
Case *add_case(Knowledge *knowledge, const char *name, const char *codebase);
// The features of some sets, end to end. It is fatal if the case lacks one.
Vector case_features(const Knowledge *knowledge, const Case *known, IndexVec sets, Arena *arena);

// A sequence as the names of its symbols, with commas, and back. Parsing returns the first unknown name, or null.
const char *spell_genes(Genes genes, Words symbols, Arena *arena);
const char *parse_genes(const char *text, const Vocabulary *vocabulary, Genes *genes, Arena *arena);
