// The names of sites, and the table of forced answers that they index.
#include "ml/forced.h"

#include "ml/policy.h"
#include "support/fatal.h"
#include "support/file.h"

const char *name_site(Map *visits, const DecisionKind *kind, const Site *site, Arena *arena) {
    Position at = site->position;
    char *place = arena_format(arena, "%s:%s:%u:%u", file_name(site->unit), site->function->text, at.line, at.column);
    while (at.inlined_at) {
        at = site->inlined_calls[at.inlined_at];
        place = arena_format(arena, "%s@%u:%u", place, at.line, at.column);
    }
    uint64_t visit = ++*map_place(arena, visits, site_key(kind->name, place));
    return visit == 1 ? place : arena_format(arena, "%s#%u", place, (uint32_t)visit);
}

AnswerTable *new_layer(const AnswerTable *base, Arena *arena) {
    return arena_copy(arena, &(AnswerTable){.base = base}, sizeof(AnswerTable));
}

void force_answer(AnswerTable *table, ForcedAnswer row, Arena *arena) {
    if (!row.answer.text) row.answer.text = row.kind->choices[row.answer.choice];
    vec_push(arena, &table->rows, row);
    map_put(arena, &table->index, row.site, table->rows.count);
    table->phases |= 1U << row.kind->phase;
    if (row.kind->phase == PHASE_ORDER) return;
    uint64_t *digest = map_place(arena, &table->digests, row.kind->phase < PHASE_ORDER ? row.unit : row.function);
    *digest = hash_mix(mix_text(hash_mix(*digest, row.site), row.answer.text),
                       hash_bytes(&row.answer.probability, sizeof(float)));
}

const ForcedAnswer *find_answer(const AnswerTable *table, uint64_t site) {
    for (; table; table = table->base) {
        uint64_t index = map_get(&table->index, site);
        if (index) return &table->rows.items[index - 1];
    }
    return NULL;
}

uint64_t answers_digest(const AnswerTable *table, uint64_t function_or_unit) {
    uint64_t digest = 0;
    for (; table; table = table->base) {
        uint64_t layer = map_get(&table->digests, function_or_unit);
        if (layer) digest = hash_mix(digest, layer);
    }
    return digest;
}

const char *parse_forced_answer(const DecisionKind *const *kinds, uint32_t kind_count, const char *kind,
                                const char *site, const char *choice, ForcedAnswer *row, Arena *arena) {
    *row = (ForcedAnswer){.kind = find_kind(kinds, kind_count, kind), .site = site_key(kind, site)};
    if (!row->kind) return arena_format(arena, "there is no kind '%s'", kind);
    return parse_choice(row->kind, choice, &row->answer) ? NULL
                                                         : arena_format(arena, "there is no choice '%s'", choice);
}

const char *read_forced_answer(const DecisionKind *const *kinds, uint32_t kind_count, const CsvTable *log,
                               const CsvRow *line, ForcedAnswer *row, Arena *arena) {
    const char *kind = line->cells[csv_column(log, "kind")], *choice = line->cells[csv_column(log, "choice")];
    const char *fault =
        parse_forced_answer(kinds, kind_count, kind, line->cells[csv_column(log, "site")], choice, row, arena);
    int column = csv_find_column(log, "probability");
    if (fault || !row->kind->uses_probability || column == NO_COLUMN || csv_is_missing(line, column)) return fault;
    float probability = (float)csv_number(log, line, column);
    if (probability < 0 || probability > 1) fatal_at(log->path, line->line, "a probability is from 0 to 1");
    // Someone who edits only the choice means it.
    bool disagrees = row->answer.choice ? probability > 0.5F : probability < 0.5F;
    row->answer.probability = disagrees ? 1 - probability : probability;
    return NULL;
}
