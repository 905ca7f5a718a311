// The terms that can be read off the code: each is what a block has of it, times the runs of the block. Those that
// depend on the order of events are in timeline.c.
#include "backend/cost/timeline.h"
#include "support/csv.h"
#include "support/fatal.h"

#define NAME(name, cycles, meaning) #name,
#define MEANING(name, cycles, meaning) meaning,
#define CYCLES(name, cycles, meaning) cycles,
const char *const term_names[TERM_COUNT] = {COST_TERMS(NAME)}, *const term_meanings[TERM_COUNT] = {COST_TERMS(MEANING)};
const CostTerms nominal_weights = {{COST_TERMS(CYCLES)}};

// ---- Weights

// A term that the file lacks has no weight, so that a file outlives the addition of a term.
const CostTerms *read_weights(Arena *arena, const char *path) {
    CostTerms *weights = arena_new(arena, CostTerms);
    CsvTable table = csv_read(arena, path, "term");
    for_each(row, table.rows) {
        const char *name = row->cells[csv_column(&table, "term")];
        CostTerm term = find_word((Words){term_names, TERM_COUNT}, name);
        if (term == TERM_COUNT) fatal_at(path, row->line, "the cost model has no term '%s'", name);
        weights->of[term] = csv_number(&table, row, csv_column(&table, "cycles"));
        if (weights->of[term] < 0) fatal_at(path, row->line, "the cycles of '%s' are negative", name);
    }
    if (!table.rows.count) fatal("%s has no terms", path);
    return weights;
}

double weigh_terms(const CostTerms *terms, const CostTerms *weights) {
    double cycles = 0;
    for (CostTerm term = 0; term < TERM_COUNT; term++) cycles += terms->of[term] * weights->of[term];
    return cycles;
}

void add_terms(CostTerms *total, const CostTerms *more) {
    for (CostTerm term = 0; term < TERM_COUNT; term++) total->of[term] += more->of[term];
}

// ---- Terms

BlockFlow *expected_flow(const MFunction *mf, Arena *arena) {
    BlockFlow *flow = arena_array(arena, BlockFlow, mf->blocks.count);
    for_each_pointer(block, mf->blocks) {
        flow[block->id] = (BlockFlow){block->frequency, arena_array(arena, EdgeFlow, block->succs.count)};
        for (uint32_t i = 0; i < block->succs.count; i++) {
            const MEdge *edge = &block->succs.items[i];
            double runs = (double)block->frequency * edge->probability;
            flow[block->id].edges[i] = (EdgeFlow){runs, runs * MIN(edge->surprise * (1 - edge->probability), 1)};
        }
    }
    return flow;
}

// The linker turns a call through the global offset table into a direct one, if the program defines the callee.
static void count_call(const MInst *call, double runs, CostTerms *terms) {
    terms->of[call->op == M_CALL ? TERM_calls : TERM_taken] += runs;
    if (call->form != FORM_SYMBOL && call->address.kind != AT_GOT)
        terms->of[TERM_indirect] += runs;
    else if (!is_defined(call->address.symbol))
        terms->of[TERM_foreign_calls] += runs;
}

static void count_inst(const MInst *inst, double runs, CostTerms *terms) {
    terms->of[TERM_slots] += runs * slots_of(inst);
    terms->of[TERM_loads] += runs * loads(inst);
    terms->of[TERM_stores] += runs * stores(inst);
    terms->of[TERM_bytes] += runs * inst->length;
    terms->of[TERM_branches] += runs * (inst->op == M_JCC);
    terms->of[TERM_indirect] += runs * (inst->op == M_JMP_TO);
    if (inst->op == M_CALL || inst->op == M_TAIL_CALL) count_call(inst, runs, terms);
}

CostTerms count_terms(const MFunction *mf, const BlockFlow *flow) {
    CostTerms terms = {{0}};
    for_each_pointer(block, mf->blocks) {
        const BlockFlow *own = &flow[block->id];
        if (own->runs <= 0) continue;
        for_each(inst, block->insts) count_inst(inst, own->runs, &terms);
        for (uint32_t i = 0; i < block->succs.count; i++) {
            terms.of[TERM_misses] += own->edges[i].misses;
            terms.of[TERM_taken] += own->edges[i].runs * is_taken(block, i);
        }
    }
    add_delays(mf, flow, &terms);
    return terms;
}
