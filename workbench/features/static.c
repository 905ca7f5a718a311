// Features that are counted from a function's IR. Each function adds to the vector, or raises a maximum in it, so the
// same code describes a whole program. They get a copy of the function, which they may rearrange.
//
// The markers of slots' lives are not counted: they are no work, and stored knowledge has none to compare them with.
#include "workbench/search/subject.h"

#include "ir/alias.h"
#include "ir/text.h"
#include "ir/vectors.h"
#include "passes/loops/loops.h"

#include <ctype.h>
#include <stdlib.h>

// ---- Opcodes, categories and DNA

// Constants and the like are in no block, and get no column. Most vector operations get one for each type of lane,
// such as `vadd32`, as in stored knowledge.
static bool has_one_column(Op op) {
    for (const Version1Name *old = version1_names; is_vector_op(op) && old->name; old++)
        if (old->op == op) return false;
    return op_info[op].shape != SHAPE_PLACELESS;
}

void name_opcodes(StringVec *names, Arena *arena) {
    for (Op op = 0; op < OP_COUNT; op++)
        if (has_one_column(op)) vec_push(arena, names, op_info[op].name);
    for (const Version1Name *old = version1_names; old->name; old++) vec_push(arena, names, old->name);
}

void count_opcodes(Function *fn, Vector *vector, Arena *arena) {
    (void)arena;
    float counts[OP_COUNT] = {0}, by_lane[OP_COUNT][IR_TYPE_COUNT] = {0}, *column = vector->items;
    for_each_inst_in(inst, fn) {
        counts[inst->op] += !is_slot_marker(inst);
        by_lane[inst->op][lane_type(inst->type)]++;
    }
    for (Op op = 0; op < OP_COUNT; op++)
        if (has_one_column(op)) *column++ += counts[op];
    for (const Version1Name *old = version1_names; old->name; old++)
        *column++ += by_lane[old->op][lane_type(old->type)];
}

Category category_of(Op op) {
    static const Category named[OP_COUNT] = {[OP_MUL] = CATEGORY_multiplication,
                                             [OP_MULHI] = CATEGORY_multiplication,
                                             [OP_UMULHI] = CATEGORY_multiplication,
                                             [OP_OFFSET] = CATEGORY_address,
                                             [OP_SELECT] = CATEGORY_select,
                                             [OP_PHI] = CATEGORY_phi,
                                             [OP_LOAD] = CATEGORY_load,
                                             [OP_STORE] = CATEGORY_store,
                                             [OP_MEMCPY] = CATEGORY_block_copy,
                                             [OP_MEMSET] = CATEGORY_block_copy,
                                             [OP_CALL] = CATEGORY_call,
                                             [OP_JUMP] = CATEGORY_jump,
                                             [OP_BR] = CATEGORY_branch,
                                             [OP_SWITCH] = CATEGORY_many_way,
                                             [OP_INDIRECT] = CATEGORY_many_way,
                                             [OP_RET] = CATEGORY_return};
    OpShape shape = op_info[op].shape;
    if (named[op]) return named[op];
    if (op == OP_ADD || op == OP_SUB || op == OP_NEG) return CATEGORY_arithmetic;
    if (is_vector_op(op)) return CATEGORY_vector;
    if (op_has(op, IS_DIVISION)) return CATEGORY_division;
    if (is_float_arithmetic(op)) return CATEGORY_floating;
    if (is_compare(op)) return CATEGORY_comparison;
    if (shape == SHAPE_CONVERT) return CATEGORY_conversion;
    return (shape == SHAPE_INT_UNARY || shape == SHAPE_INT_BINARY) && op_has(op, IS_PURE) ? CATEGORY_logic
                                                                                          : CATEGORY_other;
}

// In reverse postorder, so that the numbering of the blocks does not matter.
void spell_dna(Function *fn, Vector *vector, Arena *arena) {
#define X(name, letter) letter,
    static const char letters[] = {CATEGORIES(X)};
#undef X
    require_order(fn);
    for_each_inst_in(inst, fn)
        if (!is_slot_marker(inst)) vec_push(arena, vector, letters[category_of(inst->op)]);
}

// ---- Counts in the manner of MILEPOST GCC (Fursin and others, 2011), for this IR

// clang-format off
#define MILEPOST_COLUMNS(X) \
    X(blocks) X(one_successor) X(two_successors) X(many_successors) X(one_predecessor) X(two_predecessors) \
    X(many_predecessors) X(one_in_one_out) X(one_in_two_out) X(two_in_one_out) X(two_in_two_out) X(many_in_many_out) \
    X(small_blocks) X(medium_blocks) X(large_blocks) X(largest_block) X(edges) X(critical_edges) X(computed_edges) \
    X(phis) X(phi_operands) X(blocks_without_phis) X(blocks_with_few_phis) X(blocks_with_many_phis) X(narrow_phis) \
    X(wide_phis) X(direct_calls) X(indirect_calls) X(calls_with_addresses) X(calls_with_many_arguments) \
    X(calls_giving_integers) X(calls_giving_floats) X(instructions) X(jumps) X(branches) X(switches) X(returns) \
    X(unary_operations) X(integer_operations) X(floating_operations) X(comparisons) X(conversions) \
    X(pointer_arithmetic) X(loads) X(stores) X(indirect_accesses) X(operations_with_constants) X(zeros) X(ones) \
    X(narrow_constants) X(wide_constants) X(slots) X(slot_references) X(static_references) X(external_references) \
    X(parameters)
// clang-format on

DEFINE_COLUMNS(Milepost, name_milepost, MILEPOST_COLUMNS)

enum { SMALL_BLOCK = 15, LARGE_BLOCK = 500, FEW_PHIS = 3, WIDE_PHI = 5, MANY_ARGUMENTS = 4 };

static void count_operand(const Inst *inst, const Inst *value, Milepost *counts) {
    if (is_int_constant(value)) {
        counts->zeros += value->integer == 0;
        counts->ones += value->integer == 1;
        ++*(value->type == IR_I64 ? &counts->wide_constants : &counts->narrow_constants);
    }
    counts->slot_references += value->op == OP_SLOT;
    if (value->op == OP_GLOBAL && (inst->op != OP_CALL || value != arg(inst, 0)))
        ++*(symbol_has(value->symbol, SYMBOL_LOCAL) ? &counts->static_references : &counts->external_references);
}

static void count_call(const Inst *call, Milepost *counts) {
    bool has_address = false;
    for (uint32_t i = 1; i < call->arg_count; i++) {
        Op op = arg(call, i)->op;
        has_address |= op == OP_SLOT || op == OP_GLOBAL || op == OP_OFFSET;
    }
    ++*(direct_callee(call) ? &counts->direct_calls : &counts->indirect_calls);
    counts->calls_with_addresses += has_address;
    counts->calls_with_many_arguments += call->arg_count - 1 > MANY_ARGUMENTS;
    counts->calls_giving_integers += ir_is_integer(call->type);
    counts->calls_giving_floats += ir_is_float(call->type);
}

static void count_instruction(const Inst *inst, Milepost *counts) {
    bool has_constant = false;
    for_each_arg(value, inst) {
        count_operand(inst, value, counts);
        has_constant |= value->op == OP_CONST;
    }
    OpShape shape = op_info[inst->op].shape;
    Category category = category_of(inst->op);
    counts->instructions++;
    counts->unary_operations += shape == SHAPE_INT_UNARY || shape == SHAPE_FLOAT_UNARY;
    counts->integer_operations += shape == SHAPE_INT_BINARY && inst->op != OP_OFFSET;
    counts->floating_operations += shape == SHAPE_FLOAT_BINARY;
    counts->operations_with_constants += has_constant && op_has(inst->op, IS_PURE);
    counts->comparisons += category == CATEGORY_comparison;
    counts->conversions += category == CATEGORY_conversion;
    counts->pointer_arithmetic += category == CATEGORY_address;
    counts->jumps += category == CATEGORY_jump;
    counts->branches += category == CATEGORY_branch;
    counts->switches += category == CATEGORY_many_way;
    counts->returns += category == CATEGORY_return;
    if (inst->op == OP_CALL) count_call(inst, counts);
    if (inst->op != OP_LOAD && inst->op != OP_STORE) return;
    Op base = without_offsets(arg(inst, 0))->op;
    ++*(inst->op == OP_LOAD ? &counts->loads : &counts->stores);
    counts->indirect_accesses += base != OP_SLOT && base != OP_GLOBAL;
}

static void count_edges(const Block *block, Milepost *counts) {
    uint32_t in = block->preds.count, out = block->succs.count;
    if (out) ++*(out == 1 ? &counts->one_successor : out == 2 ? &counts->two_successors : &counts->many_successors);
    if (in) ++*(in == 1 ? &counts->one_predecessor : in == 2 ? &counts->two_predecessors : &counts->many_predecessors);
    counts->one_in_one_out += in == 1 && out == 1;
    counts->one_in_two_out += in == 1 && out == 2;
    counts->two_in_one_out += in == 2 && out == 1;
    counts->two_in_two_out += in == 2 && out == 2;
    counts->many_in_many_out += in > 2 && out > 2;
    counts->edges += (float)out;
    counts->computed_edges += block->last->op == OP_INDIRECT ? (float)out : 0;
    for_each(edge, block->succs) counts->critical_edges += out > 1 && edge->block->preds.count > 1;
}

static void count_block(const Block *block, Milepost *counts) {
    float size = 0, phis = 0;
    for_each_inst(inst, block) {
        if (is_slot_marker(inst)) continue;
        count_instruction(inst, counts);
        size++;
        phis += inst->op == OP_PHI;
    }
    counts->blocks++;
    ++*(size < SMALL_BLOCK   ? &counts->small_blocks
        : size > LARGE_BLOCK ? &counts->large_blocks
                             : &counts->medium_blocks);
    counts->largest_block = MAX(counts->largest_block, size);
    counts->phis += phis;
    counts->phi_operands += phis * (float)block->preds.count;
    *(block->preds.count > WIDE_PHI ? &counts->wide_phis : &counts->narrow_phis) += phis;
    counts->blocks_without_phis += !phis;
    counts->blocks_with_few_phis += phis && phis <= FEW_PHIS;
    counts->blocks_with_many_phis += phis > FEW_PHIS;
    count_edges(block, counts);
}

void count_milepost(Function *fn, Vector *vector, Arena *arena) {
    (void)arena;
    Milepost *counts = (Milepost *)vector->items;
    for_each_block(block, fn) count_block(block, counts);
    for_each(slot, fn->slots) counts->slots += (*slot)->use_count > 0;
    counts->parameters += (float)fn->signature->parameter_count;
}

// ---- Loops

// clang-format off
#define LOOP_COLUMNS(X) \
    X(loops) X(outermost) X(innermost) X(deepest) X(instructions) X(exits) X(calls) X(counted) X(constant_trips) \
    X(most_trips) X(inductions) X(recurrences) X(invariant_accesses) X(unit_strides) X(other_strides) \
    X(irregular_accesses) X(dependences)
// clang-format on

DEFINE_COLUMNS(LoopCounts, name_loops, LOOP_COLUMNS)

enum { MOST_TRIPS = 1 << 16, MOST_COMPARED_ACCESSES = 256 };

static void count_access(const Loop *loop, const Inst *access, LoopCounts *counts) {
    Inst *address = arg(access, 0);
    int64_t size = ir_size(accessed_type(access));
    if (!is_affine(loop, address)) {
        counts->irregular_accesses++;
        return;
    }
    int64_t step = constant_step(loop, address);
    ++*(!step                           ? &counts->invariant_accesses
        : step == size || step == -size ? &counts->unit_strides
                                        : &counts->other_strides);
}

// A dependence is a pair of accesses, one of them a store, that may meet in some two iterations.
static void count_body(const Loop *loop, const AliasInfo *aliases, LoopCounts *counts, Arena *arena) {
    InstVec accesses = {0};
    for_each(block, loop->blocks) {
        for_each(edge, (*block)->succs) counts->exits += !loop_contains(loop, edge->block);
        if ((*block)->loop != loop) continue;
        for_each_inst(inst, *block) {
            counts->instructions += !is_slot_marker(inst);
            counts->calls += inst->op == OP_CALL;
            if (inst->op != OP_LOAD && inst->op != OP_STORE) continue;
            count_access(loop, inst, counts);
            for_each(other, accesses)
                counts->dependences +=
                    (inst->op == OP_STORE || (*other)->op == OP_STORE) && may_ever_alias(aliases, *other, inst, true);
            if (accesses.count < MOST_COMPARED_ACCESSES) vec_push(arena, &accesses, inst);
        }
    }
}

static void count_loop(const Loop *loop, LoopCounts *counts) {
    counts->loops++;
    counts->outermost += !loop->parent;
    counts->innermost += is_innermost(loop);
    counts->deepest = MAX(counts->deepest, (float)loop->depth);
    Induction induction;
    for_each_phi(phi, loop->header)
        ++*(find_induction(loop, phi, &induction) ? &counts->inductions : &counts->recurrences);
    Counter counter;
    if (!find_counter(loop, &counter)) return;
    float trips = (float)constant_trip_count(&counter, MOST_TRIPS);
    counts->counted++;
    counts->constant_trips += trips > 0;
    counts->most_trips = MAX(counts->most_trips, trips);
}

// Counters are recognized at the bottom of a loop, so the loops are rotated first.
void count_loops(Function *fn, Vector *vector, Arena *arena) {
    run_passes(fn, "rotate,simplify,cfg", &(PipelineOptions){.level = LEVEL_O2});
    if (!canonicalize_loops(fn)) return;
    AliasInfo aliases = analyse_aliases(fn, arena);
    for_each(loop, fn->loops) {
        count_loop(*loop, (LoopCounts *)vector->items);
        count_body(*loop, &aliases, (LoopCounts *)vector->items, arena);
    }
}

// ---- The printed IR

#define TEXT_COLUMNS(X) \
    X(bytes) X(lines) X(longest_line) X(words) X(distinct_words) X(values) X(symbols) X(numbers) X(labels)

DEFINE_COLUMNS(TextCounts, name_text, TEXT_COLUMNS)

static void count_line(char *line, Map *seen, TextCounts *counts, Arena *arena) {
    counts->lines++;
    counts->longest_line = MAX(counts->longest_line, (float)strlen(line));
    counts->labels += *line != ' ' && strchr(line, ':') && !strchr(line, '{');
    for (const char *word; (word = strsep(&line, " ,()[]{}="));) {
        if (!*word) continue;
        counts->words++;
        counts->distinct_words += !(*map_place(arena, seen, mix_text(0, word) >> 1))++;
        counts->values += *word == '%';
        counts->symbols += *word == '@';
        counts->numbers += isdigit((unsigned char)word[*word == '-']) != 0;
    }
}

void count_text(Function *fn, Vector *vector, Arena *arena) {
    TextCounts *counts = (TextCounts *)vector->items;
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    print_function(fn, stream);
    fclose(stream);
    counts->bytes += (float)size;
    Map seen = {0};
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));)
        if (*line) count_line(line, &seen, counts, arena);
    free(text);
}
