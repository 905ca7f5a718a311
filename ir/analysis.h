// Analyses of the control-flow graph: block order, dominators, loops and frequencies.
//
// Each `require_` function computes its result unless it is still valid, and leaves it in the blocks.
// Every edit of an edge marks all of them stale, so no pass has to say what it keeps. A stale result
// stays readable, as a description of the graph before the edit, until it is required again.
#pragma once

#include "ir/ir.h"

// The bits of Function.valid_analyses.
enum { VALID_ORDER = 1, VALID_DOMINATORS = 2, VALID_LOOPS = 4, VALID_FREQUENCIES = 8 };

// Deletes unreachable blocks and sorts the rest in reverse postorder, which renumbers them. Afterwards a
// block comes after its dominators, and only an edge that closes a cycle goes to an id that is not higher.
// Every other analysis starts with this one.
void require_order(Function *fn);
// Whether an edge is such a one. In a loop, or in a cycle with several entries, it is the way round.
static inline bool is_retreating(const Block *from, const Block *to) { return to->id <= from->id; }
// Whether such an edge leads to the block.
bool is_cycle_entry(const Block *block);

// Sets `idom` and the links of the dominator tree, whose children are in block order.
void require_dominators(Function *fn);

// Whether every path from the entry to `block` passes through `dominator`. A block dominates itself.
static inline bool dominates(const Block *dominator, const Block *block) {
    return dominator->dominator_enter <= block->dominator_enter && block->dominator_leave <= dominator->dominator_leave;
}
// The nearest block that dominates both.
Block *common_dominator(Block *a, Block *b);
// The next block in a walk down the dominator tree, parents before children; null after the last.
static inline Block *next_in_dominator_tree(const Block *block) {
    if (block->first_dominated) return block->first_dominated;
    while (block && !block->next_dominated) block = block->idom;
    return block ? block->next_dominated : NULL;
}

// The immediate post-dominator of each block, by id; null where the paths from a block share no later block.
Block **find_post_dominators(Function *fn, Arena *arena);

// A natural loop: a header, and the blocks that it dominates and that can reach it.
// A cycle with several entries is not a loop in this sense.
struct Loop {
    Block *header;
    Loop *parent;
    uint32_t index;      // in fn->loops
    uint32_t depth;      // 1 for an outermost loop
    uint32_t last_inner; // the loops inside this one are those with an index from here up to its own
    BlockVec blocks;     // in block order, the header first, inner loops included
};

// Sets fn->loops, inner loops before the loops that hold them, and each block's innermost `loop`.
void require_loops(Function *fn);

// Every instruction of a loop, inner loops included.
#define for_each_inst_in_loop(inst, loop)  \
    for_each(inst##_block, (loop)->blocks) \
        for_each_inst(inst, *inst##_block)

// Whether the block is in the loop, or in one inside it.
static inline bool loop_contains(const Loop *loop, const Block *block) {
    return block->loop && block->loop->index <= loop->index && block->loop->index >= loop->last_inner;
}
// Whether the block might run more than once in a call.
static inline bool may_repeat(const Function *fn, const Block *block) { return block->loop || fn->is_irreducible; }
static inline bool is_innermost(const Loop *loop) { return loop->last_inner == loop->index; }
static inline uint32_t loop_depth(const Block *block) { return block->loop ? block->loop->depth : 0; }
static inline bool is_loop_header(const Block *block) { return block->loop && block->loop->header == block; }
// Whether an edge goes from inside a loop to its header.
static inline bool closes_loop(const Block *from, const Block *to) {
    return is_retreating(from, to) && is_loop_header(to) && dominates(to, from);
}
// Whether the loop, or one inside it, makes a call.
bool has_call(const Loop *loop);
// Whether the value is computed outside the loop.
static inline bool is_invariant(const Loop *loop, const Inst *value) {
    return !value->block || !loop_contains(loop, value->block);
}

// Sets each block's `frequency`: how often it runs in one call, by the edges' probabilities. Implies loops.
void require_frequencies(Function *fn);
// How often a block of an innermost loop runs for each entry into the loop, by the probabilities as they are now. This
// spoils the frequencies of the loop's blocks.
float runs_per_entry(Function *fn, const Block *block);
// Code with a lower frequency than this is cold: making it faster is not worth making it larger.
static const float COLD_RUNS_PER_CALL = 0.02F;
// The instructions that one call is expected to execute. Implies frequencies.
double expected_insts(Function *fn);
// The share of its module's estimated time that so many instructions in each call of a function take; 1 if unknown.
static inline float share_of_time(const Function *fn, double instructions) {
    double whole = fn->module->estimated_time;
    return whole > 0 ? (float)MIN(fn->entry_count * instructions / whole, 1) : 1;
}
// The share of its module's code that so many instructions are; 1 if unknown.
static inline float share_of_code(const Function *fn, double instructions) {
    return fn->module->estimated_size ? (float)(instructions / fn->module->estimated_size) : 1;
}
// Call this after changing a probability.
static inline void discard_frequencies(Function *fn) { fn->valid_analyses &= ~(unsigned)VALID_FREQUENCIES; }

// One operand of one instruction.
typedef struct {
    Inst *user;
    uint32_t index;
} Use;

// Where each value is used, at the time of the call. Nothing keeps this up to date.
typedef struct {
    uint32_t *first; // by id, and one more: the uses of a value are uses[first[id]] up to uses[first[id + 1]]
    Use *uses;
} UseIndex;

// The uses of one value, for `for_each`.
typedef struct {
    const Use *items;
    uint32_t count;
} UseList;

UseIndex index_uses(const Function *fn, Arena *arena);
static inline UseList uses_of(const UseIndex *index, const Inst *value) {
    return (UseList){index->uses + index->first[value->id], index->first[value->id + 1] - index->first[value->id]};
}
// The block where the operand must be available: for a phi, that is the predecessor.
static inline Block *use_block(Use use) {
    return use.user->op == OP_PHI ? pred(use.user->block, use.index) : use.user->block;
}

// Whether any of its stack slots is used.
bool uses_slots(const Function *fn);
// The number of instructions in blocks.
uint32_t count_insts(const Function *fn);

// A function this large fits in no cache, so each walk over it costs several times as much for each instruction. It
// gets fewer walks: a short list of passes, no model for its branches, and linear scan.
enum { LARGEST_ORDINARY_FUNCTION = 200000 };
static inline bool is_huge(const Function *fn) {
    return fn->id_count > LARGEST_ORDINARY_FUNCTION && count_insts(fn) > LARGEST_ORDINARY_FUNCTION;
}

// The functions that have bodies, callees before their callers except within a cycle.
SymbolVec bottom_up_functions(const Module *module, Arena *arena);
// The same in waves: a function is in the first wave that comes after those of all its earlier callees. So no two
// functions of a wave call each other.
typedef Vec(SymbolVec) WaveVec;
WaveVec bottom_up_waves(const Module *module, Arena *arena);
