// The knowledge base and its file. Many cases are tried with the same sequences, so the file lists each sequence once
// and the cases refer to it by number. Features are `name=value` pairs, and those that are zero are left out.
#include "ml/search/knowledge.h"

#include "support/csv.h"
#include "support/fatal.h"
#include "support/lines.h"

#include <float.h>
#include <math.h>

#define KNOWLEDGE_FORMAT "minicc-knowledge"
enum { KNOWLEDGE_VERSION = 1 };

const char *spell_genes(Genes genes, Words symbols, Arena *arena) {
    ByteVec text = {0};
    for_each(gene, genes) {
        if (text.count) vec_push(arena, &text, ',');
        bytes_append(arena, &text, symbols.items[*gene], strlen(symbols.items[*gene]));
    }
    vec_push(arena, &text, '\0');
    return (const char *)text.items;
}

const char *parse_genes(const char *text, const Vocabulary *vocabulary, Genes *genes, Arena *arena) {
    StringVec names = split_at_commas(arena, *text ? text : NULL);
    *genes = (Genes){0};
    for_each(name, names) {
        uint32_t symbol = find_word(vocabulary->symbols, *name);
        if (symbol < vocabulary->symbols.count)
            vec_push(arena, genes, symbol);
        else if (!has_word(vocabulary->retired, *name))
            return *name;
    }
    return NULL;
}

static uint32_t keep_sequence(Knowledge *knowledge, KnownSequence sequence) {
    uint64_t *index = map_place(knowledge->arena, &knowledge->sequence_index, mix_text(0, sequence.text) >> 1);
    if (!*index) {
        vec_push(knowledge->arena, &knowledge->sequences, sequence);
        *index = knowledge->sequences.count;
    }
    return (uint32_t)*index - 1;
}

uint32_t add_sequence(Knowledge *knowledge, Genes genes, const char *origin) {
    const char *text = spell_genes(genes, knowledge->vocabulary->symbols, knowledge->arena);
    return keep_sequence(knowledge, (KnownSequence){copy_genes(knowledge->arena, genes), text, origin});
}

Case *add_case(Knowledge *knowledge, const char *name, const char *codebase) {
    uint32_t index = 0;
    while (index < knowledge->cases.count && strcmp(knowledge->cases.items[index].name, name) != 0) index++;
    if (index == knowledge->cases.count) vec_push(knowledge->arena, &knowledge->cases, (Case){0});
    Vector *features = arena_array(knowledge->arena, Vector, knowledge->vocabulary->sets.count);
    knowledge->cases.items[index] = (Case){name, codebase, features, {0}};
    return &knowledge->cases.items[index];
}

Vector case_features(const Knowledge *knowledge, const Case *known, IndexVec sets, Arena *arena) {
    Vector vector = {0};
    for_each(set, sets) {
        const char *name = knowledge->vocabulary->sets.items[*set];
        if (!known->features[*set].items)
            fatal("%s has no features '%s' for %s; make it with --set %s", knowledge->path, name, known->name, name);
        concatenate(arena, &vector, known->features[*set]);
    }
    return vector;
}

// ---- Reading

// Splits the next word at its `=`. The name is empty if there is none.
static float read_pair(LineReader *reader, const char **name) {
    char *word = (char *)lines_word(reader), *equals = strchr(word, '=');
    const char *text = equals ? equals + 1 : word;
    double value;
    if (!parse_number(text, &value) || fabs(value) > FLT_MAX) lines_fail(reader, "'%s' is not a number", text);
    if (equals) *equals = '\0';
    *name = equals ? word : "";
    return (float)value;
}

// Sets and columns that this version lacks are skipped.
static void read_features(const Knowledge *knowledge, Case *known, LineReader *reader) {
    uint32_t set = find_word(knowledge->vocabulary->sets, lines_word(reader));
    if (set == knowledge->vocabulary->sets.count) return;
    Words columns = knowledge->vocabulary->columns[set];
    Vector *vector = &known->features[set];
    *vector = zero_vector(knowledge->arena, columns.count);
    while (*reader->value) {
        const char *name;
        float value = read_pair(reader, &name);
        uint32_t column = find_word(columns, name);
        if (!columns.count)
            vec_push(knowledge->arena, vector, value);
        else if (!*name)
            lines_fail(reader, "a feature of this set is written NAME=VALUE");
        else if (column < columns.count)
            vector->items[column] = value;
    }
}

// `numbered` maps the file's numbers to our indexes, which differ if the file repeats a sequence.
static void read_results(const Knowledge *knowledge, Case *known, IndexVec numbered, LineReader *reader) {
    while (*reader->value) {
        const char *name;
        double ratio = read_pair(reader, &name), number;
        if (!parse_number(name, &number) || number < 1 || number > numbered.count || number != floor(number))
            lines_fail(reader, "there is no sequence number '%s' above this line", name);
        vec_push(knowledge->arena, &known->results, (Ranked){numbered.items[(uint32_t)number - 1], ratio});
    }
    sort_ranking(known->results);
}

static uint32_t read_sequence(Knowledge *knowledge, LineReader *reader) {
    const char *origin = lines_word(reader), *text = lines_word(reader);
    Genes genes;
    const char *unknown = parse_genes(text, knowledge->vocabulary, &genes, knowledge->arena);
    if (unknown) lines_fail(reader, "a sequence cannot hold '%s'", unknown);
    if (genes.count > LONGEST_SEQUENCE) lines_fail(reader, "a sequence is at most %d long", LONGEST_SEQUENCE);
    return keep_sequence(knowledge, (KnownSequence){genes, text, origin});
}

void read_knowledge(Knowledge *knowledge) {
    LineReader reader = lines_open(knowledge->arena, knowledge->path, KNOWLEDGE_FORMAT, KNOWLEDGE_VERSION);
    if (!lines_at(&reader, "objective")) lines_fail(&reader, "expected 'objective'");
    knowledge->objective = lines_word(&reader);
    IndexVec numbered = {0};
    Case *known = NULL;
    for (lines_advance(&reader); reader.key; lines_advance(&reader)) {
        if (lines_at(&reader, "sequence")) {
            vec_push(knowledge->arena, &numbered, read_sequence(knowledge, &reader));
        } else if (lines_at(&reader, "case")) {
            const char *codebase = lines_word(&reader);
            known = add_case(knowledge, lines_word(&reader), codebase);
        } else if (known && lines_at(&reader, "features")) {
            read_features(knowledge, known, &reader);
        } else if (known && lines_at(&reader, "results")) {
            read_results(knowledge, known, numbered, &reader);
        } else {
            lines_fail(&reader, "expected sequence or case%s, found '%s'", known ? ", features or results" : "",
                       reader.key);
        }
    }
}

// ---- Writing

static void write_word(const char *word, FILE *out) {
    fputs(" \"", out);
    for (; *word; word++) fputc((unsigned char)*word < ' ' || *word == '"' ? '_' : *word, out);
    fputc('"', out);
}

static void write_case(const Vocabulary *vocabulary, const Case *known, FILE *out) {
    fputs("\ncase", out);
    write_word(known->codebase, out);
    write_word(known->name, out);
    for (uint32_t set = 0; set < vocabulary->sets.count; set++) {
        Vector vector = known->features[set];
        if (vector.items) fprintf(out, "\nfeatures %s", vocabulary->sets.items[set]);
        for (uint32_t i = 0; i < vector.count; i++) {
            if (!vocabulary->columns[set].count)
                fprintf(out, " %s", float_text(vector.items[i]).text);
            else if (vector.items[i])
                fprintf(out, " %s=%s", vocabulary->columns[set].items[i], float_text(vector.items[i]).text);
        }
    }
    fputs("\nresults", out);
    for_each(result, known->results) fprintf(out, " %u=%s", result->index + 1, float_text((float)result->value).text);
    fputc('\n', out);
}

void write_knowledge(const Knowledge *knowledge, FILE *out) {
    fprintf(out, "%s %d\nobjective %s\n", KNOWLEDGE_FORMAT, KNOWLEDGE_VERSION, knowledge->objective);
    for_each(sequence, knowledge->sequences) {
        fputs("sequence", out);
        write_word(sequence->origin, out);
        write_word(sequence->text, out);
        fputc('\n', out);
    }
    for_each(known, knowledge->cases) write_case(knowledge->vocabulary, known, out);
}
