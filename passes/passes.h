// The table of passes, and the tools that they share. Each pass returns whether it changed anything, and is correct on
// any valid function, whatever has run before it. No pass runs another: its row says what the manager must prepare
// for it, and which passes clean up after it.
#pragma once

#include "ir/additions.h"
#include "ir/alias.h"
#include "ir/build.h"
#include "ir/speculation.h"
#include "ir/ssa.h"
#include "passes/pipeline.h"

// X(name, function, summary, any other members of Pass)
#define PASSES(X)                                                                                                      \
    X("builtins", expand_builtins, "turn calls of memcpy, sqrt, strlen and their like into instructions")              \
    X("sroa", split_aggregates, "split structs and small arrays into one slot for each scalar", .most_rounds = 6)      \
    X("mem2reg", promote_slots, "turn stack slots into SSA values")                                                    \
    X("dce", remove_dead_code, "delete instructions whose results nobody needs")                                       \
    X("cfg", simplify_cfg, "fold constant branches, merge blocks and skip empty ones")                                 \
    X("constprop", propagate_constants, "find constants and dead branches together, optimistically")                   \
    X("simplify", simplify_instructions, "algebra: rewrite each instruction toward a canonical form")                  \
    X("gvn", number_values, "reuse a value that has been computed already", .needs = NEEDS_DOMINATORS)                 \
    X("loads", eliminate_loads, "reuse a value that has been loaded or stored already",                                \
      .works_on = {OP_LOAD, OP_STORE})                                                                                 \
    X("dse", eliminate_stores, "delete stores that nothing reads")                                                     \
    X("stores", merge_stores, "join narrow stores to neighbouring bytes", .works_on = {OP_STORE})                      \
    X("ranges", use_ranges, "use what earlier branches have shown about a value", .needs = NEEDS_DOMINATORS)           \
    X("thread", thread_jumps, "send an edge straight past a branch whose outcome it decides",                          \
      .needs = NEEDS_DOMINATORS, .clean_up = "cfg", .most_rounds = 3)                                                  \
    X("states", thread_states, "send each case of a state machine straight on to the next state's", .clean_up = "cfg", \
      .most_rounds = 2)                                                                                                \
    X("arms", merge_arms, "do once what both arms of a branch do alike")                                               \
    X("tables", convert_switches, "replace a switch that picks constants by a look-up table")                          \
    X("tailcall", eliminate_tail_recursion, "turn a function's last call of itself into a loop")                       \
    X("rotate", rotate_loops, "move a loop's test from its top to its bottom", .needs = NEEDS_LOOPS,                   \
      .clean_up = "cfg")                                                                                               \
    X("licm", hoist_invariants, "compute before a loop what every iteration computes alike", .needs = NEEDS_LOOPS)     \
    X("unswitch", unswitch_loops, "give a loop one copy for each outcome of a test that never changes in it",          \
      .needs = NEEDS_LOOPS, .keeps_counts = true, .clean_up = "cfg", .most_rounds = 2)                                 \
    X("peel", peel_loops, "copy the first iteration of a loop that seldom has a second",                               \
      .needs = NEEDS_LOOPS_AND_ROOM, .keeps_counts = true, .clean_up = "cfg")                                          \
    X("idioms", replace_idioms, "replace a loop by a call such as memset, or by its last iteration",                   \
      .needs = NEEDS_LOOPS, .clean_up = "cfg,ranges,simplify,dce")                                                     \
    X("vectorize", vectorize_loops, "do several iterations of a loop at once, in the lanes of vectors",                \
      .needs = NEEDS_LOOPS_AND_ROOM, .clean_up = "ranges,simplify,cfg,dce,gvn,licm")                                   \
    X("pack", pack_statements, "do like statements on neighbouring memory at once, in a vector",                       \
      .works_on = {OP_STORE}, .clean_up = "dce,gvn,licm")                                                              \
    X("carry", carry_stored_values, "keep in a register what the next iteration will load", .needs = NEEDS_LOOPS)      \
    X("unroll", unroll_loops, "copy a loop's body, some times or for every iteration", .needs = NEEDS_LOOPS_AND_ROOM,  \
      .clean_up = "cfg,ranges,simplify", .most_rounds = 3,                                                             \
      .between_rounds = "cfg,simplify,cfg,sroa,gvn,loads,simplify,dse,dce")                                            \
    X("indvars", reduce_addresses, "step addresses through a loop by addition", .needs = NEEDS_LOOPS,                  \
      .clean_up = "ranges,simplify")                                                                                   \
    X("ifconvert", convert_branches, "replace a short, unpredictable branch by a select", .keeps_counts = true)        \
    X("divide", expand_divisions, "replace division by a constant with multiplication",                                \
      .works_on = {OP_DIV, OP_UDIV, OP_REM, OP_UREM})                                                                  \
    X("reassociate", reassociate_sums, "reorder long sums so that what arrives last is added last",                    \
      .needs = NEEDS_LOOPS)                                                                                            \
    X("casts", twin_cast_phis, "keep a value that is now an integer and now floating in both kinds of register",       \
      .works_on = {OP_BITCAST})                                                                                        \
    X("sink", sink_instructions, "move a computation down to the branch that needs it")                                \
    X("pins", pin_between_calls, "keep in a register the constants and addresses that recur between two calls")        \
    X("pin", pin_best_value, "give a register to the constant or address that takes most bytes")                       \
    X("inline", inline_calls, "replace calls by the bodies of their callees", .most_rounds = 2,                        \
      .between_rounds = "tailcall")

// What a pass is given besides its function. It lasts for one round.
struct PassContext {
    const PipelineOptions *options;
    Arena scratch;
    AliasInfo aliases;        // read with aliases_of
    uint32_t round;           // counted from 0
    bool wants_another_round; // set by a pass whose work may have uncovered more
};

#define X(name, function, ...) bool function(Function *fn, PassContext *context);
PASSES(X)
#undef X

static inline bool is_for_size(const PassContext *context) { return context->options->level == LEVEL_OS; }

// The alias analysis, which is done when the pass first asks for it.
static inline const AliasInfo *aliases_of(Function *fn, PassContext *context) {
    if (!context->aliases.objects) context->aliases = analyse_aliases(fn, &context->scratch);
    return &context->aliases;
}

// Whether it is this operation, and not volatile.
static inline bool is_plain(const Inst *inst, Op op) { return inst->op == op && !(inst->flags & INST_VOLATILE); }

// What a load of this type reads from memory that memset has filled with a constant.
static inline Inst *filled_with(Function *fn, IrType type, const Inst *byte) {
    return bits_constant(fn, type, repeated_byte(byte), repeated_byte(byte));
}

// Whether a signed number can be held in the type.
static inline bool fits_type(int64_t value, IrType type) {
    return value == sign_extend((uint64_t)value, ir_bits(type));
}

// ---- Costs (cost.c)

// Roughly how many machine instructions it becomes.
uint32_t inst_cost(const Inst *inst);
uint32_t block_cost(const Block *block);
uint32_t blocks_cost(BlockVec blocks);
// Roughly how many bytes of machine code it becomes.
uint32_t inst_bytes(const Inst *inst);

// ---- Deleting (dce.c)

// Deletes an instruction that is unused and has no effect, and then its operands likewise. It
// follows no phi, so it deletes nothing that comes after the instruction in its block.
void delete_if_dead(Inst *inst);

// ---- Comparing (gvn.c)

// Whether two instructions have the same operation and operands.
bool computes_the_same(const Inst *a, const Inst *b);

// ---- Parts of values (sroa.c)

// What a load of this type would read, `at` bytes into a place that holds `whole`.
Inst *build_part(Builder *builder, Inst *whole, uint32_t at, IrType type);

// ---- Pinning (size/pins.c)

// The bytes that each of the first `count` runs of the pass `pin` would save, if registers were free.
void find_pin_savings(Function *fn, float *savings, uint32_t count);

// ---- Questions to the optimizer (library/queries.c)

// The function's `is_constant` and `object_size` instructions, in block order.
InstVec find_queries(const Function *fn, Arena *arena);
// Answers them with what is known now. With `may_wait`, those that other answers may yet help are left.
void give_last_answers(Function *fn, InstVec queries, bool may_wait);

// ---- always_inline (module/forced.c)

// Takes the flag from functions that call themselves through others that have it. Says whether the module has any
// always_inline function.
bool prepare_forced_inlining(Module *module, Arena *arena);

// ---- Cold functions (module/cold.c)

// Whether it is declared cold, or is hardly ever called.
bool is_rarely_called(const Function *fn);
// Gives the flag `cold` to those, and to the functions in which a profile shows little time.
void mark_cold_functions(Module *module, const PipelineOptions *options);

// ---- Functions and variables (globals.c, variables.c, arguments.c, effects.c)

// Whether a definition may be dropped when nothing refers to it.
bool is_removable(const Symbol *symbol);
// How often code and data refer to each symbol, by id.
uint32_t *count_references(const Module *module, Arena *arena);
// Drops the definitions that nothing visible leads to.
void remove_unused_symbols(Module *module, Arena *scratch);
// Drops only the always_inline functions to which nothing refers.
void remove_inlined_functions(Module *module, Arena *scratch);
// Marks the local variables that never change, or whose addresses stay within functions; drops stores that nobody
// reads.
void classify_variables(Module *module, Arena *scratch);
// Where every call of a local function passes the same constant, the function uses that constant.
void propagate_arguments(Module *module, Arena *scratch);
// Stops passing the arguments that a callee does not use.
void drop_unused_arguments(Module *module, Arena *scratch);
// Works out from its body whether a function reads memory, writes it, or returns.
void infer_effects(Function *fn);
